//! A room's state for one connected client: its socket, its unsent answers, and what it knows.

use std::sync::Arc;

use holdthreat_engine::UnitId;

use super::view::{StepUpdates, View};
use crate::client_socket::ClientSocket;
use crate::codec::Codec;
use crate::limits;
use crate::metrics::Metrics;
use crate::protocol::{Answer, Closing, ServerMessage};

pub(super) struct Client {
    pub(super) client_socket: Arc<ClientSocket>,
    pub(super) answers: Vec<Answer>,
    pub(super) view: View,
    codec: Codec,
}

impl Client {
    pub(super) fn open(
        client_socket: Arc<ClientSocket>,
        codec: Codec,
        welcome: &ServerMessage,
    ) -> Self {
        client_socket.offer(codec.message(welcome));
        Self { client_socket, answers: Vec::new(), view: View::default(), codec }
    }

    /// Whether the client needs a full snapshot, and its socket can accept one now.
    pub(super) fn wants_sync(&self) -> bool {
        self.view.is_blank() && !self.client_socket.is_backed_up()
    }

    /// Sends a frame to the player of `unit`, if one is due. A client whose socket is backed up is
    /// skipped, and gets a full snapshot once the socket has drained.
    pub(super) fn send(&mut self, updates: &StepUpdates, unit: UnitId, metrics: &Metrics) {
        if self.answers.is_empty() && updates.is_empty() {
            return;
        }
        if self.client_socket.is_backed_up() {
            metrics.resyncs.inc_by((!std::mem::take(&mut self.view).is_blank()).into());
        } else if let Some(frame) = self.view.frame(updates, unit, &mut self.answers) {
            let message = self.codec.message(&ServerMessage::Frame(frame));
            if Codec::size(&message) > limits::FRAME_BYTES {
                // Later frames are deltas from this one, so skipping it would desync the client.
                return self.client_socket.close(Closing::TooLarge);
            }
            metrics.frames.inc();
            metrics.sent_bytes.inc_by(Codec::size(&message) as u64);
            self.client_socket.offer(message);
        }
    }
}

/// Closes the socket with `RoomFailed`, as when the room panics. An orderly close has already given
/// its own reason, and the first reason is kept.
impl Drop for Client {
    fn drop(&mut self) {
        self.client_socket.close(Closing::RoomFailed);
    }
}
