//! Automatic tuning: finds, by bisection, the value of a setting at which a measure meets a goal.
//!
//! Every value is tried on the same seeds, so that luck cannot mislead the search. The best value
//! is then confirmed on fresh seeds, so that its reported result is unbiased.

use holdthreat_content::{BASELINE, Encounter, value_of};
use serde::Serialize;

use crate::batch::{Batch, Measure};
use crate::range;
use crate::recipe::{LabError, Recipe};
use crate::stats::Interval;

/// With no range given, the search tries the current value multiplied and divided by these factors.
const FACTORS: [f64; 7] = [1.2, 1.5, 2.0, 3.0, 6.0, 20.0, 100.0];
/// A given range is first sampled in this many equal steps.
const STEPS: u32 = 8;
/// A value is first tried on the number of fights divided by this, which is enough to rule out
/// most.
const FIRST_SAMPLE_DIVISOR: u64 = 16;
const MAX_BISECTIONS: u32 = 24;

/// The parameters of a tuning search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// The setting to vary: `PATH`, or `PATH=FROM..TO` to keep within a range. With `PATH*`, a factor is varied.
    pub vary: String,
    /// More settings. With any, all are scaled by one factor, and a range is of that factor.
    pub together: Vec<String>,
    /// The measure to bring to the goal.
    pub measure: Measure,
    /// The target value of the measure.
    pub goal: f64,
    /// The most fights for one value, which is also the number played to confirm the result.
    pub fights: u64,
    /// The first seed of the search. The confirming fights start at `seed + fights`.
    pub seed: u64,
}

/// One value that the search tried, and its result.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Probe {
    /// The value, as it would be typed.
    pub text: String,
    /// The value, without its unit.
    pub value: f64,
    /// How many fights were played.
    pub fights: u64,
    /// The measure's estimate with this value.
    pub result: Interval,
}

/// The result of a tuning search.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tuned {
    /// The path of the setting that was varied.
    pub path: String,
    /// The value that came nearest to the goal, without its unit.
    pub value: f64,
    /// That value as `PATH=VALUE`, with its unit, ready for `--set`.
    pub setting: String,
    /// The same for each of the settings that were scaled together, starting with `setting`.
    pub settings: Vec<String>,
    /// The measure with that value, on fresh seeds.
    pub achieved: Interval,
    /// Whether `achieved` matches the goal, within the noise of this many fights.
    pub reached: bool,
    /// Why the goal was not reached, if it was not.
    pub obstacle: Option<String>,
    /// Every value that was tried, in ascending order.
    pub probes: Vec<Probe>,
}

struct Search<'a> {
    tuning: &'a Tuning,
    encounter: &'a Encounter,
    recipe: &'a Recipe,
    /// The keys of the settings that all get the value. One that ends in `*` takes it as a factor.
    paths: Vec<String>,
    unit: String,
    /// The values tried so far, in ascending order.
    probes: Vec<Probe>,
    on_probe: &'a mut dyn FnMut(&Probe),
}

impl Tuning {
    /// Creates a search with up to 4,000 fights per value, from seed 1.
    pub fn new(vary: &str, measure: Measure, goal: f64) -> Self {
        Self { vary: vary.into(), together: Vec::new(), measure, goal, fights: 4000, seed: 1 }
    }

    /// Runs the search on rayon's current thread pool. `on_probe` receives each value's result.
    pub fn run(
        &self,
        encounter: &Encounter,
        recipe: &Recipe,
        mut on_probe: impl FnMut(&Probe),
    ) -> Result<Tuned, LabError> {
        let varied = [&self.vary].into_iter().chain(&self.together);
        let (paths, ranges): (Vec<_>, Vec<_>) = varied
            .map(|it| it.split_once('=').map_or((it.trim(), None), |it| (it.0.trim(), Some(it.1))))
            .unzip();
        let (mut ranges, content) = (ranges.into_iter().flatten(), recipe.content(encounter, &[])?);
        let range = ranges.next();
        if ranges.any(|other| Some(other) != range) {
            return Err(LabError::Request(
                "settings that are scaled together have one range, of their factor".into(),
            ));
        }
        Batch::new(BASELINE, content.clone(), 0, 0)
            .require(&self.measure)
            .map_err(LabError::Request)?;
        // A range of damage or a formula has no one number to set.
        let is_compound =
            |path| value_of(&content, path).is_some_and(|it| range::parse_quantity(&it).is_none());
        let key = |&path| match !is_relative(path)
            && (paths.len() > 1 || (range.is_none() && is_compound(path)))
        {
            true => format!("{path}*"),
            false => String::from(path),
        };
        let paths = paths.iter().map(key).collect();
        let mut search = Search {
            tuning: self,
            encounter,
            recipe,
            paths,
            unit: String::new(),
            probes: Vec::new(),
            on_probe: &mut on_probe,
        };
        let initial_values = match range {
            Some(range) => search.values_in_range(range)?,
            None => search.values_around_current()?,
        };
        // Try values until one meets the goal or two bracket it, then bisect between those two.
        for value in initial_values {
            if search.probe_at_goal().is_none() && search.bracket().is_none() {
                search.probe(value)?;
            }
        }
        for _ in 0..MAX_BISECTIONS {
            let Some((low, high)) = search.bracket().filter(|_| search.probe_at_goal().is_none())
            else {
                break;
            };
            let (low, high) = (low.value, high.value);
            let Some(middle) =
                search.accepted((low + high) / 2.0).filter(|&middle| low < middle && middle < high)
            else {
                break;
            };
            search.probe(middle)?;
        }
        search.conclude()
    }
}

/// Whether a setting's key ends in an operator, and so changes a value in place of setting one.
fn is_relative(key: &str) -> bool {
    key.ends_with(['+', '-']) || (key.ends_with('*') && !key.ends_with(".*"))
}

impl Search<'_> {
    /// The values to try first within `range`: its ends, and then evenly between them.
    fn values_in_range(&mut self, range: &str) -> Result<Vec<f64>, LabError> {
        let (from, to) = range
            .split_once("..")
            .ok_or_else(|| LabError::Request(format!("`{range}` must be a range, FROM..TO")))?;
        let ([from, to], unit) = range::parse_same_unit([from, to.split(':').next().unwrap_or(to)])
            .map_err(LabError::Request)?;
        self.unit = unit.into();
        [from, to].into_iter().try_for_each(|end| self.content(end).map(drop))?;
        let between = (1..STEPS).filter_map(|step| {
            self.accepted(from + (to - from) * f64::from(step) / f64::from(STEPS))
        });
        Ok([from, to].into_iter().chain(between).collect())
    }

    /// The values to try first when no range is given: the current one, then ever further from it.
    fn values_around_current(&mut self) -> Result<Vec<f64>, LabError> {
        let path = &self.paths[0];
        let current = match is_relative(path) {
            true if path.ends_with('*') => self.content(1.0).map(|_| Some("1".into()))?,
            _ => value_of(&self.recipe.content(self.encounter, &[])?, path),
        };
        let Some((start, unit)) = current.as_deref().and_then(range::parse_quantity) else {
            // For a misspelt path, return the content's own error, which suggests the right name.
            if current.is_none()
                && self.content(1.0).is_err()
                && self.recipe.content(self.encounter, &[format!("{path}=1s")]).is_err()
            {
                self.content(1.0)?;
            }
            return Err(LabError::Request(format!(
                "the content has no number at `{path}` to start from; give a range, as {path}=FROM..TO"
            )));
        };
        self.unit = unit.into();
        let pair = |factor: f64| {
            if start == 0.0 {
                [1.0, -1.0].map(|sign| sign * (factor - 1.0) * 5.0)
            } else {
                [start * factor, start / factor]
            }
        };
        let others = FACTORS.into_iter().flat_map(pair).filter_map(|far| self.furthest(start, far));
        Ok([start].into_iter().chain(others).collect())
    }

    /// The valid value nearest to `far`, on the way from `near`, which must be valid.
    fn furthest(&self, mut near: f64, mut far: f64) -> Option<f64> {
        self.accepted(far).or_else(|| {
            for _ in 0..12 {
                let middle = (near + far) / 2.0;
                *if self.accepted(middle).is_some() { &mut near } else { &mut far } = middle;
            }
            self.accepted(near)
        })
    }

    /// Rounds `value` to four significant digits, or else to a whole number: whichever the content
    /// accepts.
    fn accepted(&self, value: f64) -> Option<f64> {
        let rounded = format!("{value:.3e}").parse().unwrap_or(value);
        [rounded, value.round()].into_iter().find(|&value| self.content(value).is_ok())
    }

    fn content(&self, value: f64) -> Result<holdthreat_engine::Content, LabError> {
        Ok(self.recipe.content(self.encounter, &self.settings(value))?)
    }

    fn settings(&self, value: f64) -> Vec<String> {
        self.paths
            .iter()
            .map(|path| format!("{path}={}", range::format_quantity(value, &self.unit)))
            .collect()
    }

    fn measure(&self, value: f64, fights: u64, seed: u64) -> Result<Interval, LabError> {
        let summary = Batch::new(BASELINE, self.content(value)?, fights, seed).run()?.summary();
        Ok(summary.variants[0].require(&self.tuning.measure).map_err(LabError::Request)?.value)
    }

    /// Measures a value, adding fights only while it is unclear which side of the goal it is on.
    fn probe(&mut self, value: f64) -> Result<(), LabError> {
        let Err(index) = self.probes.binary_search_by(|probe| probe.value.total_cmp(&value)) else {
            return Ok(());
        };
        let Tuning { goal, fights: most, seed, .. } = *self.tuning;
        let mut fights = (most / FIRST_SAMPLE_DIVISOR).max(50).min(most);
        let mut result = self.measure(value, fights, seed)?;
        while fights < most && (result.mean - goal).abs() <= 1.5 * result.half_width() {
            fights = most.min(fights * 4);
            result = self.measure(value, fights, seed)?;
        }
        self.probes.insert(
            index,
            Probe { text: range::format_quantity(value, &self.unit), value, fights, result },
        );
        (self.on_probe)(&self.probes[index]);
        Ok(())
    }

    fn distance_to_goal(&self, probe: &Probe) -> f64 {
        (probe.result.mean - self.tuning.goal).abs()
    }

    /// A value, tried on the full number of fights, whose result is too near the goal to tell
    /// apart.
    fn probe_at_goal(&self) -> Option<&Probe> {
        self.probes.iter().find(|probe| {
            probe.fights == self.tuning.fights
                && self.distance_to_goal(probe) <= probe.result.half_width() / 2.0
        })
    }

    /// Two adjacent values whose results lie on either side of the goal.
    fn bracket(&self) -> Option<(&Probe, &Probe)> {
        let is_over = |probe: &Probe| probe.result.mean > self.tuning.goal;
        self.probes
            .iter()
            .zip(self.probes.iter().skip(1))
            .find(|(low, high)| is_over(low) != is_over(high))
    }

    /// Confirms the best value on fresh seeds, and explains why if it misses the goal.
    fn conclude(self) -> Result<Tuned, LabError> {
        let Tuning { ref measure, goal, fights, seed, .. } = *self.tuning;
        let nearest = self.probe_at_goal().or_else(|| {
            self.probes
                .iter()
                .min_by(|a, b| self.distance_to_goal(a).total_cmp(&self.distance_to_goal(b)))
        });
        let value = nearest.map_or(0.0, |probe| probe.value);
        let achieved = self.measure(value, fights, seed.wrapping_add(fights))?;
        // Allow twice the interval, because both the search and the confirmation are noisy.
        let reached = (achieved.mean - goal).abs() <= 2.0 * achieved.half_width() + 1e-9;
        let describe =
            |probe: &Probe| format!("{} at {}", measure.show(probe.result.mean), probe.text);
        let obstacle = match (self.bracket(), &self.probes[..]) {
            _ if reached => None,
            _ if self.probe_at_goal().is_some() => Some(
                "the value met the goal in the search, and not on fresh seeds; try more fights"
                    .into(),
            ),
            (Some((low, high)), _) => Some(format!(
                "{measure} jumps from {} to {}, with no value between",
                describe(low),
                describe(high)
            )),
            (None, [first, .., last] | [first @ last]) => {
                let side = if first.result.mean > goal { "above" } else { "below" };
                Some(format!(
                    "{measure} stays {side} {} for every value tried, from {} to {}",
                    measure.show(goal),
                    first.text,
                    last.text
                ))
            }
            (None, []) => None,
        };
        Ok(Tuned {
            path: if is_relative(&self.paths[0]) {
                self.paths[0][..self.paths[0].len() - 1].into()
            } else {
                self.paths[0].clone()
            },
            value,
            setting: self.settings(value).swap_remove(0),
            settings: self.settings(value),
            achieved,
            reached,
            obstacle,
            probes: self.probes,
        })
    }
}
