//! Writes one unit and its summons as a [`Record`].

use super::format::{AuraRecord, Lock, Record, SnapshotRecord, UnitRecord};
use crate::defs::{Bonus, Control, Definitions, Id, Item, StatId};
use crate::id::{Millis, NEVER, UnitId};
use crate::query::{aura_snapshot, names};
use crate::save::effects_names;
use crate::state::{ActiveAura, Cooldown, Snapshot, State, Unit};
use crate::word::Word;

pub(super) fn record(defs: &Definitions, state: &State, unit: &Unit) -> Record {
    let (mut family, mut next) = (vec![unit], 0);
    while let Some(owner) = family.get(next) {
        let summons = owner.combat().summons.iter().filter_map(|&id| state.units.living(id));
        family.extend(summons.filter(|summon| summon.combat().charm.is_none()).collect::<Vec<_>>());
        next += 1;
    }
    let exporter = Exporter { defs, state, family: &family };
    let units: Vec<_> = family.iter().map(|unit| exporter.unit(unit)).collect();
    Record { name: names::of(defs, state, unit), defined: definitions_used(defs, &units), units }
}

#[derive(Clone, Copy)]
struct Exporter<'a> {
    defs: &'a Definitions,
    state: &'a State,
    /// The character and its summons.
    family: &'a [&'a Unit],
}

impl Exporter<'_> {
    fn unit(&self, unit: &Unit) -> UnitRecord {
        let (Self { defs, state, .. }, combat) = (*self, unit.combat());
        let (names, now) = (&defs.names, state.now);
        let owner = unit
            .owner
            .and_then(|owner| self.index_of(owner))
            .filter(|_| unit.id != self.family[0].id);
        let own_value =
            |id| Some((names.variables[id].clone(), *state.variables.own.get(&(unit.id, id))?));
        let running = combat.diminished.iter().filter(|entry| entry.2 > now);
        UnitRecord {
            kind: names.kinds[unit.kind].clone(),
            owner,
            is_pet: unit.is_pet && owner.is_some(),
            lasts: owner.filter(|_| unit.respawns > 0).and_then(|_| self.left(unit.respawns)),
            played: combat.charm.map_or(unit.played, |charm| charm.played),
            sheet: unit.loadout(defs).sheet.clone(),
            gambits: combat.gambits.as_ref().map(|own| own.lines().map(String::from).collect()),
            variables: names.variables.ids().filter_map(own_value).collect(),
            health: unit.health,
            max_health: unit.max_health,
            resources: unit
                .pools
                .iter()
                .map(|it| (names.resources[it.resource].clone(), it.fine_at(now)))
                .collect(),
            global_cooldown: (combat.gcd_ends - now).max(0),
            cooldowns: self.cooldowns(unit),
            diminished: running
                .filter_map(|it| Some((it.0.name().into(), it.1, self.left(it.2)?)))
                .collect(),
            auras: combat.auras.iter().filter_map(|applied| self.aura(unit, applied)).collect(),
        }
    }

    fn index_of(&self, id: UnitId) -> Option<usize> {
        self.family.iter().position(|unit| unit.id == id)
    }

    /// The time until `deadline`, or `None` if it never comes.
    fn left(&self, deadline: Millis) -> Option<Millis> {
        (deadline < NEVER).then(|| (deadline - self.state.now).clamp(0, 1 << 50))
    }

    fn cooldowns(&self, unit: &Unit) -> Vec<(Lock, Option<Millis>)> {
        let (names, mut effects) = (&self.defs.names, None);
        let running = unit.combat().cooldowns.iter().filter(|lock| lock.1 > self.state.now);
        let record = |&(cooldown, until): &(Cooldown, Millis)| {
            let lock = match cooldown {
                Cooldown::Ability(id) => Lock::Ability(names.abilities[id].clone()),
                Cooldown::Group(id) => Lock::Shared(names.groups[id].clone()),
                Cooldown::School(id) => Lock::School(names.schools[id].clone()),
                Cooldown::Proc(id) => Lock::Effects(
                    effects.get_or_insert_with(|| effects_names(self.defs))[id.index()].clone(),
                ),
                Cooldown::Offhand => Lock::Offhand,
            };
            (lock, self.left(until))
        };
        let mut records: Vec<_> = running.map(record).collect();
        records.sort();
        records
    }

    /// The record of an aura, or `None` for one that cannot outlast its caster's presence, or is used up.
    fn aura(&self, bearer: &Unit, applied: &ActiveAura) -> Option<AuraRecord> {
        let (defs, aura) = (self.defs, &self.defs.auras[applied.aura]);
        let mut snapshot = bearer.combat().snapshot_of(applied).cloned().unwrap_or(Snapshot::NONE);
        let caster = self.index_of(applied.source).filter(|_| !snapshot.is_imported);
        let stacks = Some(applied.stacks - applied.consumed).filter(|&stacks| stacks > 0);
        let stacks = stacks.filter(|_| aura.control != Some(Control::Charm))?;
        // An aura whose caster stays behind keeps the power that its caster has now.
        let stays_behind = self.state.units.get(applied.source).filter(|_| caster.is_none());
        if let Some(source) =
            stays_behind.filter(|_| snapshot.level.is_none() && !snapshot.is_imported)
        {
            aura_snapshot::fix_caster(&mut snapshot, defs, source, aura);
        }
        let named = |stats: &[(StatId, f64)]| {
            stats.iter().map(|it| (defs.names.stats[it.0].clone(), it.1)).collect()
        };
        let snapshot = SnapshotRecord {
            spent: snapshot.spent,
            amount: snapshot.amount,
            bonus: Some(snapshot.bonus).filter(|&bonus| bonus != Bonus::NONE),
            level: snapshot.level,
            stats: named(&snapshot.stats),
            added: named(&snapshot.added),
            strength: snapshot.strength,
        };
        Some(AuraRecord {
            name: defs.names.auras[applied.aura].clone(),
            caster,
            stacks,
            left: self.left(applied.ends),
            next_tick: self.left(applied.next_tick),
            absorb: applied.absorb.min(crate::limits::AMOUNT),
            snapshot: Some(snapshot).filter(|it| *it != SnapshotRecord::default()),
        })
    }
}

/// The texts of the definitions made at run time that `units` use, or that those definitions use.
fn definitions_used(defs: &Definitions, units: &[UnitRecord]) -> Vec<String> {
    let mut mentions: Vec<&str> = Vec::new();
    for UnitRecord { sheet, auras, cooldowns, .. } in units {
        let worn = sheet.equipment.iter().flatten().flat_map(Item::parts);
        let cooling = cooldowns
            .iter()
            .filter_map(|it| if let Lock::Ability(name) = &it.0 { Some(name) } else { None });
        let names = worn.chain(sheet.talents.iter().flatten()).chain(&sheet.learnt).chain(cooling);
        mentions.extend(names.chain(auras.iter().map(|aura| &aura.name)).map(String::as_str));
    }
    let mut used: Vec<&str> = Vec::new();
    // A definition can refer only to earlier ones, so the newest are looked at first.
    for defined in defs.defined.iter().rev() {
        let is_used = |name: &String| {
            mentions.contains(&&**name) || used.iter().any(|text| text.contains(name))
        };
        used.extend(defined.names.iter().any(is_used).then_some(&*defined.text));
    }
    used.into_iter().rev().map(String::from).collect()
}
