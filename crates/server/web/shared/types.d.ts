// Generated from the Rust types by crates/server/tests/types.rs.

export type Place = [number, number];
export type Input = InputContext & (Action | Decree | Edict | RunInput);
export type Request = Action | RoomRequest;
export type ClientMessage = { seq: number } & Request;

/**
 * The first line.
 */
export type Header = {
/**
 * The version of the format.
 */
holdthreat_recording: number,
/**
 * The revision of the rules that played it.
 */
rules: number,
/**
 * What it is of.
 */
title: string,
/**
 * The seed, as text: JavaScript would round a large number.
 */
seed: string,
/**
 * What stays the same.
 */
stage: Stage,
/**
 * The content, as one TOML text.
 */
content: string,
/**
 * A save of the world at the start, unless the content and the seed alone make it.
 */
save?: string | null,
/**
 * Whether each frame's `check` is a sum of one digest for each unit, which can be kept up
 * to date from the units that changed. Otherwise it is one digest of all units in order.
 */
summed_check: boolean, };

/**
 * One step. What is left out is empty, or has not changed.
 */
export type Frame = {
/**
 * The time at its end.
 */
ms: number,
/**
 * What was done before it.
 */
inputs?: Array<Input>,
/**
 * If it ran on a game's own level: digests of the questions answered no. The steps that
 * are left out after it ran as it did, and were answered yes.
 */
level?: Array<string> | null,
/**
 * What happened in it.
 */
events?: Array<Happening>,
/**
 * The units that came or changed.
 */
units?: Array<[string, UnitPatch]>,
/**
 * Those that left.
 */
gone?: Array<string>,
/**
 * Every telegraph and lingering area, if any has changed.
 */
zones?: Array<Zone> | null,
/**
 * The reasons that changed, if the recording has reasons.
 */
minds?: Array<[string, MindPatch]>,
/**
 * A digest of the exact positions, health, resources and threat, in hex.
 */
check: string,
/**
 * Whether the recording ends here. One with no such frame was cut short.
 */
last?: boolean, };

/**
 * The ground, and what there is to know of abilities and auras.
 */
export type Stage = {
/**
 * What the encounter is, in a line.
 */
about: string,
/**
 * The length of a step.
 */
step_ms: number,
/**
 * The team whose outcome is reported.
 */
party: string,
/**
 * The south-west and north-east corners of the walkable ground.
 */
bounds: [[number, number], [number, number]],
/**
 * Walls, pillars and pits.
 */
obstacles: Array<Obstacle>,
/**
 * Each team that has a route, with its waypoints.
 */
routes: Array<[string, Array<[number, number]>]>,
/**
 * Every ability.
 */
abilities: Array<Ability>,
/**
 * The auras that are harmful.
 */
debuffs: Array<string>, };

/**
 * All that lies within `radius` of a segment.
 */
export type Obstacle = {
/**
 * One end.
 */
from: [number, number],
/**
 * The other.
 */
to: [number, number],
/**
 * Half of its thickness.
 */
radius: number,
/**
 * Whether units can see across it.
 */
pit: boolean, };

/**
 * What a client needs to show an ability. The server alone applies it.
 */
export type Ability = {
/**
 * Its name.
 */
name: string,
/**
 * Its school.
 */
school: string,
/**
 * What it can be aimed at: `foe`, `ally`, `dead_ally`, `self` or `ground`.
 */
aim: string,
/**
 * Whether it is used against foes.
 */
harmful: boolean,
/**
 * Whether it flies to its target.
 */
projectile: boolean,
/**
 * Whether its area lies unseen by foes.
 */
trap: boolean,
/**
 * How far it reaches.
 */
range: number,
/**
 * The ground that it covers.
 */
shape: Shape | null,
/**
 * Its cast time, before haste.
 */
cast_ms: number,
/**
 * The time for one charge to come back.
 */
cooldown_ms: number, };

/**
 * The outline of an area, in metres and degrees.
 */
export type Shape = { "circle": number } | { "ring": [number, number] } | { "cone": [number, number] } | { "line": [number, number] };

/**
 * A shape laid on the ground.
 */
export type Ground = {
/**
 * Its outline.
 */
shape: Shape,
/**
 * Its centre, or where a cone or a line starts.
 */
at: [number, number],
/**
 * Where a cone or a line points, in degrees anticlockwise from east.
 */
facing: number, };

/**
 * A telegraph or a lingering area.
 */
export type Zone = {
/**
 * Whose it is.
 */
source: string,
/**
 * Of what ability.
 */
ability: string,
/**
 * The ground that it covers.
 */
ground: Ground,
/**
 * When it appeared.
 */
since_ms: number,
/**
 * When it first strikes.
 */
lands_ms: number,
/**
 * When it last strikes.
 */
ends_ms: number, };

/**
 * A unit, alive or dead.
 */
export type Unit = {
/**
 * Its kind.
 */
kind: string,
/**
 * Its team.
 */
team: string,
/**
 * Its faction.
 */
faction: string | null,
/**
 * `tank`, `healer`, `melee` or `ranged`.
 */
role: string | null,
/**
 * `normal`, `boss` or `add`.
 */
rank: string,
/**
 * Whoever summoned it.
 */
owner: string | null,
/**
 * Whom it is allied with: its owner, or whomever its team follows.
 */
patron: string | null,
/**
 * Where it is.
 */
at: [number, number],
/**
 * Where it looks, in whole degrees anticlockwise from east.
 */
facing: number,
/**
 * Its health. 0 for the dead.
 */
health: number,
/**
 * The most that it can have.
 */
max_health: number,
/**
 * Each resource, with its amount and the most that it can have.
 */
resources: Array<[string, number, number]>,
/**
 * Its target.
 */
target: string | null,
/**
 * What it is casting.
 */
cast: Cast | null,
/**
 * Its auras, oldest first.
 */
auras: Array<Aura>,
/**
 * What it is about, if it has a behaviour.
 */
stance: string | null,
/**
 * The phase of its script.
 */
phase: string | null,
/**
 * Those that it is hostile to.
 */
foes: Array<string>,
/**
 * If it picks targets by threat: each attacker, its threat, and that as a percentage of
 * what would pull.
 */
threat: Array<[string, number, number | null]>,
/**
 * If the highest threat wins: the percentages that pull, in melee and at range.
 */
margins: [number, number] | null,
/**
 * How far it notices others, if it has a behaviour.
 */
social: number | null,
/**
 * The centre and radius of the ground that it never leaves.
 */
territory: [[number, number], number] | null, };

/**
 * What has changed. The first patch has every field.
 */
export type UnitPatch = { kind?: string, team?: string, faction?: string | null, role?: string | null, rank?: string, owner?: string | null, patron?: string | null, at?: [number, number], facing?: number, health?: number, max_health?: number, resources?: Array<[string, number, number]>, target?: string | null, cast?: Cast | null, auras?: Array<Aura>, stance?: string | null, phase?: string | null, foes?: Array<string>, threat?: Array<[string, number, number | null]>, margins?: [number, number] | null, social?: number | null, territory?: [[number, number], number] | null, };

/**
 * A cast or a channel under way.
 */
export type Cast = {
/**
 * What is being cast.
 */
ability: string,
/**
 * On whom.
 */
target: string | null,
/**
 * When it began.
 */
started_ms: number,
/**
 * When the caster is free.
 */
ends_ms: number, };

/**
 * An aura on a unit.
 */
export type Aura = {
/**
 * Its name.
 */
name: string,
/**
 * Its stacks.
 */
stacks: number,
/**
 * When it runs out.
 */
ends_ms: number | null, };

/**
 * The reasons behind what a unit does.
 */
export type Mind = {
/**
 * Its last seconds, while it is dead.
 */
death: Section | null,
/**
 * Its target, and why.
 */
target: Section | null,
/**
 * The last gambit to run, and why each earlier one did not.
 */
ran: Section | null,
/**
 * Why none runs now, if it is free to act.
 */
idle: Section | null,
/**
 * Why it is walking, or is not where it would like to be.
 */
movement: Section | null,
/**
 * Whom it is hostile to, and why.
 */
hostility: Section | null,
/**
 * Its gambits.
 */
gambits: Array<string>,
/**
 * Its scores, if it heals.
 */
triage: Triage | null,
/**
 * How it rates the ground, if it has anywhere to go or anything to fear.
 */
steering: Steering | null, };

/**
 * What has changed. The first patch has every field.
 */
export type MindPatch = { death?: Section | null, target?: Section | null, ran?: Section | null, idle?: Section | null, movement?: Section | null, hostility?: Section | null, gambits?: Array<string>, triage?: Triage | null, steering?: Steering | null, };

/**
 * Some lines under a heading.
 */
export type Section = {
/**
 * The heading.
 */
title: string,
/**
 * The lines.
 */
lines: Array<Line>, };

/**
 * One thing, and the reason for it.
 */
export type Line = {
/**
 * What sort of thing.
 */
mark: Mark,
/**
 * The thing.
 */
text: string,
/**
 * The reason.
 */
note: string, };

/**
 * What a line is.
 */
export type Mark = "plain" | "ran" | "skipped" | "hurt" | "healed";

/**
 * What each heal is worth on each ally.
 */
export type Triage = {
/**
 * The heals.
 */
heals: Array<string>,
/**
 * Each living teammate, with a score for each heal.
 */
scores: Array<[string, Array<number>]>,
/**
 * The score that a heal must beat.
 */
threshold: number, };

/**
 * How a unit rated the ground around it.
 */
export type Steering = {
/**
 * The dangerous ground that it has noticed.
 */
hazards: Array<Ground>,
/**
 * The danger in sixteen directions, anticlockwise from east: `null` where a wall blocks.
 */
danger: Array<number | null>,
/**
 * Where it would like to stand.
 */
spot: [number, number] | null,
/**
 * The way there, in degrees.
 */
wish: number | null,
/**
 * Where it chose to walk.
 */
way: [number, number] | null, };

/**
 * One call that was made before the end of a step.
 */
export type InputContext = {
/**
 * The unit that acted or was changed, if any.
 */
unit?: string | null,
/**
 * If it was made on a game's own level: a digest of each query that returned `false`.
 */
level?: Array<string> | null, };

/**
 * A call that only let the world run, which a replay must repeat to stay exact.
 */
export type RunInput = { "world": "refused" } | { "world": "advance",
/**
 * How much.
 */
ms: number, };

/**
 * What a client can ask of a room.
 */
export type RoomRequest = { "do": "join" } & Join | { "do": "ready",
/**
 * False takes it back.
 */
on: boolean, };

/**
 * Takes a seat, and opens the room if there is none of that name.
 */
export type Join = {
/**
 * The version that the client speaks.
 */
protocol: number,
/**
 * Up to 32 letters, digits, hyphens and underscores.
 */
room: string,
/**
 * What the room must be playing. A new room plays the server's first, if this is left out.
 */
encounter?: string | null,
/**
 * A hero, if not the first that is free.
 */
seat?: string | null,
/**
 * What others call a guest.
 */
name?: string | null,
/**
 * A JWT, if the server asks for one.
 */
token?: string | null,
/**
 * The `resume` of an earlier welcome, to take that seat back.
 */
resume?: string | null, };

/**
 * A message from the server.
 */
export type ServerMessage = { "type": "welcome" } & Welcome | { "type": "refused" } & Answer | { "type": "frame" } & Update;

/**
 * All that a player needs to know once.
 */
export type Welcome = {
/**
 * That of the join.
 */
seq: number,
/**
 * The version that the server will speak.
 */
protocol: number,
/**
 * What the room plays.
 */
encounter: string,
/**
 * The player's unit.
 */
seat: string,
/**
 * Its load-out.
 */
abilities: Array<string>,
/**
 * Its auto-attack.
 */
attack: string | null,
/**
 * The gambits that each hero of its team starts a fight with.
 */
gambits: Array<[string, Array<string>]>,
/**
 * A secret that takes the seat back after a drop.
 */
resume: string,
/**
 * The time between two reports of units.
 */
sync_ms: number,
/**
 * The ground and the abilities.
 */
stage: Stage, };

/**
 * What became of a message.
 */
export type Answer = {
/**
 * Its number.
 */
seq: number,
/**
 * Why it was refused. Without this, it was accepted.
 */
refusal?: string,
/**
 * The same, in words for a player.
 */
message?: string, };

/**
 * What is new near one player. What is left out is empty, or has not changed.
 */
export type Update = {
/**
 * The time in the fight.
 */
ms: number,
/**
 * Forget every unit and zone: this frame has them all afresh.
 */
reset?: boolean,
/**
 * Answers, in the order of asking.
 */
answers?: Array<Answer>,
/**
 * What has happened since the last frame.
 */
events?: Array<Happening>,
/**
 * The units that changed, or came into sight.
 */
units?: Array<[string, UnitPatch]>,
/**
 * Those that left, or went out of sight.
 */
gone?: Array<string>,
/**
 * Every ground area in sight.
 */
zones?: Array<Zone> | null,
/**
 * What only the player knows of its unit.
 */
own?: Own | null,
/**
 * The room and its seats.
 */
room?: Listing | null, };

/**
 * The private state of a player's unit.
 */
export type Own = {
/**
 * Metres a second: 0 while it cannot walk.
 */
speed: number,
/**
 * Where it is walking to.
 */
destination: [number, number] | null,
/**
 * Whether its auto-attack is on.
 */
attacking: boolean,
/**
 * What is in its queue slot.
 */
queued: string | null,
/**
 * When the global cooldown ends, if it is running.
 */
global_ms: number | null,
/**
 * Each ability that is not ready, and when it will be.
 */
cooldowns: Array<[string, number]>, };

/**
 * A room, as its players and the lobby see it.
 */
export type Listing = {
/**
 * Its name.
 */
name: string,
/**
 * What it plays.
 */
encounter: string,
/**
 * Counts its fights, from 0 before the first.
 */
fight: number,
/**
 * `waiting`, `running`, or the outcome: `win`, `wipe` or `timeout`.
 */
state: string,
/**
 * Whether the server is stopping, so that no further fight will start.
 */
closing: boolean,
/**
 * Its seats.
 */
seats: Array<SeatListing>, };

/**
 * A hero that a player can have.
 */
export type SeatListing = {
/**
 * The unit.
 */
unit: string,
/**
 * Its team.
 */
team: string,
/**
 * Its role.
 */
role: string | null,
/**
 * Whose it is. With nobody, the AI plays it.
 */
player: string | null,
/**
 * Whether that player has dropped, and the AI holds the seat meanwhile.
 */
away: boolean,
/**
 * Whether that player is ready for a fight to start.
 */
ready: boolean, };

/**
 * An encounter that a new room can play.
 */
export type Offer = {
/**
 * Its name.
 */
name: string,
/**
 * What it is.
 */
about: string,
/**
 * Its seats, all empty.
 */
seats: Array<SeatListing>, };

/**
 * The answer to `GET /rooms`.
 */
export type Directory = {
/**
 * The version that the server speaks.
 */
protocol: number,
/**
 * What a new room can play.
 */
encounters: Array<Offer>,
/**
 * The first rooms by name.
 */
rooms: Array<Listing>, };

/** A unit's command. */
export type Action =
  /** Casts an ability now, or queues it until the present cast or global cooldown ends. */
  | { do: "cast",
      /** The ability to cast. */
      ability: string,
      /** Its target. Without one, it is the caster's own target, or for a heal the caster. */
      target?: string | null,
      /** Where to aim an ability that is cast at the ground. */
      point?: Spot | null }
  /** Cancels the present cast, and drops the queued one. */
  | { do: "cancel" }
  /** Walks to a point, around any walls, at the unit's own speed. */
  | { do: "move",
      /** The destination. */
      to: Spot }
  /** Stops walking. */
  | { do: "stop" }
  /** Selects a target. */
  | { do: "target",
      /** The new target. Without one, the target is cleared. */
      target?: string | null }
  /** Turns auto-attacks on the unit's target on or off. */
  | { do: "auto_attack",
      /** Whether to attack. */
      on: boolean }
  /** Gives a companion an order, which holds until the next. */
  | { do: "order",
      /** A teammate that the AI plays, or the unit's own pet. */
      companion: string,
      /** What it is to do. */
      order: Order }
  /** Replaces a companion's gambits. */
  | { do: "gambits",
      /** A teammate that the AI plays, or the unit's own pet. */
      companion: string,
      /** The new gambits. */
      lines: Array<string> };

/** An order for a companion. */
export type Order = "follow" | "hold" | "passive" | { focus: string } | { pull: string };

/** Metres east, north and up. With no height, a command's point is level with its unit. */
export type Spot = [number, number] | [number, number, number];

/** The host's change to a unit. */
export type Decree =
  /** Moves the unit at once, which ends its walk. One that stands idle at its post takes its post along. */
  | { change: "teleport", with: Spot }
  /** Tells the engine where the game's own movement has brought the unit. There is no event. */
  | { change: "position", with: Spot }
  /** Turns the unit. */
  | { change: "facing", with: number | [number, number] }
  /** Gives the unit a value of its own for a variable. */
  | { change: "variable", with: [string, number | null] }
  /** Sets the unit's health. At 0 it dies. */
  | { change: "health", with: number }
  /** Sets one of the unit's resources. */
  | { change: "resource", with: [string, number] }
  /** Deals physical damage to the unit. Armour, shields and threat all count. */
  | { change: "damage", with: [number, string | null] }
  /** Heals the unit, with threat. */
  | { change: "heal", with: [number, string | null] }
  /** Applies an aura (a buff or a debuff) to the unit. */
  | { change: "aura", with: [string, string | null] }
  /** Ends an aura on the unit. */
  | { change: "remove_aura", with: string }
  /** Sets an attacker's threat on the unit's table. */
  | { change: "threat", with: [string, number] }
  /** Hands a hero to a player, or back to the AI. */
  | { change: "played", with: boolean }
  /** Raises the unit from the dead, with full health. */
  | { change: "revive" }
  /** Takes the unit out of the world. */
  | { change: "despawn" };

/** The host's change to the world. */
export type Edict =
  /** Adds a unit, and returns it. */
  | { world: "spawn",
      /** Its kind. */
      kind: string,
      /** The team that it joins. */
      team: string,
      /** Where it stands. */
      at: Spot,
      /** The direction that it looks in, if not east. */
      facing?: number | [number, number] | null }
  /** Adds an empty team, and returns it. The first is called `team#1000`. */
  | { world: "add_team",
      /** Its faction, if any. */
      faction?: string | null,
      /** The waypoints that its members patrol. */
      route?: Array<Spot> | null }
  /** Sets a variable, for every unit that has no value of its own. */
  | { world: "variable",
      /** The variable. */
      name: string,
      /** The new value. */
      value: number }
  /** Moves a team to a faction. */
  | { world: "faction",
      /** The team. */
      team: string,
      /** Its new faction. Without one, it is in none. */
      faction?: string | null }
  /** Allies a team with another, whose leader it then follows. */
  | { world: "ally_with_team",
      /** The team. */
      team: string,
      /** Its new ally. */
      with: string }
  /** Allies a team with one unit, until that unit dies. */
  | { world: "ally_with_unit",
      /** The team. */
      team: string,
      /** Its new ally. */
      with: string }
  /** Ends a team's alliance. */
  | { world: "break_alliance",
      /** The team. */
      team: string }
  /** Makes two factions or creature types friends, neutral or enemies. */
  | { world: "relation",
      /** The two. */
      factions: [string, string],
      /** Their new relation. */
      relation: "friend" | "neutral" | "enemy" };

/** An event. Later versions may add kinds. */
export type Happening =
  /** A unit entered the world. */
  | { ms: number, event: "spawned", unit: string, kind: string, owner: string | null, point: [number, number, number] }
  /** A unit was removed from the world. It stays readable for one more step. */
  | { ms: number, event: "despawned", unit: string }
  /** A unit died. */
  | { ms: number, event: "died", unit: string, source: string, by: string }
  /** A unit came back to life. */
  | { ms: number, event: "revived", unit: string, health: number }
  /** A cast began. */
  | { ms: number, event: "cast_started", unit: string, ability: string, target: string | null, ends_ms: number, ready_ms: number, global_ms: number }
  /** A hit delayed a cast (spell pushback). */
  | { ms: number, event: "cast_delayed", unit: string, ability: string, ends_ms: number }
  /** A cast completed: its cost was paid, and it took effect or began to channel. */
  | { ms: number, event: "cast_finished", unit: string, ability: string, target: string | null, ready_ms: number }
  /** A channel ticked, and applied its effects once. */
  | { ms: number, event: "channelled", unit: string, ability: string, tick: number }
  /** A cast or a channel ended early. */
  | { ms: number, event: "cast_stopped", unit: string, ability: string, why: string, refusal: string | null, ready_ms: number, global_ms: number }
  /** A unit's spell queue changed, other than by its cast starting or being refused. */
  | { ms: number, event: "queued", unit: string, ability: string | null }
  /** A cast was rejected, either when requested or when it left the spell queue. */
  | { ms: number, event: "refused", unit: string, ability: string, refusal: string }
  /** An interrupt ended a cast, and locked the caster out of its school. */
  | { ms: number, event: "interrupted", source: string, target: string, ability: string, school: string, ends_ms: number }
  /** A projectile was launched. */
  | { ms: number, event: "launched", source: string, target: string | null, ability: string, lands_ms: number }
  /** An area was marked on the ground. */
  | { ms: number, event: "telegraph", source: string, target: string | null, ability: string, area: [number, number, number], lands_ms: number, ends_ms: number }
  /** A telegraphed area hit a unit that should have moved out of it. */
  | { ms: number, event: "caught", unit: string, ability: string }
  /** An ability missed. */
  | { ms: number, event: "missed", source: string, target: string, by: string }
  /** A unit was immune to damage, crowd control, a knockback or a taunt. */
  | { ms: number, event: "immune", source: string, target: string, by: string }
  /** A unit took damage. */
  | { ms: number, event: "damage", source: string, target: string, by: string, amount: number, overkill: number, absorbed: number, critical: boolean }
  /** A unit was healed. */
  | { ms: number, event: "healed", source: string, target: string, by: string, amount: number, overheal: number, critical: boolean }
  /** Health changed by regeneration, a reset, a lower maximum or the game's edit. */
  | { ms: number, event: "health_changed", unit: string, amount: number }
  /** A resource changed, other than by its steady regeneration or decay. */
  | { ms: number, event: "resource_changed", unit: string, resource: string, amount: number }
  /** An aura was applied or refreshed, or lost a stack. */
  | { ms: number, event: "aura_applied", source: string, target: string, aura: string, stacks: number, ends_ms: number | null }
  /** An aura ended. */
  | { ms: number, event: "aura_ended", target: string, aura: string, why: string }
  /** A unit was moved instantly. A game that moves its own units must put it there too. */
  | { ms: number, event: "displaced", unit: string, by: string, point: [number, number, number] }
  /** A game that moves its own units must carry out a knockback, a pull or a charge. */
  | { ms: number, event: "thrown", unit: string, by: string, point: [number, number, number] }
  /** The game is asked to carry out one of its own custom effects. */
  | { ms: number, event: "host_effect", effect: string, source: string, target: string, by: string, amount: number, point: [number, number, number] }
  /** A unit was taunted. */
  | { ms: number, event: "taunted", source: string, target: string }
  /** A unit's threat table changed its target. */
  | { ms: number, event: "switched", unit: string, from: string | null, target: string | null, reason: string }
  /** A unit selected a target by command. */
  | { ms: number, event: "targeted", unit: string, target: string | null }
  /** A unit aggroed on another: it became hostile to it. */
  | { ms: number, event: "hostile", unit: string, target: string, cause: string }
  /** A unit found an opponent that it had been searching for. */
  | { ms: number, event: "found", unit: string, target: string }
  /** A unit's open-world AI changed state, such as from patrolling to engaged. */
  | { ms: number, event: "stance", unit: string, stance: string }
  /** A unit changed its faction. */
  | { ms: number, event: "changed_faction", unit: string, faction: string | null }
  /** The relation between two factions or creature types changed. */
  | { ms: number, event: "changed_relation", faction: string, other: string, relation: string }
  /** A unit's team made or broke an alliance. */
  | { ms: number, event: "allied", unit: string, target: string | null }
  /** A unit dropped aggro on another: it stopped being hostile to it. */
  | { ms: number, event: "calmed", unit: string, target: string, why: string }
  /** A unit entered combat. */
  | { ms: number, event: "combat_entered", unit: string }
  /** A unit left combat. */
  | { ms: number, event: "combat_left", unit: string }
  /** A unit's script entered a phase. */
  | { ms: number, event: "phase", unit: string, phase: string }
  /** A unit said a line of dialogue. */
  | { ms: number, event: "said", unit: string, text: string }
  /** A unit reset: a scripted one lost its last opponent, or an evading one got home. */
  | { ms: number, event: "reset", unit: string, health: number }
  /** One of the engine's limits was reached, and the excess was dropped. */
  | { ms: number, event: "limit_reached", unit: string, limit: string }
  /** The fight was decided. The world can still be stepped afterwards. */
  | { ms: number, event: "ended", outcome: string };
