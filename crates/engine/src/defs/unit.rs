//! Kinds of unit: their bodies, their abilities, their AI and their scripts.

use super::behaviour::Behaviour;
use super::encounter::Rules;
use super::expr::{Rank, Role};
use super::loadout::{FightingStyle, Loadout};
use crate::id::{BehaviourId, EffectsId, FactionId, KindId, List, Millis, PhaseId, StatId};
use crate::tactics::Triage;

definition! {
    /// What all units of one kind have in common.
    Kind {
        /// Its job in a party. Monsters have none.
        role: Option<Role>,
        /// Its standing. Unless set, a summon that is no pet is an add.
        rank: Option<Rank>,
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
        /// The level, statistics, abilities and gambits that its units share until they are changed.
        loadout: Loadout,
        /// How it picks targets by threat.
        threat: holdthreat_threat::Rules,
        /// The attacker's attribute that `threat.gain.per_attribute` reads.
        threat_attribute: Option<StatId>,
        /// How its brain fights.
        ai: Ai,
        /// Its phases. It starts each fight in the first.
        phases: Vec<PhaseId>,
        /// Its script. Health thresholds are in falling order.
        triggers: Vec<Trigger>,
    }
}

impl Kind {
    /// What [`Loadout::resolve`] needs to know of this kind and of the rules.
    pub fn style(&self, rules: &Rules, behaviours: &List<BehaviourId, Behaviour>) -> FightingStyle {
        FightingStyle {
            role: self.role,
            melee: self.behaviour.and_then(|id| behaviours[id].melee),
            melee_range: rules.melee_range,
            default_range: rules.default_range,
        }
    }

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
