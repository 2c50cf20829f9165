//! Benchmarks of single table operations, and of a mixed load against a hash map baseline.
#![allow(missing_docs, clippy::disallowed_types)]

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, Hasher, RandomState};
use std::hint::black_box;
use std::time::Instant;

use criterion::{Criterion, criterion_group, criterion_main};
use holdthreat_threat::{Candidate, ThreatTable};

const TABLES: usize = 10_000;
const STEP: f64 = 0.03;

/// An attacker as the game stores it: id, fraction of health, fraction of mana.
type Attacker = (u64, f32, f32);

fn attackers(count: u64) -> Vec<Attacker> {
    (0..count).map(|id| (1000 + id, (id % 5 + 1) as f32 / 5.0, (id % 3) as f32 / 2.0)).collect()
}

/// The three operations of the weighted model, so that our table and the baseline run one load.
trait WeightedTable {
    fn new() -> Self;
    fn hit(&mut self, id: u64, amount: f64);
    fn step(&mut self, seconds: f64);
    fn best(&self, attackers: &[Attacker]) -> Option<u64>;
}

impl WeightedTable for ThreatTable<u64> {
    fn new() -> Self {
        Self::weighted()
    }

    fn hit(&mut self, id: u64, amount: f64) {
        self.damage(id, amount).unwrap();
    }

    fn step(&mut self, seconds: f64) {
        self.tick(seconds).unwrap();
    }

    fn best(&self, attackers: &[Attacker]) -> Option<u64> {
        let see = |&(id, health, mana)| (id, Candidate::default().health(health).resource(mana));
        self.pick(attackers.iter().map(see))
    }
}

/// The baseline: a hash map of heap-allocated entries, with a look-up per candidate.
struct HashMapTable<S> {
    entries: HashMap<u64, Box<HashMapEntry>, S>,
    now: f64,
}

#[derive(Default)]
struct HashMapEntry {
    points: f64,
    last_event: f64,
    hits: u64,
    damage: f64,
}

impl<S: BuildHasher + Default> WeightedTable for HashMapTable<S> {
    fn new() -> Self {
        Self { entries: HashMap::default(), now: 0.0 }
    }

    fn hit(&mut self, id: u64, amount: f64) {
        let entry = self.entries.entry(id).or_default();
        entry.points += amount + 5.0;
        entry.last_event = self.now;
        entry.hits += 1;
        entry.damage += amount;
    }

    fn step(&mut self, seconds: f64) {
        self.now += seconds;
        self.entries.retain(|_, entry| {
            entry.points = (entry.points - 3.0 * seconds).max(0.0);
            entry.points > 0.0 || self.now - entry.last_event <= 30.0
        });
    }

    fn best(&self, attackers: &[Attacker]) -> Option<u64> {
        let mut best = (None, -1.0);
        for &(id, health, mana) in attackers {
            let points = self.entries.get(&id).map_or(0.0, |entry| entry.points);
            let score =
                points * if health < 0.3 { 1.5 } else { 1.0 } * if mana < 0.2 { 1.3 } else { 1.0 };
            if score > best.1 {
                best = (Some(id), score);
            }
        }
        best.0
    }
}

/// A hasher of one multiplication, which is about the least that hashing an integer can cost.
#[derive(Default)]
struct CheapHash(u64);

impl Hasher for CheapHash {
    fn write(&mut self, _: &[u8]) {
        unreachable!("ids are hashed as u64")
    }

    fn write_u64(&mut self, id: u64) {
        self.0 = id.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

fn filled<T: WeightedTable>(attackers: &[Attacker]) -> T {
    let mut table = T::new();
    attackers.iter().for_each(|&(id, ..)| table.hit(id, 1e9));
    table
}

/// A step of the mixed load: every table takes one hit, one tick and one pick. Returns a sum of
/// the picks.
fn mixed_load<T: WeightedTable>() -> impl FnMut() -> u64 {
    let party = attackers(5);
    let mut tables: Vec<T> = (0..TABLES).map(|_| filled(&party)).collect();
    let mut turn = 0;
    move || {
        turn += 1;
        let play = |(index, table): (usize, &mut T)| {
            let party = black_box(party.as_slice());
            table.hit(party[(index + turn) % 5].0, 100.0);
            table.step(black_box(STEP));
            table.best(party).unwrap_or(0)
        };
        tables.iter_mut().enumerate().map(play).sum()
    }
}

fn operations(criterion: &mut Criterion) {
    for count in [5, 40] {
        let party = attackers(count);
        let mut table: ThreatTable<u64> = filled(&party);
        let mut ids = party.iter().map(|attacker| attacker.0).cycle();
        criterion.bench_function(&format!("damage/{count}"), |b| {
            b.iter(|| table.hit(ids.next().unwrap(), black_box(100.0)));
        });
        criterion
            .bench_function(&format!("tick/{count}"), |b| b.iter(|| table.step(black_box(STEP))));
        criterion
            .bench_function(&format!("pick/{count}"), |b| b.iter(|| table.best(black_box(&party))));
    }
}

type Load = Box<dyn FnMut() -> u64>;

fn mixed(criterion: &mut Criterion) {
    let mut loads: [(&str, Load); 3] = [
        ("holdthreat", Box::new(mixed_load::<ThreatTable<u64>>())),
        ("hash map", Box::new(mixed_load::<HashMapTable<RandomState>>())),
        (
            "hash map, cheap hash",
            Box::new(mixed_load::<HashMapTable<BuildHasherDefault<CheapHash>>>()),
        ),
    ];
    let picks = loads.each_mut().map(|(_, step)| step());
    assert_eq!(picks, [picks[0]; 3], "the tables must do the same job");

    // The loads take turns, so that a change in the machine's speed affects them all alike.
    let mut times = [const { Vec::new() }; 3];
    for _ in 0..101 {
        for ((_, step), times) in loads.iter_mut().zip(&mut times) {
            let start = Instant::now();
            (0..10).for_each(|_| _ = black_box(step()));
            times.push(start.elapsed());
        }
    }
    let medians = times.map(|mut times| *times.select_nth_unstable(50).1);
    for ((name, step), median) in loads.iter_mut().zip(medians) {
        criterion.bench_function(&format!("mixed/{name}"), |b| b.iter(&mut *step));
        println!("{name}: {:.2} times holdthreat's time\n", median.div_duration_f64(medians[0]));
    }
}

criterion_group!(benches, operations, mixed);
criterion_main!(benches);
