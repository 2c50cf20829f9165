import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { after, test } from "node:test";
import { holdthreat, launchBrowser, openPage, scratchFolder, sees, serve } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

const host = (t, ...args) => serve(t, "serve", "--port", "0", "--seed", "1", ...args);

async function sit(t, url, seat, name = "guest") {
  const page = await openPage(t, browser, url);
  await page.fill("#name", name);
  await page.locator("#seats button", { hasText: seat }).click();
  await sees(page, "#curtain", `You are ${seat}`);
  return page;
}

async function start(...pages) {
  for (const page of pages) await page.click("#ready");
  for (const page of pages) await page.waitForSelector("#curtain", { state: "hidden" });
}

const placeOf = async (page) => (await page.innerText("#place")).split(" · ")[0].split(", ").map(Number);

/** A relay to `url` that holds all bytes back for `delay` each way, and can hold or cut its connections. */
async function relay(t, url, delay) {
  const sockets = new Set();
  const line = { frozen: false, cut: () => sockets.forEach((socket) => socket.destroy()) };
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ port: new URL(url).port, host: "127.0.0.1", noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on("data", (bytes) => setTimeout(() => line.frozen || to.write(bytes), delay));
      from.on("close", () => setTimeout(() => to.destroy(), delay)).on("error", () => {});
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => (line.cut(), server.close()));
  return Object.assign(line, { url: `http://127.0.0.1:${server.address().port}/` });
}

test("two pages play one fight, and each sees the other's casts", async (t) => {
  const url = `${await host(t, "warchief")}?room=together`;
  const mage = await sit(t, url, "mage", "<b>one</b>");
  const cleric = await sit(t, url, "cleric", "two");
  await sees(cleric, "#players", "<b>one</b> as mage");
  await start(mage, cleric);

  // The AI casts neither of these.
  await cleric.keyboard.press("3");
  await sees(cleric, "#casting", "smite on warchief");
  await cleric.keyboard.press("2");
  await sees(cleric, "#queued", "Next: quick_heal");
  await sees(mage, "#log", "cleric starts smite on warchief");

  await mage.keyboard.press("2");
  await sees(mage, "#queued", "Click the ground");
  await mage.click("#arena", { position: { x: 300, y: 200 } });
  await sees(cleric, "#log", "mage starts flame_strike");
  await sees(mage, "#actions button", /flame_strike\d\.\d s/);
  await mage.keyboard.press("2");
  await mage.keyboard.press("2");
  await sees(mage, "#refusal", "The ability is not ready");

  await mage.keyboard.press("Tab");
  await sees(mage, "#target-name", "warchief");
  await mage.click("#restart");
  await sees(cleric, "#players", "as mage, ready");
  await cleric.click("#restart");
  await mage.locator("#log li", { hasText: "smite" }).waitFor({ state: "detached" });
});

test("own movement needs no word from the server, and ends where the server has it", async (t) => {
  const line = await relay(t, await host(t, "dungeon"), 100);
  const page = await sit(t, line.url, "tank");
  await start(page);
  const [x, y] = await placeOf(page);
  await page.keyboard.down("d");
  await page.waitForFunction((x) => parseFloat(document.getElementById("place").textContent) > x + 4, x);
  await page.keyboard.up("d");
  await page.waitForTimeout(100);
  const shown = await placeOf(page);
  await page.waitForTimeout(1000);
  const settled = await placeOf(page);
  assert(Math.abs(settled[0] - shown[0]) <= 0.5 && settled[1] === y, `${shown} became ${settled}`);

  // The seat comes back by itself after a drop, and after a reload.
  line.cut();
  await sees(page, "#trouble", "Reconnecting");
  await page.waitForSelector("#trouble", { state: "hidden" });
  await page.reload();
  await sees(page, "#players", /^guest as tank$/);

  const [, south] = await placeOf(page);
  line.frozen = true;
  await page.keyboard.down("s");
  await page.waitForFunction(
    (y) => parseFloat(document.getElementById("place").textContent.split(", ")[1]) < y - 0.5,
    south,
  );
});

test("in the dungeon, companions follow a player and pull on its order", async (t) => {
  const page = await sit(t, await host(t, "dungeon"), "mage");
  await start(page);
  await page.keyboard.press("Tab");
  await sees(page, "#target-name", "grunt");
  await page.getByRole("button", { name: "Pull target" }).click();
  await sees(page, "#log", "tank uses thrown_axe on grunt");

  await page.selectOption("#companion", "cleric");
  await page.click("#gambits-open");
  await page.fill("#gambits-text", "foe -> smiet");
  await page.click("#gambits-save");
  await sees(page, "#gambits-error", "did you mean `smite`");
  await page.fill("#gambits-text", "foe -> smite");
  await page.click("#gambits-save");
  await sees(page, "#log", "cleric starts smite");
});

test("a player who pulls the boss is warned, and a token opens a guarded server", async (t) => {
  const key = join(scratchFolder(t), "key");
  writeFileSync(key, "0123456789abcdef".repeat(2));
  const url = await host(t, "warchief", "--jwt-key-file", key, "--set", "units.mage.threat_multiplier=50");
  const page = await sit(
    t,
    `${url}#token=${holdthreat("token", "--jwt-key-file", key, "--user", "user-7").trim()}`,
    "mage",
  );
  await sees(page, "#players", "user-7 as mage");
  assert(!page.url().includes("token"));
  await start(page);
  await page.keyboard.press("1");
  await sees(page, "#warning", "warchief is attacking you");
});

test("the example client plays a fight to its end", async (t) => {
  const url = await host(t, "warchief", "--set", "units.warchief.health=2500");
  const example = join(import.meta.dirname, "../crates/server/examples/client.mjs");
  const flags = globalThis.WebSocket ? [] : ["--experimental-websocket"];
  const said = execFileSync(process.execPath, [...flags, example, `${url.replace("http", "ws")}ws`], {
    encoding: "utf8",
  });
  assert.match(said, /\d+ to warchief[^]*The fight is over: win/);
});
