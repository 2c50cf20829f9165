@tool
@icon("icon.svg")
class_name CombatWorld3D
extends CombatWorld
## Runs the combat of a 3D scene, in which one unit of length is a metre.

## The physics layers that block sight. Fighters never do.
@export_flags_3d_physics var sight_mask: int = 1
## The height above a fighter's position from which it looks, and at which it is seen.
@export var eye_height: float = 1.0
## The navigation layers that fighters can walk on.
@export_flags_3d_navigation var navigation_layers: int = 1

var _ray := PhysicsRayQueryParameters3D.new()


func sees(from: Variant, to: Variant) -> bool:
	_ray.from = from + Vector3.UP * eye_height
	_ray.to = to + Vector3.UP * eye_height
	_ray.collision_mask = sight_mask
	return get_viewport().find_world_3d().direct_space_state.intersect_ray(_ray).is_empty()


func nearest_walkable(position: Variant) -> Variant:
	var map := _get_navigation_map()
	if not map or not NavigationServer3D.map_get_closest_point_owner(map, position):
		return null
	var nearest := NavigationServer3D.map_get_closest_point(map, position)
	# A navigation mesh floats a little above its ground.
	if absf(nearest.y - position.y) < 1.0:
		nearest.y = position.y
	return null if nearest.distance_to(position) < 0.01 else nearest


func find_path(from: Variant, to: Variant) -> Array:
	var map := _get_navigation_map()
	if not map:
		return []
	return Array(NavigationServer3D.map_get_path(map, from, to, true, navigation_layers))


func ground_distance(from: Variant, to: Variant) -> float:
	return Vector2(to.x - from.x, to.z - from.z).length()


func to_screen(position: Variant) -> Variant:
	var camera := get_viewport().get_camera_3d()
	if not camera or camera.is_position_behind(position):
		return null
	return camera.unproject_position(position)


func _get_pixels_per_metre() -> float:
	return 0.0


func _make_invisible_body() -> Node:
	var body := Node3D.new()
	body.add_child(CombatFighter3D.new())
	return body


func _see_through(bodies: Array[RID]) -> void:
	_ray.exclude = bodies


# The navigation map, or an empty RID until it is first built.
func _get_navigation_map() -> RID:
	var map := get_viewport().find_world_3d().navigation_map
	return map if NavigationServer3D.map_get_iteration_id(map) > 0 else RID()
