//! Saves: lines of JSON, under a checksum. The second line has the content and its names, and the
//! rest have the state.

mod catalogue;
mod envelope;
mod format;
mod mending;
mod reading;
mod refitting;
mod writing;

use std::borrow::Cow;
use std::hash::Hasher;

use catalogue::Catalogue;
pub use envelope::{SaveError, seal};
use reading::Reading;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash64;

use crate::defs::{Definitions, Gambits};
use crate::kept::{Dropped, Fault, Translator, write_plain};
use crate::limits;
use crate::realm::Realm;
use crate::state::State;

#[derive(Serialize, Deserialize)]
struct Preface<'a> {
    content: Cow<'a, str>,
    names: Catalogue,
    added_teams: u32,
}

pub(crate) fn write(defs: &Definitions, state: &State) -> Vec<u8> {
    let (content, names) = (defs.source.as_str().into(), Catalogue::of(defs));
    let mut body = Vec::new();
    write_plain(&Preface { content, names, added_teams: state.teams.added() }, &mut body);
    body.push(b'\n');
    writing::lines(defs, state, |line| body.extend_from_slice(line));
    seal(&body)
}

/// A hash of all that a save would say of the state.
pub(crate) fn hash(defs: &Definitions, state: &State) -> u64 {
    let mut hash = XxHash64::with_seed(0);
    writing::lines(defs, state, |line| hash.write(line));
    hash.finish()
}

/// A save that is whole. Loading it needs a compiler, so games go through `holdthreat::load`.
pub struct Save<'a> {
    preface: Preface<'a>,
    body: &'a [u8],
}

impl<'a> Save<'a> {
    /// Checks a save's version and checksum.
    pub fn open(save: &'a [u8]) -> Result<Self, SaveError> {
        let body = envelope::open(save)?;
        let preface = serde_json::from_slice(envelope::lines(body).next().unwrap_or_default());
        let preface = preface.map_err(|_| damaged(2, "expected the content and its names"))?;
        Ok(Self { preface, body })
    }

    /// The source of the content that it was saved with.
    pub fn content(&self) -> &str {
        &self.preface.content
    }

    pub(crate) fn load(
        &self,
        defs: &Definitions,
        compile: &dyn Fn(&[&str]) -> Option<Gambits>,
    ) -> Result<(State, Vec<Dropped>), SaveError> {
        let (before, now, teams) =
            (&self.preface.names, &Catalogue::of(defs), self.preface.added_teams as usize);
        if teams > self.body.len().min(2 * limits::TEAMS) {
            return Err(damaged(2, "expected fewer teams"));
        }
        let (tables, dropped) = (before.translations(now), Default::default());
        let mut reading = Reading {
            defs,
            before,
            now,
            names: Translator { tables, compile, unit: None, dropped },
        };
        let lines = envelope::lines(self.body).skip(1);
        let mut state = reading.state(teams, lines).map_err(|(line, fault)| match fault {
            Fault::Damaged(how) => damaged(line + 3, &how),
            Fault::Missing => {
                damaged(line + 3, "it needs something that the content does not have")
            }
        })?;
        mending::mend(defs, &mut state);
        if self.content() != defs.source {
            refitting::refit(&Realm::new(defs, None, state.units.hosted), &mut state, before, now);
        }
        Ok((state, reading.names.dropped.into_iter().collect()))
    }
}

fn damaged(line: usize, how: &str) -> SaveError {
    let how: String = how.chars().filter(|c| !c.is_control()).take(200).collect();
    SaveError::Damaged(format!("line {line}: {how}"))
}
