//! End-to-end tests of `serve` as a process: its log, and where it gets its keys.
#![cfg(unix)]

mod program;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use program::{json, run};

/// A running server, which is killed when this is dropped.
struct Served(Child, String);

impl Served {
    fn start(flags: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_holdthreat"));
        command.args(format!("serve warchief --port 0 {flags}").split_whitespace());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self(child, line.split('/').nth(2).unwrap().into())
    }

    fn get(&self, path: &str, header: &str) -> String {
        let (mut socket, mut answer) = (TcpStream::connect(&self.1).unwrap(), String::new());
        socket
            .write_all(
                format!(
                    "GET {path} HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n{header}\r\n",
                    self.1
                )
                .as_bytes(),
            )
            .unwrap();
        socket.read_to_string(&mut answer).unwrap();
        answer
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

#[test]
fn play_goes_on_when_the_log_is_closed_or_unread() {
    for is_closed in [true, false] {
        let mut server = Served::start("");
        drop(server.0.stderr.take_if(|_| is_closed));
        // Each refused origin is a line of the log, and the pipe and the queue hold fewer than this.
        let lines = (0..20_000)
            .step_by(500)
            .take_while(|_| server.get("/metrics", "").contains("lost_log_lines_total 0\n"));
        lines.for_each(|_| {
            (0..500).for_each(|_| _ = server.get("/rooms", "Origin: http://other.example\r\n"))
        });
        assert!(!server.get("/metrics", "").contains("lost_log_lines_total 0\n"));

        let load = json(&format!("bots --url ws://{}/ws --clients 5 --seconds 1 --json", server.1));
        assert!(
            load["connected"] == 5 && load["dropped"] == 0 && load["commands"].as_u64() > Some(0),
            "{load}"
        );
        assert!(server.get("/healthz", "").ends_with("ok\n"));
        Command::new("kill").arg(server.0.id().to_string()).status().unwrap();
        assert!(server.0.wait().unwrap().success());
    }
}

#[test]
fn keys_come_from_a_url_only_as_a_jwks_document() {
    let jwks = r#"{ "keys": [{ "kty": "OKP", "crv": "Ed25519", "x": "11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo" }] }"#;
    let login = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/keys", login.local_addr().unwrap());
    std::thread::spawn(move || {
        for (body, stream) in
            ["This page has moved, and will be back soon", jwks].into_iter().zip(login.incoming())
        {
            let mut stream = stream.unwrap();
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{body}", body.len())
                .unwrap();
        }
    });
    assert!(run(&format!("serve --jwt-jwks-url {url}")).err.contains("no JWKS document"));
    assert!(
        Served::start(&format!("--jwt-jwks-url {url}"))
            .get("/rooms", "")
            .starts_with("HTTP/1.1 401")
    );
}
