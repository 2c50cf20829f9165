// The lobby's part for endless zones: the player's stored characters, and a form for a new one.

import { listCharacters } from "../client/index.js";
import { unitIcon } from "../panels/unit-icon.js";
import { byId, createElement, keyedList, setText } from "../shared/dom.js";
import { SERVER, playerToken } from "./tokens.js";

/** @import { JoinOptions } from "../client/index.js" */
/** @import { CharacterListing, Offer, SeatListing } from "../client/types.js" */

/**
 * Sets up the picker, and returns the function that updates it.
 * @param {(join: JoinOptions) => void} join
 * @returns {(zones: Offer[]) => Promise<void>}
 */
export function characterPicker(join) {
  const [name, zone] = [byId("character", HTMLInputElement), byId("zone", HTMLSelectElement)];
  /** @type {Offer[]} */
  let offers = [];
  const zones = keyedList(
    zone,
    (/** @type {Offer} */ offer) => offer.name,
    (offer) => [createElement("option", { value: offer.name }, offer.name)],
  );
  const characters = keyedList(
    byId("characters"),
    (/** @type {CharacterListing} */ character) => JSON.stringify(character),
    ({ name, kind, level, zone: room }) => {
      const about = createElement("small", {}, `level ${level} ${kind}, in ${room}`);
      return [
        createElement(
          "button",
          { onclick: () => join({ room, character: name }) },
          createElement("b", { className: "name" }, name),
          about,
        ),
      ];
    },
  );
  const classes = keyedList(
    byId("classes"),
    (/** @type {SeatListing} */ seat) => `${seat.role} ${seat.unit}`,
    ({ unit, role }) => {
      const onclick = () => name.reportValidity() && join({ room: zone.value, character: name.value, seat: unit });
      const icon = unitIcon({ role, rank: "normal", faction: null }, "#5eb0ff", true);
      return [
        createElement(
          "button",
          { onclick },
          icon,
          createElement("b", { className: "name" }, unit),
          createElement("small", {}, role ?? ""),
        ),
      ];
    },
  );
  const showClasses = () => {
    const offer = offers.find((offer) => offer.name === zone.value);
    setText(byId("zone-about"), offer?.about ?? "");
    classes(offer?.seats ?? []);
  };
  zone.onchange = showClasses;

  return async (hosted) => {
    zones((offers = hosted));
    showClasses();
    byId("zone-picker").hidden = !offers.length;
    // While the store is down the list stays as it is, and a join says why it fails.
    const stored = offers.length ? await listCharacters(SERVER, playerToken()).catch(() => undefined) : [];
    if (!stored) return;
    characters(stored);
    byId("own-characters").hidden = !stored.length;
  };
}
