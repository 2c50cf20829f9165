// The action bar with its tooltip, the cast bar and the queued spell.

import { Looks } from "../arena/looks.js";
import { distance } from "../client/index.js";
import { byId, createElement, keyedList, setBarFill, setText } from "../shared/dom.js";
import { summary } from "./tooltips.js";

/** @import { Ability, LoadoutAbility } from "../client/types.js" */
/** @import { PlayerActions } from "./player-actions.js" */

/**
 * What a button says of its ability: the first of these that holds.
 * @param {PlayerActions} actions @param {Ability} ability @param {LoadoutAbility} numbers @param {number} cooldownLeft
 */
function stateOf(actions, ability, { cost, range }, cooldownLeft) {
  const { own, welcome, me, history } = actions.roomState;
  const target = history.unit(actions.target ?? "", Infinity);
  const held = (/** @type {string} */ resource) => me?.resources.find(([name]) => name === resource)?.[1] ?? 0;
  const lacking = Object.keys(cost).find((resource) => held(resource) < cost[resource]);
  const isAimedAtIt = me && target && (actions.isFriend(target) ? ability.aim.endsWith("ally") : ability.aim === "foe");
  if (actions.aiming === ability) return "aiming";
  if (own.queued === ability.name) return "queued";
  if (cooldownLeft > 0 && ability.name !== welcome.attack) return "waiting";
  if (lacking) return `no ${lacking}`;
  if (isAimedAtIt && distance(me.at, target.at) > range + (history.radii.get(target.kind) ?? 0)) return "too far";
  if (isAimedAtIt && ability.interrupts && history.abilities.get(target.cast?.ability ?? "")?.interruptible)
    return "now!";
  return ability.name === welcome.attack && own.attacking ? "on" : "";
}

/**
 * Sets up the action bar and the cast bar, and returns the function that updates them.
 * @param {PlayerActions} actions
 * @returns {() => void}
 */
export function actionBar(actions) {
  const { roomState } = actions;
  const [bar, looks] = [byId("actions"), () => Looks.of(roomState.history)];
  bar.replaceChildren();
  const slots = keyedList(
    bar,
    (/** @type {Ability} */ ability) => `${actions.slots.indexOf(ability)} ${ability.name}`,
    (ability) => {
      const [cooldownShade, note, index] = [createElement("i"), createElement("small"), actions.slots.indexOf(ability)];
      const { label, colour, glyph } = looks().ability(ability.name);
      const head = createElement(
        "span",
        {},
        createElement("kbd", {}, index < 10 ? String((index + 1) % 10) : ""),
        createElement("b", {}, glyph),
      );
      const name = createElement("span", { className: "name" }, label);
      const button = createElement(
        "button",
        { value: String(index), onclick: () => actions.use(ability) },
        cooldownShade,
        head,
        name,
        note,
      );
      button.style.setProperty("--colour", colour);
      return [
        button,
        () => {
          const [{ own, welcome, loadout }, now] = [roomState, roomState.now()];
          const cooldownLeft = (own.cooldowns.find(([name]) => name === ability.name)?.[1] ?? 0) - now;
          const [state, isAutoAttack] = [
            stateOf(actions, ability, loadout[index], cooldownLeft),
            ability.name === welcome.attack,
          ];
          const gcdLeft = isAutoAttack ? 0 : (own.global_ms ?? 0) - now;
          setBarFill(cooldownShade, Math.max(cooldownLeft / Math.max(1, loadout[index].cooldown_ms), gcdLeft / 1000));
          setText(
            note,
            state === "waiting"
              ? `${(cooldownLeft / 1000).toFixed(1)} s`
              : state || (isAutoAttack ? "auto-attack" : ""),
          );
          button.dataset.state = state;
        },
      ];
    },
  );

  return () => {
    const [cast, { queued }] = [roomState.isRunning ? roomState.me?.cast : null, roomState.own];
    slots(actions.slots);
    byId("casting").style.visibility = cast ? "" : "hidden";
    if (cast) setBarFill(byId("cast-bar"), (roomState.now() - cast.started_ms) / (cast.ends_ms - cast.started_ms));
    setText(byId("cast-name"), cast ? looks().cast(cast) : "");
    setText(
      byId("queued"),
      actions.aiming
        ? "Click the ground, or press its key again"
        : queued
          ? `Next: ${looks().ability(queued).label}`
          : "",
    );
    const pointed =
      roomState.loadout[Number(bar.querySelector(":hover[value], :focus-visible")?.getAttribute("value") ?? -1)];
    setText(
      byId("tooltip"),
      pointed ? `${looks().ability(pointed.name).label}: ${summary(pointed, looks())}\n${pointed.description}` : "",
    );
  };
}
