//! Questions about a world. They change nothing, so systems, brains and views can all ask them.

pub(crate) mod aggro_range;
pub(crate) mod alliances;
pub(crate) mod cast_checks;
pub(crate) mod drift;
pub(crate) mod formula;
pub(crate) mod leash;
pub(crate) mod reaction_time;
pub(crate) mod relations;
pub(crate) mod threat_candidates;
