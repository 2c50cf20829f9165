//! Tests of a server's life under Agones, against a mock of the sidecar's REST API.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use holdthreat_server::Server;
use serde_json::json;

use crate::client::{Client, YARD, eventually, get, host};

/// The game server's state, and the paths that have been posted to.
type Sidecar = Arc<Mutex<(&'static str, Vec<String>)>>;

/// Starts a sidecar and a server that waits this many seconds for players, and returns once that is ready.
fn start(wait: u64) -> (Server, Sidecar) {
    let (listener, sidecar) = (TcpListener::bind("127.0.0.1:0").unwrap(), Sidecar::default());
    let (port, shared) = (listener.local_addr().unwrap().port(), sidecar.clone());
    std::thread::spawn(move || {
        for (number, stream) in listener.incoming().enumerate() {
            let mut stream = BufReader::new(stream.unwrap());
            let head: Vec<_> = stream
                .by_ref()
                .lines()
                .map(Result::unwrap)
                .take_while(|line| !line.is_empty())
                .collect();
            let (mut known, path) = (shared.lock().unwrap(), head[0].split(' ').nth(1).unwrap());
            if head[0].starts_with("POST ") {
                let mut body = [0; 2];
                stream.read_exact(&mut body).unwrap();
                assert!(
                    &body == b"{}" && head.iter().any(|line| line.ends_with("application/json")),
                    "{head:?}"
                );
                known.1.push(path.into());
            }
            // The sidecar is not up yet when the server first calls.
            let status = if number == 0 { "503 Service Unavailable" } else { "200 OK" };
            known.0 = match path {
                "/ready" if number > 0 => "Ready",
                "/allocate" => "Allocated",
                "/shutdown" => "Shutdown",
                _ => known.0,
            };
            let body = if path == "/gameserver" {
                json!({ "status": { "state": known.0 } })
            } else {
                json!({})
            }
            .to_string();
            write!(
                stream.get_mut(),
                "HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            )
            .ok();
        }
    });
    let short = YARD.replace(r#"time_limit = "1h""#, r#"time_limit = "0.3s""#);
    let server = host(&[("short", &short)], |it| {
        (it.agones, it.agones_wait) = (Some(port), Duration::from_secs(wait))
    });
    eventually(|| sidecar.lock().unwrap().1.len() > 2);
    assert_eq!(sidecar.lock().unwrap().1[..3], ["/ready", "/ready", "/health"]);
    (server, sidecar)
}

#[test]
fn a_server_waits_for_ever_while_ready_and_only_so_long_once_allocated() {
    let (server, sidecar) = start(2);
    eventually(|| sidecar.lock().unwrap().1.len() > 5);
    assert_eq!(get(server.address(), "/readyz", "").0, 200);
    let allocated = Instant::now();
    sidecar.lock().unwrap().0 = "Allocated";
    server.wait();
    assert!(
        allocated.elapsed() >= Duration::from_secs(2) && sidecar.lock().unwrap().0 == "Shutdown"
    );
}

#[test]
fn a_server_allocates_itself_outlasts_its_first_player_and_ends_with_its_match() {
    let (server, sidecar) = start(3600);
    Client::seated(&server, json!({})).unwrap().log_out();
    eventually(|| sidecar.lock().unwrap().0 == "Allocated");
    let calls = sidecar.lock().unwrap().1.len();
    eventually(|| sidecar.lock().unwrap().1.len() > calls + 1);

    let mut mage = Client::playing(&server, "a");
    mage.until(|mage| mage.room["state"] == "timeout");
    mage.log_out();
    server.wait();
    assert_eq!(sidecar.lock().unwrap().0, "Shutdown");
}

#[test]
fn metrics_can_be_kept_off_the_players_port() {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let server = host(&[("yard", YARD)], |settings| settings.metrics_address = Some(address));
    assert_eq!(
        [
            get(server.address(), "/metrics", ""),
            get(address, "/metrics", ""),
            get(address, "/rooms", "")
        ]
        .map(|it| it.0),
        [404, 200, 404]
    );
}
