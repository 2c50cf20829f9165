//! Lists every event once, with its name, its meaning and its fields.

/// Passes the table to the macro `$then`. The enum, logs, scenario tests, saves and docs are all
/// generated from it, so a new event needs only a new entry.
macro_rules! event_table {
    ($then:ident) => {
        $then! {
            /// A unit entered the world.
            Spawned "spawned" {
                /// The new unit.
                unit: UnitId,
                /// The new unit's kind.
                kind: KindId,
                /// The unit that summoned it, if it is a summon.
                owner: Option<UnitId>,
                /// The position at which it appeared.
                point: Point,
                /// Whether it is a character that was exported while dead, and arrives so.
                dead: bool,
            }
            /// A unit was removed from the world. It stays readable for one more step.
            Despawned "despawned" {
                /// The unit that was removed.
                unit: UnitId,
            }
            /// A unit died.
            Died "died" {
                /// The unit that died.
                unit: UnitId,
                /// The unit that dealt the killing blow, or the unit itself if the blow came from nobody.
                source: UnitId,
                /// What caused the killing blow.
                by: Origin,
                /// The unit that dealt the killing blow, or `None` if the blow came from nobody.
                killer: Option<UnitId>,
            }
            /// A unit came back to life.
            Revived "revived" {
                /// The unit that was revived.
                unit: UnitId,
                /// The health that it came back with.
                health: i64,
            }
            /// A cast began.
            CastStarted "cast_started" {
                /// The caster.
                unit: UnitId,
                /// The ability being cast.
                ability: AbilityId,
                /// The unit that it is being cast on, if any.
                target: Option<UnitId>,
                /// When the cast time ends.
                ends_ms: Millis,
                /// When the ability can be used again.
                ready_ms: Millis,
                /// When the global cooldown ends.
                global_ms: Millis,
            }
            /// A hit delayed a cast (spell pushback).
            CastDelayed "cast_delayed" {
                /// The caster.
                unit: UnitId,
                /// The ability being cast.
                ability: AbilityId,
                /// When the cast time now ends.
                ends_ms: Millis,
            }
            /// A cast completed: its cost was paid, and it took effect or began to channel.
            CastFinished "cast_finished" {
                /// The caster.
                unit: UnitId,
                /// The ability that was cast.
                ability: AbilityId,
                /// The unit that it was cast on, if any.
                target: Option<UnitId>,
                /// When the ability can be used again.
                ready_ms: Millis,
            }
            /// A channel ticked, and applied its effects once.
            Channelled "channelled" {
                /// The caster.
                unit: UnitId,
                /// The ability being channelled.
                ability: AbilityId,
                /// The number of this tick, counting from 1.
                tick: u32,
            }
            /// A cast or a channel ended early.
            CastStopped "cast_stopped" {
                /// The caster.
                unit: UnitId,
                /// The ability that was being cast.
                ability: AbilityId,
                /// Why the cast ended.
                why: Stop,
                /// The check that failed, if one did.
                refusal: Option<Refusal>,
                /// When the ability can be used again.
                ready_ms: Millis,
                /// When the global cooldown now ends.
                global_ms: Millis,
            }
            /// A unit's spell queue changed, other than by its cast starting or being refused.
            Queued "queued" {
                /// The caster.
                unit: UnitId,
                /// The ability that is now queued, or `None` if the queue was cleared.
                ability: Option<AbilityId>,
            }
            /// A cast was rejected, either when requested or when it left the spell queue.
            Refused "refused" {
                /// The caster.
                unit: UnitId,
                /// The ability that it tried to cast.
                ability: AbilityId,
                /// Why the cast was rejected.
                refusal: Refusal,
            }
            /// An interrupt ended a cast, and locked the caster out of its school.
            Interrupted "interrupted" {
                /// The unit that interrupted the cast.
                source: UnitId,
                /// The unit that was casting.
                target: UnitId,
                /// The ability that was interrupted.
                ability: AbilityId,
                /// The school that is locked out.
                school: SchoolId,
                /// When the lockout ends.
                ends_ms: Millis,
            }
            /// A projectile was launched.
            Launched "launched" {
                /// The caster.
                source: UnitId,
                /// The unit that the projectile flies at, if any.
                target: Option<UnitId>,
                /// The ability that launched it.
                ability: AbilityId,
                /// When the projectile arrives.
                lands_ms: Millis,
            }
            /// An area was marked on the ground.
            Telegraph "telegraph" {
                /// The caster.
                source: UnitId,
                /// The unit that the area was aimed at, if any.
                target: Option<UnitId>,
                /// The ability that created the area.
                ability: AbilityId,
                /// The area's shape, position and direction.
                area: Footprint,
                /// When the area first hits.
                lands_ms: Millis,
                /// When the area last hits.
                ends_ms: Millis,
            }
            /// A telegraphed area hit a unit that should have moved out of it.
            Caught "caught" {
                /// The unit that was hit.
                unit: UnitId,
                /// The ability that hit it.
                ability: AbilityId,
            }
            /// A tower landed on fewer units than it needs, and so its `unmet` effects follow.
            Unmet "unmet" {
                /// The caster.
                source: UnitId,
                /// The ability that created the tower.
                ability: AbilityId,
                /// The number of units that were missing.
                missing: u32,
                /// The tower's position.
                point: Point,
            }
            /// A unit was thrown or marched over an edge or into a pit. Its death follows.
            Fell "fell" {
                /// The unit that fell.
                unit: UnitId,
                /// What moved it.
                by: Origin,
            }
            /// An ability missed.
            Missed "missed" {
                /// The caster.
                source: UnitId,
                /// The unit that was missed.
                target: UnitId,
                /// The ability that missed.
                by: Origin,
            }
            /// A unit was immune to damage, crowd control, a knockback or a taunt, or already had a stronger copy of an aura.
            Immune "immune" {
                /// The unit whose effect failed.
                source: UnitId,
                /// The unit that is immune.
                target: UnitId,
                /// What caused the failed effect.
                by: Origin,
            }
            /// A unit took damage.
            Damage "damage" {
                /// The unit that dealt the damage.
                source: UnitId,
                /// The unit that took the damage.
                target: UnitId,
                /// What caused the damage.
                by: Origin,
                /// The health lost.
                amount: i64,
                /// The damage in excess of the target's remaining health.
                overkill: i64,
                /// The damage that shields absorbed.
                absorbed: i64,
                /// Whether it was a critical hit.
                critical: bool,
            }
            /// A unit was healed.
            Healed "healed" {
                /// The healer.
                source: UnitId,
                /// The unit that was healed.
                target: UnitId,
                /// What caused the healing.
                by: Origin,
                /// The health gained.
                amount: i64,
                /// The healing in excess of the target's missing health.
                overheal: i64,
                /// Whether it was a critical heal.
                critical: bool,
            }
            /// Health changed by regeneration, a reset, a lower maximum or the game's edit.
            HealthChanged "health_changed" {
                /// The unit whose health changed.
                unit: UnitId,
                /// The health gained, or lost if negative.
                amount: i64,
            }
            /// A resource changed, other than by its steady regeneration or decay.
            ResourceChanged "resource_changed" {
                /// The unit whose resource changed.
                unit: UnitId,
                /// The resource that changed.
                resource: ResourceId,
                /// The amount gained, or lost if negative.
                amount: i64,
            }
            /// An aura was applied or refreshed, or lost a stack.
            AuraApplied "aura_applied" {
                /// The unit that applied the aura.
                source: UnitId,
                /// The unit that has the aura.
                target: UnitId,
                /// The aura that was applied.
                aura: AuraId,
                /// The number of stacks that it now has.
                stacks: u32,
                /// When the aura expires, or `None` if it has no duration.
                ends_ms: Option<Millis>,
            }
            /// An aura ended.
            AuraEnded "aura_ended" {
                /// The unit that had the aura.
                target: UnitId,
                /// The aura that ended.
                aura: AuraId,
                /// Why the aura ended.
                why: Ending,
            }
            /// A unit was moved instantly. A game that moves its own units must put it there too.
            Displaced "displaced" {
                /// The unit that was moved.
                unit: UnitId,
                /// What caused the move.
                by: Origin,
                /// The unit's new position.
                point: Point,
            }
            /// A game that moves its own units must carry out a knockback, a pull or a charge.
            Thrown "thrown" {
                /// The unit to move.
                unit: UnitId,
                /// What caused the move.
                by: Origin,
                /// Where the unit should land, if nothing is in the way.
                point: Point,
            }
            /// The game is asked to carry out one of its own custom effects.
            HostEffect "host_effect" {
                /// The custom effect to carry out.
                effect: HostEffectId,
                /// The unit that caused the effect.
                source: UnitId,
                /// The unit that the effect applies to, which may be dead.
                target: UnitId,
                /// What caused the effect.
                by: Origin,
                /// The value of the effect's `amount` key, or 0 if it has none.
                amount: f64,
                /// The point that the effect hit, or else the target's position.
                point: Point,
            }
            /// A unit was taunted.
            Taunted "taunted" {
                /// The taunter.
                source: UnitId,
                /// The unit that was taunted.
                target: UnitId,
            }
            /// A unit's threat table changed its target.
            Switched "switched" {
                /// The unit that owns the threat table.
                unit: UnitId,
                /// The previous target.
                from: Option<UnitId>,
                /// The new target.
                target: Option<UnitId>,
                /// Why the target changed.
                reason: Reason,
            }
            /// A unit selected a target by command.
            Targeted "targeted" {
                /// The unit that selected a target.
                unit: UnitId,
                /// The new target, or `None` if it was cleared.
                target: Option<UnitId>,
            }
            /// A unit aggroed on another: it became hostile to it.
            Hostile "hostile" {
                /// The unit that became hostile.
                unit: UnitId,
                /// Its new opponent.
                target: UnitId,
                /// Why it became hostile.
                cause: Cause,
            }
            /// A unit found an opponent that it had been searching for.
            Found "found" {
                /// The unit that was searching.
                unit: UnitId,
                /// The opponent that it found.
                target: UnitId,
            }
            /// A unit's open-world AI changed state, such as from patrolling to engaged.
            Stance "stance" {
                /// The unit whose state changed.
                unit: UnitId,
                /// The new state.
                stance: Stance,
            }
            /// A unit changed its faction.
            ChangedFaction "changed_faction" {
                /// The unit that changed faction.
                unit: UnitId,
                /// Its new faction, if it has one.
                faction: Option<FactionId>,
            }
            /// The relation between two factions or creature types changed.
            ChangedRelation "changed_relation" {
                /// The first faction or creature type.
                faction: FactionId,
                /// The second faction or creature type.
                other: FactionId,
                /// The new relation between them.
                relation: Relation,
            }
            /// A unit's team made or broke an alliance.
            Allied "allied" {
                /// A member of the team. Each member gets an event of its own.
                unit: UnitId,
                /// The unit that the team now follows, if any.
                target: Option<UnitId>,
            }
            /// A unit dropped aggro on another: it stopped being hostile to it.
            Calmed "calmed" {
                /// The unit that dropped aggro.
                unit: UnitId,
                /// Its former opponent.
                target: UnitId,
                /// Why it dropped aggro.
                why: Calm,
            }
            /// A unit entered combat.
            CombatEntered "combat_entered" {
                /// The unit that entered combat.
                unit: UnitId,
            }
            /// A unit left combat.
            CombatLeft "combat_left" {
                /// The unit that left combat.
                unit: UnitId,
            }
            /// A unit's script entered a phase.
            Phase "phase" {
                /// The unit that runs the script.
                unit: UnitId,
                /// The new phase.
                phase: PhaseId,
            }
            /// A unit said a line of dialogue.
            Said "said" {
                /// The speaker.
                unit: UnitId,
                /// The id of the line. `Content::saying` gives its text.
                text: Saying,
            }
            /// A unit reset: a scripted one lost its last opponent, or an evading one got home.
            Reset "reset" {
                /// The unit that went back to its state before the fight.
                unit: UnitId,
                /// The health that it had just before the reset.
                health: i64,
            }
            /// One of the engine's limits was reached, and the excess was dropped.
            LimitReached "limit_reached" {
                /// The unit that reached the limit.
                unit: UnitId,
                /// The limit that was reached.
                limit: Limit,
            }
            /// The fight was decided. The world can still be stepped afterwards.
            Ended "ended" {
                /// The result for the party.
                outcome: Outcome,
            }
            /// A unit had a part in a death. One of these for each such unit follows `died`.
            Credited "credited" {
                /// The unit that died.
                unit: UnitId,
                /// The unit that gets the credit, for itself and its summons. It may be dead.
                to: UnitId,
                /// Whether it was the first to deal damage in this fight.
                first: bool,
                /// The damage that it dealt, with what shields absorbed but without overkill.
                damage: i64,
                /// Its healing of those whom the dead unit was fighting, split among all their enemies.
                healing: i64,
            }
            /// A melee blow was parried, and had no effect.
            Parried "parried" {
                /// The attacker.
                source: UnitId,
                /// The unit that parried.
                target: UnitId,
                /// The ability that was parried.
                by: Origin,
            }
            /// A melee blow was blocked. Its `damage` event follows.
            Blocked "blocked" {
                /// The attacker.
                source: UnitId,
                /// The unit that blocked.
                target: UnitId,
                /// The ability that was blocked.
                by: Origin,
                /// The damage that the block took off the blow.
                amount: i64,
            }
            /// The game changed a unit's level, statistics, equipment, talents or abilities.
            LoadoutChanged "loadout_changed" {
                /// The unit that was changed.
                unit: UnitId,
            }
            /// The game gave a unit another name.
            Renamed "renamed" {
                /// The unit, which has its new name.
                unit: UnitId,
            }
            /// A unit moved to another team: the game moved it, or a charm began or ended.
            ChangedTeam "changed_team" {
                /// The unit that moved. Each of its summons gets an event of its own.
                unit: UnitId,
                /// The unit that has charmed it, if one has.
                charmer: Option<UnitId>,
            }
            /// A door opened or closed.
            Door "door" {
                /// The door.
                door: DoorId,
                /// Whether it is now open.
                open: bool,
            }
        }
    };
}
pub(crate) use event_table;
