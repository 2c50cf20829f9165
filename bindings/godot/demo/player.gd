extends Node
## Lets the keyboard play a fighter: W A S D walk, Tab picks a target, and 1 2 3 cast.

## A cast was refused, for a reason such as [code]"no_line_of_sight"[/code].
signal refused(refusal: String)

const ABILITIES: Array[String] = ["fireball", "ignite", "counterspell"]

@export var fighter: CombatFighter


func _physics_process(_delta: float) -> void:
	var body: CharacterBody3D = fighter.get_parent()
	var way := Vector3(_axis(KEY_A, KEY_D), 0, _axis(KEY_W, KEY_S)).normalized()
	if way:
		body.velocity = way * fighter.speed
		body.look_at(body.global_position + way)
		body.move_and_slide()


func _unhandled_key_input(event: InputEvent) -> void:
	var key: int = event.physical_keycode
	if not event.is_pressed():
		return
	if key == KEY_TAB:
		_select_next_foe()
	elif key >= KEY_1 and key < KEY_1 + ABILITIES.size():
		if not fighter.target or not fighter.target.health:
			_select_next_foe()
		var refusal := fighter.cast(ABILITIES[key - KEY_1])
		if refusal:
			refused.emit(refusal)


func _axis(less: Key, more: Key) -> float:
	return float(Input.is_physical_key_pressed(more)) - float(Input.is_physical_key_pressed(less))


func _select_next_foe() -> void:
	var foes := fighter.world.get_fighters().filter(
		func(other: CombatFighter) -> bool: return other.team != fighter.team and other.health > 0
	)
	if foes:
		fighter.target = foes[(foes.find(fighter.target) + 1) % foes.size()]
