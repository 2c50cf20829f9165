//! Reads a whole content file, taking each section after those that it depends on.

use holdthreat_engine::defs::{
    BUILT_IN_STATS, Faction, Id, List, SCHOOL_STATS, analyse_effects, analyse_kinds,
};
use holdthreat_engine::{Content, Point};
use serde_json::Value as Json;

use super::abilities::{ABILITY_KEYS, RESOURCE_KEYS};
use super::auras::{AURA_KEYS, EQUIPMENT_KEYS, Equipment};
use super::behaviours::BEHAVIOUR_KEYS;
use super::compound::{Anything, ByName, list};
use super::fight_setup::{ARENA_KEYS, ENCOUNTER_KEYS, FACTION_KEYS, RULES_KEYS, TEAM_KEYS};
use super::form::{Form, Keys, Reader, Record, Schemas};
use super::numbers::{Place, SIGNED, Whole};
use super::units::{Draft, TEMPLATE_KEYS, UNIT_KEYS};
use super::words::{PLACE, STAT, Text, VARIABLE};
use super::{lints, names, placement};
use crate::errors::{Error, Errors};
use crate::tree::{Node, Value};
use crate::{flatten, templates};

/// Compiles a parsed file into content. Includes, variants and settings must already be merged in.
pub(crate) fn compile(tree: Node) -> Result<Content, Errors> {
    read(tree).map(|(reader, _)| Content::new(reader.defs))
}

/// Finds the parts of a parsed file that do nothing. A file with errors has no warnings.
pub(crate) fn warnings(tree: Node) -> Errors {
    read(tree).map(|(reader, tree)| lints::check(&reader, &tree)).unwrap_or_default()
}

/// Reads a file's definitions. Also returns its tree, with the templates expanded.
fn read(mut tree: Node) -> Result<(Reader, Node), Errors> {
    let mut reader = Reader::default();
    reader.defs.source = flatten::document(&tree);
    templates::expand(&mut tree, &mut reader.errors);
    let Some(names) = names::collect(&tree, &mut reader.errors) else { return Err(reader.errors) };
    reader.defs.fingerprint = names.fingerprint();
    reader.defs.names = names;
    reader.defs.effects.push(Vec::new());
    FILE.read(&mut reader, &tree);
    std::mem::take(&mut reader.errors).or(())?;
    analyse_kinds(&mut reader.defs);
    Ok((reader, tree))
}

pub(crate) const FILE: Record<()> = Record::new("file", "a content file", |keys, ()| {
    keys.declare("format", Whole(1, 1), "The version of the file format. Unless set, 1.");
    keys.declare(
        "include",
        list(Text),
        "Other content files to build on: paths relative to this file, or the names of \
         bundled ones. Tables are merged, and this file's values override theirs.",
    );
    let rules = keys.get(
        "rules",
        RULES_KEYS,
        "The combat settings that apply to every unit, such as the global cooldown.",
    );
    if let Some((rules, reader)) = rules.zip(keys.reader()) {
        reader.defs.rules = rules;
    }
    let places = keys.get(
        "places",
        ByName(PLACE, Place),
        "Named points, such as `north = [0, 20]`. Any key that takes a point takes such a name.",
    );
    if let Some(Reader { defs, .. }) = keys.reader() {
        defs.places = defs.names.places.iter().map(|_| Point::default()).collect();
        places.into_iter().flatten().for_each(|(id, point)| defs.places[id] = point);
    }
    let encounter =
        keys.get("encounter", ENCOUNTER_KEYS, "How the fight starts and ends.").unwrap_or_default();
    let arena = keys
        .get("arena", ARENA_KEYS, "The level: its bounds, walls, pillars and pits.")
        .unwrap_or_default();
    let factions: Vec<_> = keys
        .get("factions", Section(FACTION_KEYS), "The factions, each with its enemies and friends.")
        .unwrap_or_default();
    let types = keys.get(
        "creature_types",
        Section(FACTION_KEYS),
        "Creature types, such as undead. Their relations apply between units whose \
         factions are neutral to each other.",
    );
    let factions = factions
        .into_iter()
        .chain(types.into_iter().flatten().map(|kind| Faction { is_type: true, ..kind }))
        .collect();
    let behaviours = section(
        keys,
        "behaviours",
        BEHAVIOUR_KEYS,
        "Named sets of open-world AI settings, such as aggro radius and leash. \
         `aggressive`, `defensive` and `timid` are built in.",
    );
    let resources = section(
        keys,
        "resources",
        RESOURCE_KEYS,
        "The resources that abilities can cost. `mana`, `energy` and `rage` are built in.",
    );
    let variables = keys.get(
        "variables",
        ByName(VARIABLE, SIGNED),
        "Declares numbers that your game sets and formulas read, each with its initial \
         value.",
    );
    if let Some(Reader { defs, .. }) = keys.reader() {
        defs.variables = defs.names.variables.iter().map(|_| 0.0).collect();
        variables.into_iter().flatten().for_each(|(id, value)| defs.variables[id] = value);
    }
    let auras =
        section(keys, "auras", AURA_KEYS, "Buffs, debuffs, DoTs, shields and crowd control.");
    if let Some(Reader { defs, .. }) = keys.reader() {
        (defs.encounter, defs.arena, defs.factions) = (encounter, arena, factions);
        (defs.behaviours, defs.resources, defs.auras) = (behaviours, resources, auras);
        analyse_effects(defs);
    }
    let abilities =
        section(keys, "abilities", ABILITY_KEYS, "The spells and attacks that units can use.");
    if let Some(reader) = keys.reader() {
        reader.defs.abilities = abilities;
        analyse_effects(&mut reader.defs);
    }
    units(keys);
    let rosters = keys.get(
        "teams",
        Section(TEAM_KEYS),
        "The groups of units that are placed at the start: parties, packs and patrols.",
    );
    let span = keys.node("teams").map(|node| node.span.clone());
    if let Some(((rosters, span), reader)) = rosters.zip(span).zip(keys.reader()) {
        placement::place(reader, rosters, &span);
    }
    keys.declare(
        "variants",
        ByName(Text, VARIANT),
        "Named sets of overrides, which `--variant` applies.",
    );
});

fn units(keys: &mut Keys) {
    let attributes = keys.get(
        "attributes",
        ByName(STAT, SIGNED),
        "Declares custom attributes, such as strength, each with its default value.",
    );
    let equipment = keys
        .get("equipment", ByName(Text, EQUIPMENT_KEYS), "The items that units can equip.")
        .unwrap_or_default();
    keys.get(
        "templates",
        Section(TEMPLATE_KEYS),
        "Partial units, such as races and classes, that a unit inherits from with `like`.",
    );
    let drafts = keys
        .get(
            "units",
            Section(UNIT_KEYS),
            "The kinds of unit (archetypes): heroes, monsters and summons.",
        )
        .unwrap_or_default();
    let Some(reader) = keys.reader() else { return };
    let of_schools = reader.defs.names.schools.iter().flat_map(|_| SCHOOL_STATS.map(|stat| stat.1));
    let mut stats: Vec<f64> = BUILT_IN_STATS.iter().map(|stat| stat.1).chain(of_schools).collect();
    stats.resize(reader.defs.names.stats.len(), 0.0);
    attributes.into_iter().flatten().for_each(|(stat, value)| stats[stat.index()] = value);
    for draft in drafts {
        let find_equipment = find_equipment(reader, &draft, &equipment);
        let kind = draft.finish(&reader.defs, &stats, find_equipment.into_iter());
        reader.defs.kinds.push(kind);
    }
}

/// Looks up the equipment that a unit names, and reports any name that does not exist.
fn find_equipment<'a>(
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

/// Reads a table of named definitions. An invalid entry becomes a default value instead of being
/// skipped, so that the ids of later entries still match their names.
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

/// A variant as read from the file, before its overrides are applied.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overlay {
    pub(crate) about: String,
    pub(crate) with: Vec<Node>,
    pub(crate) set: Option<Node>,
}

pub(crate) const VARIANT: Record<Overlay> = Record::new("variant", "a variant", |keys, variant| {
    keys.set("about", &mut variant.about, Text, "A one-line description of the variant.");
    keys.set(
        "with",
        &mut variant.with,
        list(Anything),
        "The names of earlier variants to apply first.",
    );
    keys.get(
        "set",
        ByName(Text, Anything),
        "The values to override, by path, as in `\"units.boss.health\" = 500`. In a path, \
         `*` matches every entry, and list indices start at 0.",
    );
    variant.set = keys.node("set").cloned();
});
