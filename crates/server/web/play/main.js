// The entry point of the play page: connects input, the session and the panels, and runs the render loop.

import { Arena } from "../arena/arena.js";
import { circle, fill, stroke } from "../arena/drawing.js";
import { COLOURS } from "../arena/palette.js";
import { areaPath } from "../arena/shapes.js";
import { Client, WORDS, distance } from "../client/index.js";
import { describeEvent } from "../panels/event-text.js";
import { partyFrames } from "../panels/party.js";
import { threatMeter, threatTableOwner } from "../panels/threat.js";
import { blurAfterClicks, byId, createElement, setText } from "../shared/dom.js";
import { actionBar } from "./action-bar.js";
import { companionPanel } from "./companions.js";
import { Controls } from "./controls.js";
import { sentenceCase, showCallout, showRefusal, showRoom, showTarget, showWarning } from "./hud.js";
import { lobby } from "./lobby.js";
import { minimap } from "./minimap.js";
import { PlayerActions } from "./player-actions.js";
import { SERVER, playerToken } from "./tokens.js";
import { zonePanel } from "./zone-panel.js";

/** @import { DrawState } from "../arena/draw-state.js" */
/** @import { JoinOptions } from "../client/index.js" */
/** @import { Happening, Place } from "../client/types.js" */

/** The height of the view at the default zoom. */
const VIEW_METRES = 48;
const LOG_LINES = 60;

/**
 * The objects that exist only while the player has a seat in a room.
 * @type {{ client: Client, actions: PlayerActions, panels: (() => void)[] } | undefined}
 */
let seat;
const arena = new Arena(byId("arena", HTMLCanvasElement));
const controls = new Controls(arena, () => seat?.actions);
const select = (/** @type {string} */ name) => seat?.actions.select(name);
const [showParty, showThreat] = [partyFrames(byId("party"), select), threatMeter(byId("threat"), select)];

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
    if (notes.length) showRefusal(notes[0]);
    sessionStorage.setItem("ticket", JSON.stringify(client.ticket));
    history.replaceState(null, "", `?room=${encodeURIComponent(client.ticket.join.room)}`);
  });
  client.on("frame", (frame) => {
    if (frame.reset && frame.ms === 0) byId("log").replaceChildren();
    if (frame.reset && frame.room?.state === "running") arena.canvas.focus();
  });
  client.on("event", logEvent);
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
    seat?.actions.send({ do: "ready", on: !mine?.ready });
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
 * Adds an event to the log. If the player's cast fails after the server accepted it, also shows the reason.
 * @param {Happening} event
 */
function logEvent(event) {
  const [topic, text] = describeEvent(event) ?? [];
  if (
    (event.event === "refused" || event.event === "cast_stopped") &&
    event.unit === seat?.client.state.welcome.seat &&
    event.refusal
  ) {
    showRefusal(WORDS.refusal[event.refusal] ?? event.refusal);
  }
  if (text && event.event !== "refused" && (topic === "story" || topic === "threat" || topic === "casts"))
    log(topic, text);
}

/** @param {string} topic @param {string} text */
function log(topic, text) {
  const lines = byId("log");
  lines.prepend(createElement("li", { className: topic }, text));
  if (lines.children.length > LOG_LINES) lines.lastElementChild?.remove();
}

/**
 * Draws the ring around the player, and the area of the ability being aimed.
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
  if (!seat?.client.state.room) return;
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
  showThreat(threatTableOwner(snapshot, actions.target), name);
  showTarget(snapshot.units.get(actions.target ?? ""), snapshot.ms);
  showWarning(snapshot, roomState.isRunning ? me : undefined, roomState.sheet?.revives_ms);
  showCallout(roomState.isRunning ? me : undefined, snapshot.ms);
  showRoom(/** @type {NonNullable<typeof roomState.room>} */ (roomState.room), name, roomState.welcome.stage.party);
  for (const update of panels) update();
}

blurAfterClicks();
lobby(joinRoom);
requestAnimationFrame(frame);
// After a reload, take back the seat that this tab had.
const ticket = JSON.parse(sessionStorage.getItem("ticket") ?? "null");
if (ticket?.join.room === new URLSearchParams(location.search).get("room")) joinRoom(ticket.join, ticket.url);
