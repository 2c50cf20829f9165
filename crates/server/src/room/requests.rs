//! Takes the clients' requests from their sockets, and carries out all but the game's own.

use holdthreat_engine::Refusal;
use tokio::time::Instant;

use super::commands;
use super::player::{Departure, PlayerId, Presence};
use super::state::Room;
use crate::client_socket::Incoming;
use crate::limits;
use crate::protocol::{Answer, Denial, Objection, Request, RoomRequest};

impl Room {
    /// Begins a step at this time, and returns the players who have sent something.
    pub(crate) fn begin_step(&mut self, now: Instant) -> Vec<PlayerId> {
        self.now = now;
        let has_sent = |presence: &Presence| matches!(presence, Presence::Here(client) if client.socket.has_incoming());
        self.players
            .values()
            .filter(|player| has_sent(&player.presence))
            .map(|player| player.id)
            .collect()
    }

    /// A player's next request with its `seq`, or the reason that it was refused already. If their connection has
    /// ended instead, that is dealt with.
    pub(crate) fn next_request(&mut self, id: PlayerId) -> Option<(u32, Result<Request, Denial>)> {
        let client =
            self.players.get_mut(&id).filter(|player| player.departure.is_none())?.client()?;
        // Backpressure: once `PENDING` answers are unsent, further requests stay in the queue.
        let incoming = match client.answers.len() < limits::PENDING {
            true => client.socket.take_incoming()?,
            false => client.socket.has_ended().then_some(Incoming::Lost)?,
        };
        match incoming {
            Incoming::Request(seq, request) => return Some((seq, request)),
            // Logging out is no way for a stored character to escape a fight.
            Incoming::Left
                if self.players[&id].character.as_ref().is_some_and(|it| it.claim.is_some()) =>
            {
                self.disconnect(id, true)
            }
            Incoming::Left => self.players.get_mut(&id)?.depart(Departure::Quit),
            Incoming::Lost => self.disconnect(id, false),
        }
        None
    }

    pub(crate) fn answer(&mut self, id: PlayerId, seq: u32, result: Result<(), Denial>) {
        if let Err(denial) = &result {
            self.shared.metrics.refusals.get_or_create(&[("refusal", denial.name)]).inc();
        }
        self.shared.metrics.commands.inc();
        if let Some(client) = self.players.get_mut(&id).and_then(|player| player.client()) {
            client.answers.push(Answer::new(seq, result));
        }
    }

    pub(crate) fn carry_out(&mut self, id: PlayerId, request: Request) -> Result<(), Denial> {
        let (is_spectator, is_running) = (self.player(id)?.is_spectator, self.is_running());
        let request = match request {
            Request::Room(RoomRequest::Join(_)) => return Err(Objection::AlreadyJoined.into()),
            Request::Room(RoomRequest::Spectate { player }) if is_spectator => {
                return self.follow(id, Some(&player));
            }
            _ if is_spectator => return Err(Objection::Spectating.into()),
            Request::Unit(_) if !is_running => return Err(Objection::NotRunning.into()),
            Request::Unit(action) => {
                let others = action.gambit_lines().into_iter().flat_map(|_| self.players.values());
                let others: Vec<_> = others
                    .filter(|it| it.id != id && it.character.is_some())
                    .map(|it| it.unit)
                    .collect();
                let player = self.players.get_mut(&id).ok_or(Objection::UnknownPlayer)?;
                let (unit, client) =
                    (player.unit, player.client().ok_or(Objection::UnknownPlayer)?);
                return commands::execute(&mut self.fight, unit, &client.view, &others, &action);
            }
            Request::Room(request) => request,
        };
        match (request, self.is_zone()) {
            (RoomRequest::Ready { .. }, false) if self.closing => Err(Objection::Draining.into()),
            (RoomRequest::Ready { on, countdown }, false) => {
                self.player_mut(id)?.wants_countdown = countdown == Some(true);
                self.listing_is_stale |=
                    std::mem::replace(&mut self.player_mut(id)?.ready, on) != on;
                Ok(())
            }
            (RoomRequest::ShowGambits { companion }, _) => self.show_gambits(id, &companion),
            (RoomRequest::Travel { to }, _) => self.request_travel(id, to),
            (RoomRequest::Invite { player }, true) => self.invite(id, &player),
            (RoomRequest::AnswerInvite { player, accept }, true) => {
                self.answer_invitation(id, &player, accept)
            }
            (RoomRequest::LeaveParty { player }, true) => self.leave_party(id, player.as_deref()),
            (RoomRequest::Spectate { .. }, _) => Err(Objection::NoSpectators.into()),
            _ => Err(Objection::WrongRoom.into()),
        }
    }

    fn show_gambits(&mut self, id: PlayerId, name: &str) -> Result<(), Denial> {
        let (me, mate) = (
            self.fight.unit(self.player(id)?.unit),
            self.fight.unit_names.id(name).and_then(|it| self.fight.unit(it)),
        );
        let mate = mate
            .filter(|mate| me.is_some_and(|me| me.team() == mate.team()))
            .ok_or(Refusal::NotYours)?;
        let lines = mate.gambits().lines().map(String::from).collect();
        self.player_mut(id)?.client().ok_or(Objection::UnknownPlayer)?.gambits = Some(lines);
        Ok(())
    }

    /// Has a spectator follow the hero called `name`, or else any.
    pub(super) fn follow(&mut self, id: PlayerId, name: Option<&str>) -> Result<(), Denial> {
        self.player_mut(id)?.unit = self.hero_to_follow(name)?;
        self.needs_sync = true;
        self.send_loadout(id);
        Ok(())
    }
}
