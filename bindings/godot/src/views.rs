//! A world's events, units and telegraphs as dictionaries, with the game's own nodes and positions in them.

use godot::prelude::*;
use holdthreat::{Event, Field, Millis, UnitView, Word, World, ZoneView};

use crate::convert::{Fighters, Scale, dictionary};
use crate::telegraphs::triangles;

pub(crate) struct Views<'a> {
    pub(crate) world: &'a World,
    pub(crate) fighters: &'a Fighters,
    pub(crate) scale: Scale,
}

impl Views<'_> {
    fn seconds_until(&self, time: Millis) -> Variant {
        ((time - self.world.now()).max(0) as f64 / 1000.0).to_variant()
    }

    fn progress(&self, from: Millis, to: Millis) -> Variant {
        ((self.world.now() - from) as f64 / (to - from).max(1) as f64).min(1.0).to_variant()
    }

    pub(crate) fn event(&self, event: &Event) -> VarDictionary {
        let mut fields =
            dictionary([("event", event.kind.name().to_variant()), ("ms", event.at.to_variant())]);
        self.world.content().for_each_field(&event.kind, &mut |name, field| {
            let value = match field {
                Field::Unit(id) => self.fighters.object(id),
                Field::Text(text) => text.to_variant(),
                Field::Integer(number) => number.to_variant(),
                Field::Number(number) => number.to_variant(),
                Field::Flag(flag) => flag.to_variant(),
                Field::Point(point) => self.scale.position(point),
                _ => Variant::nil(),
            };
            fields.set(name, &value);
        });
        fields
    }

    /// What a fighter mirrors after each frame in which its unit changed.
    pub(crate) fn state(&self, unit: UnitView) -> VarDictionary {
        let (position, length) =
            (|it| self.scale.position(it), |it| self.scale.length(it).to_variant());
        let callout = unit.callout().map(|callout| unit.callout_text(&callout));
        dictionary([
            ("kind", self.world.content().name(unit.kind()).to_variant()),
            ("health", unit.health().to_variant()),
            ("max_health", unit.max_health().to_variant()),
            ("target", self.fighters.object(unit.target())),
            ("target_id", unit.target().map_or(0, |id| id.to_bits() as i64).to_variant()),
            ("in_combat", unit.in_combat().to_variant()),
            ("position", position(unit.position())),
            ("facing", self.scale.direction(unit.facing())),
            ("speed", length(unit.speed())),
            ("destination", unit.destination().map(position).unwrap_or_default()),
            ("walk_speed", length(unit.walk().map_or(0.0, |walk| walk.speed))),
            ("callout", callout.unwrap_or_default().to_variant()),
        ])
    }

    pub(crate) fn cast(&self, unit: UnitView) -> VarDictionary {
        unit.cast().map_or_else(VarDictionary::new, |cast| {
            dictionary([
                ("ability", self.world.content().name(cast.ability).to_variant()),
                ("target", self.fighters.object(cast.target)),
                ("progress", self.progress(cast.started, cast.ends)),
                ("seconds_left", self.seconds_until(cast.ends)),
            ])
        })
    }

    pub(crate) fn callout(&self, unit: UnitView) -> VarDictionary {
        unit.callout().map_or_else(VarDictionary::new, |callout| {
            dictionary([
                ("advice", callout.advice.name().to_variant()),
                ("text", unit.callout_text(&callout).to_variant()),
                ("by", self.world.content().origin_name(callout.by).to_variant()),
                ("with", self.fighters.object(callout.with)),
                ("spot", callout.spot.map(|it| self.scale.position(it)).unwrap_or_default()),
                ("seconds_left", self.seconds_until(callout.lands)),
            ])
        })
    }

    pub(crate) fn threat(&self, unit: UnitView) -> Array<VarDictionary> {
        let mut opponents: Vec<_> = unit.opponents().collect();
        opponents.sort_by(|one, other| other.threat.total_cmp(&one.threat));
        let entries = opponents.iter().map(|it| {
            dictionary([
                ("fighter", self.fighters.object(it.id)),
                ("threat", it.threat.to_variant()),
                ("meter", it.meter.map(Variant::from).unwrap_or_default()),
            ])
        });
        entries.collect()
    }

    pub(crate) fn telegraph(&self, zone: ZoneView) -> VarDictionary {
        let corners = triangles(zone.footprint).into_iter().map(|it| self.scale.position(it));
        dictionary([
            ("ability", self.world.content().name(zone.ability).to_variant()),
            ("source", self.fighters.object(zone.source)),
            ("follows", self.fighters.object(zone.follows)),
            ("position", self.scale.position(zone.footprint.origin)),
            ("triangles", corners.collect::<VarArray>().to_variant()),
            ("progress", self.progress(zone.since, zone.lands)),
            ("seconds_left", self.seconds_until(zone.lands)),
        ])
    }
}
