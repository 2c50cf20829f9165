//! Defines callouts: what a party's plan asks of one unit, in a form that a game can show.

use crate::event::Origin;
use crate::id::{Millis, UnitId};
use crate::space::Point;
use crate::word::words;

/// What a unit should do about a coming boss mechanic, such as "Stack on the cleric". The AI plays
/// by these, and a game can show a player theirs. Get one from
/// [`UnitView::callout`](crate::UnitView::callout).
#[doc(alias = "hint", alias = "warning", alias = "raid call", alias = "boss mod")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Callout {
    /// What to do.
    pub advice: Advice,
    /// The ability or aura that is coming.
    pub by: Origin,
    /// The unit to stack on, or to get away from.
    pub with: Option<UnitId>,
    /// The safe place to stand now, if it matters where the unit is. It moves on once an earlier mechanic has hit.
    pub spot: Option<Point>,
    /// The world time at which the mechanic hits. It is in the past for one that keeps hitting.
    pub lands: Millis,
}

impl Callout {
    /// The callout in words, given the names of `by` and of `with`.
    pub(crate) fn text(&self, by: &str, with: Option<&str>) -> String {
        match (self.advice, with) {
            (Advice::Dodge, None) => format!("Dodge {by}"),
            (Advice::Dodge, Some(other)) => format!("Get away from {other}"),
            (Advice::MoveIn, _) => format!("Move in close for {by}"),
            (Advice::StayClear, other) => format!("Stay clear of {}", other.unwrap_or(by)),
            (Advice::Hide, _) => format!("Hide from {by}"),
            (Advice::Stack, Some(other)) => format!("Stack on {other}"),
            (Advice::Stack, None) => format!("Stack up for {by}"),
            (Advice::Spread, _) => "Spread out".into(),
            (Advice::TakeAway, _) => format!("Take {by} away from the others"),
            (Advice::Drop, _) => format!("Drop {by} out of the way"),
            (Advice::Bait, _) => format!("Point {by} away from the others"),
            (Advice::Soak, _) => "Soak the tower".into(),
            (Advice::Knockback, _) => "Get ready for a knockback".into(),
            (Advice::Reposition, _) => format!("Move to where {by} hurts least"),
            (Advice::LookAway, _) => "Look away".into(),
            (Advice::Face, _) => format!("Face the safe way for {by}"),
            (Advice::KeepMoving, _) => "Keep moving".into(),
            (Advice::StandStill, _) => "Stand still".into(),
            (Advice::Defend, _) => format!("Defend against {by}"),
        }
    }
}

words! {
    /// What a [`Callout`] asks for.
    Advice {
        Dodge "dodge" "move out of the area",
        MoveIn "move_in" "move into the safe middle of the ring",
        StayClear "stay_clear" "stay out of the area",
        Hide "hide" "break line of sight",
        Stack "stack" "stack up to share the damage",
        Spread "spread" "spread out, as several are marked",
        TakeAway "take_away" "take it away from the others",
        Drop "drop" "leave the pool where it is out of the way",
        Bait "bait" "point it away from the others",
        Soak "soak" "stand in the tower",
        Knockback "knockback" "stand where the knockback ends safely",
        Reposition "reposition" "move to where it hurts least",
        LookAway "look_away" "look away",
        Face "face" "face the right way",
        KeepMoving "keep_moving" "keep moving",
        StandStill "stand_still" "stand still",
        Defend "defend" "be ready for a big hit",
    }
}
