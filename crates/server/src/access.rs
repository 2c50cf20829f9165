//! Authentication: validates the JWTs that the game's login service signs.

use std::time::Duration;

use jsonwebtoken::{Algorithm, DecodingKey, DecodingKeyKind, EncodingKey, Header, Validation};
use serde_json::{Map, Value};

/// The shortest shared secret allowed, which is the output size of HS256's hash.
const MIN_SECRET_BYTES: usize = 32;

/// The key and rules that validate players' tokens (JWTs). The key's type decides the algorithm, so
/// a token cannot choose a weaker one.
#[doc(alias = "JWT")]
#[derive(Clone)]
pub struct Key {
    decoding: DecodingKey,
    /// The signing key. It is `None` for a public key, which cannot sign.
    secret: Option<EncodingKey>,
    validation: Validation,
    user_claim: String,
    room_claim: Option<String>,
}

/// Why a key cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum KeyError {
    /// The shared secret is short enough to be guessed.
    #[error("a shared secret needs at least {MIN_SECRET_BYTES} bytes; try `openssl rand -hex 32`")]
    Short,
    /// The key has an unsupported format or type.
    #[error(
        "it is neither a secret in plain text nor an RSA, P-256, P-384 or Ed25519 public key in PEM"
    )]
    NotPublic,
    /// A public key was asked to sign a token.
    #[error("only a shared secret can sign; tokens for a public key come from your login service")]
    CannotSign,
}

impl Key {
    /// Parses a public key in PEM, or else a shared secret in plain text. Whitespace around either
    /// is ignored.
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

    /// Reads the user's name from `claim`, in place of `sub`.
    #[must_use]
    pub fn user_claim(self, claim: &str) -> Self {
        Self { user_claim: claim.into(), ..self }
    }

    /// Makes each token valid only for the room that its `claim` names.
    #[must_use]
    pub fn room_claim(self, claim: &str) -> Self {
        Self { room_claim: Some(claim.into()), ..self }
    }

    /// Accepts only tokens with this `aud`. If no audience is set, any token with an `aud` is
    /// refused.
    #[must_use]
    pub fn audience(mut self, audience: &str) -> Self {
        self.validation.set_audience(&[audience]);
        self.validation.required_spec_claims.insert("aud".into());
        self
    }

    /// Accepts only tokens with this `iss`.
    #[must_use]
    pub fn issuer(mut self, issuer: &str) -> Self {
        self.validation.set_issuer(&[issuer]);
        self.validation.required_spec_claims.insert("iss".into());
        self
    }

    /// Signs a token for `user` that this key accepts, for tests. `room` is used only if the key
    /// has a [room claim](Self::room_claim).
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

    /// Validates a token, for `room` if one is given. Returns its user, or the reason for refusing
    /// it.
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

    /// The algorithms that the key accepts, for the log.
    pub(crate) fn algorithms(&self) -> String {
        format!("{:?}", self.validation.algorithms)
    }
}

fn parse_public_key(pem: &[u8]) -> Option<(DecodingKey, Vec<Algorithm>)> {
    use Algorithm::*;
    // The length of an uncompressed point tells P-256 (65 bytes) from P-384 (97 bytes).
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

/// Whether `secret` looks like a public key, which would let anyone sign tokens if it were used as
/// a shared secret. A secret must be one line that does not start like a key in JSON, XML, OpenSSH
/// format or bare base64.
fn could_be_public(secret: &str) -> bool {
    let starts = ["{", "<", "ssh-", "ecdsa-", "MII", "MIG", "MFkw", "MHYw", "MCow", "LS0tLS1"];
    secret.contains(char::is_control)
        || secret.contains("-----")
        || starts.iter().any(|start| secret.starts_with(start))
}
