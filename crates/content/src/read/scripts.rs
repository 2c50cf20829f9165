//! Reads a unit's script: its triggers and its timeline.

use holdthreat_engine::Millis;
use holdthreat_engine::defs::{
    Effect, EffectKind, TimelineStep, Trigger, TriggerCondition, next_step,
};
use serde_json::Value as Json;

use super::compound::OneOrMany;
use super::effects::{Effects, Recipients};
use super::form::{Form, Keys, Reader, Record, Schemas};
use super::formulas::Condition;
use super::numbers::{PERIOD, SHARE, TIME};
use super::words::{ABILITY, Flag, KIND, PHASE, Text};
use crate::errors::Error;
use crate::limits;
use crate::source::Span;
use crate::tree::Node;

/// The sort key of a trigger: its health threshold, or for any other trigger a value above 100%.
pub(crate) fn threshold(trigger: &Trigger) -> f64 {
    if let TriggerCondition::Health(share) = trigger.condition { share } else { 2.0 }
}

pub(crate) const TRIGGER: Record<Trigger> = Record::new("trigger", "a trigger", |keys, trigger| {
    let health = keys.get(
        "health",
        SHARE,
        "Fires once per fight, when the unit's health falls to this percentage.",
    );
    let death = keys.get(
        "death",
        KIND,
        "Fires whenever a teammate, a summon or an opponent of this kind dies.",
    );
    let after = keys.get("after", TIME, "Fires this long into the fight, or into its `phase`.");
    let every = keys.get(
        "every",
        PERIOD,
        "Fires repeatedly at this interval. If `after` is also set, that is the first \
         time.",
    );
    trigger.when = keys.get("when", Condition, "Alone, fires each time that this condition turns true. With another cue, the trigger fires \
         only while it is true.");
    trigger.phase = keys.get("phase", PHASE, "Limits the trigger to this phase.");
    keys.set("at_peace", &mut trigger.at_peace, Flag, "With `after` or `every`: the time counts from the start of the unit's life, and runs in and \
         out of combat, as a totem's does.");
    keys.ensure(
        !trigger.at_peace || ((keys.has("after") || keys.has("every")) && !keys.has("phase")),
        "at_peace",
        "`at_peace` needs an `after` or an `every`, and no `phase`",
    );
    keys.need(
        "effects",
        &mut trigger.effects,
        Effects,
        "The effects that the trigger fires. Their target is the unit itself.",
    );
    // `after` and `every` go together, and then count as one cue.
    let all = ["health", "death", "after", "every"];
    let cues = &all[..if keys.has("after") { 3 } else { 4 }];
    if !keys.has("when") || cues.iter().any(|cue| keys.has(cue)) {
        keys.one_of(cues, "a cue");
    }
    keys.ensure(
        health != Some(0.0),
        "health",
        "the dead run no triggers; use a proc with `on = \"death\"`",
    );
    let timed = after.or(every).map(|first| TriggerCondition::Time(first, every));
    trigger.condition = health
        .map(TriggerCondition::Health)
        .or(death.map(TriggerCondition::Death))
        .or(timed)
        .unwrap_or(TriggerCondition::When);
});

/// A step of a timeline as the file describes it, before its time and its jump are worked out.
#[derive(Default)]
struct StepSpec {
    step: TimelineStep,
    at: Option<(Millis, Span)>,
    label: Option<(String, Span)>,
    goto: Option<(String, Span)>,
}

const STEP: Record<StepSpec> = Record::new(
    "timeline_step",
    "a step of a timeline",
    |keys, spec| {
        let span = |keys: &Keys, key| keys.node(key).map(|node| node.span.clone());
        spec.at = keys
            .get(
                "at",
                TIME,
                "When the step runs, counted from the start of the fight or of its `phase`.",
            )
            .zip(span(keys, "at"));
        keys.set(
            "after",
            &mut spec.step.wait,
            TIME,
            "When the step runs, counted from the step before.",
        );
        keys.ensure(
            !(keys.has("at") && keys.has("after")),
            "after",
            "`at` and `after` cannot go together",
        );
        spec.step.phase = keys.get("phase", PHASE, "Puts the step in this phase's own timeline, which starts with the phase and ends with it.");
        spec.step.when = keys.get(
            "when",
            Condition,
            "The step casts, has effects and jumps only if this condition is true.",
        );
        let cast = keys.get("cast", ABILITY, "Starts this ability with its cast bar. It replaces any cast under way, and ignores range, \
         cost and cooldown.");
        let on = keys.get("on", Recipients, "With `cast`: its target, such as `foe: is healer, random`. Unless set, the unit's own target.");
        keys.ensure(
            keys.has("cast") || !keys.has("on"),
            "on",
            "`on` needs a `cast`; an effect has an `on` of its own",
        );
        keys.set(
            "effects",
            &mut spec.step.effects,
            Effects,
            "Effects that happen just before the cast. Their target is the unit itself.",
        );
        spec.label = keys
            .get("label", Text, "A name by which `goto` can jump to this step.")
            .zip(span(keys, "label"));
        spec.goto = keys.get("goto", Text, "Jumps to the step with this `label`, which runs at once. Use it to loop, or with `when` \
         to branch.").zip(span(keys, "goto"));
        if let Some((ability, reader)) = cast.zip(keys.reader()) {
            let (on, mut selector) = on.unwrap_or_default();
            selector.iter_mut().for_each(|selector| selector.most = 1);
            let mut effects = reader.defs.effects[spec.step.effects].clone();
            effects.push(Effect {
                flat: false,
                action: EffectKind::StartCast(ability),
                on,
                selector,
                when: None,
            });
            spec.step.effects = reader.defs.effects.push(effects);
        }
    },
);

/// A list of steps. It reads as those steps grouped by phase, each with its wait and its jump.
pub(crate) struct Timeline;

impl Form for Timeline {
    type Value = Vec<TimelineStep>;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Self::Value> {
        let failures = reader.failures;
        let mut specs = OneOrMany(STEP, limits::TIMELINE_STEPS).read(reader, node)?;
        if reader.failures > failures {
            return None;
        }
        specs.sort_by_key(|spec| spec.step.phase);
        link(&specs).map_or_else(|error| reader.fail(error), Some)
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        OneOrMany(STEP, limits::TIMELINE_STEPS).schema(schemas)
    }
}

/// Turns each `at` into a wait and each `goto` into an index.
fn link(specs: &[StepSpec]) -> Result<Vec<TimelineStep>, Error> {
    let (mut steps, mut clock) = (Vec::<TimelineStep>::new(), 0);
    for (index, spec) in specs.iter().enumerate() {
        let mut step = spec.step.clone();
        if steps.last().is_some_and(|last| last.phase != step.phase) {
            clock = 0;
        }
        if let Some((at, span)) = &spec.at {
            step.wait = at - clock;
            if step.wait < 0 {
                return Err(Error::at(span, "this is earlier than the step before it"));
            }
        }
        clock += step.wait;
        let labels = || {
            let in_phase =
                specs.iter().enumerate().filter(|other| other.1.step.phase == spec.step.phase);
            in_phase.filter_map(|(index, other)| Some((index, other.label.as_ref()?.0.as_str())))
        };
        let find = |name: &str| labels().find(|label| label.1 == name).map(|label| label.0);
        if let Some((name, span)) =
            spec.label.as_ref().filter(|label| find(&label.0) != Some(index))
        {
            return Err(Error::at(span, format!("two steps have the label `{name}`")));
        }
        if let Some((name, span)) = &spec.goto {
            let error = || Error::at(span, format!("no step of this phase has the label `{name}`"));
            step.goto = Some(
                find(name)
                    .ok_or_else(|| error().suggesting(name, labels().map(|label| label.1)))?,
            );
        }
        steps.push(step);
    }
    let endless = specs
        .iter()
        .enumerate()
        .find_map(|(index, spec)| spec.goto.as_ref().filter(|_| loops_at_once(&steps, index)));
    match endless {
        Some((_, span)) => Err(Error::at(span, "this loop takes no time")
            .with_help("give one of its steps an `after`")),
        None => Ok(steps),
    }
}

/// Whether the timeline can come back to the step `start` with no time passing.
fn loops_at_once(steps: &[TimelineStep], start: usize) -> bool {
    let (mut seen, mut pending) = (vec![false; steps.len()], vec![start]);
    while let Some(index) = pending.pop() {
        let outcomes = [true, steps[index].when.is_none()];
        for (next, wait) in outcomes.into_iter().filter_map(|holds| next_step(steps, index, holds))
        {
            if wait == 0 && !std::mem::replace(&mut seen[next], true) {
                pending.push(next);
            }
        }
    }
    seen[start]
}
