//! Describes why each gambit ran or was skipped in one AI update.

use holdthreat_engine::{Content, Explanation, Hitch, Refusal, Snag, UnitView, Verdict};

use super::phrases::{line, listed, seconds};
use crate::scene::{Line, Mark};
use crate::unit_names::UnitNames;

/// Returns whether any gambit cast an ability in `thought`, and a line for each gambit tried.
pub(super) fn gambit_lines(
    content: &Content,
    unit_names: &UnitNames,
    unit: UnitView,
    thought: &Explanation,
) -> (bool, Vec<Line>) {
    let describe = |verdict: &Verdict| {
        let text = unit.gambits().lines().nth(verdict.line).unwrap_or_default();
        let text = format!("{}. {text}", verdict.line + 1);
        match verdict.cast {
            _ if !verdict.ran => line(
                Mark::Skipped,
                text,
                failure_summary(content, unit_names, unit, thought, &verdict.snags),
            ),
            None => line(Mark::Ran, text, "it applies"),
            Some(cast) => {
                let on = cast
                    .target
                    .filter(|&id| id != unit.id())
                    .map(|id| format!(" on {}", unit_names.name(id)));
                let scored = thought
                    .scores
                    .iter()
                    .find(|it| Some(it.ally) == cast.target && it.ability == cast.ability);
                let scored = scored.map(|it| format!(", with a triage score of {:.3}", it.score));
                let (ability, on) = (content.name(cast.ability), on.unwrap_or_default());
                line(Mark::Ran, text, format!("casts {ability}{on}{}", scored.unwrap_or_default()))
            }
        }
    };
    (
        thought.verdicts.iter().any(|verdict| verdict.cast.is_some()),
        thought.verdicts.iter().map(describe).collect(),
    )
}

/// Describes why a gambit was skipped: each distinct reason, with the candidate targets that it
/// ruled out.
fn failure_summary(
    content: &Content,
    unit_names: &UnitNames,
    unit: UnitView,
    thought: &Explanation,
    snags: &[Snag],
) -> String {
    let mut groups: Vec<(String, Vec<String>)> = Vec::new();
    for snag in snags {
        let ability = snag.ability.map(|id| format!("{}: ", content.name(id))).unwrap_or_default();
        let (hitch, value) = match &snag.hitch {
            Hitch::Condition(text, value) => (format!("`{text}` is false"), value.as_ref()),
            Hitch::Chance(text) => (format!("`{text}` did not come up"), None),
            Hitch::Refusal(Refusal::Cooldown) => {
                let ready = thought.at + snag.ability.map_or(0, |id| unit.cooldown(id));
                (format!("{ability}on its own or a shared cooldown until {}", seconds(ready)), None)
            }
            Hitch::Refusal(refusal) => (format!("{ability}{refusal}"), None),
            Hitch::Scruple(scruple) => (format!("{ability}{scruple}"), None),
            other => (format!("{other:?}"), None),
        };
        let value = value.map(|value| format!(" ({value})")).unwrap_or_default();
        let candidate = snag.candidate.map(|id| format!("{}{value}", unit_names.name(id)));
        match groups.iter_mut().find(|group| group.0 == hitch) {
            Some(group) => group.1.extend(candidate),
            None => groups.push((hitch, candidate.into_iter().collect())),
        }
    }
    let describe = |(hitch, candidates): (String, Vec<String>)| match candidates.is_empty() {
        true => hitch,
        false => format!("{hitch}, for {}", listed(candidates)),
    };
    let reasons: Vec<_> = groups.into_iter().map(describe).collect();
    if reasons.is_empty() { "there is nobody for it to pick".into() } else { reasons.join("; ") }
}
