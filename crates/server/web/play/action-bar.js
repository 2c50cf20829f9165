// The action bar, the cast bar and the queued spell.

import { byId, createElement, keyedList, setBarFill, setText } from "../shared/dom.js";
import { distance } from "../client/history.js";

/** @import { Ability } from "../client/types.js" */
/** @import { PlayerActions } from "./player-actions.js" */

/** @param {Ability} ability */
function tooltip({ name, cast_ms, cooldown_ms, range, aim }) {
  const parts = [
    cast_ms ? `${cast_ms / 1000} s cast` : "instant",
    cooldown_ms ? `every ${cooldown_ms / 1000} s` : [],
    aim === "self" ? [] : `${range} m`,
  ];
  return `${name}: ${parts.flat().join(", ")}`;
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
    (/** @type {Ability} */ ability) => ability.name,
    (ability) => {
      const [cooldownShade, note, index] = [createElement("i"), createElement("small"), actions.slots.indexOf(ability)];
      const button = createElement(
        "button",
        { title: tooltip(ability), onclick: () => actions.use(ability) },
        cooldownShade,
      );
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
          const cooldownLeft = (own.cooldowns.find(([name]) => name === ability.name)?.[1] ?? 0) - now;
          const gcdLeft = isAutoAttack ? 0 : (own.global_ms ?? 0) - now;
          const outOfRange =
            me &&
            target &&
            ability.aim === "foe" &&
            target.team !== me.team &&
            distance(me.at, target.at) > ability.range;
          const state =
            actions.aiming === ability
              ? "aiming"
              : own.queued === ability.name
                ? "queued"
                : cooldownLeft > 0
                  ? "waiting"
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
