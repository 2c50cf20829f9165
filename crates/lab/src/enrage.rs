//! Tells a wipe to an enrage from other wipes. Content marks no enrage, so one is known by what it does: late in
//! the fight, a foe's timer makes it hit harder for good, or sets off something that kills the party.

use std::collections::BTreeMap;

use holdthreat_engine::defs::{Aura, Definitions, EffectKind, Kind, StatId};
use holdthreat_engine::{Event, EventKind, Millis, Outcome, UnitId, World};

use crate::origins::OriginKey;

/// The abilities and auras of some content that could be an enrage, each with the earliest time that it would be one.
#[derive(Clone, Debug)]
pub(crate) struct Enrages(BTreeMap<OriginKey, Millis>);

impl Enrages {
    pub(crate) fn new(defs: &Definitions) -> Self {
        let mut found = BTreeMap::new();
        for (after, effects) in defs.kinds.iter().flat_map(Kind::enrage_timers) {
            for effect in &defs.effects[effects] {
                let origin = match effect.action {
                    EffectKind::Aura(id, _) if strengthens(&defs.auras[id]) => OriginKey::Aura(id),
                    EffectKind::Cast(id) | EffectKind::StartCast(id) => {
                        let auras = defs.abilities[id].profile.auras.iter().copied();
                        auras
                            .filter(|&id| strengthens(&defs.auras[id]))
                            .map(OriginKey::Aura)
                            .next()
                            .unwrap_or(OriginKey::Ability(id))
                    }
                    EffectKind::Damage(..) | EffectKind::Kill => OriginKey::Script,
                    _ => continue,
                };
                found
                    .entry(origin)
                    .and_modify(|time: &mut Millis| *time = after.max(*time))
                    .or_insert(after);
            }
        }
        Self(found)
    }
}

fn strengthens(aura: &Aura) -> bool {
    aura.modifiers.iter().any(|it| {
        [StatId::DAMAGE_DONE, StatId::HASTE].contains(&it.stat)
            && (it.add > 0.0 || it.multiply > 1.0)
    })
}

/// A possible enrage that has begun.
struct Begun {
    origin: OriginKey,
    at: Millis,
    /// The heroes that it has killed. An aura counts all who die while it lasts.
    kills: usize,
    is_over: bool,
}

/// Watches one fight for an enrage.
pub(crate) struct EnrageWatch<'a> {
    enrages: &'a Enrages,
    begun: Vec<Begun>,
    deaths: usize,
}

impl<'a> EnrageWatch<'a> {
    pub(crate) fn new(enrages: &'a Enrages) -> Self {
        Self { enrages, begun: Vec::new(), deaths: 0 }
    }

    pub(crate) fn observe(&mut self, world: &World, events: &[Event], heroes: &[(UnitId, bool)]) {
        if self.enrages.0.is_empty() {
            return;
        } else if self.enrages.0.values().all(|&after| world.now() < after) {
            self.deaths = heroes.iter().filter(|hero| hero.1).count();
            return;
        }
        for event in events {
            let (source, origin) = match event.kind {
                EventKind::AuraApplied { target, aura, .. } => (target, OriginKey::Aura(aura)),
                EventKind::CastStarted { unit: source, ability, .. }
                | EventKind::Telegraph { source, ability, .. } => {
                    (source, OriginKey::Ability(ability))
                }
                EventKind::Damage { source, by, .. } | EventKind::Died { source, by, .. } => {
                    (source, by.into())
                }
                EventKind::AuraEnded { aura, .. } => {
                    self.begun
                        .iter_mut()
                        .filter(|it| it.origin == OriginKey::Aura(aura))
                        .for_each(|it| it.is_over = true);
                    continue;
                }
                _ => continue,
            };
            if self.enrages.0.get(&origin).is_some_and(|&after| event.at >= after)
                && self.begun.iter().all(|it| it.origin != origin)
                && world.unit(source).is_some_and(|it| it.team() != world.content().party())
            {
                self.begun.push(Begun { origin, at: event.at, kills: 0, is_over: false });
            }
            if matches!(event.kind, EventKind::Died { unit, .. } if heroes.iter().any(|hero| hero.0 == unit))
            {
                self.deaths += 1;
                for begun in &mut self.begun {
                    begun.kills += usize::from(if let OriginKey::Aura(_) = begun.origin {
                        !begun.is_over
                    } else {
                        begun.origin == origin
                    });
                }
            }
        }
    }

    /// What the party wiped to and when that began, if it came in the second half of the fight and caused at least
    /// half of the deaths.
    pub(crate) fn cause_of_wipe(&self, world: &World) -> Option<(OriginKey, Millis)> {
        let is_it =
            |it: &&Begun| 2 * it.at >= world.now() && it.kills > 0 && 2 * it.kills >= self.deaths;
        self.begun
            .iter()
            .rfind(is_it)
            .filter(|_| world.outcome() == Some(Outcome::Wipe))
            .map(|it| (it.origin, it.at))
    }
}
