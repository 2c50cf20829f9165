//! Auras: lasting effects on a unit.

use super::control::{Control, Immunity};
use super::effect::{Amount, Proc};
use super::stats::Modifier;
use crate::id::{AuraTypeId, EffectsId, Millis, SchoolId};
use crate::word::words;

definition! {
    /// A buff, a debuff, a shield or a control.
    Aura {
        /// How long it lasts, if not for ever.
        duration: Option<Millis>,
        /// The most stacks.
        max_stacks: u32 = 1,
        /// Whether each caster has its own on a unit.
        per_caster: bool,
        /// What a second application does to the time left.
        refresh: Refresh = Refresh::Reset,
        /// Whether a second application restarts the tick clock.
        restart_ticks: bool,
        /// The time between ticks.
        every: Option<Millis>,
        /// What each tick does, times the stacks.
        effects: EffectsId,
        /// What happens when it runs out.
        on_expiry: EffectsId,
        /// What it changes while it lasts.
        modifiers: Vec<Modifier>,
        /// What it sets off.
        procs: Vec<Proc>,
        /// The damage that it stops before it breaks.
        absorb: Option<Amount>,
        /// The restraint that it is.
        control: Option<Control>,
        /// Whether repeats of its control last less and less.
        diminishes: bool,
        /// Whether damage ends it. Sleep always ends so.
        breaks_on_damage: bool,
        /// What it protects from.
        immune: Immunity,
        /// Whether foes cannot see its bearer.
        hidden: bool,
        /// What dispels it.
        aura_type: Option<AuraTypeId>,
        /// The school of its damage.
        school: SchoolId,
        /// Whether it is a debuff, if that is not to be judged from what it does.
        harmful: Option<bool>,
        /// The stacks at which tanks with default gambits swap.
        swap_at: Option<u32>,
        /// What the analysis of effects makes of all the above.
        profile: AuraProfile,
    }
}

/// What an aura does to its bearer, as `analyse_effects` works it out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AuraProfile {
    /// Whether the aura is a debuff.
    pub harmful: bool,
    /// Whether its ticks or its expiry lead to damage, by any route.
    pub damages: bool,
    /// Whether they have a `damage` or a `kill` effect of their own.
    pub damages_directly: bool,
}

words! {
    /// What applying an aura again does to the time that it has left.
    Refresh {
        Reset "reset" "it starts again from its full duration",
        Extend "extend" "its full duration is added",
        Carry "carry" "it starts again, and keeps up to 30% of its duration from before",
    }
}

impl Aura {
    /// Whether a dispel of these types ends it: a friend's ends debuffs, and a foe's ends buffs.
    pub(crate) fn is_dispelled_by(&self, types: &[AuraTypeId], friend: bool) -> bool {
        self.aura_type.is_some_and(|own| types.contains(&own)) && self.profile.harmful == friend
    }

    pub(crate) fn ends_on_damage(&self) -> bool {
        self.breaks_on_damage || self.control == Some(Control::Sleep)
    }
}
