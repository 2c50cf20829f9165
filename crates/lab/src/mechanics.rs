//! Notices when the party fails a boss mechanic, and who is to blame.

use std::collections::BTreeMap;
use std::ops::Range;

use holdthreat_engine::defs::{Definitions, EffectKind, EffectsId, depends_on_position};
use holdthreat_engine::{AuraId, Event, EventKind, Millis, UnitId, World};

use crate::origins::OriginKey;

/// Hits on one hero by one mechanic that are no further apart than this are one failure, as in a pool.
const ONE_FAILURE: Millis = 3000;
/// The time that a hero has to stretch a tether, or to leave a pool that it has dropped.
const GRACE: Millis = 3000;
/// A death goes back to a failure for this long.
const BLAME_TIME: Millis = 10_000;

/// How a mechanic is failed, where the engine sends no event for that.
#[derive(Clone, Debug)]
enum Rule {
    /// By taking its damage: it lingers on the ground, or a debuff deals it only on a condition.
    Avoidable,
    /// By still taking damage from the ticks of this debuff, which has a condition, after the time of grace.
    Ticks(AuraId),
    /// By being hit without bearing one of these auras, from which it goes off.
    Bomb(Vec<AuraId>),
    /// By staying out of it, if it then kills someone.
    Stack,
    /// By dying of it: it hits everyone, and is weaker for those who stand in the right place.
    Proximity,
}

/// The mechanics of some content whose failures must be worked out from damage.
#[derive(Clone, Debug)]
pub(crate) struct Rules(BTreeMap<OriginKey, Rule>);

impl Rules {
    pub(crate) fn new(defs: &Definitions) -> Self {
        let is_conditional = |lists: &[EffectsId]| {
            let effects = lists.iter().flat_map(|&list| &defs.effects[list]);
            let mut hits = effects
                .filter(|it| matches!(it.action, EffectKind::Damage(..) | EffectKind::Kill))
                .peekable();
            hits.peek().is_some() && hits.all(|hit| hit.when.is_some())
        };
        let (mut rules, mut bearers) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        for id in defs.auras.ids() {
            let lists =
                [defs.auras[id].effects, defs.auras[id].on_expiry, defs.auras[id].on_dispel];
            let rule = if is_conditional(&lists[..1]) { Rule::Ticks(id) } else { Rule::Avoidable };
            rules.extend(is_conditional(&lists).then_some((OriginKey::Aura(id), rule)));
            for effect in lists.iter().flat_map(|&list| &defs.effects[list]) {
                if let EffectKind::Cast(ability) = effect.action {
                    bearers.entry(ability).or_default().push(id);
                }
            }
        }
        for id in defs.abilities.ids() {
            let Some(area) = &defs.abilities[id].area else { continue };
            let rule = match bearers.remove(&id) {
                _ if area.split => Rule::Stack,
                _ if area.is_room_wide()
                    && depends_on_position(defs, defs.abilities[id].effects) =>
                {
                    Rule::Proximity
                }
                _ if area.needs > 0 || area.trap || area.is_room_wide() => continue,
                Some(_) if is_conditional(&[defs.abilities[id].effects]) => Rule::Avoidable,
                Some(auras) => Rule::Bomb(auras),
                None if area.lingers > 0 => Rule::Avoidable,
                None => continue,
            };
            rules.insert(OriginKey::Ability(id), rule);
        }
        Self(rules)
    }
}

/// One failure of a mechanic.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Failure {
    pub(crate) mechanic: OriginKey,
    /// The index of the hero who failed it. `None` is the party as a whole, as for an empty tower.
    pub(crate) hero: Option<usize>,
    /// When it last hurt.
    at: Millis,
    /// Whether it hurts others than the one who fails it.
    hurts_others: bool,
}

/// Follows the mechanics of one fight.
pub(crate) struct Mechanics<'a> {
    rules: &'a Rules,
    /// The foes' mechanics that have come up, failed or not.
    pub(crate) seen: Vec<OriginKey>,
    pub(crate) failures: Vec<Failure>,
    /// The mechanic whose failure led to the first death of a hero. The outer `None` is before any death.
    first_death: Option<Option<OriginKey>>,
    /// When each hero last had each debuff. One that it still has ends at `Millis::MAX`.
    debuffs: BTreeMap<(usize, AuraId), Range<Millis>>,
}

impl<'a> Mechanics<'a> {
    pub(crate) fn new(rules: &'a Rules) -> Self {
        Self {
            rules,
            seen: Vec::new(),
            failures: Vec::new(),
            first_death: None,
            debuffs: BTreeMap::new(),
        }
    }

    /// The mechanic whose failure led to the first death of a hero, if one did.
    pub(crate) fn first_cause_of_death(&self) -> Option<OriginKey> {
        self.first_death.flatten()
    }

    /// Takes the next `events`, which must hold whole steps. `heroes` says of each whether it has died.
    pub(crate) fn observe(&mut self, world: &World, events: &[Event], heroes: &[(UnitId, bool)]) {
        let has_rules = !self.rules.0.is_empty();
        for event in events {
            use EventKind::*;
            let is_rare = matches!(
                event.kind,
                Telegraph { .. } | Caught { .. } | Fell { .. } | Unmet { .. } | Died { .. }
            );
            if is_rare
                || (has_rules
                    && matches!(event.kind, Damage { .. } | AuraApplied { .. } | AuraEnded { .. }))
            {
                self.take(world, event, events, heroes);
            }
        }
    }

    /// Takes one of `events`. It is kept out of line, as most fights have few that matter.
    #[inline(never)]
    fn take(
        &mut self,
        world: &World,
        &Event { at, kind, .. }: &Event,
        events: &[Event],
        heroes: &[(UnitId, bool)],
    ) {
        let (rules, index_of) =
            (&self.rules.0, |unit| heroes.iter().position(|hero| hero.0 == unit));
        let is_foe = |unit| world.unit(unit).is_some_and(|it| it.team() != world.content().party());
        match kind {
            EventKind::Telegraph { source, ability, .. } if is_foe(source) => {
                let area = world.content().definitions().abilities[ability].area.as_ref();
                if area.is_some_and(|it| !it.is_room_wide()) {
                    self.see(OriginKey::Ability(ability));
                }
            }
            EventKind::Caught { unit, ability, .. } => {
                self.blame(OriginKey::Ability(ability), index_of(unit), at)
            }
            EventKind::Fell { unit, by, .. } => self.blame(by.into(), index_of(unit), at),
            EventKind::Unmet { source, ability, .. } if is_foe(source) => self.fail(Failure {
                mechanic: OriginKey::Ability(ability),
                hero: None,
                at,
                hurts_others: true,
            }),
            EventKind::AuraApplied { source, target, aura, .. } if is_foe(source) => {
                let Some(hero) = index_of(target) else { return };
                let last = self.debuffs.get(&(hero, aura)).filter(|it| it.end == Millis::MAX);
                self.debuffs.insert((hero, aura), last.map_or(at, |it| it.start)..Millis::MAX);
                if rules.contains_key(&OriginKey::Aura(aura)) {
                    self.see(OriginKey::Aura(aura));
                }
            }
            EventKind::AuraEnded { target, aura, .. } => {
                let debuff = index_of(target).and_then(|hero| self.debuffs.get_mut(&(hero, aura)));
                debuff.into_iter().for_each(|debuff| debuff.end = at);
            }
            EventKind::Damage { source, target, by, .. } => {
                let Some(rule) = rules.get(&by.into()).filter(|_| is_foe(source)) else { return };
                self.see(by.into());
                self.blame(
                    by.into(),
                    index_of(target).filter(|&hero| self.is_to_blame(rule, hero, at)),
                    at,
                );
            }
            EventKind::Died { unit, by, .. } => {
                let Some(victim) = index_of(unit) else { return };
                match rules.get(&by.into()) {
                    Some(Rule::Stack) => self.blame_absent(world, events, heroes, by.into(), at),
                    Some(Rule::Proximity) => self.blame(by.into(), Some(victim), at),
                    _ => {}
                }
                self.first_death =
                    self.first_death.or(Some(self.cause_of_death(victim, by.into(), at)));
            }
            _ => {}
        }
    }

    /// Whether a hero who takes damage `at` that time from a mechanic with this rule has failed it.
    fn is_to_blame(&self, rule: &Rule, hero: usize, at: Millis) -> bool {
        let debuff = |aura| self.debuffs.get(&(hero, aura));
        match *rule {
            Rule::Avoidable => true,
            Rule::Ticks(aura) => debuff(aura).is_none_or(|it| at - it.start > GRACE),
            Rule::Bomb(ref auras) => {
                auras.iter().filter_map(|&aura| debuff(aura)).all(|it| at - GRACE > it.end)
            }
            Rule::Stack | Rule::Proximity => false,
        }
    }

    /// Blames the living heroes whom a stack that landed `at` that time did not hit.
    fn blame_absent(
        &mut self,
        world: &World,
        events: &[Event],
        heroes: &[(UnitId, bool)],
        mechanic: OriginKey,
        at: Millis,
    ) {
        for (index, &(hero, _)) in heroes.iter().enumerate() {
            let was_hit = |event: &Event| matches!(event.kind, EventKind::Damage { target, by, .. } if target == hero && mechanic == by.into() && event.at == at);
            // The world is a little further on than the event, so a hero may have died since.
            let dies_later = |event: &Event| matches!(event.kind, EventKind::Died { unit, .. } if unit == hero && event.at > at);
            let was_alive =
                world.unit(hero).is_some_and(|it| it.is_alive()) || events.iter().any(dies_later);
            if was_alive && !events.iter().any(was_hit) {
                self.fail(Failure { mechanic, hero: Some(index), at, hurts_others: true });
            }
        }
    }

    /// The recent failure that hurt `victim`: that of the killing blow, or else the latest.
    fn cause_of_death(&self, victim: usize, blow: OriginKey, at: Millis) -> Option<OriginKey> {
        let hurt = self
            .failures
            .iter()
            .filter(|it| (it.hurts_others || it.hero == Some(victim)) && at - it.at <= BLAME_TIME);
        hurt.max_by_key(|it| (it.mechanic == blow, it.at)).map(|it| it.mechanic)
    }

    fn see(&mut self, mechanic: OriginKey) {
        if !self.seen.contains(&mechanic) {
            self.seen.push(mechanic);
        }
    }

    /// Counts a failure that hurts only `hero`, unless the unit was none.
    fn blame(&mut self, mechanic: OriginKey, hero: Option<usize>, at: Millis) {
        if hero.is_some() {
            self.fail(Failure { mechanic, hero, at, hurts_others: false });
        }
    }

    fn fail(&mut self, new: Failure) {
        self.see(new.mechanic);
        match self
            .failures
            .iter_mut()
            .rfind(|it| (it.mechanic, it.hero) == (new.mechanic, new.hero))
        {
            Some(last) if new.at - last.at <= ONE_FAILURE => last.at = new.at,
            _ => self.failures.push(new),
        }
    }
}
