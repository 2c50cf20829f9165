//! Threat generation, taunts and other threat effects, and target selection. Only this module
//! changes the amounts on a threat table or picks a target from one.
//!
//! The `holder` is the unit that owns a table, and an `attacker` is an entry on it. Table methods
//! return an error for an invalid number. Amounts are clamped before they get here, so those
//! results are ignored.

use holdthreat_threat::{Inherit, Reason, Source, ThreatTable};

use crate::context::Context;
use crate::defs::{Definitions, Immunity, StatId, ThreatChange, Whose};
use crate::event::{Cause, EventKind, Origin};
use crate::id::{SchoolId, UnitId};
use crate::limits;
use crate::query::formula::seconds;
use crate::query::tanking;
use crate::query::{leash, relations, threat_candidates};
use crate::rng::Purpose;
use crate::state::{Combat, Impact, State, Unit};
use crate::systems::hostility;

/// The range in metres within which spending a resource generates threat on a monster.
const WITNESS_RANGE: f32 = 18.0;

type Table = ThreatTable<UnitId>;

/// Adds the threat for damage that the impact's source dealt to `holder`.
pub(crate) fn damage(
    ctx: &Context,
    state: &mut State,
    impact: &Impact,
    holder: UnitId,
    school: SchoolId,
    amount: i64,
) {
    let scale = threat_multiplier(ctx, &state.units[impact.source], impact.origin, school);
    credit(ctx, state, holder, (impact.source, impact.origin), scale, |table, source| {
        table.damage(source, amount as f64).ok()
    });
}

/// Adds healing threat for the healer on each enemy that is fighting the healed unit's team.
pub(crate) fn healing(
    ctx: &Context,
    state: &mut State,
    impact: &Impact,
    healed: UnitId,
    school: SchoolId,
    amount: i64,
) {
    let scale = threat_multiplier(ctx, &state.units[impact.source], impact.origin, school);
    state.with_list(
        |state, list| list.extend(enemies_in_combat(state, &state.units[healed]).map(|foe| foe.id)),
        |state, enemies| {
            for &enemy in enemies {
                let (holder, healer) = (&state.units[enemy], &state.units[impact.source]);
                // A heal over time or on the ground does not draw back a healer who has left.
                let has_left = (matches!(impact.origin, Origin::Aura(_)) || impact.point.is_some())
                    && holder.combat().opponent(healer.id).is_none()
                    && !leash::is_within_leash(ctx, state, holder, healer);
                if ctx.kinds[holder.kind].threat.gain.healing > 0.0 && !has_left {
                    let record = |table: &mut Table, source| {
                        table.healing(source, amount as f64, enemies.len()).ok()
                    };
                    credit(ctx, state, enemy, (impact.source, impact.origin), scale, record);
                }
            }
        },
    );
}

/// Adds the threat for spending a resource, on nearby enemies whose threat rules count it.
pub(crate) fn spending(ctx: &Context, state: &mut State, spender: UnitId, by: Origin, amount: i64) {
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        let spender = &state.units[spender];
        let cares = |foe: &&Unit| {
            ctx.kinds[foe.kind].threat.gain.spending > 0.0
                && foe.at(state.now).within(WITNESS_RANGE, spender.at(state.now))
        };
        list.extend(enemies_in_combat(state, spender).filter(cares).map(|foe| foe.id));
    };
    state.for_each(gather, |state, enemy| {
        credit(ctx, state, enemy, (spender, by), 1.0, |table, source| {
            table.spending(source, amount as f64).ok()
        });
    });
}

/// The enemies of `unit`'s team that take threat from healing and spending: up to
/// `limits::HEAL_THREAT_ENEMIES` of those that have found an opponent and are not under sleep or fear.
fn enemies_in_combat<'a>(state: &'a State, unit: &Unit) -> impl Iterator<Item = &'a Unit> {
    state.teams[unit.team]
        .foes
        .iter()
        .map(|foe| &state.units[foe.0])
        .filter(|foe| foe.is_alert())
        .take(limits::HEAL_THREAT_ENEMIES)
}

/// The threat multiplier from the ability used, and from the source's threat stat for the school.
#[inline(always)]
fn threat_multiplier(defs: &Definitions, source: &Unit, origin: Origin, school: SchoolId) -> f64 {
    let ability =
        if let Origin::Ability(id) = origin { source.ability(defs, id).threat } else { 1.0 };
    ability * source.stat(defs, school.threat()).max(0.0)
}

/// Puts `attacker` on `holder`'s threat table, then calls `record` to add the threat. The `Source`
/// passed to it has the attacker's threat modifiers and any misdirection.
fn credit(
    ctx: &Context,
    state: &mut State,
    holder: UnitId,
    (attacker, by): (UnitId, Origin),
    scale: f64,
    record: impl FnOnce(&mut Table, Source<UnitId>) -> Option<()>,
) {
    let redirect = state.units[attacker].combat().redirect.filter(|&(to, _, until)| {
        until > state.now
            && state.units.is_alive(to)
            && hostility::engage(ctx, state, holder, to, Cause::Threat)
    });
    if !hostility::engage(ctx, state, holder, attacker, Cause::Threat) {
        return;
    }
    redirect.into_iter().for_each(|(to, ..)| state.units.notify(to));
    let (unit, kind) = (&state.units[attacker], &ctx.kinds[state.units[holder].kind]);
    let is_immune = |unit: &Unit| unit.status.immune.schools == Immunity::ALL_DAMAGE;
    if !kind.threat_while_immune && (is_immune(unit) || is_immune(&state.units[holder])) {
        return;
    }
    let mut source = Source::new(attacker)
        .multiplier(unit.stat(ctx, StatId::THREAT).max(0.0))
        .scaled(scale)
        .affinity(unit.stat(ctx, StatId::AFFINITY).clamp(0.0, 1.0))
        .levels_above(unit.loadout(ctx).level - state.units[holder].loadout(ctx).level)
        .attribute(kind.threat_attribute.map_or(0.0, |stat| unit.stat(ctx, stat)));
    let (is_companion, has_rival) =
        (unit.companion, state.units[holder].combat().opponents.len() > 1);
    if has_rival {
        state.units.notify(holder);
    }
    if is_companion {
        // The attacker may now have to hold its attacks.
        state.units.notify(attacker);
    }
    let is_logged = state.threat_log.is_some() && state.units[holder].team != ctx.encounter.party;
    let table = table(state, holder);
    let redirect = redirect.filter(|redirect| table.contains(redirect.0));
    if let Some((to, share, _)) = redirect {
        source = source.redirect(to, share);
    }
    let points =
        |table: &Table| (table.points(attacker), redirect.map_or(0.0, |it| table.points(it.0)));
    let before = is_logged.then(|| points(table));
    record(table, source);
    if let Some((before, after)) = before.map(|before| (before, points(table))) {
        log_gain(state, (attacker, by, after.0 - before.0));
        if let Some((to, ..)) = redirect.filter(|it| it.0 != attacker) {
            log_gain(state, (to, by, after.1 - before.1));
        }
    }
}

/// Adds a gain to the log of threat, if there is one.
#[inline]
fn log_gain(state: &mut State, gain: (UnitId, Origin, f64)) {
    state.threat_log.iter_mut().filter(|_| gain.2 > 0.0).for_each(|log| log.push(gain));
}

/// A unit's threat table, with its decay and timed effects advanced to the current time.
fn table(state: &mut State, id: UnitId) -> &mut Table {
    let now = state.now;
    let combat = state.units.combat(id);
    tick(combat, now);
    &mut combat.table
}

#[inline]
fn tick(combat: &mut Combat, now: i64) {
    if combat.table_time < now {
        combat.table.tick(seconds(now - combat.table_time)).ok();
        combat.table_time = now;
        if combat.table.len() < combat.opponents.len() {
            // The table has dropped stale entries, but decay alone must not end hostility. Add
            // those opponents back with no threat.
            combat.opponents.iter().for_each(|opponent| _ = combat.table.track(opponent.id));
        }
    }
}

/// Applies a threat effect, such as a taunt or a threat drop. `amount` is its rolled value.
///
/// On a non-friend, it changes one entry on the table of the target or of the caster. On a friendly
/// monster, it changes every entry on that monster's table. On any other friend, it changes that
/// friend's entry on every table that has one.
pub(crate) fn effect(
    ctx: &Context,
    state: &mut State,
    impact: &Impact,
    target: UnitId,
    (change, whose): (&ThreatChange, Option<Whose>),
    amount: f64,
) {
    let (caster, other) = (&state.units[impact.source], &state.units[target]);
    if !relations::are_friends(state, caster, other) {
        let on_own_table = match (change, whose) {
            (_, Some(whose)) => whose == Whose::Target,
            (ThreatChange::Taunt(_) | ThreatChange::Detaunt(_), None) => false,
            (_, None) => caster.follows_threat && !caster.companion,
        };
        let (holder, attacker) =
            if on_own_table { (caster.id, target) } else { (target, caster.id) };
        if hostility::engage(ctx, state, holder, attacker, Cause::Threat) {
            apply_change(ctx, state, impact, holder, attacker, change, amount);
        }
    } else if other.follows_threat && !other.companion {
        state.for_each(
            |state, list| {
                list.extend(relations::opponents(state, &state.units[target]).map(|foe| foe.id))
            },
            |state, attacker| apply_change(ctx, state, impact, target, attacker, change, amount),
        );
    } else {
        state.for_each(
            |state, list| list.extend(&state.units[target].combat().hostile_from),
            |state, holder| apply_change(ctx, state, impact, holder, target, change, amount),
        );
    }
}

/// Applies a threat change to `attacker`'s entry on `holder`'s table, and queues a retarget.
fn apply_change(
    defs: &Definitions,
    state: &mut State,
    impact: &Impact,
    holder: UnitId,
    attacker: UnitId,
    change: &ThreatChange,
    amount: f64,
) {
    if matches!(change, ThreatChange::Taunt(_)) {
        if state.units[holder].status.immune.taunt {
            return state.emit(EventKind::Immune {
                source: attacker,
                target: holder,
                by: impact.origin,
            });
        }
        state.emit(EventKind::Taunted { source: attacker, target: holder });
    }
    // The table is taken out of the unit, so that a taunt can look at the other attackers.
    let mut table = std::mem::take(table(state, holder));
    let (duration, before) = (table.rules().taunt.duration, table.points(attacker));
    let counts = |id| {
        let link = state.units[holder].combat().opponent(id);
        link.is_some_and(|link| link.found && !state.units[id].status.cannot_be_targeted())
    };
    match *change {
        ThreatChange::Taunt(time) => {
            table.taunt_among(attacker, time.map_or(duration, seconds), counts)
        }
        ThreatChange::Fixate(time) => table.fixate(attacker, seconds(time)),
        ThreatChange::Detaunt(time) => table.detaunt(attacker, seconds(time)),
        ThreatChange::Add(_) => table.add(attacker, amount),
        ThreatChange::Scale(factor) => table.scale(attacker, factor),
        ThreatChange::Wipe => table.scale(attacker, 0.0),
        ThreatChange::Shift(_, time) => table.offset(attacker, amount, seconds(time)),
    }
    .ok();
    if state.units[holder].team != defs.encounter.party {
        log_gain(state, (attacker, impact.origin, table.points(attacker) - before));
    }
    state.units.combat(holder).table = table;
    state.notify_around(holder);
    state.retarget.push_back(holder);
}

/// Sets `attacker`'s threat on `holder`'s table. Returns false if `holder` cannot be hostile to it.
pub(crate) fn set(
    ctx: &Context,
    state: &mut State,
    holder: UnitId,
    attacker: UnitId,
    points: f64,
) -> bool {
    let engaged = hostility::engage(ctx, state, holder, attacker, Cause::Threat);
    if engaged {
        let table = table(state, holder);
        table.scale(attacker, 0.0).and_then(|()| table.add(attacker, points)).ok();
        state.notify_around(holder);
        state.retarget.push_back(holder);
    }
    engaged
}

/// Makes a summon hostile to its owner's opponents, and copies the owner's threat as `what` says.
pub(crate) fn inherit(ctx: &Context, state: &mut State, id: UnitId, owner: UnitId, what: Inherit) {
    state.for_each(
        |state, list| {
            list.extend(relations::opponents(state, &state.units[owner]).map(|foe| foe.id))
        },
        |state, foe| {
            hostility::join_fight(ctx, state, id, foe, Cause::Summoned);
            let entry = table(state, owner).entry(foe);
            let table = table(state, id);
            if let Some(entry) = entry.filter(|_| table.contains(foe)) {
                table.inherit([entry], what);
            }
        },
    );
}

/// Picks a unit's target from its threat table, if it targets by threat or is taunted or fixated.
#[inline]
pub(crate) fn choose_target(ctx: &Context, state: &mut State, id: UnitId) {
    let unit = &state.units[id];
    if unit.follows_threat || unit.combat().table.is_forced() {
        choose_from_table(ctx, state, id);
    }
}

#[inline(never)]
fn choose_from_table(ctx: &Context, state: &mut State, id: UnitId) {
    let unit = &mut state.units[id];
    // Take the combat state out of the unit, so that the table can be borrowed mutably while it
    // reads the other units.
    let Some(mut combat) = unit.combat.take() else { return };
    tick(&mut combat, state.now);
    let (from, was_loose) = (unit.target, combat.untanked_since.is_some());
    // At peace, the unit keeps a target that the game gave it, as it would if it were asleep.
    let is_at_peace = combat.opponents.is_empty() && combat.reason == Reason::Nobody;
    if unit.is_alive() && !is_at_peace && (unit.follows_threat || combat.table.is_forced()) {
        let (unit, mut rolled) = (&state.units[id], None);
        let look = |other| threat_candidates::candidate(ctx, state, unit, &combat.opponents, other);
        let decision =
            combat.table.choose_with(look, || rolled.insert(unit.rng).roll(Purpose::Variety));
        let target = decision.target;
        combat.reason = decision.reason;
        let loose = target.is_some_and(|target| {
            !tanking::is_rightly_tanked(ctx, state, unit, &state.units[target])
        });
        combat.untanked_since =
            combat.untanked_since.or(Some(state.now)).filter(|_| loose && unit.follows_threat);
        let unit = &mut state.units[id];
        unit.target = target;
        if let Some(rng) = rolled {
            unit.rng = rng;
        }
    }
    let (target, reason, is_loose) =
        (state.units[id].target, combat.reason, combat.untanked_since.is_some());
    state.units[id].combat = Some(combat);
    if target != from {
        state.emit(EventKind::Switched { unit: id, from, target, reason });
    } else if is_loose != was_loose {
        state.notify_around(id);
    }
}
