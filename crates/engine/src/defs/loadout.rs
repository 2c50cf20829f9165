//! Defines loadouts: a unit's level, stats, abilities, procs and gambits, with every modifier that
//! does not come from an aura already applied.

use std::ops::Deref;
use std::sync::Arc;

use super::ability::{Ability, Rate, TargetType};
use super::ability_modifier::AbilityModifier;
use super::control::Immunity;
use super::effect::Proc;
use super::expr::{Expr, Role};
use super::gambit::{Gambit, Gambits};
use super::shared_list::SharedList;
use super::sheet::Sheet;
use super::stats::Modifier;
use crate::id::{AbilityId, AuraId, ItemId, ResourceId, StatId};

definition! {
    /// What the content says that a kind of unit fights with, before anything is added up.
    Basics {
        /// The level.
        level: i32 = 1,
        /// Statistics before any modifier, by `StatId`.
        stats: Vec<f64>,
        /// The statistics that are formulas, in place of their entries in `stats`.
        stat_formulas: Vec<(StatId, Expr)>,
        /// The resources. Their maxima are statistics.
        resources: Vec<ResourceId>,
        /// Health regained each second.
        regen: Rate,
        /// The multiplier on `regen` while the unit has opponents.
        hostile_regen: f64 = 0.25,
        /// The auto-attack.
        attack: Option<AbilityId>,
        /// The auto-attack of a second weapon.
        offhand: Option<AbilityId>,
        /// The abilities, with those that `gambits` name.
        abilities: Vec<AbilityId>,
        /// The equipment.
        equipment: Vec<ItemId>,
        /// The talents, once for each rank.
        talents: Vec<ItemId>,
        /// The auras applied at the start of each life.
        auras: Vec<AuraId>,
        /// The procs.
        procs: Vec<Proc>,
        /// The immunities.
        immune: Immunity,
        /// The written gambits. `None` stands for the default gambits of the abilities that no line names.
        gambits: Vec<Option<Gambit>>,
    }
}

definition! {
    /// What a unit fights with. Rules and AI read these numbers, and never the kind's, so that one
    /// unit can differ from the rest of its kind. Units share their kind's until they are changed.
    Loadout {
        /// The unit's level.
        level: i32 = 1,
        /// Statistics before any modifier, by `StatId`.
        base_stats: Vec<f64>,
        /// The statistics that are formulas, in place of their entries in `base_stats`.
        stat_formulas: Vec<(StatId, Expr)>,
        /// The modifiers that equipment and talents give.
        modifiers: Vec<Modifier>,
        /// What equipment and talents add to statistics by formula.
        add_formulas: Vec<(StatId, Expr)>,
        /// The changes that equipment and talents make to abilities.
        modify: Vec<AbilityModifier>,
        /// The resources that the unit has.
        resources: Vec<ResourceId>,
        /// Health regained each second.
        regen: Rate,
        /// The multiplier on `regen` while the unit has opponents.
        hostile_regen: f64 = 0.25,
        /// The ability used as the auto-attack.
        attack: Option<AbilityId>,
        /// The auto-attack of a second weapon, which swings by its own timer.
        offhand: Option<AbilityId>,
        /// The abilities that the unit can cast.
        abilities: Vec<AbilityId>,
        /// The unit's own versions of those abilities whose numbers differ from the content's.
        /// Rules look here only for a unit that has a loadout of its own.
        modified_abilities: Vec<(AbilityId, Arc<Ability>)>,
        /// The auras applied at the start of each life.
        auras: Vec<AuraId>,
        /// The unit's procs, those of its equipment included.
        procs: Vec<Proc>,
        /// What the unit is immune to, whatever its auras.
        immune: Immunity,
        /// The rules by which the unit's AI chooses what to cast.
        gambits: Gambits,
        /// `base_stats` with formulas and modifiers applied.
        stats: Vec<f64>,
        /// How the unit differs from its kind.
        sheet: Sheet,
        /// The auras whose `modify` is included in `modified_abilities`, each with its stacks.
        modifying_auras: Vec<(AuraId, u32)>,
        /// With `modifying_auras`: the unit's own loadout without them, if it has one.
        without_auras: Option<Arc<Loadout>>,
        /// The furthest distance from which the unit can keep up its attacks. Set by `resolve`, as
        /// are the fields below.
        reach: f32,
        /// The nearest distance from which the unit can attack, as for a bow with a minimum range.
        min_reach: f32,
        /// Whether the unit has a taunt or an interrupt, for which its AI would cancel a cast.
        has_urgent: bool,
        /// The abilities in the unit's gambits that damage a foe, other than areas around itself.
        attacks: Vec<AbilityId>,
        /// The schools of the damage that the unit's AI deals, with one bit for each `SchoolId`.
        schools: u32,
        /// Whether the unit needs more than its auto-attack to fight from `reach`.
        relies_on_spells: bool,
        /// The shortest range at which the unit's gambits help an ally, if they do.
        help_range: Option<f32>,
        /// The longest range at which the unit's gambits heal an ally, if they do.
        heal_range: Option<f32>,
        /// The resource that the unit's heals cost, or else the first that its abilities cost.
        main_cost: Option<ResourceId>,
        /// Whether `main_cost` is that of a heal.
        pays_for_heals: bool,
    }
}

/// What decides the distance from which a unit fights, besides its abilities.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FightingStyle {
    /// The unit's role in a party.
    pub role: Option<Role>,
    /// The `melee` key of its behaviour.
    pub melee: Option<bool>,
    /// `rules.melee_range`.
    pub melee_range: f32,
    /// `rules.default_range`.
    pub default_range: f32,
}

impl Loadout {
    /// Works out the fields that the AI reads, from the abilities and the gambits.
    pub(super) fn resolve(
        &mut self,
        content: &SharedList<AbilityId, Ability>,
        style: FightingStyle,
    ) {
        (self.min_reach, self.reach) = self.attack_distances(content, style);
        self.has_urgent = self.abilities.iter().any(|&id| self.ability(content, id).is_urgent());

        let ability = |id: AbilityId| self.ability(content, id);
        let used = || self.gambits.abilities().map(|id| (id, &ability(id).profile));
        let attacks = used().filter(|(_, it)| it.damages && it.aim != TargetType::Caster);
        let attacks = attacks.map(|(id, _)| id).collect();
        let swing = self.attack.map(|id| &ability(id).profile);
        let schools = used().map(|it| it.1).chain(swing).fold(0, |all, it| all | it.schools);
        let helps = |aim| matches!(aim, TargetType::Ally | TargetType::DeadAlly);
        let help_range = used().filter(|it| helps(it.1.aim)).map(|it| it.1.range).reduce(f32::min);
        let heals = used().filter(|it| it.1.aim == TargetType::Ally && it.1.heal.is_some());
        let heal_range = heals.map(|it| it.1.range).reduce(f32::max);
        let relies_on_spells =
            self.reach > swing.map_or(style.melee_range, |swing| swing.range.max(0.5));
        let priced = self.abilities.iter().map(|&id| ability(id)).filter(|it| !it.cost.is_empty());
        let heal = priced.clone().find(|it| it.profile.heal.is_some() && !it.profile.harmful);
        let main_cost = heal.or(priced.clone().next()).map(|it| it.cost[0].0);
        (self.main_cost, self.pays_for_heals) = (main_cost, heal.is_some());
        (self.attacks, self.schools, self.help_range) = (attacks, schools, help_range);
        (self.heal_range, self.relies_on_spells) = (heal_range, relies_on_spells);
    }

    /// An ability with this loadout's numbers. It need not be one of `abilities`, as procs and
    /// scripts cast others.
    pub fn ability<'a>(
        &'a self,
        content: &'a SharedList<AbilityId, Ability>,
        id: AbilityId,
    ) -> &'a Ability {
        self.modified_ability(id).map_or(&content[id], |own| own)
    }

    /// This loadout's own version of an ability, if it has one.
    #[inline(never)]
    pub(crate) fn modified_ability(&self, id: AbilityId) -> Option<&Arc<Ability>> {
        self.modified_abilities.iter().find(|own| own.0 == id).map(|own| &own.1)
    }

    /// The least and the greatest distance from which the unit can keep up its attacks.
    fn attack_distances(
        &self,
        content: &SharedList<AbilityId, Ability>,
        style: FightingStyle,
    ) -> (f32, f32) {
        let ability = |id: &AbilityId| self.ability(content, *id);
        let attacks = self.abilities.iter().map(ability);
        let attacks =
            attacks.filter(|one| one.profile.damages && one.profile.aim != TargetType::Caster);
        // The filler (the attack with the shortest cooldown) decides the range for all of them.
        let filler = attacks.clone().min_by_key(|one| (one.cooldown, one.profile.range.to_bits()));
        let swing = self.attack.as_ref().map(ability);
        let longest = |among: &mut dyn Iterator<Item = &Ability>| {
            among.map(|one| (one.min_range, one.profile.range)).max_by_key(|one| one.1.to_bits())
        };
        let stays_back = matches!(style.role, Some(Role::Healer | Role::Ranged));
        let (least, most) = match style.melee {
            Some(true) => None,
            Some(false) => longest(&mut attacks.chain(swing)),
            None if stays_back => {
                longest(&mut swing.into_iter().chain(filler)).or(Some((0.0, style.default_range)))
            }
            None => longest(&mut swing.or(filler.filter(|_| style.role.is_none())).into_iter()),
        }
        .unwrap_or((0.0, style.melee_range));
        (least, most.max(0.5))
    }
}

/// A unit's loadout or ability, held without borrowing the unit, so that a rule can change the
/// world while it reads the numbers. The content's shared version is borrowed for free, and only a
/// unit's modified version costs a reference count.
pub(crate) enum Resolved<'a, T> {
    Shared(&'a T),
    Own(Arc<T>),
}

impl<T> Deref for Resolved<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        match self {
            Self::Shared(shared) => shared,
            Self::Own(own) => own,
        }
    }
}
