//! A room's world, and its recording if it has one.

use std::sync::Arc;

use holdthreat_engine::{Change, Content, EventKind, Millis, UnitId, UnitView, World};
use holdthreat_replay::unit_names::UnitNames;
use holdthreat_replay::{OnRecord, Recorder};

use super::recording_writer::RecordingFile;
use crate::limits;
use crate::metrics::Metrics;
use crate::replication::Scene;

/// A room's world and its recorder. Every change to the world goes through this type, so that the
/// recording misses none.
pub(super) struct Fight {
    world: World,
    pub(super) unit_names: UnitNames,
    recorder: Option<Recorder<RecordingFile>>,
    metrics: Arc<Metrics>,
    /// The start of the current one-second window of the work limit: (world time, `World::work`).
    second: (Millis, u64),
    /// How many of the world's coming events `note_edits` has seen.
    noted: usize,
}

/// The error for a fight that exceeds its limit on work, which closes its room.
#[derive(Debug, thiserror::Error)]
#[error("its fight passed the limit of {0} effects and decisions a second")]
pub(crate) struct WorkLimitExceeded(u64);

impl Fight {
    pub(super) fn new(
        content: &Content,
        seed: u64,
        recording: Option<(&str, RecordingFile)>,
        metrics: Arc<Metrics>,
    ) -> Self {
        let (mut world, mut unit_names) = (World::new(content, seed), UnitNames::default());
        let recorder = recording.and_then(|(title, recording_file)| {
            Recorder::start(&mut world, title, recording_file)
                .map_err(|error| lost(&metrics, &error))
                .ok()
        });
        if world.events().is_empty() {
            world.advance(0);
        }
        unit_names.add_spawned(&world, world.events());
        Self { world, unit_names, recorder, metrics, second: (0, 0), noted: 0 }
    }

    pub(super) fn world(&self) -> &World {
        &self.world
    }

    pub(super) fn scene(&self) -> Scene<'_> {
        Scene { world: &self.world, names: &self.unit_names }
    }

    /// A unit that is still in the world.
    pub(super) fn unit(&self, id: UnitId) -> Option<UnitView<'_>> {
        self.world.unit(id).filter(|unit| !unit.is_despawned())
    }

    /// Learns the names of the units that have been added since the last step or call, and returns those whose
    /// name, level, gear, talents or abilities were changed.
    pub(super) fn note_edits(&mut self) -> Vec<UnitId> {
        let all = self.world.coming_events();
        let events = &all[std::mem::replace(&mut self.noted, all.len())..];
        self.unit_names.add_spawned(&self.world, events);
        let changed = events.iter().filter_map(|event| match event.kind {
            EventKind::LoadoutChanged { unit, .. } | EventKind::Renamed { unit, .. } => Some(unit),
            _ => None,
        });
        changed.collect()
    }

    /// Borrows the world for one call, which is recorded if the room has a recorder.
    pub(super) fn recorded(&mut self) -> OnRecord<'_, RecordingFile> {
        OnRecord::new(self.recorder.as_mut(), &mut self.world, None)
    }

    /// Makes a change that the room can do without, as when the unit has left the world.
    pub(super) fn try_change(&mut self, unit: UnitId, change: Change) {
        self.recorded().change(unit, change).ok();
    }

    /// Runs one step of a world that has this many players.
    pub(super) fn step(&mut self, players: usize) -> Result<(), WorkLimitExceeded> {
        self.unit_names.remove_despawned(self.world.events());
        self.noted = 0;
        match self.recorded().step() {
            Ok(()) if self.world.outcome().is_some() => self.end_recording(),
            Ok(()) => {}
            Err(error) => {
                lost(&self.metrics, &error);
                self.recorder = None;
            }
        }
        self.unit_names.add_spawned(&self.world, self.world.events());
        let limit = limits::WORK_PER_SECOND + limits::WORK_PER_PLAYER * players as u64;
        if self.world.work() - self.second.1 > limit {
            return Err(WorkLimitExceeded(limit));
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
