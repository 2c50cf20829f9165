//! Writes a recording, one JSON object a line.

use std::collections::BTreeSet;
use std::io::{self, Write};

use holdthreat_engine::operation::{Created, Operation};
use holdthreat_engine::{Millis, RULES_REVISION, Refusal, Space, World, limits};
use serde::Serialize;

use crate::calls::NamedCall;
use crate::frame_builder::FrameBuilder;
use crate::recording_space::RecordingSpace;
use crate::scene::{FORMAT, Frame, Header, Input, InputKind, LONGEST_GAP, Name, RunInput};
use crate::snapshot;
use crate::unit_names::UnitNames;

/// Records a world. For the recording to verify, everything that is done to the world must go
/// through [`on`](Self::on). If the world [explains](World::explain) itself, the reasons are
/// recorded too.
#[derive(Debug)]
pub struct Recorder<W: Write> {
    out: W,
    frames: FrameBuilder,
    /// The inputs since the latest frame.
    inputs: Vec<Input>,
    /// The latest frame. It is written once it is known whether it is the last.
    latest: Frame,
    /// The time of the last frame that was written, and whether its step was on a game's level.
    written: Option<(i64, bool)>,
}

/// The digests of the queries to which a game's level said `false`, or `None` with no level.
type LevelAnswers = Option<BTreeSet<Name>>;

impl<W: Write> Recorder<W> {
    /// Starts recording a world in which no time has passed. The world's opening events are then in
    /// [`World::events`].
    pub fn start(world: &mut World, title: &str, mut out: W) -> io::Result<Self> {
        ensure_not_started(world)?;
        let is_fresh = World::new(world.content(), world.seed()).state_hash() == world.state_hash();
        let header = Header {
            holdthreat_recording: FORMAT,
            rules: RULES_REVISION,
            title: title.into(),
            seed: world.seed().to_string(),
            stage: snapshot::stage(world.content()),
            content: world.content().source().into(),
            save: (!is_fresh).then(|| String::from_utf8_lossy(&world.save()).into()),
            summed_check: true,
        };
        write_line(&mut out, &header)?;
        let mut frames = FrameBuilder::new(world);
        world.advance(0);
        frames.observe(world);
        let latest = frames.finish_step(world);
        Ok(Self { out, frames, inputs: Vec::new(), latest, written: None })
    }

    /// Like [`start`](Self::start), but the first step still returns the opening events, as it does
    /// in a world that is not recorded.
    #[doc(hidden)]
    pub fn start_keeping_events(world: &mut World, title: &str, out: W) -> io::Result<Self> {
        let mut recorder = Self::start(world, title, out)?;
        recorder.keep_results(world);
        Ok(recorder)
    }

    /// Marks the end, and gives the writer back. Without this the recording reads as cut short.
    pub fn finish(mut self) -> io::Result<W> {
        self.latest.last = true;
        self.write_latest()?;
        self.out.flush()?;
        Ok(self.out)
    }

    /// The frame of the latest step.
    pub(crate) fn latest(&self) -> &Frame {
        &self.latest
    }

    pub(crate) fn unit_names(&self) -> &UnitNames {
        &self.frames.unit_names
    }

    pub(crate) fn keep_results(&mut self, world: &mut World) {
        self.frames.keep_results(world);
    }

    /// Carries out an operation, and records it.
    pub(crate) fn apply(
        &mut self,
        world: &mut World,
        level: Option<&dyn Space>,
        operation: Operation,
    ) -> Result<Created, Refusal> {
        let (lands_commands, known) =
            (operation.lands_earlier_commands(), world.coming_events().len());
        let (unit, call) = NamedCall::of(operation.clone(), world.content(), self.unit_names());
        let (result, level) =
            RecordingSpace::during(level, |level| world.on(level).apply(operation));

        // A call with a stale id or a number such as NaN cannot be written. It was refused, so at
        // most it let earlier commands land.
        if call.is_finite() && !matches!(result, Err(Refusal::BadValue | Refusal::UnknownUnit)) {
            let unit = unit.map(|id| self.unit_names().name(id).clone());
            self.inputs.push(Input { unit, kind: InputKind::Call(call), level });
        } else if lands_commands {
            self.inputs.push(Input { unit: None, kind: InputKind::Run(RunInput::Refused), level });
        }
        self.frames.unit_names.add_spawned(world, &world.coming_events()[known..]);
        result
    }

    /// Lets time pass, a step at a time so that each gets its frame. All of it passes even if
    /// writing fails.
    pub(crate) fn advance(
        &mut self,
        world: &mut World,
        level: Option<&dyn Space>,
        time: Millis,
    ) -> io::Result<()> {
        let (until, mut written) = (world.now() + time.clamp(0, limits::ADVANCE), Ok(()));
        loop {
            let rest_of_step = rest_of_step(world);
            let time = rest_of_step.min(until - world.now());
            let ((), answers) =
                RecordingSpace::during(level, |level| _ = world.on(level).advance(time));
            self.frames.observe(world);
            let ms = time + self.take_back_advance(&answers);
            if time == rest_of_step {
                written = written.and(self.end_step(world, answers));
            } else {
                let kind = InputKind::Run(RunInput::Advance { ms });
                self.inputs.push(Input { unit: None, kind, level: answers });
            }
            if world.now() >= until {
                return written;
            }
            self.frames.keep_results(world);
        }
    }

    /// Removes the last input if it only passed time and the level answered the same, and returns
    /// that time. Two such calls in a row replay as one, so a game's frame rate adds no inputs.
    fn take_back_advance(&mut self, answers: &LevelAnswers) -> Millis {
        match self.inputs.last() {
            Some(&Input { kind: InputKind::Run(RunInput::Advance { ms }), ref level, .. })
                if level == answers =>
            {
                self.inputs.pop();
                ms
            }
            _ => 0,
        }
    }

    fn end_step(&mut self, world: &World, level: LevelAnswers) -> io::Result<()> {
        let written = if self.must_write(world.now()) { self.write_latest() } else { Ok(()) };
        let inputs = std::mem::take(&mut self.inputs);
        self.latest = Frame { inputs, level, ..self.frames.finish_step(world) };
        written
    }

    /// Whether the latest frame must be written, now that the step after it has run.
    fn must_write(&self, now: i64) -> bool {
        let level = &self.latest.level;
        let is_as_before =
            |(then, on_level)| now - then <= LONGEST_GAP && on_level == level.is_some();
        !self.latest.is_empty() || !self.written.is_some_and(is_as_before)
    }

    fn write_latest(&mut self) -> io::Result<()> {
        self.written = Some((self.latest.ms, self.latest.level.is_some()));
        write_line(&mut self.out, &self.latest)
    }
}

impl Recorder<Vec<u8>> {
    /// How a binding starts to record: into memory, with the reasons for decisions, and with no
    /// change to what the world's first step returns.
    #[doc(hidden)]
    pub fn start_for_host(world: &mut World, title: &str) -> io::Result<Self> {
        ensure_not_started(world)?;
        world.explain(true);
        Self::start_keeping_events(world, title, Vec::new())
    }
}

fn ensure_not_started(world: &World) -> io::Result<()> {
    if world.now() > 0 || !world.events().is_empty() {
        let cause = "a recording must start before its world's first step";
        return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
    }
    Ok(())
}

/// The time until the world's present step ends.
pub(crate) fn rest_of_step(world: &World) -> Millis {
    world.content().step() - world.now() % world.content().step()
}

/// Writes a line in one piece, so that an unbuffered file is not slow.
fn write_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    out.write_all(&line)
}
