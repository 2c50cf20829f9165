//! The serialised form of a fight, with names in place of ids. Recordings, the viewer and the
//! server's protocol all use these types, so a field may be added but never changed or removed.

/// Declares types with the derives for serde and for TypeScript generation.
#[doc(hidden)]
#[macro_export]
macro_rules! described {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        $item
    )*};
}

/// Declares a struct and its patch type, which holds only the fields that changed (a delta).
macro_rules! patchable {
    ($(#[$doc:meta])* $name:ident, $patch:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* }) => {
        described! {
            $(#[$doc])*
            #[derive(Default)]
            pub struct $name { $($(#[$field_doc])* pub $field: $type,)* }

            /// The fields that changed since the previous patch. The first patch has every field.
            #[derive(Default)]
            #[cfg_attr(feature = "typescript", ts(optional_fields))]
            pub struct $patch {$(
                #[allow(missing_docs)]
                #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "super::present")]
                pub $field: Option<$type>,
            )*}
        }

        impl $name {
            /// Returns a patch of the fields that differ from `before`, or `None` if none do. With
            /// no `before`, the patch has every field.
            pub fn since(&self, before: Option<&Self>) -> Option<$patch> {
                (before != Some(self)).then(|| $patch {$(
                    $field: before.is_none_or(|before| before.$field != self.$field).then(|| self.$field.clone()),
                )*})
            }

            /// Overwrites each field that is present in `patch`.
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

/// A 2D position: metres east and north, rounded to the centimetre.
pub type Place = [f32; 2];

/// Deserialises a patch's field so that `null` (cleared) differs from left out (unchanged).
fn present<'de, D, T>(from: D) -> Result<Option<T>, D::Error>
where
    D: serde::Deserializer<'de>,
    T: serde::Deserialize<'de>,
{
    T::deserialize(from).map(Some)
}
