//! One load-test bot's connection, and the statistics that all the bots share.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use serde::de::DeserializeOwned;
use tokio::net::TcpStream;
use tokio::time::{Instant, MissedTickBehavior, interval, sleep_until, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use super::config::{Bots, Load};
use super::player::{PartialFrame, PartialWelcome, Player};
use crate::codec::Codec;
use crate::limits;
use crate::protocol::{self, ClientMessage, Join, Request, RoomRequest};

/// The time between a bot's commands. It is not a multiple of the step, so that commands arrive at
/// every point within a step.
const COMMAND_INTERVAL: Duration = Duration::from_millis(503);
/// How long a bot waits for the server to accept its join, or to acknowledge its close.
const TIMEOUT: Duration = Duration::from_secs(10);

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

#[derive(Default)]
pub(super) struct BotStats {
    connected: u32,
    dropped: u32,
    casts: u64,
    commands: u64,
    refused: u64,
    frames: u64,
    bytes: u64,
    /// The bytes without the welcomes, and the time in which they came, summed over the bots.
    frame_bytes: u64,
    played: Duration,
    /// A histogram of the time from a command to its answer, in tenths of a millisecond.
    latencies: BTreeMap<u128, u64>,
    error: Option<String>,
}

impl BotStats {
    fn record_latency(&mut self, since: Instant) {
        *self.latencies.entry(since.elapsed().as_micros().div_ceil(100)).or_default() += 1;
    }

    pub(super) fn load(&self) -> Load {
        let percentile = |percent: u64| {
            let (rank, mut seen) =
                ((self.latencies.values().sum::<u64>() * percent).div_ceil(100), 0);
            let latency = self.latencies.iter().find(|&(_, count)| {
                seen += count;
                seen >= rank
            });
            latency.map_or(0.0, |(&tenths, _)| tenths as f64 / 10.0)
        };
        let Self {
            connected, dropped, casts, commands, refused, frames, bytes, frame_bytes, ..
        } = *self;
        let (ack_ms_p50, ack_ms_p99, error) = (percentile(50), percentile(99), self.error.clone());
        Load {
            connected,
            dropped,
            casts,
            commands,
            refused,
            frames,
            bytes,
            bytes_per_client_second: (frame_bytes as f64 / self.played.as_secs_f64().max(0.001))
                .round() as u64,
            ack_ms_p50,
            ack_ms_p99,
            error,
        }
    }
}

pub(super) struct Bot {
    pub(super) config: Arc<Bots>,
    pub(super) stats: Arc<Mutex<BotStats>>,
    pub(super) room: String,
    pub(super) number: u32,
    /// Its name, which in a zone is its character's too.
    pub(super) name: String,
    /// In a zone, its class.
    pub(super) seat: Option<String>,
}

impl Bot {
    pub(super) async fn play(self, end: Instant) {
        let (mut socket, player) =
            match timeout(TIMEOUT, self.join()).await.unwrap_or(Err("no welcome came".into())) {
                Ok(joined) => joined,
                Err(error) => {
                    self.stats().error.get_or_insert(format!("cannot join: {error}"));
                    return;
                }
            };
        self.stats().connected += 1;
        let (mut unanswered, joined) = (VecDeque::new(), Instant::now());
        let result = self.act(&mut socket, player, &mut unanswered, end).await;
        self.stats().played += joined.elapsed();
        unanswered.into_iter().for_each(|sent| self.stats().record_latency(sent));
        match result {
            // Wait for the server's close frame, or the server would see a dropped connection.
            Ok(()) => {
                socket.close(None).await.ok();
                timeout(TIMEOUT, socket.count()).await.ok();
            }
            Err(error) => {
                let mut stats = self.stats();
                stats.dropped += 1;
                stats.error.get_or_insert(format!("dropped: {error}"));
            }
        }
    }

    async fn join(&self) -> Result<(Socket, Player), String> {
        let config = WebSocketConfig::default()
            .read_buffer_size(4096)
            .write_buffer_size(0)
            .max_frame_size(Some(limits::WELCOME_BYTES));
        let (mut socket, _) = connect_async_with_config(&self.config.url, Some(config), true)
            .await
            .map_err(|error| error.to_string())?;
        let join = Join {
            protocol: protocol::VERSION,
            room: self.room.clone(),
            encounter: self.config.encounter.clone(),
            seat: self.seat.clone(),
            name: Some(self.name.clone()),
            character: Some(self.name.clone()),
            token: self.config.token.clone(),
            ..Join::default()
        };
        self.send(&mut socket, 0, Request::Room(RoomRequest::Join(join))).await?;
        match self.receive::<PartialWelcome>(&mut socket).await?.0 {
            welcome if welcome.r#type == "welcome" => {
                Ok((socket, Player::new(welcome, self.number)))
            }
            PartialWelcome { url: Some(url), .. } => Err(format!("that zone is at {url}")),
            other => Err(other.message.unwrap_or("a frame came before the welcome".into())),
        }
    }

    async fn act(
        &self,
        socket: &mut Socket,
        mut player: Player,
        unanswered: &mut VecDeque<Instant>,
        end: Instant,
    ) -> Result<(), String> {
        let (mut turns, mut seq, mut end) =
            (interval(COMMAND_INTERVAL), 0, std::pin::pin!(sleep_until(end)));
        turns.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                () = &mut end => return Ok(()),
                _ = turns.tick() => if let Some(request) = player.decide() {
                    seq += 1;
                    unanswered.push_back(Instant::now());
                    self.send(socket, seq, request).await?;
                },
                frame = self.receive::<PartialFrame>(socket) => {
                    let ((frame, bytes), mut stats) = (frame?, self.stats());
                    stats.frame_bytes += bytes;
                    for answer in &frame.answers {
                        unanswered.pop_front().into_iter().for_each(|sent| stats.record_latency(sent));
                        stats.commands += 1;
                        stats.refused += u64::from(answer.refusal.is_some());
                    }
                    stats.frames += 1;
                    stats.casts += player.see(frame);
                }
            }
        }
    }

    async fn send(&self, socket: &mut Socket, seq: u32, request: Request) -> Result<(), String> {
        let bytes = self.codec().encode(&ClientMessage { seq, request });
        let message = if self.config.json {
            Message::text(String::from_utf8_lossy(&bytes).as_ref())
        } else {
            Message::binary(bytes)
        };
        socket.send(message).await.map_err(|error| error.to_string())
    }

    /// The next message, and its size in bytes.
    async fn receive<T: DeserializeOwned>(&self, socket: &mut Socket) -> Result<(T, u64), String> {
        loop {
            match socket
                .next()
                .await
                .ok_or("the connection ended")?
                .map_err(|error| error.to_string())?
            {
                Message::Close(why) => {
                    return Err(format!(
                        "the server closed it: {}",
                        why.map(|why| why.reason).unwrap_or_default()
                    ));
                }
                message @ (Message::Text(_) | Message::Binary(_)) => {
                    let bytes = message.len() as u64;
                    self.stats().bytes += bytes;
                    return Ok((
                        self.codec()
                            .decode(&message.into_data())
                            .ok_or("a message was unreadable")?,
                        bytes,
                    ));
                }
                _ => {}
            }
        }
    }

    fn codec(&self) -> Codec {
        if self.config.json { Codec::Json } else { Codec::MessagePack }
    }

    fn stats(&self) -> MutexGuard<'_, BotStats> {
        self.stats.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
