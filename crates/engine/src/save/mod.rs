//! Saving and loading a world, as JSON lines with a checksum.
//!
//! Line 1 has the format version and the checksum. Line 2 has the content's source and its name
//! tables. The remaining lines have the state.

mod codec;
mod dropped;
pub(crate) mod envelope;
mod format;
mod migrate;
mod name_tables;
mod reader;
mod repair;
mod writer;

use std::borrow::Cow;
use std::hash::Hasher;

pub(crate) use dropped::prune_sheet;
pub use dropped::{Dropped, Loss};
pub use envelope::{SaveError, seal};
use name_tables::NameTables;
pub(crate) use name_tables::effects_names;
use reader::Reader;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash64;

use crate::defs::{Definitions, Gambits};
use crate::limits;
use crate::save::codec::{IdMap, ReadError, write_plain};
use crate::state::State;

#[derive(Serialize, Deserialize)]
struct Header<'a> {
    content: Cow<'a, str>,
    names: NameTables,
    added_teams: u32,
}

pub(crate) fn write(defs: &Definitions, state: &State) -> Vec<u8> {
    let (content, names) = (defs.source.as_str().into(), NameTables::of(defs));
    let mut body = Vec::new();
    write_plain(&Header { content, names, added_teams: state.teams.added() }, &mut body);
    body.push(b'\n');
    writer::lines(defs, state, |line| body.extend_from_slice(line));
    seal(&body)
}

/// A hash of the state as it would be saved. Two worlds that would save the same state hash alike.
pub(crate) fn hash(defs: &Definitions, state: &State) -> u64 {
    let mut hash = XxHash64::with_seed(0);
    writer::lines(defs, state, |line| hash.write(line));
    hash.finish()
}

/// A save whose version and checksum have been verified. Loading it needs the content compiler, so
/// games go through `holdthreat::load`.
pub struct Save<'a> {
    header: Header<'a>,
    body: &'a [u8],
}

impl<'a> Save<'a> {
    /// Checks a save's version and checksum.
    pub fn open(save: &'a [u8]) -> Result<Self, SaveError> {
        let body = envelope::SAVE.open(save)?;
        let header = serde_json::from_slice(envelope::lines(body).next().unwrap_or_default());
        let header = header.map_err(|_| damaged(2, "expected the content and its names"))?;
        Ok(Self { header, body })
    }

    /// The source text of the content that the world was saved with.
    pub fn content(&self) -> &str {
        &self.header.content
    }

    /// Reads the state, repairs it, and migrates it if `defs` is not the content that was saved.
    /// Also returns what had to be dropped. `compile` compiles the gambits set on single units.
    pub(crate) fn load(
        &self,
        defs: &Definitions,
        compile: &dyn Fn(&[&str]) -> Option<Gambits>,
    ) -> Result<(State, Vec<Dropped>), SaveError> {
        let (before, now, teams) =
            (&self.header.names, &NameTables::of(defs), self.header.added_teams as usize);
        if teams > self.body.len().min(limits::TEAMS * 3 / 2) {
            return Err(damaged(2, "expected fewer teams"));
        }
        let (tables, dropped) = (before.translations(now), Default::default());
        let mut reader = Reader {
            defs,
            before,
            now,
            names: IdMap { tables, added_teams: teams as u32, compile, unit: None, dropped },
        };
        let lines = envelope::lines(self.body).skip(1);
        // The reader counts from 0, and its first line is line 3 of the file.
        let mut state = reader.state(teams, lines).map_err(|(line, fault)| match fault {
            ReadError::Damaged(how) => damaged(line + 3, &how),
            ReadError::Missing => {
                damaged(line + 3, "it needs something that the content does not have")
            }
        })?;
        repair::repair(defs, &mut state);
        if self.content() != defs.source.as_str() {
            migrate::migrate(&state.context(defs, None), &mut state, before, now);
        }
        Ok((state, reader.names.dropped.into_iter().collect()))
    }
}

/// Builds a [`SaveError::Damaged`]. `how` may quote the file, so it is sanitised and truncated.
fn damaged(line: usize, how: &str) -> SaveError {
    let how: String = how.chars().filter(|c| !c.is_control()).take(200).collect();
    SaveError::Damaged(format!("line {line}: {how}"))
}
