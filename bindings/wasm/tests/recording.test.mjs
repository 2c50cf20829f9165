import assert from "node:assert/strict";
import test from "node:test";

import { Content, World } from "../pkg/node.js";

test("a recorded world returns the same events and changed units as one that is not", () => {
  const [plain, recorded] = [false, true].map((records) => {
    const world = new World(Content.bundled("warchief"), { seed: 3 });
    world.setLevel({ sees: (from, to) => from[0] < 5 === to[0] < 5 });
    world.despawn("mage");
    if (records) world.startRecording("a test");
    const calls = [0, 7, 1234, 20_000].map((ms) => [world.advance(ms), world.changedUnits()]);
    return [calls, world.step(), world.stateHash()];
  });
  assert.deepEqual(recorded, plain);
  assert.ok(plain[0][0][0].some(({ event, unit }) => event === "despawned" && unit === "mage"));
});

test("the changed units are those of the whole call, and leave out the idle", () => {
  const content = `[encounter]\nstart = "idle"\n[units.cow]\nhealth = 9\n[teams.herd]`;
  const world = new World(Content.parse(content), { empty: true });
  const [hurt] = [0, 1].map((x) => world.spawn("cow", "herd", [x, 0]));
  world.advance(10_000);
  world.setHealth(hurt, 0);
  world.advance(10_000);
  assert.deepEqual(world.changedUnits(), [hurt]);
});
