//! Lists the hits that a team can see coming: from zones on the ground, casts, auras and the
//! scripts of its foes. It knows what an experienced raider would, and never a roll still to come.

mod abilities;
mod effects;
mod signs;

use super::board::{Board, Scene};
use super::hit::{Ground, GroundKind, Hit, Reach};
use crate::defs::{Ability, EffectsId, Traits};
use crate::event::Origin;
use crate::id::{Millis, NEVER, UnitId};
use crate::query::relations;
use crate::space::{Footprint, Point};
use crate::state::{Plan, Unit, Zone};

/// How far ahead the forecast looks.
const HORIZON: Millis = 10_000;
/// The time for which a hero is charged for staying in an ongoing hit.
const STAY: Millis = 3000;
/// The most hits in one forecast, and the most casts and effects that are followed to find them.
const MOST: (usize, u32) = (400, 4000);

/// Buffers that forecasts reuse.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    zones: Vec<Zone>,
    ranking: Vec<(u64, UnitId)>,
    places: Vec<(UnitId, Point)>,
}

/// One forecast in the making.
pub(super) struct Forecast<'a> {
    scene: Scene<'a>,
    board: &'a mut Board,
    scratch: &'a mut Scratch,
    plan: &'a mut Plan,
    followed: u32,
}

/// What is known of a hit before its effects and its reach are.
#[derive(Clone, Copy)]
struct Lead<'a> {
    source: &'a Unit,
    /// Where the source will be.
    from: Point,
    by: Origin,
    since: Millis,
    lands: Millis,
    until: Millis,
    /// The time between landings, if there are several.
    every: Millis,
    stacks: u32,
    partner: Option<UnitId>,
    /// Whether the source stands still until the hit lands.
    is_rooted: bool,
    /// Whether nothing shows the hit yet, so that it is known only from a script.
    is_anticipated: bool,
    depth: u8,
}

impl<'a> Lead<'a> {
    /// The lead `time` later.
    fn after(self, time: Millis) -> Self {
        Self { lands: self.lands + time, until: self.until + time, ..self }
    }
}

impl<'a> Forecast<'a> {
    pub(super) fn new(
        scene: Scene<'a>,
        board: &'a mut Board,
        scratch: &'a mut Scratch,
        plan: &'a mut Plan,
    ) -> Self {
        Self { scene, board, scratch, plan, followed: 0 }
    }

    /// Puts every coming hit on the board, and has the plan reviewed when the next comes into view.
    pub(super) fn run(mut self) {
        let state = self.scene.state;
        self.add_zones();
        for hero in 0..self.board.heroes.len() {
            let unit = &state.units[self.board.heroes[hero].id];
            unit.combat().auras.iter().for_each(|aura| self.add_aura(unit, aura));
        }
        for foe in self.scene.foes().filter(|foe| !foe.status.hidden) {
            foe.combat().cast.iter().for_each(|cast| self.add_cast(foe, cast));
            // An aura that a foe always has cannot be waited out, so heroes fight on in it.
            foe.combat()
                .auras
                .iter()
                .filter(|aura| aura.ends < NEVER)
                .for_each(|aura| self.add_aura(foe, aura));
            self.add_script(foe);
        }
    }

    fn lead(&self, source: &'a Unit, by: Origin, since: Millis, lands: Millis) -> Lead<'a> {
        let (from, is_rooted) = (source.at(self.scene.state.now), source.speed == 0.0);
        Lead {
            source,
            from,
            by,
            since,
            lands,
            until: lands,
            every: STAY,
            stacks: 1,
            partner: None,
            is_rooted,
            is_anticipated: false,
            depth: 0,
        }
    }

    /// Whether something at `time` is within `range` of now. If not, a review is due when it is.
    fn is_in_view(&mut self, time: Millis, range: Millis) -> bool {
        let is_near = time - range <= self.scene.state.now;
        if !is_near && time < NEVER {
            self.plan.review_by(time - range);
        }
        is_near
    }

    fn is_hostile(&self, source: &Unit) -> bool {
        let state = self.scene.state;
        self.board
            .heroes
            .first()
            .is_some_and(|hero| !relations::are_friends(state, source, &state.units[hero.id]))
    }

    /// Counts one more thing followed, and says whether the forecast may go on.
    fn may_follow(&mut self) -> bool {
        self.followed += 1;
        self.board.hits.len() < MOST.0 && self.followed <= MOST.1
    }

    fn hit(&self, lead: Lead<'a>, effects: EffectsId, reach: Reach, anchor: Point) -> Hit {
        let Lead { source, by, since, lands, until, stacks, partner, .. } = lead;
        let left = (until - lands.max(self.scene.state.now)).clamp(0, STAY);
        let landings = (1 + left / lead.every.max(100)) as f32;
        let traits = Traits::of(self.scene.ctx, effects);
        Hit {
            source: source.id,
            by,
            effects,
            traits,
            reach,
            anchor,
            since,
            lands,
            until,
            landings,
            stacks,
            partner,
        }
    }

    fn add_hit(&mut self, lead: Lead<'a>, effects: EffectsId, reach: Reach, anchor: Point) {
        if lead.until > self.scene.state.now && self.board.hits.len() < MOST.0 {
            self.board.add(self.scene, self.hit(lead, effects, reach, anchor));
        }
    }
}

/// Whether `ability` leaves a pool where its target stands, so that the target should first walk away.
fn leaves_pool(ability: &Ability) -> bool {
    ability.area.as_ref().is_some_and(|area| {
        area.lingers > 0 && area.at.is_empty() && area.chases.is_none() && !area.is_soaked()
    })
}

/// An area that stays on `footprint`.
fn ground(ability: &Ability, footprint: Footprint) -> Ground {
    let kind = match &ability.area {
        Some(area) if area.gaze => GroundKind::Gaze,
        Some(area) if area.needs > 0 && !area.follows => {
            GroundKind::Tower { needs: area.needs, unmet: area.unmet, split: area.split }
        }
        Some(area) if area.is_soaked() => GroundKind::Stack { split: area.split },
        _ => GroundKind::Danger,
    };
    let lingers = ability.area.as_ref().is_some_and(|area| area.lingers > 0);
    Ground {
        footprint,
        carrier: None,
        chased: None,
        tanked_by: None,
        kind,
        needs_sight: ability.needs_sight,
        lingers,
        is_zone: false,
        is_sidestepped: false,
    }
}
