// Party frames: a button for each member, with its health, resource, aggro and debuffs.

import { createElement, keyedList, setBarFill, setText } from "../shared/dom.js";
import { unitIcon } from "./unit-icon.js";

/** @import { DrawState, Sprite } from "../arena/draw-state.js" */

/** A party with more members than this gets compact raid frames. */
const MAX_FULL_SIZE_FRAMES = 8;

/**
 * Sets up the party frames in `list`, and returns the function that updates them.
 * @param {HTMLElement} list
 * @param {(name: string) => void} select
 * @returns {(drawState: DrawState) => void}
 */
export function partyFrames(list, select) {
  /** @param {[Sprite, DrawState]} member @returns {[HTMLElement, (member: [Sprite, DrawState]) => void]} */
  const frame = ([{ unit, colour }]) => {
    const [health, resource] = [
      createElement("i", { className: "health" }),
      createElement("i", { className: "resource" }),
    ];
    const [figure, status] = [
      createElement("span", { className: "figure" }),
      createElement("span", { className: "status" }),
    ];
    const name = createElement("span", { className: "name" }, unit.name);
    const button = createElement("button", { className: "frame", onclick: () => select(unit.name) }, health, resource);
    button.append(unitIcon(unit, colour, true), name, status, figure);
    return [
      button,
      ([{ unit }, { history, snapshot, selected }]) => {
        const fraction = unit.health / unit.max_health;
        const [pool, amount, max] = unit.resources[0] ?? ["", 0, 1];
        const attackers = [...snapshot.units.values()].filter(
          (foe) => foe.target === unit.name && foe.health > 0 && foe.threat.length,
        ).length;
        const debuffs = unit.auras.filter((aura) => history.stage.debuffs.includes(aura.name));
        const notes = debuffs.map((aura) => aura.name + (aura.stacks > 1 ? ` ×${aura.stacks}` : ""));
        if (attackers) notes.unshift(attackers > 1 ? `aggro ×${attackers}` : "aggro");
        setBarFill(health, fraction);
        setBarFill(resource, amount / max);
        setText(figure, unit.health ? `${Math.ceil(100 * fraction)}%` : "dead");
        setText(status, notes.join(", "));
        button.title = `${unit.name}: ${unit.health} of ${unit.max_health} health${pool && `, ${amount} of ${max} ${pool}`}`;
        button.ariaPressed = String(unit.name === selected);
        button.dataset.state = unit.health === 0 ? "dead" : fraction < 0.35 ? "low" : "well";
      },
    ];
  };
  const update = keyedList(list, ([{ unit }]) => `${unit.role} ${unit.name}`, frame);
  return (drawState) => {
    const members = [...drawState.sprites.values()].filter(
      ({ inParty, unit }) => inParty && (!unit.owner || unit.health > 0),
    );
    list.classList.toggle("raid", members.length > MAX_FULL_SIZE_FRAMES);
    update(members.map((sprite) => [sprite, drawState]));
  };
}
