//! Turns an ability that is about to go off into hits: aims its areas, and lays out their repeats.

use super::{Forecast, HORIZON, Lead, ground, leaves_pool};
use crate::command::Intent;
use crate::defs::{Ability, Area, Side, TOO_SUDDEN};
use crate::event::Origin;
use crate::id::Millis;
use crate::planner::board::Scene;
use crate::planner::hit::{Ground, GroundKind, Reach};
use crate::query::formula::WhatIf;
use crate::query::{areas, relations};
use crate::space::{Footprint, Heading, Shape};

impl<'a> Forecast<'a> {
    /// Adds an ability that goes off at `lead.lands`. `channel` is the length of its channel, if it
    /// is cast with a cast bar.
    pub(super) fn add_ability(&mut self, lead: Lead<'a>, intent: Intent, channel: Option<Millis>) {
        let Scene { ctx, state, .. } = self.scene;
        let ability = lead.source.ability(ctx, intent.ability);
        let mut lead =
            Lead { by: Origin::Ability(intent.ability), stacks: 1, partner: None, ..lead };
        if let Some((ticks, length)) = ability.channel.as_ref().map(|it| it.ticks).zip(channel) {
            let every = length / Millis::from(ticks);
            lead = Lead { lands: lead.lands + every, until: lead.lands + length, every, ..lead };
        }
        let Some(target) = intent
            .target
            .and_then(|id| state.units.living(id))
            .or(intent.point.map(|_| lead.source))
        else {
            return;
        };
        match (&ability.area, &ability.chain, self.board.index_of(target.id)) {
            (Some(area), ..) => {
                self.add_aimed_area(lead, intent, area);
                // Effects that name their own recipient happen once, whomever the area hits.
                if ability.profile.side_effects {
                    self.add_consequences(lead, lead.source, ability.effects);
                }
            }
            // A chain is played as a circle around its first victim, as wide as one jump.
            (None, Some(chain), Some(hero)) => {
                let footprint = Footprint::new(
                    Shape::Circle { radius: chain.range },
                    target.at(state.now),
                    Heading::EAST,
                );
                let ground =
                    Ground { carrier: Some((hero, Heading::EAST)), ..ground(ability, footprint) };
                self.add_hit(lead, ability.effects, Reach::Area(ground), footprint.origin);
            }
            _ => self.add_effects(lead, target, ability.effects),
        }
    }

    /// Adds an area that has no zone yet, and so is still to be aimed.
    fn add_aimed_area(&mut self, lead: Lead<'a>, intent: Intent, area: &Area) {
        let Scene { ctx, state, .. } = self.scene;
        let ability = lead.source.ability(ctx, intent.ability);
        if ability.area_side() != Side::Foes || area.trap || area.pick.is_some() {
            return;
        }
        let target = intent.target.and_then(|id| self.board.index_of(id));
        let is_on_target = area.at.is_empty() && !area.shape.is_frontal();
        let carrier = target.filter(|_| {
            is_on_target || (area.shape.is_frontal() && area.facing.is_none()) || area.follows
        });
        // An area that is put on a hero and lands later can be walked out of once it is shown.
        let is_dodged_later = carrier.is_some()
            && !area.follows
            && (area.delay >= TOO_SUDDEN
                || (lead.is_anticipated && area.telegraph && ability.cast >= TOO_SUDDEN));
        let mut lead = lead.after(if is_dodged_later { 0 } else { area.delay });
        if is_dodged_later && !leaves_pool(ability) {
            return;
        } else if area.lingers > 0 {
            (lead.until, lead.every) = (lead.until + area.lingers, area.every);
        }
        let is_from_source = area.at.is_empty()
            && (area.shape.is_frontal() || intent.target == Some(lead.source.id));
        let tank = relations::living_target(state, lead.source).filter(|it| it.is_tank());
        let would_follow = !lead.is_rooted && area.delay < TOO_SUDDEN && is_from_source;
        for (mut footprint, turn) in areas::footprints(state, lead.source, area, intent) {
            if is_from_source {
                footprint.origin = lead.from;
            }
            let ground = Ground {
                carrier: carrier.map(|hero| (hero, turn)),
                tanked_by: tank
                    .filter(|_| would_follow)
                    .and_then(|tank| self.board.index_of(tank.id)),
                ..ground(ability, footprint)
            };
            self.add_area(
                lead,
                ability,
                ground,
                area.repeat.as_ref().map_or(0, |repeat| repeat.count - 1),
            );
        }
    }

    /// Adds an area's next landing, and `repeats` more.
    pub(super) fn add_area(
        &mut self,
        mut lead: Lead<'a>,
        ability: &Ability,
        mut ground: Ground,
        repeats: u32,
    ) {
        let Scene { ctx, state, .. } = self.scene;
        let Some(area) = &ability.area else { return };
        if ground.kind == GroundKind::Danger && self.is_shared(lead, ability, ground) {
            ground.kind = GroundKind::Stack { split: false };
        }
        for _ in 0..=repeats {
            if !self.may_follow() || !self.is_in_view(lead.lands, HORIZON) {
                return;
            }
            let footprint = ground.footprint;
            if ground.kind == GroundKind::Gaze {
                self.add_hit(
                    lead,
                    ability.effects,
                    Reach::Area(ground),
                    areas::gaze_source(state, lead.source.id, area, &footprint),
                );
            } else if ground.kind == GroundKind::Danger
                && areas::is_inescapable(&ctx.terrain, &footprint, ability.needs_sight)
            {
                self.add_hit(lead, ability.effects, Reach::Everyone, footprint.origin);
                for hero in 0..self.board.heroes.len() {
                    self.add_consequences(
                        lead,
                        &state.units[self.board.heroes[hero].id],
                        ability.effects,
                    );
                }
            } else {
                self.add_hit(lead, ability.effects, Reach::Area(ground), footprint.origin);
            }
            if let Some(repeat) = &area.repeat {
                (lead, ground.footprint) = (lead.after(repeat.every), repeat.next(footprint));
                ground.carrier =
                    ground.carrier.map(|(hero, turn)| (hero, turn.turned(repeat.turn)));
            }
        }
    }

    /// Whether an area's formulas hurt a hero less when the whole team is with it than when it is alone.
    fn is_shared(&mut self, lead: Lead<'a>, ability: &Ability, ground: Ground) -> bool {
        let hit = self.hit(lead, ability.effects, Reach::Area(ground), ground.footprint.origin);
        let victim = self.board.heroes.get(ground.carrier.map_or(0, |carrier| carrier.0));
        let Some(victim) = victim.filter(|_| hit.traits.depend_on_others()) else { return false };
        let places = &mut self.scratch.places;
        places.clear();
        places.push((victim.id, victim.here));
        places.extend(
            self.board.heroes.iter().filter(|it| it.id != victim.id).map(|it| (it.id, victim.here)),
        );
        let damage = |places: &[_]| {
            self.scene
                .harm(
                    &hit,
                    hit.effects,
                    victim.id,
                    &WhatIf { places, moving: false, facing: true },
                    places.len(),
                )
                .damage
        };
        damage(places) < damage(&places[..1])
    }
}
