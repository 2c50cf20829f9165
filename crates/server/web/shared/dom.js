// Builds and updates elements. Text always goes in as text.

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} [properties]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function createElement(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * The element that the page is known to have.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`the page has no #${id}`);
  return /** @type {T} */ (element);
}

/**
 * Leaves an element alone if it already says so, which keeps a selection and spares screen readers.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {HTMLElement} bar
 * @param {number} fraction
 */
export function setBarFill(bar, fraction) {
  bar.style.width = `${(100 * Math.max(0, Math.min(1, fraction))).toFixed(1)}%`;
}

/**
 * A list whose rows outlive its updates, so that a click or the focus is never lost in one.
 * @template T
 * @param {HTMLElement} parent
 * @param {(item: T) => unknown} keyOf
 * @param {(item: T) => [HTMLElement, ((item: T) => void)?]} build A row, and how to update it.
 * @returns {(items: T[]) => void}
 */
export function keyedList(parent, keyOf, build) {
  /** @type {Map<unknown, ReturnType<typeof build>>} */
  let rows = new Map();
  return (items) => {
    const next = new Map(items.map((item) => [keyOf(item), rows.get(keyOf(item)) ?? build(item)]));
    for (const [key, [row]] of rows) if (!next.has(key)) row.remove();
    rows = next;
    items.forEach((item, index) => {
      const [row, update] = /** @type {ReturnType<typeof build>} */ (rows.get(keyOf(item)));
      if (parent.children[index] !== row) parent.insertBefore(row, parent.children[index] ?? null);
      update?.(item);
    });
  };
}

/**
 * Calls `draw` only when one of its arguments differs from the last time.
 * @template {unknown[]} A
 * @param {(...args: A) => void} draw
 * @returns {(...args: A) => void}
 */
export function onChange(draw) {
  /** @type {A | undefined} */
  let last;
  return (...args) => {
    if (last?.every((value, index) => value === args[index])) return;
    last = args;
    draw(...args);
  };
}

/**
 * Sizes a canvas to its box, clears it, and lets it be drawn on in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function resetCanvas(canvas) {
  const [width, height, density] = [canvas.clientWidth, canvas.clientHeight, devicePixelRatio];
  const [pixelWidth, pixelHeight] = [Math.round(width * density), Math.round(height * density)];
  if (canvas.width !== pixelWidth || canvas.height !== pixelHeight)
    Object.assign(canvas, { width: pixelWidth, height: pixelHeight });
  const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  ctx.setTransform(density, 0, 0, density, 0, 0);
  ctx.clearRect(0, 0, width, height);
  return { ctx, width, height };
}

/**
 * Whether a key press belongs to the control that has the focus.
 * @param {KeyboardEvent} event
 */
export function isTyping(event) {
  const field = "textarea, select, input:not([type=checkbox], [type=range])";
  return (
    event.ctrlKey || event.metaKey || event.altKey || (event.target instanceof Element && event.target.matches(field))
  );
}

/** Keeps a button that was clicked from taking the next Space for itself. One reached by keyboard keeps the focus. */
export function blurAfterClicks() {
  addEventListener("pointerup", () =>
    setTimeout(() => {
      const focused = document.activeElement;
      if (focused instanceof HTMLElement && focused.matches("button, [type=checkbox]") && !focused.closest("dialog"))
        focused.blur();
    }),
  );
}

/** @param {number} ms */
export function formatSeconds(ms) {
  return `${(ms / 1000).toFixed(1)} s`;
}
