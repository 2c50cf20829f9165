//! Lists the hits that a team can see coming: from zones on the ground, casts, auras and the
//! scripts of its foes. It knows what an experienced raider would, and never a roll still to come.

use super::board::{Board, Scene};
use super::hit::{Ground, GroundKind, Hit, Reach};
use crate::command::Intent;
use crate::defs::{
    self, Ability, Area, Effect, EffectKind, EffectsId, Preference, Recipient, Side, TOO_SUDDEN,
    Traits, TriggerCondition,
};
use crate::event::Origin;
use crate::id::{Millis, NEVER, UnitId};
use crate::query::formula::{Scope, WhatIf};
use crate::query::{areas, cast_checks, relations, selection};
use crate::space::{Footprint, Heading, Point, Shape};
use crate::state::{ActiveAura, Cast, Plan, Unit, Zone};

/// How far ahead the forecast looks.
const HORIZON: Millis = 10_000;
/// What gives less warning than this is anticipated from the script or the cast that leads to it.
const SHORT_WARNING: Millis = 3000;
/// How long before a step of a script a raider starts to think of it.
const ANTICIPATION: Millis = 6000;
/// An aura that ticks at least this often is played as one ongoing hit, and not tick by tick.
const RAPID_TICKS: Millis = 2500;
/// The time for which a hero is charged for staying in an ongoing hit.
const STAY: Millis = 3000;
/// How far beyond the heroes zones are looked for, in metres.
const ZONE_RANGE: f32 = 30.0;
/// The most hits in one forecast, and the most casts and effects that are followed to find them.
const MOST: (usize, u32) = (400, 4000);
/// How many casts and auras deep the forecast looks.
const DEPTH: u8 = 4;

/// Buffers that forecasts reuse.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    zones: Vec<Zone>,
    ranking: Vec<(u64, UnitId)>,
    places: Vec<(UnitId, Point)>,
}

/// One forecast in the making.
pub(super) struct Forecast<'a> {
    scene: Scene<'a>,
    board: &'a mut Board,
    scratch: &'a mut Scratch,
    plan: &'a mut Plan,
    followed: u32,
}

/// What is known of a hit before its effects and its reach are.
#[derive(Clone, Copy)]
struct Lead<'a> {
    source: &'a Unit,
    /// Where the source will be.
    from: Point,
    by: Origin,
    since: Millis,
    lands: Millis,
    until: Millis,
    /// The time between landings, if there are several.
    every: Millis,
    stacks: u32,
    partner: Option<UnitId>,
    /// Whether the source stands still until the hit lands.
    is_rooted: bool,
    /// Whether nothing shows the hit yet, so that it is known only from a script.
    is_anticipated: bool,
    depth: u8,
}

impl<'a> Lead<'a> {
    /// The lead `time` later.
    fn after(self, time: Millis) -> Self {
        Self { lands: self.lands + time, until: self.until + time, ..self }
    }
}

impl<'a> Forecast<'a> {
    pub(super) fn new(
        scene: Scene<'a>,
        board: &'a mut Board,
        scratch: &'a mut Scratch,
        plan: &'a mut Plan,
    ) -> Self {
        Self { scene, board, scratch, plan, followed: 0 }
    }

    /// Puts every coming hit on the board, and has the plan reviewed when the next comes into view.
    pub(super) fn run(mut self) {
        let state = self.scene.state;
        self.add_zones();
        for hero in 0..self.board.heroes.len() {
            let unit = &state.units[self.board.heroes[hero].id];
            unit.combat().auras.iter().for_each(|aura| self.add_aura(unit, aura));
        }
        for foe in self.scene.foes().filter(|foe| !foe.status.hidden) {
            foe.combat().cast.iter().for_each(|cast| self.add_cast(foe, cast));
            // An aura that a foe always has cannot be waited out, so heroes fight on in it.
            foe.combat()
                .auras
                .iter()
                .filter(|aura| aura.ends < NEVER)
                .for_each(|aura| self.add_aura(foe, aura));
            self.add_script(foe);
        }
    }

    fn lead(&self, source: &'a Unit, by: Origin, since: Millis, lands: Millis) -> Lead<'a> {
        let (from, is_rooted) = (source.at(self.scene.state.now), source.speed == 0.0);
        Lead {
            source,
            from,
            by,
            since,
            lands,
            until: lands,
            every: STAY,
            stacks: 1,
            partner: None,
            is_rooted,
            is_anticipated: false,
            depth: 0,
        }
    }

    /// Whether something at `time` is within `range` of now. If not, a review is due when it is.
    fn is_in_view(&mut self, time: Millis, range: Millis) -> bool {
        let is_near = time - range <= self.scene.state.now;
        if !is_near && time < NEVER {
            self.plan.review_by(time - range);
        }
        is_near
    }

    fn is_hostile(&self, source: &Unit) -> bool {
        let state = self.scene.state;
        self.board
            .heroes
            .first()
            .is_some_and(|hero| !relations::are_friends(state, source, &state.units[hero.id]))
    }

    fn add_zones(&mut self) {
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
            tanked_by: target
                .filter(|&hero| zone.is_tanked_by(&state.units[self.board.heroes[hero].id], area)),
            is_zone: true,
            is_sidestepped: areas::is_sidestepped(ctx, state, zone),
            ..ground(ability, zone.footprint)
        };
        // Each zone of a pattern that has been shown has already put the next one in the world.
        let is_last = zone.of_cast || zone.since > state.now;
        self.add_area(lead, ability, ground, if is_last { zone.repeats_left } else { 0 });
    }

    fn add_cast(&mut self, foe: &'a Unit, cast: &Cast) {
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

    fn add_aura(&mut self, bearer: &'a Unit, applied: &ActiveAura) {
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
    fn add_script(&mut self, foe: &'a Unit) {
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

    /// Counts one more thing followed, and says whether the forecast may go on.
    fn may_follow(&mut self) -> bool {
        self.followed += 1;
        self.board.hits.len() < MOST.0 && self.followed <= MOST.1
    }

    /// Adds what `effects` do to `target`, and whatever they lead to.
    fn add_effects(&mut self, lead: Lead<'a>, target: &'a Unit, effects: EffectsId) {
        if let Some(hero) = self.board.index_of(target.id) {
            self.add_hit(lead, effects, Reach::Hero(hero), lead.from);
        }
        self.add_consequences(lead, target, effects);
    }

    /// Adds the casts and the short-lived auras that `effects` start when they reach `target`.
    fn add_consequences(&mut self, lead: Lead<'a>, target: &'a Unit, effects: EffectsId) {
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

    /// Adds an ability that goes off at `lead.lands`. `channel` is the length of its channel, if it
    /// is cast with a cast bar.
    fn add_ability(&mut self, lead: Lead<'a>, intent: Intent, channel: Option<Millis>) {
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
    fn add_area(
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
                && areas::is_inescapable(ctx.terrain, &footprint, ability.needs_sight)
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
        let Some(victim) = victim.filter(|_| hit.traits.crowd) else { return false };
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

    fn hit(&self, lead: Lead<'a>, effects: EffectsId, reach: Reach, anchor: Point) -> Hit {
        let Lead { source, by, since, lands, until, stacks, partner, .. } = lead;
        let left = (until - lands.max(self.scene.state.now)).clamp(0, STAY);
        let landings = (1 + left / lead.every.max(100)) as f32;
        let traits = Traits::of(self.scene.ctx, effects);
        Hit {
            source: source.id,
            by,
            effects,
            traits,
            reach,
            anchor,
            since,
            lands,
            until,
            landings,
            stacks,
            partner,
        }
    }

    fn add_hit(&mut self, lead: Lead<'a>, effects: EffectsId, reach: Reach, anchor: Point) {
        if lead.until > self.scene.state.now && self.board.hits.len() < MOST.0 {
            self.board.add(self.scene, self.hit(lead, effects, reach, anchor));
        }
    }
}

/// Whether `ability` leaves a pool where its target stands, so that the target should first walk away.
fn leaves_pool(ability: &Ability) -> bool {
    ability.area.as_ref().is_some_and(|area| {
        area.lingers > 0 && area.at.is_empty() && area.chases.is_none() && !area.is_soaked()
    })
}

/// An area that stays on `footprint`.
fn ground(ability: &Ability, footprint: Footprint) -> Ground {
    let kind = match &ability.area {
        Some(area) if area.gaze => GroundKind::Gaze,
        Some(area) if area.needs > 0 && !area.follows => {
            GroundKind::Tower { needs: area.needs, unmet: area.unmet, split: area.split }
        }
        Some(area) if area.is_soaked() => GroundKind::Stack { split: area.split },
        _ => GroundKind::Danger,
    };
    let lingers = ability.area.as_ref().is_some_and(|area| area.lingers > 0);
    Ground {
        footprint,
        carrier: None,
        chased: None,
        tanked_by: None,
        kind,
        needs_sight: ability.needs_sight,
        lingers,
        is_zone: false,
        is_sidestepped: false,
    }
}
