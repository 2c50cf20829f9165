// The healer panel: a healer's triage score for every ally and heal, and its current cast.

import { byId, createElement, keyedList, onChange, setBarFill, setText } from "../shared/dom.js";

/** @import { DrawState } from "../arena/draw-state.js" */
/** @import { NamedUnit } from "../client/history.js" */
/** @import { Triage } from "../client/types.js" */
/** @typedef {{ ally: NamedUnit | undefined, name: string, label: string, scores: number[], best: number, threshold: number }} Row */

/** @param {Row} row @returns {[HTMLElement, (row: Row) => void]} */
function scoreRow({ label, scores }) {
  const health = createElement("td", { className: "figure" });
  const cells = scores.map(() => ({ bar: createElement("i"), figure: createElement("span") }));
  const row = createElement("tr", {}, createElement("th", { scope: "row" }, label), health);
  row.append(...cells.map(({ bar, figure }) => createElement("td", { className: "score" }, bar, figure)));
  return [
    row,
    ({ ally, scores, best, threshold }) => {
      setText(health, ally ? `${Math.ceil((100 * ally.health) / ally.max_health)}%` : "");
      scores.forEach((score, index) => {
        const { bar, figure } = cells[index];
        const wins = score === best && score > threshold;
        setBarFill(bar, score / Math.max(best, 0.3));
        setText(figure, `${wins ? "★ " : ""}${score.toFixed(3)}`);
        figure.className = wins ? "best" : score > threshold ? "" : "faint";
      });
    },
  ];
}

/** Sets up the healer panel, and returns the function that updates it. @returns {(drawState: DrawState) => void} */
export function healerPanel() {
  const [picker, cast, bar] = [byId("healer-unit", HTMLSelectElement), byId("healer-cast"), byId("healer-bar")];
  const options = keyedList(
    picker,
    (/** @type {string[]} */ [name]) => name,
    ([name, label]) => [createElement("option", { value: name }, label)],
  );
  const rows = keyedList(byId("healer-rows"), (/** @type {Row} */ row) => `${row.scores.length} ${row.name}`, scoreRow);
  const showHeadings = onChange((/** @type {string} */ heals) =>
    byId("healer-heads").replaceChildren(
      ...["ally", "health", ...heals.split("\n")].map((head) => createElement("th", { scope: "col" }, head)),
    ),
  );
  const follow = onChange((/** @type {string | undefined} */ name) => name && (picker.value = name));

  return ({ history, looks, snapshot: { ms, units }, sprites, selected }) => {
    const triageOf = (/** @type {string} */ name) => history.mind(name, ms)?.triage ?? undefined;
    const healers = [...units.keys()]
      .filter(triageOf)
      .sort((a, b) => Number(sprites.get(b)?.inParty) - Number(sprites.get(a)?.inParty));
    options(healers.map((name) => [name, looks.unit(name)]));
    follow(healers.find((name) => name === selected));
    const [healer, triage] = [units.get(picker.value), triageOf(picker.value)];
    byId("healer-none").hidden = Boolean(triage);
    byId("healer-body").hidden = !triage;
    if (!healer || !triage) return;

    const casting = healer.cast;
    setText(cast, casting ? looks.cast(casting) : "not casting");
    setBarFill(bar, casting ? (ms - casting.started_ms) / (casting.ends_ms - casting.started_ms) : 0);
    showHeadings(triage.heals.map((heal) => looks.spell(heal)).join("\n"));
    const best = Math.max(...triage.scores.flatMap(([, scores]) => scores));
    rows(
      triage.scores.map(([name, scores]) => ({
        ally: units.get(name),
        name,
        label: looks.unit(name),
        scores,
        best,
        threshold: triage.threshold,
      })),
    );
    setText(byId("healer-note"), note(triage, history.mind(healer.name, ms)?.gambits ?? []));
  };
}

/** @param {Triage} triage @param {string[]} gambits */
function note({ threshold }, gambits) {
  return gambits.some((line) => /best\s+triage/.test(line))
    ? `★ is the best score at this moment, and a heal needs over ${threshold}. The healer chooses only when it is free, and tries its earlier gambits first. Heals on their way count as landed.`
    : "This healer does no triage. These are the scores that it ignores.";
}
