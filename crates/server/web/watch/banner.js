// What the page says about the fight as a whole: its outcome, and anything that is wrong.

import { outcome } from "../panels/sentences.js";
import { find, say, seconds } from "../shared/dom.js";

/** @import { Recording } from "./api.js" */
/** @import { Programme } from "./programme.js" */

/** @param {Recording} recording */
export function showOutcome({ header, history }) {
  const ended = history.events.find((event) => event.event === "ended");
  const badge = find("outcome");
  say(badge, ended ? `${outcome(ended.outcome)} at ${seconds(ended.ms)}` : `Undecided at ${seconds(history.end)}`);
  badge.dataset.outcome = ended?.outcome ?? "";
  say(find("about"), header.stage.about);
  find("about").title = header.stage.about;
  say(find("recorded"), `A recording of ${header.title}, seed ${header.seed}`);
  document.title = `${header.title} · holdthreat`;
}

/** @param {Programme} programme */
export function showTrouble({ catalogue, choice, recording, problems, lost }) {
  const kept = recording ? " The last good version keeps running." : "";
  const fileError = catalogue?.encounters[0].name === choice?.encounter && catalogue?.error;
  const [title, detail] = lost
    ? ["holdthreat has stopped. This fight still plays, but no other can be chosen.", ""]
    : fileError
      ? [`The saved file has errors.${kept}`, fileError]
      : problems.length
        ? [
            `This choice cannot be played.${kept}`,
            problems.map(({ message, help }) => [message, help ?? []].flat().join(": ")).join("\n"),
          ]
        : recording && !recording.whole
          ? [
              `This recording is cut short. It plays up to its last whole step, at ${seconds(recording.history.end)}.`,
              "",
            ]
          : ["", ""];
  find("trouble").hidden = !title;
  say(find("trouble-title"), title);
  say(find("trouble-detail"), detail);
}
