//! What the game reports about an attacker when a target is chosen.

/// An attacker's priority tier as a target. A higher tier beats any amount of threat, and no tier
/// changes the threat itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[doc(alias("priority", "targetable"))]
pub enum Standing {
    /// Never chosen, because it cannot be seen or attacked.
    Offline,
    /// A last resort, because it is immune or under crowd control that damage would break.
    Suppressed,
    /// Ranked below every ordinary target, because it is detaunted or a bystander.
    Last,
    /// Ranked below those in reach, because the monster cannot get to it, as when rooted.
    OutOfReach,
    /// An ordinary target.
    #[default]
    Online,
}

/// A living attacker's current distance, health and standing. The default is [`Standing::Online`],
/// in melee range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    pub(crate) distance: f32,
    pub(crate) health: f32,
    pub(crate) resource: f32,
    pub(crate) standing: Standing,
}

impl Default for Candidate {
    /// Health and resource start full, so that leaving them unset never earns a score bonus.
    #[inline]
    fn default() -> Self {
        Self { distance: 0.0, health: 1.0, resource: 1.0, standing: Standing::Online }
    }
}

impl Candidate {
    /// An attacker `distance` metres from the monster. NaN counts as very far.
    #[inline]
    pub fn at(distance: f32) -> Self {
        Self { distance: distance.abs().min(f32::MAX), ..Self::default() }
    }

    /// Sets the attacker's health, as a fraction from 0 to 1. Unset or NaN counts as full.
    #[inline]
    #[must_use]
    pub fn health(self, share: f32) -> Self {
        Self { health: share, ..self }
    }

    /// Sets the attacker's mana or similar, as a fraction from 0 to 1. Unset or NaN counts as full.
    #[inline]
    #[must_use]
    pub fn resource(self, share: f32) -> Self {
        Self { resource: share, ..self }
    }

    /// Sets the attacker's priority tier as a target.
    #[inline]
    #[must_use]
    pub fn standing(self, standing: Standing) -> Self {
        Self { standing, ..self }
    }
}
