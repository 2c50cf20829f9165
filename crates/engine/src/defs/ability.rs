//! Abilities: the one unit of action, for players and monsters alike.

use super::control::Control;
use super::effect::Amount;
use super::expr::{Expr, Side};
use crate::id::{AuraId, AuraTypeId, EffectsId, GroupId, Millis, ResourceId, SchoolId};
use crate::limits;
use crate::space::Shape;
use crate::word::words;

definition! {
    /// A spell, a strike or the use of an item.
    Ability {
        /// What it can be aimed at, if that is not to be judged from its effects.
        target: Option<TargetType>,
        /// How far it reaches, if not as far as its shape or the rules say.
        range: Option<f32>,
        /// How near is too near.
        min_range: f32,
        /// Whether walls stop it.
        needs_sight: bool = true,
        /// Its school.
        school: SchoolId,
        /// The time before it takes effect.
        cast: Millis,
        /// Repeats after the cast.
        channel: Option<Channel>,
        /// Whether the caster may walk meanwhile.
        while_moving: bool,
        /// Whether an interrupt ends it.
        interruptible: bool = true,
        /// The time for one charge to come back, or between two auto-attacks.
        cooldown: Millis,
        /// When the cooldown starts, if not when the rules say.
        cooldown_from: Option<Moment>,
        /// How many uses can be stored.
        charges: u32 = 1,
        /// Cooldowns that it starts for, and shares with, other abilities.
        shared: Vec<(GroupId, Millis)>,
        /// Whether it always starts the global cooldown, or ignores it, whatever the rules say.
        global_cooldown: Option<bool>,
        /// What it takes at the finish.
        cost: Vec<(ResourceId, Expr)>,
        /// When alone it can be used.
        only: Option<Only>,
        /// The speed of its projectile, in metres a second.
        projectile: Option<f32>,
        /// Jumps from its target to others.
        chain: Option<Chain>,
        /// The ground that it covers.
        area: Option<Area>,
        /// The factor on the threat that it causes.
        threat: f64 = 1.0,
        /// Triage's factor on this heal.
        weight: f64 = 1.0,
        /// The same when mana is low, if it differs.
        low_mana_weight: Option<f64>,
        /// What it does to each unit that it hits.
        effects: EffectsId,
        /// What follows from all the above.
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
    /// A moment in a cast.
    Moment {
        Start "start" "when the cast starts",
        Finish "finish" "when it finishes",
    }
}

words! {
    /// When alone an ability can be used.
    Only {
        Combat "combat" "in combat, or while hostile",
        Peace "peace" "out of combat",
    }
}

definition! {
    /// Effects that repeat while the caster keeps at it.
    Channel {
        /// How long, before haste.
        duration: Millis,
        /// How many times, evenly spaced and the last at the end.
        ticks: u32 = 1,
    }
}

definition! {
    /// Jumps from one target to the nearest not yet hit.
    Chain {
        /// The most units hit, the first included.
        targets: u32 = 3,
        /// The longest jump.
        range: f32 = 10.0,
        /// The share of its strength that each jump keeps.
        falloff: f64 = 1.0,
    }
}

definition! {
    /// The ground that an ability covers, and when.
    Area {
        /// Its outline.
        shape: Shape = Shape::Circle { radius: 0.0 },
        /// Whom it hits, if that is not to be judged from the effects.
        hits: Option<Side>,
        /// The most units hit: the nearest.
        max_targets: u32 = limits::AREA_TARGETS,
        /// Whether it is fixed and shown from the start of the cast.
        telegraph: bool = true,
        /// The time from the finish until it lands.
        delay: Millis,
        /// How long it stays after landing.
        lingers: Millis,
        /// Whether it lies unseen, and is gone once it has struck someone.
        trap: bool,
        /// How often it strikes while it stays.
        every: Millis = 1000,
    }
}

definition! {
    /// What an ability is for, worked out once for the checks and the brains.
    #[derive(PartialEq)]
    Profile {
        /// What it can be aimed at.
        aim: TargetType = TargetType::Foe,
        /// How far it reaches.
        range: f32,
        /// Whether it is used against foes.
        harmful: bool,
        /// Whether it deals damage, at once or over time.
        damages: bool,
        /// Whether the damage is in its own effects, or in the ticks of an aura that it applies.
        damages_directly: bool,
        /// What its first effect does, if default gambits have a line for that.
        main_effect: Option<MainEffect>,
        /// Its direct heal.
        heal: Option<Amount>,
        /// The control that it applies.
        control: Option<Control>,
        /// Whether it taunts.
        taunts: bool,
        /// Whether it interrupts.
        interrupts: bool,
        /// The types of aura that it dispels.
        dispels: Vec<AuraTypeId>,
        /// Whether it leaves an aura, a summon or a life, so that two in a row are a waste.
        lasting: bool,
        /// Whether some effect goes to someone other than the units hit.
        side_effects: bool,
        /// Whether it starts the global cooldown.
        starts_global: bool,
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
    /// Whether it waits for the global cooldown.
    pub(crate) fn obeys_global(&self) -> bool {
        self.global_cooldown != Some(false)
    }

    /// When it has a charge, if all are back at `full`.
    pub(crate) fn next_charge(&self, full: Millis) -> Millis {
        if self.cooldown == 0 { 0 } else { full - self.cooldown * Millis::from(self.charges - 1) }
    }

    /// Whom its area hits.
    pub(crate) fn area_side(&self) -> Side {
        let usual = if self.profile.harmful { Side::Foes } else { Side::Allies };
        self.area.as_ref().and_then(|area| area.hits).unwrap_or(usual)
    }

    /// Whether the caster must stop for it.
    pub(crate) fn needs_stillness(&self) -> bool {
        (self.cast > 0 || self.channel.is_some()) && !self.while_moving
    }

    /// Whether it is worth breaking off another cast for.
    pub fn is_urgent(&self) -> bool {
        self.profile.taunts || self.profile.interrupts
    }
}

/// Units a second: so many, plus a share of the most.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rate {
    /// So many.
    pub flat: f64,
    /// A share of the most.
    pub share: f64,
}

impl Rate {
    /// The rate for a pool of `max`.
    pub fn of(self, max: i64) -> f64 {
        self.flat + self.share * max as f64
    }
}

definition! {
    /// Something that abilities cost, such as mana, energy or rage.
    Resource {
        /// The share of the most that a unit starts with.
        start: f64 = 1.0,
        /// Its change a second in combat.
        regen: Rate,
        /// Its change a second at peace, if that differs.
        peace_regen: Option<Rate>,
        /// The gain for each hit that the unit deals.
        per_hit: f64,
        /// The gain for each hit that it takes.
        per_hit_taken: f64,
    }
}
