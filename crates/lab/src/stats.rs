//! Statistics: means and rates, with their 95% confidence intervals.

use serde::{Deserialize, Serialize};

/// The normal quantile that leaves 2.5% in each tail.
const Z: f64 = 1.959_963_984_540_054;

/// An estimate, and its 95% confidence interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Interval {
    /// The mean, or the rate from 0 to 1.
    pub mean: f64,
    /// The lower bound of the interval.
    pub low: f64,
    /// The upper bound of the interval.
    pub high: f64,
}

impl Interval {
    /// The distance from the estimate to the further bound.
    pub(crate) fn half_width(&self) -> f64 {
        (self.high - self.mean).max(self.mean - self.low)
    }

    pub(crate) fn excludes_zero(&self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }

    /// The estimate and its bounds, multiplied by `factor`.
    pub(crate) fn times(self, factor: f64) -> Self {
        let (a, b) = (self.low * factor, self.high * factor);
        Self { mean: self.mean * factor, low: a.min(b), high: a.max(b) }
    }

    /// Widens the interval of a mean of `count` values so that it and the others of `comparisons` such
    /// intervals all hold at once, with 95% confidence (Bonferroni's correction).
    pub(crate) fn among(self, comparisons: usize, count: u64) -> Self {
        let degrees_of_freedom = count.max(2) - 1;
        let half = self.half_width()
            * student_t(0.05 / comparisons.max(1) as f64, degrees_of_freedom)
            / student_t_95(degrees_of_freedom);
        Self { mean: self.mean, low: self.mean - half, high: self.mean + half }
    }
}

/// The count, sum and sum of squares of some integers. They are exact, so the order of adding
/// cannot change a result.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Sample {
    count: u64,
    sum: i128,
    squares: i128,
}

impl Sample {
    pub(crate) fn add(&mut self, value: i64) {
        self.merge(&Self {
            count: 1,
            sum: value.into(),
            squares: i128::from(value) * i128::from(value),
        });
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        *self = Self {
            count: self.count.saturating_add(other.count),
            sum: self.sum.saturating_add(other.sum),
            squares: self.squares.saturating_add(other.squares),
        };
    }

    pub(crate) fn count(&self) -> u64 {
        self.count
    }

    /// The sample with as many zeros added as it takes to have `count` values.
    pub(crate) fn with_zeros(self, count: u64) -> Self {
        Self { count: count.max(self.count), ..self }
    }

    /// Whether every value is 0.
    pub(crate) fn is_zero(&self) -> bool {
        self.squares == 0
    }

    /// The sample of differences between yes-or-no outcomes, with the variance of one more in each direction.
    /// Without that, a rare difference that has not shown yet would seem to be ruled out.
    pub(crate) fn with_doubt(self) -> Self {
        Self { squares: self.squares.saturating_add(2), ..self }
    }

    /// The mean with its Student's t interval, divided by `unit`. With fewer than two values the
    /// variance is unknown, and the interval has no width.
    pub(crate) fn mean(&self, unit: f64) -> Interval {
        let count = self.count.max(1) as f64;
        let mean = self.sum as f64 / count;
        let squared_deviations = (self.squares as f64 - self.sum as f64 * mean).max(0.0);
        let half = if self.count < 2 {
            0.0
        } else {
            student_t_95(self.count - 1) * (squared_deviations / (count - 1.0) / count).sqrt()
        };
        Interval { mean: mean / unit, low: (mean - half) / unit, high: (mean + half) / unit }
    }

    /// The rate of ones in a sample of zeros and ones, with its Wilson score interval.
    pub(crate) fn rate(&self) -> Interval {
        let count = self.count.max(1) as f64;
        let (rate, z2_over_n) = ((self.sum as f64 / count).clamp(0.0, 1.0), Z * Z / count);
        let centre = (rate + z2_over_n / 2.0) / (1.0 + z2_over_n);
        let half = Z * (rate * (1.0 - rate) / count + z2_over_n / (4.0 * count)).sqrt()
            / (1.0 + z2_over_n);
        Interval {
            mean: rate,
            low: (centre - half).clamp(0.0, rate),
            high: (centre + half).clamp(rate, 1.0),
        }
    }
}

/// The 97.5% quantile of Student's t distribution. For small n it comes from a table, as the series is inaccurate.
fn student_t_95(degrees_of_freedom: u64) -> f64 {
    let table = [12.706, 4.303, 3.182, 2.776, 2.571];
    table
        .get(degrees_of_freedom as usize - 1)
        .copied()
        .unwrap_or_else(|| t_series(Z, degrees_of_freedom))
}

/// The size that Student's t exceeds with this `chance`, in either direction.
fn student_t(chance: f64, degrees_of_freedom: u64) -> f64 {
    let (mut low, mut high) = (0.0f64, 10.0);
    for _ in 0..50 {
        let z = low.midpoint(high);
        *if libm::erfc(z / std::f64::consts::SQRT_2) > chance { &mut low } else { &mut high } = z;
    }
    t_series(low, degrees_of_freedom).max(student_t_95(degrees_of_freedom))
}

/// The quantile of Student's t distribution that matches the normal quantile `z`, from a series in 1/n.
fn t_series(z: f64, degrees_of_freedom: u64) -> f64 {
    let (n, z2) = (degrees_of_freedom as f64, z * z);
    let first = (z2 + 1.0) / 4.0;
    let second = ((5.0 * z2 + 16.0) * z2 + 3.0) / 96.0;
    let third = (((3.0 * z2 + 19.0) * z2 + 17.0) * z2 - 15.0) / 384.0;
    z * (1.0 + (first + (second + third / n) / n) / n)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(values: impl IntoIterator<Item = i64>) -> Sample {
        let mut sample = Sample::default();
        values.into_iter().for_each(|value| sample.add(value));
        sample
    }

    fn rounded(interval: Interval) -> [f64; 3] {
        [interval.mean, interval.low, interval.high].map(|value| (value * 1e3).round() / 1e3)
    }

    #[test]
    fn rates_have_wilson_intervals() {
        assert_eq!(rounded(sample((0..20).map(|i| i64::from(i < 16))).rate()), [0.8, 0.584, 0.919]);
        assert_eq!(rounded(sample([1; 20]).rate()), [1.0, 0.839, 1.0]);
        assert_eq!(rounded(sample([0; 20]).rate()), [0.0, 0.0, 0.161]);
    }

    #[test]
    fn means_have_student_intervals() {
        assert_eq!(
            rounded(sample([1000, 2000, 3000, 4000, 5000]).mean(1000.0)),
            [3.0, 1.037, 4.963]
        );
        assert_eq!(
            [6, 10, 30, 1000].map(|n| (student_t_95(n) * 100.0).round() / 100.0),
            [2.45, 2.23, 2.04, 1.96]
        );
        assert_eq!(rounded(sample([7]).mean(1.0)), [7.0; 3]);
    }

    #[test]
    fn corrected_quantiles_match_the_tables() {
        let quantiles =
            [(0.01, 30), (0.001, 30), (0.001, 1000)].map(|(chance, n)| student_t(chance, n));
        assert_eq!(quantiles.map(|t| (t * 100.0).round() / 100.0), [2.75, 3.65, 3.3]);
    }
}
