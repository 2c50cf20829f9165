//! The simulation tester. From one seed it generates content, plays it while a game makes random
//! calls, and checks [the invariants](invariants) after every step. It also watches
//! [how the AI plays](brains).
//!
//! `WORLDS=10000 cargo test --profile soak -p holdthreat --test simulation` runs more than the usual few, and
//! `SEED=17 WORLDS=1` runs one again. A run stops after `FAILURES` seeds have failed, 20 unless set.

mod brains;
mod characters;
mod content_generator;
mod host;
mod invariants;
mod rng;

use content_generator::ContentGenerator;
use holdthreat::operation::{Operation, Signature};
use holdthreat::replay::{OnRecord, Recorder, verify};
use holdthreat::*;
use host::Level;
use invariants::Invariants;
use rng::Rng;

/// Runs `simulate` on some seeds, and names each that fails.
fn for_each_seed(simulate: fn(u64)) {
    let setting = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().expect(name));
    let (first, worlds) = (setting("SEED", 0), setting("WORLDS", 100));
    let fails = |&seed: &u64| std::panic::catch_unwind(|| simulate(seed)).is_err();
    let failed = (first..first + worlds).filter(fails).inspect(|seed| eprintln!("^ SEED={seed}\n"));
    let failed: Vec<_> = failed.take(setting("FAILURES", 20) as usize).collect();
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}

/// A world, the game that drives it, and perhaps a copy that was loaded from a save of it.
struct Simulation {
    rng: Rng,
    generator: ContentGenerator,
    world: World,
    copy: Option<World>,
    recorder: Option<Recorder<Vec<u8>>>,
    level: Option<&'static dyn Space>,
    invariants: Invariants,
}

impl Simulation {
    fn new(seed: u64) -> Self {
        Self::with_sleep(seed, true)
    }

    fn with_sleep(seed: u64, sleep: bool) -> Self {
        let (rng, generator, mut setup) =
            (Rng::new(!seed), ContentGenerator::new(seed), Setup::new(seed));
        (setup.hosted, setup.empty) = (rng.one_in(3), rng.one_in(10));
        let level = (setup.hosted && !rng.one_in(4)).then_some(&Level as &dyn Space);
        let world = World::with(&generator.content_with_sleep(sleep), setup);
        Self {
            rng,
            generator,
            world,
            copy: None,
            recorder: None,
            level,
            invariants: Invariants::default(),
        }
    }

    fn access(&mut self) -> OnRecord<'_, Vec<u8>> {
        OnRecord::new(self.recorder.as_mut(), &mut self.world, self.level)
    }

    fn call(&mut self, call: &Operation) {
        self.apply(call);
        self.world.validate().unwrap_or_else(|fault| panic!("{fault}, after {call:?}"));
    }

    fn apply(&mut self, call: &Operation) {
        let answer = self.access().apply(call.clone());
        if let Some(copy) = &mut self.copy {
            assert_eq!(
                copy.on(self.level).apply(call.clone()),
                answer,
                "the loaded copy answers {call:?} otherwise"
            );
        }
    }

    fn make_random_calls(&mut self) {
        while self.rng.one_in(5) {
            self.call(&host::random_call(
                &self.rng,
                &self.generator,
                &self.world,
                &self.invariants.ids(),
            ));
        }
    }

    /// Lets a step pass, or now and then a part of one.
    fn step(&mut self) {
        let time = self.world.content().step() - if self.rng.one_in(20) { 7 } else { 0 };
        self.access().advance(time).unwrap();
        if let Some(copy) = &mut self.copy {
            assert_eq!(
                copy.on(self.level).advance(time),
                self.world.events(),
                "the loaded copy diverges"
            );
        }
        self.invariants.check(&self.world);
        if self.world.is_hosted() {
            host::walk(&self.world).iter().for_each(|call| self.apply(call));
            self.world.validate().unwrap_or_else(|fault| panic!("{fault}, after the game's moves"));
        }
    }

    /// Plays on, unless summons that summon have made the world too slow to be worth it.
    fn play(&mut self, steps: i32) {
        for _ in 0..steps {
            if self.world.work() < 30_000 {
                self.make_random_calls();
                self.step();
            }
        }
    }

    /// Replaces the loaded copy with one that is loaded from a save of this very moment.
    fn save(&mut self) {
        self.compare();
        self.make_random_calls();
        let save = self.world.save();
        let copy = match self.rng.one_in(8) {
            true => load(&save).unwrap(),
            false => load_into(&save, self.world.content()).unwrap().world,
        };
        copy.validate().unwrap();
        self.copy = Some(copy);
        self.compare();
    }

    fn compare(&self) {
        let Some(copy) =
            self.copy.as_ref().filter(|copy| copy.state_hash() != self.world.state_hash())
        else {
            return;
        };
        let [ours, theirs] =
            [&self.world, copy].map(|world| String::from_utf8(world.save()).unwrap());
        let differing = ours.lines().zip(theirs.lines()).skip(1).filter(|pair| pair.0 != pair.1);
        let shown: String =
            differing.take(3).map(|(ours, theirs)| format!("\n{ours}\n{theirs}")).collect();
        panic!("the loaded copy's save differs:{shown}");
    }

    /// Loads the world into wholly other content, which has only names in common.
    fn migrate(&mut self, seed: u64) {
        let (before, generator): (Vec<_>, _) =
            (self.world.units().map(UnitView::id).collect(), ContentGenerator::new(seed));
        let Migrated { mut world, dropped, .. } = match self.rng.one_in(2) {
            true => load_into(&self.world.save(), &generator.content()).unwrap(),
            false => reload(&self.world, &generator.content()).unwrap(),
        };
        let is_reported =
            |id| dropped.iter().any(|it| it.what == Loss::Unit && it.unit == Some(id));
        assert!(
            before.into_iter().all(|id| world.unit(id).is_some() != is_reported(id)),
            "{dropped:?}"
        );
        world.validate().unwrap();
        world.on(self.level).advance(0);
        (self.invariants, self.world, self.copy, self.generator) =
            (Invariants::starting_from(&world), world, None, generator);
    }

    /// With everyone else gone, whoever is left must come out of combat.
    fn despawn_all_but_one(&mut self) {
        let last = self.world.units().next().map(UnitView::id);
        let others: Vec<_> =
            self.world.units().map(UnitView::id).filter(|&id| Some(id) != last).collect();
        others.into_iter().for_each(|id| self.call(&Operation::Change(id, Change::Despawn)));
        self.step();
        let alone = self.world.units().count() == 1;
        assert!(!(alone && self.world.units().any(UnitView::in_combat)), "someone fights nobody");
    }
}

#[test]
fn every_invariant_holds_through_random_calls_saves_and_edits() {
    for_each_seed(play_save_and_edit);
    // Here the game takes control of a pet that has inherited a behaviour.
    play_save_and_edit(2693);
}

fn play_save_and_edit(seed: u64) {
    let mut simulation = Simulation::new(seed);
    for _ in 0..3 {
        simulation.play(simulation.rng.roll(0..=120));
        simulation.save();
    }
    simulation.play(60);
    simulation.compare();
    simulation.migrate(seed ^ 1 << 40);
    simulation.save();
    simulation.play(60);
    simulation.despawn_all_but_one();
    simulation.compare();
}

#[test]
fn a_recording_of_random_calls_verifies_and_changes_nothing() {
    for_each_seed(|seed| {
        let mut simulation = Simulation::new(seed);
        simulation.copy = Some(simulation.world.clone());
        simulation.recorder = Some(Recorder::start_for_host(&mut simulation.world, "").unwrap());
        simulation.play(100);
        simulation.compare();
        let file = simulation.recorder.unwrap().finish().unwrap();
        let result = verify(file.as_slice()).unwrap();
        assert!(result.difference.is_none() && !result.truncated, "{result:?}");
    });
}

#[test]
fn skipped_turns_change_no_event_under_random_calls() {
    for_each_seed(compare_with_polling);
    // In these, a sleeper must be woken by a teammate with no behaviour, or by its owner's return to life.
    [586, 1193, 1248].into_iter().for_each(compare_with_polling);
}

fn compare_with_polling(seed: u64) {
    let [mut skips, mut polls] = [true, false].map(|sleep| Simulation::with_sleep(seed, sleep));
    let mut history: Vec<Event> = Vec::new();
    // The limit on a step's work grows with the units that are awake, so the worlds stay below it.
    for step in 0..600 {
        for simulation in [&mut skips, &mut polls] {
            // Every call ends some waits, so they come in bursts with quiet times between.
            if step % 100 < 20 {
                simulation.make_random_calls();
            }
            simulation.step();
        }
        if polls.world.work() > 20_000 {
            break;
        }
        let latest = &history[history.len().saturating_sub(30)..];
        assert_eq!(skips.world.events(), polls.world.events(), "after {latest:?}");
        history.extend_from_slice(polls.world.events());
    }
}

#[test]
fn skipped_turns_change_no_event_in_generated_parties_and_levels() {
    for_each_seed(brains::compare_with_polling);
}

#[test]
fn a_unit_exported_in_mid_fight_loses_nothing_on_import() {
    for_each_seed(|seed| {
        let mut simulation = Simulation::new(seed);
        let content = simulation.world.content().clone();
        for _ in 0..3 {
            simulation.play(simulation.rng.roll(1..=100));
            let world = &simulation.world;
            world
                .units()
                .take(6)
                .for_each(|unit| characters::check_round_trip(world, unit, &content));
        }
    });
}

#[test]
fn brains_make_no_plain_mistake_in_generated_parties_and_levels() {
    for_each_seed(brains::simulate);
    // In these, the path to a hero's place in the formation leaves the boss's territory.
    [205_614, 234_666].into_iter().for_each(brains::simulate);
    // Here a tank in three pools is bound for safe ground, and there is cover by a longer way.
    brains::simulate(237_728);
    // Here a tank's hiding place from one pool is at the edge of another.
    brains::simulate(291_026);
    // Here a pet's path crosses a pool only after the many corners of a wall's rounded end.
    brains::simulate(220_695);
    // Here a tank hides from a pool, takes a cone there on purpose, and must leave it once it lingers.
    brains::simulate(366_106);
}

#[test]
fn the_random_calls_cover_the_table_of_operations() {
    let Simulation { rng, generator, world, .. } = Simulation::new(0);
    let row = |_| host::random_call(&rng, &generator, &world, &[]).unbind().0;
    let made: Vec<_> = (0..5000).map(row).collect();
    let missing: Vec<_> = Signature::all().filter(|row| !made.contains(row)).collect();
    assert!(missing.is_empty(), "`host::random_call` never makes {missing:#?}");
}
