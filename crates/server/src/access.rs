//! Who may play: the bearers of tokens that a login service has signed.

use std::time::Duration;

use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use serde_json::{Map, Value};

/// The fewest bytes in a shared secret: the length of the hash that it keys.
const SECRET_BYTES: usize = 32;

/// What tokens are checked against. The key decides the algorithm, so a token cannot.
#[derive(Clone)]
pub struct Key {
    decoding: DecodingKey,
    /// Only a shared secret can also sign.
    secret: Option<EncodingKey>,
    validation: Validation,
    user_claim: String,
}

/// Why a key cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum KeyError {
    /// A secret that could be guessed.
    #[error("a shared secret needs at least {SECRET_BYTES} bytes; try `openssl rand -hex 32`")]
    Short,
    /// PEM, or another key format, but nothing that checks a signature.
    #[error("it looks like a key, but is no RSA, EC or Ed25519 public key in PEM")]
    NotPublic,
    /// Asked to sign with a public key.
    #[error("only a shared secret can sign; tokens for a public key come from your login service")]
    CannotSign,
}

impl Key {
    /// A public key in PEM, or else a shared secret. Space around either is ignored.
    pub fn new(text: &[u8]) -> Result<Self, KeyError> {
        use Algorithm::*;
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).trim_ascii();
        let has = |words: &str| text.windows(words.len()).any(|window| window == words.as_bytes());
        // A public key that was taken for a secret would let anyone sign.
        let (decoding, secret, algorithms) =
            if has("PRIVATE KEY") || has("\"kty\"") || text.starts_with(b"ssh-") {
                return Err(KeyError::NotPublic);
            } else if has("-----BEGIN") {
                let rsa = DecodingKey::from_rsa_pem(text)
                    .map(|key| (key, None, vec![RS256, RS384, RS512, PS256, PS384, PS512]));
                rsa.or_else(|_| {
                    DecodingKey::from_ec_pem(text).map(|key| (key, None, vec![ES256, ES384]))
                })
                .or_else(|_| DecodingKey::from_ed_pem(text).map(|key| (key, None, vec![EdDSA])))
                .map_err(|_| KeyError::NotPublic)?
            } else if text.len() < SECRET_BYTES {
                return Err(KeyError::Short);
            } else {
                let short = |_| KeyError::Short;
                (
                    DecodingKey::from_secret(text).map_err(short)?,
                    Some(EncodingKey::from_secret(text).map_err(short)?),
                    vec![HS256, HS384, HS512],
                )
            };
        let mut validation = Validation::default();
        (validation.algorithms, validation.validate_nbf) = (algorithms, true);
        Ok(Self { decoding, secret, validation, user_claim: "sub".into() })
    }

    /// The same, with the user named by this claim rather than by `sub`.
    #[must_use]
    pub fn user_claim(self, claim: &str) -> Self {
        Self { user_claim: claim.into(), ..self }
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

    /// A token that this key accepts for `user`, for tests.
    pub fn sign(&self, user: &str, lasts: Duration) -> Result<String, KeyError> {
        let mut claims = Map::new();
        claims.insert(
            "exp".into(),
            jsonwebtoken::get_current_timestamp().saturating_add(lasts.as_secs()).into(),
        );
        claims.insert(self.user_claim.clone(), user.into());
        for (claim, wanted) in [("aud", &self.validation.aud), ("iss", &self.validation.iss)] {
            claims
                .extend(wanted.iter().flatten().map(|value| (claim.into(), value.as_str().into())));
        }
        let secret = self.secret.as_ref().ok_or(KeyError::CannotSign)?;
        jsonwebtoken::encode(&Header::default(), &claims, secret).map_err(|_| KeyError::CannotSign)
    }

    /// The user that a token names, or why it is no good.
    pub(crate) fn user(&self, token: &str) -> Result<String, String> {
        let token =
            jsonwebtoken::decode::<Map<String, Value>>(token, &self.decoding, &self.validation);
        match token.map_err(|error| error.to_string())?.claims.remove(&self.user_claim) {
            Some(Value::String(user)) if !user.is_empty() => Ok(user),
            Some(Value::Number(user)) => Ok(user.to_string()),
            _ => Err(format!("it has no claim `{}`", self.user_claim)),
        }
    }
}
