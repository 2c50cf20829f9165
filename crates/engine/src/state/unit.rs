//! The part of a unit that is always there. It is kept small: most of a big world is idle.

use smallvec::SmallVec;

use super::combat::Combat;
use super::routine::Routine;
use crate::command::Order;
use crate::defs::{Controls, Definitions, Gambits, Immunity, Rank, Role, Stance};
use crate::dice::Dice;
use crate::id::{BehaviourId, FactionId, Id, KindId, Millis, ResourceId, StatId, TeamId, UnitId};
use crate::space::{Heading, Point};

/// Where a unit's name comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Label {
    /// It is this member of its team in the content.
    Member(u32),
    /// It is the so-manieth of its kind.
    Number(u32),
}

/// What a unit's auras and kind add up to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Status {
    pub(crate) controls: Controls,
    pub(crate) immune: Immunity,
    pub(crate) hidden: bool,
    /// Whether it is under a control that damage would break.
    pub(crate) fragile: bool,
    /// Whether it has any proc.
    pub(crate) procs: bool,
}

impl Status {
    /// Whether it is a waste to attack: damage would free it, or do nothing.
    pub(crate) fn is_off_limits(&self) -> bool {
        self.fragile || self.immune.schools == Immunity::ALL_DAMAGE
    }
}

/// A resource. Its amount is worked out from the time, so regeneration costs no steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pool {
    pub(crate) resource: ResourceId,
    pub(crate) max: u32,
    /// In millionths, as of `since`.
    amount: i64,
    since: Millis,
    /// Millionths a millisecond.
    rate: i64,
}

impl Pool {
    const FINE: i64 = 1_000_000;

    pub(crate) fn new(resource: ResourceId, max: u32) -> Self {
        Self { resource, max, amount: 0, since: 0, rate: 0 }
    }

    pub(crate) fn amount(&self, now: Millis) -> i64 {
        self.fine(now) / Self::FINE
    }

    pub(crate) fn share(&self, now: Millis) -> f64 {
        self.amount(now) as f64 / f64::from(self.max)
    }

    /// Adds as much of `amount` as fits, and returns the change in whole points.
    pub(crate) fn add(&mut self, now: Millis, amount: f64) -> i64 {
        let before = self.amount(now);
        let change = (amount * Self::FINE as f64).round() as i64;
        (self.amount, self.since) = (self.bounded(self.fine(now).saturating_add(change)), now);
        self.amount(now) - before
    }

    pub(crate) fn set(&mut self, now: Millis, amount: i64) {
        (self.amount, self.since) = (self.bounded(amount.saturating_mul(Self::FINE)), now);
    }

    pub(crate) fn set_rate(&mut self, now: Millis, per_second: f64) {
        (self.amount, self.since) = (self.fine(now), now);
        self.rate = (per_second * 1000.0).round() as i64;
    }

    fn fine(&self, now: Millis) -> i64 {
        self.bounded(self.amount.saturating_add(self.rate.saturating_mul(now - self.since)))
    }

    fn bounded(&self, fine: i64) -> i64 {
        fine.clamp(0, i64::from(self.max) * Self::FINE)
    }
}

/// A walk under way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion {
    pub(crate) goal: Point,
    /// The end of the present straight stretch.
    pub(crate) waypoint: Point,
}

/// All that a brain remembers from one thought to the next.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mind {
    pub(crate) order: Order,
    /// Whoever gave the last order.
    pub(crate) leader: Option<UnitId>,
    /// Whether it has pulled, and is on its way back.
    pub(crate) returning: bool,
    /// The next waypoint of its team's march.
    pub(crate) waypoint: u16,
    /// How many gambits it has rolled dice for.
    pub(crate) rolls: u32,
    /// Whether triage chose its present cast, and so may call it off.
    pub(crate) triaged: bool,
    pub(crate) dawdles_until: Millis,
}

/// A player, a companion or a monster.
#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub(crate) id: UnitId,
    pub(crate) kind: KindId,
    pub(crate) label: Label,
    pub(crate) team: TeamId,
    pub(crate) faction: Option<FactionId>,
    pub(crate) owner: Option<UnitId>,
    /// Whether its owner has died since summoning it.
    pub(crate) orphan: bool,
    pub(crate) role: Option<Role>,
    pub(crate) rank: Rank,
    /// Whether it picks targets from its threat table.
    pub(crate) follows_threat: bool,
    /// Whether it fights as one of a party: it has a role, or is a pet.
    pub(crate) companion: bool,
    /// Whether it also joins every fight of its team, and thinks between fights.
    pub(crate) loyal: bool,
    /// Whether it goes where it likes: a player, or a loyal companion.
    pub(crate) roams: bool,
    /// Whether a player has it, so that its brain is off.
    pub(crate) played: bool,
    pub(crate) creature: Option<FactionId>,
    pub(crate) behaviour: Option<BehaviourId>,
    pub(crate) stance: Stance,
    pub(crate) routine: Routine,
    /// Whether its routine says where it is. Read its place through [`Self::at`].
    pub(crate) on_routine: bool,
    /// Where it last looked for sleepers to wake.
    pub(crate) stirred_at: Point,
    /// When it last gave someone up, or reset. What was in the air or on the ground by then is spent.
    pub(crate) parted_at: Millis,
    /// When it is to respawn.
    pub(crate) respawns: Millis,
    /// 0 for the dead.
    pub(crate) health: i64,
    pub(crate) max_health: i64,
    pub(crate) pools: SmallVec<[Pool; 1]>,
    pub(crate) status: Status,
    pub(crate) position: Point,
    pub(crate) facing: Heading,
    pub(crate) speed: f32,
    pub(crate) motion: Option<Motion>,
    /// Its place in the formation, as a turn from the middle of its line.
    pub(crate) bearing: Heading,
    pub(crate) target: Option<UnitId>,
    pub(crate) mind: Mind,
    pub(crate) dice: Dice,
    /// The last serial that it gave to an aura, a zone, a fight or a phase.
    pub(crate) serial: u32,
    pub(crate) in_combat: bool,
    pub(crate) awake: bool,
    /// Whether it is on the list of movers.
    pub(crate) listed_as_mover: bool,
    /// Whether a regeneration timer is set.
    pub(crate) regenerating: bool,
    /// Despawned, and waiting for its slot to be freed.
    pub(crate) gone: bool,
    pub(crate) combat: Option<Box<Combat>>,
}

impl Unit {
    pub(crate) fn is_alive(&self) -> bool {
        self.health > 0
    }

    /// Where it is.
    #[inline]
    pub(crate) fn at(&self, now: Millis) -> Point {
        if self.on_routine { self.routine.at(now).0 } else { self.position }
    }

    /// Where it looks.
    pub(crate) fn heading(&self, now: Millis) -> Heading {
        if self.on_routine { self.routine.at(now).1 } else { self.facing }
    }

    /// A circle that it stays in until something moves it.
    pub(crate) fn haunt(&self) -> (Point, f32) {
        if self.on_routine { self.routine.haunt() } else { (self.position, 0.0) }
    }

    pub(crate) fn has_found_anyone(&self) -> bool {
        self.combat().opponents.iter().any(|opponent| opponent.found)
    }

    pub(crate) fn is_hero(&self) -> bool {
        self.roams && self.owner.is_none() && !self.follows_threat
    }

    pub(crate) fn is_tank(&self) -> bool {
        self.role == Some(Role::Tank)
    }

    pub(crate) fn health_share(&self) -> f64 {
        self.health as f64 / self.max_health as f64
    }

    /// Its combat state, which for an idle unit is blank.
    pub(crate) fn combat(&self) -> &Combat {
        static BLANK: Combat = Combat::new();
        self.combat.as_deref().unwrap_or(&BLANK)
    }

    /// Its own gambits, or else its kind's.
    pub(crate) fn gambits<'a>(&'a self, defs: &'a Definitions) -> &'a Gambits {
        self.combat().gambits.as_ref().unwrap_or(&defs.kinds[self.kind].gambits)
    }

    pub(crate) fn stats<'a>(&'a self, defs: &'a Definitions) -> &'a [f64] {
        let modified = &self.combat().stats;
        if modified.is_empty() { &defs.kinds[self.kind].stats } else { modified }
    }

    pub(crate) fn stat(&self, defs: &Definitions, stat: StatId) -> f64 {
        self.stats(defs)[stat.index()]
    }

    /// `time` under its haste. Something that takes time never comes to take none.
    pub(crate) fn hasted(&self, defs: &Definitions, time: Millis) -> Millis {
        match self.stat(defs, StatId::HASTE) {
            _ if time == 0 => 0,
            0.0 => time,
            haste => ((time as f64 / (1.0 + haste).clamp(0.1, 10.0) + 0.5) as Millis).max(1),
        }
    }

    pub(crate) fn pool(&self, resource: ResourceId) -> Option<&Pool> {
        self.pools.iter().find(|pool| pool.resource == resource)
    }

    pub(crate) fn pool_mut(&mut self, resource: ResourceId) -> Option<&mut Pool> {
        self.pools.iter_mut().find(|pool| pool.resource == resource)
    }

    /// The share of its mana: of the first resource that starts full, if it has one.
    pub(crate) fn mana_share(&self, defs: &Definitions, now: Millis) -> Option<f64> {
        let mana = self.pools.iter().find(|pool| defs.resources[pool.resource].start == 1.0);
        mana.map(|pool| pool.share(now))
    }

    pub(crate) fn next_serial(&mut self) -> u32 {
        self.serial = self.serial.wrapping_add(1);
        self.serial
    }

    /// Breaks ties between units, without favouring low ids.
    pub(crate) fn lot(&self) -> (u32, UnitId) {
        (self.dice.lot(), self.id)
    }
}
