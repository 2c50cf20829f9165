//! What the host knows about an attacker at the moment of a choice.

/// How fit an attacker is to be a target. A better standing beats any amount of threat, and no
/// standing changes the amount.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Standing {
    /// Never chosen: unseen or unattackable.
    Offline,
    /// A last resort: immune, or under control that damage would break.
    Suppressed,
    /// Behind everyone worth hitting: detaunted, or a bystander.
    Last,
    /// A rooted monster cannot get to it.
    OutOfReach,
    /// An ordinary target.
    #[default]
    Online,
}

/// A living attacker as the monster sees it now. The default is online and in melee.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    pub(crate) distance: f32,
    pub(crate) health: f32,
    pub(crate) resource: f32,
    pub(crate) standing: Standing,
}

impl Default for Candidate {
    /// A full pool triggers nothing, just as a missing one.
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

    /// Its share of health, from 0 to 1. Left out or NaN, it has no such pool.
    #[inline]
    #[must_use]
    pub fn health(self, share: f32) -> Self {
        Self { health: share, ..self }
    }

    /// Its share of mana or the like, from 0 to 1. Left out or NaN, it has no such pool.
    #[inline]
    #[must_use]
    pub fn resource(self, share: f32) -> Self {
        Self { resource: share, ..self }
    }

    /// How fit it is to be a target.
    #[inline]
    #[must_use]
    pub fn standing(self, standing: Standing) -> Self {
        Self { standing, ..self }
    }
}
