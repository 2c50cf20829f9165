// A small RPG session: a hero grows, fights in a party, travels, and logs out and in after a patch.
// Usage: node rpg.mjs rpg.toml
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { Content, World } from "../pkg/node.js";

// A real game keeps its key out of its source, and away from its players.
const key = "an example key, which is no secret";
const unit = "Hero";
const toml = readFileSync(process.argv[2], "utf8");
const content = Content.parse(toml);

/** Moves the hero between worlds, signed as for storage. @param {World} from @param {World} to */
function travel(from, to) {
  const stored = from.ask({ ask: "export", unit, key });
  from.call({ call: "log_out", unit });
  assert.throws(() => to.ask({ ask: "character", character: stored, key: "another" }), { code: "bad_save" });
  const { character, dropped } = to.ask({ ask: "character", character: stored, key });
  assert.deepEqual(dropped, []);
  to.call({ call: "import", character, team: "party", at: [0, 0] });
}

const forest = new World(content, { seed: 1 });
const alone = forest.addTeam("people");
forest.call({ call: "rename", unit: forest.spawn("mage", alone, [0, 0]), name: unit });
forest.call({ call: "level", unit, to: 5 });
forest.call({ call: "equip", unit, name: "Staff of Embers", like: ["staff", "of_embers"], add: { might: 5 } });
forest.call({ call: "talent", unit, name: "quick_bolts" });
forest.call({ call: "learn", unit, ability: "kindle" });
forest.call({ call: "join_team", unit, team: "party" });
forest.call({ call: "remove_team", team: alone });

const target = forest.call({ call: "spawn", kind: "wolf", team: "den", at: [0, 12], unit_level: 5 });
/** @type {string[]} */
let credited = [];
while (credited.length === 0 && forest.now < 60_000) {
  if (forest.ask({ ask: "can_cast", unit, ability: "firebolt", target }).can) {
    forest.command(unit, { do: "cast", ability: "firebolt", target });
  }
  credited = forest.step().flatMap((event) => (event.event === "credited" ? [event.to] : []));
}
assert.deepEqual(credited.sort(), ["Hero", "guard", "seer"]);
forest.advance(3000);

const tooltip = forest.ask({ ask: "tooltip", unit, ability: "firebolt" });
console.log(`Firebolt, ${tooltip.cast_ms} ms for ${tooltip.costs.mana} mana: ${tooltip.description}`);
assert.equal(tooltip.cast_ms, 2400);

forest.command(unit, { do: "cast", ability: "kindle" });
forest.advance(10_000);
const town = new World(content, { seed: 2, empty: true });
travel(forest, town);
town.advance(5000);
// Logging out and in within one step keeps the hero's name.
travel(town, town);
town.step();

const nextDay = new World(Content.parse(toml.replace("might = 10", "might = 30")), { seed: 3, empty: true });
travel(town, nextDay);
assert.equal(nextDay.ask({ ask: "can_cast", unit, ability: "kindle" }).refusal, "cooldown");
assert.equal(nextDay.ask({ ask: "sheet", unit }).stats.might, 132);

// A running world can take edited content too. Here the patch is rolled back.
nextDay.reload(content);
assert.equal(nextDay.ask({ ask: "sheet", unit }).stats.might, 108);
console.log("the hero came through two worlds and a patch");
