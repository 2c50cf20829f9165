//! Saving and loading tables and rules with serde.

use holdthreat_threat::*;

fn busy_table() -> ThreatTable<u32> {
    let mut table = ThreatTable::weighted();
    table.damage(1, 100.5).unwrap();
    table.healing(2, 70.0, 1).unwrap();
    table.tick(0.25).unwrap();
    table.taunt(3);
    table.offset(1, -20.0, 5.0).unwrap();
    table.choose_with(|_| Some(Candidate::default()), || 0.0);
    table
}

#[test]
fn a_table_loads_as_it_was_saved() {
    let saved = serde_json::to_string(&busy_table()).unwrap();
    assert_eq!(serde_json::from_str::<ThreatTable<u32>>(&saved).unwrap(), busy_table());
}

#[test]
fn a_damaged_or_newer_save_is_refused_with_its_cause() {
    for (field, value, cause) in [
        ("/version", 2, "version 2"),
        ("/entries/0/points", -5, "points must be"),
        ("/entries/0/id", 2, "two entries"),
        ("/effects/0/id", 9, "no entry"),
        ("/rules/capacity", 2, "over its capacity"),
        ("/rules/decay/interval", 0, "decay.interval must be"),
    ] {
        let mut saved = serde_json::to_value(busy_table()).unwrap();
        *saved.pointer_mut(field).unwrap() = value.into();
        let error = serde_json::from_value::<ThreatTable<u32>>(saved).unwrap_err().to_string();
        assert!(error.contains(cause), "{field}: {error}");
    }
}

#[test]
fn rules_load_with_settings_left_out() {
    let rules: Rules = serde_json::from_str(r#"{"switch": {"ranged_margin": 1.5}}"#).unwrap();
    assert_eq!((rules.switch.ranged_margin, rules.switch.melee_margin), (1.5, 1.1));
}
