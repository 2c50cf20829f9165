#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod asset;
mod combat;
mod components;
mod failed_loads;
mod from_engine;
mod level;
mod messages;
mod plugin;
mod to_engine;

pub use asset::ContentAsset;
pub use combat::Combat;
pub use components::{
    Cast, Fighter, Health, Imported, Role, Telegraph, Threat, ThreatTable, Unit, Walk,
};
pub use holdthreat;
pub use level::{Level, Plane};
pub use messages::{
    Act, Alter, Damaged, Died, Happened, Healed, HostEffect, Hostility, Refused, Reloaded, Taunted,
    Thrown,
};
pub use plugin::{CombatSystems, HoldthreatPlugin};
