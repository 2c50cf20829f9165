//! Exports one unit as a character, and imports it into any world, whose content may have been edited.

mod export;
mod fit;
mod format;
mod import;

use std::sync::Arc;

use format::{ENVELOPE, FORMAT, Record};
pub(crate) use import::Arrival;

use crate::content::{Content, Definition};
use crate::defs::{Definitions, Gambits};
use crate::id::TeamId;
use crate::limits;
use crate::save::{Dropped, SaveError};
use crate::space::{Heading, Point};
use crate::state::{State, Unit};

/// A unit that was [exported](crate::World::export), and has been read against some content. Get one
/// from `holdthreat::read_character`, and pass it to [`World::import`](crate::World::import).
#[doc(alias = "login", alias = "PlayerData")]
#[derive(Clone, Debug)]
pub struct Character(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    text: String,
    record: Record,
    /// The content that it was read against, extended by the definitions that it brought along.
    definition: Definition,
    /// The character, and then those of its summons that the content still has.
    units: Vec<fit::FittedUnit>,
    dropped: Vec<Dropped>,
}

/// A request to put a [`Character`] into a world. Pass it to [`World::import`](crate::World::import).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// The character.
    pub character: Character,
    /// The team that it joins.
    pub team: TeamId,
    /// Where it and its summons stand.
    pub at: Point,
    /// The direction that it faces.
    pub facing: Heading,
    /// Its name, in place of the one that it was exported with.
    pub name: Option<String>,
}

impl Import {
    /// Creates a request for `character` to join `team` under its own name, at `at` and facing east.
    pub fn new(character: Character, team: TeamId, at: Point) -> Self {
        Self { character, team, at, facing: Heading::default(), name: None }
    }

    /// Sets the direction that the character faces.
    #[must_use]
    pub fn facing(self, facing: Heading) -> Self {
        Self { facing, ..self }
    }

    /// Gives the character another name.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }
}

/// Why an exported character cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CharacterError {
    /// The data is not an exported character.
    #[error("it is not a holdthreat character")]
    NotACharacter,
    /// The character has this format version, which is newer than this build can read.
    #[error(
        "the character is of format {0}, and this build reads up to format {FORMAT}; use a later holdthreat"
    )]
    Newer(u64),
    /// The character does not match its checksum, so it was truncated or modified.
    #[error(
        "the character is damaged: it does not match its checksum, so it was cut short or changed"
    )]
    Checksum,
    /// The character matches its checksum, but no world could have written it, as the text describes.
    #[error("the character is damaged or forged: {0}")]
    Invalid(String),
    /// The content no longer has the character's kind of unit, which has this name.
    #[error("the content has no kind of unit `{}`", .0.escape_debug())]
    UnknownKind(String),
    /// The character has no signature, or was changed since it was signed, or was signed with another key.
    #[error("the character is forged, or was not signed with this key")]
    Signature,
    /// The character is signed, and its signature has not been checked.
    #[error("the character is signed: verify it with its key first")]
    Unverified,
}

impl Character {
    /// The name that the unit had when it was exported.
    pub fn name(&self) -> &str {
        &self.0.record.name
    }

    /// The name of its kind of unit.
    pub fn kind(&self) -> &str {
        &self.0.record.units[0].kind
    }

    /// What the character loses on being imported, because the content no longer has it.
    pub fn dropped(&self) -> &[Dropped] {
        &self.0.dropped
    }

    /// The text that it was read from.
    #[doc(hidden)]
    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub(crate) fn definition(&self) -> &Definition {
        &self.0.definition
    }

    /// Reads a character. `define` adds a definition that it brings to the content, unless the content
    /// has it or cannot take it, and `compile` compiles its gambits.
    #[doc(hidden)]
    pub fn read(
        bytes: &[u8],
        content: &Content,
        define: &dyn Fn(&Content, &str) -> Option<Content>,
        compile: &dyn Fn(&Content, &[&str]) -> Option<Gambits>,
    ) -> Result<Self, CharacterError> {
        let invalid = |how: &str| {
            CharacterError::Invalid(how.chars().filter(|it| !it.is_control()).take(200).collect())
        };
        if bytes.len() > limits::CHARACTER_BYTES {
            return Err(invalid("it is over the limit of size"));
        }
        let body = ENVELOPE.open(bytes).map_err(|error| match error {
            SaveError::NotASave => CharacterError::NotACharacter,
            SaveError::Newer(format) => CharacterError::Newer(format),
            _ => CharacterError::Checksum,
        })?;
        let text = str::from_utf8(bytes).map_err(|_| invalid("it is not UTF-8"))?.into();
        let record: Record = serde_json::from_slice(body).map_err(|it| invalid(&it.to_string()))?;
        record.check().map_err(invalid)?;
        let extended = record
            .defined
            .iter()
            .fold(content.clone(), |content, text| define(&content, text).unwrap_or(content));
        let (units, dropped) = fit::fit(&extended.0, &record, &|lines| compile(&extended, lines));
        if units.is_empty() {
            return Err(CharacterError::UnknownKind(
                record.units[0].kind.chars().take(200).collect(),
            ));
        }
        let definition = Definition::new(content, extended);
        Ok(Self(Arc::new(Contents { text, record, definition, units, dropped })))
    }

    /// Prefixes a character's JSON with its version and checksum, as tests and fuzzers need to.
    #[doc(hidden)]
    pub fn seal(body: &[u8]) -> Vec<u8> {
        ENVELOPE.seal(body)
    }
}

/// Writes a unit and its summons as two lines of JSON.
pub(crate) fn export(defs: &Definitions, state: &State, unit: &Unit) -> String {
    let body = serde_json::to_string(&export::record(defs, state, unit)).unwrap_or_default() + "\n";
    String::from_utf8(ENVELOPE.seal(body.as_bytes())).unwrap_or_default()
}
