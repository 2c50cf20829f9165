//! Where files are read from: the disk, a game's assets, or the bundled files.

use std::path::{Path, PathBuf};

use crate::bundled;
use crate::limits;
use crate::source::{self, Span};

/// The game's callback that returns the bytes of the asset at a path, or an error message.
pub(crate) type Assets<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

/// The [`Assets`] callback for content that does not come from a game's assets. It always fails.
pub(crate) fn no_assets(_: &str) -> Result<Vec<u8>, String> {
    Err("there are no assets".into())
}

/// The extensions of spreadsheets. The last two are known only so that they get a clear error.
pub(crate) const SHEETS: [&str; 5] = ["csv", "tsv", "xlsx", "xls", "ods"];

/// Where a content file is read from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Location {
    /// Among a game's own assets, by a path with forward slashes.
    Asset(String),
    /// The name of a bundled file, with its extension.
    Bundled(&'static str),
    Disk(PathBuf),
    /// Passed in as text, with no path. Such content can include only bundled files.
    Memory,
}

impl Location {
    /// Reads the file, if it has at most `limit` bytes.
    pub(crate) fn open(&self, assets: Assets, limit: usize) -> Result<Span, String> {
        match self {
            Self::Asset(path) => Ok(Span::whole(path, source::decode(&assets(path)?, limit)?)),
            Self::Bundled(name) => {
                Ok(Span::whole(*name, bundled::file(name).map_or("", |file| file.1)))
            }
            Self::Disk(path) => {
                Ok(Span::whole(path.display().to_string(), source::read_file(path, limit)?))
            }
            Self::Memory => Err("only bundled files can be included here".into()),
        }
    }

    /// The file's path or name.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Asset(path) => path.clone(),
            Self::Bundled(name) => (*name).into(),
            Self::Disk(path) => path.display().to_string(),
            Self::Memory => String::new(),
        }
    }

    /// The file's extension, in lower case.
    pub(crate) fn extension(&self) -> String {
        Path::new(&self.name()).extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// Reads a file that need not be text, if it has at most `limit` bytes.
    pub(crate) fn read_bytes(&self, assets: Assets, limit: usize) -> Result<Vec<u8>, String> {
        let bytes = match self {
            Self::Asset(path) => assets(path)?,
            Self::Disk(path) => source::read_bytes(path, limit)?,
            Self::Bundled(_) | Self::Memory => self.open(assets, limit)?.text().into(),
        };
        Some(bytes)
            .filter(|it| it.len() <= limit)
            .ok_or(format!("it is over the limit of {limit} bytes"))
    }

    /// The file at the path `name`, relative to this one. Beside a file with no folder, it is a bundled one.
    pub(crate) fn beside(&self, name: &str) -> Self {
        match self {
            Self::Disk(path) => {
                Self::Disk(path.parent().unwrap_or(Path::new("")).join(name.replace('\\', "/")))
            }
            Self::Asset(path) => Self::Asset(resolve_relative(path, name)),
            Self::Bundled(_) | Self::Memory => {
                bundled::file(name).map_or(Self::Memory, |it| Self::Bundled(it.0))
            }
        }
    }

    /// Resolves an include in this file: to a bundled file if `name` is the bare name of one, and
    /// otherwise to a path relative to this file. A file on disk takes priority, so that one bundled
    /// in a later release cannot hide it.
    pub(crate) fn resolve_include(&self, name: &str) -> Self {
        let beside = self.beside(name);
        let is_own =
            name.ends_with(".toml") || matches!(&beside, Self::Disk(path) if path.is_file());
        bundled::file(name).filter(|_| !is_own).map_or(beside, |file| Self::Bundled(file.0))
    }

    /// If `name` is a folder or a glob pattern beside this file, the content files that it stands for, in
    /// the order of their paths. Hidden files and folders are left out.
    pub(crate) fn list_included(&self, name: &str) -> Result<Option<Vec<Self>>, String> {
        let is_pattern = name.contains(['*', '?', '[']);
        let (file, pattern) = match (self, self.resolve_include(name)) {
            (Self::Disk(_), Self::Disk(path)) if path.is_dir() => {
                (path.join("file"), "**/*.toml".into())
            }
            (Self::Disk(file), Self::Disk(path)) if is_pattern && !path.exists() => {
                (file.clone(), name.replace('\\', "/"))
            }
            (Self::Asset(_), _) if name.contains('*') || name.ends_with('/') => {
                return Err("a game's assets cannot be listed, so name each file".into());
            }
            _ => return Ok(None),
        };
        let folder =
            glob::Pattern::escape(&file.parent().unwrap_or(Path::new("")).to_string_lossy());
        let options =
            glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
        let found = glob::glob_with(&Path::new(&folder).join(pattern).to_string_lossy(), options);
        let found = found.map_err(|error| format!("this is not a valid pattern: {}", error.msg))?;
        // A pattern takes spreadsheets only by their extension, as the lab writes CSV files too. Excel keeps
        // a lock file beside an open one.
        let wanted =
            Some(Self::Asset(name.into()).extension()).filter(|it| SHEETS.contains(&it.as_str()));
        let wanted = wanted.unwrap_or("toml".into());
        let is_content = |path: &PathBuf| {
            let is_lock = path.file_name().is_some_and(|it| it.to_string_lossy().starts_with("~$"));
            Self::Disk(path.clone()).extension() == wanted && path.is_file() && !is_lock
        };
        let found =
            found.filter(|path| path.as_ref().map_or(true, is_content)).take(limits::FILES + 1);
        let mut paths = found.collect::<Result<Vec<_>, _>>().map_err(|error| error.to_string())?;
        paths.sort();
        if paths.is_empty() {
            return Err(format!("`{name}` matches no `.{wanted}` file"));
        }
        Ok(Some(paths.into_iter().map(Self::Disk).collect()))
    }

    /// A location that compares equal for every way of spelling one file's path.
    pub(crate) fn canonical(&self) -> Self {
        match self {
            Self::Disk(path) => Self::Disk(path.canonicalize().unwrap_or_else(|_| path.clone())),
            other => other.clone(),
        }
    }
}

/// Resolves `name` against the folder of the asset at `path`, collapsing `.` and `..`.
fn resolve_relative(path: &str, name: &str) -> String {
    let mut parts: Vec<_> = path.split('/').collect();
    parts.pop();
    for part in name.split(['/', '\\']).filter(|part| !["", "."].contains(part)) {
        match parts.last() {
            Some(&last) if part == ".." && last != ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
