// The polygons of a stage (a map's walls and pits, and doors), indexed so that a lookup costs by what is near.

/** @import { Outline, Place, Stage } from "./types.js" */

/** A closed outline in metres, as x and y of each corner in turn. @typedef {number[]} Polygon */
/** The west, south, east and north edges of a rectangle. @typedef {[number, number, number, number]} Box */

/** A piece of a `PolygonTree` is split until it has no more corners than this, or is this many metres across. */
const SMALL = { corners: 200, metres: 4 };

/** @param {Outline} outline @returns {Polygon} */
function toPolygon(outline) {
  const last = [0, 0];
  return outline.map((step, index) => (last[index % 2] += step) / 100);
}

/**
 * The part of a polygon on one side of a line, by Sutherland-Hodgman clipping.
 * @param {Polygon} polygon
 * @param {number} axis 0 for a line of constant x, and 1 for one of constant y.
 * @param {number} at The line's coordinate.
 * @param {number} sign 1 keeps the side with greater coordinates, and -1 the other.
 */
function clip(polygon, axis, at, sign) {
  const kept = [];
  for (let to = 0, from = polygon.length - 2; to < polygon.length; from = to, to += 2) {
    const before = (polygon[from + axis] - at) * sign;
    const after = (polygon[to + axis] - at) * sign;
    if (before < 0 !== after < 0) {
      const other = polygon[from + 1 - axis];
      const crossing = other + ((polygon[to + 1 - axis] - other) * before) / (before - after);
      kept.push(axis ? crossing : at, axis ? at : crossing);
    }
    if (after >= 0) kept.push(polygon[to], polygon[to + 1]);
  }
  return kept;
}

/** Polygons in a k-d tree. A piece is cut in two when it is first looked into, and so are its polygons. */
export class PolygonTree {
  /** @type {PolygonTree[] | undefined} */
  #halves;

  /** @param {Polygon[]} polygons @param {Box} box A rectangle around them all. */
  constructor(polygons, box) {
    this.polygons = polygons;
    this.box = box;
    this.corners = polygons.reduce((sum, polygon) => sum + polygon.length / 2, 0);
  }

  /** @param {Outline[]} outlines */
  static of(outlines) {
    const polygons = outlines.map(toPolygon);
    /** @type {Box} */
    const box = [Infinity, Infinity, -Infinity, -Infinity];
    for (const polygon of polygons) {
      polygon.forEach((coordinate, index) => {
        box[index % 2] = Math.min(box[index % 2], coordinate - 1);
        box[2 + (index % 2)] = Math.max(box[2 + (index % 2)], coordinate + 1);
      });
    }
    return new PolygonTree(polygons, box);
  }

  /** The pieces that together hold all of the polygons' area in `view`. @param {Box} view @returns {PolygonTree[]} */
  piecesIn(view) {
    const [west, south, east, north] = this.box;
    if (!this.corners || view[0] > east || view[2] < west || view[1] > north || view[3] < south) return [];
    const isInside = view[0] <= west && view[1] <= south && view[2] >= east && view[3] >= north;
    const isSmall = this.corners <= SMALL.corners || Math.max(east - west, north - south) <= SMALL.metres;
    return isInside || isSmall ? [this] : this.#split().flatMap((half) => half.piecesIn(view));
  }

  /** The edges of the polygons in `view`, and maybe of some beyond it. @param {Box} view @returns {[Place, Place][]} */
  edgesIn(view) {
    return this.piecesIn(view).flatMap(({ polygons, box }) =>
      polygons.flatMap((polygon) => {
        /** @type {[Place, Place][]} */
        const edges = [];
        for (let to = 0, from = polygon.length - 2; to < polygon.length; from = to, to += 2) {
          // An edge along the side of a piece was made by cutting, and is no wall.
          const isCut = box.some((side, at) => polygon[from + (at % 2)] === side && polygon[to + (at % 2)] === side);
          if (!isCut)
            edges.push([
              [polygon[from], polygon[from + 1]],
              [polygon[to], polygon[to + 1]],
            ]);
        }
        return edges;
      }),
    );
  }

  #split() {
    const axis = this.box[2] - this.box[0] >= this.box[3] - this.box[1] ? 0 : 1;
    // Corners lie on whole centimetres, so a cut between two of those never runs along a wall.
    const at = Math.round((this.box[axis] + this.box[2 + axis]) * 50) / 100 + 0.005;
    return (this.#halves ??= [-1, 1].map((sign) => {
      const box = /** @type {Box} */ ([...this.box]);
      box[sign < 0 ? 2 + axis : axis] = at;
      const halves = this.polygons.map((polygon) => clip(polygon, axis, at, sign));
      return new PolygonTree(
        halves.filter((polygon) => polygon.length >= 6),
        box,
      );
    }));
  }
}

/** @typedef {{ walls: PolygonTree, pits: PolygonTree, doors: [string, PolygonTree][] }} Level */

/** Each level, by the `bounds` of its stage, which copies of a stage share. @type {WeakMap<object, Level>} */
const levels = new WeakMap();

/** @param {Stage} stage @returns {Level} */
export function levelOf(stage) {
  const level = levels.get(stage.bounds) ?? {
    walls: PolygonTree.of(stage.walls ?? []),
    pits: PolygonTree.of(stage.pits ?? []),
    doors: (stage.doors ?? []).map(([name, outlines]) => [name, PolygonTree.of(outlines)]),
  };
  levels.set(stage.bounds, level);
  return level;
}
