//! The `list`, `init` and `schema` commands, which help a designer start an encounter.

use std::io::Write;

use holdthreat_content::{Encounter, bundled, json_schema};
use serde_json::{Value, json};

use crate::args::{Format, Init};
use crate::failure::Failure;
use crate::{files, output};

const SCHEMA_FILE: &str = "holdthreat.schema.json";

pub(crate) fn list(format: &Format, out: &mut impl Write) -> Result<(), Failure> {
    let mut listed = Vec::new();
    for name in bundled::names() {
        let encounter = Encounter::bundled(name)?;
        let about = encounter.content().about();
        let variants = encounter.variants().iter().map(|variant| (variant.name(), variant.about()));
        if format.json {
            let variants: Vec<Value> =
                variants.map(|(name, about)| json!({ "name": name, "about": about })).collect();
            listed.push(json!({ "name": name, "about": about, "variants": variants }));
        } else {
            writeln!(out, "{name:26}{about}")?;
            variants
                .into_iter()
                .try_for_each(|(name, about)| writeln!(out, "  {name:24}{about}"))?;
        }
    }
    if format.json { output::json(out, &json!({ "encounters": listed })) } else { Ok(()) }
}

pub(crate) fn init(args: &Init, out: &mut impl Write) -> Result<(), Failure> {
    let encounter = Encounter::bundled(&args.from)?;
    let named = encounter
        .files()
        .enumerate()
        .map(|(index, (name, text))| (if index == 0 { "encounter.toml" } else { name }, text));
    // Taplo and Tombi, which most editors use for TOML, find the schema through this comment.
    let with_schema = named.map(|(name, text)| {
        (
            name,
            if name.ends_with(".toml") {
                format!("#:schema ./{SCHEMA_FILE}\n{text}")
            } else {
                text.into()
            },
        )
    });
    let all = with_schema.chain([(SCHEMA_FILE, json_schema() + "\n")]);
    let copies: Vec<_> = all.map(|(name, text)| (args.dir.join(name), text)).collect();
    if let Some((path, _)) = copies.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(Failure::Refused(format!(
            "{} is already there, and was left alone; choose another folder",
            path.display()
        )));
    }
    std::fs::create_dir_all(&args.dir).map_err(|error| Failure::writing(&args.dir, error))?;
    for (path, text) in &copies {
        files::write_atomically(path, |file| Ok(file.write_all(text.as_bytes())?))?;
        writeln!(out, "wrote {}", path.display())?;
    }
    Ok(writeln!(out, "Edit it, then: holdthreat run {}", copies[0].0.display())?)
}

pub(crate) fn schema(out: &mut impl Write) -> Result<(), Failure> {
    Ok(writeln!(out, "{}", json_schema())?)
}
