//! Converts errors to status codes and messages, and stops panics from unwinding into C.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use holdthreat::operation::Type;
use holdthreat::{ContentErrors, Refusal, SaveError, Word, threat};
use holdthreat_bindings::table::TableError;
use holdthreat_replay::calls::CallError;

/// The result of a call. Later releases may add codes, and all but `HT_STATUS_OK` are failures.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HtStatus {
    /// The call succeeded.
    Ok = 0,
    /// An argument is invalid, such as a null pointer, a string that is not UTF-8, or a number that
    /// is out of range.
    BadArgument = 1,
    /// The content has nothing with the given name.
    UnknownName = 2,
    /// The unit is not, or no longer, in the world.
    UnknownUnit = 3,
    /// The call is not allowed now. If a combat rule refused it, `ht_error_refusal` names the rule.
    Refused = 4,
    /// The content has errors.
    BadContent = 5,
    /// The data is damaged, comes from a newer release, or is not a save or a character.
    BadSave = 6,
    /// A level callback called back into the world that invoked it, which is not allowed.
    Busy = 7,
    /// The library hit an internal error. The only thing left to do with the handle is to free it.
    Panic = 8,
}

pub(crate) struct Failure {
    status: HtStatus,
    message: String,
    refusal: &'static str,
}

pub(crate) type CallResult<T = ()> = Result<T, Failure>;

impl HtStatus {
    pub(crate) fn with_message(self, cause: impl Display) -> Failure {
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
        Self { refusal: refusal.name(), ..status.with_message(refusal) }
    }
}

impl From<CallError> for Failure {
    fn from(error: CallError) -> Self {
        match error {
            CallError::Refused(refusal) => refusal.into(),
            CallError::BadContent(errors) => errors.into(),
            CallError::BadCharacter(error) => HtStatus::BadSave.with_message(error),
            CallError::NotExplaining => HtStatus::Refused.with_message(error),
            CallError::UnknownName(Type::Unit, _) => {
                Self { message: error.to_string(), ..Refusal::UnknownUnit.into() }
            }
            CallError::UnknownName(..) => HtStatus::UnknownName.with_message(error),
        }
    }
}

impl From<ContentErrors> for Failure {
    fn from(errors: ContentErrors) -> Self {
        HtStatus::BadContent.with_message(errors)
    }
}

impl From<SaveError> for Failure {
    fn from(error: SaveError) -> Self {
        HtStatus::BadSave.with_message(error)
    }
}

impl From<threat::Error> for Failure {
    fn from(error: threat::Error) -> Self {
        HtStatus::BadArgument.with_message(error)
    }
}

impl From<TableError> for Failure {
    fn from(error: TableError) -> Self {
        match error {
            TableError::UnknownName(_) => HtStatus::UnknownName.with_message(error),
            TableError::BadValue(_) => HtStatus::BadArgument.with_message(error),
        }
    }
}

thread_local! {
    /// The message and the refusal code of this thread's last failure.
    static LAST: RefCell<(CString, CString)> = RefCell::default();
}

/// Converts text to a C string. Any null character is replaced, because it would end the string.
pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Runs `call`, catching any panic, and stores the details of a failure for `ht_error_message` and
/// `ht_error_refusal`.
pub(crate) fn guard(call: impl FnOnce() -> CallResult) -> HtStatus {
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str);
        let cause = cause.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Err(HtStatus::Panic.with_message(format!("a fault in holdthreat: {cause}")))
    });
    let Err(Failure { status, message, refusal }) = outcome else { return HtStatus::Ok };
    // `LAST` may already be destroyed if the thread is exiting. The message is then discarded.
    LAST.try_with(|last| last.replace((c_text(&message), c_text(refusal)))).ok();
    status
}

/// Returns the error message of the last call that failed on this thread. The string is valid until
/// the next failure on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn ht_error_message() -> *const c_char {
    LAST.try_with(|last| last.borrow().0.as_ptr()).unwrap_or(c"".as_ptr())
}

/// Returns the refusal code of the last call that failed on this thread: a stable name such as
/// `out_of_range`, or an empty string if the failure has no such code. The string is valid until
/// the next failure on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn ht_error_refusal() -> *const c_char {
    LAST.try_with(|last| last.borrow().1.as_ptr()).unwrap_or(c"".as_ptr())
}
