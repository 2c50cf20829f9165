// Generated from the Rust types by crates/server/tests/types.rs.

export type Place = [number, number];
export type Input = InputContext & (Action | Decree | Edict | RunInput);
export type Request = Action | RoomRequest;
export type ClientMessage = { seq: number } & Request;

/**
 * The first line of a recording.
 */
export type Header = {
/**
 * The version of the recording format.
 */
holdthreat_recording: number,
/**
 * The `RULES_REVISION` of the build that made the recording.
 */
rules: number,
/**
 * The title that was given when recording started.
 */
title: string,
/**
 * The seed, as text: JavaScript would round a large number.
 */
seed: string,
/**
 * The fixed data of the fight, such as the arena.
 */
stage: Stage,
/**
 * The content, as one TOML text.
 */
content: string,
/**
 * A save of the world at the start. Absent if the content and the seed alone reproduce it.
 */
save?: string | null,
/**
 * Whether each frame's `check` is a sum of one digest for each unit, which can be kept up
 * to date from the units that changed. Otherwise it is one digest of all units in order.
 */
summed_check: boolean, };

/**
 * The record of one step. A field that is left out is empty, or has not changed.
 */
export type Frame = {
/**
 * The world time at the end of the step.
 */
ms: number,
/**
 * The calls that the game made since the previous step ended.
 */
inputs?: Array<Input>,
/**
 * Present if the step ran with the game's own level: a digest of each query that returned
 * `false`, and `digest=x,y,z` for each that returned a point. Later steps that have no frame
 * ran with a level if this one did, and had no such answers.
 */
level?: Array<string> | null,
/**
 * The events of the step.
 */
events?: Array<Happening>,
/**
 * A patch for each unit that spawned or changed.
 */
units?: Array<[string, UnitPatch]>,
/**
 * The units that despawned.
 */
gone?: Array<string>,
/**
 * Every telegraph and lingering area, if any has changed.
 */
zones?: Array<Zone> | null,
/**
 * Every door that is open, if that list has changed. Before the first frame it is empty.
 */
open_doors?: Array<string> | null,
/**
 * A patch for each unit whose `Mind` changed. Empty unless `World::explain` was on.
 */
minds?: Array<[string, MindPatch]>,
/**
 * A digest of the exact positions, health, resources and threat, in hex.
 */
check: string,
/**
 * Whether this is the final frame. A recording without one is truncated.
 */
last?: boolean, };

/**
 * The fixed data of a fight: the arena, and descriptions of abilities and auras.
 */
export type Stage = {
/**
 * A one-line description of the encounter.
 */
about: string,
/**
 * The length of a simulation step, in milliseconds.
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
debuffs: Array<string>,
/**
 * The centre and radius of the walkable ground, if it is round.
 */
circle?: [[number, number], number],
/**
 * Whether a unit that is thrown over the edge dies.
 */
falls: boolean,
/**
 * The auras that show in the arena.
 */
markers: Array<AuraMarker>,
/**
 * The outlines of the walls that are polygons, such as those of a map.
 */
walls?: Array<Outline>,
/**
 * The outlines of the pits that are polygons.
 */
pits?: Array<Outline>,
/**
 * Each door, with its outlines.
 */
doors?: Array<[string, Array<Outline>]>,
/**
 * The metres that a unit keeps from obstacles, if that is not the usual 0.3.
 */
margin?: number,
/**
 * Each team whose territory is a polygon, with its corners.
 */
territories?: Array<[string, Array<[number, number]>]>,
/**
 * Each kind of unit whose body has a radius, with that radius in metres.
 */
radii?: Array<[string, number]>,
/**
 * How the content wants kinds of unit, abilities and auras to be shown, where it says.
 */
looks?: Array<Look>, };

/**
 * A wall, pillar or pit. It is a capsule: every point within `radius` of a line segment.
 */
export type Obstacle = {
/**
 * One end of the segment.
 */
from: [number, number],
/**
 * The other end of the segment.
 */
to: [number, number],
/**
 * Half of the obstacle's thickness, in metres.
 */
radius: number,
/**
 * Whether it is a pit, which blocks movement but not line of sight.
 */
pit: boolean, };

/**
 * A closed outline: anticlockwise around an area, or clockwise around a hole in one. It lists x and y
 * of each corner in centimetres, each relative to the corner before.
 */
export type Outline = Array<number>;

/**
 * The readable name, the colour and the glyph of something in the content.
 */
export type Look = {
/**
 * `unit` for a kind of unit, `ability` or `aura`.
 */
of: string,
/**
 * Its name in the content.
 */
name: string,
/**
 * The name that players see.
 */
label: string | null,
/**
 * The colour, as `#rrggbb`.
 */
colour: string | null,
/**
 * A character or two, for an icon.
 */
glyph: string | null, };

/**
 * The data that a client needs to display an ability. Only the server applies its effects.
 */
export type Ability = {
/**
 * The ability's name.
 */
name: string,
/**
 * The ability's school, such as `fire`.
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
 * Whether it launches a projectile.
 */
projectile: boolean,
/**
 * Whether its area is a trap, which foes cannot see.
 */
trap: boolean,
/**
 * Its range, in metres.
 */
range: number,
/**
 * The shape of its area of effect, if it has one.
 */
shape: Shape | null,
/**
 * Its cast time, before haste.
 */
cast_ms: number,
/**
 * Its cooldown: the time for one charge to come back.
 */
cooldown_ms: number,
/**
 * What its area asks of those in it, if not simply to leave: `stack`, `tower`, `gaze`,
 * `knockback`, `pull`, `proximity`, `follows` or `chases`.
 */
mechanic?: string,
/**
 * If a late timer casts it, as an enrage does, how far into the fight that is.
 */
enrage_ms?: number,
/**
 * For a tower, the number of units that must stand in it.
 */
needs?: number,
/**
 * Whether an interrupt stops its cast.
 */
interruptible: boolean,
/**
 * Whether it is an interrupt.
 */
interrupts: boolean,
/**
 * Whether walls and pillars shelter from it.
 */
needs_sight: boolean, };

/**
 * The shape of an area, in metres and degrees.
 */
export type Shape = { "circle": number } | { "ring": [number, number] } | { "cone": [number, number] } | { "line": [number, number] } | { "rectangle": [number, number] } | { "cross": [number, number] } | { "arc": [number, number, number] };

/**
 * A shape with a position and a direction.
 */
export type Ground = {
/**
 * The shape and its size.
 */
shape: Shape,
/**
 * The centre of a circle or a ring, or the start of a cone or a line.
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
 * The unit that created the area.
 */
source: string,
/**
 * The ability that created the area.
 */
ability: string,
/**
 * The area's shape and position.
 */
ground: Ground,
/**
 * The unit that the area follows or chases.
 */
follows?: string,
/**
 * The world time at which the area appeared.
 */
since_ms: number,
/**
 * The world time of the area's first hit.
 */
lands_ms: number,
/**
 * The world time of the area's last hit.
 */
ends_ms: number, };

/**
 * A snapshot of a unit, alive or dead.
 */
export type Unit = {
/**
 * The unit's kind: the name of its definition in the content.
 */
kind: string,
/**
 * The unit's team.
 */
team: string,
/**
 * The unit's faction, if it has one.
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
 * The unit that summoned this one.
 */
owner: string | null,
/**
 * The unit that this one is allied with: its owner, or the unit that its team follows.
 */
patron: string | null,
/**
 * The unit's position.
 */
at: [number, number],
/**
 * The direction that the unit faces, in whole degrees anticlockwise from east.
 */
facing: number,
/**
 * The unit's current health, which is 0 if it is dead.
 */
health: number,
/**
 * The unit's maximum health.
 */
max_health: number,
/**
 * The unit's resources, each as (name, current amount, maximum).
 */
resources: Array<[string, number, number]>,
/**
 * The unit's current target.
 */
target: string | null,
/**
 * The cast or channel in progress.
 */
cast: Cast | null,
/**
 * The auras on the unit, oldest first.
 */
auras: Array<Aura>,
/**
 * The state of the unit's open-world AI, such as `patrolling`, if it has a behaviour.
 */
stance: string | null,
/**
 * The current phase of the unit's script.
 */
phase: string | null,
/**
 * The units that this one is hostile to.
 */
foes: Array<string>,
/**
 * The threat table, if the unit picks targets by threat. Each entry is (opponent, threat,
 * threat as a percentage of what would pull aggro).
 */
threat: Array<[string, number, number | null]>,
/**
 * The percentages of the current target's threat that pull aggro: [in melee, at range].
 * Present only if the unit targets the highest threat.
 */
margins: [number, number] | null,
/**
 * The unit's aggro radius in metres, if it has a behaviour.
 */
social: number | null,
/**
 * The centre and radius of the unit's hard leash, if it has one.
 */
territory: [[number, number], number] | null,
/**
 * What the unit should do about the next boss mechanic.
 */
callout: Callout | null,
/**
 * The unit's level.
 */
level: number,
/**
 * The order that it is carrying out, such as `hold`, unless that is to follow.
 */
order: string | null, };

/**
 * The fields that changed since the previous patch. The first patch has every field.
 */
export type UnitPatch = { kind?: string, team?: string, faction?: string | null, role?: string | null, rank?: string, owner?: string | null, patron?: string | null, at?: [number, number], facing?: number, health?: number, max_health?: number, resources?: Array<[string, number, number]>, target?: string | null, cast?: Cast | null, auras?: Array<Aura>, stance?: string | null, phase?: string | null, foes?: Array<string>, threat?: Array<[string, number, number | null]>, margins?: [number, number] | null, social?: number | null, territory?: [[number, number], number] | null, callout?: Callout | null, level?: number, order?: string | null, };

/**
 * A cast or a channel under way.
 */
export type Cast = {
/**
 * The ability that is being cast.
 */
ability: string,
/**
 * The target of the cast, if it has one.
 */
target: string | null,
/**
 * The world time at which the cast started.
 */
started_ms: number,
/**
 * The world time at which the cast, including any channel, ends.
 */
ends_ms: number, };

/**
 * An aura on a unit.
 */
export type Aura = {
/**
 * The aura's name.
 */
name: string,
/**
 * The current number of stacks.
 */
stacks: number,
/**
 * The world time at which the aura expires, if it has a duration.
 */
ends_ms: number | null,
/**
 * The unit at the other end, if the aura is a tether.
 */
tether?: string, };

/**
 * How an aura shows on the unit that has it.
 */
export type AuraMarker = {
/**
 * The aura's name.
 */
name: string,
/**
 * The ability whose area goes off around the unit when the aura expires or ticks.
 */
blast: string | null,
/**
 * The side from which the unit cannot be hurt: (its angle from the unit's facing, its full angle).
 */
shielded: [number, number] | null,
/**
 * Whether the unit flies.
 */
flying: boolean,
/**
 * Whether the unit cannot be targeted.
 */
untargetable: boolean, };

/**
 * What a unit should do about a boss mechanic.
 */
export type Callout = {
/**
 * The kind of thing to do, such as `stack` or `look_away`.
 */
advice: string,
/**
 * The callout in words, such as "Stack on Cleric".
 */
text: string,
/**
 * The unit to stack on, or to get away from.
 */
with: string | null,
/**
 * The safe place to go to, if the unit has to be somewhere.
 */
spot: [number, number] | null,
/**
 * The world time at which the mechanic hits.
 */
lands_ms: number, };

/**
 * The reasons for a unit's AI decisions, for debugging.
 */
export type Mind = {
/**
 * The death recap: recent damage and healing taken. Present only while the unit is dead.
 */
death: Section | null,
/**
 * The unit's target, and why it was chosen.
 */
target: Section | null,
/**
 * The last gambit to run, and why each earlier one did not.
 */
ran: Section | null,
/**
 * Why the unit is casting nothing now: why each gambit was skipped, or the crowd control
 * that stops it.
 */
idle: Section | null,
/**
 * Why the unit is walking, dodging or waiting.
 */
movement: Section | null,
/**
 * The unit's opponents, and why it aggroed on each.
 */
hostility: Section | null,
/**
 * The text of the unit's gambits, in priority order.
 */
gambits: Array<string>,
/**
 * The unit's heal scores, if it has heals.
 */
triage: Triage | null,
/**
 * The unit's steering data, if it has a destination or has noticed a hazard.
 */
steering: Steering | null, };

/**
 * The fields that changed since the previous patch. The first patch has every field.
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
 * One line of a section: a statement, and a note that explains it.
 */
export type Line = {
/**
 * The kind of line, which decides how it is displayed.
 */
mark: Mark,
/**
 * The statement, such as a gambit's text or a target's name.
 */
text: string,
/**
 * The reason or the detail. It may be empty.
 */
note: string, };

/**
 * The kind of a `Line`.
 */
export type Mark = "plain" | "ran" | "skipped" | "hurt" | "healed";

/**
 * A healer's score for each of its heals on each ally.
 */
export type Triage = {
/**
 * The names of the heals, in the order of each ally's scores.
 */
heals: Array<string>,
/**
 * Each living teammate, with a score for each heal.
 */
scores: Array<[string, Array<number>]>,
/**
 * The score that a heal must exceed to be cast.
 */
threshold: number, };

/**
 * The data from which a unit chose where to walk.
 */
export type Steering = {
/**
 * The telegraphs and harmful ground areas that the unit has noticed.
 */
hazards: Array<Ground>,
/**
 * The danger in sixteen directions, anticlockwise from east: `null` where a wall blocks.
 */
danger: Array<number | null>,
/**
 * The position that the unit wants to reach.
 */
spot: [number, number] | null,
/**
 * The direction towards `spot`, in degrees anticlockwise from east.
 */
wish: number | null,
/**
 * The point that the unit chose to walk to. Absent if it stands still.
 */
way: [number, number] | null, };

/**
 * One call that the game made on the world before the end of a step.
 */
export type InputContext = {
/**
 * The unit that acted or was changed, if any.
 */
unit?: string | null,
/**
 * Present if the call was made with the game's own level: a digest of each query that
 * returned `false`.
 */
level?: Array<string> | null, };

/**
 * A call whose only effect was to move the simulation on. A replay must still repeat it, to
 * stay deterministic.
 */
export type RunInput = { "world": "refused" } | { "world": "advance",
/**
 * The time that passed, in milliseconds.
 */
ms: number, };

/**
 * What a client can ask of a room.
 */
export type RoomRequest = { "do": "join" } & Join | { "do": "ready",
/**
 * True to be ready, and false to withdraw the vote.
 */
on: boolean,
/**
 * True to have a countdown of 3 s once everyone is ready.
 */
countdown?: boolean | null, } | { "do": "show_gambits",
/**
 * The teammate.
 */
companion: string, } | { "do": "message" } & Message | { "do": "invite",
/**
 * The unit of the player to invite.
 */
player: string, } | { "do": "answer_invite",
/**
 * The unit of the player who sent the invitation.
 */
player: string,
/**
 * True to join that player's party.
 */
accept: boolean, } | { "do": "leave_party",
/**
 * The unit of the player who is to leave. If this is left out, it is the sender.
 */
player?: string | null, } | { "do": "travel",
/**
 * The zone or the encounter. If this is left out, the character returns from a room to its zone.
 */
to?: string | null, } | { "do": "spectate",
/**
 * The hero to follow.
 */
player: string, };

/**
 * A request for a seat in a room. The room is created if it does not exist.
 */
export type Join = {
/**
 * The protocol version that the client uses.
 */
protocol: number,
/**
 * The room's name: up to 128 ASCII letters, digits, hyphens, underscores and dots.
 */
room: string,
/**
 * The encounter that the room must be playing. If this is left out, any existing room is
 * accepted, and a new room plays the server's first encounter.
 */
encounter?: string | null,
/**
 * The name of the hero to play. If this is left out, the first free seat is taken. In a zone, it is
 * the class of a new character.
 */
seat?: string | null,
/**
 * A guest's display name. An authenticated player is named by the token instead.
 */
name?: string | null,
/**
 * A JWT, if the server requires authentication. If it does not, any secret text, which keeps other
 * guests from playing this one's characters.
 */
token?: string | null,
/**
 * The `resume` token from an earlier welcome, to take that seat back.
 */
resume?: string | null,
/**
 * In a zone, the character to play, which is created if it is new. If this is left out, it has the
 * player's name.
 */
character?: string | null,
/**
 * True to watch, and not to play.
 */
spectate?: boolean | null, };

/**
 * A message from the server.
 */
export type ServerMessage = { "type": "welcome" } & Welcome | { "type": "refused" } & Answer | { "type": "frame" } & Update | { "type": "redirect",
/**
 * The other server's WebSocket URL.
 */
url: string,
/**
 * The zone.
 */
room: string, } | { "type": "kicked",
/**
 * The game's reason, to show to the player.
 */
message: string, };

/**
 * The reply to an accepted join, with the data that is sent only once.
 */
export type Welcome = {
/**
 * The `seq` of the join message.
 */
seq: number,
/**
 * The protocol version that the server will use.
 */
protocol: number,
/**
 * The name of the room's encounter.
 */
encounter: string,
/**
 * The player's unit.
 */
seat: string,
/**
 * The abilities of the player's unit.
 */
abilities: Array<string>,
/**
 * The auto-attack of the player's unit, if it has one.
 */
attack: string | null,
/**
 * The gambits that each hero of the player's team starts a fight with.
 */
gambits: Array<[string, Array<string>]>,
/**
 * A secret token. A later join can pass it to take the seat back after a disconnect.
 */
resume: string,
/**
 * The time between two updates of the units' state, in milliseconds.
 */
sync_ms: number,
/**
 * The fixed data of the fight: the arena, and descriptions of abilities and auras.
 */
stage: Stage,
/**
 * The room's name.
 */
room: string,
/**
 * The auto-attack and the abilities of the player's unit, with that unit's own numbers.
 */
loadout: Array<LoadoutAbility>,
/**
 * The factions that are friends of the unit's own, which is among them.
 */
friends: Array<string>,
/**
 * The factions that are its enemies.
 */
enemies: Array<string>,
/**
 * Whether the client only watches. It is then sent what the player of `seat` would be.
 */
spectator: boolean,
/**
 * The name of the player's character, if it plays one.
 */
character: string | null,
/**
 * Present if the room is an endless zone.
 */
zone: ZoneInfo | null,
/**
 * What the player should be told on arriving, such as gear that the content no longer has.
 */
notes: Array<string>, };

/**
 * The server's answer to one client message: accepted or refused.
 */
export type Answer = {
/**
 * The `seq` of the message that this answers.
 */
seq: number,
/**
 * The name of the refusal, such as `out_of_range`. Absent if the message was accepted.
 */
refusal?: string,
/**
 * A description of the refusal, to show to the player.
 */
message?: string, };

/**
 * The changes that one player can see since the previous frame. A field that is left out is
 * empty, or has not changed.
 */
export type Update = {
/**
 * The world time of the fight, in milliseconds.
 */
ms: number,
/**
 * Whether this frame is a full snapshot. If so, the client must first discard all its
 * units and zones.
 */
reset?: boolean,
/**
 * The answers to the client's messages, in the order that those were sent.
 */
answers?: Array<Answer>,
/**
 * The events since the previous frame.
 */
events?: Array<Happening>,
/**
 * A patch for each unit that changed or came into sight.
 */
units?: Array<[string, UnitPatch]>,
/**
 * The units that despawned or went out of sight.
 */
gone?: Array<string>,
/**
 * Every ground area in sight, if that list has changed.
 */
zones?: Array<Zone> | null,
/**
 * Every door that is open, if that list has changed. After a `reset` it is empty.
 */
open_doors?: Array<string> | null,
/**
 * The private state of the player's unit, if it has changed.
 */
own?: Own | null,
/**
 * The state of the room and its seats, if it has changed.
 */
room?: Listing | null,
/**
 * The game's own messages to this player.
 */
messages?: Array<Message>,
/**
 * The unit's abilities, if its level, gear, talents or abilities have changed.
 */
loadout?: Array<LoadoutAbility> | null,
/**
 * The level, gear and experience of the player's unit, if they have changed.
 */
sheet?: Sheet | null,
/**
 * In a zone, the player's party and invitations, if they have changed.
 */
party?: Party | null,
/**
 * The lines that a `show_gambits` asked for.
 */
gambits?: Array<string> | null, };

/**
 * The private state of a player's unit.
 */
export type Own = {
/**
 * The unit's movement speed in metres per second, or 0 while it cannot walk.
 */
speed: number,
/**
 * The point that the unit is walking to.
 */
destination: [number, number] | null,
/**
 * Whether the unit's auto-attack is on.
 */
attacking: boolean,
/**
 * The ability in the unit's spell queue.
 */
queued: string | null,
/**
 * When the global cooldown ends, if it is running.
 */
global_ms: number | null,
/**
 * Each ability that is on cooldown, with the world time at which it will be ready.
 */
cooldowns: Array<[string, number]>, };

/**
 * A room, as its players and the lobby see it.
 */
export type Listing = {
/**
 * The room's name.
 */
name: string,
/**
 * The name of the room's encounter.
 */
encounter: string,
/**
 * The number of fights that the room has started, which is 0 before the first.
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
 * The room's seats. A zone has none.
 */
seats: Array<SeatListing>,
/**
 * Whether characters cannot be saved at the moment.
 */
storage_down: boolean,
/**
 * During a countdown, the milliseconds that were left of it when this listing was made.
 */
starts_in_ms: number | null, };

/**
 * A seat: a hero that a player can control.
 */
export type SeatListing = {
/**
 * The hero's unit name.
 */
unit: string,
/**
 * The hero's team.
 */
team: string,
/**
 * The hero's role, such as `tank`.
 */
role: string | null,
/**
 * The name of the player in the seat. If there is none, the AI plays the hero.
 */
player: string | null,
/**
 * Whether that player is disconnected. The seat stays reserved, and the AI plays the hero.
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
 * The encounter's name.
 */
name: string,
/**
 * A one-line description of the encounter.
 */
about: string,
/**
 * The encounter's seats, with no players in them.
 */
seats: Array<SeatListing>, };

/**
 * The answer to `GET /rooms`.
 */
export type Directory = {
/**
 * The protocol version that the server uses.
 */
protocol: number,
/**
 * The encounters that a new room can play.
 */
encounters: Array<Offer>,
/**
 * The open rooms, sorted by name. A long list is truncated.
 */
rooms: Array<Listing>,
/**
 * The endless zones. Their seats are the classes that a new character can have.
 */
zones: Array<Offer>,
/**
 * The only room that the request's token is for, if it names one. No other is then listed.
 */
assigned_room: string | null, };

/**
 * One item of the answer to `GET /characters`.
 */
export type CharacterListing = {
/**
 * The character's name.
 */
name: string,
/**
 * Its kind of unit.
 */
kind: string,
/**
 * Its level.
 */
level: number,
/**
 * The zone that it is in, which is the room to join.
 */
zone: string, };

/**
 * One of the game's own messages, in either direction.
 */
export type Message = {
/**
 * What kind of message it is, such as `chat`.
 */
name: string,
/**
 * Whatever the game puts in it.
 */
data: any, };

/**
 * What a client needs to know of the endless zone that it is in.
 */
export type ZoneInfo = {
/**
 * Where characters arrive, and return to after death.
 */
spawn: [number, number],
/**
 * The most players in a party.
 */
party_size: number,
/**
 * Each exit: (where it leads, its middle, its radius).
 */
exits: Array<[string, [number, number], number]>, };

/**
 * One of a unit's abilities, with the numbers that its level, gear, talents and auras give.
 */
export type LoadoutAbility = {
/**
 * The ability's name.
 */
name: string,
/**
 * What it does, in English sentences.
 */
description: string,
/**
 * What a cast takes of each resource.
 */
cost: Record<string, number>,
/**
 * The minimum range, in metres.
 */
min_range: number,
/**
 * The maximum range, in metres.
 */
range: number,
/**
 * The cast time, which is 0 for an instant.
 */
cast_ms: number,
/**
 * The length of the channel, which is 0 if there is none.
 */
channel_ms: number,
/**
 * The length of the cooldown.
 */
cooldown_ms: number,
/**
 * The most charges that it can have.
 */
max_charges: number, };

/**
 * A unit's character sheet.
 */
export type Sheet = {
/**
 * Its name, which replaces the welcome's `seat`. It changes when a spectator follows another, for example.
 */
unit: string,
/**
 * Its level.
 */
level: number,
/**
 * How far it is towards its next level, from 0 to 1, in a zone where kills give levels.
 */
experience: number | null,
/**
 * The names of the items that it wears.
 */
equipment: Array<string>,
/**
 * Its talents, once for each rank.
 */
talents: Array<string>,
/**
 * If it lies dead in a zone, the world time at which it returns.
 */
revives_ms: number | null, };

/**
 * A player's party in a zone. A player who is alone is a party of one.
 */
export type Party = {
/**
 * The members' units. The first is the leader.
 */
members: Array<string>,
/**
 * The units of the players whose invitations wait for an answer.
 */
invitations: Array<string>, };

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
      lines: Array<string> }
  /** Stops walking and turns on the spot. The unit's next attack, cast or step turns it again. */
  | { do: "face",
      /** The direction to look in. */
      facing: number | [number, number] };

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
  | { change: "despawn" }
  /** Takes the unit out of the world, with its pets and other summons. */
  | { change: "log_out" }
  /** Deals damage of a school to the unit. Resistance, shields and threat all count. */
  | { change: "school_damage", with: [number, string, string | null] }
  /** Switches any unit's AI off, so that it does only what it is commanded to, or on again. */
  | { change: "brain", with: boolean }
  /** Moves the unit and its summons to another team. It takes that team's faction, if it has one. */
  | { change: "join_team", with: string }
  /** Gives the unit another name. */
  | { change: "rename", with: string }
  /** Sets the unit's level. */
  | { change: "level", with: number }
  /** Sets one of the unit's statistics or attributes, as it is before any modifier. */
  | { change: "stat", with: [string, number | null] }
  /** Sets the unit's maximum of a resource, which it need not have had. */
  | { change: "max_resource", with: [string, number | null] }
  /** Equips an item, in place of any that has the same `slot`. */
  | { change: "equip", with: [string, Array<string> | null, Record<string, number> | Array<[string, number]> | null, Record<string, number> | Array<[string, number]> | null] }
  /** Takes off one item. */
  | { change: "unequip", with: string }
  /** Takes one rank of a talent. */
  | { change: "talent", with: string }
  /** Drops one rank of a talent. */
  | { change: "drop_talent", with: string }
  /** Teaches the unit an ability. */
  | { change: "learn", with: string }
  /** Takes away an ability of the unit's kind, or one that it has learnt. */
  | { change: "forget", with: string };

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
      facing?: number | [number, number] | null,
      /** Its level, if not its kind's. */
      unit_level?: number | null }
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
      relation: "friend" | "neutral" | "enemy" }
  /** Removes a team that the game added, once it has no units. */
  | { world: "remove_team",
      /** The team. */
      team: string }
  /** Gives a team another patrol route. */
  | { world: "set_route",
      /** The team. */
      team: string,
      /** The new waypoints. With none, the team stays where it is. */
      route?: Array<Spot> | null }
  /** Opens or closes a door. */
  | { world: "door",
      /** The door. */
      name: string,
      /** Whether it is to be open. */
      open: boolean }
  /** Adds abilities, auras, equipment or talents to the world's content. */
  | { world: "define",
      /** Their sections, as in a content file. Each name must be new. */
      toml: string }
  /** Adds an exported character with its summons, and returns it. */
  | { world: "import",
      /** The text that its export gave. */
      character: string,
      /** The team that it joins. */
      team: string,
      /** Where it stands. */
      at: Spot,
      /** The direction that it looks in, if not east. */
      facing?: number | [number, number] | null,
      /** Its name, if not the one that it was exported with. */
      name?: string | null };

/** An event. Later versions may add kinds. */
export type Happening =
  /** A unit entered the world. */
  | { ms: number, event: "spawned", unit: string, kind: string, owner: string | null, point: [number, number, number], dead: boolean }
  /** A unit was removed from the world. It stays readable for one more step. */
  | { ms: number, event: "despawned", unit: string }
  /** A unit died. */
  | { ms: number, event: "died", unit: string, source: string, by: string, killer: string | null }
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
  /** A tower landed on fewer units than it needs, and so its `unmet` effects follow. */
  | { ms: number, event: "unmet", source: string, ability: string, missing: number, point: [number, number, number] }
  /** A unit was thrown or marched over an edge or into a pit. Its death follows. */
  | { ms: number, event: "fell", unit: string, by: string }
  /** An ability missed. */
  | { ms: number, event: "missed", source: string, target: string, by: string }
  /** A unit was immune to damage, crowd control, a knockback or a taunt, or already had a stronger copy of an aura. */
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
  | { ms: number, event: "ended", outcome: string }
  /** A unit had a part in a death. One of these for each such unit follows `died`. */
  | { ms: number, event: "credited", unit: string, to: string, first: boolean, damage: number, healing: number }
  /** A melee blow was parried, and had no effect. */
  | { ms: number, event: "parried", source: string, target: string, by: string }
  /** A melee blow was blocked. Its `damage` event follows. */
  | { ms: number, event: "blocked", source: string, target: string, by: string, amount: number }
  /** The game changed a unit's level, statistics, equipment, talents or abilities. */
  | { ms: number, event: "loadout_changed", unit: string }
  /** The game gave a unit another name. */
  | { ms: number, event: "renamed", unit: string }
  /** A unit moved to another team: the game moved it, or a charm began or ended. */
  | { ms: number, event: "changed_team", unit: string, charmer: string | null }
  /** A door opened or closed. */
  | { ms: number, event: "door", door: string, open: boolean };
