//! The encounters that the viewer offers: the one that was opened, with hot reload, and the bundled
//! ones.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use holdthreat_content::{BASELINE, Encounter, Errors, bundled};
use serde_json::{Value, json};

pub(super) struct Catalog {
    path: PathBuf,
    /// What the page calls the opened encounter.
    name: String,
    settings: Vec<String>,
    /// The encounter, seed and variants that the page starts on.
    start: Value,
    opened: Mutex<Opened>,
    others: Vec<(&'static str, Arc<Encounter>)>,
}

/// The last version of the opened encounter that loaded.
struct Opened {
    encounter: Arc<Encounter>,
    /// The modification time and size of each of the encounter's files.
    file_versions: Vec<Option<(SystemTime, u64)>>,
    /// Goes up with each successful reload, so that the page can tell that the encounter changed.
    revision: u64,
    /// The error from the latest reload, if it failed.
    error: Option<String>,
}

impl Catalog {
    pub(super) fn open(
        path: &Path,
        variants: &[String],
        settings: &[String],
        seed: u64,
    ) -> Result<Self, Errors> {
        let (encounter, name) = (Encounter::open(path)?, path.display().to_string());
        encounter.with_typed(variants, settings)?;
        let variants = variants.iter().flat_map(|names| names.split('+')).map(str::trim);
        let variants: Vec<_> = variants.filter(|name| *name != BASELINE).collect();
        let others = bundled::names().filter(|other| *other != name);
        let others = others.map(|other| Ok((other, Arc::new(Encounter::bundled(other)?))));
        Ok(Self {
            path: path.into(),
            settings: settings.into(),
            start: json!({ "encounter": name, "seed": seed.to_string(), "variants": variants }),
            // Start with no stamps, so that the first poll catches a save made since the read
            // above.
            opened: Mutex::new(Opened {
                encounter: encounter.into(),
                file_versions: Vec::new(),
                revision: 0,
                error: None,
            }),
            others: others.collect::<Result<_, Errors>>()?,
            name,
        })
    }

    /// Looks up an encounter by name, with its `--set` overrides. The name is never used as a path,
    /// so the page cannot open other files.
    pub(super) fn get(&self, name: &str) -> Option<(Arc<Encounter>, &[String])> {
        if name == self.name {
            let opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
            return Some((opened.encounter.clone(), &self.settings));
        }
        self.others.iter().find(|other| other.0 == name).map(|other| (other.1.clone(), &[][..]))
    }

    /// Reloads the opened encounter if its files changed, and lists every encounter for the page.
    pub(super) fn catalogue(&self) -> Value {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        self.reload(&mut opened);
        let others = self.others.iter().map(|(name, encounter)| entry(name, encounter));
        let encounters: Vec<_> =
            [entry(&self.name, &opened.encounter)].into_iter().chain(others).collect();
        json!({ "encounters": encounters, "start": self.start, "revision": opened.revision, "error": opened.error })
    }

    fn reload(&self, opened: &mut Opened) {
        let stamp = |(name, _): (&str, &str)| {
            let file = std::fs::metadata(name).ok()?;
            Some((file.modified().ok()?, file.len()))
        };
        let file_versions: Vec<_> = opened.encounter.files().map(stamp).collect();
        // After an error, always reload: the fix may be in a file that has no stamp yet.
        if file_versions == opened.file_versions && opened.error.is_none() {
            return;
        }
        opened.file_versions = file_versions;
        let loaded = Encounter::open(&self.path)
            .and_then(|new| new.with_typed(&[], &self.settings).map(|_| new))
            .map_err(|errors| errors.to_string())
            .and_then(reject_empty_file);
        opened.error = loaded.as_ref().err().cloned();
        if let Some(new) = loaded.ok().filter(|new| !new.files().eq(opened.encounter.files())) {
            (opened.encounter, opened.revision) = (new.into(), opened.revision + 1);
        }
    }
}

/// Rejects an empty file. Editors truncate a file just before they write it, and that state must
/// not replace the last good version.
fn reject_empty_file(encounter: Encounter) -> Result<Encounter, String> {
    let emptied = encounter.files().next().filter(|(_, text)| text.is_empty());
    emptied.map(|(name, _)| format!("{name} is empty")).map_or(Ok(encounter), Err)
}

fn entry(name: &str, encounter: &Encounter) -> Value {
    let variants = encounter.variants().iter().map(|variant| {
        json!({ "name": variant.name(), "about": variant.about(), "combination": variant.is_combination() })
    });
    json!({ "name": name, "variants": variants.collect::<Vec<_>>() })
}
