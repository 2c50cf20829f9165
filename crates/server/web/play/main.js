// The entry point of the play page: connects input, the session and the panels, and runs the render loop.

import { Arena } from "../arena/arena.js";
import { circle, drawArrow, fill, offsetPoint, radians, stroke } from "../arena/drawing.js";
import { COLOURS } from "../arena/palette.js";
import { areaPath } from "../arena/shapes.js";
import { Client, distance } from "../client/index.js";
import { enemyFrames } from "../panels/enemy-frames.js";
import { FightRecord } from "../panels/fight-record.js";
import { meters } from "../panels/meters.js";
import { partyFrames } from "../panels/party.js";
import { threatMeter, threatTableOwner } from "../panels/threat.js";
import { blurAfterClicks, byId, setText } from "../shared/dom.js";
import { actionBar } from "./action-bar.js";
import { companionPanel } from "./companions.js";
import { Controls } from "./controls.js";
import { fightCard, waitingFor } from "./fight-card.js";
import { log, logEvent } from "./fight-log.js";
import { sentenceCase, showCallout, showHint, showNotice, showRefusal, showRoom, showWarning } from "./hud.js";
import { lobby } from "./lobby.js";
import { minimap } from "./minimap.js";
import { PlayerActions } from "./player-actions.js";
import { SERVER, playerToken } from "./tokens.js";
import { zonePanel } from "./zone-panel.js";

/** @import { DrawState } from "../arena/draw-state.js" */
/** @import { JoinOptions } from "../client/index.js" */
/** @import { Place } from "../client/types.js" */

/** The height of the view at the default zoom. */
const VIEW_METRES = 48;

/**
 * The objects that exist only while the player has a seat in a room.
 * @type {{ client: Client, actions: PlayerActions, panels: (() => void)[] } | undefined}
 */
let seat;
const arena = new Arena(byId("arena", HTMLCanvasElement));
const controls = new Controls(arena, () => seat?.actions);
const select = (/** @type {string} */ name) => seat?.actions.select(name);
const [showParty, showThreat] = [partyFrames(byId("party"), select), threatMeter(byId("threat"), select)];
const [showEnemies, showMeters, showCard] = [
  enemyFrames(byId("enemies"), select),
  meters(byId("meters"), 5),
  fightCard(),
];
/** What has happened in the present fight, and which fight of which room that is. */
let [record, recordedFight] = [new FightRecord(), ""];

/** @param {JoinOptions} join @param {string} url */
function joinRoom(join, url = SERVER) {
  // The lobby is inert while a join is under way, which prevents a second join.
  if (byId("lobby").inert) return;
  byId("lobby").inert = true;
  const client = new Client(url, { ...join, token: playerToken() });
  client.on("welcome", ({ notes, zone }) => {
    const actions = new PlayerActions(client, showRefusal);
    seat = {
      client,
      actions,
      panels: [actionBar(actions), companionPanel(actions), zonePanel(actions), minimap(client.state)],
    };
    byId("companions").hidden = Boolean(zone);
    notes.forEach((note) => log("story", sentenceCase(note)));
    if (notes.length) showNotice(notes[0]);
    sessionStorage.setItem("ticket", JSON.stringify(client.ticket));
    history.replaceState(null, "", `?room=${encodeURIComponent(client.ticket.join.room)}`);
  });
  client.on("frame", (frame) => {
    const fight = `${client.state.room?.name} ${client.state.room?.fight}`;
    if (fight !== recordedFight) [record, recordedFight] = [new FightRecord(), fight];
    if (frame.reset && frame.ms === 0) byId("log").replaceChildren();
    if (frame.reset && frame.room?.state === "running") arena.canvas.focus();
  });
  client.on("event", (event) => {
    record.add(client.state.history, event);
    logEvent(client.state, event);
  });
  client.on(
    "message",
    ({ name, data }) => typeof data === "string" && log("story", name === "chat" ? data : `${name}: ${data}`),
  );
  client.on("status", ({ state, message }) => {
    if (state === "closed") {
      seat = undefined;
      sessionStorage.removeItem("ticket");
    }
    showPage(state !== "closed", state === "reconnecting" ? `reconnecting: ${message}` : message);
  });
  // A refusal is shown through the status.
  client.connect().catch(() => {});
  const toggleReady = () => {
    const mine = client.state.room?.seats.find(({ unit }) => unit === client.state.welcome.seat);
    seat?.actions.send({ do: "ready", on: !mine?.ready, countdown: true });
  };
  byId("ready").onclick = byId("restart").onclick = toggleReady;
  byId("leave").onclick = () => client.leave();
}

/**
 * Shows the game if the player is seated, and otherwise the lobby, with an error message if there is one.
 * @param {boolean} seated
 * @param {string} error
 */
function showPage(seated, error) {
  Object.assign(byId("lobby"), { hidden: seated, inert: seated });
  byId("game").hidden = !seated;
  setText(byId(seated ? "error" : "lobby-refusal"), sentenceCase(error));
}

/**
 * Draws the ring around the player with the way that they look, and the area of the ability being aimed.
 * @param {DrawState} drawState
 * @param {PlayerActions} actions
 * @param {Place} here
 */
function drawPlayerMarkers({ ctx, camera, sprites }, actions, here) {
  const [sprite, ability, at] = [
    sprites.get(actions.roomState.welcome.seat),
    actions.aiming,
    controls.aimPoint(actions),
  ];
  if (sprite) stroke(ctx, circle(sprite.at, sprite.radius * 1.15 + 3), { colour: COLOURS.cast, width: 2 });
  if (sprite) {
    const [from, to] = [3, 16].map((out) =>
      offsetPoint(sprite.at, radians(sprite.unit.facing), sprite.radius * 1.15 + out),
    );
    drawArrow(ctx, from, to, { colour: COLOURS.cast, width: 2 });
  }
  if (!ability || !at) return;
  const [shape, facing] = [
    ability.shape ?? { circle: 0.5 },
    (Math.atan2(at[1] - here[1], at[0] - here[0]) * 180) / Math.PI,
  ];
  const [area, inRange] = [
    areaPath(camera, { shape, facing, at: "cone" in shape || "line" in shape ? here : at }),
    distance(here, at) <= ability.range,
  ];
  fill(ctx, area, COLOURS.heal, inRange ? 0.15 : 0);
  stroke(ctx, area, { colour: inRange ? COLOURS.heal : COLOURS.danger, width: 2, dash: inRange ? [] : [4, 6] });
}

function frame() {
  requestAnimationFrame(frame);
  const room = seat?.client.state.room;
  if (!seat || !room) return;
  const { client, actions, panels } = seat;
  client.heading = controls.angle;
  const [roomState, snapshot, name] = [client.state, client.view(), client.state.welcome.seat];
  const me = snapshot.units.get(name);
  const here = me?.at ?? [0, 0];
  // While the player is dead in a room, the camera follows a living teammate.
  const cameraTarget =
    [me, ...(roomState.welcome.zone ? [] : snapshot.units.values())].find(
      (unit) => unit?.team === me?.team && unit?.health,
    ) ?? me;
  arena.player = roomState.welcome.seat;
  const drawState = arena.draw(roomState.history, snapshot, actions.target, (camera) => {
    Object.assign(camera, {
      centre: cameraTarget?.at ?? camera.centre,
      scale: (controls.zoom * camera.height) / VIEW_METRES,
    });
  });
  drawPlayerMarkers(drawState, actions, here);
  setText(
    byId("position"),
    `${here.map((metres) => metres.toFixed(1)).join(", ")} · ${Math.round(client.roundTrip)} ms`,
  );
  showParty(drawState);
  showEnemies(drawState);
  showThreat(threatTableOwner(drawState), name, drawState.looks);
  showMeters(record.totals, drawState);
  showWarning(drawState, roomState.isRunning ? me : undefined, roomState.sheet?.revives_ms, record);
  showCallout(roomState.isRunning ? me : undefined, snapshot.ms);
  showHint(drawState, roomState.isRunning ? me : undefined, actions);
  showRoom(room);
  showCard(roomState, record, drawState);
  setText(byId("waiting"), roomState.isRunning ? waitingFor(room, name) : "");
  for (const update of panels) update();
}

blurAfterClicks();
lobby(joinRoom);
requestAnimationFrame(frame);
// After a reload, take back the seat that this tab had.
const ticket = JSON.parse(sessionStorage.getItem("ticket") ?? "null");
if (ticket?.join.room === new URLSearchParams(location.search).get("room")) joinRoom(ticket.join, ticket.url);
