// The camera: converts between world metres and canvas pixels, and pans, zooms and follows. North is up.

/** @import { Place } from "../client/types.js" */

/** Zoom limits, in pixels per metre. `maxFollowing` is for a canvas up to 700 pixels tall, and grows beyond that. */
const ZOOM = { min: 0.05, max: 90, maxFollowing: 30 };
/** The margin around the units that the camera follows, in pixels. */
const PADDING = 88;

export class Camera {
  /** @type {Place} */
  centre = [0, 0];
  /** The zoom, in pixels per metre. */
  scale = 20;
  width = 1;
  height = 1;
  /** Whether the camera follows the action. Panning or zooming switches this off. */
  following = true;

  /** @param {Place} place @returns {Place} */
  toScreen([x, y]) {
    return [this.width / 2 + (x - this.centre[0]) * this.scale, this.height / 2 - (y - this.centre[1]) * this.scale];
  }

  /** @param {Place} pixel @returns {Place} */
  toWorld([x, y]) {
    return [this.centre[0] + (x - this.width / 2) / this.scale, this.centre[1] - (y - this.height / 2) / this.scale];
  }

  /** Pans as if the ground were dragged by `x` and `y` pixels. @param {number} x @param {number} y */
  pan(x, y) {
    this.centre = [this.centre[0] - x / this.scale, this.centre[1] + y / this.scale];
    this.following = false;
  }

  /** @param {number} factor @param {Place} [pixel] The point to zoom about, which stays fixed on screen. */
  zoom(factor, pixel = [this.width / 2, this.height / 2]) {
    const position = this.toWorld(pixel);
    this.scale = Math.max(ZOOM.min, Math.min(ZOOM.max, this.scale * factor));
    const [x, y] = this.toScreen(position);
    this.pan(pixel[0] - x, pixel[1] - y);
  }

  /**
   * Eases the camera `fraction` of the way to a view that contains all of `places`. A fraction of 1 snaps to it.
   * @param {Place[]} places
   * @param {number} fraction
   */
  fitTo(places, fraction) {
    if (!places.length) return;
    const [xs, ys] = [0, 1].map((axis) => places.map((position) => position[axis]));
    const [west, east, south, north] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const scaleToFit = (/** @type {number} */ pixels, /** @type {number} */ metres) =>
      Math.max(40, pixels - 2 * PADDING) / (metres + 4);
    const maxScale = ZOOM.maxFollowing * Math.max(1, this.height / 700);
    const scale = Math.min(maxScale, scaleToFit(this.width, east - west), scaleToFit(this.height, north - south));
    this.scale *= (Math.max(ZOOM.min, scale) / this.scale) ** fraction;
    this.centre = [
      this.centre[0] + ((west + east) / 2 - this.centre[0]) * fraction,
      this.centre[1] + ((south + north) / 2 - this.centre[1]) * fraction,
    ];
  }
}

/**
 * Makes dragging pan the camera and the wheel zoom it. A press that moves 4 pixels or less is a click.
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {(pixel: Place) => void} onClick
 */
export function enablePanAndZoom(canvas, camera, onClick) {
  /** @type {{ last: Place, moved: number } | undefined} */
  let drag;
  canvas.addEventListener("pointerdown", (event) => {
    drag = { last: [event.offsetX, event.offsetY], moved: 0 };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!drag) return;
    const [x, y] = [event.offsetX - drag.last[0], event.offsetY - drag.last[1]];
    drag = { last: [event.offsetX, event.offsetY], moved: drag.moved + Math.hypot(x, y) };
    if (drag.moved > 4) camera.pan(x, y);
  });
  canvas.addEventListener("pointerup", () => {
    if (drag && drag.moved <= 4) onClick(drag.last);
    drag = undefined;
  });
  canvas.addEventListener("pointercancel", () => (drag = undefined));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      camera.zoom(Math.exp(-Math.max(-200, Math.min(200, event.deltaY)) / 600), [event.offsetX, event.offsetY]);
    },
    { passive: false },
  );
}
