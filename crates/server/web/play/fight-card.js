// The card over the arena between fights: the goal and the player's job before one, the countdown, and the result after.

import { describeOutcome } from "../panels/event-text.js";
import { meters } from "../panels/meters.js";
import { byId, createElement, onChange, setText } from "../shared/dom.js";
import { summary } from "./tooltips.js";

/** @import { DrawState } from "../arena/draw-state.js" */
/** @import { Looks } from "../arena/looks.js" */
/** @import { RoomState } from "../client/index.js" */
/** @import { Listing } from "../client/types.js" */
/** @import { FightRecord } from "../panels/fight-record.js" */

const JOBS = new Map([
  [
    "tank",
    "Keep the enemies attacking you: hit them, and taunt back any that turns on another. Use your defences before a big blow.",
  ],
  [
    "healer",
    "Keep everyone alive, the tank first. Click an ally's frame, then cast a heal. Dispel what you can, and watch your mana.",
  ],
  [
    "melee",
    "Deal damage from close by, from behind if you can. Kill what the boss summons, and stay under the tank's threat.",
  ],
  [
    "ranged",
    "Deal damage from afar. Kill what the boss summons, and stay under the tank's threat. Walking breaks a cast.",
  ],
]);
const METER_ROWS = 6;

/** @param {string} id @param {string[]} lines @param {string} none */
function showLines(id, lines, none) {
  byId(id).replaceChildren(...(lines.length ? lines : [none]).map((line) => createElement("li", {}, line)));
}

/** Says what a vote waits for, if the player has cast one. @param {Listing} room @param {string} seat */
export function waitingFor({ seats, state }, seat) {
  if (!seats.find(({ unit }) => unit === seat)?.ready) return "";
  const players = seats.filter(({ player }) => player !== null);
  const [unready, away] = [
    players.filter((it) => !it.ready && !it.away),
    players.filter((it) => it.away && state === "running"),
  ];
  const names = (/** @type {Listing["seats"]} */ some) => some.map(({ player }) => player).join(", ");
  return [
    unready.length && `Waiting for ${names(unready)}.`,
    away.length && `${names(away)} has dropped, and a fight restarts only once they are back or their seat is freed.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Sets up the card, and returns the function that updates it. @returns {(roomState: RoomState, record: FightRecord, drawState: DrawState) => void} */
export function fightCard() {
  const showMeters = meters(byId("result-meters"), METER_ROWS);
  let startsAt = 0;
  const noteCountdown = onChange(
    (/** @type {Listing} */ room) => (startsAt = performance.now() + (room.starts_in_ms ?? 0)),
  );
  const showResult = onChange(
    (/** @type {FightRecord} */ record, /** @type {Looks} */ looks, /** @type {string} */ state) => {
      setText(byId("result-loss"), state === "win" ? "" : record.explainLoss(looks));
      showLines("result-deaths", record.deathLines(looks), "Nobody");
      showLines("result-failures", record.failureLines(looks), "None");
    },
  );
  const showKit = onChange((/** @type {RoomState["loadout"]} */ loadout, /** @type {Looks} */ looks) =>
    byId("kit").replaceChildren(
      ...loadout
        .slice(0, 10)
        .flatMap((ability, index) => [
          createElement("dt", {}, `${(index + 1) % 10} ${looks.ability(ability.name).label}`),
          createElement("dd", {}, `${ability.description} `, createElement("small", {}, summary(ability, looks))),
        ]),
    ),
  );

  return ({ room, welcome, me, loadout }, record, drawState) => {
    if (!room) return;
    const { looks } = drawState;
    const [mine, isCounting, isOver] = [
      room.seats.find(({ unit }) => unit === welcome.seat),
      room.starts_in_ms !== null,
      !["waiting", "running"].includes(room.state),
    ];
    noteCountdown(room);
    setText(byId("countdown"), isCounting ? String(Math.max(1, Math.ceil((startsAt - performance.now()) / 1000))) : "");
    byId("ready-screen").hidden = room.state === "running" || isCounting;
    [byId("briefing").hidden, byId("result").hidden] = [isOver, !isOver];
    // For a player on the other team, the party's win is a wipe and its wipe is a win.
    const outcome =
      mine?.team === welcome.stage.party || room.state === "timeout"
        ? room.state
        : room.state === "win"
          ? "wipe"
          : "win";
    setText(byId("ready-screen-title"), isOver ? describeOutcome(outcome) : `You are ${looks.unit(welcome.seat)}`);
    setText(byId("goal"), `${welcome.stage.about || "Defeat every enemy"}.`);
    setText(byId("job"), JOBS.get(me?.role ?? "") ?? "");
    showKit(loadout, looks);
    if (isOver) {
      showResult(record, looks, room.state);
      showMeters(record.totals, drawState);
    }
    const invitation = room.name.includes("~")
      ? "Your party can follow you in."
      : "Friends can join at this page's address.";
    setText(
      byId("ready-screen-note"),
      waitingFor(room, welcome.seat) || `${invitation} The fight starts when everyone is ready.`,
    );
    const [action, isAlone] = [
      room.state === "waiting" ? "Start" : "Restart",
      room.seats.filter((it) => it.player !== null && !it.away).length < 2,
    ];
    for (const id of ["ready", "restart"])
      setText(byId(id), mine?.ready ? "Not yet" : isAlone ? action : `Ready to ${action.toLowerCase()}`);
    byId("restart").hidden = !mine || !byId("ready-screen").hidden;
  };
}
