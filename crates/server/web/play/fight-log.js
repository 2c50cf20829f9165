// The play page's log of casts and turning points, and the notice of why the player's own cast has ended.

import { Looks } from "../arena/looks.js";
import { WORDS } from "../client/index.js";
import { describeEvent } from "../panels/event-text.js";
import { byId, createElement } from "../shared/dom.js";
import { showRefusal } from "./hud.js";

/** @import { RoomState } from "../client/index.js" */
/** @import { Happening } from "../client/types.js" */

const LOG_LINES = 60;
const TOPICS = ["story", "threat", "casts"];

/** @param {string} topic @param {string} text */
export function log(topic, text) {
  const lines = byId("log");
  lines.prepend(createElement("li", { className: topic }, text));
  if (lines.children.length > LOG_LINES) lines.lastElementChild?.remove();
}

/** @param {RoomState} roomState @param {Happening} event */
export function logEvent({ history, welcome }, event) {
  const looks = Looks.of(history);
  if ((event.event === "refused" || event.event === "cast_stopped") && event.unit === welcome.seat) {
    const why = event.refusal ? WORDS.refusal[event.refusal] : event.event === "cast_stopped" && WORDS.stop[event.why];
    showRefusal(
      event.event === "refused"
        ? String(why)
        : `${looks.ability(event.ability).label} stopped: ${String(why).replace("the caster", "you")}`,
    );
  }
  const [topic = "", text] = describeEvent(looks.event(event)) ?? [];
  if (text && event.event !== "refused" && TOPICS.includes(topic)) log(topic, text);
}
