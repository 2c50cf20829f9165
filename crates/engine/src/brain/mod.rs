//! Brains read the world and write commands. They have no other way to change anything.
//!
//! One brain serves every unit. Its role, its settings and its gambits make it a tank, a healer
//! or a boss, and the brains of a party are coupled only through what they all can see.

mod casts;
mod errands;
mod eyes;
mod focus;
mod gambits;
mod march;
mod notes;
mod position;
mod restraint;
mod steering;
mod triage;

use eyes::Eyes;
use notes::Notes;

use crate::command::Command;
use crate::defs::{Role, Stance};
use crate::explanation::{Explanation, Motive, Scruple, Steering};
use crate::realm::Realm;
use crate::space::Point;
use crate::state::{Mind, State, Unit};
use crate::tactics::DangerMap;

/// A thought's results, and lists that are reused from one to the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Thought {
    pub(crate) commands: Vec<Command>,
    /// What the unit is to remember.
    pub(crate) mind: Mind,
    /// One bit for each gambit that fired.
    pub(crate) fired: u64,
    /// The work that it took, beyond that of any thought: more with more lines, foes and walls.
    pub(crate) cost: u64,
    /// The reasons behind each thought, if they are being kept.
    pub(crate) explanations: Option<Vec<Explanation>>,
    hazards: DangerMap,
    coming: triage::Coming,
}

/// One thought of a unit that is able to act.
#[inline]
pub(crate) fn think(realm: &Realm, state: &State, me: &Unit, thought: &mut Thought) {
    match thought.explanations {
        None => decide(realm, state, me, Notes(None), thought),
        Some(_) => decide_aloud(realm, state, me, thought),
    }
}

#[cold]
fn decide_aloud(realm: &Realm, state: &State, me: &Unit, thought: &mut Thought) {
    let page = Notes::blank(me.id, state.now);
    decide(realm, state, me, Notes(Some(&page)), thought);
    thought.explanations.get_or_insert_default().push(page.into_inner());
}

fn decide(realm: &Realm, state: &State, me: &Unit, notes: Notes, thought: &mut Thought) {
    let mut eyes = Eyes::new(realm, state, me, notes);
    thought.mind = me.mind;
    let mind = &mut thought.mind;
    let defs = eyes.defs;
    let (combat, commands) = (eyes.combat, &mut thought.commands);
    let walls = defs.arena.obstacles.len();
    thought.cost =
        ((eyes.gambits.lines.len() * combat.opponents.len() + walls * walls) / 32) as u64;
    thought.fired = 0;

    focus::follow_up_orders(&eyes, mind);
    march::plan(&eyes, mind);
    let motive;
    (eyes.focus, motive) = focus::demanded(&eyes, mind).unwrap_or_else(|| {
        let aimed = eyes.gambits.aims.then(|| gambits::aim(&eyes, mind, &mut thought.fired));
        let aimed = aimed.flatten().map(|foe| (foe, Motive::Gambit));
        let (foe, motive) = aimed.or_else(|| focus::choose(&eyes)).unzip();
        (foe, motive.unwrap_or(Motive::Nobody))
    });
    // Whether to hold its attacks is worth asking only of one that could make any.
    let could_attack =
        eyes.kind.attack.is_some() || eyes.kind.has_urgent || !eyes.is_busy() || notes.are_kept();
    eyes.holding = eyes.focus.filter(|_| could_attack).and_then(|foe| match me.stance {
        Stance::Fleeing => Some(Scruple::Withdrawn),
        _ => restraint::spares(&eyes, mind, foe),
    });
    if eyes.focus.map(|foe| foe.id) != me.target {
        commands.push(Command::Target(eyes.focus.map(|foe| foe.id)));
    }
    let attacking = eyes.kind.attack.is_some() && eyes.focus.is_some() && eyes.holding.is_none();
    if attacking != combat.attacking {
        commands.push(Command::AutoAttack(attacking));
    }

    steering::look(&eyes, &mut thought.hazards);
    let danger = thought.hazards.danger_on(eyes.ground(), eyes.here);
    let fleeing = danger > 0.0;
    let rooted_by_cast =
        combat.cast.as_ref().filter(|cast| defs.abilities[cast.intent.ability].needs_stillness());
    let settled = !fleeing && rooted_by_cast.is_some_and(|cast| cast.ends > eyes.horizon);
    let spot = if settled { None } else { position::spot(&eyes, mind, &thought.hazards) };
    let way = steering::steer(&eyes, &thought.hazards, danger, spot);

    // A healer would rather heal than tidy up its place. Anyone else gets there first.
    let hurried = way.is_some() && (fleeing || me.role != Some(Role::Healer));
    let choice = gambits::choose(&eyes, mind, hurried, &mut thought.coming, &mut thought.fired);
    let stands = choice.is_some_and(|intent| defs.abilities[intent.ability].needs_stillness());
    let urgent = choice.is_some_and(|intent| defs.abilities[intent.ability].is_urgent());
    if combat.cast.is_some()
        && (urgent
            || casts::regrets(&eyes, mind)
            || (me.mind.triaged && choice.is_none() && triage::is_wasted(&eyes)))
    {
        commands.push(Command::Cancel);
    }
    let way = way.filter(|_| fleeing || !(stands || rooted_by_cast.is_some()));
    match way {
        Some(point) => commands.push(Command::Move(errands::confined(&eyes, point))),
        None if me.motion.is_some() => commands.push(Command::Stop),
        None => {}
    }
    if let Some(intent) = choice {
        commands.push(Command::Cast(intent));
    }
    if notes.are_kept() {
        sum_up(&eyes, thought, motive, spot, way);
    }
}

#[cold]
fn sum_up(
    eyes: &Eyes,
    thought: &mut Thought,
    motive: Motive,
    spot: Option<Point>,
    way: Option<Point>,
) {
    eyes.notes.write(|page| {
        (page.motive, page.holding) = (motive, eyes.holding);
        page.steering = Steering {
            errand: page.steering.errand,
            ..steering::chart(eyes, &thought.hazards, spot, way)
        };
        page.scores = triage::chart(eyes, &mut thought.coming);
        page.threshold = eyes.kind.ai.triage.threshold_at(triage::mana(eyes));
    });
}
