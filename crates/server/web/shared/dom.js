// DOM helpers for both pages. Text is always inserted as text and never parsed as HTML, because names come from content
// and from other players.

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
 * Gets an element by its id. Throws if it is missing, or is not of the given type.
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
 * Sets an element's text only if it differs, which keeps the user's text selection and avoids repeats in screen
 * readers.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Sets the width of a bar, from a fraction that is clamped to between 0 and 1.
 * @param {HTMLElement} bar
 * @param {number} fraction
 */
export function setBarFill(bar, fraction) {
  bar.style.width = `${(100 * Math.max(0, Math.min(1, fraction))).toFixed(1)}%`;
}

/**
 * Returns a function that makes the children of `parent` match a list of items. Rows are reused by key, so an update
 * never loses a click or the focus.
 * @template T
 * @param {HTMLElement} parent
 * @param {(item: T) => unknown} keyOf
 * @param {(item: T) => [HTMLElement, ((item: T) => void)?]} build Creates a row and, optionally, its update function.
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
 * Wraps `draw` so that it runs only when an argument differs from that of the previous call.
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
 * Resizes a canvas to its size on the page, clears it, and scales its context so that drawing is in CSS pixels.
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
 * Whether shortcuts should ignore a key press, because it is in a form field or has Ctrl, Alt or Meta held.
 * @param {KeyboardEvent} event
 */
export function isTyping(event) {
  const field = "textarea, select, input:not([type=checkbox], [type=range])";
  return (
    event.ctrlKey || event.metaKey || event.altKey || (event.target instanceof Element && event.target.matches(field))
  );
}

/**
 * Takes the focus off a button or checkbox after a click, so that the next Space does not press it again. A control
 * reached by keyboard keeps the focus.
 */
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
