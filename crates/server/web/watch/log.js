// The combat log: the events up to the playback time, newest first, with filters.

import { Looks } from "../arena/looks.js";
import { describeEvent } from "../panels/event-text.js";
import { byId, createElement, formatSeconds, keyedList, onChange } from "../shared/dom.js";
import { countUpTo } from "../client/history.js";

/** @import { History } from "../client/history.js" */
/** @import { Happening } from "../client/types.js" */
/** @typedef {{ ms: number, event: Happening, topic: string, text: string }} Entry */

/** The log shows this many more rows each time that it is scrolled to its end. */
const PAGE_ROWS = 150;

/**
 * Sets up the combat log, and returns the function that updates it.
 * @param {(ms: number, unit?: string) => void} jump
 * @returns {(history: History, ms: number, selected: string | null) => void}
 */
export function combatLog(jump) {
  const [topic, search] = [byId("log-topic", HTMLSelectElement), byId("log-search", HTMLInputElement)];
  const [only, empty] = [byId("log-only", HTMLInputElement), byId("log-empty")];
  /** @type {Entry[]} */
  let entries = [];
  let rows = PAGE_ROWS;
  byId("log-lines").onscroll = () => {
    const { scrollTop, clientHeight, scrollHeight } = byId("log-lines");
    rows =
      scrollTop === 0
        ? PAGE_ROWS
        : scrollTop + 2 * clientHeight > scrollHeight
          ? byId("log-lines").children.length + PAGE_ROWS
          : rows;
  };

  const update = keyedList(
    byId("log-lines"),
    (/** @type {Entry} */ entry) => entry.event,
    ({ ms, event, topic, text }) => {
      const onclick = () => jump(ms, event.event === "died" ? event.unit : undefined);
      // Only turning points are Tab stops, as there are too many rows to tab through them all.
      const tabIndex = topic === "story" ? 0 : -1;
      return [
        createElement(
          "button",
          { className: topic, onclick, tabIndex },
          createElement("time", {}, formatSeconds(ms)),
          createElement("span", {}, text),
        ),
      ];
    },
  );

  const filter = onChange(
    /** @param {History} history @param {string} wanted @param {string} words @param {string | null} unit */
    (history, wanted, words, unit) => {
      // A name as the content spells it, such as `orc#1`, finds its readable form.
      const parts = words
        .toLowerCase()
        .split(/\s+/)
        .map((word) => word.replace(/[_#]/g, " "));
      entries = history.events.flatMap((event) => {
        const [topic, text] = describeEvent(Looks.of(history).event(event)) ?? [];
        const fits =
          topic &&
          text &&
          (wanted === "all" || wanted === topic) &&
          parts.every((part) => text.toLowerCase().includes(part));
        // An event's first two fields are its time and its kind. Any of the others may name the unit.
        return fits && (unit === null || Object.values(event).slice(2).includes(unit))
          ? [{ ms: event.ms, event, topic, text }]
          : [];
      });
    },
  );

  return (history, ms, selected) => {
    filter(history, topic.value, search.value, only.checked ? selected : null);
    const count = countUpTo(entries, ms);
    empty.hidden = count > 0;
    update(entries.slice(Math.max(0, count - rows), count).reverse());
  };
}
