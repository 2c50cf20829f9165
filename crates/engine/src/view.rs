//! Defines the read-only views through which a game inspects units, casts, auras and ground areas.

use holdthreat_threat::Reason;

use crate::callout::Callout;
use crate::command::Order;
use crate::defs::{
    Controls, Definitions, Gambits, Id, Item, Loadout, Rank, Relation, Role, Stance, label,
    readable,
};
use crate::event::Cause;
use crate::event::Origin;
use crate::id::{
    AbilityId, AuraId, FactionId, KindId, Millis, NEVER, PhaseId, ResourceId, TeamId, UnitId,
    VariableId,
};
use crate::query::formula::{ready_at, seconds};
use crate::query::{
    aggro_range, alliances, cast_checks, drift, leash, names, relations, tasks, threat_candidates,
};
use crate::space::{Footprint, Heading, Point};
use crate::state::{Motion, State, Unit};
use crate::tooltip::{self, Tooltip};

/// A read-only view of one unit's current state. Get one from [`World::unit`](crate::World::unit).
///
/// ```
/// # use holdthreat_content::Encounter;
/// # use holdthreat_engine::{Rank, World};
/// let content = Encounter::open("warchief")?.with(&[], &[])?;
/// let world = World::new(&content, 7);
///
/// let boss = world.find("warchief").and_then(|id| world.unit(id)).ok_or("no boss")?;
/// assert_eq!(boss.rank(), Rank::Boss);
/// assert_eq!(boss.health(), boss.max_health());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "Unit", alias = "Actor", alias = "Character", alias = "mob", alias = "npc")]
#[derive(Clone, Copy)]
pub struct UnitView<'a> {
    pub(crate) defs: &'a Definitions,
    pub(crate) state: &'a State,
    pub(crate) unit: &'a Unit,
}

/// A cast or a channel in progress, with the times that a cast bar needs.
#[doc(alias = "CastBar")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastView {
    /// The ability being cast.
    pub ability: AbilityId,
    /// The unit that it is being cast on, if any.
    pub target: Option<UnitId>,
    /// The world time at which the cast started.
    pub started: Millis,
    /// The world time at which the cast, including any channel, ends.
    pub ends: Millis,
}

/// The state of one of a unit's resources, such as its mana.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ResourceView {
    /// The id of the resource.
    pub resource: ResourceId,
    /// The current amount.
    pub amount: i64,
    /// The maximum amount.
    pub max: i64,
}

/// An aura (a buff or a debuff) that is active on a unit.
#[doc(alias = "buff", alias = "debuff")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AuraView {
    /// The id of the aura.
    pub aura: AuraId,
    /// The unit that most recently applied it.
    pub source: UnitId,
    /// The current number of stacks.
    pub stacks: u32,
    /// The world time at which it expires, or `None` if it has no duration.
    pub ends: Option<Millis>,
    /// For an aura that is a tether, the unit at its other end.
    pub tether: Option<UnitId>,
    /// For a shield, the damage that it can still absorb.
    pub absorb: i64,
}

/// One entry of a unit's threat table: another unit that it is hostile to.
#[doc(alias = "ThreatEntry", alias = "aggro")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct OpponentView {
    /// The opponent's id.
    pub id: UnitId,
    /// Why the unit became hostile to this opponent.
    pub cause: Cause,
    /// The world time at which the unit became hostile to it.
    pub since: Millis,
    /// Whether the unit has located this opponent. Until then it is hostile, but searching.
    pub found: bool,
    /// The opponent's threat, as of the unit's last AI update or the last hit.
    pub threat: f64,
    /// The opponent's threat as a fraction of what would pull aggro, for a threat meter. `None`
    /// unless the unit picks its targets by threat and has a target.
    pub meter: Option<f64>,
}

/// An area effect on the ground: a telegraph, or an area that lingers.
#[doc(alias = "aoe", alias = "telegraph", alias = "void zone")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ZoneView {
    /// The unit that cast it.
    pub source: UnitId,
    /// The ability that created it.
    pub ability: AbilityId,
    /// The area's shape, position and direction.
    pub footprint: Footprint,
    /// The world time at which it appeared.
    pub since: Millis,
    /// The world time of its first hit.
    pub lands: Millis,
    /// The world time of its last hit.
    pub ends: Millis,
    /// The unit that the area follows or chases, if it does.
    pub follows: Option<UnitId>,
}

/// A unit's request to move, which the game carries out in a [hosted](crate::Setup::hosted) world.
#[doc(alias = "MoveRequest")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Walk {
    /// The unit that wants to move.
    pub unit: UnitId,
    /// The point to walk towards. It is the next corner of the path, which a unit must come within 10 cm of.
    /// On a game's level with no `Space::next_waypoint` it is the final goal, and the game finds the path.
    pub to: Point,
    /// The speed to walk at, in metres per second.
    pub speed: f32,
}

impl<'a> UnitView<'a> {
    /// The unit's id.
    pub fn id(self) -> UnitId {
        self.unit.id
    }

    /// The unit's name in the content, or the one that the game has [given](crate::Change::Name) it. A
    /// unit that was spawned later is named by its kind and a number, such as `archer#2`.
    pub fn name(self) -> String {
        names::of(self.defs, self.state, self.unit)
    }

    /// The unit's name as players should see it: "Fire Imp 2" for `fire_imp#2`, unless its kind's `look` has another.
    #[doc(alias = "display name")]
    pub fn label(self) -> String {
        let (name, kind) = (self.name(), &self.defs.names.kinds[self.unit.kind]);
        match name.strip_prefix(kind.as_str()).filter(|it| it.is_empty() || it.starts_with('#')) {
            Some(number) => label(&self.defs.kinds[self.unit.kind].look, kind) + &readable(number),
            None => readable(&name),
        }
    }

    /// The unit's level.
    pub fn level(self) -> i32 {
        self.unit.loadout(self.defs).level
    }

    /// The items that the unit has equipped.
    #[doc(alias = "gear", alias = "items")]
    pub fn equipment(self) -> Vec<Item> {
        let own = self.unit.loadout(self.defs).sheet.equipment.clone();
        own.unwrap_or_else(|| self.defs.kinds[self.unit.kind].usual_equipment(&self.defs.names))
    }

    /// The names of the unit's talents, once for each rank.
    pub fn talents(self) -> Vec<String> {
        let own = self.unit.loadout(self.defs).sheet.talents.clone();
        own.unwrap_or_else(|| self.defs.kinds[self.unit.kind].usual_talents(&self.defs.names))
    }

    /// What an ability would cost and do if the unit cast it now, which it need not have learnt. With
    /// a `target`, the amounts are after that unit's defences. `None` if there is no such ability or unit.
    #[doc(alias = "spell_info", alias = "describe")]
    pub fn tooltip(self, ability: AbilityId, target: Option<UnitId>) -> Option<Tooltip> {
        let Self { defs, state, unit } = self;
        let target = target.map_or(Some(None), |id| state.units.get(id).map(Some))?;
        let is_known =
            |it: &Loadout| it.abilities.iter().chain(&it.attack).any(|&it| it == ability);
        // Modifiers are applied only to abilities that a unit has, so a copy of the unit learns this one.
        let loadout = Some(unit.loadout(defs)).filter(|_| defs.names.abilities.defines(ability))?;
        let pupil = (!is_known(loadout)).then(|| {
            let (mut pupil, mut sheet) = (unit.clone(), loadout.sheet.clone());
            sheet.learnt.push(defs.names.abilities[ability].clone());
            pupil.set_loadout(Some(
                Loadout::build(defs, &defs.kinds[unit.kind], sheet, None).0.into(),
            ));
            pupil.refresh_stats(defs);
            pupil
        });
        Some(tooltip::of(defs, state, pupil.as_ref().unwrap_or(unit), ability, target))
    }

    /// The unit that first damaged this one in its present fight, or that one's owner. Games often give
    /// it the kill. [`Credited`](crate::EventKind::Credited) events report everyone's part at the death.
    #[doc(alias = "tap", alias = "tagged")]
    pub fn first_attacker(self) -> Option<UnitId> {
        self.unit.combat().credit.first().filter(|first| first.damage > 0).map(|first| first.unit)
    }

    /// The unit's own team. It differs from [`team`](Self::team) while the unit is charmed, so store this
    /// one when a character logs out.
    pub fn home_team(self) -> TeamId {
        self.unit.combat().charm.map_or(self.unit.team, |charm| charm.team)
    }

    /// The unit that has charmed this one. Meanwhile this one is its pet, and in its team.
    pub fn charmer(self) -> Option<UnitId> {
        self.unit.combat().charm.and(self.unit.owner)
    }

    /// The unit's kind: its entry in the content's `[units]`.
    pub fn kind(self) -> KindId {
        self.unit.kind
    }

    /// The unit's team. A summon is in its owner's team.
    pub fn team(self) -> TeamId {
        self.unit.team
    }

    /// The members and summons of the unit's team, including the unit itself.
    #[doc(hidden)]
    pub fn teammates(self) -> impl Iterator<Item = UnitView<'a>> {
        self.state.teams[self.unit.team]
            .everyone()
            .map(move |id| Self { unit: &self.state.units[id], ..self })
    }

    /// Whether this view can change after `time` with no write to the unit, as when a sleeping unit
    /// patrols or regenerates.
    #[doc(hidden)]
    pub fn drifts_after(self, time: Millis) -> bool {
        drift::drifts_after(self.state, self.unit, time)
    }

    /// Whether the unit has been despawned. It stays readable for one more step.
    #[doc(hidden)]
    pub fn is_despawned(self) -> bool {
        self.unit.despawned
    }

    /// The unit that summoned this one, if it is a summon.
    #[doc(alias = "summoner")]
    pub fn owner(self) -> Option<UnitId> {
        self.unit.owner
    }

    /// The unit's party role, such as tank or healer. A monster has none.
    pub fn role(self) -> Option<Role> {
        self.unit.role
    }

    /// Whether the unit is a boss, an add or neither.
    pub fn rank(self) -> Rank {
        self.unit.rank
    }

    /// The unit's current faction, if it has one.
    pub fn faction(self) -> Option<FactionId> {
        self.unit.faction
    }

    /// The state of the unit's open-world AI, such as patrolling or returning home. `None` if the
    /// unit is dead or has no behaviour.
    pub fn stance(self) -> Option<Stance> {
        Some(self.unit.stance).filter(|_| self.unit.behaviour.is_some() && self.is_alive())
    }

    /// Whether a player could control the unit: either it is a `player`, or it has a role and has
    /// no owner and no behaviour.
    pub fn is_hero(self) -> bool {
        self.unit.is_hero()
    }

    /// Whether the unit is in stealth, so that its foes cannot see it.
    #[doc(alias = "stealth")]
    pub fn is_hidden(self) -> bool {
        self.unit.status.hidden
    }

    /// Whether the unit's auto-attack is on.
    pub fn is_attacking(self) -> bool {
        self.unit.combat().attacking
    }

    /// The unit's movement speed in metres per second, or 0 while it is dead or crowd control stops
    /// it from walking freely.
    pub fn speed(self) -> f32 {
        let held = cast_checks::can_act(self.unit).is_err()
            || self.unit.status.controls.any_of(Controls::CANNOT_MOVE);
        if held { 0.0 } else { self.unit.speed }
    }

    /// The final point that the unit is walking to, or `None` if it has no move under way.
    pub fn destination(self) -> Option<Point> {
        self.unit.motion.map(|motion| motion.goal)
    }

    /// The move that the unit wants to make now, or `None` if it wants to stand still.
    pub fn walk(self) -> Option<Walk> {
        let Self { unit, state, .. } = self;
        let Motion { goal, waypoint } = unit.motion?;
        // A unit that has fallen behind on its patrol or stroll doubles its pace to catch up.
        let lags = !unit
            .position
            .within(3.0 * unit.routine.pace * seconds(state.think_interval) as f32, goal);
        let pace = unit.routine.pace * if lags { 2.0 } else { 1.0 };
        let speed = if unit.on_routine { pace.min(unit.speed) } else { unit.speed };
        Some(Walk { unit: unit.id, to: waypoint, speed })
    }

    /// The abilities that the unit can cast.
    #[doc(alias = "loadout", alias = "spellbook")]
    pub fn abilities(self) -> &'a [AbilityId] {
        &self.unit.loadout(self.defs).abilities
    }

    /// The ability that the unit auto-attacks with.
    #[doc(hidden)]
    pub fn attack(self) -> Option<AbilityId> {
        self.unit.loadout(self.defs).attack
    }

    /// Whether the unit is alive.
    pub fn is_alive(self) -> bool {
        self.unit.is_alive()
    }

    /// Whether the unit is in combat, either attacking or being attacked.
    pub fn in_combat(self) -> bool {
        self.unit.in_combat
    }

    /// The unit's current health.
    #[doc(alias = "hp")]
    pub fn health(self) -> i64 {
        self.unit.health
    }

    /// The unit's maximum health, including equipment and auras.
    pub fn max_health(self) -> i64 {
        self.unit.max_health
    }

    /// The unit's resources, such as mana or rage.
    #[doc(alias = "mana")]
    pub fn resources(self) -> impl Iterator<Item = ResourceView> + 'a {
        self.unit.pools.iter().map(move |pool| ResourceView {
            resource: pool.resource,
            amount: pool.amount(self.state.now),
            max: pool.max.into(),
        })
    }

    /// Looks up a stat or an attribute by name, including equipment and auras. `None` if the
    /// content has no such name.
    pub fn stat(self, name: &str) -> Option<f64> {
        self.defs.names.stats.find(name).map(|stat| self.unit.stats(self.defs)[stat.index()])
    }

    /// The unit's own value of a variable, or else the world's. `None` if the content has no such
    /// variable.
    pub fn variable(self, variable: VariableId) -> Option<f64> {
        self.defs
            .variables
            .has(variable)
            .then(|| self.state.variables.get(Some(self.unit.id), variable))
    }

    /// The unit's current position.
    pub fn position(self) -> Point {
        self.unit.at(self.state.now)
    }

    /// The direction that the unit faces.
    pub fn facing(self) -> Heading {
        self.unit.heading(self.state.now)
    }

    /// The unit's current target.
    pub fn target(self) -> Option<UnitId> {
        self.unit.target.filter(|&id| self.state.units.get(id).is_some())
    }

    /// Why the unit's threat table chose or kept its target. `None` if the unit does not pick
    /// targets by threat and no taunt or fixate is forcing one.
    pub fn reason(self) -> Option<Reason> {
        let combat = self.unit.combat();
        (self.unit.follows_threat || combat.table.is_forced()).then_some(combat.reason)
    }

    /// Whether `other` is this unit's friend, its enemy or neutral to it.
    pub fn relation(self, other: UnitView) -> Relation {
        relations::relation(self.state, self.unit, other.unit)
    }

    /// The relation between the unit's faction and another, leaving alliances and creature types aside.
    #[doc(hidden)]
    pub fn relation_to_faction(self, other: FactionId) -> Relation {
        self.unit.faction.map_or(Relation::Neutral, |own| self.state.relations.get(own, other))
    }

    /// The living unit that this one is allied with: a summon's owner, or the unit that its team
    /// follows.
    pub fn patron(self) -> Option<UnitId> {
        alliances::allied_unit(self.state, alliances::alliance_group(self.unit)).map(|ally| ally.id)
    }

    /// The unit's current aggro radius in metres, which `search_range` scales while it searches.
    /// `None` if it has no behaviour.
    #[doc(alias = "aggro_radius", alias = "aggro_range")]
    pub fn social_range(self) -> Option<f32> {
        self.unit.behaviour(self.defs).map(|behaviour| aggro_range::range(behaviour, self.unit))
    }

    /// The centre and radius of the unit's hard leash, beyond which it never chases. `None` if it
    /// has no `territory`. If that is a region, this is the circle around it.
    #[doc(alias = "leash", alias = "tether")]
    pub fn territory(self) -> Option<(Point, f32)> {
        leash::territory(self.defs, self.state, self.unit).map(leash::Territory::circle)
    }

    /// The radius of the unit's body, in metres. Ranges count from its edge.
    #[doc(alias = "hitbox", alias = "size")]
    pub fn radius(self) -> f32 {
        self.defs.kinds[self.unit.kind].radius
    }

    /// The unit's gambits: its AI priority list.
    #[doc(alias = "rotation")]
    pub fn gambits(self) -> &'a Gambits {
        &self.unit.loadout(self.defs).gambits
    }

    /// The lines that `defaults` stands for in a list for this unit whose other lines are `written`.
    #[doc(hidden)]
    pub fn default_gambits(self, written: &Gambits) -> Vec<String> {
        let (loadout, kind) = (self.unit.loadout(self.defs), &self.defs.kinds[self.unit.kind]);
        loadout
            .default_gambits(self.defs, kind, written.lines.iter())
            .into_iter()
            .map(|line| line.text)
            .collect()
    }

    /// The order that the unit is carrying out.
    #[doc(hidden)]
    pub fn order(self) -> Order {
        self.unit.brain.order
    }

    /// The cast or channel that the unit has in progress.
    pub fn cast(self) -> Option<CastView> {
        let cast = self.unit.combat().cast?;
        Some(CastView {
            ability: cast.intent.ability,
            target: cast.intent.target,
            started: cast.started,
            ends: cast.ends,
        })
    }

    /// The ability that is waiting in the unit's spell queue.
    pub fn queued(self) -> Option<AbilityId> {
        self.unit.combat().queued.map(|intent| intent.ability)
    }

    /// The time left until the unit has a charge of `ability`, or 0 if it has one now.
    pub fn cooldown(self, ability: AbilityId) -> Millis {
        let ready = if self.defs.abilities.has(ability) {
            ready_at(self.defs, self.unit, ability)
        } else {
            0
        };
        (ready - self.state.now).max(0)
    }

    /// The time left on the unit's global cooldown (GCD), or 0 if it is not running.
    #[doc(alias = "gcd")]
    pub fn global_cooldown(self) -> Millis {
        (self.unit.combat().gcd_ends - self.state.now).max(0)
    }

    /// The buffs and debuffs on the unit, oldest first.
    #[doc(alias = "buffs", alias = "debuffs")]
    pub fn auras(self) -> impl Iterator<Item = AuraView> + 'a {
        self.unit.combat().auras.iter().map(move |applied| AuraView {
            aura: applied.aura,
            source: applied.source,
            absorb: applied.absorb,
            stacks: applied.stacks,
            ends: Some(applied.ends).filter(|&ends| ends < NEVER),
            tether: Some(applied.partner.unwrap_or(applied.source)).filter(|&other| {
                self.defs.auras[applied.aura].tether && self.state.units.is_alive(other)
            }),
        })
    }

    /// The unit's threat table: every unit that it is hostile to.
    #[doc(alias = "threat_table", alias = "aggro", alias = "hate list")]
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

    /// What the unit should do next about a boss mechanic, by its team's plan. The AI plays by it,
    /// and a game can show it to a player. `None` while nothing is asked of the unit.
    #[doc(alias = "hint", alias = "mechanic")]
    pub fn callout(self) -> Option<Callout> {
        tasks::callout(self.defs, self.state, self.unit)
    }

    /// A callout as words for the unit's player, such as "Stack on Cleric" or "Look away".
    pub fn callout_text(self, callout: &Callout) -> String {
        let Definitions { names, abilities, auras, .. } = self.defs;
        let by = match callout.by {
            Origin::Ability(id) if id.index() < names.abilities.len() => {
                label(&abilities[id].look, &names.abilities[id])
            }
            Origin::Aura(id) if id.index() < names.auras.len() => {
                label(&auras[id].look, &names.auras[id])
            }
            _ => "it".into(),
        };
        let other =
            callout.with.filter(|&id| id != self.id()).and_then(|id| self.state.units.get(id));
        callout.text(&by, other.map(|unit| Self { unit, ..self }.label()).as_deref())
    }

    /// Whether foes can aim at the unit: it is neither in stealth nor untargetable.
    pub fn is_targetable(self) -> bool {
        !self.unit.status.cannot_be_targeted()
    }

    /// Whether the unit flies, out of reach of melee attacks.
    pub fn is_flying(self) -> bool {
        self.unit.status.is_flying()
    }

    /// The current phase of the unit's script. `None` if it has no phases or is not in a fight.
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
