//! Which foe a unit attacks.

use super::eyes::Eyes;
use crate::command::Order;
use crate::defs::Rank;
use crate::explanation::Motive;
use crate::query::sides;
use crate::state::{Mind, Unit};

/// How near to its leader a puller comes before it fights again.
const HOME: f32 = 6.0;

/// Ends an order that has been carried out.
pub(super) fn follow_up_orders(eyes: &Eyes, mind: &mut Mind) {
    let units = &eyes.state.units;
    let (Order::Focus(foe) | Order::Pull(foe)) = mind.order else { return };
    let Some(foe) = units.living(foe) else {
        (mind.order, mind.returning) = (Order::Follow, false);
        return;
    };
    if matches!(mind.order, Order::Pull(_)) && foe.combat().opponent(eyes.me.id).is_some() {
        let leader = mind.leader.and_then(|leader| units.living(leader));
        mind.returning = leader.is_some_and(|leader| !eyes.place(leader).within(HOME, eyes.here));
        mind.order = if mind.returning { mind.order } else { Order::Follow };
    }
}

/// The target, or the lack of one, that a taunt, an order or the threat table leaves no choice in.
pub(super) fn demanded<'a>(eyes: &Eyes<'a>, mind: &Mind) -> Option<(Option<&'a Unit>, Motive)> {
    let ordered = |foe| eyes.state.units.living(foe).filter(|_| !mind.returning);
    match mind.order {
        _ if eyes.me.follows_threat || eyes.combat.table.is_forced() => {
            Some((eyes.focus, Motive::Threat))
        }
        Order::Passive => Some((None, Motive::Passive)),
        Order::Focus(foe) => Some((ordered(foe), Motive::Ordered)),
        Order::Pull(foe) => Some((ordered(foe), Motive::Pulling)),
        Order::Follow | Order::Hold => None,
    }
}

/// The foe that the unit's role calls for. Those that sleep or are immune come last.
pub(super) fn choose<'a>(eyes: &Eyes<'a>) -> Option<(&'a Unit, Motive)> {
    if let [only] = eyes.combat.opponents[..] {
        let foe = &eyes.state.units[only.id];
        return (only.found && !foe.status.hidden).then_some((foe, Motive::Only));
    }
    weigh_all(eyes)
}

#[inline(never)]
fn weigh_all<'a>(eyes: &Eyes<'a>) -> Option<(&'a Unit, Motive)> {
    let Eyes { me, state, combat, .. } = *eyes;
    let mut best: Option<((u8, f32), &Unit, Motive)> = None;
    for opponent in &combat.opponents {
        let foe = &state.units[opponent.id];
        if foe.status.hidden || !opponent.found {
            continue;
        }
        let known = me.target == Some(foe.id) || eyes.has_noticed(foe, opponent.since);
        let (priority, motive) = match () {
            () if foe.status.is_off_limits() => (0, Motive::LastResort),
            () if !known => (1, Motive::LastResort),
            () if me.is_tank() => tank_priority(eyes, foe),
            () => damage_priority(eyes, foe),
        };
        let merit = (
            priority,
            if motive == Motive::Add { -foe.health as f32 } else { keenness(eyes, foe) },
        );
        if best.is_none_or(|(highest, ..)| merit > highest) {
            best = Some((merit, foe, motive));
        }
    }
    best.map(|(_, foe, motive)| (foe, motive))
}

/// Among equals, the present target and then the nearest.
fn keenness(eyes: &Eyes, foe: &Unit) -> f32 {
    if eyes.me.target == Some(foe.id) { 1.0 } else { -eyes.here.distance_squared(eyes.place(foe)) }
}

/// A boss that is its to hold; then whatever is loose or on the boss's tank, and no other tank is
/// after; then whatever is on it; and with nothing to hold, the boss, to be second in threat.
fn tank_priority(eyes: &Eyes, foe: &Unit) -> (u8, Motive) {
    let Eyes { me, state, .. } = *eyes;
    let on_me = foe.target == Some(me.id);
    let claimed =
        sides::tanks(state, me).any(|tank| tank.id != me.id && tank.target == Some(foe.id));
    let has_its_hands_full = |tank: &Unit| {
        foe.rank != Rank::Boss
            && tank.id != me.id
            && sides::victim(state, tank).is_some_and(|its| its.rank == Rank::Boss)
    };
    let held = sides::victim(state, foe)
        .is_some_and(|victim| victim.is_tank() && !has_its_hands_full(victim));
    let loose = !held && (!claimed || me.target == Some(foe.id));
    match (foe.rank == Rank::Boss, on_me, loose) {
        (true, true, _) | (true, _, true) => (6, Motive::Holds),
        (false, _, true) if foe.follows_threat => (5, Motive::Loose),
        (false, true, _) => (4, Motive::OnIt),
        (true, ..) => (3, Motive::Second),
        _ => (2, Motive::Nearest),
    }
}

/// Adds, the weakest first; then the owner's or the tank's target; then a boss.
fn damage_priority(eyes: &Eyes, foe: &Unit) -> (u8, Motive) {
    let ai = &eyes.kind.ai;
    let owner = eyes.me.owner.and_then(|owner| eyes.state.units.living(owner));
    let targets =
        |leader: Option<&Unit>| leader.is_some_and(|leader| leader.target == Some(foe.id));
    match foe.rank {
        _ if ai.assist && targets(owner) => (6, Motive::Owner),
        Rank::Add if ai.adds_first => (5, Motive::Add),
        _ if ai.assist && targets(eyes.main_tank()) => (4, Motive::Assist),
        Rank::Boss => (3, Motive::Boss),
        _ => (2, Motive::Nearest),
    }
}
