//! Kinds of unit: their bodies, their abilities, their AI and their scripts.

use super::ability::Rate;
use super::control::Immunity;
use super::effect::Proc;
use super::expr::{Rank, Role};
use super::gambit::Gambits;
use super::stats::Modifier;
use crate::id::{
    AbilityId, AuraId, BehaviourId, EffectsId, FactionId, KindId, Millis, PhaseId, ResourceId,
    StatId,
};
use crate::tactics::Triage;

definition! {
    /// What all units of one kind have in common.
    Kind {
        /// Its job in a party. Monsters have none.
        role: Option<Role>,
        /// Its standing. Unless set, a summon that is no pet is an add.
        rank: Option<Rank>,
        /// Its level.
        level: i32 = 1,
        /// Its habits in the open world. A summon with none has its owner's.
        behaviour: Option<BehaviourId>,
        /// Its creature type.
        creature: Option<FactionId>,
        /// Its faction or its lack of one, if that is not its team's.
        faction: Option<Option<FactionId>>,
        /// How long after its death it is back at its post.
        respawn: Option<Millis>,
        /// Whether it has no brain, and acts on the host's commands alone.
        player: bool,
        /// Its statistics before any modifier.
        base_stats: Vec<f64>,
        /// The modifiers of its equipment.
        modifiers: Vec<Modifier>,
        /// Its statistics with those modifiers.
        stats: Vec<f64>,
        /// The most that it can have of each of its resources.
        resources: Vec<(ResourceId, u32)>,
        /// The health that it regains a second.
        regen: Rate,
        /// The factor on that while it is hostile.
        hostile_regen: f64 = 0.25,
        /// Its auto-attack.
        attack: Option<AbilityId>,
        /// Its load-out.
        abilities: Vec<AbilityId>,
        /// The auras that it starts with.
        auras: Vec<AuraId>,
        /// Its procs, with those of its equipment.
        procs: Vec<Proc>,
        /// What it is always immune to.
        immune: Immunity,
        /// How it picks targets by threat.
        threat: holdthreat_threat::Rules,
        /// The attacker's attribute that `threat.gain.per_attribute` reads.
        threat_attribute: Option<StatId>,
        /// How its brain fights.
        ai: Ai,
        /// What its brain casts.
        gambits: Gambits,
        /// Its phases. It starts each fight in the first.
        phases: Vec<PhaseId>,
        /// Its script. Health thresholds are in falling order.
        triggers: Vec<Trigger>,
        /// How near it must be to a foe to attack.
        reach: f32,
        /// How near is too near.
        min_reach: f32,
        /// Whether it has an ability worth breaking off a cast for.
        has_urgent: bool,
    }
}

impl Kind {
    pub(crate) fn is_scripted(&self) -> bool {
        !self.triggers.is_empty() || !self.phases.is_empty()
    }

    pub(crate) fn is_back_line(&self) -> bool {
        matches!(self.role, Some(Role::Healer | Role::Ranged))
    }
}

definition! {
    /// The settings of a brain. Each piece can be made naive, to see what it is worth.
    Ai {
        /// Whether it picks targets by threat. Unless set, units with no role do.
        by_threat: Option<bool>,
        /// Whether it kills adds first.
        adds_first: bool = true,
        /// Whether it attacks the tank's target.
        assist: bool = true,
        /// The share of the threat that would pull at which it holds its attacks.
        hold_at: Option<f64> = Some(0.9),
        /// How long it waits for the tank's first threat.
        patience: Millis = 5000,
        /// Whether it steps out of telegraphs. Unless set, units with a role do.
        dodge: Option<bool>,
        /// How soon a telegraph must land to count as danger.
        dodge_within: Millis = 3000,
        /// Whether it takes its role's place in the formation.
        formation: bool = true,
        /// How far from the foe the back line stands.
        distance: f32 = 11.0,
        /// How far apart the back line stands.
        spread: f32 = 7.0,
        /// Whether it keeps clear of idle enemies, and as a leader pulls them to the party.
        pulls: bool = true,
        /// The share of health and mana that it lets the party regain before it leads on.
        rest_until: f64 = 0.9,
        /// How long it takes to notice something.
        reaction: Millis,
        /// The chance that it overlooks something for a while, or dawdles.
        mistakes: f64,
        /// How it scores heals.
        triage: Triage,
    }
}

definition! {
    /// A line of a script.
    Trigger {
        /// What sets it off.
        condition: TriggerCondition = TriggerCondition::Time(0, None),
        /// The phase in which alone it runs, and from whose start its times count.
        phase: Option<PhaseId>,
        /// What it does, to the unit itself.
        effects: EffectsId,
    }
}

/// What sets off a trigger.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TriggerCondition {
    /// Health at or below this share. Once a fight.
    Health(f64),
    /// This long into the fight or the phase, and then perhaps again and again.
    Time(Millis, Option<Millis>),
    /// The death of a teammate, summon or opponent of this kind.
    Death(KindId),
}
