//! Sensitivity analysis: ranks the numbers of a fight by how much a small change in each moves a measure.
//!
//! Each change is played on the baseline's seeds, in rounds that double in size. A number leaves the rounds
//! once its place in the ranking is clear. The intervals allow for every number and every round, so the chance that
//! noise passes for a finding anywhere in the table is at most 5%.

mod candidates;

use holdthreat_content::{BASELINE, Encounter};
use holdthreat_engine::Content;
use serde::Serialize;

pub use candidates::Skipped;
use candidates::{Candidate, Request};

use crate::batch::{Batch, Measure};
use crate::recipe::{LabError, Recipe};
use crate::stats::{Interval, Sample};

/// The first round has at least this many fights, if the most allowed is no fewer.
const FIRST_ROUND: u64 = 50;
/// The order is settled among this many of the largest effects. Any other need only be shown to be smaller.
const RANKED: usize = 10;
/// An effect is known well enough once its interval is within this fraction of the largest effect.
const TIE: f64 = 0.05;
/// How many changes are played in one batch, which bounds memory.
const BATCH_SIZE: usize = 32;

/// The parameters of a weighing.
#[derive(Clone, Debug)]
pub struct Weighing {
    /// The measure. Unless set, the win rate, or the party's damage if every fight runs out of time.
    pub measure: Option<Measure>,
    /// Paths to the numbers or to tables of them, or relative settings. With none and no `stats`, every number in the fight.
    pub vary: Vec<String>,
    /// The heroes whose statistics are weighed.
    pub stats: Vec<String>,
    /// The fraction by which each number grows.
    pub by: f64,
    /// The most fights for one number.
    pub fights: u64,
    /// The seed of the first fight.
    pub seed: u64,
}

/// The result of a weighing.
#[derive(Clone, Debug, Serialize)]
pub struct Weights {
    /// The measure that was weighed.
    #[serde(serialize_with = "by_name")]
    pub measure: Measure,
    /// The measure with nothing changed.
    pub baseline: Interval,
    /// The fraction by which each number grew.
    pub by: f64,
    /// The seed of the first fight.
    pub seed: u64,
    /// Whether the weighing was interrupted, so that some numbers have fewer fights than they need.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub interrupted: bool,
    /// Each number, the largest effect first.
    pub weights: Vec<Weight>,
    /// The numbers that cannot grow by that much.
    pub skipped: Vec<Skipped>,
}

/// What one number is worth.
#[derive(Clone, Debug, Serialize)]
pub struct Weight {
    /// The number's path.
    pub path: String,
    /// The change in the measure. Its interval holds together with all the others.
    pub effect: Interval,
    /// Whether that interval leaves out 0.
    pub significant: bool,
    /// The effect of one point, one percentage point or one of the number's unit, unless it is a range or a formula.
    pub per_point: Option<Interval>,
    /// The change that was played, ready for `--set`.
    pub setting: String,
    /// The number's value, if the content sets it.
    pub value: Option<String>,
    /// How many fights were played with the change.
    pub fights: u64,
    /// Whether all of those came out exactly as the baseline's.
    pub unused: bool,
}

impl Weights {
    /// The baseline and the largest finding, in a sentence.
    pub fn headline(&self) -> String {
        let (measure, baseline) = (&self.measure, self.measure.show(self.baseline.mean));
        match self.weights.iter().find(|it| it.significant) {
            Some(top) => format!(
                "{measure} is {baseline}, and {} moves it most, by {}.",
                top.setting,
                measure.show_change(top.effect.mean)
            ),
            None => format!("{measure} is {baseline}, and no change moves it beyond noise."),
        }
    }
}

fn by_name<S: serde::Serializer>(measure: &Measure, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(measure)
}

/// A change, and what its fights have shown so far.
struct Trial {
    candidate: Candidate,
    differences: Sample,
    fights: u64,
    has_changed_a_fight: bool,
    effect: Interval,
    is_settled: bool,
}

impl Weighing {
    /// Plays the fights on rayon's current thread pool. `proceed` is called before each seed of each batch, and
    /// ends the weighing early by returning false.
    pub fn run(
        &self,
        encounter: &Encounter,
        recipe: &Recipe,
        proceed: impl Fn() -> bool + Sync,
    ) -> Result<Weights, LabError> {
        let (content, rounds) = (recipe.content(encounter, &[])?, self.rounds());
        let baseline = Batch::new(BASELINE, content.clone(), self.fights, self.seed);
        self.measure
            .iter()
            .try_for_each(|measure| baseline.require(measure))
            .map_err(LabError::Request)?;
        let (candidates, skipped) = candidates::find(
            Request { vary: &self.vary, stats: &self.stats, by: self.by },
            encounter,
            recipe,
            &content,
        )?;
        let row = baseline.run_with(&proceed, |_| ())?.summary().variants.swap_remove(0);
        let usual =
            if row.timeout_rate.value.mean == 1.0 { Measure::PartyDps } else { Measure::WinRate };
        let (measure, comparisons) =
            (self.measure.clone().unwrap_or(usual), candidates.len() * rounds.len());

        let trial = |candidate| Trial {
            candidate,
            differences: Sample::default(),
            fights: 0,
            has_changed_a_fight: false,
            effect: Interval::default(),
            is_settled: false,
        };
        let (mut trials, mut interrupted): (Vec<_>, _) =
            (candidates.into_iter().map(trial).collect(), false);
        for &fights in &rounds {
            let mut open: Vec<_> = trials.iter_mut().filter(|trial| !trial.is_settled).collect();
            for trials in open.chunks_mut(BATCH_SIZE) {
                interrupted = interrupted
                    || !self.play(&content, trials, fights, (&measure, comparisons), &proceed)?;
            }
            settle(&mut trials);
        }
        let mut weights: Vec<_> =
            trials.into_iter().filter(|trial| trial.fights > 0).map(Trial::weight).collect();
        weights.sort_by(|a, b| {
            b.effect.mean.abs().total_cmp(&a.effect.mean.abs()).then(a.unused.cmp(&b.unused))
        });
        let baseline = row.require(&measure).map_err(LabError::Request)?.value;
        Ok(Weights {
            measure,
            baseline,
            by: self.by,
            seed: self.seed,
            interrupted,
            weights,
            skipped,
        })
    }

    /// How many fights a number has had after each round.
    fn rounds(&self) -> Vec<u64> {
        let mut rounds: Vec<_> = std::iter::successors(Some(self.fights), |&fights| {
            Some(fights / 2).filter(|&half| half >= FIRST_ROUND)
        })
        .collect();
        rounds.reverse();
        rounds
    }

    /// Brings `trials` up to this many `fights`. Returns false if it was interrupted.
    fn play(
        &self,
        baseline: &Content,
        trials: &mut [&mut Trial],
        fights: u64,
        (measure, comparisons): (&Measure, usize),
        proceed: &(impl Fn() -> bool + Sync),
    ) -> Result<bool, LabError> {
        let mut batch = Batch::new(BASELINE, baseline.clone(), fights, self.seed);
        batch.fights.start = trials[0].fights;
        trials
            .iter()
            .for_each(|trial| batch.add(&trial.candidate.setting, trial.candidate.content.clone()));
        let results = batch.run_with(proceed, |_| ())?;
        for (trial, tally) in trials.iter_mut().zip(&results.tallies[1..]) {
            let (differences, unit) =
                tally.differences(measure).unwrap_or((Sample::default(), 1.0));
            trial.differences.merge(&differences);
            trial.fights += tally.fights();
            trial.has_changed_a_fight |= !tally.is_same_as_baseline();
            let is_yes_or_no =
                measure.is_share() && *measure != Measure::Overheal && trial.has_changed_a_fight;
            let sample =
                if is_yes_or_no { trial.differences.with_doubt() } else { trial.differences };
            trial.effect = sample.mean(unit).among(comparisons, sample.count());
        }
        Ok(!results.interrupted)
    }
}

/// Marks the trials that need no more fights.
fn settle(trials: &mut [Trial]) {
    // The least and the most that each effect's size can be.
    let sizes: Vec<_> = trials
        .iter()
        .map(|it| {
            (
                (it.effect.mean.abs() - it.effect.half_width()).max(0.0),
                it.effect.mean.abs() + it.effect.half_width(),
            )
        })
        .collect();
    let mut least: Vec<_> = sizes.iter().map(|size| size.0).collect();
    least.sort_by(|a, b| b.total_cmp(a));
    let [largest, last_ranked] =
        [0, RANKED - 1].map(|rank| least.get(rank).copied().unwrap_or(0.0));
    for (trial, &(low, high)) in trials.iter_mut().zip(&sizes) {
        let stands_alone = low > 0.0
            && sizes.iter().filter(|other| other.0 <= high && low <= other.1).count() == 1;
        let half_width = trial.effect.half_width();
        trial.is_settled |= half_width <= TIE * largest
            || high < last_ranked
            || (stands_alone && half_width <= low / 4.0);
    }
}

impl Trial {
    fn weight(self) -> Weight {
        let (Candidate { path, setting, value, points, .. }, effect) =
            (self.candidate, self.effect);
        Weight {
            path,
            effect,
            significant: self.differences.count() > 1 && effect.excludes_zero(),
            per_point: points.map(|points| effect.times(1.0 / points)),
            setting,
            value,
            fights: self.fights,
            unused: !self.has_changed_a_fight,
        }
    }
}
