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
