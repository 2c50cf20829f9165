// Why the selected unit does what it does. The words come from the recording, as `holdthreat why` prints them.

import { find, keyedList, make, onChange, say } from "../shared/dom.js";

/** @import { Shot } from "../arena/shot.js" */
/** @import { Line, Mark, Section } from "../shared/types.js" */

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
  // What stands between backticks is quoted from a gambit.
  const parts = note.split("`").map((part, place) => (place % 2 ? make("code", {}, part) : part));
  const words = make("span", { className: /^\d+\. /.test(text) ? "gambit" : "text" }, text);
  return make(
    "li",
    { className: mark },
    make("b", { role: "img", ariaLabel }, sign),
    words,
    make("span", { className: "note" }, ...parts),
  );
}

/**
 * @param {(name: string | null) => void} select
 * @returns {(shot: Shot) => void}
 */
export function whyPanel(select) {
  const [picker, vitals, hint] = [find("why-unit", HTMLSelectElement), find("why-vitals"), find("why-hint")];
  picker.onchange = () => select(picker.value || null);
  const options = keyedList(
    picker,
    (/** @type {string} */ name) => name,
    (name) => [make("option", { value: name }, name || "Choose a unit")],
  );
  const sections = keyedList(
    find("why-sections"),
    (/** @type {Section} */ section) => section,
    ({ title, lines }) => [make("section", {}, make("h3", {}, title), make("ul", {}, ...lines.map(row)))],
  );
  const choose = onChange((/** @type {string} */ name) => (picker.value = name));

  return ({ history, picture, selected }) => {
    const unit = picture.units.get(selected ?? "");
    const mind = unit && history.mind(unit.name, picture.ms);
    options(["", ...picture.units.keys()]);
    choose(unit?.name ?? "");
    const auras = unit?.auras.map((aura) => aura.name + (aura.stacks > 1 ? ` ×${aura.stacks}` : "")) ?? [];
    const pools = unit?.resources.map(([name, amount]) => `${amount} ${name}`) ?? [];
    const phase = unit?.phase ? [`phase ${unit.phase}`] : [];
    say(vitals, unit ? [`${unit.health} of ${unit.max_health} health`, ...pools, ...phase, ...auras].join(" · ") : "");
    hint.hidden = Boolean(mind);
    say(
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
