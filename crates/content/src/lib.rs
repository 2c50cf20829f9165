//! Reads holdthreat content from TOML, and bundles the example encounters.
//!
//! ```
//! use holdthreat_content::Encounter;
//!
//! let encounter = Encounter::open("warchief")?;
//! let harder = encounter.with(&["no-dodge"], &["units.warchief.health=30000"])?;
//! assert_eq!(harder.about(), encounter.content().about());
//! # Ok::<(), holdthreat_content::Errors>(())
//! ```

pub mod bundled;
mod characters;
mod definitions;
mod encounter;
mod errors;
mod flatten;
mod include;
mod inspect;
mod key_types;
mod language;
pub mod limits;
mod location;
mod maps;
mod overlay;
mod paths;
mod read;
mod relative;
mod saves;
#[doc(hidden)]
pub mod scenario;
mod schema;
mod sheets;
mod source;
mod table;
mod templates;
mod tree;
mod variants;

pub use characters::{read_character, sign_character, verify_character};
pub use definitions::compile_definition;
pub use encounter::{Encounter, compile_gambits};
pub use errors::{Error, Errors, Warning};
pub use saves::{Migrated, load, load_into, reload};
pub use schema::json_schema;
pub use table::{Table, Value};
pub use variants::Variant;
// These are public only for the other holdthreat crates, and are not a stable interface.
#[doc(hidden)]
pub use {
    encounter::restore,
    errors::{is_unprintable, printable},
    flatten::quote,
    inspect::{Change, changes, numbers_in_fight, value_of, variant_changes},
    paths::join as join_path,
    schema::reference,
    sheets::{ExportedCell, escape_formula, export},
    variants::BASELINE,
};
