//! A unit's pool of one resource, such as mana, rage or energy.

use crate::id::{Millis, ResourceId};

/// A fixed-point amount with a rate of change. The current amount is computed from the time, so
/// regeneration needs no per-step update.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ResourcePool {
    pub(crate) resource: ResourceId,
    pub(crate) max: u32,
    /// The amount at the time `since`, in millionths of a point.
    pub(crate) millionths: i64,
    pub(crate) since: Millis,
    /// Regeneration, or decay if negative, in millionths of a point per millisecond.
    pub(crate) rate: i64,
}

impl ResourcePool {
    const MILLION: i64 = 1_000_000;

    /// Creates a pool filled to the fraction `share` of `max`, with no regeneration.
    pub(crate) fn filled_to(resource: ResourceId, max: u32, share: f64, now: Millis) -> Self {
        let millionths = (f64::from(max) * share + 0.5) as i64 * Self::MILLION;
        Self { resource, max, millionths, since: now, rate: 0 }
    }

    pub(crate) fn amount(&self, now: Millis) -> i64 {
        self.fine_at(now) / Self::MILLION
    }

    /// Whether regeneration or decay still changes the amount after `time`.
    pub(crate) fn changes_after(&self, time: Millis) -> bool {
        self.fine_at(time) != self.fine_at(time + (1 << 50))
    }

    pub(crate) fn share(&self, now: Millis) -> f64 {
        self.amount(now) as f64 / f64::from(self.max)
    }

    /// Adds as much of `amount` as fits, and returns the change in whole points.
    pub(crate) fn add(&mut self, now: Millis, amount: f64) -> i64 {
        let before = self.amount(now);
        let change = (amount * Self::MILLION as f64).round() as i64;
        (self.millionths, self.since) =
            (self.bounded(self.fine_at(now).saturating_add(change)), now);
        self.amount(now) - before
    }

    /// Changes the maximum. The amount keeps its fraction of it if `keeps_share`, and otherwise stays.
    pub(crate) fn set_max(&mut self, now: Millis, max: u32, keeps_share: bool) {
        let (amount, before) = (i128::from(self.fine_at(now)), self.max.max(1));
        let scaled =
            if keeps_share { amount * i128::from(max) / i128::from(before) } else { amount };
        (self.max, self.since) = (max, now);
        self.millionths = self.bounded(scaled as i64);
    }

    pub(crate) fn set_rate(&mut self, now: Millis, per_second: f64) {
        (self.millionths, self.since) = (self.fine_at(now), now);
        self.rate = (per_second * 1000.0).round() as i64;
    }

    /// The amount at the time `now`, in millionths of a point.
    pub(crate) fn fine_at(&self, now: Millis) -> i64 {
        self.bounded(self.millionths.saturating_add(self.rate.saturating_mul(now - self.since)))
    }

    fn bounded(&self, millionths: i64) -> i64 {
        millionths.clamp(0, i64::from(self.max) * Self::MILLION)
    }
}
