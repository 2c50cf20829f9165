//! Reports what was dropped from a save because the edited content no longer defines it.

use std::fmt;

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
