//! Reads scenario tests: content, a script of commands and changes, and the expected results.
//!
//! These types are public only for the test runner. The file format is the stable interface.

mod arguments;
mod balance;
mod bounds;
mod events;
mod expectations;
mod model;
mod script;
mod unit_name;

use std::path::Path;

use holdthreat_engine::Content;
use holdthreat_engine::defs::Definitions;
pub use model::*;

use self::expectations::Expect;
use self::script::STEP;
use crate::errors::{Error, Errors};
use crate::include::{self, MergedFiles};
use crate::location::{Location, no_assets};
use crate::maps::Maps;
use crate::read::compound::{Anything, ByName, OneOrMany, list};
use crate::read::file::Base;
use crate::read::form::{Form, Reader, Record};
use crate::read::numbers::{TIME, Whole};
use crate::read::words::Text;
use crate::source::Span;
use crate::tree::{Entry, Node, Value};
use crate::{limits, variants};

/// A test's own keys. Any other key in a test is a section of content.
const OWN_KEYS: [&str; 8] = ["name", "seed", "until", "variant", "set", "each", "script", "expect"];

/// The values of a test's own keys.
#[derive(Default)]
pub(crate) struct TestSpec {
    seed: u32,
    until: Option<i64>,
    script: Vec<Step>,
    expectations: Vec<Expectation>,
}

pub(crate) const TEST: Record<TestSpec> = Record::new("test", "a test", |keys, spec| {
    keys.need(
        "name",
        &mut String::new(),
        Text,
        "The test's name, which should say what it checks.",
    );
    spec.seed = 1;
    keys.set(
        "seed",
        &mut spec.seed,
        Whole(0, u32::MAX),
        "The random seed. The same seed always gives the same fight.",
    );
    spec.until = keys.get(
        "until",
        TIME,
        "How long the test runs. Unless set, until 1 s after the last time that it mentions, or \
         to the end of the fight if it expects an `outcome` with no `at`.",
    );
    keys.declare("variant", Text, "A variant to apply, or several as `a+b`.");
    keys.declare(
        "set",
        ByName(Text, Anything),
        "Values to override for this test, by path, as in a variant's `set`.",
    );
    keys.declare(
        "each",
        ByName(Text, list(Anything)),
        "Like `set`, but with a list of values for each path. The test runs once for every \
         combination.",
    );
    keys.set(
        "script",
        &mut spec.script,
        OneOrMany(STEP, limits::ENTRIES),
        "The commands and changes to carry out, each at its own time.",
    );
    keys.need(
        "expect",
        &mut spec.expectations,
        OneOrMany(Expect, limits::ENTRIES),
        "The checks that must all hold for the test to pass.",
    );
    keys.ensure(!spec.expectations.is_empty(), "expect", "a test must expect something");
    let is_of_balance =
        spec.expectations.iter().any(|one| matches!(one.assertion, Assertion::Balance { .. }));
    for key in ["script", "until"] {
        keys.ensure(
            !is_of_balance || !keys.has(key),
            key,
            "fights that are counted play by themselves, to their end",
        );
    }
});

/// Loads the tests in a file. A content file with no tests gives an empty list.
pub fn open(path: &Path) -> Result<Vec<Scenario>, Errors> {
    let location = Location::Disk(path.into());
    load(
        &location,
        location
            .open(&mut no_assets, limits::FILE_BYTES)
            .map_err(|cause| Error::new(format!("cannot read {}: {cause}", path.display())))?,
    )
}

/// Loads the tests in some TOML text, which can include only bundled files.
pub fn from_toml(name: &str, text: &str) -> Result<Vec<Scenario>, Errors> {
    load(&Location::Memory, Span::whole(name, text))
}

fn load(location: &Location, file: Span) -> Result<Vec<Scenario>, Errors> {
    let mut errors = Errors::default();
    let Some(MergedFiles { mut tree, tests, files, .. }) =
        include::merge_includes(location, file, &mut no_assets, &mut errors)
    else {
        return Err(errors);
    };
    let variants = variants::read(tree.take("variants"), &mut errors);
    let Some(tests) = tests else {
        // Report stray test keys, so that a misspelt `[[test]]` is not taken for a file with no
        // tests.
        let strays = tree
            .entries()
            .iter()
            .filter(|entry| ["script", "expect", "tests"].contains(&entry.key.as_str()));
        strays.for_each(|entry| {
            errors.push(Error::at(&entry.span, format!("`{}` belongs under `[[test]]`", entry.key)))
        });
        return errors.or(Vec::new());
    };
    let (mut scenarios, maps) = (Vec::new(), Maps::new(&files));
    let mut file = TestFile { tree, variants, maps, first: None, unchanged: None };
    for test in tests.items() {
        for combination in
            combinations(test).map_err(|error| errors.push(error)).unwrap_or_default()
        {
            if errors.is_full() || scenarios.len() == limits::TESTS {
                errors.push(Error::at(
                    &test.span,
                    format!("a file can have at most {} tests", limits::TESTS),
                ));
                return Err(errors);
            }
            match scenario(&mut file, test, &combination) {
                Ok(scenario) => scenarios.push(scenario),
                Err(found) => errors.extend(found),
            }
        }
    }
    errors.or(scenarios)
}

/// Every combination of the values of a test's `each` settings.
fn combinations(test: &Node) -> Result<Vec<Vec<Entry>>, Error> {
    let mut all = vec![Vec::new()];
    for setting in test.get("each").map_or(&[][..], Node::entries) {
        let values = setting.node.items();
        if !(1..=limits::TESTS).contains(&(all.len() * values.len())) {
            return Err(Error::at(
                &setting.span,
                format!("`each` must make from 1 to {} combinations", limits::TESTS),
            ));
        }
        let with = |before: &Vec<Entry>, node: &Node| {
            [&before[..], &[Entry { node: node.clone(), ..setting.clone() }]].concat()
        };
        all = all
            .iter()
            .flat_map(|before| values.iter().map(move |node| with(before, node)))
            .collect();
    }
    Ok(all)
}

/// What the tests of one file have in common.
struct TestFile {
    tree: Node,
    variants: Vec<variants::Variant>,
    maps: Maps,
    /// The content of the first test, with which the others share memory.
    first: Option<Content>,
    /// The content of the tests that change nothing.
    unchanged: Option<Content>,
}

impl TestFile {
    /// Compiles the file's content, overridden by a test's `sections`, its variant, its `set` and one
    /// `combination` of its `each`, in that order.
    fn content(
        &mut self,
        test: &Node,
        sections: Node,
        combination: &[Entry],
    ) -> Result<Content, Errors> {
        let mut errors = Errors::default();
        let chosen = test.get("variant").map(|node| {
            let name = node.text().unwrap_or_default();
            variants::choose(
                &self.variants,
                &[name],
                |message| Error::at(&node.span, message),
                &mut errors,
            )
        });
        let settings = chosen.iter().flatten().flat_map(|variant| &variant.settings);
        let settings: Vec<_> = settings
            .chain(test.get("set").map_or(&[][..], Node::entries))
            .chain(combination)
            .cloned()
            .collect();
        let is_unchanged = settings.is_empty() && sections.entries().is_empty();
        if let Some(content) = self.unchanged.clone().filter(|_| is_unchanged) {
            return errors.or(content);
        }
        let mut tree = self.tree.clone();
        tree.merge(sections);
        let base = self.first.as_ref().map(|content| Base { content, lends_fingerprint: true });
        let imported = self.maps.import(tree, &settings, &mut no_assets);
        let content = errors.combine(imported.and_then(|it| it.compile(base)))?;
        self.first.get_or_insert_with(|| content.clone());
        self.unchanged = self.unchanged.take().or(is_unchanged.then(|| content.clone()));
        Ok(content)
    }
}

/// Compiles one test, for one `combination` of its `each`.
fn scenario(file: &mut TestFile, test: &Node, combination: &[Entry]) -> Result<Scenario, Errors> {
    let (own, sections) =
        test.entries().iter().cloned().partition(|entry| OWN_KEYS.contains(&entry.key.as_str()));
    let table = |entries| Node { value: Value::Table(entries), span: test.span.clone() };
    let content = file.content(test, table(sections), combination)?;

    let mut reader =
        Reader { defs: Definitions::clone(content.definitions()), ..Reader::default() };
    let TestSpec { seed, until, script, expectations } =
        TEST.read(&mut reader, &table(own)).unwrap_or_default();
    let cases: Vec<_> = combination
        .iter()
        .map(|entry| format!("{} = {}", entry.key, entry.node.span.text()))
        .collect();
    let suffix = if cases.is_empty() { String::new() } else { format!(" ({})", cases.join(", ")) };
    let name = test.get("name").and_then(Node::text).unwrap_or_default().to_string() + &suffix;
    let file = test.span.source.name.clone();
    reader.errors.or(Scenario {
        name,
        file,
        line: test.span.line(),
        content,
        seed: seed.into(),
        until,
        script,
        expectations,
    })
}
