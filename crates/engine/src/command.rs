//! What goes into a world: commands from units, and changes by the host.

use crate::defs::{Gambits, Relation};
use crate::id::{AbilityId, AuraId, FactionId, KindId, ResourceId, TeamId, UnitId, VariableId};
use crate::space::{Heading, Point};
use crate::word::words;

/// What a unit wants to do. Players and brains send the same ones through the same checks, so a
/// command is safe to take from a client.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Command {
    /// Casts now, or when the present cast or global cooldown ends.
    Cast(Intent),
    /// Breaks off the present cast, and drops the queued one.
    Cancel,
    /// Walks to a point, around any walls.
    Move(Point),
    /// Stops walking.
    Stop,
    /// Selects a target, or none.
    Target(Option<UnitId>),
    /// Turns auto-attacks on the target on or off.
    AutoAttack(bool),
    /// Gives an order to a companion: a teammate with a brain, or the unit's own pet.
    Order(UnitId, Order),
    /// Replaces a companion's gambits.
    SetGambits(UnitId, Gambits),
}

/// A request to cast. The engine decides everything else.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Intent {
    /// What to cast.
    pub ability: AbilityId,
    /// On whom. Left out, it is the caster's target if that suits, or for a heal the caster.
    pub target: Option<UnitId>,
    /// Where, for an ability aimed at the ground.
    pub point: Option<Point>,
}

impl Intent {
    /// An ability with no target named.
    pub fn new(ability: AbilityId) -> Self {
        Self { ability, target: None, point: None }
    }

    /// The same, on a unit.
    #[must_use]
    pub fn on(self, target: UnitId) -> Self {
        Self { target: Some(target), ..self }
    }

    /// The same, at a point.
    #[must_use]
    pub fn at(self, point: Point) -> Self {
        Self { point: Some(point), ..self }
    }
}

/// What a companion is told to do. It holds until the next order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Order {
    /// Stay with whoever gave the order, and fight when the team does.
    #[default]
    Follow,
    /// Stay put, except to dodge, and fight from there.
    Hold,
    /// Follow and heal, but attack nobody.
    Passive,
    /// Attack this unit until it dies.
    Focus(UnitId),
    /// Anger this unit, and bring it back.
    Pull(UnitId),
}

/// Something that the host makes so. No rule of combat can refuse one, so it must never come from
/// a client.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Change {
    /// Moves the unit at once. One that is standing at its post takes its post along.
    Teleport(Point),
    /// Tells where the game's own movement has brought it. There is no event. A cast that needs
    /// stillness ends half a metre from where it began.
    Position(Point),
    /// Turns it.
    Facing(Heading),
    /// Gives it a value of its own for a variable, or with `None` the world's again.
    Variable(VariableId, Option<f64>),
    /// Sets its health. At 0 it dies.
    Health(i64),
    /// Sets one of its resources.
    Resource(ResourceId, i64),
    /// Deals damage to it from a unit, or from nobody. Armour, shields and threat all count.
    Damage(i64, Option<UnitId>),
    /// Heals it, from a unit or from nobody.
    Heal(i64, Option<UnitId>),
    /// Applies an aura to it, from a unit or from itself.
    Aura(AuraId, Option<UnitId>),
    /// Ends an aura on it.
    RemoveAura(AuraId),
    /// Sets another unit's threat on its table.
    Threat(UnitId, f64),
    /// Hands a [hero](crate::UnitView::is_hero) to a player, who must then command it, or back to its brain.
    Played(bool),
    /// Raises it from the dead, whole.
    Revive,
    /// Takes it out of the world.
    Despawn,
}

/// A change in who is on whose side. Fights that it leaves with no ground end at once.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Politics {
    /// A team joins a faction, or leaves all.
    Faction(TeamId, Option<FactionId>),
    /// The first team allies with the second, and follows its leader.
    AllyWithTeam(TeamId, TeamId),
    /// A team allies with one unit, until that dies.
    AllyWithUnit(TeamId, UnitId),
    /// A team ends its alliance.
    BreakAlliance(TeamId),
    /// Two factions or creature types come to stand so to each other.
    Relation(FactionId, FactionId, Relation),
}

/// A unit for the host to add.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Spawn {
    /// Its kind.
    pub kind: KindId,
    /// The team that it joins.
    pub team: TeamId,
    /// Where it stands.
    pub at: Point,
    /// Where it looks.
    pub facing: Heading,
}

impl Spawn {
    /// A unit of `kind` for `team`.
    pub fn new(kind: KindId, team: TeamId, at: Point) -> Self {
        Self { kind, team, at, facing: Heading::default() }
    }

    /// The same, looking another way than east.
    #[must_use]
    pub fn facing(self, facing: Heading) -> Self {
        Self { facing, ..self }
    }
}

words! {
    /// Why a command or a change was refused. A refusal costs nothing and leaves nothing behind.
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
    }
}

impl std::error::Error for Refusal {}
