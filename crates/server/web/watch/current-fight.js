// Loads the fight that the viewer shows, and hot-reloads it when its files are saved. After an error, the last good
// fight stays on screen.

import { fetchCatalogue, fetchRecording } from "./api.js";

/** @import { Catalogue, Choice, Problem, Recording } from "./api.js" */

/** The time between two polls for changed files: usually, and while the server is not answering. */
const POLL_MS = { usual: 400, disconnected: 3000 };

export class CurrentFight {
  /** @type {Catalogue | undefined} */
  catalogue;
  /** The fight chosen in the controls. Unset if the viewer was opened on a recording. @type {Choice | undefined} */
  choice;
  /** @type {Recording | undefined} */
  recording;
  /**
   * The errors that kept the chosen fight from loading. While there are any, `recording` is of another choice.
   * @type {Problem[]}
   */
  problems = [];
  loading = false;
  disconnected = false;
  #latestRequest = 0;

  /** @param {() => void} changed Called after any public field has changed. */
  constructor(changed) {
    this.changed = changed;
  }

  /**
   * Loads the first fight, and starts polling for changed files.
   * @param {Catalogue} first
   * @param {Choice} choice
   */
  async open(first, choice) {
    [this.catalogue, this.choice] = [first, choice];
    // An old URL may name an encounter or variant that no longer exists. Then show the default fight, and keep the
    // errors so that the page says why.
    const problems = await this.choose({}, false);
    if (problems.length) await this.choose({ ...first.start, gambits: [] });
    if (problems.length) this.problems = problems;
    this.changed();
    this.#poll();
  }

  /**
   * Changes the choice of fight, loads it, and returns any problems. Edited gambits are kept only if they compile.
   * @param {Partial<Choice>} change
   * @param {boolean} [dropUnknownVariants] Whether to drop variants that no longer exist, rather than fail.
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
    // A newer request has started meanwhile, so this result is stale.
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
