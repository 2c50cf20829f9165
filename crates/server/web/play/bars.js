// The action bar, the cast bar and the queued spell.

import { fill, find, keyedList, make, say } from "../shared/dom.js";
import { distance } from "../shared/history.js";

/** @import { Ability } from "../shared/types.js" */
/** @import { Hands } from "./hands.js" */

/** @param {Ability} ability */
function describe({ name, cast_ms, cooldown_ms, range, aim }) {
  const parts = [
    cast_ms ? `${cast_ms / 1000} s cast` : "instant",
    cooldown_ms ? `every ${cooldown_ms / 1000} s` : [],
    aim === "self" ? [] : `${range} m`,
  ];
  return `${name}: ${parts.flat().join(", ")}`;
}

/** @param {Hands} hands @returns {() => void} */
export function bars(hands) {
  const { mirror } = hands;
  find("actions").replaceChildren();
  const slots = keyedList(
    find("actions"),
    (/** @type {Ability} */ ability) => ability.name,
    (ability) => {
      const [shade, note, place] = [make("i"), make("small"), hands.slots.indexOf(ability)];
      const button = make("button", { title: describe(ability), onclick: () => hands.use(ability) }, shade);
      button.append(
        make("kbd", {}, place < 10 ? String((place + 1) % 10) : ""),
        make("span", { className: "name" }, ability.name),
        note,
      );
      return [
        button,
        () => {
          const { own, welcome, me, history } = mirror;
          const [now, isSwing, target] = [
            mirror.now(),
            ability.name === welcome.attack,
            history.unit(hands.target ?? "", Infinity),
          ];
          const wait = (own.cooldowns.find(([name]) => name === ability.name)?.[1] ?? 0) - now;
          const global = isSwing ? 0 : (own.global_ms ?? 0) - now;
          const far =
            me &&
            target &&
            ability.aim === "foe" &&
            target.team !== me.team &&
            distance(me.at, target.at) > ability.range;
          const state =
            hands.aiming === ability
              ? "aiming"
              : own.queued === ability.name
                ? "queued"
                : wait > 0
                  ? "waiting"
                  : far
                    ? "too far"
                    : isSwing && own.attacking
                      ? "on"
                      : "";
          fill(shade, Math.max(wait / Math.max(1, ability.cooldown_ms), global / 1000));
          say(note, state === "waiting" ? `${(wait / 1000).toFixed(1)} s` : state || (isSwing ? "auto-attack" : ""));
          button.dataset.state = state;
        },
      ];
    },
  );

  return () => {
    const cast = mirror.isRunning ? mirror.me?.cast : null;
    slots(hands.slots);
    find("casting").style.visibility = cast ? "" : "hidden";
    if (cast) fill(find("cast-bar"), (mirror.now() - cast.started_ms) / (cast.ends_ms - cast.started_ms));
    say(find("cast-name"), cast ? `${cast.ability}${cast.target ? ` on ${cast.target}` : ""}` : "");
    say(
      find("queued"),
      hands.aiming ? "Click the ground, or press its key again" : mirror.own.queued ? `Next: ${mirror.own.queued}` : "",
    );
  };
}
