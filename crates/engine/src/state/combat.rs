//! The part of a unit that only one in a fight needs. An idle unit has none, and reads as blank.

use holdthreat_threat::{Reason, ThreatTable};

use crate::command::Intent;
use crate::defs::{Control, Gambits};
use crate::event::Cause;
use crate::id::{AbilityId, AuraId, EffectsId, GroupId, Millis, PhaseId, SchoolId, UnitId};
use crate::space::Point;

/// A cast or a channel under way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cast {
    /// With its target and point filled in.
    pub(crate) intent: Intent,
    /// Where the caster stood.
    pub(crate) from: Point,
    pub(crate) started: Millis,
    /// When the cast time ends, and any channel begins.
    pub(crate) finishes: Millis,
    /// When the caster is free.
    pub(crate) ends: Millis,
    /// The deadline that it is waiting for.
    pub(crate) due: Millis,
    /// The ticks so far, once it is channelling.
    pub(crate) ticks: Option<u32>,
    pub(crate) pushbacks: u32,
    /// The slot of the zone that fixes and shows its ground.
    pub(crate) shown: Option<u32>,
}

impl Cast {
    pub(crate) const NOT_DUE: Millis = -1;

    /// When tick `tick` of `ticks` falls. Each is placed from the start, so none drifts.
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
    /// The stacks that procs have used up since its last deadline.
    pub(crate) consumed: u32,
    pub(crate) since: Millis,
    pub(crate) ends: Millis,
    pub(crate) next_tick: Millis,
    /// The deadline that it is waiting for.
    pub(crate) due: Millis,
    /// The damage that it can still stop.
    pub(crate) absorb: i64,
}

/// Something that is unavailable until a deadline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Lock {
    /// Until all of its charges are back.
    Ability(AbilityId),
    Group(GroupId),
    School(SchoolId),
    Proc(EffectsId),
}

/// A unit that this one is hostile to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Opponent {
    pub(crate) id: UnitId,
    pub(crate) cause: Cause,
    pub(crate) since: Millis,
    /// Whether it knows where that one is. Only then is the link a live one.
    pub(crate) found: bool,
    /// Whether their sides were in conflict then.
    pub(crate) was_enemy: bool,
    /// Whether its whole team has already borrowed this hostility.
    pub(crate) shared: bool,
}

/// A hunt for someone who is out of range.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Search {
    pub(crate) since: Millis,
    pub(crate) from: Point,
    pub(crate) towards: Point,
}

/// Where a unit's script stands in the present fight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Script {
    pub(crate) fight_serial: u32,
    pub(crate) phase_serial: u32,
    pub(crate) phase: Option<PhaseId>,
    /// One bit for each health threshold that has fired.
    pub(crate) crossed: u64,
}

/// Damage taken lately, in buckets of half a second.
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

    /// The average over the last three seconds. The oldest bucket counts as far as it is inside.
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
    /// The same units as `table` has entries for.
    pub(crate) opponents: Vec<Opponent>,
    /// Those who have this unit as an opponent.
    pub(crate) haters: Vec<UnitId>,
    /// When it became hostile. `None` while it has no opponents.
    pub(crate) engaged: Option<Millis>,
    pub(crate) search: Option<Search>,
    /// Since when it could reach no opponent.
    pub(crate) stuck_since: Option<Millis>,
    /// When it was last hit on purpose, or became hostile.
    pub(crate) provoked_at: Millis,
    /// When it next looks around, if it is in a crowd.
    pub(crate) looks_at: Millis,
    /// The time to which `table` has been ticked.
    pub(crate) table_time: Millis,
    pub(crate) attacking: bool,
    /// Whether a swing timer is set.
    pub(crate) swing_pending: bool,
    /// Why `table` made its last choice.
    pub(crate) reason: Reason,
    /// When the global cooldown ends.
    pub(crate) global: Millis,
    pub(crate) auras: Vec<ActiveAura>,
    /// Its statistics under those auras. Empty while they are its kind's.
    pub(crate) stats: Vec<f64>,
    pub(crate) locks: Vec<(Lock, Millis)>,
    pub(crate) queued: Option<Intent>,
    pub(crate) cast: Option<Cast>,
    pub(crate) table: ThreatTable<UnitId>,
    /// Since when it has been attacking someone who is not a tank.
    pub(crate) loose: Option<Millis>,
    /// When the host last moved it.
    pub(crate) moved_at: Option<Millis>,
    /// The deadline that the queue is waiting for.
    pub(crate) queue_due: Millis,
    /// Its heals that are in the air, and when each lands.
    pub(crate) flights: Vec<(Intent, Millis)>,
    pub(crate) incoming: IncomingDamage,
    /// Who is credited with what share of its threat, and until when.
    pub(crate) redirect: Option<(UnitId, f64, Millis)>,
    /// For each diminishing control: its repeats, and when they are forgotten.
    pub(crate) diminished: Vec<(Control, u32, Millis)>,
    /// Those that it gave up as unreachable.
    pub(crate) ignored: Vec<UnitId>,
    pub(crate) script: Option<Script>,
    pub(crate) summons: Vec<UnitId>,
    pub(crate) pet: Option<UnitId>,
    /// The slots of its zones.
    pub(crate) zones: Vec<u32>,
    /// Gambits that replace its kind's.
    pub(crate) gambits: Option<Gambits>,
}

impl Combat {
    pub(crate) const fn new() -> Self {
        Self {
            cast: None,
            queued: None,
            queue_due: Cast::NOT_DUE,
            global: 0,
            locks: Vec::new(),
            flights: Vec::new(),
            attacking: false,
            swing_pending: false,
            auras: Vec::new(),
            stats: Vec::new(),
            diminished: Vec::new(),
            incoming: IncomingDamage { buckets: [0.0; 7], newest: 0 },
            opponents: Vec::new(),
            haters: Vec::new(),
            table: ThreatTable::classic(),
            reason: Reason::Nobody,
            table_time: 0,
            redirect: None,
            engaged: None,
            loose: None,
            search: None,
            provoked_at: 0,
            looks_at: 0,
            moved_at: None,
            stuck_since: None,
            ignored: Vec::new(),
            script: None,
            summons: Vec::new(),
            pet: None,
            zones: Vec::new(),
            gambits: None,
        }
    }

    /// When `lock` ends: 0 if it was never set.
    pub(crate) fn locked_until(&self, lock: Lock) -> Millis {
        self.locks.iter().find(|known| known.0 == lock).map_or(0, |known| known.1)
    }

    pub(crate) fn lock(&mut self, lock: Lock, until: Millis) {
        match self.locks.iter_mut().find(|known| known.0 == lock) {
            Some(known) => known.1 = until,
            None => self.locks.push((lock, until)),
        }
    }

    pub(crate) fn opponent(&self, id: UnitId) -> Option<&Opponent> {
        self.opponents.iter().find(|opponent| opponent.id == id)
    }

    /// Its opponents and its haters. Those who are both come twice.
    pub(crate) fn enemies(&self) -> impl Iterator<Item = UnitId> {
        self.opponents.iter().map(|opponent| opponent.id).chain(self.haters.iter().copied())
    }

    /// What it is casting, and what it has queued.
    pub(crate) fn intents(&self) -> impl Iterator<Item = Intent> {
        self.cast.iter().map(|cast| cast.intent).chain(self.queued)
    }

    /// The time from which nothing here differs from a blank, if that is only a matter of time.
    pub(crate) fn blank_from(&self) -> Option<Millis> {
        let links = self.opponents.len()
            + self.haters.len()
            + self.summons.len()
            + self.zones.len()
            + self.ignored.len();
        let acting =
            self.cast.is_some() || self.queued.is_some() || self.attacking || self.swing_pending;
        if links > 0
            || acting
            || !self.auras.is_empty()
            || self.gambits.is_some()
            || self.search.is_some()
        {
            return None;
        }
        let hurt = (self.incoming.newest + 1) * IncomingDamage::BUCKET + IncomingDamage::WINDOW;
        let deadlines =
            self.locks.iter().map(|lock| lock.1).chain(self.diminished.iter().map(|d| d.2));
        deadlines.chain(self.redirect.map(|redirect| redirect.2)).chain([self.global, hurt]).max()
    }

    /// Makes it blank for another unit, and keeps its memory.
    pub(crate) fn recycle(&mut self) {
        fn emptied<T>(list: &mut Vec<T>) -> Vec<T> {
            list.clear();
            std::mem::take(list)
        }
        self.table.reset();
        *self = Self {
            locks: emptied(&mut self.locks),
            flights: emptied(&mut self.flights),
            auras: emptied(&mut self.auras),
            stats: emptied(&mut self.stats),
            diminished: emptied(&mut self.diminished),
            opponents: emptied(&mut self.opponents),
            haters: emptied(&mut self.haters),
            ignored: emptied(&mut self.ignored),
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
