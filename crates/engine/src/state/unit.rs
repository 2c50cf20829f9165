//! The per-unit state that every unit has. It is kept small, because most of a big world is idle.

use std::sync::Arc;

use smallvec::SmallVec;

use super::combat::Combat;
use super::resource_pool::ResourcePool;
use super::routine::{IdleMovement, Routine};
use crate::command::Order;
use crate::defs::{
    Ability, Behaviour, Control, Controls, Definitions, Immunity, Loadout, Protections, Rank,
    Resolved, Role, Stance,
};
use crate::id::{
    AbilityId, BehaviourId, FactionId, Id, KindId, Millis, ResourceId, SchoolId, StatId, TeamId,
    UnitId,
};
use crate::rng::Rng;
use crate::space::{Heading, Point};

/// Where a unit's name comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Label {
    /// The unit's index among its team's members in the content, which gives its name.
    Member(u32),
    /// The unit's number among units of its kind: the 2 in `archer#2`.
    Number(u32),
    /// The unit's name is in `State::names`.
    Given,
}

/// Flags cached from a unit's auras and loadout: crowd control, immunities, stealth and procs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Status {
    pub(crate) controls: Controls,
    pub(crate) immune: Immunity,
    pub(crate) hidden: bool,
    /// Whether the unit is under crowd control that damage would break.
    pub(crate) breaks_on_damage: bool,
    /// Whether the unit has any proc.
    pub(crate) procs: bool,
}

impl Status {
    /// Whether the AI should avoid attacking the unit: damage would break its crowd control, or it
    /// is immune to all damage.
    pub(crate) fn is_off_limits(&self) -> bool {
        self.breaks_on_damage || self.immune.schools == Immunity::ALL_DAMAGE
    }

    /// Whether foes cannot aim at the unit, because it is in stealth or untargetable.
    pub(crate) fn cannot_be_targeted(&self) -> bool {
        self.hidden || self.immune.protections.has(Protections::UNTARGETABLE)
    }

    pub(crate) fn is_flying(&self) -> bool {
        self.immune.protections.has(Protections::FLYING)
    }
}

/// A move in progress.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion {
    pub(crate) goal: Point,
    /// The end of the current straight segment of the path to `goal`.
    pub(crate) waypoint: Point,
}

/// The AI's memory: everything that it keeps from one thought to the next.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BrainState {
    pub(crate) order: Order,
    /// The unit to follow, and to return to after a pull. It is usually whoever gave the last
    /// order.
    pub(crate) leader: Option<UnitId>,
    /// Whether the unit has pulled an enemy and is running back to `leader`.
    pub(crate) returning: bool,
    /// The index of the next waypoint on the team's route.
    pub(crate) waypoint: u16,
    /// The number of random draws made for gambits, which selects the next one.
    pub(crate) rolls: u32,
    /// Whether triage chose the current cast, and so may cancel it.
    pub(crate) triaged: bool,
    /// The unit casts nothing before this time, after a simulated mistake (`ai.mistakes`).
    pub(crate) hesitates_until: Millis,
}

/// A player, a companion or a monster.
///
/// The fields are in the order of how often a fight reads them, and `repr(C)` keeps that order.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct Unit {
    // The first 64 bytes hold all that a neighbour query reads of the units that it finds.
    pub(crate) id: UnitId,
    /// 0 for the dead.
    pub(crate) health: i64,
    /// Whoever summoned it.
    pub(crate) owner: Option<UnitId>,
    /// Stale while `position_from_routine` is set, so read it through [`Self::at`].
    pub(crate) position: Point,
    pub(crate) team: TeamId,
    pub(crate) faction: Option<FactionId>,
    /// The creature type, which has friends and enemies just as a faction does.
    pub(crate) creature: Option<FactionId>,
    pub(crate) status: Status,
    /// Whether its position is computed from its idle routine and the time.
    pub(crate) position_from_routine: bool,
    pub(crate) in_combat: bool,
    /// Whether it is in the awake set, and so gets turns to think.
    pub(crate) awake: bool,
    /// Whether it is despawned, and waiting for its slot to be freed.
    pub(crate) despawned: bool,

    // Next come the fields that every AI update and every hit reads.
    /// `None` while it is idle. Read it through [`Self::combat`].
    pub(crate) combat: Option<Box<Combat>>,
    /// `None` while it shares its kind's loadout. Read it through [`Self::loadout`].
    pub(crate) own_loadout: Option<Arc<Loadout>>,
    pub(crate) target: Option<UnitId>,
    pub(crate) max_health: i64,
    pub(crate) kind: KindId,
    pub(crate) behaviour: Option<BehaviourId>,
    pub(crate) speed: f32,
    pub(crate) facing: Heading,
    pub(crate) role: Option<Role>,
    pub(crate) rank: Rank,
    pub(crate) stance: Stance,
    /// Whether it picks targets from its threat table.
    pub(crate) follows_threat: bool,
    /// Whether it fights as one of a party: it has a role, or is a pet.
    pub(crate) companion: bool,
    /// Whether it is a companion that also joins every fight of its team, and thinks between fights.
    pub(crate) party_member: bool,
    /// Whether it has no post to return to: it is a player or a party member.
    pub(crate) free_roaming: bool,
    /// Whether a player or the game controls it, so that its AI is off.
    pub(crate) played: bool,
    /// Whether it is following its idle routine: standing at its post, wandering or patrolling.
    pub(crate) on_routine: bool,
    /// Whether it is on `State::movers`.
    pub(crate) listed_as_mover: bool,
    /// Whether it is on the list of changed units that have yet to be reported.
    pub(crate) listed_as_changed: bool,
    /// Whether a regeneration timer is set.
    pub(crate) regenerating: bool,
    /// Whether it was summoned as a pet, and not as an add.
    pub(crate) is_pet: bool,
    /// Whether its owner has died since summoning it.
    pub(crate) orphan: bool,
    /// How many of its next turns it skips, unless it is notified of a change.
    pub(crate) turns_to_wait: u8,
    /// How many of those pass before it must look for strangers.
    pub(crate) turns_to_scan: u8,
    pub(crate) motion: Option<Motion>,
    pub(crate) brain: BrainState,
    pub(crate) routine: Routine,
    /// The unit's formation slot, as an angle from the centre of the melee or back line.
    pub(crate) formation_angle: Heading,
    pub(crate) rng: Rng,

    // The rest is seldom read.
    /// The position at which the unit last checked for sleeping units to wake.
    pub(crate) wake_check_position: Point,
    /// The last serial number that the unit gave to an aura, a zone, a fight or a phase. Timers
    /// carry these numbers, so that a stale timer can be recognised.
    pub(crate) serial: u32,
    pub(crate) label: Label,
    /// When the unit last died or reset. What it left behind before that time starts no new fight.
    pub(crate) disengaged_at: Millis,
    /// When it is due to respawn. For a summon with a time limit, when it is due to despawn.
    pub(crate) respawns: Millis,
    pub(crate) pools: SmallVec<[ResourcePool; 1]>,
}

const _: () = assert!(std::mem::offset_of!(Unit, despawned) < 64 && size_of::<Unit>() <= 6 * 64);

impl Unit {
    /// The placeholder in a free slot, which also supplies the defaults for a new unit.
    pub(crate) fn vacant() -> Self {
        let (origin, east) = (Point::default(), Heading::default());
        Self {
            id: UnitId::VACANT,
            kind: KindId::default(),
            label: Label::Number(0),
            team: TeamId::default(),
            faction: None,
            owner: None,
            is_pet: false,
            orphan: false,
            turns_to_wait: 0,
            turns_to_scan: 0,
            role: None,
            rank: Rank::Normal,
            follows_threat: false,
            companion: false,
            party_member: false,
            free_roaming: false,
            played: false,
            creature: None,
            behaviour: None,
            stance: Stance::Idle,
            routine: Routine::standing(origin, east),
            on_routine: false,
            position_from_routine: false,
            wake_check_position: origin,
            disengaged_at: -1,
            respawns: 0,
            health: 0,
            max_health: 1,
            pools: SmallVec::new(),
            status: Status::default(),
            position: origin,
            facing: east,
            speed: 0.0,
            motion: None,
            formation_angle: east,
            target: None,
            brain: BrainState::default(),
            rng: Rng::default(),
            serial: 0,
            in_combat: false,
            awake: false,
            listed_as_mover: false,
            listed_as_changed: false,
            regenerating: false,
            despawned: true,
            combat: None,
            own_loadout: None,
        }
    }

    pub(crate) fn is_vacant(&self) -> bool {
        self.id == UnitId::VACANT
    }

    /// Sets the fields that derive from the unit's kind. A summon whose kind has no behaviour keeps
    /// the one that it inherited.
    pub(crate) fn derive_from_kind(&mut self, defs: &Definitions) {
        let (kind, summoned) = (&defs.kinds[self.kind], self.owner.is_some());
        // A charmed unit is its charmer's pet, whatever its kind.
        let is_charmed = self.combat().charm.is_some();
        // A played summon loses what it inherited, so that must not count: a second call would then differ.
        let (inherited, is_player) =
            (self.behaviour.filter(|_| summoned && !self.played), kind.player && !is_charmed);
        self.behaviour = kind.behaviour.or(inherited).filter(|_| !is_player && !is_charmed);
        (self.role, self.creature) = (kind.role, kind.creature);
        self.faction = kind.faction.filter(|_| !is_charmed).unwrap_or(self.faction);
        self.rank =
            kind.rank.unwrap_or(if summoned && !self.is_pet { Rank::Add } else { Rank::Normal });
        self.follows_threat = !is_player
            && !is_charmed
            && kind.ai.by_threat.unwrap_or(kind.role.is_none() && !self.is_pet);
        self.companion = !is_player && (kind.role.is_some() || self.is_pet);
        self.party_member = self.companion && self.behaviour.is_none();
        self.free_roaming = self.party_member || is_player;
        self.played |= is_player;
        if self.played && !self.is_hero() {
            // The game commands this monster, so neither its behaviour nor its threat table does.
            (self.behaviour, self.follows_threat, self.free_roaming) = (None, false, false);
        }
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.health > 0
    }

    /// The unit's position at `now`, computed from its idle routine if necessary.
    #[inline]
    pub(crate) fn at(&self, now: Millis) -> Point {
        if self.position_from_routine { self.routine.at(now).0 } else { self.position }
    }

    /// Whether the unit stays where it is until something starts to move it.
    pub(crate) fn is_still(&self) -> bool {
        self.motion.is_none() && !self.position_from_routine
    }

    /// The unit's facing at `now`, computed from its idle routine if necessary.
    pub(crate) fn heading(&self, now: Millis) -> Heading {
        if self.position_from_routine { self.routine.at(now).1 } else { self.facing }
    }

    /// A circle that the unit stays inside until something moves it, for the spatial grid.
    #[inline]
    pub(crate) fn bounds(&self) -> (Point, f32) {
        if self.position_from_routine { self.routine.bounds() } else { (self.position, 0.0) }
    }

    /// Whether the unit must be told of someone coming near: it has paused its scans, or is asleep and has a behaviour.
    pub(crate) fn wakes_on_approach(&self) -> bool {
        if self.awake { self.combat().scans_paused } else { self.behaviour.is_some() }
    }

    /// Whether the unit is wandering or patrolling in a world where the host has to move it.
    pub(crate) fn needs_host_walk(&self) -> bool {
        self.on_routine
            && !self.position_from_routine
            && !matches!(self.routine.movement, IdleMovement::Stand)
    }

    pub(crate) fn has_found_anyone(&self) -> bool {
        self.combat().opponents.iter().any(|opponent| opponent.found)
    }

    /// Whether the unit is fighting and would notice a healer: it is neither asleep nor feared.
    pub(crate) fn is_alert(&self) -> bool {
        let controls = self.status.controls;
        self.has_found_anyone() && !controls.has(Control::Sleep) && !controls.has(Control::Fear)
    }

    pub(crate) fn is_hero(&self) -> bool {
        self.free_roaming && self.owner.is_none() && !self.follows_threat
    }

    pub(crate) fn is_tank(&self) -> bool {
        self.role == Some(Role::Tank)
    }

    /// Whether the unit's AI moves out of danger and plays boss mechanics.
    pub(crate) fn dodges(&self, defs: &Definitions) -> bool {
        defs.kinds[self.kind].ai.dodge.unwrap_or(self.companion)
    }

    /// Turns the unit, unless a `face` effect holds it.
    pub(crate) fn turn(&mut self, now: Millis, facing: Option<Heading>) {
        if let Some(facing) =
            facing.filter(|_| !self.combat().is_held || self.combat().facing_held_until <= now)
        {
            self.facing = facing;
        }
    }

    pub(crate) fn health_share(&self) -> f64 {
        self.health as f64 / self.max_health as f64
    }

    /// The unit's combat state. An idle unit has none, and gets a shared blank one.
    pub(crate) fn combat(&self) -> &Combat {
        static BLANK: Combat = Combat::new();
        self.combat.as_deref().unwrap_or(&BLANK)
    }

    /// The unit's open-world AI settings, such as aggro radius and leash, if it has any.
    pub(crate) fn behaviour<'a>(&self, defs: &'a Definitions) -> Option<&'a Behaviour> {
        self.behaviour.map(|id| &defs.behaviours[id])
    }

    /// The unit's level, statistics, abilities, procs and gambits: its own, or else its kind's.
    pub(crate) fn loadout<'a>(&'a self, defs: &'a Definitions) -> &'a Loadout {
        self.own_loadout.as_deref().unwrap_or_else(|| &defs.kinds[self.kind].loadout)
    }

    /// An ability, with this unit's numbers.
    pub(crate) fn ability<'a>(&'a self, defs: &'a Definitions, id: AbilityId) -> &'a Ability {
        match &self.own_loadout {
            None => &defs.abilities[id],
            Some(own) => own.ability(&defs.abilities, id),
        }
    }

    /// Like [`loadout`](Self::loadout), but does not borrow the unit, so the caller can mutate
    /// state.
    pub(crate) fn resolved_loadout<'d>(&self, defs: &'d Definitions) -> Resolved<'d, Loadout> {
        self.own_loadout
            .clone()
            .map_or(Resolved::Shared(&defs.kinds[self.kind].loadout), Resolved::Own)
    }

    /// Like [`ability`](Self::ability), but does not borrow the unit, so the caller can mutate
    /// state.
    pub(crate) fn resolved_ability<'d>(
        &self,
        defs: &'d Definitions,
        id: AbilityId,
    ) -> Resolved<'d, Ability> {
        match self.own_loadout.as_ref().and_then(|own| own.modified_ability(id)) {
            None => Resolved::Shared(&defs.abilities[id]),
            Some(own) => Resolved::Own(own.clone()),
        }
    }

    /// The unit's statistics by `StatId`, with its auras applied.
    pub(crate) fn stats<'a>(&'a self, defs: &'a Definitions) -> &'a [f64] {
        let modified = &self.combat().stats;
        if modified.is_empty() { &self.loadout(defs).stats } else { modified }
    }

    pub(crate) fn stat(&self, defs: &Definitions, stat: StatId) -> f64 {
        self.stats(defs)[stat.index()]
    }

    /// The fraction of a school's damage that the unit takes, after armour, resistance and the
    /// `damage_taken` stat. `potency::taken_factor` also goes by the game's own formulas.
    #[inline(always)]
    pub(crate) fn damage_taken_factor(&self, defs: &Definitions, school: SchoolId) -> f64 {
        let armour = || self.stat(defs, StatId::ARMOUR).max(0.0);
        let scale = defs.rules.armour_scale;
        let through = if school == SchoolId::PHYSICAL { scale / (scale + armour()) } else { 1.0 };
        self.after_resistance(defs, school, through)
    }

    /// Multiplies the fraction of damage that got `through` armour by the unit's other defences.
    #[inline(always)]
    pub(crate) fn after_resistance(
        &self,
        defs: &Definitions,
        school: SchoolId,
        through: f64,
    ) -> f64 {
        let stats = self.stats(defs);
        let stat = |stat: StatId| stats[stat.index()];
        through * (1.0 - stat(school.resistance())).max(0.0) * stat(StatId::DAMAGE_TAKEN).max(0.0)
    }

    /// The unit's maximum of a resource, with its auras applied.
    pub(crate) fn maximum_of(&self, defs: &Definitions, resource: ResourceId) -> u32 {
        ((self.stat(defs, defs.names.maximum_of(resource)) + 0.5) as u32).clamp(1, 1_000_000_000)
    }

    /// Scales a duration by the unit's haste. A duration above 0 never drops below 1 ms.
    pub(crate) fn hasted(&self, defs: &Definitions, time: Millis) -> Millis {
        match self.stat(defs, StatId::HASTE) {
            _ if time == 0 => 0,
            0.0 => time,
            haste => ((time as f64 / (1.0 + haste).clamp(0.1, 10.0) + 0.5) as Millis).max(1),
        }
    }

    pub(crate) fn pool(&self, resource: ResourceId) -> Option<&ResourcePool> {
        self.pools.iter().find(|pool| pool.resource == resource)
    }

    pub(crate) fn pool_mut(&mut self, resource: ResourceId) -> Option<&mut ResourcePool> {
        self.pools.iter_mut().find(|pool| pool.resource == resource)
    }

    /// The unit's mana: the resource that its heals cost. For a unit with no such heal, it is a
    /// resource that starts full, and by preference the one that its abilities cost.
    pub(crate) fn mana(&self, defs: &Definitions) -> Option<&ResourcePool> {
        let starts_full = |pool: &&ResourcePool| defs.resources[pool.resource].start == 1.0;
        let loadout = self.loadout(defs);
        let spent = loadout.main_cost.and_then(|resource| self.pool(resource));
        spent
            .filter(|pool| loadout.pays_for_heals || starts_full(pool))
            .or_else(|| self.pools.iter().find(starts_full))
    }

    /// The unit's [mana](Self::mana) as a fraction of its maximum.
    pub(crate) fn mana_share(&self, defs: &Definitions, now: Millis) -> Option<f64> {
        self.mana(defs).map(|pool| pool.share(now))
    }

    /// Whether the unit is immune to every school of damage that the AI of `attacker` deals.
    pub(crate) fn is_immune_to(&self, defs: &Definitions, attacker: &Unit) -> bool {
        let immune = self.status.immune.schools;
        immune != 0 && {
            let schools = attacker.loadout(defs).schools;
            schools != 0 && schools & !immune == 0
        }
    }

    /// Replaces the unit's order.
    pub(crate) fn give(&mut self, order: Order) {
        (self.brain.order, self.brain.returning) = (order, false);
        self.combat.iter_mut().for_each(|combat| combat.goal_time = 0);
    }

    pub(crate) fn next_serial(&mut self) -> u32 {
        self.serial = self.serial.wrapping_add(1);
        self.serial
    }

    /// Breaks ties between units, without favouring low ids.
    pub(crate) fn tie_break(&self) -> (u32, UnitId) {
        (self.rng.tie_break(), self.id)
    }
}
