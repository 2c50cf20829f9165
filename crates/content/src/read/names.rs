//! The first pass over a file: collects every name, so that definitions can refer to each other in
//! any order.

use holdthreat_engine::defs::{BUILT_IN_STATS, Id, NameList, Names, SCHOOL_STATS, StatId};

use super::stable_ids::{self, Reserved};
use crate::errors::{Error, Errors};
use crate::language::RESERVED;
use crate::limits;
use crate::source::Span;
use crate::tree::{Entry, Node};

const SCHOOLS: [&str; 7] = ["physical", "arcane", "fire", "frost", "holy", "nature", "shadow"];

/// The built-in statistics whose names content may use for values of its own.
const UNRESERVED_STATS: [&str; 3] = ["parry", "block", "block_value"];
/// The list whose names may be any text, as no gambit ever quotes one.
const UNCHECKED: &str = "equipment";

/// A name, and where it was written.
type SpannedName<'a> = (&'a str, &'a Span);

fn section<'a>(tree: &'a Node, name: &str) -> &'a [Entry] {
    tree.get(name).map_or(&[], Node::entries)
}

fn keys(entries: &[Entry]) -> impl Iterator<Item = SpannedName<'_>> {
    entries.iter().map(|entry| (entry.key.as_str(), &entry.span))
}

/// The value of `key` in each entry of a section.
fn values<'a>(
    tree: &'a Node,
    name: &str,
    key: &'static str,
) -> impl Iterator<Item = &'a Node> + use<'a> {
    section(tree, name).iter().filter_map(move |entry| entry.node.get(key))
}

fn texts(node: &Node) -> impl Iterator<Item = SpannedName<'_>> {
    node.items().iter().filter_map(|item| Some((item.text()?, &item.span)))
}

/// Collects all the names in `tree`. `None` if reading cannot continue, because a list is over its
/// limit or a creature type has a faction's name.
pub(crate) fn collect(tree: &Node, errors: &mut Errors) -> Option<Names> {
    let declared = |name: &str| keys(section(tree, name));
    let rule = |key| tree.get("rules").and_then(|rules| rules.get(key)).into_iter().flat_map(texts);
    let mut names =
        Names { schools: SCHOOLS.map(String::from).into_iter().collect(), ..Names::default() };
    let mut collector = NameCollector { tree, errors, reserved: Reserved::new(), fits: true };
    collector.definable(&mut names);
    collector.add(&mut names.kinds, "units", declared("units"), "kinds of unit", limits::ENTRIES);
    collector.add(&mut names.teams, "teams", declared("teams"), "teams", limits::TEAMS);
    collector.add(
        &mut names.factions,
        "factions",
        declared("factions"),
        "factions",
        limits::FACTIONS,
    );
    for (name, span) in
        declared("creature_types").filter(|(name, _)| names.factions.find(name).is_some())
    {
        collector.errors.push(Error::at(
            span,
            format!("`{name}` is a faction too; a creature type needs a name of its own"),
        ));
        collector.fits = false;
    }
    collector.add(
        &mut names.factions,
        "factions",
        declared("creature_types"),
        "factions and creature types",
        limits::FACTIONS,
    );
    collector.add(
        &mut names.behaviours,
        "",
        declared("behaviours"),
        "behaviours",
        limits::BEHAVIOURS,
    );
    collector.add(
        &mut names.resources,
        "resources",
        declared("resources"),
        "resources",
        limits::ITEMS,
    );
    collector.add(&mut names.aura_types, "", rule("aura_types"), "types of aura", limits::ITEMS);
    let phases = values(tree, "units", "phases").chain(values(tree, "templates", "phases"));
    collector.add(&mut names.phases, "phases", phases.flat_map(texts), "phases", limits::ENTRIES);
    collector.add(&mut names.schools, "schools", rule("schools"), "schools", limits::SCHOOLS);
    collector.values_of_formulas(&mut names);
    collector.add(
        &mut names.host_effects,
        "host_effects",
        rule("host_effects"),
        "host effects",
        limits::ITEMS,
    );
    collector.add(&mut names.places, "", declared("places"), "places", limits::ENTRIES);
    collector.add(&mut names.regions, "", declared("regions"), "regions", limits::ENTRIES);
    collector.add(&mut names.routes, "", declared("routes"), "routes", limits::ENTRIES);
    let doors = tree.get("arena").map_or(&[][..], |arena| section(arena, "doors"));
    collector.add(&mut names.doors, "doors", keys(doors), "doors", limits::OBSTACLES);
    let groups = values(tree, "teams", "plan").filter_map(|plan| plan.get("groups"));
    collector.add(
        &mut names.raid_groups,
        "",
        groups.flat_map(|it| keys(it.entries())),
        "groups",
        limits::ITEMS,
    );
    collector.fits.then_some(Names { reserved: collector.reserved, ..names })
}

/// Adds the names of a layer of definitions. Returns whether they are all new, and within the limits.
pub(crate) fn extend(names: &mut Names, tree: &Node, errors: &mut Errors) -> bool {
    let mut collector =
        NameCollector { tree, errors, reserved: std::mem::take(&mut names.reserved), fits: true };
    let is_known = |key: &str, name: &str| match key {
        "abilities" => names.abilities.find(name).is_some(),
        "auras" => names.auras.find(name).is_some(),
        "equipment" => names.equipment.find(name).is_some(),
        _ => names.talents.find(name).is_some(),
    };
    for key in ["abilities", "auras", "equipment", "talents"] {
        for entry in section(tree, key).iter().filter(|entry| is_known(key, &entry.key)) {
            let error = Error::at(&entry.span, format!("`{}` is already defined", entry.key));
            collector
                .errors
                .push(error.with_help("choose a new name, or reload the content to change it"));
            collector.fits = false;
        }
    }
    collector.definable(names);
    names.reserved = collector.reserved;
    collector.fits
}

/// Adds names to lists, validating each and enforcing the list's limit.
struct NameCollector<'a> {
    tree: &'a Node,
    errors: &'a mut Errors,
    reserved: Reserved,
    fits: bool,
}

impl NameCollector<'_> {
    /// Adds the names that abilities, auras, equipment and talents bring.
    fn definable(&mut self, names: &mut Names) {
        let tree = self.tree;
        let declared = |name: &str| keys(section(tree, name));
        self.add(
            &mut names.abilities,
            "abilities",
            declared("abilities"),
            "abilities",
            limits::ENTRIES,
        );
        self.add(&mut names.auras, "auras", declared("auras"), "auras", limits::ENTRIES);
        self.add(
            &mut names.equipment,
            UNCHECKED,
            declared("equipment"),
            "pieces of equipment",
            limits::ENTRIES,
        );
        self.add(&mut names.talents, "", declared("talents"), "talents", limits::ENTRIES);
        let types = values(tree, "auras", "type").flat_map(texts);
        self.add(&mut names.aura_types, "", types, "types of aura", limits::ITEMS);
        let groups = values(tree, "auras", "group").chain(values(tree, "auras", "exclusive"));
        self.add(
            &mut names.aura_groups,
            "",
            groups.flat_map(texts),
            "groups of auras",
            limits::ENTRIES,
        );
        self.add(
            &mut names.tags,
            "",
            values(tree, "abilities", "tags").flat_map(texts),
            "tags",
            limits::ENTRIES,
        );
        let shared = values(tree, "abilities", "shared_cooldown").flat_map(|it| keys(it.entries()));
        self.add(&mut names.groups, "", shared, "shared cooldowns", limits::ENTRIES);
    }

    /// Adds the statistics and the variables, which share their names in formulas with the resources.
    fn values_of_formulas(&mut self, names: &mut Names) {
        let tree = self.tree;
        let declared = |name: &str| keys(section(tree, name));
        let is_declared = |name: &str| {
            ["attributes", "resources", "variables"]
                .iter()
                .any(|it| declared(it).any(|it| it.0 == name))
        };
        // Where content has its own value of one of these names, the engine's gets a name with spaces.
        let built_in = |name: &str, may_yield: bool| {
            if may_yield && is_declared(name) { format!("built-in {name}") } else { name.into() }
        };
        let of_school = |school: &String| {
            SCHOOL_STATS.map(|(suffix, _)| {
                if school.is_empty() { String::new() } else { format!("{school}_{suffix}") }
            })
        };
        let own =
            BUILT_IN_STATS.iter().map(|stat| built_in(stat.0, UNRESERVED_STATS.contains(&stat.0)));
        names.stats = own.chain(names.schools.iter().flat_map(of_school)).collect();

        let is_taken = |name: &str| RESERVED.contains(&name) || names.stats.find(name).is_some();
        let mut clashes: Vec<_> = declared("attributes")
            .filter(|(name, _)| is_taken(name) || names.resources.find(name).is_some())
            .chain(declared("resources").filter(|(name, _)| is_taken(name)))
            .collect();
        let mut attributes = NameList::<StatId>::default();
        self.add(&mut attributes, "", declared("attributes"), "attributes", limits::ITEMS);
        for name in attributes.iter() {
            if names.stats.find(name).is_none() {
                names.stats.push(name.clone());
            }
        }
        clashes.extend(declared("variables").filter(|(name, _)| {
            let resource = name.strip_prefix("max_").unwrap_or(name);
            RESERVED.contains(name)
                || names.stats.find(name).is_some()
                || names.resources.find(resource).is_some()
        }));
        for (name, span) in clashes {
            self.errors
                .push(Error::at(span, format!("`{name}` already means something in formulas")));
        }
        self.add(
            &mut names.variables,
            "variables",
            declared("variables"),
            "variables",
            limits::ITEMS,
        );
        for resource in names.resources.iter() {
            names.stats.push(if resource.is_empty() {
                String::new()
            } else {
                built_in(&format!("max_{resource}"), true)
            });
        }
    }

    /// Adds the names in `found` that `list` lacks. `key` is that of the list in `[ids]`, if it has one.
    fn add<'n, I: Id>(
        &mut self,
        list: &mut NameList<I>,
        key: &'static str,
        found: impl Iterator<Item = SpannedName<'n>>,
        nouns: &str,
        limit: usize,
    ) {
        stable_ids::reserve(list, &mut self.reserved, key, self.tree, self.errors);
        let too_many = |span| Error::at(span, format!("this is over the limit of {limit} {nouns}"));
        if list.len() > limit {
            self.errors.push(too_many(&self.tree.span));
            self.fits = false;
        }
        for (name, span) in found {
            if list.find(name).is_some() {
                continue;
            } else if list.len() >= limit && !stable_ids::is_reserved(&self.reserved, key, name) {
                self.errors.push(too_many(span));
                self.fits = false;
                return;
            } else if key != UNCHECKED {
                check(name, span).unwrap_or_else(|error| self.errors.push(error));
            }
            stable_ids::add(list, &mut self.reserved, key, name);
        }
    }
}

/// Checks that a name can be displayed, and can be quoted in a gambit.
pub(crate) fn check(name: &str, span: &Span) -> Result<(), Error> {
    let fits = (1..=limits::NAME).contains(&name.chars().count()) && name.trim() == name;
    if fits && !name.contains(char::is_control) && !(name.contains('"') && name.contains('\'')) {
        return Ok(());
    }
    let rule = format!(
        "a name has 1 to {} characters, with no control characters and no space at either end",
        limits::NAME
    );
    Err(Error::at(span, rule))
}
