//! Gets the keys that check players' tokens, from a file, a URL or the environment.

use std::io;

use holdthreat_server::Key;

use crate::args::JwtArgs;
use crate::failure::Failure;
use crate::http_client::agent_for;

/// The key that `args` describe, or `None` if they name none, which admits guests.
pub(crate) fn key(args: &JwtArgs) -> Result<Option<Key>, Failure> {
    let options = [
        (&args.jwt_user_claim, Key::user_claim as fn(Key, &str) -> Key),
        (&args.jwt_name_claim, Key::name_claim),
        (&args.jwt_room_claim, Key::room_claim),
        (&args.jwt_audience, Key::audience),
        (&args.jwt_issuer, Key::issuer),
    ];
    let key = match (args.jwt_key_file.clone(), args.jwt_jwks_url.clone(), &args.jwt_key) {
        // A pipe can be read only once.
        (Some(path), ..) if !path.is_file() => {
            parse(&std::fs::read(&path).map_err(|error| Failure::reading(&path, error))?)?
        }
        (Some(path), ..) => refreshed(path.display().to_string(), move || std::fs::read(&path))?,
        (_, Some(url), _) => refreshed(url.clone(), move || fetch_jwks(&url))?,
        (.., Some(text)) => parse(text.as_bytes())?,
        // Options without a key mean that the key was forgotten. Fail, rather than admit guests.
        _ if options.iter().any(|option| option.0.is_some()) => return Err(no_key()),
        _ => return Ok(None),
    };
    Ok(Some(
        options
            .into_iter()
            .fold(key, |key, (value, set)| value.as_deref().into_iter().fold(key, set)),
    ))
}

pub(crate) fn no_key() -> Failure {
    Failure::refused(
        "this needs a key: give --jwt-key-file or --jwt-jwks-url, or set HOLDTHREAT_JWT_KEY",
    )
}

fn parse(text: &[u8]) -> Result<Key, Failure> {
    Key::new(text).map_err(|error| Failure::refused(format!("the JWT key cannot be used: {error}")))
}

/// A key that is read from `source` now, and again while the server runs.
fn refreshed(
    name: String,
    source: impl Fn() -> io::Result<Vec<u8>> + Send + Sync + 'static,
) -> Result<Key, Failure> {
    let text =
        source().map_err(|error| Failure::Refused(format!("cannot read {name}: {error}")))?;
    Ok(parse(&text)?.refreshed_from(source))
}

fn fetch_jwks(url: &str) -> io::Result<Vec<u8>> {
    let text = agent_for(url, 10)
        .get(url)
        .call()
        .and_then(|mut answer| answer.body_mut().read_to_vec())
        .map_err(io::Error::other)?;
    // Any other text could pass for a shared secret, which everyone who can fetch it would know.
    if text.trim_ascii_start().starts_with(b"{") {
        Ok(text)
    } else {
        Err(io::Error::other("the answer is no JWKS document"))
    }
}
