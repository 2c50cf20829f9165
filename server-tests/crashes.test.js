// Kills two servers at random under bots that gain levels and travel between them. KILLS sets how often.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { defer, freePort } from "../browser-tests/harness.js";
import { Client } from "../crates/server/web/client/index.js";
import { eventually, startPostgres, startServer, zap, zoneFile } from "./harness.js";

const KILLS = Number(process.env.KILLS ?? 4);
const BOTS = 20;
/** The most that docs/zones.md says a kill can lose. */
const STATED_LOSS_MS = 5000;

/** A bot that notes each level and position that it is shown, and checks each arrival against them. */
class Bot {
  /** When it was first shown each level, and the time of its last frame. */
  levels = new Map();
  lastFrameAt = 0;
  /** For each arrival, how many milliseconds of progress it had lost. */
  losses = [];
  journeys = 0;

  constructor(name, url, room) {
    this.name = name;
    this.client = new Client(url, { room, character: name, token: name });
    this.client.on("frame", ({ reset, sheet }) => {
      if (reset && sheet && this.levels.size) {
        const lost = [...this.levels].filter(([level]) => level > sheet.level);
        this.losses.push(lost.length ? this.lastFrameAt - lost[0][1] : 0);
        lost.forEach(([level]) => this.levels.delete(level));
        // A level gained in the instant before a kill may be stored but never shown. Any more would be made up.
        assert(sheet.level <= Math.max(0, ...this.levels.keys()) + 2 || lost.length, `${name} has gained from a crash`);
      }
      if (sheet && !this.levels.has(sheet.level)) this.levels.set(sheet.level, performance.now());
      this.lastFrameAt = performance.now();
    });
  }

  async play(isOver) {
    while (!isOver()) {
      const to = this.client.state.welcome.room === "east" ? "west" : "east";
      if (Math.random() < 0.1) this.journeys += !(await this.client.send({ do: "travel", to })).refusal;
      else await zap(this.client);
      await sleep(250);
    }
  }
}

test(`no character is lost, doubled or set back too far in ${KILLS} kills`, async (test) => {
  const postgres = await startPostgres(test);
  const sides = [];
  for (const room of ["east", "west"]) {
    const args = [
      "--world",
      zoneFile(test, room),
      "--store",
      postgres.url,
      "--port",
      await freePort(),
      "--lease-seconds",
      4,
    ];
    sides.push({ room, args, server: await startServer(test, args) });
  }
  const bots = Array.from(
    { length: BOTS },
    (_, number) => new Bot(`bot ${number}`, sides[number % 2].server.url, sides[number % 2].room),
  );
  defer(test, () => bots.forEach((bot) => bot.client.leave()));
  await Promise.all(bots.map((bot) => bot.client.connect()));
  await eventually(
    () => postgres.query("SELECT count(*) FROM holdthreat_characters WHERE state <> ''") === String(BOTS),
  );

  // A twin tries to log in to the other server. It may get in only if the bot is not being played at that moment.
  let [isOver, doubled, twins] = [false, 0, 0];
  async function tryTwins() {
    while (!isOver) {
      const bot = bots[Math.floor(Math.random() * BOTS)];
      const [welcome, other] = [
        bot.client.state.welcome,
        sides.find(({ server }) => server.url !== bot.client.ticket.url),
      ];
      if (bot.client.status.state === "connected") {
        const twin = new Client(other.server.url, { room: other.room, character: bot.name, token: bot.name });
        if (await twin.connect().catch(() => false)) {
          const { refusal } = await bot.client.send({ do: "stop" });
          doubled += refusal !== "disconnected" && bot.client.state.welcome === welcome;
        }
        twin.leave();
        twins++;
      }
      await sleep(100);
    }
  }
  const playing = [tryTwins(), ...bots.map((bot) => bot.play(() => isOver))];
  try {
    for (let kill = 0; kill < KILLS; kill++) {
      await sleep(1000 + 5000 * Math.random());
      const side = sides[Math.floor(2 * Math.random())];
      await side.server.stop("SIGKILL");
      // Some restarts come only after the lease has run out.
      await sleep(Math.random() < 0.2 ? 5000 : 500 * Math.random());
      side.server = await startServer(test, side.args);
    }
  } finally {
    isOver = true;
  }
  await Promise.all(playing);
  await eventually(() => bots.every((bot) => bot.client.status.state === "connected" && bot.client.state.sheet));
  await sleep(1000);

  const stored = () => postgres.query(`SELECT name || ' ' || level FROM holdthreat_characters ORDER BY id COLLATE "C"`);
  const shown = () =>
    bots.map((bot) => `${bot.name} ${bot.client.state.sheet.level}`).sort((one, other) => (one < other ? -1 : 1));
  await eventually(() => stored() === shown().join("\n"));
  const [losses, sum] = [bots.flatMap((bot) => bot.losses), (of) => bots.reduce((sum, bot) => sum + of(bot), 0)];
  const [levels, journeys, worst] = [
    sum((bot) => bot.client.state.sheet.level),
    sum((bot) => bot.journeys),
    Math.max(...losses),
  ];
  test.diagnostic(
    JSON.stringify({
      levels,
      journeys,
      twins,
      doubled,
      arrivals: losses.length,
      setBack: losses.filter(Boolean).length,
      worst,
    }),
  );
  assert(levels > 3 * BOTS && journeys > 0 && twins > 0, "the bots must have done something");
  assert.equal(doubled, 0);
  assert(worst <= STATED_LOSS_MS, `${worst} ms were lost`);
});
