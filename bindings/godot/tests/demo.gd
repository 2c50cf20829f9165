extends "suite.gd"
## Plays the demo.

var demo
var mage
var ogre
var companions
var events


func open_demo(when_ready = func(): pass):
	demo = load("res://main.tscn").instantiate()
	root.add_child(demo)
	when_ready.call()
	mage = demo.get_node("Mage/Fighter")
	ogre = demo.get_node("Ogre/Fighter")
	companions = ["Warrior", "Priest", "Rogue"].map(func(it): return demo.get_node(it + "/Fighter"))
	events = []
	demo.world.event_happened.connect(events.append)
	await until(func(): return demo.world.find_path(Vector3.ZERO, Vector3.ONE), 60, "a mesh")


func hits_by(ability):
	return events.filter(func(it): return it.event == "damage" and it.by == ability)


## Has the player walk round the wall, and then follow their callouts and cast until `condition`.
func fight_until(condition, seconds, what):
	if not ogre.in_combat:
		mage.perform("move", {"to": Vector3(9, 0, 4)})
		await until(func(): return ogre.in_combat, 10, "the ogre to notice the party")
	var play = func():
		var spot = mage.get_callout().get("spot")
		if spot != null and spot.distance_to(mage.get_position()) > 0.5:
			mage.perform("move", {"to": spot})
		elif mage.get_cast().is_empty() and mage.cast("fireball", ogre) == "no_line_of_sight":
			mage.perform("move", {"to": ogre.get_position() if spot == null else spot})
		return condition.call()
	await until(play, seconds, what)


func test_a_wall_blocks_a_cast_and_the_keys_walk_round_it():
	await open_demo()
	press(KEY_1)
	expect(demo.get_node("Hud/Notice").text == "No Line Of Sight", "the wall to block the cast")
	await wait(2)
	expect(not ogre.in_combat, "the wall to hide the party")
	press(KEY_D)
	await until(func(): return not mage.get_cast_refusal("fireball", ogre), 5, "a clear shot")
	await wait(0.3)
	press(KEY_D, false)
	await wait(0.1)
	press(KEY_1)
	await until(func(): return hits_by("fireball"), 6, "the fireball to land")


func test_companions_walk_round_the_wall():
	await open_demo()
	# The player is put on the far side, so the companions have no trail to follow.
	mage.get_parent().position = Vector3(0, 0, 4)
	var warrior = companions[0]
	await until(func(): return warrior.get_position().z < 8, 10, "the warrior to pass the wall")
	expect(absf(warrior.get_position().x) > 7, "him to go round its end")
	await until(func(): return ogre.target == warrior, 10, "him to take the ogre")


func test_the_party_plays_the_mechanics_and_wins_and_the_fight_is_recorded():
	await open_demo()
	var callouts = []
	mage.callout_changed.connect(callouts.append)
	await fight_until(func(): return not ogre.health, 240, "the ogre to die")
	var meteor = hits_by("meteor")
	meteor = meteor.filter(func(it): return it.ms == meteor[0].ms)
	expect(meteor.size() == 4, "all four to share the first meteor")
	expect(
		["Stack on Priest", "Hide from Blinding Light"].all(callouts.has), "these: %s" % [callouts]
	)
	var lights = events.filter(
		func(it): return it.event == "cast_finished" and it.ability == "blinding_light"
	)
	# An average hero makes a mistake now and then.
	expect(hits_by("blinding_light").size() < 2 * lights.size(), "most to hide from the light")
	expect(hits_by("claw").all(func(it): return it.target is CombatFighter), "fighters in events")
	expect(demo.world.save_recording(OS.get_environment("RECORDING")) == OK, "a recording")


func test_a_save_loads_in_a_fresh_scene_with_its_summons():
	await open_demo()
	await fight_until(func(): return demo.world.get_fighters().size() == 7, 60, "imps")
	press(KEY_F5)
	var describe = func(it): return [it.kind, it.health, it.get_position().snappedf(0.01)]
	var saved = demo.world.get_fighters().map(describe)
	var saved_hash = demo.world.simulation.get_state_hash()
	demo.free()

	var load_at_once = func():
		expect(demo.world.load_save([1, 2, 3]) != "", "an error for what is no save")
		press(KEY_F9)
		expect(saved.all(demo.world.get_fighters().map(describe).has), "each fighter as it was")
		expect(demo.world.simulation.get_state_hash() == saved_hash, "the same state")
	await open_demo(load_at_once)
	await wait(0.1)
	expect(demo.world.get_fighters().size() == 7, "nobody twice")
	var health = ogre.health
	await fight_until(func(): return ogre.health < health - 1000, 30, "the fight to go on")
