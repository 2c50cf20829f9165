//! The load tester: bots that join, move and cast over real WebSockets.

mod bot;
mod config;
mod player;

use std::io;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::http::Uri;
use bot::{Bot, BotStats};
pub use config::{Bots, Load};
use tokio::task::JoinSet;
use tokio::time::Instant;

/// The time between one bot's join and the next.
const JOIN_INTERVAL: Duration = Duration::from_millis(1);

impl Bots {
    /// Creates a load test with the defaults: five clients in one room, for ten seconds.
    pub fn new(url: &str) -> Self {
        Self {
            url: url.into(),
            clients: 5,
            per_room: 5,
            time: Duration::from_secs(10),
            encounter: None,
            room: None,
            seats: Vec::new(),
            name: None,
            token: None,
            json: false,
        }
    }

    /// Runs the load test on this thread, and blocks until it ends.
    pub fn run(&self) -> io::Result<Load> {
        let url = socket_url(&self.url).ok_or_else(|| {
            io::Error::new(
                io::ErrorKind::InvalidInput,
                format!(
                    "`{}` is no address such as ws://127.0.0.1:7878/ws; bots do not speak TLS",
                    self.url
                ),
            )
        })?;
        let (config, stats) =
            (Arc::new(Self { url, ..self.clone() }), Arc::new(Mutex::new(BotStats::default())));
        // Room names get a random part, so that two load tests on one server never share a room.
        let run = getrandom::u32().unwrap_or(std::process::id());
        rlimit::increase_nofile_limit(u64::MAX).ok();
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let (start, mut bots) = (Instant::now(), JoinSet::new());
            let end = start + JOIN_INTERVAL * self.clients + self.time;
            for number in 0..self.clients {
                tokio::time::sleep_until(start + JOIN_INTERVAL * number).await;
                let room = self
                    .room
                    .clone()
                    .unwrap_or(format!("bots-{run:08x}-{}", number / self.per_room.max(1)));
                let name = format!(
                    "{} {number}",
                    self.name.clone().unwrap_or(format!("bot-{:04x}", run >> 16))
                );
                let seat = self.seats.get(number as usize % self.seats.len().max(1)).cloned();
                bots.spawn(
                    Bot { config: config.clone(), stats: stats.clone(), room, number, name, seat }
                        .play(end),
                );
            }
            bots.join_all().await;
        });
        Ok(stats.lock().unwrap_or_else(PoisonError::into_inner).load())
    }
}

fn socket_url(text: &str) -> Option<String> {
    let uri: Uri = text.parse().ok()?;
    let path = Some(uri.path()).filter(|path| path.len() > 1).unwrap_or("/ws");
    uri.scheme_str()
        .is_none_or(|scheme| scheme == "ws" || scheme == "http")
        .then_some(format!("ws://{}{path}", uri.authority()?))
}
