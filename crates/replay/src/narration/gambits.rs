//! Describes why each gambit ran or was skipped in one AI update.

use holdthreat_engine::{Content, Explanation, Hitch, Refusal, Snag, UnitView, Verdict};

use super::phrases::{line, listed, seconds};
use crate::scene::{Line, Mark};
use crate::unit_names::UnitNames;

/// At this share of its health or less, one wonders why a healer does not heal itself.
const BADLY_HURT_PERCENT: f64 = 40.0;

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
                let is_heal = content.definitions().abilities[cast.ability].profile.heal.is_some();
                let on = match cast.target.filter(|&id| id != unit.id()) {
                    Some(target) => format!(" on {}", unit_names.name(target)),
                    None if is_heal && cast.point.is_none() => " on itself".into(),
                    None => String::new(),
                };
                let scored = triage_score(unit, thought, verdict)
                    .map(|score| format!(", with a triage score of {score:.3}"));
                let ability = content.name(cast.ability);
                line(Mark::Ran, text, format!("casts {ability}{on}{}", scored.unwrap_or_default()))
            }
        }
    };
    (
        thought.verdicts.iter().any(|verdict| verdict.cast.is_some()),
        thought.verdicts.iter().map(describe).chain(passed_over(unit, thought)).collect(),
    )
}

/// The score of the heal that a gambit cast, if triage is what chose it.
fn triage_score(unit: UnitView, thought: &Explanation, verdict: &Verdict) -> Option<f64> {
    let cast = verdict.cast.filter(|_| unit.gambits().is_triage(verdict.line))?;
    let scored =
        thought.scores.iter().find(|it| Some(it.ally) == cast.target && it.ability == cast.ability);
    scored.map(|it| it.score)
}

/// Says why a healer who is badly hurt has chosen to heal another, if one has.
fn passed_over(unit: UnitView, thought: &Explanation) -> Option<Line> {
    let percent = (100.0 * unit.health() as f64 / unit.max_health() as f64).ceil();
    let verdict = thought
        .verdicts
        .iter()
        .find(|it| it.cast.is_some_and(|cast| cast.target != Some(unit.id())))?;
    let chosen = triage_score(unit, thought, verdict).filter(|_| percent <= BADLY_HURT_PERCENT)?;
    let own = thought
        .scores
        .iter()
        .filter(|it| it.ally == unit.id())
        .map(|it| it.score)
        .max_by(f64::total_cmp)?;
    // Triage gives a heal that would come too late a score a hair above the threshold.
    let why = match own - thought.threshold {
        _ if own > chosen => "this gambit could not pick it".into(),
        margin if margin > 0.0 && margin < 1e-4 => {
            "it expects to die before a heal on itself could land".into()
        }
        _ => format!("counting heals on their way, its own best score is {own:.3}"),
    };
    Some(line(Mark::Plain, format!("It passed itself over, at {percent}% health"), why))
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
