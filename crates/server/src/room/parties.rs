//! Parties in a zone. Each is a team of the engine, whose first member is its leader.

use holdthreat_engine::{Change, TeamId, UnitId, UnitView};
use tokio::time::Instant;

use super::player::{Player, PlayerId};
use super::state::Room;
use crate::limits;
use crate::protocol::{Denial, Objection, Party};

/// A number for a new party. Characters keep it when they travel, and so find each other again.
pub(super) fn new_party_number() -> u64 {
    // It is below 2⁵³, so that any reader of the stored JSON holds it exactly.
    getrandom::u64().unwrap_or_default() >> 11
}

fn party_number(player: &Player) -> Option<u64> {
    player.character.as_ref().map(|character| character.record.party)
}

impl Room {
    /// The players in the party of the one who has `unit`, with the leader first.
    fn party_of(&self, unit: UnitId) -> Vec<&Player> {
        let mates = self.fight.unit(unit).into_iter().flat_map(UnitView::teammates);
        mates.filter_map(|mate| self.player_of(mate.id())).collect()
    }

    fn has_room_in_party(&self, unit: UnitId) -> bool {
        self.party_of(unit).len() < self.zone_settings().party_size as usize
    }

    /// The team of the party with this number, if it has a member here. It is an error if that party is full.
    pub(super) fn find_party(&self, number: u64) -> Option<Result<TeamId, Objection>> {
        let member = self.players.values().find(|player| party_number(player) == Some(number))?;
        let team = self.fight.unit(member.unit)?.home_team();
        Some(if self.has_room_in_party(member.unit) { Ok(team) } else { Err(Objection::PartyFull) })
    }

    pub(super) fn invite(&mut self, id: PlayerId, name: &str) -> Result<(), Denial> {
        let (host, guest) =
            (self.player(id)?.unit, self.player_called(name).ok_or(Objection::UnknownPlayer)?);
        self.check_invitation(host, guest.unit)?;
        let (guest, now) = (guest.id, self.now);
        let invitations = &mut self.player_mut(guest)?.invitations;
        invitations.retain(|&(from, _)| from != id);
        if invitations.len() >= limits::INVITATIONS {
            return Err(Objection::CannotInvite.into());
        }
        invitations.push((id, now));
        self.send_party(guest);
        Ok(())
    }

    /// Withdraws the invitations that are too old, or whose sender has left.
    pub(super) fn expire_invitations(&mut self) {
        let is_over = |&(from, sent): &(PlayerId, Instant)| {
            self.now - sent >= limits::INVITATION_TIME || !self.players.contains_key(&from)
        };
        let guests = self.is_zone().then(|| self.players.values()).into_iter().flatten();
        let expired = guests.flat_map(|guest| {
            guest.invitations.iter().filter(|it| is_over(it)).map(|it| (guest.id, it.0))
        });
        for (guest, host) in expired.collect::<Vec<_>>() {
            self.players
                .entry(guest)
                .and_modify(|guest| guest.invitations.retain(|it| it.0 != host));
            self.send_party(guest);
        }
    }

    fn check_invitation(&self, host: UnitId, guest: UnitId) -> Result<(), Objection> {
        match self.fight.unit(host).zip(self.fight.unit(guest)).ok_or(Objection::UnknownPlayer)? {
            (host, guest) if host.team() == guest.team() || host.faction() != guest.faction() => {
                Err(Objection::CannotInvite)
            }
            _ if self.party_of(host).first().is_none_or(|leader| leader.unit != host) => {
                Err(Objection::NotLeader)
            }
            _ if !self.has_room_in_party(host) => Err(Objection::PartyFull),
            _ => Ok(()),
        }
    }

    pub(super) fn answer_invitation(
        &mut self,
        id: PlayerId,
        name: &str,
        accept: bool,
    ) -> Result<(), Denial> {
        let host = self.player_called(name).ok_or(Objection::NotInvited)?;
        let (host_id, host_unit, number) = (host.id, host.unit, party_number(host));
        let guest = self.player_mut(id)?;
        let (unit, invitation) =
            (guest.unit, guest.invitations.extract_if(.., |it| it.0 == host_id).next());
        self.send_party(id);
        invitation.ok_or(Objection::NotInvited)?;
        if !accept {
            return Ok(());
        }
        self.check_invitation(host_unit, unit)?;
        let team = self.fight.unit(host_unit).ok_or(Objection::NotInvited)?.home_team();
        self.change_party(id, team, number.unwrap_or_default())
    }

    /// Puts the player called `name`, or else the sender, into a party of their own.
    pub(super) fn leave_party(&mut self, id: PlayerId, name: Option<&str>) -> Result<(), Denial> {
        let party = self.party_of(self.player(id)?.unit);
        let leaver = name.map_or(Some(id), |name| self.player_called(name).map(Player::id));
        let leaver = party
            .iter()
            .find(|member| Some(member.id) == leaver)
            .ok_or(Objection::UnknownPlayer)?;
        if leaver.id != id && party[0].id != id {
            return Err(Objection::NotLeader.into());
        }
        let (leaver, faction) =
            (leaver.id, self.fight.unit(leaver.unit).and_then(UnitView::faction));
        let team = self.fight.recorded().add_team(faction, &[])?;
        self.change_party(leaver, team, new_party_number()).inspect_err(|_| self.review_team(team))
    }

    fn change_party(&mut self, id: PlayerId, team: TeamId, number: u64) -> Result<(), Denial> {
        let unit = self.player(id)?.unit;
        let old_team = self.fight.unit(unit).map(UnitView::home_team);
        let mate = self.party_of(unit).iter().map(|mate| mate.id).find(|&mate| mate != id);
        self.fight.recorded().change(unit, Change::Team(team))?;
        self.player_mut(id)?
            .character
            .iter_mut()
            .for_each(|character| character.record.party = number);
        old_team.into_iter().for_each(|team| self.review_team(team));
        mate.into_iter().chain([id]).for_each(|member| self.send_party_to_members(member));
        Ok(())
    }

    /// Takes a character out of the zone and its party.
    pub(super) fn leave_zone(&mut self, unit: UnitId) {
        let (team, mate) = (
            self.fight.unit(unit).map(UnitView::home_team),
            self.party_of(unit).first().map(|mate| mate.id),
        );
        self.fight.try_change(unit, Change::LogOut);
        team.into_iter().for_each(|team| self.review_team(team));
        mate.into_iter().for_each(|mate| self.send_party_to_members(mate));
    }

    /// Removes a party's team if nobody is left in it. The engine refuses otherwise.
    pub(super) fn review_team(&mut self, team: TeamId) {
        self.fight.recorded().remove_team(team).ok();
    }

    pub(super) fn send_party_to_members(&mut self, id: PlayerId) {
        let Some(player) =
            self.players.get(&id).filter(|player| self.is_zone() && !player.is_spectator)
        else {
            return;
        };
        let members: Vec<_> = self.party_of(player.unit).into_iter().map(Player::id).collect();
        members.into_iter().for_each(|member| self.send_party(member));
    }

    fn send_party(&mut self, id: PlayerId) {
        let Some(player) = self.players.get(&id) else { return };
        let name = |player: &Player| self.unit_name(player.unit);
        let party = Party {
            members: self.party_of(player.unit).into_iter().map(name).collect(),
            invitations: player
                .invitations
                .iter()
                .filter_map(|(from, _)| self.players.get(from).map(name))
                .collect(),
        };
        if let Some(client) = self.players.get_mut(&id).and_then(Player::client) {
            client.party = Some(party);
        }
    }
}
