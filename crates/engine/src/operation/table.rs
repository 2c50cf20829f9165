//! The rows of the table of operations.
//!
//! Recordings and the wire store these names, and recordings store a change's arguments by position.
//! So never rename or reorder. A new parameter goes last, and is optional.

use super::argument::ParameterType;
use super::{Arguments, Parameter, Scope, Signature, WorldChange};
use crate::character::{Character, Import};
use crate::command::{Change, Command, Intent, Order, Politics, Spawn};
use crate::content::Definition;
use crate::defs::{Gambits, Item, Relation};
use crate::id::{
    AbilityId, AuraId, DoorId, FactionId, KindId, ResourceId, SchoolId, TeamId, UnitId, VariableId,
};
use crate::space::{Heading, Point};

/// Declares the rows of one enum. What follows `=>` is used both as an expression, to build a value
/// from arguments, and as a pattern, to take one apart. That `match` is exhaustive, which is what
/// makes a variant with no row a compile error.
///
/// `name as [a, b]` binds a parameter's parts, and `= value` gives it a default.
macro_rules! operations {
    ($type:ident in $scope:ident: $(
        #[doc = $doc:literal]
        $name:literal {$(
            #[doc = $parameter_doc:literal]
            $parameter:ident $(as $parts:tt)?: $kind:ty $(= $default:expr)?,
        )*} => { $($form:tt)* }
    )*) => {
        impl $type {
            pub(super) const SIGNATURES: &[Signature] = &[$(Signature {
                name: $name,
                scope: Scope::$scope,
                doc: $doc.trim_ascii(),
                parameters: &[$(Parameter {
                    name: stringify!($parameter),
                    kind: <$kind>::TYPE,
                    optional: <$kind>::OPTIONAL $(|| !stringify!($default).is_empty())?,
                    doc: $parameter_doc.trim_ascii(),
                }),*],
            }),*];

            pub(super) fn bind(name: &str, arguments: Arguments) -> Option<Self> {
                let mut arguments = arguments.into_iter();
                match name {
                    $($name => {
                        $(let argument = arguments.next().flatten() $(.or_else(|| $default.into_argument()))?;
                        let operations!(@binding $parameter $($parts)?) = <$kind>::from_argument(argument)?;)*
                        Some($($form)*)
                    })*
                    _ => None,
                }
            }

            pub(super) fn unbind(self) -> (&'static Signature, Arguments) {
                let (row, arguments) = match self {$(
                    $($form)* => (
                        const { position(Self::SIGNATURES, $name) },
                        vec![$(operations!(@binding $parameter $($parts)?).into_argument()),*],
                    ),
                )*};
                (&Self::SIGNATURES[row], arguments)
            }
        }
    };
    (@binding $parameter:ident) => { $parameter };
    (@binding $parameter:ident $parts:tt) => { $parts };
}

/// The index of the row with this name.
const fn position(rows: &[Signature], name: &str) -> usize {
    let mut row = 0;
    while !rows[row].name.as_bytes().eq_ignore_ascii_case(name.as_bytes()) {
        row += 1;
    }
    row
}

operations! {
    Command in Command:

    /// Casts an ability now, or queues it until the present cast or global cooldown ends.
    "cast" {
        /// The ability to cast.
        ability: AbilityId,
        /// Its target. Without one, it is the caster's own target, or for a heal the caster.
        target: Option<UnitId>,
        /// Where to aim an ability that is cast at the ground.
        point: Option<Point>,
    } => { Command::Cast(Intent { ability, target, point }) }

    /// Cancels the present cast, and drops the queued one.
    "cancel" {} => { Command::Cancel }

    /// Walks to a point, around any walls, at the unit's own speed.
    "move" {
        /// The destination.
        to: Point,
    } => { Command::Move(to) }

    /// Stops walking.
    "stop" {} => { Command::Stop }

    /// Selects a target.
    "target" {
        /// The new target. Without one, the target is cleared.
        target: Option<UnitId>,
    } => { Command::Target(target) }

    /// Turns auto-attacks on the unit's target on or off.
    "auto_attack" {
        /// Whether to attack.
        on: bool,
    } => { Command::AutoAttack(on) }

    /// Gives a companion an order, which holds until the next.
    "order" {
        /// A teammate that the AI plays, or the unit's own pet.
        companion: UnitId,
        /// What it is to do.
        order: Order,
    } => { Command::Order(companion, order) }

    /// Replaces a companion's gambits.
    "gambits" {
        /// A teammate that the AI plays, or the unit's own pet.
        companion: UnitId,
        /// The new gambits.
        lines: Gambits,
    } => { Command::SetGambits(companion, lines) }

    /// Stops walking and turns on the spot. The unit's next attack, cast or step turns it again.
    "face" {
        /// The direction to look in.
        facing: Heading,
    } => { Command::Face(facing) }
}

operations! {
    Change in Change:

    /// Moves the unit at once, which ends its walk. One that stands idle at its post takes its post along.
    "teleport" {
        /// The destination.
        to: Point,
    } => { Change::Teleport(to) }

    /// Tells the engine where the game's own movement has brought the unit. There is no event.
    "position" {
        /// Its position now.
        point: Point,
    } => { Change::Position(point) }

    /// Turns the unit.
    "facing" {
        /// The direction that it is to look in.
        facing: Heading,
    } => { Change::Facing(facing) }

    /// Gives the unit a value of its own for a variable.
    "variable" {
        /// The variable.
        name: VariableId,
        /// The new value. Without one, the unit has the world's value again.
        value: Option<f64>,
    } => { Change::Variable(name, value) }

    /// Sets the unit's health. At 0 it dies.
    "health" {
        /// The new health.
        amount: i64,
    } => { Change::Health(amount) }

    /// Sets one of the unit's resources.
    "resource" {
        /// The resource, such as mana.
        name: ResourceId,
        /// The new amount.
        amount: i64,
    } => { Change::Resource(name, amount) }

    /// Deals physical damage to the unit. Armour, shields and threat all count.
    "damage" {
        /// The damage before armour.
        amount: i64,
        /// The unit that it comes from, if any.
        from: Option<UnitId>,
    } => { Change::Damage(amount, from) }

    /// Heals the unit, with threat.
    "heal" {
        /// The healing.
        amount: i64,
        /// The unit that it comes from, if any.
        from: Option<UnitId>,
    } => { Change::Heal(amount, from) }

    /// Applies an aura (a buff or a debuff) to the unit.
    "aura" {
        /// The aura.
        name: AuraId,
        /// The unit that it comes from, if any.
        from: Option<UnitId>,
    } => { Change::Aura(name, from) }

    /// Ends an aura on the unit.
    "remove_aura" {
        /// The aura.
        name: AuraId,
    } => { Change::RemoveAura(name) }

    /// Sets an attacker's threat on the unit's table.
    "threat" {
        /// The attacker.
        attacker: UnitId,
        /// Its new threat.
        points: f64,
    } => { Change::Threat(attacker, points) }

    /// Hands a hero to a player, or back to the AI.
    "played" {
        /// Whether a player controls it.
        on: bool,
    } => { Change::Played(on) }

    /// Raises the unit from the dead, with full health.
    "revive" {} => { Change::Revive }

    /// Takes the unit out of the world.
    "despawn" {} => { Change::Despawn }

    /// Takes the unit out of the world, with its pets and other summons.
    "log_out" {} => { Change::LogOut }

    /// Deals damage of a school to the unit. Resistance, shields and threat all count.
    "school_damage" {
        /// The damage before resistance.
        amount: i64,
        /// The school, such as fire.
        school: SchoolId,
        /// The unit that it comes from, if any.
        from: Option<UnitId>,
    } => { Change::SchoolDamage(amount, school, from) }

    /// Switches any unit's AI off, so that it does only what it is commanded to, or on again.
    "brain" {
        /// Whether its AI runs.
        on: bool,
    } => { Change::Brain(on) }

    /// Moves the unit and its summons to another team. It takes that team's faction, if it has one.
    "join_team" {
        /// The team.
        team: TeamId,
    } => { Change::Team(team) }

    /// Gives the unit another name.
    "rename" {
        /// A name that no other unit has.
        name: String,
    } => { Change::Name(name) }

    /// Sets the unit's level.
    "level" {
        /// The new level.
        to: i32,
    } => { Change::Level(to) }

    /// Sets one of the unit's statistics or attributes, as it is before any modifier.
    "stat" {
        /// The statistic, such as `armour`.
        name: String,
        /// The new value. Without one, the unit has its kind's again.
        value: Option<f64>,
    } => { Change::Stat(name, value) }

    /// Sets the unit's maximum of a resource, which it need not have had.
    "max_resource" {
        /// The resource, such as mana.
        name: ResourceId,
        /// The new maximum. Without one, the unit has its kind's again.
        amount: Option<i64>,
    } => { Change::MaxResource(name, amount) }

    /// Equips an item, in place of any that has the same `slot`.
    "equip" {
        /// The name of one of the content's `equipment`, or any name for a rolled item.
        name: String,
        /// The content's equipment that a rolled item is made of, such as a base and its affixes.
        like: Vec<String> = Vec::<String>::new(),
        /// What a rolled item adds to statistics.
        add: Vec<(String, f64)> = Vec::<(String, f64)>::new(),
        /// What a rolled item multiplies statistics by.
        multiply: Vec<(String, f64)> = Vec::<(String, f64)>::new(),
    } => { Change::Equip(Item { name, like, add, multiply }) }

    /// Takes off one item.
    "unequip" {
        /// The item's name.
        name: String,
    } => { Change::Unequip(name) }

    /// Takes one rank of a talent.
    "talent" {
        /// The talent.
        name: String,
    } => { Change::Talent(name) }

    /// Drops one rank of a talent.
    "drop_talent" {
        /// The talent.
        name: String,
    } => { Change::DropTalent(name) }

    /// Teaches the unit an ability.
    "learn" {
        /// The ability.
        ability: AbilityId,
    } => { Change::Learn(ability) }

    /// Takes away an ability of the unit's kind, or one that it has learnt.
    "forget" {
        /// The ability.
        ability: AbilityId,
    } => { Change::Forget(ability) }
}

operations! {
    WorldChange in World:

    /// Adds a unit, and returns it.
    "spawn" {
        /// Its kind.
        kind: KindId,
        /// The team that it joins.
        team: TeamId,
        /// Where it stands.
        at: Point,
        /// The direction that it looks in, if not east.
        facing: Heading = Heading::default(),
        /// Its level, if not its kind's.
        unit_level: Option<i32>,
    } => { WorldChange::Spawn(Spawn { kind, team, at, facing, level: unit_level }) }

    /// Adds an empty team, and returns it. The first is called `team#1000`.
    "add_team" {
        /// Its faction, if any.
        faction: Option<FactionId>,
        /// The waypoints that its members patrol.
        route: Vec<Point> = Vec::<Point>::new(),
    } => { WorldChange::AddTeam(faction, route) }

    /// Sets a variable, for every unit that has no value of its own.
    "variable" {
        /// The variable.
        name: VariableId,
        /// The new value.
        value: f64,
    } => { WorldChange::Variable(name, value) }

    /// Moves a team to a faction.
    "faction" {
        /// The team.
        team: TeamId,
        /// Its new faction. Without one, it is in none.
        faction: Option<FactionId>,
    } => { WorldChange::Realign(Politics::Faction(team, faction)) }

    /// Allies a team with another, whose leader it then follows.
    "ally_with_team" {
        /// The team.
        team: TeamId,
        /// Its new ally.
        with: TeamId,
    } => { WorldChange::Realign(Politics::AllyWithTeam(team, with)) }

    /// Allies a team with one unit, until that unit dies.
    "ally_with_unit" {
        /// The team.
        team: TeamId,
        /// Its new ally.
        with: UnitId,
    } => { WorldChange::Realign(Politics::AllyWithUnit(team, with)) }

    /// Ends a team's alliance.
    "break_alliance" {
        /// The team.
        team: TeamId,
    } => { WorldChange::Realign(Politics::BreakAlliance(team)) }

    /// Makes two factions or creature types friends, neutral or enemies.
    "relation" {
        /// The two.
        factions as [one, other]: [FactionId; 2],
        /// Their new relation.
        relation: Relation,
    } => { WorldChange::Realign(Politics::Relation(one, other, relation)) }

    /// Removes a team that the game added, once it has no units.
    "remove_team" {
        /// The team.
        team: TeamId,
    } => { WorldChange::RemoveTeam(team) }

    /// Gives a team another patrol route.
    "set_route" {
        /// The team.
        team: TeamId,
        /// The new waypoints. With none, the team stays where it is.
        route: Vec<Point> = Vec::<Point>::new(),
    } => { WorldChange::Route(team, route) }

    /// Opens or closes a door.
    "door" {
        /// The door.
        name: DoorId,
        /// Whether it is to be open.
        open: bool,
    } => { WorldChange::Door(name, open) }

    /// Adds abilities, auras, equipment or talents to the world's content.
    "define" {
        /// Their sections, as in a content file. Each name must be new.
        toml: Definition,
    } => { WorldChange::Define(toml) }

    /// Adds an exported character with its summons, and returns it.
    "import" {
        /// The text that its export gave.
        character: Character,
        /// The team that it joins.
        team: TeamId,
        /// Where it stands.
        at: Point,
        /// The direction that it looks in, if not east.
        facing: Heading = Heading::default(),
        /// Its name, if not the one that it was exported with.
        name: Option<String>,
    } => { WorldChange::Import(Import { character, team, at, facing, name }) }
}
