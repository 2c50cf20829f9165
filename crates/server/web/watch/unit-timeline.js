// The timeline of one unit: a row for each ability that it casts, each aura on it, and the mechanics that involve it.

import { drawText, fill, font, polyline, rect, stroke } from "../arena/drawing.js";
import { COLOURS } from "../arena/palette.js";
import { byId, resetCanvas, setText } from "../shared/dom.js";

/** @import { DrawState } from "../arena/draw-state.js" */
/** @import { Looks } from "../arena/looks.js" */
/** @import { History } from "../client/history.js" */
/** @typedef {{ from: number, to: number, note: string, hasFailed?: boolean }} Span */
/** @typedef {{ section: number, label: string, colour: string, spans: Span[] }} Row */

/** How much time is shown on each side of the present. */
const HALF_WINDOW_MS = 15_000;
const PIXELS = { row: 18, labels: 118 };

/** Goes through the whole fight, and returns a unit's rows. @param {History} history @param {Looks} looks @param {string} name */
function rowsOf(history, looks, name) {
  /** @type {Map<string, Row>} */
  const rows = new Map();
  /** @type {(section: number, look: { label: string, colour: string }) => Span[]} */
  const spans = (section, { label, colour }) => {
    const row = rows.get(section + label) ?? { section, label, colour, spans: [] };
    rows.set(section + label, row);
    return row.spans;
  };
  const mechanics = (/** @type {string} */ ability) =>
    spans(0, { label: `⚠ ${looks.ability(ability).label}`, colour: COLOURS.marker });
  for (const event of history.events) {
    const from = event.ms;
    if (event.event === "cast_started" && event.unit === name) {
      spans(1, looks.ability(event.ability)).push({ from, to: event.ends_ms, note: "" });
    } else if ((event.event === "cast_stopped" || event.event === "cast_delayed") && event.unit === name) {
      const change = event.event === "cast_stopped" ? { to: from, hasFailed: true } : { to: event.ends_ms };
      Object.assign(spans(1, looks.ability(event.ability)).at(-1) ?? {}, change);
    } else if ((event.event === "aura_applied" || event.event === "aura_ended") && event.target === name) {
      const all = spans(2, looks.aura(event.aura));
      all.slice(-1).forEach((last) => (last.to = Math.min(last.to, from)));
      if (event.event === "aura_applied")
        all.push({ from, to: event.ends_ms ?? history.end, note: event.stacks > 1 ? String(event.stacks) : "" });
    } else if (event.event === "telegraph" && [event.source, event.target].includes(name)) {
      mechanics(event.ability).push({ from, to: event.lands_ms, note: "" });
    } else if (event.event === "caught" && event.unit === name) {
      mechanics(event.ability).push({ from, to: from, note: "", hasFailed: true });
    } else if (event.event === "died" && event.unit === name) {
      spans(0, { label: "Death", colour: COLOURS.danger }).push({ from, to: from, note: "", hasFailed: true });
    }
  }
  return [...rows.values()].sort((one, other) => one.section - other.section);
}

/**
 * Sets up the panel, and returns the function that draws it for a unit.
 * @param {(ms: number) => void} jump
 * @returns {(drawState: DrawState, name: string | undefined) => void}
 */
export function unitTimeline(jump) {
  const canvas = byId("casts-chart", HTMLCanvasElement);
  /** @type {{ history?: History, name?: string, rows: Row[] }} */
  let shown = { rows: [] };
  return ({ history, looks, snapshot: { ms } }, name) => {
    if (shown.history !== history || shown.name !== name)
      shown = { history, name, rows: name ? rowsOf(history, looks, name) : [] };
    setText(
      byId("casts-title"),
      name ? `Mechanics, casts and auras of ${looks.unit(name)}` : "Click a unit to see its timeline",
    );
    canvas.style.height = `${PIXELS.row * (shown.rows.length + 1)}px`;
    canvas.ariaLabel = shown.rows.map((row) => row.label).join(", ");
    const { ctx, width, height } = resetCanvas(canvas);
    const perMs = (width - PIXELS.labels) / (2 * HALF_WINDOW_MS);
    const xOf = (/** @type {number} */ time) => PIXELS.labels + (time - ms + HALF_WINDOW_MS) * perMs;
    canvas.onclick = ({ offsetX }) => offsetX > PIXELS.labels && jump(ms + (offsetX - xOf(ms)) / perMs);
    shown.rows.forEach(({ label, colour, spans }, index) => {
      const top = PIXELS.row * (index + 1);
      Object.assign(ctx, { font: font(11, 400), fillStyle: COLOURS.text, textAlign: "left", textBaseline: "middle" });
      ctx.fillText(label, 0, top + PIXELS.row / 2, PIXELS.labels - 6);
      fill(ctx, rect(PIXELS.labels, top + 2, width, PIXELS.row - 4), COLOURS.floor);
      for (const { from, to, note, hasFailed } of spans.filter(
        (it) => it.to >= ms - HALF_WINDOW_MS && it.from <= ms + HALF_WINDOW_MS,
      )) {
        const [left, right] = [Math.max(PIXELS.labels, xOf(from)), xOf(to)];
        fill(ctx, rect(left, top + 2, Math.max(2, right - left - 1), PIXELS.row - 4, 2), colour, 0.75);
        if (note) drawText(ctx, note, [left + 6, top + PIXELS.row / 2], { size: 10 });
        if (hasFailed) drawText(ctx, "✕", [right, top + PIXELS.row / 2], { colour: COLOURS.danger });
      }
    });
    for (
      let tick = Math.max(0, Math.ceil((ms - HALF_WINDOW_MS) / 5000) * 5000);
      tick < ms + HALF_WINDOW_MS;
      tick += 5000
    )
      drawText(ctx, `${tick / 1000} s`, [xOf(tick), 7], { colour: COLOURS.faint, size: 10, weight: 400 });
    stroke(ctx, polyline([PIXELS.row, height].map((y) => [xOf(ms), y])), { colour: COLOURS.text });
  };
}
