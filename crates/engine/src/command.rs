//! Defines a world's inputs: commands from players and the AI, and direct changes by the game.

use crate::defs::{Gambits, Item, Relation};
use crate::id::{
    AbilityId, AuraId, FactionId, KindId, ResourceId, SchoolId, TeamId, UnitId, VariableId,
};
use crate::space::{Heading, Point};
use crate::word::words;

/// An action that a player or the AI asks a unit to take. Pass it to
/// [`World::command`](crate::World::command).
///
/// Players and the AI go through the same checks of range, cost, cooldown and crowd control, so a
/// command is safe to accept from a client.
///
/// ```
/// # use holdthreat_content::Encounter;
/// # use holdthreat_engine::{Command, Intent, World};
/// let content = Encounter::open("warchief")?.with(&[], &["units.mage.player=true"])?;
/// let mut world = World::new(&content, 7);
/// let mage = world.find("mage").ok_or("no mage")?;
/// let boss = world.find("warchief").ok_or("no boss")?;
/// let fireball = content.find("fireball").ok_or("no fireball")?;
///
/// world.command(mage, Command::Cast(Intent::new(fireball).on(boss)))?;
/// let cast = world.unit(mage).and_then(|mage| mage.cast()).ok_or("not casting")?;
/// assert_eq!(cast.ability, fireball);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "action", alias = "input")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Command {
    /// Casts an ability now, or queues it until the current cast or global cooldown (GCD) ends.
    Cast(Intent),
    /// Cancels the current cast, and clears the spell queue.
    Cancel,
    /// Walks to a point, around any walls.
    Move(Point),
    /// Stops walking.
    Stop,
    /// Selects a target, or clears it with `None`.
    Target(Option<UnitId>),
    /// Turns auto-attacks on the target on or off.
    AutoAttack(bool),
    /// Gives an order to a companion: an AI-controlled party member, or the unit's own pet.
    Order(UnitId, Order),
    /// Replaces a companion's gambits (its AI priority list).
    SetGambits(UnitId, Gambits),
    /// Stops walking and turns on the spot, as to look away from a gaze. The unit's next attack, cast
    /// or step turns it again.
    Face(Heading),
}

/// A request to cast: an ability, and optionally a target or a point on the ground.
#[doc(alias = "CastRequest")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Intent {
    /// The ability to cast.
    pub ability: AbilityId,
    /// The unit to cast it on. With `None`, the caster's current target is used if it is valid for
    /// the ability, and a heal falls back to the caster.
    pub target: Option<UnitId>,
    /// The point to aim at, for a ground-targeted ability.
    pub point: Option<Point>,
}

impl Intent {
    /// Creates a request to cast `ability`, with no explicit target.
    pub fn new(ability: AbilityId) -> Self {
        Self { ability, target: None, point: None }
    }

    /// Aims the cast at a unit.
    #[must_use]
    pub fn on(self, target: UnitId) -> Self {
        Self { target: Some(target), ..self }
    }

    /// Aims the cast at a point on the ground.
    #[must_use]
    pub fn at(self, point: Point) -> Self {
        Self { point: Some(point), ..self }
    }
}

/// A standing order for a companion (an AI-controlled party member or a pet). It lasts until the
/// next order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Order {
    /// Stay with whoever gave the order, and fight when the team does.
    #[default]
    Follow,
    /// Hold position and fight from there, moving only to dodge.
    Hold,
    /// Follow and heal, but attack nobody.
    Passive,
    /// Attack this unit until it dies.
    Focus(UnitId),
    /// Get this unit's aggro, and bring it back to the party.
    Pull(UnitId),
}

/// A direct edit of a unit by the game, such as setting its health. Pass it to
/// [`World::change`](crate::World::change).
///
/// It skips the checks that a [`Command`] goes through, so never accept one from a client.
///
/// ```
/// # use holdthreat_content::Encounter;
/// # use holdthreat_engine::{Change, World};
/// let content = Encounter::open("warchief")?.with(&[], &[])?;
/// let mut world = World::new(&content, 7);
/// let tank = world.find("tank").ok_or("no tank")?;
///
/// world.change(tank, Change::Health(500))?;
/// assert_eq!(world.unit(tank).map(|tank| tank.health()), Some(500));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "edit", alias = "cheat", alias = "gm")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Change {
    /// Moves the unit instantly. If it was idle at its post (its home position), the post moves
    /// too.
    Teleport(Point),
    /// Reports where the game's own movement has taken the unit. It emits no event. A cast that
    /// cannot be made on the move stops once the unit is half a metre from where the cast began.
    Position(Point),
    /// Turns the unit to face this direction.
    Facing(Heading),
    /// Overrides a variable for this unit. `None` goes back to the world's value.
    Variable(VariableId, Option<f64>),
    /// Sets the unit's health. Setting it to 0 kills the unit.
    Health(i64),
    /// Sets the current amount of one of the unit's resources, such as mana.
    Resource(ResourceId, i64),
    /// Deals physical damage to the unit, optionally from an attacker. Armour, absorb shields and
    /// threat apply as usual.
    Damage(i64, Option<UnitId>),
    /// Heals the unit, optionally crediting a healer.
    Heal(i64, Option<UnitId>),
    /// Applies one stack of an aura to the unit. With no caster given, the unit itself is the
    /// caster.
    Aura(AuraId, Option<UnitId>),
    /// Removes an aura from the unit.
    RemoveAura(AuraId),
    /// Sets the given attacker's threat on this unit's threat table.
    Threat(UnitId, f64),
    /// With `true`, hands a [hero](crate::UnitView::is_hero) to a player, who must then send its
    /// commands. With `false`, hands it back to the AI.
    Played(bool),
    /// Resurrects the unit with full health. It is refused for a summon or a living unit.
    #[doc(alias = "resurrect")]
    Revive,
    /// Removes the unit from the world.
    Despawn,
    /// Removes the unit from the world together with its pets and other summons, as after
    /// [`World::export`](crate::World::export).
    LogOut,
    /// Deals damage of a school to the unit, optionally from an attacker.
    SchoolDamage(i64, SchoolId, Option<UnitId>),
    /// With `false`, switches off the AI of any unit, so that it does only what the game commands,
    /// as in a cutscene. With `true`, switches it on again.
    #[doc(alias = "cutscene", alias = "possess")]
    Brain(bool),
    /// Moves the unit and its summons to another team. It takes that team's faction, if it has one.
    #[doc(alias = "party", alias = "group")]
    Team(TeamId),
    /// Gives the unit a name, which no other unit may have.
    #[doc(alias = "rename")]
    Name(String),
    /// Sets the unit's level. This and the changes below keep the unit's share of its health, work on
    /// the dead too, and last through death, resets, saves and exports.
    Level(i32),
    /// Sets a statistic or an attribute, by name, as it is before any modifier. `None` goes back to
    /// the kind's value or formula.
    Stat(String, Option<f64>),
    /// Sets the unit's maximum of a resource, which it need not have had. `None` goes back to the kind's.
    MaxResource(ResourceId, Option<i64>),
    /// Equips an item, in place of any that has the same `slot`.
    Equip(Item),
    /// Takes off one item of this name.
    Unequip(String),
    /// Takes one rank of the talent of this name.
    Talent(String),
    /// Drops one rank of the talent of this name.
    DropTalent(String),
    /// Adds an ability to those that the unit can cast. Default gambits then use it.
    Learn(AbilityId),
    /// Takes away an ability of the unit's kind, or one that it has learnt.
    Forget(AbilityId),
}

/// A change of faction, alliance or faction relation. Pass it to
/// [`World::realign`](crate::World::realign).
///
/// Units whose sides no longer conflict stop fighting at once.
///
/// ```
/// # use holdthreat_content::Encounter;
/// # use holdthreat_engine::{Politics, Relation, World};
/// let content = Encounter::open("warchief")?.with(&[], &[])?;
/// let mut world = World::new(&content, 7);
/// let warband = content.find("warband").ok_or("no warband")?;
///
/// // The boss's team changes sides.
/// world.realign(Politics::AllyWithTeam(warband, content.party()))?;
///
/// let boss = world.find("warchief").and_then(|id| world.unit(id)).ok_or("no boss")?;
/// let tank = world.find("tank").and_then(|id| world.unit(id)).ok_or("no tank")?;
/// assert_eq!(boss.relation(tank), Relation::Friend);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "FactionChange", alias = "alliance", alias = "diplomacy", alias = "reputation")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Politics {
    /// Moves a team to a faction, or with `None` out of any faction.
    Faction(TeamId, Option<FactionId>),
    /// Allies the first team with the second, whose leader it then follows.
    AllyWithTeam(TeamId, TeamId),
    /// Allies a team with one unit, until that unit dies.
    AllyWithUnit(TeamId, UnitId),
    /// Ends the alliance that a team has made.
    BreakAlliance(TeamId),
    /// Makes two factions or creature types friends, neutral or enemies.
    Relation(FactionId, FactionId, Relation),
}

/// A request to add a unit to a running world. Pass it to [`World::spawn`](crate::World::spawn).
///
/// ```
/// # use holdthreat_content::Encounter;
/// # use holdthreat_engine::{Point, Spawn, World};
/// let content = Encounter::open("warchief")?.with(&[], &[])?;
/// let mut world = World::new(&content, 7);
/// let archer = content.find("archer").ok_or("no archer")?;
/// let warband = content.find("warband").ok_or("no warband")?;
///
/// let id = world.spawn(Spawn::new(archer, warband, Point::new(10.0, 5.0)))?;
/// assert_eq!(world.unit(id).map(|unit| unit.team()), Some(warband));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Spawn {
    /// The kind of unit to create: an entry of `[units]` in the content.
    pub kind: KindId,
    /// The team that the unit joins.
    pub team: TeamId,
    /// The spawn point.
    pub at: Point,
    /// The direction that the unit faces.
    pub facing: Heading,
    /// The unit's level, in place of its kind's.
    pub level: Option<i32>,
}

impl Spawn {
    /// Creates a request for a unit of `kind` in `team`, standing at `at` and facing east.
    pub fn new(kind: KindId, team: TeamId, at: Point) -> Self {
        Self { kind, team, at, facing: Heading::default(), level: None }
    }

    /// Sets the direction that the unit faces.
    #[must_use]
    pub fn facing(self, facing: Heading) -> Self {
        Self { facing, ..self }
    }

    /// Sets the unit's level. Units of one kind and level share their numbers, so this costs no memory.
    #[must_use]
    pub fn level(self, level: i32) -> Self {
        Self { level: Some(level), ..self }
    }
}

words! {
    /// The reason that a command or a change was rejected. A rejected call spends no resources and
    /// starts no cooldown.
    #[doc(alias = "CastError", alias = "CommandError", alias = "rejection")]
    Refusal {
        UnknownUnit "unknown_unit" "no such unit is in the world",
        BadValue "bad_value" "a number is out of range, or an id is from other content",
        WorldFull "world_full" "the world holds all the units that it can",
        Dead "dead" "the unit is dead",
        Stunned "stunned" "the unit is stunned",
        Asleep "asleep" "the unit is asleep",
        Feared "feared" "the unit is fleeing in fear",
        Rooted "rooted" "the unit is rooted",
        Taunted "taunted" "a taunt forces the unit's target",
        Silenced "silenced" "the unit is silenced",
        SchoolLocked "school_locked" "that school is locked",
        NotInLoadout "not_in_loadout" "the unit does not have that ability",
        Busy "busy" "another cast is under way",
        GlobalCooldown "global_cooldown" "the global cooldown is running",
        Cooldown "cooldown" "the ability is not ready",
        CannotPay "cannot_pay" "the unit cannot pay for it",
        NoTarget "no_target" "it needs a target",
        WrongTarget "wrong_target" "the target is dead, or of the wrong side",
        OutOfRange "out_of_range" "the target is too far away",
        TooClose "too_close" "the target is too close",
        NoLineOfSight "no_line_of_sight" "the target is not in sight",
        CombatOnly "combat_only" "it can be used only in combat",
        PeaceOnly "peace_only" "it cannot be used in combat",
        NoPath "no_path" "no path leads there",
        NotYours "not_yours" "that unit takes no orders from this one",
        Requirement "requirement" "what the ability requires is not true",
        Charmed "charmed" "the unit is charmed, and fights for another",
        UnknownName "unknown_name" "the content has no such equipment, talent or statistic",
        NotOwned "not_owned" "the unit does not have that item or talent",
        TooMany "too_many" "the unit has every rank of that talent, or is at a limit",
        StatCycle "stat_cycle" "a statistic would depend on itself",
        NameTaken "name_taken" "another unit has that name",
        TeamInUse "team_in_use" "the team still has units, or is one of the content's",
    }
}

impl std::error::Error for Refusal {}

impl Order {
    /// The foe that the order is about, if any.
    pub(crate) fn target(self) -> Option<UnitId> {
        if let Self::Focus(foe) | Self::Pull(foe) = self { Some(foe) } else { None }
    }
}
