//! Resolves `include`: merges a file and everything that it includes into one tree.

use std::collections::BTreeSet;

use crate::errors::{Error, Errors};
use crate::limits::{self, FORMAT};
use crate::location::{Assets, Location, SHEETS};
use crate::sheets;
use crate::source::Span;
use crate::tree::{Node, Value};

/// A merged tree, and the files that it came from, starting with the top-level one.
pub(crate) struct MergedFiles {
    pub(crate) tree: Node,
    pub(crate) files: Vec<(Location, Span)>,
    /// The `[[test]]` entries of the top-level file. Those of included files are ignored.
    pub(crate) tests: Option<Node>,
    /// The rows and cells of spreadsheets that most likely do not do what was meant.
    pub(crate) warnings: Errors,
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
    let (files, tests, seen, include_stack, bytes, cells, warnings) = Default::default();
    let trees = vec![prelude];
    let mut walker = IncludeWalker {
        trees,
        files,
        tests,
        seen,
        include_stack,
        bytes,
        cells,
        warnings,
        assets,
        errors,
        all_read: true,
    };
    walker.visit(location, location.canonical(), file);
    let IncludeWalker { trees, files, tests, all_read, warnings, .. } = walker;
    Some(MergedFiles { tree: Node::merged(trees).filter(|_| all_read)?, files, tests, warnings })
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
    /// The files' trees, in the order in which they are to be merged.
    trees: Vec<Node>,
    files: Vec<(Location, Span)>,
    tests: Option<Node>,
    seen: BTreeSet<Location>,
    /// The size of all the files so far. It is `usize::MAX` once a limit has been reported.
    bytes: usize,
    /// The chain of files that are being included, with their names, for reporting cycles.
    include_stack: Vec<(Location, String)>,
    /// What the spreadsheets that the current file includes have set.
    cells: Vec<sheets::Setting>,
    warnings: Errors,
    assets: Assets<'a>,
    errors: &'a mut Errors,
    all_read: bool,
}

impl IncludeWalker<'_> {
    fn visit(&mut self, location: &Location, canonical: Location, file: Span) {
        self.seen.insert(canonical.clone());
        self.files.push((location.clone(), file.clone()));
        self.bytes = self.bytes.saturating_add(file.text().len());
        let Some(mut tree) = Node::parse(&file, self.errors) else {
            self.all_read = false;
            return;
        };
        if let Err(error) = take_format(&mut tree) {
            return self.fail(error);
        }
        self.include_stack.push((canonical, file.source.name.clone()));
        let outer_cells = std::mem::take(&mut self.cells);
        for include in tree.take("include").iter().flat_map(Node::items) {
            if let Err(message) = self.include(location, include) {
                self.fail(Error::at(&include.span, message));
            }
        }
        self.include_stack.pop();
        let cells = std::mem::replace(&mut self.cells, outer_cells);
        sheets::warn_of_overridden(&cells, &tree, &mut self.warnings);
        // The top-level file finishes last, so its tests and its values are the ones that stay.
        self.tests = tree.take("test");
        self.trees.push(tree);
    }

    fn include(&mut self, from: &Location, include: &Node) -> Result<(), String> {
        let name = include.text().ok_or("expected the name of a file")?;
        if let Some(listed) = from.list_included(name)? {
            self.check_size(listed.len())?;
            // A folder may hold the very file that includes it, which is then skipped like any other repeat.
            return listed.iter().try_for_each(|location| self.read(location, name));
        }
        let location = from.resolve_include(name);
        let canonical = Some(location.canonical()).filter(|it| *it != Location::Memory);
        if let Some(start) =
            self.include_stack.iter().position(|file| Some(&file.0) == canonical.as_ref())
        {
            let names: Vec<_> = self.include_stack[start..]
                .iter()
                .chain([&self.include_stack[start]])
                .map(|file| file.1.as_str())
                .collect();
            return Err(format!("these files include each other: {}", names.join(" -> ")));
        }
        self.read(&location, name)
    }

    /// Reads the file that the include `name` leads to, unless it has been read already.
    fn read(&mut self, location: &Location, name: &str) -> Result<(), String> {
        let canonical = location.canonical();
        if self.bytes == usize::MAX
            || (canonical != Location::Memory && self.seen.contains(&canonical))
        {
            return Ok(());
        } else if self.include_stack.len() > limits::DEPTH {
            return Err(format!("includes go deeper than the limit of {}", limits::DEPTH));
        }
        self.check_size(self.seen.len() + 1)?;
        let unreadable = |cause| match location {
            Location::Disk(path) if !path.ends_with(name) => {
                format!("cannot read `{}`: {cause}", path.display())
            }
            _ => format!("cannot read `{name}`: {cause}"),
        };
        if SHEETS.contains(&location.extension().as_str()) {
            self.seen.insert(canonical);
            self.add_spreadsheet(location).map_err(unreadable)?;
        } else {
            let file = location.open(self.assets, limits::FILE_BYTES).map_err(unreadable)?;
            self.visit(location, canonical, file);
        }
        self.check_size(self.seen.len())
    }

    /// Writes a spreadsheet's cells into what has been included before it.
    fn add_spreadsheet(&mut self, location: &Location) -> Result<(), String> {
        let bytes = location.read_bytes(self.assets, limits::FILE_BYTES)?;
        let sheets =
            sheets::read(&location.name(), &location.extension(), &bytes, &mut self.warnings)?;
        let text: String = sheets.iter().map(|sheet| sheet.text()).collect();
        self.bytes = self.bytes.saturating_add(text.len());
        self.files.push((location.clone(), Span::whole(location.name(), text)));
        let Some(mut tree) = Node::merged(std::mem::take(&mut self.trees)) else { return Ok(()) };
        let (mut cells, mut errors) = (Vec::new(), Errors::default());
        for sheet in sheets {
            match sheet.write_into(&mut tree, &mut self.warnings) {
                Ok(set) => cells.extend(set),
                Err(found) => errors.extend(found),
            }
        }
        errors.extend(sheets::conflicts(&cells));
        errors.iter().for_each(|error| self.fail(error.clone()));
        self.cells.extend(cells);
        self.trees.push(tree);
        Ok(())
    }

    /// Fails, the first time only, if there are too many `files` or the files so far are too large.
    fn check_size(&mut self, files: usize) -> Result<(), String> {
        let message = match self.bytes {
            usize::MAX => return Ok(()),
            _ if files > limits::FILES => {
                format!("an encounter can have at most {} files", limits::FILES)
            }
            ..=limits::SOURCE_BYTES => return Ok(()),
            _ => format!("an encounter can have at most {} bytes", limits::SOURCE_BYTES),
        };
        self.bytes = usize::MAX;
        Err(message)
    }

    fn fail(&mut self, error: Error) {
        self.errors.push(error);
        self.all_read = false;
    }
}
