extends CanvasLayer
## Shows the player their callout, their cast, their abilities and short notices.

const Player := preload("res://player.gd")

@export var fighter: CombatFighter

var _fading: Tween


func _process(_delta: float) -> void:
	var callout := fighter.get_callout()
	$Callout.text = "%s  %.1f" % [callout.text, callout.seconds_left] if callout else ""
	var cast := fighter.get_cast()
	$Cast.visible = not cast.is_empty()
	$Cast.value = cast.get("progress", 0.0)


func _ready() -> void:
	var lines: PackedStringArray = []
	for ability: String in Player.ABILITIES:
		var description: String = fighter.get_tooltip(ability).description
		lines.append("%d %s: %s" % [lines.size() + 1, ability.capitalize(), description])
	lines.append(
		"W A S D walk. Tab targets. F1 overlay. F5 saves, F9 loads. F2 ends the recording."
	)
	$Keys.text = "\n".join(lines)


## Shows a line for a few seconds.
func show_notice(text: String) -> void:
	if _fading:
		_fading.kill()
	$Notice.text = text
	$Notice.modulate.a = 1.0
	_fading = create_tween()
	_fading.tween_property($Notice, "modulate:a", 0.0, 1.0).set_delay(3.0)
