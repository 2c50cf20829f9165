//! Why things happen: the words that events carry.

use crate::defs::Names;
use crate::id::{AbilityId, AuraId};
use crate::word::words;

/// What an effect came from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Origin {
    /// An ability or an auto-attack.
    Ability(AbilityId),
    /// An aura's tick, expiry or proc.
    Aura(AuraId),
    /// A proc of the unit or its equipment.
    Proc,
    /// A trigger of the unit's script.
    Script,
    /// The host.
    Host,
}

/// A line that a script said. [`Content::saying`](crate::Content::saying) gives its words.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Saying(pub(crate) u32);

words! {
    /// Why a cast ended early.
    Stop {
        Cancelled "cancelled" "cancelled",
        Moved "moved" "the caster moved",
        Died "died" "the caster died",
        Controlled "controlled" "the caster lost control",
        Interrupted "interrupted" "interrupted",
        Failed "failed" "a check failed at the finish",
    }
}

words! {
    /// Why an aura ended.
    Ending {
        Expired "expired" "it ran out",
        Dispelled "dispelled" "it was dispelled",
        Broken "broken" "damage broke it",
        Spent "spent" "it was used up",
        Removed "removed" "it was removed",
    }
}

words! {
    /// Why a unit became hostile to another.
    Cause {
        Whistle "whistle" "the fight began",
        Noticed "noticed" "it noticed an enemy",
        Attacked "attacked" "it was attacked",
        Attacking "attacking" "it struck first",
        Threat "threat" "the other drew threat, as by healing its foe",
        Teammate "teammate" "it answered a teammate's fight",
        Ally "ally" "it answered an ally's fight",
        Borrowed "borrowed" "it took the side of its own faction or kind",
        Summoner "summoner" "the death of a summon led one to the other",
        Summoned "summoned" "it was summoned into the fight",
    }
}

words! {
    /// Why a unit stopped being hostile to another.
    Calm {
        Death "death" "one of them died or left",
        Crowded "crowded" "its table was full",
        Gap "gap" "the gap grew beyond what it would tolerate",
        Territory "territory" "the opponent left its territory",
        Unreachable "unreachable" "no opponent could be reached",
        Pursuit "pursuit" "its pursuit timer ran out",
        SearchedOut "searched_out" "its search found nobody",
        Peace "peace" "their sides no longer conflict",
        Loyalty "loyalty" "the team that it had borrowed from opposed its main team's leader",
    }
}

words! {
    /// How a fight ended for the party.
    Outcome {
        Win "win" "the party won",
        Wipe "wipe" "the party lost",
        Timeout "timeout" "time ran out",
    }
}

impl Origin {
    /// Its name in logs and tests.
    #[doc(hidden)]
    pub fn name(self, names: &Names) -> &str {
        match self {
            Self::Ability(id) => &names.abilities[id],
            Self::Aura(id) => &names.auras[id],
            Self::Proc => "proc",
            Self::Script => "script",
            Self::Host => "host",
        }
    }
}
