//! Checks that a unit comes through an export and an import whole.

use holdthreat::*;
use holdthreat_engine::defs::Control;

/// Imports `unit` into an empty world of `content`, at another time and with none of the definitions
/// that `world` has gained. It must look the same there, and export as the same text.
pub(crate) fn check_round_trip(world: &World, unit: UnitView, content: &Content) {
    let text = world.export(unit.id()).unwrap();
    let mut other = World::with(content, Setup::new(1).empty());
    other.advance(12_345);
    let character =
        read_character(&text, content).unwrap_or_else(|error| panic!("{error}: {text}"));
    assert_eq!(character.dropped(), [], "{text}");
    let id = other.import(Import::new(character, content.party(), Point::new(0.0, 0.0))).unwrap();
    other.validate().unwrap();
    // A charm stays behind with its caster, and takes its modifiers with it.
    let is_charm =
        |it: AuraView| world.content().definitions().auras[it.aura].control == Some(Control::Charm);
    let mut family = world.units().filter(|it| it.id() == unit.id() || it.owner().is_some());
    if !family.any(|it| it.auras().any(is_charm)) {
        assert_eq!(other.export(id).unwrap(), text);
        let (before, after) = (describe(world, unit), describe(&other, other.unit(id).unwrap()));
        before.iter().zip(&after).for_each(|(before, after)| assert_eq!(before, after, "{text}"));
        assert_eq!(before.len(), after.len(), "{text}");
    }
}

/// What a player can see of a character, with names for ids and times left for world times.
fn describe(world: &World, unit: UnitView) -> Vec<String> {
    let (content, now) = (world.content(), world.now());
    let sheet = (unit.name(), unit.level(), unit.equipment(), unit.talents());
    let mut lines = vec![format!(
        "{sheet:?} {}/{} {}",
        unit.health(),
        unit.max_health(),
        unit.global_cooldown()
    )];
    let stats = content.definitions().names.stats.iter();
    lines.extend(stats.map(|stat| format!("{stat} {:?}", unit.stat(stat))));
    lines.extend(
        unit.resources()
            .map(|it| format!("{} {}/{}", content.name(it.resource), it.amount, it.max)),
    );
    lines.extend(
        unit.abilities().iter().map(|&id| format!("{} {}", content.name(id), unit.cooldown(id))),
    );
    lines.extend(unit.gambits().lines().map(String::from));
    let left = |aura: AuraView| aura.ends.map(|ends| (ends - now).max(0));
    lines.extend(
        unit.auras().map(|it| {
            format!("{} {} {} {:?}", content.name(it.aura), it.stacks, it.absorb, left(it))
        }),
    );
    lines
}
