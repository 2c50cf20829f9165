//! The source of some threat: an attacker or healer, with its threat modifiers.

use crate::error::{Error, check_non_negative, check_range};
use crate::rules::Gain;

/// An attacker or healer, with the threat modifiers that it has when it acts. A bare id converts to
/// a `Source` with no modifiers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Source<Id> {
    pub(crate) id: Id,
    pub(crate) affinity: f64,
    pub(crate) redirect: Option<(Id, f64)>,
    multiplier: f64,
    scale: f64,
    levels_above: i32,
    attribute: f64,
}

impl<Id> Source<Id> {
    /// A source with no modifiers, and an affinity of 1.
    #[inline]
    pub fn new(id: Id) -> Self {
        let (affinity, multiplier, scale) = (1.0, 1.0, 1.0);
        Self { id, affinity, redirect: None, multiplier, scale, levels_above: 0, attribute: 0.0 }
    }

    /// Sets the unit's own threat multiplier, such as a tank's 2.5. It applies only if
    /// [`Gain::use_multiplier`] is set.
    #[must_use]
    pub fn multiplier(self, multiplier: f64) -> Self {
        Self { multiplier, ..self }
    }

    /// Applies the threat multiplier of an ability or its school. It counts in every model, and
    /// repeated calls multiply together.
    #[must_use]
    pub fn scaled(self, scale: f64) -> Self {
        Self { scale: self.scale * scale, ..self }
    }

    /// Sets how well the unit holds aggro, from 0 to 1. Affinity multiplies the threat gained if
    /// [`Gain::use_affinity`] is set, and a higher one slows proportional decay.
    #[must_use]
    pub fn affinity(self, affinity: f64) -> Self {
        Self { affinity, ..self }
    }

    /// Sets the source's level minus the monster's, for [`Gain::per_level`].
    #[must_use]
    pub fn levels_above(self, levels_above: i32) -> Self {
        Self { levels_above, ..self }
    }

    /// Sets the value of an attribute such as dexterity, for [`Gain::per_attribute`].
    #[must_use]
    pub fn attribute(self, attribute: f64) -> Self {
        Self { attribute, ..self }
    }

    /// Credits `share` of the threat, from 0 to 1, to another unit. Redirected threat is never
    /// redirected again.
    #[must_use]
    pub fn redirect(self, to: Id, share: f64) -> Self {
        Self { redirect: Some((to, share)), ..self }
    }

    /// Validates the modifiers, and returns the combined multiplier on threat from this source.
    #[inline]
    pub(crate) fn factor(&self, gain: &Gain) -> Result<f64, Error> {
        let multiplier = check_non_negative("a threat multiplier", self.multiplier)?;
        let affinity = check_range("affinity", self.affinity, 0.0, 1.0)?;
        let attribute = check_range("an attribute", self.attribute, f64::MIN, f64::MAX)?;
        if let Some((_, share)) = self.redirect {
            check_range("a redirected share", share, 0.0, 1.0)?;
        }
        let mut factor = check_non_negative("a threat scale", self.scale)?;
        if gain.use_multiplier {
            factor *= multiplier;
        }
        if gain.use_affinity {
            factor *= affinity;
        }
        if self.levels_above != 0 {
            factor *= (1.0 + gain.per_level * f64::from(self.levels_above)).max(0.0);
        }
        if attribute != 0.0 {
            factor *= (1.0 + gain.per_attribute * attribute).max(0.0);
        }
        Ok(factor)
    }
}

impl<Id> From<Id> for Source<Id> {
    #[inline]
    fn from(id: Id) -> Self {
        Self::new(id)
    }
}
