extends SceneTree
## Lets the engine play each bundled encounter to its end on three seeds, and prints the final state
## hashes.


func _initialize():
	for encounter in CompiledCombatContent.get_bundled_names():
		var content = CompiledCombatContent.compile(encounter)
		for random_seed in [1, 2, 3]:
			var world = CombatSimulation.create(content, random_seed, false, false)
			while not world.get_outcome():
				world.step()
			prints(encounter, random_seed, world.get_state_hash())
	quit()
