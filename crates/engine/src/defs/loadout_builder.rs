//! Adds up a loadout, from a kind's basics and from one unit's character sheet.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Definitions;
use super::ability_modifier::modified;
use super::effect::EffectKind;
use super::equipment::Equipment;
use super::expr::Expr;
use super::gambit::{Gambit, GambitAction, Gambits};
use super::loadout::{Basics, Loadout};
use super::sheet::{Item, Sheet};
use super::stat_formulas::StatInputs;
use super::stats::Modifier;
use super::unit::Kind;
use crate::id::{AbilityId, AuraId, EffectsId, Id, StatId};
use crate::limits;

/// Sets the loadout that the units of a kind share. Returns a statistic that depends on itself, if any
/// does, counting the auras that the kind starts with.
pub fn build_shared_loadout(defs: &Definitions, kind: &mut Kind) -> Option<StatId> {
    kind.loadout = Loadout::build(defs, kind, Sheet::default(), None).0;
    let is_modified = !kind.loadout.modified_abilities.is_empty();
    kind.modified_loadout = is_modified.then(|| Arc::new(kind.loadout.clone()));
    let mut inputs = kind.loadout.stat_inputs();
    let of_auras = kind.loadout.auras.iter().flat_map(|&id| &defs.auras[id].add_formulas);
    inputs.add_formulas.extend(of_auras.map(|it| (it.0, &it.1, 1.0)));
    inputs.evaluate(&defs.names, &mut Vec::new())
}

impl Loadout {
    /// Adds up the loadout of a unit that has this `sheet`, and perhaps `gambits` of its own. Names
    /// that the content lacks are skipped. Also returns a statistic that depends on itself, if any does.
    pub(crate) fn build(
        defs: &Definitions,
        kind: &Kind,
        sheet: Sheet,
        gambits: Option<&Gambits>,
    ) -> (Self, Option<StatId>) {
        let mut loadout = Self::of_basics(&kind.basics);
        loadout.apply_own_numbers(defs, &sheet);
        let (names, basics) = (&defs.names, &kind.basics);
        match &sheet.equipment {
            None => basics.equipment.iter().for_each(|&id| loadout.add(&defs.equipment[id])),
            Some(items) => items.iter().for_each(|item| loadout.add_item(defs, item)),
        }
        let taken = sheet.talents.iter().flatten().filter_map(|name| names.talents.find(name));
        let usual = basics.talents.iter().copied().filter(|_| sheet.talents.is_none());
        taken.chain(usual).for_each(|id| loadout.add(&defs.talents[id]));

        let mut stats = Vec::new();
        let cycle = loadout.stat_inputs().evaluate(names, &mut stats);
        loadout.stats = stats;
        loadout.modify_abilities(defs, kind);
        let has_kinds_abilities = sheet.equipment.is_none()
            && sheet.talents.is_none()
            && sheet.learnt.len() + sheet.forgotten.len() == 0;
        // The kind's own loadout is the first to be built, and has no statistics until then.
        loadout.gambits = match gambits {
            Some(own) => loadout.usable_gambits(defs, own.lines.iter().cloned()),
            None if has_kinds_abilities && !kind.loadout.stats.is_empty() => {
                kind.loadout.gambits.clone()
            }
            None => loadout.with_default_gambits(defs, kind),
        };
        loadout.resolve(&defs.abilities, kind.style(&defs.rules, &defs.behaviours));
        (Self { sheet, ..loadout }, cycle)
    }

    /// A copy of this loadout whose abilities are also modified by `auras`, each with its stacks.
    pub(crate) fn with_auras(
        &self,
        defs: &Definitions,
        kind: &Kind,
        auras: Vec<(AuraId, u32)>,
    ) -> Self {
        let mut loadout = Self { modifying_auras: auras, ..self.clone() };
        loadout.modify_abilities(defs, kind);
        loadout.resolve(&defs.abilities, kind.style(&defs.rules, &defs.behaviours));
        loadout
    }

    /// What goes into the unit's statistics, apart from its auras.
    pub(crate) fn stat_inputs(&self) -> StatInputs<'_> {
        StatInputs {
            level: self.level,
            base: &self.base_stats,
            base_formulas: &self.stat_formulas,
            modifiers: self.modifiers.iter().map(|&modifier| (modifier, 1.0)).collect(),
            add_formulas: self.add_formulas.iter().map(|it| (it.0, &it.1, 1.0)).collect(),
        }
    }

    fn of_basics(basics: &Basics) -> Self {
        Self {
            level: basics.level,
            base_stats: basics.stats.clone(),
            stat_formulas: basics.stat_formulas.clone(),
            resources: basics.resources.clone(),
            regen: basics.regen,
            hostile_regen: basics.hostile_regen,
            attack: basics.attack,
            offhand: basics.offhand,
            abilities: basics.abilities.clone(),
            auras: basics.auras.clone(),
            procs: basics.procs.clone(),
            immune: basics.immune,
            ..Self::default()
        }
    }

    /// Applies a sheet's level, base statistics, resources, and learnt and forgotten abilities.
    fn apply_own_numbers(&mut self, defs: &Definitions, sheet: &Sheet) {
        let names = &defs.names;
        self.level = sheet.level.unwrap_or(self.level);
        for (stat, value) in
            sheet.stats.iter().filter_map(|it| Some((names.stats.find(&it.0)?, it.1)))
        {
            self.set_base_stat(stat, value);
        }
        for (name, most) in &sheet.resources {
            let Some(resource) = names.resources.find(name) else { continue };
            self.set_base_stat(names.maximum_of(resource), f64::from(*most));
            push_new(&mut self.resources, resource);
        }
        self.abilities.retain(|&id| !sheet.forgotten.contains(&names.abilities[id]));
        for id in sheet.learnt.iter().filter_map(|name| names.abilities.find(name)) {
            push_new(&mut self.abilities, id);
        }
    }

    fn set_base_stat(&mut self, stat: StatId, value: f64) {
        self.base_stats[stat.index()] = value;
        self.stat_formulas.retain(|formula| formula.0 != stat);
    }

    fn add_item(&mut self, defs: &Definitions, item: &Item) {
        let names = &defs.names;
        let parts = item.parts().iter().filter_map(|name| names.equipment.find(name));
        parts.for_each(|id| self.add(&defs.equipment[id]));
        let added = item.add.iter().map(|it| (&it.0, it.1, 1.0));
        for (name, add, multiply) in added.chain(item.multiply.iter().map(|it| (&it.0, 0.0, it.1)))
        {
            self.modifiers.extend(names.stats.find(name).map(|stat| Modifier {
                stat,
                add,
                multiply,
            }));
        }
    }

    fn add(&mut self, equipment: &Equipment) {
        self.modifiers.extend(&equipment.modifiers);
        self.add_formulas.extend_from_slice(&equipment.add_formulas);
        self.modify.extend_from_slice(&equipment.modify);
        self.procs.extend_from_slice(&equipment.procs);
        equipment.abilities.iter().for_each(|&id| push_new(&mut self.abilities, id));
        self.attack = equipment.attack.or(self.attack);
        self.offhand = equipment.offhand.or(self.offhand);
        self.immune = self.immune.union(equipment.immune);
    }

    fn modify_abilities(&mut self, defs: &Definitions, kind: &Kind) {
        let of_auras = self.modifying_auras.iter().flat_map(|&(id, stacks)| {
            defs.auras[id].modify.iter().map(move |modifier| (modifier, f64::from(stacks)))
        });
        let modifiers = self.modify.iter().map(|modifier| (modifier, 1.0)).chain(of_auras);
        let mut ids: BTreeSet<_> =
            self.abilities.iter().copied().chain(self.attack).chain(self.offhand).collect();
        if modifiers.clone().next().is_some() {
            ids.extend(modifiers.clone().flat_map(|it| &it.0.abilities));
            self.add_triggered_abilities(defs, kind, &mut ids);
        }
        let value_of = |formula: &Expr| formula.of_stats(&defs.names, self.level, &self.stats);
        let own = |id| Some((id, Arc::new(modified(defs, id, modifiers.clone(), value_of)?)));
        self.modified_abilities = ids.into_iter().filter_map(own).collect();
    }

    /// Adds to `ids` the abilities that the unit casts through effects. Modifiers are applied only to
    /// abilities that a unit can come to cast, so that their cost does not grow with the content.
    fn add_triggered_abilities(
        &self,
        defs: &Definitions,
        kind: &Kind,
        ids: &mut BTreeSet<AbilityId>,
    ) {
        let of_aura = |id: AuraId| {
            let aura = &defs.auras[id];
            let procs = aura.procs.iter().map(|proc| proc.effects);
            procs.chain([aura.effects, aura.on_expiry, aura.on_dispel])
        };
        let mut lists: Vec<EffectsId> = ids.iter().map(|&id| defs.abilities[id].effects).collect();
        lists.extend(self.procs.iter().map(|proc| proc.effects));
        lists.extend(self.auras.iter().copied().flat_map(of_aura));
        lists.extend(self.modifying_auras.iter().flat_map(|it| of_aura(it.0)));
        lists.extend(kind.triggers.iter().map(|trigger| trigger.effects));
        lists.extend(kind.timeline.iter().map(|step| step.effects));
        let mut seen = BTreeSet::new();
        while let Some(list) = lists.pop() {
            for effect in if seen.insert(list) { &defs.effects[list][..] } else { &[] } {
                match effect.action {
                    EffectKind::Cast(id) | EffectKind::StartCast(id) => {
                        ids.insert(id);
                        lists.push(defs.abilities[id].effects);
                    }
                    EffectKind::Aura(id, _) => lists.extend(of_aura(id)),
                    EffectKind::OneOf(ref choices) => lists.extend(choices.iter().map(|it| it.1)),
                    _ => {}
                }
            }
        }
    }

    /// The kind's written gambits, with the default ones for the abilities that none of them names.
    fn with_default_gambits(&self, defs: &Definitions, kind: &Kind) -> Gambits {
        let written = &kind.basics.gambits;
        let defaults = || self.default_gambits(defs, kind, written.iter().flatten());
        let lines =
            written.iter().flat_map(|line| line.clone().map_or_else(defaults, |it| vec![it]));
        self.usable_gambits(defs, lines)
    }

    /// The default gambits for the abilities that no `written` line names.
    pub(crate) fn default_gambits<'a>(
        &self,
        defs: &Definitions,
        kind: &Kind,
        written: impl Iterator<Item = &'a Gambit> + Clone,
    ) -> Vec<Gambit> {
        let is_spare = |id: &AbilityId| {
            let is_named = written.clone().any(|line| line.abilities().contains(id));
            !is_named && Some(*id) != self.attack && Some(*id) != self.offhand
        };
        let spare: Vec<_> = self.abilities.iter().copied().filter(is_spare).collect();
        defs.default_gambits
            .filter(|_| !kind.player)
            .map_or(Vec::new(), |write| write(defs, kind, self, &spare))
    }

    /// Makes a list of `lines`, without the abilities that the unit lacks. A line keeps its place
    /// and its text, so that it works again once the unit has them.
    fn usable_gambits(&self, defs: &Definitions, lines: impl Iterator<Item = Gambit>) -> Gambits {
        let usable = |mut line: Gambit| {
            if let GambitAction::Cast(abilities) = &mut line.action {
                abilities.retain(|id| self.abilities.contains(id));
            }
            line
        };
        Gambits::new(lines.take(limits::LINES).map(usable).collect(), defs.fingerprint)
    }
}

fn push_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
