//! Loading an encounter, and compiling it with variants and settings applied.

use std::path::Path;
use std::sync::Arc;

use holdthreat_engine::{Content, Gambits, limits as engine_limits};

use crate::errors::{Error, Errors, Warning};
use crate::include::{self, MergedFiles};
use crate::location::{Assets, Location, SHEETS, no_assets};
use crate::maps::{Imported, Maps};
use crate::read::file::{self, Base, compile};
use crate::source::{self, Span};
use crate::table::Table;
use crate::tree::{Entry, Node};
use crate::variants::{self, Variant};
use crate::{bundled, language, limits, overlay};

/// A loaded content file, with everything that it includes. The content and each of its variants
/// have been validated.
///
/// ```
/// use holdthreat_content::Encounter;
/// use holdthreat_engine::World;
///
/// let encounter = Encounter::bundled("warchief")?;
/// assert!(encounter.variants().iter().any(|variant| variant.name() == "no-dodge"));
///
/// // Apply a variant and a setting, and play ten seconds of the result on seed 1.
/// let content = encounter.with(&["no-dodge"], &["units.warchief.health=30000"])?;
/// let mut world = World::new(&content, 1);
/// assert!(!world.advance(10_000).is_empty());
/// # Ok::<(), holdthreat_content::Errors>(())
/// ```
#[derive(Clone, Debug)]
pub struct Encounter {
    tree: Node,
    /// The content files, and then the maps and tilesets that they use.
    files: Vec<Span>,
    /// The warnings about spreadsheets, which no variant or setting changes.
    sheet_warnings: Errors,
    maps: Arc<Maps>,
    variants: Vec<Variant>,
    content: Content,
}

impl Encounter {
    /// Loads a file, a folder's `encounter.toml`, or a bundled encounter by name. A file on disk
    /// takes priority, so that an encounter bundled in a later release cannot hide it.
    pub fn open(name: impl AsRef<Path>) -> Result<Self, Errors> {
        let path = name.as_ref();
        let name = path.to_string_lossy();
        let location = match bundled::names().find(|known| *known == name).and_then(bundled::file) {
            Some((name, _)) if !path.is_file() && !path.join("encounter.toml").exists() => {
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

    /// Loads a bundled encounter, even if a file on disk has the same name.
    pub fn bundled(name: &str) -> Result<Self, Errors> {
        match bundled::names().find(|known| *known == name).and_then(bundled::file) {
            Some((name, text)) => {
                Self::load(&Location::Bundled(name), Span::whole(name, text), &mut no_assets)
            }
            None => Err(Error::new(format!("there is no bundled encounter `{name}`"))
                .suggesting(name, bundled::names())
                .into()),
        }
    }

    /// Loads content from TOML text. `name` is for error messages. The text can include bundled
    /// files, but never files on disk.
    pub fn from_toml(name: &str, text: impl AsRef<[u8]>) -> Result<Self, Errors> {
        let text = source::decode(text.as_ref(), limits::FILE_BYTES)
            .map_err(|cause| Error::new(format!("cannot read {name}: {cause}")))?;
        Self::load(&Location::Memory, Span::whole(name, text), &mut no_assets)
    }

    /// Loads content that was built in Rust. Errors point into the TOML that `table` displays as.
    pub fn from_table(name: &str, table: &Table) -> Result<Self, Errors> {
        Self::from_toml(name, table.to_string())
    }

    /// Loads a file through the game's own asset system, such as a pack file. `read` is called with
    /// `path`, and then with the path of each included file, map and tileset, using forward slashes.
    pub fn from_assets(
        path: &str,
        mut read: impl FnMut(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Self, Errors> {
        Self::read(&Location::Asset(path.into()), path, &mut read)
    }

    fn read(location: &Location, name: &str, assets: Assets) -> Result<Self, Errors> {
        if SHEETS.contains(&location.extension().as_str()) {
            let help =
                "include it from a TOML file, as in include = [\"fight.toml\", \"abilities.xlsx\"]";
            return Err(Error::new(format!("{name} is a spreadsheet, and not an encounter"))
                .with_help(help)
                .into());
        }
        let file = location
            .open(assets, limits::FILE_BYTES)
            .map_err(|cause| Error::new(format!("cannot read {name}: {cause}")))?;
        Self::load(location, file, assets)
    }

    fn load(location: &Location, file: Span, assets: Assets) -> Result<Self, Errors> {
        let mut errors = Errors::default();
        let Some(MergedFiles { mut tree, files, warnings, .. }) =
            include::merge_includes(location, file, assets, &mut errors)
        else {
            return Err(errors);
        };
        let variants = variants::read(tree.take("variants"), &mut errors);
        let maps = Arc::new(Maps::new(&files));
        let mut build = |settings: &[Entry], base: Option<&Content>, errors: &mut Errors| {
            let imported = maps.import(tree.clone(), settings, assets);
            let content = imported.and_then(|it| it.compile(base.map(Base::new)));
            content.map_err(|found| errors.extend(found)).ok()
        };
        let content = build(&[], None, &mut errors);
        // Compile each variant now, so that a broken one is reported before anyone selects it.
        for variant in &variants {
            if !errors.is_full() {
                build(&variant.settings, content.as_ref(), &mut errors);
            }
        }
        let Some(content) = content else { return Err(errors) };
        let files = files.into_iter().map(|file| file.1).chain(maps.files()).collect();
        errors.or(Self { tree, files, sheet_warnings: warnings, maps, variants, content })
    }

    /// The compiled content, with no variant or setting applied.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// The encounter's variants, in the order of the file.
    pub fn variants(&self) -> &[Variant] {
        &self.variants
    }

    /// The name and text of each file that was read, starting with the top-level one. Maps and
    /// tilesets come last. The text of a spreadsheet is only for showing.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|file| (file.source.name.as_str(), file.text()))
    }

    /// Compiles the content with `variants` applied, and then `settings`, each written
    /// `PATH=VALUE`. One item of `variants` can combine several, as `a+b`.
    pub fn with(&self, variants: &[&str], settings: &[&str]) -> Result<Content, Errors> {
        let mut errors = Errors::default();
        let settings = self.settings(variants, settings, &mut errors);
        if settings.is_empty() {
            return errors.or(self.content.clone());
        }
        let imported = self.maps.import(self.tree.clone(), &settings, &mut no_assets);
        errors.combine(imported.and_then(|it| it.compile(Some(Base::new(&self.content)))))
    }

    /// The parts of the content that [`with`](Self::with) would give which are valid but do nothing,
    /// such as damage that can only reach friends. There are none if `with` would fail.
    pub fn warnings(&self, variants: &[&str], settings: &[&str]) -> Vec<Warning> {
        let settings = self.settings(variants, settings, &mut Errors::default());
        let imported = self.maps.import(self.tree.clone(), &settings, &mut no_assets).ok();
        let found = imported.and_then(|Imported { tree, mut warnings, .. }| {
            warnings.extend(file::warnings(tree, &self.content)?);
            warnings.extend(self.sheet_warnings.clone());
            Some(warnings)
        });
        found.unwrap_or_default().into_warnings()
    }

    /// The settings of `variants`, followed by those that were `typed`.
    fn settings(&self, variants: &[&str], typed: &[&str], errors: &mut Errors) -> Vec<Entry> {
        let chosen = variants::choose(&self.variants, variants, Error::new, errors);
        let typed = typed.iter().map(|it| overlay::parse(it).map_err(|error| errors.push(error)));
        chosen.iter().flat_map(|it| it.settings.iter().cloned()).chain(typed.flatten()).collect()
    }

    /// Like [`with`](Self::with), for the owned strings that a command line or a web page collects.
    #[doc(hidden)]
    pub fn with_typed(&self, variants: &[String], settings: &[String]) -> Result<Content, Errors> {
        let [variants, settings] =
            [variants, settings].map(|texts| texts.iter().map(String::as_str).collect::<Vec<_>>());
        self.with(&variants, &settings)
    }
}

/// Recompiles identical content from its [source](Content::source), as a save or recording stores
/// it.
pub fn restore(source: &str) -> Result<Content, Errors> {
    let (limit, mut errors) = (limits::SOURCE_BYTES, Errors::default());
    if source.len() > limit {
        return Err(Error::new(format!("the content is over the limit of {limit} bytes")).into());
    }
    let Some(mut tree) = Node::parse(&Span::whole("stored content", source), &mut errors) else {
        return Err(errors);
    };
    include::take_format(&mut tree)?;
    errors.combine(compile(tree, None))
}

/// Compiles gambits (lines of AI rules) against some content, so that a game can give them to a
/// companion in mid-fight. An error names its line as `gambit 1`, `gambit 2` and so on.
///
/// ```
/// use holdthreat_content::{Encounter, compile_gambits};
///
/// let encounter = Encounter::bundled("warchief")?;
/// let lines = ["ally: health < 50% -> quick_heal", "target -> smite"];
/// let gambits = compile_gambits(encounter.content(), lines)?;
/// assert_eq!(gambits.lines().len(), 2); // ready for `Command::SetGambits`
///
/// assert!(compile_gambits(encounter.content(), ["ally -> no_such_spell"]).is_err());
/// # Ok::<(), holdthreat_content::Errors>(())
/// ```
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
