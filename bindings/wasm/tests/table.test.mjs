import assert from "node:assert/strict";
import test from "node:test";

import { ThreatTable } from "../pkg/node.js";

test("a lone table takes the game's own ids, and a ranged attacker pulls at 130%", () => {
  const table = new ThreatTable();
  const around = [
    { id: "tank", distance: 2 },
    { id: 7, distance: 20 },
  ];
  table.damage("tank", 40, 2.5);
  assert.deepEqual(table.choose(around), { target: "tank", reason: "highest", switched: true });
  table.damage(7, 117);
  assert.equal(table.choose(around).target, "tank");
  assert.equal(table.meter(7, around).toFixed(2), "0.90");
  table.damage(7, 20);
  assert.deepEqual(table.choose(around), { target: 7, reason: "overtaken", switched: true });

  table.remove(7);
  table.add("late", 1);
  assert.equal(table.choose([...around, { id: "late", distance: 1 }]).target, "tank");
  assert.deepEqual(
    table.entries().map(({ id, threat }) => [id, threat]),
    [
      ["tank", 100],
      ["late", 1],
    ],
  );
});

test("a table names what is wrong with an argument", () => {
  const table = new ThreatTable();
  assert.throws(() => new ThreatTable("clasic"), /no model `clasic`/);
  assert.throws(() => table.set("switch.margin", 1), /no rule/);
  assert.throws(() => table.damage({}, 1), /a string or a number/);
  assert.throws(() => table.damage("tank", NaN), { code: "bad_value" });
  assert.throws(() => table.choose([{ id: 1, distance: 1, helth: 1 }]), /helth/);
});
