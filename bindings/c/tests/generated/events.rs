//! Turns the engine's table of events into a C# struct for each.

use std::fmt::Write;

use holdthreat::EventKind;

use crate::pascal_case;

/// How many fields a C# `CombatEvent` has room for.
const SLOTS: usize = 8;

/// The C# type of a field, and the expression that reads it from a `CombatEvent`.
fn field(name: &str, rust: &str) -> (&'static str, String) {
    let get = format!("Get(\"{name}\")");
    match rust.replace(' ', "").as_str() {
        "UnitId" | "Option<UnitId>" => ("ulong", format!("{get}.Unit")),
        "i64" | "Millis" => ("long", format!("(long){get}.Number")),
        "Option<Millis>" => ("long?", format!("Has(\"{name}\") ? (long?){get}.Number : null")),
        "u32" => ("uint", format!("(uint){get}.Number")),
        "f64" => ("double", format!("{get}.Number")),
        "bool" => ("bool", format!("{get}.Number != 0")),
        "Point" | "Footprint" => ("Point", format!("{get}.Point")),
        _ => ("string", format!("{get}.Text")),
    }
}

fn summary(doc: &str) -> String {
    format!("/// <summary>{}</summary>", doc.trim().replace('&', "&amp;").replace('<', "&lt;"))
}

pub(crate) fn all() -> String {
    let (mut structs, mut methods) = (String::new(), String::new());
    for (&(event, doc, fields), docs) in EventKind::CATALOGUE.iter().zip(EventKind::FIELD_DOCS) {
        assert!(fields.len() <= SLOTS, "`{event}` needs more slots in CombatEvent.cs");
        let (name, mut members, mut reads) =
            (pascal_case(event) + "Event", String::new(), String::new());
        for (&(key, rust), doc) in fields.iter().zip(*docs) {
            let ((kind, read), member) = (field(key, rust), pascal_case(key));
            writeln!(members, "        {}\n        public {kind} {member};", summary(doc)).unwrap();
            writeln!(reads, "            typed.{member} = {read};").unwrap();
        }
        write!(
            structs,
            "    {}\n    public struct {name}\n    {{\n{members}    }}\n\n",
            summary(doc)
        )
        .unwrap();
        write!(
            methods,
            "
        /// <summary>Whether this is a <c>{event}</c> event, and if so, its fields.</summary>
        public bool Is(out {name} typed)
        {{
            typed = default({name});
            if (Name != \"{event}\") return false;
{reads}            return true;
        }}
"
        )
        .unwrap();
    }
    let methods = methods.trim_start_matches('\n');
    format!(
        "namespace Holdthreat.Events\n{{\n{structs}    public partial struct CombatEvent\n    {{\n{methods}    }}\n}}\n"
    )
}
