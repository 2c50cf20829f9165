//! Defines the enums with which events say why something happened.

use crate::defs::Names;
use crate::id::{AbilityId, AuraId};
use crate::word::words;

/// What caused an effect: an ability, an aura, a proc, a script or the game. It is the `by` field
/// of an event.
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
    /// A direct change by the game.
    Host,
}

/// The id of a line of dialogue. [`Content::saying`](crate::Content::saying) gives its text.
#[doc(alias = "bark", alias = "dialogue")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Saying(pub(crate) u32);

words! {
    /// The reason that a cast ended early.
    #[doc(alias = "CastStopReason")]
    Stop {
        Cancelled "cancelled" "cancelled",
        Moved "moved" "the caster moved",
        Died "died" "the caster died",
        Controlled "controlled" "crowd control, such as a stun or a silence, stopped the caster",
        Interrupted "interrupted" "interrupted",
        Failed "failed" "a check failed at the finish",
    }
}

words! {
    /// The reason that an aura ended.
    #[doc(alias = "AuraEndReason")]
    Ending {
        Expired "expired" "it ran out",
        Dispelled "dispelled" "it was dispelled",
        Broken "broken" "damage broke it",
        Spent "spent" "it was used up",
        Removed "removed" "it was removed",
    }
}

words! {
    /// The reason that a unit aggroed on (became hostile to) another.
    #[doc(alias = "AggroReason")]
    Cause {
        Whistle "whistle" "the fight began",
        Noticed "noticed" "it noticed an enemy",
        Attacked "attacked" "it was attacked",
        Attacking "attacking" "it struck first",
        Threat "threat" "the other drew threat, as by healing its foe",
        Teammate "teammate" "it answered a teammate's fight",
        Ally "ally" "it joined the fight of a unit on an allied team",
        Borrowed "borrowed" "it took the side of its own faction or kind",
        Summoner "summoner" "one of them killed the other's summon",
        Summoned "summoned" "it was summoned into the fight",
    }
}

words! {
    /// The reason that a unit dropped aggro on (stopped being hostile to) another.
    #[doc(alias = "DeaggroReason", alias = "DisengageReason", alias = "evade", alias = "leash")]
    Calm {
        Death "death" "one of them died or left",
        Crowded "crowded" "its threat table was full, so this opponent was dropped",
        Gap "gap" "the opponent was too far away, or stopped attacking a timid unit",
        Territory "territory" "the opponent left its territory",
        Unreachable "unreachable" "no opponent could be reached",
        Pursuit "pursuit" "its pursuit timer ran out",
        SearchedOut "searched_out" "its search found nobody",
        Peace "peace" "their sides no longer conflict",
        Loyalty "loyalty" "the team that it was helping is fighting the leader of its allied team",
        Returning "returning" "the monster had nobody left to fight, and is going home",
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
    /// The name of the ability or aura, or else `proc`, `script` or `host`, for logs and tests.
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
