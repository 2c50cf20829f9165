//! A unit's combat state: casts, cooldowns, auras and threat. An idle unit has none allocated.

use std::sync::Arc;

use holdthreat_threat::{Reason, ThreatTable};

use super::dithering::Dithering;
use super::snapshot::Snapshot;
use crate::command::Intent;
use crate::defs::{Control, Gambits, Loadout};
use crate::event::Cause;
use crate::id::{
    AbilityId, AuraId, EffectsId, FactionId, GroupId, Millis, NEVER, PhaseId, SchoolId, TeamId,
    UnitId,
};
use crate::space::Point;

/// A cast or a channel under way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cast {
    /// The request that started the cast, with its target and point filled in.
    pub(crate) intent: Intent,
    /// The caster's position when the cast started.
    pub(crate) from: Point,
    pub(crate) started: Millis,
    /// When the cast time ends, and any channel begins.
    pub(crate) finishes: Millis,
    /// When the cast and any channel are over, and the caster is free.
    pub(crate) ends: Millis,
    /// The time of the cast's pending timer. A timer that fires earlier is stale.
    pub(crate) due: Millis,
    /// The number of channel ticks so far. `None` until the channel begins.
    pub(crate) ticks: Option<u32>,
    pub(crate) pushbacks: u32,
    /// The slot of the first zone that telegraphs the cast and fixes where it will land.
    pub(crate) telegraph: Option<u32>,
    /// Whether a script started the cast, so that range and cost are not checked when it finishes.
    pub(crate) scripted: bool,
    /// Once the cast has finished, the serial number of its snapshot, or 0 if it needs none.
    pub(crate) snapshot: u32,
}

impl Cast {
    pub(crate) const NOT_DUE: Millis = -1;

    /// The time of channel tick `tick` out of `ticks`. Each is computed from the start of the
    /// channel, so that rounding errors do not accumulate.
    pub(crate) fn tick_time(&self, tick: u32, ticks: u32) -> Millis {
        self.finishes + (self.ends - self.finishes) * Millis::from(tick) / Millis::from(ticks)
    }
}

/// An aura on a unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ActiveAura {
    pub(crate) aura: AuraId,
    pub(crate) source: UnitId,
    pub(crate) serial: u32,
    pub(crate) stacks: u32,
    /// The stacks that procs have used up, which are subtracted when the aura's timer next fires.
    pub(crate) consumed: u32,
    pub(crate) since: Millis,
    pub(crate) ends: Millis,
    pub(crate) next_tick: Millis,
    /// The time of the aura's pending timer. A timer that fires earlier is stale.
    pub(crate) due: Millis,
    /// The damage that the aura can still absorb.
    pub(crate) absorb: i64,
    /// The unit that this one was paired with when the aura was applied.
    pub(crate) partner: Option<UnitId>,
    /// Whether a stronger aura of its group keeps this one from having any effect.
    pub(crate) is_suppressed: bool,
}

/// The key of a cooldown or a lockout in [`Combat::cooldowns`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cooldown {
    /// An ability's own cooldown, which ends when all of its charges are back.
    Ability(AbilityId),
    /// A cooldown that several abilities share.
    Group(GroupId),
    /// A school lockout from an interrupt.
    School(SchoolId),
    /// A proc's internal cooldown, or the wait for a trigger that runs at peace.
    Proc(EffectsId),
    /// The wait for the next swing of a second weapon.
    Offhand,
}

/// A unit that this one is hostile to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Opponent {
    pub(crate) id: UnitId,
    pub(crate) cause: Cause,
    pub(crate) since: Millis,
    /// Whether the unit has located this opponent. Until then it searches, and does not attack.
    pub(crate) found: bool,
    /// Whether the two were enemies when hostility began. If so, becoming neutral ends it.
    pub(crate) was_enemy: bool,
    /// Whether this hostility has already spread to the unit's whole team as borrowed hostility.
    pub(crate) shared: bool,
}

/// What one unit, with its summons, has done towards killing another in the present fight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contribution {
    pub(crate) unit: UnitId,
    pub(crate) damage: i64,
    /// Its healing of those whom the other is fighting.
    pub(crate) healing: i64,
}

/// Where a charmed unit belongs, and goes back to when the charm ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Charm {
    pub(crate) team: TeamId,
    pub(crate) faction: Option<FactionId>,
    pub(crate) owner: Option<UnitId>,
    pub(crate) is_pet: bool,
    pub(crate) played: bool,
}

/// A search for an opponent that the unit has not yet located.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Search {
    pub(crate) since: Millis,
    pub(crate) from: Point,
    pub(crate) towards: Point,
}

/// An exception to a monster's leash, for an opponent that is far away through no choice of its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LeashGrace {
    pub(crate) opponent: UnitId,
    /// The point that the gap to the opponent is measured from, in place of the monster's position.
    pub(crate) gap_from: Point,
    /// How far outside the monster's territory the opponent may be, in metres.
    pub(crate) outside: f32,
    /// When the two were last forced apart, or last came closer again.
    pub(crate) renewed: Millis,
}

/// The progress of a unit's script (its phases and triggers) in the current fight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Script {
    pub(crate) fight_serial: u32,
    pub(crate) phase_serial: u32,
    pub(crate) phase: Option<PhaseId>,
    /// One bit for each health threshold that has fired, and for each `when` trigger that holds.
    pub(crate) crossed: u64,
    /// When the current phase began, if it is known.
    pub(crate) phase_since: Option<Millis>,
    /// The index and time of the next step of the fight's timeline, and then of the phase's.
    pub(crate) next_steps: [Option<(u16, Millis)>; 2],
}

/// A sliding window of recent damage taken, in half-second buckets, which heal triage reads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct IncomingDamage {
    /// Newest first.
    pub(crate) buckets: [f32; 7],
    pub(crate) newest: Millis,
}

impl IncomingDamage {
    pub(crate) const BUCKET: Millis = 500;
    const WINDOW: Millis = 3000;

    pub(crate) fn add(&mut self, now: Millis, damage: i64) {
        let age = (now / Self::BUCKET - self.newest).min(7) as usize;
        if age > 0 {
            self.buckets.copy_within(..7 - age, age);
            self.buckets[..age].fill(0.0);
            self.newest = now / Self::BUCKET;
        }
        self.buckets[0] += damage as f32;
    }

    /// The average damage per second over the last three seconds. The oldest bucket is weighted by
    /// how much of it is still inside the window.
    pub(crate) fn per_second(&self, now: Millis) -> f64 {
        let Ok(whole) =
            usize::try_from(Self::WINDOW / Self::BUCKET - (now / Self::BUCKET - self.newest))
        else {
            return 0.0;
        };
        let inside = 1.0 - (now % Self::BUCKET) as f32 / Self::BUCKET as f32;
        let total = self.buckets[..whole].iter().sum::<f32>() + self.buckets[whole] * inside;
        f64::from(total) * (1000.0 / Self::WINDOW as f64)
    }
}

/// A unit's casts, cooldowns, auras, opponents and threat.
///
/// The fields are in the order of how often a fight reads them, and `repr(C)` keeps that order.
#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct Combat {
    /// The units that this one is hostile to, which are those on its threat table.
    pub(crate) opponents: Vec<Opponent>,
    /// The units that have this one as an opponent.
    pub(crate) hostile_from: Vec<UnitId>,
    /// When the unit became hostile. `None` while it has no opponents.
    pub(crate) engaged_since: Option<Millis>,
    pub(crate) search: Option<Search>,
    /// The time since which the unit has been unable to reach any opponent.
    pub(crate) stuck_since: Option<Millis>,
    /// When the unit last became hostile or was deliberately hit, for the leash by time.
    pub(crate) provoked_at: Millis,
    /// The earliest time of the next scan for enemies. Scans are throttled in a crowd, and when
    /// nobody else is near.
    pub(crate) next_scan_at: Millis,
    /// The time to which `table` has been ticked.
    pub(crate) table_time: Millis,
    pub(crate) attacking: bool,
    /// Whether a `move` gambit decides where the unit stands, so that the planner must not.
    pub(crate) is_placed: bool,
    /// Whether `held_at` or `facing_held_until` has been set. It saves reading them, as they are far down.
    pub(crate) is_held: bool,
    /// Whether the unit is fighting with no stranger near, and has put off its scans until one approaches.
    pub(crate) scans_paused: bool,
    /// Whether a swing timer is set.
    pub(crate) swing_pending: bool,
    /// Why `table` made its last choice.
    pub(crate) reason: Reason,
    /// How long the unit's AI has spent on its order, or waiting for its party, without getting any
    /// further. Each such goal has a time limit.
    pub(crate) goal_time: Millis,
    /// Until this time the unit's AI keeps the target that it has just changed to.
    pub(crate) keeps_target_until: Millis,
    /// When the global cooldown (GCD) ends.
    pub(crate) gcd_ends: Millis,
    pub(crate) auras: Vec<ActiveAura>,
    /// The unit's stats with its auras applied. Empty while no aura modifies a stat.
    pub(crate) stats: Vec<f64>,
    /// Cooldowns and lockouts, each with its end time.
    pub(crate) cooldowns: Vec<(Cooldown, Millis)>,
    pub(crate) queued: Option<Intent>,
    pub(crate) cast: Option<Cast>,
    /// The cast that will take the place of the next auto-attack.
    pub(crate) next_swing: Option<Intent>,
    /// A threat redirect (misdirection): (recipient, fraction of threat, end time).
    pub(crate) redirect: Option<(UnitId, f64, Millis)>,
    pub(crate) incoming: IncomingDamage,
    /// Who has contributed to killing the unit. Whoever damaged it first comes first.
    pub(crate) credit: Vec<Contribution>,
    pub(crate) table: ThreatTable<UnitId>,
    /// The time since which the unit has been attacking someone who is not a tank.
    pub(crate) untanked_since: Option<Millis>,
    pub(crate) dithering: Option<Dithering>,
    pub(crate) leash_graces: Vec<LeashGrace>,
    /// When the unit began to run away at low health.
    pub(crate) fled_at: Option<Millis>,
    /// Until this time a `face` effect keeps the unit from turning.
    pub(crate) facing_held_until: Millis,
    /// The landing time of the mechanic for which the unit has set off. It does not turn back.
    pub(crate) set_off_for: Millis,
    /// When the host last moved the unit.
    pub(crate) moved_at: Option<Millis>,
    /// The time of the pending timer for the queued cast.
    pub(crate) queue_due: Millis,
    /// The unit's projectiles in flight that heal or apply an aura, each with its landing time.
    pub(crate) in_flight: Vec<(Intent, Millis)>,
    /// The snapshots of the unit's effects that are under way: (serial number, last use, values).
    pub(crate) snapshots: Vec<(u32, Millis, Snapshot)>,
    /// The snapshots of the auras on the unit, by the aura's serial number.
    pub(crate) aura_snapshots: Vec<(u32, Snapshot)>,
    /// The unit's loadout as it was with some of its recent auras that modify abilities.
    pub(crate) spare_loadouts: Vec<Arc<Loadout>>,
    /// Set while the unit is charmed.
    pub(crate) charm: Option<Charm>,
    /// Diminishing returns: (type of crowd control, recent applications, time of reset).
    pub(crate) diminished: Vec<(Control, u32, Millis)>,
    /// Former opponents that the unit gave up on as unreachable.
    pub(crate) unreachable: Vec<UnitId>,
    /// The units that this one has stopped fighting, and when. Its projectiles and areas from before
    /// that time spare them.
    pub(crate) parted: Vec<(UnitId, Millis)>,
    pub(crate) script: Option<Script>,
    /// The place that a `move_to` effect keeps the unit at, and until when.
    pub(crate) held_at: Option<(Point, Millis)>,
    pub(crate) summons: Vec<UnitId>,
    pub(crate) pet: Option<UnitId>,
    /// The slots of the unit's zones in `State::zones`.
    pub(crate) zones: Vec<u32>,
    /// Gambits that replace those of the unit's kind.
    pub(crate) gambits: Option<Gambits>,
}

impl Combat {
    /// How long an entry of `parted` is kept at the least, which is longer than any projectile flies.
    pub(crate) const PARTING_KEPT: Millis = 60_000;

    pub(crate) const fn new() -> Self {
        Self {
            cast: None,
            queued: None,
            queue_due: Cast::NOT_DUE,
            gcd_ends: 0,
            cooldowns: Vec::new(),
            in_flight: Vec::new(),
            attacking: false,
            is_placed: false,
            is_held: false,
            scans_paused: false,
            swing_pending: false,
            auras: Vec::new(),
            stats: Vec::new(),
            diminished: Vec::new(),
            incoming: IncomingDamage { buckets: [0.0; 7], newest: 0 },
            opponents: Vec::new(),
            hostile_from: Vec::new(),
            table: ThreatTable::classic(),
            reason: Reason::Nobody,
            table_time: 0,
            credit: Vec::new(),
            next_swing: None,
            snapshots: Vec::new(),
            aura_snapshots: Vec::new(),
            spare_loadouts: Vec::new(),
            charm: None,
            redirect: None,
            engaged_since: None,
            untanked_since: None,
            search: None,
            provoked_at: 0,
            next_scan_at: 0,
            moved_at: None,
            stuck_since: None,
            unreachable: Vec::new(),
            leash_graces: Vec::new(),
            parted: Vec::new(),
            fled_at: None,
            goal_time: 0,
            dithering: None,
            keeps_target_until: 0,
            script: None,
            held_at: None,
            facing_held_until: 0,
            set_off_for: 0,
            summons: Vec::new(),
            pet: None,
            zones: Vec::new(),
            gambits: None,
        }
    }

    /// When `lock` ends: 0 if it was never set.
    pub(crate) fn locked_until(&self, lock: Cooldown) -> Millis {
        self.cooldowns.iter().find(|known| known.0 == lock).map_or(0, |known| known.1)
    }

    /// The place that a `move_to` effect keeps the unit at, at the time `now`.
    #[inline]
    pub(crate) fn held_place(&self, now: Millis) -> Option<Point> {
        if self.is_held {
            self.held_at.filter(|held| held.1 > now).map(|held| held.0)
        } else {
            None
        }
    }

    pub(crate) fn cooldown_ends(&mut self, lock: Cooldown, until: Millis) {
        match self.cooldowns.iter_mut().find(|known| known.0 == lock) {
            Some(known) => known.1 = until,
            None => self.cooldowns.push((lock, until)),
        }
    }

    /// The snapshot of one of the unit's own casts or ticks, by its serial number.
    #[inline]
    pub(crate) fn snapshot(&self, serial: u32) -> Option<&Snapshot> {
        let newest_first = (serial != 0).then_some(&self.snapshots)?.iter().rev();
        newest_first.map(|kept| (kept.0, &kept.2)).find(|kept| kept.0 == serial).map(|kept| kept.1)
    }

    /// The snapshot of an aura that is on the unit, if it has one.
    pub(crate) fn snapshot_of(&self, applied: &ActiveAura) -> Option<&Snapshot> {
        self.aura_snapshots.iter().find(|kept| kept.0 == applied.serial).map(|kept| &kept.1)
    }

    /// The strength of an aura that is on the unit, within its group.
    pub(crate) fn strength_of(&self, applied: &ActiveAura) -> f64 {
        self.snapshot_of(applied).map_or(0.0, |it| it.strength * f64::from(applied.stacks))
    }

    pub(crate) fn opponent(&self, id: UnitId) -> Option<&Opponent> {
        self.opponents.iter().find(|opponent| opponent.id == id)
    }

    pub(crate) fn leash_grace(&self, opponent: UnitId) -> Option<&LeashGrace> {
        self.leash_graces.iter().find(|grace| grace.opponent == opponent)
    }

    /// The unit's opponents and haters. A unit that is both is listed twice.
    pub(crate) fn enemies(&self) -> impl Iterator<Item = UnitId> {
        self.opponents.iter().map(|opponent| opponent.id).chain(self.hostile_from.iter().copied())
    }

    /// The cast in progress and the queued cast, if any.
    pub(crate) fn intents(&self) -> impl Iterator<Item = Intent> {
        self.cast.iter().map(|cast| cast.intent).chain(self.queued)
    }

    /// The casts that have yet to land at the time `now`: in progress, queued or in flight.
    pub(crate) fn pending_casts(&self, now: Millis) -> impl Iterator<Item = Intent> {
        let in_flight = self.in_flight.iter().filter(move |flight| flight.1 > now);
        self.intents().chain(in_flight.map(|flight| flight.0))
    }

    /// The time from which this state is equivalent to a blank one, and so can return to the pool.
    /// `None` if it holds something that does not simply expire, such as an opponent or an aura.
    pub(crate) fn idle_from(&self) -> Option<Millis> {
        let links = self.opponents.len()
            + self.hostile_from.len()
            + self.summons.len()
            + self.zones.len()
            + self.credit.len()
            + self.unreachable.len();
        let acting =
            self.cast.is_some() || self.queued.is_some() || self.attacking || self.swing_pending;
        if links > 0
            || acting
            || !self.auras.is_empty()
            || self.gambits.is_some()
            || self.search.is_some()
            || self.charm.is_some()
        {
            return None;
        }
        let hurt = (self.incoming.newest + 1) * IncomingDamage::BUCKET + IncomingDamage::WINDOW;
        let deadlines =
            self.cooldowns.iter().map(|lock| lock.1).chain(self.diminished.iter().map(|d| d.2));
        deadlines
            .chain(self.redirect.map(|redirect| redirect.2))
            .chain(self.parted.iter().map(|parted| parted.1 + Self::PARTING_KEPT))
            .chain(self.snapshots.iter().map(|kept| kept.1 + 1))
            .chain(self.dithering.map(|it| it.forgotten_at()))
            .chain(self.held_at.map(|held| held.1))
            .chain([self.gcd_ends, self.facing_held_until, self.keeps_target_until, hurt])
            .max()
            .filter(|&time| time < NEVER)
    }

    /// Resets the state for another unit to use, keeping its allocations.
    pub(crate) fn recycle(&mut self) {
        fn emptied<T>(list: &mut Vec<T>) -> Vec<T> {
            list.clear();
            std::mem::take(list)
        }
        self.table.reset();
        *self = Self {
            cooldowns: emptied(&mut self.cooldowns),
            in_flight: emptied(&mut self.in_flight),
            auras: emptied(&mut self.auras),
            credit: emptied(&mut self.credit),
            snapshots: emptied(&mut self.snapshots),
            aura_snapshots: emptied(&mut self.aura_snapshots),
            stats: emptied(&mut self.stats),
            diminished: emptied(&mut self.diminished),
            opponents: emptied(&mut self.opponents),
            hostile_from: emptied(&mut self.hostile_from),
            unreachable: emptied(&mut self.unreachable),
            leash_graces: emptied(&mut self.leash_graces),
            parted: emptied(&mut self.parted),
            summons: emptied(&mut self.summons),
            zones: emptied(&mut self.zones),
            table: std::mem::take(&mut self.table),
            ..Self::new()
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn incoming_damage_is_averaged_over_three_seconds() {
        let mut incoming = Combat::new().incoming;
        (1..=10).for_each(|second| incoming.add(second * 1000 - 1, 300));
        assert_eq!(
            [10_000, 11_000, 13_000, 99_000].map(|now| incoming.per_second(now).round()),
            [300.0, 200.0, 0.0, 0.0]
        );
    }
}
