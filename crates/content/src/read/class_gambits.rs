//! Fits default gambits to the mechanics of a class: finishers, procs, stances, totems and the like.

use holdthreat_engine::defs::{
    Ability, Definitions, EffectKind, Expr, Loadout, MainEffect, Rate, Role, TargetType,
};
use holdthreat_engine::{AbilityId, KindId};

use crate::language::quoted;

/// The priority of a default gambit, most urgent first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Interrupt,
    Defence,
    Taunt,
    Emergency,
    /// A totem that helps. It comes before ordinary heals, or a busy healer would never place it.
    Totem,
    Cure,
    Heal,
    /// An attack that is possible, or at its best, only for a moment.
    Opening,
    Upkeep,
    Finisher,
    Attack,
    Spare,
}

/// The `who: condition` part of a gambit, with its priority.
type Use = (Rank, String);

/// Keeps, of the abilities whose auras displace or outweigh each other, only the first. So a unit stays
/// in one stance, and casts one rank of a blessing. A stance that it starts in counts as the first.
pub(super) fn without_rivals(
    defs: &Definitions,
    loadout: &Loadout,
    abilities: impl Iterator<Item = AbilityId>,
) -> Vec<AbilityId> {
    let mut chosen: Vec<_> =
        loadout.auras.iter().filter_map(|&id| Some((defs.auras[id].exclusive?, id))).collect();
    let is_first = |id: &AbilityId| {
        let ability = &defs.abilities[*id];
        let Some(MainEffect::Aura(id)) = ability.profile.main_effect else { return true };
        let aura = &defs.auras[id];
        // An aura that cannot be kept up is worth casting whenever it is ready.
        let is_lasting = aura.duration.is_none_or(|lasts| lasts >= ability.cooldown);
        let Some(group) = aura.exclusive.or(aura.group).filter(|_| is_lasting) else { return true };
        chosen.push((group, id));
        chosen.iter().find(|it| it.0 == group).is_some_and(|first| first.1 == id)
    };
    abilities.filter(is_first).collect()
}

/// Adapts the `usual` gambits of an ability to what else the unit has.
pub(super) fn refine(
    defs: &Definitions,
    loadout: &Loadout,
    role: Option<Role>,
    id: AbilityId,
    usual: Vec<Use>,
) -> Vec<Use> {
    let ability = loadout.ability(&defs.abilities, id);
    let mut uses = Vec::new();
    for (mut rank, mut line) in usual {
        if let Some(kind) = totem(defs, ability) {
            line = and(
                &line,
                &format!("self.allies(30, is {}) == 0", quoted(&defs.names.kinds[kind])),
            );
            // A totem that attacks is an attack, on which a healer spends only mana that it can spare.
            match (defs.kinds[kind].basics.attack, ability.cost.first()) {
                (None, _) => rank = Rank::Totem,
                (_, Some((mana, _))) if role == Some(Role::Healer) => {
                    line =
                        and(&line, &format!("self.{} > 90%", quoted(&defs.names.resources[*mana])));
                }
                _ => {}
            }
        }
        if let Some(low) = needs_refill(defs, ability).filter(|_| line == "self: in_combat") {
            line = and(&line, &low);
        }
        if let Some(full) = full_points(defs, ability) {
            (rank, line) = (rank.min(Rank::Finisher), and(&line, &full));
        }
        if rank == Rank::Attack && ability.next_swing {
            (rank, line) = (
                Rank::Opening,
                surplus(defs, loadout, ability).fold(line, |line, it| and(&line, &it)),
            );
        } else if rank == Rank::Attack && ability.requires.is_some() {
            rank = Rank::Opening;
        } else if rank == Rank::Attack {
            uses.extend(empowered(defs, loadout, id).map(|has| (Rank::Opening, and(&line, &has))));
        }
        uses.push((rank, line));
    }
    uses.extend(
        other_foes(defs, ability)
            .filter(|_| role == Some(Role::Ranged))
            .map(|line| (Rank::Attack, line)),
    );
    uses
}

/// Adds a condition to a gambit's `who: condition`.
fn and(line: &str, condition: &str) -> String {
    match line.split_once(": ") {
        Some((who, rest)) if rest.contains(" or ") => format!("{who}: {condition} and ({rest})"),
        Some(_) => format!("{line} and {condition}"),
        None => format!("{line}: {condition}"),
    }
}

/// For an ability that restores its caster's resource at some price, the condition that the resource
/// is low, and that the caster can spare any health that it costs.
fn needs_refill(defs: &Definitions, ability: &Ability) -> Option<String> {
    let actions = || defs.effects[ability.effects].iter().map(|effect| &effect.action);
    let (resource, _) = actions().find_map(|action| match action {
        EffectKind::Resource(gains) => gains.iter().find(|gain| gain.1.min.typical() > 0.0),
        _ => None,
    })?;
    let hurts = actions().any(|action| matches!(action, EffectKind::Damage(..)));
    let low = format!("{} < 30%", quoted(&defs.names.resources[*resource]));
    let is_free = !hurts && ability.cast + ability.cooldown == 0 && ability.channel.is_none();
    (!is_free).then(|| if hurts { low + " and health > 50%" } else { low })
}

/// The kind of totem that an ability summons, if it summons one.
fn totem(defs: &Definitions, ability: &Ability) -> Option<KindId> {
    let EffectKind::Summon(summon) = &defs.effects[ability.effects].first()?.action else {
        return None;
    };
    summon.unique.then_some(summon.kind)
}

/// For damage over time that has no cooldown, the line that spreads it to the foes which a tank holds.
fn other_foes(defs: &Definitions, ability: &Ability) -> Option<String> {
    let Some(MainEffect::Aura(id)) = ability.profile.main_effect else { return None };
    let (aura, is_free) =
        (&defs.auras[id], ability.cooldown == 0 && ability.spends_up_to.is_none());
    let spreads = is_free && aura.per_caster && aura.profile.damages && aura.control.is_none();
    (spreads && ability.profile.aim == TargetType::Foe).then(|| {
        format!(
            "foe: victim is tank and health > 25% and not has my {}",
            quoted(&defs.names.auras[id])
        )
    })
}

/// For a finisher, the condition that it has all the points that it can spend. Points are a resource
/// that only abilities build.
fn full_points(defs: &Definitions, ability: &Ability) -> Option<String> {
    let (id, most) = ability.spends_up_to.as_ref()?;
    let (resource, name) = (&defs.resources[*id], quoted(&defs.names.resources[*id]));
    let Rate { flat, share } = resource.regen;
    (flat + share + resource.per_hit + resource.per_hit_taken <= 0.0).then(|| match most {
        Expr::Number(most) => format!(
            "self.{name} >= min({most}, self.{})",
            quoted(&format!("max_{}", defs.names.resources[*id]))
        ),
        _ => format!("self.{name} >= 100%"),
    })
}

/// The conditions that, after paying for `ability`, the unit can still pay for its dearest other one.
fn surplus(
    defs: &Definitions,
    loadout: &Loadout,
    ability: &Ability,
) -> impl Iterator<Item = String> {
    ability.cost.iter().map(move |(resource, own)| {
        let others = loadout
            .abilities
            .iter()
            .map(|&id| loadout.ability(&defs.abilities, id))
            .filter(|it| !it.next_swing);
        let costs = others.flat_map(|it| &it.cost).filter(|it| it.0 == *resource);
        let dearest = costs.map(|it| it.1.typical()).fold(0.0, f64::max);
        format!("self.{} >= {}", quoted(&defs.names.resources[*resource]), own.typical() + dearest)
    })
}

/// For each aura that the unit's own procs give it for a while, and that modifies this ability in
/// particular, the condition that the unit has it.
fn empowered(defs: &Definitions, loadout: &Loadout, id: AbilityId) -> impl Iterator<Item = String> {
    let of_auras = loadout.auras.iter().flat_map(|&aura| &defs.auras[aura].procs);
    let effects = loadout.procs.iter().chain(of_auras).flat_map(|proc| &defs.effects[proc.effects]);
    let mut auras: Vec<_> = effects
        .filter_map(|it| if let EffectKind::Aura(aura, _) = it.action { Some(aura) } else { None })
        .collect();
    auras.sort_unstable();
    auras.dedup();
    auras.retain(|&aura| {
        let aura = &defs.auras[aura];
        let mut particular = aura.modify.iter().filter(|it| it.abilities.len() + it.tags.len() > 0);
        !aura.profile.harmful && particular.any(|it| it.picks(id, &defs.abilities[id]))
    });
    auras.into_iter().map(|aura| format!("self has {}", quoted(&defs.names.auras[aura])))
}
