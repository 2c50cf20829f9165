//! Keeps the AI from casts that it can know are wasted, such as on the immune, or of a buff that is
//! there or on its way. A cast is wasted if none of its effects would do anything.

use super::taunts;
use super::think_context::ThinkContext;
use crate::command::Intent;
use crate::defs::{
    Ability, Area, Aura, AuraFilter, Control, Effect, EffectKind, EffectsId, Expr, Fact, Gambit,
    Recipient, Refresh, Subject, TargetType, ThreatChange, warning,
};
use crate::explanation::Scruple;
use crate::id::{AuraId, Millis, NEVER, SchoolId};
use crate::query::formula::{Scope, ready_at};
use crate::query::{areas, aura_strength, cast_checks, leash, relations, throws};
use crate::state::{ActiveAura, Snapshot, Unit};

/// An aura is worth renewing once less than this percentage of its duration is left.
const RENEW_PERCENT: Millis = 30;
/// Crowd control is worth renewing only this close to its end.
const RENEW_CONTROL: Millis = 1000;
/// A `unique` summon that cannot move is replaced once it is this many metres away.
const LEFT_BEHIND: f32 = 25.0;
/// How many `cast` effects deep the check looks. Anything deeper is taken to be useful.
const DEPTH: u8 = 3;

/// Whether something is worth doing, or the reason that it is not.
type Worth = Result<(), Scruple>;

/// Checks that the cast which `line` asks for would do something to `target`, or to a unit in its area.
#[inline(always)]
pub(super) fn check(ctx: &ThinkContext, line: &Gambit, intent: Intent, target: &Unit) -> Worth {
    let ability = ctx.ability(intent.ability);
    let victim = if target.id == ctx.me.id { ctx.focus } else { Some(target) };
    let is_open = |it: &Unit| it.status.immune.is_unprotected() && it.behaviour.is_none();
    if (ability.profile.always_damages && victim.is_some_and(is_open))
        || (ability.profile.heal.is_some() && !ability.profile.harmful)
    {
        return Ok(());
    }
    let starts = cast_checks::free_at(ctx.me, ability).max(ctx.state.now);
    let lands = starts + cast_checks::cast_time(ctx.defs, ctx.state, ctx.me, ability, intent);
    let snapshot = cast_checks::expected_snapshot(ctx.defs, ctx.state, ctx.me, ability);
    Judge { ctx, line, ability, snapshot: snapshot.as_ref(), lands, depth: 0 }.cast(intent, target)
}

/// The cast that is being judged.
#[derive(Clone, Copy)]
struct Judge<'a> {
    ctx: &'a ThinkContext<'a>,
    line: &'a Gambit,
    ability: &'a Ability,
    /// What the cast would spend, and its bonus.
    snapshot: Option<&'a Snapshot>,
    /// When the cast would finish.
    lands: Millis,
    depth: u8,
}

impl<'a> Judge<'a> {
    fn scope(self, target: &'a Unit) -> Scope<'a> {
        let ThinkContext { defs, state, me, .. } = *self.ctx;
        Scope { snapshot: self.snapshot, ..Scope::of(defs, state, me, Some(target)) }
    }

    #[inline(never)]
    fn cast(self, intent: Intent, target: &Unit) -> Worth {
        match &self.ability.area {
            Some(area) if self.ability.profile.aim != TargetType::DeadAlly => {
                self.area(area, intent)
            }
            _ => self.hit(target),
        }
    }

    fn area(self, area: &Area, intent: Intent) -> Worth {
        let (ThinkContext { world, state, me, .. }, profile) = (*self.ctx, &self.ability.profile);
        // What a monster shows beforehand is part of its fight, whoever ends up in it.
        if profile.harmful && !me.companion && warning(self.ability) + area.lingers > 0 {
            return Ok(());
        } else if area.lingers > 0 && !profile.damages {
            let aim = areas::aim_point(state, intent).unwrap_or(self.ctx.here);
            let mut zones = me.combat().zones.iter().filter_map(|&slot| state.zones.get(slot));
            let is_there = zones.any(|zone| {
                zone.ability == intent.ability
                    && zone.footprint.covers(aim)
                    && zone.ends - self.lands > area.lingers / 100 * RENEW_PERCENT
            });
            return require(!is_there, Scruple::AlreadyThere);
        }
        let (mut hits, mut is_useful) = (0, false);
        areas::for_each_hit(world, state, me, self.ability, intent, |unit| {
            hits += 1;
            is_useful = is_useful || self.hit(unit).is_ok();
        });
        // An attack may be meant for someone who is yet to walk in, and may have effects of its own.
        let may_hit_later = profile.damages || profile.side_effects || area.delay > 0;
        require(is_useful || (hits == 0 && may_hit_later), Scruple::Pointless)
    }

    fn hit(self, target: &Unit) -> Worth {
        let ThinkContext { world, state, me, .. } = *self.ctx;
        let evades = self.ability.profile.harmful && leash::evades(world, state, target, me);
        require(!evades, Scruple::Immune)?;
        self.list(self.ability.effects, target).unwrap_or(Ok(()))
    }

    /// The worth of the best effect in a list. `None` if no effect counts either way.
    fn list(self, effects: EffectsId, target: &Unit) -> Option<Worth> {
        let verdicts = self.ctx.defs.effects[effects].iter();
        verdicts.filter_map(|effect| self.effect(effect, target)).reduce(any_of)
    }

    fn effect(self, effect: &Effect, target: &Unit) -> Option<Worth> {
        let ThinkContext { defs, state, me, here, .. } = *self.ctx;
        let scope = self.scope(target);
        // Only an instant's condition can be known beforehand.
        let is_instant = warning(self.ability) == 0 && self.ability.projectile.is_none();
        let is_unmet = |when: &Expr| {
            let is_unknown = |part: &Expr| matches!(part, Expr::Chance(..) | Expr::Hits);
            is_instant && !when.contains(&is_unknown) && !scope.holds(when)
        };
        let on = match effect.on {
            _ if effect.selector.is_some() => return Some(Ok(())),
            _ if effect.when.as_ref().is_some_and(is_unmet) => {
                return Some(Err(Scruple::Pointless));
            }
            None => target,
            Some(Recipient::Caster) => me,
            Some(_) => return Some(Ok(())),
        };
        Some(match effect.action {
            // What an attack costs or gives its caster on the side is no reason to make it.
            EffectKind::Damage(..) | EffectKind::Resource(_)
                if on.id == me.id && self.ability.profile.harmful =>
            {
                return None;
            }
            EffectKind::Damage(_, school) => {
                let is_shielded = areas::is_shielded(defs, state, on, here);
                let school = school.unwrap_or(self.ability.school);
                require(!is_shielded && !self.is_immune(on, 1 << school.0), Scruple::Immune)
            }
            EffectKind::Aura(id, _) => self.aura(id, on),
            EffectKind::Resource(ref changes) => {
                let changes_any = changes.iter().any(|(resource, amount)| {
                    let limit = if scope.between(amount, 0.5) < 0.0 { 0.0 } else { 1.0 };
                    on.pool(*resource).is_some_and(|pool| pool.share(state.now) != limit)
                });
                require(changes_any, Scruple::Pointless)
            }
            EffectKind::Interrupt(_) => {
                let cast = self.ctx.scope(on, 0).cast_of(on);
                let cast = cast.map(|cast| on.ability(defs, cast.intent.ability));
                require(cast.is_some_and(|cast| cast.interruptible), Scruple::Pointless)
            }
            EffectKind::Dispel(ref types, _) => {
                let (friend, seen) = (relations::are_friends(state, me, on), self.ctx.scope(on, 0));
                let fits = |it: &ActiveAura| defs.auras[it.aura].is_dispelled_by(types, friend);
                let is_same = |_: &Unit, it: &Ability| {
                    it.profile.dispels == self.ability.profile.dispels && it.profile.heal.is_none()
                };
                require(seen.auras_of(on).any(fits), Scruple::Pointless)
                    .and_then(|()| self.is_not_taken(on, is_same))
            }
            EffectKind::Resurrect(_) => {
                self.is_not_taken(on, |_, it| it.profile.aim == TargetType::DeadAlly)
            }
            EffectKind::Threat(ThreatChange::Taunt(_), _) => taunts::check(self.ctx, on)
                .and_then(|()| self.is_not_taken(on, |_, it| it.profile.taunts)),
            EffectKind::Summon(ref summon) if summon.pet => {
                let has_pet = me.combat().pet.is_some_and(|pet| state.units.is_alive(pet));
                let is_asked_for = self.line.asks(|it| matches!(it, Expr::Fact(Subject::Pet, _)));
                require(!has_pet || is_asked_for, Scruple::AlreadyThere)
            }
            EffectKind::Summon(ref summon) if summon.unique => {
                // A totem that has been left far behind is worth putting down again.
                let is_there = |it: &Unit| {
                    it.kind == summon.kind
                        && (it.respawns == 0 || it.respawns > self.lands + RENEW_CONTROL)
                        && (it.speed > 0.0 || here.within(LEFT_BEHIND, self.ctx.position_of(it)))
                };
                let mut summons =
                    me.combat().summons.iter().filter_map(|&id| state.units.living(id));
                require(!summons.any(is_there), Scruple::AlreadyThere)
            }
            EffectKind::Knockback(_) | EffectKind::Pull(_) => {
                require(!on.status.immune.knockback, Scruple::Immune)
            }
            EffectKind::Charge(_) => require(
                throws::gap(defs, here, self.ctx.position_of(on)) > 1.0 + self.ctx.radii(on),
                Scruple::Pointless,
            ),
            EffectKind::RemoveAura(id) => {
                require(on.combat().auras.iter().any(|it| it.aura == id), Scruple::Pointless)
            }
            EffectKind::ResetCooldown(id) => {
                require(ready_at(defs, on, id) > self.lands, Scruple::Pointless)
            }
            EffectKind::Redirect(..) => {
                let is_running = me.combat().redirect.is_some_and(|it| it.2 > self.lands);
                require(!is_running, Scruple::AlreadyThere)
            }
            EffectKind::OneOf(ref choices) if self.depth < DEPTH => {
                let deeper = Self { depth: self.depth + 1, ..self };
                choices.iter().filter_map(|choice| deeper.list(choice.1, on)).reduce(any_of)?
            }
            EffectKind::Cast(id) if self.depth < DEPTH => {
                let intent = cast_checks::triggered_intent(defs, state, me, on, id)?;
                let deeper = Self { ability: self.ctx.ability(id), depth: self.depth + 1, ..self };
                deeper.cast(intent, state.units.get(intent.target?)?)
            }
            _ => Ok(()),
        })
    }

    /// Whether `target` will still be immune to all of `schools` when the cast lands.
    fn is_immune(self, target: &Unit, schools: u32) -> bool {
        let defs = self.ctx.defs;
        let resists = |school| target.damage_taken_factor(defs, SchoolId(school)) == 0.0;
        let lasting = target.combat().auras.iter().filter(|it| it.ends > self.lands);
        let immune = lasting.fold(target.loadout(defs).immune.schools, |immune, applied| {
            let aura = &defs.auras[applied.aura];
            immune | aura.immune.schools | if aura.untargetable { u32::MAX } else { 0 }
        });
        let mut open = (0..u32::BITS).filter(|school| (schools & !immune) >> school & 1 == 1);
        open.all(|school| resists(school as _))
    }

    fn aura(self, id: AuraId, target: &Unit) -> Worth {
        let ThinkContext { defs, state, me, .. } = *self.ctx;
        let aura = &defs.auras[id];
        let duration = aura_strength::duration(&self.scope(target), target, aura, self.lands);
        let only_damages = aura.profile.damages_directly
            && aura.control.is_none()
            && !aura.has_modifiers()
            && !aura.profile.is_mechanic;
        require(duration > 0, Scruple::Immune)?;
        require(!(only_damages && self.is_immune(target, aura.profile.schools)), Scruple::Immune)?;

        let is_shared = |caster: &Unit| !aura.per_caster || caster.id == me.id;
        let mut copies = target.combat().auras.iter().filter(|it| it.aura == id);
        let copy = copies.find(|it| !aura.per_caster || it.source == me.id);
        let missing = aura.max_stacks - copy.map_or(0, |it| it.stacks);
        if missing <= 1 {
            self.is_not_taken(target, |caster, it| {
                is_shared(caster) && it.profile.auras.contains(&id)
            })?;
        }
        if let Some(copy) = copy.filter(|it| missing == 0 && it.ends > self.lands) {
            let is_weaker =
                aura.max_stacks == 1 && aura_strength::is_weaker(defs, state, me, target, copy);
            require(!is_weaker && self.is_due(aura, copy, target), Scruple::AlreadyThere)?;
        }
        require(aura.group.is_none() || !self.is_outdone(id, target), Scruple::AlreadyThere)?;
        aura.control.map_or(Ok(()), |control| self.control(id, control, target))
    }

    /// Whether another aura of the same group, at least as strong, will be on `target` for a while yet.
    fn is_outdone(self, id: AuraId, target: &Unit) -> bool {
        let (auras, combat) = (&self.ctx.defs.auras, target.combat());
        let strength = aura_strength::within_group(&self.scope(target), &auras[id]);
        combat.auras.iter().any(|other| {
            other.aura != id
                && auras[other.aura].group == auras[id].group
                && other.ends > self.lands + RENEW_CONTROL
                && combat.strength_of(other) >= strength * f64::from(auras[id].max_stacks)
        })
    }

    /// Whether it is time to renew `copy`. A gambit that asks about the aura has itself said when.
    fn is_due(self, aura: &Aura, copy: &ActiveAura, target: &Unit) -> bool {
        let scope = self.scope(target);
        let is_about_it = |part: &Expr| {
            use {AuraFilter::*, Fact::*};
            matches!(part, Expr::Fact(_, Has(Aura(id) | Own(id)) | Stacks(id) | Remaining(id)) if *id == copy.aura)
        };
        let window = match (aura_strength::full_duration(&scope, aura), aura.refresh) {
            (None, _) => 0,
            (Some(full), Refresh::Extend) => full,
            (Some(full), _) if aura.control.is_some() => {
                RENEW_CONTROL.min(full * RENEW_PERCENT / 100)
            }
            (Some(full), _) => full / 100 * RENEW_PERCENT,
        };
        let is_worn_down = aura.absorb.as_ref().is_some_and(|shield| {
            2.0 * (copy.absorb as f64) < aura_strength::shield(&scope, shield, 0.5)
        });
        let is_seen =
            || self.ctx.scope(target, 0).auras_of(target).any(|it| it.serial == copy.serial);
        copy.ends - self.lands <= window
            || is_worn_down
            || (self.line.asks(is_about_it) && is_seen())
    }

    /// Checks that crowd control would neither double what is there or on its way, nor break at once.
    fn control(self, id: AuraId, control: Control, target: &Unit) -> Worth {
        let ThinkContext { defs, .. } = *self.ctx;
        let aura = &defs.auras[id];
        // Slows differ in strength and add up, as do controls that also do something else.
        if control != Control::Slow && !aura.has_modifiers() && aura.every.is_none() {
            let is_held = |it: &ActiveAura| {
                it.aura != id
                    && defs.auras[it.aura].control == Some(control)
                    && it.ends > self.lands + RENEW_CONTROL
            };
            require(!target.combat().auras.iter().any(is_held), Scruple::AlreadyThere)?;
            self.is_not_taken(target, |_, it| it.profile.control == Some(control))?;
        }
        let is_cleansed = defs.effects[self.ability.effects]
            .iter()
            .any(|it| matches!(it.action, EffectKind::RemoveAura(_)));
        let breaks = aura.ends_on_damage() && !is_cleansed && self.keeps_taking_damage(target);
        require(!breaks, Scruple::WouldBreak)
    }

    /// Whether a tick of an aura or of a ground area will hit `target` after the cast lands.
    fn keeps_taking_damage(self, target: &Unit) -> bool {
        let ThinkContext { defs, state, .. } = *self.ctx;
        let mut is_hit = target.combat().auras.iter().any(|applied| {
            let profile = &defs.auras[applied.aura].profile;
            profile.damages_directly
                && applied.ends > self.lands
                && (applied.ends < NEVER || applied.next_tick < NEVER)
                && !self.is_immune(target, profile.schools)
        });
        let place = self.ctx.position_of(target);
        state.zones.near(place, 0.0, |zone| {
            let source = &state.units[zone.source];
            is_hit |= zone.ends > self.lands
                && zone.footprint.covers(place)
                && source.ability(defs, zone.ability).profile.damages
                && !relations::are_friends(state, source, target);
        });
        is_hit
    }

    /// Checks that no teammate, and no friend that is fighting `target`, has a cast on it under way
    /// for which `is_same` is true.
    fn is_not_taken(self, target: &Unit, is_same: impl Fn(&Unit, &Ability) -> bool) -> Worth {
        let ThinkContext { defs, state, me, .. } = *self.ctx;
        let is_casting_it = |caster: &Unit| {
            caster.combat().pending_casts(state.now).any(|intent| {
                let ability = caster.ability(defs, intent.ability);
                let covers_it = |area| {
                    let mut footprints = areas::footprints(state, caster, area, intent);
                    footprints.any(|(it, _)| it.covers(self.ctx.position_of(target)))
                };
                is_same(caster, ability)
                    && ability.area.as_ref().map_or(intent.target == Some(target.id), covers_it)
            })
        };
        let attackers = target.combat().hostile_from.iter().map(|&id| &state.units[id]);
        let friends =
            attackers.filter(|it| it.team != me.team && relations::are_friends(state, me, it));
        require(!self.ctx.team().chain(friends).any(is_casting_it), Scruple::Taken)
    }
}

fn require(holds: bool, otherwise: Scruple) -> Worth {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// Worth doing if either is. Otherwise it gives the first one's reason.
fn any_of(first: Worth, second: Worth) -> Worth {
    second.or(first)
}
