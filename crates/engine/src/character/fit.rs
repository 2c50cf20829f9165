//! Fits a [`Record`] to the content that it is imported into: looks up its names, and drops and reports
//! what the content no longer has.

use std::collections::BTreeSet;

use super::format::{AuraRecord, Lock, Record, SnapshotRecord, UnitRecord};
use crate::defs::{Bonus, Control, Definitions, Gambits, Id, NameList, Sheet, StatId};
use crate::id::{AuraId, EffectsId, KindId, Millis, ResourceId, VariableId};
use crate::save::{Dropped, Loss, effects_names, prune_sheet};
use crate::state::{Cooldown, Snapshot};
use crate::word::Word;

/// A [`UnitRecord`] with ids in place of its names.
#[derive(Debug)]
pub(super) struct FittedUnit {
    /// The index of its record.
    pub(super) index: usize,
    pub(super) kind: KindId,
    pub(super) sheet: Sheet,
    pub(super) gambits: Option<Gambits>,
    pub(super) variables: Vec<(VariableId, f64)>,
    pub(super) resources: Vec<(ResourceId, i64)>,
    pub(super) cooldowns: Vec<(Cooldown, Option<Millis>)>,
    pub(super) diminished: Vec<(Control, u32, Millis)>,
    /// Each aura with the index of its record.
    pub(super) auras: Vec<(usize, AuraId, Snapshot)>,
}

/// Fits the units of `record`. One whose kind is gone is left out, with its summons.
pub(super) fn fit(
    defs: &Definitions,
    record: &Record,
    compile: &dyn Fn(&[&str]) -> Option<Gambits>,
) -> (Vec<FittedUnit>, Vec<Dropped>) {
    let mut fitter = Fitter { defs, compile, effects: None, dropped: BTreeSet::new() };
    let mut units: Vec<FittedUnit> = Vec::new();
    for (index, unit) in record.units.iter().enumerate() {
        if unit.owner.is_none_or(|owner| units.iter().any(|fitted| fitted.index == owner)) {
            units.extend(fitter.unit(index, unit));
        }
    }
    (units, fitter.dropped.into_iter().collect())
}

struct Fitter<'a> {
    defs: &'a Definitions,
    compile: &'a dyn Fn(&[&str]) -> Option<Gambits>,
    /// The names of the lists of effects, once they have been needed.
    effects: Option<NameList<EffectsId>>,
    dropped: BTreeSet<Dropped>,
}

impl Fitter<'_> {
    fn report(&mut self, what: Loss, name: &str) {
        self.dropped.insert(Dropped { unit: None, what, name: name.into() });
    }

    fn find<I: Id>(&mut self, what: Loss, list: &NameList<I>, name: &str) -> Option<I> {
        list.find(name).or_else(|| {
            self.report(what, name);
            None
        })
    }

    fn find_each<I: Id, T: Copy>(
        &mut self,
        what: Loss,
        list: &NameList<I>,
        values: &[(String, T)],
    ) -> Vec<(I, T)> {
        values.iter().filter_map(|it| Some((self.find(what, list, &it.0)?, it.1))).collect()
    }

    fn unit(&mut self, index: usize, record: &UnitRecord) -> Option<FittedUnit> {
        let names = &self.defs.names;
        let (kind, mut sheet) =
            (self.find(Loss::Unit, &names.kinds, &record.kind)?, record.sheet.clone());
        prune_sheet(&mut sheet, names, &mut |what, name| self.report(what, name));
        let lines: Option<Vec<_>> =
            record.gambits.as_ref().map(|it| it.iter().map(String::as_str).collect());
        let gambits = lines.as_ref().and_then(|lines| (self.compile)(lines));
        if let Some(lines) = lines.filter(|_| gambits.is_none()) {
            self.report(Loss::Gambits, &lines.join("; "));
        }
        let diminished =
            record.diminished.iter().filter_map(|it| Some((Control::named(&it.0)?, it.1, it.2)));
        Some(FittedUnit {
            index,
            kind,
            sheet,
            gambits,
            variables: self.find_each(Loss::Variable, &names.variables, &record.variables),
            resources: self.find_each(Loss::Resource, &names.resources, &record.resources),
            cooldowns: record
                .cooldowns
                .iter()
                .filter_map(|it| Some((self.cooldown(&it.0)?, it.1)))
                .collect(),
            diminished: diminished.collect(),
            auras: record.auras.iter().enumerate().filter_map(|it| self.aura(it.0, it.1)).collect(),
        })
    }

    fn cooldown(&mut self, lock: &Lock) -> Option<Cooldown> {
        let (defs, names) = (self.defs, &self.defs.names);
        Some(match lock {
            Lock::Ability(name) => {
                Cooldown::Ability(self.find(Loss::Ability, &names.abilities, name)?)
            }
            Lock::Shared(name) => {
                Cooldown::Group(self.find(Loss::SharedCooldown, &names.groups, name)?)
            }
            Lock::School(name) => {
                Cooldown::School(self.find(Loss::School, &names.schools, name)?)
            }
            Lock::Effects(name) => {
                let effects = self
                    .effects
                    .take()
                    .unwrap_or_else(|| effects_names(defs).into_iter().collect());
                let found = self.find(Loss::Effects, &effects, name);
                self.effects = Some(effects);
                Cooldown::Proc(found?)
            }
            Lock::Offhand => Cooldown::Offhand,
        })
    }

    fn aura(&mut self, index: usize, record: &AuraRecord) -> Option<(usize, AuraId, Snapshot)> {
        let names = &self.defs.names;
        let id = self.find(Loss::Aura, &names.auras, &record.name)?;
        let SnapshotRecord { spent, amount, bonus, level, stats, added, strength } =
            record.snapshot.clone().unwrap_or_default();
        let [stats, added] =
            [stats, added].map(|it| self.find_each::<StatId, _>(Loss::Stat, &names.stats, &it));
        let (stats, added) = (stats.into(), added.into());
        let (bonus, is_imported) = (bonus.unwrap_or(Bonus::NONE), record.caster.is_none());
        let mut snapshot =
            Snapshot { spent, amount, bonus, level, stats, added, strength, is_imported };
        snapshot.clamp();
        Some((index, id, snapshot))
    }
}
