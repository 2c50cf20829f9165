extends CharacterBody3D
## The look of a fighter: a coloured capsule that shows numbers when it is hit, and lies down dead.

@export var colour := Color(0.75, 0.3, 0.6)
@export var size: float = 0.7

@onready var fighter: CombatFighter = $Fighter


func _ready() -> void:
	var material := StandardMaterial3D.new()
	material.albedo_color = colour
	$Model/Mesh.material_override = material
	$Model.scale = Vector3.ONE * size
	fighter.health_changed.connect(_on_health_changed)
	fighter.damaged.connect(_show_number.bind(Color.YELLOW).unbind(2))
	fighter.healed.connect(_show_number.bind(Color.GREEN).unbind(2))


func _on_health_changed(health: int, _max_health: int) -> void:
	$Model.rotation.x = 0.0 if health else PI / 2


func _show_number(amount: int, tint: Color) -> void:
	var label := Label3D.new()
	label.text = str(amount)
	label.modulate = tint
	label.pixel_size = 0.02
	label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	label.position = Vector3(randf_range(-1.5, 1.5), 2.4 * size, randf_range(-1, 1))
	add_child(label)
	var tween := label.create_tween()
	tween.tween_property(label, "position:y", 2.0, 0.9).as_relative()
	tween.tween_callback(label.queue_free)
