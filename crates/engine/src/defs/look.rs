//! Defines how a unit, an ability or an aura is shown. No rule of the engine reads it.

definition! {
    /// A readable name, a colour and a glyph. A page chooses whichever is left out.
    Look {
        /// The name that players see.
        name: Option<String>,
        /// The colour, as `#rrggbb`.
        colour: Option<String>,
        /// A character or two, for an icon.
        glyph: Option<String>,
    }
}

/// The name that players see for something called `name` in the content.
pub fn label(look: &Option<std::sync::Arc<Look>>, name: &str) -> String {
    look.as_ref().and_then(|look| look.name.clone()).unwrap_or_else(|| readable(name))
}

/// Turns `flame_strike` into "Flame Strike", and `archer#2` into "Archer 2".
pub fn readable(name: &str) -> String {
    let capitalised = name.split(['_', '#']).map(|word| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    });
    capitalised.collect::<Vec<_>>().join(" ")
}
