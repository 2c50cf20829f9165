//! What went into a world from outside.

use std::collections::BTreeSet;

use holdthreat_engine::Point;

use super::Name;

described! {
    /// Something that was done before a step.
    pub struct Input {
        /// To which unit, unless it was to the world.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub unit: Option<Name>,
        /// What.
        #[serde(flatten)]
        pub kind: InputKind,
        /// If it was done on a game's own level: digests of the questions answered no.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub level: Option<BTreeSet<Name>>,
    }

    /// A unit's own doing, or the host's. Only the first may come from a client.
    #[serde(untagged)]
    pub enum InputKind {
        /// A command.
        Action(Action),
        /// A change.
        UnitChange(UnitChange),
        /// Something done to the whole world.
        WorldChange(WorldChange),
    }

    /// What the host did to the whole world, by name. A team that it added is `team#N`.
    #[serde(tag = "world", rename_all = "snake_case")]
    #[cfg_attr(feature = "typescript", ts(optional_fields = nullable))]
    #[cfg_attr(feature = "typescript", ts(rename = "Edict"))]
    pub enum WorldChange {
        /// Adds a unit.
        Spawn {
            /// Its kind.
            kind: Name,
            /// Its team.
            team: Name,
            /// Where.
            at: Spot,
            /// How far it looks east and north, if not east.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            facing: Option<(f32, f32)>,
        },
        /// Adds a team.
        AddTeam {
            /// Its faction.
            faction: Option<Name>,
            /// Its waypoints.
            route: Vec<Spot>,
        },
        /// Sets a variable.
        Variable {
            /// Which.
            name: Name,
            /// To what.
            value: f64,
        },
        /// Moves a team to a faction, or to none.
        Faction {
            /// The team.
            team: Name,
            /// The faction.
            faction: Option<Name>,
        },
        /// Allies a team with another.
        AllyWithTeam {
            /// The team.
            team: Name,
            /// The other.
            with: Name,
        },
        /// Allies a team with a unit.
        AllyWithUnit {
            /// The team.
            team: Name,
            /// The unit.
            with: Name,
        },
        /// Ends a team's alliance.
        BreakAlliance {
            /// The team.
            team: Name,
        },
        /// Changes how two factions stand.
        Relation {
            /// The two.
            factions: [Name; 2],
            /// How.
            relation: Name,
        },
        /// Something with a bad value or a stale id, which only let the commands before it land.
        Refused,
    }

    /// A change by the host, by name.
    #[serde(tag = "change", content = "with", rename_all = "snake_case")]
    #[cfg_attr(feature = "typescript", ts(rename = "Decree"))]
    pub enum UnitChange {
        /// Moves the unit at once.
        Teleport(Spot),
        /// Tells where the game has moved it.
        Position(Spot),
        /// Turns it: how far it looks east and north.
        Facing(f32, f32),
        /// Gives it a value of its own for a variable, or takes that away.
        Variable(Name, Option<f64>),
        /// Sets its health.
        Health(i64),
        /// Sets a resource.
        Resource(Name, i64),
        /// Deals damage to it, from a unit or from nobody.
        Damage(i64, Option<Name>),
        /// Heals it, from a unit or from nobody.
        Heal(i64, Option<Name>),
        /// Applies an aura, from a unit or from itself.
        Aura(Name, Option<Name>),
        /// Ends an aura.
        RemoveAura(Name),
        /// Sets another unit's threat on its table.
        Threat(Name, f64),
        /// Hands it to a player, or back to its brain.
        Played(bool),
        /// Raises it from the dead.
        Revive,
        /// Takes it out of the world.
        Despawn,
    }

    /// A command, by name.
    #[serde(tag = "do", rename_all = "snake_case")]
    #[cfg_attr(feature = "typescript", ts(optional_fields = nullable))]
    pub enum Action {
        /// Casts now, or when the present cast or global cooldown ends.
        Cast {
            /// What.
            ability: Name,
            /// On whom, if not on the caster's target or, for a heal, itself.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            target: Option<Name>,
            /// Where, for an ability aimed at the ground.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            point: Option<Spot>,
        },
        /// Breaks off the present cast, and drops the queued one.
        Cancel,
        /// Walks to a point, around any walls, at the unit's own speed.
        Move {
            /// Where.
            to: Spot,
        },
        /// Stops walking.
        Stop,
        /// Selects a target, or none.
        Target {
            /// Whom.
            #[serde(default)]
            target: Option<Name>,
        },
        /// Turns auto-attacks on the target on or off.
        AutoAttack {
            /// Which.
            on: bool,
        },
        /// Gives a companion an order, which holds until the next.
        Order {
            /// A teammate that the AI plays, or the unit's own pet.
            companion: Name,
            /// The order.
            order: Order,
        },
        /// Replaces a companion's gambits.
        Gambits {
            /// A teammate that the AI plays, or the unit's own pet.
            companion: Name,
            /// The new lines.
            lines: Vec<String>,
        },
    }

    /// What a companion is told to do.
    #[serde(rename_all = "snake_case")]
    pub enum Order {
        /// Stay with whoever gave the order, and fight when the team does.
        Follow,
        /// Stay put, except to dodge.
        Hold,
        /// Follow and heal, but attack nobody.
        Passive,
        /// Attack this unit until it dies.
        Focus(Name),
        /// Anger this unit, and bring it back.
        Pull(Name),
    }

    /// An exact place: metres east and north, and perhaps up.
    #[derive(Copy)]
    #[serde(untagged)]
    pub enum Spot {
        /// At the height of the unit that acts.
        Level(f32, f32),
        /// At a height of its own.
        Raised(f32, f32, f32),
    }
}

impl From<Point> for Spot {
    fn from(Point { x, y, z }: Point) -> Self {
        Self::Raised(x, y, z)
    }
}

impl Spot {
    /// It as a point, at the height `level` if it has none of its own.
    pub fn point(self, level: f32) -> Point {
        match self {
            Self::Level(x, y) => Point { x, y, z: level },
            Self::Raised(x, y, z) => Point { x, y, z },
        }
    }
}
