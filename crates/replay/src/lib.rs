//! Records holdthreat fights and replays them. A recording holds both the inputs and their results.
//! So it can always be watched, and it can be [verified](verify), by simulating it again, for as
//! long as the engine's rules stay the same.
//!
//! ```
//! use holdthreat_content::Encounter;
//! use holdthreat_engine::World;
//! use holdthreat_replay::{Recorder, verify};
//!
//! let mut world = World::new(Encounter::bundled("warchief")?.content(), 7);
//! let mut recorder = Recorder::start(&mut world, "a short pull", Vec::new())?;
//! while world.now() < 3000 {
//!     recorder.on(&mut world).step()?;
//! }
//! let file = recorder.finish()?;
//! assert!(verify(file.as_slice())?.difference.is_none());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[doc(hidden)]
pub mod calls;
#[doc(hidden)]
pub mod digest;
mod frame_builder;
#[doc(hidden)]
pub mod minds;
mod narration;
mod on_record;
mod reader;
mod recorder;
mod recording_space;
#[doc(hidden)]
pub mod scene;
#[doc(hidden)]
pub mod snapshot;
#[cfg(feature = "typescript")]
#[doc(hidden)]
pub mod typescript;
#[doc(hidden)]
pub mod unit_names;
mod verify;
#[doc(hidden)]
pub mod why;

pub use on_record::OnRecord;
#[doc(hidden)]
pub use reader::Reader;
pub use reader::{Unreadable, is_recording};
pub use recorder::Recorder;
pub use verify::{Difference, Verification, verify};
