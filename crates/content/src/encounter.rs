//! An encounter: its content, and the variants and settings that can be laid over it.

use std::path::Path;

use holdthreat_engine::{Content, Gambits, limits as engine_limits};

use crate::errors::{Error, Errors};
use crate::include::{self, Assets, Location, MergedFiles, no_assets};
use crate::read::file::compile;
use crate::source::{self, Span};
use crate::table::Table;
use crate::tree::{Node, Value};
use crate::variants::{self, Variant};
use crate::{bundled, language, limits, overlay, templates};

/// A content file with all that it includes. It and each of its variants have been checked.
#[derive(Clone, Debug)]
pub struct Encounter {
    tree: Node,
    files: Vec<Span>,
    variants: Vec<Variant>,
    content: Content,
}

impl Encounter {
    /// Loads a file, a folder's `encounter.toml`, or a bundled encounter by name. What is on
    /// the disk wins, so that no new bundled name can ever hide it.
    pub fn open(name: impl AsRef<Path>) -> Result<Self, Errors> {
        let path = name.as_ref();
        let name = path.to_string_lossy();
        let location = match bundled::names().find(|known| *known == name) {
            Some(name) if !path.is_file() && !path.join("encounter.toml").exists() => {
                Location::Bundled(name)
            }
            _ if path.is_dir() => Location::Disk(path.join("encounter.toml")),
            _ if !path.exists() && path.components().count() == 1 && path.extension().is_none() => {
                return Err(Error::new(format!(
                    "`{name}` is neither a file nor a bundled encounter"
                ))
                .suggesting(&name, bundled::names())
                .into());
            }
            _ => Location::Disk(path.into()),
        };
        let shown = if let Location::Disk(path) = &location {
            path.to_string_lossy()
        } else {
            name.clone()
        };
        Self::read(&location, &shown, &mut no_assets)
    }

    /// Loads a bundled encounter, whatever files there are.
    pub fn bundled(name: &str) -> Result<Self, Errors> {
        match bundled::names().find(|known| *known == name).and_then(bundled::file) {
            Some((name, text)) => Self::load(
                &Location::Bundled(name),
                Span::whole(format!("{name}.toml"), text),
                &mut no_assets,
            ),
            None => Err(Error::new(format!("there is no bundled encounter `{name}`"))
                .suggesting(name, bundled::names())
                .into()),
        }
    }

    /// Loads content that is not in a file. `name` is for error messages. It can include bundled
    /// files, and never reads the disk.
    pub fn from_toml(name: &str, text: impl AsRef<[u8]>) -> Result<Self, Errors> {
        let text = source::decode(text.as_ref())
            .map_err(|cause| Error::new(format!("cannot read {name}: {cause}")))?;
        Self::load(&Location::Memory, Span::whole(name, text), &mut no_assets)
    }

    /// Checks content that was built in Rust. An error points into the table as it displays.
    pub fn from_table(name: &str, table: &Table) -> Result<Self, Errors> {
        Self::from_toml(name, table.to_string())
    }

    /// Loads a file that a game reads itself, as from a pack. `read` is given its `path`, and then
    /// the path of each file that it includes, with forward slashes.
    pub fn from_assets(
        path: &str,
        mut read: impl FnMut(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Self, Errors> {
        Self::read(&Location::Asset(path.into()), path, &mut read)
    }

    fn read(location: &Location, name: &str, assets: Assets) -> Result<Self, Errors> {
        let file = location
            .open(assets)
            .map_err(|cause| Error::new(format!("cannot read {name}: {cause}")))?;
        Self::load(location, file, assets)
    }

    fn load(location: &Location, file: Span, assets: Assets) -> Result<Self, Errors> {
        let mut errors = Errors::default();
        let Some(MergedFiles { mut tree, files, .. }) =
            include::merge_includes(location, file, assets, &mut errors)
        else {
            return Err(errors);
        };
        let variants = variants::read(tree.take("variants"), &mut errors);
        let content = compile(tree.clone()).map_err(|found| errors.extend(found));
        for variant in &variants {
            if !errors.is_full()
                && let Err(found) = build(&tree, &[variant], &[])
            {
                errors.extend(found);
            }
        }
        match content {
            Ok(content) => errors.or(Self { tree, files, variants, content }),
            Err(()) => Err(errors),
        }
    }

    /// The content as it is written.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// Its variants, in the order of the file.
    pub fn variants(&self) -> &[Variant] {
        &self.variants
    }

    /// The name and text of each of its files, the outermost first.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|file| (file.source.name.as_str(), file.text()))
    }

    /// The content under some variants and then some settings, each `PATH=VALUE`. A variant may
    /// be several, as `a+b`.
    pub fn with(&self, variants: &[&str], settings: &[&str]) -> Result<Content, Errors> {
        let mut errors = Errors::default();
        let chosen = variants::choose(&self.variants, variants, Error::new, &mut errors);
        errors.combine(build(&self.tree, &chosen, settings))
    }

    /// The same, from what a command line or a page has collected.
    #[doc(hidden)]
    pub fn with_typed(&self, variants: &[String], settings: &[String]) -> Result<Content, Errors> {
        let [variants, settings] =
            [variants, settings].map(|texts| texts.iter().map(String::as_str).collect::<Vec<_>>());
        self.with(&variants, &settings)
    }
}

fn build(tree: &Node, variants: &[&Variant], settings: &[&str]) -> Result<Content, Errors> {
    let (mut tree, mut errors) = (tree.clone(), Errors::default());
    for setting in variants.iter().flat_map(|variant| &variant.settings) {
        overlay::apply(&mut tree, setting).unwrap_or_else(|error| errors.push(error));
    }
    for setting in settings {
        overlay::apply_text(&mut tree, setting).unwrap_or_else(|error| errors.push(error));
    }
    errors.combine(compile(tree))
}

/// Compiles the [source](Content::source) of some content, to the very same content.
pub fn restore(source: &str) -> Result<Content, Errors> {
    let (limit, mut errors) = (limits::FILES * limits::FILE_BYTES, Errors::default());
    if source.len() > limit {
        return Err(Error::new(format!("the content is over the limit of {limit} bytes")).into());
    }
    let Some(mut tree) = Node::parse(&Span::whole("stored content", source), &mut errors) else {
        return Err(errors);
    };
    include::take_format(&mut tree)?;
    errors.combine(compile(tree))
}

/// The number or the text that some content has at the path of a setting, its own or from a
/// template. `None` where it leaves the default.
pub fn value_of(content: &Content, path: &str) -> Option<String> {
    let mut errors = Errors::default();
    let mut tree = Node::parse(&Span::whole("", content.source()), &mut errors)?;
    templates::expand(&mut tree, &mut errors);
    match &overlay::get_at(&tree, path)?.value {
        Value::Number(number) => Some(number.to_string()),
        Value::Text(text) => Some(text.clone()),
        _ => None,
    }
}

/// Compiles gambits against some content, for a game to give to a companion in mid-fight.
pub fn compile_gambits<'a>(
    content: &Content,
    lines: impl IntoIterator<Item = &'a str>,
) -> Result<Gambits, Errors> {
    let (defs, mut errors, mut gambits) = (content.definitions(), Errors::default(), Vec::new());
    for (line, number) in lines.into_iter().zip(1..) {
        if number > engine_limits::LINES {
            return Err(Error::new(format!(
                "a list can have at most {} gambits",
                engine_limits::LINES
            ))
            .into());
        }
        match language::gambit(line, &Span::whole(format!("gambit {number}"), line), defs) {
            Ok(gambit) => gambits.push(gambit),
            Err(found) => found.into_iter().for_each(|error| errors.push(error)),
        }
    }
    errors.or(Gambits::new(gambits, defs.fingerprint))
}
