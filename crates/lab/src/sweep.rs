//! Parameter sweeps: a grid of batches over the values of some settings, or over variants.

use holdthreat_content::Encounter;
use serde::Serialize;

use crate::batch::{Batch, Results, Row};
use crate::range;
use crate::recipe::{LabError, Recipe};

/// The most cells in a grid.
const MAX_CELLS: usize = 1024;

/// The name of the axis whose values are variants.
const VARIANT: &str = "variant";

/// Some settings, each with the values to try.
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
    /// The statistics of the cell's fights, compared with the first cell's.
    #[serde(flatten)]
    pub row: Row,
}

impl Sweep {
    /// Parses the axes, each `PATH=FROM..TO:STEP`, `PATH=a,b,c` or `variant=a,b,c`.
    pub fn new(varied: &[String]) -> Result<Self, LabError> {
        let axis = |text: &String| {
            let (path, values) = text
                .split_once('=')
                .ok_or(format!("`{text}` must be PATH=FROM..TO:STEP or PATH=a,b,c"))?;
            Ok(Axis { path: path.trim().into(), values: range::values(values, MAX_CELLS)? })
        };
        let axes =
            varied.iter().map(axis).collect::<Result<Vec<_>, _>>().map_err(LabError::Request)?;
        let twice = axes
            .iter()
            .enumerate()
            .find(|(index, axis)| axes[..*index].iter().any(|it| it.path == axis.path));
        let fault = match (
            twice,
            axes.iter().fold(1, |cells: usize, axis| cells.saturating_mul(axis.values.len())),
        ) {
            _ if axes.is_empty() => "a sweep needs a setting to vary".into(),
            (Some((_, axis)), _) => format!("`{}` is varied twice", axis.path),
            (_, ..=MAX_CELLS) => return Ok(Self(axes)),
            _ => format!("a sweep can have at most {MAX_CELLS} cells"),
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
            let chosen = self.0.iter().map(|axis| &axis.path).zip(values);
            let setting = |(path, value): (&String, String)| format!("{path}={value}");
            let (names, settings): (Vec<_>, Vec<_>) =
                chosen.clone().partition(|it| it.0 == VARIANT);
            let recipe = recipe.with_variants(names.into_iter().map(|it| it.1));
            let content = recipe
                .content(encounter, &settings.into_iter().map(setting).collect::<Vec<_>>())?;
            variants.push((chosen.map(setting).collect::<Vec<_>>().join(", "), content));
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
        if axes.is_empty() {
            return None;
        }
        let cells = combinations(&axes)
            .into_iter()
            .zip(self.summary().variants)
            .map(|(values, row)| Cell { values, row })
            .collect();
        Some(Grid { seed: self.seed, interrupted: self.interrupted, axes, cells })
    }
}
