//! Replication: what each client is told of a world. It is worked out and encoded once for the room, and each
//! client's frame is put together from the pieces that are near its unit.

mod events;
mod frame_writer;
mod ground_areas;
mod interest;
mod own_state;
mod replicator;
mod snapshots;
mod view;
mod visibility;

pub(crate) use frame_writer::{Encoded, FrameWriter};
pub(crate) use replicator::Replicator;
pub(crate) use view::View;
pub(crate) use visibility::{Reach, Scene, UNSEEN};
