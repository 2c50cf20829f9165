//! Reads exported characters, and signs them for storage that the game does not trust.

use hmac::{Hmac, KeyInit, Mac};
use holdthreat_engine::{Character, CharacterError, Content};
use sha2::Sha256;

use crate::definitions::carried_over;
use crate::encounter::compile_gambits;

/// The text around the signature, which is a line of its own before the character.
const SIGNATURE: [&str; 2] = ["{\"hmac_sha256\":\"", "\"}\n"];

/// Reads an [exported](holdthreat_engine::World::export) character against the content of the world
/// that is to [import](holdthreat_engine::World::import) it. Everything is matched by name, so the
/// content may have been edited since.
///
/// ```
/// use holdthreat_content::{Encounter, read_character};
/// use holdthreat_engine::{Import, Point, Setup, World};
///
/// let content = Encounter::bundled("warchief")?.content().clone();
/// let world = World::new(&content, 1);
/// let text = world.export(world.find("mage").ok_or("no mage")?)?;
///
/// let mut other = World::with(&content, Setup::new(2).empty());
/// let character = read_character(&text, other.content())?;
/// assert!(character.dropped().is_empty());
/// other.import(Import::new(character, content.party(), Point::new(0.0, 0.0)))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_character(
    exported: impl AsRef<[u8]>,
    content: &Content,
) -> Result<Character, CharacterError> {
    if exported.as_ref().starts_with(SIGNATURE[0].as_bytes()) {
        return Err(CharacterError::Unverified);
    }
    let compile =
        |content: &Content, lines: &[&str]| compile_gambits(content, lines.iter().copied()).ok();
    Character::read(exported.as_ref(), content, &carried_over, &compile)
}

/// Signs an exported character with a secret `key`, such as 32 random bytes. Do so if players can
/// reach the place where it is stored: its own checksum stops accidents, but anyone can recompute that.
pub fn sign_character(exported: &str, key: &[u8]) -> String {
    let signature =
        mac(exported, key).map(|mac| base16ct::lower::encode_string(&mac.finalize().into_bytes()));
    [SIGNATURE[0], &signature.unwrap_or_default(), SIGNATURE[1], exported].concat()
}

/// Checks the signature of a [signed](sign_character) character, and returns the text for
/// [`read_character`].
pub fn verify_character<'a>(signed: &'a str, key: &[u8]) -> Result<&'a str, CharacterError> {
    let verified = || {
        let (signature, exported) = signed.strip_prefix(SIGNATURE[0])?.split_once(SIGNATURE[1])?;
        mac(exported, key)?.verify_slice(&base16ct::lower::decode_vec(signature).ok()?).ok()?;
        Some(exported)
    };
    verified().ok_or(CharacterError::Signature)
}

fn mac(text: &str, key: &[u8]) -> Option<Hmac<Sha256>> {
    Some(Hmac::new_from_slice(key).ok()?.chain_update(text))
}
