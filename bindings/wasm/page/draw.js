// Draws a world from above: its pillars and walls, its telegraphs, and its units.

/** @import { Shape, World } from "holdthreat" */
/** @typedef {[number, number]} Place */
/** @typedef {{ party: string, obstacles: { from: Place, to: Place, radius: number }[] }} Stage */

const PIXELS_PER_METRE = 10;

/** The outline of an area that points along x. @param {Shape} shape */
function outline(shape) {
  const path = new Path2D();
  /** @type {(inner: number, outer: number, degrees: number) => void} */
  const sector = (inner, outer, degrees) => {
    const half = (degrees * Math.PI) / 360;
    path.arc(0, 0, outer, -half, half);
    path.arc(0, 0, inner, half, -half, true);
  };
  if ("circle" in shape) sector(0, shape.circle, 360);
  else if ("ring" in shape) sector(...shape.ring, 360);
  else if ("cone" in shape) sector(0, ...shape.cone);
  else if ("arc" in shape) sector(...shape.arc);
  else {
    const [length, width] = Object.values(shape)[0];
    path.rect("line" in shape ? 0 : -length / 2, -width / 2, length, width);
    if ("cross" in shape) path.rect(-width / 2, -length / 2, width, length);
  }
  return path;
}

/** @param {HTMLCanvasElement} canvas @param {World} world @param {Stage} stage @param {string} followed */
export function draw(canvas, world, stage, followed) {
  const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const units = new Map(world.units().map((name) => [name, world.unit(name)]));
  const [east, north] = units.get(followed)?.at ?? [0, 0];
  const metres = new DOMMatrix()
    .translate(canvas.width / 2, canvas.height / 2)
    .scale(PIXELS_PER_METRE, -PIXELS_PER_METRE)
    .translate(-east, -north);
  ctx.reset();

  for (const { ground, source } of world.zones()) {
    ctx.setTransform(metres.translate(...ground.at).rotate(ground.facing));
    ctx.fillStyle = units.get(source)?.team === stage.party ? "#5eb0ff18" : "#ff504040";
    ctx.fill(outline(ground.shape));
  }
  ctx.setTransform(metres);
  for (const { from, to, radius } of stage.obstacles) {
    Object.assign(ctx, { strokeStyle: "#556070", lineCap: "round", lineWidth: Math.max(0.3, 2 * radius) });
    ctx.stroke(new Path2D(`M ${from} L ${to}`));
  }

  ctx.resetTransform();
  for (const [name, { at, team, rank, health, max_health }] of units) {
    if (!health) continue;
    const [{ x, y }, radius] = [metres.transformPoint({ x: at[0], y: at[1] }), rank === "boss" ? 12 : 6];
    ctx.fillStyle = name === followed ? "#ffd166" : team === stage.party ? "#5eb0ff" : "#ff8f4d";
    ctx.beginPath();
    ctx.arc(x, y, radius, 0, 2 * Math.PI);
    ctx.fill();
    ctx.fillRect(x - 12, y - radius - 6, (24 * health) / max_health, 3);
    if (rank === "boss" || name === followed) ctx.fillText(name, x + radius + 3, y + 3);
  }
}
