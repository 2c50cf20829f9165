//! Writes a room, a raid and a boss with random mechanics, and says what a flawless raid would suffer.

use std::fmt::Write;

use fastrand::Rng;
use holdthreat::{Heading, Point, Space};

/// The health of every hero. No mechanic but a fall kills, so that each is judged on its own.
const HEALTH: i64 = 100_000;

/// The most that a raid which plays a mechanic takes from the ability or aura of this name.
#[derive(Debug)]
pub(crate) struct Allowance {
    pub(crate) name: String,
    pub(crate) hits: usize,
    pub(crate) amount: i64,
}

/// The ground of a fight, which also serves as a game's own level.
#[derive(Clone, Copy)]
pub(crate) enum Room {
    Round(f32),
    /// Half of the width, and half of the depth.
    Oblong(f32, f32),
}

impl Space for Room {
    fn sees(&self, _: Point, _: Point) -> bool {
        true
    }

    fn reaches(&self, _: Point, to: Point) -> bool {
        match *self {
            Self::Round(radius) => to.distance(Point::default()) <= radius,
            Self::Oblong(x, y) => to.x.abs() <= x && to.y.abs() <= y,
        }
    }
}

/// A generated fight.
pub(crate) struct Fight {
    pub(crate) text: String,
    pub(crate) room: Room,
    pub(crate) kinds: Vec<&'static str>,
    pub(crate) allowances: Vec<Allowance>,
}

type Mechanic = fn(&mut Generator, &str) -> String;

/// Each writes its abilities under the given name, and returns the effect that starts it.
pub(crate) const MECHANICS: [(&str, Mechanic); 22] = [
    ("circles", Generator::circles),
    ("ring", Generator::ring),
    ("cleave", Generator::cleave),
    ("cross", Generator::cross),
    ("lanes", Generator::lanes),
    ("rotating", Generator::rotating),
    ("marching", Generator::marching),
    ("pools", Generator::pools),
    ("bomb", Generator::bomb),
    ("spread", Generator::spread),
    ("bait", Generator::bait),
    ("stack", Generator::stack),
    ("line_stack", Generator::line_stack),
    ("partners", Generator::partners),
    ("towers", Generator::towers),
    ("knockback", Generator::knockback),
    ("proximity", Generator::proximity),
    ("polarity", Generator::polarity),
    ("tether", Generator::tether),
    ("gaze", Generator::gaze),
    ("stand_still", Generator::stand_still),
    ("keep_moving", Generator::keep_moving),
];

pub(crate) struct Generator {
    rng: Rng,
    /// The radius of the largest circle that fits in the room.
    size: f32,
    heroes: usize,
    /// The time from the first sign of the mechanic being written until it lands, in seconds.
    warning: f32,
    tables: String,
    allowances: Vec<Allowance>,
}

/// Writes a fight in which the boss starts `count` different mechanics at once, or a moment apart.
pub(crate) fn generate(seed: u64, count: usize) -> Fight {
    let mut rng = Rng::with_seed(seed);
    let (size, heroes) = (rng.u8(20..=32).into(), rng.choice([4, 5, 8, 8, 10, 16]).unwrap());
    let mut it = Generator {
        rng,
        size,
        heroes,
        warning: 0.0,
        tables: String::new(),
        allowances: Vec::new(),
    };
    let mut chosen = MECHANICS;
    it.rng.shuffle(&mut chosen);
    let chosen = &chosen[..count];
    let are_opposed =
        chosen.iter().any(|one| chosen.iter().any(|other| cannot_coincide(one.0, other.0)));

    // Everyone has time to cross the room, so whether a pair can be survived is a matter of room alone.
    it.warning = 2.0 + size / 4.0 + it.metres(0.0, 2.0);
    let mut triggers = String::new();
    for (kind, write) in chosen {
        let effect = write(&mut it, kind);
        write!(triggers, "{{ after = '8s', effects = [{effect}] }},").unwrap();
        it.warning += if are_opposed {
            it.metres(6.0, 8.0)
        } else {
            it.rng.choice([0.0, 0.0, 2.0, 4.0]).unwrap()
        };
    }

    let room = [Room::Round(size), Room::Oblong(size, size), Room::Oblong(size + 8.0, size)]
        [usize::from(it.rng.u8(0..3))];
    let bounds = match room {
        Room::Round(radius) => format!("radius = {radius}"),
        Room::Oblong(x, y) => format!("min = [-{x}, -{y}]\nmax = [{x}, {y}]"),
    };
    let pillars = if it.rng.u8(0..4) == 0 {
        "pillars = [{ at = [9, 6], radius = 1.5 }, { at = [-7, 8], radius = 1 }]"
    } else {
        ""
    };
    let (healers, melee) = (heroes.div_ceil(5), it.rng.usize(1..=heroes / 3));
    let (ranged, speed) = (heroes - 1 - healers - melee, it.rng.choice([0, 5]).unwrap());
    let text = format!(
        "{RAID}
[arena]
{bounds}
{pillars}
falls = true
[teams]
raid.members = [
  {{ unit = 'guard', at = [0, 3] }}, {{ unit = 'mender', count = {healers}, at = [0, -11] }},
  {{ unit = 'blade', count = {melee}, at = [0, -4] }}, {{ unit = 'bow', count = {ranged}, at = [-6, -10] }},
]
foes.members = [{{ unit = 'boss', at = [0, 0] }}]
[units.boss]
rank = 'boss'
health = 10000000
attack = 'tap'
speed = {speed}
triggers = [{triggers}]
{}",
        it.tables
    );
    Fight { text, room, kinds: chosen.iter().map(|it| it.0).collect(), allowances: it.allowances }
}

/// Whether two mechanics ask for opposite things, so that they can only come one after the other.
fn cannot_coincide(one: &str, other: &str) -> bool {
    let gathers = ["partners", "stack", "line_stack", "ring", "towers", "knockback"];
    let scatters = [
        "partners",
        "spread",
        "polarity",
        "bomb",
        "tether",
        "proximity",
        "towers",
        "bait",
        "stack",
        "line_stack",
        "ring",
    ];
    one != other
        && match one {
            "keep_moving" => ["stand_still", "gaze"].contains(&other),
            // Any of these could cover a whole tower.
            "circles" | "cleave" | "cross" | "lanes" | "rotating" | "marching" => other == "towers",
            _ => gathers.contains(&one) && scatters.contains(&other),
        }
}

const RAID: &str = "
[templates.hero]
health = 100000
speed = 6
[units]
guard = { like = 'hero', role = 'tank', attack = 'bash', threat_multiplier = 50, abilities = ['taunt'] }
mender = { like = 'hero', role = 'healer', abilities = ['mend'] }
blade = { like = 'hero', role = 'melee', attack = 'bash' }
bow = { like = 'hero', role = 'ranged', attack = 'shoot', abilities = ['aim'] }
[abilities]
tap = { range = 'melee', cooldown = '2s', effects = [{ damage = 10 }] }
bash = { range = 'melee', cooldown = '1s', effects = [{ damage = 50 }] }
shoot = { cooldown = '1s', effects = [{ damage = 50 }] }
aim = { cast = '2s', cooldown = '3s', effects = [{ damage = 100 }] }
taunt = { cooldown = '8s', global_cooldown = false, effects = [{ taunt = true }] }
mend = { cast = '2s', range = 40, effects = [{ heal = 500 }] }";

impl Generator {
    fn metres(&mut self, least: f32, most: f32) -> f32 {
        ((least + (most - least) * self.rng.f32()) * 10.0).round() / 10.0
    }

    fn degrees(&mut self) -> u16 {
        self.rng.u16(0..360)
    }

    /// A point at most `share` of the way from the middle of the room to its wall.
    fn point(&mut self, share: f32) -> String {
        let most = self.size * share * 0.7;
        format!("[{}, {}]", self.metres(-most, most), self.metres(-most, most))
    }

    fn allow(&mut self, name: &str, hits: usize, amount: i64) {
        self.allowances.push(Allowance { name: name.into(), hits, amount });
    }

    /// Writes an area that lands after the warning, and returns the effect that casts it.
    fn area(&mut self, name: &str, area: &str, effects: &str) -> String {
        let delay = self.warning;
        writeln!(self.tables, "[abilities.{name}]\nneeds_sight = false\narea = {{ {area}, delay = '{delay:.1}s' }}\neffects = [{effects}]").unwrap();
        format!("{{ cast = '{name}' }}")
    }

    /// Writes an area that nobody need be hit by.
    fn danger(&mut self, name: &str, area: &str) -> String {
        self.allow(name, 0, 0);
        self.area(name, area, "{ damage = 5000 }")
    }

    /// Writes an area that follows `count` of the heroes who fit `who`.
    fn marker(&mut self, name: &str, area: &str, damage: i64, who: &str, count: usize) -> String {
        self.area(name, &format!("{area}, follows = true"), &format!("{{ damage = {damage} }}"));
        format!("{{ cast = '{name}', on = 'foe: {who}, random', targets = {count} }}")
    }

    /// Writes a debuff that ends after the warning.
    fn debuff(&mut self, name: &str, keys: &str) {
        writeln!(
            self.tables,
            "[auras.{name}]\nharmful = true\nduration = '{:.1}s'\n{keys}",
            self.warning
        )
        .unwrap();
    }

    fn circles(&mut self, name: &str) -> String {
        let at: Vec<_> = (0..self.rng.u8(1..=5)).map(|_| self.point(1.0)).collect();
        let radius = self.metres(4.0, self.size * 0.35);
        self.danger(name, &format!("circle = {radius}, at = [{}]", at.join(", ")))
    }

    fn ring(&mut self, name: &str) -> String {
        let (inner, at) = (self.metres(6.0, 10.0), self.point(0.5));
        self.danger(name, &format!("ring = {{ inner = {inner}, outer = 100 }}, at = {at}"))
    }

    fn cleave(&mut self, name: &str) -> String {
        let (angle, facing) = (self.rng.u16(60..=200), self.degrees());
        self.danger(
            name,
            &format!("cone = {{ radius = 60, angle = {angle} }}, at = [0, 0], facing = {facing}"),
        )
    }

    fn cross(&mut self, name: &str) -> String {
        let (width, at, facing) = (self.metres(3.0, 8.0), self.point(0.6), self.degrees());
        self.danger(
            name,
            &format!("cross = {{ length = 120, width = {width} }}, at = {at}, facing = {facing}"),
        )
    }

    fn lanes(&mut self, name: &str) -> String {
        let width = self.metres(5.0, 9.0);
        let first = self.metres(0.0, 2.0 * width);
        let at: Vec<_> =
            (-5..5).map(|lane| format!("[{:.1}, 0]", first + 2.0 * width * lane as f32)).collect();
        self.danger(
            name,
            &format!(
                "rectangle = {{ length = 100, width = {width} }}, at = [{}], facing = 90",
                at.join(", ")
            ),
        )
    }

    fn rotating(&mut self, name: &str) -> String {
        let (angle, facing, every) = (self.rng.i16(30..=70), self.degrees(), self.metres(1.5, 2.5));
        let repeat = format!(
            "{{ count = 5, every = '{every}s', turn = {} }}",
            if self.rng.bool() { angle } else { -angle }
        );
        self.danger(name, &format!("cone = {{ radius = 60, angle = {angle} }}, at = [0, 0], facing = {facing}, repeat = {repeat}"))
    }

    fn marching(&mut self, name: &str) -> String {
        let (radius, every, size) = (self.metres(3.0, 6.0), self.metres(1.0, 2.0), self.size);
        let at: Vec<_> =
            (0..3).map(|_| format!("[-{size}, {}]", self.metres(-size, size))).collect();
        let repeat = format!("{{ count = 7, every = '{every}s', advance = {:.1} }}", radius * 1.6);
        self.danger(
            name,
            &format!("circle = {radius}, at = [{}], facing = 0, repeat = {repeat}", at.join(", ")),
        )
    }

    fn pools(&mut self, name: &str) -> String {
        let at: Vec<_> = (0..self.rng.u8(1..=3)).map(|_| self.point(1.0)).collect();
        let radius = self.metres(3.0, 5.0);
        self.danger(name, &format!("circle = {radius}, at = [{}], lingers = '20s'", at.join(", ")))
    }

    fn bomb(&mut self, name: &str) -> String {
        let (radius, count) = (self.metres(5.0, 11.0), self.rng.usize(1..=2));
        self.debuff(name, "on_expiry = [{ cast = 'blast' }]");
        writeln!(
            self.tables,
            "[abilities.blast]\narea = {{ circle = {radius} }}\neffects = [{{ damage = 5000 }}]"
        )
        .unwrap();
        self.allow("blast", count, HEALTH);
        format!("{{ aura = '{name}', on = 'foe: random', targets = {count} }}")
    }

    fn spread(&mut self, name: &str) -> String {
        let (radius, count) = (self.metres(3.0, 6.0), self.rng.usize(3..=self.heroes));
        self.allow(name, count, HEALTH);
        self.marker(name, &format!("circle = {radius}"), 5000, "is hero", count)
    }

    fn bait(&mut self, name: &str) -> String {
        let shape = match self.rng.bool() {
            true => format!("cone = {{ radius = 60, angle = {} }}", self.rng.u8(30..=120)),
            false => format!("line = {{ length = 80, width = {} }}", self.metres(3.0, 8.0)),
        };
        self.allow(name, 1, HEALTH);
        self.marker(name, &shape, 5000, "not is tank", 1)
    }

    /// Three quarters of the raid must share a stack.
    fn shared(&mut self, name: &str, shape: &str) -> String {
        let damage = 10_000 * self.heroes as i64;
        self.allow(name, self.heroes, damage / (self.heroes as i64 * 3 / 4) + 1);
        self.marker(name, &format!("{shape}, split = true"), damage, "is hero", 1)
    }

    fn stack(&mut self, name: &str) -> String {
        let radius = self.metres(3.0, 6.0);
        self.shared(name, &format!("circle = {radius}"))
    }

    /// Two or more stacks at once, none of which may be taken alone, and no two by one hero.
    fn partners(&mut self, name: &str) -> String {
        let count = self.rng.usize(2..=(self.heroes / 2).min(4));
        let shape = match self.rng.bool() {
            true => format!("circle = {}", self.metres(3.0, 6.0)),
            false => format!("cone = {{ radius = 60, angle = {} }}", self.rng.u8(20..=45)),
        };
        self.allow(name, self.heroes, 15_000);
        self.marker(name, &format!("{shape}, split = true"), 30_000, "is hero", count)
    }

    fn line_stack(&mut self, name: &str) -> String {
        let width = self.metres(3.0, 6.0);
        self.shared(name, &format!("line = {{ length = 80, width = {width} }}"))
    }

    fn towers(&mut self, name: &str) -> String {
        let count = self.rng.usize(1..=3);
        let (needs, radius) =
            (self.rng.usize(1..=(self.heroes / 2 / count).max(1)), self.metres(2.5, 4.0));
        let (far, first) = (self.metres(0.3, 0.6) * self.size, f32::from(self.degrees()));
        let at = |tower: usize| {
            let (x, y) = Heading::from_degrees(first + 120.0 * tower as f32).vector();
            format!("[{:.1}, {:.1}]", far * x, far * y)
        };
        let at: Vec<_> = (0..count).map(at).collect();
        writeln!(self.tables, "[abilities.collapse]\ntarget = 'self'\nneeds_sight = false\narea = {{ circle = 100 }}\neffects = [{{ damage = 30000 }}]").unwrap();
        self.allow("collapse", 0, 0);
        let area = format!(
            "circle = {radius}, at = [{}], needs = {needs}, unmet = [{{ cast = 'collapse' }}]",
            at.join(", ")
        );
        self.area(name, &area, "{ damage = 500 }")
    }

    fn knockback(&mut self, name: &str) -> String {
        let (metres, at) = (self.metres(0.3, 0.7) * self.size, self.point(0.4));
        self.area(
            name,
            &format!("circle = 100, at = {at}"),
            &format!("{{ knockback = {metres:.1} }}"),
        )
    }

    fn proximity(&mut self, name: &str) -> String {
        let safe = self.metres(8.0, self.size * 0.6);
        // The blast is measured from the boss, so it is told to stand still for it.
        let stay = format!("{{ move_to = [0, 0], for = '{:.1}s' }}", self.warning + 1.0);
        self.allow(name, self.heroes, 2000);
        let damage = format!("{{ damage = '1000 + 2000 * max(0, {safe} - target.distance)' }}");
        format!("{stay}, {}", self.area(name, "circle = 100, at = [0, 0]", &damage))
    }

    fn polarity(&mut self, _: &str) -> String {
        let radius = self.metres(5.0, 9.0);
        for (own, other) in [("plus", "minus"), ("minus", "plus")] {
            // The charge outlasts its one discharge, so that the other charge can still be told by it.
            let (every, ends) = (self.warning, self.warning + 1.0);
            writeln!(self.tables, "[auras.{own}]\nharmful = true\nduration = '{ends:.1}s'\nevery = '{every:.1}s'\neffects = [{{ cast = '{own}_arc' }}]").unwrap();
            writeln!(self.tables, "[abilities.{own}_arc]\narea = {{ circle = {radius} }}\neffects = [{{ damage = 5000, when = 'target has {other}' }}]").unwrap();
            self.allow(&format!("{own}_arc"), 0, 0);
        }
        "{ one_of = [{ effects = [{ aura = 'plus' }] }, { effects = [{ aura = 'minus' }] }], on = 'foe' }".into()
    }

    fn tether(&mut self, name: &str) -> String {
        let metres = self.metres(8.0, 15.0);
        let compare = if self.rng.bool() { "<" } else { ">" };
        self.debuff(name, &format!("tether = true\non_expiry = [{{ damage = 5000, when = 'distance(target, partner) {compare} {metres}' }}]"));
        self.allow(name, 0, 0);
        format!(
            "{{ aura = '{name}', on = 'foe: random', pairs = true, targets = {} }}",
            self.rng.choice([2, 4]).unwrap()
        )
    }

    fn gaze(&mut self, name: &str) -> String {
        let at = self.point(1.0);
        self.danger(name, &format!("circle = 100, at = {at}, gaze = true"))
    }

    fn pose(&mut self, name: &str, wrong: &str) -> String {
        self.debuff(name, &format!("on_expiry = [{{ damage = 5000, when = '{wrong}' }}]"));
        self.allow(name, 0, 0);
        format!("{{ aura = '{name}', on = 'foe' }}")
    }

    fn stand_still(&mut self, name: &str) -> String {
        self.pose(name, "target.moving")
    }

    fn keep_moving(&mut self, name: &str) -> String {
        self.pose(name, "not target.moving")
    }
}
