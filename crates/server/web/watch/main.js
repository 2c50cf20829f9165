// The entry point of the viewer: connects playback, the arena and the panels, and runs the render loop.

import { enemyFrames } from "../panels/enemy-frames.js";
import { meters, Totals } from "../panels/meters.js";
import { partyFrames } from "../panels/party.js";
import { threatMeter, threatTableOwner } from "../panels/threat.js";
import { blurAfterClicks, byId, onChange } from "../shared/dom.js";
import { fetchCatalogue } from "./api.js";
import { arenaView } from "./arena-view.js";
import { batchButton } from "./batch.js";
import { charts } from "./charts.js";
import { Clock } from "./clock.js";
import { CurrentFight } from "./current-fight.js";
import { fightPicker } from "./fight-picker.js";
import { showErrors, showOutcome } from "./fight-status.js";
import { gambitEditor } from "./gambit-editor.js";
import { healerPanel } from "./healer.js";
import { combatLog } from "./log.js";
import { bindShortcuts } from "./shortcuts.js";
import { isShown, tabs } from "./tabs.js";
import { timeline } from "./timeline.js";
import { unitTimeline } from "./unit-timeline.js";
import { readUrlState, writeUrlState } from "./url-state.js";
import { whyPanel } from "./why.js";

/** @import { History } from "../client/history.js" */
/** @import { Recording } from "./api.js" */

/** The time between two updates of the panels, and of the URL. */
const UPDATE_MS = { panels: 60, url: 300 };

/** The encounters on offer at start-up, or `null` if the viewer was opened on a recording. */
const firstCatalogue = await fetchCatalogue();
const start = readUrlState(firstCatalogue?.start);
const [clock, openTab] = [new Clock(), tabs()];
let selected = start.unit;

/** @param {string | null} name */
function select(name) {
  selected = name;
  if (name !== null && !["gambits", "charts", "casts"].some(isShown)) openTab("why");
}

/**
 * Pauses on the step that contains `ms`. If a unit is given, selects it and opens the "Why" tab.
 * @param {number} ms
 * @param {string} [unit]
 */
function jump(ms, unit) {
  clock.playing = false;
  clock.seek(Math.ceil(ms / clock.step) * clock.step);
  if (unit === undefined) return;
  selected = unit;
  openTab("why");
}

/** @type {Recording | undefined} */
let shownRecording;
/**
 * Switches to a new recording. If it is of the same encounter, playback keeps its time, so that the effect of a variant
 * can be seen at that moment.
 */
const showRecording = onChange((/** @type {Recording} */ recording) => {
  const { history, header } = recording;
  const [isFirst, isOtherEncounter] = [!shownRecording, shownRecording?.header.title !== header.title];
  const isAtEnd = clock.ms >= Math.min(clock.end, history.end);
  const restarts = isOtherEncounter || (isAtEnd && shownRecording?.header.seed !== header.seed);
  Object.assign(clock, { end: history.end, step: history.stage.step_ms });
  if (isAtEnd) clock.seek(history.end);
  if (restarts) {
    // Round up to a whole step, because an event between two steps, such as a death, shows in the later one.
    clock.seek(Math.ceil(((isFirst && start.ms) || 0) / clock.step) * clock.step);
    clock.playing = !(isFirst && start.ms !== undefined) && !matchMedia("(prefers-reduced-motion)").matches;
  }
  if (isOtherEncounter && !isFirst) [selected, view.camera.following] = [null, true];
  // Close the batch results, which were for the previous choice of fight.
  byId("batch-card", HTMLDialogElement).close();
  shownRecording = recording;
  showOutcome(recording, jump);
});

const currentFight = new CurrentFight(() => {
  if (currentFight.catalogue && currentFight.choice) showChoice(currentFight.catalogue, currentFight.choice);
  if (currentFight.recording) showRecording(currentFight.recording);
  document.body.ariaBusy = String(currentFight.loading);
  showErrors(currentFight);
});

const view = arenaView(select);
const showChoice = fightPicker((change) => currentFight.choose(change));
const [showParty, showThreat] = [partyFrames(byId("party"), select), threatMeter(byId("threat"), select)];
const [showWhy, showHealer, showCharts, showLog] = [whyPanel(select), healerPanel(), charts(), combatLog(jump)];
const [showEnemies, showMeters, showCasts] = [
  enemyFrames(byId("enemies"), select),
  meters(byId("meters"), 40),
  unitTimeline(jump),
];
const showTimeline = timeline(clock, jump);
const editor = gambitEditor((kind, lines) => currentFight.edit(kind, lines));
batchButton(() => currentFight.playable);
bindShortcuts(clock, view.camera, (direction) => {
  const names = [...(shownRecording?.history.snapshot(clock.ms).units.keys() ?? [])];
  const index = names.indexOf(selected ?? "");
  select(
    direction ? (names.at(index < 0 ? Math.min(0, direction) : (index + direction) % names.length) ?? null) : null,
  );
});

/** The party's totals, and the history and the time up to which they were added up. @type {{ totals: Totals, history?: History, ms: number }} */
let summed = { totals: new Totals(), ms: -1 };

/** The party's totals up to the playback time. @param {History} history */
function totalsSoFar(history) {
  if (summed.history !== history || clock.ms < summed.ms) summed = { totals: new Totals(), history, ms: -1 };
  for (const event of history.eventsBetween(summed.ms, clock.ms)) summed.totals.add(history, event);
  summed.ms = clock.ms;
  return summed.totals;
}

let [drawnAt, panelsAt] = [0, 0];
/** @param {number} now */
function frame(now) {
  requestAnimationFrame(frame);
  // Cap the elapsed time, so that a browser tab that was hidden resumes where it left off.
  const elapsed = Math.min(250, now - drawnAt);
  drawnAt = now;
  if (!shownRecording) return;
  clock.tick(elapsed);
  const { history } = shownRecording;
  const drawState = view.draw(history, history.snapshot(clock.ms), selected, elapsed);
  showTimeline(history);
  if (now - panelsAt < UPDATE_MS.panels) return;
  panelsAt = now;
  const tableOwner = threatTableOwner(drawState);
  const edited = currentFight.choice?.gambits.map(([kind]) => kind) ?? [];
  editor.showEdited(edited);
  showParty(drawState);
  showEnemies({ ...drawState, selected: null });
  showThreat(tableOwner, selected, drawState.looks);
  if (isShown("meters")) showMeters(totalsSoFar(history), drawState);
  if (isShown("casts")) showCasts(drawState, selected ?? tableOwner?.name);
  if (isShown("why")) showWhy(drawState);
  if (isShown("healer")) showHealer(drawState);
  if (isShown("charts")) showCharts(history, clock.ms, tableOwner?.name, selected);
  if (isShown("log")) showLog(history, clock.ms, selected);
  if (isShown("gambits")) editor.show(drawState, currentFight);
}

blurAfterClicks();
document.body.classList.toggle("recorded", !firstCatalogue);
byId("gambits-text", HTMLTextAreaElement).readOnly = !firstCatalogue;
openTab(selected === null ? "healer" : "why");
requestAnimationFrame(frame);
await (firstCatalogue ? currentFight.open(firstCatalogue, start.choice) : currentFight.choose({}));
// The address has the time of the step on screen, as a time between two opens at the later one.
setInterval(
  () => writeUrlState(currentFight.choice, Math.floor(clock.ms / clock.step) * clock.step, selected),
  UPDATE_MS.url,
);
