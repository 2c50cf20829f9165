@tool
class_name CombatContentLoader
extends ResourceFormatLoader
## Loads [code].toml[/code] files as [CombatContent]. Godot registers it by itself.


func _get_recognized_extensions() -> PackedStringArray:
	return ["toml"]


func _handles_type(type: StringName) -> bool:
	return type == &"Resource"


func _get_resource_type(path: String) -> String:
	return "Resource" if path.get_extension() == "toml" else ""


func _get_resource_script_class(path: String) -> String:
	return "CombatContent" if path.get_extension() == "toml" else ""


func _load(path: String, _original: String, _use_sub_threads: bool, _cache_mode: int) -> Variant:
	if not FileAccess.file_exists(path):
		return ERR_FILE_NOT_FOUND
	return CombatContent.open(path)
