// Runs combat with the game's own level and movement. An ogre cannot reach a ranger across a moat that exists
// only in this script, until the bridge is lowered.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { Content, World } from "../pkg/node.js";

const text = readFileSync(new URL("../../content/keep.toml", import.meta.url), "utf8");
let world = new World(Content.parse(text), { seed: 7, hosted: true, empty: true });

let bridgeIsDown = false;
/** @type {import("../pkg/holdthreat.js").Level} */
const level = { reaches: (from, to) => bridgeIsDown || from[0] < 0 === to[0] < 0 };
world.setLevel(level);

const ranger = world.spawn("ranger", "party", [-6, 0]);
const ogre = world.spawn("ogre", "garrison", [6, 0]);

/** Runs a number of 20 ms frames, and returns the gold that was dropped. @param {number} frames */
function play(frames) {
  let gold = 0;
  for (let frame = 0; frame < frames; frame++) {
    for (const event of world.advance(20)) {
      if (event.event === "damage") console.log(`${event.source} hits ${event.target} for ${event.amount}`);
      if (event.event === "thrown") world.setPosition(event.unit, event.point);
      if (event.event === "host_effect") gold += event.amount;
    }
    for (const { unit, from, to, speed } of world.walks()) {
      const [east, north] = [to[0] - from[0], to[1] - from[1]];
      const share = Math.min(1, (speed * 0.02) / Math.hypot(east, north));
      world.setPosition(unit, [from[0] + east * share, from[1] + north * share]);
    }
  }
  return gold;
}

play(100);
assert.deepEqual([world.unit(ogre).foes, world.unit(ogre).at], [[ranger], [6, 0]]);
assert.throws(() => world.command(ranger, { do: "cast", ability: "arrow", target: ranger }), { code: "wrong_target" });

// Simulate a content edit in mid-fight: halve the ogre's health, and migrate a save to the new content.
world = World.loadInto(world.save(), Content.parse(text.replace("health = 400", "health = 200")));
world.setLevel(level);
assert.deepEqual([world.unit(ogre).max_health, world.dropped], [200, []]);

bridgeIsDown = true;
world.setVariable("night", 1);
let gold = 0;
while (world.unit(ogre).health > 0) {
  world.command(ranger, { do: "cast", ability: "arrow", target: ogre });
  gold += play(100);
}
console.log(`the ogre drops ${gold} gold`);
assert.ok(gold === 25 && world.unit(ranger).health < 900);

world.despawn(ogre);
play(10);
assert.throws(() => world.unit(ogre), { code: "unknown_unit" });
