@tool
@icon("icon.svg")
class_name CombatFighter2D
extends CombatFighter
## Makes its parent [Node2D] a unit of a [CombatWorld2D].
##
## A [CharacterBody2D] slides along walls. The parent looks along its +X.


func get_facing() -> Variant:
	return Vector2.from_angle(get_parent().global_rotation)


func _turn(direction: Variant) -> void:
	get_parent().global_rotation = direction.angle()


func _can_move(body: Node) -> bool:
	return body is Node2D


func _way_to(position: Variant) -> Variant:
	return position - get_position()


func _move(velocity: Variant, delta: float) -> void:
	var along: Vector2 = velocity if velocity else Vector2.ZERO
	var body := get_parent() as CharacterBody2D
	if not body:
		get_parent().global_position += along * delta
		return
	body.velocity = along
	if along:
		body.move_and_slide()
