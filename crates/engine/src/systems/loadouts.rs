//! Changes to one unit's character sheet: its level, statistics, equipment, talents and abilities.
//! Each costs as much as adding up that one loadout, whatever the size of the world.

use std::sync::Arc;

use crate::command::{Intent, Refusal};
use crate::defs::{Definitions, Gambits, Item, Kind, Loadout, Sheet};
use crate::event::{EventKind, Stop};
use crate::id::{AbilityId, KindId, ResourceId, UnitId};
use crate::limits;
use crate::query::cast_checks::check_value;
use crate::state::State;
use crate::systems::{auras, casting, regen};

type Edited = Result<(), Refusal>;

/// The value for `Unit::own_loadout` of a unit with this sheet and perhaps its own gambits, and whether
/// some statistic in it depends on itself. Units share a loadout if they differ in level at most.
pub(crate) fn build(
    defs: &Definitions,
    state: &mut State,
    id: KindId,
    sheet: Sheet,
    gambits: Option<&Gambits>,
) -> (Option<Arc<Loadout>>, bool) {
    let kind = &defs.kinds[id];
    let is_shared = gambits.is_none() && sheet == Sheet::of_level(sheet.level);
    match sheet.level {
        None if is_shared => (kind.modified_loadout.clone(), false),
        Some(level) if is_shared => {
            let build = || Arc::new(Loadout::build(defs, kind, sheet, None).0);
            (Some(state.loadouts_by_level.entry((id, level)).or_insert_with(build).clone()), false)
        }
        _ => {
            let (loadout, cycle) = Loadout::build(defs, kind, sheet, gambits);
            (Some(Arc::new(loadout)), cycle.is_some())
        }
    }
}

/// Gives a unit gambits of its own.
pub(crate) fn set_gambits(defs: &Definitions, state: &mut State, id: UnitId, gambits: Gambits) {
    let unit = &state.units[id];
    let (own, _) = build(defs, state, unit.kind, unit.loadout(defs).sheet.clone(), Some(&gambits));
    state.units.combat(id).gambits = Some(gambits);
    state.units[id].set_loadout(own);
    state.units[id].refresh_stats(defs);
}

/// Applies `change` to a unit's sheet, unless that refuses it or a statistic would depend on itself.
/// The unit keeps its share of its health, and of each resource that starts full.
pub(crate) fn edit(
    defs: &Definitions,
    state: &mut State,
    id: UnitId,
    change: impl FnOnce(&mut SheetEditor) -> Edited,
) -> Edited {
    let unit = &state.units[id];
    let (kind, gambits) = (unit.kind, unit.combat().gambits.clone());
    let sheet = unit.loadout(defs).sheet.clone();
    let mut editor = SheetEditor { defs, kind: &defs.kinds[kind], sheet };
    change(&mut editor)?;
    let (own, has_cycle) = build(defs, state, kind, editor.finish()?, gambits.as_ref());
    if has_cycle {
        return Err(Refusal::StatCycle);
    }
    state.emit(EventKind::LoadoutChanged { unit: id });
    let unit = &mut state.units[id];
    let (share, before) = (unit.health_share(), unit.status);
    let loadout = unit.own_loadout.clone();
    unit.set_loadout(own);
    unit.refresh_stats(defs);
    unit.fit_charges(defs, loadout.as_deref(), state.now);
    let (health, abilities) =
        ((share * unit.max_health as f64 + 0.5) as i64, &unit.loadout(defs).abilities);
    let is_lost = |intent: Intent| !abilities.contains(&intent.ability);
    let combat = unit.combat();
    let has_lost_a_cast = combat.cast.is_some_and(|cast| !cast.scripted && is_lost(cast.intent))
        || combat.queued.into_iter().chain(combat.next_swing).any(is_lost);
    regen::fit_pools(defs, state, id, true);
    if share > 0.0 {
        regen::set_health(defs, state, id, health);
        auras::enforce_status(defs, state, id, before);
    }
    if has_lost_a_cast {
        casting::stop(defs, state, id, Stop::Cancelled);
    }
    Ok(())
}

/// A copy of one unit's sheet, with the checked changes that can be made to it.
pub(crate) struct SheetEditor<'a> {
    defs: &'a Definitions,
    kind: &'a Kind,
    sheet: Sheet,
}

impl SheetEditor<'_> {
    pub(crate) fn set_level(&mut self, level: i32) -> Edited {
        self.sheet.level = Some(level);
        Ok(())
    }

    pub(crate) fn set_stat(&mut self, name: &str, value: Option<f64>) -> Edited {
        // A unit's key for its maximum health is `health`.
        let name = if name == "health" { "max_health" } else { name };
        self.defs.names.stats.find(name).ok_or(Refusal::UnknownName)?;
        set_entry(&mut self.sheet.stats, name, value.map(|value| value + 0.0));
        Ok(())
    }

    pub(crate) fn set_maximum(&mut self, resource: ResourceId, most: Option<i64>) -> Edited {
        let names = &self.defs.names.resources;
        check_value(names.defines(resource))?;
        let most = most.map(|most| u32::try_from(most).map_err(|_| Refusal::BadValue));
        set_entry(&mut self.sheet.resources, &names[resource], most.transpose()?);
        Ok(())
    }

    pub(crate) fn equip(&mut self, item: Item) -> Edited {
        let Definitions { names, equipment, .. } = self.defs;
        let is_rolled = item.add.len() + item.multiply.len() > 0 && item.like.is_empty();
        let is_known = (is_rolled
            || item.parts().iter().all(|it| names.equipment.find(it).is_some()))
            && item.add.iter().chain(&item.multiply).all(|it| names.stats.find(&it.0).is_some());
        if !is_known {
            return Err(Refusal::UnknownName);
        }
        let slot_of = |item: &Item| {
            item.parts()
                .iter()
                .find_map(|name| equipment[names.equipment.find(name)?].slot.as_ref())
        };
        let (slot, worn) = (slot_of(&item), self.equipment());
        worn.retain(|other| slot.is_none() || slot_of(other) != slot);
        worn.push(item);
        Ok(())
    }

    pub(crate) fn unequip(&mut self, name: &str) -> Edited {
        remove_last(self.equipment(), |item| item.name == name)
    }

    pub(crate) fn take_talent(&mut self, name: &str) -> Edited {
        let id = self.defs.names.talents.find(name).ok_or(Refusal::UnknownName)?;
        let (ranks, taken) = (self.defs.talents[id].ranks as usize, self.talents());
        taken.push(name.into());
        let fits = taken.iter().filter(|other| *other == name).count() <= ranks;
        if fits { Ok(()) } else { Err(Refusal::TooMany) }
    }

    pub(crate) fn drop_talent(&mut self, name: &str) -> Edited {
        remove_last(self.talents(), |other| other == name)
    }

    pub(crate) fn learn(&mut self, id: AbilityId) -> Edited {
        check_value(self.defs.names.abilities.defines(id))?;
        let name = &self.defs.names.abilities[id];
        self.sheet.forgotten.retain(|other| other != name);
        if !self.kind.basics.abilities.contains(&id) && !self.sheet.learnt.contains(name) {
            self.sheet.learnt.push(name.clone());
        }
        Ok(())
    }

    pub(crate) fn forget(&mut self, id: AbilityId) -> Edited {
        check_value(self.defs.names.abilities.defines(id))?;
        let name = &self.defs.names.abilities[id];
        let was_learnt = remove_last(&mut self.sheet.learnt, |other| other == name).is_ok();
        if self.kind.basics.abilities.contains(&id) && !self.sheet.forgotten.contains(name) {
            self.sheet.forgotten.push(name.clone());
        } else if !was_learnt {
            return Err(Refusal::NotInLoadout);
        }
        Ok(())
    }

    fn equipment(&mut self) -> &mut Vec<Item> {
        self.sheet.equipment.get_or_insert_with(|| self.kind.usual_equipment(&self.defs.names))
    }

    fn talents(&mut self) -> &mut Vec<String> {
        self.sheet.talents.get_or_insert_with(|| self.kind.usual_talents(&self.defs.names))
    }

    /// Checks the sheet. A unit that has its kind's equipment and talents again goes back to sharing them.
    fn finish(self) -> Result<Sheet, Refusal> {
        let Self { defs, kind, mut sheet } = self;
        sheet.equipment.take_if(|worn| *worn == kind.usual_equipment(&defs.names));
        sheet.talents.take_if(|taken| *taken == kind.usual_talents(&defs.names));
        match sheet.longest_list() {
            ..=limits::SHEET_ENTRIES => {
                sheet.check().map(|()| sheet).map_err(|_| Refusal::BadValue)
            }
            _ => Err(Refusal::TooMany),
        }
    }
}

/// Sets or removes the value for `name`. The list stays sorted, so that equal sheets are alike.
fn set_entry<T>(list: &mut Vec<(String, T)>, name: &str, value: Option<T>) {
    list.retain(|entry| entry.0 != name);
    list.extend(value.map(|value| (name.into(), value)));
    list.sort_by(|a, b| a.0.cmp(&b.0));
}

fn remove_last<T>(list: &mut Vec<T>, is_it: impl Fn(&T) -> bool) -> Edited {
    list.iter().rposition(is_it).map(|place| drop(list.remove(place))).ok_or(Refusal::NotOwned)
}
