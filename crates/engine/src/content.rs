//! Compiled content, as a host sees it.

use std::sync::Arc;

use crate::defs::{Definitions, Gambits};
use crate::event::{EventKind, Field, Origin, Saying};
use crate::id::{
    AbilityId, AuraId, FactionId, HostEffectId, KindId, Millis, PhaseId, ResourceId, SchoolId,
    TeamId, VariableId,
};
use crate::space::Space;

/// The abilities, units and set-up of an encounter. Cheap to clone, and shared between worlds.
#[derive(Clone, Debug)]
pub struct Content(pub(crate) Arc<Definitions>);

/// An id of something in content that has a name.
pub trait Named: Copy + sealed::Sealed {
    #[doc(hidden)]
    fn find(content: &Content, name: &str) -> Option<Self>;
    #[doc(hidden)]
    fn name(self, content: &Content) -> Option<&str>;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! named {
    ($($id:ty => $list:ident,)*) => {$(
        impl sealed::Sealed for $id {}

        impl Named for $id {
            fn find(content: &Content, name: &str) -> Option<Self> {
                content.0.names.$list.find(name)
            }

            fn name(self, content: &Content) -> Option<&str> {
                content.0.names.$list.get(self.0 as usize).map(String::as_str)
            }
        }
    )*};
}

named! {
    AbilityId => abilities,
    AuraId => auras,
    FactionId => factions,
    HostEffectId => host_effects,
    KindId => kinds,
    PhaseId => phases,
    ResourceId => resources,
    SchoolId => schools,
    TeamId => teams,
    VariableId => variables,
}

impl Content {
    #[doc(hidden)]
    pub fn new(definitions: Definitions) -> Self {
        Self(Arc::new(definitions))
    }

    #[doc(hidden)]
    pub fn definitions(&self) -> &Definitions {
        &self.0
    }

    /// The id of an ability, aura, faction, kind of unit, phase, resource, school, team, variable
    /// or host effect.
    pub fn find<I: Named>(&self, name: &str) -> Option<I> {
        I::find(self, name)
    }

    /// The name behind an id. Empty for an id that this content does not have.
    pub fn name<I: Named>(&self, id: I) -> &str {
        id.name(self).unwrap_or_default()
    }

    /// The name of what an effect came from.
    pub fn origin_name(&self, origin: Origin) -> &str {
        origin.name(&self.0.names)
    }

    /// The words of a line that a script said.
    pub fn saying(&self, saying: Saying) -> &str {
        self.0.names.sayings.get(saying.0 as usize).map_or("", String::as_str)
    }

    /// The fields of an event by name, for logs.
    pub fn fields(&self, event: &EventKind) -> Vec<(&'static str, Field<'_>)> {
        event.fields(&self.0.names)
    }

    /// What the encounter is, in a line.
    pub fn about(&self) -> &str {
        &self.0.encounter.about
    }

    /// The content as one TOML text, with every include, variant and setting merged in. It is what
    /// saves and recordings carry.
    pub fn source(&self) -> &str {
        &self.0.source
    }

    /// The team whose outcome is reported.
    pub fn party(&self) -> TeamId {
        self.0.encounter.party
    }

    /// Its arena, as a level.
    pub fn arena(&self) -> &dyn Space {
        &self.0.arena
    }

    /// The length of a step.
    pub fn step(&self) -> Millis {
        self.0.rules.step
    }

    /// Every kind of unit.
    pub fn kinds(&self) -> impl Iterator<Item = KindId> + use<> {
        self.0.kinds.ids()
    }

    /// The gambits of a kind of unit: its own, or its role's if it has none.
    pub fn gambits(&self, kind: KindId) -> Option<&Gambits> {
        self.0.kinds.get(kind.0 as usize).map(|kind| &kind.loadout.gambits)
    }
}
