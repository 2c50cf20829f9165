//! Checks a scenario test's expectations against the state of the world and the event log.

use holdthreat_content::scenario::{Assertion, ExpectedValue, Pattern, Probe};
use holdthreat_engine::{Millis, UnitView, Word};
use serde_json::Value;

use super::test_world::{Finding, Record, TestWorld, show, show_time, time_of};

/// Checks `assertion` if it is due at `moment`, and returns its failures. A `moment` of `None` is the
/// end of the test.
pub(super) fn check(
    test_world: &TestWorld,
    assertion: &Assertion,
    moment: Option<Millis>,
) -> Vec<Finding> {
    match assertion {
        Assertion::State { at, unit, probes } if *at == moment => probes
            .iter()
            .filter_map(|(label, probe, expected_value)| {
                check_state(test_world, unit.as_deref(), label, probe, expected_value)
            })
            .collect(),
        Assertion::Events { pattern, count, series } if moment.is_none() => {
            check_events(test_world, pattern, count, series).into_iter().collect()
        }
        Assertion::Order(patterns) if moment.is_none() => {
            check_order(test_world, patterns).into_iter().collect()
        }
        _ => Vec::new(),
    }
}

fn accepts(expected_value: &ExpectedValue, value: &Value) -> bool {
    match expected_value {
        ExpectedValue::Between(low, high, _) => {
            value.as_f64().is_some_and(|value| (*low..=*high).contains(&value))
        }
        ExpectedValue::Text(text) => {
            value.as_str().or(value.is_null().then_some("none")) == Some(text)
        }
        ExpectedValue::Flag(flag) => value == flag,
    }
}

fn check_state(
    test_world: &TestWorld,
    name: Option<&str>,
    label: &str,
    probe: &Probe,
    expected_value: &ExpectedValue,
) -> Option<Finding> {
    let (world, at) = (&test_world.world, test_world.world.now());
    let unit = name.and_then(|name| world.unit(world.find(name)?));
    let value = match (probe, unit) {
        (Probe::Outcome, _) => world.outcome().map(|outcome| outcome.name()).into(),
        (Probe::Present, _) => unit.is_some().into(),
        (_, None) => "no such unit in the world".into(),
        (_, Some(unit)) => read_probe(test_world, unit, probe),
    };
    (!accepts(expected_value, &value)).then(|| Finding {
        subject: format!(
            "{}{label} at {}",
            name.map(|name| format!("{name}'s ")).unwrap_or_default(),
            show_time(at)
        ),
        expected: expected_value.to_string(),
        actual: show(if matches!(probe, Probe::Cooldown(_)) { "ms" } else { "" }, &value),
        at,
        about: name.map(String::from),
    })
}

/// Reads the property of `unit` that `probe` names, as JSON.
fn read_probe(test_world: &TestWorld, unit: UnitView, probe: &Probe) -> Value {
    let (world, content) = (&test_world.world, test_world.world.content());
    match *probe {
        Probe::Outcome | Probe::Present => Value::Null,
        Probe::Alive => unit.is_alive().into(),
        Probe::Level => unit.level().into(),
        Probe::Health => unit.health().into(),
        Probe::Resource(id) => {
            unit.resources().find(|pool| pool.resource == id).map(|pool| pool.amount).into()
        }
        Probe::Stat(ref name) => unit.stat(name).into(),
        Probe::Threat(ref name) => unit
            .opponents()
            .find(|one| test_world.unit_names.name(one.id) == name)
            .map_or(0.0, |one| one.threat)
            .into(),
        Probe::Target => unit.target().map(|id| test_world.unit_names.name(id).as_str()).into(),
        Probe::HostileTo => {
            let mut names: Vec<_> = unit
                .opponents()
                .map(|opponent| test_world.unit_names.name(opponent.id).as_str())
                .collect();
            names.sort_unstable();
            format!("[{}]", names.join(", ")).into()
        }
        Probe::InCombat => unit.in_combat().into(),
        Probe::Stacks(id) => {
            unit.auras().filter(|one| one.aura == id).map(|one| one.stacks).sum::<u32>().into()
        }
        Probe::Casting => unit.cast().map(|cast| content.name(cast.ability)).into(),
        Probe::Cooldown(ability) => {
            ability.map_or(unit.global_cooldown(), |ability| unit.cooldown(ability)).into()
        }
        Probe::Stance => unit.stance().map(|stance| stance.name()).into(),
        Probe::Phase => unit.phase().map(|phase| content.name(phase)).into(),
        Probe::Coordinate(axis) => [unit.position().x, unit.position().y][axis].into(),
        Probe::Distance(ref name) => world
            .find(name)
            .and_then(|id| world.unit(id))
            .map(|other| other.position().distance(unit.position()))
            .into(),
    }
}

fn matches(pattern: &Pattern, record: &Record) -> bool {
    record["event"] == pattern.event.as_str()
        && pattern
            .fields
            .iter()
            .all(|(field, expected_value)| accepts(expected_value, &record[field]))
}

fn describe(pattern: &Pattern) -> String {
    let field = |(field, expected_value): &(String, ExpectedValue)| {
        if field == "ms" {
            format!(" ({expected_value})")
        } else {
            format!(" {field}={expected_value}")
        }
    };
    format!("`{}{}`", pattern.event, pattern.fields.iter().map(field).collect::<String>())
}

/// The name that selects the events to show with a failure: the pattern's unit, or else its event
/// type.
fn related_name(pattern: &Pattern) -> Option<String> {
    let unit = pattern
        .fields
        .iter()
        .find(|(field, _)| ["unit", "source", "target"].contains(&field.as_str()));
    Some(unit.map_or(pattern.event.clone(), |(_, expected_value)| expected_value.to_string()))
}

/// Checks the events that match `pattern`: first each list of values in `series`, then their count.
fn check_events(
    test_world: &TestWorld,
    pattern: &Pattern,
    count: &ExpectedValue,
    series: &[(String, Vec<ExpectedValue>)],
) -> Option<Finding> {
    let found: Vec<_> = test_world.log.iter().filter(|record| matches(pattern, record)).collect();
    let wanted_time =
        pattern.fields.iter().find_map(|(field, expected_value)| match expected_value {
            ExpectedValue::Between(low, ..) if field == "ms" => Some(low.max(0.0) as Millis),
            _ => None,
        });
    let finding = |subject: String, expected, actual, index: usize| {
        let at = found
            .get(index)
            .or(found.last())
            .map(|record| time_of(record))
            .or(wanted_time)
            .unwrap_or(test_world.world.now());
        Finding {
            subject: format!("{subject} of {}", describe(pattern)),
            expected,
            actual,
            at,
            about: related_name(pattern),
        }
    };
    for (field, values) in series {
        let wrong = |&index: &usize| {
            !values
                .get(index)
                .zip(found.get(index))
                .is_some_and(|(expected_value, record)| accepts(expected_value, &record[field]))
        };
        if let Some(index) = (0..values.len().max(found.len())).find(wrong) {
            let expected: Vec<_> = values.iter().map(ExpectedValue::to_string).collect();
            let actual: Vec<_> = found
                .iter()
                .take(values.len() + 10)
                .map(|record| show(field, &record[field]))
                .collect();
            let subject = format!("each {}", if field == "ms" { "time" } else { field });
            return Some(finding(
                subject,
                format!("[{}]", expected.join(", ")),
                format!("[{}]", actual.join(", ")),
                index,
            ));
        }
    }
    (!accepts(count, &found.len().into()))
        .then(|| finding("the count".into(), count.to_string(), found.len().to_string(), 0))
}

/// Checks that events matching `patterns` came in that order. Other events may come between them.
fn check_order(test_world: &TestWorld, patterns: &[Pattern]) -> Option<Finding> {
    let (mut rest, mut before) = (test_world.log.iter(), None);
    for pattern in patterns {
        let Some(record) = rest.find(|record| matches(pattern, record)) else {
            let (at, after) = before.map_or((0, String::new()), |(at, last)| {
                (at, format!(" after {} at {}", describe(last), show_time(at)))
            });
            let earlier = test_world.log.iter().rfind(|record| matches(pattern, record));
            let actual = earlier.map_or("it never happened".into(), |record| {
                format!("it came before, at {}", show_time(time_of(record)))
            });
            let (subject, expected) =
                ("the order of events".into(), format!("{}{after}", describe(pattern)));
            return Some(Finding { subject, expected, actual, at, about: related_name(pattern) });
        };
        before = Some((time_of(record), pattern));
    }
    None
}
