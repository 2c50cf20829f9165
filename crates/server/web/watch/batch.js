// The button that plays many fights of the present choice beside the baseline.

import { find, make, say } from "../shared/dom.js";
import { batch } from "./api.js";

/** @import { Choice, Figure, Measure, Row } from "./api.js" */

/** Each measure's name, its scale, its decimal places and its unit. @type {[Measure, string, number, number, string][]} */
const MEASURES = [
  ["win_rate", "Wins", 100, 1, "%"],
  ["seconds", "Length", 1, 1, " s"],
  ["target_switches", "Target switches", 1, 1, ""],
  ["off_tank_seconds", "Off the tank", 1, 1, " s"],
  ["telegraph_hits", "Telegraph hits", 1, 2, ""],
  ["overheal", "Overheal", 100, 1, "%"],
];

/** @param {string} name @param {(Figure | undefined)[]} figures @param {number} scale @param {number} places @param {string} unit */
function row(name, figures, scale, places, unit) {
  const [before, after] = figures;
  const number = (/** @type {number} */ value) => (value * scale).toFixed(places);
  const cell = (/** @type {Figure | undefined} */ figure) =>
    make(
      "td",
      {},
      ...(figure
        ? [number(figure.mean) + unit, make("small", {}, `${number(figure.low)}–${number(figure.high)}`)]
        : ["-"]),
    );
  const change = before && after && !after.within_noise ? after.mean - before.mean : 0;
  const verdict = change
    ? make(
        "td",
        { className: "real" },
        `${change > 0 ? "▲" : "▼"} ${number(Math.abs(change))}${unit === "%" ? " points" : unit}`,
      )
    : make("td", {}, before?.mean === after?.mean ? "none" : "within noise");
  return make("tr", {}, make("th", { scope: "row" }, name), ...figures.map(cell), verdict);
}

/** @param {Row[]} rows */
function table(rows) {
  const deaths = Object.keys(rows[0].deaths).map((hero) =>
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
    find("batch", HTMLButtonElement),
    find("batch-card", HTMLDialogElement),
    find("batch-note"),
  ];
  find("batch-close").onclick = () => card.close();
  card.onkeydown = (event) => event.key === "Escape" && card.close();
  let running = false;
  button.onclick = async () => {
    const choice = current();
    if (!choice || running) return;
    const changes = [...choice.variants, ...choice.gambits.map(([kind]) => `${kind}'s gambits`)];
    running = true;
    say(find("batch-title"), changes.length ? changes.join(" + ") : "No switch is on");
    say(note, "Playing…");
    find("batch-rows").replaceChildren();
    card.show();
    const result = await batch(choice);
    running = false;
    if ("problems" in result) return say(note, result.problems.map((problem) => problem.message).join("; "));
    find("batch-rows").replaceChildren(...table(result.variants));
    return say(
      note,
      `${result.variants[0].fights} fights each, on the same seeds from ${choice.seed}. Ranges are 95% intervals.`,
    );
  };
}
