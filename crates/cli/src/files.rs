//! Safe file output: atomic writes, and checks on output paths.

use std::io::{BufWriter, Write};
use std::path::Path;

use crate::failure::Failure;

/// Whether two paths name the same file, which need not exist yet.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    let resolved = |path: &Path| {
        let planned = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(planned)
    };
    a == b || resolved(a).is_some_and(|a| resolved(b) == Some(a))
}

/// Fails if `path` is a folder, or if no file can be created in its folder.
pub(crate) fn check_writable(path: &Path) -> Result<(), Failure> {
    match path {
        _ if path.is_dir() => Err(Failure::writing(path, "it is a folder")),
        _ if path.exists() && !path.is_file() => Ok(()),
        _ => tempfile::tempfile_in(folder_of(path))
            .map(drop)
            .map_err(|error| Failure::writing(path, error)),
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes a file through `fill`, by way of a temporary file, so that it appears whole or not at
/// all.
pub(crate) fn write_atomically<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let write = |file: &std::fs::File| {
        let mut file = BufWriter::new(file);
        fill(&mut file).and_then(|value| Ok(file.flush().map(|()| value)?))
    };
    let resolved = path.canonicalize().unwrap_or_else(|_| path.into());
    let result = if path.exists() && !path.is_file() {
        // A device or a pipe cannot be replaced, only written to.
        std::fs::File::create(path).map_err(Failure::from).and_then(|file| write(&file))
    } else {
        let temp_file = tempfile::Builder::new()
            .make_in(folder_of(&resolved), |path| std::fs::File::create_new(path));
        temp_file.map_err(Failure::from).and_then(|temp_file| {
            let value = write(temp_file.as_file())?;
            Ok(temp_file.persist(&resolved).map(|_| value).map_err(|error| error.error)?)
        })
    };
    result.map_err(|failure| {
        if let Failure::Output(error) = failure { Failure::writing(path, error) } else { failure }
    })
}
