//! The thread that talks to the database. Each round renews the lease, commits the saves, and answers the jobs.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use holdthreat_replay::scene::Name;

use super::database::{Database, Error, transaction};
use super::handle::Store;
use super::migrations::{MIGRATIONS, migrate};
use super::queries::{self, ServerRow};
use super::queue::{Jobs, Queue, Save};
use super::sqlite;
use crate::access::random_token;
use crate::metrics::Metrics;

/// The longest time between two rounds.
const ROUND: Duration = Duration::from_millis(500);
/// A server stops playing its characters this long before others may take them.
const LEASE_MARGIN: Duration = Duration::from_secs(1);
/// How long a server must have been connected before it takes over another's characters. After an outage, that
/// lets every server write the saves that it has kept.
const TAKEOVER_DELAY: Duration = Duration::from_secs(2);
/// How long a stopping server tries to write its last saves.
const CLOSE_TIME: Duration = Duration::from_secs(10);

pub(crate) struct StoreSettings {
    /// The path of a file, or a `postgres://` URL.
    pub(crate) location: String,
    /// The URL at which clients reach this server.
    pub(crate) url: String,
    pub(crate) zones: Vec<Name>,
    pub(crate) lease: Duration,
}

/// Keeps the thread running. Dropping it writes the last saves, or else logs them.
pub(crate) struct Writer {
    queue: Arc<Queue>,
    metrics: Arc<Metrics>,
    /// Gives the result of opening the store, and is closed when the thread ends.
    reports: std::sync::Mutex<mpsc::Receiver<Result<(), String>>>,
}

impl Writer {
    /// Opens the store and brings its schema up to date. The error is in words, with no password in them.
    pub(crate) fn start(
        settings: StoreSettings,
        metrics: Arc<Metrics>,
    ) -> Result<(Self, Store), String> {
        let (queue, (report, reports)) = (Arc::<Queue>::default(), mpsc::channel());
        let shared = (queue.clone(), metrics.clone());
        let run = move || match Thread::open(settings, shared.0, shared.1) {
            Ok(thread) => report.send(Ok(())).map(|()| thread.run()),
            Err(error) => report.send(Err(describe(&error))),
        };
        std::thread::Builder::new()
            .name("store".into())
            .spawn(run)
            .map_err(|error| error.to_string())?;
        reports.recv().map_err(|error| error.to_string())??;
        Ok((Self { queue: queue.clone(), metrics, reports: reports.into() }, Store(queue)))
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        let mut state = self.queue.lock();
        state.is_closing = true;
        self.queue.hurry(state);
        self.reports.get_mut().map(|reports| reports.recv_timeout(CLOSE_TIME)).ok();
        let unsaved = std::mem::take(&mut self.queue.lock().saves);
        unsaved
            .values()
            .for_each(|save| report_lost(save, "the server has stopped", &self.metrics));
    }
}

struct Thread {
    queue: Arc<Queue>,
    metrics: Arc<Metrics>,
    location: String,
    server: ServerRow,
    /// The lock on an embedded database. With it, this server is alone and needs no lease.
    lock: Option<std::fs::File>,
    /// The connection, and when it was opened.
    connection: Option<(Box<dyn Database>, Instant)>,
}

impl Thread {
    fn open(
        settings: StoreSettings,
        queue: Arc<Queue>,
        metrics: Arc<Metrics>,
    ) -> Result<Self, Error> {
        let StoreSettings { location, url, zones, lease } = settings;
        let lock = (!location.contains("://")).then(|| sqlite::lock(&location)).transpose()?;
        let server =
            ServerRow { id: random_token()?, url, zones: serde_json::to_string(&zones)?, lease };
        let mut database = connect(&location)?;
        migrate(&mut *database, MIGRATIONS)?;
        server.forget_predecessors(&mut *database, lock.is_some())?;
        let mut thread = Self {
            queue,
            metrics,
            location,
            server,
            lock,
            connection: Some((database, Instant::now())),
        };
        thread.round(&BTreeMap::new(), Jobs::default()).map(|()| thread)
    }

    fn run(mut self) {
        loop {
            let (saves, jobs, is_closing) = {
                let mut state = self.queue.wait(ROUND);
                (state.saves.clone(), std::mem::take(&mut state.jobs), state.is_closing)
            };
            if is_closing && saves.is_empty() {
                self.connection.map(|(mut database, _)| self.server.remove(&mut *database));
                return;
            }
            self.metrics.unsaved_characters.set(saves.len() as i64);
            match self.round(&saves, jobs) {
                Ok(()) => self.metrics.unsaved_characters.set(0),
                Err(error) => {
                    tracing::error!(
                        error = describe(&error),
                        unsaved = saves.len(),
                        "the store is down"
                    );
                    self.queue.lock().answered_at = None;
                    self.metrics.storage_errors.inc() as i64
                }
            };
        }
    }

    /// After an error the connection is gone, and so is every job that had no answer yet.
    fn round(&mut self, saves: &BTreeMap<String, Arc<Save>>, mut jobs: Jobs) -> Result<(), Error> {
        let (mut database, connected) = match self.connection.take() {
            Some(connection) => connection,
            None => (connect(&self.location)?, Instant::now()),
        };
        let (server, started) = (&self.server, Instant::now());
        let (other_zones, written) = transaction(&mut *database, |database| {
            Ok((server.renew(database)?, server.save(database, saves)?))
        })?;

        let mut state = self.queue.lock();
        state.check_lease();
        state.lease_ends = self.lock.is_none().then(|| started + server.lease - LEASE_MARGIN);
        (state.answered_at, state.other_zones) = (Some(Instant::now()), other_zones);
        for (id, save) in saves {
            if state.saves.get(id).is_some_and(|latest| Arc::ptr_eq(latest, save)) {
                state.saves.remove(id);
            }
            if save.record.is_some() && !written.contains(id) {
                state
                    .held
                    .get(id)
                    .filter(|_| !save.releases)
                    .inspect(|holding| holding.is_lost.store(true, Relaxed));
                report_lost(save, "this server no longer has the claim on it", &self.metrics);
            }
        }
        drop(state);
        jobs.flushes.into_iter().for_each(|answer| _ = answer.send(()));

        // A login that has stopped waiting has already given its claim up, and nobody would do so again.
        jobs.claims.retain(|job| !job.answer.is_closed());
        if !jobs.claims.is_empty() {
            // Two servers that lock rows in the same order cannot deadlock.
            jobs.claims.sort_by(|one, other| one.id.cmp(&other.id));
            let takes_over = self.lock.is_some() || connected.elapsed() >= TAKEOVER_DELAY;
            let results: Vec<_> = transaction(&mut *database, |database| {
                jobs.claims.iter().map(|job| server.claim(database, job, takes_over)).collect()
            })?;
            jobs.claims
                .into_iter()
                .zip(results)
                .for_each(|(job, result)| _ = job.answer.send(result));
        }
        for (account, answer) in jobs.listings {
            answer.send(queries::list(&mut *database, &account)?).ok();
        }
        self.connection = Some((database, connected));
        Ok(())
    }
}

fn connect(location: &str) -> Result<Box<dyn Database>, Error> {
    match location.split_once("://") {
        None => sqlite::open(location),
        #[cfg(feature = "postgres")]
        Some(("postgres" | "postgresql", _)) => super::postgres::open(location),
        Some((scheme, _)) => Err(format!("this build has no database for `{scheme}://`").into()),
    }
}

/// An error with its causes. PostgreSQL's own words are only in those.
fn describe(error: &Error) -> String {
    let causes =
        std::iter::successors(Some(&**error as &dyn std::error::Error), |error| error.source());
    causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

/// Logs the whole of a save that will never be written, so that an operator can still restore it.
fn report_lost(save: &Save, why: &str, metrics: &Metrics) {
    if let Some(record) = &save.record {
        let state = serde_json::to_string(record).unwrap_or_default();
        tracing::error!(character = %record.name, why, state, "a save is lost");
        metrics.lost_saves.inc();
    }
}
