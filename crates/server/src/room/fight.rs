//! A room's world, and its recording if it has one.

use std::sync::Arc;

use holdthreat_engine::{Change, Content, Millis, UnitId, Word, World};
use holdthreat_replay::scene::{Name, Stage};
use holdthreat_replay::snapshot;
use holdthreat_replay::unit_names::UnitNames;
use holdthreat_replay::{OnRecord, Recorder};

use super::recording_writer::RecordingFile;
use crate::limits;
use crate::metrics::Metrics;
use crate::protocol::SeatListing;

/// An encounter that the server hosts, with the data that all rooms playing it share.
pub(crate) struct HostedEncounter {
    pub(crate) name: Name,
    pub(crate) content: Content,
    pub(crate) stage: Arc<Stage>,
    pub(crate) seats: Vec<SeatListing>,
}

impl HostedEncounter {
    pub(crate) fn new(name: &str, content: Content) -> Self {
        let world = World::new(&content, 0);
        let seats = world.units().filter(|unit| unit.is_hero()).map(|hero| SeatListing {
            unit: hero.name().into(),
            team: content.name(hero.team()).into(),
            role: hero.role().map(|role| role.name().into()),
            player: None,
            away: false,
            ready: false,
        });
        Self {
            name: name.into(),
            stage: snapshot::stage(&content).into(),
            seats: seats.collect(),
            content,
        }
    }
}

/// A room's world and its recorder. Every change to the world goes through this type, so that the
/// recording misses none.
pub(super) struct Fight {
    world: World,
    pub(super) unit_names: UnitNames,
    recorder: Option<Recorder<RecordingFile>>,
    metrics: Arc<Metrics>,
    /// The start of the current one-second window of the work limit: (world time, `World::work`).
    second: (Millis, u64),
}

/// The error for a fight that exceeds `limits::WORK_PER_SECOND`, which closes its room.
#[derive(Debug, thiserror::Error)]
#[error("its fight passed the limit of {} effects and decisions a second", limits::WORK_PER_SECOND)]
pub(crate) struct WorkLimitExceeded;

impl Fight {
    pub(super) fn new(
        hosted: &HostedEncounter,
        seed: u64,
        recording_file: Option<RecordingFile>,
        metrics: Arc<Metrics>,
    ) -> Self {
        let (mut world, mut unit_names) = (World::new(&hosted.content, seed), UnitNames::default());
        let recorder = recording_file.and_then(|recording_file| {
            Recorder::start(&mut world, &hosted.name, recording_file)
                .map_err(|error| lost(&metrics, &error))
                .ok()
        });
        if world.events().is_empty() {
            world.advance(0);
        }
        unit_names.add_spawned(&world, world.events());
        Self { world, unit_names, recorder, metrics, second: (0, 0) }
    }

    pub(super) fn world(&self) -> &World {
        &self.world
    }

    /// Borrows the world for one call, which is recorded if the room has a recorder.
    pub(super) fn recorded(&mut self) -> OnRecord<'_, RecordingFile> {
        OnRecord::new(self.recorder.as_mut(), &mut self.world, None)
    }

    /// Gives control of a hero to its player if `played`, or else to the AI. The change is refused
    /// if the hero has despawned, and that is ignored.
    pub(super) fn hand_over(&mut self, unit: UnitId, played: bool) {
        self.recorded().change(unit, Change::Played(played)).ok();
    }

    pub(super) fn step(&mut self) -> Result<(), WorkLimitExceeded> {
        match self.recorded().step() {
            Ok(()) if self.world.outcome().is_some() => self.end_recording(),
            Ok(()) => {}
            Err(error) => {
                lost(&self.metrics, &error);
                self.recorder = None;
            }
        }
        self.unit_names.add_spawned(&self.world, self.world.events());
        if self.world.work() - self.second.1 > limits::WORK_PER_SECOND {
            return Err(WorkLimitExceeded);
        } else if self.world.now() - self.second.0 >= 1000 {
            self.second = (self.world.now(), self.world.work());
        }
        Ok(())
    }

    fn end_recording(&mut self) {
        if let Some(Err(error)) = self.recorder.take().map(Recorder::finish) {
            lost(&self.metrics, &error);
        }
    }
}

impl Drop for Fight {
    fn drop(&mut self) {
        self.end_recording();
    }
}

/// Logs and counts a recording that failed. The fight continues without it.
fn lost(metrics: &Metrics, error: &std::io::Error) {
    tracing::error!(%error, "a recording is cut short");
    metrics.lost_recordings.inc();
}
