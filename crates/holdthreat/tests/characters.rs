//! Characters through the public API: the stored format, what is refused, questions, and reloads.

use holdthreat::*;

const CONTENT: &str = include_str!("fixtures/character-1.toml");
/// A character as format 1 wrote it. It must never be edited.
const STORED: &str = include_str!("fixtures/character-1.jsonl");
const HERE: Point = Point::new(0.0, 0.0);

fn content(edit: impl FnOnce(&str) -> String) -> Content {
    Encounter::from_toml("characters", edit(CONTENT)).unwrap().content().clone()
}

fn log_in(text: &str, content: &Content) -> (World, UnitId, Vec<Dropped>) {
    let (mut world, character) = (World::new(content, 1), read_character(text, content).unwrap());
    let dropped = character.dropped().to_vec();
    let id = world.import(Import::new(character, content.party(), HERE)).unwrap();
    (world, id, dropped)
}

/// The stored character with some text replaced, and its checksum made good again.
fn forged(from: &str, to: &str) -> Vec<u8> {
    assert!(STORED.contains(from), "{from}");
    Character::seal(STORED.split_once('\n').unwrap().1.replacen(from, to, 1).as_bytes())
}

#[test]
fn a_character_of_format_1_imports_whole() {
    let (mut world, id, dropped) = log_in(STORED, &content(str::to_string));
    let (hero, ward) = (world.unit(id).unwrap(), world.content().find("great_ward").unwrap());
    assert_eq!(dropped, []);
    assert_eq!(
        (hero.name(), hero.level(), hero.health(), hero.max_health()),
        ("Hëro".into(), 7, 1054, 1500)
    );
    assert_eq!(
        ["armour", "power", "max_rage"].map(|it| hero.stat(it).unwrap()),
        [120.0, 120.0, 50.0]
    );
    assert_eq!((hero.talents().len(), hero.equipment().len(), hero.cooldown(ward)), (2, 1, 87_000));
    let auras: Vec<_> =
        hero.auras().map(|it| (world.content().name(it.aura), it.ends, it.absorb)).collect();
    assert_eq!(auras, [("plague", Some(25_000), 0), ("ward", Some(57_000), 240)]);
    assert_eq!(world.units().filter(|it| it.owner() == Some(id)).count(), 1);

    // The plague keeps the power of the wolf that cast it, which is not the hero's.
    let tick = |event: &Event| {
        if let EventKind::Damage { absorbed, .. } = event.kind { Some(absorbed) } else { None }
    };
    assert_eq!(world.advance(6000).iter().find_map(tick), Some(30));
}

#[test]
fn edited_content_changes_the_numbers_and_reports_what_is_lost() {
    let edited = content(|text| {
        text.replace("100 * level", "400 * level")
            .replace("quick =", "swift =")
            .replace("plague =", "pox =")
    });
    let (world, id, dropped) = log_in(STORED, &edited);
    let mut lost: Vec<_> = dropped.iter().map(|it| (it.what, it.name.as_str())).collect();
    lost.sort_by_key(|it| it.1);
    assert_eq!(lost, [(Loss::Aura, "plague"), (Loss::Talent, "quick")]);
    let hero = world.unit(id).unwrap();
    assert_eq!((hero.health(), hero.max_health()), (2530, 3600));

    let error =
        read_character(STORED, &content(|text| text.replace("\nmage =", "\nwitch ="))).unwrap_err();
    assert_eq!(error, CharacterError::UnknownKind("mage".into()));
}

#[test]
fn a_character_reads_as_an_editor_or_a_database_stores_it() {
    let content = content(str::to_string);
    for text in [
        STORED.replace('\n', "\r\n"),
        format!("\u{feff}{STORED}"),
        STORED.trim_end().into(),
        format!("{STORED}\n"),
    ] {
        assert_eq!(
            read_character(&text, &content).map(|it| it.name().to_string()),
            Ok("Hëro".into()),
            "{text:?}"
        );
    }
}

#[test]
fn a_damaged_character_is_refused_with_its_cause() {
    let content = content(str::to_string);
    let error = |bytes: &[u8]| read_character(bytes, &content).unwrap_err();
    assert_eq!(error(b""), CharacterError::NotACharacter);
    assert_eq!(error(&World::new(&content, 1).save()), CharacterError::NotACharacter);
    assert_eq!(error(&STORED.as_bytes()[..200]), CharacterError::Checksum);
    assert_eq!(
        error(STORED.replace("\"level\":7", "\"level\":9").as_bytes()),
        CharacterError::Checksum
    );
    assert_eq!(
        error(STORED.replace("character\":1", "character\":2").as_bytes()),
        CharacterError::Newer(2)
    );
    for (from, to, cause) in [
        ("\"health\":1054", "\"health\":9000", "its health is not within its maximum"),
        ("\"level\":7", "\"level\":70000", "a level is out of range"),
        ("\"owner\":0", "\"owner\":5", "a summon has no owner"),
        ("Hëro", "two\\nlines", "its name cannot be shown"),
    ] {
        assert_eq!(error(&forged(from, to)), CharacterError::Invalid(cause.into()));
    }
}

#[test]
fn a_signature_exposes_a_forgery_whose_checksum_is_good() {
    let signed = sign_character(STORED, b"key");
    assert_eq!(verify_character(&signed, b"key"), Ok(STORED));
    let forgery = String::from_utf8(forged("\"level\":7", "\"level\":9")).unwrap();
    for (text, key) in
        [(&signed.replace(STORED, &forgery), b"key"), (&forgery, b"key"), (&signed, b"kez")]
    {
        assert_eq!(verify_character(text, key), Err(CharacterError::Signature));
    }
    assert_eq!(
        read_character(&signed, &content(str::to_string)).unwrap_err(),
        CharacterError::Unverified
    );
}

#[test]
fn a_tooltip_says_what_the_cast_then_does_and_changes_nothing() {
    let content = content(str::to_string);
    let (mut world, hero, _) = log_in(STORED, &content);
    let (bolt, wolf) = (content.find("bolt").unwrap(), world.find("wolf").unwrap());
    let intent = Intent::new(bolt).on(wolf);
    assert_eq!(world.can_cast(hero, intent), Err(Refusal::OutOfRange));
    world.change(wolf, Change::Teleport(Point::new(0.0, 20.0))).unwrap();

    let before = world.state_hash();
    let [plain, aimed] =
        [None, Some(wolf)].map(|target| world.unit(hero).unwrap().tooltip(bolt, target).unwrap());
    assert_eq!((world.can_cast(hero, intent), world.state_hash()), (Ok(()), before));
    assert_eq!((plain.cast, plain.range, plain.costs[0].1), (1000, 30.0, 35));
    assert_eq!([plain.amounts[0].max, aimed.amounts[0].max], [240, 120]);
    assert_eq!(plain.description, "Deals 240 fire damage.");

    world.command(hero, Command::Cast(intent)).unwrap();
    let hit = |event: &Event| match event.kind {
        EventKind::Damage { source, amount, .. } if source == hero => Some((event.at, amount)),
        _ => None,
    };
    assert_eq!(world.advance(2000).iter().find_map(hit), Some((1000, 120)));
}

#[test]
fn after_reloads_an_old_id_means_the_same_or_is_refused() {
    let first = content(str::to_string);
    let (world, hero, _) = log_in(STORED, &first);
    let [bolt, call, ward]: [AbilityId; 3] =
        ["bolt", "call", "great_ward"].map(|it| world.content().find(it).unwrap());
    let (wolf, den): (KindId, TeamId) = (first.find("wolf").unwrap(), first.find("den").unwrap());

    let second = content(|text| {
        text.replace("bolt", "zap")
            .replace("[units]", "[units]\nrat = { health = 1 }")
            .replace("[teams]", "[teams]\nnest = {}")
    });
    let mut world = reload(&world, &second).unwrap().world;
    let now = world.content().clone();
    assert_eq!(
        [now.name(call), now.name(ward), now.name(wolf), now.name(den)],
        ["call", "great_ward", "wolf", "den"]
    );
    assert_eq!(world.command(hero, Command::Cast(Intent::new(bolt))), Err(Refusal::BadValue));
    assert_eq!(world.change(hero, Change::Learn(bolt)), Err(Refusal::BadValue));

    // The ids last through a save, and a name that comes back has its old one.
    let world = reload(&load(&world.save()).unwrap(), &first).unwrap().world;
    assert_eq!(
        (world.content().find("bolt"), world.content().find("great_ward")),
        (Some(bolt), Some(ward))
    );
    assert_eq!(world.content().kinds().count(), first.kinds().count());
}

#[test]
fn bad_content_for_characters_is_refused_with_its_cause() {
    for (toml, cause) in [
        ("units.a = { health = 'armour', armour = '2 * max_health' }", "depends on itself"),
        ("units.a = { health = '2 * health' }", "can read only `level`"),
        ("talents.t.modify = [{ add = { cast = -1 } }]", "this time needs a unit"),
        ("talents.t.modify = [{ add = { damage = '10%' } }]", "not a percentage"),
        ("talents.t.modify = [{ tag = 'blot', add = { damage = 1 } }]", "there is no tag `blot`"),
        ("auras.a = { absorbs = ['fire'] }", "needs an `absorb`"),
        ("abilities.a = { like = 'a' }", "is like itself"),
    ] {
        let errors = Encounter::from_toml("bad", toml).unwrap_err().to_string();
        assert!(errors.contains(cause), "{toml}: {errors}");
    }
    let content = content(str::to_string);
    for (toml, cause) in [
        ("abilities.bolt = {}", "already defined"),
        ("", "defines nothing"),
        ("units.a.health = 1", "unknown key `units`"),
    ] {
        let errors = compile_definition(&content, toml).unwrap_err().to_string();
        assert!(errors.contains(cause), "{toml}: {errors}");
    }
}

#[test]
fn each_limit_on_a_character_holds_on_both_sides() {
    let content = content(str::to_string);
    let (mut world, hero, _) = log_in(STORED, &content);
    let parts = |count| (0..count).fold(Item::new("loot"), |item, _| item.adding("armour", 1.0));
    for (inside, outside) in [
        (Change::Level(limits::LEVEL), Change::Level(limits::LEVEL + 1)),
        (Change::Name("é".repeat(limits::NAME)), Change::Name("é".repeat(limits::NAME + 1))),
        (Change::Equip(parts(limits::ITEM_PARTS)), Change::Equip(parts(limits::ITEM_PARTS + 1))),
    ] {
        assert_eq!(
            [inside, outside].map(|it| world.change(hero, it)),
            [Ok(()), Err(Refusal::BadValue)]
        );
    }
    let refusal = (0..2000).find_map(|_| world.change(hero, Change::Equip(parts(1))).err());
    assert_eq!(
        (refusal, world.unit(hero).unwrap().equipment().len()),
        (Some(Refusal::TooMany), limits::SHEET_ENTRIES)
    );

    let padded = |size: usize| {
        let unpadded = forged("\"units\"", "\"units\"").len();
        read_character(
            forged("\"units\"", &format!("{}\"units\"", " ".repeat(size - unpadded))),
            &content,
        )
        .is_ok()
    };
    assert_eq!([limits::CHARACTER_BYTES, limits::CHARACTER_BYTES + 1].map(padded), [true, false]);
}
