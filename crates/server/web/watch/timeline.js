// The playback controls, and the timeline for scrubbing, with markers for deaths and boss phases.

import { fill, polyline, stroke } from "../arena/drawing.js";
import { byId, createElement, formatSeconds, onChange, resetCanvas, setText } from "../shared/dom.js";
import { sampleOverFight } from "./charts.js";

/** @import { History } from "../client/history.js" */
/** @import { Place } from "../client/types.js" */
/** @import { Clock } from "./clock.js" */

/** The most markers for the deaths of units other than bosses and heroes. */
const MAX_MINOR_MARKERS = 200;

/**
 * Draws the party's total health as a filled area, and that of all other units as a line.
 * @param {HTMLCanvasElement} canvas
 * @param {History} history
 */
function drawBackdrop(canvas, history) {
  const { ctx, width, height } = resetCanvas(canvas);
  const start = [...history.snapshot(0).units.values()];
  const [party, foes] = [true, false].map((inParty) =>
    start.filter((unit) => (unit.team === history.stage.party) === inParty),
  );
  const curve = (/** @type {typeof start} */ units) => {
    const totalHealth = units.reduce((sum, unit) => sum + unit.max_health, 0) || 1;
    const healths = units.map((unit) => sampleOverFight(history, unit.name, (now) => now.health));
    return (healths[0] ?? []).map((_, index, all) => {
      const fraction = healths.reduce((sum, values) => sum + (values[index] ?? 0), 0) / totalHealth;
      return /** @type {Place} */ ([
        (width * index) / (all.length - 1),
        height - 1 - (height - 3) * Math.min(1, fraction),
      ]);
    });
  };
  fill(ctx, polyline([...curve(party), [width, height], [0, height]], true), "#5eb0ff", 0.25);
  stroke(ctx, polyline(curve(foes)), { colour: "#ff8f4d", width: 1.5 });
}

/** @param {History} history @param {(ms: number, unit?: string) => void} jump */
function markers(history, jump) {
  let minor = 0;
  return history.events.flatMap((event) => {
    if (event.event !== "died" && (event.event !== "phase" || event.ms === 0)) return [];
    const unit = history.unit(event.unit, event.ms);
    const major =
      event.event === "phase" || unit?.rank === "boss" || (unit?.team === history.stage.party && !unit.owner);
    if (!major && minor++ >= MAX_MINOR_MARKERS) return [];
    const [sign, what] = event.event === "died" ? ["✕", "dies"] : [`◆ ${event.phase}`, `enters phase ${event.phase}`];
    const label = `${event.unit} ${what} at ${formatSeconds(event.ms)}`;
    const className = `${event.event} ${major ? "major" : "minor"}`;
    const onclick = () => jump(event.ms, event.unit);
    const marker = createElement(
      "button",
      { className, title: label, ariaLabel: label, tabIndex: major ? 0 : -1, onclick },
      sign,
    );
    marker.style.left = `${(100 * event.ms) / (history.end || 1)}%`;
    return [marker];
  });
}

/**
 * Sets up the playback controls and the timeline, and returns the function that updates them.
 * @param {Clock} clock
 * @param {(ms: number, unit?: string) => void} jump
 * @returns {(history: History) => void}
 */
export function timeline(clock, jump) {
  const [play, scrub, speed] = [byId("play"), byId("scrub", HTMLInputElement), byId("speed", HTMLSelectElement)];
  const backdrop = byId("backdrop", HTMLCanvasElement);
  play.onclick = () => clock.toggle();
  byId("back").onclick = () => clock.stepBy(-1);
  byId("forward").onclick = () => clock.stepBy(1);
  speed.onchange = () => (clock.speed = Number(speed.value));
  scrub.oninput = () => clock.seek(scrub.valueAsNumber);

  const showMarkers = onChange((/** @type {History} */ history) => {
    Object.assign(scrub, { max: history.end, step: history.stage.step_ms });
    byId("markers").replaceChildren(...markers(history, jump));
  });
  const showBackdrop = onChange(
    (/** @type {History} */ history, /** @type {number} */ width) => width && drawBackdrop(backdrop, history),
  );

  return (history) => {
    showMarkers(history);
    showBackdrop(history, backdrop.clientWidth);
    scrub.valueAsNumber = clock.ms;
    scrub.ariaValueText = formatSeconds(clock.ms);
    setText(play, clock.playing ? "Pause" : "Play");
    setText(byId("time"), `${(clock.ms / 1000).toFixed(2)} / ${formatSeconds(clock.end)}`);
  };
}
