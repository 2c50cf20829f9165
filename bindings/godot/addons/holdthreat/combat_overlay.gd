@icon("icon.svg")
class_name CombatOverlay
extends CanvasLayer
## Draws a fight for debugging: health, targets, telegraphs, threat, and why a fighter does what it
## does.
##
## Add it to any scene that has a [CombatWorld]. Hide it to turn it off. A right click selects a
## fighter.

const FONT_SIZE: int = 13
const LINE_HEIGHT: float = 15.0
const PANEL_WIDTH: float = 400.0
## The most entries of a threat table that are shown.
const THREAT_ROWS: int = 8
const DANGER := Color(1.0, 0.3, 0.25)
const SAFE := Color(0.4, 0.9, 0.55)
const HEADING := Color(1.0, 0.82, 0.4)
const FAINT := Color(0.7, 0.75, 0.8)

## The world to draw. Unless set, it is the first in the scene.
@export var world: CombatWorld
## The fighter whose reasons are shown.
@export var selected: CombatFighter
## Whether each fighter has its name, its health and a line to its target.
@export var show_fighters: bool = true
## Whether telegraphs and safe spots are drawn.
@export var show_telegraphs: bool = true

var _canvas := Control.new()
var _is_explaining: bool = false
# Where the panel's next line goes.
var _pen: Vector2
# The places of this frame's labels so far.
var _labels: Array[Rect2]


func _ready() -> void:
	_canvas.set_anchors_preset(Control.PRESET_FULL_RECT)
	_canvas.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_canvas.draw.connect(_draw_all)
	add_child(_canvas)


func _process(_delta: float) -> void:
	if not is_instance_valid(world):
		world = get_tree().get_first_node_in_group(CombatWorld.GROUP)
	if world and world.simulation and visible != _is_explaining:
		_is_explaining = visible
		world.simulation.explain(visible)
	_canvas.queue_redraw()


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if not (
		_is_explaining and click and click.pressed and click.button_index == MOUSE_BUTTON_RIGHT
	):
		return
	var nearest := INF
	for fighter: CombatFighter in world.get_fighters():
		var at: Variant = world.to_screen(fighter.get_position())
		if at != null and at.distance_to(click.position) < nearest:
			nearest = at.distance_to(click.position)
			selected = fighter


func _draw_all() -> void:
	if not _is_explaining or not is_instance_valid(world):
		return
	_labels.clear()
	if show_telegraphs:
		for telegraph: Dictionary in world.get_telegraphs():
			_draw_telegraph(telegraph)
	if show_fighters:
		for fighter: CombatFighter in world.get_fighters():
			_draw_fighter(fighter)
	_pen = Vector2(_canvas.size.x - PANEL_WIDTH, 0.0)
	_draw_threat()
	_draw_reasons()


func _draw_telegraph(telegraph: Dictionary) -> void:
	var corners: Array = telegraph.triangles.map(world.to_screen)
	var colour := Color(DANGER, 0.15 + 0.2 * telegraph.progress)
	for first: int in range(0, corners.size(), 3):
		var triangle := corners.slice(first, first + 3)
		if null not in triangle:
			_canvas.draw_primitive(triangle, [colour, colour, colour], [])
	var at: Variant = world.to_screen(telegraph.position)
	if at != null:
		var text := "%s %.1f" % [telegraph.ability, telegraph.seconds_left]
		_draw_label(at + Vector2(0, 2 * LINE_HEIGHT), text, DANGER)


func _draw_fighter(fighter: CombatFighter) -> void:
	var at: Variant = world.to_screen(fighter.get_position())
	if at == null or not fighter.health:
		return
	var aim: Variant = world.to_screen(fighter.target.get_position()) if fighter.target else null
	if aim != null:
		_canvas.draw_line(at, aim, Color(FAINT, 0.35))
	var spot: Variant = fighter.get_callout().get("spot")
	spot = world.to_screen(spot) if spot != null and show_telegraphs else null
	if spot != null:
		_canvas.draw_dashed_line(at, spot, SAFE, 2.0)
		_canvas.draw_circle(spot, 7.0, SAFE, false, 2.0)
	var bar := Rect2(at + Vector2(-20, 4), Vector2(40, 4))
	_canvas.draw_rect(bar, Color.BLACK)
	bar.size.x *= float(fighter.health) / fighter.max_health
	_canvas.draw_rect(bar, SAFE)
	_draw_label(at + Vector2(0, 22), fighter.kind, HEADING if fighter == selected else Color.WHITE)


# Lists the table of the selected monster, or else of the monster with the most health.
func _draw_threat() -> void:
	var shown: CombatFighter = null
	for fighter: CombatFighter in world.get_fighters():
		var table := fighter.get_threat()
		var is_better := not shown or fighter == selected
		is_better = is_better or (shown != selected and fighter.max_health > shown.max_health)
		if table and table[0].meter != null and is_better:
			shown = fighter
	if not shown:
		return
	_write("Threat of " + shown.get_details().name, HEADING)
	for entry: Dictionary in shown.get_threat().slice(0, THREAT_ROWS):
		if entry.fighter:
			var share := "" if entry.meter == null else ", %d%% of a pull" % (100 * entry.meter)
			var is_target: bool = entry.fighter == shown.target
			var text := "%s: %d" % [entry.fighter.get_details().name, entry.threat]
			_write(text + (", its target" if is_target else share), Color.WHITE, 1)


func _draw_reasons() -> void:
	if not is_instance_valid(selected) or not selected.unit_id:
		_write("Right-click a fighter to see why it acts", FAINT)
		return
	var sections: Array = world.ask("why", {"unit": selected})
	# Lists of gambits can run off the screen, so short sections go before them.
	var short := sections.filter(func(it: Dictionary) -> bool: return it.lines.size() <= 2)
	var long := sections.filter(func(it: Dictionary) -> bool: return it.lines.size() > 2)
	for section: Dictionary in short + long:
		_write("%s: %s" % [selected.get_details().name, section.title], HEADING)
		for line: Dictionary in section.lines:
			_write(line.text, SAFE if line.mark == "ran" else Color.WHITE, 1)
			if line.note:
				_write(line.note, FAINT, 2)


# Adds a line to the panel at the right, wrapped to its width.
func _write(text: String, colour: Color, indent: int = 0) -> void:
	var font := ThemeDB.fallback_font
	var width := PANEL_WIDTH - 12 * (indent + 1)
	var height := font.get_multiline_string_size(text, 0, width, FONT_SIZE).y
	_canvas.draw_rect(Rect2(_pen, Vector2(PANEL_WIDTH, height)), Color(0.05, 0.07, 0.1, 0.85))
	var start := _pen + Vector2(6 + 12 * indent, font.get_ascent(FONT_SIZE))
	_canvas.draw_multiline_string(font, start, text, 0, width, FONT_SIZE, -1, colour)
	_pen.y += height


# Draws a line of text, lower down if another is in its place.
func _draw_label(middle: Vector2, text: String, colour: Color) -> void:
	var font := ThemeDB.fallback_font
	var width := font.get_string_size(text, 0, -1, FONT_SIZE).x
	var place := Rect2(middle - Vector2(width / 2, 0), Vector2(width, LINE_HEIGHT))
	while _labels.any(place.intersects):
		place.position.y += LINE_HEIGHT
	_labels.append(place)
	_canvas.draw_string_outline(font, place.position, text, 0, -1, FONT_SIZE, 4, Color.BLACK)
	_canvas.draw_string(font, place.position, text, 0, -1, FONT_SIZE, colour)
