//! Opens an encounter as it was in a git revision.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use holdthreat_content::Encounter;

use crate::failure::Failure;

/// The extensions of the files that content can use. Only those are taken out of a game's repository.
const EXTENSIONS: [&str; 12] =
    ["toml", "csv", "tsv", "xlsx", "tmx", "tmj", "tsx", "tsj", "tx", "tj", "json", "map"];

/// Opens an encounter by its name or path, or by `REVISION:PATH` with a path from the current folder.
pub(crate) fn open(name: &Path) -> Result<Encounter, Failure> {
    let parts = name
        .to_str()
        .filter(|_| !name.exists() && !name.is_absolute())
        .and_then(|it| it.split_once(':'));
    let Some((revision, path)) = parts else { return Ok(Encounter::open(name)?) };
    let folder = tempfile::tempdir()?;
    let copy = check_out(revision, folder.path())
        .map_err(|cause| Failure::reading(name, cause))?
        .join(path);
    if Path::new(path).is_absolute() || !(copy.is_file() || copy.join("encounter.toml").is_file()) {
        return Err(Failure::reading(
            name,
            format!("{revision} has no encounter `{path}`, counting from the current folder"),
        ));
    }
    Ok(Encounter::open(copy)?)
}

/// Copies the content of `revision` into `folder`, and returns the copy of the current folder. It uses an index of
/// its own, so the repository is left as it was.
fn check_out(revision: &str, folder: &Path) -> Result<std::path::PathBuf, String> {
    let git = |at: &str, args: &[&str], input: &[u8]| {
        let mut command = Command::new("git");
        command.current_dir(at).args(args).env("GIT_INDEX_FILE", folder.join("index"));
        let child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let output = child.and_then(|mut child| {
            child.stdin.take().map_or(Ok(()), |mut stdin| stdin.write_all(input))?;
            child.wait_with_output()
        });
        let output = output.map_err(|error| format!("cannot run git: {error}"))?;
        if output.status.success() {
            Ok(output.stdout)
        } else {
            Err(format!("git says: {}", String::from_utf8_lossy(&output.stderr).trim()))
        }
    };
    let show = |flag| {
        git(".", &["rev-parse", flag], b"")
            .map(|it| String::from_utf8_lossy(&it).trim_end_matches('\n').to_string())
    };
    let (top, here) = (show("--show-toplevel")?, folder.join("files").join(show("--show-prefix")?));
    git(&top, &["read-tree", "--end-of-options", revision], b"")?;
    let patterns = EXTENSIONS.map(|it| format!(":(icase)*.{it}"));
    let paths = git(
        &top,
        &["ls-files", "-z"]
            .into_iter()
            .chain(patterns.iter().map(String::as_str))
            .collect::<Vec<_>>(),
        b"",
    )?;
    git(
        &top,
        &[
            "checkout-index",
            "-z",
            "--stdin",
            &format!("--prefix={}/", folder.join("files").display()),
        ],
        &paths,
    )?;
    std::fs::create_dir_all(&here).map(|()| here).map_err(|error| error.to_string())
}
