//! Variants, the cells of a sweep and tests share the memory of what they have in common.

use holdthreat_content::{Encounter, restore, scenario};

fn content() -> String {
    let entry = |n| {
        format!(
            "abilities.a{n}.effects = [{{ damage = {n} }}]\nunits.k{n} = {{ health = 9, abilities = ['a{n}'] }}\n"
        )
    };
    let pillars: String = (0..300).map(|n| format!("{{ at = [{}, 9] }},", 5 * n)).collect();
    format!("arena.pillars = [{pillars}]\n{}", (0..1000).map(entry).collect::<String>())
}

/// The bytes that the result of `make` keeps.
fn kept<T>(make: impl FnOnce() -> T) -> i64 {
    let mut result = None;
    allocation_counter::measure(|| result = Some(make())).bytes_current
}

#[test]
fn a_setting_keeps_little_beyond_what_it_changes() {
    let encounter = Encounter::from_toml("big", content()).unwrap();
    let changed = || encounter.with(&[], &["units.k7.health=1", "abilities.a900.cast=1s"]).unwrap();
    let source = changed().source().to_string();
    assert!(source.contains("k7={health=1.0,") && source.contains("k8={health=9.0,"));
    let (shared, alone) = (kept(changed), kept(|| restore(&source).unwrap()));
    assert!(shared * 30 < alone, "{shared} of {alone}");
    assert_eq!(format!("{:?}", changed()), format!("{:?}", restore(&source).unwrap()));
}

#[test]
fn twenty_tests_keep_less_than_twice_what_one_does() {
    let test = |n| {
        format!(
            "[[test]]\nname = 'a'\nteams.t{n}.members = ['k{n}']\nexpect = [{{ event = 'died', count = 0 }}]\n"
        )
    };
    let load = |count| {
        kept(|| {
            scenario::from_toml("big", &(content() + &(0..count).map(test).collect::<String>()))
                .unwrap()
        })
    };
    assert!(load(20) < 2 * load(1), "{} and {}", load(20), load(1));
}
