// The holdthreat combat engine. Generated from bindings/c/src: do not edit.
//
// - A function that can fail returns an HtStatus, and ht_error_message() then says why.
// - Text is UTF-8 and ends in a zero. Text that is given is read only during the call.
// - A null pointer or handle is an error, unless a comment allows it. A freed handle must not be used.
// - A handle may move between threads, but serves one at a time. Content can be shared.
// - A function that lists things writes up to `room` of them, and sets `count` to how many there are.
// - Distances are metres on the plane of x and y, with z up. Times are milliseconds, unless named seconds.

#ifndef HOLDTHREAT_H
#define HOLDTHREAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// For `ht_world_new`: the game moves the units. See `ht_walks` and `ht_set_position`.
#define HT_HOSTED 1

// For `ht_world_new`: the world starts with nobody in it.
#define HT_EMPTY 2

// How a call went. Later releases may add codes, and all but `HT_STATUS_OK` are failures.
typedef enum HtStatus {
  // It worked.
  HT_STATUS_OK = 0,
  // A pointer is null, text is not UTF-8, or a number is out of range.
  HT_STATUS_BAD_ARGUMENT = 1,
  // The content has nothing of that name.
  HT_STATUS_UNKNOWN_NAME = 2,
  // The unit is not, or no longer, in the world.
  HT_STATUS_UNKNOWN_UNIT = 3,
  // The rules refuse it. `ht_error_refusal` names the rule.
  HT_STATUS_REFUSED = 4,
  // The content has errors.
  HT_STATUS_BAD_CONTENT = 5,
  // The save is damaged, newer, or no save.
  HT_STATUS_BAD_SAVE = 6,
  // A callback called the world that is waiting for its answer.
  HT_STATUS_BUSY = 7,
  // A fault in the library. The handle can now only be freed.
  HT_STATUS_PANIC = 8,
} HtStatus;

// What a companion is told to do.
typedef enum HtOrder {
  // Stay with whoever gave the order, and fight when the team does.
  HT_ORDER_FOLLOW = 0,
  // Stay put, except to dodge.
  HT_ORDER_HOLD = 1,
  // Follow and heal, but attack nobody.
  HT_ORDER_PASSIVE = 2,
  // Attack a foe until it dies.
  HT_ORDER_FOCUS = 3,
  // Anger a foe, and bring it back.
  HT_ORDER_PULL = 4,
} HtOrder;

// How two factions stand.
typedef enum HtRelation {
  // They cannot harm each other.
  HT_RELATION_FRIEND = 0,
  // They fight only if provoked.
  HT_RELATION_NEUTRAL = 1,
  // They are in conflict.
  HT_RELATION_ENEMY = 2,
} HtRelation;

// How fit an attacker is to be a target. A better standing beats any amount of threat.
typedef enum HtStanding {
  // An ordinary target.
  HT_STANDING_ONLINE = 0,
  // The monster cannot get to it.
  HT_STANDING_OUT_OF_REACH = 1,
  // A bystander.
  HT_STANDING_LAST = 2,
  // Immune, or under control that damage would break.
  HT_STANDING_SUPPRESSED = 3,
  // Unseen or unattackable: never chosen.
  HT_STANDING_OFFLINE = 4,
} HtStanding;

// What an `HtContent` points to.
typedef struct HtContentData HtContentData;

// What an `HtTable` points to.
typedef struct HtTableData HtTableData;

// What an `HtWorld` points to.
typedef struct HtWorldData HtWorldData;

// A fight, or a zone of a game.
typedef struct HtWorldData *HtWorld;

// A unit in a world. 0 is nobody. An id is never used again.
typedef uint64_t HtUnit;

// A place.
typedef struct HtPoint {
  // East.
  float x;
  // North.
  float y;
  // Up.
  float z;
} HtPoint;

// Text that is given to a call.
typedef const char *HtText;

// Abilities, units and rules. Worlds share it, and keep it for as long as they need it.
typedef struct HtContentData *HtContent;

// One field of an event. Its value is in the member that suits it, and the rest are zero.
typedef struct HtField {
  // Its name, such as `overkill`.
  const char *name;
  // A name or a word. Null for any other value.
  const char *text;
  // A unit.
  HtUnit unit;
  // An amount, a time, or 1 for yes.
  double number;
  // A place.
  struct HtPoint point;
} HtField;

// Something that happened. docs/events.md lists the events and their fields. Its text lasts as long
// as the world, and its `fields` until the next poll.
typedef struct HtEvent {
  // When.
  int64_t ms;
  // What, such as `damage`. Later releases may add events.
  const char *name;
  // Its field `unit` or `source`, or else 0.
  HtUnit unit;
  // Its field `target`, or else 0.
  HtUnit target;
  // Its field `amount`, or else 0.
  double amount;
  // Its place, if it has one.
  struct HtPoint point;
  // All its fields, but for those that are absent.
  const struct HtField *fields;
  // How many.
  size_t field_count;
} HtEvent;

// Bytes that belong to the library, until `ht_bytes_free`.
typedef struct HtBytes {
  // The first.
  uint8_t *data;
  // How many.
  size_t length;
} HtBytes;

// Something in a save that the content it was loaded into no longer has.
typedef struct HtDropped {
  // What sort of thing, such as `aura`. For `unit`, the whole unit is gone.
  const char *what;
  // Its name.
  const char *name;
  // The unit that had it, or 0.
  HtUnit unit;
} HtDropped;

// One monster's memory of who has angered it. It needs no world. Any number can be an id.
typedef struct HtTableData *HtTable;

// An attacker's threat.
typedef struct HtEntry {
  // Who.
  uint64_t id;
  // How much.
  double threat;
} HtEntry;

// A living attacker as the monster sees it now.
typedef struct HtCandidate {
  // Who.
  uint64_t id;
  // How far away.
  float distance;
  // Its share of health, from 0 to 1.
  float health;
  // Its share of mana or the like. 1 if it has none.
  float resource;
  // An `HtStanding`.
  int32_t standing;
} HtCandidate;

// Whom to attack, and why.
typedef struct HtDecision {
  // The target, if there is one.
  uint64_t target;
  // Why, as a fixed word such as `overtaken`. It lasts for ever.
  const char *reason;
  // Whether there is a target.
  bool found;
  // Whether it differs from the last choice.
  bool switched;
} HtDecision;

// A team in a world.
typedef uint32_t HtTeam;

// A unit as it is now.
typedef struct HtUnitState {
  // Its kind.
  const char *kind;
  // `tank`, `healer`, `melee`, `ranged`, or null.
  const char *role;
  // Its health. 0 for the dead.
  int64_t health;
  // The most that it can have.
  int64_t max_health;
  // Its target.
  HtUnit target;
  // Why its threat table chose that one, as a stable word such as `overtaken`. Null if no table has the say.
  const char *reason;
  // Whoever summoned it.
  HtUnit owner;
  // The ability that it is casting, or null.
  const char *casting;
  // When that began.
  int64_t cast_started_ms;
  // When it is free of it.
  int64_t cast_ends_ms;
  // The time until its global cooldown ends.
  int64_t global_cooldown_ms;
  // Where it is.
  struct HtPoint position;
  // Where it looks, anticlockwise from east.
  float degrees;
  // Metres a second, and 0 while it cannot walk where it likes.
  float speed;
  // Its team.
  HtTeam team;
  // Whether it is fighting or being fought.
  bool in_combat;
} HtUnitState;

// A unit's wish to walk.
typedef struct HtWalk {
  // Who.
  HtUnit unit;
  // Where to.
  struct HtPoint to;
  // Metres a second.
  float speed;
} HtWalk;

// An entry of a unit's threat table.
typedef struct HtOpponent {
  // Who.
  HtUnit unit;
  // Its threat.
  double threat;
  // That as a share of what would pull, or -1 if nothing would.
  double meter;
} HtOpponent;

// An aura on a unit.
typedef struct HtAura {
  // Its name.
  const char *name;
  // Who applied it last.
  HtUnit source;
  // When it runs out, or -1 for never.
  int64_t ends_ms;
  // Its stacks.
  uint32_t stacks;
} HtAura;

// A telegraph or a lingering area.
typedef struct HtZone {
  // Its ability.
  const char *ability;
  // `circle`, `ring`, `cone` or `line`.
  const char *shape;
  // Whose it is.
  HtUnit source;
  // When it first strikes.
  int64_t lands_ms;
  // When it last strikes.
  int64_t ends_ms;
  // Its centre, or where a cone or a line starts.
  struct HtPoint origin;
  // Where a cone or a line points, anticlockwise from east.
  float degrees;
  // Its radius, or a line's length.
  float reach;
  // The radius of a ring's hole, a cone's angle in degrees, or a line's width.
  float breadth;
} HtZone;

// Answers a question about two places. It must return, and so must not throw or jump.
typedef bool (*HtQuestion)(void *user, const struct HtPoint *from, const struct HtPoint *to);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Tells where the game's own movement has brought a unit.
enum HtStatus ht_set_position(HtWorld world, HtUnit unit, struct HtPoint at);

// Turns a unit to look `degrees` anticlockwise from east.
enum HtStatus ht_set_facing(HtWorld world, HtUnit unit, float degrees);

// Moves a unit at once, which ends its walk.
enum HtStatus ht_teleport(HtWorld world, HtUnit unit, struct HtPoint to);

// Sets a unit's health. At 0 it dies.
enum HtStatus ht_set_health(HtWorld world, HtUnit unit, int64_t health);

// Sets one of a unit's resources.
enum HtStatus ht_set_resource(HtWorld world, HtUnit unit, HtText resource, int64_t amount);

// Gives a unit a value of its own for a variable, or with null the world's again.
enum HtStatus ht_set_unit_variable(HtWorld world, HtUnit unit, HtText name, const double *value);

// Deals damage from a unit, or with 0 from nobody. Armour, shields and threat all count.
enum HtStatus ht_damage(HtWorld world, HtUnit unit, int64_t amount, HtUnit from);

// Heals, from a unit or with 0 from nobody.
enum HtStatus ht_heal(HtWorld world, HtUnit unit, int64_t amount, HtUnit from);

// Applies an aura, from a unit or with 0 from its bearer.
enum HtStatus ht_apply_aura(HtWorld world, HtUnit unit, HtText aura, HtUnit from);

// Ends an aura.
enum HtStatus ht_remove_aura(HtWorld world, HtUnit unit, HtText aura);

// Sets an attacker's threat on a unit's table.
enum HtStatus ht_set_threat(HtWorld world, HtUnit unit, HtUnit attacker, double points);

// Hands a hero to a player, or back to its brain.
enum HtStatus ht_set_played(HtWorld world, HtUnit unit, bool played);

// Raises a unit from the dead, whole.
enum HtStatus ht_revive(HtWorld world, HtUnit unit);

// Takes a unit out of the world.
enum HtStatus ht_despawn(HtWorld world, HtUnit unit);

// Casts now, or when the present cast or global cooldown ends. With a `target` of 0 it goes to the
// caster's own target, or for a heal to the caster.
enum HtStatus ht_cast(HtWorld world, HtUnit unit, HtText ability, HtUnit target);

// Casts at the ground.
enum HtStatus ht_cast_at(HtWorld world, HtUnit unit, HtText ability, struct HtPoint at);

// Breaks off the present cast, and drops the queued one.
enum HtStatus ht_cancel(HtWorld world, HtUnit unit);

// Sets out to walk to a place.
enum HtStatus ht_move(HtWorld world, HtUnit unit, struct HtPoint to);

// Stops walking.
enum HtStatus ht_stop(HtWorld world, HtUnit unit);

// Selects a target, or with 0 none.
enum HtStatus ht_target(HtWorld world, HtUnit unit, HtUnit target);

// Turns auto-attacks on the target on or off.
enum HtStatus ht_auto_attack(HtWorld world, HtUnit unit, bool on);

// Gives a companion an `HtOrder`. `foe` is for a focus or a pull.
enum HtStatus ht_order(HtWorld world, HtUnit unit, HtUnit companion, int32_t order, HtUnit foe);

// Replaces a companion's gambits, one a line.
enum HtStatus ht_set_gambits(HtWorld world, HtUnit unit, HtUnit companion, HtText lines);

// Loads a file with all that it includes, or a bundled encounter by name.
enum HtStatus ht_content_open(HtText path, HtContent *out);

// Loads the bytes of a TOML file, which can include only bundled ones. `name` is for errors.
// `bytes` must point to `length` bytes.
enum HtStatus ht_content_parse(HtText name, const uint8_t *bytes, size_t length, HtContent *out);

// Frees content. Its worlds go on. Null is ignored.
void ht_content_free(HtContent content);

// The name of a bundled encounter, from 0, or null past the last.
const char *ht_bundled(size_t place);

// Takes the next event of the last `ht_step` or `ht_advance`. Returns false if there is none left,
// or if the call is a faulty one.
bool ht_poll(HtWorld world, struct HtEvent *out);

// Saves the whole world and its content. Events that have yet to be polled are not in it.
enum HtStatus ht_world_save(HtWorld world, struct HtBytes *out);

// Frees a save.
// `bytes` must be just as `ht_world_save` gave them, or null.
void ht_bytes_free(struct HtBytes bytes);

// Loads a save: with null `content` as it was, and otherwise by name into that. Set the level again.
// `bytes` must point to `length` bytes.
enum HtStatus ht_world_load(const uint8_t *bytes, size_t length, HtContent content, HtWorld *out);

// Lists what loading this world dropped.
// `out` must have room for `room`.
enum HtStatus ht_dropped(HtWorld world, struct HtDropped *out, size_t room, size_t *count);

// Copies a world with its level, for rollback. The copy goes on exactly as the original does.
enum HtStatus ht_world_clone(HtWorld world, HtWorld *out);

// A hash of the whole state, the same on every platform. Compare only those of one release.
enum HtStatus ht_state_hash(HtWorld world, uint64_t *out);

// Frees a world, and all text that it has given out. Null is ignored. So is a call from one of the
// world's own callbacks.
void ht_world_free(HtWorld world);

// Why this thread's last failed call failed. It lasts until its next failure.
const char *ht_error_message(void);

// The same as a fixed word, such as `out_of_range`, if it was a refusal. Otherwise empty.
const char *ht_error_refusal(void);

// Makes a table of the model `classic`, `aggro_points` or `weighted`.
enum HtStatus ht_table_new(HtText model, HtTable *out);

// Frees a table. Null is ignored.
void ht_table_free(HtTable table);

// Changes one rule, named as in Rust: `ht_table_set(table, "switch.melee_margin", "1.2")`. The value
// is a number, `true`, `false`, `null` or a word.
enum HtStatus ht_table_set(HtTable table, HtText rule, HtText value);

// Records a hit on the monster. `multiplier` is the attacker's factor on threat, such as 2.5 for a tank.
enum HtStatus ht_table_damage(HtTable table, uint64_t id, double amount, double multiplier);

// Records healing on the monster's opponents, without the overheal. Tell each of the `enemies`.
enum HtStatus ht_table_healing(HtTable table,
                               uint64_t id,
                               double amount,
                               double multiplier,
                               uint32_t enemies);

// Adds raw points, or takes them away down to 0.
enum HtStatus ht_table_add(HtTable table, uint64_t id, double points);

// Multiplies an attacker's points.
enum HtStatus ht_table_scale(HtTable table, uint64_t id, double factor);

// Raises the taunter to the top, and forces the target for a time.
enum HtStatus ht_table_taunt(HtTable table, uint64_t id, double seconds);

// Forces the target over any taunt, and changes no threat.
enum HtStatus ht_table_fixate(HtTable table, uint64_t id, double seconds);

// Makes an attacker rank last for a time.
enum HtStatus ht_table_detaunt(HtTable table, uint64_t id, double seconds);

// Forgets an attacker.
enum HtStatus ht_table_remove(HtTable table, uint64_t id);

// Forgets everyone.
enum HtStatus ht_table_clear(HtTable table);

// Lets time pass: threat decays, and timed effects end.
enum HtStatus ht_table_tick(HtTable table, double seconds);

// Lists the attackers, in order of arrival.
// `out` must have room for `room`.
enum HtStatus ht_table_entries(HtTable table, struct HtEntry *out, size_t room, size_t *count);

// Chooses a target, and remembers it. An attacker that is not among the candidates counts as dead.
// `roll` is a random number from 0 to 1, for a model with variety.
// `candidates` must point to `count` of them.
enum HtStatus ht_table_choose(HtTable table,
                              const struct HtCandidate *candidates,
                              size_t count,
                              double roll,
                              struct HtDecision *out);

// The time since the world began.
enum HtStatus ht_now(HtWorld world, int64_t *ms);

// `win`, `wipe` or `timeout` once the fight is decided, and until then null.
enum HtStatus ht_outcome(HtWorld world, const char **out);

// Finds a unit by its name in the content, or as `archer#2`. It looks at them all.
enum HtStatus ht_find_unit(HtWorld world, HtText name, HtUnit *out);

// A unit, alive or dead.
enum HtStatus ht_unit(HtWorld world, HtUnit unit, struct HtUnitState *out);

// How much of a resource a unit has, and can have. Both are 0 if it has none.
enum HtStatus ht_resource(HtWorld world, HtUnit unit, HtText resource, int64_t *amount, int64_t *most);

// The time until a unit has a charge of an ability.
enum HtStatus ht_cooldown(HtWorld world, HtUnit unit, HtText ability, int64_t *ms);

// Lists every unit.
// `out` must have room for `room`.
enum HtStatus ht_units(HtWorld world, HtUnit *out, size_t room, size_t *count);

// Lists everyone who wishes to walk. The rest should stand still.
// `out` must have room for `room`.
enum HtStatus ht_walks(HtWorld world, struct HtWalk *out, size_t room, size_t *count);

// Lists a unit's threat table.
// `out` must have room for `room`.
enum HtStatus ht_opponents(HtWorld world, HtUnit unit, struct HtOpponent *out, size_t room, size_t *count);

// Lists a unit's auras, oldest first.
// `out` must have room for `room`.
enum HtStatus ht_auras(HtWorld world, HtUnit unit, struct HtAura *out, size_t room, size_t *count);

// Lists the telegraphs and lingering areas.
// `out` must have room for `room`.
enum HtStatus ht_zones(HtWorld world, struct HtZone *out, size_t room, size_t *count);

// Makes a world. `flags` is 0, or any of `HT_HOSTED` and `HT_EMPTY`.
enum HtStatus ht_world_new(HtContent content, uint64_t seed, uint32_t flags, HtWorld *out);

// Has the world ask the game, in place of the content's arena, whether one place can be seen from
// another, and walked to by any path. A null callback answers yes. `user` is passed to each.
enum HtStatus ht_set_level(HtWorld world, HtQuestion sees, HtQuestion reaches, void *user);

// Runs to the end of the present step. Poll the events before time next passes, or they are lost.
enum HtStatus ht_step(HtWorld world);

// Lets any time pass, from none to an hour. How it is cut into calls changes nothing.
enum HtStatus ht_advance(HtWorld world, int64_t ms);

// Adds a unit of a kind, which looks `degrees` anticlockwise from east.
enum HtStatus ht_spawn(HtWorld world,
                       HtText kind,
                       HtTeam team,
                       struct HtPoint at,
                       float degrees,
                       HtUnit *out);

// Finds one of the content's teams.
enum HtStatus ht_find_team(HtWorld world, HtText name, HtTeam *out);

// Adds an empty team. `faction` may be null. With waypoints, its members patrol them.
// `route` must point to `waypoints` places.
enum HtStatus ht_add_team(HtWorld world,
                          HtText faction,
                          const struct HtPoint *route,
                          size_t waypoints,
                          HtTeam *out);

// Sets a variable, for every unit that has no value of its own.
enum HtStatus ht_set_variable(HtWorld world, HtText name, double value);

// Moves a team to a faction, or with null to none.
enum HtStatus ht_set_faction(HtWorld world, HtTeam team, HtText faction);

// Sets how two factions stand, to an `HtRelation`.
enum HtStatus ht_set_relation(HtWorld world, HtText one, HtText other, int32_t relation);

// Allies a team with another, whose leader it then follows.
enum HtStatus ht_ally_with_team(HtWorld world, HtTeam team, HtTeam with);

// Allies a team with one unit until that dies, or with 0 ends its alliance.
enum HtStatus ht_ally_with_unit(HtWorld world, HtTeam team, HtUnit with);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* HOLDTHREAT_H */
