// The client of the viewer's HTTP API, which lists encounters, records fights and runs batches.

import { History } from "../client/history.js";

/** @import { Frame, Header } from "../client/types.js" */

/**
 * @typedef {{ encounter: string, seed: string, variants: string[], gambits: [kind: string, lines: string[]][] }} Choice
 * @typedef {{ name: string, about: string, combination: boolean }} Variant
 * @typedef {object} Catalogue
 * @property {{ name: string, variants: Variant[] }[]} encounters The first is the one that was opened.
 * @property {Omit<Choice, "gambits">} start The fight to show first.
 * @property {number} revision Increases each time that the opened encounter's files are saved.
 * @property {string | null} error The current errors in the opened encounter's files.
 * @typedef {{ message: string, help: string | null, edit?: string | null, place: { kind: string, line: number, from: number, to: number } | null }} Problem
 * @typedef {{ header: Header, history: History, complete: boolean }} Recording
 * @typedef {{ mean: number, low: number, high: number, within_noise?: boolean }} Estimate
 * @typedef {"win_rate" | "timeout_rate" | "seconds" | "target_switches" | "off_tank_seconds" | "telegraph_hits" | "overheal"} Measure
 * @typedef {Record<Measure, Estimate> & { fights: number, deaths: Record<string, Estimate> }} Row
 */

/** @param {string} route @param {Choice} [choice] */
async function request(route, choice) {
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(choice) };
  const response = await fetch(`/api/${route}`, choice && post);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * Reports a failed request in the same form as the server's own problems.
 * @param {unknown} error
 * @returns {{ problems: Problem[] }}
 */
function failure(error) {
  return {
    problems: [
      {
        message: `holdthreat did not answer: ${error instanceof Error ? error.message : error}`,
        help: null,
        place: null,
      },
    ],
  };
}

/**
 * Fetches the list of encounters, or `null` if the viewer was opened on a recording.
 * @returns {Promise<Catalogue | null>}
 */
export async function fetchCatalogue() {
  return (await request("catalogue")).json();
}

/**
 * Has the server play the chosen fight, and parses its recording. With no choice, fetches the recording that the viewer
 * was opened on.
 * @param {Choice} [choice]
 * @returns {Promise<Recording | { problems: Problem[] }>}
 */
export async function fetchRecording(choice) {
  try {
    const [first, ...lines] = (await (await request(choice ? "fight" : "recording", choice)).text())
      .split("\n")
      .filter(Boolean);
    /** @type {Header | { problems: Problem[] }} */
    const header = JSON.parse(first);
    if ("problems" in header) return header;
    const history = new History(header.stage);
    let complete = false;
    for (const line of lines) {
      /** @type {Frame} */
      const frame = JSON.parse(line);
      history.add(frame);
      complete = Boolean(frame.last);
    }
    return { header, history, complete };
  } catch (error) {
    return failure(error);
  }
}

/** @param {Choice} choice @returns {Promise<{ variants: Row[] } | { problems: Problem[] }>} */
export function fetchBatch(choice) {
  return request("batch", choice).then((response) => response.json(), failure);
}
