//! Running totals of one variant's fights. They are integers, so the order of adding cannot matter.

use holdthreat_engine::{Content, Outcome, World};
use serde::{Deserialize, Serialize};

use super::measure::{FIXED_MEASURES, Fight};
use super::summary::{Figure, Row, Unfired};
use crate::details::Details;
use crate::metrics::FightMetrics;
use crate::stall::Stall;
use crate::stats::{Interval, Sample};

/// The index of `Measure::Seconds` in `FIXED_MEASURES`.
const SECONDS_INDEX: usize = 2;

/// A measure's values, and their differences from the baseline's, seed by seed.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Paired {
    own: Sample,
    difference: Sample,
}

/// The gambits of one kind of unit, and which of them have fired.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct GambitCoverage {
    kind: String,
    lines: Vec<String>,
    /// A bit for each line that has fired. `None` until a unit of this kind takes part in a fight.
    fired: Option<u64>,
}

/// The running totals of one variant. The field names are part of the shard format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub(crate) name: String,
    pub(crate) heroes: Vec<String>,
    /// One entry for each of `FIXED_MEASURES`, then one for each hero's deaths.
    measures: Vec<Paired>,
    /// The lengths of the fights that timed out, which `Measure::Seconds` leaves out.
    timeouts: Sample,
    /// Gambit coverage for each kind of unit, in the content's order.
    repertoires: Vec<GambitCoverage>,
    /// How many fights reached one of the engine's limits.
    at_a_limit: u64,
    /// How many fights stalled, and the one with the lowest seed.
    #[serde(default)]
    stalled: u64,
    #[serde(default)]
    first_stall: Option<Stall>,
    pub(crate) details: Option<Details>,
}

impl Tally {
    pub(super) fn new(name: &str, content: &Content, detailed: bool) -> Self {
        let world = World::new(content, 0);
        let party =
            world.units().filter(|unit| unit.team() == content.party() && unit.owner().is_none());
        let heroes: Vec<_> = party.map(|unit| unit.name()).collect();
        let coverage = |kind| GambitCoverage {
            kind: content.name(kind).into(),
            lines: content
                .gambits(kind)
                .into_iter()
                .flat_map(|gambits| gambits.lines())
                .map(String::from)
                .collect(),
            fired: None,
        };
        Self {
            name: name.into(),
            measures: vec![Paired::default(); FIXED_MEASURES.len() + heroes.len()],
            heroes,
            timeouts: Sample::default(),
            repertoires: content.kinds().map(coverage).collect(),
            at_a_limit: 0,
            stalled: 0,
            first_stall: None,
            details: detailed.then(|| Details::new(&world)),
        }
    }

    pub(crate) fn fights(&self) -> u64 {
        self.measures.first().map_or(0, |wins| wins.own.count())
    }

    /// For each of this variant's measures, the index of the same measure in `baseline`. It is
    /// `None` for the deaths of a hero whom the baseline lacks.
    pub(super) fn baseline_indices(&self, baseline: &Self) -> Vec<Option<usize>> {
        let hero = |name| {
            Some(FIXED_MEASURES.len() + baseline.heroes.iter().position(|other| other == name)?)
        };
        (0..FIXED_MEASURES.len()).map(Some).chain(self.heroes.iter().map(hero)).collect()
    }

    /// Adds a fight to the totals. `baseline` holds the baseline's fight on the same seed, and the
    /// result of [`baseline_indices`](Self::baseline_indices).
    pub(super) fn add(
        &mut self,
        world: &World,
        fight: &Fight,
        baseline: Option<(&Fight, &[Option<usize>])>,
        metrics: &FightMetrics,
    ) {
        // A fight that timed out has no true length, so it gives no value for that measure.
        let value = |fight: &Fight, index| {
            (index != SECONDS_INDEX || fight.outcome != Outcome::Timeout)
                .then(|| fight.values[index])
        };
        for (index, measure) in self.measures.iter_mut().enumerate() {
            let Some(own) = value(fight, index) else {
                self.timeouts.add(fight.values[index]);
                continue;
            };
            measure.own.add(own);
            if let Some(base) = baseline
                .and_then(|(fight, baseline_indices)| value(fight, baseline_indices[index]?))
            {
                measure.difference.add(own - base);
            }
        }
        for (kind, coverage) in world.content().kinds().zip(&mut self.repertoires) {
            coverage.fired = union_of_bits(coverage.fired, world.gambits_fired(kind));
        }
        self.at_a_limit += u64::from(metrics.reached_a_limit);
        let stall = metrics.progress.stall(world);
        self.add_stalls(stall.is_some().into(), stall);
    }

    fn add_stalls(&mut self, count: u64, first: Option<Stall>) {
        self.stalled = self.stalled.saturating_add(count);
        self.first_stall = self.first_stall.into_iter().chain(first).min();
    }

    /// Whether the tally has one entry for each measure. One read from a shard file may not.
    pub(crate) fn is_valid(&self) -> bool {
        self.measures.len() == FIXED_MEASURES.len() + self.heroes.len()
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        for (own, other) in self.measures.iter_mut().zip(&other.measures) {
            own.own.merge(&other.own);
            own.difference.merge(&other.difference);
        }
        for (own, other) in self.repertoires.iter_mut().zip(&other.repertoires) {
            own.fired = union_of_bits(own.fired, other.fired);
        }
        self.timeouts.merge(&other.timeouts);
        self.at_a_limit = self.at_a_limit.saturating_add(other.at_a_limit);
        self.add_stalls(other.stalled, other.first_stall);
        if let (Some(own), Some(other)) = (&mut self.details, &other.details) {
            own.merge(other);
        }
    }

    /// Computes the variant's statistics. With `compared`, they include differences from the
    /// baseline.
    pub(crate) fn row(&self, compared: bool) -> Row {
        let figure = |index: usize| {
            let (Paired { own, difference }, unit) = (
                &self.measures[index],
                FIXED_MEASURES.get(index).map_or(1.0, |fixed| fixed.3 as f64),
            );
            let own = if own.count() == 0 && index == SECONDS_INDEX { &self.timeouts } else { own };
            // Wins, timeouts and deaths are yes-or-no outcomes, which get an interval for a rate.
            let value = if (SECONDS_INDEX..FIXED_MEASURES.len()).contains(&index) {
                own.mean(unit)
            } else {
                own.rate()
            };
            let change = difference.mean(unit);
            Figure {
                value: Interval { low: value.low.max(0.0), ..value },
                within_noise: compared
                    .then_some(difference.count() < 2 || (change.low <= 0.0 && 0.0 <= change.high)),
                difference: (compared && difference.count() > 0).then_some(change),
            }
        };
        let unfired = self.repertoires.iter().flat_map(|GambitCoverage { kind, lines, fired }| {
            let unfired = lines
                .iter()
                .zip(0..u64::BITS)
                .filter(|&(_, line)| fired.is_some_and(|fired| fired >> line & 1 == 0));
            unfired.map(|(text, _)| (kind.clone(), text.clone()))
        });
        let [
            win_rate,
            timeout_rate,
            seconds,
            target_switches,
            off_tank_seconds,
            telegraph_hits,
            overheal,
            heals,
        ] = std::array::from_fn(figure);
        Row {
            name: self.name.clone(),
            fights: self.fights(),
            win_rate,
            timeout_rate,
            seconds,
            target_switches,
            off_tank_seconds,
            telegraph_hits,
            overheal,
            heals,
            deaths: self.heroes.iter().cloned().zip((FIXED_MEASURES.len()..).map(figure)).collect(),
            never_fired: unfired.map(|(unit, gambit)| Unfired { unit, gambit }).collect(),
            fights_at_a_limit: self.at_a_limit,
            stalled_fights: self.stalled,
            first_stall: self.first_stall,
        }
    }
}

fn union_of_bits(a: Option<u64>, b: Option<u64>) -> Option<u64> {
    a.into_iter().chain(b).reduce(|a, b| a | b)
}
