//! The raid planner: works out from the content how a team plays the boss mechanics that are coming.
//!
//! No mechanic is named to it. A review has these stages:
//!
//! 1. `forecast` lists the hits that the team can see coming.
//! 2. `waves` groups those that land together.
//! 3. `soaks` sends heroes to towers and stack markers.
//! 4. `search` finds each hero a spot for each wave, by what `rating` says that a spot would cost.
//! 5. `orders` and `poses` write the result into the team's `Plan`, which the AI and callouts read.
//!
//! `placement` decides where tanks hold their bosses. A team is reviewed only when
//! `systems::alerts` reports a new mechanic, and while one is under way.

mod board;
mod forecast;
mod hit;
mod orders;
mod placement;
mod poses;
mod rating;
mod search;
mod soaks;
mod spots;
mod waves;

use crate::context::Context;
use crate::id::{Millis, TeamId};
use crate::state::{Plan, State};
use board::{Board, Scene};
use forecast::Forecast;
use search::Search;

/// The time between reviews while heroes have places to be, as bosses and players move meanwhile.
const REVIEW_EVERY: Millis = 750;
/// The work of search that a team may spend for each millisecond of a fight. A raid of 40 needs far less.
const WORK_PER_MS: u64 = 3000;
/// How much of that allowance a team can save up, for when many mechanics come at once.
const SAVED_UP: Millis = 4000;

/// The planner's scratch buffers. Nothing in them outlasts a review, so they are not saved.
#[derive(Clone, Debug, Default)]
pub(crate) struct Planner {
    board: Board,
    search: Search,
    forecast: forecast::Scratch,
    /// The plan being written. It swaps buffers with the team's old one.
    draft: Plan,
}

impl Planner {
    /// Makes the plan of `team` again, keeping what still holds of its old one.
    #[inline(never)]
    pub(crate) fn review(&mut self, ctx: &Context, state: &mut State, team: TeamId) {
        let Some(old) = state.teams[team].plan.as_deref() else { return };
        let Self { board, search, forecast, draft } = self;
        let scene = Scene { ctx, state, team };
        draft.clear();

        board.gather(scene);
        Forecast::new(scene, board, forecast, draft).run();
        placement::place_bosses(scene, board, old, draft);
        waves::group(scene, board, old);
        search.place_everyone(scene, board);
        orders::write(scene, board, draft);
        if draft.places_anyone() {
            draft.review_by(state.now + REVIEW_EVERY);
        }

        draft.rests_until = rest_after(old.rests_until, state.now, search.work());
        state.think_cost += search.work() / 16;
        if let Some(plan) = &mut state.teams[team].plan {
            std::mem::swap(&mut **plan, draft);
        }
    }
}

/// The earliest time of a team's next review, after one at `now` that took `work`. `before` is what the last call gave.
fn rest_after(before: Millis, now: Millis, work: u64) -> Millis {
    before.max(now - SAVED_UP) + (work / WORK_PER_MS) as Millis
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_review_is_put_off_only_once_the_allowance_is_spent() {
        let (now, saved_up) = (60_000, SAVED_UP as u64 * WORK_PER_MS);
        assert_eq!(
            [0, WORK_PER_MS].map(|more| rest_after(0, now, saved_up + more)),
            [now, now + 1]
        );
        // With nothing saved up, a team can still spend each second's allowance in that second.
        let second = 1000 * WORK_PER_MS;
        let next = |more| rest_after(now, now + 1000, second + more);
        assert_eq!([0, WORK_PER_MS].map(next), [now + 1000, now + 1001]);
    }
}
