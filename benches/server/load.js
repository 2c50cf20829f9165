// Runs a server and its bots on this machine, and prints their results with the server's CPU and memory. Needs Linux.
//
//   cargo build --release && node benches/server/load.js zone|raid|rooms [SECONDS]

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";

const program = process.env.HOLDTHREAT ?? join(import.meta.dirname, "../../target/release/holdthreat");
const [name, seconds = "60"] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "holdthreat-"));

/** The arguments of `serve`, and of `bots`, for each load. @type {Record<string, string[][]>} */
const LOADS = {
  zone: [
    ["--world", "vale"],
    ["--clients", "1000", "--room", "vale", "--seats", "tank,healer,rogue,mage,summoner"],
  ],
  raid: [[join(import.meta.dirname, "raid-200.toml")], ["--clients", "200", "--per-room", "200"]],
  rooms: [["warchief"], ["--clients", "2000"]],
};

const [serve, load] = LOADS[name];
const server = spawn(program, ["serve", "--port", "0", ...serve], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
const url = /http:\S+/.exec(await once(server.stdout, "data"))[0];
const stat = () => readFileSync(`/proc/${server.pid}/stat`, "utf8").split(") ")[1].split(" ").map(Number);
const cpuSeconds = () => (stat()[11] + stat()[12]) / 100;

const [megabytes, started, cpuBefore] = [[], performance.now(), cpuSeconds()];
const sampling = setInterval(() => megabytes.push(Math.round((stat()[21] * 4096) / 1e6)), (seconds * 1000) / 6);
const bots = spawn(program, ["bots", "--url", url, "--seconds", seconds, "--json", ...load]);
const report = JSON.parse(await text(bots.stdout));
const cores = Number(((cpuSeconds() - cpuBefore) / ((performance.now() - started) / 1000)).toFixed(2));
console.log(JSON.stringify({ ...report, server_cores: cores, server_megabytes: megabytes }));
clearInterval(sampling);
server.kill();
await once(server, "exit");
rmSync(folder, { recursive: true });
