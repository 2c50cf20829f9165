// The client library of a holdthreat server. README.md shows its use.

export { Client, JoinError } from "./client.js";
export { distance } from "./history.js";
export { listCharacters, listRooms } from "./listings.js";
export { WORDS } from "./words.js";

/** @typedef {import("./client.js").ClientEvents} ClientEvents */
/** @typedef {import("./history.js").NamedUnit} NamedUnit */
/** @typedef {import("./history.js").Snapshot} Snapshot */
/** @typedef {import("./room-state.js").RoomState} RoomState */
/** @typedef {import("./session.js").JoinOptions} JoinOptions */
/** @typedef {import("./session.js").Status} Status */
