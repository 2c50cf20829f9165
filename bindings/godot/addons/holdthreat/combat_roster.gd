@tool
class_name CombatRoster
extends RefCounted
## Keeps the fighters of a [CombatWorld] and the engine's units in step.
## It is internal to the add-on, and may change in any release.

var _world: CombatWorld
# The fighter of each unit, by the unit's id.
var _fighters: Dictionary[int, CombatFighter]
# The fighters that have entered the tree, and have no unit yet.
var _waiting: Array[CombatFighter]
# The engine's name for each team that a fighter named and the content lacks.
var _teams: Dictionary
# The kinds of which a warning has said that they have no scene.
var _invisible_kinds: PackedStringArray
var _bodies_changed: bool = false


func _init(world: CombatWorld) -> void:
	_world = world


## The fighters that have a unit and are in the tree.
func get_fighters() -> Array[CombatFighter]:
	var present: Array[CombatFighter] = []
	present.assign(_fighters.values().filter(_is_present))
	return present


## Has a fighter join before the world is next used, by when the game has set its properties.
func add(fighter: CombatFighter) -> void:
	if fighter not in _waiting:
		_waiting.append(fighter)


## Has every fighter of the scene join now, and not at the end of the frame.
func add_newcomers() -> void:
	_find_newcomers().map(add)


## Gives each waiting fighter a unit.
func admit_waiting() -> void:
	while _waiting and _world.simulation:
		var fighter: Variant = _waiting.pop_front()
		if _is_present(fighter) and not fighter.unit_id:
			_spawn(fighter)
	if _bodies_changed:
		_bodies_changed = false
		var bodies: Array[RID] = []
		for fighter: CombatFighter in get_fighters():
			if fighter.get_parent().has_method("get_rid"):
				bodies.append(fighter.get_parent().get_rid())
		_world._see_through(bodies)


## Tells the engine who has come, who has gone, and where the rest are.
func send_changes() -> void:
	admit_waiting()
	for id: int in _fighters.keys():
		if _is_present(_fighters[id]):
			_fighters[id]._send_pose()
		else:
			_world.simulation.perform({"call": "despawn", "unit": id})
			_unbind(id)


## The fighters of these units. One that has none, such as a new summon, is given a body.
func adopt(ids: PackedInt64Array) -> Array[CombatFighter]:
	var found: Array[CombatFighter] = []
	for id: int in ids:
		if id not in _fighters and _world.simulation.has_unit(id):
			_make_body(id)
		if _is_present(_fighters.get(id)):
			found.append(_fighters[id])
	return found


## Parts a fighter from a unit that has gone. A body that the world made is freed.
func release(fighter: CombatFighter) -> void:
	_unbind(fighter.unit_id)
	fighter.despawned.emit()
	if fighter._was_made_by_world:
		fighter.get_parent().queue_free()


## Brings the fighters in line with a world that has been replaced.
func match_units() -> void:
	for fighter: CombatFighter in get_fighters():
		if not _world.simulation.has_unit(fighter.unit_id):
			release(fighter)
	for fighter: CombatFighter in adopt(_world.simulation.get_units(false)):
		fighter._refresh()


## What [method restore] needs to find each unit's fighter again.
func save() -> Dictionary:
	var paths := {}
	for fighter: CombatFighter in get_fighters():
		if not fighter._was_made_by_world:
			paths[_world.get_path_to(fighter)] = fighter.unit_id
	return {"paths": paths, "teams": _teams}


## Pairs the fighters with the units of a world that has just been loaded.
func restore(saved: Dictionary) -> void:
	var present: Array = get_fighters() + _find_newcomers()
	_waiting.clear()
	for id: int in _fighters.keys():
		_unbind(id)
	_teams = saved.get("teams", {})
	for fighter: CombatFighter in present:
		var id: int = saved.get("paths", {}).get(_world.get_path_to(fighter), 0)
		if _world.simulation.has_unit(id):
			_bind(id, fighter)
			fighter._take_pose()
		else:
			fighter.despawned.emit()
			fighter.get_parent().queue_free()
	match_units()


static func _is_present(fighter: Variant) -> bool:
	return is_instance_valid(fighter) and fighter.is_inside_tree()


# The fighters of this world that have never joined it, as in a scene that has just been opened.
func _find_newcomers() -> Array:
	var is_new := func(it: CombatFighter) -> bool:
		return not it._state and not it._find_mistake() and it._find_world() == _world
	return _world.get_tree().get_nodes_in_group(CombatFighter.GROUP).filter(is_new)


func _spawn(fighter: CombatFighter) -> void:
	var result := _find_team(fighter)
	if not result.refusal:
		var spawn := {"team": result.created, "at": fighter.get_position()}
		if fighter.character:
			spawn.merge({"call": "import", "character": fighter.character})
		else:
			var level: Variant = fighter.level if fighter.level else null
			spawn.merge({"call": "spawn", "kind": fighter.kind, "unit_level": level})
		result = _world.simulation.perform(spawn)
	if result.refusal:
		push_error("holdthreat: %s cannot join: %s" % [fighter.get_path(), result.message])
		return
	_bind(result.created, fighter)
	_world.simulation.set_facing(fighter.unit_id, fighter.get_facing())
	# Callouts and recordings use the body's name, unless Godot made that up or another unit has it.
	var name := str(fighter.get_parent().name)
	if not fighter.character and not name.begins_with("@"):
		_world.simulation.perform({"call": "rename", "unit": fighter, "name": name})
	if fighter.player_controlled:
		fighter.perform("brain", {"on": false})
		if not fighter.get_details().is_hero:
			var advice := "holdthreat: no companion follows `%s` until it has a role or `player = true`"
			push_warning(advice % fighter.kind)
	fighter._refresh()
	_world.fighter_joined.emit(fighter)


# The result of making a fighter's team, or one like it if the team is there already.
func _find_team(fighter: CombatFighter) -> Dictionary:
	if fighter.team in _teams or fighter.team in _world.content.describe().teams:
		return {"refusal": "", "created": _teams.get(fighter.team, fighter.team)}
	if not fighter.faction:
		var advice := "holdthreat: %s has no Faction and no Team of the content's, and so no enemies"
		push_warning(advice % fighter.get_path())
	var faction: Variant = fighter.faction if fighter.faction else null
	var result := _world.simulation.perform({"call": "add_team", "faction": faction})
	if fighter.team and not result.refusal:
		_teams[fighter.team] = result.created
	return result


func _make_body(id: int) -> void:
	var kind: String = _world.simulation.get_state(id).kind
	var scene: PackedScene = _world.unit_scenes.get(kind)
	if not scene and kind not in _invisible_kinds:
		_invisible_kinds.append(kind)
		push_warning("holdthreat: a `%s` is invisible, as Unit Scenes has no scene for it" % kind)
	var body := scene.instantiate() if scene else _world._make_invisible_body()
	var fighter := CombatFighter.of(body)
	if not fighter:
		push_error("holdthreat: the scene for `%s` has no fighter under its root" % kind)
		body.free()
		body = _world._make_invisible_body()
		fighter = CombatFighter.of(body)
	fighter.kind = kind
	fighter._was_made_by_world = true
	_bind(id, fighter)
	_world.add_child(body, true)
	fighter._take_pose()
	_world.fighter_joined.emit(fighter)


func _bind(id: int, fighter: CombatFighter) -> void:
	_fighters[id] = fighter
	_bodies_changed = true
	fighter.world = _world
	fighter.unit_id = id
	_world.simulation.bind_fighter(id, fighter)


func _unbind(id: int) -> void:
	if is_instance_valid(_fighters.get(id)):
		_fighters[id].unit_id = 0
	_fighters.erase(id)
	_world.simulation.bind_fighter(id, null)
