//! Everything that a Rust program can read of a world, as JSON for the other languages. Each key has the name of the
//! Rust method or field, with `_ms` after it for a time. Units and content go by name.

use holdthreat_engine::defs::label;
use holdthreat_engine::{
    Callout, Content, Explanation, Heading, Hitch, Named, Point, Snag, Steering, UnitId, UnitView,
    VariableId, Verdict, Word, World,
};
use serde_json::{Map, Value, json};

use crate::snapshot::{self, ground};
use crate::unit_names::team_name;

fn point(Point { x, y, z }: Point) -> [f32; 3] {
    [x, y, z]
}

/// Puts names in place of the ids of one world.
#[derive(Clone, Copy)]
pub(super) struct Views<'a>(pub(super) &'a World);

impl<'a> Views<'a> {
    fn unit_name(self, id: impl Into<Option<UnitId>>) -> Option<String> {
        self.0.unit(id.into()?).map(UnitView::name)
    }

    fn name(self, id: impl Named) -> &'a str {
        self.0.content().name(id)
    }

    fn variables(self, value: impl Fn(VariableId) -> Option<f64>) -> Map<String, Value> {
        let ids = self.0.content().definitions().variables.ids();
        ids.filter_map(|id| Some((self.name(id).into(), value(id)?.into()))).collect()
    }

    pub(super) fn world(self) -> Value {
        let (world, content) = (self.0, self.0.content());
        let zones = world.zones().map(|zone| {
            json!({
                "source": self.unit_name(zone.source), "ability": self.name(zone.ability),
                "footprint": ground(zone.footprint), "follows": self.unit_name(zone.follows),
                "since_ms": zone.since, "lands_ms": zone.lands, "ends_ms": zone.ends,
            })
        });
        json!({
            "now_ms": world.now(), "seed": world.seed().to_string(), "outcome": world.outcome().map(Word::name),
            "is_hosted": world.is_hosted(), "is_explaining": world.is_explaining(), "work": world.work(),
            "teams": world.teams().map(|team| team_name(content, team)).collect::<Vec<_>>(),
            "doors": world.doors().map(|(id, open)| (self.name(id).into(), open.into())).collect::<Map<_, _>>(),
            "variables": self.variables(|id| world.variable(id)), "zones": zones.collect::<Vec<_>>(),
        })
    }

    /// All but what the question `sheet` answers.
    pub(super) fn unit(self, unit: UnitView) -> Value {
        let content = self.0.content();
        let resources = unit.resources().map(|it| {
            (self.name(it.resource).into(), json!({ "amount": it.amount, "max": it.max }))
        });
        let auras = unit.auras().map(|it| {
            json!({
                "aura": self.name(it.aura), "source": self.unit_name(it.source), "stacks": it.stacks,
                "ends_ms": it.ends, "tether": self.unit_name(it.tether), "absorb": it.absorb,
            })
        });
        let opponents = unit.opponents().map(|it| {
            json!({
                "unit": self.unit_name(it.id), "cause": it.cause.name(), "since_ms": it.since, "found": it.found,
                "threat": it.threat, "meter": it.meter,
            })
        });
        let cast = unit.cast().map(|it| {
            json!({
                "ability": self.name(it.ability), "target": self.unit_name(it.target),
                "started_ms": it.started, "ends_ms": it.ends,
            })
        });
        let cooldowns =
            unit.abilities().iter().map(|&id| (self.name(id).into(), unit.cooldown(id).into()));
        let parts = [
            json!({
                "id": unit.id().to_bits(), "name": unit.name(), "label": unit.label(), "kind": self.name(unit.kind()),
                "team": team_name(content, unit.team()), "home_team": team_name(content, unit.home_team()),
                "faction": unit.faction().map(|id| self.name(id)), "role": unit.role().map(Word::name),
                "rank": unit.rank().name(), "radius": unit.radius(), "is_hero": unit.is_hero(),
                "owner": self.unit_name(unit.owner()), "patron": self.unit_name(unit.patron()),
                "gambits": unit.gambits().lines().collect::<Vec<_>>(), "variables": self.variables(|id| unit.variable(id)),
            }),
            json!({
                "position": point(unit.position()), "facing": unit.facing().degrees(), "speed": unit.speed(),
                "destination": unit.destination().map(point), "is_flying": unit.is_flying(),
                "walk": unit.walk().map(|walk| json!({ "to": point(walk.to), "speed": walk.speed })),
                "stance": unit.stance().map(Word::name), "social_range": unit.social_range(),
                "territory": unit.territory().map(|(centre, radius)| (point(centre), radius)),
            }),
            json!({
                "is_alive": unit.is_alive(), "health": unit.health(), "max_health": unit.max_health(),
                "resources": resources.collect::<Map<_, _>>(), "auras": auras.collect::<Vec<_>>(),
                "is_hidden": unit.is_hidden(), "is_targetable": unit.is_targetable(), "in_combat": unit.in_combat(),
                "is_attacking": unit.is_attacking(), "target": self.unit_name(unit.target()),
                "reason": unit.reason().map(|it| it.name()), "opponents": opponents.collect::<Vec<_>>(),
            }),
            json!({
                "cast": cast, "queued": unit.queued().map(|id| self.name(id)), "phase": unit.phase().map(|id| self.name(id)),
                "cooldown_ms": cooldowns.collect::<Map<_, _>>(), "global_cooldown_ms": unit.global_cooldown(),
                "callout": unit.callout().map(|it| self.callout(unit, it)),
            }),
        ];
        parts.into_iter().filter_map(|part| part.as_object().cloned()).flatten().collect()
    }

    fn callout(self, unit: UnitView, callout: Callout) -> Value {
        json!({
            "advice": callout.advice.name(), "text": unit.callout_text(&callout),
            "by": self.0.content().origin_name(callout.by), "with": self.unit_name(callout.with),
            "spot": callout.spot.map(point), "lands_ms": callout.lands,
        })
    }

    pub(super) fn explanation(self, thought: &Explanation) -> Value {
        let scores = thought.scores.iter().map(|it| {
            json!({ "ally": self.unit_name(it.ally), "ability": self.name(it.ability), "score": it.score })
        });
        json!({
            "unit": self.unit_name(thought.unit), "at_ms": thought.at, "motive": thought.motive.name(),
            "holding": thought.holding.map(Word::name), "threshold": thought.threshold,
            "verdicts": thought.verdicts.iter().map(|it| self.verdict(it)).collect::<Vec<_>>(),
            "scores": scores.collect::<Vec<_>>(), "steering": self.steering(thought.unit, &thought.steering),
        })
    }

    fn verdict(self, verdict: &Verdict) -> Value {
        let snag = |snag: &Snag| {
            let hitch = match &snag.hitch {
                Hitch::Condition(clause, value) => json!({ "condition": clause, "value": value }),
                Hitch::Chance(clause) => json!({ "chance": clause }),
                Hitch::Refusal(refusal) => json!({ "refusal": refusal.name() }),
                Hitch::Scruple(scruple) => json!({ "scruple": scruple.name() }),
                _ => Value::Null,
            };
            json!({ "candidate": self.unit_name(snag.candidate), "ability": snag.ability.map(|id| self.name(id)), "hitch": hitch })
        };
        let cast = verdict.cast.map(|it| {
            json!({ "ability": self.name(it.ability), "target": self.unit_name(it.target), "point": it.point.map(point) })
        });
        let snags: Vec<_> = verdict.snags.iter().map(snag).collect();
        json!({ "line": verdict.line, "ran": verdict.ran, "cast": cast, "snags": snags })
    }

    fn steering(self, unit: UnitId, steering: &Steering) -> Value {
        json!({
            "hazards": steering.hazards.iter().copied().map(ground).collect::<Vec<_>>(),
            "endangered": steering.endangered, "errand": steering.errand.map(Word::name), "danger": steering.danger,
            "spot": steering.spot.map(point), "wish": steering.wish.map(Heading::degrees), "way": steering.way.map(point),
            "callout": self.0.unit(unit).zip(steering.callout).map(|(unit, it)| self.callout(unit, it)),
        })
    }
}

/// Describes content: the `stage` of a recording, its kinds with their gambits, and the names that players see.
pub fn describe_content(content: &Content) -> Value {
    fn labels<I: Named + Copy>(
        content: &Content,
        ids: impl Iterator<Item = I>,
        label: impl Fn(I, &str) -> String,
    ) -> Map<String, Value> {
        ids.map(|id| (content.name(id).into(), label(id, content.name(id)).into())).collect()
    }
    let defs = content.definitions();
    let gambits = content.kinds().filter_map(|kind| {
        Some((content.name(kind).into(), content.gambits(kind)?.lines().collect::<Vec<_>>().into()))
    });
    json!({
        "about": content.about(), "step_ms": content.step(), "party": content.name(content.party()),
        "source": content.source(), "gambits": gambits.collect::<Map<_, _>>(), "stage": snapshot::stage(content),
        "teams": defs.teams.ids().map(|id| content.name(id)).collect::<Vec<_>>(),
        "kinds": labels(content, content.kinds(), |id, name| label(&defs.kinds[id].look, name)),
        "abilities": labels(content, defs.abilities.ids(), |id, name| label(&defs.abilities[id].look, name)),
        "auras": labels(content, defs.auras.ids(), |id, name| label(&defs.auras[id].look, name)),
    })
}
