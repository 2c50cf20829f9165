extends Node3D
## The demo: bakes the level's navigation mesh, and handles saving, loading and the recording.

const SAVE: String = "user://fight.save"
const RECORDING: String = "user://fight.jsonl"

@onready var world: CombatWorld = $CombatWorld


func _ready() -> void:
	$Level.bake_navigation_mesh(false)
	$Player.refused.connect(func(why: String) -> void: $Hud.show_notice(why.capitalize()))
	$Ogre/Fighter.died.connect($Hud.show_notice.bind("The ogre falls").unbind(1))
	$Mage/Fighter.died.connect($Hud.show_notice.bind("You have fallen").unbind(1))


func _unhandled_key_input(event: InputEvent) -> void:
	match event.physical_keycode if event.is_pressed() else KEY_NONE:
		KEY_F1:
			$CombatOverlay.visible = not $CombatOverlay.visible
		KEY_F2:
			var is_saved := world.save_recording(RECORDING) == OK
			var command := "holdthreat watch " + ProjectSettings.globalize_path(RECORDING)
			$Hud.show_notice(command if is_saved else "The recording has ended already")
		KEY_F5:
			FileAccess.open(SAVE, FileAccess.WRITE).store_buffer(world.save())
			$Hud.show_notice("Saved")
		KEY_F9:
			var error := world.load_save(FileAccess.get_file_as_bytes(SAVE))
			$Hud.show_notice(error if error else "Loaded")
