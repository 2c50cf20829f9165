//! The combat AI: picks a unit's target, movement and cast. One AI update is called a thought.
//!
//! The AI only reads the world, and acts by issuing commands as a player does. The same code runs
//! every unit: role, settings and gambits make it a tank, a healer or a boss. Party members send
//! each other no messages, and coordinate only through the world state that they all read.

mod cast_choice;
mod gambits;
mod hold_attacks;
mod idle_packs;
mod mechanics;
mod movement;
mod movement_goals;
mod neighbour_counts;
mod orders;
mod party_route;
mod placement;
mod positioning;
mod reach;
mod risks;
mod separation;
mod steering;
mod support;
mod targeting;
mod taunts;
mod think_context;
mod trace;
mod triage;
mod usefulness;
mod waiting;

use std::cell::Cell;

use orders::CurrentOrder;
use think_context::ThinkContext;
use trace::Trace;
pub(crate) use waiting::turns_to_wait;

use crate::command::{Command, Intent};
use crate::context::Context;
use crate::defs::{Role, Stance};
use crate::explanation::{Explanation, Motive, Scruple, Steering};
use crate::id::Millis;
use crate::planner::Planner;
use crate::query::tasks;
use crate::space::Point;
use crate::state::{BrainState, State, Unit};
use crate::tactics::DangerMap;
use movement::MovementPlan;

/// The results of one thought, with scratch buffers that are reused to avoid allocation.
#[derive(Clone, Debug, Default)]
pub(crate) struct ThinkOutput {
    pub(crate) commands: Vec<Command>,
    /// The unit's new AI memory, which the caller stores back on the unit.
    pub(crate) brain: BrainState,
    /// The unit's new `Combat::goal_time`, which the caller stores too.
    pub(crate) goal_time: Millis,
    /// One bit for each gambit that fired.
    pub(crate) fired: u64,
    /// The estimated work of the thought, on top of the fixed cost that every thought has.
    pub(crate) cost: u64,
    /// A debug record of each thought. `None` while explanations are turned off.
    pub(crate) explanations: Option<Vec<Explanation>>,
    /// Whether a `move` gambit decided where the unit stands.
    pub(crate) is_placed: bool,
    /// The landing time of the mechanic that the unit is walking to a spot for, if it is.
    pub(crate) set_off_for: Option<Millis>,
    /// If the thought gave no command, the time until which the next ones would give none either.
    pub(crate) steady_until: Millis,
    pub(crate) planner: Planner,
    hazards: DangerMap,
    incoming_heals: triage::IncomingHeals,
}

/// Runs one AI update for `me`, which must be able to act, and writes the results to `thought`.
#[inline(always)]
pub(crate) fn think(world: &Context, state: &State, me: &Unit, thought: &mut ThinkOutput) {
    let is_plain = state.plan_for(me).is_none() && !me.loadout(world).gambits.moves;
    let may_wait = is_plain && waiting::may_wait(world, state, me);
    match thought.explanations {
        None if is_plain => think_plainly(world, state, me, may_wait, thought),
        // A trace makes a thought look at more, which must not change how long the unit waits.
        Some(_) if may_wait => {
            explain(world, state, me, thought);
            think_plainly(world, state, me, may_wait, thought)
        }
        _ => think_in_full(world, state, me, thought),
    }
}

/// Adds the explanation of the thought that `me` would have now, and gives no command.
#[cold]
pub(crate) fn explain(world: &Context, state: &State, me: &Unit, thought: &mut ThinkOutput) {
    think_in_full(world, state, me, thought);
    thought.commands.clear();
}

/// A thought with no trace, no plan and no `move` gambit. It is the same code as any other, but
/// compiled apart, so that a plain fight does not pay for what it lacks.
#[inline(never)]
fn think_plainly(
    world: &Context,
    state: &State,
    me: &Unit,
    may_wait: bool,
    thought: &mut ThinkOutput,
) {
    let deadline = Cell::new(state.now + if may_wait { waiting::LONGEST_WAIT } else { 0 });
    decide(ThinkContext::new(world, state, me, None, Trace(None), &deadline), false, thought);
}

#[inline(never)]
fn think_in_full(world: &Context, state: &State, me: &Unit, thought: &mut ThinkOutput) {
    let explanation = thought.explanations.is_some().then(|| Trace::blank(me.id, state.now));
    let (trace, deadline) = (Trace(explanation.as_ref()), Cell::new(state.now));
    decide(
        ThinkContext::new(world, state, me, state.plan_for(me), trace, &deadline),
        true,
        thought,
    );
    if let Some((list, explanation)) = thought.explanations.as_mut().zip(explanation) {
        list.push(explanation.into_inner());
    }
}

/// Runs the stages of a thought. Each appends its commands in the order in which they must execute.
#[inline(always)]
fn decide(mut ctx: ThinkContext, has_mechanics: bool, thought: &mut ThinkOutput) {
    (thought.brain, thought.fired, thought.cost) = (ctx.me.brain, 0, cost(&ctx));
    thought.goal_time = ctx.combat.goal_time;

    let mut goal = CurrentOrder { brain: &mut thought.brain, time: &mut thought.goal_time };
    let has_given_up = orders::end_if_over(&ctx, &mut goal);
    party_route::plan(&ctx, &mut goal, has_given_up);
    let motive = choose_target(&mut ctx, thought);
    let dictated = play_mechanics(&mut ctx, has_mechanics, thought);
    engage_target(&mut ctx, thought);
    let movement = match dictated {
        Some(movement) => movement,
        None => movement::plan(&ctx, &thought.brain, &thought.hazards),
    };
    let cast = choose_cast(&mut ctx, &movement, thought);
    set_auto_attack(&ctx, cast, thought);
    let next_waypoint = walk_or_stand(&ctx, &movement, cast, &mut thought.commands);
    if let Some(intent) = cast {
        thought.commands.push(Command::Cast(intent));
    }
    if movement.dodging || movement.destination.is_some() || ctx.holding.is_some() {
        ctx.stay_alert();
    }
    thought.steady_until = ctx.deadline.get();
    if ctx.trace.is_on() {
        finish_explanation(&ctx, thought, motive, movement.destination, next_waypoint);
    }
}

/// Estimates the variable work of a thought, which grows with gambits and opponents.
#[inline(always)]
fn cost(ctx: &ThinkContext) -> u64 {
    (ctx.loadout.gambits.lines.len() * ctx.combat.opponents.len() / 32) as u64
}

/// Sets `ctx.focus` and `ctx.reach`, and returns the reason for that focus. A forced target comes first, then an `attack`
/// gambit, and then the default choice for the unit's role.
#[inline(always)]
fn choose_target(ctx: &mut ThinkContext, thought: &mut ThinkOutput) -> Motive {
    let ThinkOutput { brain, fired, .. } = thought;
    let motive;
    (ctx.focus, motive) = targeting::forced_target(ctx, brain).unwrap_or_else(|| {
        let aimed =
            ctx.loadout.gambits.aims.then(|| gambits::choose_attack_target(ctx, brain, fired));
        let aimed = aimed.flatten().map(|foe| (foe, Motive::Gambit));
        let (foe, motive) = aimed.or_else(|| targeting::choose(ctx)).unzip();
        (foe, motive.unwrap_or(Motive::Nobody))
    });
    if let Some(foe) = ctx.focus {
        ctx.reach = reach::of_usable_attacks(ctx, foe);
    }
    motive
}

/// Finds the hazards around the unit, sets `ctx.must_face`, and returns the movement that a boss
/// mechanic or a `move` gambit dictates.
#[inline(always)]
fn play_mechanics(
    ctx: &mut ThinkContext,
    has_mechanics: bool,
    thought: &mut ThinkOutput,
) -> Option<MovementPlan> {
    let ThinkOutput { brain, hazards, fired, is_placed, .. } = thought;
    if !has_mechanics {
        *is_placed = false;
        steering::find_hazards(ctx, hazards, false, None);
        return None;
    }
    let duty = mechanics::duty(ctx);
    ctx.must_face = duty.facing(ctx.here);
    let walks =
        duty.stand.filter(|stand| stand.0.lands > ctx.state.now && !ctx.here.within(0.5, stand.1));
    thought.set_off_for = walks.map(|stand| stand.0.lands);
    let movement;
    (movement, *is_placed) = movement::dictated(ctx, &duty, brain, hazards, fired);
    movement
}

/// Targets the chosen foe, and stores in `ctx.holding` any reason not to attack it.
#[inline(always)]
fn engage_target(ctx: &mut ThinkContext, thought: &mut ThinkOutput) {
    // The hold check is skipped for a unit that could not attack in this thought anyway.
    let could_attack = ctx.loadout.attack.is_some()
        || ctx.loadout.has_urgent
        || !ctx.is_busy()
        || ctx.trace.is_on();
    ctx.holding = match ctx.focus.filter(|_| could_attack) {
        None => None,
        Some(_) if ctx.me.stance == Stance::Fleeing => Some(Scruple::Withdrawn),
        Some(_) if ctx.must_face.is_some() => Some(Scruple::LookingAway),
        Some(foe) => hold_attacks::hold_reason(ctx, &thought.brain, foe),
    };
    let target = ctx.focus.map(|foe| foe.id);
    if target != ctx.me.target {
        thought.commands.push(Command::Target(target));
    }
}

/// Turns auto-attack on, unless the unit holds its attacks or a swing would spoil its opener.
#[inline(always)]
fn set_auto_attack(ctx: &ThinkContext, cast: Option<Intent>, thought: &mut ThinkOutput) {
    let awaits_opener = || {
        let free_at = ctx.combat.gcd_ends.max(thought.brain.hesitates_until);
        cast.is_some() || ctx.combat.intents().next().is_some() || free_at > ctx.state.now
    };
    let attacking = ctx.loadout.attack.is_some()
        && ctx.focus.is_some()
        && ctx.holding.is_none()
        && !(ctx.me.status.hidden && awaits_opener());
    if attacking != ctx.combat.attacking {
        thought.commands.push(Command::AutoAttack(attacking));
    }
}

/// Returns the cast that the gambits choose. Also cancels the current cast if the new one is
/// urgent, or if the current one is no longer wanted.
#[inline(always)]
fn choose_cast(
    ctx: &mut ThinkContext,
    movement: &MovementPlan,
    thought: &mut ThinkOutput,
) -> Option<Intent> {
    let ThinkOutput { brain, incoming_heals, fired, commands, .. } = thought;
    // A healer stops to cast unless it is dodging. Other roles finish moving first.
    let moving =
        movement.next_waypoint.is_some() && (movement.dodging || ctx.me.role != Some(Role::Healer));
    if ctx.me.status.hidden && movement.next_waypoint.is_some() {
        // A unit in stealth opens once it is in position, or has caught up with a foe that moves.
        let is_caught = |foe: &Unit| foe.motion.is_some() && reach::reaches(ctx, ctx.here, foe);
        let is_sneaking = ctx.focus.is_some_and(|foe| !is_caught(foe));
        ctx.holding = is_sneaking.then_some(Scruple::Sneaking).or(ctx.holding);
    }
    if ctx.must_face.is_some() {
        // Starting a cast would turn the unit to its target.
        commands.extend(ctx.combat.queued.map(|_| Command::Cancel));
        return None;
    }
    if let Some(cast) = ctx.combat.cast.as_ref().filter(|cast| cast.ends > ctx.queue_horizon) {
        ctx.wait_to_queue_for(cast.ends);
    }
    let cast = gambits::choose(ctx, brain, moving, incoming_heals, fired);
    if ctx.combat.cast.is_some()
        && (cast.is_some_and(|intent| ctx.ability(intent.ability).is_urgent())
            || cast_choice::should_cancel(ctx, brain)
            || (ctx.me.brain.triaged && cast.is_none() && triage::is_wasted(ctx)))
    {
        commands.push(Command::Cancel);
    }
    cast
}

/// Issues the planned move, unless a cast needs the unit to stand still and it is not dodging.
/// Returns the point that the unit walks to.
#[inline(always)]
fn walk_or_stand(
    ctx: &ThinkContext,
    movement: &MovementPlan,
    cast: Option<Intent>,
    commands: &mut Vec<Command>,
) -> Option<Point> {
    let must_stand = || {
        movement.rooted_by_cast
            || cast.is_some_and(|intent| ctx.ability(intent.ability).needs_stillness())
    };
    let next_waypoint = movement.next_waypoint.filter(|_| movement.dodging || !must_stand());
    match next_waypoint {
        Some(point) => commands.push(Command::Move(movement_goals::clamp_to_territory(ctx, point))),
        None if ctx.must_face.is_some() => commands.extend(ctx.must_face.map(Command::Face)),
        None if ctx.me.motion.is_some() => commands.push(Command::Stop),
        None => {}
    }
    next_waypoint
}

#[cold]
fn finish_explanation(
    ctx: &ThinkContext,
    thought: &mut ThinkOutput,
    motive: Motive,
    destination: Option<Point>,
    next_waypoint: Option<Point>,
) {
    ctx.trace.write(|explanation| {
        (explanation.motive, explanation.holding) = (motive, ctx.holding);
        explanation.steering = Steering {
            errand: explanation.steering.errand,
            callout: mechanics::duty(ctx).task().map(tasks::callout_of),
            ..steering::explain(ctx, &thought.hazards, destination, next_waypoint)
        };
        explanation.scores = triage::explain(ctx, &mut thought.incoming_heals);
        explanation.threshold = ctx.kind.ai.triage.threshold_at(triage::mana(ctx));
    });
}
