//! Reports what was dropped from a save because the edited content no longer defines it.

use std::fmt;

use crate::defs::{Item, Names, Sheet};
use crate::id::UnitId;
use crate::word::words;

words! {
    /// The category of a [`Dropped`] item, such as an ability or an aura.
    Loss {
        Unit "unit" "the kind of unit",
        Ability "ability" "the ability",
        Aura "aura" "the aura",
        Behaviour "behaviour" "the behaviour",
        Effects "effects" "the effects of",
        Faction "faction" "the faction",
        Gambits "gambits" "something in the gambits",
        HostEffect "host_effect" "the host effect",
        Member "member" "the name of the member",
        Phase "phase" "the phase",
        Resource "resource" "the resource",
        Saying "saying" "the line",
        School "school" "the school",
        SharedCooldown "shared_cooldown" "the shared cooldown",
        Team "team" "the name of the team",
        Trigger "trigger" "the trigger",
        Variable "variable" "the variable",
        Equipment "equipment" "the equipment",
        Stat "stat" "the statistic",
        Talent "talent" "the talent",
        Door "door" "the door",
    }
}

/// Something in a save that the content it was loaded into no longer has.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Dropped {
    /// The unit that lost it, or for [`Loss::Unit`] the unit that is gone.
    pub unit: Option<UnitId>,
    /// The category of the dropped item.
    pub what: Loss,
    /// The item's name in the saved content.
    pub name: String,
}

impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the content no longer has {} `{}`", self.what, self.name.escape_debug())?;
        match self.unit.map(UnitId::to_bits) {
            Some(unit) if self.what == Loss::Unit => write!(f, ", so unit {unit} is gone"),
            Some(unit) => write!(f, ", which unit {unit} had"),
            None => Ok(()),
        }
    }
}

/// Takes out of a sheet whatever the content does not have, and reports each such thing.
pub(crate) fn prune_sheet(sheet: &mut Sheet, names: &Names, report: &mut dyn FnMut(Loss, &str)) {
    let mut keeps = |what, name: &String| {
        let is_known = match what {
            Loss::Stat => names.stats.find(name).is_some(),
            Loss::Resource => names.resources.find(name).is_some(),
            Loss::Ability => names.abilities.find(name).is_some(),
            Loss::Talent => names.talents.find(name).is_some(),
            _ => names.equipment.find(name).is_some(),
        };
        if !is_known {
            report(what, name);
        }
        is_known
    };
    sheet.stats.retain(|it| keeps(Loss::Stat, &it.0));
    sheet.resources.retain(|it| keeps(Loss::Resource, &it.0));
    sheet.learnt.retain(|it| keeps(Loss::Ability, it));
    sheet.forgotten.retain(|it| names.abilities.find(it).is_some());
    sheet.talents.iter_mut().for_each(|all| all.retain(|it| keeps(Loss::Talent, it)));
    let mut keeps_item = |item: &mut Item| {
        let is_rolled = item.like.len() + item.add.len() + item.multiply.len() > 0;
        item.like.retain(|it| keeps(Loss::Equipment, it));
        item.add.retain(|it| keeps(Loss::Stat, &it.0));
        item.multiply.retain(|it| keeps(Loss::Stat, &it.0));
        match is_rolled {
            true => item.like.len() + item.add.len() + item.multiply.len() > 0,
            false => keeps(Loss::Equipment, &item.name),
        }
    };
    sheet.equipment.iter_mut().for_each(|worn| worn.retain_mut(&mut keeps_item));
}
