//! Finds the first signs of coming hits: zones on the ground, casts, auras, and the scripts of foes.

use super::{Forecast, HORIZON, Lead, ground};
use crate::defs::{self, EffectKind, EffectsId, Side, TOO_SUDDEN, TriggerCondition};
use crate::event::Origin;
use crate::id::Millis;
use crate::planner::board::Scene;
use crate::planner::hit::Ground;
use crate::query::areas;
use crate::state::{ActiveAura, Cast, Unit, Zone};

/// How long before a step of a script a raider starts to think of it.
const ANTICIPATION: Millis = 6000;
/// An aura that ticks at least this often is played as one ongoing hit, and not tick by tick.
const RAPID_TICKS: Millis = 2500;
/// How far beyond the heroes zones are looked for, in metres.
const ZONE_RANGE: f32 = 30.0;

impl<'a> Forecast<'a> {
    pub(super) fn add_zones(&mut self) {
        let (state, mut zones) = (self.scene.state, std::mem::take(&mut self.scratch.zones));
        if let Some(first) = self.board.heroes.first().filter(|_| !state.zones.is_empty()) {
            let spread = self
                .board
                .heroes
                .iter()
                .map(|hero| hero.here.distance(first.here))
                .fold(0.0, f32::max);
            state.zones.near(first.here, spread + ZONE_RANGE, |zone| zones.push(*zone));
        }
        // The grid's order must not matter. The soonest come first, in case there are too many.
        zones.sort_unstable_by_key(|zone| {
            (zone.lands.max(state.now), state.units[zone.source].tie_break(), zone.serial)
        });
        zones.drain(..).for_each(|zone| self.add_zone(&zone));
        self.scratch.zones = zones;
    }

    fn add_zone(&mut self, zone: &Zone) {
        let Scene { ctx, state, .. } = self.scene;
        let source = &state.units[zone.source];
        let ability = source.ability(ctx, zone.ability);
        let Some(area) = ability.area.as_ref().filter(|area| !area.trap) else { return };
        if ability.area_side() != Side::Foes || !self.is_hostile(source) {
            return;
        }
        // A pattern is noticed once, at its first landing.
        let landed = area.repeat.as_ref().map_or(0, |it| {
            it.every * Millis::from(it.count.saturating_sub(zone.repeats_left + 1))
        });
        let lead = Lead {
            until: zone.ends,
            every: ability
                .channel
                .as_ref()
                .filter(|_| zone.of_cast)
                .map_or(area.every, |it| it.duration / Millis::from(it.ticks)),
            ..self.lead(
                source,
                Origin::Ability(zone.ability),
                (zone.since - landed).min(state.now),
                zone.lands,
            )
        };
        let target = zone.aimed_at.and_then(|id| self.board.index_of(id));
        let is_following = zone.moves && (zone.of_cast || zone.lands > state.now);
        let ground = Ground {
            carrier: target.zip(zone.turn).filter(|_| is_following),
            chased: target.zip(area.chases),
            tanked_by: target.filter(|&hero| {
                zone.is_tanked_by(&state.units[self.board.heroes[hero].id], area, state.now)
            }),
            is_zone: true,
            is_sidestepped: areas::is_sidestepped(ctx, state, zone),
            ..ground(ability, zone.footprint)
        };
        // Each zone of a pattern that has been shown has already put the next one in the world.
        let is_last = zone.of_cast || zone.since > state.now;
        self.add_area(lead, ability, ground, if is_last { zone.repeats_left } else { 0 });
    }

    pub(super) fn add_cast(&mut self, foe: &'a Unit, cast: &Cast) {
        let ability = foe.ability(self.scene.ctx, cast.intent.ability);
        if cast.telegraph.is_some() || (cast.ends - cast.started) < TOO_SUDDEN {
            return;
        }
        let lead = self.lead(foe, Origin::Script, cast.started, cast.finishes);
        self.add_ability(
            Lead { is_rooted: lead.is_rooted || !ability.while_moving, ..lead },
            cast.intent,
            Some(cast.ends - cast.finishes),
        );
    }

    pub(super) fn add_aura(&mut self, bearer: &'a Unit, applied: &ActiveAura) {
        let Scene { ctx, state, .. } = self.scene;
        let aura = &ctx.auras[applied.aura];
        let Some(source) = state
            .units
            .get(applied.source)
            .filter(|it| aura.profile.is_mechanic && self.is_hostile(it))
        else {
            return;
        };
        let lead = Lead {
            stacks: applied.stacks,
            partner: applied.partner,
            ..self.lead(source, Origin::Aura(applied.aura), applied.since, 0)
        };
        match aura.every {
            Some(every) if every < RAPID_TICKS => self.add_effects(
                Lead { lands: applied.since, until: applied.ends, every, ..lead },
                bearer,
                aura.effects,
            ),
            Some(every) => {
                let mut tick = applied.next_tick;
                while tick <= applied.ends && self.is_in_view(tick, HORIZON) {
                    self.add_effects(lead.after(tick), bearer, aura.effects);
                    tick += every;
                }
            }
            None => {}
        }
        if !ctx.effects[aura.on_expiry].is_empty() && self.is_in_view(applied.ends, HORIZON) {
            self.add_effects(lead.after(applied.ends), bearer, aura.on_expiry);
        }
    }

    /// Adds what the timelines and timed triggers of `foe` will do soon, up to the first condition.
    pub(super) fn add_script(&mut self, foe: &'a Unit) {
        let (kind, now) = (&self.scene.ctx.kinds[foe.kind], self.scene.state.now);
        let Some(script) = foe.combat().script.filter(|_| kind.profile.needs_plan) else { return };
        let mut lead = Lead { is_anticipated: true, ..self.lead(foe, Origin::Script, 0, 0) };
        let at =
            |lead: Lead<'a>, time: Millis| Lead { since: time - ANTICIPATION, ..lead.after(time) };

        for trigger in kind.triggers.iter().filter(|it| it.when.is_none()) {
            let TriggerCondition::Time(first, every) = trigger.condition else { continue };
            let began = match trigger.phase {
                None => foe.combat().engaged_since,
                phase => script.phase_since.filter(|_| phase == script.phase),
            };
            let next = began.map(|began| began + first).and_then(|first| match every {
                _ if first > now => Some(first),
                Some(every) => Some(first + ((now - first) / every + 1) * every),
                None => None,
            });
            if let Some(time) = next.filter(|_| self.is_worth_anticipating(foe, trigger.effects))
                && self.is_in_view(time, ANTICIPATION)
            {
                self.add_effects(at(lead, time), foe, trigger.effects);
                // The trigger's next time comes into view only once this one has passed.
                self.plan.review_by(time + 1);
            }
        }

        for (index, time) in script.next_steps.into_iter().flatten() {
            let mut next = Some((usize::from(index), time));
            while let Some((index, time)) = next.filter(|_| self.may_follow()) {
                let Some(step) = kind.timeline.get(index).filter(|step| step.when.is_none()) else {
                    break;
                };
                if !self.is_in_view(time, ANTICIPATION) {
                    break;
                }
                for effect in
                    self.scene.ctx.effects[step.effects].iter().filter(|it| !it.names_recipient())
                {
                    if let EffectKind::Jump(place)
                    | EffectKind::Teleport(place)
                    | EffectKind::MoveTo(place, _) = effect.action
                    {
                        (lead.from, lead.is_rooted) = (place, true);
                    }
                }
                self.add_effects(at(lead, time), foe, step.effects);
                next = defs::next_step(&kind.timeline, index, true)
                    .map(|(index, wait)| (index, time + wait));
            }
        }
    }

    /// Whether `effects` cast something harmful at short warning.
    fn is_worth_anticipating(&self, source: &Unit, effects: EffectsId) -> bool {
        self.scene.ctx.effects[effects].iter().any(|effect| match effect.action {
            EffectKind::Cast(id) | EffectKind::StartCast(id) => {
                source.ability(self.scene.ctx, id).profile.harmful
            }
            _ => false,
        })
    }
}
