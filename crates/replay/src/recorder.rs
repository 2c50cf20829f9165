//! Writes a recording, one JSON object a line.

use std::io::{self, Write};

use holdthreat_engine::{Change, Command, RULES_REVISION, Refusal, UnitId, World};
use serde::Serialize;

use crate::camera::{self, Camera};
use crate::digest::Digest;
use crate::narration::Narrator;
use crate::scene::{Action, Decree, Deed, FORMAT, Frame, Header, Input, LONGEST_GAP};

/// Records a world. For the recording to verify, everything that is done to the world must go
/// through here. If the world [explains](World::explain) itself, the reasons are recorded too.
#[derive(Debug)]
pub struct Recorder<W: Write> {
    out: W,
    camera: Camera,
    narrator: Narrator,
    inputs: Vec<Input>,
    /// The latest frame. It is written once it is known whether it is the last.
    latest: Frame,
    written_at: Option<i64>,
}

impl<W: Write> Recorder<W> {
    /// Starts on a world that is just as [`World::new`] made it.
    pub fn start(world: &mut World, title: &str, mut out: W) -> io::Result<Self> {
        if world.now() > 0 || !world.events().is_empty() {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                "a recording must start with its world",
            ));
        }
        let header = Header {
            holdthreat_recording: FORMAT,
            rules: RULES_REVISION,
            title: title.into(),
            seed: world.seed().to_string(),
            stage: camera::stage(world.content()),
            content: world.content().source().into(),
        };
        line(&mut out, &header)?;
        let (camera, narrator, inputs, latest) = Default::default();
        let mut recorder = Self { out, camera, narrator, inputs, latest, written_at: None };
        world.advance(0);
        recorder.shoot(world);
        Ok(recorder)
    }

    /// [`World::command`], on the record.
    pub fn command(
        &mut self,
        world: &mut World,
        unit: UnitId,
        command: Command,
    ) -> Result<(), Refusal> {
        let action =
            Action::of(&command, world.content(), &self.camera.roster).ok_or(Refusal::BadValue)?;
        self.note(unit, Deed::Action(action), world.command(unit, command))
    }

    /// [`World::change`], on the record.
    pub fn change(
        &mut self,
        world: &mut World,
        unit: UnitId,
        change: Change,
    ) -> Result<(), Refusal> {
        let decree =
            Decree::of(&change, world.content(), &self.camera.roster).ok_or(Refusal::BadValue)?;
        self.note(unit, Deed::Decree(decree), world.change(unit, change))
    }

    /// [`World::step`], on the record. The step is run even if writing fails.
    pub fn step(&mut self, world: &mut World) -> io::Result<()> {
        world.step();
        let overdue = self.written_at.is_none_or(|then| world.now() - then > LONGEST_GAP);
        let written = if overdue || !self.latest.is_still() { self.write() } else { Ok(()) };
        self.shoot(world);
        written
    }

    /// Marks the end, and gives the writer back. Without this the recording reads as cut short.
    pub fn finish(mut self) -> io::Result<W> {
        self.latest.last = true;
        self.write()?;
        self.out.flush()?;
        Ok(self.out)
    }

    /// The frame of the latest step, and the camera that took it.
    pub(crate) fn latest(&self) -> (&Frame, &Camera) {
        (&self.latest, &self.camera)
    }

    fn note(
        &mut self,
        unit: UnitId,
        deed: Deed,
        result: Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        // These two leave no trace, and may hold what no file can.
        if !matches!(result, Err(Refusal::BadValue | Refusal::UnknownUnit)) {
            self.inputs.push(Input { unit: self.camera.roster.name(unit).clone(), deed });
        }
        result
    }

    fn shoot(&mut self, world: &World) {
        let (frame, mut check) = (self.camera.shoot(world), Digest::default());
        check.add_world(world);
        self.latest = Frame {
            inputs: std::mem::take(&mut self.inputs),
            minds: self.narrator.observe(world, &self.camera.roster),
            check: check.to_string().into(),
            ..frame
        };
    }

    fn write(&mut self) -> io::Result<()> {
        self.written_at = Some(self.latest.ms);
        line(&mut self.out, &self.latest)
    }
}

/// Writes a line in one piece, so that an unbuffered file is not slow.
fn line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    out.write_all(&line)
}
