//! HTML reports: one page with inline SVG plots and no script. All text goes through `maud`, which
//! escapes it.

mod batch;
mod charts;
mod sweep;
mod variant;

use maud::{DOCTYPE, PreEscaped, html};

use crate::batch::Results;

impl Results {
    /// Renders a self-contained HTML report. A batch's report shows much more if its [details were
    /// collected](crate::Batch::count_details).
    #[doc(hidden)]
    pub fn html(&self) -> String {
        let (title, grid) = (self.recipe.title(), self.grid());
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:";
                    link rel="icon" href="data:,";
                    title { (title) " · holdthreat" }
                    style { (PreEscaped(include_str!("report.css"))) }
                }
                body {
                    h1 { (title) }
                    p { (self.about) }
                    p.note {
                        (self.fights()) " fights of each " (if grid.is_some() { "cell" } else { "variant" }) ", on the same seeds from " (self.seed)
                        ". Ranges are 95% intervals."
                        @if self.interrupted { strong { " It was stopped before its end." } }
                    }
                    @match &grid {
                        Some(grid) => (sweep::page(grid)),
                        None => (batch::page(self)),
                    }
                }
            }
        };
        page.into_string()
    }
}
