// The play page: wires the parts together, and draws each frame.

import { Arena } from "../arena/arena.js";
import { INK } from "../arena/palette.js";
import { circle, paint, stroke } from "../arena/strokes.js";
import { outline } from "../arena/zones.js";
import { partyFrames } from "../panels/party.js";
import { sentence } from "../panels/sentences.js";
import { holderOf, threatMeter } from "../panels/threat.js";
import { blurAfterClicks, find, make, say } from "../shared/dom.js";
import { distance } from "../shared/history.js";
import { WORDS } from "../shared/words.js";
import { bars } from "./bars.js";
import { companions } from "./companions.js";
import { Controls } from "./controls.js";
import { Hands } from "./hands.js";
import { lobby, token } from "./lobby.js";
import { Mirror } from "./mirror.js";
import { Session } from "./session.js";
import { complain, sentenceCase, showRoom, showTarget, showWarning } from "./status.js";
import { Walker } from "./walker.js";

/** @import { Shot } from "../arena/shot.js" */
/** @import { Happening, Join, Place } from "../shared/types.js" */

/** The metres from the top of the view to its bottom. */
const VIEW = 48;
const LOG_LINES = 60;

/** @type {{ mirror: Mirror, walker: Walker, hands: Hands, panels: (() => void)[] } | undefined} */
let seat;
const arena = new Arena(find("arena", HTMLCanvasElement));
const controls = new Controls(arena, () => seat?.hands);
const select = (/** @type {string} */ name) => seat?.hands.select(name);
const [showParty, showThreat] = [partyFrames(find("party"), select), threatMeter(find("threat"), select)];

/** @param {Omit<Join, "protocol">} join */
function sit(join) {
  if (find("lobby").inert) return;
  find("lobby").inert = true;
  const session = new Session(join, {
    welcome(welcome) {
      const mirror = new Mirror(welcome);
      const hands = new Hands(mirror, session, complain);
      seat = { mirror, hands, walker: new Walker(mirror, session), panels: [bars(hands), companions(hands)] };
      history.replaceState(null, "", `?room=${encodeURIComponent(join.room)}`);
      show(true, "");
    },
    frame(frame) {
      if (frame.reset && frame.ms === 0) find("log").replaceChildren();
      if (frame.reset && frame.room?.state === "running") arena.canvas.focus();
      seat?.walker.hear(frame);
      frame.events?.forEach(note);
    },
    closed(why, final) {
      if (final) seat = undefined;
      show(!final, final ? why : "reconnecting. The AI has your seat meanwhile");
    },
  });
  const toggle = () => {
    const mine = seat?.mirror.room?.seats.find(({ unit }) => unit === seat?.mirror.welcome.seat);
    session.send({ do: "ready", on: !mine?.ready }, ({ message }) => message && complain(message));
  };
  find("ready").onclick = find("restart").onclick = toggle;
  find("leave").onclick = () => session.leave();
}

/** @param {boolean} seated @param {string} trouble */
function show(seated, trouble) {
  Object.assign(find("lobby"), { hidden: seated, inert: seated });
  find("game").hidden = !seated;
  say(find(seated ? "trouble" : "lobby-refusal"), sentenceCase(trouble));
}

/** Logs an event. A cast that fails after it was accepted is also told as a refusal. @param {Happening} event */
function note(event) {
  const [[topic, text], log] = [sentence(event) ?? [], find("log")];
  if (
    (event.event === "refused" || event.event === "cast_stopped") &&
    event.unit === seat?.mirror.welcome.seat &&
    event.refusal
  ) {
    complain(WORDS.refusal[event.refusal] ?? event.refusal);
  }
  if (!text || (topic !== "story" && topic !== "threat" && topic !== "casts")) return;
  log.prepend(make("li", { className: topic }, text));
  if (log.children.length > LOG_LINES) log.lastElementChild?.remove();
}

/** The ring under the player, and the ground that is being aimed at. @param {Shot} shot @param {Hands} hands @param {Place} here */
function drawOwn({ pen, camera, tokens }, hands, here) {
  const [token, ability, at] = [tokens.get(hands.mirror.welcome.seat), hands.aiming, controls.aim(hands)];
  if (token) stroke(pen, circle(token.at, token.radius * 1.15 + 3), { colour: INK.cast, width: 2 });
  if (!ability || !at) return;
  const [shape, facing] = [
    ability.shape ?? { circle: 0.5 },
    (Math.atan2(at[1] - here[1], at[0] - here[0]) * 180) / Math.PI,
  ];
  const [area, inRange] = [
    outline(camera, { shape, facing, at: "cone" in shape || "line" in shape ? here : at }),
    distance(here, at) <= ability.range,
  ];
  paint(pen, area, INK.heal, inRange ? 0.15 : 0);
  stroke(pen, area, { colour: inRange ? INK.heal : INK.danger, width: 2, dash: inRange ? [] : [4, 6] });
}

let drawnAt = 0;
/** @param {number} now */
function frame(now) {
  requestAnimationFrame(frame);
  const elapsed = Math.min(250, now - drawnAt);
  drawnAt = now;
  if (!seat?.mirror.room) return;
  const { mirror, walker, hands, panels } = seat;
  const [picture, name, step] = [
    mirror.history.picture(mirror.shown()),
    mirror.welcome.seat,
    walker.steer(controls.angle, elapsed),
  ];
  if (mirror.me) picture.units.set(name, { ...mirror.me, name, ...step });
  const me = picture.units.get(name);
  // The dead look on from a teammate.
  const eye = [me, ...picture.units.values()].find((unit) => unit?.team === me?.team && unit?.health) ?? me;
  const shot = arena.draw(mirror.history, picture, hands.target, (camera) => {
    Object.assign(camera, { centre: eye?.at ?? camera.centre, scale: (controls.zoom * camera.height) / VIEW });
  });
  drawOwn(shot, hands, step.at);
  say(
    find("place"),
    `${step.at.map((metres) => metres.toFixed(1)).join(", ")} · ${Math.round(hands.session.roundTrip)} ms`,
  );
  showParty(shot);
  showThreat(holderOf(picture, hands.target), name);
  showTarget(picture.units.get(hands.target ?? ""), picture.ms);
  showWarning(picture, mirror.isRunning ? me : undefined);
  showRoom(/** @type {NonNullable<typeof mirror.room>} */ (mirror.room), name, mirror.welcome.stage.party);
  for (const update of panels) update();
}

blurAfterClicks();
lobby(sit);
requestAnimationFrame(frame);
const room = new URLSearchParams(location.search).get("room") ?? "";
if (Session.held(room)) sit({ room, resume: Session.held(room), token: token() });
