//! The batch simulator: plays many fights of several variants in parallel, on the same seeds.

mod measure;
mod mechanic_totals;
mod meter_totals;
mod paired;
mod results;
mod summary;
mod tally;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use holdthreat_engine::{AbilityId, AuraId, Content};
pub(crate) use measure::FIXED_MEASURES;
pub use measure::{Fight, Measure};
use rayon::prelude::*;
pub use results::Results;
pub use summary::{Figure, MechanicFailures, Row, Summary, Throughput, Unfired};
pub(crate) use tally::Tally;

use crate::details::DetailsCollector;
use crate::enrage::{EnrageWatch, Enrages};
use crate::fight::{self, Observe, Runaway};
use crate::mechanics::{self, Mechanics};
use crate::meters::Meters;
use crate::metrics::FightMetrics;
use crate::recipe::Recipe;

/// Seeds in one round when the batch stops at a precision, which is checked after each round. The
/// number is fixed, so that the thread count cannot change where the batch stops.
const SEEDS_PER_PRECISION_CHECK: u64 = 100;
/// Fights per thread in one round of any other batch. Only one round's fights are kept in memory.
const FIGHTS_PER_THREAD: u64 = 512;

/// A Monte Carlo simulation: many fights of an encounter and its variants, compared seed by seed.
///
/// Fight `n` of every variant has seed `first_seed + n`, so any fight can be replayed alone, and
/// all variants get the same luck.
///
/// ```
/// use holdthreat_content::Encounter;
/// use holdthreat_lab::Batch;
///
/// let encounter = Encounter::bundled("warchief")?;
/// let mut batch = Batch::new("baseline", encounter.content().clone(), 20, 1);
/// batch.add("no-dodge", encounter.with(&["no-dodge"], &[])?);
///
/// let rows = batch.run()?.summary().variants;
/// assert!(rows[1].win_rate.value.mean < rows[0].win_rate.value.mean);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Batch {
    pub(crate) variants: Vec<(String, Content)>,
    /// The numbers of the fights to play, counted from 0. A shard plays only part of the range.
    pub(crate) fights: Range<u64>,
    pub(crate) first_seed: u64,
    /// For a sweep, the path and values of each varied setting. Empty for a plain batch.
    pub(crate) axes: Vec<(String, Vec<String>)>,
    pub(crate) recipe: Recipe,
    /// Whether to collect the details that an HTML report shows.
    pub(crate) detailed: bool,
    precision: Option<(Measure, f64)>,
}

/// What is worked out once for all the fights of a variant.
struct Prepared {
    /// The result of [`Tally::baseline_indices`].
    baseline_indices: Vec<Option<usize>>,
    mechanics: mechanics::Rules,
    enrages: Enrages,
}

/// The results of the fights that one thread played in a round.
struct WorkerResults {
    tallies: Vec<Tally>,
    /// Each fight, with its number in the batch.
    fights: Vec<(u64, Fight)>,
}

impl Batch {
    /// Creates a batch of `fights` fights of `baseline`, which later variants are compared with.
    /// `name` labels the baseline's row.
    pub fn new(name: &str, baseline: Content, fights: u64, first_seed: u64) -> Self {
        let (axes, recipe, detailed, precision) = Default::default();
        Self {
            variants: vec![(name.into(), baseline)],
            fights: 0..fights,
            first_seed,
            axes,
            recipe,
            detailed,
            precision,
        }
    }

    /// Adds a variant, to be played on the same seeds as the baseline.
    pub fn add(&mut self, name: &str, content: Content) {
        self.variants.push((name.into(), content));
    }

    /// Turns on the details that a [report](Results::html) shows, which makes the batch slower. The
    /// report builds its title and its `holdthreat watch` commands from `recipe`.
    #[doc(hidden)]
    pub fn count_details(&mut self, recipe: Recipe) {
        (self.recipe, self.detailed) = (recipe, true);
    }

    /// Makes the batch stop early, once the 95% interval of `measure` is within `half_width` of its
    /// estimate in every variant.
    pub fn stop_at_precision(&mut self, measure: Measure, half_width: f64) {
        self.precision = Some((measure, half_width));
    }

    /// How many seeds the batch plays, unless it stops early.
    #[doc(hidden)]
    pub fn seeds(&self) -> u64 {
        self.fights.end - self.fights.start
    }

    /// Results with no fights counted, which already name every variant and hero.
    #[doc(hidden)]
    pub fn empty_results(&self) -> Results {
        Results {
            recipe: self.recipe.clone(),
            about: self.variants[0].1.about().into(),
            seed: self.first_seed,
            interrupted: false,
            axes: self.axes.clone(),
            tallies: self
                .variants
                .iter()
                .map(|(name, content)| Tally::new(name, content, self.detailed))
                .collect(),
        }
    }

    /// Fails if `measure` names a hero that the baseline lacks, or an ability that no variant has.
    #[doc(hidden)]
    pub fn require(&self, measure: &Measure) -> Result<(), String> {
        let baseline = Tally::new("", &self.variants[0].1, false);
        baseline.row(false).require(measure)?;
        let Some((.., name)) = measure.locate(baseline.heroes.iter()) else { return Ok(()) };
        let has_it = |(_, content): &(_, Content)| {
            content.find::<AbilityId>(name).is_some() || content.find::<AuraId>(name).is_some()
        };
        match ["", "proc", "script"].contains(&name) || self.variants.iter().any(has_it) {
            true => Ok(()),
            false => {
                Err(format!("there is no `{measure}`, as no ability or aura is called `{name}`"))
            }
        }
    }

    /// Whether `results` meet the requested precision, or `None` if none was requested.
    #[doc(hidden)]
    pub fn is_precise(&self, results: &Results) -> Option<bool> {
        let (measure, half_width) = self.precision.as_ref()?;
        let is_narrow = |figure: &Figure| figure.value.half_width() <= *half_width;
        Some(results.summary().variants.iter().filter_map(|row| row.figure(measure)).all(is_narrow))
    }

    /// Plays the fights on rayon's current thread pool. The thread count does not change the
    /// results.
    pub fn run(&self) -> Result<Results, Runaway> {
        self.run_with(|| true, |_| ())
    }

    /// Like [`run`](Self::run), with callbacks. `proceed` is called before each seed: once it
    /// returns false, the seeds under way finish and no other starts. `each` receives every fight,
    /// in seed order.
    #[doc(hidden)]
    pub fn run_with(
        &self,
        proceed: impl Fn() -> bool + Sync,
        mut each: impl FnMut(&Fight),
    ) -> Result<Results, Runaway> {
        let (mut results, threads) = (self.empty_results(), rayon::current_num_threads());
        let empty = results.tallies.clone();
        let prepare = |(tally, (_, content)): (&Tally, &(String, Content))| Prepared {
            baseline_indices: tally.baseline_indices(&empty[0]),
            mechanics: mechanics::Rules::new(content.definitions()),
            enrages: Enrages::new(content.definitions()),
        };
        let prepared: Vec<_> = empty.iter().zip(&self.variants).map(prepare).collect();
        let seeds_each = (FIGHTS_PER_THREAD / empty.len() as u64).max(8);
        let round = if self.precision.is_some() {
            SEEDS_PER_PRECISION_CHECK
        } else {
            seeds_each * threads as u64
        };
        for start in self.fights.clone().step_by(round as usize) {
            // Threads take seeds in order, so that an interrupted batch leaves no gap in its seeds.
            let (next, end) =
                (AtomicU64::new(start), self.fights.end.min(start.saturating_add(round)));
            let stopped = AtomicBool::new(false);
            let next_fight = || {
                let continues = next.load(Relaxed) < end && !stopped.load(Relaxed) && proceed();
                stopped.fetch_or(!continues, Relaxed);
                continues.then(|| next.fetch_add(1, Relaxed)).filter(|&number| number < end)
            };
            let work = |_| {
                let mut worker = WorkerResults { tallies: empty.clone(), fights: Vec::new() };
                let played = std::iter::from_fn(next_fight)
                    .try_for_each(|number| self.play(number, &prepared, &mut worker));
                played.map(|()| worker).inspect_err(|_| stopped.store(true, Relaxed))
            };
            let mut fights = Vec::new();
            for worker in (0..threads).into_par_iter().map(work).collect::<Result<Vec<_>, _>>()? {
                results.merge(&worker.tallies);
                fights.extend(worker.fights);
            }
            fights.sort_unstable_by_key(|(number, fight)| (*number, fight.row));
            fights.iter().for_each(|(_, fight)| each(fight));
            results.interrupted = next.into_inner() < end;
            if results.interrupted || self.is_precise(&results) == Some(true) {
                break;
            }
        }
        Ok(results)
    }

    /// Plays fight `number` of every variant, and adds each to the worker's results.
    fn play(
        &self,
        number: u64,
        prepared: &[Prepared],
        worker: &mut WorkerResults,
    ) -> Result<(), Runaway> {
        let (seed, first) = (self.first_seed.wrapping_add(number), worker.fights.len());
        for (row, ((_, content), tally)) in
            self.variants.iter().zip(&mut worker.tallies).enumerate()
        {
            let (mut metrics, mut collector) =
                (FightMetrics::default(), tally.details.as_mut().map(DetailsCollector::new));
            let (mut meters, mut mechanics) =
                (Meters::default(), Mechanics::new(&prepared[row].mechanics));
            let mut enrage = EnrageWatch::new(&prepared[row].enrages);
            let pace = if collector.is_some() { Observe::EachStep } else { Observe::EachSecond };
            let (world, outcome) = fight::play(content, seed, pace, |world, events| {
                metrics.observe(world, events);
                meters.observe(world, events, &metrics.heroes);
                mechanics.observe(world, events, &metrics.heroes);
                enrage.observe(world, events, &metrics.heroes);
                collector
                    .iter_mut()
                    .for_each(|collector| collector.observe(world, events, &metrics));
            })?;
            let fight = Fight::new(row, &world, outcome, &metrics, meters.rates(&world));
            let enrage = enrage.cause_of_wipe(&world);
            if let Some(collector) = collector {
                collector.finish(&world, &metrics, fight.boss_share(), enrage);
            }
            tally.add_mechanics(&world, &mechanics, enrage.is_some());
            // The baseline is played first, so this is `None` only for the baseline itself.
            let baseline = worker
                .fights
                .get(first)
                .map(|(_, baseline)| (baseline, &prepared[row].baseline_indices[..]));
            tally.add(&world, &fight, baseline, &metrics);
            worker.fights.push((number, fight));
        }
        Ok(())
    }
}
