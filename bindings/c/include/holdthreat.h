// The holdthreat combat engine. Generated from bindings/c/src: do not edit.
//
// - A function that can fail returns an HtStatus. After a failure, ht_error_message() says why.
// - Results are written through pointer arguments, which are usually named `out`.
// - Strings are null-terminated UTF-8. A string argument is read only during the call. A string that comes
//   from a world is valid until that world is freed. Never free a string that the library returns.
// - Passing a null pointer or handle is an error, unless a comment allows it. Never use a freed handle.
// - A handle may move between threads, but only one thread may use it at a time. HtContent is the
//   exception: threads can share it.
// - A function that lists things writes up to `room` elements to `out`, and sets `count` to the total, which
//   may be more than `room`. To get only the total, pass a null `out` and a `room` of 0.
// - Distances are in metres. The ground is the x-y plane, and z is up.
// - Times are in milliseconds, unless the parameter is named `seconds`. A "world time" counts from the
//   creation of the world, as ht_now() does.
// - Commands, such as ht_cast() and ht_move(), are checked by the combat rules, so they are safe to accept
//   from a player. Direct changes, such as ht_set_health() and ht_damage(), skip those checks, and are not.

#ifndef HOLDTHREAT_H
#define HOLDTHREAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A flag for `ht_world_new`: the game moves the units, and the engine only says where they want to
// go. See `ht_walks` and `ht_set_position`.
#define HT_HOSTED 1

// A flag for `ht_world_new`: the world starts with no units. The content's teams exist, but have
// no members.
#define HT_EMPTY 2

// The result of a call. Later releases may add codes, and all but `HT_STATUS_OK` are failures.
typedef enum HtStatus {
  // The call succeeded.
  HT_STATUS_OK = 0,
  // An argument is invalid, such as a null pointer, a string that is not UTF-8, or a number that
  // is out of range.
  HT_STATUS_BAD_ARGUMENT = 1,
  // The content has nothing with the given name.
  HT_STATUS_UNKNOWN_NAME = 2,
  // The unit is not, or no longer, in the world.
  HT_STATUS_UNKNOWN_UNIT = 3,
  // The call is not allowed now. If a combat rule refused it, `ht_error_refusal` names the rule.
  HT_STATUS_REFUSED = 4,
  // The content has errors.
  HT_STATUS_BAD_CONTENT = 5,
  // The data is damaged, comes from a newer release, or is not a save or a character.
  HT_STATUS_BAD_SAVE = 6,
  // A level callback called back into the world that invoked it, which is not allowed.
  HT_STATUS_BUSY = 7,
  // The library hit an internal error. The only thing left to do with the handle is to free it.
  HT_STATUS_PANIC = 8,
} HtStatus;

// A standing order for a companion (an AI-controlled party member or a pet). See `ht_order`.
typedef enum HtOrder {
  // Stay with whoever gave the order, and fight when the team does.
  HT_ORDER_FOLLOW = 0,
  // Hold position and fight from there, moving only to dodge.
  HT_ORDER_HOLD = 1,
  // Follow and heal, but attack nobody.
  HT_ORDER_PASSIVE = 2,
  // Attack the given foe until it dies.
  HT_ORDER_FOCUS = 3,
  // Get the given foe's aggro, and bring it back to the party.
  HT_ORDER_PULL = 4,
} HtOrder;

// The relation between two factions, for `ht_set_relation`.
typedef enum HtRelation {
  // They cannot harm each other.
  HT_RELATION_FRIEND = 0,
  // They fight only if provoked.
  HT_RELATION_NEUTRAL = 1,
  // They are in conflict.
  HT_RELATION_ENEMY = 2,
} HtRelation;

// An attacker's priority tier as a target, listed from highest to lowest. A higher tier beats any
// amount of threat.
typedef enum HtStanding {
  // An ordinary target.
  HT_STANDING_ONLINE = 0,
  // Ranked below those in reach, because the monster cannot get to it.
  HT_STANDING_OUT_OF_REACH = 1,
  // Ranked below those out of reach too, as for a bystander.
  HT_STANDING_LAST = 2,
  // A last resort, because it is immune or under crowd control that damage would break.
  HT_STANDING_SUPPRESSED = 3,
  // Never chosen, because it cannot be seen or attacked.
  HT_STANDING_OFFLINE = 4,
} HtStanding;

// The opaque data behind an `HtContent` handle.
typedef struct HtContentData HtContentData;

// The opaque data behind an `HtTable` handle.
typedef struct HtTableData HtTableData;

// The opaque data behind an `HtWorld` handle.
typedef struct HtWorldData HtWorldData;

// A buffer that the library has allocated. Free it with `ht_bytes_free`.
typedef struct HtBytes {
  // A pointer to the first byte.
  uint8_t *data;
  // The number of bytes.
  size_t length;
} HtBytes;

// A handle to a world: the simulation of one fight, or of one region of an open world.
typedef struct HtWorldData *HtWorld;

// A string argument: null-terminated UTF-8, which the library reads only during the call.
typedef const char *HtText;

// The id of a unit in a world. 0 means no unit. A world never reuses an id.
typedef uint64_t HtUnit;

// A position in the world, in metres.
typedef struct HtPoint {
  // The distance east of the origin.
  float x;
  // The distance north of the origin.
  float y;
  // The height.
  float z;
} HtPoint;

// A handle to loaded game data: abilities, auras, units, teams and rules. Many worlds can share
// it, and each keeps its own reference, so the handle can be freed before they are.
typedef struct HtContentData *HtContent;

// A callback for `ht_content_load`. It returns the bytes of the file at `path` and sets `length`, or
// returns null if there is no such file. The bytes must stay valid until its next call, or until the load ends.
typedef const uint8_t *(*HtReadFile)(void *user, const char *path, size_t *length);

// One field of an event. Its value is in the member that matches its type, and the other members
// are zero.
typedef struct HtField {
  // The name of the field, such as `overkill`.
  const char *name;
  // The value if it is a string, such as an ability's name. Otherwise null.
  const char *text;
  // The value if it is a unit.
  HtUnit unit;
  // The value if it is a number or a time. A boolean is 1 or 0.
  double number;
  // The value if it is a position.
  struct HtPoint point;
} HtField;

// A combat event. docs/events.md lists the events and their fields. Its strings are valid until
// the world is freed, and its `fields` array until the next `ht_poll`.
typedef struct HtEvent {
  // The world time of the event, in milliseconds.
  int64_t ms;
  // The type of the event, such as `damage`. Later releases may add types.
  const char *name;
  // The event's `unit` or `source` field, or 0 if it has neither.
  HtUnit unit;
  // The event's `target` field, or 0 if it has none.
  HtUnit target;
  // The event's `amount` field, or 0 if it has none.
  double amount;
  // The event's position, or all zeros if it has none.
  struct HtPoint point;
  // An array of all the event's fields. An optional field with no value is left out.
  const struct HtField *fields;
  // The length of `fields`.
  size_t field_count;
} HtEvent;

// Something that was dropped when a save was loaded, because the edited content no longer has it.
// Its strings are valid until the world is freed.
typedef struct HtDropped {
  // The sort of thing that was dropped, such as `aura`. `unit` means a whole unit.
  const char *what;
  // The name of the thing that was dropped.
  const char *name;
  // The unit that had it, or 0.
  HtUnit unit;
} HtDropped;

// A handle to one monster's threat (aggro) table. It needs no world. Attackers are identified by
// the game's own ids, which can be any numbers, including 0.
typedef struct HtTableData *HtTable;

// One entry of a standalone threat table.
typedef struct HtEntry {
  // The attacker's id.
  uint64_t id;
  // The attacker's threat.
  double threat;
} HtEntry;

// A living attacker's current state, which the game passes to `ht_table_choose`.
typedef struct HtCandidate {
  // The attacker's id.
  uint64_t id;
  // The attacker's distance from the monster, in metres.
  float distance;
  // The attacker's health, as a fraction from 0 to 1.
  float health;
  // The attacker's mana or similar, as a fraction from 0 to 1. Pass 1 if it uses no resource.
  float resource;
  // The attacker's priority tier: an `HtStanding`.
  int32_t standing;
} HtCandidate;

// The result of `ht_table_choose`: whom the monster attacks, and why.
typedef struct HtDecision {
  // The target's id. It is meaningful only if `found` is true.
  uint64_t target;
  // Why this target was chosen or kept, as a stable name such as `overtaken`. The string is
  // static.
  const char *reason;
  // Whether there is a target.
  bool found;
  // Whether the target has changed since the previous choice.
  bool switched;
} HtDecision;

// The id of a team in a world. A team is a group of units, such as a party or a pack.
typedef uint32_t HtTeam;

// A snapshot of one unit, from `ht_unit`.
typedef struct HtUnitState {
  // The unit's kind: the name of its entry in the content's `[units]`.
  const char *kind;
  // The unit's party role: `tank`, `healer`, `melee` or `ranged`. Null if it has none.
  const char *role;
  // The unit's current health, which is 0 if it is dead.
  int64_t health;
  // The unit's maximum health.
  int64_t max_health;
  // The unit's current target, or 0.
  HtUnit target;
  // Why the unit's threat table chose or kept its target, as a stable name such as `overtaken`.
  // Null if the unit does not pick targets by threat and no taunt or fixate is forcing one.
  const char *reason;
  // The unit that summoned this one, or 0.
  HtUnit owner;
  // The name of the ability that the unit is casting or channelling, or null.
  const char *casting;
  // The world time at which the cast started, or 0 if there is no cast.
  int64_t cast_started_ms;
  // The world time at which the cast, including any channel, ends. 0 if there is no cast.
  int64_t cast_ends_ms;
  // The time left on the unit's global cooldown (GCD), or 0 if it is not running.
  int64_t global_cooldown_ms;
  // The unit's position.
  struct HtPoint position;
  // The direction that the unit faces, in degrees anticlockwise from east.
  float degrees;
  // The unit's movement speed in metres per second, or 0 while it is dead or crowd control stops
  // it from walking freely.
  float speed;
  // The unit's team.
  HtTeam team;
  // Whether the unit is in combat, either attacking or being attacked.
  bool in_combat;
} HtUnitState;

// What a unit should do about a coming boss mechanic, from `ht_callout`.
typedef struct HtCallout {
  // What to do, such as `stack` or `look_away`. Null if nothing is asked of the unit.
  const char *advice;
  // The callout in words, such as "Stack on Cleric". It is valid until the next `ht_callout`.
  const char *text;
  // The name of the ability or the aura that is coming.
  const char *by;
  // The unit to stack on or to get away from, or 0.
  HtUnit with;
  // The world time at which the mechanic hits.
  int64_t lands_ms;
  // The safe place to stand. It is meaningful only if `has_spot` is true.
  struct HtPoint spot;
  // Whether it matters where the unit stands.
  bool has_spot;
} HtCallout;

// A unit's request to move, which the game carries out in a world created with `HT_HOSTED`.
typedef struct HtWalk {
  // The unit that wants to move.
  HtUnit unit;
  // The point to walk towards. After `ht_set_level` this is the final goal, and the game finds
  // the path. In the content's arena it is the next corner of the path.
  struct HtPoint to;
  // The speed to walk at, in metres per second.
  float speed;
} HtWalk;

// One entry of a unit's threat table: another unit that it is hostile to.
typedef struct HtOpponent {
  // The opponent's id.
  HtUnit unit;
  // The opponent's threat.
  double threat;
  // The opponent's threat as a fraction of what would pull aggro, for a threat meter. It is -1
  // unless the unit picks its targets by threat and has a target.
  double meter;
} HtOpponent;

// An aura (a buff or a debuff) that is active on a unit.
typedef struct HtAura {
  // The aura's name.
  const char *name;
  // The unit that most recently applied the aura.
  HtUnit source;
  // The world time at which the aura expires, or -1 if it has no duration.
  int64_t ends_ms;
  // The current number of stacks.
  uint32_t stacks;
} HtAura;

// An area effect on the ground: a telegraph, or an area that lingers.
typedef struct HtZone {
  // The name of the ability that created the area.
  const char *ability;
  // The area's shape: `circle`, `ring`, `cone`, `line`, `rectangle`, `cross` or `arc`.
  const char *shape;
  // The unit that cast the ability.
  HtUnit source;
  // The world time of the area's first hit.
  int64_t lands_ms;
  // The world time of the area's last hit.
  int64_t ends_ms;
  // The centre of a circle or a ring, or the point where a cone or a line starts.
  struct HtPoint origin;
  // The direction of a cone or a line, in degrees anticlockwise from east.
  float degrees;
  // The outer radius of a round shape, or the length of a straight one.
  float reach;
  // The inner radius of a ring, the full angle of a cone or an arc in degrees, or the width of a
  // straight shape. 0 for a circle.
  float breadth;
} HtZone;

// A callback for `ht_set_level`, which answers a line-of-sight or reachability query between two
// points. It must return normally: it must not throw an exception or call `longjmp`.
typedef bool (*HtQuestion)(void *user, const struct HtPoint *from, const struct HtPoint *to);

// Like `HtQuestion`, but told of the unit whose decision, command or effect is being worked out. `asker` is
// 0 if there is none, and need not be at `from`.
typedef bool (*HtUnitQuestion)(void *user, HtUnit asker, const struct HtPoint *from, const struct HtPoint *to);

// A callback that answers with a point. It writes that to `answer` and returns true, or returns false if it has none.
typedef bool (*HtPointQuestion)(void *user,
                                HtUnit asker,
                                const struct HtPoint *from,
                                const struct HtPoint *to,
                                struct HtPoint *answer);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Frees a buffer, such as a save or a recording.
// `bytes` must be exactly as the library returned it, or have a null `data`.
void ht_bytes_free(struct HtBytes bytes);

// Runs any operation in docs/operations.md, given as JSON:
// `{"call": "damage", "unit": "ogre", "amount": 50}`. Units and teams are given by id or by name.
// `created` may be null; it receives the id of the unit or team that the call added, or else 0.
// Operations can bypass the combat rules, so never pass text from a player.
enum HtStatus ht_call(HtWorld world, HtText json, uint64_t *created);

// Answers any question in docs/operations.md, given as JSON:
// `{"ask": "tooltip", "unit": "mage", "ability": "fireball"}`. It changes nothing. `answer` receives
// JSON, which is valid until the next `ht_ask` on this world, or until the world is freed.
enum HtStatus ht_ask(HtWorld world, HtText json, const char **answer);

// Reports where the game's own movement has taken a unit. A cast that cannot be made on the move
// stops once the unit is half a metre from where the cast began.
enum HtStatus ht_set_position(HtWorld world, HtUnit unit, struct HtPoint at);

// Turns a unit to face `degrees` anticlockwise from east.
enum HtStatus ht_set_facing(HtWorld world, HtUnit unit, float degrees);

// Moves a unit instantly, and cancels any move that it has under way.
enum HtStatus ht_teleport(HtWorld world, HtUnit unit, struct HtPoint to);

// Sets a unit's health. Setting it to 0 kills the unit.
enum HtStatus ht_set_health(HtWorld world, HtUnit unit, int64_t health);

// Sets the current amount of one of a unit's resources, such as mana.
enum HtStatus ht_set_resource(HtWorld world, HtUnit unit, HtText resource, int64_t amount);

// Overrides a variable for one unit. A null `value` goes back to the world's value.
enum HtStatus ht_set_unit_variable(HtWorld world, HtUnit unit, HtText name, const double *value);

// Deals physical damage to a unit. `from` is the attacker, or 0 for none. Armour, absorb shields
// and threat apply as usual.
enum HtStatus ht_damage(HtWorld world, HtUnit unit, int64_t amount, HtUnit from);

// Heals a unit. `from` is the healer, or 0 for none.
enum HtStatus ht_heal(HtWorld world, HtUnit unit, int64_t amount, HtUnit from);

// Applies one stack of an aura (a buff or a debuff) to a unit. `from` is the caster, or 0 to make
// the unit itself the caster.
enum HtStatus ht_apply_aura(HtWorld world, HtUnit unit, HtText aura, HtUnit from);

// Removes an aura from a unit.
enum HtStatus ht_remove_aura(HtWorld world, HtUnit unit, HtText aura);

// Sets the threat of `attacker` on the threat table of `unit`.
enum HtStatus ht_set_threat(HtWorld world, HtUnit unit, HtUnit attacker, double points);

// With `played` true, hands a hero (a party member) to a player, who must then send its commands.
// With false, hands it back to the AI, unless the content defines it as a `player`.
enum HtStatus ht_set_played(HtWorld world, HtUnit unit, bool played);

// Resurrects a unit with full health. It is refused for a summon or a living unit.
enum HtStatus ht_revive(HtWorld world, HtUnit unit);

// Removes a unit from the world.
enum HtStatus ht_despawn(HtWorld world, HtUnit unit);

// Casts an ability now, or queues it until the current cast or global cooldown ends. With a
// `target` of 0, the caster's current target is used if it is valid for the ability, and a heal
// falls back to the caster.
enum HtStatus ht_cast(HtWorld world, HtUnit unit, HtText ability, HtUnit target);

// Like `ht_cast`, but aims a ground-targeted ability at the point `at`.
enum HtStatus ht_cast_at(HtWorld world, HtUnit unit, HtText ability, struct HtPoint at);

// Cancels a unit's current cast, and clears its spell queue.
enum HtStatus ht_cancel(HtWorld world, HtUnit unit);

// Asks a unit to walk to a point. With `HT_HOSTED`, the game must carry out the move: see
// `ht_walks`.
enum HtStatus ht_move(HtWorld world, HtUnit unit, struct HtPoint to);

// Stops a unit's walk.
enum HtStatus ht_stop(HtWorld world, HtUnit unit);

// Selects a unit's target. A `target` of 0 clears it.
enum HtStatus ht_target(HtWorld world, HtUnit unit, HtUnit target);

// Turns a unit's auto-attacks on its target on or off.
enum HtStatus ht_auto_attack(HtWorld world, HtUnit unit, bool on);

// Makes `unit` give an order to `companion`: an AI-controlled party member, or the unit's own pet.
// `order` is an `HtOrder`. `foe` is the target of a focus or a pull, and is otherwise ignored.
enum HtStatus ht_order(HtWorld world, HtUnit unit, HtUnit companion, int32_t order, HtUnit foe);

// Makes `unit` replace the gambits (the AI priority list) of `companion`. `lines` holds one gambit
// on each line.
enum HtStatus ht_set_gambits(HtWorld world, HtUnit unit, HtUnit companion, HtText lines);

// Loads a content file and the files that it includes, or a bundled encounter by name. Free the
// result with `ht_content_free`.
enum HtStatus ht_content_open(HtText path, HtContent *out);

// Loads content from TOML text in memory. The text can include only bundled files: see
// `ht_content_load`. `name` is the file name to show in error messages. Free the result with `ht_content_free`.
// `bytes` must point to `length` bytes.
enum HtStatus ht_content_parse(HtText name,
                               const uint8_t *bytes,
                               size_t length,
                               HtContent *out);

// Loads content from the game's own assets, and touches no disk. `read` is asked for `path`, and then for each
// file, spreadsheet and map that is included, by a path with forward slashes.
// Free the result with `ht_content_free`.
// What `read` returns must point to `length` bytes.
enum HtStatus ht_content_load(HtText path,
                              HtReadFile read,
                              void *user,
                              HtContent *out);

// Makes a copy of `content` with variants and settings applied, as `--variant` and `--set` do. Each text has one
// on a line, or is null. A setting is `PATH=VALUE`. Free the result with `ht_content_free`.
enum HtStatus ht_content_with(HtContent content,
                              HtText variants,
                              HtText settings,
                              HtContent *out);

// Describes content as JSON: the answer to the question `content` of `ht_ask`, with its `variants`, `files`
// and `warnings`. Free the bytes with `ht_bytes_free`.
enum HtStatus ht_content_describe(HtContent content, struct HtBytes *out);

// Frees a content handle. Worlds that were created from it remain valid. Null is ignored.
void ht_content_free(HtContent content);

// Returns the name of the bundled encounter at index `place`, counting from 0, or null if there
// are no more. The string is static.
const char *ht_bundled(size_t place);

// Writes the next event of the last `ht_step` or `ht_advance` to `out`. Returns false if no event
// is left, or if the call fails, as it does for a null argument.
bool ht_poll(HtWorld world, struct HtEvent *out);

// Copies the `fields` of the event that `ht_poll` last gave, for a language that cannot follow a pointer.
// `out` must have space for `room` elements.
enum HtStatus ht_event_fields(HtWorld world, struct HtField *out, size_t room, size_t *count);

// Starts recording every call that changes the world, the answers of the level callbacks, and the
// reasons for the AI's decisions. Call it before time first advances. The recording is kept in
// memory, and is not part of a clone or a save of the world.
enum HtStatus ht_start_recording(HtWorld world, HtText title);

// Ends the recording at the last complete step, and writes the contents of its file to `out`. The
// commands `holdthreat watch`, `why` and `verify` read that file. Free the bytes with
// `ht_bytes_free`.
enum HtStatus ht_finish_recording(HtWorld world, struct HtBytes *out);

// Serializes the whole world and its content, for `ht_world_load`. Events that are waiting for
// `ht_poll` are not saved. Free the result with `ht_bytes_free`.
enum HtStatus ht_world_save(HtWorld world, struct HtBytes *out);

// Creates a world from a save. With a null `content`, the world uses the content stored in the
// save. Otherwise the save is migrated to `content`, matching everything by name, and `ht_dropped`
// lists what no longer exists. Callbacks are not saved, so call `ht_set_level` again.
// `bytes` must point to `length` bytes.
enum HtStatus ht_world_load(const uint8_t *bytes, size_t length, HtContent content, HtWorld *out);

// Moves a running world onto edited content. Units keep their ids, and `ht_dropped` lists what no
// longer exists. It is refused while the world is being recorded.
enum HtStatus ht_world_reload(HtWorld world, HtContent content);

// Lists what `ht_world_load` or `ht_world_reload` dropped from this world because the new content no longer has it.
// `out` must have space for `room` elements.
enum HtStatus ht_dropped(HtWorld world,
                         struct HtDropped *out,
                         size_t room,
                         size_t *count);

// Copies a world and its level callbacks, for rollback. Given the same calls, the copy continues
// exactly as the original does. Events that are waiting for `ht_poll` are not copied. Free the
// copy with `ht_world_free`.
enum HtStatus ht_world_clone(HtWorld world, HtWorld *out);

// Hashes the world's whole state, to detect desyncs. The hash is the same on every platform.
// Compare only hashes from the same release.
enum HtStatus ht_state_hash(HtWorld world, uint64_t *out);

// Frees a world, and every string that it has returned. It does nothing if `world` is null, or if
// it is called from one of that world's own callbacks.
void ht_world_free(HtWorld world);

// Returns the error message of the last call that failed on this thread. The string is valid until
// the next failure on this thread.
const char *ht_error_message(void);

// Returns the refusal code of the last call that failed on this thread: a stable name such as
// `out_of_range`, or an empty string if the failure has no such code. The string is valid until
// the next failure on this thread.
const char *ht_error_refusal(void);

// Creates an empty threat table. `model` is `classic`, `aggro_points` or `weighted`, which
// docs/threat.md describes. Free the table with `ht_table_free`.
enum HtStatus ht_table_new(HtText model, HtTable *out);

// Frees a table. Null is ignored.
void ht_table_free(HtTable table);

// Changes one of a table's rules: `ht_table_set(table, "switch.melee_margin", "1.2")`. `rule` is
// the path of a field in the Rust struct `Rules`. `value` is the text of a number, `true`,
// `false`, `null` or the name of an option.
enum HtStatus ht_table_set(HtTable table, HtText rule, HtText value);

// Records that attacker `id` hit the monster for `amount`. `multiplier` is the attacker's threat
// multiplier, such as 2.5 for a tank.
enum HtStatus ht_table_damage(HtTable table, uint64_t id, double amount, double multiplier);

// Records that healer `id` healed one of the monster's opponents. Leave overhealing out of
// `amount`. Call this on the table of each monster in the fight, and pass their number as
// `enemies`, so that the rules can split the threat among them.
enum HtStatus ht_table_healing(HtTable table,
                               uint64_t id,
                               double amount,
                               double multiplier,
                               uint32_t enemies);

// Adds threat to an attacker, with no multipliers. A negative amount removes threat, down to 0.
enum HtStatus ht_table_add(HtTable table, uint64_t id, double points);

// Multiplies an attacker's threat by `factor`, if the attacker is on the table.
enum HtStatus ht_table_scale(HtTable table, uint64_t id, double factor);

// Taunts the monster: raises the threat of `id` to the top, and forces the monster to target it
// for `seconds`.
enum HtStatus ht_table_taunt(HtTable table, uint64_t id, double seconds);

// Forces the monster to target `id` for `seconds`, overriding any taunt. No threat changes.
enum HtStatus ht_table_fixate(HtTable table, uint64_t id, double seconds);

// Makes an attacker rank last as a target for `seconds`. It keeps its threat.
enum HtStatus ht_table_detaunt(HtTable table, uint64_t id, double seconds);

// Removes an attacker from the table, along with its timed effects, such as a taunt.
enum HtStatus ht_table_remove(HtTable table, uint64_t id);

// Removes every attacker from the table.
enum HtStatus ht_table_clear(HtTable table);

// Advances the table's clock by `seconds`: threat decays, and timed effects such as taunts end.
enum HtStatus ht_table_tick(HtTable table, double seconds);

// Lists the attackers and their threat, in the order in which they joined the table.
// `out` must have space for `room` elements.
enum HtStatus ht_table_entries(HtTable table, struct HtEntry *out, size_t room, size_t *count);

// Writes the table's `rules`, `target`, `is_forced` and `clock` as JSON, with the `entries` and all that
// each has done. Free the bytes with `ht_bytes_free`.
enum HtStatus ht_table_describe(HtTable table, struct HtBytes *out);

// Gets the threat of `id` as a fraction of what would pull aggro, for a threat meter, or -1 if the
// monster has no target among `candidates`.
// `candidates` must point to `count` elements.
enum HtStatus ht_table_meter(HtTable table,
                             uint64_t id,
                             const struct HtCandidate *candidates,
                             size_t count,
                             double *out);

// Chooses the monster's target, and remembers it for the next choice. An attacker that is missing
// from `candidates` counts as dead. `roll` is a random number from 0 to 1: if it is below the rule
// `choice.variety`, the runner-up may be chosen. Pass 1 for no randomness.
// `candidates` must point to `count` elements.
enum HtStatus ht_table_choose(HtTable table,
                              const struct HtCandidate *candidates,
                              size_t count,
                              double roll,
                              struct HtDecision *out);

// Gets the world time: the milliseconds simulated since the world was created.
enum HtStatus ht_now(HtWorld world, int64_t *ms);

// Gets how the fight ended: `win`, `wipe` or `timeout`, or null while it is undecided.
enum HtStatus ht_outcome(HtWorld world, const char **out);

// Finds a unit by its name in the content. A unit that was spawned later is named by its kind and
// a number, such as `archer#2`. This searches every unit, so keep the id instead of calling it
// each frame.
enum HtStatus ht_find_unit(HtWorld world, HtText name, HtUnit *out);

// Gets the current state of a unit, alive or dead.
enum HtStatus ht_unit(HtWorld world, HtUnit unit, struct HtUnitState *out);

// Gets what the team's plan asks of a unit next, to show to its player.
enum HtStatus ht_callout(HtWorld world, HtUnit unit, struct HtCallout *out);

// Gets the current amount of one of a unit's resources in `amount`, and its maximum in `most`.
// Both are 0 if the unit does not have that resource.
enum HtStatus ht_resource(HtWorld world, HtUnit unit, HtText resource, int64_t *amount, int64_t *most);

// Gets the time left until a unit has a charge of an ability, or 0 if it has one now.
enum HtStatus ht_cooldown(HtWorld world, HtUnit unit, HtText ability, int64_t *ms);

// Lists the id of every unit, alive or dead.
// `out` must have space for `room` elements.
enum HtStatus ht_units(HtWorld world, HtUnit *out, size_t room, size_t *count);

// Lists the units that may have changed in the last `ht_step` or `ht_advance`, in the calls that
// led up to it, or in any made since. Every other unit is exactly as it was, so a game that
// mirrors the world need only read these. Removed units are reported by `despawned` events.
// `out` must have space for `room` elements.
enum HtStatus ht_changed_units(HtWorld world, HtUnit *out, size_t room, size_t *count);

// Lists the move request of every unit that wants to walk. A unit that is not listed should stand
// still.
// `out` must have space for `room` elements.
enum HtStatus ht_walks(HtWorld world, struct HtWalk *out, size_t room, size_t *count);

// Lists a unit's threat table: every unit that it is hostile to.
// `out` must have space for `room` elements.
enum HtStatus ht_opponents(HtWorld world, HtUnit unit, struct HtOpponent *out, size_t room, size_t *count);

// Lists the buffs and debuffs on a unit, oldest first.
// `out` must have space for `room` elements.
enum HtStatus ht_auras(HtWorld world, HtUnit unit, struct HtAura *out, size_t room, size_t *count);

// Lists the telegraphs and lingering areas on the ground.
// `out` must have space for `room` elements.
enum HtStatus ht_zones(HtWorld world, struct HtZone *out, size_t room, size_t *count);

// Creates a world from `content`. The same content, seed and calls always give the same fight.
// `flags` is 0, or a bitwise OR of `HT_HOSTED` and `HT_EMPTY`. Free the world with
// `ht_world_free`.
enum HtStatus ht_world_new(HtContent content, uint64_t seed, uint32_t flags, HtWorld *out);

// Makes the world query the game's own level instead of the content's arena. `sees` answers
// whether there is line of sight between two points, and `reaches` whether any path leads from one
// to the other. A null callback always answers true. `user` is passed to both callbacks, which
// must not call this world.
enum HtStatus ht_set_level(HtWorld world, HtQuestion sees, HtQuestion reaches, void *user);

// Like `ht_set_level`, but each callback is told which unit asks, and there are two more, which may be null.
// `next_waypoint` gives the first corner of the path from `from` to `to`, so that the AI knows how long a walk is.
// `nearest_walkable` gives the walkable point nearest to `to`, so that nobody is sent into a wall and the AI
// seeks cover behind yours.
enum HtStatus ht_set_level_with_paths(HtWorld world,
                                      HtUnitQuestion sees,
                                      HtUnitQuestion reaches,
                                      HtPointQuestion next_waypoint,
                                      HtPointQuestion nearest_walkable,
                                      void *user);

// Turns on or off the keeping of the AI's reasons, for the questions `why` and `explanations` of `ht_ask`. It costs
// time, and has no effect on the fight.
enum HtStatus ht_explain(HtWorld world,
                         bool on);

// Advances to the end of the current simulation step (tick). Read the events with `ht_poll` before
// time next advances, or they are lost.
enum HtStatus ht_step(HtWorld world);

// Advances by `ms` milliseconds, from 0 to an hour. The fight is the same however the time is
// split between calls, so a variable frame time is safe to pass. Read the events with `ht_poll`
// before time next advances, or they are lost.
enum HtStatus ht_advance(HtWorld world, int64_t ms);

// Adds a unit to `team`, standing at `at` and facing `degrees` anticlockwise from east, and writes
// its id to `out`. `kind` names an entry of `[units]` in the content.
enum HtStatus ht_spawn(HtWorld world,
                       HtText kind,
                       HtTeam team,
                       struct HtPoint at,
                       float degrees,
                       HtUnit *out);

// Looks up one of the content's teams by name.
enum HtStatus ht_find_team(HtWorld world, HtText name, HtTeam *out);

// Adds an empty team for `ht_spawn` to fill, and writes its id to `out`. `faction` may be null. If
// `waypoints` is above 0, the members patrol `route`.
// `route` must point to `waypoints` points, or may be null if that is 0.
enum HtStatus ht_add_team(HtWorld world,
                          HtText faction,
                          const struct HtPoint *route,
                          size_t waypoints,
                          HtTeam *out);

// Sets the world's value of one of the content's variables. It applies to every unit that has no
// override from `ht_set_unit_variable`.
enum HtStatus ht_set_variable(HtWorld world, HtText name, double value);

// Moves a team to a faction. A null `faction` takes it out of any faction.
enum HtStatus ht_set_faction(HtWorld world, HtTeam team, HtText faction);

// Makes two factions friends, neutral or enemies. `relation` is an `HtRelation`.
enum HtStatus ht_set_relation(HtWorld world, HtText one, HtText other, int32_t relation);

// Allies `team` with the team `with`, whose leader it then follows.
enum HtStatus ht_ally_with_team(HtWorld world, HtTeam team, HtTeam with);

// Allies `team` with the unit `with`, until that unit dies. A `with` of 0 ends the team's
// alliance, whether with a unit or with a team.
enum HtStatus ht_ally_with_unit(HtWorld world, HtTeam team, HtUnit with);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* HOLDTHREAT_H */
