// Helpers for the tests that run the release build of holdthreat as processes, with a real PostgreSQL.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, copyFileSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { defer, freePort, PROGRAM, scratchFolder } from "../browser-tests/harness.js";

/** Waits until `holds` gives something, and returns that. */
export async function eventually(holds, seconds = 40) {
  for (const end = Date.now() + 1000 * seconds; Date.now() < end; await sleep(25)) {
    const result = await holds();
    if (result) return result;
  }
  assert.fail(`it never came to hold: ${holds}`);
}

/** Copies the test zone under a name, and returns the file. */
export function zoneFile(test, name) {
  const file = join(scratchFolder(test), `${name}.toml`);
  copyFileSync(join(import.meta.dirname, "world.toml"), file);
  return file;
}

/** Starts `holdthreat serve`, which is killed when the test ends. It is rejected with the output if that fails. */
export async function startServer(test, args, env = {}) {
  const child = spawn(PROGRAM, ["serve", ...args.map(String)], { env: { ...process.env, ...env } });
  const [log, exited] = [[], once(child, "close")];
  createInterface(child.stderr).on("line", (line) => log.push(line));
  const stop = (signal) => (child.kill(signal), exited);
  defer(test, () => stop("SIGKILL"));
  const printed = await Promise.race([once(child.stdout, "data"), exited]);
  const page = /http:\S+/.exec(printed)?.[0] ?? assert.fail(log.join("\n"));
  const get = (route) => fetch(page + route);
  const metric = async (name) =>
    Number(new RegExp(`^holdthreat_${name} (.*)`, "m").exec(await (await get("metrics")).text())[1]);
  return { url: `${page.replace("http", "ws")}ws`, child, log, stop, get, metric };
}

/** Starts a PostgreSQL of the test's own. Its programs are those of Debian's package, or else on the PATH. */
export async function startPostgres(test) {
  const [debian, isRoot, port] = ["/usr/lib/postgresql", process.getuid() === 0, await freePort()];
  const programs = existsSync(debian) ? join(debian, readdirSync(debian).sort().at(-1), "bin") : "";
  // PostgreSQL refuses to run as root.
  const run = (program, ...args) => {
    const line = [
      ...(isRoot ? ["runuser", "-u", "nobody", "--"] : []),
      program === "openssl" ? program : join(programs, program),
      ...args,
    ];
    return execFileSync(line[0], line.slice(1), { cwd: folder, encoding: "utf8", stdio: "pipe" });
  };
  let isRunning = false;
  const postgres = {
    port,
    run,
    url: `postgres://test@127.0.0.1:${port}/postgres`,
    start(options = "") {
      run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", `-p ${port} -h 127.0.0.1 -k '' ${options}`);
      isRunning = true;
    },
    /** Stops it as a crash would. */
    stop() {
      if (isRunning) run("pg_ctl", "stop", "-D", "data", "-m", "immediate");
      isRunning = false;
    },
    query: (sql) => run("psql", "-XAt", "-c", sql, postgres.url).trim(),
  };
  const folder = (postgres.folder = scratchFolder(test));
  defer(test, postgres.stop);
  chmodSync(folder, 0o777);
  run("initdb", "-D", "data", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-sync");
  postgres.start();
  return postgres;
}

/** Casts at a living rat, and returns the answer. */
export function zap(client) {
  const rats = [...client.state.units.values()].filter((unit) => unit.kind === "rat" && unit.health > 0);
  return client.send({ do: "cast", ability: "zap", target: rats[Math.floor(Math.random() * rats.length)]?.name });
}
