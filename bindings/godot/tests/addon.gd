extends "suite.gd"
## Uses the addon in a project that has nothing else.

const FILE = "res://fight.toml"
const FIGHT = """
include = ["heroes", "numbers.toml"]
encounter.start = "idle"
factions = { heroes = { enemies = ["monsters"] }, monsters = {} }
teams.party.faction = "heroes"
units.hero = { like = "mage", speed = 6 }
units.healer = { like = "priest", speed = 6 }
units.wolf = { behaviour = "aggressive", attack = "bite" }
"""


## Keeps the errors that are logged while it is on.
class Errors:
	extends Logger
	var texts = ""

	func _log_error(_function, _file, _line, code, rationale, _notify, _type, _traces):
		texts += code + rationale


func write(path, text):
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func add_world(world, numbers = "units.wolf.health = 5000"):
	write(FILE, FIGHT)
	write("res://numbers.toml", numbers)
	world.content = ResourceLoader.load(FILE, "", ResourceLoader.CACHE_MODE_IGNORE)
	root.add_child(world)
	return world


func add_fighter(body, fighter, kind, position):
	body.add_child(fighter)
	root.add_child(body)
	# A game can set these in any order, before the fighter is first used.
	body.position = position
	fighter.kind = kind
	fighter.team = "" if kind == "wolf" else "party"
	fighter.faction = "monsters"
	fighter.player_controlled = kind == "hero"
	return fighter


func add_3d(kind, position = Vector3.ZERO):
	return add_fighter(CharacterBody3D.new(), CombatFighter3D.new(), kind, position)


func test_in_2d_a_wolf_walks_round_a_wall_and_a_companion_heals():
	var wall = StaticBody2D.new()
	var outline = CollisionPolygon2D.new()
	outline.polygon = [Vector2(-16, -100), Vector2(16, -100), Vector2(16, 100), Vector2(-16, 100)]
	wall.add_child(outline)
	var region = NavigationRegion2D.new()
	region.add_child(wall)
	root.add_child(region)
	region.navigation_polygon = NavigationPolygon.new()
	var bounds = [Vector2(-600, -600), Vector2(600, -600), Vector2(600, 600), Vector2(-600, 600)]
	region.navigation_polygon.add_outline(bounds)
	region.bake_navigation_polygon(false)

	var world = add_world(CombatWorld2D.new())
	var add = func(kind, x):
		return add_fighter(Node2D.new(), CombatFighter2D.new(), kind, Vector2(x, 0))
	var hero = add.call("hero", -100)
	var healer = add.call("healer", -200)
	var wolf = add.call("wolf", 100)
	await until(func(): return world.find_path(Vector2(-99, 0), Vector2(99, 0)), 60, "a mesh")
	expect(hero.cast("fireball", wolf) == "no_line_of_sight", "the wall to block sight")
	wolf.take_damage(1, hero)
	await until(func(): return wolf.get_position().x < 0, 10, "the wolf to come")
	expect(absf(wolf.get_position().y) > 100, "it to pass the wall's end")
	hero.take_damage(1200)
	var healers = []
	hero.healed.connect(func(_amount, source, _by): healers.append(source))
	await until(func(): return healer in healers, 10, "a heal")


func test_a_monster_notices_a_hero_who_comes_near_and_forgets_one_who_is_freed():
	add_world(CombatWorld3D.new())
	var hero = add_3d("hero", Vector3(40, 0, 0))
	var wolf = add_3d("wolf")
	var targets = []
	wolf.target_changed.connect(targets.append)
	await wait(2)
	expect(not wolf.in_combat, "peace at 40 m")
	hero.get_parent().position.x = 10
	await until(func(): return hero.health < hero.max_health, 10, "a bite")
	expect(targets == [hero] and wolf.get_threat()[0].fighter == hero, "the hero as its target")
	hero.get_parent().free()
	await until(func(): return not wolf.in_combat, 10, "the wolf to calm down")


func test_a_character_keeps_its_level_and_has_tooltips():
	add_world(CombatWorld3D.new())
	var hero = add_3d("hero")
	expect(hero.perform("level", {"to": 12.0}) == "", "a new level")
	expect(hero.get_tooltip("fireball").costs.mana == 90, "a cost")
	var text = hero.export_character()
	hero.get_parent().free()
	var again = add_3d("hero")
	again.character = text
	expect(again.get_sheet().get("level") == 12, "the level to come along")


func test_content_that_is_broken_at_launch_or_later_is_reported_and_reloads():
	var errors = Errors.new()
	OS.add_logger(errors)
	print("Errors are expected from here")
	var world = add_world(CombatWorld3D.new(), "units.wolf.helth = 1")
	var wolf = add_3d("wolf")
	await wait(0.1)
	expect("numbers.toml:1" in errors.texts and "health" in world.content.errors, "the error")
	write("res://numbers.toml", "units.wolf.health = 700")
	await until(func(): return wolf.max_health == 700, 9000, "the wolf to join")
	write("res://numbers.toml", "units.wolf.health = ")
	await until(func(): return world.content.errors, 9000, "the second error")
	expect(wolf.max_health == 700, "the last good content to stay")
	write("res://numbers.toml", "units.wolf.health = 900")
	await until(func(): return wolf.max_health == 900, 9000, "the reload")
	expect(wolf.cast("fierball") != "" and "no ability `fierball`" in errors.texts, "a named typo")
	OS.remove_logger(errors)
	print("Errors are expected up to here")


func test_ordinary_mistakes_are_named():
	var errors = Errors.new()
	OS.add_logger(errors)
	print("Errors are expected from here")
	var world = CombatWorld3D.new()
	root.add_child(world)
	add_3d("wolf").faction = ""
	add_3d("")
	add_fighter(Node2D.new(), CombatFighter2D.new(), "wolf", Vector2.ZERO)
	await wait(0.1)
	world.content = CombatContent.open("lich")
	await wait(0.1)
	for words in ["has no Content", "has no Kind", "a CombatWorld2D", "has no Faction"]:
		expect(words in errors.texts, words)
	OS.remove_logger(errors)
	print("Errors are expected up to here")


func test_a_lone_table_follows_its_attackers():
	var nodes = [Node3D.new(), Node3D.new(), Node3D.new()]
	nodes.map(root.add_child)
	var table = ThreatTable.new()
	nodes[0].add_child(table)
	nodes[2].position.x = 20
	var reasons = []
	table.target_changed.connect(
		func(_target, reason): reasons.append([table.get_target(), reason])
	)
	table.add_damage(nodes[1], 40, 2.5)
	await wait(0.1)
	table.add_damage(nodes[2], 120)
	await wait(0.1)
	expect(table.get_entries()[0].attacker == nodes[2], "the mage to lead")
	expect(table.get_target() == nodes[1], "the tank to hold, as the mage is far")
	table.add_damage(nodes[2], 20)
	await wait(0.1)
	expect(reasons[-1] == [nodes[2], "overtaken"], "the mage to pull")
	nodes[2].free()
	await wait(0.1)
	expect(table.get_target() == nodes[1], "the tank again")
