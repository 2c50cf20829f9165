// Everything: plays each bundled encounter, and prints the hash of how it ends.
import { Content, World } from "../pkg/node.js";

for (const name of Content.bundledNames()) {
  const content = Content.bundled(name);
  for (const seed of [1, 2, 3]) {
    const world = new World(content, { seed });
    while (!world.outcome) world.step();
    console.log(name, `${seed}`, world.stateHash());
    world.free();
  }
}
