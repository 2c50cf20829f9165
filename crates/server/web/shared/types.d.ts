// Generated from the Rust types by crates/server/tests/types.rs.

export type Place = [number, number];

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
save?: string | null, };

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
 * Something that was done before a step.
 */
export type Input = {
/**
 * To which unit, unless it was to the world.
 */
unit?: string | null,
/**
 * If it was done on a game's own level: digests of the questions answered no.
 */
level?: Array<string> | null, } & (Action | Decree | Edict);

/**
 * A change by the host, by name.
 */
export type Decree = { "change": "teleport", "with": Spot } | { "change": "position", "with": Spot } | { "change": "facing", "with": [number, number] } | { "change": "variable", "with": [string, number | null] } | { "change": "health", "with": number } | { "change": "resource", "with": [string, number] } | { "change": "damage", "with": [number, string | null] } | { "change": "heal", "with": [number, string | null] } | { "change": "aura", "with": [string, string | null] } | { "change": "remove_aura", "with": string } | { "change": "threat", "with": [string, number] } | { "change": "played", "with": boolean } | { "change": "revive" } | { "change": "despawn" };

/**
 * What the host did to the whole world, by name. A team that it added is `team#N`.
 */
export type Edict = { "world": "spawn",
/**
 * Its kind.
 */
kind: string,
/**
 * Its team.
 */
team: string,
/**
 * Where.
 */
at: Spot,
/**
 * How far it looks east and north, if not east.
 */
facing?: [number, number] | null, } | { "world": "add_team",
/**
 * Its faction.
 */
faction?: string | null,
/**
 * Its waypoints.
 */
route: Array<Spot>, } | { "world": "variable",
/**
 * Which.
 */
name: string,
/**
 * To what.
 */
value: number, } | { "world": "faction",
/**
 * The team.
 */
team: string,
/**
 * The faction.
 */
faction?: string | null, } | { "world": "ally_with_team",
/**
 * The team.
 */
team: string,
/**
 * The other.
 */
with: string, } | { "world": "ally_with_unit",
/**
 * The team.
 */
team: string,
/**
 * The unit.
 */
with: string, } | { "world": "break_alliance",
/**
 * The team.
 */
team: string, } | { "world": "relation",
/**
 * The two.
 */
factions: [string, string],
/**
 * How.
 */
relation: string, } | { "world": "refused" };

/**
 * A command, by name.
 */
export type Action = { "do": "cast",
/**
 * What.
 */
ability: string,
/**
 * On whom, if not on the caster's target or, for a heal, itself.
 */
target?: string | null,
/**
 * Where, for an ability aimed at the ground.
 */
point?: Spot | null, } | { "do": "cancel" } | { "do": "move",
/**
 * Where.
 */
to: Spot, } | { "do": "stop" } | { "do": "target",
/**
 * Whom.
 */
target?: string | null, } | { "do": "auto_attack",
/**
 * Which.
 */
on: boolean, } | { "do": "order",
/**
 * A teammate that the AI plays, or the unit's own pet.
 */
companion: string,
/**
 * The order.
 */
order: Order, } | { "do": "gambits",
/**
 * A teammate that the AI plays, or the unit's own pet.
 */
companion: string,
/**
 * The new lines.
 */
lines: Array<string>, };

/**
 * What a companion is told to do.
 */
export type Order = "follow" | "hold" | "passive" | { "focus": string } | { "pull": string };

/**
 * An exact place: metres east and north, and perhaps up.
 */
export type Spot = [number, number] | [number, number, number];

/**
 * A message from a client.
 */
export type ClientMessage = {
/**
 * Higher than that of the message before.
 */
seq: number, } & (Action | RoomRequest);

/**
 * What a client can ask. No request names who acts: that is always the client's own seat.
 */
export type Request = Action | RoomRequest;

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

/** An event. Later versions may add kinds. */
export type Happening =
  /** A unit entered the world. */
  | { ms: number, event: "spawned", unit: string, kind: string, owner: string | null, point: [number, number, number] }
  /** A unit left the world. It can be looked at for one more step. */
  | { ms: number, event: "despawned", unit: string }
  /** A unit died. */
  | { ms: number, event: "died", unit: string, source: string, by: string }
  /** A unit came back to life. */
  | { ms: number, event: "revived", unit: string, health: number }
  /** A cast began. */
  | { ms: number, event: "cast_started", unit: string, ability: string, target: string | null, ends_ms: number, ready_ms: number, global_ms: number }
  /** A hit set a cast back. */
  | { ms: number, event: "cast_delayed", unit: string, ability: string, ends_ms: number }
  /** A cast was paid for and took effect, or began to channel. */
  | { ms: number, event: "cast_finished", unit: string, ability: string, target: string | null, ready_ms: number }
  /** A channel applied its effects once. */
  | { ms: number, event: "channelled", unit: string, ability: string, tick: number }
  /** A cast or a channel ended early. */
  | { ms: number, event: "cast_stopped", unit: string, ability: string, why: string, refusal: string | null, ready_ms: number, global_ms: number }
  /** The caster's queue slot changed, other than by its cast starting or being refused. */
  | { ms: number, event: "queued", unit: string, ability: string | null }
  /** A cast was refused, at once or on leaving the queue. */
  | { ms: number, event: "refused", unit: string, ability: string, refusal: string }
  /** An interrupt ended a cast and locked its school. */
  | { ms: number, event: "interrupted", source: string, target: string, ability: string, school: string, ends_ms: number }
  /** A projectile set off. */
  | { ms: number, event: "launched", source: string, target: string | null, ability: string, lands_ms: number }
  /** An area was marked on the ground. */
  | { ms: number, event: "telegraph", source: string, target: string | null, ability: string, area: [number, number, number], lands_ms: number, ends_ms: number }
  /** A telegraph landed on a unit that should have left it. */
  | { ms: number, event: "caught", unit: string, ability: string }
  /** An ability missed. */
  | { ms: number, event: "missed", source: string, target: string, by: string }
  /** Damage, a control, a knockback or a taunt had no effect. */
  | { ms: number, event: "immune", source: string, target: string, by: string }
  /** A unit took damage. */
  | { ms: number, event: "damage", source: string, target: string, by: string, amount: number, overkill: number, absorbed: number, critical: boolean }
  /** A unit was healed. */
  | { ms: number, event: "healed", source: string, target: string, by: string, amount: number, overheal: number, critical: boolean }
  /** Health changed by regeneration, a reset, a lower maximum or the host's say. */
  | { ms: number, event: "health_changed", unit: string, amount: number }
  /** A resource changed, other than with time. */
  | { ms: number, event: "resource_changed", unit: string, resource: string, amount: number }
  /** An aura was applied or refreshed, or lost a stack. */
  | { ms: number, event: "aura_applied", source: string, target: string, aura: string, stacks: number, ends_ms: number | null }
  /** An aura ended. */
  | { ms: number, event: "aura_ended", target: string, aura: string, why: string }
  /** A unit was put somewhere at once. A game that moves its own units must follow. */
  | { ms: number, event: "displaced", unit: string, by: string, point: [number, number, number] }
  /** A knockback, a pull or a charge asks a game that moves its own units to throw one. */
  | { ms: number, event: "thrown", unit: string, by: string, point: [number, number, number] }
  /** Content asks the game to carry out an effect of the game's own. */
  | { ms: number, event: "host_effect", effect: string, source: string, target: string, by: string, amount: number, point: [number, number, number] }
  /** A unit was taunted. */
  | { ms: number, event: "taunted", source: string, target: string }
  /** A threat table chose another target. */
  | { ms: number, event: "switched", unit: string, from: string | null, target: string | null, reason: string }
  /** A unit selected a target by command. */
  | { ms: number, event: "targeted", unit: string, target: string | null }
  /** A unit became hostile to another. */
  | { ms: number, event: "hostile", unit: string, target: string, cause: string }
  /** A unit found an opponent that it had been searching for. */
  | { ms: number, event: "found", unit: string, target: string }
  /** A unit with a behaviour took another stance. */
  | { ms: number, event: "stance", unit: string, stance: string }
  /** A unit changed its faction. */
  | { ms: number, event: "changed_faction", unit: string, faction: string | null }
  /** Two factions or creature types changed how they stand. */
  | { ms: number, event: "changed_relation", faction: string, other: string, relation: string }
  /** A unit's team made or broke an alliance. */
  | { ms: number, event: "allied", unit: string, target: string | null }
  /** A unit stopped being hostile to another. */
  | { ms: number, event: "calmed", unit: string, target: string, why: string }
  /** A unit entered combat. */
  | { ms: number, event: "combat_entered", unit: string }
  /** A unit left combat. */
  | { ms: number, event: "combat_left", unit: string }
  /** A unit entered a phase. */
  | { ms: number, event: "phase", unit: string, phase: string }
  /** A unit said a line. */
  | { ms: number, event: "said", unit: string, text: string }
  /** A scripted unit lost its last opponent, or an evading one got home, and went back to how it started. */
  | { ms: number, event: "reset", unit: string, health: number }
  /** A limit was reached, and what lay beyond it was dropped. */
  | { ms: number, event: "limit_reached", unit: string, limit: string }
  /** The fight was decided. The world can go on. */
  | { ms: number, event: "ended", outcome: string };
