//! Balance tests: each bundled encounter and variant shows the effect that it is meant to.

use holdthreat_content::{BASELINE, Encounter};
use holdthreat_lab::{Batch, Figure, Row, Story};

struct Table(Vec<Row>);

impl Table {
    fn play(name: &str, fights: u64, with_variants: bool) -> Self {
        let encounter = Encounter::bundled(name).unwrap();
        let mut batch = Batch::new(BASELINE, encounter.content().clone(), fights, 1);
        for variant in encounter.variants().iter().filter(|_| with_variants) {
            batch.add(variant.name(), encounter.with(&[variant.name()], &[]).unwrap());
        }
        let rows = batch.run().unwrap().summary().variants;
        assert_eq!((&rows[0].never_fired, rows[0].fights_at_a_limit), (&Vec::new(), 0));
        assert_eq!(rows.iter().find_map(|row| Some((&row.name, row.first_stall?))), None);
        Self(rows)
    }

    fn row(&self, name: &str) -> &Row {
        self.0.iter().find(|row| row.name == name).unwrap()
    }

    fn wins(&self, name: &str) -> f64 {
        mean(self.row(name).win_rate)
    }

    fn dies(&self, name: &str, hero: &str) -> f64 {
        mean(self.row(name).deaths.iter().find(|death| death.0 == hero).unwrap().1)
    }
}

fn mean(figure: Figure) -> f64 {
    figure.value.mean
}

#[test]
fn each_piece_of_ai_is_worth_something_against_the_warchief() {
    let table = Table::play("warchief", 2000, true);
    let (base, no_margin) = (table.row(BASELINE), table.row("no-margin"));
    assert!(table.wins(BASELINE) >= 0.95);
    assert!((52.0..=64.0).contains(&mean(base.seconds)));
    assert!((2.0..=6.5).contains(&mean(base.target_switches)));
    assert!(mean(base.telegraph_hits) <= 0.3 && mean(base.heals) >= 12.0);
    assert!(base.deaths.iter().map(|death| mean(death.1)).sum::<f64>() <= 0.25);

    assert!(table.dies("nearest", "knight") >= 0.5);
    assert!(mean(no_margin.target_switches) >= 1.4 * mean(base.target_switches));
    assert!(mean(no_margin.seconds) >= 1.05 * mean(base.seconds));
    assert!(mean(table.row("full-speed").seconds) < mean(base.seconds));
    assert!(
        (0.5..=0.92).contains(&table.wins("full-speed"))
            && table.dies("full-speed", "cleric") >= 0.85
    );
    assert!(
        mean(table.row("no-margin-full-speed").target_switches) > mean(no_margin.target_switches)
    );
    assert!(table.wins("no-margin-full-speed") <= 0.75);
    assert!(mean(table.row("no-dodge").telegraph_hits) >= 2.5 && table.wins("no-dodge") <= 0.7);
    assert!(mean(table.row("lowest-health").overheal) > mean(base.overheal));
    assert!(table.dies("lowest-health", "tank") > table.dies(BASELINE, "tank"));
}

#[test]
fn each_simple_aggro_model_fails_in_its_own_way() {
    let table = Table::play("aggro-models", 200, true);
    assert!(table.dies("nearest", "rogue") > 0.9 && table.dies("nearest", "mage") < 0.3);
    assert!(table.wins("most-damage") < 0.2 && table.dies("nearest-unless-outlier", "mage") > 0.9);
    assert!(table.wins("aggro-points") > 0.95 && table.wins("classic") > 0.95);
    assert!(
        mean(table.row("weighted").target_switches)
            > 5.0 * mean(table.row("classic").target_switches)
    );
    assert_eq!(table.row("classic").seconds.within_noise, Some(true));
    assert_eq!(table.row("weighted").target_switches.within_noise, Some(false));
}

#[test]
fn every_mechanic_of_the_lich_matters() {
    let table = Table::play("lich", 150, true);
    assert!(table.wins(BASELINE) > 0.9);
    for variant in ["no-interrupts", "no-dispels", "no-pillars", "novice"] {
        assert!(table.wins(variant) < table.wins(BASELINE) - 0.05, "{variant}");
    }
    assert!(mean(table.row("no-pet").seconds) > mean(table.row(BASELINE).seconds) + 3.0);
}

#[test]
fn every_mechanic_of_the_dragon_matters() {
    let table = Table::play("dragon", 40, true);
    // Forty fights give a win rate only to within 12 points, so this bound gets a larger sample.
    assert!(Table::play("dragon", 1000, false).wins(BASELINE) > 0.8);
    assert_eq!(table.row(BASELINE).deaths.len(), 20);
    for variant in ["no-swap", "ignore-adds", "stacked", "extra-healers", "novice"] {
        assert!(table.wins(variant) < table.wins(BASELINE) - 0.1, "{variant}");
    }
}

#[test]
fn the_raids_with_mechanics_are_won_by_skill() {
    for (name, fights) in [("colossus", 60), ("twins", 60), ("plague", 20)] {
        let table = Table::play(name, fights, true);
        let [ignoring, novice, average, expert] =
            ["ignore-mechanics", "novice", BASELINE, "expert"].map(|row| table.wins(row));
        assert!(ignoring < 0.05 && expert >= 0.9, "{name}: {ignoring}, {expert}");
        assert!(novice < average && average <= expert, "{name}: {novice}, {average}, {expert}");
    }
}

#[test]
#[ignore = "takes over a minute, so `.ci/full` runs it"]
fn neither_side_of_a_mirror_match_is_favoured() {
    let table = Table::play("duel", 10_000, false);
    let (blue, drawn) = (table.wins(BASELINE), mean(table.row(BASELINE).timeout_rate));
    assert!(
        [blue, 1.0 - blue - drawn].iter().all(|side| (0.48..=0.52).contains(side)),
        "{blue}, {drawn}"
    );
}

#[test]
fn the_dungeon_is_won_by_pulling_and_lost_by_rushing() {
    let table = Table::play("dungeon", 60, true);
    assert!(table.wins(BASELINE) > 0.9 && table.wins("rush") < 0.5);
}

#[test]
fn the_clash_has_all_its_turns() {
    let story = Story::play(Encounter::bundled("clash").unwrap().content(), 1, |_| ()).unwrap();
    let told: Vec<_> = story.timeline.iter().map(|line| line.text.as_str()).collect();
    for turn in [
        "lying in wait",
        "took the side of",
        "summons vampire#1",
        "ghoul#1 turns on",
        "captain joins horde",
        "time ran out",
    ] {
        assert!(told.iter().any(|line| line.contains(turn)), "{turn} is not in {told:#?}");
    }
}
