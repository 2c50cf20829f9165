//! Reads the steps of a test's script.
//!
//! Each row of the engine's table of operations is a step. The operation's name is a key whose value
//! is the first argument, as in `facing = 90`, and each further argument has a key of its own. A few
//! [shorthands](add_shorthands) spell an operation more handily, and replace the row of their name.

use std::collections::BTreeMap;

use holdthreat_engine::operation::{Argument, Parameter, Signature, Type};

use super::arguments::{ArgumentOf, of_type};
use super::model::{Step, StepArgument, StepCall};
use super::unit_name::UnitName;
use crate::read::compound::{ByName, OrOff};
use crate::read::form::{Alternatives, Keys, Record};
use crate::read::numbers::{TIME, Time, Whole};
use crate::read::words::{FACTION, OnlyTrue, word};

pub(super) const STEP: Record<Step> = Record::new("step", "a step of a script", |keys, step| {
    let (mut at, mut repeat, mut every) = (0, 1, 0);
    step.line = keys.line();
    keys.set(
        "at",
        &mut at,
        TIME,
        "When the step happens. Steps at the same time run in order, and the effects of their \
         casts land after all of them.",
    );
    keys.set("repeat", &mut repeat, Whole(1, 10_000), "How many times the step happens.");
    keys.set("every", &mut every, Time(0), "The time between repeats.");
    step.times = (0..i64::from(repeat)).map(|nth| at + nth * every).collect();
    step.unit = keys.get("unit", UnitName, "The unit that acts, or is changed.");
    step.refused = keys.get(
        "refused",
        word(),
        "The refusal that the step must get at once. Without this, a refusal fails the test, \
         unless it is of a cast.",
    );
    step.calls = read_calls(keys).unwrap_or_default();
    step.relogs = keys.has("relog");
    keys.ensure(!step.relogs || keys.has("unit"), "relog", "`relog` needs a `unit`");
    let new_name = keys.node("rename").and_then(|node| node.text()).map(String::from);
    keys.reader().into_iter().for_each(|reader| reader.given_names.extend(new_name.clone()));
});

/// The rows whose step is a shorthand. `target` is spelt `select`, as it is also an argument.
const REPLACED: [&str; 8] =
    ["target", "order", "gambits", "threat", "faction", "relation", "spawn", "import"];

/// The further arguments of shorthands, each with the shorthand's key.
const SHORTHAND_PARAMETERS: &[(&str, Parameter)] = {
    const fn parameter(
        name: &'static str,
        kind: Type,
        optional: bool,
        doc: &'static str,
    ) -> Parameter {
        Parameter { name, kind, optional, doc }
    }
    const COMPANION: &str = "The companion that it is for, if not the unit itself.";
    &[
        ("order", parameter("companion", Type::Unit, true, COMPANION)),
        ("gambits", parameter("companion", Type::Unit, true, COMPANION)),
        ("order", parameter("target", Type::Unit, true, "The unit to `focus` or `pull`.")),
        ("spawn", parameter("team", Type::Team, false, "The team to join.")),
        ("spawn", parameter("point", Type::Point, true, "Where the new unit stands.")),
        (
            "relation",
            parameter("between", Type::Factions, false, "Two factions or creature types."),
        ),
    ]
};

/// A step's further arguments, by key.
struct ExtraArguments(BTreeMap<&'static str, StepArgument>);

impl ExtraArguments {
    fn get(&self, key: &str) -> StepArgument {
        self.get_or(key, StepArgument::Nothing)
    }

    fn get_or(&self, key: &str, default: StepArgument) -> StepArgument {
        self.0
            .get(key)
            .filter(|it| !matches!(it, StepArgument::Nothing))
            .cloned()
            .unwrap_or(default)
    }
}

fn read_calls(keys: &mut Keys) -> Option<Vec<StepCall>> {
    let has_unit = keys.has("unit");
    let rows: Vec<_> = Signature::all()
        .filter(|row| !REPLACED.contains(&row.name))
        .filter(|&row| Signature::named(row.name, has_unit) == Some(row))
        .collect();
    let of_rows =
        rows.iter().flat_map(|row| row.parameters.iter().skip(1).map(|it| (row.name, it)));
    let parameters: Vec<_> =
        of_rows.chain(SHORTHAND_PARAMETERS.iter().map(|(key, it)| (*key, it))).collect();
    let further = read_further_arguments(keys, &parameters);

    let mut steps = Alternatives::new(keys);
    rows.iter().for_each(|row| add_row(&mut steps, row, &further));
    add_shorthands(&mut steps, has_unit, &further);
    let users = |name| parameters.iter().filter(|it| it.1.name == name).map(|it| it.0).collect();
    let users: BTreeMap<_, Vec<_>> =
        parameters.iter().map(|it| (it.1.name, users(it.1.name))).collect();
    let qualifiers: Vec<_> = users.iter().map(|(&name, users)| (name, &users[..])).collect();
    let (key, calls) = steps.finish("something to do", &qualifiers)?;

    let uses_unit = |call: &StepCall| {
        call.signature.needs_unit()
            || call.arguments.iter().any(|it| matches!(it, StepArgument::OwnTeam))
    };
    let required = parameters.iter().filter(|it| it.0 == key && !it.1.optional).map(|it| it.1.name);
    for needed in required.chain(calls.iter().any(uses_unit).then_some("unit")) {
        keys.ensure(keys.has(needed), key, format!("`{key}` needs a `{needed}`"));
    }
    let is_aimed = |it: &_| matches!(it, StepArgument::Order(kind, _) if kind.needs_target());
    let is_aimed = calls.iter().flat_map(|call| &call.arguments).any(is_aimed);
    keys.ensure(!is_aimed || keys.has("target"), key, "this order needs a `target`");
    Some(calls)
}

/// Declares a key for each name among the `parameters`, which are listed with their step's key.
fn read_further_arguments(
    keys: &mut Keys,
    parameters: &[(&str, &'static Parameter)],
) -> ExtraArguments {
    let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
    parameters.iter().for_each(|it| by_name.entry(it.1.name).or_default().push(it));
    let read = |(name, mut uses): (&'static str, Vec<&(&str, &'static Parameter)>)| {
        // One key can have several types, so the step that is present decides how it is read.
        uses.sort_by_key(|it| !keys.has(it.0));
        let about = uses.chunk_by(|a, b| a.1.doc == b.1.doc).map(|alike| {
            let steps: Vec<_> = alike.iter().map(|it| format!("`{}`", it.0)).collect();
            format!("With {}: {}", steps.join(" or "), alike[0].1.doc)
        });
        let about = about.collect::<Vec<_>>().join(" ");
        Some((name, keys.get(name, ArgumentOf(uses.iter().map(|it| it.1).collect()), &about)?))
    };
    ExtraArguments(by_name.into_iter().filter_map(read).collect())
}

fn add_row(
    steps: &mut Alternatives<Vec<StepCall>>,
    signature: &'static Signature,
    further: &ExtraArguments,
) {
    let call = |arguments| vec![StepCall { signature, arguments }];
    let Some((first, rest)) = signature.parameters.split_first() else {
        return steps.add(signature.name, OnlyTrue, |()| call(Vec::new()), signature.doc);
    };
    let rest = rest.iter().map(|parameter| further.get(parameter.name));
    let about = format!("{} Its value: {}", signature.doc, first.doc);
    let make = |first| call(std::iter::once(first).chain(rest).collect());
    steps.add(signature.name, ArgumentOf(vec![first]), make, &about);
}

fn add_shorthands(
    steps: &mut Alternatives<Vec<StepCall>>,
    has_unit: bool,
    further: &ExtraArguments,
) {
    use StepArgument::{Nothing, OwnTeam, OwnUnit, Value};
    let call = |name, arguments: &[StepArgument]| -> Vec<StepCall> {
        let with_arguments = |signature| StepCall { signature, arguments: arguments.into() };
        Signature::named(name, has_unit).map(with_arguments).into_iter().collect()
    };
    let for_each = |name, pairs: Vec<(StepArgument, StepArgument)>| {
        pairs.into_iter().flat_map(|(key, value)| call(name, &[key, value])).collect()
    };
    let companion = || further.get_or("companion", OwnUnit);

    let select = |target| call("target", &[target]);
    steps.add("select", of_type(Type::Unit), select, "Selects a target, or `none`.");
    let attack = |target| {
        let on = Value(Argument::Flag(!matches!(target, Nothing)));
        select(target).into_iter().chain(call("auto_attack", &[on])).collect()
    };
    steps.add(
        "attack",
        of_type(Type::Unit),
        attack,
        "Selects a target and auto-attacks it. `none` stops.",
    );
    let order = |kind| {
        call("order", &[companion(), StepArgument::Order(kind, Box::new(further.get("target")))])
    };
    steps.add("order", word(), order, "Gives a `companion` an order.");
    let gambits = |lines| call("gambits", &[companion(), lines]);
    steps.add("gambits", of_type(Type::Gambits), gambits, "Replaces a `companion`'s gambits.");

    steps.add(
        "resources",
        ByName(of_type(Type::Resource), of_type(Type::Amount)),
        |amounts| for_each("resource", amounts),
        "Sets several of the unit's resources.",
    );
    steps.add(
        "threat",
        ByName(of_type(Type::Unit), of_type(Type::Number)),
        |points| for_each("threat", points),
        "Sets the threat of attackers on the unit's table, in order.",
    );
    let faction = |id: Option<_>| {
        call("faction", &[OwnTeam, id.map_or(Nothing, |id| Value(Argument::Faction(id)))])
    };
    steps.add(
        "faction",
        OrOff(FACTION),
        faction,
        "Moves the unit's whole team to a faction, or to `none`.",
    );
    let ally = |with| match with {
        Nothing => call("break_alliance", &[OwnTeam]),
        with => call("ally_with_unit", &[OwnTeam, with]),
    };
    steps.add(
        "ally",
        of_type(Type::Unit),
        ally,
        "Allies the unit's team with this unit. `none` ends its alliance.",
    );
    let relation = |relation| call("relation", &[further.get("between"), relation]);
    steps.add(
        "relation",
        of_type(Type::Relation),
        relation,
        "Sets the relation `between` two factions.",
    );
    steps.add(
        "relog",
        OnlyTrue,
        |()| Vec::new(),
        "Exports the unit, logs it out, and imports it under its name where it stood.",
    );
    let point = further.get_or("point", Value(Argument::Point(Default::default())));
    let spawn = |kind| call("spawn", &[kind, further.get("team"), point]);
    steps.add("spawn", of_type(Type::Kind), spawn, "Adds a unit of this kind to a `team`.");
}
