//! The `verify` command, and detecting whether a path is a recording or an encounter.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use holdthreat_replay::{Verification, is_recording};

use crate::args::{EncounterArgs, Verify};
use crate::failure::Failure;
use crate::output;

/// Whether the encounter argument names a recording. A recording cannot be changed, so giving
/// `--seed`, `--variant` or `--set` with one is an error.
pub(crate) fn names_recording(source: &EncounterArgs, seed: Option<u64>) -> Result<bool, Failure> {
    let path = &source.encounter;
    let recorded = path.is_file() && open(path)?.fill_buf().is_ok_and(is_recording);
    if recorded && (seed.is_some() || !source.variants.is_empty() || !source.settings.is_empty()) {
        return Err(Failure::Refused(format!(
            "{} is a recording, so --seed, --variant and --set do not apply",
            path.display()
        )));
    }
    Ok(recorded)
}

pub(crate) fn open(path: &Path) -> Result<BufReader<File>, Failure> {
    File::open(path).map(BufReader::new).map_err(|error| Failure::reading(path, error))
}

pub(crate) fn verify(args: &Verify, out: &mut impl Write) -> Result<(), Failure> {
    let path = &args.recording;
    let result =
        holdthreat_replay::verify(open(path)?).map_err(|error| Failure::reading(path, error))?;
    let Verification { steps, ref difference, truncated, recorded_rules, rules, .. } = result;
    match difference {
        _ if args.format.json => output::json(out, &result)?,
        Some(difference) => writeln!(out, "{}: {difference}", path.display())?,
        None if truncated => writeln!(
            out,
            "{}: cut short after step {steps}; every step up to there matches",
            path.display()
        )?,
        None => writeln!(out, "{}: all {steps} steps match", path.display())?,
    }
    if recorded_rules != rules {
        output::warn(format_args!(
            "it was played under revision {recorded_rules} of the rules, and this is revision {rules}"
        ));
    }
    if difference.is_some() { Err(Failure::Check) } else { Ok(()) }
}
