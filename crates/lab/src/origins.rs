//! What an event came from, as a key for maps.

use holdthreat_engine::{AbilityId, AuraId, Content, Origin};

/// An [`Origin`] that can be ordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum OriginKey {
    Ability(AbilityId),
    Aura(AuraId),
    Script,
    Proc,
}

impl From<Origin> for OriginKey {
    #[inline]
    fn from(origin: Origin) -> Self {
        match origin {
            Origin::Ability(id) => Self::Ability(id),
            Origin::Aura(id) => Self::Aura(id),
            Origin::Script => Self::Script,
            _ => Self::Proc,
        }
    }
}

impl OriginKey {
    pub(crate) fn name(self, content: &Content) -> &str {
        match self {
            Self::Ability(id) => content.name(id),
            Self::Aura(id) => content.name(id),
            Self::Script => "script",
            Self::Proc => "proc",
        }
    }
}
