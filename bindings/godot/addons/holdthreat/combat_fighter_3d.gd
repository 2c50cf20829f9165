@tool
@icon("icon.svg")
class_name CombatFighter3D
extends CombatFighter
## Makes its parent [Node3D] a unit of a [CombatWorld3D].
##
## A [CharacterBody3D] slides along walls and falls to the ground. Any other parent keeps its
## height. The parent looks along its -Z.

## A body falls only if there is ground within this many metres below it.
const LONGEST_FALL: float = 100.0


func get_facing() -> Variant:
	return -get_parent().global_basis.z


func _turn(direction: Variant) -> void:
	get_parent().global_rotation.y = atan2(-direction.x, -direction.z)


func _can_move(body: Node) -> bool:
	return body is Node3D


func _way_to(position: Variant) -> Variant:
	return (position - get_position()) * Vector3(1, 0, 1)


func _move(velocity: Variant, delta: float) -> void:
	var along: Vector3 = velocity if velocity else Vector3.ZERO
	var body := get_parent() as CharacterBody3D
	if not body:
		get_parent().global_position += along * delta
		return
	var falls := not body.is_on_floor()
	falls = falls and body.test_move(body.global_transform, Vector3.DOWN * LONGEST_FALL)
	along.y = body.velocity.y + body.get_gravity().y * delta if falls else 0.0
	body.velocity = along
	if along:
		body.move_and_slide()
