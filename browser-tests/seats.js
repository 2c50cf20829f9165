// Helpers for the tests of the play page: a server, a seat in it, and a network that can be slow or broken.

import { connect, createServer } from "node:net";
import { defer, openPage, serve, waitForText } from "./harness.js";

export const host = (t, ...args) => serve(t, "serve", "--port", "0", "--seed", "1", ...args);

export async function takeSeat(t, browser, url, seat, name = "guest") {
  const page = await openPage(t, browser, url);
  await page.fill("#name", name);
  await page.locator("#seats button", { hasText: seat }).click();
  await waitForText(page, "#ready-screen", `You are ${seat}`);
  return page;
}

export async function start(...pages) {
  for (const page of pages) await page.click("#ready");
  for (const page of pages) await waitForText(page, "#countdown", /[1-3]/);
  for (const page of pages) await page.waitForSelector("#countdown:empty", { state: "attached" });
}

export const positionOf = async (page) => (await page.innerText("#position")).split(" · ")[0].split(", ").map(Number);

/**
 * A TCP proxy to `url` that adds `delay` milliseconds of latency each way. Set `frozen` to discard all traffic, or call
 * `cut` to close the connections.
 */
export async function delayingProxy(t, url, delay) {
  const sockets = new Set();
  const proxy = { frozen: false, cut: () => sockets.forEach((socket) => socket.destroy()) };
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ port: new URL(url).port, host: "127.0.0.1", noDelay: true });
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(from);
      from.on("data", (bytes) => setTimeout(() => proxy.frozen || to.write(bytes), delay));
      from.on("close", () => setTimeout(() => to.destroy(), delay)).on("error", () => {});
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  defer(t, () => (proxy.cut(), server.close()));
  return Object.assign(proxy, { url: `http://127.0.0.1:${server.address().port}/` });
}
