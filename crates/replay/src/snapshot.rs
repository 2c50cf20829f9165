//! Snapshots: the state of a unit, a ground area or an encounter as plain data, with names in place
//! of ids. Recordings, the server and the JavaScript binding all show a world through these.

use holdthreat_engine::defs::Pick;
use holdthreat_engine::{Content, Footprint, Point, UnitView, Word, ZoneView};

use crate::scene::{
    Ability, Aura, Cast, Name, Obstacle, Place, PlacedShape, Shape, Stage, Unit, Zone,
};
use crate::unit_names::{UnitNames, team_name};

/// The fixed data of an encounter: its arena and routes, and descriptions of abilities and auras.
pub fn stage(content: &Content) -> Stage {
    let defs = content.definitions();
    let obstacle = |wall: &holdthreat_engine::defs::Obstacle| Obstacle {
        from: place(wall.from),
        to: place(wall.to),
        radius: wall.radius,
        pit: wall.see_through,
    };
    let route = |team| {
        let waypoints = defs.teams[team].route.as_ref()?.legs().map(|leg| place(leg.0));
        Some((content.name(team).into(), waypoints.collect()))
    };
    let ability = |id| {
        let ability = &defs.abilities[id];
        Ability {
            name: content.name(id).into(),
            school: defs.names.schools[ability.school].as_str().into(),
            aim: word(ability.profile.aim),
            harmful: ability.profile.harmful,
            projectile: ability.projectile.is_some(),
            trap: ability.area.as_ref().is_some_and(|area| area.trap),
            range: ability.profile.range,
            shape: ability.area.as_ref().map(|area| shape(area.shape)),
            cast_ms: ability.cast,
            cooldown_ms: ability.cooldown,
        }
    };
    let debuffs = defs.auras.ids().filter(|&id| defs.auras[id].profile.harmful);
    Stage {
        about: content.about().into(),
        step_ms: content.step(),
        party: content.name(content.party()).into(),
        bounds: [defs.arena.min, defs.arena.max].map(place),
        obstacles: defs.arena.obstacles.iter().map(obstacle).collect(),
        routes: defs.teams.ids().filter_map(route).collect(),
        abilities: defs.abilities.ids().map(ability).collect(),
        debuffs: debuffs.map(|id| content.name(id).into()).collect(),
    }
}

/// Takes a snapshot of a unit.
pub fn unit(content: &Content, unit_names: &UnitNames, view: UnitView) -> Unit {
    let name = |id| unit_names.name(id).clone();
    let rules = &content.definitions().kinds[view.kind()].threat;
    let by_threat = view.reason().is_some();
    let percent = |share: f64| (share * 100.0).round() as u16;
    let threat = view
        .opponents()
        .filter(|_| by_threat)
        .map(|foe| (name(foe.id), foe.threat.round() as i64, foe.meter.map(percent)));
    Unit {
        kind: content.name(view.kind()).into(),
        team: team_name(content, view.team()),
        faction: view.faction().map(|id| content.name(id).into()),
        role: view.role().map(word),
        rank: word(view.rank()),
        owner: view.owner().map(name),
        patron: view.patron().map(name),
        at: place(view.position()),
        facing: view.facing().degrees().round() as i16,
        health: view.health(),
        max_health: view.max_health(),
        resources: view
            .resources()
            .map(|pool| (content.name(pool.resource).into(), pool.amount, pool.max))
            .collect(),
        target: view.target().map(name),
        cast: view.cast().map(|cast| Cast {
            ability: content.name(cast.ability).into(),
            target: cast.target.map(name),
            started_ms: cast.started,
            ends_ms: cast.ends,
        }),
        auras: view
            .auras()
            .map(|aura| Aura {
                name: content.name(aura.aura).into(),
                stacks: aura.stacks,
                ends_ms: aura.ends,
            })
            .collect(),
        stance: view.stance().map(word),
        phase: view.phase().map(|id| content.name(id).into()),
        foes: view.opponents().map(|foe| name(foe.id)).collect(),
        threat: threat.collect(),
        margins: (by_threat && rules.choice.pick == Pick::Highest)
            .then(|| [rules.switch.melee_margin, rules.switch.ranged_margin].map(percent)),
        social: view.social_range(),
        territory: view.territory().map(|(centre, radius)| (place(centre), radius)),
    }
}

/// Takes a snapshot of a telegraph or a lingering ground area.
pub fn zone(content: &Content, unit_names: &UnitNames, view: ZoneView) -> Zone {
    Zone {
        source: unit_names.name(view.source).clone(),
        ability: content.name(view.ability).into(),
        ground: ground(view.footprint),
        since_ms: view.since,
        lands_ms: view.lands,
        ends_ms: view.ends,
    }
}

pub(crate) fn ground(footprint: Footprint) -> PlacedShape {
    let facing = hundredths(footprint.heading.degrees());
    PlacedShape { shape: shape(footprint.shape), at: place(footprint.origin), facing }
}

fn shape(shape: holdthreat_engine::Shape) -> Shape {
    use holdthreat_engine::Shape::{Cone, Line, Ring};
    match shape {
        Ring { inner, outer } => Shape::Ring(inner, outer),
        Cone { radius, edge } => Shape::Cone(radius, hundredths(2.0 * edge.degrees().abs())),
        Line { length, width } => Shape::Line(length, width),
        round => Shape::Circle(round.reach()),
    }
}

/// Converts a point to a 2D position, rounded to the centimetre.
pub fn place(point: Point) -> Place {
    [point.x, point.y].map(hundredths)
}

/// Rounds to two decimals. Adding `0.0` turns `-0.0` into `0.0`, so that both are written the same.
pub(crate) fn hundredths(value: f32) -> f32 {
    (value * 100.0).round() / 100.0 + 0.0
}

fn word(word: impl Word) -> Name {
    Name::new_static(word.name())
}
