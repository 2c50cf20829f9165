//! Simulated reaction time and mistakes: how long the AI takes to notice a cast, aura or telegraph.

use crate::defs::Ai;
use crate::id::Millis;
use crate::rng::{Purpose, fraction, mix};
use crate::state::Unit;

/// The extra reaction time when the AI makes a mistake. It is long enough to miss most telegraphs.
const MISTAKE_DELAY: Millis = 3000;

/// The time at which `me` notices something that `source` began at `since`. The rolls are a hash of
/// these inputs, so the same question always gets the same answer and no state is needed.
pub(crate) fn noticed_at(ai: &Ai, me: &Unit, source: &Unit, since: Millis) -> Millis {
    if ai.reaction == 0 && ai.mistakes == 0.0 {
        return since;
    }
    let occurrence = mix(source.rng.tie_break().into(), since as u64);
    let roll = |purpose| fraction(me.rng.bits_for(purpose, occurrence));
    let reaction = ai.reaction as f64 * (0.5 + roll(Purpose::Reaction));
    let makes_mistake = ai.mistakes > 0.0 && roll(Purpose::Mistake) < ai.mistakes;
    since + reaction as Millis + if makes_mistake { MISTAKE_DELAY } else { 0 }
}

/// Whether `me` muddles its part in something that began at `since`, as by taking the wrong tower.
pub(crate) fn muddles(ai: &Ai, me: &Unit, since: Millis) -> bool {
    ai.mistakes > 0.0
        && fraction(me.rng.bits_for(Purpose::Mistake, mix(0, since as u64))) < ai.mistakes / 2.0
}

/// Whether [`noticed_at`] is at or before `now`. Skips the rolls if the fastest and the
/// slowest reaction agree.
#[inline]
pub(crate) fn has_noticed(ai: &Ai, me: &Unit, source: &Unit, since: Millis, now: Millis) -> bool {
    let fastest = ai.reaction / 2;
    let slowest = ai.reaction * 3 / 2 + if ai.mistakes > 0.0 { MISTAKE_DELAY } else { 0 };
    since + slowest <= now || (since + fastest <= now && noticed_at(ai, me, source, since) <= now)
}
