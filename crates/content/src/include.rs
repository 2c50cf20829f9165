//! Resolves `include`: merges a file and everything that it includes into one tree.

use std::path::{Path, PathBuf};

use crate::errors::{Error, Errors};
use crate::limits::FORMAT;
use crate::source::{self, Span};
use crate::tree::{Node, Value};
use crate::{bundled, limits};

/// The game's callback that returns the bytes of the asset at a path, or an error message.
pub(crate) type Assets<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

/// The [`Assets`] callback for content that does not come from a game's assets. It always fails.
pub(crate) fn no_assets(_: &str) -> Result<Vec<u8>, String> {
    Err("there are no assets".into())
}

/// Where a content file is read from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Location {
    /// Among a game's own assets, by a path with forward slashes.
    Asset(String),
    Bundled(&'static str),
    Disk(PathBuf),
    /// Passed in as text, with no path. Such content can include only bundled files.
    Memory,
}

/// A merged tree, and the files that it came from, starting with the top-level one.
pub(crate) struct MergedFiles {
    pub(crate) tree: Node,
    pub(crate) files: Vec<Span>,
    /// The `[[test]]` entries of the top-level file. Those of included files are ignored.
    pub(crate) tests: Option<Node>,
}

impl Location {
    pub(crate) fn open(&self, assets: Assets) -> Result<Span, String> {
        match self {
            Self::Asset(path) => Ok(Span::whole(path, source::decode(&assets(path)?)?)),
            Self::Bundled(name) => Ok(Span::whole(
                format!("{name}.toml"),
                bundled::file(name).map_or("", |file| file.1),
            )),
            Self::Disk(path) => {
                Ok(Span::whole(path.display().to_string(), source::read_file(path)?))
            }
            Self::Memory => Err("only bundled files can be included here".into()),
        }
    }

    /// Resolves an include in this file: to a bundled file if `name` is the bare name of one, and
    /// otherwise to a path relative to this file. A file on disk takes priority, so that one bundled
    /// in a later release cannot hide it.
    fn resolve_include(&self, name: &str) -> Self {
        let beside =
            |path: &Path| path.parent().unwrap_or(Path::new("")).join(name.replace('\\', "/"));
        match (self, bundled::file(name)) {
            (Self::Disk(path), file)
                if file.is_none() || name.ends_with(".toml") || beside(path).is_file() =>
            {
                Self::Disk(beside(path))
            }
            (Self::Asset(path), file) if file.is_none() || name.ends_with(".toml") => {
                Self::Asset(resolve_relative(path, name))
            }
            (_, Some((name, _))) => Self::Bundled(name),
            _ => Self::Memory,
        }
    }

    /// A location that compares equal for every way of spelling one file's path.
    fn canonical(&self) -> Self {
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

/// Merges the prelude, the includes of `file`, and `file` itself, in that order. Returns `None` if
/// any of them could not be read.
pub(crate) fn merge_includes(
    location: &Location,
    file: Span,
    assets: Assets,
    errors: &mut Errors,
) -> Option<MergedFiles> {
    let prelude = Node::parse(&Span::whole("built in", include_str!("prelude.toml")), errors)?;
    let merged = MergedFiles { tree: prelude, files: Vec::new(), tests: None };
    let mut walker = IncludeWalker {
        merged,
        seen: Vec::new(),
        include_stack: Vec::new(),
        assets,
        errors,
        all_read: true,
    };
    walker.visit(location, file);
    walker.all_read.then_some(walker.merged)
}

/// Removes a file's `format` key, and fails if this build cannot read that version.
pub(crate) fn take_format(tree: &mut Node) -> Result<(), Error> {
    let is_known =
        |node: &Node| matches!(node.value, Value::Number(FORMAT)) || node.text() == Some("1");
    tree.take("format").filter(|node| !is_known(node)).map_or(Ok(()), |format| {
        let error = Error::at(&format.span, format!("this build reads format {FORMAT} only"));
        Err(error.with_help("a file of a later format needs a later holdthreat"))
    })
}

/// The state of a depth-first walk over a file's includes. Each file is merged only once.
struct IncludeWalker<'a> {
    merged: MergedFiles,
    seen: Vec<Location>,
    /// The chain of files that are being included, with their names, for reporting cycles.
    include_stack: Vec<(Location, String)>,
    assets: Assets<'a>,
    errors: &'a mut Errors,
    all_read: bool,
}

impl IncludeWalker<'_> {
    fn visit(&mut self, location: &Location, file: Span) {
        self.seen.push(location.canonical());
        self.merged.files.push(file.clone());
        let Some(mut tree) = Node::parse(&file, self.errors) else {
            self.all_read = false;
            return;
        };
        if let Err(error) = take_format(&mut tree) {
            return self.fail(error);
        }
        self.include_stack.push((location.canonical(), file.source.name.clone()));
        for include in tree.take("include").iter().flat_map(Node::items) {
            if let Err(message) = self.include(location, include) {
                self.fail(Error::at(&include.span, message));
            }
        }
        self.include_stack.pop();
        // The top-level file finishes last, so its tests and its values are the ones that stay.
        self.merged.tests = tree.take("test");
        self.merged.tree.merge(tree);
    }

    fn include(&mut self, from: &Location, include: &Node) -> Result<(), String> {
        let name = include.text().ok_or("expected the name of a file")?;
        let location = from.resolve_include(name);
        let canonical = location.canonical();
        if let Some(start) = self
            .include_stack
            .iter()
            .position(|file| file.0 == canonical && canonical != Location::Memory)
        {
            let names: Vec<_> = self.include_stack[start..]
                .iter()
                .chain([&self.include_stack[start]])
                .map(|file| file.1.as_str())
                .collect();
            return Err(format!("these files include each other: {}", names.join(" -> ")));
        } else if canonical != Location::Memory && self.seen.contains(&canonical) {
            return Ok(());
        } else if self.include_stack.len() > limits::DEPTH {
            return Err(format!("includes go deeper than the limit of {}", limits::DEPTH));
        } else if self.seen.len() >= limits::FILES {
            return Err(format!("an encounter can have at most {} files", limits::FILES));
        }
        let file =
            location.open(self.assets).map_err(|cause| format!("cannot read `{name}`: {cause}"))?;
        self.visit(&location, file);
        Ok(())
    }

    fn fail(&mut self, error: Error) {
        self.errors.push(error);
        self.all_read = false;
    }
}
