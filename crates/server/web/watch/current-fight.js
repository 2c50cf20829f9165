// Which fight is on show. It keeps the last good one through any error, and follows saved files.

import { fetchCatalogue, fetchRecording } from "./api.js";

/** @import { Catalogue, Choice, Problem, Recording } from "./api.js" */

/** How often the files are looked at, and how often once the program seems to have stopped. */
const POLL_MS = { usual: 400, disconnected: 3000 };

export class CurrentFight {
  /** @type {Catalogue | undefined} */
  catalogue;
  /** What the controls say. Unset for a recording. @type {Choice | undefined} */
  choice;
  /** @type {Recording | undefined} */
  recording;
  /** Why `recording` is not of `choice`. @type {Problem[]} */
  problems = [];
  loading = false;
  disconnected = false;
  #latestRequest = 0;

  /** @param {() => void} changed Called after any of the above has. */
  constructor(changed) {
    this.changed = changed;
  }

  /** @param {Catalogue} first @param {Choice} choice */
  async open(first, choice) {
    [this.catalogue, this.choice] = [first, choice];
    // An old address may name what is no longer there. Something must be shown, and the page must say that it is not that.
    const problems = await this.choose({}, false);
    if (problems.length) await this.choose({ ...first.start, gambits: [] });
    if (problems.length) this.problems = problems;
    this.changed();
    this.#poll();
  }

  /**
   * Plays another fight. Edited gambits are kept only if they compile.
   * @param {Partial<Choice>} change
   * @param {boolean} [dropUnknownVariants] Whether switches that no longer exist are dropped.
   * @returns {Promise<Problem[]>}
   */
  async choose(change, dropUnknownVariants = true) {
    const request = ++this.#latestRequest;
    const choice =
      this.choice && (dropUnknownVariants ? this.#withKnownVariants({ ...this.choice, ...change }) : this.choice);
    const isEdit = Boolean(change.gambits) && !change.encounter;
    if (!isEdit) this.choice = choice;
    this.loading = true;
    this.changed();
    const result = await fetchRecording(choice);
    const problems = "problems" in result ? result.problems : [];
    if (request !== this.#latestRequest) return problems;
    if (!("problems" in result)) [this.choice, this.recording, this.problems] = [choice, result, []];
    else if (!isEdit) this.problems = problems;
    this.loading = false;
    this.changed();
    return problems;
  }

  /** Drops the variants that the encounter does not have, or no longer has. @param {Choice} choice */
  #withKnownVariants(choice) {
    const variants = this.catalogue?.encounters.find(({ name }) => name === choice.encounter)?.variants ?? [];
    return { ...choice, variants: choice.variants.filter((name) => variants.some((variant) => variant.name === name)) };
  }

  async #poll() {
    const [before, wasDisconnected] = [this.catalogue, this.disconnected];
    const now = await fetchCatalogue().catch(() => null);
    [this.catalogue, this.disconnected] = [now ?? before, !now];
    if (now && (now.revision !== before?.revision || wasDisconnected)) await this.choose({});
    else if (this.disconnected !== wasDisconnected || this.catalogue?.error !== before?.error) this.changed();
    setTimeout(() => this.#poll(), this.disconnected ? POLL_MS.disconnected : POLL_MS.usual);
  }
}
