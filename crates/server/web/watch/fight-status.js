// Shows the status of the whole fight: its outcome in the header, and any error in a banner.

import { describeOutcome } from "../panels/event-text.js";
import { byId, formatSeconds, setText } from "../shared/dom.js";

/** @import { Recording } from "./api.js" */
/** @import { CurrentFight } from "./current-fight.js" */

/** @param {Recording} recording */
export function showOutcome({ header, history }) {
  const ended = history.events.find((event) => event.event === "ended");
  const badge = byId("outcome");
  // A boss resets to full health when the last hero dies, so read its health one step before the end.
  const bosses = [...history.snapshot(history.end - history.stage.step_ms).units.values()].filter(
    (unit) => unit.rank === "boss",
  );
  const [boss] = ended?.outcome === "wipe" ? bosses.filter((unit) => unit.health > 0) : [];
  const left = boss ? `, boss at ${Math.ceil((100 * boss.health) / boss.max_health)}%` : "";
  setText(
    badge,
    ended
      ? `${describeOutcome(ended.outcome)} at ${formatSeconds(ended.ms)}${left}`
      : `Undecided at ${formatSeconds(history.end)}`,
  );
  badge.dataset.outcome = ended?.outcome ?? "";
  setText(byId("about"), header.stage.about);
  byId("about").title = header.stage.about;
  setText(byId("recorded"), `A recording of ${header.title}, seed ${header.seed}`);
  document.title = `${header.title} · holdthreat`;
}

/**
 * Shows the most serious error in the banner, or hides the banner if there is none.
 * @param {CurrentFight} currentFight
 */
export function showErrors({ catalogue, choice, recording, problems, brokenEdits, disconnected }) {
  const kept = recording ? " The last good version keeps running." : "";
  const fileError = catalogue?.encounters[0].name === choice?.encounter && catalogue?.error;
  const [title, detail] = disconnected
    ? ["holdthreat has stopped. This fight still plays, but no other can be chosen.", ""]
    : fileError
      ? [`The saved file has errors.${kept}`, fileError]
      : problems.length
        ? [
            `That choice cannot be played.${kept}`,
            problems.map(({ message, help }) => [message, help ?? []].flat().join(": ")).join("\n"),
          ]
        : brokenEdits.size
          ? [
              "Some edited gambits no longer fit the file. They are kept, and the fight is played without them.",
              [...brokenEdits].map(([kind, problems]) => `${kind}: ${problems[0].message}`).join("\n"),
            ]
          : recording && !recording.complete
            ? [
                `This recording is cut short. It plays up to its last whole step, at ${formatSeconds(recording.history.end)}.`,
                "",
              ]
            : recording?.history.snapshot(0).units.size === 0
              ? ["Nobody is here. Units are placed by the `members` of a team.", ""]
              : ["", ""];
  byId("error").hidden = !title;
  setText(byId("error-title"), title);
  setText(byId("error-detail"), detail);
}
