//! A room's state for one connected client: its socket, what waits to be sent to it, and what it knows.

use std::sync::Arc;

use holdthreat_engine::{Millis, UnitId};
use holdthreat_replay::scene::Stage;

use crate::client_socket::ClientSocket;
use crate::codec::Codec;
use crate::limits;
use crate::metrics::Metrics;
use crate::protocol::{
    Answer, Closing, Listing, LoadoutAbility, Message, Party, ServerMessage, Sheet, Welcome,
};
use crate::replication::{Encoded, FrameWriter, Replicator, Scene, View};

/// The time without a frame after which a sync sends an empty one, so that the client can keep its
/// clock in step.
const HEARTBEAT: Millis = 900;

pub(crate) struct Client {
    pub(super) socket: Arc<ClientSocket>,
    codec: Codec,
    pub(super) view: View,
    /// These wait for the next frame, and are kept while the client is being skipped.
    pub(super) answers: Vec<Answer>,
    pub(super) loadout: Option<Vec<LoadoutAbility>>,
    pub(super) sheet: Option<Sheet>,
    pub(super) party: Option<Party>,
    pub(super) gambits: Option<Vec<String>>,
    messages: Vec<Arc<Encoded<Message>>>,
    /// The listing that the client was last sent.
    listing: Option<Arc<Listing>>,
    /// The world time of the last frame that it was sent.
    last_frame_at: Millis,
}

/// What the frames of one step are made from.
pub(super) struct StepNews<'a> {
    pub(super) scene: Scene<'a>,
    pub(super) replicator: &'a mut Replicator,
    pub(super) listing: &'a Encoded<Arc<Listing>>,
    pub(super) metrics: &'a Metrics,
}

impl Client {
    pub(crate) fn new(socket: Arc<ClientSocket>, codec: Codec) -> Self {
        Self {
            socket,
            codec,
            view: View::default(),
            answers: Vec::new(),
            loadout: None,
            sheet: None,
            party: None,
            gambits: None,
            messages: Vec::new(),
            listing: None,
            last_frame_at: 0,
        }
    }

    /// Sends a message that is not a frame.
    pub(crate) fn send(&self, message: &ServerMessage) {
        self.socket.offer(self.codec, self.codec.encode(message), limits::FRAME_BYTES);
    }

    pub(super) fn welcome(&mut self, welcome: Welcome, stage: &Encoded<Arc<Stage>>) {
        let mut message = FrameWriter::extending(
            self.codec,
            self.codec.encode(&ServerMessage::Welcome(welcome.into())),
        );
        message.shared("stage", stage);
        self.socket.offer(self.codec, message.finish(), limits::WELCOME_BYTES);
        self.loadout = None;
    }

    pub(crate) fn close(self, why: Closing) {
        self.socket.close(why);
    }

    /// Makes the next frame a full snapshot.
    pub(super) fn forget_world(&mut self) {
        (self.view, self.listing) = Default::default();
    }

    /// Queues one of the game's messages. None is ever skipped, so a client that lets too many pile up is dropped.
    pub(super) fn queue(&mut self, message: Arc<Encoded<Message>>) {
        match self.messages.len() < limits::PENDING {
            true => self.messages.push(message),
            false => self.socket.close(Closing::Stalled),
        }
    }

    /// Sends a frame to the player of `unit`, if one is due. A client whose socket is backed up is
    /// skipped, and gets a full snapshot once the socket has drained.
    pub(super) fn send_frame(&mut self, news: &mut StepNews, unit: UnitId) {
        let is_due = self.view.is_due(news.replicator, unit);
        if !is_due
            && (self.view.is_blank() || (self.answers.is_empty() && self.messages.is_empty()))
        {
            return;
        } else if self.socket.is_backed_up() {
            news.metrics.resyncs.inc_by((!self.view.is_blank()).into());
            return self.forget_world();
        }
        let now = news.scene.world.now();
        let mut frame = self.frame_of_replies(now);
        self.view.write(&mut frame, news.replicator, news.scene, unit);
        if !self.listing.as_ref().is_some_and(|known| Arc::ptr_eq(known, &news.listing.value)) {
            frame.shared("room", news.listing);
            self.listing = Some(news.listing.value.clone());
        }
        frame.optional("loadout", self.loadout.take());
        frame.optional("sheet", self.sheet.take());
        frame.optional("gambits", self.gambits.take());
        frame.optional("party", self.party.take());
        if frame.has_news() || now - self.last_frame_at >= HEARTBEAT {
            self.last_frame_at = now;
            self.offer(frame, news.metrics);
        }
    }

    /// Sends the answers and the game's messages that wait, as the client is about to leave the room.
    pub(super) fn send_last_frame(&mut self, now: Millis, metrics: &Metrics) {
        let frame = self.frame_of_replies(now);
        if frame.has_news() {
            self.offer(frame, metrics);
        }
    }

    fn frame_of_replies(&mut self, now: Millis) -> FrameWriter {
        let mut frame = FrameWriter::new(self.codec, now, 500 + 24 * self.view.len());
        frame.list("answers", |list| self.answers.drain(..).for_each(|answer| list.item(&answer)));
        frame.list("messages", |list| {
            self.messages.drain(..).for_each(|message| list.shared(&message))
        });
        frame
    }

    fn offer(&self, frame: FrameWriter, metrics: &Metrics) {
        let bytes = frame.finish();
        let size = bytes.len() as u64;
        // A frame that is too large cannot be skipped, as later ones are deltas from it.
        if self.socket.offer(self.codec, bytes, limits::FRAME_BYTES) {
            metrics.frames.inc();
            metrics.sent_bytes.inc_by(size);
        }
    }
}

/// Closes the socket with `RoomFailed`, as when the room panics. An orderly close has already given
/// its own reason, and the first reason is kept.
impl Drop for Client {
    fn drop(&mut self) {
        self.socket.close(Closing::RoomFailed);
    }
}
