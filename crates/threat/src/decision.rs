//! The result of target selection: who was chosen, and why.

use core::fmt;

/// Whom a monster attacks, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decision<Id> {
    /// The target, if anyone can be attacked.
    pub target: Option<Id>,
    /// Why this target was chosen or kept.
    pub reason: Reason,
    /// Whether the target has changed since the previous choice.
    pub switched: bool,
}

macro_rules! reasons {
    ($($variant:ident $name:literal $words:literal,)*) => {
        /// Why a target was chosen or kept.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Reason {
            $(#[doc = concat!("Reads: \"", $words, "\".")] $variant,)*
        }

        impl Reason {
            /// Every reason.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The reason as a phrase for players. `Display` prints the same phrase.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $words,)* }
            }

            /// A stable name for logs and tests, such as `within_margin`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }

        impl fmt::Display for Reason {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.meaning())
            }
        }
    };
}

reasons! {
    Nobody "nobody" "nobody can be attacked",
    Highest "highest" "highest threat",
    WithinMargin "within_margin" "kept, as no challenger is past its margin",
    Overtaken "overtaken" "overtaken in threat",
    Taunted "taunted" "taunted",
    Fixated "fixated" "fixated",
    Variety "variety" "the runner-up, by chance",
    TargetDied "target_died" "the last target died or left",
    TargetOffline "target_offline" "the last target cannot be attacked",
    TargetSuppressed "target_suppressed" "the last target is immune or under control",
    TargetRanksLast "target_ranks_last" "the last target ranks last",
    TargetOutOfReach "target_out_of_reach" "the last target is out of reach",
    Nearest "nearest" "nearest",
    MostDamage "most_damage" "most damage dealt",
    Weakest "weakest" "weakest",
    NearAndWeak "near_and_weak" "the best mix of near and weak",
    Outlier "outlier" "damage far above the average",
}
