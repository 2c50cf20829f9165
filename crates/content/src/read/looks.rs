//! Reads the `look` of a unit, an ability or an aura.

use std::sync::Arc;

use holdthreat_engine::defs::Look;

use super::form::{Keys, Record};
use super::words::Text;

/// The most characters in a glyph. One emoji can take several.
const GLYPH: usize = 8;

pub(super) fn look(keys: &mut Keys) -> Option<Arc<Look>> {
    keys.get("look", LOOK, "How the pages show it. It has no effect on play.").map(Arc::new)
}

const LOOK: Record<Look> = Record::new("look", "how something is shown", |keys, look| {
    look.name = keys.get(
        "name",
        Text,
        "The name that players see. Unless set, its own, with capitals and spaces.",
    );
    look.colour = keys.get(
        "colour",
        Text,
        "Its colour, such as `\"#ff8800\"`. Unless set, that of its school or its role.",
    );
    look.glyph =
        keys.get("glyph", Text, "A symbol or two letters, for its icon. Unless set, its initials.");
    let is_colour = |text: &str| {
        text.strip_prefix('#')
            .is_some_and(|hex| hex.len() == 6 && hex.bytes().all(|it| it.is_ascii_hexdigit()))
    };
    keys.ensure(
        look.colour.as_deref().is_none_or(is_colour),
        "colour",
        "a colour is # and six hex digits, as in \"#ff8800\"",
    );
    keys.ensure(
        look.glyph.as_ref().is_none_or(|it| it.chars().count() <= GLYPH),
        "glyph",
        "a glyph is a symbol or two letters",
    );
});
