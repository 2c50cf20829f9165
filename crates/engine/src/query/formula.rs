//! Evaluates the formulas and conditions (`Expr`) of effects, gambits and encounters.
//!
//! A fact about a missing unit, such as the health of a pet that does not exist, evaluates to NaN,
//! so that every comparison with it is false. NaN never leaves this module.

use crate::defs::{
    Amount, AuraFilter, Definitions, Expr, Fact, Group, Operator, Quarter, Side, Subject,
};
use crate::id::{AbilityId, Millis, UnitId};
use crate::limits;
use crate::query::{areas, bodies, reaction_time, relations, tasks, threat_candidates};
use crate::rng::{fraction, mix};
use crate::space::Point;
use crate::state::{ActiveAura, Cast, Cooldown, Impact, Label, Snapshot, State, Unit};

/// The context in which an expression is evaluated: the units and values that its names refer to.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub(crate) defs: &'a Definitions,
    pub(crate) state: &'a State,
    /// The unit that is evaluating the expression, such as the caster.
    pub(crate) me: Option<&'a Unit>,
    /// The unit that a fact with no subject refers to, such as the candidate in a filter.
    pub(crate) it: Option<&'a Unit>,
    pub(crate) target: Option<&'a Unit>,
    /// The random bits that `chance` draws on.
    pub(crate) random_bits: u64,
    /// The impact whose effects are being evaluated, which gives `stacks`, `amount` and `hits`.
    pub(crate) impact: Option<&'a Impact>,
    /// The values that were fixed when the cast finished or the aura was applied.
    pub(crate) snapshot: Option<&'a Snapshot>,
    /// An imagined moment to evaluate in, in place of the present.
    pub(crate) what_if: Option<&'a WhatIf<'a>>,
    /// Whether the AI is asking. If so, casts and auras are hidden until its reaction time has
    /// passed.
    pub(crate) perceived: bool,
}

/// A moment that the planner imagines, to ask what a hit would do if the party stood elsewhere.
#[derive(Clone, Copy)]
pub(crate) struct WhatIf<'a> {
    /// Where each unit of the fight stands. Counts of units see only these.
    pub(crate) places: &'a [(UnitId, Point)],
    /// Whether the unit that is hit is moving.
    pub(crate) moving: bool,
    /// Whether the unit that is hit faces the caster.
    pub(crate) facing: bool,
}

impl<'a> Scope<'a> {
    /// A scope with no units, for conditions on the whole encounter.
    pub(crate) fn world(defs: &'a Definitions, state: &'a State) -> Self {
        let (me, it, target) = (None, None, None);
        Self {
            defs,
            state,
            me,
            it,
            target,
            random_bits: 0,
            impact: None,
            snapshot: None,
            what_if: None,
            perceived: false,
        }
    }

    /// The scope of something that `me` does to `target`.
    pub(crate) fn of(
        defs: &'a Definitions,
        state: &'a State,
        me: &'a Unit,
        target: Option<&'a Unit>,
    ) -> Self {
        Self { me: Some(me), it: Some(me), target, ..Self::world(defs, state) }
    }

    /// The scope of an effect of `impact` that lands on `target`.
    #[inline(always)]
    pub(crate) fn of_impact(
        defs: &'a Definitions,
        state: &'a State,
        impact: &'a Impact,
        target: UnitId,
    ) -> Self {
        let source = &state.units[impact.source];
        let snapshot = source.combat().snapshot(impact.snapshot);
        Self {
            impact: Some(impact),
            snapshot,
            ..Self::of(defs, state, source, state.units.get(target))
        }
    }

    pub(crate) fn holds(&self, condition: &Expr) -> bool {
        self.value(condition) > 0.0
    }

    /// Evaluates a formula, clamped to ±`limits::AMOUNT`. It is 0 if it refers to something
    /// missing.
    pub(crate) fn number(&self, formula: &Expr) -> f64 {
        self.known(formula).unwrap_or(0.0)
    }

    /// Like [`number`](Self::number), but `None` if the formula refers to something missing.
    pub(crate) fn known(&self, formula: &Expr) -> Option<f64> {
        let (value, limit) = (self.operand(formula), limits::AMOUNT as f64);
        (!value.is_nan()).then(|| value.clamp(-limit, limit) + 0.0)
    }

    /// Interpolates between an amount's minimum and maximum, where `share` is from 0 to 1.
    pub(crate) fn between(&self, amount: &Amount, share: f64) -> f64 {
        let min = self.number(&amount.min);
        amount.max.as_ref().map_or(min, |max| min + (self.number(max) - min) * share)
    }

    /// `unit`'s current cast, if `me` has had time to notice it.
    pub(crate) fn cast_of(&self, unit: &'a Unit) -> Option<&'a Cast> {
        unit.combat()
            .cast
            .as_ref()
            .filter(|cast| self.noticed_at(unit, cast.started) <= self.state.now)
    }

    /// The auras on `unit` that `me` has had time to notice. It notices those that it cast at once.
    pub(crate) fn auras_of(&self, unit: &'a Unit) -> impl Iterator<Item = &'a ActiveAura> {
        unit.combat().auras.iter().filter(move |aura| {
            let own = self.me.is_some_and(|me| me.id == aura.source);
            let source = || self.state.units.get(aura.source).unwrap_or(unit);
            own || self.noticed_at(source(), aura.since) <= self.state.now
        })
    }

    pub(super) fn noticed_at(&self, source: &Unit, since: Millis) -> Millis {
        match self.me {
            Some(me) if self.perceived && me.id != source.id => {
                reaction_time::noticed_at(&self.defs.kinds[me.kind].ai, me, source, since)
            }
            _ => since,
        }
    }

    /// [`value`](Self::value), with an inlined fast path for the common case of a constant.
    #[inline(always)]
    fn operand(&self, expr: &Expr) -> f64 {
        if let Expr::Number(value) = expr { *value } else { self.value(expr) }
    }

    fn value(&self, expr: &Expr) -> f64 {
        let state = self.state;
        match *expr {
            Expr::Number(value) => value,
            Expr::Not(ref inner) => flag(!self.holds(inner)),
            Expr::Binary(Operator::And, ref pair) => flag(pair.iter().all(|one| self.holds(one))),
            Expr::Binary(Operator::Or, ref pair) => flag(pair.iter().any(|one| self.holds(one))),
            Expr::Binary(operator, ref pair) => {
                operator.apply(self.value(&pair[0]), self.operand(&pair[1]))
            }
            // A condition on the whole fight has no unit, and reads the world's value.
            Expr::Fact(Subject::It, Fact::Variable(id)) if self.it.is_none() => {
                state.variables.get(None, id)
            }
            Expr::Fact(subject, fact) => {
                match self.snapshot.and_then(|_| self.fixed_fact(subject, fact)) {
                    Some(value) => value,
                    None => self.subject(subject).map_or(f64::NAN, |unit| self.fact(unit, fact)),
                }
            }
            Expr::Count(subject, side, radius, ref filter) => {
                self.around(subject, side, radius, filter.as_deref())
            }
            Expr::Alive(group) => self.count(group).1.into(),
            Expr::Dead(group) => flag(matches!(self.count(group), (true, 0))),
            Expr::Chance(chance, salt) => {
                flag(fraction(mix(self.random_bits, salt.into())) < chance)
            }
            Expr::Time => seconds(
                state.now - self.me.map_or(0, |me| me.combat().engaged_since.unwrap_or(state.now)),
            ),
            Expr::Stacks => self.impact.map_or(1.0, |impact| impact.stacks.into()),
            Expr::Amount => self.impact.map_or(0.0, |impact| impact.amount as f64),
            Expr::Spent => self.snapshot.map_or(0.0, |snapshot| snapshot.spent as f64),
            Expr::Hits => self.impact.map_or(1.0, |impact| impact.hits.into()),
            Expr::FromPlace(unit, place) => self.subject(unit).map_or(f64::NAN, |unit| {
                self.position(unit).distance(self.defs.places[place]).into()
            }),
            Expr::Between(one, other) => self.distance(self.subject(one), self.subject(other)),
        }
    }

    /// The caster's level or statistic, if the snapshot has fixed it.
    #[cold]
    #[inline(never)]
    fn fixed_fact(&self, subject: Subject, fact: Fact) -> Option<f64> {
        let snapshot = self.snapshot?;
        let is_caster = subject == Subject::Me
            || (subject == Subject::It && self.it.map(|it| it.id) == self.me.map(|me| me.id));
        match fact {
            Fact::Stat(stat) if is_caster => snapshot.stat(stat),
            Fact::Level if is_caster => snapshot.level.map(f64::from),
            _ => None,
        }
    }

    /// Counts the units on `side` that are within `radius` of `subject` and pass `filter`. Returns
    /// NaN once this step's query budget is spent.
    #[inline(never)]
    fn around(&self, subject: Subject, side: Side, radius: f32, filter: Option<&Expr>) -> f64 {
        let state = self.state;
        let (Some(me), Some(centre)) = (self.me, self.subject(subject)) else {
            return f64::NAN;
        };
        let place = self.position(centre);
        let counts = |other: &Unit, at: Point| {
            let meets = |filter: &Expr| Scope { it: Some(other), ..*self }.holds(filter);
            flag(
                at.within(radius, place)
                    && relations::is_on_side(state, side, me, other)
                    && filter.is_none_or(meets),
            )
        };
        if let Some(what_if) = self.what_if {
            return what_if
                .places
                .iter()
                .map(|&(id, at)| counts(&state.units[id], at))
                .fold(0.0, |a, b| a + b);
        } else if state.query_budget.is_spent() {
            return f64::NAN;
        }
        let (mut count, mut seen) = (0.0, 1);
        state.units.near(place, radius, state.now, |other| {
            seen += 1;
            count += counts(other, other.at(state.now));
        });
        state.query_budget.add(seen);
        count
    }

    /// Where a unit stands, or is imagined to.
    fn position(&self, unit: &Unit) -> Point {
        let imagined =
            self.what_if.and_then(|it| it.places.iter().find(|place| place.0 == unit.id));
        imagined.map_or_else(|| unit.at(self.state.now), |place| place.1)
    }

    #[inline(always)]
    fn distance(&self, one: Option<&Unit>, other: Option<&Unit>) -> f64 {
        one.zip(other).map_or(f64::NAN, |(one, other)| {
            bodies::gap(self.defs, one, other, self.position(one).distance(self.position(other)))
                .into()
        })
    }

    /// The unit that `partner` means: that of the aura or pairing being evaluated, or else that of
    /// any of the actor's auras.
    fn partner(&self) -> Option<&'a Unit> {
        let of_an_aura = || self.me?.combat().auras.iter().find_map(|aura| aura.partner);
        self.state.units.living(self.impact.and_then(|impact| impact.partner).or_else(of_an_aura)?)
    }

    /// Evaluates the facts that only boss mechanics and raid plans use.
    #[inline(never)]
    fn mechanic_fact(&self, unit: &'a Unit, fact: Fact) -> Option<f64> {
        let (defs, state, me) = (self.defs, self.state, self.me?);
        // A unit cannot be behind itself, so the actor is compared with its target.
        let other = || {
            if unit.id == me.id {
                self.target
                    .filter(|it| it.id != me.id)
                    .or_else(|| relations::living_target(state, me))
            } else {
                Some(me)
            }
        };
        Some(match fact {
            Fact::ThreatRank => {
                let other = other()?;
                let (holder, attacker) =
                    if other.follows_threat { (other, unit) } else { (unit, other) };
                threat_candidates::rank(state, holder, attacker)?.into()
            }
            Fact::Side(quarter) => {
                let other = other()?;
                let way = self.position(other).heading_to(self.position(unit))?;
                flag(Quarter::of(other.heading(state.now), way) == quarter)
            }
            Fact::Facing => match self.what_if {
                Some(what_if) if unit.id != me.id => flag(what_if.facing),
                _ => flag(areas::faces(state, unit, other()?.at(state.now))),
            },
            Fact::ExpectedDamage(time) => tasks::expected_damage(defs, state, me, unit, time),
            Fact::NeedsDefence(time) => flag(tasks::needs_defence(defs, state, me, unit, time)),
            Fact::InGroup(group) => {
                let Label::Member(index) = unit.label else { return Some(0.0) };
                flag(defs.teams[unit.team].members[index as usize].groups.contains(&group))
            }
            _ => return None,
        })
    }

    /// Whether a kind or a team has ever had members, and how many are alive.
    fn count(&self, group: Group) -> (bool, u32) {
        match group {
            Group::Kind(kind) => {
                (self.state.kind_counts[kind].spawned > 0, self.state.kind_counts[kind].alive)
            }
            Group::Team(team) => {
                (self.state.teams[team].has_had_members, self.state.teams[team].survivors())
            }
        }
    }

    pub(super) fn subject(&self, subject: Subject) -> Option<&'a Unit> {
        let units = &self.state.units;
        match subject {
            Subject::It => self.it,
            Subject::Me => self.me,
            Subject::Target => self.target,
            Subject::Victim => relations::living_target(self.state, self.it?),
            Subject::Tank => relations::main_tank(self.state, self.me?),
            Subject::Pet => units.living(self.me?.combat().pet?),
            Subject::Owner => units.living(self.me?.owner?),
            Subject::Partner => self.partner(),
        }
    }

    fn fact(&self, unit: &'a Unit, fact: Fact) -> f64 {
        let (defs, state, now, combat) = (self.defs, self.state, self.state.now, unit.combat());
        let auras = |id| self.auras_of(unit).filter(move |applied| applied.aura == id);
        let or_missing = |value: Option<f64>| value.unwrap_or(f64::NAN);
        match fact {
            Fact::Alive => flag(unit.is_alive()),
            Fact::Health => unit.health as f64,
            Fact::HealthShare => unit.health_share(),
            Fact::MissingHealth => (unit.max_health - unit.health) as f64,
            Fact::Incoming => combat.incoming.per_second(now),
            Fact::Resource(id) => or_missing(unit.pool(id).map(|pool| pool.amount(now) as f64)),
            Fact::ResourceShare(id) => or_missing(unit.pool(id).map(|pool| pool.share(now))),
            Fact::MaxResource(id) => or_missing(unit.pool(id).map(|pool| pool.max.into())),
            Fact::Stat(stat) => unit.stat(defs, stat),
            Fact::Variable(id) => state.variables.get(Some(unit.id), id),
            Fact::Level => unit.loadout(defs).level.into(),
            Fact::Distance => self.distance(self.me, Some(unit)),
            Fact::Hero => flag(unit.is_hero()),
            Fact::ThreatRank
            | Fact::Side(_)
            | Fact::Facing
            | Fact::ExpectedDamage(_)
            | Fact::NeedsDefence(_)
            | Fact::InGroup(_) => or_missing(self.mechanic_fact(unit, fact)),
            Fact::Moving if self.what_if.is_some() => {
                flag(self.what_if.is_some_and(|it| it.moving))
            }
            Fact::Role(role) => flag(unit.role == Some(role)),
            Fact::Rank(rank) => flag(unit.rank == rank),
            Fact::Kind(kind) => flag(unit.kind == kind),
            Fact::Is(subject) => {
                flag(self.subject(subject).is_some_and(|other| other.id == unit.id))
            }
            Fact::Has(filter) => flag(self.auras_of(unit).any(|applied| match filter {
                AuraFilter::Aura(id) => applied.aura == id,
                AuraFilter::Own(id) => {
                    applied.aura == id && self.me.is_some_and(|me| me.id == applied.source)
                }
                AuraFilter::Type(id) => defs.auras[applied.aura].aura_type == Some(id),
            })),
            Fact::Stacks(id) => {
                auras(id).map(|applied| f64::from(applied.stacks)).sum::<f64>() + 0.0
            }
            Fact::Remaining(id) => {
                seconds(auras(id).map(|applied| applied.ends - now).max().unwrap_or(0))
            }
            Fact::Controlled(control) => flag(unit.status.controls.has(control)),
            Fact::Cooldown(id) => seconds((ready_at(defs, unit, id) - now).max(0)),
            Fact::Casting(id) => flag(
                self.cast_of(unit)
                    .is_some_and(|cast| id.is_none_or(|id| id == cast.intent.ability)),
            ),
            Fact::Interruptible => flag(
                self.cast_of(unit)
                    .is_some_and(|cast| unit.ability(defs, cast.intent.ability).interruptible),
            ),
            Fact::Moving => flag(
                unit.motion.is_some()
                    || combat.moved_at.is_some_and(|then| now - then <= state.think_interval),
            ),
            Fact::InCombat => flag(unit.in_combat),
            Fact::Threat | Fact::ThreatShare => or_missing(self.me.and_then(|me| {
                let (holder, attacker) = if me.follows_threat { (me, unit) } else { (unit, me) };
                match fact {
                    Fact::Threat => Some(holder.combat().table.threat(attacker.id)),
                    _ => threat_candidates::meter(defs, state, holder, attacker.id, holder.target?),
                }
            })),
            Fact::Loose => seconds(
                combat
                    .untanked_since
                    .map_or(0, |since| (now - self.noticed_at(unit, since)).max(0)),
            ),
            Fact::Attackers => combat
                .hostile_from
                .iter()
                .filter(|&&foe| state.units[foe].target == Some(unit.id))
                .count() as f64,
            Fact::Phase(phase) => {
                let is_in = |unit: &Unit| {
                    unit.combat().script.is_some_and(|script| script.phase == Some(phase))
                };
                let has_phases = !defs.kinds[unit.kind].phases.is_empty();
                flag(if has_phases {
                    is_in(unit)
                } else {
                    relations::opponents(state, unit).any(is_in)
                })
            }
        }
    }
}

/// The time at which `unit` has a charge of an ability and its shared cooldowns are over.
#[inline]
pub(crate) fn ready_at(defs: &Definitions, unit: &Unit, id: AbilityId) -> Millis {
    let (ability, combat) = (unit.ability(defs, id), unit.combat());
    let own = ability.next_charge(combat.locked_until(Cooldown::Ability(id)));
    ability
        .shared
        .iter()
        .map(|&(group, _)| combat.locked_until(Cooldown::Group(group)))
        .fold(own.max(0), Millis::max)
}

fn flag(holds: bool) -> f64 {
    f64::from(u8::from(holds))
}

pub(crate) fn seconds(time: Millis) -> f64 {
    time as f64 / 1000.0
}
