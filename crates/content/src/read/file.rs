//! A whole content file, read section by section in the order of what depends on what.

use holdthreat_engine::Content;
use holdthreat_engine::defs::{BUILT_IN_STATS, Faction, Id, List, SCHOOL_STATS, analyse_effects};
use serde_json::Value as Json;

use super::abilities::{ABILITY_KEYS, RESOURCE_KEYS};
use super::auras::{AURA_KEYS, EQUIPMENT_KEYS, Equipment};
use super::behaviours::BEHAVIOUR_KEYS;
use super::compound::{Anything, ByName, list};
use super::form::{Form, Keys, Reader, Record, Schemas};
use super::numbers::{SIGNED, Whole};
use super::setting::{ARENA_KEYS, ENCOUNTER_KEYS, FACTION_KEYS, RULES_KEYS, TEAM_KEYS};
use super::units::{Draft, TEMPLATE_KEYS, UNIT_KEYS};
use super::words::{STAT, Text, VARIABLE};
use super::{names, placement};
use crate::errors::{Error, Errors};
use crate::tree::{Node, Value};
use crate::{flatten, templates};

/// Compiles a tree, once every setting has been laid over it.
pub(crate) fn compile(mut tree: Node) -> Result<Content, Errors> {
    let mut reader = Reader::default();
    reader.defs.source = flatten::document(&tree);
    templates::expand(&mut tree, &mut reader.errors);
    let Some(names) = names::collect(&tree, &mut reader.errors) else { return Err(reader.errors) };
    reader.defs.fingerprint = names.fingerprint();
    reader.defs.names = names;
    reader.defs.effects.push(Vec::new());
    FILE.read(&mut reader, &tree);
    let Reader { defs, errors, .. } = reader;
    errors.or(Content::new(defs))
}

pub(crate) const FILE: Record<()> = Record::new("file", "a content file", |keys, ()| {
    keys.mention(
        "format",
        Whole(1, 1),
        "The version of the file format. A file that does not say is of format 1.",
    );
    keys.mention("include", list(Text), "Files to start from: paths beside this one, or the bare names of bundled ones. Tables merge, and this file wins.");
    let rules = keys.get("rules", RULES_KEYS, "The rules that hold for everyone.");
    if let Some((rules, reader)) = rules.zip(keys.reader()) {
        reader.defs.rules = rules;
    }
    let encounter =
        keys.get("encounter", ENCOUNTER_KEYS, "How the fight starts and ends.").unwrap_or_default();
    let arena = keys.get("arena", ARENA_KEYS, "The ground.").unwrap_or_default();
    let factions: Vec<_> =
        keys.get("factions", Section(FACTION_KEYS), "The sides.").unwrap_or_default();
    let types = keys.get(
        "creature_types",
        Section(FACTION_KEYS),
        "Kinds of creature. Their relations count between units whose factions are neutral.",
    );
    let factions = factions
        .into_iter()
        .chain(types.into_iter().flatten().map(|kind| Faction { is_type: true, ..kind }))
        .collect();
    let behaviours = section(
        keys,
        "behaviours",
        BEHAVIOUR_KEYS,
        "Habits for the open world. `aggressive`, `defensive` and `timid` are there already.",
    );
    let resources = section(
        keys,
        "resources",
        RESOURCE_KEYS,
        "What abilities cost. `mana`, `energy` and `rage` are there already.",
    );
    let variables = keys.get(
        "variables",
        ByName(VARIABLE, SIGNED),
        "Declares numbers that a game sets and formulas read, each with its value until then.",
    );
    if let Some(Reader { defs, .. }) = keys.reader() {
        defs.variables = defs.names.variables.iter().map(|_| 0.0).collect();
        variables.into_iter().flatten().for_each(|(id, value)| defs.variables[id] = value);
    }
    let auras = section(keys, "auras", AURA_KEYS, "Lasting effects.");
    if let Some(Reader { defs, .. }) = keys.reader() {
        (defs.encounter, defs.arena, defs.factions) = (encounter, arena, factions);
        (defs.behaviours, defs.resources, defs.auras) = (behaviours, resources, auras);
        analyse_effects(defs);
    }
    let abilities = section(keys, "abilities", ABILITY_KEYS, "What units can do.");
    if let Some(reader) = keys.reader() {
        reader.defs.abilities = abilities;
        analyse_effects(&mut reader.defs);
    }
    units(keys);
    let rosters = keys.get("teams", Section(TEAM_KEYS), "Who is there at the start.");
    let span = keys.node("teams").map(|node| node.span.clone());
    if let Some(((rosters, span), reader)) = rosters.zip(span).zip(keys.reader()) {
        placement::place(reader, rosters, &span);
    }
    keys.mention("variants", ByName(Text, VARIANT), "Named sets of changes, for `--variant`.");
});

fn units(keys: &mut Keys) {
    let attributes = keys.get(
        "attributes",
        ByName(STAT, SIGNED),
        "Declares named attributes, each with the value of a unit that does not set it.",
    );
    let equipment = keys
        .get("equipment", ByName(Text, EQUIPMENT_KEYS), "What units can wear and carry.")
        .unwrap_or_default();
    keys.get(
        "templates",
        Section(TEMPLATE_KEYS),
        "Parts of units, such as races and classes, for `like`.",
    );
    let drafts = keys.get("units", Section(UNIT_KEYS), "The kinds of unit.").unwrap_or_default();
    let Some(reader) = keys.reader() else { return };
    let of_schools = reader.defs.names.schools.iter().flat_map(|_| SCHOOL_STATS.map(|stat| stat.1));
    let mut stats: Vec<f64> = BUILT_IN_STATS.iter().map(|stat| stat.1).chain(of_schools).collect();
    stats.resize(reader.defs.names.stats.len(), 0.0);
    attributes.into_iter().flatten().for_each(|(stat, value)| stats[stat.index()] = value);
    for draft in drafts {
        let worn = worn(reader, &draft, &equipment);
        let kind = draft.finish(&reader.defs, &stats, worn.into_iter());
        reader.defs.kinds.push(kind);
    }
}

fn worn<'a>(
    reader: &mut Reader,
    draft: &Draft,
    all: &'a [(String, Equipment)],
) -> Vec<&'a Equipment> {
    let find = |node: &Node| {
        let name = Text.read(reader, node)?;
        all.iter().find(|item| item.0 == name).map(|item| &item.1).or_else(|| {
            let error = Error::at(&node.span, format!("there is no equipment `{name}`"));
            reader.fail(error.suggesting(&name, all.iter().map(|item| item.0.as_str())))
        })
    };
    draft.equipment.iter().filter_map(find).collect()
}

fn section<I: Id, T: Default>(
    keys: &mut Keys,
    key: &'static str,
    record: Record<T>,
    about: &str,
) -> List<I, T> {
    keys.get(key, Section(record), about).into_iter().flatten().collect()
}

/// A table of named definitions. A faulty one keeps its place, so that ids stay in step with names.
struct Section<T>(Record<T>);

impl<T: Default> Form for Section<T> {
    type Value = Vec<T>;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Vec<T>> {
        let Value::Table(entries) = &node.value else {
            return reader.expected(node, "a table of named entries");
        };
        Some(
            entries
                .iter()
                .map(|entry| self.0.read(reader, &entry.node).unwrap_or_default())
                .collect(),
        )
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        ByName(Text, Record::new(self.0.name, self.0.about, self.0.keys)).schema(schemas)
    }
}

/// A variant as it is written.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overlay {
    pub(crate) about: String,
    pub(crate) with: Vec<Node>,
    pub(crate) set: Option<Node>,
}

pub(crate) const VARIANT: Record<Overlay> = Record::new("variant", "a variant", |keys, variant| {
    keys.set("about", &mut variant.about, Text, "What it changes, in a line.");
    keys.set(
        "with",
        &mut variant.with,
        list(Anything),
        "The names of earlier variants to apply first.",
    );
    keys.get("set", ByName(Text, Anything), "Values by path, as in `\"units.boss.health\" = 500`. `*` stands for every entry, and lists count from 0.");
    variant.set = keys.node("set").cloned();
});
