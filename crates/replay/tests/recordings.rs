//! Tests of recordings: verification, the AI explanations in them, and handling of damaged files.

use std::io::{self, BufReader, Read};

use holdthreat_content::{Encounter, bundled, restore};
use holdthreat_engine::{Command, Content, Intent, Order, Point, Refusal, World};
use holdthreat_replay::why::why;
use holdthreat_replay::{Recorder, Unreadable, verify};

fn warchief(settings: &[&str]) -> Content {
    Encounter::bundled("warchief").unwrap().with(&[], settings).unwrap()
}

fn record(content: &Content, until: i64) -> String {
    let mut world = World::new(content, 1);
    world.explain(true);
    let mut recorder = Recorder::start(&mut world, "test", Vec::new()).unwrap();
    while world.now() < until && world.outcome().is_none() {
        recorder.on(&mut world).step().unwrap();
    }
    String::from_utf8(recorder.finish().unwrap()).unwrap()
}

/// The explanations of a unit at time `at`, each as `section title | text | note`.
fn told(recording: &str, unit: &str, at: i64) -> Vec<String> {
    let mind = why(recording.as_bytes(), unit, at).unwrap().unwrap().mind;
    let lines = mind.sections().flat_map(|section| {
        section
            .lines
            .iter()
            .map(|line| format!("{} | {} | {}", section.title, line.text, line.note))
    });
    lines.collect()
}

#[test]
fn every_bundled_encounter_verifies_so_explaining_changes_nothing() {
    for name in bundled::names() {
        let content = Encounter::bundled(name).unwrap().content().clone();
        let result = verify(record(&content, 45_000).as_bytes()).unwrap();
        assert!(
            result.difference.is_none()
                && !result.truncated
                && result.steps as i64 * content.step() > 30_000,
            "{name}: {result:?}"
        );
    }
}

#[test]
fn the_source_of_content_compiles_to_the_same_content() {
    for name in bundled::names() {
        let encounter = Encounter::bundled(name).unwrap();
        for variant in encounter.variants() {
            let content =
                encounter.with(&[variant.name()], &["encounter.about='a \"b\" \\ é'"]).unwrap();
            assert_eq!(format!("{:?}", restore(content.source()).unwrap()), format!("{content:?}"));
        }
    }
}

#[test]
fn commands_are_recorded_and_given_again() {
    let content = warchief(&["units.mage.player=true"]);
    let mut world = World::new(&content, 1);
    let mut recorder = Recorder::start(&mut world, "test", Vec::new()).unwrap();
    let [mage, knight, boss] = ["mage", "knight", "warchief"].map(|name| world.find(name).unwrap());
    let cast = |name| Command::Cast(Intent::new(content.find(name).unwrap()).on(boss));
    let gambits = holdthreat_content::compile_gambits(&content, ["self -> wait"]).unwrap();
    for (command, answer) in [
        (Command::Move(Point::new(7.123_456, -9.0)), Ok(())),
        (Command::Move(Point::new(f32::NAN, 0.0)), Err(Refusal::BadValue)),
        (cast("taunt"), Err(Refusal::NotInLoadout)),
        (cast("fireball"), Ok(())),
        (Command::Order(knight, Order::Hold), Ok(())),
        (Command::SetGambits(knight, gambits), Ok(())),
    ] {
        assert_eq!(recorder.on(&mut world).command(mage, command), answer);
        (0..40).for_each(|_| recorder.on(&mut world).step().unwrap());
    }
    let recording = String::from_utf8(recorder.finish().unwrap()).unwrap();
    assert!(verify(recording.as_bytes()).unwrap().difference.is_none());
    let other = recording.replace(r#""order":"hold""#, r#""order":"passive""#);
    assert!(verify(other.as_bytes()).unwrap().difference.is_some_and(|found| found.step > 160));
}

#[test]
fn the_first_step_that_differs_is_named() {
    let recording = record(&warchief(&[]), 20_000);
    let first = |text: String| {
        verify(text.as_bytes()).unwrap().difference.map(|found| (found.ms, found.what))
    };
    let first_with = |words| {
        let line = recording.lines().skip(1).find(|line| line.contains(words)).unwrap();
        (line, serde_json::from_str::<serde_json::Value>(line).unwrap()["ms"].as_i64().unwrap())
    };
    let (_, first_heal) = first_with(r#""event":"healed""#);
    assert!(
        matches!(first(recording.replace("heal=240.0", "heal=241.0")), Some((ms, what)) if ms == first_heal && what.starts_with("event"))
    );
    let (line, ms) = first_with(r#"["tank",{"health":"#);
    assert_eq!(
        first(
            recording
                .replace(line, &line.replace(r#"["tank",{"health":"#, r#"["tank",{"health":1"#))
        ),
        Some((ms, "the change to health of tank".into()))
    );
    assert_eq!(first(recording.replace(&format!("{line}\n"), "")).unwrap().0, ms);
    assert_eq!(first(recording.replace("the fight began", "other words")), None);
}

#[test]
fn a_file_that_is_cut_anywhere_reads_up_to_its_last_whole_step() {
    let recording = record(&warchief(&[]), 600);
    let header = recording.find('\n').unwrap();
    let first_step = header + 1 + recording[header + 1..].find('\n').unwrap();
    for length in (first_step..recording.len() - 1).step_by(97) {
        let cut = &recording[..length];
        let whole = cut
            .lines()
            .skip(1)
            .filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
        let last = whole.last().map_or(0, |frame| frame["ms"].as_u64().unwrap());
        let result = verify(cut.as_bytes()).unwrap();
        assert_eq!((result.truncated, result.steps), (true, last / 30), "cut at {length}");
    }
    for length in [header / 2, header + 1, first_step - 1] {
        assert!(matches!(verify(&recording.as_bytes()[..length]), Err(Unreadable::Empty)));
    }
}

#[test]
fn each_kind_of_damage_has_its_error_and_crlf_and_a_bom_are_accepted() {
    let recording = record(&warchief(&[]), 600);
    let fault = |text: String| verify(text.as_bytes()).unwrap_err();
    assert!(matches!(fault("format = 1".into()), Unreadable::NotARecording));
    assert!(matches!(
        fault(recording.replace("recording\":1", "recording\":2")),
        Unreadable::Newer(2)
    ));
    assert!(matches!(
        fault(recording.replacen("\n{\"ms\":0", "\n{\"ms\":", 1)),
        Unreadable::Damaged(2, _)
    ));
    assert!(matches!(
        fault(recording.replace("\n{\"ms\":600", "\n{\"ms\":6000000000000")),
        Unreadable::Damaged(..)
    ));
    assert!(matches!(fault(recording.repeat(2)), Unreadable::Damaged(..)));
    assert!(matches!(fault(recording.replace("health=", "helth=")), Unreadable::Content(_)));
    let resaved =
        verify(format!("\u{feff}{}\r\n", recording.replace('\n', "\r\n")).as_bytes()).unwrap();
    assert_eq!((resaved.steps, resaved.truncated), (20, false));
}

#[test]
fn each_gambit_before_the_one_that_ran_has_its_reason() {
    let gambits = r#"units.mage.gambits=[
        "self: health > 0 and health < 35% -> big_heal", "pet -> fireball", "target -> sword",
        "foe: is boss -> attack", "target -> fireball", "target -> bolt"]"#;
    let recording = record(
        &warchief(&[
            gambits,
            "units.mage.resources.mana=500",
            "units.mage.ai={hold_at='off',formation=false}",
        ]),
        1000,
    );
    let lines = told(&recording, "mage", 1000);
    let reasons: Vec<_> = lines.iter().map(|line| line.split_once(" | ").unwrap().1).collect();
    assert_eq!(
        reasons,
        [
            "warchief | an `attack` gambit picked it",
            "4. foe: is boss -> attack | it applies",
            "1. self: health > 0 and health < 35% -> big_heal | `health < 35%` is false, for mage (100%)",
            "2. pet -> fireball | there is nobody for it to pick",
            "3. target -> sword | sword: the target is too far away, for warchief",
            "5. target -> fireball | casts fireball on warchief",
            "warchief | the fight began, at 0.0 s",
        ]
    );
}

#[test]
fn holding_back_taunts_and_adds_are_given_as_reasons() {
    let recording = record(&warchief(&[]), 70_000);
    let ever = |unit, words: &str| {
        let told = |line: &&str| line.contains(words) && line.contains(&format!(r#"["{unit}",{{"#));
        recording.lines().any(|line| told(&line))
    };
    assert!(ever("mage", "it waits for the tank's first threat"));
    assert!(ever("mage", "adds come first"));
    assert!(ever("crossbow", r#""It dodges","note":"it has noticed warchief's ground_slam"#));
    assert!(ever("warchief", "`chance 25%` did not come up"));
    assert!(ever("warchief", r#""text":"tank","note":"taunted, since"#));
}

#[test]
fn a_death_recap_lists_each_hit() {
    let content = Encounter::from_toml(
        "test",
        r#"abilities.bite = { cooldown = "4s", effects = [{ damage = 30 }] }
        units = { hero = { health = 100, player = true }, rat = { health = 1, attack = "bite" } }
        teams.a.members = [{ unit = "hero", at = [0, 0] }]
        teams.b.members = [{ unit = "rat", at = [0, 1] }]"#,
    );
    let recording = record(content.unwrap().content(), 20_000);
    let died = recording.split(r#","event":"died""#).next().unwrap().rsplit(':').next().unwrap();
    let lines = told(&recording, "hero", died.parse::<i64>().unwrap() - 1);
    assert_eq!(
        lines.iter().map(|line| line.split_once(" | ").unwrap().1).collect::<Vec<_>>(),
        [
            "Killed by rat's bite | in its last 10 s it took 70, and was healed for 0",
            "10 from rat's bite | 0.0 s before, leaving 0, 20 overkill",
            "30 from rat's bite | 4.0 s before, leaving 10",
            "30 from rat's bite | 8.0 s before, leaving 40",
        ]
    );
}

#[test]
fn a_line_and_a_gap_are_read_up_to_their_limits() {
    let recording = record(&warchief(&["rules.step=5ms"]), 0).replace(",\"last\":true", "");
    let reads = |line: String| why(format!("{recording}{line}\n").as_bytes(), "tank", 9000).is_ok();
    assert_eq!([1000, 1005].map(|ms| reads(format!("{{\"ms\":{ms}}}"))), [true, false]);
    let reads_padded = |more: u64| {
        let (start, padding) = (format!("{recording}{{\"ms\":5}}"), io::repeat(b' '));
        let file = start.as_bytes().chain(padding.take((1 << 30) + more - 9)).chain(&b"\n"[..]);
        why(BufReader::new(file), "tank", 9000).is_ok()
    };
    assert_eq!([0, 1].map(reads_padded), [true, false]);
}

#[test]
fn what_a_gambit_is_said_to_cast_is_what_the_unit_then_casts() {
    let (mut checked, mut scored) = (0, 0);
    for name in ["warchief", "lich", "colossus"] {
        let text = record(Encounter::bundled(name).unwrap().content(), 60_000);
        for frame in text
            .lines()
            .skip(1)
            .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap())
        {
            let list = |value: &serde_json::Value| value.as_array().cloned().unwrap_or_default();
            for mind in list(&frame["minds"]) {
                for line in
                    list(&mind[1]["ran"]["lines"]).iter().filter(|line| line["mark"] == "ran")
                {
                    let (gambit, note) =
                        (line["text"].as_str().unwrap(), line["note"].as_str().unwrap());
                    let Some(cast) =
                        note.strip_prefix("casts ").and_then(|it| it.split(',').next())
                    else {
                        continue;
                    };
                    let (ability, target) = cast.split_once(" on ").unwrap_or((cast, ""));
                    let target =
                        if target == "itself" { mind[0].as_str().unwrap() } else { target };
                    let happens = list(&frame["events"]).iter().any(|event| {
                        let starts = event["event"] == "cast_started"
                            && (target.is_empty()
                                || event["target"] == target
                                || event["target"].is_null());
                        event["unit"] == mind[0]
                            && event["ability"] == ability
                            && (starts || event["event"] == "queued")
                    });
                    assert!(happens, "{name} at {}: {} {note}", frame["ms"], mind[0]);
                    assert_eq!(
                        note.contains("triage score"),
                        gambit.contains("best triage"),
                        "{gambit}: {note}"
                    );
                    assert!(!ability.ends_with("_heal") || !target.is_empty(), "{note}");
                    (checked, scored) =
                        (checked + 1, scored + usize::from(note.contains("triage score")));
                }
            }
        }
    }
    assert!(checked > 300 && scored > 30, "{checked} {scored}");
}

#[test]
fn a_drop_in_threat_an_enrage_and_a_healer_who_passes_itself_over_are_explained() {
    let fight = |more: &str| {
        let text = format!(
            r#"
            teams.party.members = [{{ unit = "tank", at = [0, 0] }}, {{ unit = "healer", at = [0, -2] }}]
            teams.foes.members = [{{ unit = "ogre", at = [0, 2] }}]
            units.tank = {{ role = "tank", health = 1000, attack = "poke", gambits = [] }}
            units.healer = {{ role = "healer", health = 1000, gambits = ["ally: best triage -> mend"] }}
            abilities.poke = {{ range = "melee", cooldown = "1h", effects = [{{ damage = 100 }}] }}
            abilities.mend = {{ cast = "3s", effects = [{{ heal = 300 }}] }}
            abilities.shove = {{ effects = [{{ scale_threat = "50%" }}] }}
            abilities.doom = {{ target = "self", area = {{ circle = 60 }}, effects = [{{ damage = 600 }}] }}
            abilities.maul.effects = [{{ damage = 700 }}, {{ aura = "venom" }}]
            auras.venom = {{ every = "0.5s", duration = "20s", effects = [{{ damage = 100 }}] }}
            abilities.scratch.effects = [{{ damage = 300 }}]
            auras.fury.multiply = {{ damage_done = 2 }}
            units.ogre = {{ health = 1e6, speed = 0, {more} }}"#
        );
        record(
            Encounter::from_toml("test", text)
                .unwrap_or_else(|errors| panic!("{errors}"))
                .content(),
            6000,
        )
    };
    let says = |lines: Vec<String>, text: &str| {
        assert!(lines.iter().any(|line| line.contains(text)), "{lines:#?}")
    };
    says(
        told(&fight("gambits = ['target: time > 4s and time < 4.5s -> shove']"), "ogre", 5000),
        ", by ogre's shove",
    );

    let enraged =
        fight("auras = ['fury'], triggers = [{ after = '2s', effects = [{ cast = 'doom' }] }]");
    says(told(&enraged, "tank", 2100), "ogre's time ran out | its enrage casts doom after 2.0 s");
    says(told(&enraged, "tank", 2100), "ogre had fury | damage dealt +100%");

    let hurt = "triggers = [{ after = '0s', effects = [{ cast = 'maul', on = 'foe: is healer' }, { cast = 'scratch', on = 'foe: is tank' }] }]";
    says(
        told(&fight(hurt), "healer", 420),
        "It passed itself over, at 30% health | it expects to die",
    );
}
