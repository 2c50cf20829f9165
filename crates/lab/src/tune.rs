//! Finds the value of a setting at which a measure meets a goal.
//!
//! Every value is tried on the same seeds, so that luck cannot mislead the search, and the one that
//! is found is then tried on others, so that luck cannot flatter it.

use holdthreat_content::{BASELINE, Encounter};
use serde::Serialize;

use crate::batch::{Batch, Measure};
use crate::range;
use crate::recipe::{LabError, Recipe};
use crate::stats::Interval;

/// With no range given, the search looks these factors above and below the present value.
const FACTORS: [f64; 7] = [1.2, 1.5, 2.0, 3.0, 6.0, 20.0, 100.0];
/// A range that is given is first looked at in so many steps.
const STEPS: u32 = 8;
/// A value is first tried on this share of the fights, which settles most.
const FIRST_SAMPLE_DIVISOR: u64 = 16;
const MAX_BISECTIONS: u32 = 24;

/// A search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// `PATH`, or `PATH=FROM..TO` to keep within a range.
    pub vary: String,
    /// What is measured.
    pub measure: Measure,
    /// What it should be.
    pub goal: f64,
    /// The most fights for one value, and the number that confirm it.
    pub fights: u64,
    /// The first seed of the search. Those that confirm follow its last.
    pub seed: u64,
}

/// One value, and how it went.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Probe {
    /// The value, as it would be typed.
    pub text: String,
    /// Its number.
    pub value: f64,
    /// How many fights were played.
    pub fights: u64,
    /// The measure.
    pub result: Interval,
}

/// What a search found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tuned {
    /// The setting.
    pub path: String,
    /// The value that came nearest to the goal, without its unit.
    pub value: f64,
    /// The same as `PATH=VALUE`, with its unit.
    pub setting: String,
    /// The measure with that value, on fresh seeds.
    pub achieved: Interval,
    /// Whether that is the goal, as far as so many fights can tell.
    pub reached: bool,
    /// If not, why not.
    pub obstacle: Option<String>,
    /// Every value that was tried, from the lowest.
    pub probes: Vec<Probe>,
}

struct Search<'a> {
    tuning: &'a Tuning,
    encounter: &'a Encounter,
    recipe: &'a Recipe,
    path: &'a str,
    unit: String,
    /// From the lowest value.
    probes: Vec<Probe>,
    on_probe: &'a mut dyn FnMut(&Probe),
}

impl Tuning {
    /// A search of 4,000 fights a value, from seed 1.
    pub fn new(vary: &str, measure: Measure, goal: f64) -> Self {
        Self { vary: vary.into(), measure, goal, fights: 4000, seed: 1 }
    }

    /// Searches on rayon's current pool. `on_probe` is shown each value as it is tried.
    pub fn run(
        &self,
        encounter: &Encounter,
        recipe: &Recipe,
        mut on_probe: impl FnMut(&Probe),
    ) -> Result<Tuned, LabError> {
        let (path, range) = self
            .vary
            .split_once('=')
            .map_or((self.vary.trim(), None), |(path, range)| (path.trim(), Some(range)));
        let mut search = Search {
            tuning: self,
            encounter,
            recipe,
            path,
            unit: String::new(),
            probes: Vec::new(),
            on_probe: &mut on_probe,
        };
        let initial_values = match range {
            Some(range) => search.values_in_range(range)?,
            None => search.values_around_current()?,
        };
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

    /// The values to try first with no range: the present one, and then ever further from it.
    fn values_around_current(&mut self) -> Result<Vec<f64>, LabError> {
        let current =
            holdthreat_content::value_of(&self.recipe.content(self.encounter, &[])?, self.path);
        let Some((start, unit)) = current.as_deref().and_then(range::parse_quantity) else {
            // A path that is misspelt has a better error than ours.
            if current.is_none()
                && self.content(1.0).is_err()
                && self.recipe.content(self.encounter, &[format!("{}=1s", self.path)]).is_err()
            {
                self.content(1.0)?;
            }
            return Err(LabError::Request(format!(
                "the content has no number at `{0}` to start from; give a range, as {0}=FROM..TO",
                self.path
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

    /// The value nearest to `far` that the content takes, going from `near`, which it does take.
    fn furthest(&self, mut near: f64, mut far: f64) -> Option<f64> {
        self.accepted(far).or_else(|| {
            for _ in 0..12 {
                let middle = (near + far) / 2.0;
                *if self.accepted(middle).is_some() { &mut near } else { &mut far } = middle;
            }
            self.accepted(near)
        })
    }

    /// A value to four digits, or failing that as a whole number, if the content takes it.
    fn accepted(&self, value: f64) -> Option<f64> {
        let rounded = format!("{value:.3e}").parse().unwrap_or(value);
        [rounded, value.round()].into_iter().find(|&value| self.content(value).is_ok())
    }

    fn content(&self, value: f64) -> Result<holdthreat_engine::Content, LabError> {
        Ok(self.recipe.content(self.encounter, &[self.setting(value)])?)
    }

    fn setting(&self, value: f64) -> String {
        format!("{}={}", self.path, range::format_quantity(value, &self.unit))
    }

    fn measure(&self, value: f64, fights: u64, seed: u64) -> Result<Interval, LabError> {
        let summary = Batch::new(BASELINE, self.content(value)?, fights, seed).run()?.summary();
        Ok(summary.variants[0].require(&self.tuning.measure).map_err(LabError::Request)?.value)
    }

    /// Tries a value, with more fights only while it is not plain which side of the goal it is on.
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

    /// A value that is nearer to the goal than the fights can tell.
    fn probe_at_goal(&self) -> Option<&Probe> {
        self.probes.iter().find(|probe| {
            probe.fights == self.tuning.fights
                && self.distance_to_goal(probe) <= probe.result.half_width() / 2.0
        })
    }

    /// Two neighbours that have the goal between them.
    fn bracket(&self) -> Option<(&Probe, &Probe)> {
        let is_over = |probe: &Probe| probe.result.mean > self.tuning.goal;
        self.probes
            .iter()
            .zip(self.probes.iter().skip(1))
            .find(|(low, high)| is_over(low) != is_over(high))
    }

    fn conclude(self) -> Result<Tuned, LabError> {
        let Tuning { ref measure, goal, fights, seed, .. } = *self.tuning;
        let nearest = self.probe_at_goal().or_else(|| {
            self.probes
                .iter()
                .min_by(|a, b| self.distance_to_goal(a).total_cmp(&self.distance_to_goal(b)))
        });
        let value = nearest.map_or(0.0, |probe| probe.value);
        let achieved = self.measure(value, fights, seed.wrapping_add(fights))?;
        // Both the search and the confirmation have their noise.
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
            path: self.path.into(),
            value,
            setting: self.setting(value),
            achieved,
            reached,
            obstacle,
            probes: self.probes,
        })
    }
}
