//! Defines `Word`, for enums whose variants have the same text names in content, logs and tests.

/// Stops other crates from implementing [`Word`], so that adding a method to it breaks nobody.
pub trait Sealed {}

/// An enum whose variants convert to and from stable text names, as used in content, logs and
/// tests.
///
/// ```
/// # use holdthreat_engine::{Refusal, Word};
/// assert_eq!(Refusal::OutOfRange.name(), "out_of_range");
/// assert_eq!(Refusal::named("out_of_range"), Some(Refusal::OutOfRange));
/// ```
#[doc(alias = "NamedEnum", alias = "EnumName", alias = "keyword")]
pub trait Word: Sealed + Copy + PartialEq + 'static {
    /// Every variant, in order of declaration.
    const ALL: &'static [Self];

    /// The variant's stable name, such as `out_of_range`.
    fn name(self) -> &'static str;

    /// A short description of the variant for people to read. `Display` prints the same text.
    fn meaning(self) -> &'static str;

    /// Returns the variant with this name, if there is one.
    #[doc(alias = "parse", alias = "from_str")]
    fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|word| word.name() == name)
    }
}

/// Declares an enum that implements [`Word`]. Each row is a variant, its name and its meaning. The
/// meaning is also the variant's doc comment and its `Display` text.
macro_rules! words {
    ($(#[$doc:meta])* $type:ident { $($variant:ident $name:literal $meaning:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum $type {
            $(#[doc = concat!("`", $name, "`: ", $meaning, ".")] $variant,)*
        }

        impl $crate::word::Sealed for $type {}

        impl $crate::word::Word for $type {
            const ALL: &'static [Self] = &[$(Self::$variant),*];

            fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning,)* }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str($crate::word::Word::meaning(*self))
            }
        }
    };
}
pub(crate) use words;
