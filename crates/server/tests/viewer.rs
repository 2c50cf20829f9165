//! Tests of the viewer's security checks and limits, over a real socket. The page is tested in a
//! browser.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

use holdthreat_server::{Viewer, ViewerError};

fn start() -> SocketAddr {
    let viewer = Viewer::of_encounter("warchief".as_ref(), &[], &[], 1).unwrap();
    let (send, address) = std::sync::mpsc::channel();
    std::thread::spawn(move || viewer.serve(0, |address| send.send(address).unwrap()));
    address.recv().unwrap()
}

/// Sends a request exactly as written, and returns the status and the whole response.
fn ask(address: SocketAddr, line: &str, headers: &[&str], body: &str) -> (u16, String) {
    let mut socket = TcpStream::connect(address).unwrap();
    let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
    let length = body.len();
    // The server may answer, and hang up, before it has read all of a request that is too large.
    write!(
        socket,
        "{line} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}"
    )
    .ok();
    let mut answer = Vec::new();
    socket.read_to_end(&mut answer).ok();
    let answer = String::from_utf8(answer).unwrap();
    (answer[9..12].parse().unwrap(), answer)
}

const JSON: &str = "Content-Type: application/json";
const FIGHT: &str = r#"{"encounter":"aggro-models","seed":"1"}"#;

#[test]
fn it_listens_on_loopback_and_answers_only_to_loopback_names() {
    let address = start();
    assert!(address.ip().is_loopback());
    for (host, status) in [
        (address.to_string(), 200),
        (format!("localhost:{}", address.port()), 200),
        ("[::1]:9000".into(), 200),
        (format!("rebound.example:{}", address.port()), 403),
        ("localhost.example".into(), 403),
        ("127.0.0.1.example".into(), 403),
    ] {
        for line in ["GET /", "GET /api/catalogue", "GET /web/watch/main.js"] {
            assert_eq!(
                ask(address, line, &[&format!("Host: {host}")], "").0,
                status,
                "{host} {line}"
            );
        }
    }
}

#[test]
fn other_sites_cannot_drive_it() {
    let address = start();
    let (host, own) = (format!("Host: {address}"), format!("Origin: http://{address}"));
    assert_eq!(ask(address, "POST /api/fight", &[&host, &own, JSON], FIGHT).0, 200);
    for from in [
        "Origin: https://other.example",
        "Origin: null",
        "Origin: http://127.0.0.1:1",
        "Sec-Fetch-Site: cross-site",
        "Sec-Fetch-Site: same-site",
    ] {
        for line in ["POST /api/fight", "POST /api/batch", "GET /api/catalogue"] {
            assert_eq!(ask(address, line, &[&host, from, JSON], FIGHT).0, 403, "{from} {line}");
        }
    }
    assert_eq!(ask(address, "POST /api/fight", &[&host, "Content-Type: text/plain"], FIGHT).0, 415);
    assert!(ask(address, "GET /", &[&host], "").1.contains("frame-ancestors 'none'"));
}

#[test]
fn it_serves_no_file_outside_its_own() {
    let (address, folder) = (start(), tempfile::tempdir().unwrap());
    let host = format!("Host: {address}");
    let file = folder.path().join("private.toml");
    std::fs::write(&file, "include = 'warchief'").unwrap();
    let file = file.display().to_string();
    for path in [
        "/Cargo.toml",
        "/web/../Cargo.toml",
        "/web/..%2FCargo.toml",
        "/web/%2e%2e/src/lib.rs",
        "/web/..\\Cargo.toml",
        &format!("/web/{file}"),
    ] {
        assert_eq!(ask(address, &format!("GET {path}"), &[&host], "").0, 404, "{path}");
    }
    let request = serde_json::json!({ "encounter": file, "seed": "1" }).to_string();
    assert!(
        ask(address, "POST /api/fight", &[&host, JSON], &request)
            .1
            .contains("there is no encounter")
    );
}

#[test]
fn a_gambit_cannot_break_out_of_its_setting() {
    let address = start();
    let line = r#"self -> wait"],health=1,x=[""#;
    let request =
        serde_json::json!({ "encounter": "warchief", "seed": "1", "gambits": [["tank", [line]]] });
    let (_, answer) =
        ask(address, "POST /api/fight", &[&format!("Host: {address}"), JSON], &request.to_string());
    assert!(answer.contains(r#""place":{"kind":"tank","line":0"#), "{answer}");
}

#[test]
fn a_request_is_taken_up_to_its_limit() {
    let address = start();
    let host = format!("Host: {address}");
    let status = |more: usize| {
        let body = FIGHT.to_string() + &" ".repeat((256 << 10) + more - FIGHT.len());
        ask(address, "POST /api/fight", &[&host, JSON], &body).0
    };
    assert_eq!([0, 1].map(status), [200, 413]);
}

#[test]
fn a_recording_is_read_up_to_its_limit() {
    let too_large = |more: u64| {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len((200 << 20) + more).unwrap();
        matches!(Viewer::of_recording(file.path()), Err(ViewerError::TooLarge))
    };
    assert_eq!([0, 1].map(too_large), [false, true]);
}
