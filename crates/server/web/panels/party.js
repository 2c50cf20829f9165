// Party frames: a button for each member, with its health, resource, aggro, order, buffs and debuffs.

import { createElement, keyedList, setBarFill, setText } from "../shared/dom.js";
import { auraRow } from "./auras.js";
import { unitIcon } from "./unit-icon.js";

/** @import { DrawState, Sprite } from "../arena/draw-state.js" */
/** @typedef {{ sprite: Sprite, attackers: number, drawState: DrawState }} Member */

/** A party with more members than this gets compact raid frames. */
const MAX_FULL_SIZE_FRAMES = 8;

/**
 * Sets up the party frames in `list`, and returns the function that updates them.
 * @param {HTMLElement} list
 * @param {(name: string) => void} select
 * @returns {(drawState: DrawState) => void}
 */
export function partyFrames(list, select) {
  /** @param {Member} member @returns {[HTMLElement, (member: Member) => void]} */
  const frame = ({ sprite: { unit, colour, glyph }, drawState: { looks } }) => {
    const [health, resource] = ["health", "resource"].map((className) => createElement("i", { className }));
    const [aggro, order, figure] = ["aggro", "order", "figure"].map((className) =>
      createElement("span", { className }),
    );
    const [[auras, showAuras], name] = [
      auraRow(true),
      createElement("span", { className: "name" }, looks.unit(unit.name)),
    ];
    const button = createElement("button", { className: "frame", onclick: () => select(unit.name) }, health, resource);
    button.dataset.role = unit.role ?? "";
    button.append(unitIcon(unit, colour, true, glyph), name, aggro, order, auras, figure);
    return [
      button,
      ({ sprite: { unit }, attackers, drawState }) => {
        const fraction = unit.health / unit.max_health;
        const [pool, amount, max] = unit.resources[0] ?? ["", 0, 1];
        setBarFill(health, fraction);
        setBarFill(resource, amount / max);
        setText(figure, unit.health ? `${Math.ceil(100 * fraction)}%` : "dead");
        setText(aggro, attackers ? `⚔${attackers > 1 ? attackers : ""}` : "");
        setText(order, unit.order ?? "");
        showAuras(unit.auras, drawState);
        const notes = [
          `${unit.health} of ${unit.max_health} health`,
          pool && `${amount} of ${max} ${pool}`,
          attackers && `aggro of ${attackers}`,
        ];
        button.title = `${looks.unit(unit.name)}: ${notes.filter(Boolean).join(", ")}`;
        button.ariaPressed = String(unit.name === drawState.selected);
        button.dataset.state = unit.health === 0 ? "dead" : fraction < 0.35 ? "low" : "well";
      },
    ];
  };
  const update = keyedList(list, ({ sprite: { unit, colour } }) => `${unit.role} ${colour} ${unit.name}`, frame);
  return (drawState) => {
    const sprites = [...drawState.sprites.values()];
    const members = sprites.filter(({ inParty, unit }) => inParty && (!unit.owner || unit.health > 0));
    const targets = sprites.filter(({ unit }) => unit.health > 0 && unit.threat.length).map(({ unit }) => unit.target);
    // Tanks come first and summons last, so that the frames that matter most need no scrolling.
    const rank = (/** @type {Sprite} */ { unit }) => (unit.owner ? 2 : unit.role === "tank" ? 0 : 1);
    list.classList.toggle("raid", members.length > MAX_FULL_SIZE_FRAMES);
    members.sort((one, other) => rank(one) - rank(other));
    update(
      members.map((sprite) => ({
        sprite,
        drawState,
        attackers: targets.filter((name) => name === sprite.unit.name).length,
      })),
    );
  };
}
