//! The runner of scenario tests: the `[[test]]` tables in content files.

mod balance;
mod expectations;
mod script;
mod test_world;
mod verdict;

use std::path::{Path, PathBuf};

use holdthreat_content::Errors;
use holdthreat_content::scenario::{self, Assertion, Probe, Scenario};
use holdthreat_engine::Millis;

use self::test_world::{Finding, TestWorld};
pub use self::verdict::{Fault, Verdict};

/// How long a test runs on after the last time that it mentions.
const EXTRA_TIME: Millis = 1000;
/// The most faults reported for one test, not counting its balance expectations.
const MAX_FAULTS: usize = 10;

/// Lists the test files at `path`: the file itself, or every TOML file under the folder, sorted.
pub fn test_files(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    if !std::fs::metadata(path)?.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = Vec::new();
    for entry in std::fs::read_dir(path)? {
        let entry = entry?;
        let hidden = entry.file_name().to_string_lossy().starts_with('.');
        // Symbolic links to folders are not followed, because they may form a cycle.
        if !hidden && entry.file_type()?.is_dir() {
            files.extend(test_files(&entry.path())?);
        } else if !hidden
            && entry
                .path()
                .extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
        {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

/// Runs the scenario tests in a file. A failed test is a [`Verdict`] with faults; `Err` means that
/// the file did not load.
pub fn test_file(path: &Path) -> Result<Vec<Verdict>, Errors> {
    Ok(scenario::open(path)?.iter().map(run).collect())
}

/// Runs the scenario tests in TOML text. `name` stands for the file name in messages.
///
/// ```
/// let text = r#"
/// include = "warchief"
///
/// [[test]]
/// name = "the party wins"
/// expect = [{ outcome = "win" }]
/// "#;
/// let verdicts = holdthreat_lab::test_text("example.toml", text)?;
/// assert!(verdicts[0].faults.is_empty(), "{}", verdicts[0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn test_text(name: &str, text: &str) -> Result<Vec<Verdict>, Errors> {
    Ok(scenario::from_toml(name, text)?.iter().map(run).collect())
}

fn run(scenario: &Scenario) -> Verdict {
    let mut test_world = TestWorld::new(&scenario.content, scenario.seed);
    let mut steps: Vec<_> = scenario
        .script
        .iter()
        .flat_map(|step| step.times.iter().map(move |&time| (time, step)))
        .collect();
    steps.sort_by_key(|step| step.0);
    let check_times = scenario
        .expectations
        .iter()
        .filter_map(|one| if let Assertion::State { at, .. } = one.assertion { at } else { None });
    let mut moments: Vec<_> = steps.iter().map(|step| step.0).chain(check_times).collect();
    moments.sort_unstable();
    moments.dedup();

    let (mut findings, mut steps, mut within_limits) =
        (Vec::new(), steps.into_iter().peekable(), true);
    let check_at = |test_world: &TestWorld, moment: Option<Millis>, findings: &mut Vec<_>| {
        for one in &scenario.expectations {
            findings.extend(
                expectations::check(test_world, &one.assertion, moment)
                    .into_iter()
                    .map(|finding| (one.line, finding)),
            );
        }
    };
    // At each moment: advance to it, run its script steps, log their events, then check the state.
    for &moment in &moments {
        within_limits &= test_world.run_to(moment, |_| false);
        while let Some((_, step)) = steps.next_if(|step| step.0 == moment) {
            findings
                .extend(script::perform(&mut test_world, step).map(|finding| (step.line, finding)));
        }
        within_limits &= test_world.run_to(moment, |_| false);
        check_at(&test_world, Some(moment), &mut findings);
    }
    let last = moments.last().copied().unwrap_or(0).max(last_event_time(scenario));
    let awaits_outcome = |assertion: &Assertion| matches!(assertion, Assertion::State { at: None, probes, .. } if probes.iter().any(|probe| matches!(probe.1, Probe::Outcome)));
    // With no `until`, a test that expects an outcome runs until there is one.
    within_limits &= match scenario.until {
        None if scenario.expectations.iter().any(|one| awaits_outcome(&one.assertion)) => {
            test_world.run_to(Millis::MAX / 2, |world| world.outcome().is_some())
        }
        until => test_world.run_to(until.unwrap_or(last + EXTRA_TIME), |_| false),
    };
    check_at(&test_world, None, &mut findings);
    if !within_limits {
        let (expected, actual) =
            ("a fight within the limit on work".into(), "one that ran away".into());
        findings = vec![(
            scenario.line,
            Finding {
                subject: "the test".into(),
                expected,
                actual,
                at: test_world.world.now(),
                about: None,
            },
        )];
    }
    findings.sort_by_key(|finding| finding.0);
    let faults = findings.into_iter().take(MAX_FAULTS).map(|(line, finding)| {
        let events = test_world.events_around(&finding);
        Fault {
            line,
            subject: finding.subject,
            expected: finding.expected,
            actual: finding.actual,
            events,
        }
    });
    let balance_faults = scenario.expectations.iter().flat_map(|one| match &one.assertion {
        Assertion::Balance { fights, measures } => {
            balance::check(scenario, one.line, *fights, measures)
        }
        _ => Vec::new(),
    });
    let faults = faults.chain(balance_faults).collect();
    Verdict {
        name: scenario.name.clone(),
        file: scenario.file.clone(),
        line: scenario.line,
        faults,
    }
}

/// The latest time that any expectation about events mentions.
fn last_event_time(scenario: &Scenario) -> Millis {
    let mut times = Vec::new();
    for one in &scenario.expectations {
        let (patterns, series) = match &one.assertion {
            Assertion::Events { pattern, series, .. } => {
                (std::slice::from_ref(pattern), &series[..])
            }
            Assertion::Order(patterns) => (&patterns[..], &[][..]),
            Assertion::State { .. } | Assertion::Balance { .. } => continue,
        };
        let single = patterns
            .iter()
            .flat_map(|pattern| &pattern.fields)
            .map(|(field, expected_value)| (field, expected_value));
        let listed = series.iter().flat_map(|(field, values)| {
            values.iter().map(move |expected_value| (field, expected_value))
        });
        for (_, expected_value) in single.chain(listed).filter(|(field, _)| *field == "ms") {
            if let scenario::ExpectedValue::Between(low, high, _) = *expected_value {
                times.push(if high < f64::MAX { high } else { low } as Millis);
            }
        }
    }
    times.into_iter().max().unwrap_or(0)
}
