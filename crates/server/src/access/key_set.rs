//! Reads the keys that check tokens: a shared secret, public keys in PEM, or a JWKS document.

use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{Algorithm, DecodingKey, DecodingKeyKind, EncodingKey};
use serde_json::Value;

/// The shortest shared secret allowed, which is the output size of HS256's hash.
const MIN_SECRET_BYTES: usize = 32;
const RSA: [Algorithm; 6] = {
    use Algorithm::*;
    [RS256, RS384, RS512, PS256, PS384, PS512]
};

/// Why a key cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum KeyError {
    /// The shared secret is short enough to be guessed.
    #[error("a shared secret needs at least {MIN_SECRET_BYTES} bytes; try `openssl rand -hex 32`")]
    Short,
    /// The key has an unsupported format or type.
    #[error(
        "it is neither a secret in plain text nor an RSA, P-256, P-384 or Ed25519 public key, in PEM or JWKS"
    )]
    NotPublic,
    /// A public key was asked to sign a token.
    #[error("only a shared secret can sign; tokens for a public key come from your login service")]
    CannotSign,
}

/// One key. Its type decides the algorithms, so a token cannot choose a weaker one.
pub(super) struct Verifier {
    /// The `kid` of a key from a JWKS document.
    pub(super) id: Option<String>,
    pub(super) key: DecodingKey,
    pub(super) algorithms: Vec<Algorithm>,
}

/// One shared secret, or one or more public keys.
pub(super) struct KeySet {
    pub(super) verifiers: Vec<Verifier>,
    /// The signing key. It is `None` for public keys, which cannot sign.
    pub(super) secret: Option<EncodingKey>,
}

impl KeySet {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, KeyError> {
        // A byte order mark overrides this encoding, and PowerShell saves UTF-16 with one.
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
        let verifiers = match text.trim_ascii() {
            text if is_damaged || text.contains("PRIVATE KEY") => None,
            text if text.starts_with('{') => from_jwks(text),
            text if text.contains("-----BEGIN") => text
                .split("-----BEGIN")
                .skip(1)
                .map(|rest| from_pem(format!("-----BEGIN{rest}").as_bytes()))
                .collect(),
            text if could_be_public(text) => None,
            secret => return Self::from_secret(secret.as_bytes()),
        };
        verifiers
            .filter(|all| !all.is_empty())
            .map(|verifiers| Self { verifiers, secret: None })
            .ok_or(KeyError::NotPublic)
    }

    fn from_secret(secret: &[u8]) -> Result<Self, KeyError> {
        let keys = DecodingKey::from_secret(secret).ok().zip(EncodingKey::from_secret(secret).ok());
        let (key, signing) =
            keys.filter(|_| secret.len() >= MIN_SECRET_BYTES).ok_or(KeyError::Short)?;
        let algorithms = vec![Algorithm::HS256, Algorithm::HS384, Algorithm::HS512];
        Ok(Self { verifiers: vec![Verifier { id: None, key, algorithms }], secret: Some(signing) })
    }
}

/// The public signing keys of a JWKS document. Keys for encryption, and those of other types, are passed over.
fn from_jwks(text: &str) -> Option<Vec<Verifier>> {
    let verifier = |json: &Value| {
        let mut algorithms = match (json["kty"].as_str()?, json["crv"].as_str()) {
            ("RSA", _) => RSA.into(),
            ("EC", Some("P-256")) => vec![Algorithm::ES256],
            ("EC", Some("P-384")) => vec![Algorithm::ES384],
            ("OKP", Some("Ed25519")) => vec![Algorithm::EdDSA],
            _ => return None,
        };
        algorithms.retain(|it| {
            json["alg"]
                .as_str()
                .is_none_or(|stated| stated.parse().is_ok_and(|stated: Algorithm| stated == *it))
        });
        let key = DecodingKey::from_jwk(&serde_json::from_value::<Jwk>(json.clone()).ok()?).ok()?;
        let id = json["kid"].as_str().map(String::from);
        (json["use"] != "enc" && !algorithms.is_empty()).then_some(Verifier { id, key, algorithms })
    };
    Some(
        serde_json::from_str::<Value>(text).ok()?["keys"]
            .as_array()?
            .iter()
            .filter_map(verifier)
            .collect(),
    )
}

fn from_pem(pem: &[u8]) -> Option<Verifier> {
    // The length of an uncompressed point tells P-256 (65 bytes) from P-384 (97 bytes).
    let curve = |key: DecodingKey| match key.kind() {
        DecodingKeyKind::SecretOrDer(point) if point.len() == 65 => {
            Some((key, vec![Algorithm::ES256]))
        }
        DecodingKeyKind::SecretOrDer(point) if point.len() == 97 => {
            Some((key, vec![Algorithm::ES384]))
        }
        _ => None,
    };
    let rsa = DecodingKey::from_rsa_pem(pem).ok().map(|key| (key, RSA.into()));
    let (key, algorithms) = rsa
        .or_else(|| curve(DecodingKey::from_ec_pem(pem).ok()?))
        .or_else(|| Some((DecodingKey::from_ed_pem(pem).ok()?, vec![Algorithm::EdDSA])))?;
    Some(Verifier { id: None, key, algorithms })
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
