//! Shards: splits a batch or a sweep into parts that can run on any machine, and merges their
//! files.

use std::ops::Range;

use holdthreat_engine::RULES_REVISION;
use holdthreat_replay::digest::Digest;
use serde::{Deserialize, Serialize};

use crate::batch::{Batch, Results};

/// The version of the shard file format.
const FORMAT: u64 = 1;

/// One part of a batch or a sweep, with its results.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shard {
    index: u32,
    job: Job,
    results: Results,
}

/// What all the shards of one job have in common.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Job {
    shards: u32,
    fights: u64,
    rules: u32,
    /// A digest of every variant's name and content.
    content: String,
}

/// The first line of a shard file. The second line is the [`Shard`].
#[derive(Serialize, Deserialize)]
struct Header {
    /// The file's format version.
    holdthreat_shard: u64,
    /// A checksum of the second line.
    #[serde(default)]
    check: String,
}

/// Why shard files could not be merged.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MergeError {
    /// The named file is not a shard.
    #[error("{0} is not a shard")]
    NotAShard(String),
    /// The named file has a newer format than this release can read.
    #[error("{0} is of a later format; use a later holdthreat")]
    Newer(String),
    /// The named file is truncated or altered.
    #[error("{0} is damaged; play that shard again")]
    Damaged(String),
    /// The two named files come from different jobs. The last field says how they differ.
    #[error("{0} and {1} are not of one job: they differ in {2}")]
    DifferentJobs(String, String, &'static str),
    /// The two named files are both the shard with this number.
    #[error("{0} and {1} are both shard {2}")]
    Duplicate(String, String, u32),
    /// Some shards are missing. The fields list their numbers, and give the job's shard count.
    #[error("of {1} shards, these are missing: {0}")]
    Missing(String, u32),
}

fn digest(parts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut digest = Digest::default();
    for part in parts {
        digest.add(part.as_ref().as_bytes());
        digest.add(b"\0");
    }
    digest.to_string()
}

/// The numbers of the fights that shard `index` plays. Shards count from 1.
fn fight_range(fights: u64, index: u32, shards: u32) -> Range<u64> {
    let edge = |index: u32| (u128::from(fights) * u128::from(index) / u128::from(shards)) as u64;
    edge(index - 1)..edge(index)
}

impl Shard {
    /// Plays shard `index` of `shards`, counted from 1, by calling `play` on that part of `batch`.
    /// Returns `None` if `index` is out of range, or if the run was interrupted.
    pub fn play<E>(
        batch: &Batch,
        index: u32,
        shards: u32,
        play: impl FnOnce(&Batch) -> Result<Results, E>,
    ) -> Result<Option<Self>, E> {
        if !(1..=shards).contains(&index) {
            return Ok(None);
        }
        // Each source is joined only for the moment, as the cells of a sweep share most of theirs.
        let sources = batch
            .variants
            .iter()
            .map(|(name, content)| [name.clone(), content.definitions().source.to_string()]);
        let content = digest(sources.flatten());
        let (job, mut part) =
            (Job { shards, fights: batch.seeds(), rules: RULES_REVISION, content }, batch.clone());
        part.fights = fight_range(job.fights, index, shards);
        Ok(Some(Self { index, job, results: play(&part)? }).filter(Self::is_complete))
    }

    /// The contents of the shard's file.
    pub fn text(&self) -> String {
        let body = serde_json::to_string(self).unwrap_or_default();
        format!(
            "{}\n{body}\n",
            serde_json::json!(Header { holdthreat_shard: FORMAT, check: digest([body.as_str()]) })
        )
    }

    /// Merges shard files, each given as its name and contents, into the results of the whole job.
    pub fn merge<'a>(
        files: impl IntoIterator<Item = (&'a str, String)>,
    ) -> Result<Results, MergeError> {
        let (mut merged, mut seen) = (None::<(&str, Self)>, std::collections::BTreeMap::new());
        for (name, text) in files {
            let shard = Self::read(name, &text)?;
            if let Some((first, merged)) = &merged
                && let Some(what) = merged.difference(&shard)
            {
                return Err(MergeError::DifferentJobs(first.to_string(), name.into(), what));
            } else if let Some(other) = seen.insert(shard.index, name) {
                return Err(MergeError::Duplicate(other.into(), name.into(), shard.index));
            }
            match &mut merged {
                Some((_, merged)) => merged.results.merge(&shard.results.tallies),
                None => merged = Some((name, shard)),
            }
        }
        let (_, merged) = merged.ok_or(MergeError::Missing("all".into(), 0))?;
        let missing: Vec<_> = (1..=merged.job.shards)
            .filter(|index| !seen.contains_key(index))
            .take(20)
            .map(|index| index.to_string())
            .collect();
        if missing.is_empty() {
            Ok(merged.results)
        } else {
            Err(MergeError::Missing(missing.join(", "), merged.job.shards))
        }
    }

    fn read(name: &str, text: &str) -> Result<Self, MergeError> {
        let (header, body) =
            text.trim_start_matches('\u{feff}').split_once('\n').unwrap_or((text, ""));
        let header: Header =
            serde_json::from_str(header).map_err(|_| MergeError::NotAShard(name.into()))?;
        if header.holdthreat_shard > FORMAT {
            return Err(MergeError::Newer(name.into()));
        }
        let shard =
            serde_json::from_str(body).ok().filter(|_| header.check == digest([body.trim()]));
        shard.filter(Self::is_complete).ok_or_else(|| MergeError::Damaged(name.into()))
    }

    /// Whether the shard is well formed, and holds every fight of its range.
    fn is_complete(&self) -> bool {
        let Self { index, job, results } = self;
        let cells =
            results.axes.iter().try_fold(1usize, |cells, axis| cells.checked_mul(axis.1.len()));
        (1..=job.shards).contains(index)
            && !results.tallies.is_empty()
            && (results.axes.is_empty() || cells == Some(results.tallies.len()))
            && results.tallies.iter().all(|tally| {
                let Range { start, end } = fight_range(job.fights, *index, job.shards);
                tally.is_valid() && tally.fights() == end - start
            })
    }

    /// The first way in which the two shards' jobs differ, in words for an error message.
    fn difference(&self, other: &Self) -> Option<&'static str> {
        let (a, b) = (&self.job, &other.job);
        let differences = [
            (a.rules != b.rules, "the revision of the rules"),
            (a.content != b.content, "their content, variants or settings"),
            (self.results.seed != other.results.seed, "the first seed"),
            (a.fights != b.fights, "the number of fights"),
            (a.shards != b.shards, "the number of shards"),
        ];
        differences.into_iter().find(|difference| difference.0).map(|difference| difference.1)
    }
}
