// The gambit editor: edits the gambits of the selected unit's kind, and reruns the fight with them.

import { byId, createElement, keyedList, onChange, setText } from "../shared/dom.js";

/** @import { DrawState } from "../arena/draw-state.js" */
/** @import { Problem } from "./api.js" */
/** @import { CurrentFight } from "./current-fight.js" */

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
  let [kind, encounter, timer] = ["", "", 0];
  /** The text typed for each kind of unit of each encounter, and its errors. @type {Map<string, { text: string, errors: Node[] }>} */
  const drafts = new Map();
  const draftKey = (/** @type {string} */ unitKind) => JSON.stringify([encounter, unitKind]);
  const lines = () =>
    field.value
      .split("\n")
      .map((line) => line.trim())
      .filter((line) => line && !line.startsWith("#"));

  /** Sends the text that was typed last, if it has not been sent. @type {(() => unknown) | undefined} */
  let unsent;
  const send = () => {
    unsent?.();
    unsent = undefined;
  };

  field.oninput = () => {
    const [unitKind, tried, draft] = [
      kind,
      lines(),
      { text: field.value, errors: drafts.get(draftKey(kind))?.errors ?? [] },
    ];
    drafts.set(draftKey(unitKind), draft);
    unsent = async () => (draft.errors = (await edit(unitKind, tried)).map((problem) => problemItem(problem, tried)));
    clearTimeout(timer);
    timer = setTimeout(send, DEBOUNCE_MS);
  };
  // Leaving the field sends the edit at once, before another unit or encounter can be chosen.
  field.onblur = send;
  /** @param {string} unitKind */
  const revertEdit = (unitKind) => {
    send();
    drafts.delete(draftKey(unitKind));
    edit(unitKind, undefined);
  };
  revert.onclick = () => revertEdit(kind);
  const copy = byId("gambits-copy");
  copy.onclick = async () => {
    const table = `[units.${/^[\w-]+$/.test(kind) ? kind : JSON.stringify(kind)}]`;
    const toml = [table, "gambits = [", ...lines().map((line) => `  ${JSON.stringify(line)},`), "]\n"].join("\n");
    const outcome = await navigator.clipboard.writeText(toml).then(
      () => "Copied ✓",
      () => "The browser refused",
    );
    setText(copy, outcome);
    setTimeout(() => setText(copy, "Copy as TOML"), 2000);
  };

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
    /** @param {DrawState} drawState @param {CurrentFight} currentFight */
    show({ history, snapshot, selected }, { choice, brokenEdits }) {
      const unit = snapshot.units.get(selected ?? "");
      byId("gambits-none").hidden = Boolean(unit);
      byId("gambits-body").hidden = !unit;
      if (!unit) return;
      [kind, encounter] = [unit.kind, choice?.encounter ?? ""];
      const [edited, problems] = [choice?.gambits.find((edit) => edit[0] === kind)?.[1], brokenEdits.get(kind)];
      if (edited && problems && !drafts.get(draftKey(kind))?.errors.length)
        drafts.set(draftKey(kind), {
          text: edited.join("\n"),
          errors: problems.map((problem) => problemItem(problem, edited)),
        });
      const draft = drafts.get(draftKey(kind));
      const text = draft?.text ?? history.mind(unit.name, snapshot.ms)?.gambits.join("\n") ?? "";
      if (field.value !== text) field.value = text;
      setText(byId("gambits-title"), `Gambits of every ${kind}, one a line`);
      showErrors(draft?.errors);
      revert.disabled = !draft && !edited;
    },
  };
}
