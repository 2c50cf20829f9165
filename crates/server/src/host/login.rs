//! Takes a client from its `join` to a room: checks its token and names, asks the game, and loads its character.

use holdthreat_replay::scene::Name;

use super::app_state::AppState;
use super::lobby::PRIVATE_MARK;
use crate::access::{Purpose, User, digest, random_token};
use crate::game::{Login, guarded};
use crate::limits;
use crate::protocol::{self, Closing, Denial, Join, Objection, ServerMessage};
use crate::replication::UNSEEN;
use crate::room::{Character, Client, Entry, Identity, JoinRequest};
use crate::store::{Claimed, Record, Store};

/// The account of every guest who gives no token.
const ANYONE: &str = "guest";

/// Who owns a client's characters: the user of its login token, or else whoever knows a guest's own secret token.
pub(super) fn account(user: Option<&str>, token: Option<&str>) -> String {
    match (user, token) {
        (Some(user), _) => format!("user:{user}"),
        (None, Some(token)) => format!("guest:{}", digest(token)),
        (None, None) => ANYONE.into(),
    }
}

/// Lets a client into the room that it asks for, or sends it on to the server that has that zone.
pub(super) async fn log_in(
    state: &AppState,
    seq: u32,
    join: Join,
    client: Client,
) -> Result<(), Denial> {
    if join.protocol != protocol::VERSION {
        return Err(Objection::Protocol.into());
    }
    let purpose = if join.resume.is_some() { Purpose::Resume } else { Purpose::Join(&join.room) };
    let user = authenticate(state, &join, purpose).await?;
    let shared = &state.lobby.shared;
    let zone_store = shared.store.as_ref().filter(|_| shared.catalog.zone(&join.room).is_some());
    let other_url = shared
        .store
        .as_ref()
        .filter(|_| zone_store.is_none())
        .and_then(|store| store.url_of(&join.room));
    if zone_store.is_none() && other_url.is_none() {
        check_room_name(&join)?;
    }
    let identity = identify(&join, user.as_ref())?;
    tracing::Span::current().record("room", &join.room).record("player", identity.name.as_str());
    let mut request = JoinRequest {
        seq,
        room: join.room.as_str().into(),
        encounter: join.encounter.as_deref().map(Name::from),
        seat: join.seat.as_deref().map(Name::from),
        entry: join.resume.clone().map_or(Entry::Seat, Entry::Resume),
        resume: random_token().map_err(|_| Objection::Draining)?,
        identity,
        client,
        data: Default::default(),
        notes: Vec::new(),
    };
    if let Some(url) = other_url {
        request.client.send(&ServerMessage::Redirect { url, room: request.room });
        request.client.close(Closing::Moved);
        return Ok(());
    }

    // A login token that has expired is good only together with the character's resume token.
    let mut needs_resume = false;
    if join.resume.is_some() {
        let Err(refused) = state.lobby.admit(request).await else { return Ok(()) };
        // The character may be in its party's room by now, or in the store after a crash or a journey.
        request = refused
            .request
            .filter(|_| zone_store.is_some() && join.character.is_some())
            .ok_or(refused.denial)?;
        needs_resume = authenticate(state, &join, Purpose::Join(&join.room)).await.is_err();
    }

    let login = ask_game(state, &join, request.identity.clone(), user).await?;
    request.data = login.data;
    request.entry = match (login.is_spectator, zone_store, login.exported) {
        (true, ..) if login.may_spectate && !needs_resume => Entry::Spectator,
        (true, ..) => return Err(Objection::NoSpectators.into()),
        (_, Some(store), exported) => {
            claim(state, store, &join, &mut request, needs_resume, exported).await?
        }
        (_, None, Some(exported)) => {
            let mut record = Record::new(character_name(&join, &request.identity)?);
            // The game vouches for its character, so what this content lacks is only noted.
            let encounter = request.encounter.clone().or(shared
                .catalog
                .encounters
                .first()
                .map(|first| first.name.clone()));
            (record.exported, record.zone) = (exported, encounter.unwrap_or_default());
            Entry::Character(Character { record, claim: None }.into())
        }
        (_, None, None) => Entry::Seat,
    };
    state.lobby.admit(request).await.map_err(|refused| refused.denial)
}

async fn authenticate(
    state: &AppState,
    join: &Join,
    purpose: Purpose<'_>,
) -> Result<Option<User>, Denial> {
    let user = match (&state.settings.key, &join.token) {
        (Some(key), Some(token)) => key.user(token, purpose).await.map(Some),
        (Some(_), None) => Err("none was given".into()),
        (None, _) => Ok(None),
    };
    user.map_err(|why| Objection::Unauthorised.because(why))
}

fn is_name(name: &str, most: usize, allows: impl Fn(char) -> bool) -> bool {
    (1..=most).contains(&name.chars().count()) && name.chars().all(allows)
}

/// A room's name is used in the file names of its recordings, so only safe characters pass.
fn check_room_name(join: &Join) -> Result<(), Objection> {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
    let opens_none = join.resume.is_some() || join.spectate == Some(true);
    let is_private = opens_none && join.room.contains(PRIVATE_MARK);
    if is_private || is_name(&join.room, limits::ROOM_NAME, is_plain) {
        Ok(())
    } else {
        Err(Objection::BadName)
    }
}

fn identify(join: &Join, user: Option<&User>) -> Result<Identity, Objection> {
    let guest = join.name.as_deref().map_or("guest", str::trim);
    if !is_name(guest, limits::NAME, |letter| !letter.is_control()) {
        return Err(Objection::BadName);
    }
    let name = user.map_or(guest, |user| &user.name).chars().filter(|letter| !letter.is_control());
    Ok(Identity {
        name: name.take(2 * limits::NAME).collect(),
        user: user.map(|user| user.id.clone()),
    })
}

/// The name that a join gives its character, or else as much of the player's own name as a character can have.
fn character_name(join: &Join, identity: &Identity) -> Result<Name, Objection> {
    let allows = |letter: char| letter.is_alphanumeric() || " ._-'@".contains(letter);
    let name = match &join.character {
        Some(name) => name.clone(),
        // Guests with no name would all be one character.
        None if join.name.is_none() && identity.user.is_none() => {
            format!("guest-{:08x}", getrandom::u32().unwrap_or_default())
        }
        None => identity.name.chars().filter(|&letter| allows(letter)).take(limits::NAME).collect(),
    };
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    if name.eq_ignore_ascii_case(&UNSEEN) {
        Err(Objection::CharacterTaken)
    } else if is_name(&name, limits::NAME, allows) {
        Ok(name.into())
    } else {
        Err(Objection::BadCharacterName)
    }
}

/// Runs the game's `on_login` on a thread where it can block.
async fn ask_game(
    state: &AppState,
    join: &Join,
    identity: Identity,
    user: Option<User>,
) -> Result<Login, Denial> {
    let mut login = Login {
        room: join.room.clone(),
        identity,
        claims: user.map(|user| user.claims).unwrap_or_default(),
        character: join.character.clone(),
        is_spectator: join.spectate == Some(true),
        may_spectate: state.settings.spectators,
        exported: None,
        data: Default::default(),
    };
    let Some((hook, metrics)) = state.on_login.clone().map(|hook| (hook, state.metrics.clone()))
    else {
        return Ok(login);
    };
    let asked =
        tokio::task::spawn_blocking(move || guarded(&metrics, || hook(&mut login)).map(|()| login));
    let answer = tokio::time::timeout(limits::LOGIN_TIME, asked).await.ok().and_then(Result::ok);
    answer.unwrap_or(Err("the game took too long to check the login".into()))
}

/// Claims the character that a join names, and returns the way in for it.
async fn claim(
    state: &AppState,
    store: &Store,
    join: &Join,
    request: &mut JoinRequest,
    needs_resume: bool,
    exported: Option<String>,
) -> Result<Entry, Denial> {
    let (name, account) = (
        character_name(join, &request.identity)?,
        account(request.identity.user.as_deref(), join.token.as_deref()),
    );
    let most = if account == ANYONE { usize::MAX } else { state.settings.max_characters };
    match store.claim(&account, &name, most).await? {
        Claimed::InRoom(room) => {
            (request.room, request.encounter) = (room, None);
            let (resume, replaces) = (join.resume.clone(), account != ANYONE);
            Ok(Entry::TakeOver { character: name.to_lowercase(), resume, needs_resume, replaces })
        }
        Claimed::Loaded(claim, mut record) => {
            match join.resume.as_ref().filter(|token| record.is_resumed_by(token)) {
                Some(token) => request.resume.clone_from(token),
                None if needs_resume => {
                    return Err(
                        Objection::Unauthorised.because("it has expired, or is for another room")
                    );
                }
                None => {}
            }
            record.exported = exported.unwrap_or(record.exported);
            Ok(Entry::Character(Character { record: *record, claim: Some(claim) }.into()))
        }
    }
}
