//! How the rest of the server uses the store. Only a login or a journey ever waits for the database.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use holdthreat_replay::scene::Name;
use tokio::sync::oneshot;

use super::queue::{ClaimJob, Holding, Jobs, Queue, Save};
use super::record::Record;
use crate::limits;
use crate::protocol::{CharacterListing, Denial, Objection};

#[derive(Clone)]
pub(crate) struct Store(pub(super) Arc<Queue>);

/// The sole right to play a character and to save it. Dropping it gives that up, after any save that waits.
pub(crate) struct Claim {
    queue: Arc<Queue>,
    id: String,
    is_lost: Arc<AtomicBool>,
}

/// What claiming a character came to.
pub(crate) enum Claimed {
    Loaded(Claim, Box<Record>),
    /// The same player has it in this room of this server.
    InRoom(Name),
}

impl Store {
    /// Claims the character called `name` for an account that may have `most`, and creates it if it is new.
    pub(crate) async fn claim(
        &self,
        account: &str,
        name: &str,
        most: usize,
    ) -> Result<Claimed, Denial> {
        let (id, is_lost) = (name.to_lowercase(), Arc::<AtomicBool>::default());
        let claim = {
            let mut state = self.0.lock();
            match state.held.get(&id) {
                Some(Holding { room: None, .. }) => return Err(Objection::CharacterInUse.into()),
                Some(holding) if holding.account != account => {
                    return Err(Objection::CharacterTaken.into());
                }
                Some(Holding { room: Some(room), .. }) => return Ok(Claimed::InRoom(room.clone())),
                None if !state.is_up() => return Err(Objection::StorageDown.into()),
                None => {}
            }
            state.held.insert(
                id.clone(),
                Holding { account: account.into(), room: None, is_lost: is_lost.clone() },
            );
            // It exists from now on, so that a claim whose answer is lost is still given up.
            Claim { queue: self.0.clone(), id: id.clone(), is_lost }
        };
        let job = |jobs: &mut Jobs, answer| {
            jobs.claims.push(ClaimJob {
                id,
                name: name.into(),
                account: account.into(),
                most,
                answer,
            });
        };
        Ok(Claimed::Loaded(claim, self.ask(job).await??.into()))
    }

    pub(crate) async fn list(&self, account: String) -> Result<Vec<CharacterListing>, Denial> {
        self.ask(|jobs, answer| jobs.listings.push((account, answer))).await
    }

    /// Waits until all that has been queued so far is in the database.
    pub(crate) async fn flush(&self) -> Result<(), Denial> {
        self.ask(|jobs, answer| jobs.flushes.push(answer)).await
    }

    async fn ask<T>(&self, add: impl FnOnce(&mut Jobs, oneshot::Sender<T>)) -> Result<T, Denial> {
        let (answer, answered) = oneshot::channel();
        {
            let mut state = self.0.lock();
            if !state.is_up() {
                return Err(Objection::StorageDown.into());
            }
            add(&mut state.jobs, answer);
            self.0.hurry(state);
        }
        let answer = tokio::time::timeout(limits::LOGIN_TIME, answered).await;
        answer.ok().and_then(Result::ok).ok_or(Objection::StorageDown.into())
    }

    /// Queues saves that are committed together or not at all, so that a trade between two cannot be half kept.
    pub(crate) fn save<'a>(&self, saves: impl IntoIterator<Item = (&'a Claim, Record)>) {
        let save = |(claim, record): (&Claim, Record)| {
            (claim.id.clone(), Arc::new(Save { record: Some(record.into()), releases: false }))
        };
        let saves: Vec<_> = saves.into_iter().map(save).collect();
        self.0.lock().saves.extend(saves);
    }

    /// Whether the database is answering. If the lease has run out, this also marks every claim as lost.
    pub(crate) fn is_up(&self) -> bool {
        let mut state = self.0.lock();
        state.check_lease();
        state.is_up()
    }

    /// The URL of another server that hosts this zone.
    pub(crate) fn url_of(&self, zone: &str) -> Option<String> {
        self.0.lock().other_zones.get(zone).cloned()
    }
}

impl Claim {
    /// Whether another server may have taken the character, which must then leave play.
    pub(crate) fn is_lost(&self) -> bool {
        self.is_lost.load(Relaxed)
    }

    /// Notes where the character is, so that its player's next login finds it there.
    pub(crate) fn set_room(&self, room: &Name) {
        self.queue
            .lock()
            .held
            .entry(self.id.clone())
            .and_modify(|holding| holding.room = Some(room.clone()));
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let mut state = self.queue.lock();
        let record = state.saves.get(&self.id).and_then(|save| save.record.clone());
        state.saves.insert(self.id.clone(), Arc::new(Save { record, releases: true }));
        state.held.remove(&self.id);
    }
}
