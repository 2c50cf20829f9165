//! Defines `Rooms`, by which a game's routes and threads reach into the running rooms.

use std::sync::{Arc, Mutex, Weak, mpsc};

use super::lobby::Lobby;
use crate::limits;
use crate::protocol::{Denial, Objection};
use crate::room::Room;

/// A handle to a server's rooms and zones, for code that runs outside them.
#[derive(Clone)]
pub struct Rooms(Weak<Lobby>);

impl Rooms {
    pub(super) fn of(lobby: &Arc<Lobby>) -> Self {
        Self(Arc::downgrade(lobby))
    }

    /// The names of the rooms and zones that are open, in order.
    pub fn names(&self) -> Vec<String> {
        self.0.upgrade().map(|lobby| lobby.names()).unwrap_or_default()
    }

    /// Runs `code` in a room at its next step, and blocks until that has returned. It is refused as `unknown_room` if
    /// there is no such room, or if the room has not begun it in 5 s. It then never runs.
    ///
    /// A hook must not wait like this. It can [`post`](Self::post).
    pub fn call<T: Send + 'static>(
        &self,
        room: &str,
        code: impl FnOnce(&mut Room) -> Result<T, Denial> + Send + 'static,
    ) -> Result<T, Denial> {
        // Whichever side takes the code first decides whether it runs.
        let ((answer, answered), code) = (mpsc::channel(), Arc::new(Mutex::new(Some(code))));
        let take = |code: &Mutex<Option<_>>| code.lock().ok()?.take();
        let waiting = code.clone();
        self.post(room, move |room| _ = take(&waiting).map(|code| answer.send(code(room))))?;
        answered.recv_timeout(limits::STUCK).unwrap_or_else(|_| match take(&code) {
            Some(_) => Err(Objection::UnknownRoom.saying("the room gave no answer")),
            None => answered.recv().unwrap_or(Err("the game's code failed".into())),
        })
    }

    /// Has `code` run in a room at its next step, and returns at once. It is refused as `unknown_room` if there is no
    /// such room.
    pub fn post(
        &self,
        room: &str,
        code: impl FnOnce(&mut Room) + Send + 'static,
    ) -> Result<(), Denial> {
        let is_posted = self.0.upgrade().is_some_and(|lobby| lobby.post(room, Box::new(code)));
        if is_posted { Ok(()) } else { Err(Objection::UnknownRoom.into()) }
    }
}
