//! Running totals of one variant's fights. They are integers, so the order of adding cannot matter.

use holdthreat_engine::{Content, Outcome, World};
use serde::{Deserialize, Serialize};

use super::measure::{FIXED_MEASURES, Fight, Measure};
use super::mechanic_totals::MechanicTotals;
use super::meter_totals::MeterTotals;
use super::paired::Paired;
use super::summary::{Row, Unfired};
use crate::details::Details;
use crate::mechanics::Mechanics;
use crate::meters::RATE_UNIT;
use crate::metrics::FightMetrics;
use crate::stall::Stall;
use crate::stats::Sample;

/// The index of `Measure::Seconds` in `FIXED_MEASURES`.
const SECONDS_INDEX: usize = 2;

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
    /// `None` in a shard of the first release.
    #[serde(default)]
    meters: Option<MeterTotals>,
    #[serde(default)]
    mechanics: MechanicTotals,
    /// How many fights were lost to an enrage.
    #[serde(default)]
    enraged: u64,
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
            meters: Some(MeterTotals::new(heroes.len())),
            mechanics: MechanicTotals::default(),
            enraged: 0,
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
            let base = baseline.and_then(|(fight, indices)| value(fight, indices[index]?));
            measure.add(own, base);
        }
        if let Some(meters) = &mut self.meters {
            let in_baseline = |hero| {
                let (fight, indices) = baseline?;
                fight.rates.get(indices[FIXED_MEASURES.len() + hero]? - FIXED_MEASURES.len())
            };
            meters.add(fight, baseline.map(|it| it.0), in_baseline);
        }
        for (kind, coverage) in world.content().kinds().zip(&mut self.repertoires) {
            coverage.fired = union_of_bits(coverage.fired, world.gambits_fired(kind));
        }
        self.at_a_limit += u64::from(metrics.reached_a_limit);
        let stall = metrics.progress.stall(world);
        self.add_stalls(stall.is_some().into(), stall);
    }

    /// Adds the mechanics of a finished fight, and whether it was lost to an enrage.
    pub(super) fn add_mechanics(&mut self, world: &World, mechanics: &Mechanics, is_enraged: bool) {
        self.enraged += u64::from(is_enraged);
        self.mechanics.add(
            world.content(),
            mechanics,
            world.outcome() == Some(Outcome::Wipe) && !is_enraged,
        );
    }

    /// The differences from the baseline in one measure, and the divisor for those.
    pub(crate) fn differences(&self, measure: &Measure) -> Option<(Sample, f64)> {
        let (paired, unit) = match measure {
            Measure::PartyDps => (self.meters.as_ref()?.party_dps, RATE_UNIT),
            Measure::Deaths(hero) => (
                self.measures
                    [FIXED_MEASURES.len() + self.heroes.iter().position(|it| it == hero)?],
                1.0,
            ),
            _ => match FIXED_MEASURES.iter().position(|it| it.0 == *measure) {
                Some(index) => (self.measures[index], FIXED_MEASURES[index].3 as f64),
                None => {
                    let (meter, hero, ability) = measure.locate(self.heroes.iter())?;
                    (self.meters.as_ref()?.get(meter, hero, ability), RATE_UNIT)
                }
            },
        };
        Some((paired.difference, unit))
    }

    /// Whether every fight came out as the baseline's did, in every measure.
    pub(crate) fn is_same_as_baseline(&self) -> bool {
        let meters =
            self.meters.iter().flat_map(|it| &it.heroes).flat_map(|hero| hero.values().flatten());
        self.measures.iter().chain(meters).all(|it| it.difference.is_zero())
    }

    fn add_stalls(&mut self, count: u64, first: Option<Stall>) {
        self.stalled = self.stalled.saturating_add(count);
        self.first_stall = self.first_stall.into_iter().chain(first).min();
    }

    /// Whether the tally has one entry for each measure. One read from a shard file may not.
    pub(crate) fn is_valid(&self) -> bool {
        self.measures.len() == FIXED_MEASURES.len() + self.heroes.len()
            && self.meters.as_ref().is_none_or(|meters| meters.heroes.len() == self.heroes.len())
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.measures.iter_mut().zip(&other.measures).for_each(|(own, other)| own.merge(other));
        self.meters.iter_mut().zip(&other.meters).for_each(|(own, other)| own.merge(other));
        self.mechanics.merge(&other.mechanics);
        self.enraged = self.enraged.saturating_add(other.enraged);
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
            let (paired @ Paired { own, .. }, unit) = (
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
            paired.figure(value, unit, compared)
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
            party_dps: self.meters.as_ref().map(|meters| meters.party_figure(compared)),
            units: self
                .meters
                .iter()
                .flat_map(|meters| {
                    (0..).zip(&self.heroes).map(move |(index, name)| {
                        (name.clone(), meters.throughput(index, compared))
                    })
                })
                .collect(),
            mechanics: self.mechanics.rows(&self.heroes, self.fights()),
            enraged_fights: self.enraged,
        }
    }
}

fn union_of_bits(a: Option<u64>, b: Option<u64>) -> Option<u64> {
    a.into_iter().chain(b).reduce(|a, b| a | b)
}
