//! Authentication: validates the JWTs that the game's login service signs.

mod key_set;
mod rotation;
mod secrets;

use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use jsonwebtoken::errors::{Error, ErrorKind};
use jsonwebtoken::{Header, Validation};
pub use key_set::KeyError;
use key_set::KeySet;
use rotation::{CurrentKeys, Source};
pub(crate) use secrets::{digest, random_token};
use serde_json::{Map, Value};

pub(crate) type Claims = Map<String, Value>;

/// The keys and rules that validate players' tokens (JWTs). A key's type decides the algorithm, so
/// a token cannot choose a weaker one.
#[doc(alias = "JWT", alias = "JWKS")]
#[derive(Clone)]
pub struct Key {
    keys: Arc<CurrentKeys>,
    source: Option<Source>,
    validation: Validation,
    user_claim: String,
    name_claim: Option<String>,
    room_claim: Option<String>,
}

// A panic cannot leave a key half changed, as its keys are replaced in one step.
impl UnwindSafe for Key {}
impl RefUnwindSafe for Key {}

/// What a token is shown for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    /// A request over HTTP, which is for no room in particular.
    Http,
    Join(&'a str),
    /// Taking back a seat or a character. Its resume token is the proof, so the login token may have expired.
    Resume,
}

/// Who a valid token says that its bearer is.
pub(crate) struct User {
    pub(crate) id: String,
    /// The name to show to other players.
    pub(crate) name: String,
    /// The only room that the token is for, if the key has a room claim.
    pub(crate) room: Option<String>,
    pub(crate) claims: Claims,
}

impl Key {
    /// Parses public keys, in PEM or as a JWKS document, or else a shared secret in plain text. Whitespace
    /// around any of them is ignored.
    pub fn new(text: &[u8]) -> Result<Self, KeyError> {
        let validation = Validation { validate_nbf: true, ..Validation::default() };
        let keys = CurrentKeys::new(KeySet::parse(text)?).into();
        Ok(Self {
            keys,
            source: None,
            validation,
            user_claim: "sub".into(),
            name_claim: None,
            room_claim: None,
        })
    }

    /// Reads the user's id from `claim`, in place of `sub`. Here and below, `a.b` is a claim within a claim.
    #[must_use]
    pub fn user_claim(self, claim: &str) -> Self {
        Self { user_claim: claim.into(), ..self }
    }

    /// Shows other players this `claim` as a player's name, if the token has it, in place of the user's id.
    #[must_use]
    pub fn name_claim(self, claim: &str) -> Self {
        Self { name_claim: Some(claim.into()), ..self }
    }

    /// Follows a login service that rotates its keys. `source` returns their latest text, and may block. A server
    /// calls it every minute, and when it meets a token that no key fits.
    #[must_use]
    pub fn refreshed_from(
        self,
        source: impl Fn() -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        Self { source: Some(Arc::new(source)), ..self }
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
        let keys = self.keys.get();
        let secret = keys.secret.as_ref().ok_or(KeyError::CannotSign)?;
        jsonwebtoken::encode(&Header::default(), &claims, secret).map_err(|_| KeyError::CannotSign)
    }

    /// Validates a token. Returns its user, or the reason for refusing it.
    pub(crate) async fn user(&self, token: &str, purpose: Purpose<'_>) -> Result<User, String> {
        let mut claims = self.claims(token, purpose);
        if claims.as_ref().is_err_and(|error| *error.kind() == ErrorKind::InvalidSignature) {
            self.refresh().await;
            claims = self.claims(token, purpose);
        }
        let claims = claims.map_err(|error| match error.kind() {
            ErrorKind::ExpiredSignature => "it has expired".into(),
            ErrorKind::InvalidSignature => "it is not signed with this server's key".into(),
            _ => error.to_string(),
        })?;
        let claim = |name: &String| match find_claim(&claims, name) {
            Some(Value::String(text)) if !text.is_empty() => Ok(text.clone()),
            Some(Value::Number(number)) => Ok(number.to_string()),
            _ => Err(format!("it has no claim `{name}`")),
        };
        let room = self.room_claim.as_ref().map(claim);
        if let (Some(allowed), Purpose::Join(room)) = (room.clone(), purpose)
            && allowed? != room
        {
            return Err("it is for another room".into());
        }
        let id = claim(&self.user_claim)?;
        if id.contains(char::is_control) {
            return Err(format!("its claim `{}` has a control character", self.user_claim));
        }
        let name = self.name_claim.as_ref().and_then(|name| claim(name).ok()).unwrap_or(id.clone());
        Ok(User { id, name, room: room.and_then(Result::ok), claims })
    }

    /// The claims of a token, checked with each key that could have signed it.
    fn claims(&self, token: &str, purpose: Purpose) -> Result<Claims, Error> {
        let (Header { kid, alg, .. }, mut validation) =
            (jsonwebtoken::decode_header(token)?, self.validation.clone());
        (validation.algorithms, validation.validate_exp) =
            (vec![alg], !matches!(purpose, Purpose::Resume));
        let keys = self.keys.get();
        let fitting = keys.verifiers.iter().filter(|it| {
            it.algorithms.contains(&alg) && (it.id.is_none() || kid.is_none() || it.id == kid)
        });
        let mut results = fitting
            .map(|it| jsonwebtoken::decode(token, &it.key, &validation).map(|token| token.claims));
        let signed = results.find(|it| {
            !it.as_ref().is_err_and(|error| *error.kind() == ErrorKind::InvalidSignature)
        });
        signed.unwrap_or(Err(ErrorKind::InvalidSignature.into()))
    }

    /// Reads the keys again, if they have a source.
    pub(crate) async fn refresh(&self) {
        if let Some(source) = &self.source {
            self.keys.refresh(source.clone()).await;
        }
    }

    /// The algorithms that each key accepts, for the log.
    pub(crate) fn algorithms(&self) -> String {
        self.keys
            .get()
            .verifiers
            .iter()
            .map(|it| format!("{:?}", it.algorithms))
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// The claim at `path`. A claim's own name can have dots, as one that is a URL does.
pub(crate) fn find_claim<'a>(claims: &'a Claims, path: &str) -> Option<&'a Value> {
    let within = |(dot, _)| find_claim(claims.get(&path[..dot])?.as_object()?, &path[dot + 1..]);
    claims.get(path).or_else(|| path.match_indices('.').find_map(within))
}
