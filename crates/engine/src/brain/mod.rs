//! Brains read the world and write commands. They have no other way to change anything.
//!
//! One brain serves every unit. Its role, its settings and its gambits make it a tank, a healer
//! or a boss, and the brains of a party are coupled only through what they all can see.

mod errands;
mod eyes;
mod focus;
mod gambits;
mod march;
mod position;
mod restraint;
mod steering;
mod triage;

use eyes::Eyes;

use crate::command::Command;
use crate::defs::{Definitions, Role, Stance};
use crate::state::{Mind, State, Unit};

/// A thought's results, and lists that are reused from one to the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Thought {
    pub(crate) commands: Vec<Command>,
    /// One bit for each gambit that fired.
    pub(crate) fired: u64,
    hazards: steering::Hazards,
    coming: triage::Coming,
}

/// One thought of a unit that is able to act. Returns what it is to remember.
pub(crate) fn think(defs: &Definitions, state: &State, me: &Unit, thought: &mut Thought) -> Mind {
    let (mut eyes, mut mind) = (Eyes::new(defs, state, me), me.mind);
    let (combat, commands) = (me.combat(), &mut thought.commands);
    thought.fired = 0;

    focus::follow_up_orders(&eyes, &mut mind);
    march::plan(&eyes, &mut mind);
    let ordered = focus::demanded(&eyes, &mind);
    eyes.focus = ordered.unwrap_or_else(|| {
        gambits::aim(&eyes, &mut mind, &mut thought.fired).or_else(|| focus::choose(&eyes))
    });
    eyes.holding = eyes
        .focus
        .is_some_and(|foe| me.stance == Stance::Fleeing || restraint::spares(&eyes, &mind, foe));
    if eyes.focus.map(|foe| foe.id) != me.target {
        commands.push(Command::Target(eyes.focus.map(|foe| foe.id)));
    }
    let attacking = eyes.kind.attack.is_some() && eyes.focus.is_some() && !eyes.holding;
    if attacking != combat.attacking {
        commands.push(Command::AutoAttack(attacking));
    }

    thought.hazards.look(&eyes);
    let fleeing = thought.hazards.danger(&defs.arena, eyes.here) > 0.0;
    let rooted_by_cast =
        combat.cast.as_ref().filter(|cast| defs.abilities[cast.intent.ability].needs_stillness());
    let settled = !fleeing && rooted_by_cast.is_some_and(|cast| cast.ends > eyes.horizon);
    let way = if settled {
        None
    } else {
        thought.hazards.steer(&eyes, position::spot(&eyes, &mind, &thought.hazards))
    };

    // A healer would rather heal than tidy up its place. Anyone else gets there first.
    let hurried = way.is_some() && (fleeing || me.role != Some(Role::Healer));
    let choice =
        gambits::choose(&eyes, &mut mind, hurried, &mut thought.coming, &mut thought.fired);
    let stands = choice.is_some_and(|intent| defs.abilities[intent.ability].needs_stillness());
    let urgent = choice.is_some_and(|intent| defs.abilities[intent.ability].is_urgent());
    if combat.cast.is_some()
        && (urgent
            || gambits::regrets(&eyes, &mind)
            || (me.mind.triaged && choice.is_none() && triage::is_wasted(&eyes)))
    {
        commands.push(Command::Cancel);
    }
    match way.filter(|_| fleeing || !(stands || rooted_by_cast.is_some())) {
        Some(point) => commands.push(Command::Move(errands::confined(&eyes, point))),
        None if me.motion.is_some() => commands.push(Command::Stop),
        None => {}
    }
    commands.extend(choice.map(Command::Cast));
    mind
}
