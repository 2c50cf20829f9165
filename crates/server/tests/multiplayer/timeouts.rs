//! Tests of the server's timeouts, and of its limit on plain HTTP connections.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::thread::sleep;
use std::time::{Duration, Instant};

use holdthreat_server::{Server, limits};
use serde_json::json;

use crate::client::{Client, TIMEOUT, eventually, metric, yard};
use crate::limits::with_long_welcome;
use crate::world::{MEADOW, builder, content, enter, try_enter, world};

/// How far inside a time limit these clients stay, as a busy machine may hold them up.
const MARGIN: Duration = Duration::from_secs(2);

fn connect(server: &Server) -> TcpStream {
    let socket = TcpStream::connect(server.address()).unwrap();
    socket.set_read_timeout(Some(TIMEOUT)).unwrap();
    socket
}

fn ask(mut socket: &TcpStream) {
    write!(socket, "HEAD /healthz HTTP/1.1\r\nHost: {}\r\n\r\n", socket.peer_addr().unwrap()).ok();
}

fn is_answered(socket: &TcpStream) -> bool {
    let head = BufReader::new(socket).lines().map_while(Result::ok);
    head.take_while(|line| !line.is_empty()).filter(|line| line == "HTTP/1.1 200 OK").count() == 1
}

/// Asserts that the time since `start` is at least `limit`, and at most two margins more.
fn assert_just_past(start: Instant, limit: Duration) {
    assert!((limit..limit + 2 * MARGIN).contains(&start.elapsed()), "{:?}", start.elapsed());
}

#[test]
fn slow_headers_time_out() {
    let (server, start) = (yard(), Instant::now());
    let [late, mut never] = [(); 2].map(|()| connect(&server));
    never.write_all(b"GET / HTTP/1.1\r\n").unwrap();
    sleep(limits::JOIN_TIME - MARGIN);
    ask(&late);
    assert!(is_answered(&late));
    never.read_to_end(&mut Vec::new()).unwrap();
    assert_just_past(start, limits::JOIN_TIME);
}

#[test]
fn a_late_join_times_out() {
    let (server, start) = (yard(), Instant::now());
    let [late, mut never] = [(); 2].map(|()| Client::connect(server.address()));
    sleep(limits::JOIN_TIME - MARGIN);
    assert!(late.join(json!({})).is_ok());
    assert_eq!(never.closing(), (4001, "no_join".into()));
    assert_just_past(start, limits::JOIN_TIME);
}

#[test]
fn a_restart_waits_for_the_minimum_interval() {
    let (server, start) = (yard(), Instant::now());
    let mut eager = Client::playing(&server, "a");
    Client::start([&mut eager]);
    assert_just_past(start, limits::RESTART);
}

#[test]
#[ignore = "it waits for 25 s; .ci/full includes it"]
fn a_large_welcome_gets_time_to_arrive() {
    // This is three and a half times what the slowest download takes between two pings. The first is never missed.
    let server = with_long_welcome(
        7 * limits::SLOWEST_DOWNLOAD * limits::PING.as_secs() as usize / 2 / 2048,
    );
    let start = Instant::now();
    let [mut slow, _never] = ["a", "b"].map(|room| {
        let mut client = Client::connect(server.address());
        client.send(json!({ "do": "join", "protocol": 1, "room": room }));
        client
    });
    sleep((4 * limits::PING).saturating_sub(start.elapsed()));
    slow.welcome = slow.receive().unwrap();
    assert_eq!(slow.ask(json!({ "do": "ready", "on": false })), "accepted");
    eventually(|| metric(&server, r#"closings_total{reason="stalled"}"#) == 1.0);
    assert_just_past(start, 5 * limits::PING);
    assert_eq!(slow.ask(json!({ "do": "ready", "on": false })), "accepted");
}

#[test]
fn a_client_may_miss_one_ping_and_not_two() {
    let (server, start) = (yard(), Instant::now());
    // A client answers pings only as it reads.
    let [mut late, mut never] = ["a", "b"].map(|room| Client::playing(&server, room));
    sleep((3 * limits::PING - MARGIN).saturating_sub(start.elapsed()));
    late.wait_ms(3 * limits::PING.as_millis() as i64 + 500);
    eventually(|| metric(&server, r#"closings_total{reason="stalled"}"#) == 1.0);
    assert_just_past(start, 3 * limits::PING);
    assert_eq!(late.ask(json!({ "do": "stop" })), "accepted");
    assert_eq!(never.closing().1, "stalled");
}

#[test]
fn plain_http_connections_are_limited() {
    let server = yard();
    let mut idle: Vec<_> = (0..limits::HTTP_CONNECTIONS).map(|_| connect(&server)).collect();
    let (last, extra) = (idle.pop().unwrap(), connect(&server));
    ask(&last);
    ask(&extra);
    extra.set_read_timeout(Some(Duration::from_millis(300))).unwrap();
    assert_eq!([&last, &extra].map(is_answered), [true, false]);
    extra.set_read_timeout(Some(TIMEOUT)).unwrap();
    drop(last);
    assert!(is_answered(&extra));
}

#[test]
#[ignore = "it asks for half a minute; .ci/full includes it"]
fn a_plain_http_connection_times_out() {
    let (server, start) = (yard(), Instant::now());
    let socket = connect(&server);
    eventually(|| {
        ask(&socket);
        !is_answered(&socket)
    });
    assert_just_past(start, limits::HTTP_TIME);
}

#[test]
#[ignore = "it waits for a minute; .ci/full includes it"]
fn an_invitation_expires() {
    let (server, _folder) = world();
    let ([mut ash, mut elm], start) =
        (["Ash", "Elm"].map(|name| enter(&server, name)), Instant::now());
    assert_eq!(ash.ask(json!({ "do": "invite", "player": "Elm" })), "accepted");
    elm.until(|elm| elm.party["invitations"] == json!(["Ash"]));
    while elm.party["invitations"] == json!(["Ash"]) {
        // Both must read, or they would be dropped for their unanswered pings.
        [&mut ash, &mut elm].into_iter().for_each(|client| client.wait_ms(100));
        assert!(start.elapsed() < 2 * limits::INVITATION_TIME);
    }
    assert_just_past(start, limits::INVITATION_TIME);
    let accept = json!({ "do": "answer_invite", "player": "Ash", "accept": true });
    assert_eq!(elm.ask(accept), "not_invited");
}

#[test]
#[ignore = "it waits for 20 s; .ci/full includes it"]
fn a_slow_login_hook_times_out() {
    let folder = tempfile::tempdir().unwrap();
    let server = builder(folder.path(), content(MEADOW), |_| ()).on_login(|login| {
        let is_late = login.character_name() == Some("Elm");
        sleep(if is_late { limits::LOGIN_TIME + MARGIN } else { limits::LOGIN_TIME - MARGIN });
        Ok(())
    });
    let server = server.start().unwrap();
    let refusals = ["Ash", "Elm"].map(|name| try_enter(&server, name, json!({})).err());
    assert_eq!(refusals, [None, Some("rejected".into())]);
}
