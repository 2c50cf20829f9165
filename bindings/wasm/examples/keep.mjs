// The rules with the game's own level and movement: an ogre cannot cross a moat that only JavaScript knows of.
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

/** Plays some frames of 20 ms, and returns the gold that was dropped. @param {number} frames */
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

// A designer makes the ogre weaker, and the fight goes on under the new numbers.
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
