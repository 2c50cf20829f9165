//! One client's WebSocket, shared by its room, which writes, and its connection task, which reads.
//!
//! The room never blocks: whatever the operating system does not accept at once stays in the
//! socket's buffer, for the connection task to flush. Handing each frame to another task would cost
//! as much as sending it.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::task::{Context, Waker};

use axum::extract::ws::{Message, WebSocket};
use futures_util::{SinkExt, StreamExt};
use tokio::sync::Notify;

use crate::codec::Codec;
use crate::limits;
use crate::protocol::{Closing, Denial, Request};

/// A message from a connection task to its room.
pub(crate) enum Incoming {
    /// A client's sequence number, with its request or the reason that it was already refused.
    Request(u32, Result<Request, Denial>),
    /// The player left on purpose, so its seat need not be reserved.
    Left,
    /// The connection is lost.
    Lost,
}

/// A request from a room to a connection task.
pub(crate) enum SocketTask {
    /// Send the buffered bytes.
    Flush,
    Close(Closing),
}

/// A client's socket, and the queue of its messages to its room.
pub(crate) struct ClientSocket {
    socket: Mutex<WebSocket>,
    inbox: Mutex<VecDeque<Incoming>>,
    /// Lets the room skip the lock when `inbox` is empty.
    has_incoming: AtomicBool,
    /// Whether the socket has unsent bytes (backpressure). The room sends no more until they have
    /// gone.
    backed_up: AtomicBool,
    /// The size of the room's message that is still being sent, less what the slowest download would have taken by now.
    download_left: AtomicUsize,
    closing: OnceLock<Closing>,
    wake_connection: Notify,
}

/// Locks a mutex, ignoring poison. Neither side leaves the data half updated, so a panic on one
/// side need not stop the other.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The methods that the room calls.
impl ClientSocket {
    pub(crate) fn has_incoming(&self) -> bool {
        self.has_incoming.load(Ordering::Acquire)
    }

    pub(crate) fn take_incoming(&self) -> Option<Incoming> {
        let mut inbox = self.has_incoming().then(|| lock(&self.inbox))?;
        self.has_incoming.store(inbox.len() > 1, Ordering::Release);
        inbox.pop_front()
    }

    /// Whether the connection has ended, even if earlier messages are still unread.
    pub(crate) fn has_ended(&self) -> bool {
        matches!(lock(&self.inbox).back(), Some(Incoming::Left | Incoming::Lost))
    }

    pub(crate) fn is_backed_up(&self) -> bool {
        self.backed_up.load(Ordering::Acquire)
    }

    /// Sends a message, or closes the socket if it has more than `limit` bytes. Returns whether it was sent, which
    /// nothing is once the socket is closing.
    pub(crate) fn offer(&self, codec: Codec, bytes: Vec<u8>, limit: usize) -> bool {
        let size = bytes.len();
        if size > limit {
            self.close(Closing::TooLarge);
        }
        let is_open = self.closing.get().is_none();
        if is_open && !self.send(codec.message(bytes)) {
            self.download_left.fetch_add(size, Ordering::Relaxed);
        }
        is_open
    }

    /// Asks the connection task to close the socket. If called twice, the first reason is kept.
    pub(crate) fn close(&self, why: Closing) {
        self.closing.get_or_init(|| why);
        self.wake_connection.notify_one();
    }
}

/// The methods that the connection task calls.
impl ClientSocket {
    pub(crate) fn new(socket: WebSocket) -> Self {
        let (inbox, has_incoming, backed_up, download_left, closing, wake_connection) =
            Default::default();
        Self {
            socket: socket.into(),
            inbox,
            has_incoming,
            backed_up,
            download_left,
            closing,
            wake_connection,
        }
    }

    /// Sends as much as the socket accepts without blocking, and returns false if some is left to flush. An error
    /// shows at the next read.
    pub(crate) fn send(&self, message: Message) -> bool {
        let mut socket = lock(&self.socket);
        let is_pending = socket.start_send_unpin(message).is_ok()
            && socket.poll_flush_unpin(&mut Context::from_waker(Waker::noop())).is_pending();
        if is_pending {
            self.backed_up.store(true, Ordering::Release);
            self.wake_connection.notify_one();
        }
        !is_pending
    }

    /// Whether a client on a slow link may still be reading one large message, so that a ping could not reach it.
    /// Call it once for each ping.
    pub(crate) fn may_be_downloading(&self) -> bool {
        let between_pings = limits::SLOWEST_DOWNLOAD * limits::PING.as_secs() as usize;
        let take = |left: usize| left.checked_sub(between_pings);
        self.download_left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take).is_ok()
    }

    /// Queues a message for the room, or returns false if the queue is full. The message that the
    /// connection has ended is always queued.
    pub(crate) fn post(&self, incoming: Incoming) -> bool {
        let mut inbox = lock(&self.inbox);
        let fits = inbox.len() < limits::INBOX || !matches!(incoming, Incoming::Request(..));
        inbox.extend(fits.then_some(incoming));
        self.has_incoming.store(true, Ordering::Release);
        fits
    }

    pub(crate) async fn receive(&self) -> Option<Result<Message, axum::Error>> {
        poll_fn(|context| lock(&self.socket).poll_next_unpin(context)).await
    }

    /// Waits until the room asks for a flush or a close.
    pub(crate) async fn next_task(&self) -> SocketTask {
        self.wake_connection.notified().await;
        self.closing.get().map_or(SocketTask::Flush, |&why| SocketTask::Close(why))
    }

    /// Sends all the buffered bytes, and returns whether the socket still works.
    pub(crate) async fn flush(&self) -> bool {
        poll_fn(|context| {
            let mut socket = lock(&self.socket);
            let flushed = socket.poll_flush_unpin(context);
            self.backed_up.store(flushed.is_pending(), Ordering::Release);
            if flushed.is_ready() {
                self.download_left.store(0, Ordering::Relaxed);
            }
            flushed.map(|result| result.is_ok())
        })
        .await
    }
}
