//! Generates TypeScript declarations for the types in `scene`, and for events.

use holdthreat_engine::EventKind;
pub use ts_rs::{Config, TS};

/// Returns the TypeScript declarations of the listed types, with their docs, as one string.
#[doc(hidden)]
#[macro_export]
macro_rules! declarations {
    ($($type:ty),* $(,)?) => {{
        use $crate::typescript::{Config, TS};
        let config = Config::new().with_large_int("number");
        [$(format!("{}export {}\n", <$type>::docs().unwrap_or_default(), <$type>::decl(&config))),*].join("\n")
    }};
}

/// Returns the TypeScript declaration of `Happening`: a union with a member for each kind of event.
pub fn event_types() -> String {
    let member = |&(name, about, fields): &(&str, &str, &[(&str, &str)])| {
        let field = |&(field, rust): &(&str, &str)| {
            let rust = rust.replace(' ', "");
            let inner = rust.strip_prefix("Option<").map(|inner| inner.trim_end_matches('>'));
            let typescript = match inner.unwrap_or(&rust) {
                "f64" | "i64" | "u32" | "Millis" => "number",
                "bool" => "boolean",
                "Point" | "Footprint" => "[number, number, number]",
                _ => "string",
            };
            format!(", {field}: {typescript}{}", if inner.is_some() { " | null" } else { "" })
        };
        let fields: String = fields.iter().map(field).collect();
        format!("\n  /**{about} */\n  | {{ ms: number, event: \"{name}\"{fields} }}")
    };
    let members: String = EventKind::CATALOGUE.iter().map(member).collect();
    format!("/** An event. Later versions may add kinds. */\nexport type Happening ={members};\n")
}
