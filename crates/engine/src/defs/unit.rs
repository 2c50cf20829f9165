//! Defines kinds of unit (archetypes), with their AI settings and their scripts.

use std::sync::Arc;

use super::Names;
use super::behaviour::Behaviour;
use super::encounter::Rules;
use super::expr::{Rank, Role};
use super::loadout::{Basics, FightingStyle, Loadout};
use super::script::{TimelineStep, Trigger};
use super::sheet::Item;
use crate::id::{AbilityId, BehaviourId, EffectsId, FactionId, List, Millis, PhaseId, StatId};
use crate::tactics::Triage;

definition! {
    /// What all units of one kind have in common.
    Kind {
        /// How pages show it.
        look: Option<std::sync::Arc<super::Look>>,
        /// The unit's role in a party. Monsters have none.
        role: Option<Role>,
        /// Whether the unit is a boss or an add. With `None`, a summon that is not a pet is an add.
        rank: Option<Rank>,
        /// The unit's open-world AI settings. A summon with none uses its owner's.
        behaviour: Option<BehaviourId>,
        /// The unit's creature type, such as undead.
        creature: Option<FactionId>,
        /// Overrides the team's faction for this unit. `Some(None)` puts it in no faction.
        faction: Option<Option<FactionId>>,
        /// How long after its death the unit respawns. With `None`, it stays dead.
        respawn: Option<Millis>,
        /// The radius of the unit's body, in metres. Ranges count from its edge.
        radius: f32,
        /// Whether the unit avoids standing on others, and flocks when it patrols.
        keeps_apart: bool,
        /// Whether the unit has no AI, and acts only on commands from the game.
        player: bool,
        /// The level, statistics, abilities and equipment that the content gives the kind.
        basics: Basics,
        /// What `basics` come to, which units of the kind share until they are changed.
        loadout: Loadout,
        /// A copy of `loadout` if it has modified abilities, as rules look for those only in a
        /// loadout that the unit itself points to.
        modified_loadout: Option<Arc<Loadout>>,
        /// The rules of the unit's threat table.
        threat: holdthreat_threat::Rules,
        /// The most opponents that the unit takes on without being attacked by them.
        most_engaged: usize = 128,
        /// The attacker's attribute that `threat.gain.per_attribute` reads.
        threat_attribute: Option<StatId>,
        /// Whether threat is gained while the attacker or this unit is immune to all damage.
        threat_while_immune: bool = true,
        /// The settings of the unit's combat AI.
        ai: Ai,
        /// The phases of the unit's script. It starts each fight in the first.
        phases: Vec<PhaseId>,
        /// The triggers of the unit's script. Health triggers are sorted from highest to lowest.
        triggers: Vec<Trigger>,
        /// The steps of the unit's timelines, grouped by phase.
        timeline: Vec<TimelineStep>,
        /// Units of one team with the same pool share their health.
        health_pool: Option<String>,
        /// What `analyse_kinds` derives from the fields above.
        profile: KindProfile,
    }
}

/// What an experienced raider knows about a kind of unit before the fight.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct KindProfile {
    /// The areas that it casts around itself with too little warning to dodge, such as a tail swipe.
    pub surprises: Vec<AbilityId>,
    /// The areas that its gambits keep casting around itself, which are as good as a pool.
    pub pulses: Vec<AbilityId>,
    /// Its attacks that can be seen coming but not sidestepped. The big ones are worth keeping a
    /// defensive cooldown for.
    pub blows: Vec<AbilityId>,
    /// Its recurring effects that depend on where its allies are, as those of twin bosses do.
    pub near_allies: Vec<EffectsId>,
    /// Whether a party should make a plan as soon as it meets the unit.
    pub needs_plan: bool,
}

impl Kind {
    /// What building a loadout needs to know of this kind and of the rules.
    pub fn style(&self, rules: &Rules, behaviours: &List<BehaviourId, Behaviour>) -> FightingStyle {
        FightingStyle {
            role: self.role,
            melee: self.behaviour.and_then(|id| behaviours[id].melee),
            melee_range: rules.melee_range,
            default_range: rules.default_range,
        }
    }

    /// The equipment of a unit of this kind that has not been changed.
    pub(crate) fn usual_equipment(&self, names: &Names) -> Vec<Item> {
        self.basics.equipment.iter().map(|&id| Item::new(&names.equipment[id])).collect()
    }

    /// The talents of a unit of this kind that has not been changed.
    pub(crate) fn usual_talents(&self, names: &Names) -> Vec<String> {
        self.basics.talents.iter().map(|&id| names.talents[id].clone()).collect()
    }

    pub(crate) fn is_scripted(&self) -> bool {
        self.triggers.iter().any(|trigger| !trigger.at_peace)
            || !self.phases.is_empty()
            || !self.timeline.is_empty()
    }

    pub(crate) fn is_back_line(&self) -> bool {
        matches!(self.role, Some(Role::Healer | Role::Ranged))
    }
}

definition! {
    /// The settings of a unit's combat AI. Each tactic can be turned off, to measure its value.
    Ai {
        /// Whether the unit picks its target from its threat table. With `None`, it does if it has
        /// no role and is not a pet.
        by_threat: Option<bool>,
        /// Whether the unit attacks adds before other targets.
        adds_first: bool = true,
        /// Whether the unit attacks the tank's target. A pet assists its owner instead.
        assist: bool = true,
        /// Threat throttling: the unit stops attacking at this fraction of the threat that would
        /// pull aggro. With `None`, it never holds back.
        hold_at: Option<f64> = Some(0.9),
        /// The longest that the unit waits for the tank to get initial threat.
        patience: Millis = 5000,
        /// Whether the unit moves out of telegraphs. With `None`, pets and units with a role do.
        dodge: Option<bool>,
        /// How soon a telegraph must land to count as danger.
        dodge_within: Millis = 3000,
        /// Whether the unit takes its role's position, such as behind the boss for melee.
        formation: bool = true,
        /// How far from the foe a ranged unit or a healer stands.
        distance: f32 = 11.0,
        /// How far apart ranged units and healers stand.
        spread: f32 = 7.0,
        /// Whether the unit keeps clear of idle enemies and, as a leader, pulls them to the party.
        pulls: bool = true,
        /// As a party's leader, the unit waits between fights until everyone has this fraction of
        /// their health and mana.
        rest_until: f64 = 0.9,
        /// The unit's average reaction time to something new, such as a telegraph or an add.
        reaction: Millis,
        /// The chance of a mistake: reacting late, or hesitating before a cast.
        mistakes: f64,
        /// How the unit decides whom to heal, and with which spell.
        triage: Triage,
    }
}
