// Asks a server over HTTP for its rooms and zones, and for a player's characters.

/** @import { CharacterListing, Directory } from "./types.js" */

/**
 * @param {string} url The server's WebSocket URL.
 * @param {string} route
 * @param {string | null} [token]
 */
async function get(url, route, token) {
  const headers = new Headers(token ? { authorization: `Bearer ${token}` } : {});
  const response = await fetch(new URL(route, url.replace(/^ws/, "http")), { headers });
  if (!response.ok) throw new Error((await response.text()).trim() || response.statusText, { cause: response.status });
  return response.json();
}

/**
 * The server's encounters, rooms and zones. An error has the server's own words, and the HTTP status as its `cause`.
 * @param {string} url The server's WebSocket URL.
 * @param {string | null} [token]
 * @returns {Promise<Directory>}
 */
export function listRooms(url, token) {
  return get(url, "rooms", token);
}

/**
 * The stored characters of the player who has this token, with the last played first.
 * @param {string} url The server's WebSocket URL.
 * @param {string | null} [token]
 * @returns {Promise<CharacterListing[]>}
 */
export function listCharacters(url, token) {
  return get(url, "characters", token);
}
