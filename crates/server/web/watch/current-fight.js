// Loads the fight that the viewer shows, and hot-reloads it when its files are saved. After an error, the last good
// fight stays on screen.

import { fetchCatalogue, fetchRecording } from "./api.js";

/** @import { Catalogue, Choice, Problem, Recording } from "./api.js" */

/** The time between two polls for changed files: usually, and while the server is not answering. */
const POLL_MS = { usual: 400, disconnected: 3000 };

/** @param {Choice} choice @param {Map<string, unknown>} kinds @returns {Choice} */
function without(choice, kinds) {
  return { ...choice, gambits: choice.gambits.filter(([kind]) => !kinds.has(kind)) };
}

/**
 * Fetches a fight, leaving out each edit of gambits that has errors, and returns those too.
 * @param {Choice | undefined} choice
 * @returns {Promise<[Recording | { problems: Problem[] }, Map<string, Problem[]>]>}
 */
async function fetchWithoutBrokenEdits(choice) {
  const broken = new Map();
  for (;;) {
    const result = await fetchRecording(choice && without(choice, broken));
    const kind = "problems" in result ? result.problems[0]?.edit : undefined;
    if (!("problems" in result) || !kind || broken.has(kind)) return [result, broken];
    broken.set(kind, result.problems);
  }
}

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
  /**
   * The errors of each edit of gambits that the file has since made wrong. The edit is kept, and the fight is played without it.
   * @type {Map<string, Problem[]>}
   */
  brokenEdits = new Map();
  loading = false;
  disconnected = false;
  #latestRequest = 0;
  /** Resolves when the server has answered every edit so far. @type {Promise<unknown>} */
  #editsDone = Promise.resolve();
  /** Resolves when it has also answered the latest choice. @type {Promise<unknown>} */
  #allDone = Promise.resolve();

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
    // An old URL may name an encounter or variant that no longer exists. Then drop as little of it as will do, and keep
    // the errors so that the page says why.
    const problems = await this.choose({}, false);
    for (const change of [{}, { encounter: first.start.encounter }, { seed: first.start.seed }, { variants: [] }]) {
      if (!this.recording) await this.choose(change);
    }
    if (problems.length) this.problems = problems;
    this.changed();
    this.#poll();
  }

  /**
   * Changes the choice of fight, loads it, and returns any problems. It waits for the edits made before it, so that it
   * includes them, and replaces any earlier choice that is still loading.
   * @param {Partial<Choice>} change
   * @param {boolean} [dropUnknownVariants] Whether to drop variants that no longer exist, rather than fail.
   * @returns {Promise<Problem[]>}
   */
  choose(change, dropUnknownVariants = true) {
    const loaded = this.#editsDone.then(() => this.#load(change, dropUnknownVariants));
    this.#allDone = Promise.allSettled([loaded]);
    return loaded;
  }

  /**
   * Replaces the gambits of one kind of unit, and plays the fight with them. Gambits with errors are refused, and the
   * errors returned. It waits for the choices and edits made before it, so that none of them is lost.
   * @param {string} kind
   * @param {string[] | undefined} lines The new gambits, or undefined for the file's own.
   * @returns {Promise<Problem[]>}
   */
  edit(kind, lines) {
    const tried = this.#allDone.then(() => this.#tryEdit(kind, lines));
    this.#editsDone = this.#allDone = Promise.allSettled([tried]);
    return tried;
  }

  /** The choice without its broken edits. */
  get playable() {
    return this.choice && without(this.choice, this.brokenEdits);
  }

  /** @param {Partial<Choice>} change @param {boolean} dropUnknownVariants @returns {Promise<Problem[]>} */
  async #load(change, dropUnknownVariants) {
    const request = ++this.#latestRequest;
    const wanted = this.choice && { ...this.choice, ...this.#switchEncounter(change.encounter), ...change };
    this.choice = wanted && dropUnknownVariants ? this.#withKnownVariants(wanted) : wanted;
    this.#setLoading(true);
    const [result, brokenEdits] = await fetchWithoutBrokenEdits(this.choice);
    const problems = "problems" in result ? result.problems : [];
    // A newer request has started meanwhile, so this result is stale.
    if (request !== this.#latestRequest) return problems;
    this.problems = problems;
    if (!("problems" in result)) Object.assign(this, { recording: result, brokenEdits });
    this.#setLoading(false);
    return problems;
  }

  /** @param {string} kind @param {string[] | undefined} lines @returns {Promise<Problem[]>} */
  async #tryEdit(kind, lines) {
    if (!this.choice) return [];
    const others = this.choice.gambits.filter(([other]) => other !== kind);
    const choice = this.#withKnownVariants({ ...this.choice, gambits: lines ? [...others, [kind, lines]] : others });
    this.#setLoading(true);
    const [result, brokenEdits] = await fetchWithoutBrokenEdits(choice);
    const problems = "problems" in result ? result.problems : (brokenEdits.get(kind) ?? []);
    if (!problems.length) Object.assign(this, { choice, recording: result, problems, brokenEdits });
    this.#setLoading(false);
    return problems;
  }

  /** @param {boolean} loading */
  #setLoading(loading) {
    this.loading = loading;
    this.changed();
  }

  /**
   * Puts this encounter's switches and edits aside for the tab's life, and returns those that were made for another.
   * @param {string | undefined} encounter
   * @returns {Partial<Choice>}
   */
  #switchEncounter(encounter) {
    if (!this.choice || !encounter || encounter === this.choice.encounter) return {};
    const { variants, gambits } = this.choice;
    sessionStorage.setItem(`choice ${this.choice.encounter}`, JSON.stringify({ variants, gambits }));
    return { variants: [], gambits: [], ...JSON.parse(sessionStorage.getItem(`choice ${encounter}`) ?? "{}") };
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
