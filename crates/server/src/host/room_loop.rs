//! Runs each room's tick loop on its own task, which the runtime spreads over the cores.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use holdthreat_replay::scene::Name;
use tokio::sync::mpsc;
use tokio::time::Instant;

use super::lobby::{Job, Lobby, Phase};
use crate::game::Runner;
use crate::limits;
use crate::protocol::Closing;
use crate::room::{Room, WorkLimitExceeded};

/// Rooms start on multiples of this time, so that many step together. Waking a thread and warming
/// its instruction cache costs more than one room's step.
const START_ALIGNMENT_MS: u64 = 15;
/// How long one step spends on joins and calls. The rest wait, so that a rush of logins does not hold up play.
const JOB_TIME: Duration = Duration::from_millis(5);
/// How long after it has failed a zone opens again.
const REOPEN_DELAY: Duration = Duration::from_secs(1);
impl Lobby {
    /// Runs a room. If it fails or panics, only its own players lose anything, and a zone opens again.
    pub(super) async fn supervise(
        self: Arc<Self>,
        name: Name,
        room: impl Future<Output = Result<(), WorkLimitExceeded>> + Send + 'static,
    ) {
        let error = match tokio::spawn(room).await {
            Ok(Ok(())) => return tracing::info!(room = %name, "room closed"),
            Ok(Err(exceeded)) => exceeded.to_string(),
            Err(panic) => panic.to_string(),
        };
        tracing::error!(room = %name, error, "room failed");
        self.shared.metrics.room_failures.inc();
        self.remove(&mut self.rooms(), &name);
        if let Some(zone) = self.shared.catalog.zone(&name) {
            tokio::time::sleep(REOPEN_DELAY).await;
            if *self.phase.borrow() == Phase::Serving {
                self.open(&mut self.rooms(), name, zone);
            }
        }
    }

    pub(super) async fn run(
        self: Arc<Self>,
        room: Room,
        mut pending_jobs: mpsc::UnboundedReceiver<Job>,
        stepped_at: Arc<AtomicU64>,
    ) -> Result<(), WorkLimitExceeded> {
        let (mut listing, game, metrics) =
            (room.listing().clone(), (self.make_game)(&room), &self.shared.metrics);
        let (mut runner, opened) = (Runner::new(room, game, metrics.clone()), Instant::now());
        let mut deadline = self.next_aligned_start();
        let mut timer = std::pin::pin!(tokio::time::sleep_until(deadline));
        loop {
            timer.as_mut().await;
            let (now, phase) = (Instant::now(), *self.phase.borrow());
            metrics.step_lateness_seconds.observe((now - deadline).as_secs_f64());
            stepped_at.store((now - self.opened).as_millis() as u64, Relaxed);
            while let Ok(job) = pending_jobs.try_recv() {
                match job {
                    Job::Join(request, answer) => _ = answer.send(runner.admit(*request)),
                    Job::Call(code) => runner.run(code),
                }
                if now.elapsed() > JOB_TIME {
                    break;
                }
            }
            if phase > Phase::Serving {
                runner.room.begin_shutdown();
            }
            match runner.step(now) {
                Ok(journeys) => {
                    journeys.into_iter().for_each(|journey| _ = self.journeys.send(journey))
                }
                Err(exceeded) => {
                    runner.close(Closing::RoomFailed);
                    return Err(exceeded);
                }
            }
            let room = &runner.room;
            let stops = phase == Phase::Stopping
                || (phase == Phase::Draining && (room.is_empty() || !room.is_running()));
            let is_unused = room.is_empty() && !room.is_zone();
            if stops
                || is_unused
                || pending_jobs.is_closed()
                || !Arc::ptr_eq(&listing, room.listing())
            {
                // Joins are queued under this lock too, so an empty room cannot close with one waiting.
                let mut rooms = self.rooms();
                listing = room.listing().clone();
                // The name of an evicted room may be another's by now.
                if pending_jobs.is_closed() {
                    break;
                } else if stops || (is_unused && pending_jobs.is_empty()) {
                    self.remove(&mut rooms, &listing.name);
                    break;
                } else if let Some(handle) = rooms.get_mut(&listing.name) {
                    let is_abandoned = !room.is_zone()
                        && listing.seats.iter().all(|seat| seat.player.is_none() || seat.away);
                    handle.abandoned_after =
                        handle.abandoned_after.or(Some(now - opened)).filter(|_| is_abandoned);
                    handle.listing = listing.clone();
                }
            }
            deadline = next_deadline(deadline, room.step_time(), now);
            timer.as_mut().reset(deadline);
            if deadline <= now {
                // The room is catching up and will not sleep, so let other tasks run.
                tokio::task::yield_now().await;
            }
        }
        runner.close(Closing::Stopping);
        Ok(())
    }

    fn next_aligned_start(&self) -> Instant {
        let intervals = self.clock() / START_ALIGNMENT_MS + 1;
        self.opened + Duration::from_millis(intervals * START_ALIGNMENT_MS)
    }
}

/// The time of a room's next step. It follows from the last deadline rather than from `now`, so
/// that lateness does not accumulate, but is never more than `CATCH_UP` behind.
fn next_deadline(last: Instant, step: Duration, now: Instant) -> Instant {
    (last + step).max(now.checked_sub(limits::CATCH_UP).unwrap_or(last))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_room_catches_up_a_stall_only_so_far() {
        let (last, step, ms) =
            (Instant::now(), Duration::from_millis(30), Duration::from_millis(1));
        let lost = |behind| next_deadline(last, step, last + step + behind) - (last + step);
        assert_eq!([limits::CATCH_UP, limits::CATCH_UP + ms].map(lost), [Duration::ZERO, ms]);
    }
}
