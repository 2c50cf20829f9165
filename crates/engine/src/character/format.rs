//! The format of an exported character. It has names and no ids, and times left and no world times,
//! so that it means the same in any world and in edited content.
//!
//! These types define the format. A new field must give the old behaviour when it is absent, and any
//! other change needs a new version, with a reader for the old one.

use serde::{Deserialize, Serialize};

use crate::defs::{Bonus, Sheet, is_valid_name};
use crate::id::Millis;
use crate::limits;
use crate::save::envelope::Envelope;

pub(super) const FORMAT: u64 = 1;
pub(super) const ENVELOPE: Envelope = Envelope { key: "holdthreat_character", format: FORMAT };

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares a JSON object that leaves out each field which has its default.
macro_rules! records {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub(super) struct $name {
            $($(#[$field_doc])* #[serde(skip_serializing_if = "is_default")] pub(super) $field: $type,)*
        }
    )*};
}

records! {
    /// The second line of the file.
    Record {
        name: String,
        /// The character, and then its summons. Each comes after its owner.
        units: Vec<UnitRecord>,
        /// The TOML of the definitions made at run time that those units use, oldest first.
        defined: Vec<String>,
    }

    UnitRecord {
        kind: String,
        /// For a summon, the index of its owner in `units`.
        owner: Option<usize>,
        is_pet: bool,
        /// For a summon with a time limit, the time that it has left.
        lasts: Option<Millis>,
        /// Whether its AI is off.
        played: bool,
        sheet: Sheet,
        /// The gambits that replace its kind's.
        gambits: Option<Vec<String>>,
        variables: Vec<(String, f64)>,
        health: i64,
        max_health: i64,
        /// The amount of each resource, in millionths of a point.
        resources: Vec<(String, i64)>,
        global_cooldown: Millis,
        /// Each cooldown with its time left, which is absent for a trigger that has fired for good.
        cooldowns: Vec<(Lock, Option<Millis>)>,
        /// Diminishing returns: the kind of crowd control, its repeats, and the time until they reset.
        diminished: Vec<(String, u32, Millis)>,
        auras: Vec<AuraRecord>,
    }

    AuraRecord {
        name: String,
        /// The index of its caster in `units`. It is absent for a caster that stayed behind.
        caster: Option<usize>,
        stacks: u32,
        left: Option<Millis>,
        next_tick: Option<Millis>,
        absorb: i64,
        snapshot: Option<SnapshotRecord>,
    }

    /// The fields of a `Snapshot`.
    SnapshotRecord {
        spent: i64,
        amount: i64,
        bonus: Option<Bonus>,
        level: Option<i32>,
        stats: Vec<(String, f64)>,
        added: Vec<(String, f64)>,
        strength: f64,
    }
}

/// What a cooldown is for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Lock {
    Ability(String),
    Shared(String),
    School(String),
    /// A proc or a trigger, by the name that saves give its effects.
    Effects(String),
    Offhand,
}

impl Record {
    /// Checks that some world could have written this record, and says what is wrong. Numbers that
    /// only edited content makes wrong, such as too many stacks, are left for the import to fit.
    pub(super) fn check(&self) -> Result<(), &'static str> {
        ensure(is_valid_name(&self.name), "its name cannot be shown")?;
        ensure(self.defined.len() <= limits::SHEET_ENTRIES, "it has too many definitions")?;
        ensure(!self.units.is_empty(), "it has no unit")?;
        ensure(self.units.len() <= limits::SUMMONS_PER_TEAM + 1, "it has too many summons")?;
        for (index, unit) in self.units.iter().enumerate() {
            let summons = self.units.iter().filter(|other| other.owner == Some(index));
            ensure(unit.owner.map_or(index == 0, |it| it < index), "a summon has no owner")?;
            ensure(summons.count() <= limits::SUMMONS_PER_UNIT, "it has too many summons")?;
            let mut casters = unit.auras.iter().filter_map(|aura| aura.caster);
            ensure(casters.all(|it| it < self.units.len()), "an aura has no such caster")?;
            unit.check()?;
        }
        Ok(())
    }
}

impl UnitRecord {
    fn check(&self) -> Result<(), &'static str> {
        self.sheet.check()?;
        ensure(
            (1..=limits::AMOUNT).contains(&self.max_health),
            "its maximum health is out of range",
        )?;
        ensure(
            (0..=self.max_health).contains(&self.health),
            "its health is not within its maximum",
        )?;
        let lists = [
            self.variables.len(),
            self.resources.len(),
            self.cooldowns.len(),
            self.diminished.len(),
        ];
        ensure(
            lists.iter().all(|&length| length <= 4 * limits::SHEET_ENTRIES),
            "a list is over its limit",
        )?;
        ensure(self.auras.len() <= limits::AURAS_PER_UNIT, "it has too many auras")?;
        ensure(self.health > 0 || self.auras.is_empty(), "it is dead, but has auras")?;
        let is_amount = |amount: f64| amount.abs() <= limits::AMOUNT as f64;
        ensure(self.variables.iter().all(|it| is_amount(it.1)), "a variable is out of range")?;
        ensure(
            self.resources.iter().all(|it| (0..=1 << 52).contains(&it.1)),
            "a resource is out of range",
        )?;
        ensure(
            self.diminished.iter().all(|it| it.1 < 1 << 30),
            "a count of repeats is out of range",
        )?;
        let times = (self.cooldowns.iter().filter_map(|it| it.1))
            .chain(self.diminished.iter().map(|it| it.2))
            .chain(self.auras.iter().flat_map(|aura| aura.left.into_iter().chain(aura.next_tick)))
            .chain(self.lasts)
            .chain([self.global_cooldown]);
        ensure(
            times.into_iter().all(|time| (0..=1 << 50).contains(&time)),
            "a time is out of range",
        )?;
        for aura in &self.auras {
            ensure((1..=1000).contains(&aura.stacks), "an aura's stacks are out of range")?;
            ensure((0..=limits::AMOUNT).contains(&aura.absorb), "a shield is out of range")?;
            let is_sound = |it: &SnapshotRecord| {
                [it.spent, it.amount].iter().all(|amount| (0..=limits::AMOUNT).contains(amount))
                    && it.level.is_none_or(|level| (0..=limits::LEVEL).contains(&level))
                    && it.stats.len().max(it.added.len()) <= limits::SHEET_ENTRIES
            };
            ensure(aura.snapshot.iter().all(is_sound), "an aura's values are out of range")?;
        }
        Ok(())
    }
}

fn ensure(holds: bool, otherwise: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(otherwise) }
}
