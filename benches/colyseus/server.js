// The Colyseus server of the benchmark. Its rooms only move units: as many as the warchief fight starts with.

import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const [UNITS, SEATS, STEP_MS, SYNC_MS, SPEED] = [6, 5, 30, 90, 4.5];

const Unit = schema({ x: t.float32(), y: t.float32() }, "Unit");
const State = schema({ units: t.array(Unit) }, "State");

class Field extends Room {
  maxClients = SEATS;

  onCreate() {
    this.state = new State();
    this.patchRate = SYNC_MS;
    const headings = Array.from({ length: UNITS }, (_, index) => index);
    for (const x of headings) this.state.units.push(Object.assign(new Unit(), { x, y: 0 }));
    this.onMessage("move", (client, { heading }) => (headings[this.clients.indexOf(client)] = heading));
    this.setTimestep((elapsed) => {
      this.state.units.forEach((unit, index) => {
        unit.x += (Math.cos(headings[index]) * SPEED * elapsed) / 1000;
        unit.y += (Math.sin(headings[index]) * SPEED * elapsed) / 1000;
      });
    }, STEP_MS);
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("field", Field);
await server.listen(Number(process.argv[2]), "127.0.0.1");
console.log("ready");
