//! Plays a recording's inputs again, and compares the outcomes.

use std::collections::BTreeSet;
use std::fmt;
use std::io::{self, BufRead};

use holdthreat_engine::{Millis, Point, RULES_REVISION, Spawn, World};
use serde::Serialize;
use serde_json::{Value, json};

use crate::reader::{Reader, Unreadable};
use crate::recorder::{OnRecord, Recorder};
use crate::recording_space::ReplayedSpace;
use crate::scene::{Frame, Input, InputKind, Name};
use crate::world_changes::Resolved;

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
    let (recorded_rules, step) = (header.rules, world.content().step());
    let mut recorder = Recorder::start(&mut world, "", io::sink())?;

    let (mut found, mut quiet_level) = (None, None);
    while let (None, Some(frame)) = (&found, reader.next_frame()?) {
        while found.is_none() && world.now() + step < frame.ms {
            on_level(recorder.on(&mut world), &quiet_level, |world| world.step())?;
            found = compare(None, recorder.latest());
        }
        if found.is_none() {
            if frame.ms > 0 {
                frame.inputs.iter().for_each(|input| _ = repeat(input, &mut recorder, &mut world));
                on_level(recorder.on(&mut world), &frame.level, |world| world.step())?;
                quiet_level = frame.level.as_ref().map(|_| BTreeSet::new());
            }
            found = compare(Some(&frame), recorder.latest());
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

/// Makes a call on the level that gave these noes, or on none.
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

/// Gives an input again. What becomes of it shows in the outcomes.
fn repeat(input: &Input, recorder: &mut Recorder<io::Sink>, world: &mut World) -> Option<()> {
    let (unit_names, level) = (recorder.unit_names(), &input.level);
    let unit = || unit_names.id(input.unit.as_ref()?);
    match &input.kind {
        InputKind::Action(action) => {
            let (unit, find) = (unit()?, |name: &str| unit_names.id(name));
            let command = action.command(world, unit, find).ok()?;
            on_level(recorder.on(world), level, |world| world.command(unit, command)).ok()
        }
        InputKind::UnitChange(change) => {
            let (unit, change) = (unit()?, change.change(world.content(), unit_names)?);
            on_level(recorder.on(world), level, |world| world.change(unit, change)).ok()
        }
        InputKind::WorldChange(change) => {
            let change = change.resolve(world.content(), unit_names)?;
            let nowhere = Point::new(f32::NAN, 0.0);
            let refused = Spawn::new(Default::default(), Default::default(), nowhere);
            on_level(recorder.on(world), level, |world| match change {
                Resolved::Spawn(spawn) => world.spawn(spawn).map(drop),
                Resolved::Team(faction, route) => world.add_team(faction, &route).map(drop),
                Resolved::Variable(variable, value) => world.set_variable(variable, value),
                Resolved::Politics(change) => world.realign(change),
                Resolved::Refused => world.spawn(refused).map(drop),
            })
            .ok()
        }
    }
}

type Mismatch = (String, Value, Value);

/// What differs first. A step with no frame is one in which nothing changed.
fn compare(recorded: Option<&Frame>, simulated: &Frame) -> Option<Mismatch> {
    fn differ<T: PartialEq + Serialize>(
        what: impl FnOnce() -> String,
        a: T,
        b: T,
    ) -> Option<Mismatch> {
        (a != b).then(|| (what(), json!(a), json!(b)))
    }
    let still = Frame { ms: simulated.ms, check: simulated.check.clone(), ..Frame::default() };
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
        .or_else(|| {
            differ(|| "the digest of exact positions and threat".into(), &a.check, &b.check)
        })
}
