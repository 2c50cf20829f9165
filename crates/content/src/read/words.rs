//! Reads flags, text, keywords, and names that refer to other definitions.

use holdthreat_engine::defs::{self, Id, NameList, Names};
use holdthreat_engine::{
    AbilityId, AuraId, FactionId, HostEffectId, KindId, PhaseId, ResourceId, SchoolId, TeamId,
    VariableId, Word,
};
use serde_json::{Value as Json, json};

use super::compound::list;
use super::form::{Form, Reader, Schemas};
use crate::errors::Error;
use crate::limits;
use crate::tree::{Node, Value};

/// `true` or `false`.
#[derive(Clone, Copy)]
pub(crate) struct Flag;

impl Form for Flag {
    type Value = bool;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<bool> {
        if let Value::Flag(flag) = node.value {
            Some(flag)
        } else {
            reader.expected(node, "true or false")
        }
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        json!({ "title": "true or false", "type": "boolean" })
    }

    fn show(&self, value: &bool) -> Option<Json> {
        Some(json!(value))
    }
}

/// Only `true`, for a key whose presence is all that matters, such as `kill = true`.
pub(crate) struct OnlyTrue;

impl Form for OnlyTrue {
    type Value = ();

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<()> {
        match Flag.read(reader, node)? {
            true => Some(()),
            false => {
                reader.fail(Error::at(&node.span, "this can only be `true`; leave it out instead"))
            }
        }
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        json!({ "title": "true", "const": true })
    }
}

/// One line of text.
#[derive(Clone, Copy)]
pub(crate) struct Text;

impl Form for Text {
    type Value = String;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<String> {
        let Some(text) = node.text() else { return reader.expected(node, "text") };
        let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if line.chars().count() > limits::TEXT || line.chars().any(char::is_control) {
            let message = format!(
                "text can have at most {} characters, and no control characters",
                limits::TEXT
            );
            return reader.fail(Error::at(&node.span, message));
        }
        Some(line)
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        json!({ "title": "text", "type": "string" })
    }
}

/// One of a fixed set of keywords, each listed with its value and its description.
#[derive(Clone)]
pub(crate) struct Keywords<T>(pub(crate) Vec<(&'static str, T, &'static str)>);

/// The form of an engine enum, with the keywords and descriptions that the enum declares.
pub(crate) fn word<W: Word>() -> Keywords<W> {
    Keywords(W::ALL.iter().map(|&word| (word.name(), word, word.meaning())).collect())
}

impl<T: Clone + PartialEq> Form for Keywords<T> {
    type Value = T;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<T> {
        let names = || self.0.iter().map(|choice| choice.0);
        let Some(text) = node.text() else {
            return reader
                .expected(node, &format!("one of {}", names().collect::<Vec<_>>().join(", ")));
        };
        let found =
            self.0.iter().find(|choice| choice.0.replace('-', "_") == text.replace('-', "_"));
        found.map(|choice| choice.1.clone()).or_else(|| {
            reader.fail(
                Error::at(&node.span, format!("`{text}` is not one of the choices here"))
                    .suggesting(text, names()),
            )
        })
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        let choices: Vec<_> = self
            .0
            .iter()
            .map(|choice| json!({ "const": choice.0, "description": choice.2 }))
            .collect();
        json!({ "title": "word", "oneOf": choices })
    }

    fn show(&self, value: &T) -> Option<Json> {
        self.0.iter().find(|choice| choice.1 == *value).map(|choice| choice.0.into())
    }
}

/// A reference by name to something that the content declares. It reads as that thing's id.
#[derive(Clone, Copy)]
pub(crate) struct Name<I> {
    noun: &'static str,
    /// Where such a thing is declared, for the help on an unknown name.
    declared_in: &'static str,
    list: fn(&Names) -> &NameList<I>,
}

macro_rules! names {
    ($($constant:ident: $id:ty = $noun:literal in $list:ident, $declared_in:literal;)*) => {
        $(pub(crate) const $constant: Name<$id> = Name {
            noun: $noun,
            declared_in: $declared_in,
            list: |names| &names.$list,
        };)*
    };
}

names! {
    ABILITY: AbilityId = "ability" in abilities, "under [abilities]";
    AURA: AuraId = "aura" in auras, "under [auras]";
    AURA_TYPE: defs::AuraTypeId = "aura type" in aura_types,
        "as the `type` of an aura, or in `rules.aura_types`";
    AURA_GROUP: defs::AuraGroupId = "group of auras" in aura_groups, "as the `group` of an aura";
    EQUIPMENT: defs::ItemId = "equipment" in equipment, "under [equipment]";
    TALENT: defs::ItemId = "talent" in talents, "under [talents]";
    TAG: defs::TagId = "tag" in tags, "in an ability's `tags`";
    FACTION: FactionId = "faction" in factions, "under [factions] or [creature_types]";
    BEHAVIOUR: defs::BehaviourId = "behaviour" in behaviours, "under [behaviours]";
    GROUP: defs::GroupId = "shared cooldown" in groups, "in an ability's `shared_cooldown`";
    KIND: KindId = "unit" in kinds, "under [units]";
    PHASE: PhaseId = "phase" in phases, "in a unit's `phases`";
    RESOURCE: ResourceId = "resource" in resources, "under [resources]";
    SCHOOL: SchoolId = "school" in schools, "in `rules.schools`";
    STAT: defs::StatId = "statistic or attribute" in stats, "under [attributes]";
    HOST_EFFECT: HostEffectId = "host effect" in host_effects, "in `rules.host_effects`";
    VARIABLE: VariableId = "variable" in variables, "under [variables]";
    TEAM: TeamId = "team" in teams, "under [teams]";
    PLACE: defs::PlaceId = "place" in places, "under [places]";
    REGION: defs::RegionId = "region" in regions, "under [regions]";
    ROUTE: defs::RouteId = "route" in routes, "under [routes]";
    DOOR: holdthreat_engine::DoorId = "door" in doors, "under [arena.doors]";
    RAID_GROUP: defs::RaidGroupId = "group" in raid_groups, "in a team's `plan.groups`";
}

impl<I: Id> Form for Name<I> {
    type Value = I;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<I> {
        let Some(name) = node.text() else {
            return reader.expected(node, &format!("the name of the {}", self.noun));
        };
        let list = (self.list)(&reader.defs.names);
        if let found @ Some(_) = list.find(name) {
            return found;
        }
        let mut error = Error::at(&node.span, format!("there is no {} `{name}`", self.noun));
        if !reader.errors.is_full() {
            error =
                error.suggesting(name, list.iter().map(String::as_str).filter(|it| !it.is_empty()));
        }
        let guess =
            error.help().filter(|_| error.has_guess()).map(|guess| format!("{guess} If not, "));
        reader.fail(error.with_help(format!(
            "{}declare it {}",
            guess.unwrap_or_default(),
            self.declared_in
        )))
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        json!({ "title": self.noun, "type": "string" })
    }
}

/// A list of schools. It reads as one bit for each `SchoolId`.
pub(crate) struct Schools;

impl Form for Schools {
    type Value = u32;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<u32> {
        let bit = |school: &SchoolId| 1 << school.index();
        Some(list(SCHOOL).read(reader, node)?.iter().map(bit).fold(0, |all, one| all | one))
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        list(SCHOOL).schema(schemas)
    }
}
