// What the page says about the fight as a whole: its outcome, and anything that is wrong.

import { outcome } from "../panels/sentences.js";
import { find, say, seconds } from "../shared/dom.js";

/** @import { Recording } from "./api.js" */
/** @import { Programme } from "./programme.js" */

/** @param {Recording} recording */
export function showOutcome({ header, history }) {
  const ended = history.events.find((event) => event.event === "ended");
  const badge = find("outcome");
  // A boss resets as the last hero falls, so its health is read a step earlier.
  const bosses = [...history.picture(history.end - history.stage.step_ms).units.values()].filter(
    (unit) => unit.rank === "boss",
  );
  const [boss] = ended?.outcome === "wipe" ? bosses.filter((unit) => unit.health > 0) : [];
  const left = boss ? `, boss at ${Math.ceil((100 * boss.health) / boss.max_health)}%` : "";
  say(
    badge,
    ended ? `${outcome(ended.outcome)} at ${seconds(ended.ms)}${left}` : `Undecided at ${seconds(history.end)}`,
  );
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
            `That choice cannot be played.${kept}`,
            problems.map(({ message, help }) => [message, help ?? []].flat().join(": ")).join("\n"),
          ]
        : recording && !recording.whole
          ? [
              `This recording is cut short. It plays up to its last whole step, at ${seconds(recording.history.end)}.`,
              "",
            ]
          : recording?.history.picture(0).units.size === 0
            ? ["Nobody is here. Units are placed by the `members` of a team.", ""]
            : ["", ""];
  find("trouble").hidden = !title;
  say(find("trouble-title"), title);
  say(find("trouble-detail"), detail);
}
