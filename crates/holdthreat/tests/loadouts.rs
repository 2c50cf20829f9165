//! A unit with a loadout of its own fights by those numbers, and the rest of its kind do not.

use std::sync::Arc;

use holdthreat::*;

const CONTENT: &str = r#"
encounter.start = "idle"
teams.party.members = [{ unit = "mage", count = 2 }]
teams.monsters.members = [{ unit = "dummy", at = [0, 5] }]
units.mage = { health = 100, speed = 0, resources.mana = 100, gambits = ["foe -> bolt"] }
units.dummy = { health = 10000, speed = 0 }
resources.mana = { regen = 0, peace_regen = 0 }
abilities.bolt = { cast = "2s", cooldown = "60s", cost.mana = 10, effects = [{ damage = 10 }] }
abilities.talented = { cast = "1s", cooldown = "30s", cost.mana = 40, effects = [{ damage = 25 }] }
"#;

#[test]
fn rules_read_a_units_own_version_of_an_ability() {
    let content = Encounter::from_toml("mages", CONTENT).unwrap().content().clone();
    let [bolt, talented] =
        ["bolt", "talented"].map(|name| content.find::<AbilityId>(name).unwrap());
    // No content key modifies an ability, so the test plants the version that a unit will copy
    // when it gets a loadout of its own.
    let mut definitions = content.definitions().clone();
    let modified = (bolt, Arc::new(definitions.abilities[talented].clone()));
    let mage: KindId = content.find("mage").unwrap();
    definitions.kinds[mage].loadout.modified_abilities.push(modified);

    let content = Content::new(definitions);
    let mut world = World::new(&content, 1);
    let [own, shared, dummy] = ["mage#1", "mage#2", "dummy"].map(|name| world.find(name).unwrap());
    let gambits = compile_gambits(&content, ["foe -> bolt"]).unwrap();
    world.command(own, Command::SetGambits(own, gambits)).unwrap();
    for mage in [own, shared] {
        world.command(mage, Command::Cast(Intent::new(bolt).on(dummy))).unwrap();
    }

    let hits = world.advance(3000).iter().filter_map(|event| match event.kind {
        EventKind::Damage { source, amount, .. } => Some((source, event.at, amount)),
        _ => None,
    });
    assert_eq!(hits.collect::<Vec<_>>(), [(own, 1000, 25), (shared, 2000, 10)]);
    let left = [own, shared].map(|id| {
        let mage = world.unit(id).unwrap();
        (mage.resources().next().unwrap().amount, mage.cooldown(bolt))
    });
    // Cooldowns start with the cast, which was three seconds ago.
    assert_eq!(left, [(60, 27_000), (90, 57_000)]);
}
