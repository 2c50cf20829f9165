//! Reading maps: every way that Tiled saves one gives the same ground, and objects become content.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use holdthreat_content::{Encounter, Errors, restore};
use holdthreat_engine::{Content, Point, UnitView, World};

const TILES: [u32; 12] = [2, 2, 0, 0, 0, 0, 1, 0, 0, 2, 0, 2];
const PICTURE: &str = "##..\n....\n.#.#\n";
const ARENA: &str = "[arena]\nmap = 'maps/a.tmx'\nwalls_layer = 'Walls'\nopen_tiles = [0]\n";
const TILESET: &str =
    r#"<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="lost.png"/></tileset>"#;

/// Loads `toml`, with `map` as `maps/a.tmx` and `others` beside that.
fn load(toml: &str, map: &str, others: &[(&str, &str)]) -> Result<Encounter, Errors> {
    let files = [&[("a.toml", toml), ("maps/a.tmx", map)], others].concat();
    Encounter::from_assets("a.toml", |path| {
        files
            .iter()
            .find(|file| file.0 == path)
            .map(|file| file.1.into())
            .ok_or("no such file".into())
    })
}

/// A map of 4 by 3 tiles.
fn tmx(attributes: &str, body: &str) -> String {
    let orientation = if attributes.contains("orientation") {
        ""
    } else {
        r#"orientation="orthogonal" tilewidth="16""#
    };
    format!(
        r#"<?xml version="1.0"?><!DOCTYPE map SYSTEM "map.dtd">
        <map {orientation} {attributes} width="4" height="3" tileheight="16">{body}</map>"#
    )
}

fn layer(data: &str) -> String {
    format!(r#"<layer name="Walls" width="4" height="3">{data}</layer>"#)
}

fn csv(tiles: &[u32]) -> String {
    tiles.iter().map(u32::to_string).collect::<Vec<_>>().join(",\r\n")
}

fn csv_layer(tiles: &[u32]) -> String {
    layer(&format!("<data encoding='csv'>{}</data>", csv(tiles)))
}

fn packed(tiles: &[u32], compression: &str) -> String {
    let bytes: Vec<_> = tiles.iter().flat_map(|tile| tile.to_le_bytes()).collect();
    let mut packed = Vec::new();
    match compression {
        "zlib" => ZlibEncoder::new(&mut packed, Compression::fast()).write_all(&bytes).unwrap(),
        "gzip" => GzEncoder::new(&mut packed, Compression::fast()).write_all(&bytes).unwrap(),
        "zstd" => ruzstd::encoding::compress(
            &bytes[..],
            &mut packed,
            ruzstd::encoding::CompressionLevel::Fastest,
        ),
        _ => packed = bytes,
    }
    STANDARD.encode(packed)
}

/// The ground as text, with `#` for each tile whose middle nobody can stand on.
fn picture(content: &Content) -> String {
    let arena = &content.definitions().arena;
    let tile =
        |x: u16, y: u16| arena.is_walkable(Point::new(f32::from(x) + 0.5, f32::from(y) + 0.5));
    let row =
        |y| (0..arena.max.x as u16).map(move |x| if tile(x, y) { '.' } else { '#' }).chain(['\n']);
    (0..arena.max.y as u16).rev().flat_map(row).collect()
}

/// The outlines of a map's walls, in millimetres.
fn walls(map: &str, others: &[(&str, &str)]) -> Vec<Vec<[i32; 2]>> {
    let encounter = load(ARENA, map, others).unwrap_or_else(|errors| panic!("{errors}"));
    encounter.content().definitions().arena.layout().walls.clone()
}

fn rectangle([west, south]: [i32; 2], [east, north]: [i32; 2]) -> Vec<[i32; 2]> {
    vec![[west, south], [east, south], [east, north], [west, north]]
}

#[test]
fn every_encoding_gives_the_same_ground() {
    let json = |layer: String| {
        format!(
            r#"{{ "orientation": "orthogonal", "width": 4, "height": 3, "tilewidth": 16, "tileheight": 16,
            "tilesets": [{{ "firstgid": 1 }}], "layers": [{{ "name": "Walls", "width": 4, "height": 3, {layer} }}] }}"#
        )
    };
    let elements: String = TILES
        .map(|gid| if gid == 0 { "<tile/>".into() } else { format!("<tile gid='{gid}'/>") })
        .concat();
    let chunk = |x: i32, y: i32| {
        format!(
            "<data encoding='csv'><chunk x='{x}' y='{y}' width='4' height='3'>{}</chunk></data>",
            csv(&TILES)
        )
    };
    let mut maps = vec![
        tmx("", &(TILESET.to_string() + &csv_layer(&TILES))),
        tmx(
            "",
            &(TILESET.to_string()
                + &csv_layer(&TILES.map(|gid| if gid == 0 { 0 } else { gid | 0xE000_0000 }))),
        ),
        tmx("", &(TILESET.to_string() + &layer(&format!("<data>{elements}</data>")))),
        tmx("", &format!("{TILESET}<group name='All'>{}</group>", csv_layer(&TILES))),
        tmx("orientation='isometric' tilewidth='32'", &(TILESET.to_string() + &csv_layer(&TILES))),
        tmx("infinite='1'", &(TILESET.to_string() + &layer(&chunk(0, 0)))),
        tmx("infinite='1'", &(TILESET.to_string() + &layer(&chunk(-16, -32)))),
        json(format!(r#""data": {TILES:?}"#)),
        json(format!(
            r#""chunks": [{{ "x": 0, "y": 0, "width": 4, "height": 3, "data": {TILES:?} }}]"#
        )),
    ];
    for compression in ["", "zlib", "gzip", "zstd"] {
        let data = packed(&TILES, compression);
        let xml =
            format!("<data encoding='base64' compression='{compression}'>\n  {data}\n</data>");
        maps.push(tmx("", &(TILESET.to_string() + &layer(&xml))));
        maps.push(json(format!(
            r#""encoding": "base64", "compression": "{compression}", "data": "{}""#,
            data.replace('/', "\\/")
        )));
    }
    for map in maps {
        let content = load(ARENA, &format!("\u{feff}{map}"), &[])
            .unwrap_or_else(|errors| panic!("{map}\n{errors}"))
            .content()
            .clone();
        assert_eq!(picture(&content), PICTURE, "{map}");
        assert_eq!(picture(&restore(content.source()).unwrap()), PICTURE, "{map}");
    }
    let map = "type octile\r\nheight 3\r\nwidth 4\r\nmap\r\n@T.G\r\nS...\r\n.W.O\r\n";
    assert_eq!(
        picture(load("arena.map = 'a.map'", "", &[("a.map", map)]).unwrap().content()),
        PICTURE
    );
}

#[test]
fn a_tile_blocks_its_own_collision_shapes_as_it_is_flipped() {
    let tileset = r#"<tileset tilewidth="16" tileheight="16">
        <tile id="1"><objectgroup><object x="0" y="0" width="8" height="4"/></objectgroup></tile></tileset>"#;
    for (flips, blocked) in [
        (0, rectangle([0, 2750], [500, 3000])),
        (0x8, rectangle([500, 2750], [1000, 3000])),
        (0x4, rectangle([0, 2000], [500, 2250])),
        (0x2, rectangle([0, 2500], [250, 3000])),
        (0xA, rectangle([750, 2500], [1000, 3000])),
    ] {
        let mut tiles = [0; 12];
        tiles[0] = 12 | flips << 28;
        let tilesets = r#"<tileset firstgid="1" source="unused.tsx"/><tileset firstgid="11" source="../sets/a.tsx"/>"#;
        assert_eq!(
            walls(
                &tmx("", &(tilesets.to_string() + &csv_layer(&tiles))),
                &[("sets/a.tsx", tileset)]
            ),
            [blocked]
        );
    }
}

#[test]
fn objects_block_where_tiled_draws_them() {
    let template = r#"<template><object width="16" height="32"/></template>"#;
    for (attributes, object, blocked) in [
        ("", "x='16' y='0' width='32' height='16'/", rectangle([1000, 2000], [3000, 3000])),
        (
            "",
            "x='16' y='0' width='32' height='16' rotation='90'/",
            rectangle([0, 1000], [1000, 3000]),
        ),
        (
            "",
            "x='16' y='32' width='32' height='16' gid='2'/",
            rectangle([1000, 1000], [3000, 2000]),
        ),
        ("", "x='16' y='0' template='post.tx'/", rectangle([1000, 1000], [2000, 3000])),
        (
            "",
            "x='16' y='16'><polyline points='0,0 32,0'/></object",
            rectangle([950, 1950], [3050, 2050]),
        ),
        (
            "",
            "x='0' y='48'><polygon points='0,0 0,-16 16,0'/></object",
            vec![[0, 0], [1000, 0], [0, 1000]],
        ),
        (
            "orientation='isometric' tilewidth='32'",
            "x='16' y='0' width='32' height='16'/",
            rectangle([1000, 2000], [3000, 3000]),
        ),
    ] {
        let map = tmx(
            attributes,
            &format!("{TILESET}<objectgroup name='Walls'><object {object}></objectgroup>"),
        );
        assert_eq!(walls(&map, &[("maps/post.tx", template)]), [blocked], "{object}");
    }
}

#[test]
fn the_offsets_of_groups_and_layers_add_up() {
    let layer = csv_layer(&[2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0])
        .replace("<layer", "<layer offsetx='8' offsety='16'");
    let map = tmx("", &format!("{TILESET}<group name='G' offsetx='16'>{layer}</group>"));
    assert_eq!(walls(&map, &[]), [rectangle([1500, 1000], [2500, 2000])]);
}

#[test]
fn staggered_and_hexagonal_tiles_block_their_own_outlines() {
    let tiles = TILESET.to_string() + &csv_layer(&[0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0]);
    let hexagon = [[500, 1000], [1000, 750], [1500, 1000], [1500, 1500], [1000, 1750], [500, 1500]];
    assert_eq!(
        walls(&tmx("orientation='hexagonal' tilewidth='16' hexsidelength='8'", &tiles), &[]),
        [hexagon]
    );
    let diamond = [[707, 1414], [1414, 707], [2121, 1414], [1414, 2121]];
    assert_eq!(walls(&tmx("orientation='staggered' tilewidth='32'", &tiles), &[]), [diamond]);
}

#[test]
fn settings_choose_the_layers_the_tiles_and_the_scale() {
    let map = tmx("", &(TILESET.to_string() + &csv_layer(&TILES)));
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("maps")).unwrap();
    for (name, text) in [("encounter.toml", ARENA), ("maps/a.tmx", &map)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let encounter = Encounter::open(folder.path()).unwrap();
    assert_eq!(encounter.files().last().unwrap().1, map.replace("\r\n", "\n"));
    let with = |settings: &[&str]| encounter.with(&[], settings).unwrap();
    assert_eq!(
        picture(&with(&["arena.open_tiles=[]", "arena.solid_tiles=[0]"])),
        "....\n..#.\n....\n"
    );
    assert_eq!(picture(&with(&["arena.tile=2"])).lines().last(), Some("..##..##"));
    let pits = with(&["arena.walls_layer=[]", "arena.pits_layer=Walls"]);
    let [west, east] = [0.5, 2.5].map(|x| Point::new(x, 0.5));
    assert!(
        picture(&pits) == PICTURE
            && pits.arena().sees(west, east)
            && !with(&[]).arena().sees(west, east)
    );
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    let with_data = |data: &str| tmx("", &(TILESET.to_string() + &layer(data)));
    let bomb = |compression| {
        with_data(&format!(
            "<data encoding='base64' compression='{compression}'>{}</data>",
            packed(&[2; 1 << 20], compression)
        ))
    };
    for (map, cause) in [
        (
            tmx("", "<layer name='Floor'/><group name='G'><objectgroup name='Rocks'/></group>"),
            "its layers are: Floor, G, G/Rocks",
        ),
        (tmx("orientation='oblique' tilewidth='16'", ""), "the orientation `oblique`"),
        (
            with_data("<data encoding='base64' compression='lzma'>AAAA</data>"),
            "the compression `lzma`",
        ),
        (with_data("<data encoding='csv'>1,2</data>"), "in layer `Walls`, there are 2 tiles"),
        (
            with_data("<data encoding='base64' compression='zlib'>AAAA</data>"),
            "the zlib data is damaged",
        ),
        (bomb("zlib"), "more than the 12 tiles"),
        (bomb("gzip"), "more than the 12 tiles"),
        (bomb("zstd"), "more than the 12 tiles"),
        (
            tmx("", &format!("<tileset firstgid='1' source='gone.tsx'/>{}", csv_layer(&TILES))),
            "its tileset `gone.tsx` cannot be read",
        ),
        (tmx("", &csv_layer(&TILES)), "no tileset has the tile 2"),
        (tmx("", &"<group>".repeat(100_000)), "nested more than 64 deep"),
        (tmx("", "<layer"), "its XML is damaged"),
        ("<!DOCTYPE map [<!ENTITY a 'b'>]><map/>".into(), "XML entities"),
        ("<tileset/>".into(), "it is not a Tiled map"),
        ("{}".into(), "missing field `orientation`"),
    ] {
        let errors = load(ARENA, &map, &[]).unwrap_err().to_string();
        assert!(errors.contains(cause) && errors.contains("maps/a.tmx"), "{cause}: {errors}");
    }
    let errors = Encounter::from_toml("a", "arena.walls_layer = 'Walls'").unwrap_err();
    assert!(errors.to_string().contains("`walls_layer` needs a `map`"), "{errors}");
}

const OBJECTS: &str = r#"<objectgroup name="Things">
    <object id="1" name="Rat" class="spawn" x="0" y="0" width="32" height="16">
      <properties><property name="many" value="3 "/><property name="delay" type="int" value="4000"/></properties></object>
    <object id="2" name="Rat" type="spawn" x="48" y="40"><point/></object>
    <object id="3" name="Bat" type="spawn" x="8" y="24"><point/>
      <properties><property name="path" type="object" value="4"/></properties></object>
    <object id="4" name="beat" type="path" x="8" y="24"><polyline points="0,0 16,0 16,8"/></object>
    <object id="5" name="nest" type="zone" x="0" y="0" width="40" height="20"/>
    <object id="6" name="gate" type="door" x="56" y="0" width="8" height="16"/>
    <object id="7" name="to town" type="warp" x="0" y="0"/>
  </objectgroup><objectgroup name="Marks"><object id="8" name="start" x="8" y="40"/></objectgroup>"#;
const RULES: &str = "
    factions = { heroes.enemies = ['vermin'], vermin = {} }
    units = { hero = { role = 'tank', health = 1 }, Rat = { health = 1, behaviour = 'defensive' }, flier.like = 'Rat' }
    teams.party = { faction = 'heroes', members = [{ unit = 'hero', at = 'start' }] }
    teams.'Rat#2'.respawn = '9s'
    [arena]
    map = 'maps/a.tmx'
    tile = 10
    walls_layer = []
    [arena.objects]
    Marks.becomes = 'place'
    path.becomes = 'route'
    zone.becomes = 'territory'
    door = { becomes = 'door', open = true }
    spawn = { becomes = 'spawn', faction = 'vermin', count = '{many}', respawn = '{delay}ms', route = '{path}', units.Bat = 'flier' }";

#[test]
fn objects_become_places_routes_territories_spawns_and_doors() {
    let loaded = load(RULES, &tmx("", OBJECTS), &[]).unwrap_or_else(|errors| panic!("{errors}"));
    let content = &restore(loaded.content().source()).unwrap();
    let (world, defs) = (World::new(content, 1), content.definitions());
    let team = |name| &defs.teams[content.find(name).unwrap()];
    let at = |name| world.unit(world.find(name).unwrap()).map(UnitView::position).unwrap();

    assert_eq!(content.name(content.party()), "party");
    assert_eq!(
        [at("hero"), at("Rat#1"), at("flier")],
        [[5.0, 5.0], [30.0, 5.0], [5.0, 15.0]].map(|[x, y]| Point::new(x, y))
    );
    let rats = ["Rat#2", "Rat#3", "Rat#4"].map(at);
    assert!(
        rats.iter().all(|rat| rat.x <= 20.0 && rat.y >= 20.0) && rats[0].distance(rats[1]) > 3.0,
        "{rats:?}"
    );
    assert_eq!([team("Rat#1").respawn, team("Rat#2").respawn], [Some(4000), Some(9000)]);
    assert_eq!([team("Rat#1"), team("Rat#2")].map(|team| team.territory.is_some()), [true, false]);
    assert_eq!(team("Bat").route.as_ref().unwrap().legs().count(), 4);
    assert_eq!(
        world.doors().map(|(door, open)| (content.name(door), open)).collect::<Vec<_>>(),
        [("gate", true)]
    );
}

#[test]
fn a_fault_in_an_object_names_the_object() {
    let errors = load(&RULES.replace(", units.Bat = 'flier'", ""), &tmx("", OBJECTS), &[])
        .unwrap_err()
        .to_string();
    assert!(
        errors.contains("there is no unit `Bat`") && errors.contains("maps/a.tmx, object 3"),
        "{errors}"
    );
}

#[test]
fn an_object_of_the_wrong_shape_or_with_no_kind_is_refused() {
    for (from, to, cause) in [
        ("Marks.becomes = 'place'", "Marks.becomes = 'door'", "object 8: `start` is a point"),
        ("Marks.becomes = 'place'", "Marks.becomes = 'territory'", "`start` must be an area"),
        ("units.Bat = 'flier'", "unit = '{kind}'", "`Bat` has no property for `unit = \"{kind}\"`"),
    ] {
        let errors = load(&RULES.replace(from, to), &tmx("", OBJECTS), &[]).unwrap_err();
        assert!(errors.to_string().contains(cause), "{errors}");
    }
}

#[test]
fn an_object_with_a_rule_for_its_layer_is_no_wall() {
    let map = tmx(
        "",
        "<objectgroup name='Walls'><object name='gate' x='16' y='0' width='16' height='48'/></objectgroup>",
    );
    let rule = format!("{ARENA}objects.Walls = {{ becomes = 'door', open = true }}");
    assert_eq!(picture(load(&rule, &map, &[]).unwrap().content()), "....\n".repeat(3));
}

#[test]
fn settings_reach_what_the_map_adds_and_create_no_door() {
    let variant = "variants.slow.set = { 'teams.Bat.respawn' = '7s' }";
    let loaded = load(&format!("{variant}{RULES}"), &tmx("", OBJECTS), &[]).unwrap();
    let content = loaded
        .with(
            &["slow"],
            &["arena.tile=20", "teams.Bat.members.0.count=2", "arena.doors.gate.open=false"],
        )
        .unwrap();
    let bats = &content.definitions().teams[content.find("Bat").unwrap()];
    assert_eq!((bats.respawn, bats.members.len()), (Some(7000), 2));
    assert_eq!(bats.members[0].at, Point::new(10.0, 30.0));
    assert!(World::new(&content, 1).doors().all(|(_, open)| !open));

    let errors = loaded.with(&[], &["arena.doors.gat.open=true"]).unwrap_err().to_string();
    assert!(errors.contains("did you mean `gate`?"), "{errors}");
}

#[test]
fn rules_that_do_not_fit_the_map_are_warned_of() {
    let warnings = |rules: &str, objects: &str| {
        let loaded =
            load(rules, &tmx("", objects), &[]).unwrap_or_else(|errors| panic!("{errors}"));
        loaded.warnings(&[], &[]).iter().map(ToString::to_string).collect::<String>()
    };
    assert_eq!(warnings(RULES, OBJECTS), "");
    let wall = "walls = [{ polygon = [[0, 19], [21, 19], [21, 30], [0, 30]] }]\ntile = 10";
    for (from, to, warning) in [
        ("walls_layer = []", "", "its layers are: Things, Marks"),
        ("zone.becomes", "Zones.becomes", "did you mean `zone`?"),
        ("{delay}", "{delays}", "none of these objects has a property `delays`"),
        ("faction = 'vermin', ", "", "in no faction"),
        ("'Rat#2'.respawn = '9s'", "'Rat#2'.members = ['Rat']", "replace those of the map's spawn"),
        ("flier.like = 'Rat'", "flier.health = 1", "`Bat` has a route, but does not patrol"),
        ("faction = 'heroes',", "faction = 'heroes', at = [-1, 5],", "nobody can stand at [-1, 5]"),
        ("tile = 10", wall, "nobody can stand in this region"),
        ("\"Rat\" type=\"spawn\"", "'Rat' type='Spawn'", "objects of the class `Spawn`"),
        (
            "<property name=\"path\"",
            "<property name='Many' value='2'/><property name='path'",
            "a property `Many`",
        ),
    ] {
        let rules = RULES.replace(from, to);
        let rules = if to.contains("Spawn") {
            rules.replace("teams.'Rat#2'.respawn = '9s'", "")
        } else {
            rules
        };
        let found = warnings(&rules, &OBJECTS.replace(from, to));
        assert!(found.contains(warning), "{warning}: {found}");
    }
}
