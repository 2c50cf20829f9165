//! Writes the seed corpus of each fuzz target into `corpus/`.

use std::error::Error;
use std::fs;

use holdthreat::{Change, Encounter, Setup, World};
use holdthreat_fuzz::{CLASS_WORLDS, FIGHTS, split};
use holdthreat_replay::Recorder;

const MESSAGES: [&[u8]; 7] = [
    br#"{"seq":1,"do":"join","protocol":1,"room":"a","seat":"mage","token":"x"}"#,
    br#"{"seq":2,"do":"cast","ability":"fireball","target":"warchief","point":[1,2]}"#,
    br#"{"seq":3,"do":"move","to":[1.5,2,0]}"#,
    br#"{"seq":4,"do":"order","companion":"tank","order":{"pull":"warchief"}}"#,
    br#"{"seq":5,"do":"gambits","companion":"cleric","lines":["ally: health < 50% -> big_heal"]}"#,
    b"\x83\xa3seq\x01\xa2do\xa4move\xa2to\x92\xca\x3f\x80\x00\x00\x02",
    b"\x83\xa3seq\x01\xa2do\xa4cast\xa7ability\xa8fireball",
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut count = 0;
    let mut add = |target: &str, input: &[u8]| {
        count += 1;
        fs::create_dir_all(format!("corpus/{target}"))?;
        fs::write(format!("corpus/{target}/seed-{count}"), input)
    };
    for (pick, fight) in (0..).zip(FIGHTS.iter()) {
        add("content", fight.content().source().as_bytes())?;
        for into in [pick, pick + 1] {
            add("saves", &[&[pick, into], split(&fight.save()).1].concat())?;
        }
        for line in fight.units().flat_map(|unit| unit.gambits().lines()) {
            add("gambits", &[&[pick], line.as_bytes()].concat())?;
        }
    }
    let json = |character: &str| character.lines().nth(1).unwrap_or_default().as_bytes().to_vec();
    for unit in CLASS_WORLDS[0].units() {
        add("characters", &[vec![0], json(&CLASS_WORLDS[0].export(unit.id())?)].concat())?;
    }
    let stored = fs::read_to_string("../crates/holdthreat/tests/fixtures/character-1.jsonl")?;
    add("characters", &[vec![1], json(&stored)].concat())?;
    add("content", CLASS_WORLDS[0].content().source().as_bytes())?;
    MESSAGES.iter().try_for_each(|message| add("wire", message))?;
    add("content", &fs::read("../crates/replay/tests/fixtures/content-1.toml")?)?;

    let den =
        "[units.wolf]\nhealth = 100\nbehaviour = 'aggressive'\n[teams.den]\nmembers = ['wolf']";
    let encounter = Encounter::from_toml("den", den)?;
    for setup in [Setup::new(1), Setup::new(1).hosted()] {
        let mut world = World::with(encounter.content(), setup);
        let wolf = world.find("wolf").ok_or("no wolf")?;
        let mut recorder = Recorder::start(&mut world, "den", Vec::new())?;
        for _ in 0..3 {
            recorder.on(&mut world).change(wolf, Change::Damage(40, None))?;
            recorder.on(&mut world).step()?;
        }
        add("recordings", &recorder.finish()?)?;
    }
    Ok(add("recordings", &fs::read("../crates/replay/tests/fixtures/recording-1.jsonl")?)?)
}
