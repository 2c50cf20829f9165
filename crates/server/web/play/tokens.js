// The server that the page talks to, and the tokens by which it knows the player.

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

/** The login token, or for a guest a secret that this browser keeps, which then owns the guest's characters. */
export function playerToken() {
  const secret = localStorage.getItem("guest") ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  localStorage.setItem("guest", secret);
  return loginToken() ?? secret;
}
