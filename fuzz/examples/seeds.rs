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

/// A map of each format. What follows a zero byte is its tileset.
const MAPS: [&str; 3] = [
    "type octile\nheight 3\nwidth 4\nmap\n@...\n..T.\n....",
    concat!(
        r#"<map orientation="isometric" width="4" height="2" tilewidth="16" tileheight="8" infinite="0" hexsidelength="4">
        <tileset firstgid="1" source="a.tsx"/><group name="Walls" offsetx="3">
        <layer width="4" height="2"><data encoding="csv">0,2,0,0,0,0,3221225475,0</data></layer>
        <layer><data encoding="base64" compression="zlib"><chunk x="0" y="0" width="1" height="1">eJxjYmBgAAAADAAD</chunk></data></layer>
        <objectgroup><object x="9" y="3" width="4" height="2" rotation="30"><ellipse/></object><object gid="3" x="20" y="9"/>
        <object id="1" type="door" x="16" y="0" width="2" height="16"><properties><property name="open" value="true"/></properties></object>
        <object id="2" type="spawn" x="28" y="4"><polyline points="0,0 1,9"/></object>
        <object id="3" type="spawn" x="1" y="1" width="30" height="12"/>
        <object id="4" type="territory" x="0" y="0"><polygon points="0,0 40,0 20,30"/></object></objectgroup></group></map>"#,
        "\0",
        r#"<tileset tilewidth="16" tileheight="16"><tile id="2"><objectgroup><object x="2" y="9" width="5" height="4"/></objectgroup></tile></tileset>"#
    ),
    r#"{"orientation":"hexagonal","hexsidelength":4,"staggeraxis":"x","width":3,"height":2,"tilewidth":8,"tileheight":8,"infinite":true,
    "tilesets":[{"firstgid":1}],"layers":[{"name":"Walls","chunks":[{"x":-1,"y":0,"width":3,"height":2,"data":[2,0,0,0,0,2]}]},
    {"name":"spawn","objects":[{"id":1,"x":9,"y":3,"point":true}]}]}"#,
];

const SHEETS: [&str; 2] = [
    "abilities;cast;effects.0.damage.max;effects.1.heal;tags;# notes\nbolt;1,5s;1.250,5;10 %;\"['a']\";x\nmeteor;;3\n",
    "<all><si><t>abilities</t></si><numFmts><it numFmtId='9' formatCode='0%'/></numFmts><cellXfs><xf numFmtId='9'/></cellXfs><sheetData>
    <row r='1'><c r='A1' t='s'><v>0</v></c><c t='inlineStr'><is><t>effects.1.heal</t></is></c></row>
    <row><c t='str'><f/><v>bolt</v></c><c s='0'><v>0.5</v></c></row></sheetData></all>",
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
    MAPS.iter().try_for_each(|map| add("maps", map.as_bytes()))?;
    SHEETS.iter().try_for_each(|sheet| add("sheets", sheet.as_bytes()))?;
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
