//! Size limits on content. Each is a maximum, and is checked before the work that it bounds.

/// The latest version of the file format.
pub(crate) const FORMAT: f64 = 1.0;
/// Bytes in one content file.
pub const FILE_BYTES: usize = 64 << 20;
/// Files in one encounter.
pub const FILES: usize = 10_000;
/// Bytes in the whole of an encounter, with what has been defined at run time.
pub(crate) const SOURCE_BYTES: usize = 256 << 20;
/// Levels of nested includes, and of templates that inherit from templates.
pub const DEPTH: usize = 8;
/// Values in an encounter, once templates are filled in.
pub const VALUES: usize = 10_000_000;
/// Entries in a section such as `abilities` or `units`, and units placed at the start.
pub const ENTRIES: usize = 1 << 17;
/// Items in any other list, variants in a file, and named attributes.
pub const ITEMS: usize = 64;
/// Steps in a unit's timeline.
pub const TIMELINE_STEPS: usize = 1000;
/// Teams.
pub const TEAMS: usize = 1 << 17;
/// Factions and creature types together.
pub const FACTIONS: usize = 1024;
/// Behaviours.
pub const BEHAVIOURS: usize = 10_000;
/// Walls, pillars and pits that are written in TOML, together. Also doors.
pub const OBSTACLES: usize = 20_000;
/// Bytes in a map, a tileset or an object template.
pub const MAP_BYTES: usize = 256 << 20;
/// Tiles along each side of a map.
pub const MAP_SIDE: usize = 4096;
/// Corners of all the walls, or of all the pits, of a map.
pub const MAP_CORNERS: usize = 2_000_000;
/// Schools of damage, the built-in ones included.
pub const SCHOOLS: usize = 24;
/// Characters in a name.
pub const NAME: usize = 64;
/// Characters in a gambit, a formula or a line of text.
pub const TEXT: usize = 500;
/// Levels of nested brackets in a formula.
pub const NESTING: usize = 16;
/// Abilities in one gambit.
pub const CHOICES: usize = 16;
/// Milliseconds in any duration: a day.
pub const TIME: i64 = 86_400_000;
/// Tests in one file, counting each combination of `each`.
pub const TESTS: usize = 500;
/// Cells with a value in one spreadsheet.
pub const SHEET_CELLS: usize = 2_000_000;
/// Errors reported at once.
pub const ERRORS: usize = 100;
