//! Safe file output: atomic writes, and checks on output paths.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use holdthreat_content::Encounter;
use same_file::Handle;

use crate::failure::Failure;
use crate::terminal::Pipe;

/// Whether two paths name the same file, which need not exist yet.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    let resolved = |path: &Path| {
        let planned = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(planned)
    };
    a == b || resolved(a).is_some_and(|a| resolved(b) == Some(a))
}

/// Checks the output `paths` before any time is spent on fights. None may be content: a TOML file, or a file that
/// one of the `encounters` has read.
pub(crate) fn check_outputs<'a>(
    paths: impl IntoIterator<Item = &'a PathBuf>,
    encounters: &[&Encounter],
) -> Result<(), Failure> {
    let paths: Vec<_> = paths.into_iter().collect();
    for (index, path) in paths.iter().enumerate() {
        let is_read = || {
            encounters
                .iter()
                .flat_map(|it| it.files())
                .any(|file| is_same_file(path, Path::new(file.0)))
        };
        if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"))
            || (path.exists() && is_read())
        {
            return Err(Failure::writing(path, "that is the name of content; choose another"));
        } else if paths[..index].iter().any(|other| is_same_file(other, path)) {
            return Err(Failure::writing(path, "two results cannot share a file"));
        }
        check_writable(path)?;
    }
    Ok(())
}

/// Fails if [`write_atomically`] could not write to `path`. It leaves no trace.
pub(crate) fn check_writable(path: &Path) -> Result<(), Failure> {
    let result = match path {
        _ if path.is_dir() => return Err(Failure::writing(path, "it is a folder")),
        // Opening a pipe would wait for its reader.
        _ if path.exists() && !path.is_file() => Ok(()),
        _ if is_stream(path) => Ok(()),
        _ if path.exists() => File::options()
            .append(true)
            .open(path)
            .and_then(|_| tempfile::tempfile_in(folder_of(&target(path))))
            .map(drop),
        _ => File::create_new(target(path)).and_then(|_| std::fs::remove_file(target(path))),
    };
    result.map_err(|error| Failure::writing(path, error))
}

/// Whether `path` leads to something that is already open, such as `/dev/stdout` or `/dev/fd/3`. It may be a file
/// that the shell is appending to, so it must be neither replaced nor emptied.
fn is_stream(path: &Path) -> bool {
    is_open_as(path, Handle::stdout())
        || is_open_as(path, Handle::stderr())
        || ["/dev/fd", "/proc"].iter().any(|it| path.starts_with(it))
}

fn is_open_as(path: &Path, stream: io::Result<Handle>) -> bool {
    path.is_file() && Handle::from_path(path).is_ok_and(|file| stream.is_ok_and(|it| it == file))
}

/// The file that `path` leads to, which for a link need not exist yet.
fn target(path: &Path) -> PathBuf {
    path.canonicalize()
        .or_else(|_| path.read_link().map(|it| folder_of(path).join(it)))
        .unwrap_or_else(|_| path.into())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes a file through `fill`, so that it appears whole or not at all. A device, a pipe or a file that is already
/// open as an output is added to instead.
pub(crate) fn write_atomically<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let write = |out: &mut dyn Write| {
        let mut out = BufWriter::new(Pipe(out));
        fill(&mut out).and_then(|value| Ok(out.flush().map(|()| value)?))
    };
    let result = match path {
        _ if is_open_as(path, Handle::stdout()) => write(&mut io::stdout()),
        _ if is_open_as(path, Handle::stderr()) => write(&mut io::stderr()),
        _ if path.exists() && (!path.is_file() || is_stream(path)) => File::options()
            .append(true)
            .open(path)
            .map_err(Failure::from)
            .and_then(|mut file| write(&mut file)),
        _ => replace(&target(path), write),
    };
    result.map_err(|failure| {
        if let Failure::Output(error) = failure { Failure::writing(path, error) } else { failure }
    })
}

/// Replaces the file at `path`, and keeps its permissions. The draft has no name while `write` runs, so that a signal
/// leaves nothing behind.
fn replace<T>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let mut draft = tempfile::tempfile_in(folder_of(path))?;
    let value = write(&mut draft)?;
    let mut named =
        tempfile::Builder::new().make_in(folder_of(path), |path| File::create_new(path))?;
    if let Ok(old) = path.metadata() {
        named.as_file().set_permissions(old.permissions())?;
    }
    draft.rewind()?;
    io::copy(&mut draft, named.as_file_mut())?;
    named.persist(path).map_err(|error| error.error)?;
    Ok(value)
}

/// `paths` with each pattern such as `*.shard` replaced by its matches, as no shell does that on Windows.
pub(crate) fn expand_patterns(paths: &[PathBuf]) -> Vec<PathBuf> {
    let expand = |path: &PathBuf| {
        let matches =
            path.to_str().filter(|_| !path.exists()).and_then(|pattern| glob::glob(pattern).ok());
        let matches: Vec<_> = matches.into_iter().flatten().flatten().collect();
        if matches.is_empty() { vec![path.clone()] } else { matches }
    };
    paths.iter().flat_map(expand).collect()
}
