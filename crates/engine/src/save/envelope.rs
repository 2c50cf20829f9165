//! The envelope of a save or an exported character: a first line with the format version and a
//! checksum of the rest.

use std::hash::Hasher;

use twox_hash::XxHash64;

/// The version of the saves that this build writes.
pub(super) const FORMAT: u64 = 1;
pub(super) const SAVE: Envelope = Envelope { key: "holdthreat_save", format: FORMAT };

/// A kind of file: the key that its first line starts with, and the version that this build writes.
pub(crate) struct Envelope {
    pub(crate) key: &'static str,
    pub(crate) format: u64,
}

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
    SAVE.seal(body)
}

impl Envelope {
    /// Prefixes `body` with the line that has the version and the checksum.
    pub(crate) fn seal(&self, body: &[u8]) -> Vec<u8> {
        let Self { key, format } = self;
        let first = format!("{{\"{key}\":{format},\"checksum\":\"{:016x}\"}}\n", checksum(body));
        [first.as_bytes(), body].concat()
    }

    /// Verifies a file's version and checksum, and returns its body.
    pub(crate) fn open<'a>(&self, file: &'a [u8]) -> Result<&'a [u8], SaveError> {
        let file = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file);
        if !file.starts_with(format!("{{\"{}\":", self.key).as_bytes()) {
            return Err(SaveError::NotASave);
        }
        let end = file.iter().take(1024).position(|&byte| byte == b'\n');
        let (first, body) = file.split_at(end.ok_or(SaveError::Checksum)? + 1);
        let first: serde_json::Value =
            serde_json::from_slice(first).map_err(|_| SaveError::Checksum)?;
        match first[self.key].as_u64().ok_or(SaveError::Checksum)? {
            0 => Err(SaveError::NotASave),
            later if later > self.format => Err(SaveError::Newer(later)),
            _ if first["checksum"] == format!("{:016x}", checksum(body)) => Ok(body),
            _ => Err(SaveError::Checksum),
        }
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
