// Keeps the viewer's state (fight, time and selected unit) in the URL, so that a moment can be bookmarked or shared.

/** @import { Choice } from "./api.js" */

/**
 * Reads the viewer's state from the URL.
 * @param {Omit<Choice, "gambits">} [start] Defaults for what the URL leaves out.
 */
export function readUrlState(start = { encounter: "", seed: "1", variants: [] }) {
  const query = new URLSearchParams(location.search);
  const time = Number.parseFloat(query.get("t") ?? "");
  /** @type {Choice} */
  const choice = {
    encounter: query.get("encounter") ?? start.encounter,
    seed: query.get("seed") ?? start.seed,
    variants: query.has("encounter") || query.has("variant") ? query.getAll("variant") : start.variants,
    gambits: query
      .getAll("gambits")
      .map((edit) => edit.split("\n"))
      .map(([kind, ...lines]) => [kind, lines]),
  };
  return { choice, ms: Number.isFinite(time) ? Math.round(time * 1000) : undefined, unit: query.get("unit") };
}

/** @param {Choice | undefined} choice @param {number} ms @param {string | null} unit */
export function writeUrlState(choice, ms, unit) {
  const query = new URLSearchParams(choice ? { encounter: choice.encounter, seed: choice.seed } : {});
  for (const variant of choice?.variants ?? []) query.append("variant", variant);
  for (const [kind, lines] of choice?.gambits ?? []) query.append("gambits", [kind, ...lines].join("\n"));
  query.set("t", String(Math.floor(ms) / 1000));
  if (unit !== null) query.set("unit", unit);
  if (location.search !== `?${query}`) history.replaceState(null, "", `?${query}`);
}
