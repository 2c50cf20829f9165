//! Defines `Content`, the compiled game data, and the look-ups between its names and ids.

use std::sync::Arc;

use crate::defs::{Defined, Definitions, Gambits};
use crate::event::{EventKind, Field, Origin, Saying};
use crate::id::{
    AbilityId, AuraId, DoorId, FactionId, HostEffectId, Id, KindId, Millis, PhaseId, ResourceId,
    SchoolId, TeamId, VariableId,
};
use crate::space::Space;

/// The compiled game data of an encounter: its abilities, auras, units, teams and rules.
///
/// It is immutable and cheap to clone, so many worlds can share it.
///
/// ```
/// # use holdthreat_content::Encounter;
/// # use holdthreat_engine::AbilityId;
/// let content = Encounter::open("warchief")?.with(&[], &[])?;
///
/// let fireball: AbilityId = content.find("fireball").ok_or("no fireball")?;
/// assert_eq!(content.name(fireball), "fireball");
/// assert_eq!(content.find::<AbilityId>("no_such_spell"), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "GameData", alias = "database")]
#[derive(Clone, Debug)]
pub struct Content(pub(crate) Arc<Definitions>);

/// Abilities, auras, equipment or talents to add to a running world. Get one from
/// `holdthreat::compile_definition`, and pass it to [`World::define`](crate::World::define).
#[derive(Clone, Debug)]
pub struct Definition {
    base: Content,
    /// `base` with the additions. Every id of `base` means the same in it.
    pub(crate) extended: Content,
}

impl Definition {
    #[doc(hidden)]
    pub fn new(base: &Content, extended: Content) -> Self {
        Self { base: base.clone(), extended }
    }

    /// The TOML that it was compiled from.
    #[doc(hidden)]
    pub fn text(&self) -> &str {
        self.extended.0.defined.last().map_or("", |defined| &defined.text)
    }

    /// The content that a world with `content` has after this definition. `None` if it was compiled
    /// against other content.
    pub(crate) fn applied_to<'a>(&'a self, content: &'a Content) -> Option<&'a Content> {
        if Arc::ptr_eq(&self.base.0, &content.0) {
            return Some(&self.extended);
        }
        // One that adds nothing also fits content to which others have added since.
        match content.source().strip_prefix(self.base.source())? {
            "" => Some(&self.extended),
            added if added.starts_with(Defined::HEADING) => {
                Arc::ptr_eq(&self.base.0, &self.extended.0).then_some(content)
            }
            _ => None,
        }
    }
}

/// An id that [`Content::find`] can look up by name, and [`Content::name`] can turn back into one.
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
                content.0.names.$list.get(self.index()).map(String::as_str)
            }
        }
    )*};
}

named! {
    AbilityId => abilities,
    AuraId => auras,
    DoorId => doors,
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

    /// Looks up by name the id of an ability, aura, door, faction, kind of unit, phase, resource, school,
    /// team, variable or host effect. The id type `I` selects which of those is searched.
    pub fn find<I: Named>(&self, name: &str) -> Option<I> {
        I::find(self, name)
    }

    /// Returns the name of an id, or an empty string if this content has no such id.
    pub fn name<I: Named>(&self, id: I) -> &str {
        id.name(self).unwrap_or_default()
    }

    /// Returns the name of the ability or aura that caused an effect, or else `proc`, `script` or
    /// `host`.
    pub fn origin_name(&self, origin: Origin) -> &str {
        origin.name(&self.0.names)
    }

    /// Returns the text of a line of dialogue from a [`Said`](EventKind::Said) event.
    pub fn saying(&self, saying: Saying) -> &str {
        self.0.names.sayings.get(saying.0 as usize).map_or("", String::as_str)
    }

    /// Lists an event's fields as name and value, with content ids turned into names, for logging.
    pub fn fields(&self, event: &EventKind) -> Vec<(&'static str, Field<'_>)> {
        let mut fields = Vec::with_capacity(8);
        self.for_each_field(event, &mut |name, value| fields.push((name, value)));
        fields
    }

    /// Like [`fields`](Self::fields), but it allocates nothing.
    #[doc(hidden)]
    pub fn for_each_field<'a>(
        &'a self,
        event: &EventKind,
        visit: &mut dyn FnMut(&'static str, Field<'a>),
    ) {
        event.for_each_field(&self.0.names, visit)
    }

    /// The encounter's one-line description.
    pub fn about(&self) -> &str {
        &self.0.encounter.about
    }

    /// The content as one TOML text, with every include, variant and setting merged in. Saves and
    /// recordings embed this text.
    pub fn source(&self) -> &str {
        self.0.source.as_str()
    }

    /// The players' team. Wins and wipes are reported from its side.
    pub fn party(&self) -> TeamId {
        self.0.encounter.party
    }

    /// The content's built-in level geometry, which answers line-of-sight and path queries when the
    /// game supplies no level of its own. Its doors are as at the start.
    pub fn arena(&self) -> &dyn Space {
        &self.0.arena
    }

    /// The length of one simulation step (the tick), in milliseconds.
    pub fn step(&self) -> Millis {
        self.0.rules.step
    }

    /// Iterates over the id of every kind of unit.
    pub fn kinds(&self) -> impl Iterator<Item = KindId> + use<> {
        let defs = self.0.clone();
        self.0.kinds.ids().filter(move |&id| defs.names.kinds.defines(id))
    }

    /// Returns the gambits (the AI priority list) of a kind of unit: those written for it, or else
    /// the defaults for its role. `None` if this content has no such kind.
    pub fn gambits(&self, kind: KindId) -> Option<&Gambits> {
        self.0.kinds.get(kind.0 as usize).map(|kind| &kind.loadout.gambits)
    }
}
