//! Describes, in a raider's words, how a unit is playing a boss mechanic.

use holdthreat_engine::{Advice, Errand, Steering, UnitView, World};

use super::phrases::{line, seconds};
use crate::scene::{Line, Mark};

/// The line for the mechanic that `unit` is playing, if it is playing one.
pub(super) fn mechanic_line(world: &World, unit: UnitView, steering: &Steering) -> Option<Line> {
    let callout = steering.callout.filter(|_| steering.errand == Some(Errand::Mechanic))?;
    let by = world.content().origin_name(callout.by);
    let other = callout.with.filter(|&id| id != unit.id()).and_then(|id| world.unit(id));
    let spot = callout.spot.unwrap_or(unit.position());
    // An ally is measured from where it is going, as it may be making way too.
    let place = |ally: UnitView| ally.callout().and_then(|its| its.spot).unwrap_or(ally.position());
    let allies = unit.teammates().filter(|ally| ally.is_alive() && ally.id() != unit.id());
    let gap = allies.map(|ally| place(ally).distance(spot)).reduce(f32::min);
    let apart = gap.map_or("away".into(), |gap| format!("{gap:.0} m from the nearest ally"));
    let text = match (callout.advice, other.map(UnitView::name)) {
        (Advice::Dodge, None) => format!("It dodges {by}"),
        (Advice::Dodge, Some(other)) => format!("It gets away from the {by} on {other}"),
        (Advice::MoveIn, _) => format!("It moves into the safe middle of {by}"),
        (Advice::StayClear, _) => format!("It stays clear of {by}"),
        (Advice::Hide, _) => format!("It hides from {by}"),
        (Advice::Stack, Some(other)) => format!("It stacks on {other}, to share {by}"),
        (Advice::Stack, None) => format!("It stacks with the others, to share {by}"),
        (Advice::Spread, _) => format!("It spreads for {by}, {apart}"),
        (Advice::TakeAway, _) => format!("It takes {by} {apart}"),
        (Advice::Drop, _) => format!("It drops {by} {apart}"),
        (Advice::Bait, _) => format!("It points {by} away from the others"),
        (Advice::Soak, _) => format!("It soaks a tower of {by}"),
        (Advice::Knockback, _) => format!("It stands where {by} will throw it to safety"),
        (Advice::LookAway, _) => format!("It looks away from {by}"),
        (Advice::Face, _) => format!("It faces the safe way for {by}"),
        (Advice::KeepMoving, _) => format!("It keeps moving for {by}"),
        (Advice::StandStill, _) => format!("It stands still for {by}"),
        _ => format!("It goes where {by} hurts least"),
    };
    let when = if callout.lands > world.now() {
        format!("that lands at {}", seconds(callout.lands))
    } else {
        "that keeps hitting".into()
    };
    let place = callout.spot.map(|spot| {
        format!("; its spot is [{:.0}, {:.0}]", spot.x.round() + 0.0, spot.y.round() + 0.0)
    });
    Some(line(Mark::Plain, text, format!("{when}{}", place.unwrap_or_default())))
}
