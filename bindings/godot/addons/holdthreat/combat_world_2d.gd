@tool
@icon("icon.svg")
class_name CombatWorld2D
extends CombatWorld
## Runs the combat of a 2D scene that is seen from above.

## The pixels in one of the content's metres.
@export_range(1, 256, 1, "or_greater") var pixels_per_metre: float = 32.0
## The physics layers that block sight. Fighters never do.
@export_flags_2d_physics var sight_mask: int = 1
## The navigation layers that fighters can walk on.
@export_flags_2d_navigation var navigation_layers: int = 1

var _ray := PhysicsRayQueryParameters2D.new()


func sees(from: Variant, to: Variant) -> bool:
	_ray.from = from
	_ray.to = to
	_ray.collision_mask = sight_mask
	return get_viewport().find_world_2d().direct_space_state.intersect_ray(_ray).is_empty()


func nearest_walkable(position: Variant) -> Variant:
	var map := _get_navigation_map()
	if not map or not NavigationServer2D.map_get_closest_point_owner(map, position):
		return null
	var nearest := NavigationServer2D.map_get_closest_point(map, position)
	return null if ground_distance(nearest, position) < 0.01 else nearest


func find_path(from: Variant, to: Variant) -> Array:
	var map := _get_navigation_map()
	if not map:
		return []
	return Array(NavigationServer2D.map_get_path(map, from, to, true, navigation_layers))


func ground_distance(from: Variant, to: Variant) -> float:
	return from.distance_to(to) / pixels_per_metre


func to_screen(position: Variant) -> Variant:
	return get_viewport().canvas_transform * position


func _get_pixels_per_metre() -> float:
	return pixels_per_metre


func _make_invisible_body() -> Node:
	var body := Node2D.new()
	body.add_child(CombatFighter2D.new())
	return body


func _see_through(bodies: Array[RID]) -> void:
	_ray.exclude = bodies


# The navigation map, or an empty RID until it is first built.
func _get_navigation_map() -> RID:
	var map := get_viewport().find_world_2d().navigation_map
	return map if NavigationServer2D.map_get_iteration_id(map) > 0 else RID()
