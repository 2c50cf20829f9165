//! Who may play: the bearers of tokens that a login service has signed.

use std::time::Duration;

use jsonwebtoken::{Algorithm, DecodingKey, DecodingKeyKind, EncodingKey, Header, Validation};
use serde_json::{Map, Value};

/// The fewest bytes in a shared secret: the length of the hash that it keys.
const MIN_SECRET_BYTES: usize = 32;

/// What tokens are checked against. The key decides the algorithm, so a token cannot.
#[derive(Clone)]
pub struct Key {
    decoding: DecodingKey,
    /// Only a shared secret can also sign.
    secret: Option<EncodingKey>,
    validation: Validation,
    user_claim: String,
    room_claim: Option<String>,
}

/// Why a key cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum KeyError {
    /// A secret that could be guessed.
    #[error("a shared secret needs at least {MIN_SECRET_BYTES} bytes; try `openssl rand -hex 32`")]
    Short,
    /// A key in another format, or of another kind.
    #[error(
        "it is neither a secret in plain text nor an RSA, P-256, P-384 or Ed25519 public key in PEM"
    )]
    NotPublic,
    /// Asked to sign with a public key.
    #[error("only a shared secret can sign; tokens for a public key come from your login service")]
    CannotSign,
}

impl Key {
    /// A public key in PEM, or else a shared secret in plain text. Space around either is ignored.
    pub fn new(text: &[u8]) -> Result<Self, KeyError> {
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).trim_ascii();
        let (decoding, secret, algorithms) = match str::from_utf8(text) {
            Ok(pem) if pem.contains("-----BEGIN") && !pem.contains("PRIVATE KEY") => {
                let (key, algorithms) = parse_public_key(text).ok_or(KeyError::NotPublic)?;
                (key, None, algorithms)
            }
            Ok(secret) if !could_be_public(secret) => {
                let keys =
                    DecodingKey::from_secret(text).ok().zip(EncodingKey::from_secret(text).ok());
                let (decoding, encoding) =
                    keys.filter(|_| text.len() >= MIN_SECRET_BYTES).ok_or(KeyError::Short)?;
                (
                    decoding,
                    Some(encoding),
                    vec![Algorithm::HS256, Algorithm::HS384, Algorithm::HS512],
                )
            }
            _ => return Err(KeyError::NotPublic),
        };
        let mut validation = Validation::default();
        (validation.algorithms, validation.validate_nbf) = (algorithms, true);
        Ok(Self { decoding, secret, validation, user_claim: "sub".into(), room_claim: None })
    }

    /// The same, with the user named by this claim rather than by `sub`.
    #[must_use]
    pub fn user_claim(self, claim: &str) -> Self {
        Self { user_claim: claim.into(), ..self }
    }

    /// The same, with a token good only for the room that this claim of it names.
    #[must_use]
    pub fn room_claim(self, claim: &str) -> Self {
        Self { room_claim: Some(claim.into()), ..self }
    }

    /// The same, for tokens with this `aud` alone. Without it, a token that has any is refused.
    #[must_use]
    pub fn audience(mut self, audience: &str) -> Self {
        self.validation.set_audience(&[audience]);
        self.validation.required_spec_claims.insert("aud".into());
        self
    }

    /// The same, for tokens with this `iss` alone.
    #[must_use]
    pub fn issuer(mut self, issuer: &str) -> Self {
        self.validation.set_issuer(&[issuer]);
        self.validation.required_spec_claims.insert("iss".into());
        self
    }

    /// A token that this key accepts for `user`, and if it asks for one for `room`, for tests.
    pub fn sign(&self, user: &str, room: &str, lasts: Duration) -> Result<String, KeyError> {
        let mut claims = Map::new();
        claims.insert(
            "exp".into(),
            jsonwebtoken::get_current_timestamp().saturating_add(lasts.as_secs()).into(),
        );
        claims.insert(self.user_claim.clone(), user.into());
        claims.extend(self.room_claim.clone().map(|claim| (claim, room.into())));
        for (claim, wanted) in [("aud", &self.validation.aud), ("iss", &self.validation.iss)] {
            claims
                .extend(wanted.iter().flatten().map(|value| (claim.into(), value.as_str().into())));
        }
        let secret = self.secret.as_ref().ok_or(KeyError::CannotSign)?;
        jsonwebtoken::encode(&Header::default(), &claims, secret).map_err(|_| KeyError::CannotSign)
    }

    /// The user that a token names, or why it is no good: at all, or for a `room`.
    pub(crate) fn user(&self, token: &str, room: Option<&str>) -> Result<String, String> {
        let token =
            jsonwebtoken::decode::<Map<String, Value>>(token, &self.decoding, &self.validation);
        let claims = token.map_err(|error| error.to_string())?.claims;
        let claim = |name: &String| match claims.get(name) {
            Some(Value::String(text)) if !text.is_empty() => Ok(text.clone()),
            Some(Value::Number(number)) => Ok(number.to_string()),
            _ => Err(format!("it has no claim `{name}`")),
        };
        match self.room_claim.as_ref().zip(room) {
            Some((name, room)) if claim(name)? != room => Err("it is for another room".into()),
            _ => claim(&self.user_claim),
        }
    }

    /// The algorithms that it accepts, for the log.
    pub(crate) fn algorithms(&self) -> String {
        format!("{:?}", self.validation.algorithms)
    }
}

fn parse_public_key(pem: &[u8]) -> Option<(DecodingKey, Vec<Algorithm>)> {
    use Algorithm::*;
    let curve = |key: DecodingKey| match key.kind() {
        DecodingKeyKind::SecretOrDer(point) if point.len() == 65 => Some((key, vec![ES256])),
        DecodingKeyKind::SecretOrDer(point) if point.len() == 97 => Some((key, vec![ES384])),
        _ => None,
    };
    let rsa = DecodingKey::from_rsa_pem(pem)
        .ok()
        .map(|key| (key, vec![RS256, RS384, RS512, PS256, PS384, PS512]));
    rsa.or_else(|| curve(DecodingKey::from_ec_pem(pem).ok()?))
        .or_else(|| Some((DecodingKey::from_ed_pem(pem).ok()?, vec![EdDSA])))
}

/// A public key that was taken for a secret would let anyone sign. So a secret is one line of
/// text, which does not start as a key does in JSON, XML, OpenSSH's form or bare base64.
fn could_be_public(secret: &str) -> bool {
    let starts = ["{", "<", "ssh-", "ecdsa-", "MII", "MIG", "MFkw", "MHYw", "MCow", "LS0tLS1"];
    secret.contains(char::is_control)
        || secret.contains("-----")
        || starts.iter().any(|start| secret.starts_with(start))
}
