//! One client's socket, shared by its room, which writes, and its connection, which reads.
//!
//! The room never waits: what the system will not take stays in the socket's buffer, for the
//! connection to send. Handing each frame to another task would cost as much as sending it.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::task::{Context, Waker};

use axum::extract::ws::{Message, WebSocket};
use futures_util::{SinkExt, StreamExt};
use tokio::sync::Notify;

use crate::limits;
use crate::protocol::{Closing, Denial, Request};

/// What a connection passes to its room.
pub(crate) enum Mail {
    /// A numbered message, or why it is refused unread.
    Request(u32, Result<Request, Denial>),
    /// The player has left on purpose, and needs no seat held.
    Farewell,
    /// The connection is lost.
    Silence,
}

/// What a room needs its connection to do.
pub(crate) enum Errand {
    /// Send what is waiting.
    Flush,
    Close(Closing),
}

pub(crate) struct Wire {
    socket: Mutex<WebSocket>,
    inbox: Mutex<VecDeque<Mail>>,
    has_mail: AtomicBool,
    /// Whether bytes are waiting. Until they have gone, the room adds none.
    clogged: AtomicBool,
    closing: OnceLock<Closing>,
    wake_connection: Notify,
}

/// Neither side leaves anything half done, so a panic on the other is no reason to stop.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The room's side.
impl Wire {
    pub(crate) fn take_mail(&self) -> Option<Mail> {
        let mut inbox = self.has_mail.load(Ordering::Acquire).then(|| lock(&self.inbox))?;
        self.has_mail.store(inbox.len() > 1, Ordering::Release);
        inbox.pop_front()
    }

    /// Whether the connection has ended, whatever mail is still unread.
    pub(crate) fn has_ended(&self) -> bool {
        matches!(lock(&self.inbox).back(), Some(Mail::Farewell | Mail::Silence))
    }

    pub(crate) fn is_clogged(&self) -> bool {
        self.clogged.load(Ordering::Acquire)
    }

    /// Sends as much as the system takes now. An error is for the connection to find.
    pub(crate) fn offer(&self, message: Message) {
        let mut socket = lock(&self.socket);
        if socket.start_send_unpin(message).is_ok()
            && socket.poll_flush_unpin(&mut Context::from_waker(Waker::noop())).is_pending()
        {
            self.clogged.store(true, Ordering::Release);
            self.wake_connection.notify_one();
        }
    }

    /// The first reason given is the one that counts.
    pub(crate) fn close(&self, why: Closing) {
        self.closing.get_or_init(|| why);
        self.wake_connection.notify_one();
    }
}

/// The connection's side.
impl Wire {
    pub(crate) fn new(socket: WebSocket) -> Self {
        let (inbox, has_mail, clogged, closing, wake_connection) = Default::default();
        Self { socket: socket.into(), inbox, has_mail, clogged, closing, wake_connection }
    }

    /// Says whether there was room. There always is for the news that the connection has ended.
    pub(crate) fn post(&self, mail: Mail) -> bool {
        let mut inbox = lock(&self.inbox);
        let fits = inbox.len() < limits::INBOX || !matches!(mail, Mail::Request(..));
        inbox.extend(fits.then_some(mail));
        self.has_mail.store(true, Ordering::Release);
        fits
    }

    pub(crate) async fn receive(&self) -> Option<Result<Message, axum::Error>> {
        poll_fn(|context| lock(&self.socket).poll_next_unpin(context)).await
    }

    pub(crate) async fn errand(&self) -> Errand {
        self.wake_connection.notified().await;
        self.closing.get().map_or(Errand::Flush, |&why| Errand::Close(why))
    }

    /// Sends all that is waiting, and says whether the socket still works.
    pub(crate) async fn flush(&self) -> bool {
        poll_fn(|context| {
            let mut socket = lock(&self.socket);
            let flushed = socket.poll_flush_unpin(context);
            self.clogged.store(flushed.is_pending(), Ordering::Release);
            flushed.map(|result| result.is_ok())
        })
        .await
    }
}
