//! Looking at a world.

use holdthreat_threat::Reason;

use crate::defs::{Controls, Definitions, Gambits, Id, Rank, Relation, Role, Stance};
use crate::event::Cause;
use crate::id::{
    AbilityId, AuraId, FactionId, KindId, Millis, NEVER, PhaseId, ResourceId, TeamId, UnitId,
    VariableId,
};
use crate::query::formula::{ready_at, seconds};
use crate::query::{
    aggro_range, alliances, cast_checks, drift, leash, relations, threat_candidates,
};
use crate::space::{Footprint, Heading, Point};
use crate::state::{Label, Motion, State, Unit};

/// One unit, as it is now.
#[derive(Clone, Copy)]
pub struct UnitView<'a> {
    pub(crate) defs: &'a Definitions,
    pub(crate) state: &'a State,
    pub(crate) unit: &'a Unit,
}

/// A cast or a channel under way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastView {
    /// What is being cast.
    pub ability: AbilityId,
    /// On whom.
    pub target: Option<UnitId>,
    /// When it began.
    pub started: Millis,
    /// When the caster is free.
    pub ends: Millis,
}

/// One resource of a unit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ResourceView {
    /// Which.
    pub resource: ResourceId,
    /// How much it has.
    pub amount: i64,
    /// The most that it can have.
    pub max: i64,
}

/// An aura on a unit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AuraView {
    /// Which.
    pub aura: AuraId,
    /// Who applied it last.
    pub source: UnitId,
    /// Its stacks.
    pub stacks: u32,
    /// When it runs out.
    pub ends: Option<Millis>,
}

/// A unit that another is hostile to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct OpponentView {
    /// Who.
    pub id: UnitId,
    /// How that came about.
    pub cause: Cause,
    /// When.
    pub since: Millis,
    /// Whether the unit knows where it is.
    pub found: bool,
    /// Its threat, as of the last thought or blow.
    pub threat: f64,
    /// Its threat as a share of what would pull, if the unit picks targets by threat.
    pub meter: Option<f64>,
}

/// A telegraph or a lingering area.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ZoneView {
    /// Whose it is.
    pub source: UnitId,
    /// Of what ability.
    pub ability: AbilityId,
    /// The ground that it covers.
    pub footprint: Footprint,
    /// When it appeared.
    pub since: Millis,
    /// When it first strikes.
    pub lands: Millis,
    /// When it last strikes.
    pub ends: Millis,
}

/// A unit's wish to walk.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Walk {
    /// Who.
    pub unit: UnitId,
    /// Where to: the goal on a game's own level, and in the content's arena the next corner.
    pub to: Point,
    /// Metres a second.
    pub speed: f32,
}

impl<'a> UnitView<'a> {
    /// Its id.
    pub fn id(self) -> UnitId {
        self.unit.id
    }

    /// Its name in the content, or for a later arrival its kind and a number: `archer#2`.
    pub fn name(self) -> String {
        match self.unit.label {
            Label::Member(index) => {
                self.defs.teams[self.unit.team].members[index as usize].name.clone()
            }
            Label::Number(number) => format!("{}#{number}", self.defs.names.kinds[self.unit.kind]),
        }
    }

    /// Its kind.
    pub fn kind(self) -> KindId {
        self.unit.kind
    }

    /// Its team, or for a summon its owner's.
    pub fn team(self) -> TeamId {
        self.unit.team
    }

    /// The members and summons of its team, itself among them.
    #[doc(hidden)]
    pub fn teammates(self) -> impl Iterator<Item = UnitView<'a>> {
        self.state.teams[self.unit.team]
            .everyone()
            .map(move |id| Self { unit: &self.state.units[id], ..self })
    }

    /// Whether its view can change after `time` although the unit sleeps and is not written to.
    #[doc(hidden)]
    pub fn drifts_after(self, time: Millis) -> bool {
        drift::drifts_after(self.state, self.unit, time)
    }

    /// Whether it has left the world, and is only readable for one more step.
    #[doc(hidden)]
    pub fn is_despawned(self) -> bool {
        self.unit.gone
    }

    /// Whoever summoned it.
    pub fn owner(self) -> Option<UnitId> {
        self.unit.owner
    }

    /// Its job in its party.
    pub fn role(self) -> Option<Role> {
        self.unit.role
    }

    /// Whether it is a boss, an add or neither.
    pub fn rank(self) -> Rank {
        self.unit.rank
    }

    /// Its faction.
    pub fn faction(self) -> Option<FactionId> {
        self.unit.faction
    }

    /// What it is about, if it lives and has a behaviour.
    pub fn stance(self) -> Option<Stance> {
        Some(self.unit.stance).filter(|_| self.unit.behaviour.is_some() && self.is_alive())
    }

    /// Whether a player could have it: it is a player, or has a role and neither owner nor behaviour.
    pub fn is_hero(self) -> bool {
        self.unit.is_hero()
    }

    /// Whether its foes cannot see it.
    pub fn is_hidden(self) -> bool {
        self.unit.status.hidden
    }

    /// Whether its auto-attack is on.
    pub fn is_attacking(self) -> bool {
        self.unit.combat().attacking
    }

    /// Metres a second, and 0 while it cannot walk where it likes.
    pub fn speed(self) -> f32 {
        let held = cast_checks::can_act(self.unit).is_err()
            || self.unit.status.controls.any_of(Controls::PINNED);
        if held { 0.0 } else { self.unit.speed }
    }

    /// Where it is walking to.
    pub fn destination(self) -> Option<Point> {
        self.unit.motion.map(|motion| motion.goal)
    }

    /// Its wish to walk.
    pub fn walk(self) -> Option<Walk> {
        let Self { unit, state, .. } = self;
        let Motion { goal, waypoint } = unit.motion?;
        // One that has fallen behind its routine hurries.
        let lags = !unit
            .position
            .within(3.0 * unit.routine.pace * seconds(state.think_interval) as f32, goal);
        let pace = unit.routine.pace * if lags { 2.0 } else { 1.0 };
        let speed = if unit.on_routine { pace.min(unit.speed) } else { unit.speed };
        Some(Walk { unit: unit.id, to: waypoint, speed })
    }

    /// Its load-out.
    pub fn abilities(self) -> &'a [AbilityId] {
        &self.unit.loadout(self.defs).abilities
    }

    /// The ability that it auto-attacks with.
    #[doc(hidden)]
    pub fn attack(self) -> Option<AbilityId> {
        self.unit.loadout(self.defs).attack
    }

    /// Whether it lives.
    pub fn is_alive(self) -> bool {
        self.unit.is_alive()
    }

    /// Whether it is fighting or being fought.
    pub fn in_combat(self) -> bool {
        self.unit.in_combat
    }

    /// Its health.
    pub fn health(self) -> i64 {
        self.unit.health
    }

    /// The most health that it can have now.
    pub fn max_health(self) -> i64 {
        self.unit.max_health
    }

    /// Its resources.
    pub fn resources(self) -> impl Iterator<Item = ResourceView> + 'a {
        self.unit.pools.iter().map(move |pool| ResourceView {
            resource: pool.resource,
            amount: pool.amount(self.state.now),
            max: pool.max.into(),
        })
    }

    /// A statistic or an attribute by name, with equipment and auras.
    pub fn stat(self, name: &str) -> Option<f64> {
        self.defs.names.stats.find(name).map(|stat| self.unit.stats(self.defs)[stat.index()])
    }

    /// Its own value of a variable, or else the world's.
    pub fn variable(self, variable: VariableId) -> Option<f64> {
        self.defs
            .variables
            .has(variable)
            .then(|| self.state.variables.get(Some(self.unit.id), variable))
    }

    /// Where it is.
    pub fn position(self) -> Point {
        self.unit.at(self.state.now)
    }

    /// Where it looks.
    pub fn facing(self) -> Heading {
        self.unit.heading(self.state.now)
    }

    /// Its target.
    pub fn target(self) -> Option<UnitId> {
        self.unit.target.filter(|&id| self.state.units.get(id).is_some())
    }

    /// Why its threat table chose or kept its target, if the table has the say.
    pub fn reason(self) -> Option<Reason> {
        let combat = self.unit.combat();
        (self.unit.follows_threat || combat.table.is_forced()).then_some(combat.reason)
    }

    /// How it stands to another unit.
    pub fn relation(self, other: UnitView) -> Relation {
        relations::relation(self.state, self.unit, other.unit)
    }

    /// Whom it is allied with: its owner, or whomever its team follows.
    pub fn patron(self) -> Option<UnitId> {
        alliances::patron(self.state, alliances::alliance_group(self.unit)).map(|patron| patron.id)
    }

    /// How far it notices others now, if it has a behaviour.
    pub fn social_range(self) -> Option<f32> {
        self.unit.behaviour(self.defs).map(|behaviour| aggro_range::range(behaviour, self.unit))
    }

    /// The centre and radius of the ground that it never leaves, if it has such.
    pub fn territory(self) -> Option<(Point, f32)> {
        let radius = self.unit.behaviour(self.defs)?.territory?;
        Some((leash::home(self.state, self.unit), radius))
    }

    /// Its gambits.
    pub fn gambits(self) -> &'a Gambits {
        &self.unit.loadout(self.defs).gambits
    }

    /// What it is casting.
    pub fn cast(self) -> Option<CastView> {
        let cast = self.unit.combat().cast?;
        Some(CastView {
            ability: cast.intent.ability,
            target: cast.intent.target,
            started: cast.started,
            ends: cast.ends,
        })
    }

    /// What is in its queue slot.
    pub fn queued(self) -> Option<AbilityId> {
        self.unit.combat().queued.map(|intent| intent.ability)
    }

    /// The time until it has a charge of an ability.
    pub fn cooldown(self, ability: AbilityId) -> Millis {
        let ready = if self.defs.abilities.has(ability) {
            ready_at(self.defs, self.unit, ability)
        } else {
            0
        };
        (ready - self.state.now).max(0)
    }

    /// The time until its global cooldown ends.
    pub fn global_cooldown(self) -> Millis {
        (self.unit.combat().global - self.state.now).max(0)
    }

    /// Its auras, oldest first.
    pub fn auras(self) -> impl Iterator<Item = AuraView> + 'a {
        self.unit.combat().auras.iter().map(|applied| AuraView {
            aura: applied.aura,
            source: applied.source,
            stacks: applied.stacks,
            ends: Some(applied.ends).filter(|&ends| ends < NEVER),
        })
    }

    /// Those that it is hostile to: its threat table.
    pub fn opponents(self) -> impl Iterator<Item = OpponentView> + 'a {
        let Self { defs, state, unit } = self;
        let target = unit.target.filter(|_| unit.follows_threat);
        unit.combat().opponents.iter().map(move |opponent| OpponentView {
            id: opponent.id,
            cause: opponent.cause,
            since: opponent.since,
            found: opponent.found,
            threat: unit.combat().table.threat(opponent.id),
            meter: target.and_then(|target| {
                threat_candidates::meter(defs, state, unit, opponent.id, target)
            }),
        })
    }

    /// The phase of its script.
    pub fn phase(self) -> Option<PhaseId> {
        self.unit.combat().script?.phase
    }
}

impl std::fmt::Debug for UnitView<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("UnitView")
            .field("id", &self.id())
            .field("name", &self.name())
            .finish_non_exhaustive()
    }
}
