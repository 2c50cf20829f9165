//! Reads equipment and talents.

use holdthreat_engine::AbilityId;
use holdthreat_engine::defs::Equipment;

use super::abilities::ABILITY_KEYS;
use super::compound::list;
use super::effects::PROC;
use super::form::{Keys, Record};
use super::modifiers::{Immunities, Modifiers, STAT_VALUE, modifiers};
use super::numbers::Whole;
use super::words::{ABILITY, Text};

pub(crate) const EQUIPMENT_KEYS: Record<Equipment> =
    Record::new("equipment", "a piece of equipment", |keys, item| {
        common(keys, item);
        item.slot = keys.get(
            "slot",
            Text,
            "Any name, such as `head`. Equipping the item takes off whatever else has that slot.",
        );
    });

pub(crate) const TALENT_KEYS: Record<Equipment> =
    Record::new("talent", "a talent", |keys, talent| {
        common(keys, talent);
        keys.set(
            "ranks",
            &mut talent.ranks,
            Whole(1, 100),
            "How many times the talent can be taken. It counts once for each.",
        );
    });

fn common(keys: &mut Keys, item: &mut Equipment) {
    keys.get("about", Text, "A note for designers. It has no effect on play.");
    keys.declare("like", list(Text), "Other entries of this section to inherit keys from.");
    Modifiers { fixed: item.modifiers, add_formulas: item.add_formulas, modify: item.modify } =
        modifiers(keys, STAT_VALUE);
    keys.set("procs", &mut item.procs, list(PROC), "The procs that it gives a unit.");
    keys.set(
        "abilities",
        &mut item.abilities,
        list(ABILITY),
        "The abilities that it gives a unit.",
    );
    keys.set("immune", &mut item.immune, Immunities, "What it makes a unit immune to.");
    item.attack = keys.get("attack", ABILITY, "An auto-attack, which replaces the unit's own.");
    item.offhand = keys.get(
        "offhand",
        ABILITY,
        "An auto-attack for the second weapon, which replaces the unit's own.",
    );
    check_attacks(keys, item.attack, item.offhand);
}

/// Reports an `attack` or an `offhand` that names an ability which cannot be an auto-attack.
pub(crate) fn check_attacks(
    keys: &mut Keys,
    attack: Option<AbilityId>,
    offhand: Option<AbilityId>,
) {
    for (key, id) in [("attack", attack), ("offhand", offhand)] {
        let reader = keys.reader().filter(|reader| reader.is_error_free(&ABILITY_KEYS));
        let Some(attack) = reader.zip(id).map(|(reader, id)| &reader.defs.abilities[id]) else {
            continue;
        };
        let is_timed = attack.cooldown >= 100 || attack.cooldown_formula.is_some();
        let is_instant =
            attack.cast == 0 && attack.cast_formula.is_none() && attack.channel.is_none();
        let is_plain = is_instant && attack.cost.is_empty();
        keys.ensure(is_timed, key, "an auto-attack needs a `cooldown` of at least 100ms");
        keys.ensure(is_plain, key, "an auto-attack cannot have a `cast`, a `channel` or a `cost`");
    }
}
