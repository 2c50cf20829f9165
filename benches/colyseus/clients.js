// Load-test clients for server.js. They send as often as `holdthreat bots` does, and print what they received.

import { Client } from "@colyseus/sdk";

const SEND_INTERVAL_MS = 503;
const [port, count, seconds] = process.argv.slice(2).map(Number);
const tally = { connected: 0, dropped: 0, frames: 0 };

for (let number = 0; number < count; number++) {
  const room = await new Client(`http://127.0.0.1:${port}`).joinOrCreate("field");
  tally.connected++;
  room.onStateChange(() => tally.frames++);
  room.onLeave(() => tally.dropped++);
  setInterval(() => room.send("move", { heading: Math.random() * 6.28 }), SEND_INTERVAL_MS);
}
console.error("ready");
tally.frames = 0;
setTimeout(() => {
  console.log(JSON.stringify(tally));
  process.exit();
}, seconds * 1000);
