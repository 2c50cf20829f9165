// Browser tests of the play page, against `holdthreat serve`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Client } from "../crates/server/web/client/index.js";
import { defer, holdthreat, launchBrowser, openPage, scratchFolder, waitForText } from "./harness.js";
import { delayingProxy, host, positionOf, start, takeSeat } from "./seats.js";

const browser = await launchBrowser();
after(() => browser.close());

test("two pages play one fight, and each sees the other's casts", async (t) => {
  const url = `${await host(t, "warchief")}?room=together`;
  const mage = await takeSeat(t, browser, url, "mage", "<b>one</b>");
  const cleric = await takeSeat(t, browser, url, "cleric", "two");
  await waitForText(cleric, "#players", "<b>one</b> as mage");
  await start(mage, cleric);

  // The AI casts neither of these spells, so seeing them proves that the player's input arrived.
  await cleric.keyboard.press("3");
  await waitForText(cleric, "#casting", "smite on warchief");
  await cleric.keyboard.press("2");
  await waitForText(cleric, "#queued", "Next: Quick Heal");
  await waitForText(mage, "#log", "cleric starts smite on warchief");

  await mage.keyboard.press("2");
  await waitForText(mage, "#queued", "Click the ground");
  await mage.click("#arena", { position: { x: 300, y: 200 } });
  await waitForText(cleric, "#log", "mage starts Flame Strike");
  await waitForText(mage, "#actions button", /Flame Strike\d\.\d s/);
  await mage.keyboard.press("2");
  await mage.keyboard.press("2");
  await waitForText(mage, "#refusal", "The ability is not ready");

  await mage.keyboard.press("Tab");
  await waitForText(mage, "#enemies", "warchief");
  await mage.click("#restart");
  await waitForText(cleric, "#players", "as mage, ready");
  await cleric.click("#restart");
  await mage.locator("#log li", { hasText: "smite" }).waitFor({ state: "detached" });
});

test("own movement needs no word from the server, and ends where the server has it", async (t) => {
  const proxy = await delayingProxy(t, await host(t, "dungeon"), 100);
  const page = await takeSeat(t, browser, proxy.url, "tank");
  await start(page);
  const [x, y] = await positionOf(page);
  await page.keyboard.down("d");
  await page.waitForFunction((x) => parseFloat(document.getElementById("position").textContent) > x + 4, x);
  await page.keyboard.up("d");
  await page.waitForTimeout(100);
  const shown = await positionOf(page);
  await page.waitForTimeout(1000);
  const settled = await positionOf(page);
  assert(Math.abs(settled[0] - shown[0]) <= 0.5 && settled[1] === y, `${shown} became ${settled}`);

  // The page resumes its seat after a dropped connection, and after a reload.
  proxy.cut();
  await waitForText(page, "#error", "Reconnecting");
  await page.waitForSelector("#error", { state: "hidden" });
  await page.reload();
  await waitForText(page, "#players", /^guest as tank$/);

  // With no traffic getting through, only client-side prediction can move the unit.
  const [, south] = await positionOf(page);
  proxy.frozen = true;
  await page.keyboard.down("s");
  await page.waitForFunction(
    (y) => parseFloat(document.getElementById("position").textContent.split(", ")[1]) < y - 0.5,
    south,
  );
});

test("in the dungeon, companions follow a player and pull on its order", async (t) => {
  const page = await takeSeat(t, browser, await host(t, "dungeon"), "mage");
  await start(page);
  await page.keyboard.press("Tab");
  await waitForText(page, "#enemies", "grunt");
  await page.getByRole("button", { name: "Pull target" }).click();
  await waitForText(page, "#log", "tank uses Thrown Axe on grunt");

  await page.selectOption("#companion", "cleric");
  await page.click("#gambits-open");
  await page.fill("#gambits-text", "foe -> smiet");
  await page.click("#gambits-save");
  await waitForText(page, "#gambits-error", "did you mean `smite`");
  await page.fill("#gambits-text", "foe -> smite");
  await page.click("#gambits-save");
  await waitForText(page, "#log", "cleric starts smite");
});

test("a player who pulls the boss is warned, and a token opens a guarded server", async (t) => {
  const key = join(scratchFolder(t), "key");
  writeFileSync(key, "0123456789abcdef".repeat(2));
  const url = await host(t, "warchief", "--jwt-key-file", key, "--set", "units.mage.threat_multiplier=50");
  const page = await takeSeat(
    t,
    browser,
    `${url}#token=${holdthreat("token", "--jwt-key-file", key, "--user", "user-7").trim()}`,
    "mage",
  );
  await waitForText(page, "#players", "user-7 as mage");
  assert(!page.url().includes("token"));
  await start(page);
  await page.keyboard.press("1");
  await waitForText(page, "#warning", "warchief is attacking you");
});

test("the example client plays a fight to its end", async (t) => {
  const url = await host(t, "warchief", "--set", "units.warchief.health=2500");
  const example = join(import.meta.dirname, "../crates/server/examples/client.mjs");
  const output = execFileSync(
    process.execPath,
    ["--experimental-websocket", example, `${url.replace("http", "ws")}ws`],
    {
      encoding: "utf8",
    },
  );
  assert.match(output, /\d+ to warchief[^]*The fight is over: win/);
});

test("a player is told what the party's plan asks of them", async (t) => {
  const page = await takeSeat(
    t,
    browser,
    await host(t, "colossus", "--set", "units.colossus.timeline.1.at=6s"),
    "mage",
  );
  await start(page);
  await waitForText(page, "#callout", /Stack on Priest \d · \d\.\d s/);
});

test("in a zone, players make characters, form a party, enter its room, and find their characters again", async (t) => {
  const url = await host(t, "--world", "vale", "--store", join(scratchFolder(t), "db"));
  const create = async (name, kind) => {
    const page = await openPage(t, browser, url);
    await page.fill("#character", name);
    await page.locator("#classes button", { hasText: kind }).first().click();
    await waitForText(page, "#level", `Level 10 ${kind}`);
    return page;
  };
  const ash = await create("Ash", "tank");
  await waitForText(ash, "#gear", "war axe, tower shield");
  await waitForText(ash, "#actions button", /Retortno rage/);
  await ash.locator("#actions button", { hasText: "retort" }).hover();
  await waitForText(ash, "#tooltip", /5 rage, instant, .*\sDeals \d+/);

  const elm = await new Client(`${url.replace("http", "ws")}ws`, {
    room: "vale",
    character: "Elm",
    seat: "mage",
  }).connect();
  defer(t, () => elm.leave());
  await elm.send({ do: "invite", player: "Ash" });
  await ash.getByRole("button", { name: "Join Elm's party" }).click();
  await waitForText(ash, "#party", "Elm");
  await ash.waitForTimeout(1000);
  await ash.getByRole("button", { name: "Enter barrow" }).click();
  await waitForText(ash, "#ready-screen", "You are Ash");
  await ash.reload();
  await waitForText(ash, "#about", "In barrow");
  await ash.waitForTimeout(1000);
  await ash.getByRole("button", { name: "Return to vale" }).click();
  await waitForText(ash, "#about", "In vale");
  await waitForText(ash, "#party", "Elm");
  await ash.click("#leave");
  await ash.locator("#characters button", { hasText: "level 10 tank, in vale" }).click();
  await waitForText(ash, "#level", "Level 10 tank");
});
