//! Rotations and attack tables whose mean damage can be worked out on paper.

use holdthreat::{Encounter, EventKind, World};

use crate::batch;

/// A hero with instant reactions, face to face with a dummy that does nothing.
const STAGE: &str = r#"
teams.party.members = [{ unit = "hero", at = [0, -2] }]
teams.monsters.members = [{ unit = "dummy", at = [0, 0], facing = -90 }]
rules.global_cooldown = "0s"
units.dummy = { like = "target", health = 1000000000, speed = 0, player = true }
units.hero = { like = "attacker", health = 1000, speed = 0, ai.skill = "perfect" }
"#;

/// Checks that a batch's mean damage per use of `ability`, over all the hero's damage, agrees with `on_paper`.
fn agrees(toml: &str, ability: &str, on_paper: f64) {
    let encounter = Encounter::from_toml("paper", format!("{STAGE}{toml}")).unwrap();
    let ability = encounter.content().find(ability).unwrap();
    let (mean, margin) = batch(encounter.content(), 200, |mut world: World| {
        let (mut damage, mut uses) = (0, 0);
        for event in world.advance(590_000) {
            match event.kind {
                EventKind::Damage { amount, by, .. } => {
                    damage += amount;
                    uses += i32::from(by == holdthreat::Origin::Ability(ability));
                }
                EventKind::Missed { by, .. } | EventKind::Parried { by, .. } => {
                    uses += i32::from(by == holdthreat::Origin::Ability(ability));
                }
                _ => {}
            }
        }
        damage as f64 / f64::from(uses)
    });
    println!("on paper {on_paper:.2}, measured {mean:.2} ± {margin:.2}");
    assert!((mean - on_paper).abs() <= margin, "{on_paper} on paper, but {mean} ± {margin}");
}

#[test]
fn an_attack_table_with_every_outcome() {
    let toml = r#"
        templates.attacker = { attack = "swing", miss = "5%", crit = "20%" }
        templates.target = { dodge = "10%", parry = "15%", block = "25%", block_value = 40, armour = 1000 }
        rules.armour_scale = 1000
        abilities.swing = { range = "melee", cooldown = "1s", effects = [{ damage = 400 }] }
    "#;
    // One roll decides among a miss, a dodge, a parry and a block. Armour halves the 400, and any blow
    // that lands can be critical.
    let (lands, blocked) = (1.0 - 0.05 - 0.10 - 0.15, 0.25);
    agrees(toml, "swing", lands * 200.0 * 1.2 - blocked * 40.0);
}

#[test]
fn a_games_own_table_against_a_boss_three_levels_up() {
    let toml = r#"
        templates.attacker = { attack = "swing", level = 60, crit = "25%" }
        templates.target = { level = 63, armour = 5500 }
        abilities.swing = { range = "melee", cooldown = "1s", effects = [{ damage = { min = 800, max = 1200 } }] }
        [rules.formulas]
        armour = "target.armour / (target.armour + 400 + 85 * level)"
        miss = "5% + 1% * (target.level - level)"
        crit = "crit - 1% * (target.level - level)"
    "#;
    agrees(toml, "swing", 0.92 * 1000.0 * 0.5 * 1.22);
}

#[test]
fn two_weapons_with_a_poison_on_one() {
    let toml = r#"
        templates.attacker = { attack = "main", offhand = "off", procs = [{ on = "hit", ability = "off", chance = "30%", effects = [{ damage = 50 }] }] }
        templates.target = {}
        abilities.main = { range = "melee", cooldown = "2s", effects = [{ damage = { min = 80, max = 120 } }] }
        abilities.off = { range = "melee", cooldown = "1s", effects = [{ damage = 40 }] }
    "#;
    // In 590 s the main hand swings 295 times, and the other twice as often.
    agrees(toml, "main", 100.0 + 2.0 * (40.0 + 0.3 * 50.0));
}

#[test]
fn a_builder_that_may_give_two_points_and_its_finisher() {
    let toml = r#"
        resources.combo.start = 0
        templates.attacker = { resources.combo = 5, abilities = ["build", "finish"] }
        templates.target = {}
        abilities.finish = { cost.combo = { min = 1, max = 5 }, effects = [{ damage = "100 * spent" }] }
        [abilities.build]
        cast = "0.2s"
        effects = [{ damage = 100 }, { resource.combo = 1, on = "self" }, { resource.combo = 1, on = "self", when = "chance 50%" }]
    "#;
    // Reaching n points takes b(n) = 1 + (b(n - 1) + b(n - 2)) / 2 builders: 1, 1.5, 2.25, 2.875, 3.5625.
    // A fight ends partway through a cycle, so on average about half of one finisher is not cast.
    agrees(toml, "build", 100.0 + 500.0 / 3.5625 - 0.1);
}

#[test]
fn critical_hits_that_leave_a_burn_and_strengthen_the_next_cast() {
    let toml = r#"
        templates.target = {}
        abilities.bolt = { cast = "1s", school = "fire", effects = [{ damage = 1000 }] }
        auras.burn = { duration = "0.4s", every = "0.2s", effects = [{ damage = "20% * amount", flat = true }] }
        auras.focus = { modify = [{ ability = "bolt", add.crit = "30%" }], procs = [{ on = "cast", consumes = true }] }
        [templates.attacker]
        crit = "20%"
        abilities = ["bolt"]
        procs = [{ on = "crit", effects = [{ aura = "burn" }, { aura = "focus", on = "self" }] }]
    "#;
    // The share of critical hits settles at c = 0.2 + 0.3 c. Each adds 1000, and burns for 40% of 2000.
    agrees(toml, "bolt", 1000.0 + 0.2 / 0.7 * 1800.0);
}

#[test]
fn talents_that_add_before_they_multiply_against_a_resistance() {
    let toml = r#"
        templates.attacker = { abilities = ["bolt"], talents = ["heat", "heat", "edge"], crit = "10%", attributes.fire_damage = 1.2 }
        templates.target = { attributes.fire_resistance = "25%" }
        abilities.bolt = { cast = "1s", school = "fire", effects = [{ damage = { min = 700, max = 900 } }] }
        talents.heat = { ranks = 2, modify = [{ school = "fire", add.damage = 100, multiply.damage = 1.1 }] }
        talents.edge = { modify = [{ add = { crit = "15%", crit_damage = 0.5 } }] }
    "#;
    agrees(toml, "bolt", (800.0 + 200.0) * 1.1 * 1.1 * 1.2 * 0.75 * (1.0 + 0.25 * 1.5));
}
