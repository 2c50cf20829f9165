import assert from "node:assert/strict";
import test from "node:test";

import { Content, World } from "../pkg/node.js";

const warchief = () => new World(Content.bundled("warchief"));

test("fractions of a millisecond add up", () => {
  const world = warchief();
  for (let frame = 0; frame < 1440; frame++) world.advance(1000 / 144);
  assert.ok(Math.abs(world.now - 10_000) <= 1);
});

test("a bad argument is named, and harms nothing", () => {
  const world = warchief();
  assert.throws(() => world.advance(NaN), { code: "bad_value" });
  assert.throws(() => world.spawn("archr", "warband", [0, 0]), /no kind of unit `archr`/);
  assert.throws(() => world.setPosition("mage", [1]), /two or three numbers/);
  assert.throws(() => world.unit(3), /expected a string/);
  assert.throws(() => World.load(world.save().slice(0, 500)), { code: "bad_save" });
  assert.throws(() => Content.parse("[units.wolf]\nhelth = 1"), { code: "bad_content" });
  assert.equal(world.stateHash(), warchief().stateHash());
});

test("what a level throws comes out of the call, and no event is lost", () => {
  const world = warchief();
  world.setLevel({ sees: () => assert.fail("no level yet") });
  assert.throws(() => world.advance(3000), /no level yet/);
  world.setLevel(null);
  assert.equal(world.step().filter((event) => event.event === "spawned").length, 6);
});

test("a misspelt command is refused, and does nothing", () => {
  const world = warchief();
  assert.throws(() => world.command("mage", { do: "csat", ability: "fireball" }), /no operation `csat`/);
  assert.throws(() => world.command("mage", { do: "target", targte: "warchief" }), /no argument `targte`/);
  assert.equal(world.stateHash(), warchief().stateHash());
  world.command("mage", { seq: 1, do: "target", target: "warchief" });
});

test("a bad call is named", () => {
  const world = warchief();
  assert.throws(() => world.call({ call: "fly" }), /no operation `fly`/);
  assert.throws(() => world.call({ call: "heal", unit: "mag", amount: 1 }), { code: "unknown_unit" });
  assert.throws(() => world.call({ call: "position", unit: "mage", point: [NaN, 0] }), { code: "bad_value" });
  assert.throws(() => world.finishRecording(), /nothing is being recorded/);
  world.step();
  assert.throws(() => world.startRecording("too late"), /before its world's first step/);
});
