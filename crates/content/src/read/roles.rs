//! Generates a unit's default gambits from its role and from what its abilities do.

use holdthreat_engine::defs::{
    Ability, Aura, Control, Defence, Definitions, Gambit, Kind, Loadout, MainEffect, Only, Role,
    StatId, TargetType,
};
use holdthreat_engine::{AbilityId, Shape};

use super::class_gambits::{self, Rank};
use crate::language::{self, quoted};
use crate::limits;
use crate::source::Span;

/// The default gambits for `abilities`, of a unit of this kind and with this loadout.
pub(crate) fn default_gambits(
    defs: &Definitions,
    kind: &Kind,
    loadout: &Loadout,
    abilities: &[AbilityId],
) -> Vec<Gambit> {
    let compile =
        |text: String| language::gambit(&text, &Span::whole("defaults", &*text), defs).ok();
    texts(defs, kind, loadout, abilities).into_iter().filter_map(compile).collect()
}

/// Returns the text of the default gambits for `abilities`, most urgent first. Lines of equal
/// urgency keep the order of `abilities`, unless the unit's behaviour puts areas first or last.
/// What the unit has learnt or equipped comes before what its kind has, so that it gets used.
fn texts(
    defs: &Definitions,
    kind: &Kind,
    loadout: &Loadout,
    abilities: &[AbilityId],
) -> Vec<String> {
    let behaviour = kind.behaviour.map(|id| &defs.behaviours[id]);
    let defends_by = |defence| behaviour.is_some_and(|behaviour| behaviour.defends_by(defence));
    let role = if defends_by(Defence::Heal) { Some(Role::Healer) } else { kind.role };
    let (own, gained): (Vec<_>, Vec<_>) =
        abilities.iter().partition(|id| kind.basics.abilities.contains(id));
    let mut abilities =
        class_gambits::without_rivals(defs, loadout, gained.into_iter().rev().chain(own));
    if let Some(area_first) = behaviour.and_then(|behaviour| behaviour.area_first) {
        abilities.sort_by_key(|&id| {
            (defs.abilities[id].area.is_some() || defs.abilities[id].chain.is_some()) != area_first
        });
    }
    let has_free_chain_heal = role == Some(Role::Healer)
        && abilities.iter().map(|&id| &defs.abilities[id]).any(|it| {
            it.chain.is_some()
                && it.profile.heal.is_some()
                && !it.profile.harmful
                && it.cooldown == 0
        });
    let (mut lines, mut heals) = (Vec::new(), Vec::new());
    for id in abilities {
        let (ability, name) =
            (loadout.ability(&defs.abilities, id), quoted(&defs.names.abilities[id]));
        let profile = &ability.profile;
        if profile.heal.is_some()
            && profile.aim == TargetType::Ally
            && ability.area.is_none()
            && ability.chain.is_none()
        {
            heals.push(name);
        } else {
            let usual = uses(defs, role, ability, defends_by(Defence::Buff));
            lines.extend(
                class_gambits::refine(defs, loadout, role, id, usual)
                    .into_iter()
                    .map(|(rank, line)| (rank, format!("{line} -> {name}"))),
            );
        }
    }
    heals.truncate(limits::CHOICES);
    if !heals.is_empty() {
        let heals = heals.join(" | ");
        if role != Some(Role::Healer)
            || lines.iter().any(|line| matches!(line.0, Rank::Totem | Rank::Cure))
        {
            // A chain heal helps the most injured first, so only a graver wound comes before it.
            let grave = if has_free_chain_heal { 25 } else { 40 };
            lines.push((
                Rank::Emergency,
                format!("ally: health < {grave}%, best triage -> {heals}"),
            ));
        }
        if role == Some(Role::Healer) {
            lines.push((Rank::Heal, format!("ally: best triage -> {heals}")));
        }
    }
    lines.sort_by_key(|line| line.0);
    lines.into_iter().map(|line| line.1).collect()
}

/// Decides when the AI should use `ability`. Returns the `who: condition` part of each gambit, with
/// its priority.
fn uses(
    defs: &Definitions,
    role: Option<Role>,
    ability: &Ability,
    buffs_all: bool,
) -> Vec<(Rank, String)> {
    let profile = &ability.profile;
    let around_itself =
        ability.area.as_ref().filter(|_| profile.aim == TargetType::Caster).map(|area| area.shape);
    let one = |rank, line: &str| vec![(rank, line.to_string())];
    match profile.main_effect {
        _ if profile.interrupts => one(Rank::Interrupt, "foe: interruptible"),
        _ if profile.taunts && role == Some(Role::Tank) => {
            let swaps = defs
                .auras
                .ids()
                .filter_map(|id| Some((quoted(&defs.names.auras[id]), defs.auras[id].swap_at?)));
            let swap = |(aura, at)| {
                format!(
                    "foe: is boss and victim is tank and victim.stacks({aura}) >= {at} and not self has {aura}"
                )
            };
            swaps
                .map(swap)
                .chain(["foe: loose > 1s".into()])
                .map(|line| (Rank::Taunt, line))
                .collect()
        }
        _ if profile.taunts => Vec::new(),
        _ if !profile.dispels.is_empty() => {
            one(Rank::Cure, if profile.harmful { "foe" } else { "ally" })
        }
        _ if profile.aim == TargetType::DeadAlly => one(Rank::Upkeep, "ally: is dead"),
        _ if profile.heal.is_some() && !profile.harmful => {
            let who = if profile.aim == TargetType::Caster { "self" } else { "ally" };
            let reach = ability
                .area
                .as_ref()
                .map(|area| area.shape.reach())
                .or(ability.chain.as_ref().map(|chain| chain.range));
            match reach {
                Some(reach) => {
                    // A heal with no cooldown need not be saved for worse.
                    let hurt = if ability.cooldown == 0 { 90 } else { 75 };
                    one(Rank::Cure, &format!("{who}: allies({reach}, health < {hurt}%) >= 3"))
                }
                None => one(Rank::Emergency, "self: health < 40%"),
            }
        }
        Some(MainEffect::Pet) => one(Rank::Upkeep, "self: not pet"),
        Some(MainEffect::ThreatDrop) if role.is_some() => {
            one(Rank::Cure, "target: threat > 85% and threat > 0")
        }
        Some(MainEffect::Aura(id)) => {
            let (aura, name) = (&defs.auras[id], quoted(&defs.names.auras[id]));
            let has =
                if aura.per_caster { format!("has my {name}") } else { format!("has {name}") };
            if let Some(lasts) =
                aura.duration.filter(|_| is_defence(ability, aura) && role.is_some())
            {
                let wanted = format!("needs_defence({lasts}ms) and not {has}");
                return one(
                    Rank::Defence,
                    &match profile.aim {
                        TargetType::Ally => format!(
                            "ally: {wanted} and is not add and (is tank or health < 75% or expected_damage({lasts}ms) > 0)"
                        ),
                        // A defence that also stops the unit acting is a last resort.
                        _ if aura.control.is_some() => format!("self: health < 30% and {wanted}"),
                        _ => format!("self: {wanted}"),
                    },
                );
            }
            let line = match profile.aim {
                TargetType::Foe if aura.control == Some(Control::Charm) => {
                    format!("foe: is not target and is not boss and attackers == 0 and not {has}")
                }
                TargetType::Foe if aura.control == Some(Control::Sleep) => {
                    format!("foe: is not target and attackers == 0 and not {has}")
                }
                TargetType::Foe if aura.max_stacks > 1 => format!(
                    "target: stacks({name}) < {} or remaining({name}) < 2s",
                    aura.max_stacks
                ),
                TargetType::Foe => format!("target: not {has}"),
                TargetType::Ally if aura.group.is_some() && ability.cooldown == 0 => {
                    // The others' turn comes when the unit has nothing better to do.
                    return vec![
                        (Rank::Upkeep, format!("self: not {has}")),
                        (Rank::Spare, format!("ally: is hero and not {has}")),
                    ];
                }
                TargetType::Ally if buffs_all => format!("ally: in_combat and not {has}"),
                TargetType::Ally => {
                    format!("ally: in_combat and (is tank or health < 75%) and not {has}")
                }
                _ if aura.hidden && ability.only == Some(Only::Peace) => format!("self: not {has}"),
                _ => format!("self: in_combat and not {has}"),
            };
            one(if profile.harmful { Rank::Attack } else { Rank::Upkeep }, &line)
        }
        _ if !profile.harmful => one(Rank::Upkeep, "self: in_combat"),
        _ if role == Some(Role::Healer) && !ability.cost.is_empty() => one(
            Rank::Attack,
            &format!("target: self.{} > 90%", quoted(&defs.names.resources[ability.cost[0].0])),
        ),
        _ => match around_itself.map(Shape::reach) {
            Some(reach) => one(Rank::Attack, &format!("target: distance <= {reach}")),
            None => one(Rank::Attack, "target"),
        },
    }
}

/// Whether `ability` is a defensive cooldown: its `aura` lessens damage, and cannot be kept up.
fn is_defence(ability: &Ability, aura: &Aura) -> bool {
    let lessens_damage = aura.modifiers.iter().any(|modifier| match modifier.stat {
        StatId::DAMAGE_TAKEN => modifier.add < 0.0 || modifier.multiply < 1.0,
        StatId::ARMOUR | StatId::MAX_HEALTH | StatId::PARRY | StatId::BLOCK => {
            modifier.add > 0.0 || modifier.multiply > 1.0
        }
        _ => false,
    });
    let protects =
        lessens_damage || aura.absorb.is_some() || aura.reflect > 0.0 || aura.immune.schools != 0;
    protects
        && !ability.profile.harmful
        && aura.duration.is_some_and(|lasts| lasts < ability.cooldown)
}
