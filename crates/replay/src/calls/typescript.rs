//! The TypeScript types of named calls, generated from the table of operations.

use holdthreat_engine::operation::{OrderKind, Parameter, Scope, Signature, Type};
use holdthreat_engine::{Relation, Word};

use super::layouts::tag;

/// Declares `Action`, which is any command, and the types of its arguments.
pub fn command_types() -> String {
    let order = |kind: &OrderKind| match kind.needs_target() {
        true => format!("{{ {}: string }}", kind.name()),
        false => format!("{:?}", kind.name()),
    };
    let orders: Vec<_> = OrderKind::ALL.iter().map(order).collect();
    format!(
        "{}\n/** An order for a companion. */\nexport type Order = {};\n\n\
         /** Metres east, north and up. With no height, a command's point is level with its unit. */\n\
         export type Spot = [number, number] | [number, number, number];\n",
        union("Action", "A unit's command.", Some(Scope::Command), tagged),
        orders.join(" | ")
    )
}

/// Declares `Decree` and `Edict`, which are the host's changes as recordings hold them.
pub fn recorded_change_types() -> String {
    let by_position = |signature: &Signature| {
        let nullable = |it: &Parameter| of(it.kind) + if it.optional { " | null" } else { "" };
        let with = match &signature.parameters.iter().map(nullable).collect::<Vec<_>>()[..] {
            [] => String::new(),
            [alone] => format!(", with: {alone}"),
            several => format!(", with: [{}]", several.join(", ")),
        };
        format!("change: {:?}{with}", signature.name)
    };
    let to_unit = union("Decree", "The host's change to a unit.", Some(Scope::Change), by_position);
    to_unit + "\n" + &union("Edict", "The host's change to the world.", Some(Scope::World), tagged)
}

/// Declares `Call`, which is any operation as a binding's `call` takes it.
pub fn host_call_type() -> String {
    union("Call", "Any command, or change by the host.", None, |signature| {
        let unit = if signature.needs_unit() { ", unit: string" } else { "" };
        format!("call: {:?}{unit}{}", signature.name, fields(signature))
    })
}

/// Declares a union with a member for each operation of a scope, or of all.
fn union(
    name: &str,
    doc: &str,
    scope: Option<Scope>,
    member: impl Fn(&Signature) -> String,
) -> String {
    let members: String = Signature::all()
        .filter(|signature| scope.is_none_or(|scope| scope == signature.scope))
        .map(|signature| format!("\n  /** {} */\n  | {{ {} }}", signature.doc, member(signature)))
        .collect();
    format!("/** {doc} */\nexport type {name} ={members};\n")
}

fn tagged(signature: &Signature) -> String {
    format!("{}: {:?}{}", tag(signature.scope), signature.name, fields(signature))
}

fn fields(signature: &Signature) -> String {
    let field = |Parameter { name, kind, optional, doc }: &Parameter| {
        let (mark, null) = if *optional { ("?", " | null") } else { ("", "") };
        format!(",\n      /** {doc} */\n      {name}{mark}: {}{null}", of(*kind))
    };
    signature.parameters.iter().map(field).collect()
}

fn of(kind: Type) -> String {
    match kind {
        Type::Unit
        | Type::Team
        | Type::Ability
        | Type::Aura
        | Type::Kind
        | Type::Resource
        | Type::Variable
        | Type::Door
        | Type::School
        | Type::Name
        | Type::Definition
        | Type::Character
        | Type::Faction => "string",
        Type::Factions => "[string, string]",
        Type::Relation => {
            let words: Vec<_> = Relation::ALL.iter().map(|it| format!("{:?}", it.name())).collect();
            return words.join(" | ");
        }
        Type::Flag => "boolean",
        Type::Amount | Type::Level | Type::Number => "number",
        Type::Point => "Spot",
        Type::Route => "Array<Spot>",
        Type::Heading => "number | [number, number]",
        Type::Order => "Order",
        Type::Gambits | Type::Names => "Array<string>",
        Type::Stats => "Record<string, number> | Array<[string, number]>",
    }
    .into()
}
