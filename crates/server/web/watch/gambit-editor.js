// The gambit editor: edits the gambits of the selected unit's kind, and reruns the fight with them.

import { byId, createElement, keyedList, onChange, setText } from "../shared/dom.js";

/** @import { DrawState } from "../arena/draw-state.js" */
/** @import { Problem } from "./api.js" */

/** How long to wait after the last key press before rerunning the fight. */
const DEBOUNCE_MS = 500;

/**
 * A list item for a problem: the faulty line with the error highlighted, then the message.
 * @param {Problem} problem
 * @param {string[]} lines
 */
function problemItem({ message, help, place }, lines) {
  const text = [...(lines[place?.line ?? -1] ?? "")];
  const [from, to] = place ? [place.from, Math.max(place.to, place.from + 1)] : [0, 0];
  const highlight = createElement("mark", {}, text.slice(from, to).join("") || " ");
  const quoted = place
    ? [
        createElement(
          "code",
          {},
          `${place.line + 1}. `,
          text.slice(0, from).join(""),
          highlight,
          text.slice(to).join(""),
        ),
      ]
    : [];
  return createElement("li", {}, ...quoted, createElement("span", {}, message), createElement("small", {}, help ?? ""));
}

/**
 * @param {(kind: string, lines: string[] | undefined) => Promise<Problem[]>} edit Reruns the fight with new gambits, or
 *   with the file's own if `lines` is undefined.
 */
export function gambitEditor(edit) {
  const [field, list, revert] = [
    byId("gambits-text", HTMLTextAreaElement),
    byId("gambits-errors"),
    byId("gambits-revert", HTMLButtonElement),
  ];
  let [kind, timer] = ["", 0];
  /** The text typed for each kind of unit, and its errors. @type {Map<string, { text: string, errors: Node[] }>} */
  const drafts = new Map();
  const lines = () =>
    field.value
      .split("\n")
      .map((line) => line.trim())
      .filter((line) => line && !line.startsWith("#"));

  field.oninput = () => {
    const [unitKind, tried, draft] = [kind, lines(), { text: field.value, errors: drafts.get(kind)?.errors ?? [] }];
    drafts.set(unitKind, draft);
    clearTimeout(timer);
    timer = setTimeout(
      async () => (draft.errors = (await edit(unitKind, tried)).map((problem) => problemItem(problem, tried))),
      DEBOUNCE_MS,
    );
  };
  /** @param {string} unitKind */
  const revertEdit = (unitKind) => {
    clearTimeout(timer);
    drafts.delete(unitKind);
    edit(unitKind, undefined);
  };
  revert.onclick = () => revertEdit(kind);
  byId("gambits-copy").onclick = () =>
    navigator.clipboard
      .writeText(
        `gambits = [\n${lines()
          .map((line) => `  ${JSON.stringify(line)},\n`)
          .join("")}]\n`,
      )
      .catch(() => field.select());

  const showErrors = onChange((/** @type {Node[] | undefined} */ errors) => {
    list.replaceChildren(...(errors ?? []));
    field.ariaInvalid = String(Boolean(errors?.length));
  });
  const showEdited = keyedList(
    byId("edits"),
    (/** @type {string} */ unitKind) => unitKind,
    (unitKind) => [
      createElement(
        "li",
        {},
        createElement("span", { className: "name" }, `${unitKind}: edited gambits`),
        createElement("button", { onclick: () => revertEdit(unitKind) }, "Revert"),
      ),
    ],
  );

  return {
    /** Lists the kinds with edited gambits under the variant switches, because an edit overrides the variants. */
    showEdited,
    clear: () => drafts.clear(),
    /** @param {DrawState} drawState @param {string[]} edited */
    show({ history, snapshot, selected }, edited) {
      const unit = snapshot.units.get(selected ?? "");
      byId("gambits-none").hidden = Boolean(unit);
      byId("gambits-body").hidden = !unit;
      if (!unit) return;
      kind = unit.kind;
      const draft = drafts.get(kind);
      const text = draft?.text ?? history.mind(unit.name, snapshot.ms)?.gambits.join("\n") ?? "";
      if (field.value !== text) field.value = text;
      setText(byId("gambits-title"), `Gambits of every ${kind}, one a line`);
      showErrors(draft?.errors);
      revert.disabled = !draft && !edited.includes(kind);
    },
  };
}
