// Lets the engine play each bundled encounter to its end on three seeds, and prints the final state hashes.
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
