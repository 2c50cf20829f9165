// The HUD of the play page: the room, callouts, the aggro warning and short notices.

import { angleTo, radians } from "../arena/drawing.js";
import { isSheltered } from "../arena/shelter.js";
import { byId, createElement, keyedList, setText } from "../shared/dom.js";

/** @import { DrawState } from "../arena/draw-state.js" */
/** @import { NamedUnit } from "../client/history.js" */
/** @import { Listing, SeatListing } from "../client/types.js" */
/** @import { FightRecord } from "../panels/fight-record.js" */
/** @import { PlayerActions } from "./player-actions.js" */

/** The aggro warning starts at this percentage of the threat that would pull the monster. */
const WARNING_PERCENT = 90;
const REFUSAL_MS = 2500;

let refusalTimer = 0;

/** @param {string} text */
export function sentenceCase(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Briefly shows a notice above the action bar. @param {string} text */
export function showNotice(text, className = "") {
  Object.assign(byId("refusal"), { textContent: sentenceCase(text), className });
  clearTimeout(refusalTimer);
  refusalTimer = setTimeout(() => setText(byId("refusal"), ""), REFUSAL_MS);
}

/** Briefly shows why a command failed. The server's messages say "the unit", which is reworded to "you". @param {string} text */
export function showRefusal(text) {
  showNotice(text.replace("the unit is", "you are").replace("the unit cannot", "you cannot"), "refused");
}

/**
 * Shows the aggro warning. A tank is told of a monster that is attacking a non-tank. Anyone else is told when they have
 * aggro, or are about to pull it.
 * @param {DrawState} drawState
 * @param {NamedUnit | undefined} me
 * @param {number | null | undefined} revivesMs When a dead character returns, in a zone.
 * @param {FightRecord} record
 */
export function showWarning({ snapshot: { units, ms }, looks }, me, revivesMs, record) {
  const death = record.deaths.findLast(({ unit }) => unit === me?.name);
  const fallen = `You have fallen${death ? ` to ${looks.spell(death.by)}` : ""}`;
  const fightsUs = (/** @type {NamedUnit} */ foe) => foe.threat.some(([name]) => units.get(name)?.team === me?.team);
  const foes = [...units.values()].filter((foe) => foe.health > 0 && foe.team !== me?.team && fightsUs(foe));
  const pullPercent = (/** @type {NamedUnit} */ foe) => foe.threat.find(([name]) => name === me?.name)?.[2] ?? 0;
  const loose = foes.find((foe) => foe.target !== null && units.get(foe.target)?.role !== "tank");
  const [attacker, nearlyPulled] = [
    foes.find((foe) => foe.target === me?.name),
    foes.find((foe) => foe.margins && pullPercent(foe) >= WARNING_PERCENT),
  ];
  let text = "";
  if (revivesMs) text = `${fallen}, and return in ${Math.max(0, Math.ceil((revivesMs - ms) / 1000))} s`;
  else if (!me || me.health === 0) text = me ? `${fallen}. Watch on, or restart` : "";
  else if (me.role === "tank")
    text = loose ? `⚠ ${looks.unit(loose.name)} is loose, on ${looks.unit(loose.target ?? "")}` : "";
  else if (attacker) text = `⚠ ${looks.unit(attacker.name)} is attacking you`;
  else if (nearlyPulled) text = `⚠ Ease off: you are about to pull ${looks.unit(nearlyPulled.name)}`;
  setText(byId("warning"), text);
}

/**
 * Shows what the party's plan asks of the player, with the time left to do it.
 * @param {NamedUnit | undefined} me @param {number} ms
 */
export function showCallout(me, ms) {
  const callout = me?.callout?.advice === "stay_clear" ? null : me?.callout;
  setText(byId("callout-text"), callout?.text ?? "");
  setText(
    byId("callout-time"),
    callout && callout.lands_ms > ms ? `· ${((callout.lands_ms - ms) / 1000).toFixed(1)} s` : "",
  );
}

/** @param {DrawState} drawState @param {NamedUnit} me @param {PlayerActions} actions */
function gazeHint({ camera, snapshot, history }, me, actions) {
  const gazes = snapshot.zones.filter(({ ability }) => history.abilities.get(ability)?.mechanic === "gaze");
  const isFacing = gazes.some(
    ({ ground }) => Math.cos(angleTo(camera.toScreen(me.at), camera.toScreen(ground.at)) - radians(me.facing)) > 0,
  );
  if (isFacing) return "You are facing it. Walk away from it, and cast nothing";
  return actions.roomState.own.attacking ? "An attack turns you back: press 1 to stop yours" : "✓ You are looking away";
}

/**
 * Tells a player how to follow a callout that walking to the ring does not settle. With no callout, it says what keeps
 * them from helping: their target is behind cover, or most of the party's damage dealers have turned to another foe.
 * @param {DrawState} drawState @param {NamedUnit | undefined} me @param {PlayerActions} actions
 */
export function showHint(drawState, me, actions) {
  const [{ units }, { looks }] = [drawState.snapshot, drawState];
  const dealsDamage = (/** @type {NamedUnit} */ unit) => unit.role === "melee" || unit.role === "ranged";
  const target = units.get(actions.target ?? "");
  const others = [...units.values()].filter(
    (unit) => unit.team === me?.team && unit !== me && unit.health && !unit.owner && dealsDamage(unit),
  );
  const isPartyTarget = (/** @type {string | null} */ name) =>
    2 * others.filter((unit) => unit.target === name).length > others.length;
  const focus = units.get(others.map((unit) => unit.target).find(isPartyTarget) ?? "");
  let text = "";
  if (!me?.health) text = "";
  else if (me.callout?.advice === "look_away") text = gazeHint(drawState, me, actions);
  else if (me.callout) text = me.callout.advice === "stack" ? "Everyone meets at the green ring" : "";
  else if (dealsDamage(me) && focus?.health && focus !== target && !actions.isFriend(focus))
    text = `The party is attacking ${looks.unit(focus.name)}`;
  else if (target?.health && isSheltered(drawState, target.at, me.at))
    text = `${looks.unit(target.name)} is out of sight: leave cover`;
  setText(byId("hint"), text);
}

const showPlayers = keyedList(
  byId("players"),
  (/** @type {SeatListing} */ seat) => seat.unit,
  () => {
    const row = createElement("li", { className: "name" });
    return [
      row,
      ({ player, unit, away, ready }) =>
        setText(row, `${player} as ${unit}${away ? ", away" : ready ? ", ready ✓" : ""}`),
    ];
  },
);

/** Shows where the player is, and who else is there. @param {Listing} room */
export function showRoom({ name, encounter, closing, seats, storage_down }) {
  const notes = [
    // A zone has no seats, and the name of a party's own room is not for reading.
    seats.length && !name.includes("~") ? `Room ${name}, playing ${encounter}` : `In ${encounter}`,
    closing && "The server stops after this fight",
    storage_down && "⚠ Your progress cannot be saved just now",
  ];
  setText(byId("about"), notes.filter(Boolean).join(". "));
  showPlayers(seats.filter(({ player }) => player !== null));
}
