@tool
class_name CombatWalker
extends RefCounted
## Follows a path on the navigation map for one [CombatFighter].
## It is internal to the add-on, and may change in any release.

## A corner counts as reached from this many metres.
const ARRIVED: float = 0.15
## The seconds for which a path is kept, as doors may close and the walker may be pushed.
const PATH_TIME: float = 0.5

var _corners: Array
var _destination: Variant
var _age: float = 0.0


## The position to walk towards now, or null if the walk is over.
func next_corner(world: CombatWorld, from: Variant, destination: Variant, delta: float) -> Variant:
	_age += delta
	if destination != _destination or _age > PATH_TIME:
		_age = 0.0
		_destination = destination
		_corners = world.find_path(from, destination)
		if _corners.is_empty():
			_corners = [destination]
	while _corners and world.ground_distance(from, _corners[0]) <= ARRIVED:
		_corners.pop_front()
	return _corners[0] if _corners else null
