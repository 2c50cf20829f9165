//! Verifies a recording: simulates its inputs again, and compares the results with its frames.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;
use std::io::{self, BufRead};

use holdthreat_engine::operation::{Operation, WorldChange};
use holdthreat_engine::{Millis, Point, RULES_REVISION, Spawn, World};
use serde::Serialize;
use serde_json::{Value, json};

use crate::digest::Digest;
use crate::on_record::OnRecord;
use crate::reader::{Reader, Unreadable};
use crate::recorder::{Recorder, rest_of_step};
use crate::recording_space::ReplayedSpace;
use crate::scene::{Frame, Input, InputKind, Name, RunInput, UnitPatch};

/// The result of simulating a recording again with this build's rules.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// The number of steps that matched the recording.
    pub steps: u64,
    /// The first step that did not match, or `None` if all did.
    pub difference: Option<Difference>,
    /// Whether the file was cut off before the recording's last frame. Always false if there is a
    /// `difference`, because reading stops there.
    pub truncated: bool,
    /// The `RULES_REVISION` of the build that made the recording.
    pub recorded_rules: u32,
    /// The `RULES_REVISION` of this build.
    pub rules: u32,
}

/// The first step at which the simulation diverges from the recording (a desync).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The number of the step. Step 0 is the world before any time has passed.
    pub step: u64,
    /// The world time at the end of the step.
    pub ms: Millis,
    /// What differs, such as `event 2` or `health of tank`.
    pub what: String,
    /// The value in the recording, as JSON.
    pub recorded: String,
    /// The value in the new simulation, as JSON.
    pub simulated: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { step, ms, what, recorded, simulated } = self;
        let (seconds, what) = (*ms as f64 / 1000.0, what.escape_debug());
        write!(
            f,
            "step {step}, at {seconds:.2} s, differs in {what}\n  recorded:  {recorded}\n  simulated: {simulated}"
        )
    }
}

/// Simulates a recording from its content, seed and inputs, up to the first step that differs.
pub fn verify(recording: impl BufRead) -> Result<Verification, Unreadable> {
    let mut reader = Reader::new(recording)?;
    let header = reader.header();
    let seed =
        header.seed.parse().map_err(|_| Unreadable::Damaged(1, "its seed is no number".into()))?;
    let content = holdthreat_content::restore(&header.content)?;
    let mut world = match &header.save {
        Some(save) => holdthreat_content::load_into(save.as_bytes(), &content)?.world,
        None => World::new(&content, seed),
    };
    let (recorded_rules, summed_check) = (header.rules, header.summed_check);
    let step = world.content().step();
    let mut recorder = Recorder::start(&mut world, "", io::sink())?;

    let (mut found, mut skipped_step_answers) = (None, None);
    while let (None, Some(frame)) = (&found, reader.next_frame()?) {
        // A step in which nothing changed has no frame, so check that nothing changes in it now.
        while found.is_none() && world.now() + step < frame.ms {
            on_level(recorder.on(&mut world), &skipped_step_answers, recorded_rules, |world| {
                world.step()
            })?;
            found = compare(None, recorder.latest());
        }
        if found.is_none() {
            if frame.ms > 0 {
                frame
                    .inputs
                    .iter()
                    .for_each(|input| repeat(input, recorded_rules, &mut recorder, &mut world));
                on_level(recorder.on(&mut world), &frame.level, recorded_rules, |world| {
                    world.step()
                })?;
                skipped_step_answers = frame.level.as_ref().map(|_| BTreeSet::new());
            }
            let check =
                if summed_check { recorder.latest().check.clone() } else { unsummed_check(&world) };
            found = compare(Some(&frame), &as_written_under(recorded_rules, recorder.latest()))
                .or_else(|| {
                    differ(
                        || "the digest of exact positions and threat".into(),
                        &frame.check,
                        &check,
                    )
                });
        }
    }
    let (ms, at) = (world.now(), (world.now() / step) as u64);
    let difference = found.map(|(what, recorded, simulated)| Difference {
        step: at,
        ms,
        what,
        recorded: recorded.to_string(),
        simulated: simulated.to_string(),
    });
    Ok(Verification {
        steps: at.saturating_sub(difference.is_some().into()),
        truncated: difference.is_none() && !reader.is_whole(),
        difference,
        recorded_rules,
        rules: RULES_REVISION,
    })
}

/// A frame without the events and fields that a recording of those `rules` could not have had.
fn as_written_under(rules: u32, frame: &Frame) -> Cow<'_, Frame> {
    let mut frame = Cow::Borrowed(frame);
    if rules == 1 {
        let events = &mut frame.to_mut().events;
        events.retain(|event| event.text("event") != Some("credited"));
        events.iter_mut().for_each(|event| event.0.retain(|it| it.0 != "dead" && it.0 != "killer"));
        frame.to_mut().units.retain_mut(|(_, patch)| {
            (patch.level, patch.order) = (None, None);
            *patch != UnitPatch::default()
        });
    }
    frame
}

/// Computes a frame's `check` for a recording without `summed_check`: one digest of all units.
fn unsummed_check(world: &World) -> Name {
    let mut digest = Digest::default();
    digest.add_world(world);
    digest.to_string().into()
}

/// Runs `call` with a level that repeats the recorded answers, or with no level if there was none.
fn on_level<T>(
    world: OnRecord<io::Sink>,
    answers: &Option<BTreeSet<Name>>,
    rules: u32,
    call: impl FnOnce(OnRecord<io::Sink>) -> T,
) -> T {
    match answers {
        Some(answers) => call(world.within(&ReplayedSpace { answers, rules })),
        None => call(world),
    }
}

/// Replays one recorded input. Its result is ignored, as any difference will show in the frames.
fn repeat(input: &Input, rules: u32, recorder: &mut Recorder<io::Sink>, world: &mut World) {
    let (unit_names, level) = (recorder.unit_names(), &input.level);
    let operation = match input.kind {
        InputKind::Run(RunInput::Advance { ms }) => {
            // The recorder never writes an `Advance` that finishes a step. Clamp the time, in case
            // a damaged file has one.
            let time = ms.min(rest_of_step(world) - 1);
            on_level(recorder.on(world), level, rules, |world| world.advance(time)).ok();
            return;
        }
        InputKind::Run(RunInput::Refused) => Some(refused_change()),
        InputKind::Call(ref call) => {
            let unit = input.unit.as_ref().and_then(|name| unit_names.id(name));
            // A recorded call can hold a stale id, if it was refused for another reason first. It
            // cannot be rebuilt then, so a change is replayed as one that is refused.
            let operation = call.operation(world, unit, &|name| unit_names.id(name)).ok();
            operation.or_else(|| (!call.is_command()).then(refused_change))
        }
    };
    if let Some(operation) = operation {
        on_level(recorder.on(world), level, rules, |world| world.apply(operation)).ok();
    }
}

/// A change that is always refused. Its only effect is to resolve the pending effects of earlier
/// commands, as any refused change does.
fn refused_change() -> Operation {
    let nowhere = Point::new(f32::NAN, 0.0);
    Operation::World(WorldChange::Spawn(Spawn::new(
        Default::default(),
        Default::default(),
        nowhere,
    )))
}

/// A difference between two frames: (what differs, recorded value, simulated value).
type Mismatch = (String, Value, Value);

fn differ<T: PartialEq + Serialize>(what: impl FnOnce() -> String, a: T, b: T) -> Option<Mismatch> {
    (a != b).then(|| (what(), json!(a), json!(b)))
}

/// Finds the first difference between two frames. `recorded` is `None` for a step that has no frame
/// in the file, which means that nothing changed in it.
fn compare(recorded: Option<&Frame>, simulated: &Frame) -> Option<Mismatch> {
    let empty = Frame { ms: simulated.ms, ..Frame::default() };
    let (a, b) = (recorded.unwrap_or(&empty), simulated);
    let event = |index: usize| {
        differ(|| format!("event {}", index + 1), a.events.get(index), b.events.get(index))
    };
    let unit = |index: usize| {
        let (a, b) = (a.units.get(index), b.units.get(index));
        let (name, _) = a.or(b).filter(|_| a != b)?;
        let [a, b] =
            [a, b].map(|entry| json!(entry.filter(|entry| entry.0 == *name).map(|entry| &entry.1)));
        let mut fields =
            [&a, &b].into_iter().filter_map(Value::as_object).flat_map(|patch| patch.keys());
        fields.find_map(|field| {
            // A recording from before a field existed lacks it, where a unit's first patch now has `null`.
            let is_new = a.get(field).is_none() && b[field].is_null() && b.get("kind").is_some();
            differ(|| format!("the change to {field} of {name}"), a.get(field), b.get(field))
                .filter(|_| !is_new)
        })
    };
    differ(|| "its time".into(), a.ms, b.ms)
        .or_else(|| (0..a.events.len().max(b.events.len())).find_map(event))
        .or_else(|| (0..a.units.len().max(b.units.len())).find_map(unit))
        .or_else(|| differ(|| "who left".into(), &a.gone, &b.gone))
        .or_else(|| differ(|| "the ground areas".into(), &a.zones, &b.zones))
        .or_else(|| differ(|| "the open doors".into(), &a.open_doors, &b.open_doors))
}
