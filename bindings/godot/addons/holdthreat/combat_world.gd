@tool
@icon("icon.svg")
@abstract class_name CombatWorld
extends Node
## Runs the combat of a scene. Add a [CombatWorld3D] or a [CombatWorld2D], and give it content.
##
## Each [CombatFighter] in the scene joins it. In each physics frame it reads where they are,
## advances the fight, emits signals and moves those that want to walk. Sight comes from physics,
## and paths from the navigation map. With no navigation mesh, the ground is open.

## Emitted for every combat event. It has [code]event[/code], such as [code]"damage"[/code], and
## that event's fields. Units are fighters, or null if they have gone.
signal event_happened(event: Dictionary)
## A fighter has joined: one of the scene's, or one that was made for a summon.
signal fighter_joined(fighter: CombatFighter)
## The content asks for one of the game's own effects, which [code]rules.host_effects[/code] lists.
signal host_effect(effect: String, source: CombatFighter, target: CombatFighter, amount: float)
## The encounter is decided: [code]"win"[/code], [code]"wipe"[/code], or [code]"timeout"[/code] once
## the content's [code]time_limit[/code] has passed. It comes once, and stops nothing. A game of
## many fights should use its fighters' [signal CombatFighter.died] instead.
signal ended(outcome: String)
## The fight goes on with edited content, and has lost what is [param dropped].
signal content_reloaded(dropped: PackedStringArray)

const GROUP: StringName = &"combat_worlds"
## The time between two looks at the content's files, in milliseconds.
const RELOAD_EVERY: int = 500
## The version of what [method save] writes around the engine's own save.
const SAVE_FORMAT: int = 1

## The content file.
@export var content: CombatContent:
	set = _set_content
## The content's variants that are to apply.
@export var variants: PackedStringArray
## Changes to the content, such as [code]units.ogre.health=900[/code].
@export var settings: PackedStringArray
## The seed of the fight's random rolls.
@export var random_seed: int = 0
## Whether the members of the content's teams are spawned too, besides the scene's fighters.
@export var spawn_members: bool = false
## The scene for each kind of unit that the engine spawns, such as a summon. It must have a
## [CombatFighter] as a child of its root. A kind with no scene is invisible.
@export var unit_scenes: Dictionary[String, PackedScene]
## Whether the fight is recorded from its start, for [method save_recording].
@export var record: bool = false
## How near a path must end to a place, in metres, for that to count as reached.
@export var reach_tolerance: float = 1.5

## The engine's world. It is null while there is no content without errors.
var simulation: CombatSimulation:
	get = _get_simulation

var _roster := CombatRoster.new(self)
var _compiled: CompiledCombatContent
var _reported_errors: String
var _next_reload: int = 0


func _enter_tree() -> void:
	add_to_group(GROUP)


func _process(_delta: float) -> void:
	if content and OS.is_debug_build() and Time.get_ticks_msec() >= _next_reload:
		_next_reload = Time.get_ticks_msec() + RELOAD_EVERY
		content.reload_if_changed()


func _physics_process(delta: float) -> void:
	if Engine.is_editor_hint():
		return
	if not content and not _reported_errors:
		_reported_errors = "%s has no Content" % get_path()
		push_error("holdthreat: " + _reported_errors)
	if not simulation:
		return
	_roster.send_changes()
	simulation.advance(delta)
	var changed := _roster.adopt(simulation.get_units(true))
	var events := simulation.get_events()
	for fighter: CombatFighter in changed:
		if is_instance_valid(fighter):
			fighter._refresh()
	for event: Dictionary in events:
		_dispatch(event)
	for fighter: CombatFighter in get_fighters():
		fighter._walk(delta)


func _get_configuration_warnings() -> PackedStringArray:
	if not content:
		return ["It needs a content file. Drag a .toml file to Content."]
	if content.errors:
		return [content.errors]
	var warnings: PackedStringArray = []
	for warning: Dictionary in content.describe().warnings:
		warnings.append("{file}:{line}: {message}".format(warning))
	return warnings


## Every fighter that is in the world.
func get_fighters() -> Array[CombatFighter]:
	return _roster.get_fighters()


## The telegraphs and lingering areas on the ground. Each has its [code]ability[/code],
## [code]source[/code], [code]position[/code], [code]seconds_left[/code] and [code]progress[/code]
## until it lands, and the corners of [code]triangles[/code] that cover it.
func get_telegraphs() -> Array[Dictionary]:
	if not simulation:
		return []
	return simulation.get_telegraphs()


## Runs any operation, such as [code]perform("variable", {name = "night", value = 1})[/code].
## Arguments can be fighters and positions. Returns a refusal such as [code]"out_of_range"[/code],
## which is empty if it was done. A mistake in the call also prints an error.
func perform(operation: String, arguments: Dictionary = {}) -> String:
	if not simulation:
		return "unknown_unit"
	_roster.admit_waiting()
	var result := simulation.perform(arguments.merged({"call": operation}))
	if (
		result.refusal in ["bad_value", "unknown_name"]
		or result.message.begins_with("there is no ")
	):
		push_error("holdthreat: %s: %s" % [operation, result.message])
	return result.refusal


## Answers any question, such as [code]ask("world")[/code]. In the answer, units go by name.
func ask(question: String, arguments: Dictionary = {}) -> Variant:
	if not simulation:
		return null
	_roster.admit_waiting()
	return simulation.ask(arguments.merged({"ask": question}))


## The whole fight as bytes, for [method load_save]. Fighters are known by their paths.
func save() -> PackedByteArray:
	if not simulation:
		return []
	_roster.add_newcomers()
	_roster.send_changes()
	return var_to_bytes([SAVE_FORMAT, simulation.save(), _roster.save()])


## Goes on from a save, and puts each fighter where it was. One that the save lacks is freed, and
## one that the scene lacks is made from [member unit_scenes]. Returns an error, or an empty
## string. After an error nothing has changed.
func load_save(bytes: PackedByteArray) -> String:
	var saved: Variant = bytes_to_var(bytes) if bytes.size() >= 8 else null
	var types: Array = (
		saved.map(func(it: Variant) -> int: return typeof(it)) if saved is Array else []
	)
	if types != [TYPE_INT, TYPE_PACKED_BYTE_ARRAY, TYPE_DICTIONARY] or saved[0] != SAVE_FORMAT:
		return "this is not a save of a CombatWorld, or is from a later release"
	if not simulation:
		return "the world has no content"
	var result := simulation.restore(saved[1], _compiled)
	if result.error.is_empty():
		_roster.restore(saved[2])
		_warn_of(result.dropped)
	return result.error


## Ends the recording, and writes it to a file that [code]holdthreat watch[/code] opens. It needs
## [member record]. Loading a save, or reloading content, also ends a recording.
func save_recording(path: String) -> Error:
	var bytes := simulation.finish_recording() if simulation else PackedByteArray()
	if bytes.is_empty():
		push_warning("holdthreat: there is no recording. Turn on Record before the fight starts.")
		return ERR_DOES_NOT_EXIST
	var file := FileAccess.open(path, FileAccess.WRITE)
	if not file:
		return FileAccess.get_open_error()
	return OK if file.store_buffer(bytes) else ERR_FILE_CANT_WRITE


## Whether a fighter at [param from] sees one at [param to]. Override this or the next three to
## answer in your own way. They must not call the world or its fighters.
@abstract func sees(from: Variant, to: Variant) -> bool


## Whether any path leads from [param from] to [param to].
func reaches(from: Variant, to: Variant) -> bool:
	var path := find_path(from, to)
	return path.is_empty() or ground_distance(path[-1], to) <= reach_tolerance


## The first corner of the path, or null if the way is straight.
func next_waypoint(from: Variant, to: Variant) -> Variant:
	for corner: Variant in find_path(from, to).slice(1, -1):
		if ground_distance(from, corner) > CombatWalker.ARRIVED:
			return corner
	return null


## The walkable position that is nearest to [param position], or null if that is walkable itself.
@abstract func nearest_walkable(position: Variant) -> Variant

## The corners of a path on the navigation map. It is empty if there is no navigation mesh.
@abstract func find_path(from: Variant, to: Variant) -> Array

## The metres between two positions, along the ground.
@abstract func ground_distance(from: Variant, to: Variant) -> float

## Where a position is on the screen, or null if no camera shows it.
@abstract func to_screen(position: Variant) -> Variant

# The pixels in a metre, or 0 in 3D.
@abstract func _get_pixels_per_metre() -> float

# Makes a body that has a fighter and nothing to see.
@abstract func _make_invisible_body() -> Node

# Makes the bodies of these fighters no obstacle to sight.
@abstract func _see_through(bodies: Array[RID]) -> void


func _set_content(value: CombatContent) -> void:
	if content:
		content.changed.disconnect(_on_content_changed)
	content = value
	if content:
		content.changed.connect(_on_content_changed)
	if _compiled or _reported_errors or Engine.is_editor_hint():
		_on_content_changed()


func _get_simulation() -> CombatSimulation:
	if not simulation and not _reported_errors and is_inside_tree() and _compile():
		simulation = CombatSimulation.create(_compiled, random_seed, true, not spawn_members)
		simulation.set_level(self, _get_pixels_per_metre())
		if record:
			simulation.start_recording(content.path.get_file())
	return simulation


# Compiles the content with this world's changes, and reports any errors. Returns whether it could.
func _compile() -> bool:
	if not content:
		return false
	var compiled := content.get_compiled()
	if compiled and (variants or settings):
		compiled = compiled.with_changes(variants, settings)
	_reported_errors = content.errors if content.errors else compiled.get_errors()
	if _reported_errors:
		push_error("holdthreat: " + _reported_errors)
		return false
	_compiled = compiled
	return true


func _on_content_changed() -> void:
	update_configuration_warnings()
	var is_running := _compiled != null
	if Engine.is_editor_hint() or not _compile() or not is_running:
		return
	var result := simulation.reload(_compiled)
	if result.error:
		push_error("holdthreat: " + result.error)
		return
	_roster.match_units()
	_warn_of(result.dropped)
	content_reloaded.emit(result.dropped)


func _warn_of(dropped: PackedStringArray) -> void:
	for loss: String in dropped:
		push_warning("holdthreat: " + loss)


func _dispatch(event: Dictionary) -> void:
	# A handler of an earlier event may have freed a fighter.
	for key: String in event:
		if typeof(event[key]) == TYPE_OBJECT and not is_instance_valid(event[key]):
			event[key] = null
	var subject: CombatFighter = event.get("unit", event.get("target"))
	if subject:
		subject._on_event(event)
	match event.event:
		"host_effect":
			host_effect.emit(event.effect, event.source, event.target, event.amount)
		"ended":
			ended.emit(event.outcome)
	event_happened.emit(event)
	if event.event == "despawned" and is_instance_valid(subject):
		_roster.release(subject)
