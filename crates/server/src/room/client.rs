//! A room's end of one connection.

use std::sync::Arc;

use holdthreat_engine::UnitId;

use super::view::{StepUpdates, View};
use crate::codec::Codec;
use crate::limits;
use crate::metrics::Metrics;
use crate::protocol::{Answer, Closing, ServerMessage};
use crate::wire::Wire;

pub(super) struct Client {
    pub(super) wire: Arc<Wire>,
    pub(super) answers: Vec<Answer>,
    pub(super) view: View,
    codec: Codec,
}

impl Client {
    pub(super) fn open(wire: Arc<Wire>, codec: Codec, welcome: &ServerMessage) -> Self {
        wire.offer(codec.message(welcome));
        Self { wire, answers: Vec::new(), view: View::default(), codec }
    }

    /// Whether it must be sent everything, and can be now.
    pub(super) fn wants_sync(&self) -> bool {
        self.view.is_blank() && !self.wire.is_clogged()
    }

    /// Sends the player of `unit` its frame, if one is due. One who has not taken the last is
    /// skipped, and starts afresh once it has.
    pub(super) fn tell(&mut self, updates: &StepUpdates, unit: UnitId, metrics: &Metrics) {
        if self.answers.is_empty() && updates.is_empty() {
            return;
        }
        if self.wire.is_clogged() {
            metrics.resyncs.inc_by((!std::mem::take(&mut self.view).is_blank()).into());
        } else if let Some(frame) = self.view.frame(updates, unit, &mut self.answers) {
            let message = self.codec.message(&ServerMessage::Frame(frame));
            if Codec::size(&message) > limits::FRAME_BYTES {
                // Later frames build on this one, so it cannot be left out.
                return self.wire.close(Closing::TooLarge);
            }
            metrics.frames.inc();
            metrics.sent_bytes.inc_by(Codec::size(&message) as u64);
            self.wire.offer(message);
        }
    }
}

/// A room that closes in good order gives its own reason first.
impl Drop for Client {
    fn drop(&mut self) {
        self.wire.close(Closing::RoomFailed);
    }
}
