// The viewer: wires the parts together, and draws each frame.

import { partyFrames } from "../panels/party.js";
import { holderOf, threatMeter } from "../panels/threat.js";
import { blurAfterClicks, find, onChange } from "../shared/dom.js";
import { readAddress, writeAddress } from "./address.js";
import { catalogue } from "./api.js";
import { showOutcome, showTrouble } from "./banner.js";
import { batchButton } from "./batch.js";
import { charts } from "./charts.js";
import { chooser } from "./chooser.js";
import { Clock } from "./clock.js";
import { gambitEditor } from "./editor.js";
import { healerPanel } from "./healer.js";
import { shortcuts } from "./keys.js";
import { combatLog } from "./log.js";
import { Programme } from "./programme.js";
import { stage } from "./stage.js";
import { isShown, tabs } from "./tabs.js";
import { timeline } from "./timeline.js";
import { whyPanel } from "./why.js";

/** @import { Recording } from "./api.js" */

/** The time between two updates of the panels, and of the address. */
const PACE = { panels: 60, address: 300 };

const listed = await catalogue();
const start = readAddress(listed?.start);
const [clock, openTab] = [new Clock(), tabs()];
let selected = start.unit;

/** @param {string | null} name */
function select(name) {
  selected = name;
  if (name !== null && !isShown("gambits") && !isShown("charts")) openTab("why");
}

/** Pauses on the step in which something happened. @param {number} ms @param {string} [unit] */
function jump(ms, unit) {
  clock.playing = false;
  clock.seek(Math.ceil(ms / clock.step) * clock.step);
  if (unit === undefined) return;
  selected = unit;
  openTab("why");
}

/** @type {Recording | undefined} */
let onShow;
/** The same encounter goes on from the same moment, so that a switch can be judged there. */
const begin = onChange((/** @type {Recording} */ recording) => {
  const { history, header } = recording;
  const [isFirst, isOther] = [!onShow, onShow?.header.title !== header.title];
  const restarts = isOther || clock.ms >= Math.min(clock.end, history.end);
  Object.assign(clock, { end: history.end, step: history.stage.step_ms });
  if (restarts) {
    // A death between two steps shows in the later one.
    clock.seek(Math.ceil(((isFirst && start.ms) || 0) / clock.step) * clock.step);
    clock.playing = !(isFirst && start.ms !== undefined) && !matchMedia("(prefers-reduced-motion)").matches;
  }
  if (isOther && !isFirst) {
    [selected, view.camera.follows] = [null, true];
    editor.clear();
  }
  // Its figures were for another choice.
  find("batch-card", HTMLDialogElement).close();
  onShow = recording;
  showOutcome(recording);
});

const programme = new Programme(() => {
  if (programme.catalogue && programme.choice) showChoice(programme.catalogue, programme.choice);
  if (programme.recording) begin(programme.recording);
  document.body.ariaBusy = String(programme.loading);
  showTrouble(programme);
});

const view = stage(select);
const showChoice = chooser((change) => programme.choose(change));
const [showParty, showThreat] = [partyFrames(find("party"), select), threatMeter(find("threat"), select)];
const [showWhy, showHealer, showCharts, showLog] = [whyPanel(select), healerPanel(), charts(), combatLog(jump)];
const showTimeline = timeline(clock, jump);
const editor = gambitEditor((kind, lines) => {
  const others = programme.choice?.gambits.filter((edit) => edit[0] !== kind) ?? [];
  return programme.choose({ gambits: lines ? [...others, [kind, lines]] : others });
});
batchButton(() => programme.choice);
shortcuts(clock, view.camera, (way) => {
  const names = [...(onShow?.history.picture(clock.ms).units.keys() ?? [])];
  const place = names.indexOf(selected ?? "");
  select(way ? (names.at(place < 0 ? Math.min(0, way) : (place + way) % names.length) ?? null) : null);
});

let [drawnAt, panelsAt] = [0, 0];
/** @param {number} now */
function frame(now) {
  requestAnimationFrame(frame);
  // A tab that was hidden goes on where it was.
  const elapsed = Math.min(250, now - drawnAt);
  drawnAt = now;
  if (!onShow) return;
  clock.tick(elapsed);
  const { history } = onShow;
  const shot = view.draw(history, history.picture(clock.ms), selected, elapsed);
  showTimeline(history);
  if (now - panelsAt < PACE.panels) return;
  panelsAt = now;
  const holder = holderOf(shot.picture, selected);
  const edited = programme.choice?.gambits.map(([kind]) => kind) ?? [];
  editor.showEdited(edited);
  showParty(shot);
  showThreat(holder, selected);
  if (isShown("why")) showWhy(shot);
  if (isShown("healer")) showHealer(shot);
  if (isShown("charts")) showCharts(history, clock.ms, holder?.name, selected);
  if (isShown("log")) showLog(history, clock.ms, selected);
  if (isShown("gambits")) editor.show(shot, edited);
}

blurAfterClicks();
document.body.classList.toggle("recorded", !listed);
find("gambits-text", HTMLTextAreaElement).readOnly = !listed;
openTab(selected === null ? "healer" : "why");
requestAnimationFrame(frame);
await (listed ? programme.follow(listed, start.choice) : programme.choose({}));
setInterval(() => writeAddress(programme.choice, clock.ms, selected), PACE.address);
