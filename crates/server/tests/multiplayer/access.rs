//! Tests of access control: keys, tokens, origins and refused joins.

use std::net::TcpStream;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use holdthreat_content::Encounter;
use holdthreat_server::{Key, KeyError, ServeError, Server, Settings};
use jsonwebtoken::{Algorithm, EncodingKey, Header, encode, get_current_timestamp};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, client::IntoClientRequest};

use crate::client::{Client, YARD, eventually, get, host, yard};

const SECRET: &[u8] = b"a secret for tests, of 32 bytes or more";

#[test]
fn an_address_beyond_loopback_needs_a_key_or_public_guests() {
    // An address that is reserved for documentation, so that nothing is ever bound.
    let start = |name: &str, change: &dyn Fn(&mut Settings)| {
        let mut settings = Settings::default();
        settings.address = "192.0.2.1:0".parse().unwrap();
        change(&mut settings);
        Server::start(
            &[(name.into(), Encounter::bundled(name).unwrap().content().clone())],
            settings,
        )
        .err()
        .unwrap()
    };
    assert!(matches!(start("warchief", &|_| ()), ServeError::Unguarded(_)));
    assert!(matches!(start("warchief", &|it| it.public_guests = true), ServeError::Listen(..)));
    assert!(matches!(
        start("warchief", &|it| it.key = Key::new(SECRET).ok()),
        ServeError::Listen(..)
    ));
    assert!(matches!(start("clash", &|it| it.public_guests = true), ServeError::NoSeats(_)));
    assert!(Key::new(&SECRET[2..34]).is_ok());
    assert!(matches!(Key::new(&SECRET[2..33]), Err(KeyError::Short)));
    let der = [[0x30, 0x2a, 0x30, 5, 6, 3, 0x2b, 0x65, 0x70, 3, 0x21, 0].as_slice(), &[b'a'; 32]]
        .concat();
    for public in [&der[..], b"MCowBQYDK2VwAyEAO2onvM62pC1io6jQKm8Nc2UyFXcd4kOmOsBIoYtZ2ik="] {
        assert!(matches!(Key::new(public), Err(KeyError::NotPublic)));
    }
    assert!(matches!(
        Key::new(b"-----BEGIN PUBLIC KEY-----\nthis is not one at all\n-----END PUBLIC KEY-----"),
        Err(KeyError::NotPublic)
    ));
}

#[test]
fn only_a_valid_token_gets_a_seat() {
    let key = Key::new(SECRET).unwrap().user_claim("uid").audience("game");
    let server = host(&[("yard", YARD)], |settings| settings.key = Some(key.clone()));
    let (later, earlier) = (get_current_timestamp() + 600, get_current_timestamp() - 600);
    let sign = |secret: &[u8], claims| {
        encode(&Header::default(), &claims, &EncodingKey::from_secret(secret).unwrap()).unwrap()
    };
    let good = sign(SECRET, json!({ "uid": 7, "aud": "game", "exp": later }));
    // The header of this token says `"alg":"none"`.
    let unsigned = format!("eyJhbGciOiJub25lIn0.{}.", good.split('.').nth(1).unwrap());
    for token in [
        json!(null),
        json!(unsigned),
        json!(sign(
            b"another secret, which is as long as ours",
            json!({ "uid": 7, "aud": "game", "exp": later })
        )),
        json!(sign(SECRET, json!({ "uid": 7, "aud": "game", "exp": earlier }))),
        json!(sign(SECRET, json!({ "uid": 7, "aud": "game" }))),
        json!(sign(SECRET, json!({ "uid": 7, "aud": "forum", "exp": later }))),
        json!(sign(SECRET, json!({ "uid": 7, "exp": later }))),
        json!(sign(SECRET, json!({ "sub": "7", "aud": "game", "exp": later }))),
    ] {
        assert_eq!(
            Client::seated(&server, json!({ "token": token })).err().unwrap(),
            "unauthorised",
            "{token}"
        );
    }
    let player = Client::seated(&server, json!({ "token": good, "name": "someone else" })).unwrap();
    assert_eq!(player.room["seats"][0]["player"], "7");
    let thief = json!({ "token": key.sign("8", "a", Duration::from_secs(60)).unwrap(), "resume": player.welcome["resume"] });
    assert_eq!(Client::seated(&server, thief).err().unwrap(), "bad_resume");
    assert_eq!(get(server.address(), "/rooms", "").0, 401);
    assert_eq!(
        get(server.address(), "/rooms", &format!("Authorization: Bearer {good}\r\n")).0,
        200
    );
}

#[test]
fn a_public_key_checks_tokens_and_is_never_taken_for_a_secret() {
    // The Ed25519 key whose seed is 32 zero bytes.
    let private = [
        [0x30, 0x2e, 2, 1, 0, 0x30, 5, 6, 3, 0x2b, 0x65, 0x70, 4, 0x22, 4, 0x20].as_slice(),
        &[0; 32],
    ]
    .concat();
    let public = b"-----BEGIN PUBLIC KEY-----\nMCowBQYDK2VwAyEAO2onvM62pC1io6jQKm8Nc2UyFXcd4kOmOsBIoYtZ2ik=\n-----END PUBLIC KEY-----";
    let server = host(&[("yard", YARD)], |settings| settings.key = Some(Key::new(public).unwrap()));
    let claims = json!({ "sub": "a", "exp": get_current_timestamp() + 600 });
    let forged =
        encode(&Header::default(), &claims, &EncodingKey::from_secret(public).unwrap()).unwrap();
    assert_eq!(Client::seated(&server, json!({ "token": forged })).err().unwrap(), "unauthorised");
    let real = encode(&Header::new(Algorithm::EdDSA), &claims, &EncodingKey::from_ed_der(&private))
        .unwrap();
    assert!(Client::seated(&server, json!({ "token": real })).is_ok());
}

#[test]
fn only_its_own_page_and_listed_origins_may_connect() {
    let server = host(&[("yard", YARD)], |settings| {
        settings.origins = vec!["https://game.example:443/".into()]
    });
    let own = server.address().to_string();
    for (name, origin, welcome) in [
        (own.as_str(), format!("http://{own}").as_str(), true),
        (&own, "https://game.example", true),
        (&own, "http://game.example", false),
        (&own, "https://game.example.other.example", false),
        (&own, "null", false),
        ("rebound.example", "http://rebound.example", false),
    ] {
        let mut request = format!("ws://{name}/ws").into_client_request().unwrap();
        request.headers_mut().insert("origin", origin.parse().unwrap());
        assert_eq!(
            tungstenite::client(request, TcpStream::connect(server.address()).unwrap()).is_ok(),
            welcome,
            "{origin}"
        );
    }
}

#[test]
fn a_bad_join_is_refused_by_name() {
    let server = host(&[("yard", YARD), ("other", YARD)], |settings| {
        (settings.max_rooms, settings.max_connections) = (2, 50)
    });
    let _seated =
        ["a", "a", "a", "b"].map(|room| Client::seated(&server, json!({ "room": room })).unwrap());
    for (join, refusal) in [
        (json!({ "protocol": 2 }), "protocol"),
        (json!({ "do": "stop" }), "join_first"),
        (json!({ "room": 5 }), "malformed"),
        (json!({ "room": "../a" }), "bad_name"),
        (json!({ "room": "r".repeat(129) }), "bad_name"),
        (json!({ "name": "a\nb" }), "bad_name"),
        (json!({ "room": "r".repeat(32) }), "too_many_rooms"),
        (json!({}), "room_full"),
        (json!({ "room": "b", "seat": "dummy" }), "unknown_seat"),
        (json!({ "room": "b", "encounter": "other" }), "other_encounter"),
    ] {
        assert_eq!(Client::seated(&server, join).err().unwrap(), refusal);
    }
    assert_eq!(
        Client::seated(&yard(), json!({ "encounter": "none" })).err().unwrap(),
        "unknown_encounter"
    );
}

#[test]
fn connections_are_limited_and_one_that_never_joins_is_closed() {
    let server = host(&[("yard", YARD)], |settings| settings.max_connections = 1);
    let mut silent = Client::connect(server.address());
    assert_eq!(Client::connect(server.address()).closing(), (1013, "full".into()));
    assert_eq!(silent.closing(), (4001, "no_join".into()));
}

#[test]
fn a_token_can_be_held_to_one_room() {
    let key = Key::new(SECRET).unwrap().room_claim("match");
    let server = host(&[("yard", YARD)], |settings| settings.key = Some(key.clone()));
    let join = |key: &Key, room| {
        Client::seated(
            &server,
            json!({ "token": key.sign("u", room, Duration::from_secs(60)).unwrap() }),
        )
        .err()
    };
    assert_eq!(
        [join(&key, "a"), join(&key, "b"), join(&Key::new(SECRET).unwrap(), "a")],
        [None, Some("unauthorised".into()), Some("unauthorised".into())]
    );
}

/// The signing key, the JWK and the PEM of one of the Ed25519 keys that RFC 8032 has for tests.
fn test_key(id: &str) -> (EncodingKey, Value, String) {
    let (seed, x) = match id {
        "old" => (
            "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
            "11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo",
        ),
        _ => (
            "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb",
            "PUAXw-hDiVqStwqnTRt-vJyYLM8uxJaMwM1V8Sr0Zgw",
        ),
    };
    let der = format!("302e020100300506032b657004220420{seed}");
    let der: Vec<_> = (0..der.len())
        .step_by(2)
        .map(|at| u8::from_str_radix(&der[at..at + 2], 16).unwrap())
        .collect();
    let pem = format!(
        "-----BEGIN PUBLIC KEY-----\nMCowBQYDK2VwAyEA{}=\n-----END PUBLIC KEY-----\n",
        x.replace('_', "/").replace('-', "+")
    );
    (
        EncodingKey::from_ed_der(&der),
        json!({ "kty": "OKP", "crv": "Ed25519", "kid": id, "x": x }),
        pem,
    )
}

/// Whether a token that the key `signer` has signed, and that names the key `kid`, is accepted.
fn accepts(server: &Server, signer: &str, kid: &str) -> bool {
    let mut header = Header::new(Algorithm::EdDSA);
    header.kid = Some(kid.into());
    let token = encode(
        &header,
        &json!({ "sub": "a", "exp": get_current_timestamp() + 600 }),
        &test_key(signer).0,
    );
    get(server.address(), "/rooms", &format!("authorization: bearer {}\r\n", token.unwrap())).0
        == 200
}

#[test]
fn every_pem_of_a_file_counts() {
    let pems = format!("{}# The next key\n{}", test_key("old").2, test_key("new").2);
    let server = host(&[("yard", YARD)], |settings| settings.key = Key::new(pems.as_bytes()).ok());
    assert!(accepts(&server, "old", "any") && accepts(&server, "new", "any"));
    assert!(
        Key::new(
            format!("{pems}-----BEGIN PUBLIC KEY-----\nbroken\n-----END PUBLIC KEY-----")
                .as_bytes()
        )
        .is_err()
    );
}

#[test]
fn rotated_keys_are_followed_and_a_broken_source_changes_nothing() {
    let jwks =
        |id| json!({ "keys": [{ "kty": "oct", "k": "c2VjcmV0" }, test_key(id).1] }).to_string();
    let (published, reads) = (Arc::new(Mutex::new(jwks("old"))), Arc::new(AtomicU32::new(0)));
    let source = {
        let (published, reads) = (published.clone(), reads.clone());
        move || {
            let text = published.lock().unwrap().clone();
            reads.fetch_add(1, SeqCst);
            Ok(text.into())
        }
    };
    let key = Key::new(jwks("old").as_bytes()).unwrap().refreshed_from(source);
    let server = host(&[("yard", YARD)], |settings| settings.key = Some(key));
    assert!(accepts(&server, "old", "old") && reads.load(SeqCst) == 0);
    *published.lock().unwrap() = jwks("new");
    assert!(accepts(&server, "new", "new"));
    assert!(
        !accepts(&server, "old", "old")
            && !accepts(&server, "old", "new")
            && !accepts(&server, "new", "old")
    );

    *published.lock().unwrap() = "The service is down for maintenance; please try later".into();
    let before = reads.load(SeqCst);
    eventually(|| !accepts(&server, "old", "old") && reads.load(SeqCst) > before);
    assert!(accepts(&server, "new", "new"));
}

#[test]
fn a_match_token_names_its_player_and_still_resumes_once_it_has_expired() {
    let saved_by_powershell = format!("\u{feff}{}\r\n", str::from_utf8(SECRET).unwrap());
    let key = Key::new(
        &saved_by_powershell.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    )
    .unwrap();
    let key = key
        .user_claim("uid")
        .name_claim("https://game.example/profile.name")
        .room_claim("vrs.match");
    let server = host(&[("yard", YARD)], |settings| settings.key = Some(key));
    let room = "0b5ad21e-6c1f-4f0e-9a57-3c2d1e0f9a8b.node1";
    let join = |secret: &[u8], expires: u64, resume: &Value| {
        let claims = json!({ "uid": 7, "https://game.example/profile": { "name": "shown" }, "vrs": { "match": room }, "exp": expires });
        let token = encode(&Header::default(), &claims, &EncodingKey::from_secret(secret).unwrap())
            .unwrap();
        Client::seated(&server, json!({ "room": room, "token": token, "resume": resume }))
    };
    let (later, earlier) = (get_current_timestamp() + 60, get_current_timestamp() - 600);
    let player = join(SECRET, later, &Value::Null).unwrap();
    assert_eq!(player.room["seats"][0]["player"], "shown");
    let resume = &player.welcome["resume"];
    let refusals = [
        join(SECRET, earlier, &json!("")),
        join(SECRET, earlier, &json!("guess")),
        join(&[b'x'; 32], earlier, resume),
    ];
    assert_eq!(
        refusals.map(|it| it.err().unwrap()),
        ["unauthorised", "bad_resume", "unauthorised"]
    );
    assert!(join(SECRET, earlier, resume).is_ok());
}
