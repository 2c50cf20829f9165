// Line charts of health and threat over the whole fight. Each line has its own dash pattern, and a name at its end.

import { font, polyline, stroke } from "../arena/drawing.js";
import { COLOURS } from "../arena/palette.js";
import { byId, onChange, resetCanvas, setText } from "../shared/dom.js";

/** @import { History } from "../client/history.js" */
/** @import { Place, Unit } from "../client/types.js" */
/** @typedef {{ name: string, values: (number | undefined)[] }} Series */

const SAMPLES = 120;
const MAX_LINES = 7;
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
 * Samples a value of a unit at even intervals over the fight. The last step is left out, because a boss that has won
 * resets in it.
 * @param {History} history
 * @param {string} name
 * @param {(unit: Unit) => number | undefined} measure
 */
export function sampleOverFight(history, name, measure) {
  return Array.from({ length: SAMPLES + 1 }, (_, index) => {
    const unit = history.unit(name, (Math.max(0, history.end - history.stage.step_ms) * index) / SAMPLES);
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
  const { ctx, width, height } = resetCanvas(canvas);
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const y = (/** @type {number} */ value) => bottom - ((bottom - MARGIN.top) * value) / top;
  /** @param {string} words @param {Place} at @param {CanvasTextAlign} textAlign */
  const text = (words, at, textAlign, fillStyle = COLOURS.faint) =>
    Object.assign(ctx, { font: font(11, 400), textBaseline: "middle", textAlign, fillStyle }).fillText(
      words,
      ...at,
      MARGIN.right - 6,
    );
  for (const fraction of [0, 0.5, 1])
    stroke(
      ctx,
      polyline([
        [MARGIN.left, y(top * fraction)],
        [right, y(top * fraction)],
      ]),
      { colour: "#2a3442" },
    );
  text(label, [MARGIN.left - 4, MARGIN.top], "right");
  text("0", [MARGIN.left - 4, bottom], "right");
  text(`${Math.round(end / 1000)} s`, [right, bottom + 10], "right");

  // Each name goes at the height where its line ends, and is then pushed down so that no two overlap.
  const ends = series
    .map((one) => ({ ...one, at: y(one.values.findLast((value) => value !== undefined) ?? 0) }))
    .sort((a, b) => a.at - b.at);
  ends.forEach((one, index) => (one.at = Math.max(one.at, index ? ends[index - 1].at + 12 : 0)));
  ends.forEach(({ name, values, at }, index) => {
    const style = { width: 1.5, ...STYLES[styleOf(name) % STYLES.length] };
    const x = (/** @type {number} */ index) => MARGIN.left + ((right - MARGIN.left) * index) / SAMPLES;
    const points = values.flatMap((value, index) =>
      value === undefined ? [] : [/** @type {Place} */ ([x(index), y(value)])],
    );
    const row = Math.min(at, height - 6 - 12 * (ends.length - 1 - index));
    stroke(ctx, polyline(points), style);
    stroke(ctx, polyline([...points.slice(-1), [right + 4, row]]), { colour: style.colour, alpha: 0.35 });
    text(name, [right + 6, row], "left", style.colour);
  });
}

/**
 * Sets up the charts, and returns the function that updates them.
 * @returns {(history: History, ms: number, tableOwner: string | undefined, selected: string | null) => void}
 */
export function charts() {
  const [health, threat] = [byId("chart-health", HTMLCanvasElement), byId("chart-threat", HTMLCanvasElement)];

  const draw = onChange(
    /**
     * @param {History} history
     * @param {string | undefined} tableOwner
     * @param {string | null} selected
     * @param {string} size
     */
    (history, tableOwner, selected, size) => {
      if (!parseInt(size)) return;
      const start = [...history.snapshot(0).units.values()];
      const party = start.filter((unit) => unit.team === history.stage.party);
      // A raid has too many members for a line each, so show two tanks and the average.
      const isRaid = party.length > MAX_LINES - 2;
      const heroes = isRaid ? party.filter((unit) => unit.role === "tank").slice(0, 2) : party;
      const bosses = start.filter((unit) => unit.rank === "boss").slice(0, 1);
      const names = [...new Set([...heroes, ...bosses].map((unit) => unit.name).concat(selected ?? []))];
      const healthFractions = (/** @type {string} */ name) =>
        sampleOverFight(history, name, (unit) => unit.health / unit.max_health);
      const healths = names.map((name) => ({ name, values: healthFractions(name) }));
      if (isRaid) {
        const all = party.map((unit) => healthFractions(unit.name));
        const values = all[0].map((_, index) => all.reduce((sum, one) => sum + (one[index] ?? 0), 0) / all.length);
        healths.push({ name: "average", values });
        names.push("average");
      }
      plot(health, healths, (name) => names.indexOf(name), { top: 1, label: "100%", end: history.end });

      /** @type {Map<string, number>} */
      const peaks = new Map();
      sampleOverFight(
        history,
        tableOwner ?? "",
        (unit) => void unit.threat.forEach(([name, now]) => peaks.set(name, Math.max(now, peaks.get(name) ?? 0))),
      );
      const leaders = [...peaks]
        .sort((a, b) => b[1] - a[1])
        .filter(([name], index) => index < MAX_LINES - 2 || name === selected);
      const threats = leaders.map(([name]) => ({
        name,
        values: sampleOverFight(
          history,
          tableOwner ?? "",
          (unit) => unit.threat.find((entry) => entry[0] === name)?.[1],
        ),
      }));
      // A unit keeps its style from one chart to the other, if they show the same units.
      const order = leaders.every(([name]) => names.includes(name)) ? names : leaders.map(([name]) => name);
      const top = Math.max(1, leaders[0]?.[1] ?? 0);
      const label = top.toLocaleString("en", { notation: "compact" });
      plot(threat, threats, (name) => order.indexOf(name), { top, label, end: history.end });
      setText(byId("chart-threat-title"), leaders.length ? `Threat on ${tableOwner}` : "Nobody here fights by threat");
      threat.style.visibility = leaders.length ? "" : "hidden";
    },
  );

  /** @type {string | undefined} */
  let last;
  return (history, ms, tableOwner, selected) => {
    // Keep the chart of the last threat table when no unit has one, as after the boss dies.
    last = tableOwner ?? last;
    draw(history, last, selected, `${health.clientWidth} ${health.clientHeight}`);
    const across = MARGIN.left + ((health.clientWidth - MARGIN.left - MARGIN.right) * ms) / (history.end || 1);
    byId("charts").style.setProperty("--now", `${across}px`);
  };
}
