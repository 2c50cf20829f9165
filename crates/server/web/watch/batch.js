// The "Compare with the baseline" button: runs a batch of the chosen fight and of the baseline, and shows both.

import { byId, createElement, setText } from "../shared/dom.js";
import { fetchBatch } from "./api.js";

/** @import { Choice, Estimate, Measure, Row } from "./api.js" */

/**
 * The rows of the table. Each has its JSON key, label, scale factor, decimal places and unit.
 * @type {[Measure, string, number, number, string][]}
 */
const MEASURES = [
  ["win_rate", "Wins", 100, 1, "%"],
  ["timeout_rate", "Timeouts", 100, 1, "%"],
  ["seconds", "Length", 1, 1, " s"],
  ["target_switches", "Target switches", 1, 1, ""],
  ["off_tank_seconds", "Off the tank", 1, 1, " s"],
  ["telegraph_hits", "Telegraph hits", 1, 2, ""],
  ["overheal", "Overheal", 100, 1, "%"],
];

/**
 * One row of the table: the baseline's estimate, the chosen fight's, and the change unless it is within noise.
 * @param {string} name
 * @param {(Estimate | undefined)[]} estimates
 * @param {number} scale
 * @param {number} decimals
 * @param {string} unit
 */
function row(name, estimates, scale, decimals, unit) {
  const [before, after] = estimates;
  const number = (/** @type {number} */ value) => (value * scale).toFixed(decimals);
  const cell = (/** @type {Estimate | undefined} */ estimate) =>
    createElement(
      "td",
      {},
      ...(estimate
        ? [number(estimate.mean) + unit, createElement("small", {}, `${number(estimate.low)}–${number(estimate.high)}`)]
        : ["-"]),
    );
  const change = before && after && !after.within_noise ? after.mean - before.mean : 0;
  const verdict = change
    ? createElement(
        "td",
        { className: "significant" },
        `${change > 0 ? "▲" : "▼"} ${number(Math.abs(change))}${unit === "%" ? " points" : unit}`,
      )
    : createElement("td", {}, !before ? "new" : before.mean === after?.mean ? "none" : "within noise");
  return createElement("tr", {}, createElement("th", { scope: "row" }, name), ...estimates.map(cell), verdict);
}

/** @param {Row[]} rows */
function table(rows) {
  const deaths = Object.keys(rows[1].deaths).map((hero) =>
    row(
      `${hero} dies`,
      rows.map((one) => one.deaths[hero]),
      100,
      1,
      "%",
    ),
  );
  return [
    ...MEASURES.map(([measure, name, ...format]) =>
      row(
        name,
        rows.map((one) => one[measure]),
        ...format,
      ),
    ),
    ...deaths,
  ];
}

/** @param {() => Choice | undefined} current */
export function batchButton(current) {
  const [button, card, note] = [
    byId("batch", HTMLButtonElement),
    byId("batch-card", HTMLDialogElement),
    byId("batch-note"),
  ];
  byId("batch-close").onclick = () => card.close();
  card.onkeydown = (event) => event.key === "Escape" && card.close();
  let latestRequest = 0;
  button.onclick = async () => {
    const choice = current();
    if (!choice) return;
    const changes = [...choice.variants, ...choice.gambits.map(([kind]) => `${kind}'s gambits`)];
    const request = ++latestRequest;
    setText(byId("batch-title"), changes.length ? changes.join(" + ") : "No switch is on");
    setText(note, "Playing…");
    byId("batch-rows").replaceChildren();
    card.show();
    const result = await fetchBatch(choice);
    if (request !== latestRequest) return;
    if ("problems" in result) return void setText(note, result.problems.map((problem) => problem.message).join("; "));
    byId("batch-rows").replaceChildren(...table(result.variants));
    setText(
      note,
      `${result.variants[0].fights} fights each, on the same seeds from ${choice.seed}. Ranges are 95% intervals.`,
    );
  };
}
