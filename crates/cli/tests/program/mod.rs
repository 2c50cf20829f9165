//! Test helpers that run the `holdthreat` program. A command line is split into arguments at
//! spaces.

use std::path::Path;

use serde_json::Value;

pub(crate) struct RunOutput {
    pub(crate) code: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

pub(crate) fn run_in(folder: &Path, line: &str) -> RunOutput {
    let output = assert_cmd::cargo::cargo_bin_cmd!("holdthreat")
        .current_dir(folder)
        .args(line.split(' '))
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    RunOutput {
        code: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

pub(crate) fn run(line: &str) -> RunOutput {
    run_in(tempfile::tempdir().unwrap().path(), line)
}

pub(crate) fn json(line: &str) -> Value {
    serde_json::from_str(&run(line).out).unwrap()
}
