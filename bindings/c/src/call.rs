//! Defines `ht_call`, which runs any of the engine's operations from a JSON description.

use std::mem::MaybeUninit;

use holdthreat::operation::Created;
use holdthreat_replay::calls::HostCall;

use crate::convert::HtText;
use crate::session::HtWorld;
use crate::status::HtStatus;

/// Runs any operation in docs/operations.md, given as JSON:
/// `{"call": "damage", "unit": "ogre", "amount": 50}`. Units and teams are given by id or by name.
/// `created` may be null; it receives the id of the unit or team that the call added, or else 0.
/// Operations can bypass the combat rules, so never pass text from a player.
#[unsafe(no_mangle)]
pub extern "C" fn ht_call(
    world: HtWorld,
    json: HtText,
    created: Option<&mut MaybeUninit<u64>>,
) -> HtStatus {
    world.with(|session| {
        let call: HostCall = serde_json::from_str(json.get()?)
            .map_err(|cause| HtStatus::BadArgument.with_message(cause))?;
        let operation = call.operation(&session.world, &|name| session.world.find(name))?;
        let id = match session.access().apply(operation)? {
            Created::Nothing => 0,
            Created::Unit(unit) => unit.to_bits(),
            Created::Team(team) => team.to_bits().into(),
        };
        if let Some(created) = created {
            created.write(id);
        }
        Ok(())
    })
}
