//! Carries a travelling character, with its player's connection, from one room to the next.

use std::sync::Arc;

use tokio::sync::mpsc::UnboundedReceiver;

use super::lobby::{Lobby, PRIVATE_MARK};
use crate::protocol::{Closing, ServerMessage};
use crate::room::{Destination, Entry, JoinRequest, Journey};

pub(super) async fn carry_all(lobby: Arc<Lobby>, mut journeys: UnboundedReceiver<Journey>) {
    while let Some(journey) = journeys.recv().await {
        tokio::spawn(carry(lobby.clone(), journey));
    }
}

async fn carry(lobby: Arc<Lobby>, Journey { request, to }: Journey) {
    let home = request.room.clone();
    let request = match (to, &request.entry) {
        (Destination::Zone(room, Some(url)), _) => {
            // The other server can claim the character only once this one has given it up in the database.
            drop(request.entry);
            if let Some(store) = &lobby.shared.store {
                store.flush().await.ok();
            }
            request.client.send(&ServerMessage::Redirect { url, room });
            return request.client.close(Closing::Moved);
        }
        (Destination::Zone(room, None), _) => JoinRequest { room, ..request },
        (Destination::Room(encounter), Entry::Character(character)) => {
            let room = format!("{encounter}{PRIVATE_MARK}{:x}", character.record.party).into();
            JoinRequest { room, encounter: Some(encounter), ..request }
        }
        (Destination::Room(_), _) => request,
    };
    let Err(refused) = lobby.admit(request).await else { return };
    let Some(request) = refused.request else { return };
    let notes = vec![format!(
        "the journey to `{}` failed: {}",
        request.encounter.as_ref().unwrap_or(&request.room),
        refused.denial
    )];
    if let Some(request) = lobby
        .admit(JoinRequest { room: home, encounter: None, notes, ..request })
        .await
        .err()
        .and_then(|it| it.request)
    {
        request.client.close(Closing::Stopping);
    }
}
