//! A fight as it looks from outside, with names in place of ids. Recordings, the viewer and the
//! wire all speak in these types, so a field may be added but never changed or removed.

/// Declares types that are written, read, and described in TypeScript.
#[doc(hidden)]
#[macro_export]
macro_rules! described {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        $item
    )*};
}

/// Declares a type, and beside it a patch that holds only the fields which changed.
macro_rules! patchable {
    ($(#[$doc:meta])* $name:ident, $patch:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* }) => {
        described! {
            $(#[$doc])*
            #[derive(Default)]
            pub struct $name { $($(#[$field_doc])* pub $field: $type,)* }

            /// What has changed. The first patch has every field.
            #[derive(Default)]
            #[cfg_attr(feature = "typescript", ts(optional_fields))]
            pub struct $patch {$(
                #[allow(missing_docs)]
                #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "super::present")]
                pub $field: Option<$type>,
            )*}
        }

        impl $name {
            /// What differs from `before`, if anything does.
            pub fn since(&self, before: Option<&Self>) -> Option<$patch> {
                (before != Some(self)).then(|| $patch {$(
                    $field: before.is_none_or(|before| before.$field != self.$field).then(|| self.$field.clone()),
                )*})
            }

            /// Takes over the fields that `patch` has.
            pub fn apply(&mut self, patch: $patch) {
                $(if let Some(value) = patch.$field { self.$field = value; })*
            }
        }
    };
}

mod frame;
mod input;
mod mind;
mod named_event;
mod stage;
mod unit;

pub use frame::*;
pub use input::*;
pub use mind::*;
pub use named_event::*;
pub use stage::*;
pub use unit::*;

pub use crate::unit_names::Name;

/// A place on the ground: metres east and north, to the centimetre.
pub type Place = [f32; 2];

/// Tells a field that is `null` from one that is left out.
fn present<'de, D, T>(from: D) -> Result<Option<T>, D::Error>
where
    D: serde::Deserializer<'de>,
    T: serde::Deserialize<'de>,
{
    T::deserialize(from).map(Some)
}
