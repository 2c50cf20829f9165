//! The table of events: each one's name, meaning and fields, written once.

/// Passes the table to the macro `$then`. The enum, logs, scenario tests, saves and docs are all
/// generated from it, so a new event needs only a new entry.
macro_rules! event_table {
    ($then:ident) => {
        $then! {
            /// A unit entered the world.
            Spawned "spawned" {
                /// The new unit.
                unit: UnitId,
                /// Its kind.
                kind: KindId,
                /// Whoever summoned it.
                owner: Option<UnitId>,
                /// Where.
                point: Point,
            }
            /// A unit left the world. It can be looked at for one more step.
            Despawned "despawned" {
                /// The unit.
                unit: UnitId,
            }
            /// A unit died.
            Died "died" {
                /// The unit.
                unit: UnitId,
                /// Who dealt the blow.
                source: UnitId,
                /// With what.
                by: Origin,
            }
            /// A unit came back to life.
            Revived "revived" {
                /// The unit.
                unit: UnitId,
                /// Its health now.
                health: i64,
            }
            /// A cast began.
            CastStarted "cast_started" {
                /// The caster.
                unit: UnitId,
                /// What it casts.
                ability: AbilityId,
                /// On whom.
                target: Option<UnitId>,
                /// When the cast time ends.
                ends_ms: Millis,
                /// When the ability can be used again.
                ready_ms: Millis,
                /// When the global cooldown ends.
                global_ms: Millis,
            }
            /// A hit set a cast back.
            CastDelayed "cast_delayed" {
                /// The caster.
                unit: UnitId,
                /// What it casts.
                ability: AbilityId,
                /// When the cast time now ends.
                ends_ms: Millis,
            }
            /// A cast was paid for and took effect, or began to channel.
            CastFinished "cast_finished" {
                /// The caster.
                unit: UnitId,
                /// What it cast.
                ability: AbilityId,
                /// On whom.
                target: Option<UnitId>,
                /// When the ability can be used again.
                ready_ms: Millis,
            }
            /// A channel applied its effects once.
            Channelled "channelled" {
                /// The caster.
                unit: UnitId,
                /// What it channels.
                ability: AbilityId,
                /// Which tick, from 1.
                tick: u32,
            }
            /// A cast or a channel ended early.
            CastStopped "cast_stopped" {
                /// The caster.
                unit: UnitId,
                /// What it was casting.
                ability: AbilityId,
                /// Why.
                why: Stop,
                /// The check that failed, if one did.
                refusal: Option<Refusal>,
                /// When the ability can be used again.
                ready_ms: Millis,
                /// When the global cooldown now ends.
                global_ms: Millis,
            }
            /// The caster's queue slot changed, other than by its cast starting or being refused.
            Queued "queued" {
                /// The caster.
                unit: UnitId,
                /// What it now holds.
                ability: Option<AbilityId>,
            }
            /// A cast was refused, at once or on leaving the queue.
            Refused "refused" {
                /// The caster.
                unit: UnitId,
                /// What it wanted to cast.
                ability: AbilityId,
                /// Why not.
                refusal: Refusal,
            }
            /// An interrupt ended a cast and locked its school.
            Interrupted "interrupted" {
                /// Who interrupted.
                source: UnitId,
                /// Who was casting.
                target: UnitId,
                /// What it was casting.
                ability: AbilityId,
                /// The school.
                school: SchoolId,
                /// When the lock ends.
                ends_ms: Millis,
            }
            /// A projectile set off.
            Launched "launched" {
                /// The caster.
                source: UnitId,
                /// Whom it flies at.
                target: Option<UnitId>,
                /// The ability.
                ability: AbilityId,
                /// When it arrives.
                lands_ms: Millis,
            }
            /// An area was marked on the ground.
            Telegraph "telegraph" {
                /// The caster.
                source: UnitId,
                /// Whom it was aimed at.
                target: Option<UnitId>,
                /// The ability.
                ability: AbilityId,
                /// The ground that it covers.
                area: Footprint,
                /// When it first strikes.
                lands_ms: Millis,
                /// When it last strikes.
                ends_ms: Millis,
            }
            /// A telegraph landed on a unit that should have left it.
            Caught "caught" {
                /// The unit.
                unit: UnitId,
                /// The ability.
                ability: AbilityId,
            }
            /// An ability missed.
            Missed "missed" {
                /// The caster.
                source: UnitId,
                /// Whom it missed.
                target: UnitId,
                /// The ability.
                by: Origin,
            }
            /// Damage, a control, a knockback or a taunt had no effect.
            Immune "immune" {
                /// Who tried.
                source: UnitId,
                /// Who is immune.
                target: UnitId,
                /// With what.
                by: Origin,
            }
            /// A unit took damage.
            Damage "damage" {
                /// Who dealt it.
                source: UnitId,
                /// Who took it.
                target: UnitId,
                /// With what.
                by: Origin,
                /// The health lost.
                amount: i64,
                /// The damage beyond the health that it had.
                overkill: i64,
                /// The damage that shields stopped.
                absorbed: i64,
                /// Whether it was critical.
                critical: bool,
            }
            /// A unit was healed.
            Healed "healed" {
                /// Who healed.
                source: UnitId,
                /// Who was healed.
                target: UnitId,
                /// With what.
                by: Origin,
                /// The health gained.
                amount: i64,
                /// The healing beyond the health that it lacked.
                overheal: i64,
                /// Whether it was critical.
                critical: bool,
            }
            /// Health changed by regeneration, a reset, a lower maximum or the host's say.
            HealthChanged "health_changed" {
                /// The unit.
                unit: UnitId,
                /// The change.
                amount: i64,
            }
            /// A resource changed, other than with time.
            ResourceChanged "resource_changed" {
                /// The unit.
                unit: UnitId,
                /// The resource.
                resource: ResourceId,
                /// The change.
                amount: i64,
            }
            /// An aura was applied or refreshed, or lost a stack.
            AuraApplied "aura_applied" {
                /// Who applied it.
                source: UnitId,
                /// Who bears it.
                target: UnitId,
                /// The aura.
                aura: AuraId,
                /// Its stacks now.
                stacks: u32,
                /// When it runs out.
                ends_ms: Option<Millis>,
            }
            /// An aura ended.
            AuraEnded "aura_ended" {
                /// Who bore it.
                target: UnitId,
                /// The aura.
                aura: AuraId,
                /// Why.
                why: Ending,
            }
            /// A unit was put somewhere at once. A game that moves its own units must follow.
            Displaced "displaced" {
                /// The unit.
                unit: UnitId,
                /// With what.
                by: Origin,
                /// Where it now is.
                point: Point,
            }
            /// A knockback, a pull or a charge asks a game that moves its own units to throw one.
            Thrown "thrown" {
                /// The unit.
                unit: UnitId,
                /// With what.
                by: Origin,
                /// Where it should land, if nothing is in the way.
                point: Point,
            }
            /// Content asks the game to carry out an effect of the game's own.
            HostEffect "host_effect" {
                /// Which.
                effect: HostEffectId,
                /// Who caused it.
                source: UnitId,
                /// Whom it goes to, alive or dead.
                target: UnitId,
                /// With what.
                by: Origin,
                /// The value of its `amount`, or 0.
                amount: f64,
                /// Where it struck.
                point: Point,
            }
            /// A unit was taunted.
            Taunted "taunted" {
                /// The taunter.
                source: UnitId,
                /// Who was taunted.
                target: UnitId,
            }
            /// A threat table chose another target.
            Switched "switched" {
                /// Whose table.
                unit: UnitId,
                /// The target before.
                from: Option<UnitId>,
                /// The target now.
                target: Option<UnitId>,
                /// Why.
                reason: Reason,
            }
            /// A unit selected a target by command.
            Targeted "targeted" {
                /// The unit.
                unit: UnitId,
                /// The target now.
                target: Option<UnitId>,
            }
            /// A unit became hostile to another.
            Hostile "hostile" {
                /// The unit.
                unit: UnitId,
                /// Its new opponent.
                target: UnitId,
                /// Why.
                cause: Cause,
            }
            /// A unit found an opponent that it had been searching for.
            Found "found" {
                /// The unit.
                unit: UnitId,
                /// Whom it found.
                target: UnitId,
            }
            /// A unit with a behaviour took another stance.
            Stance "stance" {
                /// The unit.
                unit: UnitId,
                /// What it is now about.
                stance: Stance,
            }
            /// A unit changed its faction.
            ChangedFaction "changed_faction" {
                /// The unit.
                unit: UnitId,
                /// Its faction now.
                faction: Option<FactionId>,
            }
            /// Two factions or creature types changed how they stand.
            ChangedRelation "changed_relation" {
                /// One.
                faction: FactionId,
                /// The other.
                other: FactionId,
                /// How they now stand.
                relation: Relation,
            }
            /// A unit's team made or broke an alliance.
            Allied "allied" {
                /// The unit.
                unit: UnitId,
                /// Whom its team now follows.
                target: Option<UnitId>,
            }
            /// A unit stopped being hostile to another.
            Calmed "calmed" {
                /// The unit.
                unit: UnitId,
                /// Its former opponent.
                target: UnitId,
                /// Why.
                why: Calm,
            }
            /// A unit entered combat.
            CombatEntered "combat_entered" {
                /// The unit.
                unit: UnitId,
            }
            /// A unit left combat.
            CombatLeft "combat_left" {
                /// The unit.
                unit: UnitId,
            }
            /// A unit entered a phase.
            Phase "phase" {
                /// The unit.
                unit: UnitId,
                /// The phase.
                phase: PhaseId,
            }
            /// A unit said a line.
            Said "said" {
                /// The unit.
                unit: UnitId,
                /// The line.
                text: Saying,
            }
            /// A scripted unit lost its last opponent, or an evading one got home, and went back to how it started.
            Reset "reset" {
                /// The unit.
                unit: UnitId,
                /// The health that it had been brought to.
                health: i64,
            }
            /// A limit was reached, and what lay beyond it was dropped.
            LimitReached "limit_reached" {
                /// The unit that reached it.
                unit: UnitId,
                /// Which.
                limit: Limit,
            }
            /// The fight was decided. The world can go on.
            Ended "ended" {
                /// How.
                outcome: Outcome,
            }
        }
    };
}
pub(crate) use event_table;
