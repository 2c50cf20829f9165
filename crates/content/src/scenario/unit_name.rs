//! Reads the name of a unit in a test.

use holdthreat_engine::defs::Definitions;
use serde_json::{Value as Json, json};

use crate::errors::Error;
use crate::read::form::{Form, Reader, Schemas};
use crate::read::words::Text;
use crate::tree::Node;

/// The word that stands for no unit, ability or phase.
pub(super) const NONE: &str = "none";

/// The name of a member, or of a unit that may come later, such as `archer#2`.
#[derive(Clone, Copy)]
pub(super) struct UnitName;

fn members(defs: &Definitions) -> impl Iterator<Item = &str> {
    defs.teams.iter().flat_map(|team| &team.members).map(|member| member.name.as_str())
}

fn is_unit(defs: &Definitions, name: &str) -> bool {
    let numbered = name.rsplit_once('#').is_some_and(|(kind, number)| {
        defs.names.kinds.find(kind).is_some() && number.parse::<u32>().is_ok()
    });
    numbered || members(defs).any(|member| member == name)
}

impl Form for UnitName {
    type Value = String;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<String> {
        let name = Text.read(reader, node)?;
        if name == NONE || is_unit(&reader.defs, &name) || reader.given_names.contains(&name) {
            return Some(name);
        }
        let error = Error::at(&node.span, format!("no unit in this test is called `{name}`"));
        let error = match reader.defs.names.kinds.find(&name) {
            Some(_) => error.with_help(format!(
                "put one in a team; one of several, or a summon, has a number: `{name}#1`"
            )),
            None => error.suggesting(&name, members(&reader.defs)),
        };
        reader.fail(error)
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        json!({ "title": "unit's name", "type": "string" })
    }
}
