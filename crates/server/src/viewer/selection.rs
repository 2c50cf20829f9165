//! The fight that the viewer's page asks for, and the errors that it can get back.

use holdthreat_content::{Error, Errors, quote};
use holdthreat_engine::{Content, KindId};
use serde::{Deserialize, Serialize};

use super::catalog::Catalog;

/// An encounter, a seed, the variants that are switched on, and the gambits that have been edited.
#[derive(Deserialize)]
pub(super) struct Selection {
    pub(super) encounter: String,
    seed: String,
    #[serde(default)]
    variants: Vec<String>,
    /// The name of each edited kind of unit, with its new gambit lines.
    #[serde(default)]
    gambits: Vec<(String, Vec<String>)>,
}

/// An error in a selection, for the page to show.
#[derive(Serialize)]
pub(super) struct Problem {
    message: String,
    help: Option<String>,
    /// The kind of unit whose edited gambits cause the error, if any do.
    edit: Option<String>,
    /// The location of the error, if it is in an edited gambit.
    place: Option<GambitSpan>,
}

/// A range of characters in a gambit. Lines and characters count from 0.
#[derive(Serialize)]
struct GambitSpan {
    kind: String,
    line: usize,
    from: usize,
    to: usize,
}

impl Problem {
    pub(super) fn plain(message: impl ToString) -> Vec<Self> {
        vec![Self { message: message.to_string(), help: None, edit: None, place: None }]
    }
}

impl Selection {
    pub(super) fn seed(&self) -> Result<u64, Vec<Problem>> {
        let problem =
            |_| Problem::plain(format!("a seed is a whole number from 0 to {}", u64::MAX));
        self.seed.trim().parse().map_err(problem)
    }

    /// The same encounter and seed, with no variants and no edited gambits.
    pub(super) fn baseline(&self) -> Self {
        Self {
            encounter: self.encounter.clone(),
            seed: self.seed.clone(),
            variants: Vec::new(),
            gambits: Vec::new(),
        }
    }

    pub(super) fn content(&self, catalog: &Catalog) -> Result<Content, Vec<Problem>> {
        let unknown = || Problem::plain(format!("there is no encounter `{}` here", self.encounter));
        let (encounter, settings) = catalog.get(&self.encounter).ok_or_else(unknown)?;
        let mut settings = settings.to_vec();
        let mut content = encounter
            .with_typed(&self.variants, &settings)
            .map_err(|errors| problems(&errors, None))?;
        // Apply one edit at a time, so that any error belongs to the latest.
        for (kind, lines) in &self.gambits {
            if content.find::<KindId>(kind).is_none() {
                let message =
                    format!("there is no unit `{kind}` any more, so revert its edited gambits");
                return Err(vec![Problem {
                    message,
                    help: None,
                    edit: Some(kind.clone()),
                    place: None,
                }]);
            }
            let lines: String = lines.iter().map(|line| format!("\n{},", quote(line))).collect();
            settings.push(format!("units={{{}={{gambits=[{lines}\n]}}}}", quote(&path_step(kind))));
            content = encounter
                .with_typed(&self.variants, &settings)
                .map_err(|errors| problems(&errors, Some(kind)))?;
        }
        Ok(content)
    }
}

/// Quotes a name as one segment of a setting's path, so that dots in it do not split it.
fn path_step(name: &str) -> String {
    if name.contains('\'') { format!("\"{name}\"") } else { format!("'{name}'") }
}

fn problems(errors: &Errors, edited: Option<&str>) -> Vec<Problem> {
    let place = |error: &Error| {
        // In the generated setting, the gambits start on line 2, each after an opening quote.
        let (_, line) = error.place().filter(|place| place.0 == "setting")?;
        let from = error.column()?.saturating_sub(2);
        Some(GambitSpan {
            kind: edited?.into(),
            line: line.checked_sub(2)?,
            from,
            to: from + error.text()?.chars().count(),
        })
    };
    let problem = |error: &Error| Problem {
        message: error.message().into(),
        help: error.help().map(String::from),
        edit: edited.map(String::from),
        place: place(error),
    };
    errors.iter().map(problem).collect()
}
