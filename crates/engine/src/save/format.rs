//! The save format: which fields of each type are serialised, and under which keys.
//!
//! These lists define the format, and must stay compatible when the Rust types change. A renamed
//! field keeps its key with `field as "key"`. A new key must give the old behaviour when it is
//! absent. Any other change needs a new [`FORMAT`](super::envelope::FORMAT), and a reader for the
//! old one.
//!
//! Data that derives from the content or from other state is left out, and recomputed on loading.

use std::collections::VecDeque;
use std::sync::Arc;

use holdthreat_threat::{Reason, ThreatTable};
use serde::Deserialize;

use super::dropped::Loss;
use crate::callout::Advice;
use crate::command::{Intent, Order, Refusal};
use crate::defs::{Bonus, Control, Gambits, Loadout, Relation, Scaling, Sheet, Stance};
use crate::event::{
    Calm, Cause, Ending, Event, EventKind, Origin, Outcome, Saying, Stop, event_table,
};
use crate::id::*;
use crate::limits::{self, Limit};
use crate::rng::Rng;
use crate::save::codec::{
    IdMap, Json, ReadError, Saved, read_key, write_key, write_list, write_plain,
};
use crate::space::{Footprint, Heading, Point, Route, Shape};
use crate::state::*;
use crate::word::Word;

/// Saves a struct as a JSON object. Every field must be listed, so a new one cannot be forgotten.
/// Fields after `derived` are not saved: they start as in `$base`, and loading recomputes them.
macro_rules! tables {
    ($($type:ident {
        $($field:ident $(as $key:literal)?),* $(; derived $($derived:ident),* in $base:expr)?
    })*) => {$(
        impl Saved for $type {
            fn write(&self, out: &mut Vec<u8>) {
                let Self { $($field,)* $($($derived: _,)*)? } = self;
                out.push(b'{');
                $(write_key(tables!(@key $field $($key)?), $field, out);)*
                out.push(b'}');
            }

            fn read(json: &Json, names: &mut IdMap) -> Result<Self, ReadError> {
                if !json.is_object() {
                    return ReadError::expected("a table");
                }
                $(let Self { $($derived,)* .. } = $base;)?
                Ok(Self {
                    $($field: read_key(tables!(@key $field $($key)?), json, names)?,)*
                    $($($derived,)*)?
                })
            }
        }
    )*};
    (@key $field:ident) => { stringify!($field) };
    (@key $field:ident $key:literal) => { $key };
}

/// Saves an enum as a JSON array: the variant's name, followed by its values.
macro_rules! choices {
    ($($type:ident { $($name:literal $variant:ident $(($($value:ident),*))? $({ $($field:ident),* })?,)* })*) => {$(
        impl Saved for $type {
            fn write(&self, out: &mut Vec<u8>) {
                match self {$(
                    Self::$variant $(($($value),*))? $({ $($field),* })? => {
                        out.extend_from_slice(concat!("[\"", $name, "\"").as_bytes());
                        $($(out.push(b','); $value.write(out);)*)?
                        $($(out.push(b','); $field.write(out);)*)?
                    }
                )*}
                out.push(b']');
            }

            #[allow(unused_variables, unused_mut)]
            fn read(json: &Json, names: &mut IdMap) -> Result<Self, ReadError> {
                let mut place = 0;
                let mut next = || { place += 1; &json[place] };
                match json[0].as_str() {
                    $(Some($name) => {
                        $($(let $value = Saved::read(next(), names)?;)*)?
                        $($(let $field = Saved::read(next(), names)?;)*)?
                        Ok(Self::$variant $(($($value),*))? $({ $($field),* })?)
                    })*
                    _ => ReadError::expected(concat!("one of", $(" ", $name),*)),
                }
            }
        }
    )*};
}

/// Saves a [`Word`] enum as the name of its variant.
macro_rules! words {
    ($($type:ident),*) => {$(
        impl Saved for $type {
            fn write(&self, out: &mut Vec<u8>) {
                write_plain(self.name(), out);
            }

            fn read(json: &Json, _: &mut IdMap) -> Result<Self, ReadError> {
                let word = Self::ALL.iter().find(|word| Some(word.name()) == json.as_str());
                word.map_or_else(|| ReadError::expected("a known word"), |word| Ok(*word))
            }
        }
    )*};
}

/// Saves a content id as its index in one of the save's name tables.
macro_rules! ids {
    ($($type:ident in $table:ident,)*) => {$(
        impl Saved for $type {
            fn write(&self, out: &mut Vec<u8>) {
                self.0.write(out);
            }

            fn read(json: &Json, names: &mut IdMap) -> Result<Self, ReadError> {
                names.id(Loss::$table, json).map(|id| Self(id as _))
            }
        }
    )*};
}

/// Saves an event as a JSON object of its name and its fields.
macro_rules! events {
    ($(#[doc = $doc:literal] $variant:ident $name:literal {
        $(#[doc = $field_doc:literal] $field:ident: $type:ty,)*
    })*) => {
        impl Saved for EventKind {
            fn write(&self, out: &mut Vec<u8>) {
                match self {$(
                    Self::$variant { $($field),* } => {
                        out.extend_from_slice(concat!("{\"event\":\"", $name, "\"").as_bytes());
                        $(write_key(stringify!($field), $field, out);)*
                    }
                )*}
                out.push(b'}');
            }

            fn read(json: &Json, names: &mut IdMap) -> Result<Self, ReadError> {
                match json["event"].as_str() {
                    $(Some($name) => Ok(Self::$variant { $($field: read_key(stringify!($field), json, names)?),* }),)*
                    _ => ReadError::expected("an event"),
                }
            }
        }
    };
}

// A save holds the events that have yet to be returned to the caller.
event_table!(events);

/// The `world` line of a save: the state that belongs to no single team, unit or zone.
pub(super) struct WorldRecord {
    pub(super) seed: u64,
    pub(super) hosted: bool,
    pub(super) now: Millis,
    pub(super) step_ends: Millis,
    pub(super) bucket: u32,
    pub(super) outcome: Option<Outcome>,
    /// The relations and variables that differ from the content's initial values.
    pub(super) relations: Vec<(FactionId, FactionId, Relation)>,
    pub(super) variables: Vec<(VariableId, f64)>,
    /// The doors that are not as they were at the start, each with whether it is open.
    pub(super) doors: Vec<(DoorId, bool)>,
    /// For each kind: how many units have been spawned, and which of its gambits have fired.
    pub(super) kind_counts: Vec<(KindId, u32, u64)>,
    pub(super) outcome_dirty: bool,
    pub(super) free_units: Vec<UnitId>,
    pub(super) leaving: VecDeque<(Millis, UnitId)>,
    pub(super) free_zones: Vec<u32>,
    pub(super) movers: Vec<UnitId>,
    pub(super) impacts: VecDeque<Impact>,
    pub(super) hostility_changed: VecDeque<UnitId>,
    pub(super) retarget: VecDeque<UnitId>,
    pub(super) new_foes: VecDeque<(TeamId, UnitId)>,
    pub(super) alliances_changed: VecDeque<(TeamId, bool)>,
    pub(super) borrowed_hostility: Vec<BorrowedHostility>,
    pub(super) borrowed_hostility_dirty: bool,
    /// What remains of the current step's work budget and query budget.
    pub(super) work_left: i64,
    pub(super) query_budget_left: i64,
}

/// The saved form of a route that is one member's lane in a patrol.
struct Lane {
    stops: Vec<(Point, f64)>,
    length: f64,
    lag: f64,
}

tables! {
    Lane { stops, length, lag }
    WorldRecord {
        seed, hosted, now, step_ends, bucket as "shift", outcome, relations, variables, doors,
        kind_counts as "census", outcome_dirty as "census_changed", free_units, leaving, free_zones,
        movers, impacts, hostility_changed as "unsettled", retarget as "undecided", new_foes,
        alliances_changed as "regrouped", borrowed_hostility as "loans",
        borrowed_hostility_dirty as "loans_in_doubt", work_left, query_budget_left as "glances_left"
    }
    Team {
        faction, route, ally, allies, members, summons, tanks, foes, has_had_members as "founded", back_line as "side", plan,
        generation, is_removed;
        derived alive, charmed in Team::default()
    }
    BorrowedHostility { unit, from, against }
    Plan { review_at, rests_until, tasks, boss_spots, saving_defences }
    Task { unit, goal, advice, source, by, with, since, lands, until }
    Unit {
        id, kind, label, team, faction, owner, is_pet as "pet", orphan, played, behaviour, stance,
        routine, on_routine, wake_check_position as "stirred_at", disengaged_at as "parted_at",
        respawns, health, max_health, pools, position, facing, motion, formation_angle as "bearing", target,
        brain as "mind", rng as "dice", serial, in_combat, awake, regenerating, despawned as "gone", combat,
        own_loadout as "sheet", turns_to_wait, turns_to_scan;
        derived creature, role, rank, follows_threat, companion, party_member, free_roaming,
        position_from_routine, status, speed, listed_as_mover, listed_as_changed
        in Unit::vacant()
    }
    Routine { post, facing, pace, movement as "habit" }
    ResourcePool { resource, max, millionths as "fine", since, rate }
    Motion { goal, waypoint }
    BrainState { order, leader, returning, waypoint, rolls, triaged, hesitates_until as "dawdles_until" }
    Rng { key, counts }
    Combat {
        cast, queued, queue_due, gcd_ends as "global", cooldowns as "locks",
        in_flight as "flights", attacking, swing_pending, auras, diminished, incoming,
        opponents, hostile_from as "haters", table, reason, table_time, redirect,
        engaged_since as "engaged", untanked_since as "loose", search, provoked_at,
        next_scan_at as "looks_at", moved_at, stuck_since, unreachable as "ignored", script, summons, pet, zones,
        gambits, held_at, facing_held_until, is_placed, scans_paused, is_held, set_off_for, leash_graces, parted, fled_at, goal_time, keeps_target_until, dithering,
        credit, next_swing, snapshots, aura_snapshots, charm;
        derived stats, spare_loadouts in Combat::new()
    }
    Cast { intent, from, started, finishes, ends, due, ticks, pushbacks, telegraph as "shown", scripted, snapshot }
    Intent { ability, target, point }
    ActiveAura { aura, source, serial, stacks, consumed, since, ends, next_tick, due, absorb, partner, is_suppressed }
    Snapshot { spent, amount, bonus, level, stats, added, strength, is_imported }
    Bonus { damage, heal, crit, crit_damage, duration }
    Scaling { add, multiply }
    Contribution { unit, damage, healing }
    Charm { team, faction, owner, is_pet, played }
    IncomingDamage { buckets, newest }
    Opponent { id, cause, since, found, was_enemy, shared }
    LeashGrace { opponent, gap_from, outside, renewed }
    Dithering { way, walked_at, turned_at, turns }
    Search { since, from, towards }
    Script { fight_serial, phase_serial, phase, crossed, phase_since, next_steps }
    Impact { source, target, effects, origin, part, point, scale, stacks, amount, depth, hits, partner, snapshot, is_tick, is_flat, is_blocked }
    Zone { source, ability, aimed_at, footprint, since, lands, ends, serial, depth, of_cast, moves, turn,
        repeats_left, snapshot }
    Footprint { shape, origin, heading }
    Event { at, kind }
}

choices! {
    Ally { "team" Team(team), "member" Member(unit), }
    Label { "member" Member(place), "number" Number(number), "given" Given, }
    IdleMovement { "stand" Stand, "wander" Wander { radius, pause, tie_break }, "patrol" Patrol { route, walked, since }, }
    Goal {
        "stand" Stand { spot, is_ongoing, cost, wrong_spot },
        "look_away" LookAway(point),
        "face" Face(heading),
        "keep_moving" KeepMoving,
        "stand_still" StandStill,
        "take" Take(damage),
    }
    Order { "follow" Follow, "hold" Hold, "passive" Passive, "focus" Focus(foe), "pull" Pull(foe), }
    Cooldown { "ability" Ability(id), "shared" Group(id), "school" School(id), "proc" Proc(effects), "offhand" Offhand, }
    Origin { "ability" Ability(id), "aura" Aura(id), "proc" Proc, "script" Script, "host" Host, }
    Part { "all" All, "hit" Hit, "side" SideEffects, }
    Shape {
        "circle" Circle { radius }, "ring" Ring { inner, outer }, "cone" Cone { radius, edge },
        "line" Line { length, width },
        "rectangle" Rectangle { length, width },
        "cross" Cross { length, width },
        "arc" Arc { inner, outer, edge },
    }
    Timer {
        "cast" Cast, "queue" Queue, "swing" Swing, "aura" Aura(serial), "zone" Zone(slot, serial),
        "projectile" Projectile(ability, target, depth, flight, snapshot), "trigger" Trigger(place, serial),
        "peace_trigger" PeaceTrigger(place),
        "timeline" Timeline(of_phase, serial),
        "show_zone" ShowZone(slot, serial),
        "regen" Regen, "despawn" Despawn, "respawn" Respawn, "wake" Wake,
    }
}

words!(
    Advice, Calm, Cause, Control, Ending, Limit, Outcome, Reason, Refusal, Relation, Stance, Stop
);

ids! {
    AbilityId in Ability,
    AuraId in Aura,
    BehaviourId in Behaviour,
    DoorId in Door,
    EffectsId in Effects,
    FactionId in Faction,
    GroupId in SharedCooldown,
    HostEffectId in HostEffect,
    KindId in Unit,
    PhaseId in Phase,
    ResourceId in Resource,
    Saying in Saying,
    SchoolId in School,
    StatId in Stat,
    VariableId in Variable,
}

/// A team of the content is looked up in the name tables, and one that the game added keeps its id.
impl Saved for TeamId {
    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
    }

    fn read(json: &Json, names: &mut IdMap) -> Result<Self, ReadError> {
        let saved = json.as_u64().and_then(|bits| bits.try_into().ok()).map(Self);
        let Some(saved) = saved else { return ReadError::expected("a team's id") };
        match saved.added_slot() {
            None => names.id(Loss::Team, &saved.index().into()).map(Self),
            Some(slot) if slot < names.added_teams => Ok(saved),
            Some(_) => ReadError::expected("a team's id"),
        }
    }
}

/// Of a unit's own loadout only the sheet is saved, and `repair` adds the rest up again.
impl Saved for Arc<Loadout> {
    fn write(&self, out: &mut Vec<u8>) {
        write_plain(&self.sheet, out);
    }

    fn read(json: &Json, _: &mut IdMap) -> Result<Self, ReadError> {
        let sheet =
            Sheet::deserialize(json).map_err(|error| ReadError::Damaged(error.to_string()))?;
        sheet.check().map_err(|how| ReadError::Damaged(how.into()))?;
        Ok(Arc::new(Loadout { sheet, ..Loadout::default() }))
    }

    fn is_absent(&self) -> bool {
        self.sheet == Sheet::default()
    }
}

impl Saved for UnitId {
    fn write(&self, out: &mut Vec<u8>) {
        self.to_bits().write(out);
    }

    fn read(json: &Json, _: &mut IdMap) -> Result<Self, ReadError> {
        json.as_u64()
            .and_then(Self::from_bits)
            .map_or_else(|| ReadError::expected("a unit's id"), Ok)
    }
}

impl Saved for Point {
    fn write(&self, out: &mut Vec<u8>) {
        [self.x, self.y, self.z].write(out);
    }

    fn read(json: &Json, names: &mut IdMap) -> Result<Self, ReadError> {
        // Allow some slack, because a routine or a summon can end up past the coordinate limit.
        let all @ [x, y, z] = Saved::read(json, names)?;
        let fits = all.iter().all(|metres: &f32| metres.abs() <= 10.0 * limits::COORDINATE);
        if fits { Ok(Self { x, y, z }) } else { ReadError::expected("a place in the world") }
    }
}

impl Saved for Heading {
    fn write(&self, out: &mut Vec<u8>) {
        [self.x, self.y].write(out);
    }

    fn read(json: &Json, names: &mut IdMap) -> Result<Self, ReadError> {
        let [x, y]: [f32; 2] = Saved::read(json, names)?;
        if (x * x + y * y - 1.0).abs() < 0.1 {
            Ok(Self { x, y })
        } else {
            ReadError::expected("a direction")
        }
    }
}

/// A route is saved as its waypoints, and a lane as a table that also has its distances.
impl Saved for Arc<Route> {
    fn write(&self, out: &mut Vec<u8>) {
        match self.lag {
            None => write_list(self.waypoints(), out),
            Some(lag) => Lane { stops: self.stops.clone(), length: self.length, lag }.write(out),
        }
    }

    fn read(json: &Json, names: &mut IdMap) -> Result<Self, ReadError> {
        let route = if json.is_object() {
            let Lane { stops, length, lag } = Lane::read(json, names)?;
            Route::of_stops(stops, length, Some(lag))
        } else {
            Route::new(&Vec::read(json, names)?)
        };
        route.map(Arc::new).map_or_else(|| ReadError::expected("a route"), Ok)
    }
}

/// A threat table uses its own serde format. An empty one is omitted, which is safe because a table
/// is reset before it is used again.
impl Saved for ThreatTable<UnitId> {
    fn write(&self, out: &mut Vec<u8>) {
        write_plain(self, out);
    }

    fn read(json: &Json, _: &mut IdMap) -> Result<Self, ReadError> {
        let table = Option::<Self>::deserialize(json).map(Option::unwrap_or_default);
        table.map_err(|error| ReadError::Damaged(error.to_string()))
    }

    fn is_blank(&self) -> bool {
        self.is_empty()
    }
}

impl Saved for Gambits {
    fn write(&self, out: &mut Vec<u8>) {
        write_plain(&self.lines().collect::<Vec<_>>(), out);
    }

    fn read(json: &Json, names: &mut IdMap) -> Result<Self, ReadError> {
        let Ok(lines) = Vec::<&str>::deserialize(json) else {
            return ReadError::expected("lines of text");
        };
        (names.compile)(&lines)
            .ok_or_else(|| names.report_dropped(Loss::Gambits, &lines.join("; ")))
    }
}
