//! Brains read the world and write commands. They have no other way to change anything.
//!
//! One brain serves every unit. Its role, its settings and its gambits make it a tank, a healer
//! or a boss, and the brains of a party are coupled only through what they all can see.

mod cast_choice;
mod gambits;
mod hold_attacks;
mod movement_goals;
mod party_route;
mod positioning;
mod steering;
mod targeting;
mod think_context;
mod trace;
mod triage;

use think_context::ThinkContext;
use trace::Trace;

use crate::command::Command;
use crate::context::Context;
use crate::defs::{Role, Stance};
use crate::explanation::{Explanation, Motive, Scruple, Steering};
use crate::space::Point;
use crate::state::{BrainState, State, Unit};
use crate::tactics::DangerMap;

/// A thought's results, and lists that are reused from one to the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct ThinkOutput {
    pub(crate) commands: Vec<Command>,
    /// What the unit is to remember.
    pub(crate) brain: BrainState,
    /// One bit for each gambit that fired.
    pub(crate) fired: u64,
    /// The work that it took, beyond that of any thought: more with more lines, foes and walls.
    pub(crate) cost: u64,
    /// The reasons behind each thought, if they are being kept.
    pub(crate) explanations: Option<Vec<Explanation>>,
    hazards: DangerMap,
    incoming_heals: triage::IncomingHeals,
}

/// One thought of a unit that is able to act.
#[inline]
pub(crate) fn think(world: &Context, state: &State, me: &Unit, thought: &mut ThinkOutput) {
    match thought.explanations {
        None => decide(world, state, me, Trace(None), thought),
        Some(_) => decide_with_trace(world, state, me, thought),
    }
}

#[cold]
fn decide_with_trace(world: &Context, state: &State, me: &Unit, thought: &mut ThinkOutput) {
    let explanation = Trace::blank(me.id, state.now);
    decide(world, state, me, Trace(Some(&explanation)), thought);
    thought.explanations.get_or_insert_default().push(explanation.into_inner());
}

fn decide(world: &Context, state: &State, me: &Unit, trace: Trace, thought: &mut ThinkOutput) {
    let mut ctx = ThinkContext::new(world, state, me, trace);
    thought.brain = me.brain;
    let brain = &mut thought.brain;
    let defs = ctx.defs;
    let (combat, commands) = (ctx.combat, &mut thought.commands);
    let walls = defs.arena.obstacles.len();
    thought.cost =
        ((ctx.loadout.gambits.lines.len() * combat.opponents.len() + walls * walls) / 32) as u64;
    thought.fired = 0;

    targeting::end_finished_order(&ctx, brain);
    party_route::plan(&ctx, brain);
    let motive;
    (ctx.focus, motive) = targeting::forced_target(&ctx, brain).unwrap_or_else(|| {
        let aimed = ctx.loadout.gambits.aims.then(|| gambits::aim(&ctx, brain, &mut thought.fired));
        let aimed = aimed.flatten().map(|foe| (foe, Motive::Gambit));
        let (foe, motive) = aimed.or_else(|| targeting::choose(&ctx)).unzip();
        (foe, motive.unwrap_or(Motive::Nobody))
    });
    // Whether to hold its attacks is worth asking only of one that could make any.
    let could_attack =
        ctx.loadout.attack.is_some() || ctx.loadout.has_urgent || !ctx.is_busy() || trace.is_on();
    ctx.holding = ctx.focus.filter(|_| could_attack).and_then(|foe| match me.stance {
        Stance::Fleeing => Some(Scruple::Withdrawn),
        _ => hold_attacks::hold_reason(&ctx, brain, foe),
    });
    if ctx.focus.map(|foe| foe.id) != me.target {
        commands.push(Command::Target(ctx.focus.map(|foe| foe.id)));
    }
    let attacking = ctx.loadout.attack.is_some() && ctx.focus.is_some() && ctx.holding.is_none();
    if attacking != combat.attacking {
        commands.push(Command::AutoAttack(attacking));
    }

    steering::look(&ctx, &mut thought.hazards);
    let danger = thought.hazards.danger_on(ctx.terrain(), ctx.here);
    let fleeing = danger > 0.0;
    let rooted_by_cast =
        combat.cast.as_ref().filter(|cast| ctx.ability(cast.intent.ability).needs_stillness());
    let settled = !fleeing && rooted_by_cast.is_some_and(|cast| cast.ends > ctx.queue_horizon);
    let spot = if settled { None } else { positioning::destination(&ctx, brain, &thought.hazards) };
    let way = steering::steer(&ctx, &thought.hazards, danger, spot);

    // A healer would rather heal than tidy up its place. Anyone else gets there first.
    let moving = way.is_some() && (fleeing || me.role != Some(Role::Healer));
    let choice =
        gambits::choose(&ctx, brain, moving, &mut thought.incoming_heals, &mut thought.fired);
    let stands = choice.is_some_and(|intent| ctx.ability(intent.ability).needs_stillness());
    let urgent = choice.is_some_and(|intent| ctx.ability(intent.ability).is_urgent());
    if combat.cast.is_some()
        && (urgent
            || cast_choice::should_cancel(&ctx, brain)
            || (me.brain.triaged && choice.is_none() && triage::is_wasted(&ctx)))
    {
        commands.push(Command::Cancel);
    }
    let way = way.filter(|_| fleeing || !(stands || rooted_by_cast.is_some()));
    match way {
        Some(point) => {
            commands.push(Command::Move(movement_goals::clamp_to_territory(&ctx, point)))
        }
        None if me.motion.is_some() => commands.push(Command::Stop),
        None => {}
    }
    if let Some(intent) = choice {
        commands.push(Command::Cast(intent));
    }
    if trace.is_on() {
        finish_explanation(&ctx, thought, motive, spot, way);
    }
}

#[cold]
fn finish_explanation(
    ctx: &ThinkContext,
    thought: &mut ThinkOutput,
    motive: Motive,
    spot: Option<Point>,
    way: Option<Point>,
) {
    ctx.trace.write(|explanation| {
        (explanation.motive, explanation.holding) = (motive, ctx.holding);
        explanation.steering = Steering {
            errand: explanation.steering.errand,
            ..steering::explain(ctx, &thought.hazards, spot, way)
        };
        explanation.scores = triage::explain(ctx, &mut thought.incoming_heals);
        explanation.threshold = ctx.kind.ai.triage.threshold_at(triage::mana(ctx));
    });
}
