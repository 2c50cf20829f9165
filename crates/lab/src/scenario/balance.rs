//! Balance expectations: checks a scenario test's statistics, such as the win rate, over many
//! fights.

use holdthreat_content::BASELINE;
use holdthreat_content::scenario::{ExpectedValue, Scenario};

use super::verdict::Fault;
use crate::batch::{Batch, Measure};

/// Plays `fights` fights, and returns a fault for each measure outside its expected range. Only the
/// estimate is checked, but the fault also shows the interval.
pub(super) fn check(
    scenario: &Scenario,
    line: usize,
    fights: u64,
    measures: &[(String, ExpectedValue)],
) -> Vec<Fault> {
    let batch = Batch::new(BASELINE, scenario.content.clone(), fights, scenario.seed);
    let summary = batch.run().map(|results| results.summary());
    let fault = |(name, expected_value): &(String, ExpectedValue)| {
        let found = summary.as_ref().map_err(ToString::to_string).and_then(|summary| {
            let measure: Measure = name.parse()?;
            batch.require(&measure)?;
            Ok((summary.variants[0].require(&measure)?.value, measure))
        });
        let actual = match (found, expected_value) {
            (Ok((value, _)), ExpectedValue::Between(low, high, _))
                if (*low..=*high).contains(&value.mean) =>
            {
                return None;
            }
            (Ok((value, measure)), _) => format!(
                "{} ({} to {})",
                measure.show(value.mean),
                measure.show(value.low),
                measure.show(value.high)
            ),
            (Err(error), _) => error,
        };
        Some(Fault {
            line,
            subject: format!("{name} over {fights} fights"),
            expected: expected_value.to_string(),
            actual,
            events: Vec::new(),
        })
    };
    measures.iter().filter_map(fault).collect()
}
