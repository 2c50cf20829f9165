//! The standalone threat table, with its models, rules and standings by name.

use holdthreat::threat::{Standing, ThreatTable};
use serde_json::{Value, json};

/// What was wrong with a name or a value, in words.
pub enum TableError {
    /// There is no model, rule or standing of that name.
    UnknownName(String),
    /// The rule cannot take that value.
    BadValue(String),
}

impl std::fmt::Display for TableError {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (Self::UnknownName(message) | Self::BadValue(message)) = self;
        f.write_str(message)
    }
}

fn unknown(noun: &str, name: &str) -> TableError {
    TableError::UnknownName(format!("there is no {noun} `{name}`"))
}

/// An empty table of the model `classic`, `aggro_points` or `weighted`.
pub fn of_model<Id: Copy + Eq>(model: &str) -> Result<ThreatTable<Id>, TableError> {
    match model {
        "classic" => Ok(ThreatTable::classic()),
        "aggro_points" => Ok(ThreatTable::aggro_points()),
        "weighted" => Ok(ThreatTable::weighted()),
        _ => Err(unknown("model", model)),
    }
}

/// Changes one rule, by a path into `Rules` such as `switch.melee_margin`.
pub fn set_rule<Id: Copy + Eq>(
    table: &mut ThreatTable<Id>,
    rule: &str,
    value: Value,
) -> Result<(), TableError> {
    let (mut rules, path) = (json!(table.rules()), format!("/{}", rule.replace('.', "/")));
    *rules.pointer_mut(&path).ok_or_else(|| unknown("rule", rule))? = value;
    let bad = |cause: &dyn std::fmt::Display| TableError::BadValue(format!("`{rule}`: {cause}"));
    let rules = serde_json::from_value(rules).map_err(|cause| bad(&cause))?;
    table.set_rules(rules).map_err(|cause| bad(&cause))
}

/// The standing `online`, `out_of_reach`, `last`, `suppressed` or `offline`.
pub fn standing(name: &str) -> Result<Standing, TableError> {
    match name {
        "online" => Ok(Standing::Online),
        "out_of_reach" => Ok(Standing::OutOfReach),
        "last" => Ok(Standing::Last),
        "suppressed" => Ok(Standing::Suppressed),
        "offline" => Ok(Standing::Offline),
        _ => Err(unknown("standing", name)),
    }
}

/// The table's `rules`, `target`, `is_forced`, `clock` and `entries`, with each id as `id` gives it.
pub fn describe<Id: Copy + Eq>(table: &ThreatTable<Id>, id: impl Fn(Id) -> Value) -> Value {
    let entries = table.entries().map(|it| {
        json!({
            "id": id(it.id()), "threat": table.threat(it.id()), "points": it.points(), "hits": it.hits(),
            "damage": it.damage(), "healing": it.healing(), "spent": it.spent(),
        })
    });
    json!({
        "rules": table.rules(), "target": table.target().map(&id), "is_forced": table.is_forced(),
        "clock": table.clock(), "entries": entries.collect::<Vec<_>>(),
    })
}
