// Records a fight that the game changes as it runs. `holdthreat watch`, `why` and `verify` read the file.
// Usage: node record.mjs fight.jsonl
import { writeFileSync } from "node:fs";

import { Content, World } from "../pkg/node.js";

const world = new World(Content.bundled("warchief"), { seed: 7 });
world.setLevel({ sees: (from, to) => from[1] < 12 === to[1] < 12 });
world.startRecording("an ambush");

world.advance(1616);
// `call` runs any operation, whether or not it has a method of its own.
const archer = world.call({ call: "spawn", kind: "archer", team: "warband", at: [5, 5] });
world.advance(1616);
world.call({ call: "facing", unit: "mage", facing: 90 });
if (archer) world.despawn(archer);
for (let frame = 0; frame < 300; frame++) world.advance(1000 / 60);

writeFileSync(process.argv[2], world.finishRecording());
