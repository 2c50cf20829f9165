// The action bar, the cast bar and the queued spell.

import { byId, createElement, keyedList, setBarFill, setText } from "../shared/dom.js";
import { distance } from "../client/history.js";

/** @import { Ability, LoadoutAbility } from "../client/types.js" */
/** @import { PlayerActions } from "./player-actions.js" */

/** @param {Ability} ability @param {LoadoutAbility} numbers The ability as the player's unit has it. */
function tooltip({ name, aim }, { description, cost, cast_ms, channel_ms, cooldown_ms, range }) {
  const parts = [
    ...Object.entries(cost).map(([resource, amount]) => `${amount} ${resource}`),
    cast_ms && `${cast_ms / 1000} s cast`,
    channel_ms && `${channel_ms / 1000} s channel`,
    !cast_ms && !channel_ms && "instant",
    cooldown_ms && `${cooldown_ms / 1000} s cooldown`,
    aim !== "self" && `${range} m`,
  ];
  return `${name}: ${parts.filter(Boolean).join(", ")}\n${description}`;
}

/**
 * Sets up the action bar and the cast bar, and returns the function that updates them.
 * @param {PlayerActions} actions
 * @returns {() => void}
 */
export function actionBar(actions) {
  const { roomState } = actions;
  byId("actions").replaceChildren();
  const slots = keyedList(
    byId("actions"),
    (/** @type {Ability} */ ability) => `${actions.slots.indexOf(ability)} ${ability.name}`,
    (ability) => {
      const [cooldownShade, note, index] = [createElement("i"), createElement("small"), actions.slots.indexOf(ability)];
      const button = createElement("button", { onclick: () => actions.use(ability) }, cooldownShade);
      button.append(
        createElement("kbd", {}, index < 10 ? String((index + 1) % 10) : ""),
        createElement("span", { className: "name" }, ability.name),
        note,
      );
      return [
        button,
        () => {
          const { own, welcome, me, history } = roomState;
          const [now, isAutoAttack, target] = [
            roomState.now(),
            ability.name === welcome.attack,
            history.unit(actions.target ?? "", Infinity),
          ];
          const numbers = roomState.loadout[index];
          const held = (/** @type {string} */ resource) => me?.resources.find(([name]) => name === resource)?.[1] ?? 0;
          const lacking = Object.keys(numbers.cost).find((resource) => held(resource) < numbers.cost[resource]);
          button.title = tooltip(ability, numbers);
          const cooldownLeft = (own.cooldowns.find(([name]) => name === ability.name)?.[1] ?? 0) - now;
          const gcdLeft = isAutoAttack ? 0 : (own.global_ms ?? 0) - now;
          const outOfRange =
            me &&
            target &&
            ability.aim === "foe" &&
            target.team !== me.team &&
            distance(me.at, target.at) > numbers.range + (history.radii.get(target.kind) ?? 0);
          const state =
            actions.aiming === ability
              ? "aiming"
              : own.queued === ability.name
                ? "queued"
                : cooldownLeft > 0
                  ? "waiting"
                  : lacking
                    ? `no ${lacking}`
                    : outOfRange
                      ? "too far"
                      : isAutoAttack && own.attacking
                        ? "on"
                        : "";
          setBarFill(cooldownShade, Math.max(cooldownLeft / Math.max(1, ability.cooldown_ms), gcdLeft / 1000));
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
    const cast = roomState.isRunning ? roomState.me?.cast : null;
    slots(actions.slots);
    byId("casting").style.visibility = cast ? "" : "hidden";
    if (cast) setBarFill(byId("cast-bar"), (roomState.now() - cast.started_ms) / (cast.ends_ms - cast.started_ms));
    setText(byId("cast-name"), cast ? `${cast.ability}${cast.target ? ` on ${cast.target}` : ""}` : "");
    setText(
      byId("queued"),
      actions.aiming
        ? "Click the ground, or press its key again"
        : roomState.own.queued
          ? `Next: ${roomState.own.queued}`
          : "",
    );
  };
}
