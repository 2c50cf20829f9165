//! A small MMO on the server library, with chat, loot and experience: `cargo run -p holdthreat-server --example mmo`.
//!
//! Its clients send `say`, `whisper` and `wear`, and are sent `chat`, `bag` and `experience`.

use std::error::Error;

use holdthreat::{Change, Encounter, Item, Refusal, UnitId, UnitView};
use holdthreat_server::{
    Death, Denial, Game, HttpResponse, Log, Message, PlayerId, Room, Server, ServerBuilder,
    Settings,
};

const BAG_SIZE: usize = 20;

/// The game's state in one room. What must outlast the room is kept with each character, through `set_data`.
#[derive(Default)]
struct Mmo {
    kills: u32,
}

impl Game for Mmo {
    fn on_join(&mut self, room: &mut Room, player: PlayerId) -> Result<(), Denial> {
        room.send(player, "bag", &bag(room, player)?)?;
        room.broadcast("chat", &format!("{} has arrived", room.player(player)?.name()))
    }

    fn on_message(
        &mut self,
        room: &mut Room,
        from: PlayerId,
        message: &Message,
    ) -> Result<(), Denial> {
        let name = room.player(from)?.name().to_string();
        match message.name() {
            "say" => room.broadcast("chat", &format!("{name}: {}", message.parse::<String>()?)),
            "whisper" => {
                let (to, text): (String, String) = message.parse()?;
                let to = room
                    .players()
                    .find(|other| other.name() == to)
                    .ok_or("nobody has that name")?
                    .id();
                room.send(to, "chat", &format!("{name} whispers: {text}"))
            }
            "wear" => {
                // The client names only a place in its bag, so it cannot make an item up.
                let (mut bag, place) = (bag(room, from)?, message.parse::<usize>()?);
                let item = bag.get(place).ok_or("your bag has no such item")?.clone();
                let hero = room.player(from)?.unit().ok_or("you are only watching")?;
                let worn = unit(room, hero)?
                    .equipment()
                    .into_iter()
                    .find(|worn| worn.name.starts_with("Charm"));
                room.edit().change(hero, Change::Equip(item))?;
                bag.remove(place);
                if let Some(worn) = worn {
                    room.edit().change(hero, Change::Unequip(worn.name.clone()))?;
                    bag.push(worn);
                }
                set_bag(room, from, &bag)
            }
            _ => Err("there is no such message".into()),
        }
    }

    fn on_death(&mut self, room: &mut Room, death: &Death) -> Result<(), Denial> {
        let level = unit(room, death.unit)?.level();
        for credit in &death.credit {
            let Some(player) = credit.player else { continue };
            gain_experience(room, player, credit.unit, 10 * level)?;
            // Whoever struck first has the loot, from every other kill.
            self.kills += u32::from(credit.first);
            let mut bag = bag(room, player)?;
            if credit.first && self.kills % 2 == 1 && bag.len() < BAG_SIZE {
                bag.push(
                    Item::new(format!("Charm no. {} of level {level}", self.kills))
                        .adding("might", level.into()),
                );
                set_bag(room, player, &bag)?;
            }
        }
        Ok(())
    }
}

fn unit(room: &Room, id: UnitId) -> Result<UnitView<'_>, Refusal> {
    room.world().unit(id).ok_or(Refusal::UnknownUnit)
}

fn bag(room: &Room, player: PlayerId) -> Result<Vec<Item>, Denial> {
    Ok(room.player(player)?.data("bag")?.unwrap_or_default())
}

fn set_bag(room: &mut Room, player: PlayerId, bag: &[Item]) -> Result<(), Denial> {
    room.set_data(player, "bag", &bag)?;
    room.send(player, "bag", &bag)
}

fn gain_experience(
    room: &mut Room,
    player: PlayerId,
    hero: UnitId,
    gain: i32,
) -> Result<(), Denial> {
    let (mut level, mut points) =
        (unit(room, hero)?.level(), gain + room.player(player)?.data("experience")?.unwrap_or(0));
    while points >= 50 * level.max(1) {
        (points, level) = (points - 50 * level.max(1), level + 1);
        room.edit().change(hero, Change::Level(level))?;
    }
    room.set_data(player, "experience", &points)?;
    room.send(player, "experience", &points)
}

/// Adds the game to a server: its hooks, a check of logins, and a route that lists who is in a zone.
pub(crate) fn with_game(server: ServerBuilder) -> ServerBuilder {
    server
        .game(|_| Mmo::default())
        .on_login(|login| {
            if login.claim("banned") == Some(true) { Err("you are banned".into()) } else { Ok(()) }
        })
        .route("/who", |request, rooms| {
            let zone = request.query("zone").unwrap_or("vale".into());
            match rooms.call(&zone, |room| {
                Ok(room.players().map(|it| it.name().to_string()).collect::<Vec<_>>())
            }) {
                Ok(names) => HttpResponse::json(&names),
                Err(denial) => HttpResponse::text(404, denial.to_string()),
            }
        })
}

fn main() -> Result<(), Box<dyn Error>> {
    let (_log, mut settings) = (Log::start(), Settings::default());
    (settings.address, settings.signals) = ("127.0.0.1:7878".parse()?, true);
    // This game has its own experience, in place of the zone's.
    let vale = Encounter::bundled("vale")?.with(&[], &["zone.kills_per_level=off"])?;
    let barrow = Encounter::bundled("barrow")?.content().clone();
    let server =
        with_game(Server::builder(settings).zone("vale", vale).encounter("barrow", barrow))
            .start()?;
    println!("Play at http://{}/", server.address());
    server.wait();
    Ok(())
}
