//! The `test` command: runs scenario tests.

use std::io::Write;

use holdthreat_content::Errors;
use holdthreat_lab::{test_file, test_files};
use serde_json::json;

use crate::args::Test;
use crate::failure::Failure;
use crate::{files, output};

pub(crate) fn test(args: &Test, out: &mut impl Write) -> Result<(), Failure> {
    let (mut verdicts, mut errors) = (Vec::new(), Errors::default());
    for path in &files::expand_patterns(&args.paths) {
        let files = test_files(path).map_err(|error| {
            Failure::Refused(format!("cannot read {}: {error}", path.display()))
        })?;
        for file in files {
            let found = test_file(&file).map_err(|found| errors.extend(found)).unwrap_or_default();
            if !args.format.json && !found.is_empty() {
                writeln!(out, "{}", file.display())?;
                found.iter().try_for_each(|verdict| writeln!(out, "{verdict}"))?;
                writeln!(out)?;
            }
            verdicts.extend(found);
        }
    }
    let failed = verdicts.iter().filter(|verdict| !verdict.faults.is_empty()).count();
    let passed = verdicts.len() - failed;
    if args.format.json {
        output::json(out, &json!({ "passed": passed, "failed": failed, "tests": verdicts }))?;
    } else if !verdicts.is_empty() {
        writeln!(out, "{passed} passed, {failed} failed")?;
    }
    let faulty = errors.iter().len();
    match (faulty, passed, failed) {
        (1.., ..) => Err(errors.into()),
        (_, 0, 0) => Err(Failure::Refused("there is no `[[test]]` here".into())),
        (.., 0) => Ok(()),
        _ => Err(Failure::Check),
    }
}
