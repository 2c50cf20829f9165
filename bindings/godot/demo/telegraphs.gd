extends MeshInstance3D
## Paints the telegraphs on the ground, and a ring where the player should stand.

const LIFT := Vector3.UP * 0.05

@export var world: CombatWorld
@export var player: CombatFighter


func _process(_delta: float) -> void:
	mesh.clear_surfaces()
	for telegraph: Dictionary in world.get_telegraphs():
		var colour := Color.ORANGE if telegraph.follows else Color.RED
		mesh.surface_begin(Mesh.PRIMITIVE_TRIANGLES)
		mesh.surface_set_color(Color(colour, 0.2 + 0.3 * telegraph.progress))
		for corner: Vector3 in telegraph.triangles:
			mesh.surface_add_vertex(corner + LIFT)
		mesh.surface_end()
	var spot: Variant = player.get_callout().get("spot")
	$Spot.visible = spot != null
	if spot != null:
		$Spot.global_position = spot + LIFT
