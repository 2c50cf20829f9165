//! Relative settings: `PATH*=X` and `PATH+=X`.

use holdthreat_content::{Encounter, value_of};

const CONTENT: &str = r#"
    attributes = { might = "50 + 5 * level", "c++" = 1 }
    abilities.bolt = { cast = "1.5s", range = 20, cost.mana = 40, effects = [{ damage = { min = 100, max = "2 * might" } }, { heal = "10%" }] }
    abilities.meteor = { like = "bolt", range = "melee" }
    templates.hero = { health = 1001, crit = "10%", resources.mana = 500, abilities = ["bolt"] }
    units.tank = { like = "hero", role = "tank" }
    units.mage = { like = "hero", health = "100 * level", gambits = ["target -> bolt"] }
    variants.tough.set = { "units.tank.health*" = 2 }"#;

fn value(settings: &str, path: &str) -> Result<String, String> {
    let content = Encounter::from_toml("a", CONTENT)
        .unwrap()
        .with(&[], &settings.split("; ").collect::<Vec<_>>());
    Ok(value_of(&content.map_err(|errors| errors.to_string())?, path).unwrap_or_default())
}

#[test]
fn every_kind_of_value_scales_and_shifts() {
    for (setting, expected) in [
        ("templates.hero.health*=1.1", "1101"),
        ("units.tank.health *= 50%", "501"),
        ("units.tank.health+=-1", "1000"),
        ("abilities.bolt.cast-=500ms", "1s"),
        ("units.mage.health*=1.2", "(100 * level) * 1.2"),
        ("units.mage.health+=50", "(100 * level) + 50"),
        ("units.tank.crit+=5%", "15%"),
        ("units.tank.haste+=5%", "5%"),
        ("units.tank.speed*=1.1", "4.95"),
        ("units.tank.damage_done+=10%", "1.1"),
        ("units.tank.threat_multiplier*=2", "5"),
        ("units.tank.attributes.might+=10", "(50 + 5 * level) + 10"),
        ("units.tank.attributes.fire_damage*=1.5", "1.5"),
        ("abilities.bolt.cast*=1.1", "1.65s"),
        ("abilities.bolt.cast+=250ms", "1.75s"),
        ("abilities.bolt.cooldown+=2s", "2s"),
        ("abilities.bolt.cost*=0.5", "{mana = 20}"),
        ("abilities.bolt.effects.0.damage*=1.1", "110 to (2 * might) * 1.1"),
        ("abilities.meteor.effects.1.heal*=2", "20%"),
        ("units.tank.abilities+=meteor", "[bolt, meteor]"),
        ("units.tank.gambits+=['target -> meteor']", "[defaults, target -> meteor]"),
        (
            "abilities.bolt.effects+={ taunt = true }",
            "[{damage = 100 to 2 * might}, {heal = 10%}, {taunt = true}]",
        ),
    ] {
        let path = setting.split(['*', '+', '-']).next().unwrap().trim();
        assert_eq!(value(setting, path).as_deref(), Ok(expected), "{setting}");
    }
}

#[test]
fn settings_build_on_each_other_and_change_each_heir_once() {
    for (settings, path, expected) in [
        (
            "units.tank.health=10; units.tank.health*=3; units.tank.health+=1",
            "units.tank.health",
            "31",
        ),
        ("abilities.*.cast*=2", "abilities.meteor.cast", "3s"),
        ("abilities.*.range*=2", "abilities.meteor.range", "melee"),
        ("abilities.meteor.effects.1.heal=5", "abilities.bolt.effects.1.heal", "10%"),
        ("abilities.meteor.effects.1.heal=5", "abilities.meteor.effects.0.damage.min", "100"),
        // A wildcard at the end, and a name that ends in a sign, are no operators.
        ("templates.hero.resources.*=70", "templates.hero.resources.mana", "70"),
        ("templates.hero.resources.**=2", "templates.hero.resources.mana", "1000"),
        ("units.tank.attributes.c++=7", "units.tank.attributes.c++", "7"),
        ("units.tank.attributes.c+++=7", "units.tank.attributes.c++", "8"),
    ] {
        assert_eq!(value(settings, path).as_deref(), Ok(expected), "{settings}");
    }
    let tough = Encounter::from_toml("a", CONTENT).unwrap().with(&["tough+tough"], &[]).unwrap();
    assert_eq!(value_of(&tough, "units.tank.health").unwrap(), "4004");
}

#[test]
fn a_change_that_makes_no_sense_is_refused() {
    for (setting, cause) in [
        ("units.tank.helth*=2", "did you mean `health`?"),
        ("units.tnak.health*=2", "did you mean `tank`?"),
        ("units.tank.health+=10%", "write *=1.1"),
        ("units.tank.speed+=10%", "write *=1.1"),
        ("units.mage.health+=10%", "write *=1.1"),
        ("units.tank.health*=lots", "must be a number"),
        ("units.tank.role*=2", "not a number, a time, a range or a formula"),
        ("units.tank.abilities*=2", "not a number"),
        ("units.tank.respawn*=2", "no value here"),
        ("units.tank.crit*=20", "must be from 0% to 100%"),
        ("abilities.bolt.cast+=50", "in the same unit"),
        ("abilities.bolt.cast*=2s", "a factor has no unit"),
        ("abilities.bolt.effects.2.damage*=2", "no position in a list of 2"),
    ] {
        let error = value(setting, "").unwrap_err();
        assert!(error.contains(cause), "{setting}: {error}");
    }
}
