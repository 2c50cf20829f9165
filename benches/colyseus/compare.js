// Compares the server CPU time per client of holdthreat and Colyseus, in interleaved runs. Needs Linux, for /proc.
//
//   cargo build --profile dist && cd benches/colyseus && npm ci && node compare.js [CLIENTS] [ROUNDS]

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const [clients = 1000, rounds = 5] = process.argv.slice(2).map(Number);
/** The warm-up lets the JIT and the fights settle before CPU time is measured. */
const [WARM_UP_SECONDS, MEASURE_SECONDS, PORT] = [6, 15, "7979"];
const TOTAL_SECONDS = WARM_UP_SECONDS + MEASURE_SECONDS + 1;
const here = (file) => join(import.meta.dirname, file);
const holdthreat = here("../../target/dist/holdthreat");

/** The user and system time of a process, in seconds. */
function cpuSeconds({ pid }) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

/** Runs a server and its clients, and returns the CPU microseconds and the frames per client per second. */
async function measure(serve, load, waitForClients) {
  const env = { ...process.env, NODE_ENV: "production" };
  const server = spawn(serve[0], serve.slice(1), { env, stdio: ["ignore", "pipe", "ignore"] });
  try {
    await once(server.stdout, "data");
    const players = spawn(load[0], load.slice(1));
    const report = text(players.stdout);
    await waitForClients(players);
    await sleep(WARM_UP_SECONDS * 1000);
    const before = cpuSeconds(server);
    await sleep(MEASURE_SECONDS * 1000);
    const used = cpuSeconds(server) - before;
    const { connected, dropped, frames } = JSON.parse(await report);
    assert.deepEqual([connected, dropped], [clients, 0]);
    return { micros: (used * 1e6) / MEASURE_SECONDS / clients, frames: frames / TOTAL_SECONDS / clients };
  } finally {
    server.kill("SIGKILL");
    await once(server, "exit");
  }
}

const sides = {
  holdthreat: () =>
    measure(
      [holdthreat, "serve", "warchief", "--port", PORT],
      [holdthreat, "bots", "--url", `127.0.0.1:${PORT}`, "--clients", clients, "--seconds", TOTAL_SECONDS, "--json"],
      () => sleep(clients),
    ),
  colyseus: () =>
    measure(
      [process.execPath, here("server.js"), PORT],
      [process.execPath, here("clients.js"), PORT, clients, TOTAL_SECONDS],
      (players) => once(players.stderr, "data"),
    ),
};

const results = { holdthreat: [], colyseus: [] };
for (let round = 0; round < rounds; round++) {
  for (const [name, run] of Object.entries(sides)) {
    const { micros, frames } = await run();
    results[name].push(micros);
    console.log(`${name}: ${micros.toFixed(0)} µs of CPU and ${frames.toFixed(1)} frames, a client and second`);
  }
}
const [ours, theirs] = Object.values(results).map((all) => all.sort((a, b) => a - b)[all.length >> 1]);
console.log(`Medians: ${ours.toFixed(0)} against ${theirs.toFixed(0)} µs, a ratio of ${(ours / theirs).toFixed(2)}`);
