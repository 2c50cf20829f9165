//! Closed sets of names, spelt the same in content, logs and tests.

/// Keeps [`Word`] to our own types, so that it can grow.
pub trait Sealed {}

/// An enum whose variants have stable names.
pub trait Word: Sealed + Copy + PartialEq + 'static {
    /// Every variant.
    const ALL: &'static [Self];

    /// Its name, in snake case.
    fn name(self) -> &'static str;

    /// What it means, as a phrase for people.
    fn meaning(self) -> &'static str;

    /// The variant with this name.
    fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|word| word.name() == name)
    }
}

/// Declares an enum that is a [`Word`], and displays as its meaning.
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
