//! The state that rooms share with the store's thread: the saves and jobs that wait, the claims, and the lease.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use holdthreat_replay::scene::Name;
use tokio::sync::oneshot;

use super::record::Record;
use crate::protocol::{CharacterListing, Denial};

/// The store counts as down once it has not answered for this long.
const SILENCE: Duration = Duration::from_secs(3);

/// What is to be written of one character. A later save takes the place of an earlier one.
#[derive(Default)]
pub(super) struct Save {
    pub(super) record: Option<Arc<Record>>,
    /// Whether the server gives up its claim too.
    pub(super) releases: bool,
}

/// A request to claim a character, which is created if its name is new.
pub(super) struct ClaimJob {
    pub(super) id: String,
    pub(super) name: Name,
    pub(super) account: String,
    /// The most characters that the account may have.
    pub(super) most: usize,
    pub(super) answer: oneshot::Sender<Result<Record, Denial>>,
}

/// The questions for the database. Each is answered after the saves that were queued before it, or dropped.
#[derive(Default)]
pub(super) struct Jobs {
    pub(super) claims: Vec<ClaimJob>,
    /// Accounts whose characters are to be listed.
    pub(super) listings: Vec<(String, oneshot::Sender<Vec<CharacterListing>>)>,
    /// Those who only wait for the saves.
    pub(super) flushes: Vec<oneshot::Sender<()>>,
}

/// A character that this server has claimed, or is claiming.
pub(super) struct Holding {
    pub(super) account: String,
    /// The room that it is in, or was last in.
    pub(super) room: Option<Name>,
    /// Set once another server may have taken the character.
    pub(super) is_lost: Arc<AtomicBool>,
}

#[derive(Default)]
pub(super) struct State {
    /// By the character's id. A save stays here until it is committed.
    pub(super) saves: BTreeMap<String, Arc<Save>>,
    pub(super) jobs: Jobs,
    pub(super) held: BTreeMap<String, Holding>,
    /// When the claims stop holding. With an embedded database they never do.
    pub(super) lease_ends: Option<Instant>,
    /// When the database last answered, unless it has failed since.
    pub(super) answered_at: Option<Instant>,
    /// The URL of another server for each zone that one hosts.
    pub(super) other_zones: BTreeMap<Name, String>,
    /// Whether the thread is to start its next round at once.
    pub(super) is_urgent: bool,
    pub(super) is_closing: bool,
}

impl State {
    pub(super) fn is_up(&self) -> bool {
        self.answered_at.is_some_and(|then| then.elapsed() < SILENCE)
    }

    /// Marks every claim as lost if the lease has run out.
    pub(super) fn check_lease(&mut self) {
        if self.lease_ends.take_if(|ends| *ends <= Instant::now()).is_some() {
            tracing::error!(characters = self.held.len(), "the store's lease has run out");
            self.answered_at = None;
            self.held.values().for_each(|holding| holding.is_lost.store(true, Relaxed));
        }
    }
}

/// Nobody holds this lock while waiting for the database.
#[derive(Default)]
pub(super) struct Queue {
    state: Mutex<State>,
    wake: Condvar,
}

impl Queue {
    pub(super) fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Has the thread start its next round at once.
    pub(super) fn hurry(&self, mut state: MutexGuard<State>) {
        state.is_urgent = true;
        self.wake.notify_one();
    }

    /// Waits until somebody hurries the thread, or `time` has passed.
    pub(super) fn wait(&self, time: Duration) -> MutexGuard<'_, State> {
        let waited = self.wake.wait_timeout_while(self.lock(), time, |state| !state.is_urgent);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner).0;
        state.is_urgent = false;
        state
    }
}
