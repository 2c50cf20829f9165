//! Says what made a killing blow so hard: an enrage of the killer's, or a weakness of the victim's.

use holdthreat_engine::defs::{Modifier, StatId};
use holdthreat_engine::{AuraId, Content, KindId, Millis, Origin, UnitView};

use super::phrases::{line, seconds};
use crate::scene::{Line, Mark};

/// A unit as it was before the step, as a death or a reset clears its auras.
#[derive(Debug, Default)]
pub(super) struct Condition {
    kind: KindId,
    auras: Vec<(AuraId, u32)>,
    /// When its fight began.
    engaged: Option<Millis>,
}

impl Condition {
    pub(super) fn update(&mut self, unit: UnitView) {
        (self.kind, self.engaged) =
            (unit.kind(), unit.opponents().map(|foe| foe.since).chain(self.engaged).min());
        self.engaged = self.engaged.filter(|_| unit.in_combat());
        self.auras.splice(.., unit.auras().map(|aura| (aura.aura, aura.stacks)));
    }

    /// A line for each aura that multiplied `stat`, which is what the unit's damage `does`.
    pub(super) fn raised(
        &self,
        content: &Content,
        name: &str,
        stat: StatId,
        does: &str,
    ) -> Vec<Line> {
        let raised = self.auras.iter().filter_map(|&(aura, stacks)| {
            let Modifier { add, multiply, .. } =
                content.definitions().auras[aura].modifiers.iter().find(|it| it.stat == stat)?;
            let percent = (100.0 * f64::from(stacks) * (add + multiply - 1.0)).round();
            let stacks = if stacks > 1 { format!(" ×{stacks}") } else { String::new() };
            (percent > 0.0).then(|| {
                line(
                    Mark::Plain,
                    format!("{name} had {}{stacks}", content.name(aura)),
                    format!("damage {does} +{percent}%"),
                )
            })
        });
        raised.collect()
    }

    /// A line if the unit's blow at this time is what one of its late timers casts: a hard enrage.
    pub(super) fn timer(
        &self,
        content: &Content,
        name: &str,
        by: Origin,
        at: Millis,
    ) -> Option<Line> {
        let (defs, Origin::Ability(ability)) = (content.definitions(), by) else { return None };
        let fought = at - self.engaged?;
        let is_it =
            |&(id, after): &(_, Millis)| id == ability && (after..=2 * after).contains(&fought);
        let (_, after) = defs.kinds[self.kind].enrage_casts(defs).find(is_it)?;
        Some(line(
            Mark::Plain,
            format!("{name}'s time ran out"),
            format!(
                "its enrage casts {} after {} of the fight",
                content.name(ability),
                seconds(after)
            ),
        ))
    }
}
