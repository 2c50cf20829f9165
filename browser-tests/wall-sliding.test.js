// Tests of where a held key takes the player near a wall.

import assert from "node:assert/strict";
import { test } from "node:test";
import { slideAlongWalls } from "../crates/server/web/client/wall-sliding.js";

/** An arena with one long wall, along x = 0. */
const stage = {
  bounds: [
    [-50, -50],
    [50, 50],
  ],
  obstacles: [{ from: [0, -40], to: [0, 40], radius: 0, pit: false }],
};

test("a walk straight at a wall stops before it, with no step aside", () => {
  for (let centimetres = 40; centimetres < 300; centimetres++) {
    const [x, y] = slideAlongWalls(stage, [], [-centimetres / 100, 0], 0, 4.2);
    assert(x > -0.501 && x < -0.399 && y === 0, `from ${centimetres} cm it ends at ${x}, ${y}`);
  }
});

test("a walk at a slant slides along the wall, even when slowed", () => {
  for (const angle of [0.5, Math.PI / 4, 1.3, -0.5, -Math.PI / 4, -1.3]) {
    for (const length of [0.7, 4.2]) {
      const [x, y] = slideAlongWalls(stage, [], [-0.4, 0], angle, length);
      assert(x < -0.399 && y * Math.sign(angle) > 0.75 * length, `at ${angle} it ends at ${x}, ${y}`);
    }
  }
});
