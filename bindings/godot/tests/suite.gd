extends SceneTree
## Runs each `test_` method of the script that extends it, and then prints "Passed". `check` also
## looks in the output for a failed expectation, and for any error of Godot's.


func _initialize():
	await physics_frame
	for method in get_method_list():
		if method.name.begins_with("test_"):
			await call(method.name)
			for child in root.get_children():
				child.free()
	print("Passed")
	quit()


func expect(holds, what):
	if not holds:
		print("FAILED: expected ", what)


## Plays until `condition` holds, which it must within `seconds` of the game's time.
func until(condition, seconds, what):
	for frame in int(60 * seconds):
		if condition.call():
			return
		await physics_frame
	expect(false, what)


func wait(seconds):
	for frame in int(60 * seconds):
		await physics_frame


func press(key, is_down = true):
	var event = InputEventKey.new()
	event.physical_keycode = key
	event.pressed = is_down
	Input.parse_input_event(event)
	Input.flush_buffered_events()
