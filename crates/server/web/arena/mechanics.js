// Draws boss mechanics with the symbols that raiders know: arrows in to a stack, arrows out of a knockback, a count on a
// tower, an eye for a gaze, and on units their bombs, tethers, shields and callouts.

import { distance } from "../client/history.js";
import { angleTo, circle, drawArrow, fill, offsetPoint, polyline, radians, stroke, TAU } from "./drawing.js";
import { around, PRIORITY } from "./labels.js";
import { COLOURS } from "./palette.js";
import { areaExtent, areaPath, depthInside, isFrontal } from "./shapes.js";

/** @import { Ability, Aura, AuraMarker, Place, Zone } from "../client/types.js" */
/** @import { DrawState, Sprite } from "./draw-state.js" */

/** The time that a moving symbol takes to repeat. */
const PULSE_MS = 900;
/** How long before an aura ends its countdown is shown. */
const BLAST_MS = 10_000;

const MECHANIC_COLOURS = new Map([
  ["stack", COLOURS.cast],
  ["tower", COLOURS.soak],
  ["gaze", COLOURS.marker],
  ["knockback", COLOURS.text],
  ["pull", COLOURS.text],
  ["follows", COLOURS.marker],
]);

/** The colour of a hostile area: red to leave it, and another for one that asks something else. @param {Ability | undefined} ability */
export function mechanicColour(ability) {
  return MECHANIC_COLOURS.get(ability?.mechanic ?? "") ?? COLOURS.danger;
}

/**
 * Draws `count` arrows around a pixel, each from the distance `from` to the distance `to`.
 * @param {CanvasRenderingContext2D} ctx @param {Place} centre @param {[from: number, to: number]} span @param {string} colour
 */
function drawRadialArrows(ctx, centre, [from, to], colour, count = 8) {
  for (let index = 0; index < count; index++) {
    const angle = ((index + 0.5) * TAU) / count;
    drawArrow(ctx, offsetPoint(centre, angle, from), offsetPoint(centre, angle, to), {
      colour,
      width: 2.5,
      alpha: 0.85,
    });
  }
}

/** @param {Pick<DrawState, "ctx" | "labels">} drawState @param {Place} at @param {string} colour */
function drawEye({ ctx, labels }, [x, y], colour) {
  labels.keepClear([x - 22, y - 11, x + 22, y + 11]);
  const eye = new Path2D(`M ${x - 22} ${y} Q ${x} ${y - 22} ${x + 22} ${y} Q ${x} ${y + 22} ${x - 22} ${y} Z`);
  fill(ctx, eye, COLOURS.shadow, 0.85);
  stroke(ctx, eye, { colour, width: 2.5 });
  fill(ctx, circle([x, y], 6), colour);
}

/**
 * Draws the symbol of a hostile zone's mechanic, if it has one.
 * @param {DrawState} drawState @param {Zone} zone @param {string} colour
 */
export function drawMechanic({ ctx, camera, history, snapshot, sprites, labels }, zone, colour) {
  const ability = history.abilities.get(zone.ability);
  const [centre, size] = [camera.toScreen(zone.ground.at), areaExtent(zone.ground) * camera.scale];
  const [pulse, marked] = [(snapshot.ms % PULSE_MS) / PULSE_MS, sprites.get(zone.follows ?? "")];
  const inside = () =>
    [...sprites.values()].filter(
      ({ unit, inParty }) => inParty && unit.health > 0 && depthInside(zone.ground, unit.at) >= 0,
    ).length;
  const rings = [4, 9, 14].map((metres) => (metres + 3 * pulse) * camera.scale).filter((radius) => radius < size);
  switch (ability?.mechanic) {
    case "stack": {
      const [point, radius] = isFrontal(zone.ground) && marked ? [marked.at, 3 * camera.scale] : [centre, size];
      drawRadialArrows(ctx, point, [radius + 22 - 12 * pulse, radius + 2 - 12 * pulse], colour, 4);
      labels.add(
        `stack: ${inside()}`,
        PRIORITY.mechanic,
        { colour },
        around(offsetPoint(point, -TAU / 4, radius + 10)),
      );
      break;
    }
    case "tower": {
      const [count, needs] = [inside(), ability.needs ?? 1];
      stroke(ctx, areaPath(camera, zone.ground), { colour: count >= needs ? COLOURS.heal : colour, width: 4 });
      const style = { colour: count >= needs ? COLOURS.heal : colour };
      labels.add(`soak ${count}/${needs}`, PRIORITY.mechanic, style, around(offsetPoint(centre, -TAU / 4, size + 11)));
      break;
    }
    case "gaze":
      drawEye({ ctx, labels }, offsetPoint(centre, TAU / 4, 56), colour);
      break;
    case "knockback":
      for (const radius of rings) drawRadialArrows(ctx, centre, [radius, radius + 20], colour);
      break;
    case "pull":
      for (const radius of rings) drawRadialArrows(ctx, centre, [radius + 20, radius], colour);
      break;
    case "proximity":
      rings.forEach((radius, index) =>
        stroke(ctx, circle(centre, radius), { colour, width: 9 - 3 * index, alpha: 0.5 - 0.12 * index }),
      );
      break;
    case "chases":
      if (marked)
        drawArrow(ctx, centre, offsetPoint(centre, angleTo(centre, marked.at), size + 14), { colour, width: 3 });
      break;
  }
  if (marked) stroke(ctx, circle(marked.at, marked.radius + 6), { colour, width: 3, dash: [7, 6] });
}

/**
 * Draws what an aura puts on or around its unit.
 * @param {DrawState} drawState @param {Sprite} sprite @param {Aura} aura @param {AuraMarker} marker
 */
function drawAuraMarker({ ctx, camera, history, snapshot, labels, looks }, { unit, at, radius }, aura, marker) {
  const [blast, left] = [history.abilities.get(marker.blast ?? ""), (aura.ends_ms ?? Infinity) - snapshot.ms];
  if (blast?.shape) {
    const colour = blast.mechanic ? mechanicColour(blast) : markerColour(history.stage.markers.indexOf(marker));
    stroke(ctx, areaPath(camera, { shape: blast.shape, at: unit.at, facing: 0 }), {
      colour,
      width: 1.5,
      dash: [3, 5],
      alpha: 0.8,
    });
    stroke(ctx, circle(at, radius + 4), { colour, width: 3 });
    const countdown = left <= BLAST_MS ? ` ${Math.ceil(left / 1000)}` : "";
    const priority = countdown ? PRIORITY.mechanic : PRIORITY.name;
    labels.add(
      looks.aura(aura.name).label + countdown,
      priority,
      { colour, size: 11 },
      around(offsetPoint(at, -TAU / 4, radius + 24)),
    );
  }
  if (marker.shielded) {
    const [middle, half, shield] = [
      radians(unit.facing + marker.shielded[0]),
      radians(marker.shielded[1] / 2),
      new Path2D(),
    ];
    shield.arc(...at, radius + 10, -middle - half, -middle + half);
    stroke(ctx, shield, { colour: COLOURS.soak, width: 5 });
  }
  if (marker.flying || marker.untargetable) {
    stroke(ctx, circle(at, radius + 7), { colour: COLOURS.faint, width: 2, dash: [2, 5] });
    const spots = around(offsetPoint(at, -TAU / 4, radius + 24));
    labels.add(
      marker.flying ? "flying" : "untargetable",
      PRIORITY.mechanic,
      { colour: COLOURS.faint, size: 11 },
      spots,
    );
  }
}

/** A colour for each aura that marks a unit, so that opposite charges differ. @param {number} index */
function markerColour(index) {
  return [COLOURS.marker, COLOURS.soak, COLOURS.cast, COLOURS.hostile][index % 4];
}

/** Draws the markers and tethers on every living unit. @param {DrawState} drawState */
export function drawUnitMarkers(drawState) {
  const { ctx, history, sprites } = drawState;
  for (const sprite of sprites.values()) {
    for (const aura of sprite.unit.auras) {
      const [marker, other] = [
        history.stage.markers?.find(({ name }) => name === aura.name),
        sprites.get(aura.tether ?? ""),
      ];
      if (marker) drawAuraMarker(drawState, sprite, aura, marker);
      if (other)
        stroke(ctx, polyline([sprite.at, other.at]), { colour: COLOURS.marker, width: 4, dash: [9, 7], alpha: 0.8 });
    }
  }
}

/**
 * Marks the spot that a unit's callout sends it to, with an arrow there. It is drawn over everything else.
 * @param {DrawState} drawState @param {string | null} name
 */
export function drawCalloutSpot({ ctx, camera, sprites }, name) {
  const sprite = sprites.get(name ?? "");
  const spot = sprite?.unit.callout?.spot;
  if (!sprite || !spot) return;
  const [at, colour, radius] = [camera.toScreen(spot), COLOURS.heal, sprite.radius + 4];
  stroke(ctx, circle(at, radius), { colour: COLOURS.shadow, width: 7 });
  stroke(ctx, circle(at, radius), { colour, width: 3 });
  if (distance(sprite.at, at) < 2 * radius + 8) return;
  const angle = angleTo(sprite.at, at);
  drawArrow(ctx, offsetPoint(sprite.at, angle, radius), offsetPoint(at, angle, -radius - 2), { colour, width: 3 });
}
