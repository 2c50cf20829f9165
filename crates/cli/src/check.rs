//! The `check` command: reports every error and warning in an encounter and in its tests.

use std::io::Write;

use holdthreat_content::{Encounter, Error, Errors, scenario};
use serde_json::json;

use crate::args::{Check, EncounterArgs, warnings};
use crate::failure::Failure;
use crate::output;

pub(crate) fn check(args: &Check, out: &mut impl Write) -> Result<(), Failure> {
    let (source, mut found) = (&args.source, Vec::new());
    let result = Encounter::open(&source.encounter).and_then(|encounter| {
        source.content(&encounter, &source.variants)?;
        let variants: Vec<_> = encounter.variants().iter().map(|it| it.name().into()).collect();
        found = warnings(&encounter, &variants, &source.settings);
        read_tests(source)
    });
    if args.format.json {
        let error = |error: &Error| {
            let (file, line) = error.place().unzip();
            json!({ "message": error.message(), "file": file, "line": line, "column": error.column(), "text": error.text(), "help": error.help() })
        };
        let errors: Vec<_> =
            result.as_ref().err().into_iter().flat_map(|errors| errors.iter().map(error)).collect();
        let warnings: Vec<_> = found.iter().map(|warning| error(warning.as_error())).collect();
        output::json(
            out,
            &json!({ "ok": result.is_ok(), "errors": errors, "warnings": warnings }),
        )?;
    } else if result.is_ok() {
        output::print_warnings(&found);
        writeln!(out, "{}: no errors", args.source.encounter.display())?;
    }
    Ok(result?)
}

/// Parses the encounter's scenario tests to find their errors, without running them.
fn read_tests(source: &EncounterArgs) -> Result<(), Errors> {
    let files = [source.encounter.join("encounter.toml"), source.encounter.clone()];
    files.iter().find(|file| file.is_file()).map_or(Ok(()), |file| scenario::open(file).map(drop))
}
