//! `check`: every error in an encounter and in its tests.

use std::io::Write;

use holdthreat_content::{Error, Errors, scenario};
use serde_json::json;

use crate::args::{Check, Choice};
use crate::failure::Failure;
use crate::output;

pub(crate) fn check(args: &Check, out: &mut impl Write) -> Result<(), Failure> {
    let result = args.choice.load().and_then(|_| read_tests(&args.choice));
    if args.format.json {
        let error = |error: &Error| {
            let (file, line) = error.place().unzip();
            json!({ "message": error.message(), "file": file, "line": line, "column": error.column(), "text": error.text(), "help": error.help() })
        };
        let errors: Vec<_> =
            result.as_ref().err().into_iter().flat_map(|errors| errors.iter().map(error)).collect();
        output::json(out, &json!({ "ok": result.is_ok(), "errors": errors }))?;
    } else if result.is_ok() {
        writeln!(out, "{}: no errors", args.choice.encounter.display())?;
    }
    Ok(result?)
}

fn read_tests(choice: &Choice) -> Result<(), Errors> {
    let files = [choice.encounter.join("encounter.toml"), choice.encounter.clone()];
    files.iter().find(|file| file.is_file()).map_or(Ok(()), |file| scenario::open(file).map(drop))
}
