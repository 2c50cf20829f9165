//! The names of orders, for files and the wire.

use crate::command::Order;
use crate::id::UnitId;
use crate::word::words;

words! {
    /// An [`Order`] without its target.
    OrderKind {
        Follow "follow" "stay with the unit that gave the order",
        Hold "hold" "stay in place, except to dodge",
        Passive "passive" "follow and heal, but attack nobody",
        Focus "focus" "attack the target until it dies",
        Pull "pull" "take the target's aggro, and bring it back",
    }
}

impl OrderKind {
    /// An order's kind and target.
    pub fn of(order: Order) -> (Self, Option<UnitId>) {
        match order {
            Order::Follow => (Self::Follow, None),
            Order::Hold => (Self::Hold, None),
            Order::Passive => (Self::Passive, None),
            Order::Focus(target) => (Self::Focus, Some(target)),
            Order::Pull(target) => (Self::Pull, Some(target)),
        }
    }

    /// The order of this kind, or `None` if it needs a target and has none.
    pub fn with(self, target: Option<UnitId>) -> Option<Order> {
        Some(match self {
            Self::Follow => Order::Follow,
            Self::Hold => Order::Hold,
            Self::Passive => Order::Passive,
            Self::Focus => Order::Focus(target?),
            Self::Pull => Order::Pull(target?),
        })
    }

    /// Whether an order of this kind must name a target.
    pub fn needs_target(self) -> bool {
        self.with(None).is_none()
    }
}
