//! Defines auras: buffs, debuffs and other effects that stay on a unit.

use super::ability_modifier::AbilityModifier;
use super::control::{Control, Immunity};
use super::effect::{Amount, Proc};
use super::expr::Expr;
use super::stats::Modifier;
use crate::id::{AbilityId, AuraGroupId, AuraTypeId, EffectsId, Millis, SchoolId, StatId};
use crate::space::Heading;
use crate::word::words;

definition! {
    /// A buff, a debuff, a DoT, a HoT, an absorb shield or crowd control.
    Aura {
        /// How pages show it.
        look: Option<std::sync::Arc<super::Look>>,
        /// How long the aura lasts. With `None`, it stays until something removes it.
        duration: Option<Millis>,
        /// The duration in seconds, worked out as the aura is applied. `duration` is then only an estimate.
        duration_formula: Option<Expr>,
        /// The maximum number of stacks.
        max_stacks: u32 = 1,
        /// Whether each caster keeps a separate copy of the aura on a unit.
        per_caster: bool,
        /// What reapplying the aura does to its remaining duration.
        refresh: Refresh = Refresh::Reset,
        /// Whether reapplying the aura restarts the wait for its next tick.
        restart_ticks: bool,
        /// The time between ticks.
        every: Option<Millis>,
        /// The effects of each tick, scaled by the number of stacks.
        effects: EffectsId,
        /// The effects that happen when the aura runs its full duration.
        on_expiry: EffectsId,
        /// The stat changes that apply while the aura is on a unit.
        modifiers: Vec<Modifier>,
        /// The amounts added to stats that are formulas, and so are not among `modifiers`.
        add_formulas: Vec<(StatId, Expr)>,
        /// The changes to the abilities of the unit that has the aura.
        modify: Vec<AbilityModifier>,
        /// Of the auras of one group on a unit, only the strongest has any effect.
        group: Option<AuraGroupId>,
        /// The aura's strength within its group. With `None`, it is worked out from what the aura does.
        strength: Option<Expr>,
        /// Applying the aura ends the caster's other auras on that unit which have the same value here.
        exclusive: Option<AuraGroupId>,
        /// Whether the aura's effects keep the statistics that the caster had when it was applied.
        snapshot: bool,
        /// The procs that a unit has while the aura is on it.
        procs: Vec<Proc>,
        /// Makes the aura a shield, which ends once it has absorbed this much damage.
        absorb: Option<Amount>,
        /// The fraction of the damage to the unit that its attacker takes instead.
        reflect: f64,
        /// The fraction of the damage to the unit that the aura's caster takes instead.
        share: f64,
        /// The schools that `absorb`, `reflect` and `share` act on, with one bit for each `SchoolId`.
        absorbs: u32 = u32::MAX,
        /// The crowd control that the aura applies.
        control: Option<Control>,
        /// Whether its crowd control has diminishing returns, so that each repeat is shorter.
        diminishes: bool,
        /// Whether taking damage removes the aura. Sleep always breaks on damage.
        breaks_on_damage: bool,
        /// What the aura makes a unit immune to.
        immune: Immunity,
        /// Whether the aura gives stealth, so that foes cannot see the unit.
        hidden: bool,
        /// The aura's dispel type, such as poison. With `None`, it cannot be dispelled.
        aura_type: Option<AuraTypeId>,
        /// The school of the aura's damage.
        school: SchoolId,
        /// Whether the aura is a debuff. With `None`, this is inferred from what it does.
        harmful: Option<bool>,
        /// The number of stacks on one tank at which another with default gambits taunts the boss.
        swap_at: Option<u32>,
        /// The effects that happen when the aura is dispelled.
        on_dispel: EffectsId,
        /// Whether the unit flies, so that melee attacks between it and the ground do not reach.
        flying: bool,
        /// Whether foes can neither target the unit nor damage it.
        untargetable: bool,
        /// The side from which the unit cannot be hurt.
        shielded: Option<ShieldedSide>,
        /// Makes the aura's fear a forced march: the unit turns by this angle and walks straight on.
        march: Option<Heading>,
        /// Whether the aura is drawn as a line from the unit to its partner, or else to the caster.
        tether: bool,
        /// The facts that `analyse_effects` derives from the fields above.
        profile: AuraProfile,
    }
}

/// An arc around a unit, from inside which attackers deal it no damage.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ShieldedSide {
    /// The angle from the unit's facing to the middle of the arc.
    pub turn: Heading,
    /// Half of the arc's angle.
    pub edge: Heading,
}

/// What an aura does to its bearer, as `analyse_effects` works it out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AuraProfile {
    /// Whether the aura is a debuff.
    pub harmful: bool,
    /// Whether its ticks or its expiry lead to damage, by any route.
    pub damages: bool,
    /// Whether its ticks or its expiry have a `damage` or a `kill` effect of their own.
    pub damages_directly: bool,
    /// The schools of that damage, with one bit for each `SchoolId`.
    pub schools: u32,
    /// Whether its ticks, its expiry or its dispel read `amount`.
    pub reads_amount: bool,
    /// The harmful area that its ticks keep casting around their caster, if they do.
    pub pulse: Option<AbilityId>,
    /// Whether a party needs a plan for what its ticks or its expiry do.
    pub is_mechanic: bool,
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
    /// Whether a dispel of `types` removes this aura. A friend's dispel removes debuffs, and a
    /// foe's removes buffs.
    pub(crate) fn is_dispelled_by(&self, types: &[AuraTypeId], friend: bool) -> bool {
        self.aura_type.is_some_and(|own| types.contains(&own)) && self.profile.harmful == friend
    }

    /// The aura's crowd control, if diminishing returns apply to it.
    pub(crate) fn diminishing_control(&self) -> Option<Control> {
        self.control.filter(|_| self.diminishes && self.duration.is_some())
    }

    /// Whether the aura changes a statistic or an ability of its bearer.
    pub fn has_modifiers(&self) -> bool {
        self.modifiers.len() + self.add_formulas.len() + self.modify.len() > 0
    }

    pub(crate) fn absorbs_school(&self, school: SchoolId) -> bool {
        self.absorbs >> school.0 & 1 == 1
    }

    pub(crate) fn ends_on_damage(&self) -> bool {
        self.breaks_on_damage || self.control == Some(Control::Sleep)
    }
}
