//! Snapshots: the state of a unit, a ground area or an encounter as plain data, with names in place
//! of ids. Recordings, the server and the JavaScript binding all show a world through these.
//! A snapshot of a whole world that can be restored, as for rollback, is `World::save`.

use std::collections::BTreeMap;

use holdthreat_engine::defs::{Layout, Pick};
use holdthreat_engine::operation::OrderKind;
use holdthreat_engine::{Content, Footprint, Point, UnitView, Word, World, ZoneView};

use crate::scene::{
    Ability, Aura, Cast, Name, Obstacle, Outline, Place, PlacedShape, Shape, Stage, Unit, Zone,
};
use crate::scene::{AuraMarker, Callout, Look};
use crate::unit_names::{UnitNames, team_name};
use holdthreat_engine::{Advice, AuraId, Heading};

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
    let enrages: BTreeMap<_, _> =
        defs.kinds.iter().flat_map(|kind| kind.enrage_casts(defs)).collect();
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
            mechanic: ability.mechanic(defs).map(Name::new_static),
            needs: ability.area.as_ref().map(|area| area.needs).filter(|&needs| needs > 0),
            interruptible: ability.interruptible,
            interrupts: ability.profile.interrupts,
            needs_sight: ability.needs_sight,
            enrage_ms: enrages.get(&id).copied(),
        }
    };
    let (layout, outlines) =
        (defs.arena.layout(), |all: &[Vec<_>]| all.iter().map(|it| outline(it)).collect());
    let doors = defs.names.doors.iter().zip(&layout.doors).filter(|door| !door.0.is_empty());
    let territory = |team| {
        let corners = defs.teams[team].territory.as_ref()?.corners.iter().copied().map(place);
        Some((content.name(team).into(), corners.collect()))
    };
    let radii =
        defs.kinds.ids().map(|kind| (kind, defs.kinds[kind].radius)).filter(|it| it.1 > 0.0);
    let debuffs = defs.auras.ids().filter(|&id| defs.auras[id].profile.harmful);
    Stage {
        about: content.about().into(),
        step_ms: content.step(),
        party: content.name(content.party()).into(),
        bounds: [defs.arena.min, defs.arena.max].map(place),
        obstacles: layout.capsules.iter().map(obstacle).collect(),
        routes: defs.teams.ids().filter_map(route).collect(),
        abilities: defs
            .abilities
            .ids()
            .filter(|&id| defs.names.abilities.defines(id))
            .map(ability)
            .collect(),
        debuffs: debuffs.map(|id| content.name(id).into()).collect(),
        circle: defs.arena.circle.map(|(centre, radius)| (place(centre), radius)),
        falls: defs.arena.falls,
        markers: defs.auras.ids().filter_map(|id| marker(content, id)).collect(),
        walls: outlines(&layout.walls),
        pits: outlines(&layout.pits),
        doors: doors.map(|(name, door)| (name.into(), outlines(&door.outlines))).collect(),
        margin: Some(layout.margin).filter(|&margin| margin != Layout::default().margin),
        territories: defs.teams.ids().filter_map(territory).collect(),
        radii: radii.map(|(kind, radius)| (content.name(kind).into(), radius)).collect(),
        looks: looks(content),
    }
}

fn looks(content: &Content) -> Vec<Look> {
    let defs = content.definitions();
    let kinds = defs.kinds.ids().map(|id| ("unit", content.name(id), &defs.kinds[id].look));
    let abilities =
        defs.abilities.ids().map(|id| ("ability", content.name(id), &defs.abilities[id].look));
    let auras = defs.auras.ids().map(|id| ("aura", content.name(id), &defs.auras[id].look));
    let given = kinds.chain(abilities).chain(auras).filter_map(|(of, name, look)| {
        let holdthreat_engine::defs::Look { name: label, colour, glyph } = look.as_deref()?.clone();
        Some(Look { of: Name::new_static(of), name: name.into(), label, colour, glyph })
    });
    given.collect()
}

fn outline(millimetres: &[[i32; 2]]) -> Outline {
    let mut last = [0, 0];
    let steps = millimetres.iter().flat_map(|corner| {
        let corner = corner.map(|it| (it + 5).div_euclid(10));
        let [x, y] = std::mem::replace(&mut last, corner);
        [corner[0] - x, corner[1] - y]
    });
    Outline(steps.collect())
}

/// The names of the open doors if they differ from `known`, which is then brought up to date.
pub fn open_doors(world: &World, known: &mut Vec<Name>) -> Option<Vec<Name>> {
    let open = || world.doors().filter(|door| door.1).map(|door| world.content().name(door.0));
    (!open().eq(known.iter().map(Name::as_str))).then(|| {
        *known = open().map(Name::from).collect();
        known.clone()
    })
}

/// How an aura shows in the arena, if it does.
fn marker(content: &Content, id: AuraId) -> Option<AuraMarker> {
    let (defs, degrees) = (content.definitions(), |heading: Heading| hundredths(heading.degrees()));
    let aura = &defs.auras[id];
    let blast = aura.blast(defs).map(|id| content.name(id).into());
    let shielded = aura.shielded.map(|side| (degrees(side.turn), 2.0 * degrees(side.edge).abs()));
    let shows = blast.is_some() || shielded.is_some() || aura.flying || aura.untargetable;
    shows.then(|| AuraMarker {
        name: content.name(id).into(),
        blast,
        shielded,
        flying: aura.flying,
        untargetable: aura.untargetable,
    })
}

/// Takes a snapshot of a unit.
pub fn unit(content: &Content, unit_names: &UnitNames, view: UnitView) -> Unit {
    let name = |id| unit_names.name(id).clone();
    let rules = &content.definitions().kinds[view.kind()].threat;
    // Only a unit whose threat table picks its target has a reason for that pick.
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
                tether: aura.tether.map(name),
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
        callout: view.callout().map(|callout| Callout {
            advice: word(callout.advice),
            text: view.callout_text(&callout),
            with: callout.with.map(|id| unit_names.name(id).clone()),
            spot: callout.spot.filter(|_| callout.advice != Advice::StayClear).map(place),
            lands_ms: callout.lands,
        }),
        level: view.level(),
        order: Some(OrderKind::of(view.order()).0)
            .filter(|&order| order != OrderKind::Follow)
            .map(word),
    }
}

/// Takes a snapshot of a telegraph or a lingering ground area.
pub fn zone(content: &Content, unit_names: &UnitNames, view: ZoneView) -> Zone {
    Zone {
        source: unit_names.name(view.source).clone(),
        ability: content.name(view.ability).into(),
        ground: ground(view.footprint),
        follows: view.follows.map(|id| unit_names.name(id).clone()),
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
    use holdthreat_engine::Shape::{Arc, Cone, Cross, Line, Rectangle, Ring};
    match shape {
        Ring { inner, outer } => Shape::Ring(inner, outer),
        Cone { radius, edge } => Shape::Cone(radius, hundredths(2.0 * edge.degrees().abs())),
        Line { length, width } => Shape::Line(length, width),
        Rectangle { length, width } => Shape::Rectangle(length, width),
        Cross { length, width } => Shape::Cross(length, width),
        Arc { inner, outer, edge } => {
            Shape::Arc(inner, outer, hundredths(2.0 * edge.degrees().abs()))
        }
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
