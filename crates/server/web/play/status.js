// What the page tells the player: the room, the target, the threat warning and refusals.

import { outcome } from "../panels/sentences.js";
import { fill, find, keyedList, make, say } from "../shared/dom.js";

/** @import { Actor, Picture } from "../shared/history.js" */
/** @import { Listing, SeatListing } from "../shared/types.js" */

/** The share of the threat that would pull at which the warning starts. */
const WARNING = 90;
const COMPLAINT_TIME = 2500;

let complaint = 0;

/** @param {string} words */
export function sentenceCase(words) {
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** Shows a refusal for a moment. The server speaks of "the unit", and here that is the player. @param {string} words */
export function complain(words) {
  say(find("refusal"), sentenceCase(words.replace("the unit is", "you are").replace("the unit cannot", "you cannot")));
  clearTimeout(complaint);
  complaint = setTimeout(() => say(find("refusal"), ""), COMPLAINT_TIME);
}

/** @param {Picture} picture @param {Actor | undefined} me */
export function showWarning({ units }, me) {
  const foes = [...units.values()].filter((foe) => foe.health > 0 && foe.team !== me?.team && foe.threat.length);
  const meter = (/** @type {Actor} */ foe) => foe.threat.find(([name]) => name === me?.name)?.[2] ?? 0;
  const loose = foes.find((foe) => foe.target !== null && units.get(foe.target)?.role !== "tank");
  const [attacker, close] = [
    foes.find((foe) => foe.target === me?.name),
    foes.find((foe) => foe.margins && meter(foe) >= WARNING),
  ];
  let words = "";
  if (!me || me.health === 0) words = me ? "You have fallen. Watch on, or restart" : "";
  else if (me.role === "tank") words = loose ? `⚠ ${loose.name} is loose, on ${loose.target}` : "";
  else if (attacker) words = `⚠ ${attacker.name} is attacking you`;
  else if (close) words = `⚠ Ease off: you are about to pull ${close.name}`;
  say(find("warning"), words);
}

/** @param {Actor | undefined} target @param {number} ms */
export function showTarget(target, ms) {
  const cast = target?.cast;
  say(
    find("target-name"),
    target ? `${target.name}: ${target.health} of ${target.max_health}` : "None. Click a unit, or press Tab",
  );
  fill(find("target-health"), target ? target.health / target.max_health : 0);
  say(find("target-cast"), cast?.ability ?? "");
  fill(find("target-cast-bar"), cast ? (ms - cast.started_ms) / (cast.ends_ms - cast.started_ms) : 0);
}

const showPlayers = keyedList(
  find("players"),
  (/** @type {SeatListing} */ seat) => seat.unit,
  () => {
    const row = make("li", { className: "name" });
    return [
      row,
      ({ player, unit, away, ready }) => say(row, `${player} as ${unit}${away ? ", away" : ready ? ", ready ✓" : ""}`),
    ];
  },
);

/** @param {Listing} room @param {string} seat @param {string} party The team that outcomes speak of. */
export function showRoom({ name, encounter, state, closing, seats }, seat, party) {
  const [mine, here] = [
    seats.find(({ unit }) => unit === seat),
    seats.filter(({ player, away }) => player !== null && !away),
  ];
  const late = here.filter(({ ready }) => !ready).map(({ player }) => player);
  const ours = mine?.team === party || state === "timeout" ? state : state === "win" ? "wipe" : "win";
  const action = state === "waiting" ? "Start" : "Restart";
  say(find("about"), `Room ${name}, playing ${encounter}${closing ? ". The server stops after this fight" : ""}`);
  showPlayers(seats.filter(({ player }) => player !== null));
  find("curtain").hidden = state === "running";
  say(find("curtain-title"), state === "waiting" ? `You are ${seat}` : outcome(ours));
  say(
    find("curtain-note"),
    mine?.ready && late.length
      ? `Waiting for ${late.join(", ")}.`
      : "Friends can join at this page's address. The fight starts when everyone is ready.",
  );
  for (const id of ["ready", "restart"])
    say(find(id), mine?.ready ? "Not yet" : here.length > 1 ? `Ready to ${action.toLowerCase()}` : action);
  find("restart").hidden = state !== "running";
}
