//! Replays a trace of FishMMO's threat table against ours, and names each mismatch.
//!
//! `cargo run -p holdthreat-threat --example check_trace -- FILE`
//!
//! The format is in `docs/threat.md`. Exits 0 if every case matches, 1 if not, and 2 if there is
//! nothing to check.

use std::collections::BTreeMap;
use std::error::Error;
use std::process::ExitCode;

use holdthreat_threat::{Candidate, Rules, ThreatTable};
use serde::{Deserialize, Deserializer};

type Id = i64;

#[derive(Deserialize)]
struct Case {
    name: String,
    #[serde(default)]
    config: BTreeMap<String, f64>,
    steps: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
enum Step {
    Damage { id: Id, amount: f64 },
    Healing { id: Id, amount: f64 },
    Resource { id: Id, amount: f64 },
    Add { id: Id, points: f64 },
    Tick { seconds: f64 },
    Remove { id: Id },
    Clear,
    Vitals { id: Id, health: f64, resource: f64 },
    Expect(Expect),
}

/// The checks of an `expect` step. Unknown fields are refused, so that a misspelt check cannot pass
/// unnoticed.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Expect {
    count: Option<usize>,
    points: BTreeMap<String, f64>,
    scores: BTreeMap<String, f64>,
    highest: Option<f64>,
    /// The expected target. If the field is absent it is not checked, and `null` means nobody.
    #[serde(deserialize_with = "present")]
    pick: Option<Option<Id>>,
    switch: Vec<SwitchCheck>,
}

#[derive(Deserialize)]
struct SwitchCheck {
    current: Id,
    candidate: Id,
    threshold: f64,
    result: bool,
}

/// Wraps a field that is present in `Some`, so that `null` differs from an absent field.
fn present<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Option<Id>>, D::Error> {
    Option::deserialize(field).map(Some)
}

/// Maps FishMMO's settings onto the weighted preset.
fn rules(config: &BTreeMap<String, f64>) -> Result<Rules, String> {
    let mut rules = Rules::weighted();
    for (key, &value) in config {
        match key.as_str() {
            "damage_weight" => rules.gain.damage = value,
            "healing_weight" => rules.gain.healing = value,
            "resource_weight" => rules.gain.spending = value,
            "hit_bonus_points" => rules.gain.hit = value,
            "decay_rate" => rules.decay.per_second = value,
            "stale_entry_timeout" => rules.decay.forget_after = Some(value),
            "target_variety_chance" => rules.choice.variety = value,
            "low_health_threat_multiplier" => rules.score.low_health_factor = value,
            "low_resource_threat_multiplier" => rules.score.low_resource_factor = value,
            "low_health_threshold" => rules.score.low_health = value as f32,
            "low_resource_threshold" => rules.score.low_resource = value as f32,
            _ => return Err(format!("unknown setting {key:?}")),
        }
    }
    Ok(rules)
}

struct Replay {
    table: ThreatTable<Id>,
    /// Each attacker's fractions of health and resource. An attacker that is not listed has 1 of
    /// each.
    vitals: BTreeMap<Id, (f32, f32)>,
}

impl Replay {
    /// Plays one step, and returns its mismatches.
    fn play(&mut self, step: &Step) -> Result<Vec<String>, Box<dyn Error>> {
        match *step {
            Step::Damage { id, amount } => self.table.damage(id, amount)?,
            Step::Healing { id, amount } => self.table.healing(id, amount, 1)?,
            Step::Resource { id, amount } => self.table.spending(id, amount)?,
            Step::Add { id, points } => self.table.add(id, points)?,
            Step::Tick { seconds } => self.table.tick(seconds)?,
            Step::Remove { id } => drop(self.table.remove(id)),
            Step::Clear => self.table.clear(),
            Step::Vitals { id, health, resource } => {
                self.vitals.insert(id, (health as f32, resource as f32));
            }
            Step::Expect(ref expect) => return self.compare(expect),
        }
        Ok(Vec::new())
    }

    fn compare(&self, expect: &Expect) -> Result<Vec<String>, Box<dyn Error>> {
        let (table, mut mismatches) = (&self.table, Vec::new());
        let mut number = |what: String, got: f64, want: f64| {
            if (got - want).abs() > 0.001 + 1e-5 * want.abs() {
                mismatches.push(format!("{what}: expected {want}, got {got}"));
            }
        };
        let mut ids = Vec::new();
        for (id, &want) in &expect.points {
            ids.push(id.parse::<Id>()?);
            number(format!("points of {id}"), table.points(id.parse()?), want);
        }
        for (id, &want) in &expect.scores {
            number(
                format!("score of {id}"),
                table.score(id.parse()?, self.candidate(id.parse()?)),
                want,
            );
        }
        if let Some(want) = expect.highest {
            number("highest".into(), table.highest(), want);
        }
        if let Some(want) = expect.count.filter(|&want| want != table.len()) {
            mismatches.push(format!("count: expected {want}, got {}", table.len()));
        }
        ids.sort_unstable();
        ids.retain(|id| self.vitals.get(id).is_none_or(|&(health, _)| health > 0.0));
        let got = table.pick(ids.iter().map(|&id| (id, self.candidate(id))));
        if let Some(want) = expect.pick.filter(|&want| want != got) {
            let name = |id: Option<Id>| id.map_or("nobody".into(), |id| id.to_string());
            mismatches.push(format!("pick: expected {}, got {}", name(want), name(got)));
        }
        for &SwitchCheck { current, candidate, threshold, result } in &expect.switch {
            if table.leads(candidate, current, threshold) != result {
                let what = format!("switch from {current} to {candidate} by {threshold}");
                mismatches.push(format!("{what}: expected {result}, got {}", !result));
            }
        }
        Ok(mismatches)
    }

    fn candidate(&self, id: Id) -> Candidate {
        let (health, resource) = self.vitals.get(&id).copied().unwrap_or((1.0, 1.0));
        Candidate::default().health(health).resource(resource)
    }
}

/// Replays one line of a trace, and returns its mismatches.
fn check(line: &str) -> Result<Vec<String>, Box<dyn Error>> {
    let case: Case = serde_json::from_str(line)?;
    let table = ThreatTable::with_rules(rules(&case.config)?)?;
    let (mut replay, mut report) = (Replay { table, vitals: BTreeMap::new() }, Vec::new());
    for (step, number) in case.steps.iter().zip(1..) {
        let found = replay.play(step).unwrap_or_else(|error| vec![error.to_string()]);
        report.extend(found.iter().map(|what| format!("{:?} step {number}: {what}", case.name)));
    }
    Ok(report)
}

fn main() -> ExitCode {
    let read = |path| std::fs::read_to_string(&path).map_err(|error| format!("{path:?}: {error}"));
    let text = std::env::args_os().nth(1).ok_or("usage: check_trace FILE".into()).and_then(read);
    let text = match text {
        Ok(text) => text,
        Err(cause) => {
            eprintln!("{cause}");
            return ExitCode::from(2);
        }
    };
    let (mut matched, mut cases) = (0, 0);
    let lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
    for (line, number) in lines.filter(|(line, _)| !line.trim().is_empty()) {
        let report = check(line).unwrap_or_else(|error| vec![format!("unreadable: {error}")]);
        report.iter().for_each(|mismatch| println!("line {number}: {mismatch}"));
        matched += usize::from(report.is_empty());
        cases += 1;
    }
    println!("{matched} of {cases} cases match");
    ExitCode::from(if cases == 0 { 2 } else { u8::from(matched < cases) })
}

#[cfg(test)]
mod tests {
    fn check(expect: &str) -> Vec<String> {
        let steps = r#"{"op":"damage","id":1,"amount":95},{"op":"tick","seconds":2},
            {"op":"vitals","id":1,"health":0,"resource":0.2}"#;
        let case = format!(r#"{{"name":"c","steps":[{steps},{{"op":"expect",{expect}}}]}}"#);
        super::check(&case).unwrap_or_else(|error| vec![error.to_string()])
    }

    #[test]
    fn a_true_trace_matches() {
        let expect = r#""count":1,"points":{"1":94},"scores":{"1":141},"highest":94,"pick":null"#;
        assert_eq!(check(expect), [""; 0]);
    }

    #[test]
    fn each_mismatch_is_named() {
        let expect = r#""count":2,"points":{"1":90,"2":0},"pick":1,
            "switch":[{"current":2,"candidate":1,"threshold":94,"result":true}]"#;
        assert_eq!(
            check(expect),
            [
                r#""c" step 4: points of 1: expected 90, got 94"#,
                r#""c" step 4: count: expected 2, got 1"#,
                r#""c" step 4: pick: expected 1, got 2"#,
                r#""c" step 4: switch from 2 to 1 by 94: expected true, got false"#,
            ]
        );
        assert!(check(r#""pionts":{}"#)[0].contains("unknown field `pionts`"));
    }
}
