//! Shards that each release wrote, with what its `merge --json` made of them. Never rewrite them.

mod program;

use std::path::Path;

use serde_json::Value;

/// Whether `whole` has every field and item of `part`, with the same values.
fn contains(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (_, Value::Object(part)) => part.iter().all(|(key, value)| contains(&whole[key], value)),
        (Value::Array(all), Value::Array(part)) => {
            all.len() == part.len() && all.iter().zip(part).all(|(a, b)| contains(a, b))
        }
        _ => whole == part,
    }
}

#[test]
fn shards_of_format_1_merge_to_the_same_results() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    for job in ["batch-1", "sweep-1", "batch-2"] {
        let ran = program::run_in(&folder, &format!("merge {job}-1.shard {job}-2.shard --json"));
        assert_eq!(ran.code, 0, "{}", ran.err);
        let released = std::fs::read_to_string(folder.join(format!("{job}.json"))).unwrap();
        let [today, released] = [&ran.out, &released].map(|it| serde_json::from_str(it).unwrap());
        assert!(contains(&today, &released), "{released} became {today}");
    }
}
