//! Writes a recording, one JSON object a line.

use std::collections::BTreeSet;
use std::io::{self, Write};

use holdthreat_engine::{
    Change, Command, FactionId, Point, Politics, RULES_REVISION, Refusal, Space, Spawn, TeamId,
    UnitId, VariableId, Within, World,
};
use serde::Serialize;

use crate::digest::Digest;
use crate::narration::Narrator;
use crate::recording_space::RecordingSpace;
use crate::scene::{
    Action, FORMAT, Frame, Header, Input, InputKind, LONGEST_GAP, Name, UnitChange, WorldChange,
};
use crate::snapshot::{self, Snapshotter};
use crate::unit_names::UnitNames;

/// Records a world. For the recording to verify, everything that is done to the world must go
/// through here. If the world [explains](World::explain) itself, the reasons are recorded too.
#[derive(Debug)]
pub struct Recorder<W: Write> {
    out: W,
    snapshot: Snapshotter,
    narrator: Narrator,
    inputs: Vec<Input>,
    /// The latest frame. It is written once it is known whether it is the last.
    latest: Frame,
    /// The time of the last frame that was written, and whether its step was on a game's level.
    written: Option<(i64, bool)>,
}

/// A world on the record, for one call. Each method is [`World`]'s own.
#[must_use]
pub struct OnRecord<'a, W: Write> {
    recorder: &'a mut Recorder<W>,
    world: &'a mut World,
    level: Option<&'a dyn Space>,
}

impl<W: Write> Recorder<W> {
    /// Starts on a world in which no time has passed.
    pub fn start(world: &mut World, title: &str, mut out: W) -> io::Result<Self> {
        if world.now() > 0 || !world.events().is_empty() {
            let cause = "a recording must start before its world's first step";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        }
        let is_fresh = World::new(world.content(), world.seed()).state_hash() == world.state_hash();
        let header = Header {
            holdthreat_recording: FORMAT,
            rules: RULES_REVISION,
            title: title.into(),
            seed: world.seed().to_string(),
            stage: snapshot::stage(world.content()),
            content: world.content().source().into(),
            save: (!is_fresh).then(|| String::from_utf8_lossy(&world.save()).into()),
        };
        line(&mut out, &header)?;
        let (snapshot, narrator, inputs, latest) = Default::default();
        let mut recorder = Self { out, snapshot, narrator, inputs, latest, written: None };
        world.advance(0);
        recorder.capture(world, None);
        Ok(recorder)
    }

    /// The world, for one call that is to be recorded: `recorder.on(&mut world).step()`.
    pub fn on<'a>(&'a mut self, world: &'a mut World) -> OnRecord<'a, W> {
        OnRecord { recorder: self, world, level: None }
    }

    /// Marks the end, and gives the writer back. Without this the recording reads as cut short.
    pub fn finish(mut self) -> io::Result<W> {
        self.latest.last = true;
        self.write()?;
        self.out.flush()?;
        Ok(self.out)
    }

    /// The frame of the latest step.
    pub(crate) fn latest(&self) -> &Frame {
        &self.latest
    }

    pub(crate) fn unit_names(&self) -> &UnitNames {
        &self.snapshot.unit_names
    }

    fn capture(&mut self, world: &World, level: Option<BTreeSet<Name>>) {
        let (frame, mut check) = (self.snapshot.capture(world), Digest::default());
        check.add_world(world);
        self.latest = Frame {
            inputs: std::mem::take(&mut self.inputs),
            level,
            minds: self.narrator.observe(world, &self.snapshot.unit_names),
            check: check.to_string().into(),
            ..frame
        };
    }

    /// Whether the latest frame must be written, now that the step after it has run.
    fn must_write(&self, now: i64) -> bool {
        let level = &self.latest.level;
        let is_as_before =
            |(then, on_level)| now - then <= LONGEST_GAP && on_level == level.is_some();
        !self.latest.is_empty() || !self.written.is_some_and(is_as_before)
    }

    fn write(&mut self) -> io::Result<()> {
        self.written = Some((self.latest.ms, self.latest.level.is_some()));
        line(&mut self.out, &self.latest)
    }
}

impl<'a, W: Write> OnRecord<'a, W> {
    /// The same, [on a game's level](World::within), whose answers are recorded.
    pub fn within(self, level: &'a dyn Space) -> Self {
        Self { level: Some(level), ..self }
    }

    /// [`World::command`].
    pub fn command(self, unit: UnitId, command: Command) -> Result<(), Refusal> {
        let action = Action::of(&command, self.world.content(), self.recorder.unit_names());
        self.input(Some(unit), action.map(InputKind::Action), |world| world.command(unit, command))
    }

    /// [`World::change`].
    pub fn change(self, unit: UnitId, change: Change) -> Result<(), Refusal> {
        let named = UnitChange::of(&change, self.world.content(), self.recorder.unit_names());
        self.input(Some(unit), named.map(InputKind::UnitChange), |world| world.change(unit, change))
    }

    /// [`World::spawn`].
    pub fn spawn(self, spawn: Spawn) -> Result<UnitId, Refusal> {
        let change = WorldChange::spawn(spawn, self.world.content());
        self.input(None, Some(InputKind::WorldChange(change)), |world| world.spawn(spawn))
    }

    /// [`World::realign`].
    pub fn realign(self, change: Politics) -> Result<(), Refusal> {
        let named = WorldChange::politics(change, self.world.content(), self.recorder.unit_names());
        self.input(None, named.map(InputKind::WorldChange), |world| world.realign(change))
    }

    /// [`World::add_team`].
    pub fn add_team(self, faction: Option<FactionId>, route: &[Point]) -> Result<TeamId, Refusal> {
        let team = self.world.add_team(faction, route)?;
        let change = WorldChange::team(faction, route, self.world.content());
        self.input(None, Some(InputKind::WorldChange(change)), |_| Ok(team))
    }

    /// [`World::set_variable`].
    pub fn set_variable(self, variable: VariableId, value: f64) -> Result<(), Refusal> {
        self.world.set_variable(variable, value)?;
        let change =
            WorldChange::Variable { name: self.world.content().name(variable).into(), value };
        self.input(None, Some(InputKind::WorldChange(change)), |_| Ok(()))
    }

    /// [`World::step`], after which [`World::events`] has the events. The step is run even if
    /// writing fails.
    pub fn step(self) -> io::Result<()> {
        let Self { recorder, world, level } = self;
        let ((), level) = RecordingSpace::during(level, |level| _ = world.on(level).step());
        let written = if recorder.must_write(world.now()) { recorder.write() } else { Ok(()) };
        recorder.capture(world, level);
        written
    }

    /// Makes a call and notes it. A deed that the format cannot hold is refused.
    fn input<T>(
        self,
        unit: Option<UnitId>,
        kind: Option<InputKind>,
        call: impl FnOnce(Within) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let (Self { recorder, world, level }, kind) = (self, kind.ok_or(Refusal::BadValue)?);
        let (result, level) = RecordingSpace::during(level, |level| call(world.on(level)));
        // A bad value may be one that no file can hold. All that such a call did was to let the
        // commands before it land, and only if it was the host's own.
        let is_void = matches!(result, Err(Refusal::BadValue | Refusal::UnknownUnit));
        let (unit, kind) = match kind {
            InputKind::Action(_) if is_void => return result,
            _ if is_void => (None, InputKind::WorldChange(WorldChange::Refused)),
            kind => (unit.map(|id| recorder.unit_names().name(id).clone()), kind),
        };
        recorder.inputs.push(Input { unit, kind, level });
        recorder.snapshot.unit_names.add_spawned(world, world.coming_events());
        result
    }
}

/// Writes a line in one piece, so that an unbuffered file is not slow.
fn line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    out.write_all(&line)
}
