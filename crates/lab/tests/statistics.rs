//! Checks the confidence intervals against a fight whose true win rate and means are known.

use holdthreat_content::Encounter;
use holdthreat_engine::Content;
use holdthreat_lab::{Batch, Interval, Measure};

/// The hero has one attack, which hits 70% of the time. Before it, five procs each heal the hero
/// 40% of the time, so a fight has 2 heals on average.
const SHOT: &str = r#"
encounter = { time_limit = "0.6s", win = "dead(rat)" }
abilities.blow = { cooldown = "1h", effects = [{ damage = 1 }] }
units.hero = { health = 1, miss = "30%", gambits = ["foe -> blow"], auras = ["lucky"] }
units.rat = { health = 1 }
units.post = { health = 1 }
teams.party.members = [{ unit = "hero", at = [0, 0] }]
teams.rats.members = [{ unit = "rat", at = [0, 1] }]

[auras.lucky]
procs = [
  { on = "cast", chance = "40%", effects = [{ heal = 1, on = "self" }] },
  { on = "cast", chance = "40%", effects = [{ heal = 1, on = "self" }] },
  { on = "cast", chance = "40%", effects = [{ heal = 1, on = "self" }] },
  { on = "cast", chance = "40%", effects = [{ heal = 1, on = "self" }] },
  { on = "cast", chance = "40%", effects = [{ heal = 1, on = "self" }] },
]
"#;

const BATCHES: u64 = 2000;
const FIGHTS: u64 = 200;

fn shot(settings: &[&str]) -> Content {
    Encounter::from_toml("shot", SHOT).unwrap().with(&[], settings).unwrap()
}

#[test]
fn intervals_cover_the_truth_95_times_in_100_and_chance_is_called_a_difference_5() {
    // A unit's RNG stream depends on its index in its team, so a bystander before the hero gives it
    // different luck on every seed, and changes nothing else.
    let (plain, other) =
        (shot(&[]), shot(&["teams.party.members=[{unit='post',at=[9,9]},{unit='hero',at=[0,0]}]"]));
    let mut counts = [0; 4];
    for number in 0..BATCHES {
        let mut batch = Batch::new("plain", plain.clone(), FIGHTS, number * FIGHTS);
        batch.add("other", other.clone());
        let rows = batch.run().unwrap().summary().variants;
        let covers = |interval: Interval, truth| (interval.low..=interval.high).contains(&truth);
        let found = [
            covers(rows[0].win_rate.value, 0.7),
            covers(rows[0].heals.value, 2.0),
            rows[1].win_rate.within_noise.unwrap(),
            rows[1].heals.within_noise.unwrap(),
        ];
        counts.iter_mut().zip(found).for_each(|(count, found)| *count += u64::from(found));
    }
    let shares = counts.map(|count| count as f64 / BATCHES as f64);
    println!("covered: {:?}; called noise: {:?}", &shares[..2], &shares[2..]);
    // The tolerance is three standard errors of a 95% rate over 2,000 batches.
    assert!(shares.iter().all(|share| (share - 0.95).abs() < 0.015), "{shares:?}");
}

#[test]
fn a_real_change_is_found_with_its_size() {
    let mut batch = Batch::new("plain", shot(&[]), 2000, 1);
    batch.add("clumsy", shot(&["units.hero.miss=40%"]));
    let figure = batch.run().unwrap().summary().variants[1].win_rate;
    let Interval { low, high, .. } = figure.difference.unwrap();
    assert!(figure.within_noise == Some(false) && low < -0.1 && -0.1 < high, "{figure:?}");
    assert!(
        high - low < figure.value.high - figure.value.low,
        "pairing makes it sharper than either rate"
    );
}

#[test]
fn a_batch_stops_as_soon_as_it_is_precise_enough() {
    let mut batch = Batch::new("plain", shot(&[]), 1_000_000, 1);
    batch.stop_at_precision(Measure::WinRate, 0.02);
    let results = batch.run().unwrap();
    let sooner = Batch::new("plain", shot(&[]), results.fights() - 100, 1).run().unwrap();
    assert_eq!([&results, &sooner].map(|it| batch.is_precise(it)), [Some(true), Some(false)]);
    assert!((1900..=2400).contains(&results.fights()) && !results.summary().interrupted);
}

#[test]
fn a_stopped_batch_is_the_batch_of_the_fights_that_finished() {
    let (asked, mut seen) = (std::sync::atomic::AtomicU64::new(0), 0);
    let proceed = || asked.fetch_add(1, std::sync::atomic::Ordering::Relaxed) < 1500;
    let stopped =
        Batch::new("plain", shot(&[]), 1_000_000, 1).run_with(proceed, |_| seen += 1).unwrap();
    let whole = Batch::new("plain", shot(&[]), stopped.fights(), 1).run().unwrap();
    assert!(
        stopped.summary().interrupted && seen == stopped.fights() && (1400..=1500).contains(&seen)
    );
    assert_eq!(
        format!("{:?}", stopped.summary().variants),
        format!("{:?}", whole.summary().variants)
    );
}

#[test]
fn memory_does_not_grow_with_the_fights() {
    let peak = |fights| {
        let mut batch = Batch::new("plain", shot(&[]), fights, 1);
        batch.count_details(Default::default());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        pool.install(|| allocation_counter::measure(|| drop(batch.run().unwrap())).bytes_max)
    };
    let (few, many) = (peak(2000), peak(100_000));
    assert!(few > 10_000 && many <= few + few / 100, "{few} and {many}");
}
