// The lobby: lists the server's rooms and encounters, and lets the player pick a room and a seat.

import { listRooms } from "../client/index.js";
import { unitIcon } from "../panels/unit-icon.js";
import { byId, createElement, keyedList, setText } from "../shared/dom.js";
import { characterPicker } from "./character-picker.js";
import { SERVER, loginToken } from "./tokens.js";

/** @import { JoinOptions } from "../client/index.js" */
/** @import { Directory, Listing, SeatListing } from "../client/types.js" */

const POLL_MS = 1500;

/** @returns {Promise<Directory | string>} The rooms and encounters, or an error message. */
function fetchDirectory() {
  const token = loginToken();
  return listRooms(SERVER, token).catch((error) => {
    if (error.cause !== 401) return "The server does not answer.";
    return token ? `Log in again, as ${error.message}.` : "This server needs a token. Open it as /#token=YOUR-TOKEN.";
  });
}

/** @param {(join: JoinOptions) => void} join */
export function lobby(join) {
  const [name, room, encounter] = [
    byId("name", HTMLInputElement),
    byId("room", HTMLInputElement),
    byId("encounter", HTMLSelectElement),
  ];
  /** @type {Directory} */
  let known = { protocol: 0, encounters: [], rooms: [], zones: [], assigned_room: null };
  name.value = localStorage.getItem("name") ?? "";
  room.value = new URLSearchParams(location.search).get("room") ?? `room-${Math.random().toString(36).slice(2, 6)}`;

  const encounters = keyedList(
    encounter,
    (/** @type {string} */ it) => it,
    (it) => [createElement("option", { value: it }, it)],
  );
  const rooms = keyedList(
    byId("rooms"),
    (/** @type {Listing} */ it) => it.name,
    (first) => {
      const button = createElement("button", { onclick: () => ((room.value = first.name), draw()) });
      return [
        button,
        (it) =>
          setText(
            button,
            `${it.name}: ${it.encounter}, ${it.seats.filter((seat) => seat.player === null).length} free`,
          ),
      ];
    },
  );
  const seats = keyedList(
    byId("seats"),
    (/** @type {SeatListing} */ seat) => `${seat.role} ${seat.unit}`,
    ({ unit, role }) => {
      const [note, icon] = [createElement("small"), unitIcon({ role, rank: "normal", faction: null }, "#5eb0ff", true)];
      const onclick = () => {
        if (!room.reportValidity()) return;
        localStorage.setItem("name", name.value);
        join({
          room: room.value,
          encounter: encounter.value,
          seat: unit,
          name: name.value.trim() || null,
        });
      };
      const button = createElement("button", { onclick }, icon, createElement("b", { className: "name" }, unit), note);
      return [
        button,
        ({ player }) => {
          button.disabled = player !== null;
          setText(note, player === null ? (role ?? "free") : `taken by ${player}`);
        },
      ];
    },
  );

  const showZones = characterPicker(join);

  function draw() {
    if (known.assigned_room) Object.assign(room, { value: known.assigned_room, disabled: true });
    const isZone = (/** @type {string | null} */ name) => known.zones.some((zone) => zone.name === name);
    const openRooms = known.rooms.filter((it) => !isZone(it.name));
    byId("room-picker").hidden = !known.encounters.length || isZone(known.assigned_room);
    const open = known.rooms.find((it) => it.name === room.value);
    encounters(known.encounters.map((it) => it.name));
    encounter.disabled = Boolean(open);
    if (open) encounter.value = open.encounter;
    const offer = known.encounters.find((it) => it.name === encounter.value);
    setText(byId("encounter-about"), offer?.about ?? "");
    seats(open?.seats ?? offer?.seats ?? []);
    rooms(openRooms);
    byId("open-rooms").hidden = !openRooms.length;
  }

  async function poll() {
    if (!byId("lobby").hidden) {
      const answer = await fetchDirectory();
      setText(byId("lobby-error"), typeof answer === "string" ? answer : "");
      if (typeof answer !== "string") known = answer;
      draw();
      await showZones(known.zones);
    }
    setTimeout(poll, POLL_MS);
  }
  room.oninput = encounter.onchange = draw;
  poll();
}
