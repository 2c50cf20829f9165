//! Recomputes what a unit caches from its loadout and its auras: statistics, status and modified
//! abilities.

use std::sync::Arc;

use super::combat::{ActiveAura, Combat, Cooldown};
use super::unit::{Status, Unit};
use crate::defs::{Definitions, Immunity, Loadout, Modifier, Protections, apply_modifiers};
use crate::id::{AuraId, Millis, StatId};
use crate::limits;

/// How many loadouts with different auras a unit keeps for when those auras come back.
const SPARE_LOADOUTS: usize = 8;

impl Unit {
    /// Recomputes the unit's stats and status from its loadout and its auras.
    pub(crate) fn refresh_stats(&mut self, defs: &Definitions) {
        if defs.has_groups_or_modify {
            self.combat.iter_mut().for_each(|combat| suppress_weaker_auras(defs, combat));
            self.apply_ability_modifiers(defs);
        }
        let loadout = self.resolved_loadout(defs);
        let mut status = Status {
            immune: loadout.immune,
            procs: !loadout.procs.is_empty(),
            ..Status::default()
        };
        if let Some(combat) = &mut self.combat {
            let counted = combat.auras.iter().filter(|applied| !applied.is_suppressed);
            let auras =
                counted.map(|applied| (&defs.auras[applied.aura], f64::from(applied.stacks)));
            let mut has_formulas = false;
            for (aura, _) in auras.clone() {
                status.controls =
                    aura.control.map_or(status.controls, |control| status.controls.with(control));
                status.immune = status.immune.union(aura.immune);
                status.hidden |= aura.hidden;
                let protections = &mut status.immune.protections;
                protections.add(Protections::FLYING, aura.flying);
                protections.add(Protections::UNTARGETABLE, aura.untargetable);
                protections.add(Protections::SHIELDED_SIDE, aura.shielded.is_some());
                protections.add(Protections::DIVERTS, aura.reflect + aura.share > 0.0);
                status.immune.schools |= if aura.untargetable { Immunity::ALL_DAMAGE } else { 0 };
                status.breaks_on_damage |= aura.ends_on_damage() && aura.control.is_some();
                status.procs |= !aura.procs.is_empty();
                has_formulas |= !aura.add_formulas.is_empty();
            }
            let modifiers = auras
                .flat_map(|(aura, stacks)| aura.modifiers.iter().map(move |one| (one, stacks)));
            combat.stats.clear();
            if has_formulas || modifiers.clone().next().is_some() {
                if has_formulas || loadout.stat_formulas.len() + loadout.add_formulas.len() > 0 {
                    evaluate_formulas(defs, &loadout, combat);
                } else {
                    let worn = loadout.modifiers.iter().map(|one| (one, 1.0));
                    apply_modifiers(&mut combat.stats, &loadout.base_stats, worn.chain(modifiers));
                }
            }
        }
        self.status = status;
        self.speed = self.stat(defs, StatId::SPEED).clamp(0.0, 1000.0) as f32;
        self.max_health =
            ((self.stat(defs, StatId::MAX_HEALTH) + 0.5) as i64).clamp(1, limits::AMOUNT);
    }

    /// Gives the unit the version of its loadout in which its present auras modify its abilities.
    #[inline(never)]
    fn apply_ability_modifiers(&mut self, defs: &Definitions) {
        let Some(combat) = &mut self.combat else { return };
        let modifies =
            |it: &&ActiveAura| !it.is_suppressed && !defs.auras[it.aura].modify.is_empty();
        let wanted = || combat.auras.iter().filter(modifies).map(|it| (it.aura, it.stacks));
        let has_them = |auras: &[(AuraId, u32)]| auras.iter().copied().eq(wanted());
        let own = &mut self.own_loadout;
        if has_them(own.as_ref().map_or(&[], |own| &own.modifying_auras)) {
            return;
        } else if let Some(modified) = own.take_if(|own| !own.modifying_auras.is_empty()) {
            own.clone_from(&modified.without_auras);
        }
        let spare = combat.spare_loadouts.iter().find(|it| has_them(&it.modifying_auras));
        if let Some(spare) = spare {
            *own = Some(spare.clone());
        } else if wanted().next().is_some() {
            let kind = &defs.kinds[self.kind];
            let plain = own.as_deref().unwrap_or(&kind.loadout);
            let modified = plain.with_auras(defs, kind, wanted().collect());
            let modified = own.insert(Arc::new(Loadout { without_auras: own.clone(), ..modified }));
            combat.spare_loadouts.truncate(SPARE_LOADOUTS - 1);
            combat.spare_loadouts.insert(0, modified.clone());
        }
    }

    /// Keeps the number of charges that each ability has spent, after the unit's own loadout has changed
    /// from `before`. One deadline stands for all the charges, so it must follow their cooldown.
    #[cold]
    pub(crate) fn fit_charges(
        &mut self,
        defs: &Definitions,
        before: Option<&Loadout>,
        now: Millis,
    ) {
        let (before, after) =
            (before.unwrap_or(&defs.kinds[self.kind].loadout), self.resolved_loadout(defs));
        for (lock, until) in self.combat.iter_mut().flat_map(|combat| &mut combat.cooldowns) {
            let Cooldown::Ability(id) = *lock else { continue };
            let [old, new] = [before, &after].map(|it| it.ability(&defs.abilities, id));
            let has_changed = (old.cooldown, old.charges) != (new.cooldown, new.charges);
            if has_changed && old.charges.max(new.charges) > 1 && *until > now {
                let spent = (*until - now) as f64 / old.cooldown.max(1) as f64;
                *until =
                    now + (spent.min(new.charges.into()) * new.cooldown as f64 + 0.5) as Millis;
            }
        }
    }

    /// Replaces the unit's loadout. Call [`refresh_stats`](Self::refresh_stats) afterwards.
    pub(crate) fn set_loadout(&mut self, own: Option<Arc<Loadout>>) {
        self.own_loadout = own;
        self.combat.iter_mut().for_each(|combat| combat.spare_loadouts.clear());
    }
}

/// Marks every aura that has a stronger one of its group beside it. Of equals, the oldest counts.
#[inline(never)]
fn suppress_weaker_auras(defs: &Definitions, combat: &mut Combat) {
    for index in 0..combat.auras.len() {
        let group = defs.auras[combat.auras[index].aura].group;
        let is_stronger = |(place, other): (usize, &ActiveAura)| {
            let [theirs, ours] = [other, &combat.auras[index]].map(|it| combat.strength_of(it));
            defs.auras[other.aura].group == group
                && (theirs > ours || (theirs == ours && place < index))
        };
        combat.auras[index].is_suppressed =
            group.is_some() && combat.auras.iter().enumerate().any(is_stronger);
    }
}

/// Works out the statistics of a unit for which some are formulas.
#[cold]
fn evaluate_formulas(defs: &Definitions, loadout: &Loadout, combat: &mut Combat) {
    let mut inputs = loadout.stat_inputs();
    for applied in combat.auras.iter().filter(|applied| !applied.is_suppressed) {
        let (aura, stacks) = (&defs.auras[applied.aura], f64::from(applied.stacks));
        inputs.modifiers.extend(aura.modifiers.iter().map(|&modifier| (modifier, stacks)));
        let fixed = combat.snapshot_of(applied).map_or(&[][..], |snapshot| &snapshot.added);
        for (stat, formula) in &aura.add_formulas {
            match fixed.iter().find(|known| known.0 == *stat) {
                Some(known) => inputs.modifiers.push((Modifier::adding(*stat, known.1), stacks)),
                None => inputs.add_formulas.push((*stat, formula, stacks)),
            }
        }
    }
    inputs.evaluate(&defs.names, &mut combat.stats);
}
