// The HUD of the play page: the room and ready screen, the target frame, the aggro warning and refusal messages.

import { describeOutcome } from "../panels/event-text.js";
import { byId, createElement, keyedList, setBarFill, setText } from "../shared/dom.js";

/** @import { NamedUnit, Snapshot } from "../client/history.js" */
/** @import { Listing, SeatListing } from "../client/types.js" */

/** The aggro warning starts at this percentage of the threat that would pull the monster. */
const WARNING_PERCENT = 90;
const REFUSAL_MS = 2500;

let refusalTimer = 0;

/** @param {string} text */
export function sentenceCase(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * Briefly shows why a command was refused. The server's messages say "the unit", which is reworded to "you".
 * @param {string} text
 */
export function showRefusal(text) {
  setText(
    byId("refusal"),
    sentenceCase(text.replace("the unit is", "you are").replace("the unit cannot", "you cannot")),
  );
  clearTimeout(refusalTimer);
  refusalTimer = setTimeout(() => setText(byId("refusal"), ""), REFUSAL_MS);
}

/**
 * Shows the aggro warning. A tank is told of a monster that is attacking a non-tank. Anyone else is told when they have
 * aggro, or are about to pull it.
 * @param {Snapshot} snapshot
 * @param {NamedUnit | undefined} me
 * @param {number | null | undefined} revivesMs When a dead character returns, in a zone.
 */
export function showWarning({ units, ms }, me, revivesMs) {
  const fightsUs = (/** @type {NamedUnit} */ foe) => foe.threat.some(([name]) => units.get(name)?.team === me?.team);
  const foes = [...units.values()].filter((foe) => foe.health > 0 && foe.team !== me?.team && fightsUs(foe));
  const pullPercent = (/** @type {NamedUnit} */ foe) => foe.threat.find(([name]) => name === me?.name)?.[2] ?? 0;
  const loose = foes.find((foe) => foe.target !== null && units.get(foe.target)?.role !== "tank");
  const [attacker, nearlyPulled] = [
    foes.find((foe) => foe.target === me?.name),
    foes.find((foe) => foe.margins && pullPercent(foe) >= WARNING_PERCENT),
  ];
  let text = "";
  if (revivesMs) text = `You have fallen, and return in ${Math.max(0, Math.ceil((revivesMs - ms) / 1000))} s`;
  else if (!me || me.health === 0) text = me ? "You have fallen. Watch on, or restart" : "";
  else if (me.role === "tank") text = loose ? `⚠ ${loose.name} is loose, on ${loose.target}` : "";
  else if (attacker) text = `⚠ ${attacker.name} is attacking you`;
  else if (nearlyPulled) text = `⚠ Ease off: you are about to pull ${nearlyPulled.name}`;
  setText(byId("warning"), text);
}

/**
 * Shows what the party's plan asks of the player, with the time left to do it.
 * @param {NamedUnit | undefined} me @param {number} ms
 */
export function showCallout(me, ms) {
  const callout = me?.callout?.advice === "stay_clear" ? null : me?.callout;
  setText(byId("callout-text"), callout?.text ?? "");
  setText(byId("callout-time"), callout && callout.lands_ms > ms ? ((callout.lands_ms - ms) / 1000).toFixed(1) : "");
}

/** @param {NamedUnit | undefined} target @param {number} ms */
export function showTarget(target, ms) {
  const cast = target?.cast;
  setText(
    byId("target-name"),
    target ? `${target.name}: ${target.health} of ${target.max_health}` : "None. Click a unit, or press Tab",
  );
  setBarFill(byId("target-health"), target ? target.health / target.max_health : 0);
  setText(byId("target-cast"), cast?.ability ?? "");
  setBarFill(byId("target-cast-bar"), cast ? (ms - cast.started_ms) / (cast.ends_ms - cast.started_ms) : 0);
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

/**
 * @param {Listing} room
 * @param {string} seat
 * @param {string} party The team to which the room's `win` or `wipe` refers.
 */
export function showRoom({ name, encounter, state, closing, seats, storage_down }, seat, party) {
  const [mine, connected] = [
    seats.find(({ unit }) => unit === seat),
    seats.filter(({ player, away }) => player !== null && !away),
  ];
  const notReady = connected.filter(({ ready }) => !ready).map(({ player }) => player);
  // For a player on the other team, the party's win is a wipe and its wipe is a win.
  const ourOutcome = mine?.team === party || state === "timeout" ? state : state === "win" ? "wipe" : "win";
  const action = state === "waiting" ? "Start" : "Restart";
  const notes = [
    // A zone has no seats, and the name of a party's own room is not for reading.
    seats.length && !name.includes("~") ? `Room ${name}, playing ${encounter}` : `In ${encounter}`,
    closing && "The server stops after this fight",
    storage_down && "⚠ Your progress cannot be saved just now",
  ];
  setText(byId("about"), notes.filter(Boolean).join(". "));
  showPlayers(seats.filter(({ player }) => player !== null));
  byId("ready-screen").hidden = state === "running";
  setText(byId("ready-screen-title"), state === "waiting" ? `You are ${seat}` : describeOutcome(ourOutcome));
  setText(
    byId("ready-screen-note"),
    mine?.ready && notReady.length
      ? `Waiting for ${notReady.join(", ")}.`
      : `${name.includes("~") ? "Your party can follow you in" : "Friends can join at this page's address"}. The fight starts when everyone is ready.`,
  );
  for (const id of ["ready", "restart"])
    setText(byId(id), mine?.ready ? "Not yet" : connected.length > 1 ? `Ready to ${action.toLowerCase()}` : action);
  byId("restart").hidden = state !== "running" || !seats.length;
}
