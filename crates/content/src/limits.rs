//! Size limits on content. Each is a maximum, and is checked before the work that it bounds.

/// The latest version of the file format.
pub(crate) const FORMAT: f64 = 1.0;
/// Bytes in one file.
pub const FILE_BYTES: usize = 1 << 20;
/// Files in one encounter.
pub const FILES: usize = 32;
/// Bytes in the whole of an encounter, with what has been defined at run time.
pub(crate) const SOURCE_BYTES: usize = FILES * FILE_BYTES;
/// Levels of nested includes, and of templates that inherit from templates.
pub const DEPTH: usize = 8;
/// Values in an encounter, once templates are filled in.
pub const VALUES: usize = 500_000;
/// Entries in a section such as `abilities` or `units`, and units placed at the start.
pub const ENTRIES: usize = 2000;
/// Items in any other list, variants in a file, and named attributes.
pub const ITEMS: usize = 64;
/// Steps in a unit's timeline.
pub const TIMELINE_STEPS: usize = 1000;
/// Teams, and factions.
pub const TEAMS: usize = 256;
/// Walls, pillars and pits together.
pub const OBSTACLES: usize = 96;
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
/// Errors reported at once.
pub const ERRORS: usize = 100;
