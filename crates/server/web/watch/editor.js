// Edits the gambits of the selected unit's kind. The fight is played again with them.

import { find, keyedList, make, onChange, say } from "../shared/dom.js";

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
 */
export function gambitEditor(edit) {
  const [field, list, revert] = [
    find("gambits-text", HTMLTextAreaElement),
    find("gambits-errors"),
    find("gambits-revert", HTMLButtonElement),
  ];
  let [kind, timer] = ["", 0];
  /** What has been typed for each kind, with what is wrong with it. @type {Map<string, { text: string, faults: Node[] }>} */
  const drafts = new Map();
  const lines = () =>
    field.value
      .split("\n")
      .map((line) => line.trim())
      .filter((line) => line && !line.startsWith("#"));

  field.oninput = () => {
    const [of, tried, draft] = [kind, lines(), { text: field.value, faults: drafts.get(kind)?.faults ?? [] }];
    drafts.set(of, draft);
    clearTimeout(timer);
    timer = setTimeout(
      async () => (draft.faults = (await edit(of, tried)).map((problem) => complaint(problem, tried))),
      PAUSE,
    );
  };
  /** @param {string} of */
  const forget = (of) => {
    clearTimeout(timer);
    drafts.delete(of);
    edit(of, undefined);
  };
  revert.onclick = () => forget(kind);
  find("gambits-copy").onclick = () =>
    navigator.clipboard
      .writeText(
        `gambits = [\n${lines()
          .map((line) => `  ${JSON.stringify(line)},\n`)
          .join("")}]\n`,
      )
      .catch(() => field.select());

  const showFaults = onChange((/** @type {Node[] | undefined} */ faults) => {
    list.replaceChildren(...(faults ?? []));
    field.ariaInvalid = String(Boolean(faults?.length));
  });
  const showEdited = keyedList(
    find("edits"),
    (/** @type {string} */ of) => of,
    (of) => [
      make(
        "li",
        {},
        make("span", { className: "name" }, `${of}: edited gambits`),
        make("button", { onclick: () => forget(of) }, "Revert"),
      ),
    ],
  );

  return {
    /** Lists the kinds that are edited beside the switches, which such edits overrule. */
    showEdited,
    clear: () => drafts.clear(),
    /** @param {Shot} shot @param {string[]} edited */
    show({ history, picture, selected }, edited) {
      const unit = picture.units.get(selected ?? "");
      find("gambits-none").hidden = Boolean(unit);
      find("gambits-body").hidden = !unit;
      if (!unit) return;
      kind = unit.kind;
      const draft = drafts.get(kind);
      const text = draft?.text ?? history.mind(unit.name, picture.ms)?.gambits.join("\n") ?? "";
      if (field.value !== text) field.value = text;
      say(find("gambits-title"), `Gambits of every ${kind}, one a line`);
      showFaults(draft?.faults);
      revert.disabled = !draft && !edited.includes(kind);
    },
  };
}
