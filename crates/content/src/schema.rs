//! Generates the JSON Schema of content and scenario files, and the Markdown reference from it.

use std::fmt::Write;

use serde_json::{Value as Json, json};

use crate::read::file::FILE;
use crate::read::form::{Form, Schemas};
use crate::scenario::TEST;

fn definitions() -> Schemas {
    let mut schemas = Schemas::new();
    FILE.schema(&mut schemas);
    let test = TEST.schema(&mut schemas);
    // A test can also hold any section of a content file.
    let sections = schemas["file"]["properties"].as_object().cloned().unwrap_or_default();
    for (key, mut schema) in sections
        .into_iter()
        .filter(|(key, _)| !["format", "include", "variants"].contains(&key.as_str()))
    {
        schema["description"] =
            "The same section as in a content file. It is merged over the file's, for this test \
             only."
                .into();
        schemas["test"]["properties"][key] = schema;
    }
    let about = "Scenario tests. `holdthreat test` runs them, and other commands ignore them.";
    schemas["file"]["properties"]["test"] = json!({
        "title": "list of [test](#test)",
        "description": about,
        "type": "array",
        "items": test,
    });
    schemas
}

/// The JSON Schema (draft 7) of content files, for completion and hover help in editors.
pub fn json_schema() -> String {
    let definitions = definitions();
    let mut schema = definitions["file"].clone();
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["definitions"] = definitions.into();
    drop_titles(&mut schema);
    schema["title"] = "holdthreat content".into();
    format!("{schema:#}")
}

/// Removes every `title`. Titles hold the reference's Markdown links, which an editor cannot
/// follow.
fn drop_titles(schema: &mut Json) {
    match schema {
        Json::Object(object) => {
            object.retain(|key, value| key != "title" || !value.is_string());
            object.values_mut().for_each(drop_titles);
        }
        Json::Array(items) => items.iter_mut().for_each(drop_titles),
        _ => {}
    }
}

/// The reference page: every key of every table, in Markdown.
pub fn reference() -> String {
    let mut page = String::new();
    for (name, table) in definitions() {
        let text = |json: &Json| json.as_str().unwrap_or_default().replace('|', "\\|");
        _ = write!(
            page,
            "\n## {name}\n\n{}\n\n| Key | Form | Default | Meaning |\n|---|---|---|---|\n",
            text(&table["description"])
        );
        for (key, schema) in table["properties"].as_object().into_iter().flatten() {
            let required =
                table["required"].as_array().is_some_and(|keys| keys.iter().any(|one| one == key));
            let default = schema
                .get("default")
                .map_or(if required { "required" } else { "" }.into(), |value| {
                    format!("`{value}`")
                });
            let choices = schema["oneOf"].as_array().into_iter().flatten();
            let choices: String = choices
                .filter(|one| one.get("const").is_some())
                .map(|one| format!(" `{}`: {}.", text(&one["const"]), text(&one["description"])))
                .collect();
            _ = writeln!(
                page,
                "| `{key}` | {} | {default} | {}{choices} |",
                text(&schema["title"]),
                text(&schema["description"])
            );
        }
    }
    page
}
