//! The first pass over a file: collects every name, so that definitions can refer to each other in
//! any order.

use holdthreat_engine::defs::{BUILT_IN_STATS, Id, List, Names, SCHOOL_STATS, StatId};

use crate::errors::{Error, Errors};
use crate::language::RESERVED;
use crate::limits;
use crate::source::Span;
use crate::tree::Node;

const SCHOOLS: [&str; 7] = ["physical", "arcane", "fire", "frost", "holy", "nature", "shadow"];

/// A name, and where it was written.
type SpannedName<'a> = (&'a str, &'a Span);

/// Collects all the names in `tree`. `None` if reading cannot continue, because a list is over its
/// limit or a creature type has a faction's name.
pub(crate) fn collect(tree: &Node, errors: &mut Errors) -> Option<Names> {
    let section = |name: &str| tree.get(name).map_or(&[][..], Node::entries);
    let declared = |name: &str| section(name).iter().map(|entry| (entry.key.as_str(), &entry.span));
    let values = |name: &str, key: &'static str| {
        section(name).iter().filter_map(move |entry| entry.node.get(key))
    };
    fn texts(node: &Node) -> impl Iterator<Item = SpannedName<'_>> {
        node.items().iter().filter_map(|item| Some((item.text()?, &item.span)))
    }

    let mut names =
        Names { schools: SCHOOLS.map(String::from).into_iter().collect(), ..Names::default() };
    let mut collector = NameCollector { errors, fits: true };
    collector.add(&mut names.abilities, declared("abilities"), "abilities", limits::ENTRIES);
    collector.add(&mut names.auras, declared("auras"), "auras", limits::ENTRIES);
    collector.add(&mut names.kinds, declared("units"), "kinds of unit", limits::ENTRIES);
    collector.add(&mut names.teams, declared("teams"), "teams", limits::TEAMS);
    collector.add(&mut names.factions, declared("factions"), "factions", limits::TEAMS);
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
        declared("creature_types"),
        "factions and creature types",
        limits::TEAMS,
    );
    collector.add(&mut names.behaviours, declared("behaviours"), "behaviours", limits::TEAMS);
    collector.add(&mut names.resources, declared("resources"), "resources", limits::ITEMS);
    let rule = |key| tree.get("rules").and_then(|rules| rules.get(key));
    collector.add(
        &mut names.aura_types,
        values("auras", "type").chain(rule("aura_types")).flat_map(texts),
        "types of aura",
        limits::ITEMS,
    );
    let phases = values("units", "phases").chain(values("templates", "phases"));
    collector.add(&mut names.phases, phases.flat_map(texts), "phases", limits::ENTRIES);
    let groups = values("abilities", "shared_cooldown").flat_map(Node::entries);
    collector.add(
        &mut names.groups,
        groups.map(|entry| (entry.key.as_str(), &entry.span)),
        "shared cooldowns",
        limits::ENTRIES,
    );

    collector.add(
        &mut names.schools,
        rule("schools").into_iter().flat_map(texts),
        "schools",
        limits::SCHOOLS,
    );

    let of_schools = names
        .schools
        .iter()
        .flat_map(|school| SCHOOL_STATS.map(|(suffix, _)| format!("{school}_{suffix}")));
    names.stats = BUILT_IN_STATS.iter().map(|stat| stat.0.to_string()).chain(of_schools).collect();
    let is_taken = |name: &str| RESERVED.contains(&name) || names.stats.find(name).is_some();
    let clashes = declared("attributes")
        .filter(|(name, _)| is_taken(name) || names.resources.find(name).is_some());
    for (name, span) in clashes.chain(declared("resources").filter(|(name, _)| is_taken(name))) {
        collector
            .errors
            .push(Error::at(span, format!("`{name}` already means something in formulas")));
    }
    let mut attributes = List::<StatId, String>::default();
    collector.add(&mut attributes, declared("attributes"), "attributes", limits::ITEMS);
    for name in attributes.iter() {
        if names.stats.find(name).is_none() {
            names.stats.push(name.clone());
        }
    }
    let is_taken = |name: &str| {
        let resource = name.strip_prefix("max_").unwrap_or(name);
        RESERVED.contains(&name)
            || names.stats.find(name).is_some()
            || names.resources.find(resource).is_some()
    };
    for (name, span) in declared("variables").filter(|(name, _)| is_taken(name)) {
        collector
            .errors
            .push(Error::at(span, format!("`{name}` already means something in formulas")));
    }
    collector.add(&mut names.variables, declared("variables"), "variables", limits::ITEMS);
    let host_effects = rule("host_effects").into_iter().flat_map(texts);
    collector.add(&mut names.host_effects, host_effects, "host effects", limits::ITEMS);
    collector.add(&mut names.places, declared("places"), "places", limits::ENTRIES);
    let groups =
        values("teams", "plan").filter_map(|plan| plan.get("groups")).flat_map(Node::entries);
    let groups = groups.map(|entry| (entry.key.as_str(), &entry.span));
    collector.add(&mut names.raid_groups, groups, "groups", limits::ITEMS);
    collector.fits.then_some(names)
}

/// Adds names to lists, validating each and enforcing the list's limit.
struct NameCollector<'a> {
    errors: &'a mut Errors,
    fits: bool,
}

impl NameCollector<'_> {
    fn add<'n, I: Id>(
        &mut self,
        list: &mut List<I, String>,
        found: impl Iterator<Item = SpannedName<'n>>,
        nouns: &str,
        limit: usize,
    ) {
        for (name, span) in found {
            if list.find(name).is_some() {
                continue;
            } else if list.len() == limit {
                self.errors
                    .push(Error::at(span, format!("this is over the limit of {limit} {nouns}")));
                self.fits = false;
                return;
            }
            check(name, span).unwrap_or_else(|error| self.errors.push(error));
            list.push(name.into());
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
