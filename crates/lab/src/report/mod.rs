//! HTML reports: one page with inline SVG plots. All text goes through `maud`, which escapes it.

mod answer;
mod batch;
mod charts;
mod figures;
mod sweep;
mod variant;
mod weights;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

use crate::batch::{Measure, Results};
use crate::weigh::Weights;

/// The script of the copy buttons. The page's security policy names it by its hash, and lets no other run.
const SCRIPT: &str = include_str!("copy.js");

impl Results {
    /// Renders a self-contained HTML report. A batch's report shows much more if its [details were
    /// collected](crate::Batch::count_details).
    #[doc(hidden)]
    pub fn html(&self) -> String {
        self.html_for(None)
    }

    /// Like [`html`](Self::html). The report of a sweep starts with the `chosen` measure.
    #[doc(hidden)]
    pub fn html_for(&self, chosen: Option<&Measure>) -> String {
        let grid = self.grid();
        let body = html! {
            p.note {
                @if !self.about.is_empty() { (self.about.trim_end_matches('.')) ". " }
                (self.fights()) " fights of each " (if grid.is_some() { "cell" } else { "variant" }) ", on the same seeds from " (self.seed)
                ". Ranges are 95% intervals."
                @if self.interrupted { strong { " It was stopped before its end." } }
            }
            @match &grid {
                Some(grid) => (sweep::page(grid, chosen)),
                None => (batch::page(self)),
            }
        };
        page(&self.recipe.title(), body)
    }
}

impl Weights {
    /// Renders the tornado chart as a self-contained HTML page.
    pub fn html(&self, title: &str) -> String {
        page(title, weights::page(self))
    }
}

fn page(title: &str, body: Markup) -> String {
    // A browser hashes the script with Unix line endings, whichever the checkout has.
    let hash = STANDARD.encode(Sha256::digest(SCRIPT.replace('\r', "")));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(format!("default-src 'none'; script-src 'sha256-{hash}'; style-src 'unsafe-inline'; img-src data:"));
                link rel="icon" href="data:,";
                title { (title) " · holdthreat" }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                h1 { (title) }
                (body)
                script type="module" { (PreEscaped(SCRIPT)) }
            }
        }
    };
    page.into_string()
}
