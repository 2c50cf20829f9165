//! Content at each limit loads, and one past it is refused by an error that states the limit.

use holdthreat_content::{Encounter, Errors, compile_gambits, limits, scenario};
use holdthreat_engine::limits as world;

fn assert_limit<T>(limit: usize, load: impl Fn(usize) -> Result<T, Errors>) {
    load(limit).map(drop).unwrap_or_else(|errors| panic!("at {limit}: {errors}"));
    let errors = load(limit + 1).map(drop).expect_err(&format!("past {limit}"));
    assert_eq!(errors.iter().len(), 1, "past {limit}: {errors}");
    let states_it = |message: &str| message.replace(',', "").contains(&limit.to_string());
    assert!(errors.iter().any(|error| states_it(error.message())), "past {limit}: {errors}");
}

fn assert_file_limit(limit: usize, text: impl Fn(usize) -> String) {
    assert_limit(limit, |count| Encounter::from_toml("file", text(count)));
}

fn repeat(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// Checks the limit on a file that repeats `entry` between `head` and `tail`. A `#` in `entry`
/// becomes its number, and `built_in` is how many such entries exist without being written.
fn assert_entry_limit(limit: usize, built_in: usize, head: &str, entry: &str, tail: &str) {
    assert_file_limit(limit, |count| {
        format!("{head}{}{tail}", repeat(count - built_in, |n| entry.replace('#', &n.to_string())))
    });
}

#[test]
fn sections() {
    for (limit, built_in, entry) in [
        (limits::ENTRIES, 0, "auras.a# = {}\n"),
        (limits::ENTRIES, 0, "abilities.a#.effects = []\n"),
        (limits::ENTRIES, 0, "units.a#.health = 1\n"),
        (limits::ENTRIES, 0, "equipment.a# = {}\n"),
        (limits::ENTRIES, 0, "talents.a# = {}\n"),
        (limits::OBSTACLES, 0, "arena.doors.a# = {}\n"),
        (limits::TEAMS, 0, "teams.a# = {}\n"),
        (limits::FACTIONS, 0, "creature_types.a# = {}\n"),
        (limits::BEHAVIOURS, 3, "behaviours.a# = {}\n"),
        (limits::ITEMS, 3, "resources.a# = {}\n"),
        (limits::ITEMS, 0, "attributes.a# = 0\n"),
        (limits::ITEMS, 0, "variables.a# = 0\n"),
        (limits::ITEMS, 0, "variants.a#.set = {}\n"),
    ] {
        assert_entry_limit(limit, built_in, "", entry, "");
    }
    assert_file_limit(limits::ENTRIES, |count| {
        format!(
            "units.a.health = 1\nteams.a.members = [{{ unit = 'a', count = {} }}, 'a']",
            count - 1
        )
    });
}

#[test]
fn lists() {
    let unit = "abilities.a.effects = []\n[units.a]\nhealth = 1\n";
    assert_entry_limit(world::WAYPOINTS, 0, "teams.a.route = [", "[#, 0],", "]");
    let zigzag =
        |count| repeat(count, |n| format!("[{n}, {}],", if n == 0 { 0 } else { 5 + n % 2 }));
    assert_file_limit(world::WAYPOINTS, |count| {
        format!("arena.walls = [{{ polygon = [{}] }}]", zigzag(count))
    });
    assert_entry_limit(
        limits::TIMELINE_STEPS,
        0,
        "units.a = { health = 1, timeline = [",
        "{ after = '1s', effects = [{ say = 'x' }] },",
        "] }",
    );
    let area = "abilities.a = { effects = [{ damage = 1 }], area = { circle = 1, ";
    assert_entry_limit(16, 0, &format!("{area} turn = ["), "#,", "] } }");
    assert_file_limit(1000, |count| {
        format!("{area} repeat = {{ every = '1s', count = {count} }} }} }}")
    });
    assert_entry_limit(limits::ITEMS, 0, "abilities.a.effects = [", "{ heal = # },", "]");
    assert_entry_limit(limits::ITEMS, 0, "rules.host_effects = [", "'a#',", "]");
    assert_entry_limit(world::LINES, 0, &format!("{unit}gambits = ["), "'self -> a',", "]");
    assert_entry_limit(
        world::LINES,
        0,
        &format!("{unit}triggers = ["),
        "{ after = '#s', effects = [] },",
        "]",
    );
    assert_entry_limit(limits::CHOICES, 1, &format!("{unit}gambits = ['self -> a"), " | a", "']");
    assert_entry_limit(limits::SCHOOLS, 7, "rules.schools = [", "'a#',", "]");
    let walls = repeat(48, |n| format!("{{ from = [{n}, 9], to = [{n}, 20] }},"));
    assert_entry_limit(
        limits::OBSTACLES,
        48,
        &format!("arena.walls = [{walls}]\narena.pillars = ["),
        "{ at = [#, 0], radius = 1 },",
        "]",
    );

    let encounter = Encounter::from_toml("file", unit).unwrap();
    assert_limit(world::LINES, |count| {
        compile_gambits(encounter.content(), vec!["self -> a"; count])
    });
}

#[test]
fn texts() {
    assert_file_limit(limits::FILE_BYTES, |size| "#".repeat(size));
    assert_file_limit(limits::NAME, |length| format!("auras.{} = {{}}", "a".repeat(length)));
    assert_file_limit(limits::TEXT, |length| {
        format!("encounter.win = '1{}'", " ".repeat(length - 1))
    });
    assert_file_limit(limits::TEXT, |length| format!("encounter.about = '{}'", "a".repeat(length)));
    assert_file_limit(limits::NESTING, |depth| {
        format!("encounter.win = '{}1{}'", "(".repeat(depth), ")".repeat(depth))
    });
}

#[test]
fn quantities() {
    for (setting, at, past) in [
        ("abilities.a = { effects = [], cast = '#ms' }", limits::TIME as f64, 1.0),
        ("auras.a = { every = '#ms', effects = [{ heal = 1 }] }", 50.0, -1.0),
        ("abilities.a = { effects = [], range = # }", 1000.0, 0.01),
        ("rules.step = '#ms'", 5.0, -1.0),
        ("rules.step = '#ms'", 1000.0, 1.0),
        ("rules.think = '#ms'", 5000.0, 1.0),
        (
            "units.a = { health = 1, attack = 'a' }\nabilities.a = { cooldown = '#ms', effects = [{ damage = 1 }] }",
            100.0,
            -1.0,
        ),
        ("arena.max = [#, 0]", world::COORDINATE.into(), 1.0),
        ("units.a.health = #", world::AMOUNT as f64, 1.0),
        ("abilities.a.effects = [{ damage = # }]", world::AMOUNT as f64, 1.0),
        ("units.a = { health = 1, threat.capacity = # }", 4096.0, 1.0),
        ("units.a.health = 1\nabilities.a.effects = [{ summon = 'a', count = # }]", 64.0, 1.0),
    ] {
        let loads = |value: f64| {
            Encounter::from_toml("file", setting.replace('#', &value.to_string())).is_ok()
        };
        assert_eq!([at, at + past].map(loads), [true, false], "{setting}");
    }
}

#[test]
fn maps() {
    let load = |map: String| {
        let read =
            |path: &str| Ok(if path == "a.map" { &map } else { "arena.map = 'a.map'" }.into());
        Encounter::from_assets("a.toml", read)
    };
    assert_limit(limits::MAP_SIDE, |side| {
        load(format!("height 1\nwidth {side}\nmap\n{}", ".".repeat(side)))
    });
    // Each lone tile has four corners, and a map at this limit takes too long to build, so a unit test has that side.
    let row = format!("{}\n{}\n", "@.".repeat(1000), "..".repeat(1000));
    let errors = load(format!("height 1002\nwidth 2000\nmap\n{}", row.repeat(501))).unwrap_err();
    assert!(errors.to_string().contains(&limits::MAP_CORNERS.to_string()), "{errors}");
}

#[test]
#[ignore = "reads a gigabyte, so `.ci/full` runs it"]
fn the_largest_maps_and_encounters() {
    assert_limit(limits::MAP_BYTES, |size| {
        let mut map = b"height 1\nwidth 1\nmap\n.".to_vec();
        map.resize(size, b'\n');
        Encounter::from_assets("a.toml", |path| {
            Ok(if path == "a.map" { map.clone() } else { "arena.map = 'a.map'".into() })
        })
    });
    let main = "include = ['1.toml', '2.toml', '3.toml', 'rest.toml']";
    assert_limit(4 * limits::FILE_BYTES, |size| {
        Encounter::from_assets("a.toml", |path| {
            Ok(match path {
                "a.toml" => main.into(),
                "rest.toml" => vec![b'#'; size - 3 * limits::FILE_BYTES - main.len()],
                _ => vec![b'#'; limits::FILE_BYTES],
            })
        })
    });
}

#[test]
fn files_and_templates() {
    let load = |text: &dyn Fn(&str) -> String| {
        Encounter::from_assets("0.toml", |path| Ok(text(path).into()))
    };
    let number = |path: &str| path.trim_end_matches(".toml").parse::<usize>().unwrap();
    assert_limit(limits::FILES, |count| {
        let others = repeat(count - 1, |n| format!("'{}.toml',", n + 1));
        load(&|path| if path == "0.toml" { format!("include = [{others}]") } else { String::new() })
    });
    assert_limit(limits::DEPTH, |depth| {
        load(&|path| {
            if number(path) < depth {
                format!("include = ['{}.toml']", number(path) + 1)
            } else {
                String::new()
            }
        })
    });
    assert_file_limit(limits::DEPTH, |depth| {
        repeat(depth, |n| format!("templates.t{n}.like = 't{}'\n", n + 1))
            + &format!("templates.t{depth} = {{}}")
    });
}

#[test]
#[ignore = "takes over a minute, so `.ci/full` runs it"]
fn values_once_templates_are_filled_in() {
    // Each unit takes about 1,000 values from its template.
    let file = |units: usize| {
        let trigger = format!("{{ after = '1s', effects = [{}] }},", "{ heal = 1 },".repeat(49));
        let template =
            format!("templates.t = {{ health = 1, triggers = [{}] }}\n", trigger.repeat(10));
        Encounter::from_toml(
            "file",
            template + &repeat(units, |n| format!("units.u{n}.like = 't'\n")),
        )
    };
    file(limits::VALUES / 1030).unwrap();
    assert!(
        file(limits::VALUES / 1000).unwrap_err().to_string().contains(&limits::VALUES.to_string())
    );
}

#[test]
fn tests_and_errors() {
    let test = "[[test]]\nname = 'a'\nexpect = [{ event = 'died', count = 0 }]\n";
    assert_limit(limits::TESTS, |count| scenario::from_toml("file", &test.repeat(count)));
    let reported = |count| {
        Encounter::from_toml("file", repeat(count, |n| format!("auras.a{n}.x = 1\n")))
            .unwrap_err()
            .iter()
            .len()
    };
    assert_eq!([0, 1].map(|more| reported(limits::ERRORS + more)), [limits::ERRORS; 2]);
}
