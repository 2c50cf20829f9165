extends "demo.gd"
## Takes the picture for the docs, to the path in `SCREENSHOT`. It needs a display.


func _initialize():
	await physics_frame
	RenderingServer.render_loop_enabled = false
	await open_demo()
	var is_stacking = func():
		var callout = mage.get_callout()
		return callout.get("advice") == "stack" and callout.seconds_left < 1.5
	await fight_until(is_stacking, 60, "a meteor")
	RenderingServer.render_loop_enabled = true
	await wait(0.1)
	await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_png(OS.get_environment("SCREENSHOT"))
	quit()
