//! The default gambits of each kit must come within 10% of the best that we could write for it.

use holdthreat::{Encounter, EventKind, World};

use crate::batch;

/// The hero fights a boss and `EXTRAS` ogres. `ROSTER` has the tank and the healer that it needs.
const STAGE: &str = r#"
include = ["classes"]
teams.party.members = [ROSTER]
teams.monsters.members = [{ unit = "boss", at = [0, 8] }, { unit = "ogre", count = EXTRAS, at = [4, 8] }]
abilities.smash = { range = "melee", cooldown = "2s", effects = [{ damage = { min = 300, max = 420 } }] }
abilities.club = { range = "melee", cooldown = "2s", effects = [{ damage = 60 }] }
abilities.blaze = { school = "fire", target = "self", cast = "1s", cooldown = "15s", area.circle = 60, effects = [{ damage = 250 }] }
[units]
tank = { like = "guardian" }
healer = { like = "shaman" }
archer = { like = "pyromancer" }
boss = { rank = "boss", health = HEALTH, attack = "smash", abilities = ["blaze"], damage_done = FORCE }
ogre = { health = 6000, attack = "club" }
"#;

/// What a kit is for. More is better.
#[derive(Clone, Copy)]
enum Measure {
    /// The damage per second of the hero and its summons, over a whole kill.
    Damage,
    /// The hero's threat on the boss after a minute, for each point of damage that it has taken.
    Tanking,
    /// The seconds until the first of the party dies, under damage that outlasts the healer's mana.
    Healing,
}

impl Measure {
    /// The party, the boss's health, and the multiplier on its damage.
    fn stage(self) -> [&'static str; 3] {
        match self {
            Self::Damage => ["'tank', 'healer', 'hero'", "20000", "0.4"],
            Self::Tanking => ["'hero', 'healer'", "1000000", "0.7"],
            Self::Healing => ["'tank', 'hero', { unit = 'archer', count = 2 }", "1000000", "3.2"],
        }
    }

    fn of(self, mut world: World) -> f64 {
        let [hero, boss] = ["hero", "boss"].map(|name| world.find(name).unwrap());
        let (mut dealt, mut taken, mut summons) = (0, 0, vec![hero]);
        while world.outcome().is_none() && !(matches!(self, Self::Tanking) && world.now() >= 60_000)
        {
            let (now, events) = (world.now(), world.advance(250).to_vec());
            for event in events {
                match event.kind {
                    EventKind::Spawned { unit, owner, .. } if owner == Some(hero) => {
                        summons.push(unit)
                    }
                    EventKind::ChangedTeam { unit, charmer, .. } if charmer == Some(hero) => {
                        summons.push(unit)
                    }
                    EventKind::ChangedTeam { unit, .. } => summons.retain(|&it| it != unit),
                    EventKind::Damage { target, amount, .. } if target == hero => taken += amount,
                    EventKind::Damage { source, amount, .. } if summons.contains(&source) => {
                        dealt += amount
                    }
                    EventKind::Died { unit, .. }
                        if matches!(self, Self::Healing)
                            && world.unit(unit).is_some_and(|it| it.role().is_some()) =>
                    {
                        return now as f64 / 1000.0;
                    }
                    _ => {}
                }
            }
        }
        let threat = world.unit(boss).and_then(|boss| boss.opponents().find(|it| it.id == hero));
        match self {
            Self::Damage => dealt as f64 * 1000.0 / world.now() as f64,
            Self::Tanking => threat.map_or(0.0, |it| it.threat) / taken as f64,
            Self::Healing => panic!("nobody died, so better healing would not show"),
        }
    }
}

/// Compares a kit's defaults with each of the `written` lists, against one foe and against three.
fn compare(kit: &str, measure: Measure, written: &[&[&str]]) {
    for extras in ["0", "2"] {
        let [roster, health, force] = measure.stage();
        let stage = STAGE
            .replace("ROSTER", roster)
            .replace("HEALTH", health)
            .replace("FORCE", force)
            .replace("EXTRAS", extras);
        let score = |gambits: &[&str]| {
            let toml = format!("{stage}hero = {{ like = '{kit}', gambits = {gambits:?} }}");
            batch(Encounter::from_toml(kit, toml).unwrap().content(), 40, |world| measure.of(world))
                .0
        };
        let (default, scores) =
            (score(&["defaults"]), written.iter().map(|it| score(it)).collect::<Vec<_>>());
        let share = default / scores.iter().copied().fold(0.0, f64::max);
        println!(
            "{kit} with {extras} ogres: {:.0}% ({default:.2}, and written {scores:.2?})",
            100.0 * share
        );
        assert!(share >= 0.9, "the defaults of {kit} reach only {share} of the best");
    }
}

#[test]
fn guardian() {
    let (taunt, retort, bash) =
        ("foe: loose > 1s -> challenge", "target -> retort", "target -> shield_thrust");
    compare(
        "guardian",
        Measure::Tanking,
        &[
            &[
                taunt,
                "self: in_combat -> raise_shield",
                retort,
                bash,
                "target: self.rage >= 30 -> heavy_blow",
            ],
            &[
                taunt,
                "self: attackers > 0 -> raise_shield",
                retort,
                bash,
                "target: self.rage >= 45 -> heavy_blow",
            ],
            &[taunt, "self: attackers > 0 -> raise_shield", "target -> heavy_blow", retort, bash],
        ],
    );
}

#[test]
fn assassin() {
    let (ambush, stab) = ("target -> ambush", "target -> stab");
    compare(
        "assassin",
        Measure::Damage,
        &[
            &[
                ambush,
                "self: not has flurry -> flurry",
                "target: self.combo >= 5 -> eviscerate",
                stab,
            ],
            &[
                ambush,
                "self: remaining(flurry) < 2s and combo >= 3 -> flurry",
                "target: self.combo >= 4 -> eviscerate",
                stab,
            ],
            &[ambush, "target: self.combo >= 5 or health < 3% -> eviscerate", stab],
            &[
                ambush,
                "self: not has flurry and combo >= 2 -> flurry",
                "target: self.combo >= 5 -> eviscerate",
                "target: self.combo < 5 -> stab",
            ],
        ],
    );
}

#[test]
fn pyromancer() {
    let (instant, blast, bolt) = (
        "target: self has hot_streak -> meteor_bolt",
        "target -> fire_blast",
        "target -> firebolt",
    );
    compare(
        "pyromancer",
        Measure::Damage,
        &[
            &[instant, blast, bolt],
            &[instant, blast, "target: self.mana < 30% -> meteor_bolt", bolt],
            &[blast, "target -> meteor_bolt"],
            &[instant, "target: self.mana > 30% -> fire_blast", bolt],
        ],
    );
}

#[test]
fn warlock() {
    let (pet, pact, bolt) =
        ("self: not pet -> call_demon", "self: in_combat -> dark_pact", "target -> shadow_bolt");
    compare(
        "warlock",
        Measure::Damage,
        &[
            &[pet, pact, "target: not has my blight -> blight", bolt],
            &[pet, pact, "foe: not has my blight -> blight", bolt],
            &[
                pet,
                pact,
                "foe: is ogre and is not target -> enthral",
                "foe: not has my blight -> blight",
                bolt,
            ],
            &[
                pet,
                "self: target.remaining(blight) < 3s -> dark_pact",
                "foe: remaining(blight) < 1s and health > 1500 -> blight",
                bolt,
            ],
        ],
    );
}

#[test]
fn shaman() {
    let (totem, wave) = (
        "self: allies(30, is spring_totem) == 0 -> spring_totem",
        "ally: best triage -> mending_wave",
    );
    let (chain, ward) = (
        "ally: allies(15, health < 80%) >= 2, lowest health -> chain_heal",
        "ally: expected_damage(2s) > 0, lowest health -> fire_ward",
    );
    compare(
        "shaman",
        Measure::Healing,
        &[
            &[totem, wave],
            &[
                "ally: health < 40%, best triage -> mending_wave",
                totem,
                "tank -> fire_ward",
                "ally: allies(15, missing_health > 400) >= 3, lowest health -> chain_heal",
                wave,
            ],
            &[
                "ally: health < 25%, best triage -> mending_wave",
                totem,
                "tank -> fire_ward",
                "ally: allies(15, missing_health > 300) >= 3, lowest health -> chain_heal",
                wave,
            ],
            &["ally: health < 40%, best triage -> mending_wave", totem, ward, chain, wave],
            &[
                "ally: health < 40%, best triage -> mending_wave",
                totem,
                "tank -> fire_ward",
                "ally: allies(15, missing_health > 400) >= 3, lowest health -> chain_heal",
                "ally: missing_health > 600, best triage -> mending_wave",
            ],
        ],
    );
}

#[test]
fn paladin() {
    let attacks = ["target -> final_verdict", "target -> judgement", "target -> holy_strike"];
    let blessing = "self: not has greater_blessing -> greater_blessing";
    compare(
        "paladin",
        Measure::Damage,
        &[
            &[&[blessing], &attacks[..]].concat(),
            &[&attacks[..], &[blessing, "self: expected_damage(2s) > 0 -> retribution"]].concat(),
            &[blessing, attacks[0], attacks[2], attacks[1], "self: in_combat -> retribution"],
        ],
    );
}
