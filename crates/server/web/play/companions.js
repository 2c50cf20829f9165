// Orders and gambits for the teammates that the AI plays.

import { find, keyedList, make, say } from "../shared/dom.js";

/** @import { Order } from "../shared/types.js" */
/** @import { Hands } from "./hands.js" */

/** @param {Hands} hands @returns {() => void} */
export function companions(hands) {
  const { mirror, session } = hands;
  const [picker, dialog] = [find("companion", HTMLSelectElement), find("gambits", HTMLDialogElement)];
  const [field, edit] = [find("gambits-text", HTMLTextAreaElement), find("gambits-open", HTMLButtonElement)];
  const written = new Map(mirror.welcome.gambits);
  const all = () =>
    (mirror.room?.seats ?? [])
      .filter((seat) => seat.team === mirror.me?.team && (seat.player === null || seat.away))
      .map((seat) => seat.unit);
  picker.replaceChildren();
  const options = keyedList(
    picker,
    (/** @type {string} */ name) => name,
    (name) => [make("option", { value: name }, name || "Everyone")],
  );

  for (const button of find("orders").querySelectorAll("button")) {
    button.onclick = () => {
      const [word, target] = [button.value, hands.target];
      const aimed = word === "focus" || word === "pull";
      if (aimed && target === null) return hands.complain("pick a target first");
      const order = /** @type {Order} */ (aimed ? { [word]: target } : word);
      // One puller is enough, and the first is the tank.
      const given = picker.value ? [picker.value] : all().slice(0, word === "pull" ? 1 : undefined);
      return given.forEach((companion) => hands.send({ do: "order", companion, order }));
    };
  }

  edit.onclick = () => {
    field.value = written.get(picker.value)?.join("\n") ?? "";
    say(find("gambits-title"), `Gambits of ${picker.value}, for this fight`);
    say(find("gambits-error"), "");
    dialog.showModal();
  };
  find("gambits-close").onclick = () => dialog.close();
  find("gambits-save").onclick = () => {
    const [companion, lines] = [picker.value, field.value.split("\n").filter((line) => line.trim())];
    session.send({ do: "gambits", companion, lines }, ({ message }) => {
      say(find("gambits-error"), message ?? "");
      if (message) return;
      written.set(companion, lines);
      dialog.close();
    });
  };

  return () => {
    options(["", ...all()]);
    edit.disabled = !picker.value;
  };
}
