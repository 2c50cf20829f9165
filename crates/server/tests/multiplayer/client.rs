//! Test helpers: a test server, and a blocking client that knows the protocol only as JSON.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use holdthreat_content::Encounter;
use holdthreat_server::{Server, Settings};
use serde_json::{Map, Value, json};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

/// Only a test that is going to fail waits this long.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(40);

/// A test encounter with a wall and training dummies, in which nothing happens until a player acts.
pub(crate) const YARD: &str = r#"
encounter = { start = "idle", time_limit = "1h" }
arena.walls = [{ from = [-6, 6], to = [6, 6] }]
teams.party.members = [{ unit = "mage", at = [0, 0] }, { unit = "squire", at = [2, 0] }, { unit = "page", at = [-2, 0] }]
teams.straw.members = [{ unit = "dummy", at = [0, -5] }, { unit = "walled", at = [0, 9] }, { unit = "distant", at = [0, -68] }, { unit = "lurker", at = [4, -5] }]

[units]
mage = { role = "ranged", health = 100, speed = 5, abilities = ["bolt", "blast"], gambits = [] }
squire = { role = "melee", health = 100, abilities = ["cheer"], gambits = ["self -> cheer"] }
page = { role = "melee", health = 100, abilities = ["cheer"], gambits = [] }
dummy = { health = 1e9, speed = 0 }
walled = { like = "dummy" }
distant = { like = "dummy", auras = ["fidgeting"] }
lurker = { like = "dummy", auras = ["unseen", "fidgeting", "trapping"] }

[abilities]
bolt = { cast = "1s", effects = [{ damage = 10 }] }
blast = { target = "ground", cooldown = "1min", global_cooldown = false, area = { circle = 2 }, effects = [{ damage = 50 }] }
cheer = { target = "self", cast = "0.2s", effects = [] }
trap = { target = "self", area = { circle = 0.5, lingers = "1h", trap = true }, effects = [{ damage = 1 }] }

[auras]
unseen = { hidden = true }
fidgeting = { every = "0.1s", effects = [{ say = "psst" }] }
trapping = { duration = "0.2s", on_expiry = [{ cast = "trap" }] }
"#;

pub(crate) fn host(texts: &[(&str, &str)], change: impl FnOnce(&mut Settings)) -> Server {
    let mut settings = Settings::default();
    change(&mut settings);
    let load = |&(name, text): &(&str, &str)| {
        (name.to_string(), Encounter::from_toml(name, text).unwrap().content().clone())
    };
    Server::start(&texts.iter().map(load).collect::<Vec<_>>(), settings).unwrap()
}

pub(crate) fn yard() -> Server {
    host(&[("yard", YARD)], |_| ())
}

pub(crate) fn eventually(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < TIMEOUT, "it never came to hold");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Sends an HTTP GET, and returns the status and the whole response.
pub(crate) fn get(address: SocketAddr, path: &str, headers: &str) -> (u16, String) {
    let (mut socket, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
    write!(socket, "GET {path} HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n{headers}\r\n")
        .unwrap();
    socket.read_to_string(&mut answer).unwrap();
    (answer[9..12].parse().unwrap(), answer)
}

pub(crate) fn metric(server: &Server, name: &str) -> f64 {
    let (_, text) = get(server.address(), "/metrics", "");
    text.lines()
        .find_map(|line| line.strip_prefix(&format!("holdthreat_{name} ")))
        .map_or(0.0, |value| value.parse().unwrap())
}

pub(crate) struct Client {
    pub(crate) socket: WebSocket<TcpStream>,
    pub(crate) binary: bool,
    pub(crate) seq: u64,
    pub(crate) welcome: Value,
    /// Every frame so far.
    pub(crate) frames: Vec<Value>,
    pub(crate) units: Map<String, Value>,
    pub(crate) room: Value,
    pub(crate) sheet: Value,
    pub(crate) party: Value,
}

impl Client {
    pub(crate) fn connect(address: SocketAddr) -> Self {
        Self::over(TcpStream::connect(address).unwrap())
    }

    pub(crate) fn over(stream: TcpStream) -> Self {
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        stream.set_nodelay(true).unwrap();
        let (url, any_size) = (
            format!("ws://{}/ws", stream.peer_addr().unwrap()),
            WebSocketConfig::default().max_frame_size(None),
        );
        let (socket, _) =
            tungstenite::client::client_with_config(url, stream, Some(any_size)).unwrap();
        let (welcome, frames, units, room, sheet, party) = Default::default();
        Self { socket, binary: false, seq: 0, welcome, frames, units, room, sheet, party }
    }

    /// Joins room `a`, unless `join` says otherwise. The error is the refusal.
    pub(crate) fn join(mut self, join: Value) -> Result<Self, String> {
        let mut message = json!({ "do": "join", "protocol": 1, "room": "a" });
        message.as_object_mut().unwrap().extend(join.as_object().unwrap().clone());
        self.send(message);
        self.welcome = self.receive().map_err(|(_, reason)| reason)?;
        if self.welcome["type"] == "refused" {
            assert_eq!(self.closing(), (4000, "refused".into()));
            return Err(self.welcome["refusal"].as_str().unwrap().into());
        }
        self.frame();
        Ok(self)
    }

    pub(crate) fn seated(server: &Server, join: Value) -> Result<Self, String> {
        Self::connect(server.address()).join(join)
    }

    /// Joins `room` as its only player, and starts the fight.
    pub(crate) fn playing(server: &Server, room: &str) -> Self {
        let mut client = Self::seated(server, json!({ "room": room })).unwrap();
        Self::start([&mut client]);
        client
    }

    pub(crate) fn start<const N: usize>(mut clients: [&mut Self; N]) {
        let fight = clients[0].room["fight"].clone();
        clients.iter_mut().for_each(|client| _ = client.send(json!({ "do": "ready", "on": true })));
        clients.iter_mut().for_each(|client| client.until(|client| client.room["fight"] != fight));
    }

    pub(crate) fn send(&mut self, mut message: Value) -> u64 {
        self.seq += 1;
        message.as_object_mut().unwrap().entry("seq").or_insert(self.seq.into());
        let encoded = if self.binary {
            Message::binary(rmp_serde::to_vec_named(&message).unwrap())
        } else {
            Message::text(message.to_string())
        };
        self.socket.send(encoded).unwrap();
        message["seq"].as_u64().unwrap()
    }

    /// Sends a command, and returns its refusal or `accepted`.
    pub(crate) fn ask(&mut self, message: Value) -> String {
        let seq = self.send(message);
        self.answer(seq)
    }

    pub(crate) fn answer(&mut self, seq: u64) -> String {
        loop {
            if let Some(answer) =
                list(&self.frame()["answers"]).iter().find(|answer| answer["seq"] == seq)
            {
                return answer["refusal"].as_str().unwrap_or("accepted").into();
            }
        }
    }

    /// The next message, or the code and reason of the close frame.
    pub(crate) fn receive(&mut self) -> Result<Value, (u16, String)> {
        loop {
            match self.socket.read().unwrap() {
                Message::Text(text) if !self.binary => {
                    return Ok(serde_json::from_str(&text).unwrap());
                }
                Message::Binary(bytes) if self.binary => {
                    return Ok(rmp_serde::from_slice(&bytes).unwrap());
                }
                Message::Close(Some(frame)) => {
                    return Err((frame.code.into(), frame.reason.to_string()));
                }
                Message::Ping(_) | Message::Pong(_) => {}
                other => panic!("unexpected {other:?}"),
            }
        }
    }

    pub(crate) fn frame(&mut self) -> Value {
        let frame = self.receive().unwrap();
        if frame["type"] == "welcome" {
            self.welcome = frame;
            return self.frame();
        } else if frame["reset"] == true {
            self.units.clear();
        }
        for pair in list(&frame["units"]) {
            let unit = self.units.entry(pair[0].as_str().unwrap()).or_insert(json!({}));
            unit.as_object_mut().unwrap().extend(pair[1].as_object().unwrap().clone());
        }
        self.units.retain(|name, _| !list(&frame["gone"]).contains(&json!(name)));
        for (field, known) in
            [("room", &mut self.room), ("sheet", &mut self.sheet), ("party", &mut self.party)]
        {
            *known = frame.get(field).unwrap_or(known).clone();
        }
        self.frames.push(frame.clone());
        frame
    }

    pub(crate) fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            assert!(start.elapsed() < 3 * TIMEOUT, "it never came to hold");
            self.frame();
        }
    }

    /// Reads frames until `time` milliseconds of the fight have passed.
    pub(crate) fn wait_ms(&mut self, time: i64) {
        let end = self.now() + time;
        self.until(|client| client.now() >= end);
    }

    pub(crate) fn closing(&mut self) -> (u16, String) {
        loop {
            if let Err(closing) = self.receive() {
                self.socket.flush().ok();
                return closing;
            }
        }
    }

    pub(crate) fn now(&self) -> i64 {
        self.frames.last().unwrap()["ms"].as_i64().unwrap()
    }

    pub(crate) fn position(&self, unit: &str) -> [f64; 2] {
        serde_json::from_value(self.units[unit]["at"].clone()).unwrap()
    }

    /// The events so far that have all the fields of `pattern`.
    pub(crate) fn events(&self, pattern: Value) -> Vec<&Value> {
        let fits = |event: &&Value| {
            pattern.as_object().unwrap().iter().all(|(field, value)| event[field] == *value)
        };
        self.frames.iter().flat_map(|frame| list(&frame["events"])).filter(fits).collect()
    }

    /// The data of the game's messages so far that have this name.
    pub(crate) fn messages(&self, name: &str) -> Vec<&Value> {
        let all = self.frames.iter().flat_map(|frame| list(&frame["messages"]));
        all.filter(|message| message["name"] == name).map(|message| &message["data"]).collect()
    }

    /// Sends one of the game's messages, and returns its refusal or `accepted`.
    pub(crate) fn tell(&mut self, name: &str, data: Value) -> String {
        self.ask(json!({ "do": "message", "name": name, "data": data }))
    }

    /// Leaves on purpose.
    pub(crate) fn log_out(mut self) {
        self.socket.close(None).unwrap();
        while self.socket.read().is_ok() {}
    }

    pub(crate) fn wait_for_event(&mut self, pattern: Value) {
        self.until(|client| !client.events(pattern.clone()).is_empty());
    }
}

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
