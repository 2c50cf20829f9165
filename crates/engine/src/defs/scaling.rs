//! The arithmetic of ability modifiers: what they add to a number and multiply it by.

use serde::{Deserialize, Serialize};

use super::expr::{Expr, Operator};
use crate::id::Millis;
use crate::limits;

/// The sum of the modifiers of one number, which becomes `(number + add) × multiply`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scaling {
    pub(crate) add: f64,
    pub(crate) multiply: f64,
}

impl Scaling {
    pub(crate) const NONE: Self = Self { add: 0.0, multiply: 1.0 };

    /// The modified number, which is never below 0.
    pub(crate) fn of(self, number: f64) -> f64 {
        ((number + self.add) * self.multiply).clamp(0.0, limits::AMOUNT as f64)
    }

    pub(crate) fn of_time(self, time: Millis) -> Millis {
        millis(self.of(time as f64 / 1000.0))
    }

    pub(super) fn of_count(self, count: u32, most: u32) -> u32 {
        ((self.of(count.into()) + 0.5) as u32).clamp(1, most)
    }

    pub(super) fn of_metres(self, metres: f32) -> f32 {
        self.of(metres.into()).min(1000.0) as f32
    }

    pub(super) fn of_formula(self, formula: &mut Expr) {
        for (operator, number) in [(Operator::Add, self.add), (Operator::Multiply, self.multiply)] {
            let operands = [std::mem::take(formula), Expr::Number(number)];
            *formula = match operands {
                [Expr::Number(own), _] => Expr::Number(operator.apply(own, number)),
                _ => Expr::Binary(operator, Box::new(operands)),
            };
        }
    }
}

/// Converts a formula's seconds to a time, which is from 0 to [`limits::DURATION`].
pub fn millis(seconds: f64) -> Millis {
    ((seconds * 1000.0 + 0.5) as Millis).clamp(0, limits::DURATION)
}

/// The modifiers that count when an ability's effects land, and not when it is cast.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bonus {
    pub(crate) damage: Scaling,
    pub(crate) heal: Scaling,
    pub(crate) crit: Scaling,
    pub(crate) crit_damage: Scaling,
    pub(crate) duration: Scaling,
}

impl Bonus {
    pub(crate) const NONE: Self = {
        let none = Scaling::NONE;
        Self { damage: none, heal: none, crit: none, crit_damage: none, duration: none }
    };

    /// The part of the bonus that carries over to the ticks of an aura that the ability applies.
    pub(crate) fn for_ticks(self) -> Self {
        let [damage, heal] = [self.damage, self.heal].map(|it| Scaling { add: 0.0, ..it });
        Self { damage, heal, duration: Scaling::NONE, ..self }
    }
}
