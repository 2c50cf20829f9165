//! Evaluates the formulas and conditions (`Expr`) of effects, gambits and encounters.
//!
//! A fact about a missing unit, such as the health of a pet that does not exist, evaluates to NaN,
//! so that every comparison with it is false. NaN never leaves this module.

use crate::defs::{Amount, AuraFilter, Definitions, Expr, Fact, Group, Operator, Side, Subject};
use crate::id::{AbilityId, Millis};
use crate::limits;
use crate::query::{reaction_time, relations, threat_candidates};
use crate::rng::{fraction, mix};
use crate::state::{ActiveAura, Cast, Cooldown, State, Unit};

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
    pub(crate) stacks: u32,
    pub(crate) amount: i64,
    /// Whether the AI is asking. If so, casts and auras are hidden until its reaction time has
    /// passed.
    pub(crate) perceived: bool,
}

impl<'a> Scope<'a> {
    /// A scope with no units, for conditions on the whole encounter.
    pub(crate) fn world(defs: &'a Definitions, state: &'a State) -> Self {
        let (me, it, target) = (None, None, None);
        Self { defs, state, me, it, target, random_bits: 0, stacks: 1, amount: 0, perceived: false }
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

    fn noticed_at(&self, source: &Unit, since: Millis) -> Millis {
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
                combine(operator, self.value(&pair[0]), self.operand(&pair[1]))
            }
            // A condition on the whole fight has no unit, and reads the world's value.
            Expr::Fact(Subject::It, Fact::Variable(id)) if self.it.is_none() => {
                state.variables.get(None, id)
            }
            Expr::Fact(subject, fact) => {
                self.subject(subject).map_or(f64::NAN, |unit| self.fact(unit, fact))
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
            Expr::Stacks => self.stacks.into(),
            Expr::Amount => self.amount as f64,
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
        if state.query_budget.is_spent() {
            return f64::NAN;
        }
        let (mut count, mut seen) = (0.0, 1);
        state.units.near(centre.at(state.now), radius, state.now, |other| {
            seen += 1;
            let meets = |filter: &Expr| Self { it: Some(other), ..*self }.holds(filter);
            let near = other.at(state.now).within(radius, centre.at(state.now));
            count += flag(
                near && relations::is_on_side(state, side, me, other) && filter.is_none_or(meets),
            );
        });
        state.query_budget.add(seen);
        count
    }

    /// Whether a kind or a team has ever had members, and how many are alive.
    fn count(&self, group: Group) -> (bool, u32) {
        match group {
            Group::Kind(kind) => {
                (self.state.kind_counts[kind].spawned > 0, self.state.kind_counts[kind].alive)
            }
            Group::Team(team) => {
                (self.state.teams[team].has_had_members, self.state.teams[team].alive)
            }
        }
    }

    fn subject(&self, subject: Subject) -> Option<&'a Unit> {
        let units = &self.state.units;
        match subject {
            Subject::It => self.it,
            Subject::Me => self.me,
            Subject::Target => self.target,
            Subject::Victim => relations::living_target(self.state, self.it?),
            Subject::Tank => relations::main_tank(self.state, self.me?),
            Subject::Pet => units.living(self.me?.combat().pet?),
            Subject::Owner => units.living(self.me?.owner?),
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
            Fact::Distance => {
                or_missing(self.me.map(|me| me.at(state.now).distance(unit.at(state.now)).into()))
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

fn combine(operator: Operator, a: f64, b: f64) -> f64 {
    match operator {
        _ if a.is_nan() || b.is_nan() => f64::NAN,
        Operator::Or => flag(a > 0.0 || b > 0.0),
        Operator::And => flag(a > 0.0 && b > 0.0),
        Operator::Less => flag(a < b),
        Operator::AtMost => flag(a <= b),
        Operator::More => flag(a > b),
        Operator::AtLeast => flag(a >= b),
        Operator::Equal => flag(a == b),
        Operator::Unequal => flag(a != b),
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide if b == 0.0 => 0.0,
        Operator::Divide => a / b,
        Operator::Min => a.min(b),
        Operator::Max => a.max(b),
    }
}

fn flag(holds: bool) -> f64 {
    f64::from(u8::from(holds))
}

pub(crate) fn seconds(time: Millis) -> f64 {
    time as f64 / 1000.0
}
