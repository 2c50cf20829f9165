// Plays a bundled fight in the browser, with no server, and shows why one unit does what it does.

import init, { Content, World } from "holdthreat";
import wasm from "holdthreat/holdthreat.wasm?url";
import { draw } from "./draw.js";

const [encounter, speed, explained] = ["encounter", "speed", "unit"].map(
  (id) => /** @type {HTMLSelectElement} */ (document.getElementById(id)),
);
const [status, why] = ["status", "why"].map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));
const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("arena"));

/** @type {World} */
let world;
/** @type {import("./draw.js").Stage} */
let stage;
let drawnAt = 0;

function start() {
  const content = Content.bundled(encounter.value);
  world?.free();
  world = new World(content, { seed: 1 });
  content.free();
  world.explain(true);
  stage = world.ask({ ask: "content" }).stage;
  const heroes = world.units().filter((name) => world.unit(name).team === stage.party);
  explained.replaceChildren(...heroes.map((name) => new Option(name)));
}

/** @param {number} now */
function frame(now) {
  if (!world.outcome) world.advance(Math.min(100, now - drawnAt) * Number(speed.value));
  drawnAt = now;
  status.textContent = `${(world.now / 1000).toFixed(1)} s ${world.outcome ?? ""}`;
  draw(canvas, world, stage, explained.value);
  const sections = world.units().includes(explained.value) ? world.ask({ ask: "why", unit: explained.value }) : [];
  const texts = sections.map(({ title, lines }) => [title, ...lines.map(({ text, note }) => `• ${text}: ${note}`)]);
  why.textContent = texts.map((lines) => lines.join("\n")).join("\n\n");
  requestAnimationFrame(frame);
}

init({ module_or_path: wasm }).then(() => {
  // `vale` is a whole region, which this small canvas cannot show.
  encounter.append(
    ...Content.bundledNames()
      .filter((name) => name !== "vale")
      .map((name) => new Option(name)),
  );
  encounter.onchange = start;
  start();
  requestAnimationFrame(frame);
});
