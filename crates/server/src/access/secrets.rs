//! Random tokens, and the digests under which secrets are stored.

use sha2::{Digest, Sha256};

/// 128 random bits, in hex.
pub(crate) fn random_token() -> std::io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| std::io::Error::other(error.to_string()))?;
    Ok(base16ct::lower::encode_string(&bytes))
}

/// The SHA-256 of a secret, in hex.
pub(crate) fn digest(secret: &str) -> String {
    base16ct::lower::encode_string(&Sha256::digest(secret))
}
