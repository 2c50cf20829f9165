@tool
@icon("icon.svg")
@abstract class_name CombatFighter
extends Node
## Makes its parent a unit of a [CombatWorld]. Use a [CombatFighter3D] or a [CombatFighter2D].
##
## The AI plays the unit and walks its parent, unless it is [member player_controlled]. A method
## that acts returns a refusal such as [code]"out_of_range"[/code], which is empty if it was done.

## It lost [param amount] health. [param by] is the name of the ability or the aura.
signal damaged(amount: int, source: CombatFighter, by: String)
## It was healed for [param amount] health.
signal healed(amount: int, source: CombatFighter, by: String)
## Its health or its maximum has changed, for any reason.
signal health_changed(health: int, max_health: int)
## It died. [param killer] can be null.
signal died(killer: CombatFighter)
## It came back to life.
signal revived
## It has a new target, which can be null.
signal target_changed(target: CombatFighter)
## It has entered or left combat.
signal combat_changed(in_combat: bool)
## It began a cast that will take this long, which is 0 for an instant one.
signal cast_started(ability: String, seconds: float)
## Its cast took effect on [param target], which can be null.
signal cast_finished(ability: String, target: CombatFighter)
## Its cast ended early. [param why] is a word such as [code]"moved"[/code].
signal cast_stopped(ability: String, why: String)
## A buff or a debuff was applied to it, or refreshed.
signal aura_applied(aura: String, stacks: int)
## A buff or a debuff on it ended.
signal aura_ended(aura: String)
## The party's plan asks something new of it, such as "Stack on Cleric". The text is empty when
## nothing is asked. [method get_callout] has the details.
signal callout_changed(text: String)
## Its unit has left the world, as a summon does whose time is up.
signal despawned

const GROUP: StringName = &"combat_fighters"

## Its entry in the content's [code][units][/code].
@export var kind: String
## Its party or pack. A name that the content's [code][teams][/code] lacks makes a new team. With
## none, it is a team of its own.
@export var team: String
## The faction of its team, unless the content has that team.
@export var faction: String
## Its level, or 0 for that of its kind.
@export_range(0, 100, 1, "or_greater") var level: int = 0
## Whether the game commands it, in place of the AI. Its teammates then follow it, if its kind has a
## [code]role[/code] or [code]player = true[/code].
@export var player_controlled: bool = false:
	set = _set_player_controlled
## Whether it moves its parent when it walks or is knocked back. If not, move the parent by
## [member desired_velocity] yourself.
@export var move_automatically: bool = true
## Whether it turns its parent to where the AI looks.
@export var turn_automatically: bool = false
## The world that it joins. Unless set, it is the first in the scene.
@export var world: CombatWorld

## A character from [method export_character], which it joins as in place of its [member kind].
var character: String
## The engine's id for its unit, or 0 while it has none.
var unit_id: int = 0
## The velocity at which it wants to walk, along a path round the walls. It is null if it has no
## wish to walk.
var desired_velocity: Variant
## Its health, which is 0 while it is dead. Change it with [method take_damage] or [method heal].
var health: int:
	get:
		return _read("health", 0)
## Its maximum health, with its equipment and auras.
var max_health: int:
	get:
		return _read("max_health", 0)
## Whether it is attacking or being attacked.
var in_combat: bool:
	get:
		return _read("in_combat", false)
## The speed at which it may walk, in metres or pixels a second. It is 0 under a stun or a root.
var speed: float:
	get:
		return _read("speed", 0.0)
## Its target, or null. Setting it is a command, which a taunt can refuse.
var target: CombatFighter:
	get:
		var found: Variant = _read("target", null)
		return found if is_instance_valid(found) else null
	set(value):
		perform("target", {"target": value})

var _state: Dictionary
var _walker := CombatWalker.new()
var _was_made_by_world: bool = false
# The position and the facing of the parent that the engine last knew of.
var _known_position: Variant
var _known_facing: Variant


## The fighter that is a child of [param body], or null. Use it on what a ray or an area has hit.
static func of(body: Node) -> CombatFighter:
	for child: Node in body.get_children():
		if child is CombatFighter:
			return child
	return null


func _enter_tree() -> void:
	add_to_group(GROUP)
	if not Engine.is_editor_hint() and not unit_id:
		_join.call_deferred(true)


func _validate_property(property: Dictionary) -> void:
	if property.name in ["kind", "team"] and Engine.is_editor_hint():
		property.hint = PROPERTY_HINT_ENUM_SUGGESTION
		var names: Variant = _describe_content().get(property.name + "s", [])
		property.hint_string = ",".join(names.keys() if names is Dictionary else names)


func _get_configuration_warnings() -> PackedStringArray:
	var kinds: Dictionary = _describe_content().get("kinds", {})
	# A body that is a scene of its own has no world until it is placed.
	if _find_mistake() and (_find_world() or not _can_move(get_parent())):
		return [_find_mistake()]
	if kinds and kind not in kinds:
		return ["The content has no kind of unit `%s`." % kind]
	return []


## Casts an ability at a fighter or a position, or else at its target. If it is busy, the cast is
## queued.
func cast(ability: String, at: Variant = null) -> String:
	return perform("cast", {"ability": ability, "target" if at is Object else "point": at})


## The refusal that [method cast] would meet at this moment, or an empty string.
func get_cast_refusal(ability: String, at: Variant = null) -> String:
	var answer := _ask("can_cast", {"ability": ability, "target" if at is Object else "at": at})
	return "" if answer.get("can") else answer.get("refusal", "bad_value")


## Turns its auto-attack on its target on or off.
func set_auto_attack(on: bool) -> String:
	return perform("auto_attack", {"on": on})


## Gives a companion an order: [code]"follow"[/code], [code]"hold"[/code] or [code]"passive"[/code],
## or with a [param foe], [code]"focus"[/code] or [code]"pull"[/code].
func give_order(companion: CombatFighter, order: String, foe: CombatFighter = null) -> String:
	var given: Variant = {order: foe} if foe else order
	return perform("order", {"companion": companion, "order": given})


## Deals it physical damage from the game's own weapons or traps. Armour and threat count.
func take_damage(amount: int, from: CombatFighter = null) -> String:
	return perform("damage", {"amount": amount, "from": from})


## Heals it, as a potion does.
func heal(amount: int, from: CombatFighter = null) -> String:
	return perform("heal", {"amount": amount, "from": from})


## Runs any operation on it, such as [code]perform("equip", {name = "sword"})[/code] or
## [code]perform("level", {to = 12})[/code].
func perform(operation: String, arguments: Dictionary = {}) -> String:
	if not _join():
		return "unknown_unit"
	_send_pose()
	var refusal := world.perform(operation, arguments.merged({"unit": self}))
	_refresh()
	return refusal


## Its cast, for a cast bar: [code]ability[/code], [code]target[/code], [code]progress[/code] and
## [code]seconds_left[/code]. It is empty while it casts nothing.
func get_cast() -> Dictionary:
	return world.simulation.get_cast(unit_id) if _join() else {}


## What the party's plan asks of it: [code]text[/code], [code]advice[/code], the safe
## [code]spot[/code] or null, and [code]seconds_left[/code]. It is empty while nothing is asked.
func get_callout() -> Dictionary:
	return world.simulation.get_callout(unit_id) if _join() else {}


## Its threat table, highest first. Each entry has a [code]fighter[/code], its [code]threat[/code],
## and for a monster a [code]meter[/code]: that as a fraction of what would pull aggro.
func get_threat() -> Array[Dictionary]:
	if not _join():
		return []
	return world.simulation.get_threat(unit_id)


## An ability's real numbers for this fighter: [code]description[/code], [code]costs[/code],
## [code]range[/code], [code]cast_ms[/code], [code]cooldown_ms[/code] and more.
func get_tooltip(ability: String) -> Dictionary:
	return _ask("tooltip", {"ability": ability})


## Its character sheet: [code]level[/code], [code]stats[/code], [code]equipment[/code],
## [code]talents[/code] and [code]abilities[/code].
func get_sheet() -> Dictionary:
	return _ask("sheet")


## All else that is known of it: its [code]label[/code] for players, [code]resources[/code],
## [code]auras[/code], [code]cooldown_ms[/code] by ability, and more.
func get_details() -> Dictionary:
	return _ask("unit")


## Its level, gear, talents and pets as text, for the [member character] of another fighter.
func export_character() -> String:
	return world.ask("export", {"unit": self}) if _join() else ""


## The global position of its parent.
func get_position() -> Variant:
	return get_parent().global_position


## The direction in which its parent looks.
@abstract func get_facing() -> Variant

# Turns the parent to look in a direction.
@abstract func _turn(direction: Variant) -> void

# Whether this kind of fighter can have such a parent.
@abstract func _can_move(body: Node) -> bool

# The way along the ground from the parent to a position.
@abstract func _way_to(position: Variant) -> Variant

# Moves the parent for one frame. The velocity is null for one that stands still.
@abstract func _move(velocity: Variant, delta: float) -> void


func _set_player_controlled(value: bool) -> void:
	player_controlled = value
	if unit_id:
		perform("brain", {"on": not value})


# Joins the world if it has yet to, and returns whether it has a unit. One whose unit has gone
# joins again only when it next enters the tree.
func _join(has_entered: bool = false) -> bool:
	if not unit_id and (has_entered or not _state) and not Engine.is_editor_hint():
		var mistake := _find_mistake()
		if mistake:
			if has_entered and is_inside_tree():
				push_error("holdthreat: %s cannot join. %s" % [get_path(), mistake])
			return false
		world = _find_world()
		world._roster.add(self)
		world._roster.admit_waiting()
	return unit_id != 0


# What keeps it from joining, or an empty string.
func _find_mistake() -> String:
	if not _can_move(get_parent()):
		return "A CombatFighter3D needs a Node3D as its parent, and a CombatFighter2D a Node2D."
	if not _find_world():
		return "The scene has no CombatWorld3D or CombatWorld2D."
	if (get_parent() is Node2D) != (_find_world()._get_pixels_per_metre() > 0):
		return "A CombatFighter3D needs a CombatWorld3D, and a CombatFighter2D a CombatWorld2D."
	return "" if kind or character else "It has no Kind."


func _find_world() -> CombatWorld:
	if not is_inside_tree():
		return null
	return (
		world if is_instance_valid(world) else get_tree().get_first_node_in_group(CombatWorld.GROUP)
	)


func _describe_content() -> Dictionary:
	var found := _find_world()
	return found.content.describe() if found and found.content else {}


func _ask(question: String, arguments: Dictionary = {}) -> Dictionary:
	var answer: Variant = world.ask(question, arguments.merged({"unit": self})) if _join() else null
	return answer if answer else {}


func _read(key: String, otherwise: Variant) -> Variant:
	_join()
	return _state.get(key, otherwise)


# Reads the unit's state from the engine, and emits a signal for what has changed.
func _refresh() -> void:
	var before := _state
	var now := world.simulation.get_state(unit_id)
	if now.is_empty():
		return
	_state = now
	if [before.get("health"), before.get("max_health")] != [now.health, now.max_health]:
		health_changed.emit(now.health, now.max_health)
	if before.get("in_combat", false) != now.in_combat:
		combat_changed.emit(now.in_combat)
	if before.get("target_id", 0) != now.target_id:
		target_changed.emit(target)
	if before.get("callout", "") != now.callout:
		callout_changed.emit(now.callout)


# Tells the engine if the game has moved or turned the parent.
func _send_pose() -> void:
	if get_position() != _known_position:
		_known_position = get_position()
		world.simulation.set_position(unit_id, _known_position)
	if get_facing() != _known_facing:
		_known_facing = get_facing()
		world.simulation.set_facing(unit_id, _known_facing)


# Puts the parent where the engine has the unit, as after loading a save.
func _take_pose() -> void:
	_refresh()
	get_parent().global_position = _state.position
	get_parent().reset_physics_interpolation()
	if turn_automatically:
		_turn(_state.facing)
	_known_position = get_position()
	_known_facing = get_facing()


func _walk(delta: float) -> void:
	var was_walking := desired_velocity != null
	var corner: Variant = null
	if _state.get("destination") != null:
		corner = _walker.next_corner(world, get_position(), _state.destination, delta)
	desired_velocity = null
	if corner != null:
		desired_velocity = (_way_to(corner) / delta).limit_length(_state.walk_speed)
	# A player's own script moves its body, unless it has been told to walk somewhere.
	if move_automatically and (not player_controlled or corner != null or was_walking):
		_move(desired_velocity, delta)
	if turn_automatically and not player_controlled and _state:
		_turn(_state.facing)
		_known_facing = get_facing()


func _on_event(event: Dictionary) -> void:
	match event.event:
		"damage":
			damaged.emit(event.amount, event.source, event.by)
		"healed":
			healed.emit(event.amount, event.source, event.by)
		"died":
			died.emit(event.killer)
		"revived":
			revived.emit()
		"cast_started":
			cast_started.emit(event.ability, (event.ends_ms - event.ms) / 1000.0)
		"cast_finished":
			cast_finished.emit(event.ability, event.target)
		"cast_stopped":
			cast_stopped.emit(event.ability, event.why)
		"aura_applied":
			aura_applied.emit(event.aura, event.stacks)
		"aura_ended":
			aura_ended.emit(event.aura)
		"displaced":
			get_parent().global_position = event.point
			get_parent().reset_physics_interpolation()
		"thrown" when move_automatically:
			var body := get_parent()
			if body.has_method("move_and_collide"):
				body.move_and_collide(_way_to(event.point))
			else:
				body.global_position += _way_to(event.point)
