//! Compares two versions of an encounter: what differs in the content, and what that does to the fights.

use holdthreat_content::Change;
use serde::Serialize;

use crate::batch::{Measure, Row, Summary};
use crate::stats::Interval;

/// The most rows in a table of the Markdown summary.
const MOST_ROWS: usize = 25;
/// A change is slight below this fraction of its measure, or for a meter below this one of the party's damage.
const SLIGHT: (f64, f64) = (0.02, 0.002);
/// The most characters of one value in it.
const LONGEST_VALUE: usize = 80;

/// The batch of two versions, with the differences in their content.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// The batch. Its first row is the old version, and its second the new.
    #[serde(flatten)]
    pub summary: Summary,
    /// The values that differ.
    pub changes: Vec<Change>,
}

/// One measure in both versions.
#[derive(Clone, Debug)]
pub struct Shift {
    /// The measure.
    pub measure: Measure,
    /// Its mean in the old version, and in the new.
    pub means: [f64; 2],
    /// The paired difference. Its interval holds together with those of all the other measures.
    pub difference: Interval,
    /// Whether that interval leaves out 0.
    pub is_beyond_noise: bool,
}

impl Shift {
    /// The measure, its two means and its difference, as the cells of a table.
    pub fn cells(&self) -> Vec<String> {
        let Self { measure, means, difference, .. } = self;
        let [mean, low, high] =
            [difference.mean, difference.low, difference.high].map(|it| measure.show_change(it));
        let change = if self.is_beyond_noise {
            format!("{mean} ({low} to {high})")
        } else {
            "within noise".into()
        };
        vec![measure.to_string(), measure.show(means[0]), measure.show(means[1]), change]
    }
}

impl Comparison {
    /// The win rate, the length and the party's damage, then each other measure that moved beyond noise and not just
    /// slightly. The largest changes of meters come first among those.
    pub fn shifts(&self) -> Vec<Shift> {
        let [old, new] = &self.summary.variants[..] else { return Vec::new() };
        let measures = Row::all_measures([old, new]);
        let shift = |measure: &Measure| {
            let figure = new.figure(measure)?;
            let difference = figure.difference?.among(measures.len(), new.fights);
            let (means, is_beyond_noise) = (
                [old.figure(measure)?.value.mean, figure.value.mean],
                new.fights > 1 && difference.excludes_zero(),
            );
            Some(Shift { measure: measure.clone(), means, difference, is_beyond_noise })
        };
        let is_main = |it: &Shift| {
            it.measure == Measure::PartyDps
                || ([Measure::WinRate, Measure::Seconds].contains(&it.measure)
                    && !(old.is_uneventful() && new.is_uneventful()))
        };
        let (main, mut others): (Vec<_>, Vec<_>) =
            measures.iter().filter_map(shift).partition(is_main);
        let party_dps = old.party_dps.map_or(0.0, |it| it.value.mean);
        let is_notable = |it: &Shift| {
            let (size, meter) = (it.difference.mean.abs(), it.measure.meter());
            // Threat that only follows damage or healing says nothing new.
            let has_moved = |measure| shift(&measure).is_some_and(|it| it.is_beyond_noise);
            let follows = matches!(&it.measure, Measure::Tps(of) if has_moved(Measure::Dps(of.clone())) || has_moved(Measure::Hps(of.clone())));
            size >= SLIGHT.0 * it.means[0]
                && (meter.is_none() || size >= SLIGHT.1 * party_dps)
                && !follows
        };
        others.retain(|it| it.is_beyond_noise && is_notable(it));
        let size = |it: &Shift| it.measure.meter().map_or(0.0, |_| it.difference.mean.abs());
        others.sort_by(|a, b| size(b).total_cmp(&size(a)));
        [main, others].concat()
    }

    /// One sentence that says how many values differ, and whether the fights do.
    pub fn headline(&self) -> String {
        let values = match self.changes.len() {
            0 => "No value differs".into(),
            1 => "1 value differs".into(),
            count => format!("{count} values differ"),
        };
        let (meters, whole): (Vec<_>, Vec<_>) = self
            .shifts()
            .into_iter()
            .filter(|it| it.is_beyond_noise)
            .partition(|it| it.measure.meter().is_some());
        let told =
            whole.iter().take(1).chain(meters.first()).map(|Shift { measure, means, .. }| {
                format!(
                    "{measure} goes from {} to {}",
                    measure.show(means[0]),
                    measure.show(means[1])
                )
            });
        format!(
            "{values}, and {}.",
            told.reduce(|a, b| format!("{a}, while {b}"))
                .unwrap_or("no measure moves beyond noise".into())
        )
    }

    /// The path and the two values of each change, as the cells of a table.
    pub fn change_cells(&self) -> Vec<Vec<String>> {
        let shown = |value: &Option<String>| match value {
            Some(text) if text.chars().count() > LONGEST_VALUE => {
                text.chars().take(LONGEST_VALUE).chain(['…']).collect()
            }
            _ => value.clone().unwrap_or("not set".into()),
        };
        self.changes
            .iter()
            .map(|it| vec![it.path.clone(), shown(&it.from), shown(&it.to)])
            .collect()
    }

    /// How the figures were made.
    pub fn method(&self) -> String {
        let (fights, seed) =
            (self.summary.variants.first().map_or(0, |row| row.fights), self.summary.seed);
        format!(
            "{fights} fights of each, on the same seeds from {seed}. The 95% intervals allow for the number of measures. Slight changes are left out."
        )
    }

    /// A summary for a pull request. Long tables are cut short.
    pub fn markdown(&self) -> String {
        let names: Vec<_> = self.summary.variants.iter().map(|row| code(&row.name)).collect();
        let changes =
            self.change_cells().into_iter().map(|cells| cells.iter().map(|it| code(it)).collect());
        let shifts = self.shifts().into_iter().map(|shift| {
            let mut cells = shift.cells();
            cells[0] = code(&cells[0]);
            cells[3] =
                if shift.is_beyond_noise { format!("**{}**", cells[3]) } else { cells[3].clone() };
            cells
        });
        // The headline can name a hero, so only its plain characters are kept as they are.
        let headline: String = self
            .headline()
            .chars()
            .flat_map(|c| ["\\`*_[]<>#@&!~".contains(c).then_some('\\'), Some(c)])
            .flatten()
            .collect();
        let parts = [
            format!("### {}", names.join(" → ")),
            headline,
            table("| Value | Before | After |\n|---|---|---|", changes.collect()),
            table("| Measure | Before | After | Change |\n|---|--:|--:|---|", shifts.collect()),
            format!("<sub>{}</sub>", self.method()),
        ];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
    }
}

fn table(header: &str, rows: Vec<Vec<String>>) -> String {
    let lines: String =
        rows.iter().take(MOST_ROWS).map(|cells| format!("\n| {} |", cells.join(" | "))).collect();
    match rows.len() {
        0 => String::new(),
        1..=MOST_ROWS => format!("{header}{lines}"),
        count => format!("{header}{lines}\n\nAnd {} more.", count - MOST_ROWS),
    }
}

/// Text as a code span that is safe in a table, whatever it holds.
fn code(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, pad) =
        ("`".repeat(longest_run + 1), if longest_run > 0 || text.is_empty() { " " } else { "" });
    format!("{fence}{pad}{}{pad}{fence}", holdthreat_content::printable(text).replace('|', "\\|"))
}
