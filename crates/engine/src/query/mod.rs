//! Questions about a world. They change nothing, so systems, brains and views can all ask them.

pub(crate) mod alliances;
pub(crate) mod checks;
pub(crate) mod formula;
pub(crate) mod senses;
pub(crate) mod sides;
pub(crate) mod sight;
pub(crate) mod skill;
