//! Tests of latency, and of slow or stalled clients.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use serde_json::json;
use socket2::{Domain, Socket, Type};

use crate::client::{Client, YARD, host, list, metric, yard};

/// Starts a proxy to `server` that delays every byte by `delay` each way, and returns its address.
fn relay(server: SocketAddr, delay: Duration) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        let (near, far) = (listener.accept().unwrap().0, TcpStream::connect(server).unwrap());
        for (mut from, mut to) in
            [(near.try_clone().unwrap(), far.try_clone().unwrap()), (far, near)]
        {
            let ((hold, held), mut bytes) =
                (std::sync::mpsc::channel::<(Instant, Vec<u8>)>(), [0; 4096]);
            to.set_nodelay(true).unwrap();
            std::thread::spawn(move || {
                while let Ok(count @ 1..) = from.read(&mut bytes) {
                    hold.send((Instant::now() + delay, bytes[..count].to_vec())).ok();
                }
            });
            std::thread::spawn(move || {
                for (due, bytes) in held {
                    std::thread::sleep(due.saturating_duration_since(Instant::now()));
                    to.write_all(&bytes).ok();
                }
            });
        }
    });
    address
}

/// How many one-second casts a client finishes in a minute, if it sends each on the event `cue`.
fn casts_in_a_minute(server: SocketAddr, round_trip: u64, cue: &str) -> usize {
    let room = format!("{cue}-{round_trip}");
    let mut mage = Client::connect(relay(server, Duration::from_millis(round_trip / 2)))
        .join(json!({ "room": room }))
        .unwrap();
    let cast = json!({ "do": "cast", "ability": "bolt", "target": "dummy" });
    Client::start([&mut mage]);
    mage.send(cast.clone());
    while mage.now() < 60_000 {
        if list(&mage.frame()["events"])
            .iter()
            .any(|event| event["event"] == cue && event["unit"] == "mage")
        {
            mage.send(cast.clone());
        }
    }
    mage.events(json!({ "event": "cast_finished", "unit": "mage" }))
        .iter()
        .filter(|event| event["ms"].as_i64() <= Some(60_000))
        .count()
}

#[test]
#[ignore = "it plays for a minute; .ci/full includes it"]
fn a_client_that_queues_loses_no_casts_to_lag() {
    let server = yard();
    let address = server.address();
    let [near, far, unqueued] =
        [(0, "cast_started"), (200, "cast_started"), (200, "cast_finished")]
            .map(|(round_trip, cue)| {
                std::thread::spawn(move || casts_in_a_minute(address, round_trip, cue))
            })
            .map(|thread| thread.join().unwrap());
    println!("{near} casts at 0 ms, {far} at 200 ms, and {unqueued} at 200 ms without queueing");
    assert!(near >= 59 && near.abs_diff(far) <= 1 && unqueued <= 50, "{near}, {far}, {unqueued}");
}

#[test]
fn a_slow_client_is_resynchronised_a_stalled_one_dropped_and_neither_delays_the_rest() {
    // Emit enough `said` events to fill every buffer within a second or two.
    let crowd = format!(
        "{YARD}\nranting = {{ every = '50ms', effects = [{{ say = '{}' }}] }}",
        "la ".repeat(160)
    );
    let crowd = crowd.replace(
        r#"walled = { like = "dummy" }"#,
        r#"walled = { like = "dummy", auras = ["ranting"] }"#,
    );
    let server = host(
        &[("crowd", &crowd.replace(r#"unit = "walled","#, r#"unit = "walled", count = 12,"#))],
        |_| (),
    );
    let [mut slow, mut stalled] = [(); 2].map(|()| {
        let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        socket.set_recv_buffer_size(4096).unwrap();
        socket.connect(&server.address().into()).unwrap();
        Client::over(socket.into()).join(json!({})).unwrap()
    });
    let mut prompt = Client::seated(&server, json!({})).unwrap();
    Client::start([&mut slow, &mut stalled, &mut prompt]);

    prompt.until(|_| metric(&server, "resyncs_total") >= 2.0);
    prompt.ask(json!({ "do": "move", "to": [-3, 0] }));
    prompt.until(|prompt| prompt.position("page") == [-3.0, 0.0]);

    let catching_up = std::thread::spawn(move || {
        slow.until(|slow| slow.frames.last().unwrap()["reset"] == true && slow.now() > 0);
        slow.position("page")
    });
    prompt.until(|prompt| prompt.room["seats"][1]["away"] == true);
    assert_eq!(catching_up.join().unwrap(), [-3.0, 0.0]);
    assert_eq!(metric(&server, r#"closings_total{reason="stalled"}"#), 1.0);
    let said = prompt.events(json!({ "event": "said", "unit": "walled#1" }));
    assert!(
        said.iter().zip(1..).all(|(event, count)| event["ms"] == 50 * count),
        "the prompt client missed something"
    );
    assert!(said.len() > 200);
}
