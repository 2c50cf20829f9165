//! Generates a party, a level and its monsters. Unlike the content that tests the rules, it is all
//! sensible, so a unit that plays it badly is at fault.

use std::fmt::Write;

use holdthreat::*;

use crate::rng::Rng;

/// A kind of unit: its fixed keys, and the abilities of which it gets some.
type Kit = (&'static str, &'static [&'static str]);

const TANK: Kit = (
    "role = 'tank'\nhealth = 5000\nattack = 'sword'",
    &["taunt", "taunt", "sweep", "roar", "rush", "bash", "kick"],
);
const HEALER: Kit = (
    "role = 'healer'\nhealth = 2500",
    &["touch", "renew", "bless", "chant", "cleanse", "raise", "curse"],
);
const DAMAGE_DEALERS: [Kit; 3] = [
    ("role = 'melee'\nhealth = 3000\nattack = 'sword'", &["rush", "bash", "kick", "rend", "sweep"]),
    ("role = 'ranged'\nhealth = 2500\nattack = 'bow'", &["call", "snare", "arc", "scare", "curse"]),
    (
        "role = 'ranged'\nhealth = 2200\nattack = 'staff'",
        &["frost", "arc", "blaze", "curse", "lull", "hush", "chant"],
    ),
];
const BRUTE: Kit = ("attack = 'claw'", &["shove", "rush", "bash", "rend", "roar", "scare"]);
const CASTER: Kit = (
    "attack = 'staff'\nresources = { mana = 600 }",
    &["flame", "frost", "curse", "snare", "hush", "mend", "bless"],
);
const BOSS: Kit =
    ("rank = 'boss'\nattack = 'claw'", &["spit", "breath", "slam", "shove", "brood", "scare"]);

/// The text of a content file.
pub(super) fn encounter(seed: u64) -> String {
    let rng = &Rng::new(seed);
    // A march leads north through three packs. Any other fight has one pack, and starts at once.
    let (marches, half_width) = (rng.one_in(2), rng.roll(12..=30));
    let north = if marches { 95 } else { rng.roll(22..=40) };
    let mut text = include_str!("kits.toml").to_string();
    writeln!(text, "[arena]\nmin = [-{half_width}, -16]\nmax = [{half_width}, {north}]").unwrap();
    for kind in ["walls", "pits"] {
        let obstacles = rng.some(0..=if kind == "pits" { 1 } else { 3 }, || {
            let (x, y) = (rng.roll(-half_width..=half_width), rng.roll(-2..=north));
            let to = [x + rng.roll(-14..=14), (y + rng.roll(-8..=8)).max(-2)];
            format!("{{ from = [{x}, {y}], to = {to:?}, thickness = {} }}", rng.roll(1..=3))
        });
        writeln!(text, "{kind} = [{}]", obstacles.join(", ")).unwrap();
    }
    let level = Encounter::from_toml("level", text.clone() + "[teams.party]").unwrap();
    let arena = level.content().arena();
    let place_near = |y: i32| loop {
        let (x, y) = (rng.roll(-10..=10), y + rng.roll(-5..=5));
        let point = Point::new(x as f32, y as f32);
        if arena.reaches(point, point) {
            return [x, y];
        }
    };

    let start = if marches { "start = 'idle'\nwin = 'dead(boss)'" } else { "" };
    writeln!(text, "[encounter]\nparty = 'party'\ntime_limit = '5min'\n{start}").unwrap();

    let mut kits = vec![TANK; rng.pick(&[0, 1, 1, 1, 2])];
    kits.extend(vec![HEALER; rng.pick(&[0, 1, 1, 2])]);
    kits.extend(rng.some(1..=3, || rng.pick(&DAMAGE_DEALERS)));
    let skill = rng.pick(&["perfect", "expert"]);
    let heroes = kits.iter().enumerate().map(|(index, &kit)| {
        let main = if kit == HEALER {
            Some("mend")
        } else {
            (kit == DAMAGE_DEALERS[2]).then_some("flame")
        };
        let name = format!("hero{index}");
        text += &unit(rng, &name, kit, main);
        writeln!(text, "like = 'hero'\nai.skill = '{skill}'").unwrap();
        format!("{{ unit = '{name}', at = [{}, -10] }}", index as i32 * 2 - 6)
    });
    let heroes: Vec<_> = heroes.collect();
    writeln!(text, "[teams.party]\nfaction = 'heroes'\nmembers = [{}]", heroes.join(", ")).unwrap();

    let rooms = if marches { &[22, 50, 82][..] } else { &[12] };
    let centres: Vec<_> = rooms.iter().map(|&y| place_near(y)).collect();
    if marches {
        writeln!(text, "route = {:?}", [&[[0, -10]], &centres[..]].concat()).unwrap();
    }
    for (room, &y) in rooms.iter().enumerate() {
        let has_boss = room + 1 == rooms.len();
        let members = (0..rng.roll(1..=3)).map(|index| {
            let is_boss = has_boss && index == 0;
            let name = if is_boss { "boss".into() } else { format!("monster{room}{index}") };
            let (kit, behaviours) = match () {
                () if is_boss => (BOSS, &["guard", "lurker"][..]),
                () if rng.one_in(2) => (BRUTE, &["guard", "lurker", "runner"][..]),
                () => (CASTER, &["guard", "skirmisher", "shaman"][..]),
            };
            text += &unit(rng, &name, kit, None);
            writeln!(text, "health = {}", if is_boss { 8000 } else { 1500 }).unwrap();
            if marches || rng.one_in(3) {
                writeln!(text, "behaviour = '{}'", rng.pick(behaviours)).unwrap();
            }
            if rng.one_in(4) {
                writeln!(text, "immune = ['{}']", rng.pick(&["fire", "shadow", "control"]))
                    .unwrap();
            }
            let at = if index == 0 { centres[room] } else { place_near(y) };
            format!("{{ unit = '{name}', at = {at:?} }}")
        });
        let members = members.collect::<Vec<_>>().join(", ");
        writeln!(text, "[teams.pack{room}]\nfaction = 'monsters'\nmembers = [{members}]").unwrap();
    }
    text
}

/// Opens a unit's table, with some abilities of its kit and then its `main` one.
fn unit(rng: &Rng, name: &str, (keys, choices): Kit, main: Option<&str>) -> String {
    let mut abilities: Vec<_> =
        choices.iter().copied().filter(|_| rng.one_in(2)).chain(main).collect();
    abilities.dedup();
    format!("[units.{name}]\n{keys}\nabilities = {abilities:?}\n")
}
