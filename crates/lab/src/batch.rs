//! Many fights of several variants on the same seeds.

use holdthreat_engine::{Content, KindId, Outcome, World, limits};
use rayon::prelude::*;
use serde::{Serialize, Serializer};

use crate::fight::{self, Runaway};
use crate::stats::{Interval, Sample};
use crate::watch::Watch;

/// The scale on which a share is counted in whole numbers.
const MILLION: f64 = 1e6;

/// Fights to be played. Fight `n` of every variant has seed `first_seed + n`, so that any of them
/// can be replayed alone, and luck falls on all variants alike.
#[derive(Clone, Debug)]
pub struct Batch {
    variants: Vec<(String, Content)>,
    fights: u64,
    first_seed: u64,
}

/// The result of a batch. It depends on neither timing nor the number of threads.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The seed of the first fight.
    pub seed: u64,
    /// One row for each variant, the baseline first.
    pub variants: Vec<Row>,
}

/// How one variant went.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The variant.
    pub name: String,
    /// How many fights were played.
    pub fights: u64,
    /// The share that the party won.
    pub win_rate: Figure,
    /// The share in which time ran out.
    pub timeout_rate: Figure,
    /// The length of a fight, leaving out timeouts unless all were.
    pub seconds: Figure,
    /// How often a boss changed its target.
    pub target_switches: Figure,
    /// How long a boss was on someone else while a tank lived.
    pub off_tank_seconds: Figure,
    /// How often a telegraph caught a hero who should have left it.
    pub telegraph_hits: Figure,
    /// The share of the party's healing that was wasted.
    pub overheal: Figure,
    /// How many of the party's heals landed.
    pub heals: Figure,
    /// For each hero, the share of fights in which it died.
    #[serde(serialize_with = "as_map")]
    pub deaths: Vec<(String, Figure)>,
    /// Each gambit that fired in no fight: its unit, and its text.
    pub never_fired: Vec<(String, String)>,
    /// In how many fights the engine reached one of its limits.
    pub fights_at_a_limit: u64,
}

/// One measure of one variant.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figure {
    /// Its estimate and interval.
    #[serde(flatten)]
    pub value: Interval,
    /// Whether its difference from the baseline, seed by seed, is within noise. Not for the
    /// baseline itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within_noise: Option<bool>,
}

fn as_map<S: Serializer>(pairs: &[(String, Figure)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, figure)| (name, figure)))
}

/// The measures of a fight, as positions in a list. Each hero's death follows them.
#[derive(Clone, Copy)]
enum Measure {
    Win,
    Timeout,
    Length,
    TimeoutLength,
    Switches,
    OffTank,
    Hits,
    Overheal,
    Heals,
    Deaths,
}

/// A variant, with what is the same in all of its fights.
struct Entrant<'a> {
    content: &'a Content,
    heroes: Vec<String>,
    /// For each measure, where the baseline has it.
    paired_with: Vec<Option<usize>>,
}

/// The sums of one variant's fights so far.
#[derive(Clone, Default)]
struct Tally {
    /// For each measure: its values, and their differences from the baseline's.
    samples: Vec<(Sample, Sample)>,
    /// For each kind of unit: whether any took part, and a bit for each gambit that fired.
    fired: Vec<(bool, u64)>,
    at_a_limit: u64,
}

impl Batch {
    /// `fights` fights of `baseline`, which other variants are compared with.
    pub fn new(name: &str, baseline: Content, fights: u64, first_seed: u64) -> Self {
        Self { variants: vec![(name.into(), baseline)], fights, first_seed }
    }

    /// Adds a variant.
    pub fn add(&mut self, name: &str, content: Content) {
        self.variants.push((name.into(), content));
    }

    /// Plays the fights on rayon's current pool. `progress` is called once for each seed.
    pub fn run(&self, progress: impl Fn() + Sync) -> Result<Summary, Runaway> {
        let mut entrants: Vec<Entrant> = Vec::new();
        for (_, content) in &self.variants {
            entrants.push(Entrant::new(content, entrants.first()));
        }
        let empty = || entrants.iter().map(Tally::new).collect::<Vec<_>>();
        let play = |mut tallies: Vec<Tally>, fight: u64| {
            let mut baseline = None;
            for (entrant, tally) in entrants.iter().zip(&mut tallies) {
                let values = tally.play(
                    entrant,
                    self.first_seed.wrapping_add(fight),
                    baseline.as_deref(),
                )?;
                baseline.get_or_insert(values);
            }
            progress();
            Ok(tallies)
        };
        let merge = |mut all: Vec<Tally>, more: Vec<Tally>| {
            all.iter_mut().zip(&more).for_each(|(all, more)| all.merge(more));
            Ok(all)
        };
        let tallies =
            (0..self.fights).into_par_iter().try_fold(empty, play).try_reduce(empty, merge)?;
        let rows = self.variants.iter().zip(&entrants).zip(tallies).enumerate();
        let variants = rows
            .map(|(place, (((name, _), entrant), tally))| tally.row(name, entrant, place > 0))
            .collect();
        Ok(Summary { seed: self.first_seed, variants })
    }
}

impl<'a> Entrant<'a> {
    fn new(content: &'a Content, baseline: Option<&Entrant>) -> Self {
        let world = World::new(content, 0);
        let party =
            world.units().filter(|unit| unit.team() == content.party() && unit.owner().is_none());
        let heroes: Vec<_> = party.map(|unit| unit.name()).collect();
        let in_baseline = |hero| {
            Some(
                Measure::Deaths as usize
                    + baseline?.heroes.iter().position(|other| other == hero)?,
            )
        };
        let paired_with =
            (0..Measure::Deaths as usize).map(Some).chain(heroes.iter().map(in_baseline)).collect();
        Self { content, heroes, paired_with }
    }
}

impl Tally {
    fn new(entrant: &Entrant) -> Self {
        let (samples, kinds) =
            (vec![Default::default(); entrant.paired_with.len()], entrant.content.kinds().count());
        Self { samples, fired: vec![(false, 0); kinds], at_a_limit: 0 }
    }

    /// Plays and counts one fight. Returns its measures.
    fn play(
        &mut self,
        entrant: &Entrant,
        seed: u64,
        baseline: Option<&[Option<i64>]>,
    ) -> Result<Vec<Option<i64>>, Runaway> {
        let mut watch = Watch::default();
        let (world, outcome) =
            fight::play(entrant.content, seed, |world, events| watch.observe(world, events))?;
        let timeout = outcome == Outcome::Timeout;
        let mut values = vec![
            Some((outcome == Outcome::Win).into()),
            Some(timeout.into()),
            (!timeout).then_some(world.now()),
            timeout.then_some(world.now()),
            Some(watch.switches),
            Some(watch.off_tank),
            Some(watch.telegraph_hits),
            Some((watch.overheal * MILLION as i128 / watch.healing.max(1)) as i64),
            Some(watch.heals),
        ];
        values.extend(watch.heroes.iter().map(|hero| Some(i64::from(hero.1))));
        for (((own, difference), value), pair) in
            self.samples.iter_mut().zip(&values).zip(&entrant.paired_with)
        {
            value.iter().for_each(|&value| own.add(value));
            if let (Some(value), Some(base)) =
                (value, baseline.zip(*pair).and_then(|(values, place)| values[place]))
            {
                difference.add(value - base);
            }
        }
        for (kind, (present, lines)) in entrant.content.kinds().zip(&mut self.fired) {
            let fired = world.gambits_fired(kind);
            *present |= fired.is_some();
            *lines |= fired.unwrap_or(0);
        }
        self.at_a_limit += u64::from(watch.reached_a_limit);
        Ok(values)
    }

    fn merge(&mut self, other: &Self) {
        for (own, other) in self.samples.iter_mut().zip(&other.samples) {
            own.0.merge(&other.0);
            own.1.merge(&other.1);
        }
        self.fired
            .iter_mut()
            .zip(&other.fired)
            .for_each(|(own, other)| *own = (own.0 | other.0, own.1 | other.1));
        self.at_a_limit += other.at_a_limit;
    }

    fn row(&self, name: &str, entrant: &Entrant, compared: bool) -> Row {
        let figure = |place: usize, value: Interval| {
            let difference = &self.samples[place].1;
            let Interval { low, high, .. } = difference.mean(1.0);
            Figure {
                value,
                within_noise: compared
                    .then_some(difference.count() < 2 || (low <= 0.0 && 0.0 <= high)),
            }
        };
        let rate = |place: usize| figure(place, self.samples[place].0.rate());
        let mean = |measure: Measure, unit: f64| {
            let value = self.samples[measure as usize].0.mean(unit);
            figure(measure as usize, Interval { low: value.low.max(0.0), ..value })
        };
        let decided = self.samples[Measure::Length as usize].0.count() > 0;
        Row {
            name: name.into(),
            fights: self.samples[Measure::Win as usize].0.count(),
            win_rate: rate(Measure::Win as usize),
            timeout_rate: rate(Measure::Timeout as usize),
            seconds: mean(if decided { Measure::Length } else { Measure::TimeoutLength }, 1000.0),
            target_switches: mean(Measure::Switches, 1.0),
            off_tank_seconds: mean(Measure::OffTank, 1000.0),
            telegraph_hits: mean(Measure::Hits, 1.0),
            overheal: mean(Measure::Overheal, MILLION),
            heals: mean(Measure::Heals, 1.0),
            deaths: entrant
                .heroes
                .iter()
                .cloned()
                .zip((Measure::Deaths as usize..).map(rate))
                .collect(),
            never_fired: entrant
                .content
                .kinds()
                .zip(&self.fired)
                .flat_map(|(kind, &fired)| unfired(entrant.content, kind, fired))
                .collect(),
            fights_at_a_limit: self.at_a_limit,
        }
    }
}

fn unfired(
    content: &Content,
    kind: KindId,
    (present, fired): (bool, u64),
) -> impl Iterator<Item = (String, String)> {
    let lines =
        content.gambits(kind).filter(|_| present).into_iter().flat_map(|gambits| gambits.lines());
    let unfired = lines.zip(0..limits::LINES).filter(move |(_, line)| fired >> line & 1 == 0);
    unfired.map(move |(text, _)| (content.name(kind).into(), text.into()))
}
