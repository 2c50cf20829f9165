//! Defines the world handle, and the state that the C interface keeps beside each world.

use std::collections::{BTreeMap, VecDeque};
use std::ffi::{CString, c_char};

use holdthreat::{Dropped, Event, Space, World};
use holdthreat_replay::minds::Minds;
use holdthreat_replay::{OnRecord, Recorder};

use crate::convert::{Guarded, HtPoint, HtUnit, non_null};
use crate::level::Level;
use crate::status::{CallResult, HtStatus, c_text, guard};

/// The opaque data behind an `HtWorld` handle.
pub struct HtWorldData(Guarded<Session>);

/// A handle to a world: the simulation of one fight, or of one region of an open world.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct HtWorld(*mut HtWorldData);

/// One field of an event. Its value is in the member that matches its type, and the other members
/// are zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HtField {
    /// The name of the field, such as `overkill`.
    pub name: *const c_char,
    /// The value if it is a string, such as an ability's name. Otherwise null.
    pub text: *const c_char,
    /// The value if it is a unit.
    pub unit: HtUnit,
    /// The value if it is a number or a time. A boolean is 1 or 0.
    pub number: f64,
    /// The value if it is a position.
    pub point: HtPoint,
}

pub(crate) struct Session {
    pub(crate) world: World,
    pub(crate) level: Option<Level>,
    pub(crate) recorder: Option<Recorder<Vec<u8>>>,
    pub(crate) unpolled: VecDeque<Event>,
    /// The fields of the last event polled, which `HtEvent::fields` points into.
    pub(crate) fields: Vec<HtField>,
    pub(crate) dropped: Vec<Dropped>,
    pub(crate) strings: InternedStrings,
    /// The last answer that `ht_ask` gave.
    pub(crate) answer: CString,
    /// The text of the last callout that `ht_callout` gave.
    pub(crate) callout_text: CString,
    /// The AI's reasons in words, while `ht_explain` is on.
    pub(crate) minds: Option<Minds>,
}

/// Interns the strings that are returned to C, so that their pointers stay valid until the world is
/// freed. They are all names from the content or the engine, so the table stays small.
#[derive(Default)]
pub(crate) struct InternedStrings(BTreeMap<String, CString>);

impl InternedStrings {
    pub(crate) fn get(&mut self, word: &str) -> *const c_char {
        match self.0.get(word) {
            Some(known) => known.as_ptr(),
            None => self.0.entry(word.into()).or_insert(c_text(word)).as_ptr(),
        }
    }

    pub(crate) fn optional(&mut self, word: Option<&str>) -> *const c_char {
        word.map_or(std::ptr::null(), |word| self.get(word))
    }
}

impl Session {
    pub(crate) fn new(world: World) -> Self {
        Self {
            world,
            level: None,
            recorder: None,
            unpolled: VecDeque::new(),
            fields: Vec::new(),
            dropped: Vec::new(),
            strings: InternedStrings::default(),
            answer: CString::default(),
            callout_text: CString::default(),
            minds: None,
        }
    }

    /// Starts or stops keeping the AI's reasons. A recording goes on getting them.
    pub(crate) fn explain(&mut self, on: bool) {
        self.world.explain(self.recorder.is_some());
        self.minds = on.then(|| Minds::start(&mut self.world));
    }

    /// Borrows the world for one call that changes it. The call runs on the game's level if one is
    /// set, and is recorded if a recording has been started.
    pub(crate) fn access(&mut self) -> OnRecord<'_, Vec<u8>> {
        let level = self.level.as_ref().map(|level| level as &dyn Space);
        OnRecord::new(self.recorder.as_mut(), &mut self.world, level)
    }

    pub(crate) fn into_handle(self) -> HtWorld {
        HtWorld(Box::into_raw(Box::new(HtWorldData(Guarded::new(self)))))
    }
}

impl HtWorld {
    pub(crate) fn with(self, call: impl FnOnce(&mut Session) -> CallResult) -> HtStatus {
        // SAFETY: the caller guarantees that a handle is null, or came from this library and has
        // not been freed.
        guard(|| non_null(unsafe { self.0.as_ref() })?.0.with(call))
    }
}

/// Frees a world, and every string that it has returned. It does nothing if `world` is null, or if
/// it is called from one of that world's own callbacks.
#[unsafe(no_mangle)]
pub extern "C" fn ht_world_free(world: HtWorld) {
    // SAFETY: as in `with`, and nothing is borrowed from a world that is not busy.
    unsafe {
        if world.0.as_ref().is_some_and(|data| !data.0.is_busy()) {
            drop(Box::from_raw(world.0));
        }
    }
}
