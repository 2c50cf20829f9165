//! Finds the numbers that a weighing changes, and compiles the content with each change.

use holdthreat_content::{Encounter, Errors, join_path, numbers_in_fight, value_of};
use holdthreat_engine::defs::{BUILT_IN_STATS, SCHOOL_STATS};
use holdthreat_engine::{Content, World};
use rayon::prelude::*;
use serde::Serialize;

use crate::range::{format_quantity, parse_quantity};
use crate::recipe::{LabError, Recipe};

/// The most numbers in one weighing.
const MAX_NUMBERS: usize = 2000;
/// The built-in statistics that gear gives as a chance or a percentage, and what a stat weight adds to each.
const SHARES: ([&str; 5], &str) = (["crit", "haste", "dodge", "parry", "block"], "5%");
/// What a stat weight adds to any other statistic, if that is 0.
const FROM_ZERO: f64 = 10.0;

/// Which numbers to change, and by what fraction.
pub(super) struct Request<'a> {
    pub(super) vary: &'a [String],
    pub(super) stats: &'a [String],
    pub(super) by: f64,
}

/// One change to play.
pub(super) struct Candidate {
    pub(super) path: String,
    pub(super) setting: String,
    pub(super) value: Option<String>,
    /// By how many of its unit the number changes, if it is a plain one.
    pub(super) points: Option<f64>,
    pub(super) content: Content,
}

/// A number that was not weighed.
#[derive(Clone, Debug, Serialize)]
pub struct Skipped {
    /// The number's path.
    pub path: String,
    /// Why it cannot grow by that much.
    pub why: String,
}

/// A change that is yet to be compiled.
struct Planned {
    path: String,
    /// The operator and the amount, such as `*=1.1`.
    change: String,
    value: Option<String>,
    /// Whether the user wrote this very path, so that an error in it is the user's to see.
    is_asked_for: bool,
}

pub(super) fn find(
    request: Request,
    encounter: &Encounter,
    recipe: &Recipe,
    content: &Content,
) -> Result<(Vec<Candidate>, Vec<Skipped>), LabError> {
    let planned = plan(&request, content)?;
    if planned.len() > MAX_NUMBERS {
        let count = planned.len();
        return Err(LabError::Request(format!(
            "{count} numbers are over the limit of {MAX_NUMBERS}; choose some with --vary"
        )));
    }
    let compiled: Vec<_> = planned
        .into_par_iter()
        .map(|it| compile(it, encounter, recipe))
        .collect::<Result<_, _>>()?;
    let (mut candidates, mut skipped) = (Vec::new(), Vec::new());
    compiled
        .into_iter()
        .for_each(|it| it.map_or_else(|it| skipped.push(it), |it| candidates.push(it)));
    match (&candidates[..], skipped.first()) {
        ([], Some(Skipped { path, why })) => {
            Err(LabError::Request(format!("`{path}` cannot be weighed: {why}")))
        }
        ([], None) => Err(LabError::Request("the fight has no number to weigh".into())),
        _ => Ok((candidates, skipped)),
    }
}

fn plan(
    &Request { vary, stats, by }: &Request,
    content: &Content,
) -> Result<Vec<Planned>, LabError> {
    let growth = format!("*={}", format_quantity(1.0 + by, ""));
    let under = |path| {
        let planned = |(path, value)| Planned {
            path,
            change: growth.clone(),
            value: Some(value),
            is_asked_for: false,
        };
        numbers_in_fight(content, path).into_iter().map(planned).collect::<Vec<_>>()
    };
    let mut all = if vary.is_empty() && stats.is_empty() { under(None) } else { Vec::new() };
    for text in vary {
        let asked = |path: &str, change: &str| Planned {
            path: path.trim().into(),
            change: change.into(),
            value: value_of(content, path.trim()),
            is_asked_for: true,
        };
        match (text.find("*=").or(text.find("+=")), under(Some(text))) {
            (Some(at), _) => all.push(asked(&text[..at], &text[at..])),
            (None, found) if !found.is_empty() => all.extend(found),
            _ if text.contains('=') => {
                return Err(LabError::Request(format!(
                    "`{text}` must be a PATH, PATH+=X or PATH*=X"
                )));
            }
            _ => all.push(asked(text, &growth)),
        }
    }
    for hero in stats {
        all.extend(stats_of(hero, content, by)?);
    }
    let mut seen = std::collections::BTreeSet::new();
    all.retain(|it| seen.insert((it.path.clone(), it.change.clone())));
    Ok(all)
}

/// A change to each attribute of a hero, and to each built-in statistic that gear usually gives.
fn stats_of(hero: &str, content: &Content, by: f64) -> Result<Vec<Planned>, LabError> {
    let (world, names) = (World::new(content, 0), &content.definitions().names);
    let unit = world.find(hero).and_then(|id| world.unit(id)).ok_or_else(|| {
        let party: Vec<_> =
            world.units().filter(|it| it.team() == content.party()).map(|it| it.name()).collect();
        LabError::Request(format!("there is no `{hero}`; the heroes are: {}", party.join(", ")))
    })?;
    let is_maximum =
        |name: &str| name.strip_prefix("max_").is_some_and(|it| names.resources.find(it).is_some());
    let attributes =
        names.stats.iter().skip(BUILT_IN_STATS.len() + SCHOOL_STATS.len() * names.schools.len());
    let attributes = attributes
        .filter(|name| !is_maximum(name))
        .map(|name| (name.as_str(), vec!["attributes", name]));
    let built_in =
        SHARES.0.into_iter().chain(["armour", "block_value"]).map(|name| (name, vec![name]));
    let planned =
        attributes.chain([("max_health", vec!["health"])]).chain(built_in).map(|(stat, keys)| {
            let now = unit.stat(stat).unwrap_or(0.0);
            let (value, step) = match SHARES.0.contains(&stat) {
                true => (format_quantity(now * 100.0, "%"), SHARES.1.into()),
                false if now * by >= 1.0 => {
                    (format_quantity(now, ""), format_quantity((now * by).round(), ""))
                }
                false => (
                    format_quantity(now, ""),
                    format_quantity(if now == 0.0 { FROM_ZERO } else { now * by }, ""),
                ),
            };
            let path = join_path(&[&["units", content.name(unit.kind())], &keys[..]].concat());
            Planned { path, change: format!("+={step}"), value: Some(value), is_asked_for: false }
        });
    Ok(planned.collect())
}

fn compile(
    Planned { path, change, value, is_asked_for }: Planned,
    encounter: &Encounter,
    recipe: &Recipe,
) -> Result<Result<Candidate, Skipped>, Errors> {
    let setting = format!("{path}{change}");
    let content = match recipe.content(encounter, std::slice::from_ref(&setting)) {
        Ok(content) => content,
        Err(errors) if is_asked_for => return Err(errors),
        Err(errors) => {
            return Ok(Err(Skipped {
                path,
                why: errors.iter().take(1).map(|it| it.message()).collect(),
            }));
        }
    };
    let number = |text: Option<&str>| text.and_then(parse_quantity).map(|it| it.0);
    let (before, after) = (number(value.as_deref()), number(value_of(&content, &path).as_deref()));
    let points = number(change.strip_prefix("+="))
        .or(after.zip(before).map(|(after, before)| after - before));
    let why = match (points, before, after) {
        (Some(0.0), Some(0.0), _) | (None, None, Some(0.0)) => {
            format!("it is 0; give it a step, as in {path}+=10")
        }
        (Some(0.0), ..) => {
            format!("so small a change rounds to none; give it a step, as in {path}+=1")
        }
        _ => return Ok(Ok(Candidate { path, setting, value, points, content })),
    };
    Ok(Err(Skipped { path, why }))
}
