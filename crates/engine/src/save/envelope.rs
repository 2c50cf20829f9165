//! The envelope of a save: a first line with the format version and a checksum of the rest.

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
    /// The data is not a holdthreat save.
    #[error("it is not a holdthreat save")]
    NotASave,
    /// The save has this format version, which is newer than this build can read.
    #[error(
        "the save is of format {0}, and this build reads up to format {FORMAT}; use a later holdthreat"
    )]
    Newer(u64),
    /// The save does not match its checksum, so it was truncated or modified.
    #[error("the save is damaged: it does not match its checksum, so it was cut short or changed")]
    Checksum,
    /// The save matches its checksum, but is malformed as the text describes.
    #[error("the save is damaged: {0}")]
    Damaged(String),
    /// The content in the save does not compile, for the reasons given.
    #[error("the content in the save does not load:\n{0}")]
    Content(String),
}

/// Makes a complete save by prefixing `body` with the line that has the version and the checksum.
pub fn seal(body: &[u8]) -> Vec<u8> {
    let first = format!("{FORMAT},\"checksum\":\"{:016x}\"}}\n", checksum(body));
    [START, first.as_bytes(), body].concat()
}

/// Verifies a save's version and checksum, and returns its body.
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

/// The non-empty lines of a body, trimmed, so that an editor or git may change the line endings.
pub(super) fn lines(body: &[u8]) -> impl Iterator<Item = &[u8]> {
    body.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

fn checksum(body: &[u8]) -> u64 {
    let mut hash = XxHash64::with_seed(0);
    lines(body).for_each(|line| hash.write(line));
    hash.finish()
}
