// Lists what scripts and clients can rely on in the `holdthreat` program, one fact a line: its flags, the keys of
// content, and the name and type of each field in its JSON, its files, its routes and its wire messages.
// Usage: node --experimental-websocket program.js PROGRAM
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const program = resolve(process.argv[2]);
const folder = mkdtempSync(join(tmpdir(), "holdthreat-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** @type {Set<string>} */
const facts = new Set();

/** @param {string} line The program's arguments. */
const run = (line) =>
  execFileSync(program, line.split(" "), { cwd: folder, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 26 });

/** @param {string} file @returns {any[]} */
const jsonLines = (file) =>
  readFileSync(join(folder, file), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Tables of results by ability, or by who failed. Their keys come and go as the AI plays better, so are no facts. */
const KEYED_BY_PLAY = /\.(units\.[^.]+\.abilities|mechanics\[\]\.by)$/;

/** Notes the path and type of every field in a JSON value. @param {string} path @param {any} value */
function noteFields(path, value) {
  if (Array.isArray(value)) value.forEach((item) => noteFields(`${path}[]`, item));
  else if (value === null) facts.add(path);
  else if (typeof value !== "object") facts.add(path).add(`${path}: ${typeof value}`);
  else if (KEYED_BY_PLAY.test(path)) Object.values(value).forEach((item) => noteFields(`${path}.*`, item));
  else for (const [key, field] of Object.entries(value)) noteFields(`${path}.${key}`, field);
}

/** Notes the flags, environment variables and defaults of a command and those under it. @param {string} command */
function noteFlags(command) {
  const help = run(`${command} -h`.trim());
  facts.add(`holdthreat ${command}`);
  for (const [line, short, long, value] of help.matchAll(/^ +(?:(-\w), )?(--[\w-]+)( <)?.*/gm)) {
    const notes = [short, value && "takes a value", ...(line.match(/\[(env: \w+|default: [^\]]*)/g) ?? [])];
    for (const note of ["", ...notes])
      facts.add(`holdthreat ${command} ${long} ${note?.replace("[", "") ?? ""}`.trim());
  }
  for (const [, name] of /^Commands:\n((?: .*\n)+)/m.exec(help)?.[1].matchAll(/^ {2}(\w+)/gm) ?? []) {
    if (name !== "help") noteFlags(`${command} ${name}`.trim());
  }
}

/** Notes the keys, words and defaults that the schema of content allows. @param {string} path @param {any} schema */
function noteKeys(path, schema) {
  if (typeof schema !== "object" || schema === null) return;
  if ("default" in schema) facts.add(`${path} defaults to ${JSON.stringify(schema.default)}`);
  for (const word of schema.enum ?? []) facts.add(`${path} = ${word}`);
  for (const [key, inner] of Object.entries({ ...schema.definitions, ...schema.properties })) {
    facts.add(`${path}.${key}`);
    noteKeys(`${path}.${key}`, inner);
  }
  const { anyOf = [], oneOf = [], allOf = [], items, additionalProperties } = schema;
  for (const inner of [...anyOf, ...oneOf, ...allOf, items, additionalProperties]) noteKeys(path, inner);
}

/** Starts a server, and lets `use` talk to it. @param {string} line @param {(url: string) => Promise<void>} use */
async function withServer(line, use) {
  const server = spawn(program, `${line} --port 0`.split(" "), { stdio: ["ignore", "pipe", "ignore"] });
  try {
    let url;
    while (!url) url = /http:\S+/.exec((await once(server.stdout, "data")).join())?.[0];
    await use(url);
  } finally {
    server.kill("SIGKILL");
  }
}

/** Plays one seat until its first fireball lands, and notes the messages. @param {string} url */
async function noteWire(url) {
  const socket = new WebSocket(`${url.replace("http", "ws")}ws`);
  const requests = [
    { do: "ready", on: true },
    { do: "cast", ability: "no such thing" },
    { do: "cast", ability: "fireball", target: "warchief" },
  ];
  let seq = 0;
  const send = (/** @type {object | undefined} */ request) => socket.send(JSON.stringify({ seq: ++seq, ...request }));
  socket.onopen = () => send({ do: "join", protocol: 1, room: "a", seat: "mage", name: "guest" });
  socket.onmessage = ({ data }) => {
    const { events = [], ...message } = JSON.parse(data);
    noteFields(`wire ${message.type}`, message);
    if (message.type === "welcome") send(requests.shift());
    if (message.room?.state === "running") requests.splice(0).forEach(send);
    if (events.some((/** @type {any} */ it) => it.event === "damage" && it.source === "mage")) socket.close();
  };
  await once(socket, "close", { signal: AbortSignal.timeout(60_000) });
}

noteFlags("");
noteKeys("content", JSON.parse(run("schema")));

const EDITED = `include = ["warchief"]
units.warchief.health = 30000
test = [{ name = "the boss lives", until = "1s", expect = [{ event = "died", count = 0 }] }]`;
writeFileSync(join(folder, "edited.toml"), EDITED);

for (const line of [
  "run warchief --variant no-dodge --seed 2",
  "batch warchief --variant no-dodge --fights 40 --csv fights.csv",
  "sweep warchief --vary units.warchief.health=30000,90000 --fights 20",
  "tune warchief --vary units.warchief.health --goal seconds=50 --fights 20",
  "weigh warchief --measure seconds --vary units.warchief.health --fights 20",
  "weigh dummy --stats hero --fights 10",
  "compare warchief edited.toml --fights 20",
  "test edited.toml",
  "why warchief --unit cleric --at 20s",
  // The cleric stands still then, so its `steering` is null.
  "why warchief --unit cleric --at 25s",
  "list",
  "check warchief",
  "bench world --npcs 100 --players 2 --steps 10",
  "bench brawl --side 10 --steps 10",
]) {
  noteFields(`${line.split(" ")[0]} --json `, JSON.parse(run(`${line} --json`)));
}
const columns = readFileSync(join(folder, "fights.csv"), "utf8").split(/\r?\n/)[0].split(",");
columns.forEach((column) => facts.add(`batch --csv has ${column.trim()}`));

for (const encounter of ["lich", "clash"]) {
  run(`run ${encounter} --log log.jsonl --record recording.jsonl`);
  for (const event of jsonLines("log.jsonl")) noteFields(`event ${event.event}`, event);
  for (const line of jsonLines("recording.jsonl")) noteFields("recording ", { ...line, events: [] });
}
noteFields("verify --json ", JSON.parse(run("verify recording.jsonl --json")));

await withServer("serve warchief --seed 1", async (url) => {
  await noteWire(url);
  noteFields("GET /rooms ", await (await fetch(`${url}rooms`)).json());
  for (const route of ["", "healthz", "readyz", "metrics"]) {
    const response = await fetch(url + route);
    facts.add(`GET /${route} gives ${response.status}`);
    for (const [metric] of (await response.text()).matchAll(/(?<=^# TYPE ).*/gm)) facts.add(`metric ${metric}`);
  }
  noteFields("bots --json ", JSON.parse(run(`bots --url ${url.replace("http", "ws")}ws --seconds 1 --json`)));
});

console.log([...facts].join("\n"));
