// The party's frames.

import { fill, keyedList, make, say } from "../shared/dom.js";
import { emblem } from "./emblem.js";

/** @import { Shot, Token } from "../arena/shot.js" */

/** With more members than this, frames are small. */
const RAID = 8;

/**
 * @param {HTMLElement} list
 * @param {(name: string) => void} select
 * @returns {(shot: Shot) => void}
 */
export function partyFrames(list, select) {
  /** @param {[Token, Shot]} member @returns {[HTMLElement, (member: [Token, Shot]) => void]} */
  const frame = ([{ unit, colour }]) => {
    const [health, resource] = [make("i", { className: "health" }), make("i", { className: "resource" })];
    const [figure, status] = [make("span", { className: "figure" }), make("span", { className: "status" })];
    const name = make("span", { className: "name" }, unit.name);
    const button = make("button", { className: "frame", onclick: () => select(unit.name) }, health, resource);
    button.append(emblem(unit, colour, true), name, status, figure);
    return [
      button,
      ([{ unit }, { history, picture, selected }]) => {
        const share = unit.health / unit.max_health;
        const [pool, amount, most] = unit.resources[0] ?? ["", 0, 1];
        const attackers = [...picture.units.values()].filter(
          (foe) => foe.target === unit.name && foe.health > 0 && foe.threat.length,
        ).length;
        const debuffs = unit.auras.filter((aura) => history.stage.debuffs.includes(aura.name));
        const notes = debuffs.map((aura) => aura.name + (aura.stacks > 1 ? ` ×${aura.stacks}` : ""));
        if (attackers) notes.unshift(attackers > 1 ? `aggro ×${attackers}` : "aggro");
        fill(health, share);
        fill(resource, amount / most);
        say(figure, unit.health ? `${Math.ceil(100 * share)}%` : "dead");
        say(status, notes.join(", "));
        button.title = `${unit.name}: ${unit.health} of ${unit.max_health} health${pool && `, ${amount} of ${most} ${pool}`}`;
        button.ariaPressed = String(unit.name === selected);
        button.dataset.state = unit.health === 0 ? "dead" : share < 0.35 ? "low" : "well";
      },
    ];
  };
  const update = keyedList(list, ([{ unit }]) => `${unit.role} ${unit.name}`, frame);
  return (shot) => {
    const members = [...shot.tokens.values()].filter(({ ours, unit }) => ours && (!unit.owner || unit.health > 0));
    list.classList.toggle("raid", members.length > RAID);
    update(members.map((token) => [token, shot]));
  };
}
