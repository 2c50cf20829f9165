// Browser tests of the viewer, against `holdthreat watch`.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { holdthreat, launchBrowser, openPage, scratchFolder, serve, waitForText } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

async function watch(t, what, query = "") {
  const page = await openPage(t, browser, (await serve(t, "watch", what, "--no-open")) + query);
  await page.waitForSelector("body[aria-busy=false]");
  return page;
}

/** The outcome text that the page should show for a fight, worked out with `holdthreat run`. */
function outcomeOf(...args) {
  const { outcome, seconds } = JSON.parse(holdthreat("run", ...args, "--json"));
  return `${{ win: "wins", wipe: "wipes", timeout: "runs out" }[outcome]} at ${seconds.toFixed(1)} s`;
}

const arenaImage = (page) => page.evaluate(() => document.getElementById("arena").toDataURL());

test("warchief plays, and switches combine to change its outcome", async (t) => {
  const page = await watch(t, "warchief");
  await waitForText(page, "#outcome", outcomeOf("warchief"));
  await waitForText(page, "#time", /^[1-9]/);
  await waitForText(page, "#threat", /110% melee\s*130% ranged/);

  await page.getByRole("switch", { name: "no-dodge" }).check();
  await waitForText(page, "#outcome", outcomeOf("warchief", "--variant", "no-dodge"));
  await page.getByRole("switch", { name: "full-speed" }).check();
  assert.match(await waitForText(page, "#outcome", outcomeOf("warchief", "--variant", "full-speed+no-dodge")), /wipes/);

  await page.click("#batch");
  assert.match(await waitForText(page, "#batch-rows tr", "Wins"), /▼/);
});

test("the address brings back the encounter, seed, switches and time", async (t) => {
  const page = await watch(t, "warchief");
  await page.click("#play");
  await page.click("#next-seed");
  await page.getByRole("switch", { name: "nearest" }).check();
  const outcome = await waitForText(page, "#outcome", outcomeOf("warchief", "--seed", "2", "--variant", "nearest"));
  await page.fill("#scrub", "21000");
  await page.waitForURL("**/?encounter=warchief&seed=2&variant=nearest&t=21");
  await page.reload();
  await waitForText(page, "#outcome", outcome);
  await waitForText(page, "#time", /^21\.00/);
  assert(await page.getByRole("switch", { name: "nearest" }).isChecked());
});

test("a unit and a death are explained as the terminal explains them", async (t) => {
  const page = await watch(t, "warchief", "?encounter=warchief&variant=no-dodge&t=0");
  const assertMatchesCli = async (unit) => {
    const at = await page.inputValue("#scrub");
    const args = ["--variant", "no-dodge", "--unit", unit, "--at", `${at}ms`];
    const printed = holdthreat("why", "warchief", ...args).replaceAll("`", "");
    const shown = await page.locator("#why-sections :is(h3, .text, .gambit, .note)").allInnerTexts();
    assert(shown.length >= 5);
    for (const words of shown) assert(printed.includes(words), `${words} is not in\n${printed}`);
  };
  await page.fill("#scrub", "21000");
  await page.click("#party .frame >> text=cleric");
  await waitForText(page, "#why", /best triage[^]*casts \w+_heal/);
  await assertMatchesCli("cleric");

  await page.getByRole("button", { name: /^knight dies at/ }).click();
  await waitForText(page, "#why", "Killed by warchief's");
  await assertMatchesCli("knight");
});

test("clash scrubs, and a click in the arena tells the cause of a hostility", async (t) => {
  const page = await watch(t, "warchief", "?t=0");
  await page.selectOption("#encounter", "clash");
  await waitForText(page, "#outcome", outcomeOf("clash"));
  await page.click("#play");
  await page.fill("#scrub", "30000");
  await waitForText(page, "#time", /^30\.00/);
  for (const overlay of await page.locator("#overlays input:visible").all()) await overlay.check();

  // Find a party member on the canvas by searching for a run of pixels in the party's blue.
  const box = await page.locator("#arena").boundingBox();
  const hit = await page.evaluate(({ x, y, width }) => {
    const arena = document.getElementById("arena");
    const { data } = arena.getContext("2d").getImageData(0, 0, arena.width, arena.height);
    const solid = (at) => [0, 4, 8, 12].every((next) => data.slice(at + next, at + next + 3).join() === "94,176,255");
    for (let at = 0; at < data.length; at += 4) {
      if (solid(at)) return { x: x + ((at / 4) % width), y: y + Math.floor(at / 4 / width) + 4 };
    }
    return undefined;
  }, box);
  await page.mouse.click(hit.x, hit.y);
  await waitForText(page, "#why", /Hostility[^]*(noticed an enemy|answered a teammate|was attacked)/);
  assert.match(await page.inputValue("#why-unit"), /paladin|chaplain/);

  await page.getByRole("tab", { name: "Log" }).click();
  await page.selectOption("#log-topic", "hostility");
  await page.fill("#log-search", "orc#1 becomes");
  await page.waitForFunction(() => {
    const lines = [...document.querySelectorAll("#log-lines span")];
    return (
      lines.length > 0 &&
      lines.every((line) => /Orc 1/.test(line.textContent) && /becomes hostile/.test(line.textContent))
    );
  });
});

test("the keyboard plays, steps, selects, pans and opens every panel", async (t) => {
  const page = await watch(t, "warchief", "?t=9");
  await page.keyboard.press(".");
  await waitForText(page, "#time", /^9\.03/);
  await page.keyboard.press("ArrowRight");
  await waitForText(page, "#time", /^10\.03/);
  await page.keyboard.press("]");
  await waitForText(page, "#party [aria-pressed=true]", "tank");

  const before = await arenaImage(page);
  await page.keyboard.press("d");
  await page.waitForSelector("#follow:not(:checked)");
  assert.notEqual(await arenaImage(page), before);

  await page.getByRole("tab", { name: "Why" }).focus();
  for (const [panel, text] of [
    ["#healer", "Big Heal"],
    ["#charts", "Threat on warchief"],
    ["#meters", /Damage[^]*Mage/],
    ["#casts", "auras of Tank"],
    ["#gambits", "every tank"],
    ["#log", "hits"],
  ]) {
    await page.keyboard.press("ArrowRight");
    await waitForText(page, panel, text);
  }
  await page.keyboard.press("k");
  await waitForText(page, "#play", "Pause");
});

test("edited gambits replay the fight, and a mistake is marked in its line", async (t) => {
  const page = await watch(t, "warchief", "?t=5&unit=cleric");
  await page.getByRole("tab", { name: "Gambits" }).click();
  await page.waitForFunction(() => document.getElementById("gambits-text").value.includes("best triage"));
  await page.fill("#gambits-text", "self: health < 1% -> wait\n\nally: helth < 30% -> quick_heal");
  assert.equal(await waitForText(page, "#gambits-errors mark", /./), "helth");
  await waitForText(page, "#gambits-errors", /2\. ally[^]*did you mean `health`/);
  await waitForText(page, "#outcome", outcomeOf("warchief"));

  await page.fill("#gambits-text", "ally: health < 3% -> quick_heal");
  const edited = outcomeOf("warchief", "--set", 'units.cleric.gambits=["ally: health < 3% -> quick_heal"]');
  assert.notEqual(edited, outcomeOf("warchief"));
  await waitForText(page, "#outcome", edited);
  await page.waitForSelector("#gambits-errors li", { state: "detached" });
  await page.getByRole("listitem").filter({ hasText: "cleric: edited gambits" }).getByRole("button").click();
  await waitForText(page, "#outcome", outcomeOf("warchief"));
});

test("the gambit editor takes no typing before it shows a unit", async (t) => {
  const page = await watch(t, "warchief", "?t=5&unit=cleric");
  // The click and the look are in one script, so that the page draws no frame between them.
  const isOpenAndEmpty = await page.getByRole("tab", { name: "Gambits" }).evaluate((tab) => {
    tab.click();
    const field = document.getElementById("gambits-text");
    return field.checkVisibility() && field.value === "";
  });
  assert(!isOpenAndEmpty);
  await waitForText(page, "#gambits-title", "every cleric");
});

test("typed gambits and seeds are kept, whatever is done before the server answers", async (t) => {
  const page = await watch(t, "warchief", "?t=5&unit=cleric");
  const type = async (kind, gambit) => {
    await page.click(`#party .frame >> text=${kind}`);
    await waitForText(page, "#gambits-title", `every ${kind}`);
    await page.fill("#gambits-text", gambit);
    return ["--set", `units.${kind}.gambits=["${gambit}"]`];
  };
  /** Holds back the server's fights while the user acts. */
  const withSlowServer = async (act) => {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    await page.route("**/api/fight", (route) => released.then(() => route.continue()));
    const result = await act();
    release();
    return result;
  };
  await page.getByRole("tab", { name: "Gambits" }).click();

  const edits = await withSlowServer(async () => {
    const asked = page.waitForRequest("**/api/fight");
    const both = [
      ...(await type("cleric", "ally: health < 50% -> quick_heal")),
      ...(await type("mage", "self -> wait")),
    ];
    await asked;
    await page.getByRole("switch", { name: "no-dodge" }).click();
    return both;
  });
  await page.waitForURL(/variant=no-dodge.*gambits=cleric.*gambits=mage/);
  await waitForText(page, "#outcome", outcomeOf("warchief", "--variant", "no-dodge", ...edits));

  await withSlowServer(async () => {
    await type("tank", "self -> wait");
    await page.focus("#encounter");
    await page.selectOption("#encounter", "lich");
  });
  await waitForText(page, "#outcome", outcomeOf("lich"));
  await page.selectOption("#encounter", "warchief");
  await page.waitForURL(/encounter=warchief.*gambits=cleric.*gambits=mage.*gambits=tank/);

  await withSlowServer(async () => {
    await type("tank", "self: health < 1% -> wait");
    await page.fill("#seed", "42");
  });
  await page.waitForURL(/gambits=tank.*health/);
  assert.equal(await page.inputValue("#seed"), "42");
});

test("saving the file reloads the fight, and an error leaves the last good one running", async (t) => {
  const folder = scratchFolder(t);
  holdthreat("init", folder);
  const file = join(folder, "encounter.toml");
  const text = readFileSync(file, "utf8");
  const page = await watch(t, folder);

  writeFileSync(file, text.replace("health = 24000", "health = 9000"));
  const outcome = await waitForText(page, "#outcome", outcomeOf(folder));
  writeFileSync(file, "");
  await waitForText(page, "#error", /is empty/);
  writeFileSync(file, text.replace("health = 24000", "helth = 9000"));
  await waitForText(page, "#error", /helth[^]*did you mean `health`/);
  await page.fill("#scrub", "0");
  await waitForText(page, "#time", /^[1-9]/);
  assert.equal(await page.innerText("#outcome"), outcome);

  writeFileSync(file, text);
  await waitForText(page, "#outcome", outcomeOf("warchief"));
  await page.waitForSelector("#error", { state: "hidden" });
});

test("names that look like markup stay text", async (t) => {
  const file = join(scratchFolder(t), "odd.toml");
  const [hero, boss] = ["<script>", "<img src=x onerror=alert(1)>"];
  writeFileSync(
    file,
    `
    encounter.about = "<b>bold</b>"
    abilities."<i>" = { cooldown = "1s", effects = [{ damage = 60 }] }
    abilities."<u>" = { cast = "1s", effects = [{ heal = 1 }] }
    units."${hero}" = { role = "healer", health = 200, gambits = ["ally: best triage -> '<u>'"] }
    units."${boss}" = { rank = "boss", health = 900, attack = "<i>" }
    teams.__proto__.members = [{ unit = "${hero}", at = [0, 0] }]
    teams.b.members = [{ unit = "${boss}", at = [0, 5] }]
    variants."<script>" = { about = "<script>alert(1)</script>", set = { "encounter.time_limit" = "9s" } }`,
  );
  const page = await watch(t, file, "?t=1.5");
  const scripts = () => page.locator("script, img, #about b, u").count();
  const before = await scripts();
  for (const [where, text] of [
    ["#party", hero],
    ["#threat", boss],
    ["#healer", "<u>"],
    ["#switches", "<script>alert"],
    ["#about", "<b>"],
  ]) {
    await waitForText(page, where, text);
  }
  await page.click("#party .frame");
  for (const [tab, where, text] of [
    ["Why", "#why", boss],
    ["Gambits", "#gambits", hero],
    ["Log", "#log", `${boss}'s <i> hits ${hero}`],
  ]) {
    await page.getByRole("tab", { name: tab }).click();
    await waitForText(page, where, text);
  }
  await page.click("#batch");
  await waitForText(page, "#batch-rows", `${hero} dies`);
  assert.deepEqual([before, await scripts()], [2, 2]);
});

test("a recording plays with its reasons, and a truncated one says so", async (t) => {
  const file = join(scratchFolder(t), "fight.jsonl");
  holdthreat("run", "lich", "--record", file);
  // Remove the content from the recording, to show that playback simulates nothing.
  const text = readFileSync(file, "utf8").replace(/"content":".*/, '"content":"gone"}');
  writeFileSync(file, text);
  const whole = await watch(t, file, "?t=20&unit=lich");
  await waitForText(whole, "#outcome", outcomeOf("lich"));
  await waitForText(whole, "#why", "Last gambit to run");
  await waitForText(whole, "#markers .phase", "wrath");

  writeFileSync(file, text.slice(0, text.length / 2));
  const half = await watch(t, file);
  await waitForText(half, "#error", "cut short");
  await waitForText(half, "#outcome", "Undecided");
});

test("the why panel tells a mechanic in a raider's words", async (t) => {
  const page = await watch(t, "colossus", "?t=28&unit=mage");
  await waitForText(page, "#why-sections", /It spreads for shard, \d+ m from the nearest ally/);
});

test("a wipe, a drop in threat and a heal are explained, and Compare lists only the heroes who are there", async (t) => {
  const file = join(scratchFolder(t), "ogre.toml");
  writeFileSync(
    file,
    `teams.party.members = [{ unit = "tank", at = [0, 0] }, { unit = "healer", at = [0, -2] }]
    teams.foes.members = [{ unit = "ogre", at = [0, 2] }]
    units.tank = { role = "tank", health = 1000, attack = "poke", gambits = [] }
    units.healer = { role = "healer", health = 1000, gambits = ["ally: lowest health, health < 100% -> mend"] }
    abilities.poke = { range = "melee", cooldown = "1h", effects = [{ damage = 600 }] }
    abilities.mend = { cast = "1s", effects = [{ heal = 300 }] }
    abilities.shove.effects = [{ damage = 200 }, { scale_threat = "50%" }]
    abilities.doom = { target = "self", area = { circle = 60 }, effects = [{ damage = 5000 }] }
    variants.alone.set."teams.party.members" = [{ unit = "tank", at = [0, 0] }]
    [units.ogre]
    rank = "boss"
    health = 1000
    speed = 0
    gambits = ["target: time > 4s and time < 4.5s -> shove"]
    triggers = [{ after = "3s", effects = [{ heal = 300, on = "self" }] }, { after = "20s", every = "1s", effects = [{ cast = "doom" }] }]`,
  );
  const page = await watch(t, file, "?t=5.5&unit=ogre");
  await waitForText(page, "#loss", "2 of 2 died to Doom, the enrage. Ogre had 70% left, having healed from 40%.");
  await waitForText(page, "#why", "by ogre's shove");
  await page.selectOption("#why-unit", "healer");
  assert.doesNotMatch(await waitForText(page, "#why", "casts mend on tank"), /triage/);
  await page.click("#outcome");
  await waitForText(page, "#why", "its enrage casts doom");

  await page.getByRole("switch", { name: "alone" }).check();
  await waitForText(page, "#loss", "1 of 1");
  await page.click("#batch");
  assert.doesNotMatch(await waitForText(page, "#batch-rows", "tank dies"), /healer/);
});

test("edits, the seed and the switches outlast a rename, a reload and a visit to another encounter", async (t) => {
  const folder = scratchFolder(t);
  holdthreat("init", folder);
  const file = join(folder, "encounter.toml");
  const page = await watch(t, folder, "?seed=7&variant=no-dodge&t=5&unit=cleric");
  const assertKept = async () => {
    await waitForText(page, "li", "cleric: edited gambits");
    assert.equal(await page.inputValue("#seed"), "7");
    assert(await page.getByRole("switch", { name: "no-dodge" }).isChecked());
  };
  await page.getByRole("tab", { name: "Gambits" }).click();
  await page.fill("#gambits-text", "ally: health < 50% -> quick_heal");
  await page.waitForURL(/quick_heal/);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.click("#gambits-copy");
  await waitForText(page, "#gambits-copy", "Copied");
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^\[units.cleric]\ngambits = \[/);

  const own = await page.inputValue("#encounter");
  await page.selectOption("#encounter", "lich");
  await waitForText(page, "#outcome", outcomeOf("lich", "--seed", "7"));
  await page.selectOption("#encounter", own);
  await assertKept();

  writeFileSync(file, readFileSync(file, "utf8").replaceAll("quick_heal", "fast_heal"));
  await waitForText(page, "#error", /no longer fit[^]*quick_heal/);
  await page.waitForURL(/quick_heal/);
  await page.reload();
  await waitForText(page, "#error", "no longer fit");
  await assertKept();
});

test("a save on the last frame stays there, the log reaches the first line, and Compare takes the latest click", async (t) => {
  const folder = scratchFolder(t);
  holdthreat("init", folder);
  const file = join(folder, "encounter.toml");
  const page = await watch(t, folder, "?t=999");
  writeFileSync(file, readFileSync(file, "utf8").replace("health = 24000", "health = 20000"));
  const [, seconds] = / at (\d+)/.exec(await waitForText(page, "#outcome", outcomeOf(folder)));
  await waitForText(page, "#time", new RegExp(`^${seconds}`));

  await page.getByRole("tab", { name: "Log" }).click();
  await page.waitForFunction(() => {
    const lines = document.getElementById("log-lines");
    lines.scrollTop = lines.scrollHeight;
    return /^0\.\d/.test(lines.lastElementChild?.textContent);
  });

  await page.click("#batch");
  await page.getByRole("switch", { name: "no-dodge" }).check();
  await waitForText(page, "#outcome", outcomeOf(folder, "--variant", "no-dodge"));
  await page.click("#batch");
  await waitForText(page, "#batch-title", "no-dodge");
  await waitForText(page, "#batch-rows", "Timeouts");
});

test("a copied address opens at the step that was on screen", async (t) => {
  const page = await watch(t, "warchief");
  await waitForText(page, "#time", /^[1-9]/);
  await page.click("#play");
  await page.waitForTimeout(1500);
  const address = page.url();
  await page.reload();
  await page.waitForSelector("body[aria-busy=false]");
  await page.waitForTimeout(1500);
  assert.equal(page.url(), address);
  assert.equal(Math.round(1000 * new URL(address).searchParams.get("t")) % 30, 0);
});

test("in a raid, a tank's frame shows its stacks, and no text in the arena covers another", async (t) => {
  const page = await watch(t, "dragon", "?t=163.5");
  await waitForText(page, "#party.raid .frame", /Warrior \d.*×\d/);
  for (const ms of ["30000", "70020", "163500"]) {
    await page.fill("#scrub", ms);
    const texts = await page.evaluate(async () => {
      const [ctx, texts] = [document.getElementById("arena").getContext("2d"), []];
      await new Promise(requestAnimationFrame);
      ctx.fillText = (text, x, y) => texts.push({ text, x, y, width: ctx.measureText(text).width });
      await new Promise(requestAnimationFrame);
      delete ctx.fillText;
      // A single letter is the glyph on a unit's icon.
      return texts.filter(({ text }) => text.length > 1);
    });
    assert(texts.length > 3);
    const overlap = (a, b) => a !== b && Math.abs(a.y - b.y) < 10 && Math.abs(a.x - b.x) < (a.width + b.width) / 2;
    assert.deepEqual(
      texts.filter((one) => texts.some((other) => overlap(one, other))),
      [],
    );
  }
});

test("the ground that a pillar shelters from the lich's nova is not red", async (t) => {
  const page = await watch(t, "lich", "?t=80");
  await waitForText(page, "#enemies", "Frost Nova");
  const share = await page.evaluate(() => {
    const arena = document.getElementById("arena");
    const { data } = arena.getContext("2d").getImageData(0, 0, arena.width, arena.height);
    let green = 0;
    for (let at = 0; at < data.length; at += 4)
      if (data[at + 1] > data[at] + 20 && data[at + 1] >= data[at + 2] - 4) green++;
    return (4 * green) / data.length;
  });
  assert(share > 0.05 && share < 0.6, `${share}`);
});
