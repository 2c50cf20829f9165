//! The questions that a binding can ask of a world as JSON, and their answers. None changes anything.

use holdthreat_content::{read_character, sign_character, verify_character};
use holdthreat_engine::operation::Type;
use holdthreat_engine::{
    Content, Dropped, Intent, Refusal, Space, Tooltip, TooltipAmount, UnitId, UnitView, Word, World,
};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::resolve::Resolver;
use super::views::{Views, describe_content};
use super::{CallError, NamedArgument};
use crate::minds::Minds;
use crate::unit_names::team_name;

/// A question, such as `{"ask": "tooltip", "unit": "mage", "ability": "fireball"}`. Units go by name
/// or by id. docs/characters.md describes the fields and the answers.
#[derive(Debug, Deserialize)]
#[serde(transparent)]
pub struct Question(Kind);

#[derive(Debug, Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case", deny_unknown_fields)]
enum Kind {
    CanCast {
        unit: NamedArgument,
        ability: String,
        target: Option<NamedArgument>,
        at: Option<NamedArgument>,
    },
    Tooltip {
        unit: NamedArgument,
        ability: String,
        target: Option<NamedArgument>,
    },
    Sheet {
        unit: NamedArgument,
    },
    Export {
        unit: NamedArgument,
        key: Option<String>,
    },
    Character {
        character: String,
        key: Option<String>,
    },
    Unit {
        unit: NamedArgument,
    },
    Relation {
        unit: NamedArgument,
        other: NamedArgument,
    },
    World {},
    Content {},
    Explanations {},
    Why {
        unit: NamedArgument,
    },
}

impl Question {
    /// Answers the question about `world`, on the game's `level` if it has one. `minds` are those that the game
    /// keeps while it has explanations on.
    pub fn answer(
        &self,
        world: &World,
        level: Option<&dyn Space>,
        minds: Option<&Minds>,
        find_unit: &dyn Fn(&str) -> Option<UnitId>,
    ) -> Result<Value, CallError> {
        let (resolver, content) = (Resolver { world, find_unit }, world.content());
        let view = |unit| {
            Ok::<_, CallError>(world.unit(resolver.unit(unit)?).ok_or(Refusal::UnknownUnit)?)
        };
        let optional = |unit: &Option<_>| unit.as_ref().map(|it| resolver.unit(it)).transpose();
        Ok(match &self.0 {
            Kind::CanCast { unit, ability, target, at } => {
                let (unit, mut intent) =
                    (view(unit)?, Intent::new(resolver.find(Type::Ability, ability)?));
                intent.target = optional(target)?;
                if let Some(at) = at {
                    intent = intent.at(at.point(unit.position().z).ok_or(Refusal::BadValue)?);
                }
                let refusal = world.can_cast_within(level, unit.id(), intent).err();
                json!({ "can": refusal.is_none(), "refusal": refusal.map(Word::name), "why": refusal.map(|it| it.to_string()) })
            }
            Kind::Tooltip { unit, ability, target } => {
                let found =
                    view(unit)?.tooltip(resolver.find(Type::Ability, ability)?, optional(target)?);
                tooltip(content, found.ok_or(Refusal::UnknownUnit)?)
            }
            Kind::Sheet { unit } => sheet(world, view(unit)?),
            Kind::Export { unit, key } => {
                let text = world.export(resolver.unit(unit)?)?;
                key.as_ref().map(|key| sign_character(&text, key.as_bytes())).unwrap_or(text).into()
            }
            Kind::Character { character, key } => {
                let text = key.as_ref().map_or(Ok(&character[..]), |key| {
                    verify_character(character, key.as_bytes())
                })?;
                let read = read_character(text, content)?;
                let dropped = |it: &Dropped| json!({ "what": it.what.name(), "name": it.name });
                let dropped: Vec<_> = read.dropped().iter().map(dropped).collect();
                json!({ "name": read.name(), "kind": read.kind(), "dropped": dropped, "character": text })
            }
            Kind::Unit { unit } => Views(world).unit(view(unit)?),
            Kind::Relation { unit, other } => view(unit)?.relation(view(other)?).name().into(),
            Kind::World {} => Views(world).world(),
            Kind::Content {} => describe_content(content),
            Kind::Explanations {} => {
                minds.ok_or(CallError::NotExplaining)?;
                world.explanations().iter().map(|it| Views(world).explanation(it)).collect()
            }
            Kind::Why { unit } => {
                let mind = minds.ok_or(CallError::NotExplaining)?.of(view(unit)?.id());
                json!(mind.iter().flat_map(|mind| mind.sections()).collect::<Vec<_>>())
            }
        })
    }
}

fn tooltip(content: &Content, tooltip: Tooltip) -> Value {
    let costs: Map<_, _> =
        tooltip.costs.iter().map(|it| (content.name(it.0).into(), it.1.into())).collect();
    let amount = |it: &TooltipAmount| {
        json!({
            "kind": it.kind.name(), "school": content.name(it.school), "min": it.min, "max": it.max,
            "times": it.times, "aura": it.aura.map(|id| content.name(id)),
        })
    };
    json!({
        "costs": costs, "min_range": tooltip.min_range, "range": tooltip.range,
        "cast_ms": tooltip.cast, "channel_ms": tooltip.channel, "cooldown_ms": tooltip.cooldown,
        "charges": tooltip.charges, "max_charges": tooltip.max_charges, "crit": tooltip.crit,
        "amounts": tooltip.amounts.iter().map(amount).collect::<Vec<_>>(),
        "description": tooltip.description,
    })
}

fn sheet(world: &World, unit: UnitView) -> Value {
    let content = world.content();
    let name = |id: Option<UnitId>| id.and_then(|id| world.unit(id)).map(UnitView::name);
    let stats = content
        .definitions()
        .names
        .stats
        .iter()
        .filter_map(|stat| Some((stat.clone(), unit.stat(stat)?.into())));
    json!({
        "name": unit.name(), "kind": content.name(unit.kind()), "team": team_name(content, unit.home_team()),
        "level": unit.level(), "stats": stats.collect::<Map<_, _>>(),
        "equipment": unit.equipment(), "talents": unit.talents(),
        "abilities": unit.abilities().iter().map(|&id| content.name(id)).collect::<Vec<_>>(),
        "first_attacker": name(unit.first_attacker()), "charmer": name(unit.charmer()),
    })
}
