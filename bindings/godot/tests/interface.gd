extends SceneTree
## Lists the classes of the add-on, with their methods, properties and signals, one fact a line.
## `compat/holds` compares the list with that of each release.

const ADDON = "res://addons/holdthreat/"
const INTERNAL = ["CombatRoster", "CombatWalker"]


func _initialize():
	for type in ClassDB.get_class_list():
		if ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION:
			prints(type, "extends", ClassDB.get_parent_class(type))
			list_calls(type, "func", ClassDB.class_get_method_list(type, true))
			list_calls(type, "signal", ClassDB.class_get_signal_list(type, true))
			list_properties(type, ClassDB.class_get_property_list(type, true))
	for entry in ProjectSettings.get_global_class_list():
		if entry.path.begins_with(ADDON) and entry["class"] not in INTERNAL:
			var script = load(entry.path)
			prints(entry["class"], "extends", script.get_instance_base_type())
			list_calls(entry["class"], "func", script.get_script_method_list())
			list_calls(entry["class"], "signal", script.get_script_signal_list())
			list_properties(entry["class"], script.get_script_property_list())
	quit()


## Each number of arguments that a call takes is a fact of its own, so optional ones can be added.
func list_calls(type, keyword, calls):
	for it in calls.filter(is_public):
		for count in range(it.args.size() - it.default_args.size(), it.args.size() + 1):
			var arguments = ", ".join(it.args.slice(0, count).map(type_of))
			prints(type, keyword, "%s(%s) -> %s" % [it.name, arguments, type_of(it["return"])])


func list_properties(type, properties):
	var headings = PROPERTY_USAGE_CATEGORY | PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP
	for it in properties.filter(is_public):
		if not it.usage & headings:
			prints(type, "var", "%s: %s" % [it.name, type_of(it)])


func is_public(member):
	return not member.name.begins_with("_") and not member.name.begins_with("@")


func type_of(value):
	return String(value["class_name"]) if value["class_name"] else type_string(value.type)
