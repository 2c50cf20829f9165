//! Follows a list of effects to the casts and the auras that it leads to.

use super::{Forecast, Lead, leaves_pool};
use crate::defs::{self, Effect, EffectKind, EffectsId, Preference, Recipient};
use crate::event::Origin;
use crate::id::Millis;
use crate::planner::board::Scene;
use crate::planner::hit::Reach;
use crate::query::formula::Scope;
use crate::query::{cast_checks, relations, selection};
use crate::state::Unit;

/// What gives less warning than this is anticipated from the script or the cast that leads to it.
const SHORT_WARNING: Millis = 3000;
/// How many casts and auras deep the forecast looks.
const DEPTH: u8 = 4;

impl<'a> Forecast<'a> {
    /// Adds what `effects` do to `target`, and whatever they lead to.
    pub(super) fn add_effects(&mut self, lead: Lead<'a>, target: &'a Unit, effects: EffectsId) {
        if let Some(hero) = self.board.index_of(target.id) {
            self.add_hit(lead, effects, Reach::Hero(hero), lead.from);
        }
        self.add_consequences(lead, target, effects);
    }

    /// Adds the casts and the short-lived auras that `effects` start when they reach `target`.
    pub(super) fn add_consequences(
        &mut self,
        lead: Lead<'a>,
        target: &'a Unit,
        effects: EffectsId,
    ) {
        let Scene { ctx, state, .. } = self.scene;
        let leads_on = |effect: &&Effect| match effect.action {
            EffectKind::Cast(_) | EffectKind::StartCast(_) => true,
            EffectKind::Aura(id, _) => ctx.auras[id].profile.is_mechanic,
            _ => false,
        };
        let scope = Scope::of(ctx, state, lead.source, Some(target));
        for effect in ctx.effects[effects].iter().filter(leads_on).filter(|_| lead.depth < DEPTH) {
            if effect.when.as_ref().is_some_and(|when| when.has_chance() || !scope.holds(when)) {
                continue;
            }
            let lead = Lead { depth: lead.depth + 1, ..lead };
            match (&effect.selector, effect.on) {
                (Some(selector), _) => {
                    let is_rolled = matches!(selector.preference, Preference::Random)
                        || selector.condition.iter().any(|it| it.expr.has_chance());
                    let mut ranking = std::mem::take(&mut self.scratch.ranking);
                    if !is_rolled {
                        selection::select(scope, selector, &mut ranking);
                    }
                    ranking
                        .drain(..)
                        .for_each(|(_, id)| self.add_consequence(lead, &state.units[id], effect));
                    self.scratch.ranking = ranking;
                }
                (None, None) => self.add_consequence(lead, target, effect),
                (None, Some(Recipient::Caster)) => self.add_consequence(lead, lead.source, effect),
                (None, Some(Recipient::Victim)) => relations::living_target(state, lead.source)
                    .into_iter()
                    .for_each(|victim| self.add_consequence(lead, victim, effect)),
                (None, Some(Recipient::Pet | Recipient::Owner)) => {}
            }
        }
    }

    fn add_consequence(&mut self, lead: Lead<'a>, target: &'a Unit, effect: &Effect) {
        let Scene { ctx, state, .. } = self.scene;
        if !self.may_follow() {
            return;
        }
        match effect.action {
            EffectKind::Cast(id) | EffectKind::StartCast(id) => {
                let (ability, has_bar) = (
                    lead.source.ability(ctx, id),
                    matches!(effect.action, EffectKind::StartCast(_)),
                );
                let warning = if has_bar {
                    defs::warning(ability)
                } else {
                    ability.area.as_ref().map_or(0, |area| area.delay)
                };
                // `Harm` already counts a plain cast on a hero as part of the hit that makes it.
                let is_counted = ability.area.is_none()
                    && ability.chain.is_none()
                    && !effect.names_recipient()
                    && self.board.index_of(target.id).is_some();
                let Some(intent) =
                    cast_checks::triggered_intent(ctx, state, lead.source, target, id)
                else {
                    return;
                };
                if is_counted {
                    self.add_consequences(lead, target, ability.effects);
                } else if warning < SHORT_WARNING || (!lead.is_anticipated && leaves_pool(ability))
                {
                    let lead = Lead {
                        is_rooted: lead.is_rooted || (has_bar && ability.needs_stillness()),
                        ..lead
                    };
                    let channel =
                        has_bar.then(|| ability.channel.as_ref().map_or(0, |it| it.duration));
                    self.add_ability(
                        lead.after(if has_bar { ability.cast } else { 0 }),
                        intent,
                        channel,
                    );
                }
            }
            EffectKind::Aura(id, _) => {
                if let Some(fuse) = ctx.auras[id].duration.filter(|&fuse| fuse < SHORT_WARNING) {
                    self.add_effects(
                        Lead { by: Origin::Aura(id), ..lead.after(fuse) },
                        target,
                        ctx.auras[id].on_expiry,
                    );
                }
            }
            _ => {}
        }
    }
}
