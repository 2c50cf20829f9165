// Tests of stored characters on a real PostgreSQL: outages, a server that hangs, TLS and bad settings.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { defer } from "../browser-tests/harness.js";
import { Client, listCharacters } from "../crates/server/web/client/index.js";
import { eventually, startPostgres, startServer, zap, zoneFile } from "./harness.js";

const serve = (test, zone, store, more = [], env = {}) =>
  startServer(test, ["--world", zoneFile(test, zone), "--store", store, "--port", 0, ...more], env);

function enter(test, server, room, character = "Ash") {
  const client = new Client(server.url, { room, character, token: "secret" });
  defer(test, () => client.leave());
  return client.connect();
}

async function gainLevel(client) {
  const { level } = client.state.sheet;
  await zap(client);
  return eventually(() => client.state.sheet.level > level && client.state.sheet.level);
}

test("play goes on through a short outage, and a long one ends it with nothing lost", async (test) => {
  const postgres = await startPostgres(test);
  const server = await serve(test, "east", postgres.url, ["--lease-seconds", 8]);
  const ash = await enter(test, server, "east");
  const storedLevel = () => Number(postgres.query("SELECT level FROM holdthreat_characters"));

  postgres.stop();
  await eventually(() => ash.state.room.storage_down);
  const [level, welcome] = [await gainLevel(ash), ash.state.welcome];
  await assert.rejects(enter(test, server, "east", "Elm"), { reason: "storage_down" });
  assert.deepEqual([(await server.get("healthz")).status, (await server.get("readyz")).status], [200, 503]);
  postgres.start();
  await eventually(() => storedLevel() === level && !ash.state.room.storage_down);
  assert.equal(ash.state.welcome, welcome);

  postgres.stop();
  const later = await gainLevel(ash);
  await eventually(() => ash.status.state === "reconnecting");
  postgres.start();
  await eventually(() => ash.state.welcome !== welcome && ash.state.sheet);
  assert.deepEqual([ash.state.sheet.level, storedLevel(), await server.metric("lost_saves_total")], [later, later, 0]);
  assert.deepEqual(await listCharacters(server.url, "secret"), [
    { name: "Ash", kind: "mage", level: later, zone: "east" },
  ]);
});

test("a server that stops while the database is down logs what it could not save", async (test) => {
  const postgres = await startPostgres(test);
  const server = await serve(test, "east", postgres.url);
  const ash = await enter(test, server, "east");
  postgres.stop();
  const level = await gainLevel(ash);
  await server.stop("SIGTERM");
  const lost = server.log.map((line) => JSON.parse(line)).find(({ message }) => message === "a save is lost");
  assert.equal(JSON.parse(lost.state).level, level);
});

test("a server that hangs loses its characters to another, and cannot write over them when it wakes", async (test) => {
  const postgres = await startPostgres(test);
  // Both start at once, on a database with no tables.
  const [east, west] = await Promise.all(
    ["east", "west"].map((zone) => serve(test, zone, postgres.url, ["--lease-seconds", 3])),
  );
  const old = await enter(test, east, "east");
  const reasons = [];
  old.on("status", ({ reason }) => reasons.push(reason));
  await assert.rejects(enter(test, west, "west"), { reason: "character_in_use" });

  east.child.kill("SIGSTOP");
  const ash = await eventually(() => enter(test, west, "west").catch(() => false));
  const level = await gainLevel(ash);
  await eventually(() => old.status.state === "stalled");
  east.child.kill("SIGCONT");
  await eventually(() => reasons.includes("character_in_use"));
  await eventually(async () => (await east.metric("lost_saves_total")) > 0);
  await eventually(() => postgres.query("SELECT zone, level FROM holdthreat_characters") === `west|${level}`);

  // Any server sends a client on to the one that has its zone.
  const elm = await eventually(() => enter(test, east, "west", "Elm").catch(() => false));
  assert.equal(elm.ticket.url, west.url);
});

test("a character that another server's zone refuses goes back to where it was", async (test) => {
  const postgres = await startPostgres(test);
  await serve(test, "west", postgres.url, ["--set", "zone.open=false"]);
  const ash = await enter(test, await serve(test, "east", postgres.url), "east");
  const { welcome } = ash.state;
  await eventually(async () => !(await ash.send({ do: "travel", to: "west" })).refusal);
  await eventually(() => ash.state.welcome !== welcome);
  assert.equal(ash.state.welcome.room, "east");
});

test("sslmode=require checks the certificate, and errors name the cause but not the password", async (test) => {
  const postgres = await startPostgres(test);
  const openssl = (line) => postgres.run("openssl", ...`req -x509 -nodes -newkey ed25519 ${line}`.split(" "));
  openssl("-subj /CN=authority -keyout ca.key -out ca.crt");
  openssl(
    "-subj /CN=database -CA ca.crt -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 " +
      "-addext basicConstraints=CA:FALSE -keyout data/server.key -out data/server.crt",
  );
  postgres.stop();
  postgres.start("-c ssl=on");
  const url = `${postgres.url.replace("test@", "test:hunter2@")}?sslmode=require`;
  const fails = (store, cause, ...more) =>
    assert.rejects(
      serve(test, "east", store, more),
      ({ message }) => cause.test(message) && !message.includes("hunter2"),
    );
  await fails(url, /UnknownIssuer/);
  await fails(url.replace(/postgres\?.*/, "missing"), /database "missing" does not exist/);
  await fails("mysql://test:hunter2@localhost", /no database for `mysql:\/\/`/);
  await fails(url, /--public-url/, "--host", "0.0.0.0", "--guests");
  await enter(test, await serve(test, "east", url, [], { PGSSLROOTCERT: join(postgres.folder, "ca.crt") }), "east");
  assert.equal(postgres.query("SELECT count(*) FROM pg_stat_ssl WHERE ssl AND pid <> pg_backend_pid()"), "1");
});

test("a login waits 10 s for the store", async (test) => {
  const postgres = await startPostgres(test);
  const [east, west] = [await serve(test, "east", postgres.url), await serve(test, "west", postgres.url)];
  postgres.query(`
    CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS
      'BEGIN PERFORM pg_sleep(CASE NEW.id WHEN ''ash'' THEN 8 ELSE 12 END); RETURN NEW; END';
    CREATE TRIGGER dawdle BEFORE INSERT ON holdthreat_characters FOR EACH ROW EXECUTE FUNCTION dawdle()`);
  const elm = new Client(west.url, { room: "west", character: "Elm", token: "another" });
  await Promise.all([enter(test, east, "east"), assert.rejects(elm.connect(), { reason: "storage_down" })]);
});
