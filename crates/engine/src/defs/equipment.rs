//! Defines equipment and talents: what a unit has that changes its statistics, abilities and procs.

use super::ability_modifier::AbilityModifier;
use super::control::Immunity;
use super::effect::Proc;
use super::expr::Expr;
use super::stats::Modifier;
use crate::id::{AbilityId, StatId};

definition! {
    /// A piece of equipment, or a talent.
    Equipment {
        /// The changes to statistics.
        modifiers: Vec<Modifier>,
        /// The amounts added to statistics that are formulas, and so are not among `modifiers`.
        add_formulas: Vec<(StatId, Expr)>,
        /// The changes to abilities.
        modify: Vec<AbilityModifier>,
        /// The procs that it gives.
        procs: Vec<Proc>,
        /// The abilities that it gives.
        abilities: Vec<AbilityId>,
        /// For a weapon, the auto-attack that replaces the unit's own.
        attack: Option<AbilityId>,
        /// For a second weapon, its auto-attack.
        offhand: Option<AbilityId>,
        /// The immunities that it gives.
        immune: Immunity,
        /// Equipping it takes off whatever else has this slot.
        slot: Option<String>,
        /// For a talent, how many times it can be taken.
        ranks: u32 = 1,
    }
}
