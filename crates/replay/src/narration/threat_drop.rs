//! Notices when a monster's threat on someone falls at once, as by a shove, which no event reports.

use holdthreat_engine::defs::{EffectKind, ThreatChange};
use holdthreat_engine::{AbilityId, Millis, UnitId, UnitView, World};

use super::phrases::{line, seconds};
use crate::scene::{Line, Mark};
use crate::unit_names::UnitNames;

/// Threat that falls to this share of itself or less within one step has dropped. Decay is slower.
const DROP: f64 = 0.8;
/// How long a drop is told of.
const TOLD_FOR: Millis = 10_000;

#[derive(Debug, Default)]
pub(super) struct ThreatDrops {
    /// The unit's table at the last step.
    table: Vec<(UnitId, f64)>,
    latest: Option<(Millis, Line)>,
}

impl ThreatDrops {
    /// Looks at a unit's table after a step in which these casts finished, and returns the line for a recent drop.
    pub(super) fn update(
        &mut self,
        world: &World,
        names: &UnitNames,
        unit: UnitView,
        casts: &[(UnitId, AbilityId)],
    ) -> Option<Line> {
        let table = unit
            .opponents()
            .filter(|_| unit.reason().is_some())
            .map(|foe| (foe.id, foe.threat))
            .collect();
        let before = std::mem::replace(&mut self.table, table);
        let pairs =
            before.iter().zip(&self.table).filter(|(then, now)| then.0 == now.0 && then.1 >= 1.0);
        let drops = pairs.filter(|(then, now)| now.1 <= DROP * then.1);
        if let Some((&(foe, then), &(_, now))) =
            drops.max_by(|one, other| one.0.1.total_cmp(&other.0.1))
        {
            let (content, defs) = (world.content(), world.content().definitions());
            let scales = |id: AbilityId| {
                defs.effects[defs.abilities[id].effects].iter().any(|it| {
                    matches!(
                        it.action,
                        EffectKind::Threat(ThreatChange::Scale(_) | ThreatChange::Wipe, _)
                    )
                })
            };
            let cause = casts
                .iter()
                .find(|&&(caster, ability)| [unit.id(), foe].contains(&caster) && scales(ability));
            let by = cause.map(|&(caster, ability)| {
                format!(", by {}'s {}", names.name(caster), content.name(ability))
            });
            let text = format!("{}'s threat fell at {}", names.name(foe), seconds(world.now()));
            self.latest = Some((
                world.now(),
                line(
                    Mark::Plain,
                    text,
                    format!("from {then:.0} to {now:.0}{}", by.unwrap_or_default()),
                ),
            ));
        }
        self.latest
            .as_ref()
            .filter(|drop| world.now() - drop.0 < TOLD_FOR)
            .map(|drop| drop.1.clone())
    }
}
