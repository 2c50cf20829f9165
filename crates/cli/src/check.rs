//! The `check` command: reports every error in an encounter and in its tests.

use std::io::Write;

use holdthreat_content::{Error, Errors, scenario};
use serde_json::json;

use crate::args::{Check, EncounterArgs};
use crate::failure::Failure;
use crate::output;

pub(crate) fn check(args: &Check, out: &mut impl Write) -> Result<(), Failure> {
    let result = args.source.load().and_then(|_| read_tests(&args.source));
    if args.format.json {
        let error = |error: &Error| {
            let (file, line) = error.place().unzip();
            json!({ "message": error.message(), "file": file, "line": line, "column": error.column(), "text": error.text(), "help": error.help() })
        };
        let errors: Vec<_> =
            result.as_ref().err().into_iter().flat_map(|errors| errors.iter().map(error)).collect();
        output::json(out, &json!({ "ok": result.is_ok(), "errors": errors }))?;
    } else if result.is_ok() {
        writeln!(out, "{}: no errors", args.source.encounter.display())?;
    }
    Ok(result?)
}

/// Parses the encounter's scenario tests to find their errors, without running them.
fn read_tests(source: &EncounterArgs) -> Result<(), Errors> {
    let files = [source.encounter.join("encounter.toml"), source.encounter.clone()];
    files.iter().find(|file| file.is_file()).map_or(Ok(()), |file| scenario::open(file).map(drop))
}
