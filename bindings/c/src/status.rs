//! Errors as codes and messages, and the guard that no panic gets past.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use holdthreat::operation::Type;
use holdthreat::{ContentErrors, Refusal, SaveError, Word, threat};
use holdthreat_replay::calls::CallError;

/// How a call went. Later releases may add codes, and all but `HT_STATUS_OK` are failures.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HtStatus {
    /// It worked.
    Ok = 0,
    /// A pointer is null, text is not UTF-8, or a number is out of range.
    BadArgument = 1,
    /// The content has nothing of that name.
    UnknownName = 2,
    /// The unit is not, or no longer, in the world.
    UnknownUnit = 3,
    /// The rules refuse it. `ht_error_refusal` names the rule.
    Refused = 4,
    /// The content has errors.
    BadContent = 5,
    /// The save is damaged, newer, or no save.
    BadSave = 6,
    /// A callback called the world that is waiting for its answer.
    Busy = 7,
    /// A fault in the library. The handle can now only be freed.
    Panic = 8,
}

pub(crate) struct Failure {
    status: HtStatus,
    message: String,
    refusal: &'static str,
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl HtStatus {
    pub(crate) fn because(self, cause: impl Display) -> Failure {
        Failure { status: self, message: cause.to_string(), refusal: "" }
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        let status = match refusal {
            Refusal::UnknownUnit => HtStatus::UnknownUnit,
            Refusal::BadValue => HtStatus::BadArgument,
            _ => HtStatus::Refused,
        };
        Self { refusal: refusal.name(), ..status.because(refusal) }
    }
}

impl From<CallError> for Failure {
    fn from(error: CallError) -> Self {
        match error {
            CallError::Refused(refusal) => refusal.into(),
            CallError::BadGambits(errors) => errors.into(),
            CallError::UnknownName(Type::Unit, _) => {
                Self { message: error.to_string(), ..Refusal::UnknownUnit.into() }
            }
            CallError::UnknownName(..) => HtStatus::UnknownName.because(error),
        }
    }
}

impl From<ContentErrors> for Failure {
    fn from(errors: ContentErrors) -> Self {
        HtStatus::BadContent.because(errors)
    }
}

impl From<SaveError> for Failure {
    fn from(error: SaveError) -> Self {
        HtStatus::BadSave.because(error)
    }
}

impl From<threat::Error> for Failure {
    fn from(error: threat::Error) -> Self {
        HtStatus::BadArgument.because(error)
    }
}

thread_local! {
    /// The message and the refusal of this thread's last failure.
    static LAST: RefCell<(CString, CString)> = RefCell::default();
}

/// Text for C, which would take a zero for its end.
pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Runs a call, and notes any failure.
pub(crate) fn guard(call: impl FnOnce() -> Outcome) -> HtStatus {
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str);
        let cause = cause.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Err(HtStatus::Panic.because(format!("a fault in holdthreat: {cause}")))
    });
    let Err(Failure { status, message, refusal }) = outcome else { return HtStatus::Ok };
    // A thread that is ending has nowhere to keep a message.
    LAST.try_with(|last| last.replace((c_text(&message), c_text(refusal)))).ok();
    status
}

/// Why this thread's last failed call failed. It lasts until its next failure.
#[unsafe(no_mangle)]
pub extern "C" fn ht_error_message() -> *const c_char {
    LAST.try_with(|last| last.borrow().0.as_ptr()).unwrap_or(c"".as_ptr())
}

/// The same as a fixed word, such as `out_of_range`, if it was a refusal. Otherwise empty.
#[unsafe(no_mangle)]
pub extern "C" fn ht_error_refusal() -> *const c_char {
    LAST.try_with(|last| last.borrow().1.as_ptr()).unwrap_or(c"".as_ptr())
}
