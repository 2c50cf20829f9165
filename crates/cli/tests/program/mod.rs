//! Test helpers that run the `holdthreat` program. A command line is split into arguments at
//! spaces.

// Each test file uses only some of these.
#![allow(dead_code)]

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

/// A scratch folder with `text` in its `e.toml`.
pub(crate) fn folder_with(text: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("e.toml"), text).unwrap();
    folder
}

pub(crate) fn read(folder: &Path, name: &str) -> String {
    std::fs::read_to_string(folder.join(name)).unwrap()
}

/// The text of an HTML page, with `|` in place of each run of tags.
pub(crate) fn words(html: &str) -> String {
    let parts = html.split('<').filter_map(|part| part.split_once('>')).map(|part| part.1.trim());
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("|")
}

/// What a command that must succeed prints as JSON.
pub(crate) fn json_in(folder: &Path, line: &str) -> Value {
    let output = run_in(folder, line);
    assert_eq!(output.code, 0, "{line}: {}", output.err);
    serde_json::from_str(&output.out).unwrap()
}

/// Waits until a process has written some fights to the nameless draft of its output.
#[cfg(target_os = "linux")]
pub(crate) fn wait_for_draft(process: u32) {
    let open_files = || std::fs::read_dir(format!("/proc/{process}/fd")).unwrap().flatten();
    while !open_files().any(|file| file.path().metadata().is_ok_and(|file| file.len() > 10_000)) {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}
