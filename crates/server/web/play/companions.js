// The companion panel: gives orders and new gambits to the teammates that the AI controls.

import { byId, createElement, keyedList, setText } from "../shared/dom.js";

/** @import { Order } from "../client/types.js" */
/** @import { PlayerActions } from "./player-actions.js" */

/**
 * Sets up the companion panel, and returns the function that updates it.
 * @param {PlayerActions} actions
 * @returns {() => void}
 */
export function companionPanel(actions) {
  const { roomState, client } = actions;
  const [picker, dialog] = [byId("companion", HTMLSelectElement), byId("gambits", HTMLDialogElement)];
  const [field, edit] = [byId("gambits-text", HTMLTextAreaElement), byId("gambits-open", HTMLButtonElement)];
  const gambitsByUnit = new Map(roomState.welcome.gambits);
  const aiTeammates = () =>
    (roomState.room?.seats ?? [])
      .filter((seat) => seat.team === roomState.me?.team && (seat.player === null || seat.away))
      .map((seat) => seat.unit);
  picker.replaceChildren();
  const options = keyedList(
    picker,
    (/** @type {string} */ name) => name,
    (name) => [createElement("option", { value: name }, name || "Everyone")],
  );

  for (const button of byId("orders").querySelectorAll("button")) {
    button.onclick = () => {
      const [orderName, target] = [button.value, actions.target];
      const needsTarget = orderName === "focus" || orderName === "pull";
      if (needsTarget && target === null) return actions.showRefusal("pick a target first");
      const order = /** @type {Order} */ (needsTarget ? { [orderName]: target } : orderName);
      // With "Everyone" selected, a pull goes only to the first companion, which is normally the tank.
      const recipients = picker.value ? [picker.value] : aiTeammates().slice(0, orderName === "pull" ? 1 : undefined);
      return recipients.forEach((companion) => actions.send({ do: "order", companion, order }));
    };
  }

  edit.onclick = () => {
    field.value = gambitsByUnit.get(picker.value)?.join("\n") ?? "";
    setText(byId("gambits-title"), `Gambits of ${picker.value}, for this fight`);
    setText(byId("gambits-error"), "");
    dialog.showModal();
  };
  byId("gambits-close").onclick = () => dialog.close();
  byId("gambits-save").onclick = () => {
    const [companion, lines] = [picker.value, field.value.split("\n").filter((line) => line.trim())];
    client.send({ do: "gambits", companion, lines }).then(({ message }) => {
      setText(byId("gambits-error"), message ?? "");
      if (message) return;
      gambitsByUnit.set(companion, lines);
      dialog.close();
    });
  };

  return () => {
    options(["", ...aiTeammates()]);
    edit.disabled = !picker.value;
  };
}
