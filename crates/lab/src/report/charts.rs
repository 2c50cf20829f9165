//! SVG charts: line plots, histograms and whiskers. Lines differ in dash pattern and are labelled
//! at their ends, so that none depends on colour alone.

use maud::{Markup, html};

use crate::stats::Interval;

const COLOURS: [&str; 8] =
    ["#1668c7", "#1d8a4a", "#b87800", "#8a4fd0", "#d13a8a", "#0f8c93", "#6b7280", "#7a4a21"];
const DASHES: [&str; 4] = ["", "7 3", "2 3", "9 3 2 3"];
/// The width and height of a plot, in pixels.
const SIZE: (f64, f64) = (460.0, 230.0);
/// The left, top and bottom margins of a plot, in pixels.
const MARGIN: (f64, f64, f64) = (52.0, 10.0, 24.0);
/// The most lines that get a label at their end.
const MAX_LABELS: usize = 14;

/// Maps the values `low..high` linearly to the pixels `from..to`.
#[derive(Clone, Copy)]
struct Scale {
    low: f64,
    high: f64,
    from: f64,
    to: f64,
}

impl Scale {
    fn new(low: f64, high: f64, from: f64, to: f64) -> Self {
        Self { low, high: if high > low { high } else { low + 1.0 }, from, to }
    }

    fn at(self, value: f64) -> f64 {
        ((self.from + (self.to - self.from) * (value - self.low) / (self.high - self.low)) * 10.0)
            .round()
            / 10.0
    }

    /// Round values for the axis's ticks, which divide it into at most six steps.
    fn ticks(self) -> impl Iterator<Item = f64> {
        let tens = std::iter::successors(Some(1e-9), |ten| Some(ten * 10.0)).take(40);
        let step = tens
            .flat_map(|ten| [ten, 2.0 * ten, 5.0 * ten])
            .find(|step| step * 6.001 >= self.high - self.low)
            .unwrap_or(1.0);
        let first = (self.low / step - 1e-6).ceil();
        (0..7)
            .map(move |index| (first + f64::from(index)) * step)
            .filter(move |&tick| tick <= self.high + step * 1e-6)
    }
}

/// The format of an axis's labels: a factor to multiply by, and a suffix.
#[derive(Clone, Copy)]
pub(super) struct Unit<'a>(pub(super) f64, pub(super) &'a str);

pub(super) const PERCENT: Unit = Unit(100.0, "%");
pub(super) const SECONDS: Unit = Unit(1.0, " s");
pub(super) const PLAIN: Unit = Unit(1.0, "");

impl Unit<'_> {
    fn show(self, value: f64) -> String {
        let value = value * self.0;
        let (value, size) = [(1e9, "G"), (1e6, "M"), (1e3, "k")]
            .into_iter()
            .find(|size| value.abs() >= 10.0 * size.0)
            .map_or((value, ""), |size| (value / size.0, size.1));
        format!("{}{size}{}", (value * 1e4).round() / 1e4 + 0.0, self.1)
    }
}

/// Draws a chart's title, grid and axis labels around `marks`.
fn frame(
    title: &str,
    height: f64,
    (x, x_unit): (Scale, Unit),
    (y, y_unit): (Scale, Unit),
    marks: Markup,
) -> Markup {
    html! {
        figure {
            figcaption { (title) }
            svg viewBox=(format!("0 0 {} {height}", SIZE.0)) role="img" aria-label=(title) {
                @for tick in y.ticks() {
                    line.grid x1=(x.from) x2=(x.to) y1=(y.at(tick)) y2=(y.at(tick)) {}
                    text x=(x.from - 6.0) y=(y.at(tick) + 4.0) text-anchor="end" { (y_unit.show(tick)) }
                }
                @for tick in x.ticks() {
                    text x=(x.at(tick)) y=(y.from + 17.0) text-anchor="middle" { (x_unit.show(tick)) }
                }
                (marks)
            }
        }
    }
}

/// One line of a plot. It gets a confidence band if any of its intervals has width.
pub(super) struct Series {
    pub(super) name: String,
    /// The index that selects the line's colour and dash pattern.
    pub(super) style: usize,
    pub(super) points: Vec<(f64, Interval)>,
}

/// Draws a line plot. A y axis in percent runs to 100%, and any other to the highest value.
pub(super) fn lines(title: &str, series: &[Series], x_unit: Unit, y_unit: Unit) -> Markup {
    let points = || series.iter().flat_map(|series| &series.points);
    let (left, right) = points()
        .fold((f64::MAX, f64::MIN), |(left, right), point| (left.min(point.0), right.max(point.0)));
    let top =
        points().map(|point| point.1.high).fold(if y_unit.1 == "%" { 1.0 } else { 0.0 }, f64::max);
    let right_margin =
        if series.iter().any(|series| !series.name.is_empty()) { 92.0 } else { 22.0 };
    let (x, y) = (
        Scale::new(left.min(right), right, MARGIN.0, SIZE.0 - right_margin),
        Scale::new(0.0, top, SIZE.1 - MARGIN.2, MARGIN.1),
    );
    let path = |points: &mut dyn Iterator<Item = (f64, f64)>| {
        points.map(|(a, b)| format!("{},{} ", x.at(a), y.at(b))).collect::<String>()
    };

    // Place the labels from top to bottom, at least 13 pixels apart so that they do not overlap.
    let mut ends: Vec<_> = series
        .iter()
        .take(MAX_LABELS)
        .filter_map(|series| Some((y.at(series.points.last()?.1.mean), series)))
        .collect();
    ends.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (count, mut above) = (ends.len(), 0.0f64);
    let labels = ends.into_iter().enumerate().map(|(index, (end, series))| {
        above = end.max(above + 13.0).min(SIZE.1 - MARGIN.2 - 13.0 * (count - 1 - index) as f64);
        (end, above, series)
    });
    let colour = |series: &Series| COLOURS[series.style % COLOURS.len()];
    let marks = html! {
        @for series in series {
            @let (lows, highs) = (series.points.iter().map(|it| (it.0, it.1.low)), series.points.iter().rev().map(|it| (it.0, it.1.high)));
            @if series.points.iter().any(|point| point.1.low < point.1.high) {
                polygon points=(path(&mut lows.chain(highs))) fill=(colour(series)) opacity="0.18" {}
                @for (at, value) in &series.points { circle cx=(x.at(*at)) cy=(y.at(value.mean)) r="2.5" fill=(colour(series)) {} }
            }
            polyline points=(path(&mut series.points.iter().map(|it| (it.0, it.1.mean)))) stroke=(colour(series))
                stroke-dasharray=(DASHES[(series.style + series.style / COLOURS.len()) % DASHES.len()]) { title { (series.name) } }
        }
        @for (end, row, series) in labels.filter(|label| !label.2.name.is_empty()) {
            line x1=(x.to) y1=(end) x2=(x.to + 8.0) y2=(row) stroke=(colour(series)) opacity="0.4" {}
            text x=(x.to + 10.0) y=(row + 4.0) style=(format!("fill: {}", colour(series))) { (series.name) }
        }
    };
    frame(title, SIZE.1, (x, x_unit), (y, y_unit), marks)
}

/// Draws a histogram with bars of `width` from `start`, on a y axis up to `top`. Each bar stacks an
/// outlined fraction on a solid one.
pub(super) fn histogram(
    title: &str,
    bars: &[(f64, f64)],
    (start, width): (f64, f64),
    x_unit: Unit,
    top: f64,
) -> Markup {
    let x = Scale::new(start, start + width * bars.len() as f64, MARGIN.0, SIZE.0 - 22.0);
    let y = Scale::new(0.0, top, 150.0 - MARGIN.2, MARGIN.1);
    let marks = html! {
        @for (index, &(solid, outlined)) in bars.iter().enumerate() {
            @let left = start + width * index as f64;
            @for (class, low, high) in [("won", 0.0, solid), ("lost", solid, solid + outlined)] {
                @if high > low {
                    rect class=(class) x=(x.at(left) + 0.5) width=((x.at(left + width) - x.at(left) - 1.0).max(0.5)) y=(y.at(high)) height=((y.at(low) - y.at(high)).max(0.5)) {
                        title { (x_unit.show(left)) " to " (x_unit.show(left + width)) ": " (format!("{:.1}%", 100.0 * (high - low))) }
                    }
                }
            }
        }
    };
    frame(title, 150.0, (x, x_unit), (y, PERCENT), marks)
}

/// Draws an interval and its estimate on a small axis from `low` to `high`, with a line at 0.
pub(super) fn whisker(value: Interval, low: f64, high: f64) -> Markup {
    let x = Scale::new(low, high, 5.0, 115.0);
    html! {
        svg.whisker viewBox="0 0 120 14" aria-hidden="true" {
            line.grid x1="5" x2="115" y1="7" y2="7" {}
            line.zero x1=(x.at(0.0)) x2=(x.at(0.0)) y1="0" y2="14" {}
            line.span x1=(x.at(value.low)) x2=(x.at(value.high)) y1="7" y2="7" {}
            circle cx=(x.at(value.mean)) cy="7" r="2.5" {}
        }
    }
}

/// Draws one bar of a tornado chart, from 0 to the effect, with its interval. `widest` is the size at either edge.
pub(super) fn tornado_bar(effect: Interval, widest: f64) -> Markup {
    let x = Scale::new(-widest, widest, 2.0, 358.0);
    let (left, right) = (x.at(effect.mean.min(0.0)), x.at(effect.mean.max(0.0)));
    html! {
        svg.effect viewBox="0 0 360 18" aria-hidden="true" {
            rect class=(if effect.mean < 0.0 { "down" } else { "up" }) x=(left) width=(right - left) y="2" height="14" {}
            line x1=(x.at(0.0)) x2=(x.at(0.0)) y1="0" y2="18" {}
            line x1=(x.at(effect.low)) x2=(x.at(effect.high)) y1="9" y2="9" {}
        }
    }
}
