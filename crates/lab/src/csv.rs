//! CSV output: a row for each fight or measure of a batch, each cell of a sweep, or each number of a weighing.

use std::io::{self, Write};

use holdthreat_content::escape_formula;
use holdthreat_engine::Word;

use crate::batch::{FIXED_MEASURES, Fight, Measure, Results, Row, Summary};
use crate::meters::{METERS, RATE_UNIT};
use crate::stats::Interval;
use crate::sweep::Grid;
use crate::weigh::Weights;

/// Writes a row for each fight of a batch.
pub struct FightCsv<W: Write> {
    writer: csv::Writer<W>,
    decimals: Decimals,
    /// For each variant: its name, its heroes' names, and the hero's index for each `deaths`
    /// column.
    rows: Vec<(String, Vec<String>, Vec<Option<usize>>)>,
}

/// How a CSV file writes its numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decimals {
    /// `1.5`, with commas between cells.
    Point,
    /// `1,5`, with semicolons between cells.
    Comma,
}

impl Decimals {
    /// A writer for a table whose text is all among `names`. Excel takes a file for UTF-8 only if it starts with a
    /// byte order mark. Scripts may trip over one, so plain ASCII gets none.
    fn writer<'a, W: Write>(
        self,
        mut out: W,
        names: impl IntoIterator<Item = &'a String>,
    ) -> io::Result<csv::Writer<W>> {
        if names.into_iter().any(|name| !name.is_ascii()) {
            out.write_all("\u{feff}".as_bytes())?;
        }
        Ok(csv::WriterBuilder::new()
            .delimiter(if self == Self::Comma { b';' } else { b',' })
            .from_writer(out))
    }

    fn cell(self, text: String) -> String {
        if self == Self::Comma && text.parse::<f64>().is_ok() {
            text.replace('.', ",")
        } else {
            text
        }
    }

    fn write_table(self, out: impl Write, rows: Vec<Vec<String>>) -> io::Result<()> {
        let mut writer = self.writer(out, rows.iter().flatten())?;
        rows.iter().try_for_each(|row| {
            writer.write_record(row.iter().map(|cell| self.cell(escape_formula(cell))))
        })?;
        writer.flush()
    }
}

/// The cells of an estimate and the ends of its interval.
fn cells(interval: Option<Interval>) -> [String; 3] {
    interval
        .map(|it| [it.mean, it.low, it.high].map(|value| format!("{value:.6}")))
        .unwrap_or_default()
}

fn strings(header: &str) -> Vec<String> {
    header.split(',').map(String::from).collect()
}

impl<W: Write> FightCsv<W> {
    /// Writes the header row. `empty` is the batch's
    /// [`empty_results`](crate::Batch::empty_results).
    pub fn new(empty: &Results, out: W, decimals: Decimals) -> io::Result<Self> {
        // The `outcome` column replaces the first two measures, the win rate and the timeout rate.
        let variants = empty.summary().variants;
        let measures = Row::measures(&variants).split_off(2);
        let (fixed, deaths) = measures.split_at(FIXED_MEASURES.len() - 2);
        let more = ["boss_health", "first_death", "first_death_seconds"].map(String::from);
        let header = ["variant", "seed", "outcome"]
            .map(String::from)
            .into_iter()
            .chain(fixed.iter().map(Measure::to_string))
            .chain(more);
        let names = empty.tallies.iter().flat_map(|tally| tally.heroes.iter().chain([&tally.name]));
        let (mut writer, meters) = (decimals.writer(out, names)?, Row::meters(&variants, false));
        writer.write_record(header.chain(deaths.iter().chain(&meters).map(Measure::to_string)))?;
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
        Ok(Self { writer, decimals, rows: rows.collect() })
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
        let rate = |rate: i64| (rate as f64 / RATE_UNIT).to_string();
        let meters = columns.iter().flat_map(|hero| {
            (0..METERS.len()).map(move |meter| {
                hero.map(|hero| rate(fight.rates[hero][0].1[meter])).unwrap_or_default()
            })
        });
        Ok(self.writer.write_record(
            head.into_iter()
                .chain(fixed)
                .chain([fight.boss_share().to_string(), hero, at])
                .chain(deaths)
                .chain([rate(fight.party_dps())])
                .chain(meters)
                .map(|cell| self.decimals.cell(cell)),
        )?)
    }

    /// Flushes the rows that are still buffered.
    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Grid {
    /// Writes a row for each cell: its values, and every measure with the ends of its interval.
    pub fn write_csv(&self, out: impl Write, decimals: Decimals) -> io::Result<()> {
        let measures = Row::all_measures(self.cells.iter().map(|cell| &cell.row));
        let columns = measures
            .iter()
            .flat_map(|measure| ["", "_low", "_high"].map(|end| format!("{measure}{end}")));
        let header =
            self.axes.iter().map(|axis| axis.path.clone()).chain(["fights".into()]).chain(columns);
        let rows = self.cells.iter().map(|cell| {
            let figures = measures
                .iter()
                .flat_map(|measure| cells(cell.row.figure(measure).map(|figure| figure.value)));
            cell.values
                .iter()
                .cloned()
                .chain([cell.row.fights.to_string()])
                .chain(figures)
                .collect()
        });
        decimals.write_table(out, [header.collect()].into_iter().chain(rows).collect())
    }
}

impl Summary {
    /// Writes a row for each measure of each variant, with its interval and its difference from the baseline.
    #[doc(hidden)]
    pub fn write_csv(&self, out: impl Write, decimals: Decimals) -> io::Result<()> {
        let measures = Row::all_measures(&self.variants);
        let mut rows = vec![strings(
            "variant,measure,mean,low,high,difference,difference_low,difference_high,within_noise",
        )];
        for (row, measure) in
            self.variants.iter().flat_map(|row| measures.iter().map(move |it| (row, it)))
        {
            rows.extend(row.figure(measure).map(|figure| {
                let noise = figure.within_noise.map(|it| it.to_string()).unwrap_or_default();
                [
                    &[row.name.clone(), measure.to_string()][..],
                    &cells(Some(figure.value)),
                    &cells(figure.difference),
                    &[noise],
                ]
                .concat()
            }));
        }
        decimals.write_table(out, rows)
    }
}

impl Weights {
    /// Writes a row for each number.
    pub fn write_csv(&self, out: impl Write, decimals: Decimals) -> io::Result<()> {
        let header = strings(
            "path,value,setting,fights,significant,effect,effect_low,effect_high,per_point,per_point_low,per_point_high",
        );
        let rows = self.weights.iter().map(|it| {
            let head = [
                it.path.clone(),
                it.value.clone().unwrap_or_default(),
                it.setting.clone(),
                it.fights.to_string(),
                it.significant.to_string(),
            ];
            [&head[..], &cells(Some(it.effect)), &cells(it.per_point)].concat()
        });
        decimals.write_table(out, [header].into_iter().chain(rows).collect())
    }
}
