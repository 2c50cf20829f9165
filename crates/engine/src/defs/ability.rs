//! Defines abilities, which players and monsters use alike, and the resources that they cost.

use super::area::Area;
use super::control::Control;
use super::effect::Amount;
use super::encounter::{Moment, Rules};
use super::expr::{Expr, Side};
use super::scaling::Bonus;
use crate::id::{AuraId, AuraTypeId, EffectsId, GroupId, Millis, ResourceId, SchoolId, TagId};

use crate::word::words;

definition! {
    /// A spell, a strike or the use of an item.
    Ability {
        /// How pages show it.
        look: Option<std::sync::Arc<super::Look>>,
        /// What the ability can target. With `None`, this is inferred from its effects.
        target: Option<TargetType>,
        /// The maximum range. With `None`, it is the length of the ability's cone or line, or else
        /// `Rules::default_range`.
        range: Option<f32>,
        /// The minimum range: a closer target is refused.
        min_range: f32,
        /// Whether the ability needs line of sight.
        needs_sight: bool = true,
        /// The ability's school, such as physical or fire.
        school: SchoolId,
        /// The cast time, which is 0 for an instant.
        cast: Millis,
        /// The cast time in seconds, worked out as each cast starts. `cast` is then only an estimate.
        cast_formula: Option<Expr>,
        /// Makes the ability a channel, whose effects repeat after the cast time.
        channel: Option<Channel>,
        /// Whether the caster can move while casting or channelling.
        while_moving: bool,
        /// Whether interrupts and pushback affect the cast.
        interruptible: bool = true,
        /// The time for one charge to come back. For an auto-attack, the time between swings.
        cooldown: Millis,
        /// The cooldown in seconds, worked out as it starts. `cooldown` is then only an estimate.
        cooldown_formula: Option<Expr>,
        /// When the cooldown starts. `None` uses `Rules::cooldown_from`.
        cooldown_from: Option<Moment>,
        /// How many uses can be stored.
        charges: u32 = 1,
        /// The shared cooldowns that the ability waits for and starts, each with its length.
        shared: Vec<(GroupId, Millis)>,
        /// `Some(true)` always starts the global cooldown (GCD), and `Some(false)` takes the
        /// ability off it. With `None`, the rules decide.
        global_cooldown: Option<bool>,
        /// The resources that are paid when the cast finishes.
        cost: Vec<(ResourceId, Expr)>,
        /// One resource of `cost` of which the cast takes all that the caster has, up to this much.
        spends_up_to: Option<(ResourceId, Expr)>,
        /// A condition that must hold for a cast to start.
        requires: Option<Expr>,
        /// The tags by which modifiers and procs pick the ability.
        tags: Vec<TagId>,
        /// Whether the ability can be parried and blocked. With `None`, this is inferred from its range.
        melee: Option<bool>,
        /// Whether the ability waits for the caster's next auto-attack, and takes its place.
        next_swing: bool,
        /// What one unit's talents, equipment and auras add to the ability's effects.
        bonus: Option<Bonus>,
        /// Restricts the ability to use in combat, or out of combat.
        only: Option<Only>,
        /// The projectile's speed in metres per second. With `None`, there is no flight time.
        projectile: Option<f32>,
        /// Makes the ability jump from its target to others, like chain lightning.
        chain: Option<Chain>,
        /// Makes the ability an area effect (AoE).
        area: Option<Area>,
        /// The multiplier on the threat that the ability generates.
        threat: f64 = 1.0,
        /// The multiplier on this heal's triage score, when the AI chooses between heals.
        weight: f64 = 1.0,
        /// Replaces `weight` while the healer is low on mana.
        low_mana_weight: Option<f64>,
        /// What the ability does to each unit that it hits.
        effects: EffectsId,
        /// The facts that `analyse_effects` derives from the fields above.
        profile: Profile,
    }
}

words! {
    /// What an ability can be aimed at.
    TargetType {
        Foe "foe" "a living unit that is not a friend",
        Ally "ally" "a living friend, or the caster",
        DeadAlly "dead_ally" "a dead friend",
        Caster "self" "the caster alone",
        Ground "ground" "a point, or the ground under a unit",
    }
}

words! {
    /// Restricts an ability to use in combat, or out of combat.
    Only {
        Combat "combat" "in combat, or while hostile",
        Peace "peace" "out of combat",
    }
}

definition! {
    /// A channel: the ability's effects repeat for as long as the caster keeps channelling.
    Channel {
        /// The length of the channel, before haste.
        duration: Millis,
        /// The number of ticks. They are evenly spaced, and the last is at the end.
        ticks: u32 = 1,
        /// Whether each tick needs line of sight, and not only the start.
        needs_sight: bool = true,
    }
}

definition! {
    /// How an ability jumps between units. No unit is hit twice.
    Chain {
        /// The maximum number of units hit, including the first.
        targets: u32 = 3,
        /// The maximum length of one jump, in metres.
        range: f32 = 10.0,
        /// The multiplier on the ability's strength at each jump.
        falloff: f64 = 1.0,
    }
}

definition! {
    /// A summary of what an ability does. It is computed once at load, so that cast checks and the
    /// AI need not inspect the effects.
    Profile {
        /// What the ability can target, whether stated or inferred.
        aim: TargetType = TargetType::Foe,
        /// The maximum range, with defaults applied.
        range: f32,
        /// Whether the ability is a melee blow, whether stated or inferred.
        melee: bool,
        /// Whether the ability is used against foes.
        harmful: bool,
        /// Whether the ability deals damage, at once or over time.
        damages: bool,
        /// Whether that damage comes from the ability's own effects or from an aura that it
        /// applies, as opposed to another ability that it triggers.
        damages_directly: bool,
        /// Whether one of the ability's own effects is damage, with no condition on it.
        always_damages: bool,
        /// The schools of all the damage that the ability leads to, with one bit for each `SchoolId`.
        schools: u32,
        /// The auras that the ability applies to the unit that it hits.
        auras: Vec<AuraId>,
        /// How far the ability's charge takes its caster at the most, if it has one.
        charge: Option<f32>,
        /// What the first effect does, if that decides the ability's default gambit.
        main_effect: Option<MainEffect>,
        /// The amount of the ability's first direct heal, if it has one.
        heal: Option<Amount>,
        /// The crowd control that the ability applies.
        control: Option<Control>,
        /// Whether the ability is a taunt.
        taunts: bool,
        /// Whether the ability is an interrupt.
        interrupts: bool,
        /// The aura types that the ability dispels.
        dispels: Vec<AuraTypeId>,
        /// Whether the ability applies an aura, summons or resurrects. The AI does not queue such
        /// an ability while already casting it, as the second cast would be wasted.
        lasting: bool,
        /// Whether some effect goes to someone other than the units hit.
        side_effects: bool,
        /// Whether the ability starts the global cooldown.
        starts_global: bool,
        /// Whether a party needs a plan to play the ability, because stepping aside is not enough.
        is_mechanic: bool,
    }
}

/// The first effect of an ability, where that decides the default gambit for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MainEffect {
    /// Summons the caster's pet.
    Pet,
    /// Lowers threat.
    ThreatDrop,
    /// Applies this aura to one unit.
    Aura(AuraId),
}

impl Ability {
    /// Whether the ability has to wait for the global cooldown.
    pub(crate) fn obeys_global(&self) -> bool {
        self.global_cooldown != Some(false) && !self.next_swing
    }

    /// Whether a cast of the ability that takes `time` starts the global cooldown.
    pub(crate) fn starts_global(&self, rules: &Rules, time: Millis) -> bool {
        !self.next_swing && self.global_cooldown.unwrap_or(time == 0 || rules.casts_start_global)
    }

    /// The time from which at least one charge is available, given that all charges will be back at
    /// the time `full`.
    pub(crate) fn next_charge(&self, full: Millis) -> Millis {
        if self.cooldown == 0 && self.cooldown_formula.is_none() {
            0
        } else {
            full - self.cooldown * Millis::from(self.charges - 1)
        }
    }

    /// The side that the ability's area hits. Unless stated, a harmful ability hits foes and any
    /// other hits allies.
    pub(crate) fn area_side(&self) -> Side {
        let usual = if self.profile.harmful { Side::Foes } else { Side::Allies };
        self.area.as_ref().and_then(|area| area.hits).unwrap_or(usual)
    }

    /// Whether the caster must stand still to use the ability.
    pub(crate) fn needs_stillness(&self) -> bool {
        (self.cast > 0 || self.channel.is_some()) && !self.while_moving
    }

    /// Whether the AI would cancel another cast to use this ability.
    pub fn is_urgent(&self) -> bool {
        self.profile.taunts || self.profile.interrupts
    }
}

/// A rate of regeneration per second: a flat amount plus a fraction of the maximum.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rate {
    /// The flat amount per second.
    pub flat: f64,
    /// The fraction of the maximum per second.
    pub share: f64,
}

impl Rate {
    /// The total amount per second, for a pool whose maximum is `max`.
    pub fn of(self, max: i64) -> f64 {
        self.flat + self.share * max as f64
    }
}

definition! {
    /// Something that abilities cost, such as mana, energy or rage.
    Resource {
        /// The fraction of its maximum that a unit starts with.
        start: f64 = 1.0,
        /// The change per second in combat. It is negative for a resource that decays.
        regen: Rate,
        /// The change per second out of combat. `None` uses `regen`.
        peace_regen: Option<Rate>,
        /// The gain for each hit that the unit deals.
        per_hit: f64,
        /// The gain for each hit that the unit takes.
        per_hit_taken: f64,
    }
}
