//! What abilities, auras, procs and scripts do.

use holdthreat_threat::Inherit;

use super::expr::Expr;
use crate::id::{
    AbilityId, AuraId, AuraTypeId, EffectsId, FactionId, HostEffectId, KindId, Millis, PhaseId,
    ResourceId, SchoolId,
};
use crate::space::Point;
use crate::word::words;

definition! {
    /// One thing that happens to one unit.
    Effect {
        /// What happens.
        action: EffectKind = EffectKind::Kill,
        /// To whom, if not to the unit that was hit.
        on: Option<Recipient>,
        /// A condition on it.
        when: Option<Expr>,
    }
}

words! {
    /// Whom an effect goes to, if not to the unit that was hit.
    Recipient {
        Caster "self" "the caster",
        Victim "victim" "the caster's own target",
        Pet "pet" "the caster's pet",
        Owner "owner" "whoever summoned the caster",
    }
}

/// A formula, or an even roll between two.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Amount {
    /// The least.
    pub min: Expr,
    /// The most, if it differs.
    pub max: Option<Expr>,
}

/// What an effect does.
#[derive(Clone, Debug)]
pub enum EffectKind {
    /// Takes health, in the school given or else that of its cause.
    Damage(Amount, Option<SchoolId>),
    /// Gives health.
    Heal(Amount),
    /// Gives or takes resources.
    Resource(Vec<(ResourceId, Amount)>),
    /// Applies this many stacks of an aura.
    Aura(AuraId, u32),
    /// Ends an aura.
    RemoveAura(AuraId),
    /// Ends up to this many auras of these types: harmful ones on a friend, helpful ones on a foe.
    Dispel(Vec<AuraTypeId>, u32),
    /// Ends a cast, and if there was one locks its school for this long.
    Interrupt(Millis),
    /// Throws the recipient this many metres away.
    Knockback(f32),
    /// Drags the recipient up to this many metres closer.
    Pull(f32),
    /// Moves the caster into melee with the recipient, by up to this many metres.
    Charge(f32),
    /// Brings new units.
    Summon(Summon),
    /// Raises the dead with this share of health.
    Resurrect(f64),
    /// Kills outright, through shields and immunity.
    Kill,
    /// Changes a threat table.
    Threat(ThreatChange, Option<Whose>),
    /// Credits this share of the caster's threat to the recipient, for this long.
    Redirect(f64, Millis),
    /// Delivers another ability at once, with no checks or costs.
    Cast(AbilityId),
    /// Makes an ability ready.
    ResetCooldown(AbilityId),
    /// Runs one list, chosen by weight.
    OneOf(Vec<(f64, EffectsId)>),
    /// Moves the recipient's team to a faction, or to none.
    Faction(Option<FactionId>),
    /// Allies the recipient's team with the caster, or ends its alliance.
    Ally(bool),
    /// Enters a phase.
    Phase(PhaseId),
    /// Says one of the content's lines.
    Say(u32),
    /// Asks the host to do something, by this much.
    Host(HostEffectId, Amount),
}

/// A change to a threat table.
#[derive(Clone, Debug)]
pub enum ThreatChange {
    /// Forces the target for this long, or for as long as the table's rules say.
    Taunt(Option<Millis>),
    /// Forces the target over any taunt.
    Fixate(Millis),
    /// Ranks last for this long.
    Detaunt(Millis),
    /// Adds points.
    Add(Amount),
    /// Multiplies points.
    Scale(f64),
    /// Sets points to 0.
    Wipe,
    /// Offsets threat for this long.
    Shift(Amount, Millis),
}

words! {
    /// Whose threat an effect between foes changes.
    Whose {
        Caster "caster" "the caster's threat, on the target's table",
        Target "target" "the target's threat, on the caster's table",
    }
}

definition! {
    /// New units that fight for the caster.
    Summon {
        /// Their kind.
        kind: KindId,
        /// How many, if not one for each of `at`.
        count: Option<u32>,
        /// Where they appear, if not around the place that was hit.
        at: Vec<Point>,
        /// Whether it is the caster's one pet.
        pet: bool,
        /// How long they stay.
        lasts: Option<Millis>,
        /// The threat that they start with.
        inherit: Inherit,
    }
}

words! {
    /// What sets off a proc. Its effects go to the other unit involved.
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
    }
}

definition! {
    /// Effects that an event may set off.
    Proc {
        /// The event.
        on: ProcTrigger = ProcTrigger::Hit,
        /// The ability that must have caused the event, if any must.
        ability: Option<AbilityId>,
        /// The chance each time.
        chance: f64 = 1.0,
        /// The least time between two.
        cooldown: Millis,
        /// Whether it uses up a stack of the aura that it belongs to.
        consumes: bool,
        /// What it does.
        effects: EffectsId,
    }
}
