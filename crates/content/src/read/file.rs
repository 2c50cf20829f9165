//! Reads a whole content file, taking each section after those that it depends on.

use holdthreat_engine::Content;
use holdthreat_engine::defs::{BUILT_IN_STATS, Expr, Faction, Id, SCHOOL_STATS, analyse_kinds};

use super::abilities::RESOURCE_KEYS;
use super::arena::ARENA_KEYS;
use super::behaviours::BEHAVIOUR_KEYS;
use super::compound::{Anything, ByName, list};
use super::endless_zone::ZONE_KEYS;
use super::fight_setup::{ENCOUNTER_KEYS, FACTION_KEYS, RULES_KEYS};
use super::form::{Form, Keys, Reader, Record};
use super::modifiers::STAT_VALUE;
use super::numbers::{Place, SIGNED, Whole};
use super::sections::{self, Section, fill};
use super::teams::{Corners, TEAM_KEYS, Waypoints};
use super::units::{Draft, TEMPLATE_KEYS, UNIT_KEYS, complete};
use super::words::{PLACE, REGION, ROUTE, STAT, Text, VARIABLE};
use super::{layers, lints, names, placement, roles};
use crate::errors::{Error, Errors};
use crate::tree::Node;
use crate::{flatten, templates};

/// Content that is much like what is being compiled, such as the content that it is a variant of. What
/// the two have in common is kept in memory once, and the same level is not built twice.
#[derive(Clone, Copy)]
pub(crate) struct Base<'a> {
    pub(crate) content: &'a Content,
    /// Whether the new content takes the base's fingerprint, so that kinds can be shared even if it has
    /// other names. That is safe only if gambits never pass from one to the other, as between tests.
    pub(crate) lends_fingerprint: bool,
}

impl<'a> Base<'a> {
    pub(crate) fn new(content: &'a Content) -> Self {
        Self { content, lends_fingerprint: false }
    }
}

/// Compiles a parsed file into content. Includes, variants, settings and its map must already be merged in.
pub(crate) fn compile(tree: Node, base: Option<Base>) -> Result<Content, Errors> {
    let mut defs = read(tree, base)?.0.defs;
    base.iter().for_each(|base| defs.share_with(base.content.definitions()));
    Ok(Content::new(defs))
}

/// Finds the parts of a parsed file that do nothing. `None` if the file has errors.
pub(crate) fn warnings(tree: Node, base: &Content) -> Option<Errors> {
    let (reader, tree) = read(tree, Some(Base::new(base))).ok()?;
    Some(lints::check(&reader, &tree))
}

/// Reads a file's definitions. Also returns its tree, with the templates expanded.
fn read(mut tree: Node, base: Option<Base>) -> Result<(Reader, Node), Errors> {
    let mut reader = Reader { base: base.map(|base| base.content.clone()), ..Reader::default() };
    let defined = tree.take("defined");
    reader.defs.source.push(&flatten::document(&tree));
    templates::expand(&mut tree, None, &mut reader.errors);
    let Some(names) = names::collect(&tree, &mut reader.errors) else { return Err(reader.errors) };
    reader.defs.fingerprint = match base {
        Some(Base { content, lends_fingerprint: true }) => content.definitions().fingerprint,
        _ => names.fingerprint(),
    };
    reader.defs.names = names;
    reader.defs.effects.push(Vec::new());
    reader.defs.default_gambits = Some(roles::default_gambits);
    FILE.read(&mut reader, &tree);
    let mut bases = None;
    for layer in defined.iter().flat_map(Node::items) {
        std::mem::take(&mut reader.errors).or(())?;
        match layer.get("toml").and_then(Node::text) {
            Some(text) => layers::add(&mut reader, text, &mut bases),
            None => reader
                .errors
                .push(Error::at(&layer.span, "expected `toml`, with a definition as text")),
        }
    }
    std::mem::take(&mut reader.errors).or(())?;
    analyse_kinds(&mut reader.defs);
    Ok((reader, tree))
}

pub(crate) const FILE: Record<()> = Record::new("file", "a content file", |keys, ()| {
    keys.declare("format", Whole(1, 1), "The version of the file format. Unless set, 1.");
    keys.declare(
        "include",
        list(Text),
        "Other content files and spreadsheets to build on: paths relative to this file, folders, glob patterns such as \
         `spells/*.toml`, or the names of bundled files. Tables are merged, and this file's values override theirs.",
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
        fill(&mut defs.places, &defs.names.places, places.into_iter().flatten());
    }
    let regions = keys.get(
        "regions",
        ByName(REGION, Corners),
        "Named polygons, each a list of its corners: for a team's `territory`, or for members to spawn in.",
    );
    let routes = keys.get(
        "routes",
        ByName(ROUTE, Waypoints),
        "Named lists of waypoints, for a team's `route`.",
    );
    if let Some(reader) = keys.reader() {
        reader.regions = regions.into_iter().flatten().collect();
        reader.routes = routes.into_iter().flatten().collect();
    }
    let encounter =
        keys.get("encounter", ENCOUNTER_KEYS, "How the fight starts and ends.").unwrap_or_default();
    let zone = keys
        .get("zone", ZONE_KEYS, "How `serve --world` runs the encounter, as an endless zone.")
        .unwrap_or_default();
    let arena = keys
        .get(
            "arena",
            ARENA_KEYS,
            "The level: its bounds or its map, and its walls, pillars, pits and doors.",
        )
        .unwrap_or_default();
    let arena = keys.reader().map(|reader| arena.build(reader)).unwrap_or_default();
    let factions = keys.get(
        "factions",
        Section(FACTION_KEYS, |names| &names.factions),
        "The factions, each with its enemies and friends.",
    );
    let types = keys.get(
        "creature_types",
        Section(FACTION_KEYS, |names| &names.factions),
        "Creature types, such as undead. Their relations apply between units whose \
         factions are neutral to each other.",
    );
    let behaviours = keys.get(
        "behaviours",
        Section(BEHAVIOUR_KEYS, |names| &names.behaviours),
        "Named sets of open-world AI settings, such as aggro radius and leash. \
         `aggressive`, `defensive` and `timid` are built in.",
    );
    let resources = keys.get(
        "resources",
        Section(RESOURCE_KEYS, |names| &names.resources),
        "The resources that abilities can cost. `mana`, `energy` and `rage` are built in.",
    );
    let variables = keys.get(
        "variables",
        ByName(VARIABLE, SIGNED),
        "Declares numbers that your game sets and formulas read, each with its initial \
         value.",
    );
    if let Some(Reader { defs, .. }) = keys.reader() {
        (defs.encounter, defs.zone, defs.arena) = (encounter, zone, arena);
        // A gap counts as a creature type, which relates to nothing and is no team's faction.
        let as_type = |faction| Faction { is_type: true, ..faction };
        defs.factions = defs.names.factions.iter().map(|_| as_type(Faction::default())).collect();
        let types = types.into_iter().flatten().map(|(id, kind)| (id, as_type(kind)));
        fill(&mut defs.factions, &defs.names.factions, factions.into_iter().flatten().chain(types));
        fill(&mut defs.behaviours, &defs.names.behaviours, behaviours.into_iter().flatten());
        fill(&mut defs.resources, &defs.names.resources, resources.into_iter().flatten());
        fill(&mut defs.variables, &defs.names.variables, variables.into_iter().flatten());
        fill(&mut defs.teams, &defs.names.teams, []);
    }
    sections::definable(keys);
    units(keys);
    let rosters = keys.get(
        "teams",
        Section(TEAM_KEYS, |names| &names.teams),
        "The groups of units that are placed at the start: parties, packs and patrols.",
    );
    let span = keys.node("teams").map(|node| node.span.clone());
    let names_party = keys.node("encounter").is_some_and(|it| it.get("party").is_some());
    if let Some(((rosters, span), reader)) = rosters.zip(span).zip(keys.reader()) {
        if let Some(first) = rosters.first().filter(|_| !names_party) {
            reader.defs.encounter.party = first.0;
        }
        placement::place(reader, rosters, &span);
    }
    keys.declare(
        "variants",
        ByName(Text, VARIANT),
        "Named sets of overrides, which `--variant` applies.",
    );
    keys.declare(
        "ids",
        ByName(Text, Anything),
        "Written by a reload, and not by hand: the names that keep their ids.",
    );
    keys.declare(
        "defined",
        Anything,
        "Written by a world, and not by hand: what its game has defined at run time.",
    );
});

fn units(keys: &mut Keys) {
    let attributes = keys.get(
        "attributes",
        ByName(STAT, STAT_VALUE),
        "Declares custom attributes, such as strength, each with its default value.",
    );
    keys.get(
        "templates",
        Section(TEMPLATE_KEYS, |names| &names.kinds),
        "Partial units, such as races and classes, that a unit inherits from with `like`.",
    );
    let written = keys.get(
        "units",
        Section(UNIT_KEYS, |names| &names.kinds),
        "The kinds of unit (archetypes): heroes, monsters and summons.",
    );
    let entries = keys.node("units").map_or(&[][..], Node::entries);
    let spans: Vec<_> =
        entries.iter().map(|entry| (entry.key.clone(), entry.span.clone())).collect();
    let Some(reader) = keys.reader() else { return };
    let names = &reader.defs.names;
    let of_schools = names.schools.iter().flat_map(|_| SCHOOL_STATS.map(|stat| stat.1));
    let mut stats: Vec<_> =
        BUILT_IN_STATS.iter().map(|stat| stat.1).chain(of_schools).map(Expr::Number).collect();
    stats.resize(names.stats.len(), Expr::Number(0.0));
    attributes.into_iter().flatten().for_each(|(stat, value)| stats[stat.index()] = value);
    let mut drafts: Vec<_> = names.kinds.ids().map(|_| Draft::default()).collect();
    written.into_iter().flatten().for_each(|(id, draft)| drafts[id.index()] = draft);
    let (kinds, melee_ranges): (Vec<_>, Vec<_>) =
        drafts.into_iter().map(|draft| draft.into_kind(&stats)).unzip();
    reader.defs.kinds = kinds.into_iter().collect();
    for (id, melee_range) in reader.defs.kinds.ids().zip(melee_ranges) {
        let Some(stat) = complete(&mut reader.defs, id, melee_range) else { continue };
        let (unit, stat) = (&reader.defs.names.kinds[id], &reader.defs.names.stats[stat]);
        if let Some((_, span)) = spans.iter().find(|it| it.0 == *unit) {
            let error = Error::at(span, format!("the `{stat}` of `{unit}` depends on itself"));
            let help = "statistics cannot feed each other in a cycle; to scale one, use `multiply`";
            reader.errors.push(error.with_help(help));
        }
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
