//! Invariant checks: compares each index and cache in the state with the data that it derives from.
//!
//! A broken index shows up as odd play long after the rule that broke it. The simulation tester
//! calls [`State::validate`] after every call, so that the fault is caught where it happens.

use super::{Label, State, Unit};
use crate::defs::{Definitions, Loadout};
use crate::invariant::{Validation, check, same_items};

impl State {
    /// Returns an error for the first broken invariant. It scans the whole world, so only tests use
    /// it.
    pub(crate) fn validate(&self, defs: &Definitions) -> Validation {
        self.units.validate()?;
        self.zones.validate()?;
        self.validate_rosters()?;
        self.validate_movers()?;
        for unit in self.units.iter() {
            let checks = [Self::validate_hostility, Self::validate_belongings];
            let result = checks.iter().try_for_each(|check| check(self, unit));
            result
                .and_then(|()| validate_derived(defs, unit))
                .map_err(|how| format!("{:?}: {how}", unit.id))?;
        }
        let has_source = |source| self.units.get(source).is_some();
        check!(self.zones.iter().all(|zone| has_source(zone.source)), "a zone outlives its source");
        check!(
            self.variables.own.keys().all(|key| has_source(key.0)),
            "a variable outlives its unit"
        );
        Ok(())
    }

    /// Checks that each team's lists and counts, and each kind's count, match the units.
    fn validate_rosters(&self) -> Validation {
        for id in self.teams.ids() {
            let (team, roster) =
                (&self.teams[id], || self.units.iter().filter(|unit| unit.team == id));
            let those = |such: fn(&Unit) -> bool| {
                roster().filter(move |unit| such(unit)).map(|unit| &unit.id)
            };
            check!(
                same_items(&team.members, those(|it| it.owner.is_none())),
                "{id:?} has wrong members"
            );
            check!(
                same_items(&team.summons, those(|it| it.owner.is_some())),
                "{id:?} has wrong summons"
            );
            check!(same_items(&team.tanks, those(Unit::is_tank)), "{id:?} has wrong tanks");
            let alive = those(|unit| unit.owner.is_none() && unit.is_alive()).count();
            check!(team.alive as usize == alive, "{id:?} counts {} alive, not {alive}", team.alive);
            let charms = self.units.iter().filter_map(|unit| unit.combat().charm);
            let charmed = charms.filter(|charm| charm.team == id && charm.owner.is_none()).count();
            check!(team.charmed as usize == charmed, "{id:?} has {charmed} charmed, not its count");
            let foes =
                team.foes.iter().flat_map(|(foe, links)| std::iter::repeat_n(foe, *links as usize));
            let hostile_from = roster().flat_map(|unit| &unit.combat().hostile_from);
            check!(
                same_items(foes, hostile_from),
                "the foes of {id:?} are not its members' haters"
            );
            check!(
                team.plan.is_none() || self.has_plans,
                "a team's plan is not known to the world"
            );
            check!(
                team.plan.as_ref().is_none_or(|plan| plan.tasks.is_sorted_by_key(|task| task.unit)),
                "a plan's tasks are out of order"
            );
            check!(
                team.ally.is_none() || self.has_had_alliances,
                "the alliance of {id:?} is ignored"
            );
        }
        for kind in self.kind_counts.ids() {
            let alive =
                self.units.iter().filter(|unit| unit.kind == kind && unit.is_alive()).count();
            check!(
                self.kind_counts[kind].alive as usize == alive,
                "{kind:?} has {alive} alive, not its count"
            );
        }
        Ok(())
    }

    /// Checks that every walking unit is on the list of movers exactly once.
    fn validate_movers(&self) -> Validation {
        let listed = self.movers.iter().filter(|&&id| self.units.get(id).is_some());
        let flagged = self.units.iter().filter(|unit| unit.listed_as_mover).map(|unit| &unit.id);
        check!(same_items(listed, flagged), "the list of movers and their flags differ");
        let is_stranded = |unit: &Unit| unit.motion.is_some() && !unit.listed_as_mover;
        check!(!self.units.iter().any(is_stranded), "a walking unit is not a mover");
        Ok(())
    }

    /// Checks that a unit's opponents, its threat table and the other units' haters agree.
    fn validate_hostility(&self, unit: &Unit) -> Validation {
        let (id, combat) = (unit.id, unit.combat());
        let opponents = || combat.opponents.iter().map(|opponent| opponent.id);
        check!(unit.is_alive() || combat.enemies().next().is_none(), "it is dead, but in a fight");
        check!(combat.opponents.is_empty() || unit.awake, "it sleeps in a fight");
        for entry in combat.table.entries() {
            check!(
                combat.opponent(entry.id()).is_some(),
                "{:?} has threat, but is no opponent",
                entry.id()
            );
        }
        for other in opponents() {
            check!(
                opponents().filter(|&it| it == other).count() == 1,
                "{other:?} is its opponent twice"
            );
            let hostile_from =
                self.units.living(other).into_iter().flat_map(|foe| &foe.combat().hostile_from);
            check!(
                hostile_from.filter(|&&it| it == id).count() == 1,
                "{other:?} does not list it as a hater"
            );
        }
        for &hater in &combat.hostile_from {
            let link = self.units.living(hater).and_then(|foe| foe.combat().opponent(id));
            check!(link.is_some(), "its hater {hater:?} does not have it as an opponent");
        }
        Ok(())
    }

    /// Checks that a unit's lists of summons and zones hold exactly those that belong to it.
    fn validate_belongings(&self, unit: &Unit) -> Validation {
        let (id, combat) = (unit.id, unit.combat());
        let summons =
            self.teams[unit.team].summons.iter().filter(|&&it| self.units[it].owner == Some(id));
        check!(same_items(&combat.summons, summons), "its list of summons is wrong");
        check!(
            combat.pet.is_none_or(|pet| combat.summons.contains(&pet)),
            "its pet is not its summon"
        );
        check!(self.teams.has(unit.team), "its team is gone");
        check!(
            !matches!(unit.label, Label::Given) || self.names.unit(self.names.name(id)) == Some(id),
            "its name is another's"
        );
        let has_aura = |serial| combat.auras.iter().any(|applied| applied.serial == serial);
        check!(
            combat.aura_snapshots.iter().all(|it| has_aura(it.0)),
            "a snapshot outlives its aura"
        );
        let zones = self.zones.with_slots().filter(|(_, zone)| zone.source == id).map(|it| it.0);
        check!(same_items(combat.zones.iter().copied(), zones), "its list of zones is wrong");
        let telegraph = combat.cast.and_then(|cast| cast.telegraph);
        let of_cast = |&slot: &u32| self.zones.get(slot).is_some_and(|zone| zone.of_cast);
        check!(
            combat.zones.iter().any(of_cast) == telegraph.is_some(),
            "its cast and its telegraphs differ"
        );
        check!(
            telegraph.is_none_or(|slot| combat.zones.contains(&slot)),
            "its cast shows no zone of its own"
        );
        Ok(())
    }
}

/// Checks that the fields cached from a unit's loadout and auras are up to date.
fn validate_derived(defs: &Definitions, unit: &Unit) -> Validation {
    check!((0..=unit.max_health).contains(&unit.health), "its health is {}", unit.health);
    let (mut fresh, loadout) = (unit.clone(), unit.loadout(defs));
    if unit.own_loadout.is_some() || unit.combat().gambits.is_some() {
        let (kind, gambits) = (&defs.kinds[unit.kind], unit.combat().gambits.as_ref());
        fresh
            .set_loadout(Some(Loadout::build(defs, kind, loadout.sheet.clone(), gambits).0.into()));
    }
    fresh.refresh_stats(defs);
    let built = fresh.loadout(defs);
    check!(
        built.abilities == loadout.abilities
            && built.modifying_auras == loadout.modifying_auras
            && built.gambits.lines().eq(loadout.gambits.lines()),
        "its loadout is stale"
    );
    let pools = unit.pools.iter().map(|pool| (pool.resource, pool.max));
    let maxima = loadout.resources.iter().map(|&id| (id, unit.maximum_of(defs, id)));
    check!(pools.eq(maxima), "its resources are not those of its loadout");
    let cached =
        |unit: &Unit| (unit.status, unit.speed, unit.max_health, unit.stats(defs).to_vec());
    check!(cached(unit) == cached(&fresh), "it has {:?}, not {:?}", cached(unit), cached(&fresh));
    Ok(())
}
