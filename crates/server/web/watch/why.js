// The "Why" panel, which explains the AI decisions of the selected unit. The text comes from the recording, and is the
// same that `holdthreat why` prints.

import { byId, createElement, keyedList, onChange, setText } from "../shared/dom.js";

/** @import { DrawState } from "../arena/draw-state.js" */
/** @import { Line, Mark, Section } from "../client/types.js" */

/** @type {Record<Mark, [sign: string, word: string]>} */
const MARKS = {
  plain: ["", ""],
  ran: ["▶", "ran"],
  skipped: ["✕", "did not run"],
  hurt: ["−", "damage"],
  healed: ["+", "healing"],
};

/** @param {Line} line */
function row({ mark, text, note }) {
  const [sign, ariaLabel] = MARKS[mark];
  // Text between backticks is quoted from a gambit, so show it as code.
  const parts = note.split("`").map((part, index) => (index % 2 ? createElement("code", {}, part) : part));
  const words = createElement("span", { className: /^\d+\. /.test(text) ? "gambit" : "text" }, text);
  return createElement(
    "li",
    { className: mark },
    createElement("b", { role: "img", ariaLabel }, sign),
    words,
    createElement("span", { className: "note" }, ...parts),
  );
}

/**
 * Sets up the "Why" panel, and returns the function that updates it.
 * @param {(name: string | null) => void} select
 * @returns {(drawState: DrawState) => void}
 */
export function whyPanel(select) {
  const [picker, vitals, hint] = [byId("why-unit", HTMLSelectElement), byId("why-vitals"), byId("why-hint")];
  picker.onchange = () => select(picker.value || null);
  const options = keyedList(
    picker,
    (/** @type {string} */ name) => name,
    (name) => [createElement("option", { value: name }, name || "Choose a unit")],
  );
  const sections = keyedList(
    byId("why-sections"),
    (/** @type {Section} */ section) => section,
    ({ title, lines }) => [
      createElement("section", {}, createElement("h3", {}, title), createElement("ul", {}, ...lines.map(row))),
    ],
  );
  const choose = onChange((/** @type {string} */ name) => (picker.value = name));

  return ({ history, snapshot, selected }) => {
    const unit = snapshot.units.get(selected ?? "");
    const mind = unit && history.mind(unit.name, snapshot.ms);
    options(["", ...snapshot.units.keys()]);
    choose(unit?.name ?? "");
    const auras = unit?.auras.map((aura) => aura.name + (aura.stacks > 1 ? ` ×${aura.stacks}` : "")) ?? [];
    const pools = unit?.resources.map(([name, amount]) => `${amount} ${name}`) ?? [];
    const phase = unit?.phase ? [`phase ${unit.phase}`] : [];
    setText(
      vitals,
      unit ? [`${unit.health} of ${unit.max_health} health`, ...pools, ...phase, ...auras].join(" · ") : "",
    );
    hint.hidden = Boolean(mind);
    setText(
      hint,
      unit
        ? "This recording holds no reasons."
        : selected
          ? `${selected} is not here at this moment.`
          : "Click a unit to see why it has its target, which gambit ran, and why the others did not. Click a death on the timeline for its last seconds.",
    );
    sections(
      [mind?.death, mind?.target, mind?.ran, mind?.idle, mind?.movement, mind?.hostility].filter(
        (section) => !!section,
      ),
    );
  };
}
