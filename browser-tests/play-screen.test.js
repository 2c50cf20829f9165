// Browser tests of what the play page tells a player: frames, tooltips, notices and the result.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchBrowser, scratchFolder, waitForText } from "./harness.js";
import { host, start, takeSeat } from "./seats.js";

const browser = await launchBrowser();
after(() => browser.close());

const DUEL = `
  encounter.about = "Outlast the witch"
  auras.hex = { duration = "30s", max_stacks = 5, multiply = { speed = "99%" }, look.glyph = "☠" }
  abilities.curse = { cooldown = "1s", range = 30, effects = [{ aura = "hex" }] }
  abilities.long_chant = { cast = "60s", range = 30, effects = [{ damage = 1 }] }
  abilities.doom = { range = 30, effects = [{ damage = 9000 }] }
  abilities.bolt = { cast = "20s", range = 30, cost = { mana = 10 }, effects = [{ damage = 70 }], look.name = "Slow Bolt" }
  abilities.poke = { range = 2, effects = [{ damage = 1 }] }
  abilities.comet = { range = 30, cost = { rage = 50 }, effects = [{ damage = 1 }] }
  abilities.hush = { range = 30, effects = [{ damage = 25 }, { interrupt = "3s" }] }
  units.adept = { role = "ranged", health = 500, resources = { mana = 100, rage = 100 }, abilities = ["bolt", "poke", "comet", "hush"] }
  units.witch = { rank = "boss", health = 9000, speed = 0, gambits = ["foe: self.health < 100% -> doom", "foe: time < 2s -> curse", "foe -> long_chant"] }
  teams.party.members = [{ unit = "adept", at = [0, 0] }]
  teams.foes.members = [{ unit = "witch", at = [0, 12] }]`;

test("a fight is told from its start card to its result, on a page 900 px wide", async (t) => {
  const file = join(scratchFolder(t), "duel.toml");
  writeFileSync(file, DUEL);
  const page = await takeSeat(t, browser, await host(t, file), "adept");
  await page.setViewportSize({ width: 900, height: 720 });
  await waitForText(
    page,
    "#briefing",
    /Outlast the witch[^]*from afar[^]*1 Slow Bolt[^]*70[^]*10 mana, 20 s cast, 30 m/,
  );
  await start(page);
  await page.keyboard.press("Tab");
  await waitForText(page, "#party .debuff", /☠×\d\d\d/);
  await waitForText(page, "#enemies", /Witch ▸ Adept[^]*Long Chant[^]*can be interrupted/);
  for (const words of ["Poketoo far", "Cometno rage", "Hushnow!"]) await waitForText(page, "#actions button", words);

  await page.keyboard.press("2");
  await waitForText(page, "#refusal", /range|far/);
  await page.keyboard.press("1");
  await waitForText(page, "#casting", "Slow Bolt on Witch");
  await page.keyboard.press("w", { delay: 200 });
  await waitForText(page, "#refusal", /Slow Bolt stopped: you moved/);
  assert.doesNotMatch(await page.innerText("#log"), /Poke/);
  for (const part of ["#enemies", "#threat", "#log"]) {
    const { x, width } = await page.locator(part).boundingBox();
    assert(width > 150 && x + width <= 900, part);
  }

  await page.keyboard.press("4");
  await waitForText(page, "#result-deaths", /Adept, to Doom at/);
  await waitForText(page, "#result-meters", /Adept\d+ ·/);
});

/** Takes the adept's seat in `DUEL`, with some of its text replaced, and starts the fight. */
async function startDuel(t, ...replacements) {
  const file = join(scratchFolder(t), "duel.toml");
  writeFileSync(
    file,
    replacements.reduce((text, [old, other]) => text.replace(old, other), DUEL),
  );
  const page = await takeSeat(t, browser, await host(t, file), "adept");
  await start(page);
  return page;
}

test("a spell on cooldown leaves the queued one, and an interrupt breaks off one's own cast", async (t) => {
  const page = await startDuel(
    t,
    ['"foe: self.health < 100% -> doom", ', ""],
    ["poke = { range = 2,", 'poke = { range = 30, cooldown = "60s",'],
    ["cost = { rage = 50 },", ""],
  );
  await waitForText(page, "#enemies", "Long Chant");
  await page.keyboard.press("2");
  await waitForText(page, "#actions button", /Poke\d/);
  await page.keyboard.press("1");
  await waitForText(page, "#casting", "Slow Bolt");
  await page.keyboard.press("3");
  await waitForText(page, "#queued", "Next: Comet");
  await page.keyboard.press("2");
  await waitForText(page, "#refusal.refused", "not ready");
  assert.equal(await page.innerText("#queued"), "Next: Comet");
  await page.keyboard.press("4");
  await waitForText(page, "#log", "Adept interrupts Witch's Long Chant");
  await waitForText(page, "#log", "Adept stops Slow Bolt");
});

test("the result says who left a tower empty, and what came of it", async (t) => {
  const tower = `abilities.pillar = { area = { circle = 3, at = [[8, 0]], delay = "3s", needs = 1, unmet = [{ cast = "doom", on = "foe" }] }, effects = [{ damage = 1 }] }`;
  const page = await startDuel(t, [
    /gambits = .*/,
    `triggers = [{ after = "1s", effects = [{ cast = "pillar" }] }] }\n${tower}`,
  ]);
  await waitForText(page, "#callout", "Soak the tower");
  await waitForText(page, "#result-failures", "Pillar not soaked: Adept");
  await waitForText(page, "#result-deaths", /Adept, to Doom at [\d.]+ s, as Pillar was not soaked/);
  await waitForText(page, "#result-loss", "Witch had 100% left");
});

test("a player is told whether they still face a gaze", async (t) => {
  const gaze = `abilities.stare = { target = "self", cast = "8s", area = { circle = 60, gaze = true }, effects = [{ damage = 9000 }] }`;
  const page = await startDuel(t, [/gambits = .*/, `gambits = ["self -> stare"] }\n${gaze}`]);
  await page.keyboard.press("w", { delay: 200 });
  await waitForText(page, "#hint", "You are facing it");
  await page.keyboard.press("s", { delay: 200 });
  await waitForText(page, "#hint", "You are looking away");
  await page.keyboard.press("w", { delay: 200 });
  await waitForText(page, "#result-deaths", "to Stare");
});

test("a player behind a wall is told to leave cover", async (t) => {
  const page = await startDuel(t, ["units.adept", "arena.pillars = [{ at = [0, 6], radius = 2 }]\nunits.adept"]);
  await page.keyboard.press("Tab");
  await waitForText(page, "#hint", "Witch is out of sight");
});

test("a tank's orders are acknowledged, and the gambits dialog shows what is in force", async (t) => {
  const page = await takeSeat(t, browser, await host(t, "dungeon"), "tank");
  await start(page);
  await page.getByRole("button", { name: "Hold", exact: true }).click();
  await waitForText(page, "#refusal", "Everyone is holding");
  await page.keyboard.press("Tab");
  await page.getByRole("button", { name: "Pull target" }).click();
  await waitForText(page, "#refusal", "is pulling Grunt");
  await waitForText(page, "#log", /Grunt.* becomes hostile|(starts|uses) .* on Grunt/);

  await page.focus("#companion");
  await page.selectOption("#companion", "cleric");
  await page.waitForSelector("#arena:focus");
  const openGambits = async () => {
    await page.click("#gambits-open");
    await page.waitForSelector("#gambits[open]");
    return page.inputValue("#gambits-text");
  };
  const own = await openGambits();
  await page.fill("#gambits-text", "foe -> smite\ndefaults");
  await page.click("#gambits-save");
  await page.waitForSelector("#gambits", { state: "hidden" });
  await page.reload();
  await page.selectOption("#companion", "cleric");
  assert.match(await openGambits(), /^foe -> smite\n./);
  await page.click("#gambits-close");
  await page.click("#restart");
  await waitForText(page, "#countdown", /[1-3]/);
  await page.waitForSelector("#countdown:empty", { state: "attached" });
  assert.equal(await openGambits(), own);
});
