// The panel of a stored character: its level and gear, its party's invitations, and the ways to travel.

import { distance } from "../client/index.js";
import { byId, createElement, keyedList, setBarFill, setText } from "../shared/dom.js";
import { showNotice } from "./hud.js";

/** @import { PlayerActions } from "./player-actions.js" */

/** Something that the player can do just now, as a button. @typedef {{ label: string, disabled?: boolean, run: () => void }} Choice */

/** @param {string[]} names */
const listOf = (names) => [...new Set(names)].join(", ").replaceAll("_", " ") || "none";

/** What the player can do about their party. @param {PlayerActions} actions @returns {Choice[]} */
function partyChoices(actions) {
  const { party, welcome, me, history } = actions.roomState;
  if (!party) return [];
  const [player, isLeader] = [actions.target ?? "", party.members[0] === welcome.seat];
  const target = history.unit(player, Infinity);
  const isMember = party.members.includes(player);
  /** @type {(player: string, accept: boolean) => () => void} */
  const answer = (player, accept) => () => actions.send({ do: "answer_invite", player, accept });
  const invite = async () => (await actions.send({ do: "invite", player })) && showNotice(`${player} is invited`);
  return [
    ...party.invitations.flatMap((host) => [
      { label: `Join ${host}'s party`, run: answer(host, true) },
      { label: `Decline ${host}`, run: answer(host, false) },
    ]),
    isMember && isLeader && player !== welcome.seat
      ? { label: `Remove ${player}`, run: () => actions.send({ do: "leave_party", player }) }
      : isLeader && !isMember && target?.role && !target.stance && !target.owner && target.faction === me?.faction
        ? { label: `Invite ${player}`, run: invite }
        : isLeader && { label: "Click a player to invite them", disabled: true, run: () => {} },
    party.members.length > 1 && { label: "Leave the party", run: () => actions.send({ do: "leave_party" }) },
  ].filter((choice) => choice !== false);
}

/** The zone's exits, or in a room the way back. @param {PlayerActions} actions @returns {Choice[]} */
function travelChoices(actions) {
  const { welcome, me } = actions.roomState;
  if (!welcome.zone)
    return [{ label: `Return to ${actions.client.ticket.join.room}`, run: () => actions.send({ do: "travel" }) }];
  return welcome.zone.exits.map(([to, at, radius]) => {
    const metres = Math.ceil((me ? distance(me.at, at) : 0) - radius);
    return {
      label: metres > 0 ? `${to}: ${metres} m away` : `Enter ${to}`,
      disabled: metres > 0,
      run: () => actions.send({ do: "travel", to }),
    };
  });
}

/**
 * Sets up the panel, and returns the function that updates it.
 * @param {PlayerActions} actions
 * @returns {() => void}
 */
export function zonePanel(actions) {
  const { roomState } = actions;
  byId("character-panel").hidden = !roomState.welcome.character;
  byId("choices").replaceChildren();
  const buttons = keyedList(
    byId("choices"),
    (/** @type {Choice} */ choice) => choice.label,
    ({ label, disabled = false, run }) => [
      createElement("button", { className: "name", disabled, onclick: run }, label),
    ],
  );
  return () => {
    const { sheet, me, welcome } = roomState;
    if (!welcome.character || !sheet) return;
    setText(byId("level"), `Level ${sheet.level} ${me?.kind ?? ""}`);
    setBarFill(byId("experience"), sheet.experience ?? 0);
    setText(byId("gear"), `Gear: ${listOf(sheet.equipment)}. Talents: ${listOf(sheet.talents)}.`);
    buttons([...partyChoices(actions), ...travelChoices(actions)]);
  };
}
