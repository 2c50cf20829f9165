//! Parameter sweeps: a grid of batches over the values of one or two settings.

use holdthreat_content::Encounter;
use serde::Serialize;

use crate::batch::{Batch, Results, Row};
use crate::range;
use crate::recipe::{LabError, Recipe};

/// The most cells in a grid.
const MAX_CELLS: usize = 1024;

/// One or two settings, each with the values to try.
#[derive(Clone, Debug)]
pub struct Sweep(Vec<Axis>);

/// A setting and its values.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Axis {
    /// The setting's path, such as `units.warchief.health`.
    pub path: String,
    /// The values to try, as they would be typed.
    pub values: Vec<String>,
}

/// The results of a sweep.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Grid {
    /// The seed of each cell's first fight.
    pub seed: u64,
    /// Whether the sweep was interrupted before its last fight.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub interrupted: bool,
    /// The settings that were varied.
    pub axes: Vec<Axis>,
    /// Every combination, with the last setting changing fastest.
    pub cells: Vec<Cell>,
}

/// One combination of values, and its results.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Cell {
    /// The value of each setting, in the order of the axes.
    pub values: Vec<String>,
    /// The statistics of the cell's fights.
    #[serde(flatten)]
    pub row: Row,
}

impl Sweep {
    /// Parses one or two axes, each `PATH=FROM..TO:STEP` or `PATH=a,b,c`.
    pub fn new(varied: &[String]) -> Result<Self, LabError> {
        let axis = |text: &String| {
            let (path, values) = text
                .split_once('=')
                .ok_or(format!("`{text}` must be PATH=FROM..TO:STEP or PATH=a,b,c"))?;
            Ok(Axis { path: path.trim().into(), values: range::values(values, MAX_CELLS)? })
        };
        let axes =
            varied.iter().map(axis).collect::<Result<Vec<_>, _>>().map_err(LabError::Request)?;
        let fault = match &axes[..] {
            [a, b] if a.path == b.path => format!("`{}` is varied twice", a.path),
            [a, b] if a.values.len() * b.values.len() > MAX_CELLS => {
                format!("a sweep can have at most {MAX_CELLS} cells")
            }
            [_] | [_, _] => return Ok(Self(axes)),
            _ => "a sweep varies one or two settings".into(),
        };
        Err(LabError::Request(fault))
    }

    /// Builds the batch that plays `fights` fights of every cell, all on the same seeds.
    pub fn batch(
        &self,
        encounter: &Encounter,
        recipe: &Recipe,
        fights: u64,
        seed: u64,
    ) -> Result<Batch, LabError> {
        let mut variants = Vec::new();
        for values in combinations(&self.0) {
            let settings: Vec<_> = self
                .0
                .iter()
                .zip(values)
                .map(|(axis, value)| format!("{}={value}", axis.path))
                .collect();
            variants.push((settings.join(", "), recipe.content(encounter, &settings)?));
        }
        let mut batch = Batch::new(&variants[0].0, variants[0].1.clone(), fights, seed);
        (batch.variants, batch.recipe) = (variants, recipe.clone());
        batch.axes = self.0.iter().map(|axis| (axis.path.clone(), axis.values.clone())).collect();
        Ok(batch)
    }
}

fn combinations(axes: &[Axis]) -> Vec<Vec<String>> {
    axes.iter().fold(vec![Vec::new()], |all, axis| {
        all.iter()
            .flat_map(|before| {
                axis.values.iter().map(|value| [&before[..], std::slice::from_ref(value)].concat())
            })
            .collect()
    })
}

impl Results {
    /// The results as a grid of cells, or `None` if they are not from a sweep.
    #[doc(hidden)]
    pub fn grid(&self) -> Option<Grid> {
        let axes: Vec<_> = self
            .axes
            .iter()
            .map(|(path, values)| Axis { path: path.clone(), values: values.clone() })
            .collect();
        let cells = combinations(&axes)
            .into_iter()
            .zip(&self.tallies)
            .map(|(values, tally)| Cell { values, row: tally.row(false) })
            .collect();
        (!axes.is_empty()).then_some(Grid {
            seed: self.seed,
            interrupted: self.interrupted,
            axes,
            cells,
        })
    }
}
