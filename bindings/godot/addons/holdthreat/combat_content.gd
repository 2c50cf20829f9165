@tool
@icon("icon.svg")
class_name CombatContent
extends Resource
## A content file: the abilities, auras, units, teams and rules of a fight.
##
## Any [code].toml[/code] file of the project loads as one. Drag it to a [CombatWorld], which then
## reloads it whenever it is saved, even while the game runs. A version with errors is reported,
## and the last good one stays in use.

## The errors in the file as it is now, each with its line. It is empty if there are none.
@export_custom(PROPERTY_HINT_MULTILINE_TEXT, "", PROPERTY_USAGE_EDITOR | PROPERTY_USAGE_READ_ONLY)
var errors: String:
	get:
		_compile_once()
		return _errors

## The path of the file, or the name of a bundled encounter.
@export_storage var path: String

var _errors: String
var _compiled: CompiledCombatContent
var _description: Dictionary
# The checksum of each file that the last compile asked for. It is empty for one that was missing.
var _checksums: Dictionary[String, String]
var _has_tried: bool = false


## Opens a content file, or a bundled encounter such as [code]"warchief"[/code].
static func open(path_or_name: String) -> CombatContent:
	var content := CombatContent.new()
	content.path = path_or_name
	return content


## The last version that had no errors, or null if there has been none.
func get_compiled() -> CompiledCombatContent:
	_compile_once()
	return _compiled


## The content's [code]about[/code], [code]variants[/code] and [code]warnings[/code], and its
## [code]kinds[/code], [code]abilities[/code] and [code]auras[/code] with the names that players
## see.
func describe() -> Dictionary:
	if _description.is_empty() and get_compiled():
		_description = _compiled.describe()
	return _description


## Compiles again, and emits [signal Resource.changed], if the file or one that it includes has
## changed.
func reload_if_changed() -> void:
	for file: String in _checksums:
		if _checksums[file] != FileAccess.get_md5(file):
			_compile()
			notify_property_list_changed()
			emit_changed()
			return


# Compiling waits until it is needed, as a resource can be loaded on any thread.
func _compile_once() -> void:
	if not _has_tried:
		_compile()


func _compile() -> void:
	var result := CompiledCombatContent.compile(path)
	_has_tried = true
	_errors = result.get_errors()
	_checksums.clear()
	for file: String in result.get_files():
		_checksums[file] = FileAccess.get_md5(file)
	if _errors.is_empty():
		_compiled = result
		_description = {}
