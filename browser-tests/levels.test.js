// Browser tests of maps and doors, on both pages.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchBrowser, openPage, scratchFolder, serve, waitForText } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

const [ROCK, DOOR] = ["57,68,85", "201,154,91"];

/** Writes a map with a wall along x = 105, a door in it that a lever opens, and thousands of pillars further off. */
function level(t) {
  const tile = (x, y) =>
    (x === 105 && Math.abs(y - 99.5) > 2) || (Math.abs(x - 100) > 20 && x % 2 && y % 2) ? "@" : ".";
  const rows = Array.from({ length: 200 }, (_, y) => Array.from({ length: 200 }, (_, x) => tile(x, y)).join(""));
  const folder = scratchFolder(t);
  writeFileSync(join(folder, "yard.map"), `type octile\nheight 200\nwidth 200\nmap\n${rows.join("\n")}`);
  writeFileSync(
    join(folder, "encounter.toml"),
    `encounter = { start = "idle", time_limit = "60s" }
    arena = { map = "yard.map", doors.gate = { from = [105.5, 98], to = [105.5, 102] } }
    abilities.lever = { target = "self", effects = [{ open_door = "gate" }] }
    units.hero = { player = true, health = 100, abilities = ["lever"] }
    teams.party.members = { unit = "hero", at = [100, 100] }
    variants.timed.set."units.hero.triggers" = [{ every = "10s", at_peace = true, effects = [{ open_door = "gate" }] }]`,
  );
  return folder;
}

/** Waits until the number of the arena's pixels that have `colour` is within a range. */
function waitForPixels(page, colour, least, most = Infinity) {
  const isInRange = ([colour, least, most]) => {
    const { width, height } = document.getElementById("arena");
    const copy = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    copy.drawImage(document.getElementById("arena"), 0, 0);
    const { data } = copy.getImageData(0, 0, width, height);
    const [red, green, blue] = colour.split(",").map(Number);
    let count = 0;
    for (let at = 0; at < data.length; at += 4)
      count += data[at] === red && data[at + 1] === green && data[at + 2] === blue;
    return count >= least && count <= most;
  };
  return page.waitForFunction(isInRange, [colour, least, most], { polling: 200 });
}

test("the viewer draws a map's walls near and far, and a door as it is at each moment", async (t) => {
  const page = await openPage(t, browser, await serve(t, "watch", level(t), "--variant", "timed", "--no-open"));
  await page.waitForSelector("body[aria-busy=false]");
  await page.click("#play");
  await waitForPixels(page, ROCK, 5000);
  await waitForPixels(page, DOOR, 2500);
  await page.fill("#scrub", "15000");
  await waitForPixels(page, DOOR, 0, 600);
  for (let click = 0; click < 8; click++) await page.click("#zoom-out");
  await waitForPixels(page, ROCK, 20_000);
});

test("a held key stops at a closed door, and passes once it is open", async (t) => {
  const page = await openPage(t, browser, await serve(t, "serve", level(t), "--port", "0"));
  await page.fill("#name", "guest");
  await page.locator("#seats button", { hasText: "hero" }).click();
  await page.click("#ready");
  await page.waitForSelector("#ready-screen", { state: "hidden" });
  await page.keyboard.down("d");
  await waitForText(page, "#position", /^104\.[56], /);
  await page.waitForTimeout(1000);
  assert.match(await page.innerText("#position"), /^104\.[56], /);
  await page.keyboard.press("1");
  await waitForText(page, "#log", "gate opens");
  await waitForText(page, "#position", /^11\d/);
});
