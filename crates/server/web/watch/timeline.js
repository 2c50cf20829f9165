// The transport, and the timeline to scrub, with deaths and phases marked.

import { paint, polyline, stroke } from "../arena/strokes.js";
import { blank, find, make, onChange, say, seconds } from "../shared/dom.js";
import { sample } from "./charts.js";

/** @import { History } from "../shared/history.js" */
/** @import { Place } from "../shared/types.js" */
/** @import { Clock } from "./clock.js" */

/** The most deaths of lesser foes that are marked. */
const MINOR = 200;

/** The party's health as an area, and the others' as a line. @param {HTMLCanvasElement} canvas @param {History} history */
function drawBackdrop(canvas, history) {
  const { pen, width, height } = blank(canvas);
  const start = [...history.picture(0).units.values()];
  const [party, foes] = [true, false].map((ours) =>
    start.filter((unit) => (unit.team === history.stage.party) === ours),
  );
  const curve = (/** @type {typeof start} */ units) => {
    const whole = units.reduce((sum, unit) => sum + unit.max_health, 0) || 1;
    const healths = units.map((unit) => sample(history, unit.name, (now) => now.health));
    return (healths[0] ?? []).map((_, place, all) => {
      const share = healths.reduce((sum, values) => sum + (values[place] ?? 0), 0) / whole;
      return /** @type {Place} */ ([
        (width * place) / (all.length - 1),
        height - 1 - (height - 3) * Math.min(1, share),
      ]);
    });
  };
  paint(pen, polyline([...curve(party), [width, height], [0, height]], true), "#5eb0ff", 0.25);
  stroke(pen, polyline(curve(foes)), { colour: "#ff8f4d", width: 1.5 });
}

/** @param {History} history @param {(ms: number, unit?: string) => void} jump */
function markers(history, jump) {
  let minor = 0;
  return history.events.flatMap((event) => {
    if (event.event !== "died" && (event.event !== "phase" || event.ms === 0)) return [];
    const unit = history.unit(event.unit, event.ms);
    const major =
      event.event === "phase" || unit?.rank === "boss" || (unit?.team === history.stage.party && !unit.owner);
    if (!major && minor++ >= MINOR) return [];
    const [sign, what] = event.event === "died" ? ["✕", "dies"] : [`◆ ${event.phase}`, `enters phase ${event.phase}`];
    const label = `${event.unit} ${what} at ${seconds(event.ms)}`;
    const className = `${event.event} ${major ? "major" : "minor"}`;
    const onclick = () => jump(event.ms, event.unit);
    const marker = make(
      "button",
      { className, title: label, ariaLabel: label, tabIndex: major ? 0 : -1, onclick },
      sign,
    );
    marker.style.left = `${(100 * event.ms) / (history.end || 1)}%`;
    return [marker];
  });
}

/**
 * @param {Clock} clock
 * @param {(ms: number, unit?: string) => void} jump
 * @returns {(history: History) => void}
 */
export function timeline(clock, jump) {
  const [play, scrub, speed] = [find("play"), find("scrub", HTMLInputElement), find("speed", HTMLSelectElement)];
  const backdrop = find("backdrop", HTMLCanvasElement);
  play.onclick = () => clock.toggle();
  find("back").onclick = () => clock.advance(-1);
  find("forward").onclick = () => clock.advance(1);
  speed.onchange = () => (clock.speed = Number(speed.value));
  scrub.oninput = () => clock.seek(scrub.valueAsNumber);

  const mark = onChange((/** @type {History} */ history) => {
    Object.assign(scrub, { max: history.end, step: history.stage.step_ms });
    find("markers").replaceChildren(...markers(history, jump));
  });
  const shade = onChange(
    (/** @type {History} */ history, /** @type {number} */ width) => width && drawBackdrop(backdrop, history),
  );

  return (history) => {
    mark(history);
    shade(history, backdrop.clientWidth);
    scrub.valueAsNumber = clock.ms;
    scrub.ariaValueText = seconds(clock.ms);
    say(play, clock.playing ? "Pause" : "Play");
    say(find("time"), `${(clock.ms / 1000).toFixed(2)} / ${seconds(clock.end)}`);
  };
}
