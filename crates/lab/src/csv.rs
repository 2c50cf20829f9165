//! CSV output: a row for each fight of a batch, or for each cell of a sweep.

use std::io::{self, Write};

use holdthreat_engine::Word;

use crate::batch::{FIXED_MEASURES, Fight, Measure, Results, Row};
use crate::sweep::Grid;

/// Writes a row for each fight of a batch.
pub struct FightCsv<W: Write> {
    writer: csv::Writer<W>,
    /// For each variant: its name, its heroes' names, and the hero's index for each `deaths`
    /// column.
    rows: Vec<(String, Vec<String>, Vec<Option<usize>>)>,
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula (CSV injection).
fn escape_formula(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        || text.starts_with(['\t', '\r']);
    if is_formula && !text.parse::<f64>().is_ok_and(f64::is_finite) {
        format!("'{text}")
    } else {
        text.into()
    }
}

impl<W: Write> FightCsv<W> {
    /// Writes the header row. `empty` is the batch's
    /// [`empty_results`](crate::Batch::empty_results).
    pub fn new(empty: &Results, out: W) -> io::Result<Self> {
        // The `outcome` column replaces the first two measures, the win rate and the timeout rate.
        let measures = Row::measures(&empty.summary().variants).split_off(2);
        let (fixed, deaths) = measures.split_at(FIXED_MEASURES.len() - 2);
        let more = ["boss_health", "first_death", "first_death_seconds"].map(String::from);
        let header = ["variant", "seed", "outcome"]
            .map(String::from)
            .into_iter()
            .chain(fixed.iter().map(Measure::to_string))
            .chain(more);
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(header.chain(deaths.iter().map(Measure::to_string)))?;
        let rows = empty.tallies.iter().map(|tally| {
            let column = |death: &Measure| {
                tally.heroes.iter().position(|hero| *death == Measure::Deaths(hero.clone()))
            };
            (
                escape_formula(&tally.name),
                tally.heroes.iter().map(|hero| escape_formula(hero)).collect(),
                deaths.iter().map(column).collect(),
            )
        });
        Ok(Self { writer, rows: rows.collect() })
    }

    /// Writes the row of one fight, which must be from the batch given to [`new`](Self::new).
    pub fn write(&mut self, fight: &Fight) -> io::Result<()> {
        let wrong_batch = || io::Error::other("the fight is of another batch");
        let (name, heroes, columns) = self
            .rows
            .get(fight.row)
            .filter(|row| FIXED_MEASURES.len() + row.1.len() == fight.values.len())
            .ok_or_else(wrong_batch)?;
        let head = [name.clone(), fight.seed.to_string(), fight.outcome.name().into()];
        let fixed = FIXED_MEASURES
            .iter()
            .zip(&fight.values)
            .skip(2)
            .map(|(fixed, &value)| (value as f64 / fixed.3 as f64).to_string());
        let (hero, at) = fight
            .first_death
            .map(|(hero, at)| (heroes[hero].clone(), (at as f64 / 1000.0).to_string()))
            .unwrap_or_default();
        let deaths = columns.iter().map(|hero| {
            hero.map(|hero| fight.values[FIXED_MEASURES.len() + hero].to_string())
                .unwrap_or_default()
        });
        Ok(self.writer.write_record(
            head.into_iter()
                .chain(fixed)
                .chain([fight.boss_share().to_string(), hero, at])
                .chain(deaths),
        )?)
    }

    /// Flushes the rows that are still buffered.
    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Grid {
    /// Writes a row for each cell: its values, and every measure with the ends of its interval.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let (measures, mut writer) =
            (Row::measures(self.cells.iter().map(|cell| &cell.row)), csv::Writer::from_writer(out));
        let columns = measures
            .iter()
            .flat_map(|measure| ["", "_low", "_high"].map(|end| format!("{measure}{end}")));
        writer.write_record(
            self.axes
                .iter()
                .map(|axis| escape_formula(&axis.path))
                .chain(["fights".into()])
                .chain(columns),
        )?;
        for cell in &self.cells {
            let figures =
                measures.iter().map(|measure| cell.row.figure(measure).map(|figure| figure.value));
            let figures = figures.flat_map(|it| {
                it.map(|it| [it.mean, it.low, it.high].map(|value| format!("{value:.6}")))
                    .unwrap_or_default()
            });
            writer.write_record(
                cell.values
                    .iter()
                    .map(|value| escape_formula(value))
                    .chain([cell.row.fights.to_string()])
                    .chain(figures),
            )?;
        }
        writer.flush()
    }
}
