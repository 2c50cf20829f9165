//! The first line of a save: its version, and a checksum of the rest.

use std::hash::Hasher;

use serde::Deserialize;
use twox_hash::XxHash64;

/// The version of the saves that this build writes.
pub(super) const FORMAT: u64 = 1;
const START: &[u8] = b"{\"holdthreat_save\":";

/// Why a save cannot be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// It is something else.
    #[error("it is not a holdthreat save")]
    NotASave,
    /// It is of this later format.
    #[error(
        "the save is of format {0}, and this build reads up to format {FORMAT}; use a later holdthreat"
    )]
    Newer(u64),
    /// It has been cut short or changed.
    #[error("the save is damaged: it does not match its checksum, so it was cut short or changed")]
    Checksum,
    /// It matches its checksum, yet is wrong in this way.
    #[error("the save is damaged: {0}")]
    Damaged(String),
    /// The content in it does not compile, for these reasons.
    #[error("the content in the save does not load:\n{0}")]
    Content(String),
}

/// A whole save, around the lines of `body`.
pub fn seal(body: &[u8]) -> Vec<u8> {
    let first = format!("{FORMAT},\"checksum\":\"{:016x}\"}}\n", checksum(body));
    [START, first.as_bytes(), body].concat()
}

/// The body of a save that is whole.
pub(super) fn open(save: &[u8]) -> Result<&[u8], SaveError> {
    #[derive(Deserialize)]
    struct Envelope {
        holdthreat_save: u64,
        #[serde(default)]
        checksum: serde_json::Value,
    }
    let save = save.strip_prefix("\u{feff}".as_bytes()).unwrap_or(save);
    if !save.starts_with(START) {
        return Err(SaveError::NotASave);
    }
    let end = save.iter().take(1024).position(|&byte| byte == b'\n');
    let (first, body) = save.split_at(end.ok_or(SaveError::Checksum)? + 1);
    let envelope: Envelope = serde_json::from_slice(first).map_err(|_| SaveError::Checksum)?;
    match envelope.holdthreat_save {
        0 => Err(SaveError::NotASave),
        later if later > FORMAT => Err(SaveError::Newer(later)),
        _ if envelope.checksum == format!("{:016x}", checksum(body)) => Ok(body),
        _ => Err(SaveError::Checksum),
    }
}

/// The lines of a body, however an editor or git has ended them.
pub(super) fn lines(body: &[u8]) -> impl Iterator<Item = &[u8]> {
    body.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

fn checksum(body: &[u8]) -> u64 {
    let mut hash = XxHash64::with_seed(0);
    lines(body).for_each(|line| hash.write(line));
    hash.finish()
}
