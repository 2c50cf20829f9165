// Health and threat over the whole fight. Each line has its own dash, and its name at the end.

import { INK } from "../arena/palette.js";
import { font, polyline, stroke } from "../arena/strokes.js";
import { blank, find, onChange, say } from "../shared/dom.js";

/** @import { History } from "../shared/history.js" */
/** @import { Place, Unit } from "../shared/types.js" */
/** @typedef {{ name: string, values: (number | undefined)[] }} Series */

const SAMPLES = 120;
const LINES = 7;
const MARGIN = { left: 36, right: 70, top: 6, bottom: 16 };
const STYLES = [
  { colour: "#5eb0ff" },
  { colour: "#62dd94", dash: [6, 3] },
  { colour: "#ffd95e", dash: [1, 3] },
  { colour: "#c792ff", dash: [8, 3, 1, 3] },
  { colour: "#ff86c0", dash: [3, 3] },
  { colour: "#ff8f4d", width: 2.5 },
  { colour: "#4fd6c4", dash: [12, 4] },
];

/**
 * A measure of a unit at even moments of the fight, short of the last step, in which a boss that has won resets.
 * @param {History} history
 * @param {string} name
 * @param {(unit: Unit) => number | undefined} measure
 */
export function sample(history, name, measure) {
  return Array.from({ length: SAMPLES + 1 }, (_, place) => {
    const unit = history.unit(name, (Math.max(0, history.end - history.stage.step_ms) * place) / SAMPLES);
    return unit && measure(unit);
  });
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Series[]} series
 * @param {(name: string) => number} styleOf
 * @param {{ top: number, label: string, end: number }} axes
 */
function plot(canvas, series, styleOf, { top, label, end }) {
  const { pen, width, height } = blank(canvas);
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const y = (/** @type {number} */ value) => bottom - ((bottom - MARGIN.top) * value) / top;
  /** @param {string} words @param {Place} at @param {CanvasTextAlign} textAlign */
  const text = (words, at, textAlign, fillStyle = INK.faint) =>
    Object.assign(pen, { font: font(11, 400), textBaseline: "middle", textAlign, fillStyle }).fillText(
      words,
      ...at,
      MARGIN.right - 6,
    );
  for (const share of [0, 0.5, 1])
    stroke(
      pen,
      polyline([
        [MARGIN.left, y(top * share)],
        [right, y(top * share)],
      ]),
      { colour: "#2a3442" },
    );
  text(label, [MARGIN.left - 4, MARGIN.top], "right");
  text("0", [MARGIN.left - 4, bottom], "right");
  text(`${Math.round(end / 1000)} s`, [right, bottom + 10], "right");

  const ends = series
    .map((one) => ({ ...one, at: y(one.values.findLast((value) => value !== undefined) ?? 0) }))
    .sort((a, b) => a.at - b.at);
  ends.forEach((one, place) => (one.at = Math.max(one.at, place ? ends[place - 1].at + 12 : 0)));
  ends.forEach(({ name, values, at }, place) => {
    const style = { width: 1.5, ...STYLES[styleOf(name) % STYLES.length] };
    const x = (/** @type {number} */ place) => MARGIN.left + ((right - MARGIN.left) * place) / SAMPLES;
    const points = values.flatMap((value, place) =>
      value === undefined ? [] : [/** @type {Place} */ ([x(place), y(value)])],
    );
    const row = Math.min(at, height - 6 - 12 * (ends.length - 1 - place));
    stroke(pen, polyline(points), style);
    stroke(pen, polyline([...points.slice(-1), [right + 4, row]]), { colour: style.colour, alpha: 0.35 });
    text(name, [right + 6, row], "left", style.colour);
  });
}

/** @returns {(history: History, ms: number, holder: string | undefined, selected: string | null) => void} */
export function charts() {
  const [health, threat] = [find("chart-health", HTMLCanvasElement), find("chart-threat", HTMLCanvasElement)];

  const draw = onChange(
    /** @param {History} history @param {string | undefined} holder @param {string | null} selected @param {string} size */
    (history, holder, selected, size) => {
      if (!parseInt(size)) return;
      const start = [...history.picture(0).units.values()];
      const party = start.filter((unit) => unit.team === history.stage.party);
      // A raid is its tanks and its average.
      const isRaid = party.length > LINES - 2;
      const heroes = isRaid ? party.filter((unit) => unit.role === "tank").slice(0, 2) : party;
      const bosses = start.filter((unit) => unit.rank === "boss").slice(0, 1);
      const names = [...new Set([...heroes, ...bosses].map((unit) => unit.name).concat(selected ?? []))];
      const shares = (/** @type {string} */ name) => sample(history, name, (unit) => unit.health / unit.max_health);
      const healths = names.map((name) => ({ name, values: shares(name) }));
      if (isRaid) {
        const all = party.map((unit) => shares(unit.name));
        const values = all[0].map((_, place) => all.reduce((sum, one) => sum + (one[place] ?? 0), 0) / all.length);
        healths.push({ name: "average", values });
        names.push("average");
      }
      plot(health, healths, (name) => names.indexOf(name), { top: 1, label: "100%", end: history.end });

      /** @type {Map<string, number>} */
      const peaks = new Map();
      sample(
        history,
        holder ?? "",
        (unit) => void unit.threat.forEach(([name, now]) => peaks.set(name, Math.max(now, peaks.get(name) ?? 0))),
      );
      const leaders = [...peaks]
        .sort((a, b) => b[1] - a[1])
        .filter(([name], place) => place < LINES - 2 || name === selected);
      const threats = leaders.map(([name]) => ({
        name,
        values: sample(history, holder ?? "", (unit) => unit.threat.find((entry) => entry[0] === name)?.[1]),
      }));
      // A unit keeps its style from one chart to the other, if they show the same units.
      const order = leaders.every(([name]) => names.includes(name)) ? names : leaders.map(([name]) => name);
      const top = Math.max(1, leaders[0]?.[1] ?? 0);
      const label = top.toLocaleString("en", { notation: "compact" });
      plot(threat, threats, (name) => order.indexOf(name), { top, label, end: history.end });
      say(find("chart-threat-title"), leaders.length ? `Threat on ${holder}` : "Nobody here fights by threat");
      threat.style.visibility = leaders.length ? "" : "hidden";
    },
  );

  /** @type {string | undefined} */
  let last;
  return (history, ms, holder, selected) => {
    // When a table empties, its chart is still the one of interest.
    last = holder ?? last;
    draw(history, last, selected, `${health.clientWidth} ${health.clientHeight}`);
    const across = MARGIN.left + ((health.clientWidth - MARGIN.left - MARGIN.right) * ms) / (history.end || 1);
    find("charts").style.setProperty("--now", `${across}px`);
  };
}
