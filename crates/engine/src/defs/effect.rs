//! Defines effects, the building blocks of abilities, auras, procs and scripts.

use holdthreat_threat::Inherit;

use super::expr::Expr;
use super::gambit::{Clause, GambitTarget, Preference};
use crate::id::{
    AbilityId, AuraId, AuraTypeId, DoorId, EffectsId, FactionId, HostEffectId, KindId, Millis,
    PhaseId, ResourceId, SchoolId, TagId,
};
use crate::space::{Heading, Point};
use crate::word::words;

definition! {
    /// One thing that happens to one unit, such as damage, a heal or a new aura.
    Effect {
        /// What the effect does.
        action: EffectKind = EffectKind::Kill,
        /// The unit that receives the effect. With `None`, it is the unit that was hit.
        on: Option<Recipient>,
        /// Chooses the effect's recipients among many units, in place of `on`.
        selector: Option<Box<Selector>>,
        /// A condition that must be true for the effect to happen.
        when: Option<Expr>,
        /// Whether the damage or healing skips the caster's multipliers, and is never critical.
        flat: bool,
    }
}

impl Effect {
    /// The formulas of the effect's condition and of its amounts.
    pub fn formulas(&self) -> impl Iterator<Item = &Expr> {
        let (amount, changes, stacks) = match &self.action {
            EffectKind::Damage(amount, _)
            | EffectKind::Heal(amount)
            | EffectKind::Host(_, amount) => (Some(amount), &[][..], None),
            EffectKind::Threat(change, _) => (change.amount(), &[][..], None),
            EffectKind::Resource(changes) => (None, &changes[..], None),
            EffectKind::Aura(_, stacks) => (None, &[][..], Some(stacks)),
            _ => (None, &[][..], None),
        };
        let amounts = amount.into_iter().chain(changes.iter().map(|change| &change.1));
        amounts.flat_map(Amount::formulas).chain(stacks).chain(&self.when)
    }

    /// Whether the effect goes to units of its own choice, and not to the one that was hit.
    pub(crate) fn names_recipient(&self) -> bool {
        self.on.is_some() || self.selector.is_some()
    }
}

/// Chooses the recipients of an effect in a gambit's words, such as `foe: not is tank, random`.
#[derive(Clone, Debug, PartialEq)]
pub struct Selector {
    /// The units to choose among.
    pub who: GambitTarget,
    /// The clauses that must all be true of a chosen unit.
    pub condition: Vec<Clause>,
    /// Which units come first.
    pub preference: Preference,
    /// The most units to choose.
    pub most: u32,
    /// Whether the chosen units are paired up in order, each as the other's `partner`.
    pub pairs: bool,
}

words! {
    /// The unit that receives an effect in place of the one that was hit.
    Recipient {
        Caster "self" "the caster",
        Victim "victim" "the caster's own target",
        Pet "pet" "the caster's pet",
        Owner "owner" "whoever summoned the caster",
    }
}

/// The size of an effect: one formula, or a uniform roll between two.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Amount {
    /// The amount, or the low end of the roll.
    pub min: Expr,
    /// The high end of the roll, or `None` if there is no roll.
    pub max: Option<Expr>,
}

impl Amount {
    /// The one formula, or the two ends of the roll.
    pub fn formulas(&self) -> impl Iterator<Item = &Expr> {
        [&self.min].into_iter().chain(&self.max)
    }
}

/// What an effect does.
#[derive(Clone, Debug, PartialEq)]
pub enum EffectKind {
    /// Deals damage. With no school given, it uses that of the ability or aura.
    Damage(Amount, Option<SchoolId>),
    /// Restores health.
    Heal(Amount),
    /// Restores resources, or drains them if negative.
    Resource(Vec<(ResourceId, Amount)>),
    /// Applies this many stacks of an aura.
    Aura(AuraId, Expr),
    /// Ends an aura.
    RemoveAura(AuraId),
    /// Removes up to this many auras of these types: debuffs from a friend, or buffs from a foe.
    Dispel(Vec<AuraTypeId>, u32),
    /// Interrupts the recipient's cast, if it has one, and locks it out of that school for this
    /// long.
    Interrupt(Millis),
    /// Throws the recipient this many metres away.
    Knockback(f32),
    /// Drags the recipient up to this many metres closer.
    Pull(f32),
    /// Moves the caster into melee with the recipient, by up to this many metres.
    Charge(f32),
    /// Summons adds or a pet.
    Summon(Summon),
    /// Resurrects the recipient with this fraction of its health.
    Resurrect(f64),
    /// Kills outright, through shields and immunity.
    Kill,
    /// Changes a threat table. [`Whose`] picks the table, if the default does not suit.
    Threat(ThreatChange, Option<Whose>),
    /// Credits this fraction of the caster's new threat to the recipient, for this long.
    Redirect(f64, Millis),
    /// Triggers another ability instantly, with no checks or costs.
    Cast(AbilityId),
    /// Starts another ability with its cast bar, in place of any cast under way, with no checks.
    StartCast(AbilityId),
    /// Walks the recipient to a point, and keeps it there for this long.
    MoveTo(Point, Millis),
    /// Puts the recipient at a point. A game that moves its own units animates the way there.
    Jump(Point),
    /// Puts the recipient at a point at once.
    Teleport(Point),
    /// Turns the recipient, and keeps it turned for this long.
    Face(Facing, Millis),
    /// Resets an ability's cooldown.
    ResetCooldown(AbilityId),
    /// Picks one list of effects at random, by weight, and applies it.
    OneOf(Vec<(f64, EffectsId)>),
    /// Moves the recipient's team to a faction, or to none.
    Faction(Option<FactionId>),
    /// Allies the recipient's team with the caster (`true`), or ends its alliance (`false`).
    Ally(bool),
    /// Switches the caster's script to this phase.
    Phase(PhaseId),
    /// Says the line of dialogue at this index of `Names::sayings`.
    Say(u32),
    /// Opens a door, or with `false` closes it.
    Door(DoorId, bool),
    /// Asks the game to carry out a custom effect, and passes it this amount.
    Host(HostEffectId, Amount),
}

/// Where a `face` effect turns a unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Facing {
    /// In this direction.
    Heading(Heading),
    /// Towards this point.
    Point(Point),
}

/// A change to a threat table.
#[derive(Clone, Debug, PartialEq)]
pub enum ThreatChange {
    /// Forces the monster's target for this long. `None` uses the table's taunt duration.
    Taunt(Option<Millis>),
    /// Forces the monster's target for this long, overriding any taunt.
    Fixate(Millis),
    /// Makes a unit the monster's last choice of target for this long.
    Detaunt(Millis),
    /// Adds threat, or removes it if negative.
    Add(Amount),
    /// Multiplies existing threat.
    Scale(f64),
    /// Resets threat to 0.
    Wipe,
    /// Adds or removes threat temporarily, for this long.
    Shift(Amount, Millis),
}

impl ThreatChange {
    /// The amount of threat that the change adds, if it has one.
    pub fn amount(&self) -> Option<&Amount> {
        if let Self::Add(amount) | Self::Shift(amount, _) = self { Some(amount) } else { None }
    }
}

words! {
    /// Whose threat an effect between foes changes.
    Whose {
        Caster "caster" "the caster's threat, on the target's table",
        Target "target" "the target's threat, on the caster's table",
    }
}

definition! {
    /// The settings of a `summon` effect, which creates units that fight for the caster.
    Summon {
        /// The kind of unit to summon.
        kind: KindId,
        /// The number of units. With `None`, there is one for each point of `at`, and at least one.
        count: Option<u32>,
        /// The spawn points. If there are none, the units appear around the point that was hit.
        at: Vec<Point>,
        /// Whether the summon is the caster's pet. A new pet replaces the old one.
        pet: bool,
        /// Whether the summon replaces the caster's earlier ones of its kind, as a totem does.
        unique: bool,
        /// How long the summons stay, or `None` for no time limit.
        lasts: Option<Millis>,
        /// How much of the summoner's threat table they start with.
        inherit: Inherit,
    }
}

words! {
    /// The event that triggers a proc. The proc's effects go to the other unit in that event.
    ProcTrigger {
        Hit "hit" "the unit deals damage",
        Crit "crit" "it deals critical damage",
        Hurt "hurt" "it takes damage",
        Dodge "dodge" "an ability misses it",
        Heal "heal" "it heals someone",
        Healed "healed" "it is healed",
        Cast "cast" "it finishes a cast",
        Kill "kill" "it kills",
        Death "death" "it dies",
        Parry "parry" "it parries a blow",
        Block "block" "it blocks a blow",
        Dispel "dispel" "it dispels an aura",
        Dispelled "dispelled" "an aura is dispelled from it",
        Reset "reset" "it resets, after a wipe or an evade. It is then its own other unit",
    }
}

words! {
    /// The kind of damage or healing that a proc is limited to.
    ProcSource {
        Direct "direct" "that of an ability",
        Tick "tick" "that of an aura's ticks or its expiry",
    }
}

definition! {
    /// Effects that have a chance to happen whenever a given combat event does.
    Proc {
        /// The event that triggers the proc.
        on: ProcTrigger = ProcTrigger::Hit,
        /// Limits the proc to events that this ability caused.
        ability: Option<AbilityId>,
        /// Limits the proc to events that an ability with one of these tags caused.
        tags: Vec<TagId>,
        /// Limits the proc to events of these schools, with one bit for each `SchoolId`.
        schools: u32 = u32::MAX,
        /// Limits the proc to melee blows, or with `false` to everything else.
        melee: Option<bool>,
        /// Limits the proc to direct hits or to ticks.
        from: Option<ProcSource>,
        /// The chance to proc each time the event happens, from 0 to 1.
        chance: f64 = 1.0,
        /// The internal cooldown: the minimum time between two procs.
        cooldown: Millis,
        /// Whether each proc uses up a stack of the aura that it belongs to.
        consumes: bool,
        /// The effects that the proc applies.
        effects: EffectsId,
    }
}
