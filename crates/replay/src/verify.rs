//! Plays a recording's inputs again, and compares the outcomes.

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
use crate::scene::{Frame, Input, InputKind, Name, RunInput};

/// How a recording compares with today's rules.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// How many steps agree.
    pub steps: u64,
    /// The first that does not.
    pub difference: Option<Difference>,
    /// Whether the file ends before the recording did. Unknown, and so false, after a difference.
    pub truncated: bool,
    /// The revision of the rules that made it.
    pub recorded_rules: u32,
    /// The revision of these rules.
    pub rules: u32,
}

/// The first step at which a recording and a fresh simulation part.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Its number. Step 0 is the world before any time has passed.
    pub step: u64,
    /// The time at its end.
    pub ms: Millis,
    /// What differs, such as `event 2` or `health of tank`.
    pub what: String,
    /// What the recording has, as JSON.
    pub recorded: String,
    /// What the simulation has.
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

    let (mut found, mut quiet_level) = (None, None);
    while let (None, Some(frame)) = (&found, reader.next_frame()?) {
        while found.is_none() && world.now() + step < frame.ms {
            on_level(recorder.on(&mut world), &quiet_level, |world| world.step())?;
            found = compare(None, recorder.latest());
        }
        if found.is_none() {
            if frame.ms > 0 {
                frame.inputs.iter().for_each(|input| repeat(input, &mut recorder, &mut world));
                on_level(recorder.on(&mut world), &frame.level, |world| world.step())?;
                quiet_level = frame.level.as_ref().map(|_| BTreeSet::new());
            }
            let check =
                if summed_check { recorder.latest().check.clone() } else { whole_check(&world) };
            found = compare(Some(&frame), recorder.latest()).or_else(|| {
                differ(|| "the digest of exact positions and threat".into(), &frame.check, &check)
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

/// A frame's `check` in a recording whose header has no `summed_check`.
fn whole_check(world: &World) -> Name {
    let mut digest = Digest::default();
    digest.add_world(world);
    digest.to_string().into()
}

/// Makes a call on a level that answers as the game's did, or on none.
fn on_level<T>(
    world: OnRecord<io::Sink>,
    false_answers: &Option<BTreeSet<Name>>,
    call: impl FnOnce(OnRecord<io::Sink>) -> T,
) -> T {
    match false_answers {
        Some(false_answers) => call(world.within(&ReplayedSpace(false_answers))),
        None => call(world),
    }
}

/// Makes a recorded call again. Whether it had the same result shows in the frames.
fn repeat(input: &Input, recorder: &mut Recorder<io::Sink>, world: &mut World) {
    let (unit_names, level) = (recorder.unit_names(), &input.level);
    let operation = match input.kind {
        InputKind::Run(RunInput::Advance { ms }) => {
            // Such an input never reaches the end of a step, whatever a damaged file says.
            let time = ms.min(rest_of_step(world) - 1);
            on_level(recorder.on(world), level, |world| world.advance(time)).ok();
            return;
        }
        InputKind::Run(RunInput::Refused) => Some(refused_change()),
        InputKind::Call(ref call) => {
            let unit = input.unit.as_ref().and_then(|name| unit_names.id(name));
            // A call that was refused for another reason may also have held a stale id.
            let operation = call.operation(world, unit, &|name| unit_names.id(name)).ok();
            operation.or_else(|| (!call.is_command()).then(refused_change))
        }
    };
    if let Some(operation) = operation {
        on_level(recorder.on(world), level, |world| world.apply(operation)).ok();
    }
}

/// A change that is always refused, and so only lets earlier commands land.
fn refused_change() -> Operation {
    let nowhere = Point::new(f32::NAN, 0.0);
    Operation::World(WorldChange::Spawn(Spawn::new(
        Default::default(),
        Default::default(),
        nowhere,
    )))
}

type Mismatch = (String, Value, Value);

fn differ<T: PartialEq + Serialize>(what: impl FnOnce() -> String, a: T, b: T) -> Option<Mismatch> {
    (a != b).then(|| (what(), json!(a), json!(b)))
}

/// The first difference between two frames. A step with no frame is one in which nothing changed.
fn compare(recorded: Option<&Frame>, simulated: &Frame) -> Option<Mismatch> {
    let still = Frame { ms: simulated.ms, ..Frame::default() };
    let (a, b) = (recorded.unwrap_or(&still), simulated);
    let event = |place: usize| {
        differ(|| format!("event {}", place + 1), a.events.get(place), b.events.get(place))
    };
    let unit = |place: usize| {
        let (a, b) = (a.units.get(place), b.units.get(place));
        let (name, _) = a.or(b).filter(|_| a != b)?;
        let [a, b] =
            [a, b].map(|entry| json!(entry.filter(|entry| entry.0 == *name).map(|entry| &entry.1)));
        let mut fields =
            [&a, &b].into_iter().filter_map(Value::as_object).flat_map(|patch| patch.keys());
        fields.find_map(|field| {
            differ(|| format!("the change to {field} of {name}"), a.get(field), b.get(field))
        })
    };
    differ(|| "its time".into(), a.ms, b.ms)
        .or_else(|| (0..a.events.len().max(b.events.len())).find_map(event))
        .or_else(|| (0..a.units.len().max(b.units.len())).find_map(unit))
        .or_else(|| differ(|| "who left".into(), &a.gone, &b.gone))
        .or_else(|| differ(|| "the ground areas".into(), &a.zones, &b.zones))
}
