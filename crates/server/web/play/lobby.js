// The lobby: lists the server's rooms and encounters, and lets the player pick a room and a seat.

import { listRooms } from "../client/index.js";
import { unitIcon } from "../panels/unit-icon.js";
import { byId, createElement, keyedList, setText } from "../shared/dom.js";

/** @import { JoinOptions } from "../client/index.js" */
/** @import { Directory, Listing, SeatListing } from "../client/types.js" */

const POLL_MS = 1500;
/** The WebSocket URL of the server that this page came from. */
export const SERVER = new URL("ws", location.href).href.replace(/^http/, "ws");

/**
 * The player's login token, if any. A login service passes it as `#token=…`. It is moved from the URL to session
 * storage, so that sharing the URL does not share the token.
 */
export function loginToken() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given) {
    sessionStorage.setItem("token", given);
    history.replaceState(null, "", location.pathname + location.search);
  }
  return sessionStorage.getItem("token");
}

/** @returns {Promise<Directory | string>} The rooms and encounters, or an error message. */
function fetchDirectory() {
  return listRooms(SERVER, loginToken()).catch((error) =>
    error.cause === 401 ? "This server needs a token. Open it as /#token=YOUR-TOKEN." : "The server does not answer.",
  );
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

  function draw() {
    const open = known.rooms.find((it) => it.name === room.value);
    encounters(known.encounters.map((it) => it.name));
    encounter.disabled = Boolean(open);
    if (open) encounter.value = open.encounter;
    const offer = known.encounters.find((it) => it.name === encounter.value);
    setText(byId("encounter-about"), offer?.about ?? "");
    seats(open?.seats ?? offer?.seats ?? []);
    rooms(known.rooms);
    byId("open-rooms").hidden = !known.rooms.length;
  }

  async function poll() {
    if (!byId("lobby").hidden) {
      const answer = await fetchDirectory();
      setText(byId("lobby-error"), typeof answer === "string" ? answer : "");
      if (typeof answer !== "string") known = answer;
      draw();
    }
    setTimeout(poll, POLL_MS);
  }
  room.oninput = encounter.onchange = draw;
  poll();
}
