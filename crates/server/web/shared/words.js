// Generated from the engine's words by crates/server/tests/types.rs.

/** @type {Record<string, Record<string, string>>} */
export const WORDS = {
  "refusal": {
    "unknown_unit": "no such unit is in the world",
    "bad_value": "a number is out of range, or an id is from other content",
    "world_full": "the world holds all the units that it can",
    "dead": "the unit is dead",
    "stunned": "the unit is stunned",
    "asleep": "the unit is asleep",
    "feared": "the unit is fleeing in fear",
    "rooted": "the unit is rooted",
    "taunted": "a taunt forces the unit's target",
    "silenced": "the unit is silenced",
    "school_locked": "that school is locked",
    "not_in_loadout": "the unit does not have that ability",
    "busy": "another cast is under way",
    "global_cooldown": "the global cooldown is running",
    "cooldown": "the ability is not ready",
    "cannot_pay": "the unit cannot pay for it",
    "no_target": "it needs a target",
    "wrong_target": "the target is dead, or of the wrong side",
    "out_of_range": "the target is too far away",
    "too_close": "the target is too close",
    "no_line_of_sight": "the target is not in sight",
    "combat_only": "it can be used only in combat",
    "peace_only": "it cannot be used in combat",
    "no_path": "no path leads there",
    "not_yours": "that unit takes no orders from this one"
  },
  "reason": {
    "nobody": "nobody can be attacked",
    "highest": "highest threat",
    "within_margin": "kept, as no challenger is past its margin",
    "overtaken": "overtaken in threat",
    "taunted": "taunted",
    "fixated": "fixated",
    "variety": "the runner-up, by chance",
    "target_died": "the last target died or left",
    "target_offline": "the last target cannot be attacked",
    "target_suppressed": "the last target is immune or under control",
    "target_ranks_last": "the last target ranks last",
    "target_out_of_reach": "the last target is out of reach",
    "nearest": "nearest",
    "most_damage": "most damage dealt",
    "weakest": "weakest",
    "near_and_weak": "the best mix of near and weak",
    "outlier": "damage far above the average"
  },
  "stop": {
    "cancelled": "cancelled",
    "moved": "the caster moved",
    "died": "the caster died",
    "controlled": "crowd control, such as a stun or a silence, stopped the caster",
    "interrupted": "interrupted",
    "failed": "a check failed at the finish"
  },
  "ending": {
    "expired": "it ran out",
    "dispelled": "it was dispelled",
    "broken": "damage broke it",
    "spent": "it was used up",
    "removed": "it was removed"
  },
  "cause": {
    "whistle": "the fight began",
    "noticed": "it noticed an enemy",
    "attacked": "it was attacked",
    "attacking": "it struck first",
    "threat": "the other drew threat, as by healing its foe",
    "teammate": "it answered a teammate's fight",
    "ally": "it joined the fight of a unit on an allied team",
    "borrowed": "it took the side of its own faction or kind",
    "summoner": "one of them killed the other's summon",
    "summoned": "it was summoned into the fight"
  },
  "calm": {
    "death": "one of them died or left",
    "crowded": "its threat table was full, so this opponent was dropped",
    "gap": "the opponent was too far away, or stopped attacking a timid unit",
    "territory": "the opponent left its territory",
    "unreachable": "no opponent could be reached",
    "pursuit": "its pursuit timer ran out",
    "searched_out": "its search found nobody",
    "peace": "their sides no longer conflict",
    "loyalty": "the team that it was helping is fighting the leader of its allied team"
  },
  "stance": {
    "idle": "standing at its post",
    "wandering": "strolling near its post",
    "patrolling": "walking its team's route",
    "following": "keeping up with a leader",
    "moving_up": "going to a fight that most of its team is in",
    "searching": "looking for someone it has not found",
    "ambushing": "lying in wait for someone it has not found",
    "engaged": "fighting",
    "fleeing": "running away",
    "returning": "going back to its post or route"
  },
  "closing": {
    "stopping": "the server is stopping",
    "unreadable": "a message could not be decoded, or had no `seq`",
    "too_large": "a message was over the size limit",
    "room_failed": "the room failed, and was closed",
    "full": "the server, or this address, has all the connections that it may",
    "refused": "the join was refused",
    "no_join": "no join came in time",
    "too_fast": "messages came faster than the limit",
    "stalled": "the client stopped reading, or answering pings",
    "replaced": "the seat was resumed from another connection"
  }
};
