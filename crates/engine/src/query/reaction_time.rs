//! Imperfect players: how long a brain takes to notice something.

use crate::defs::Ai;
use crate::id::Millis;
use crate::rng::{Purpose, fraction, mix};
use crate::state::Unit;

/// How much longer a mistake makes it take: long enough to be caught by most things.
const MISTAKE_DELAY: Millis = 3000;

/// When `me` notices what `source` began at `since`. Asking again gives the same answer.
pub(crate) fn noticed_at(ai: &Ai, me: &Unit, source: &Unit, since: Millis) -> Millis {
    if ai.reaction == 0 && ai.mistakes == 0.0 {
        return since;
    }
    let occurrence = mix(source.rng.tie_break().into(), since as u64);
    let roll = |purpose| fraction(me.rng.bits_for(purpose, occurrence));
    let reaction = ai.reaction as f64 * (0.5 + roll(Purpose::Reaction));
    let slips = ai.mistakes > 0.0 && roll(Purpose::Mistake) < ai.mistakes;
    since + reaction as Millis + if slips { MISTAKE_DELAY } else { 0 }
}

/// Whether it has by `now`. The dice are needed only for what is recent.
#[inline]
pub(crate) fn has_noticed(ai: &Ai, me: &Unit, source: &Unit, since: Millis, now: Millis) -> bool {
    let slowest = 2 * ai.reaction + if ai.mistakes > 0.0 { MISTAKE_DELAY } else { 0 };
    since + slowest <= now || noticed_at(ai, me, source, since) <= now
}
