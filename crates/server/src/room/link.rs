//! The bounded queues between a room and one connection. The room's end never waits.

use axum::extract::ws::Message;
use holdthreat_engine::UnitId;
use tokio::sync::{mpsc, oneshot};

use super::view::{Bulletin, View};
use crate::codec::Codec;
use crate::limits;
use crate::metrics::Metrics;
use crate::protocol::{Answer, Closing, Denial, Request, ServerMessage};

/// What a connection passes to its room.
pub(crate) enum Mail {
    /// A numbered message, or why it is refused unread.
    Request(u32, Result<Request, Denial>),
    /// The player has left on purpose, and needs no seat held.
    Farewell,
}

/// The connection's end.
pub(crate) struct Line {
    pub(crate) inbox: mpsc::Sender<Mail>,
    pub(crate) outbox: mpsc::Receiver<Message>,
    /// Once the outbox has ended: why. If nothing is said, the room failed.
    pub(crate) closing: oneshot::Receiver<Closing>,
}

/// The room's end.
pub(super) struct Link {
    pub(super) inbox: mpsc::Receiver<Mail>,
    pub(super) answers: Vec<Answer>,
    pub(super) view: View,
    outbox: mpsc::Sender<Message>,
    closing: oneshot::Sender<Closing>,
    codec: Codec,
    /// Whether it is being skipped until it has taken all that waits for it.
    behind: bool,
}

impl Link {
    /// Both ends, with `welcome` on its way.
    pub(super) fn open(codec: Codec, welcome: &ServerMessage) -> (Self, Line) {
        let (to_room, inbox) = mpsc::channel(2 * limits::MESSAGE_BURST as usize);
        let ((outbox, to_client), (closing, closed)) =
            (mpsc::channel(limits::OUTBOX_FRAMES), oneshot::channel());
        outbox.try_send(codec.message(welcome)).ok();
        let link = Self {
            inbox,
            answers: Vec::new(),
            view: View::default(),
            outbox,
            closing,
            codec,
            behind: false,
        };
        (link, Line { inbox: to_room, outbox: to_client, closing: closed })
    }

    pub(super) fn close(self, why: Closing) {
        self.closing.send(why).ok();
    }

    /// Whether it can be sent everything now, and must be.
    pub(super) fn wants_sync(&mut self) -> bool {
        self.behind &= self.outbox.capacity() < limits::OUTBOX_FRAMES;
        !self.behind && self.view.is_blank()
    }

    /// Sends the player of `unit` its frame, if one is due and it can take one.
    pub(super) fn tell(&mut self, bulletin: &Bulletin, unit: UnitId, metrics: &Metrics) {
        if !self.behind && self.outbox.capacity() == 0 {
            (self.behind, self.view) = (true, View::default());
            metrics.resyncs.inc();
        }
        if !self.behind
            && let Some(frame) = self.view.frame(bulletin, unit, &mut self.answers)
        {
            let message = self.codec.message(&ServerMessage::Frame(frame));
            metrics.frames.inc();
            metrics.sent_bytes.inc_by(message.clone().into_data().len() as u64);
            // There is room, so this fails only if the client has gone, which the inbox will tell.
            self.outbox.try_send(message).ok();
        }
    }
}
