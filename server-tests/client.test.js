// Tests of the JavaScript client as its users get it, and of the webhook.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { defer, scratchFolder } from "../browser-tests/harness.js";
import { Client, distance } from "../crates/server/web/client/index.js";
import { eventually, startServer, zap, zoneFile } from "./harness.js";

const ROOT = join(import.meta.dirname, "..");

test("the README's example passes the type checker and runs, from the packed file", async (test) => {
  const folder = scratchFolder(test);
  const run = (program, ...args) => execFileSync(program, args, { cwd: folder, encoding: "utf8" });
  const server = await startServer(test, ["--world", "vale", "--store", join(folder, "db"), "--port", 0]);
  const packed = join(ROOT, "target", run(join(ROOT, "crates/server/pack-client")).trim());
  run("npm", "install", "--offline", "--no-audit", "--no-fund", "--prefix", folder, packed);
  const example = /```js\n(.*?)```/s.exec(readFileSync(join(ROOT, "crates/server/web/client/README.md"), "utf8"))[1];
  writeFileSync(join(folder, "example.mjs"), example.replace("ws://127.0.0.1:7878/ws", server.url));
  writeFileSync(join(folder, "wrong.mjs"), example.replace(`do: "travel"`, `do: "trevel"`));
  const check = (file) =>
    run(join(ROOT, "node_modules/.bin/tsc"), ..."--noEmit --strict --checkJs --module nodenext".split(" "), file);
  check("example.mjs");
  assert.throws(
    () => check("wrong.mjs"),
    ({ stdout }) => stdout.includes("trevel"),
  );
  assert.match(
    run(process.execPath, ...process.execArgv.filter((flag) => flag.includes("websocket")), "example.mjs"),
    /barrow/,
  );
});

test("the client predicts its own walk, shows another's late and smoothly, and resumes from a ticket", async (test) => {
  const server = await startServer(test, [
    "--world",
    zoneFile(test, "east"),
    "--store",
    join(scratchFolder(test), "db"),
    "--port",
    0,
  ]);
  const [ash, elm] = ["Ash", "Elm"].map(
    (character) => new Client(server.url, { room: "east", character, token: async () => character }),
  );
  defer(test, () => [ash, elm].forEach((client) => client.leave()));
  await Promise.all([ash.connect(), elm.connect()]);
  await eventually(() => elm.view().units.has("Ash"));
  const [start, seen, confirmed] = [ash.state.me.at, new Set(), new Set()];
  ash.heading = 0;
  await eventually(() => {
    const [own, other] = [ash, elm].map((client) => client.view().units.get("Ash").at[0]);
    assert(own >= other - 0.05);
    seen.add(other);
    confirmed.add(elm.state.units.get("Ash").at[0]);
    return own > start[0] + 8;
  });
  assert(seen.size > confirmed.size, "there must be positions between the server's");
  ash.heading = null;
  await eventually(() => distance(ash.view().units.get("Ash").at, elm.view().units.get("Ash").at) < 0.05);

  const { url, join: stored } = JSON.parse(JSON.stringify(ash.ticket));
  const again = await new Client(url, { ...stored, token: "Ash" }).connect();
  defer(test, () => again.leave());
  await eventually(() => ash.status.reason === "replaced");
  assert.equal((await ash.send({ do: "stop" })).refusal, "disconnected");
  assert(again.state.me.at[0] > start[0] + 7);
});

test("a result goes to the log, and signed to the webhook until that takes it", async (test) => {
  const posts = [];
  const backend = createServer(async (request, response) => {
    posts.push([await text(request), request.headers["holdthreat-signature"]]);
    response.writeHead(posts.length === 1 ? 503 : 204).end();
  }).listen(0, "127.0.0.1");
  defer(test, () => backend.close().closeAllConnections());
  await once(backend, "listening");
  const args = [
    "warchief",
    "--set",
    "units.warchief.health=300",
    "--port",
    0,
    "--webhook",
    `http://127.0.0.1:${backend.address().port}/`,
  ];
  const server = await startServer(test, args, { HOLDTHREAT_WEBHOOK_SECRET: "secret" });
  const client = await new Client(server.url, { room: "a", seat: "mage", name: "Ash" }).connect();
  defer(test, () => client.leave());
  await client.send({ do: "ready", on: true });
  await eventually(() => client.state.room.state === "win");
  await server.stop("SIGTERM");

  const [body, signature] = posts[0];
  assert.deepEqual(posts, [posts[0], posts[0]]);
  assert.equal(signature, `sha256=${createHmac("sha256", "secret").update(body).digest("hex")}`);
  const { outcome, heroes } = JSON.parse(body);
  assert.deepEqual([outcome, heroes.reduce((sum, hero) => sum + hero.damage, 0)], ["win", 300]);
  assert.deepEqual(
    heroes.filter((hero) => hero.player).map(({ unit, player }) => [unit, player]),
    [["mage", "Ash"]],
  );
  assert(server.log.some((line) => JSON.parse(line).result === body));
});

test("10,000 results wait for a webhook that hangs, and any more are only logged", async (test) => {
  const backend = createServer().listen(0, "127.0.0.1");
  defer(test, () => backend.close().closeAllConnections());
  await once(backend, "listening");
  const settings = ["units.rat.rank=boss", "teams.wild.members.0.count=250", "abilities.zap.area.circle=100"];
  const server = await startServer(test, [
    ...["--world", zoneFile(test, "east"), "--store", join(scratchFolder(test), "characters.db"), "--port", 0],
    ...["--webhook", `http://127.0.0.1:${backend.address().port}/`],
    ...settings.flatMap((setting) => ["--set", setting]),
  ]);
  const ash = await new Client(server.url, { room: "east", character: "Ash", token: "secret" }).connect();
  defer(test, () => ash.leave());
  const count = (words) => server.log.filter((line) => line.includes(words)).length;
  await eventually(async () => (await zap(ash), count("too far behind")), 60);
  await server.stop("SIGKILL");
  const first = server.log.findIndex((line) => line.includes("too far behind"));
  // One result is being posted, and the last is the one that is refused.
  assert.equal(server.log.slice(0, first).filter((line) => line.includes("fight ended")).length, 1 + 10_000 + 1);
});
