//! Defines `ht_call` and `ht_ask`, which run any operation and answer questions, both given as JSON.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use holdthreat::Space;
use holdthreat::operation::Created;
use holdthreat_replay::calls::{HostCall, Question};

use crate::convert::{HtText, write_result};
use crate::session::HtWorld;
use crate::status::{HtStatus, c_text};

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

/// Answers any question in docs/operations.md, given as JSON:
/// `{"ask": "tooltip", "unit": "mage", "ability": "fireball"}`. It changes nothing. `answer` receives
/// JSON, which is valid until the next `ht_ask` on this world, or until the world is freed.
#[unsafe(no_mangle)]
pub extern "C" fn ht_ask(
    world: HtWorld,
    json: HtText,
    answer: Option<&mut MaybeUninit<*const c_char>>,
) -> HtStatus {
    world.with(|session| {
        let question: Question = serde_json::from_str(json.get()?)
            .map_err(|cause| HtStatus::BadArgument.with_message(cause))?;
        let (world, level) =
            (&session.world, session.level.as_ref().map(|level| level as &dyn Space));
        session.answer = c_text(
            &question
                .answer(world, level, session.minds.as_ref(), &|name| world.find(name))?
                .to_string(),
        );
        write_result(answer, || Ok(session.answer.as_ptr()))
    })
}
