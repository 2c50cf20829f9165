// Shows the status of the whole fight: its outcome in the header, and any error in a banner.

import { Looks } from "../arena/looks.js";
import { describeOutcome } from "../panels/event-text.js";
import { FightRecord } from "../panels/fight-record.js";
import { byId, formatSeconds, setText } from "../shared/dom.js";

/** @import { Recording } from "./api.js" */
/** @import { CurrentFight } from "./current-fight.js" */

/**
 * Shows how the fight ended, and why if it was lost. A click on that goes to the first death of a hero, or else to the end.
 * @param {Recording} recording @param {(ms: number, unit?: string) => void} jump
 */
export function showOutcome({ header, history }, jump) {
  const [ended, record] = [history.events.find((event) => event.event === "ended"), new FightRecord()];
  for (const event of history.events) record.add(history, event);
  const [badge, looks, death] = [byId("outcome"), Looks.of(history), record.deaths.at(0)];
  setText(
    badge,
    ended
      ? `${describeOutcome(ended.outcome)} at ${formatSeconds(ended.ms)}`
      : `Undecided at ${formatSeconds(history.end)}`,
  );
  badge.title = record.deathLines(looks).join("\n");
  badge.onclick = () => jump(death?.ms ?? history.end, death?.unit);
  setText(byId("loss"), ended && ended.outcome !== "win" ? record.explainLoss(looks) : "");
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
