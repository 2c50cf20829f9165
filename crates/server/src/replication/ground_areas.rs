//! The telegraphs and lingering areas that each client is sent.

use holdthreat_engine::{AbilityId, Footprint, Point, UnitId};
use holdthreat_replay::scene::Zone;
use holdthreat_replay::snapshot;

use super::visibility::{Scene, UNSEEN, Visibility};

/// The players who can see a ground area.
pub(super) struct GroundAudience {
    origin: Point,
    reach: f32,
    /// The caster, if the area is a trap, which only its side sees.
    trapper: Option<UnitId>,
}

impl GroundAudience {
    pub(super) fn of(scene: Scene, source: UnitId, ability: AbilityId, ground: &Footprint) -> Self {
        let area = scene.world.content().definitions().abilities[ability].area.as_ref();
        let trapper = area.is_some_and(|area| area.trap).then_some(source);
        Self { origin: ground.origin, reach: ground.shape.reach(), trapper }
    }

    pub(super) fn includes(&self, visibility: &Visibility) -> bool {
        visibility.is_near(self.origin, self.reach)
            && self.trapper.is_none_or(|unit| visibility.is_ally(unit))
    }
}

/// A ground area at one sync.
pub(super) struct GroundArea {
    zone: Zone,
    audience: GroundAudience,
    /// Those of its caster and the unit that it follows who are hidden.
    hidden: Vec<UnitId>,
}

impl GroundArea {
    pub(super) fn all(scene: Scene) -> Vec<Self> {
        let areas = scene.world.zones().map(|view| Self {
            zone: snapshot::zone(scene.world.content(), scene.names, view),
            audience: GroundAudience::of(scene, view.source, view.ability, &view.footprint),
            hidden: view
                .follows
                .into_iter()
                .chain([view.source])
                .filter(|&unit| scene.is_hidden(unit))
                .collect(),
        });
        areas.collect()
    }

    /// The area as a player is told of it, if at all.
    pub(super) fn seen_by(&self, visibility: &Visibility) -> Option<Zone> {
        let mut zone = self.audience.includes(visibility).then(|| self.zone.clone())?;
        let secrets = visibility.secrets(&self.hidden);
        zone.follows.take_if(|name| secrets.contains(&&*name));
        Some(if secrets.contains(&&zone.source) { Zone { source: UNSEEN, ..zone } } else { zone })
    }
}
