// The companion panel: gives orders and new gambits to the teammates that the AI controls.

import { Looks } from "../arena/looks.js";
import { byId, createElement, keyedList, setText } from "../shared/dom.js";
import { showNotice, showRefusal } from "./hud.js";

/** @import { Order } from "../client/types.js" */
/** @import { PlayerActions } from "./player-actions.js" */

/** With "Everyone" selected, a pull goes to the first living companion of the first of these roles. */
const PULLERS = ["tank", "ranged", "melee", "healer"];
const ACKNOWLEDGED = new Map([
  ["follow", "following you"],
  ["hold", "holding"],
  ["passive", "attacking nobody"],
  ["focus", "attacking"],
  ["pull", "pulling"],
]);

/**
 * Sets up the companion panel, and returns the function that updates it.
 * @param {PlayerActions} actions
 * @returns {() => void}
 */
export function companionPanel(actions) {
  const { roomState, client } = actions;
  const [picker, dialog] = [byId("companion", HTMLSelectElement), byId("gambits", HTMLDialogElement)];
  const [field, edit] = [byId("gambits-text", HTMLTextAreaElement), byId("gambits-open", HTMLButtonElement)];
  const nameOf = (/** @type {string} */ name) => Looks.of(roomState.history).unit(name);
  // With the focus, the list would take the keys that walk and cast.
  picker.onchange = () => byId("arena").focus();
  const aiTeammates = () =>
    (roomState.room?.seats ?? [])
      .filter((seat) => seat.team === roomState.me?.team && (seat.player === null || seat.away))
      .map((seat) => seat.unit);
  picker.replaceChildren();
  const options = keyedList(
    picker,
    (/** @type {string} */ name) => name,
    (name) => [createElement("option", { value: name }, name ? nameOf(name) : "Everyone")],
  );

  for (const button of byId("orders").querySelectorAll("button")) {
    button.onclick = async () => {
      const [orderName, target] = [button.value, actions.target];
      const needsTarget = orderName === "focus" || orderName === "pull";
      if (needsTarget && target === null) return showRefusal("pick a target first");
      const order = /** @type {Order} */ (needsTarget ? { [orderName]: target } : orderName);
      const unit = (/** @type {string} */ name) => roomState.history.unit(name, Infinity);
      const living = aiTeammates().filter((name) => unit(name)?.health);
      const puller = PULLERS.flatMap((role) => living.filter((name) => unit(name)?.role === role)).slice(0, 1);
      const recipients = picker.value ? [picker.value] : orderName === "pull" ? puller : living;
      const accepted = await Promise.all(
        recipients.map((companion) => actions.send({ do: "order", companion, order })),
      );
      const who = recipients.length > 1 ? "Everyone" : recipients.length ? nameOf(recipients[0]) : "Nobody";
      return (
        accepted.every(Boolean) &&
        showNotice(`${who} is ${ACKNOWLEDGED.get(orderName)} ${needsTarget ? nameOf(target ?? "") : ""}`)
      );
    };
  }

  edit.onclick = async () => {
    const stop = client.on("frame", ({ gambits }) => gambits && (field.value = gambits.join("\n")));
    const isShown = await actions.send({ do: "show_gambits", companion: picker.value });
    stop();
    setText(byId("gambits-title"), `Gambits of ${nameOf(picker.value)}, for this fight`);
    setText(byId("gambits-error"), "");
    if (isShown) dialog.showModal();
  };
  dialog.onclose = () => byId("arena").focus();
  byId("gambits-close").onclick = () => dialog.close();
  byId("gambits-save").onclick = () => {
    const [companion, lines] = [picker.value, field.value.split("\n").filter((line) => line.trim())];
    client.send({ do: "gambits", companion, lines }).then(({ message }) => {
      setText(byId("gambits-error"), message ?? "");
      if (!message) dialog.close();
    });
  };

  return () => {
    options(["", ...aiTeammates()]);
    edit.disabled = !picker.value;
  };
}
