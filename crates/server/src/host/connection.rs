//! The task that serves one client's WebSocket: it handles the join, and then relays messages to
//! the room.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use governor::{DefaultDirectRateLimiter, RateLimiter};
use holdthreat_engine::Word;
use serde::Deserialize;
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};
use tokio_tungstenite::tungstenite;

use super::app_state::AppState;
use super::limiter::{self, Permit};
use super::login::log_in;
use crate::client_socket::{ClientSocket, Incoming, SocketTask};
use crate::codec::Codec;
use crate::limits;
use crate::protocol::{
    Answer, ClientMessage, Closing, Denial, Objection, Request, RoomRequest, ServerMessage,
};
use crate::room::Client;

/// How long the server waits for a client to complete the WebSocket closing handshake.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

/// How a connection ends.
enum End {
    /// The client closed the connection on purpose, so its seat is freed.
    Left,
    /// The socket failed, or closed with a code other than normal, as when a browser tab closes.
    /// The seat stays reserved.
    Lost,
    /// The server is closing the connection, for this reason.
    Closed(Closing),
}

impl From<Closing> for End {
    fn from(why: Closing) -> Self {
        Self::Closed(why)
    }
}

/// A client message whose `seq` could be decoded, so that it can be answered even if it is invalid.
struct Received {
    codec: Codec,
    seq: u32,
    request: Result<Request, Denial>,
}

struct Connection {
    client_socket: Arc<ClientSocket>,
    rate_limiter: DefaultDirectRateLimiter,
    last_seq: Option<u32>,
    /// Whether the client has answered the last ping.
    answered: bool,
}

/// Serves a client until its connection ends. Without a `permit`, the connection is closed at once
/// as `Full`.
pub(super) async fn serve(socket: WebSocket, permit: Option<Permit>, state: &AppState) {
    let rate_limiter =
        RateLimiter::direct(limiter::quota(limits::MESSAGES_PER_SECOND, limits::MESSAGE_BURST));
    let mut connection = Connection {
        client_socket: ClientSocket::new(socket).into(),
        rate_limiter,
        last_seq: None,
        answered: true,
    };
    let end = match permit {
        None => Closing::Full.into(),
        Some(_) => match connection.join(state).await {
            Ok(()) => connection.relay().await,
            Err(end) => end,
        },
    };
    let close = match end {
        End::Left | End::Lost => None,
        End::Closed(why) => {
            tracing::info!(reason = why.name(), "connection closed");
            state.metrics.closings.get_or_create(&[("reason", why.name())]).inc();
            Some(CloseFrame { code: why as u16, reason: why.name().into() })
        }
    };
    // Read what the client has sent before dropping the socket. Closing with unread data causes a
    // TCP reset, and the client might then never see the close reason.
    let handshake = async {
        connection.client_socket.send(Message::Close(close));
        connection.client_socket.flush().await;
        for _ in 0..limits::PENDING {
            if connection.client_socket.receive().await.is_none_or(|message| message.is_err()) {
                break;
            }
        }
    };
    timeout(CLOSE_TIMEOUT, handshake).await.ok();
}

impl Connection {
    /// Waits for the client's first message, which must be a join, and logs it in.
    async fn join(&mut self, state: &AppState) -> Result<(), End> {
        let first = async {
            loop {
                let message = self.client_socket.receive().await;
                if let Some(received) = self.read(message)? {
                    return Ok::<_, End>(received);
                }
            }
        };
        let Received { codec, seq, request } =
            timeout(limits::JOIN_TIME, first).await.map_err(|_| Closing::NoJoin)??;
        let joined = match request {
            Ok(Request::Room(RoomRequest::Join(join))) => {
                // This is boxed so that a connection does not keep the memory of its login for its whole life.
                Box::pin(log_in(state, seq, join, Client::new(self.client_socket.clone(), codec)))
                    .await
            }
            Ok(_) => Err(Objection::JoinFirst.into()),
            Err(denial) => Err(denial),
        };
        match joined {
            Ok(()) => Ok(()),
            Err(denial) => {
                tracing::info!(refusal = denial.name, why = denial.message, "join refused");
                state.metrics.refusals.get_or_create(&[("refusal", denial.name)]).inc();
                let refusal = ServerMessage::Refused(Answer::new(seq, Err(denial)));
                self.client_socket.send(codec.message(codec.encode(&refusal)));
                Err(Closing::Refused.into())
            }
        }
    }

    /// Passes the client's requests to its room, flushes buffered frames and sends pings, until the
    /// connection ends. It then tells the room that the client has gone.
    async fn relay(&mut self) -> End {
        let (client_socket, mut unanswered) = (self.client_socket.clone(), 0);
        let mut pings = interval_at(Instant::now() + limits::PING, limits::PING);
        pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let end = loop {
            let step = tokio::select! {
                message = client_socket.receive() => self.read(message).and_then(|received| {
                    let fits = received.is_none_or(|Received { seq, request, .. }| client_socket.post(Incoming::Request(seq, request)));
                    if fits { Ok(()) } else { Err(Closing::TooFast.into()) }
                }),
                next_task = client_socket.next_task() => match next_task {
                    SocketTask::Flush => Ok(()),
                    SocketTask::Close(why) => Err(why.into()),
                },
                flushed = client_socket.flush(), if client_socket.is_backed_up() => if flushed { Ok(()) } else { Err(End::Lost) },
                _ = pings.tick() => {
                    let is_alive = std::mem::take(&mut self.answered) | client_socket.may_be_downloading();
                    unanswered = if is_alive { 0 } else { unanswered + 1 };
                    client_socket.send(Message::Ping(Default::default()));
                    if unanswered < 2 { Ok(()) } else { Err(Closing::Stalled.into()) }
                }
            };
            if let Err(end) = step {
                break end;
            }
        };
        client_socket.post(if matches!(end, End::Left) { Incoming::Left } else { Incoming::Lost });
        end
    }

    /// Rate-limits and decodes one WebSocket message. Returns `None` for a ping or a pong, and an
    /// error if the connection must end.
    fn read(
        &mut self,
        message: Option<Result<Message, axum::Error>>,
    ) -> Result<Option<Received>, End> {
        #[derive(Deserialize)]
        struct Numbered {
            seq: u32,
        }
        let message = message.ok_or(End::Lost)?.map_err(|error| fault(&error))?;
        self.spend(1)?;
        let (codec, bytes) = match &message {
            Message::Text(text) => (Codec::Json, text.as_bytes()),
            // Godot sends JSON in binary messages, and no request in MessagePack starts with a brace.
            Message::Binary(bytes) if bytes.trim_ascii_start().starts_with(b"{") => {
                (Codec::Json, &bytes[..])
            }
            Message::Binary(bytes) => (Codec::MessagePack, &bytes[..]),
            Message::Close(frame)
                if frame.as_ref().is_none_or(|frame| frame.code == close_code::NORMAL) =>
            {
                return Err(End::Left);
            }
            Message::Close(_) => return Err(End::Lost),
            Message::Ping(_) => return Ok(None),
            Message::Pong(_) => {
                self.answered = true;
                return Ok(None);
            }
        };
        let (seq, request) = match codec.decode_request(bytes) {
            Some(ClientMessage { seq, request }) => (seq, Ok(request)),
            None => (
                codec.decode_request::<Numbered>(bytes).ok_or(Closing::Unreadable)?.seq,
                Err(Objection::Malformed),
            ),
        };
        if matches!(&request, Ok(Request::Unit(action)) if action.gambit_lines().is_some()) {
            self.spend(limits::GAMBITS_COST - 1)?;
        }
        let request = if Some(seq) > self.last_seq { request } else { Err(Objection::OutOfOrder) };
        self.last_seq = self.last_seq.max(Some(seq));
        Ok(Some(Received { codec, seq, request: request.map_err(Denial::from) }))
    }

    /// Charges the client's rate limit for this many messages, and fails if that exceeds it.
    fn spend(&self, messages: u32) -> Result<(), Closing> {
        if (0..messages).all(|_| self.rate_limiter.check().is_ok()) {
            Ok(())
        } else {
            Err(Closing::TooFast)
        }
    }
}

/// Maps a socket error to the way that the connection ends.
fn fault(error: &axum::Error) -> End {
    match error.source().and_then(|source| source.downcast_ref()) {
        Some(tungstenite::Error::Capacity(_)) => Closing::TooLarge.into(),
        Some(tungstenite::Error::Utf8(_)) => Closing::Unreadable.into(),
        _ => End::Lost,
    }
}
