//! The format of a save: what is kept of each type, and under which keys.
//!
//! These lists are the format, whatever becomes of the types. A field that is renamed keeps its
//! key, by `field as "key"`. A new key must mean "as before" when it is absent. Anything else needs
//! a new [`FORMAT`](super::envelope::FORMAT), and a reader for the old one.
//!
//! What follows from the content or from other state is left out, and worked out again on loading.

use std::collections::VecDeque;
use std::sync::Arc;

use holdthreat_threat::{Reason, ThreatTable};
use serde::Deserialize;

use crate::command::{Intent, Order, Refusal};
use crate::defs::{Control, Gambits, Relation, Stance};
use crate::dice::Dice;
use crate::event::{Calm, Cause, Ending, Event, Origin, Outcome, Saying, Stop};
use crate::id::*;
use crate::kept::{
    Fault, Json, Kept, Loss, Translator, read_key, write_key, write_list, write_plain,
};
use crate::limits::{self, Limit};
use crate::space::{Footprint, Heading, Point, Route, Shape};
use crate::state::*;
use crate::word::Word;

/// A struct, as a table. With `..base`, the fields that are not listed are those of `base`.
macro_rules! tables {
    ($($type:ident { $($field:ident $(as $key:literal)?),* $(; ..$base:expr)? })*) => {$(
        impl Kept for $type {
            fn write(&self, out: &mut Vec<u8>) {
                out.push(b'{');
                $(write_key(tables!(@key $field $($key)?), &self.$field, out);)*
                out.push(b'}');
            }

            fn read(json: &Json, names: &mut Translator) -> Result<Self, Fault> {
                if !json.is_object() {
                    return Fault::not("a table");
                }
                Ok(Self {
                    $($field: read_key(tables!(@key $field $($key)?), json, names)?,)*
                    $(..$base)?
                })
            }
        }
    )*};
    (@key $field:ident) => { stringify!($field) };
    (@key $field:ident $key:literal) => { $key };
}

/// An enum, as a list of its variant's name and then its values.
macro_rules! choices {
    ($($type:ident { $($name:literal $variant:ident $(($($value:ident),*))? $({ $($field:ident),* })?,)* })*) => {$(
        impl Kept for $type {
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
            fn read(json: &Json, names: &mut Translator) -> Result<Self, Fault> {
                let mut place = 0;
                let mut next = || { place += 1; &json[place] };
                match json[0].as_str() {
                    $(Some($name) => {
                        $($(let $value = Kept::read(next(), names)?;)*)?
                        $($(let $field = Kept::read(next(), names)?;)*)?
                        Ok(Self::$variant $(($($value),*))? $({ $($field),* })?)
                    })*
                    _ => Fault::not(concat!("one of", $(" ", $name),*)),
                }
            }
        }
    )*};
}

/// A word, as its name.
macro_rules! words {
    ($($type:ident),*) => {$(
        impl Kept for $type {
            fn write(&self, out: &mut Vec<u8>) {
                write_plain(self.name(), out);
            }

            fn read(json: &Json, _: &mut Translator) -> Result<Self, Fault> {
                let word = Self::ALL.iter().find(|word| Some(word.name()) == json.as_str());
                word.map_or_else(|| Fault::not("a known word"), |word| Ok(*word))
            }
        }
    )*};
}

/// An id, as its place in one of the save's tables of names.
macro_rules! ids {
    ($($type:ident in $table:ident,)*) => {$(
        impl Kept for $type {
            fn write(&self, out: &mut Vec<u8>) {
                self.0.write(out);
            }

            fn read(json: &Json, names: &mut Translator) -> Result<Self, Fault> {
                names.id(Loss::$table, json).map(|id| Self(id as _))
            }
        }
    )*};
}

/// What a save says of the world as a whole.
pub(super) struct Overview {
    pub(super) seed: u64,
    pub(super) hosted: bool,
    pub(super) now: Millis,
    pub(super) step_ends: Millis,
    pub(super) shift: u32,
    pub(super) outcome: Option<Outcome>,
    /// The relations and variables that are not as the content has them.
    pub(super) relations: Vec<(FactionId, FactionId, Relation)>,
    pub(super) variables: Vec<(VariableId, f64)>,
    /// How many of each kind there have been, and which of its gambits have fired.
    pub(super) census: Vec<(KindId, u32, u64)>,
    pub(super) census_changed: bool,
    pub(super) free_units: Vec<UnitId>,
    pub(super) leaving: VecDeque<(Millis, UnitId)>,
    pub(super) free_zones: Vec<u32>,
    pub(super) movers: Vec<UnitId>,
    pub(super) impacts: VecDeque<Impact>,
    pub(super) unsettled: VecDeque<UnitId>,
    pub(super) undecided: VecDeque<UnitId>,
    pub(super) new_foes: VecDeque<(TeamId, UnitId)>,
    pub(super) regrouped: VecDeque<(TeamId, bool)>,
    pub(super) loans: Vec<Loan>,
    pub(super) loans_in_doubt: bool,
    /// What is left of this step's allowances.
    pub(super) work_left: i64,
    pub(super) glances_left: i64,
}

tables! {
    Overview {
        seed, hosted, now, step_ends, shift, outcome, relations, variables, census, census_changed,
        free_units, leaving, free_zones, movers, impacts, unsettled, undecided, new_foes, regrouped,
        loans, loans_in_doubt, work_left, glances_left
    }
    Team { faction, route, ally, allies, members, summons, tanks, foes, founded, side; ..Team::default() }
    Loan { unit, from, against }
    Unit {
        id, kind, label, team, faction, owner, is_pet as "pet", orphan, played, behaviour, stance,
        routine, on_routine, stirred_at, parted_at, respawns, health, max_health, pools, position,
        facing, motion, bearing, target, mind, dice, serial, in_combat, awake, regenerating, gone,
        combat; ..Unit::vacant()
    }
    Routine { post, facing, pace, habit }
    Pool { resource, max, fine, since, rate }
    Motion { goal, waypoint }
    Mind { order, leader, returning, waypoint, rolls, triaged, dawdles_until }
    Dice { key, counts }
    Combat {
        cast, queued, queue_due, global, locks, flights, attacking, swing_pending, auras,
        diminished, incoming, opponents, haters, table, reason, table_time, redirect, engaged, loose,
        search, provoked_at, looks_at, moved_at, stuck_since, ignored, script, summons, pet, zones, gambits;
        ..Combat::new()
    }
    Cast { intent, from, started, finishes, ends, due, ticks, pushbacks, shown }
    Intent { ability, target, point }
    Applied { aura, source, serial, stacks, consumed, since, ends, next_tick, due, absorb }
    Incoming { buckets, newest }
    Opponent { id, cause, since, found, was_enemy, shared }
    Search { since, from, towards }
    Script { fight_serial, phase_serial, phase, crossed }
    Impact { source, target, effects, origin, part, point, scale, stacks, amount, depth }
    Zone { source, ability, aimed_at, footprint, since, lands, ends, serial, depth }
    Footprint { shape, origin, heading }
    Event { at, kind }
}

choices! {
    Ally { "team" Team(team), "member" Member(unit), }
    Label { "member" Member(place), "number" Number(number), }
    Habit { "stand" Stand, "wander" Wander { radius, pause, lot }, "patrol" Patrol { route, walked, since }, }
    Order { "follow" Follow, "hold" Hold, "passive" Passive, "focus" Focus(foe), "pull" Pull(foe), }
    Lock { "ability" Ability(id), "shared" Group(id), "school" School(id), "proc" Proc(effects), }
    Origin { "ability" Ability(id), "aura" Aura(id), "proc" Proc, "script" Script, "host" Host, }
    Part { "all" All, "hit" Hit, "side" Side, }
    Shape {
        "circle" Circle { radius }, "ring" Ring { inner, outer }, "cone" Cone { radius, edge },
        "line" Line { length, width },
    }
    Timer {
        "cast" Cast, "queue" Queue, "swing" Swing, "aura" Aura(serial), "zone" Zone(slot, serial),
        "projectile" Projectile(ability, target, depth, flight), "trigger" Trigger(place, serial),
        "regen" Regen, "despawn" Despawn, "respawn" Respawn, "wake" Wake,
    }
}

words!(Calm, Cause, Control, Ending, Limit, Outcome, Reason, Refusal, Relation, Stance, Stop);

ids! {
    AbilityId in Ability,
    AuraId in Aura,
    BehaviourId in Behaviour,
    EffectsId in Effects,
    FactionId in Faction,
    GroupId in SharedCooldown,
    HostEffectId in HostEffect,
    KindId in Unit,
    PhaseId in Phase,
    ResourceId in Resource,
    Saying in Saying,
    SchoolId in School,
    TeamId in Team,
    VariableId in Variable,
}

impl Kept for UnitId {
    fn write(&self, out: &mut Vec<u8>) {
        self.to_bits().write(out);
    }

    fn read(json: &Json, _: &mut Translator) -> Result<Self, Fault> {
        json.as_u64().and_then(Self::from_bits).map_or_else(|| Fault::not("a unit's id"), Ok)
    }
}

impl Kept for Point {
    fn write(&self, out: &mut Vec<u8>) {
        [self.x, self.y, self.z].write(out);
    }

    fn read(json: &Json, names: &mut Translator) -> Result<Self, Fault> {
        // A routine or a summons can reach a little over the edge of the world.
        let all @ [x, y, z] = Kept::read(json, names)?;
        let fits = all.iter().all(|metres: &f32| metres.abs() <= 10.0 * limits::COORDINATE);
        if fits { Ok(Self { x, y, z }) } else { Fault::not("a place in the world") }
    }
}

impl Kept for Heading {
    fn write(&self, out: &mut Vec<u8>) {
        [self.x, self.y].write(out);
    }

    fn read(json: &Json, names: &mut Translator) -> Result<Self, Fault> {
        let [x, y]: [f32; 2] = Kept::read(json, names)?;
        if (x * x + y * y - 1.0).abs() < 0.1 {
            Ok(Self { x, y })
        } else {
            Fault::not("a direction")
        }
    }
}

impl Kept for Arc<Route> {
    fn write(&self, out: &mut Vec<u8>) {
        write_list(self.waypoints(), out);
    }

    fn read(json: &Json, names: &mut Translator) -> Result<Self, Fault> {
        let route = Route::new(&Vec::read(json, names)?).map(Arc::new);
        route.map_or_else(|| Fault::not("a route"), Ok)
    }
}

/// A table has a saved form of its own. An empty one is reset before it is used again.
impl Kept for ThreatTable<UnitId> {
    fn write(&self, out: &mut Vec<u8>) {
        write_plain(self, out);
    }

    fn read(json: &Json, _: &mut Translator) -> Result<Self, Fault> {
        let table = Option::<Self>::deserialize(json).map(Option::unwrap_or_default);
        table.map_err(|error| Fault::Damaged(error.to_string()))
    }

    fn is_blank(&self) -> bool {
        self.is_empty()
    }
}

impl Kept for Gambits {
    fn write(&self, out: &mut Vec<u8>) {
        write_plain(&self.lines().collect::<Vec<_>>(), out);
    }

    fn read(json: &Json, names: &mut Translator) -> Result<Self, Fault> {
        let Ok(lines) = Vec::<&str>::deserialize(json) else { return Fault::not("lines of text") };
        (names.compile)(&lines).ok_or_else(|| names.lose(Loss::Gambits, &lines.join("; ")))
    }
}
