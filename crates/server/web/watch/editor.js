// Edits the gambits of the selected unit's kind. The fight is played again with them.

import { find, make, onChange, say } from "../shared/dom.js";

/** @import { Shot } from "../arena/shot.js" */
/** @import { Problem } from "./api.js" */

/** How long after the last key the edit is tried. */
const PAUSE = 500;

/** A problem, under the line that has it. @param {Problem} problem @param {string[]} lines */
function complaint({ message, help, place }, lines) {
  const text = [...(lines[place?.line ?? -1] ?? "")];
  const [from, to] = place ? [place.from, Math.max(place.to, place.from + 1)] : [0, 0];
  const fault = make("mark", {}, text.slice(from, to).join("") || " ");
  const quoted = place
    ? [make("code", {}, `${place.line + 1}. `, text.slice(0, from).join(""), fault, text.slice(to).join(""))]
    : [];
  return make("li", {}, ...quoted, make("span", {}, message), make("small", {}, help ?? ""));
}

/**
 * @param {(kind: string, lines: string[] | undefined) => Promise<Problem[]>} edit Tries new lines, or with none, the file's.
 * @returns {(shot: Shot, edited: string[]) => void}
 */
export function gambitEditor(edit) {
  const [field, list, revert] = [
    find("gambits-text", HTMLTextAreaElement),
    find("gambits-errors"),
    find("gambits-revert", HTMLButtonElement),
  ];
  let [kind, timer, typed] = ["", 0, false];
  const lines = () =>
    field.value
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);

  /** @param {string} of @param {string[] | undefined} tried */
  const attempt = async (of, tried) => {
    const problems = await edit(of, tried);
    if (of !== kind) return;
    list.replaceChildren(...problems.map((problem) => complaint(problem, tried ?? [])));
    field.ariaInvalid = String(problems.length > 0);
  };
  field.oninput = () => {
    const [of, tried] = [kind, lines()];
    typed = true;
    clearTimeout(timer);
    timer = setTimeout(() => attempt(of, tried), PAUSE);
  };
  revert.onclick = () => {
    clearTimeout(timer);
    typed = false;
    field.value = "";
    attempt(kind, undefined);
  };
  find("gambits-copy").onclick = () =>
    navigator.clipboard
      .writeText(
        `gambits = [\n${lines()
          .map((line) => `  ${JSON.stringify(line)},\n`)
          .join("")}]\n`,
      )
      .catch(() => field.select());

  const turnTo = onChange((/** @type {string} */ next) => {
    [kind, typed, field.ariaInvalid] = [next, false, "false"];
    list.replaceChildren();
    say(find("gambits-title"), `Gambits of every ${kind}, one a line`);
  });

  return ({ history, picture, selected }, edited) => {
    const unit = picture.units.get(selected ?? "");
    find("gambits-none").hidden = Boolean(unit);
    find("gambits-body").hidden = !unit;
    if (!unit) return;
    turnTo(unit.kind);
    // What is being typed is never replaced.
    const text = history.mind(unit.name, picture.ms)?.gambits.join("\n") ?? "";
    if (!typed && field.value !== text) field.value = text;
    revert.disabled = !typed && !edited.includes(kind);
  };
}
