// A healer's live score for every ally and heal, and what it is casting.

import { fill, find, keyedList, make, onChange, say } from "../shared/dom.js";

/** @import { Shot } from "../arena/shot.js" */
/** @import { Actor } from "../shared/history.js" */
/** @import { Triage } from "../shared/types.js" */
/** @typedef {{ ally: Actor | undefined, name: string, scores: number[], best: number, threshold: number }} Row */

/** @param {Row} row @returns {[HTMLElement, (row: Row) => void]} */
function scoreRow({ name, scores }) {
  const health = make("td", { className: "figure" });
  const cells = scores.map(() => ({ bar: make("i"), figure: make("span") }));
  const row = make("tr", {}, make("th", { scope: "row" }, name), health);
  row.append(...cells.map(({ bar, figure }) => make("td", { className: "score" }, bar, figure)));
  return [
    row,
    ({ ally, scores, best, threshold }) => {
      say(health, ally ? `${Math.ceil((100 * ally.health) / ally.max_health)}%` : "");
      scores.forEach((score, place) => {
        const { bar, figure } = cells[place];
        const wins = score === best && score > threshold;
        fill(bar, score / Math.max(best, 0.3));
        say(figure, `${wins ? "★ " : ""}${score.toFixed(3)}`);
        figure.className = wins ? "best" : score > threshold ? "" : "faint";
      });
    },
  ];
}

/** @returns {(shot: Shot) => void} */
export function healerPanel() {
  const [picker, cast, bar] = [find("healer-unit", HTMLSelectElement), find("healer-cast"), find("healer-bar")];
  const options = keyedList(
    picker,
    (/** @type {string} */ name) => name,
    (name) => [make("option", { value: name }, name)],
  );
  const rows = keyedList(find("healer-rows"), (/** @type {Row} */ row) => `${row.scores.length} ${row.name}`, scoreRow);
  const heads = onChange((/** @type {string} */ heals) =>
    find("healer-heads").replaceChildren(
      ...["ally", "health", ...heals.split("\n")].map((head) => make("th", { scope: "col" }, head)),
    ),
  );
  const follow = onChange((/** @type {string | undefined} */ name) => name && (picker.value = name));

  return ({ history, picture: { ms, units }, tokens, selected }) => {
    const triageOf = (/** @type {string} */ name) => history.mind(name, ms)?.triage ?? undefined;
    const healers = [...units.keys()]
      .filter(triageOf)
      .sort((a, b) => Number(tokens.get(b)?.ours) - Number(tokens.get(a)?.ours));
    options(healers);
    follow(healers.find((name) => name === selected));
    const [healer, triage] = [units.get(picker.value), triageOf(picker.value)];
    find("healer-none").hidden = Boolean(triage);
    find("healer-body").hidden = !triage;
    if (!healer || !triage) return;

    const casting = healer.cast;
    say(cast, casting ? `${casting.ability}${casting.target ? ` on ${casting.target}` : ""}` : "not casting");
    fill(bar, casting ? (ms - casting.started_ms) / (casting.ends_ms - casting.started_ms) : 0);
    heads(triage.heals.join("\n"));
    const best = Math.max(...triage.scores.flatMap(([, scores]) => scores));
    rows(
      triage.scores.map(([name, scores]) => ({
        ally: units.get(name),
        name,
        scores,
        best,
        threshold: triage.threshold,
      })),
    );
    say(find("healer-note"), note(triage, history.mind(healer.name, ms)?.gambits ?? []));
  };
}

/** @param {Triage} triage @param {string[]} gambits */
function note({ threshold }, gambits) {
  return gambits.some((line) => /best\s+triage/.test(line))
    ? `★ is next, if it stays above ${threshold}. Heals on their way count as landed.`
    : "This healer does no triage. These are the scores that it ignores.";
}
