//! Name tables: the name behind each id in a save, for remapping ids after content is edited.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::dropped::Loss;
use crate::defs::{Definitions, EffectsId, Id, Proc, Trigger, TriggerCondition};
use crate::word::Word;

/// The names of everything in one version of the content.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct NameTables {
    /// For each category, such as abilities or auras, the names in id order.
    tables: BTreeMap<String, Vec<String>>,
    /// The names of each team's members, by team name.
    members: BTreeMap<String, Vec<String>>,
    /// The generated names of each kind's triggers, by kind name.
    triggers: BTreeMap<String, Vec<String>>,
}

impl NameTables {
    pub(super) fn of(defs: &Definitions) -> Self {
        let names = &defs.names;
        let (triggers, effects) = (all_trigger_names(defs), effects_names(defs));
        let tables: [(Loss, &[String]); 16] = [
            (Loss::Unit, &names.kinds),
            (Loss::Ability, &names.abilities),
            (Loss::Aura, &names.auras),
            (Loss::Behaviour, &names.behaviours),
            (Loss::Door, &names.doors),
            (Loss::Effects, &effects),
            (Loss::Faction, &names.factions),
            (Loss::HostEffect, &names.host_effects),
            (Loss::Phase, &names.phases),
            (Loss::Resource, &names.resources),
            (Loss::Saying, &names.sayings),
            (Loss::School, &names.schools),
            (Loss::SharedCooldown, &names.groups),
            (Loss::Stat, &names.stats),
            (Loss::Team, &names.teams),
            (Loss::Variable, &names.variables),
        ];
        let members = |id| defs.teams[id].members.iter().map(|it| it.name.clone()).collect();
        Self {
            tables: tables.iter().map(|(what, list)| (what.name().into(), list.to_vec())).collect(),
            members: defs.teams.ids().map(|id| (names.teams[id].clone(), members(id))).collect(),
            triggers,
        }
    }

    /// For each category, maps each id of `self` to its id in `edited`, or to `Err(name)` if
    /// `edited` no longer has it.
    pub(super) fn translations(&self, edited: &Self) -> Vec<(Loss, Vec<Result<u32, &str>>)> {
        let table = |what: Loss| {
            let now = list(&edited.tables, what.name());
            let places: BTreeMap<_, _> = now.iter().zip(0..).collect();
            // Try the same index first: two lines of dialogue can have the same text, and each must
            // keep its own id.
            let find = |(name, place): (&String, u32)| match now.get(place as usize) {
                Some(same) if same == name => Some(place),
                _ => places.get(name).copied(),
            };
            let before = list(&self.tables, what.name()).iter().zip(0..);
            before.map(|entry| find(entry).ok_or(entry.0.as_str())).collect()
        };
        Loss::ALL.iter().map(|&what| (what, table(what))).collect()
    }

    pub(super) fn members(&self, team: &str) -> &[String] {
        list(&self.members, team)
    }

    pub(super) fn triggers(&self, kind: &str) -> &[String] {
        list(&self.triggers, kind)
    }
}

fn list<'a>(lists: &'a BTreeMap<String, Vec<String>>, key: &str) -> &'a [String] {
    lists.get(key).map_or(&[], Vec::as_slice)
}

fn all_trigger_names(defs: &Definitions) -> BTreeMap<String, Vec<String>> {
    let scripted = defs.kinds.ids().filter(|&id| !defs.kinds[id].triggers.is_empty());
    scripted
        .map(|id| (defs.names.kinds[id].clone(), trigger_names(defs, &defs.kinds[id].triggers)))
        .collect()
}

/// Generates a name for each trigger from its condition and phase, since the content gives it none.
/// Times are left out, so that a timed trigger keeps its identity when its timing is edited.
fn trigger_names(defs: &Definitions, triggers: &[Trigger]) -> Vec<String> {
    let mut seen = BTreeMap::<String, u32>::new();
    let name = |trigger: &Trigger| {
        let condition = match trigger.condition {
            TriggerCondition::Health(share) => format!("health {share}"),
            TriggerCondition::Time(_, None) => "after".into(),
            TriggerCondition::Time(_, Some(_)) => "every".into(),
            TriggerCondition::When => "when".into(),
            TriggerCondition::Death(kind) => format!("death of {}", defs.names.kinds[kind]),
        };
        let phase = trigger.phase.map(|phase| format!(" in {}", defs.names.phases[phase]));
        let condition = condition + &phase.unwrap_or_default();
        let count = seen.entry(condition.clone()).or_default();
        *count += 1;
        format!("{condition} #{count}")
    };
    triggers.iter().map(name).collect()
}

/// Names each list of effects after the first ability, aura, proc or trigger that uses it. Lists
/// inside `one_of` stay unnamed, because a save never refers to them.
pub(crate) fn effects_names(defs: &Definitions) -> Vec<String> {
    let (mut all, triggers) =
        (vec![String::new(); defs.effects.ids().count()], &all_trigger_names(defs));
    let mut assign_name = |id: EffectsId, name: String| {
        if id.index() > 0 && all[id.index()].is_empty() {
            all[id.index()] = name;
        }
    };
    let procs = |owner: &str, procs: &[Proc]| -> Vec<_> {
        procs
            .iter()
            .zip(1..)
            .map(|(proc, n)| (proc.effects, format!("proc {n} of {owner}")))
            .collect()
    };
    for (ability, name) in defs.abilities.iter().zip(defs.names.abilities.iter()) {
        assign_name(ability.effects, format!("ability {name}"));
        ability
            .area
            .iter()
            .for_each(|area| assign_name(area.unmet, format!("the unmet tower of ability {name}")));
    }
    for (aura, name) in defs.auras.iter().zip(defs.names.auras.iter()) {
        assign_name(aura.effects, format!("the ticks of aura {name}"));
        assign_name(aura.on_expiry, format!("the expiry of aura {name}"));
        assign_name(aura.on_dispel, format!("the dispel of aura {name}"));
        procs(&format!("aura {name}"), &aura.procs)
            .into_iter()
            .for_each(|(id, name)| assign_name(id, name));
    }
    for (kind, name) in defs.kinds.iter().zip(defs.names.kinds.iter()) {
        procs(&format!("unit {name}"), &kind.loadout.procs)
            .into_iter()
            .for_each(|(id, name)| assign_name(id, name));
        for (trigger, condition) in kind.triggers.iter().zip(list(triggers, name)) {
            assign_name(trigger.effects, format!("trigger {condition} of unit {name}"));
        }
        for (step, number) in kind.timeline.iter().zip(1..) {
            assign_name(step.effects, format!("step {number} of the timeline of unit {name}"));
        }
    }
    let (names, mut of_items) = (&defs.names, Vec::new());
    for (item, name) in defs.equipment.iter().zip(names.equipment.iter()) {
        of_items.extend(procs(&format!("equipment {name}"), &item.procs));
    }
    for (talent, name) in defs.talents.iter().zip(names.talents.iter()) {
        of_items.extend(procs(&format!("talent {name}"), &talent.procs));
    }
    of_items.into_iter().for_each(|(id, name)| assign_name(id, name));
    all
}
