//! Reads tables of named definitions, and stores each definition under its id.

use std::ops::IndexMut;

use holdthreat_engine::defs::{Id, NameList, Names, analyse_effects};
use serde_json::Value as Json;

use super::abilities::ABILITY_KEYS;
use super::auras::AURA_KEYS;
use super::compound::ByName;
use super::equipment::{EQUIPMENT_KEYS, TALENT_KEYS};
use super::form::{Form, Keys, Reader, Record, Schemas};
use super::words::Text;
use crate::tree::{Node, Value};

/// A table of named definitions, and the list that has their names. Each is read with its id.
pub(crate) struct Section<I, T>(pub(crate) Record<T>, pub(crate) fn(&Names) -> &NameList<I>);

impl<I: Id, T: Default> Form for Section<I, T> {
    type Value = Vec<(I, T)>;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Self::Value> {
        let Value::Table(entries) = &node.value else {
            return reader.expected(node, "a table of named entries");
        };
        let names = self.1(&reader.defs.names);
        let ids: Vec<_> = entries.iter().map(|entry| names.find(&entry.key)).collect();
        let values =
            entries.iter().map(|entry| self.0.read(reader, &entry.node).unwrap_or_default());
        Some(values.zip(ids).filter_map(|(value, id)| Some((id?, value))).collect())
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        ByName(Text, Record::new(self.0.name, self.0.about, self.0.keys)).schema(schemas)
    }
}

/// Stores `entries` in `list`, which grows to one definition for each of `names`. A name with no
/// valid entry gets a default, so that every id can be looked up.
pub(crate) fn fill<I: Id, T: Default>(
    list: &mut impl ById<I, T>,
    names: &NameList<I>,
    entries: impl IntoIterator<Item = (I, T)>,
) {
    names.ids().for_each(|id| list.reserve(id));
    entries.into_iter().for_each(|(id, value)| list[id] = value);
}

/// A list of definitions that [`fill`] can grow.
pub(crate) trait ById<I, T>: IndexMut<I, Output = T> {
    /// Appends a default, unless the list has `id` already.
    fn reserve(&mut self, id: I);
}

macro_rules! by_id {
    ($($list:ident),*) => {$(
        impl<I: Id, T: Clone + Default> ById<I, T> for holdthreat_engine::defs::$list<I, T> {
            fn reserve(&mut self, id: I) {
                if !self.has(id) {
                    self.push(T::default());
                }
            }
        }
    )*};
}

by_id!(List, SharedList);

/// Reads the sections that a game can also add to at run time.
pub(crate) fn definable(keys: &mut Keys) {
    let auras = keys.get(
        "auras",
        Section(AURA_KEYS, |names| &names.auras),
        "Buffs, debuffs, DoTs, shields and crowd control.",
    );
    if let Some(Reader { defs, .. }) = keys.reader() {
        fill(&mut defs.auras, &defs.names.auras, auras.into_iter().flatten());
        analyse_effects(defs);
    }
    let abilities = keys.get(
        "abilities",
        Section(ABILITY_KEYS, |names| &names.abilities),
        "The spells and attacks that units can use.",
    );
    if let Some(Reader { defs, .. }) = keys.reader() {
        fill(&mut defs.abilities, &defs.names.abilities, abilities.into_iter().flatten());
        analyse_effects(defs);
    }
    let equipment = keys.get(
        "equipment",
        Section(EQUIPMENT_KEYS, |names| &names.equipment),
        "The items that units can equip.",
    );
    let talents = keys.get(
        "talents",
        Section(TALENT_KEYS, |names| &names.talents),
        "The talents that units can take.",
    );
    if let Some(Reader { defs, .. }) = keys.reader() {
        fill(&mut defs.equipment, &defs.names.equipment, equipment.into_iter().flatten());
        fill(&mut defs.talents, &defs.names.talents, talents.into_iter().flatten());
    }
}
