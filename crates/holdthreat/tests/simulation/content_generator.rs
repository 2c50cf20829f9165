//! Writes content at random, with every kind of effect, aura, behaviour and trigger.

use holdthreat::{Content, Encounter, Table, Value};

use crate::rng::Rng;

pub(crate) const FACTIONS: [&str; 3] = ["red", "blue", "green"];

pub(crate) const ITEMS: [&str; 3] = ["ring", "blade", "charm"];
pub(crate) const TALENTS: [&str; 2] = ["focus", "fury"];

pub(crate) struct ContentGenerator {
    rng: Rng,
    pub(crate) abilities: Vec<String>,
    pub(crate) auras: Vec<String>,
    pub(crate) kinds: Vec<String>,
    pub(crate) teams: Vec<String>,
}

/// Sets each key with a chance of one in so many.
macro_rules! table {
    ($generator:expr; $($key:literal / $odds:literal => $value:expr),* $(,)?) => {{
        let mut table = Table::new();
        $(if $generator.rng.one_in($odds) { table.set($key, $value); })*
        table
    }};
}

impl ContentGenerator {
    pub(crate) fn new(seed: u64) -> Self {
        let rng = Rng::new(seed);
        let (abilities, auras) = (rng.names("spell", 3..=8), rng.names("aura", 2..=5));
        let (kinds, teams) = (rng.names("kind", 2..=5), rng.names("team", 2..=4));
        Self { rng, abilities, auras, kinds, teams }
    }

    pub(crate) fn content(&self) -> Content {
        self.content_with_sleep(true)
    }

    pub(crate) fn content_with_sleep(&self, sleep: bool) -> Content {
        let (rng, mut file) = (&self.rng, Table::new());
        let rules = table!(self;
            "step"/4 => rng.pick(&["10ms", "50ms", "100ms"]),
            "pushback"/3 => "200ms",
            "queue_window"/4 => "400ms",
            "casts_start_global"/4 => true,
            "host_effects"/1 => ["loot"],
            "aura_types"/1 => ["magic"],
            "formulas"/6 => table!(self; "miss"/2 => "2% * (target.level - level)", "armour"/2 => "30%", "damage"/2 => "1 + level / 10"),
        );
        file.set("rules", rules.with("sleep", sleep));
        file.set("encounter", table!(self; "start"/2 => "idle", "win"/8 => "alarm > 3"));
        let wall = || table!(self; "from"/1 => rng.point(), "to"/1 => rng.point());
        let triangle = || Table::new().with("polygon", rng.some(3..=3, || rng.point()));
        let (hinge, gate) = (rng.point(), Table::new().with("open", rng.one_in(2)));
        let gate = gate
            .with("from", hinge)
            .with("to", holdthreat::Point::new(hinge.x + 20.0, hinge.y + 3.0));
        let doors = Table::new().with("gate", if rng.one_in(3) { gate } else { Table::new() });
        let walls = rng.some(1..=2, || if rng.one_in(3) { triangle() } else { wall() });
        file.set("arena", table!(self; "walls"/3 => walls.clone(), "pits"/8 => [wall()], "falls"/3 => true, "radius"/4 => 45, "doors"/1 => doors.clone()));
        file.table("places").set("corner", rng.point());
        file.table("variables").set("alarm", rng.roll(0..=1));
        let enemies = [&["blue"][..], &["green"], &[]].map(<[_]>::to_vec);
        for (faction, enemies) in FACTIONS.into_iter().zip(enemies) {
            file.table("factions").set(faction, Table::new().with("enemies", enemies));
        }
        for name in ["wary", "wild"] {
            file.table("behaviours").set(name, self.behaviour());
        }
        self.auras.iter().for_each(|name| file.table("auras").set(name, self.aura()));
        self.abilities.iter().for_each(|name| file.table("abilities").set(name, self.ability()));
        let swing = Table::new().with("range", "melee").with("cooldown", "900ms");
        let swing = swing.with("tags", ["quick"]);
        ITEMS.iter().for_each(|&name| {
            file.table("equipment").set(name, self.item().with("slot", rng.pick(&["hand", "neck"])))
        });
        TALENTS
            .iter()
            .for_each(|&name| file.table("talents").set(name, self.item().with("ranks", 2)));
        file.table("abilities")
            .set("swing", swing.with("effects", [Table::new().with("damage", 25)]));
        let mend = Table::new().with("cast", self.time());
        file.table("abilities").set("mend", mend.with("effects", [Table::new().with("heal", 60)]));
        self.kinds.iter().for_each(|name| file.table("units").set(name, self.kind()));
        file.table("templates").set("staged", Table::new().with("phases", ["calm", "wild"]));
        for (place, name) in self.teams.iter().enumerate() {
            file.table("teams").set(name, self.team(place));
        }
        match Encounter::from_table("generated", &file) {
            Ok(encounter) => encounter.content().clone(),
            Err(errors) => panic!("the generator wrote bad content:\n{errors}"),
        }
    }

    pub(crate) fn gambit(&self) -> String {
        let who = self.rng.pick(&["self", "target", "foe", "foe", "ally", "tank", "pet", "owner"]);
        let how = self.rng.pick(&["", "", ", nearest", ", random", ", lowest health"]);
        match self.rng.roll(0..=10) {
            10 => format!(
                "foe: {}{how} -> move {}",
                self.condition(),
                self.rng.pick(&["to corner", "near 3", "away 9", "flank"])
            ),
            0 => "ally: best triage -> mend".into(),
            1 => format!("foe: {}{how} -> attack", self.condition()),
            _ => format!("{who}: {}{how} -> {}", self.condition(), self.rng.pick(&self.abilities)),
        }
    }

    fn condition(&self) -> String {
        let aura = format!("not has {}", self.rng.pick(&self.auras));
        let all = [
            "always",
            "always",
            "health < 70%",
            "chance 30%",
            "foes(8) > 1",
            "casting",
            "alarm > 0",
            "threat > 50%",
            "not moving",
            "incoming > 5",
            "attackers > 0",
            "mana > 20",
            "threat_rank == 2",
            "behind",
            "facing",
            "target.moving",
            "distance(target, partner) < 9",
            "expected_damage(3s) > 0",
            &aura,
        ];
        self.rng.pick(&all).into()
    }

    fn time(&self) -> String {
        format!("{}ms", self.rng.pick(&[60, 250, 700, 1000, 1500, 4000]))
    }

    fn amount(&self) -> Value {
        let range = Table::new().with("min", 5).with("max", 90);
        self.rng.pick(&[
            20.into(),
            70.into(),
            range.into(),
            "10 + alarm * 9".into(),
            "level + spent + amount / 2".into(),
            "8%".into(),
            "90 / hits - target.distance".into(),
        ])
    }

    fn effects(&self) -> Vec<Table> {
        self.rng.some(1..=3, || self.effect(true))
    }

    fn effect(&self, may_nest: bool) -> Table {
        let (rng, time) = (&self.rng, self.time());
        let on = ["self", "victim", "pet", "owner", "foe", "foe: farthest", "ally: random"];
        let it = table!(self; "on"/8 => rng.pick(&on), "when"/10 => self.condition());
        let summon = table!(self; "pet"/3 => true, "unique"/4 => true, "for"/2 => self.time());
        let choice = || Table::new().with("effects", [self.effect(false)]);
        match rng.roll(0..=48) {
            45 => it.with(rng.pick(&["move_to", "jump", "teleport", "face"]), rng.point()),
            46 => it.with("start_cast", rng.pick(&self.abilities)),
            47 => {
                it.with("aura", rng.pick(&self.auras)).with("on", "foe: random").with("pairs", true)
            }
            0..=3 => it.with("heal", self.amount()),
            4..=10 => it.with("aura", rng.pick(&self.auras)),
            11 => it.with("remove_aura", rng.pick(&self.auras)),
            12 => it.with("dispel", ["magic"]),
            13 => it.with("interrupt", time),
            14 => it.with(rng.pick(&["knockback", "pull", "charge"]), 6),
            15 => summon.with("summon", rng.pick(&self.kinds)),
            16 => it.with("resurrect", "40%"),
            17 => it.with("kill", true).with("when", "chance 20%"),
            18 | 19 => it.with(rng.pick(&["taunt", "fixate", "detaunt"]), time),
            20 => it.with(rng.pick(&["add_threat", "scale_threat"]), 3),
            21 => it.with(rng.pick(&["shift_threat", "redirect"]), 0.5).with("for", time),
            22 => it.with(rng.pick(&["cast", "reset_cooldown"]), rng.pick(&self.abilities)),
            23 if may_nest => it.with("one_of", rng.some(1..=2, choice)),
            24 => it.with("faction", rng.pick(&FACTIONS)).with("when", "chance 30%"),
            25 => it.with("ally", rng.one_in(2)),
            26 => it.with("phase", rng.pick(&["calm", "wild"])),
            27 => it.with("say", rng.pick(&["Hold!", "Charge!"])),
            28 => it.with("host", "loot").with("amount", "alarm / 3"),
            29 => it.with("resource", Table::new().with("mana", rng.roll(-30..=30))),
            30 => it.with("aura", rng.pick(&self.auras)).with("stacks", "level"),
            31 => it.with("damage", self.amount()).with("flat", true),
            _ => it.with("damage", self.amount()),
        }
    }

    fn procs(&self) -> [Table; 1] {
        let on = [
            "hit",
            "crit",
            "hurt",
            "dodge",
            "heal",
            "healed",
            "cast",
            "kill",
            "death",
            "parry",
            "block",
            "dispel",
            "dispelled",
            "reset",
        ];
        [table!(self;
            "on"/1 => self.rng.pick(&on),
            "chance"/1 => "40%",
            "from"/6 => self.rng.pick(&["direct", "tick"]), "melee"/8 => true, "school"/8 => "fire", "tag"/8 => "quick",
            "cooldown"/2 => self.time(),
            "effects"/1 => [self.effect(false)],
        )]
    }

    fn modify(&self) -> [Table; 1] {
        let rng = &self.rng;
        let numbers = [
            "cast", "cooldown", "charges", "cost", "range", "radius", "targets", "damage", "heal",
            "duration", "channel",
        ];
        [table!(self;
            "ability"/3 => rng.pick(&self.abilities), "tag"/4 => "quick",
            "add"/3 => table!(self; "cast"/2 => "-0.5s", "damage"/2 => "3 * level", "crit"/2 => "20%"),
            "multiply"/1 => Table::new().with(rng.pick(&numbers), rng.pick(&[0.0, 0.5, 2.0])),
        )]
    }

    fn additions(&self) -> Table {
        table!(self; "max_health"/2 => "20 * level", "max_mana"/3 => 40, "armour"/3 => "max_health / 2", "block"/4 => "50%")
    }

    fn item(&self) -> Table {
        table!(self;
            "add"/2 => self.additions(), "modify"/2 => self.modify(), "procs"/3 => self.procs(),
            "abilities"/4 => ["mend"], "offhand"/4 => "swing", "immune"/8 => "control",
        )
    }

    fn aura(&self) -> Table {
        let rng = &self.rng;
        let stat = rng.pick(&["max_health", "speed", "haste", "damage_taken", "threat_multiplier"]);
        let [proc] = self.procs();
        let mut aura = table!(self;
            "duration"/1 => rng.pick(&["700ms", "1500ms", "4s", "1s * level"]),
            "add"/5 => self.additions(), "modify"/5 => self.modify(), "snapshot"/4 => true,
            "group"/4 => "blessing", "exclusive"/8 => "stance", "reflect"/12 => "50%", "share"/10 => "50%",
            "max_stacks"/3 => 3,
            "per_caster"/4 => true,
            "refresh"/3 => rng.pick(&["extend", "carry"]),
            "on_expiry"/5 => self.effects(),
            "multiply"/3 => Table::new().with(stat, rng.pick(&[0.0, 0.5, 1.5])),
            "procs"/5 => [proc.with("consumes", rng.one_in(2))],
            "absorb"/6 => 50,
            "breaks_on_damage"/8 => true,
            "immune"/10 => [rng.pick(&["damage", "control", "knockback", "taunt"])],
            "hidden"/12 => true, "on_dispel"/6 => self.effects(), "flying"/14 => true, "untargetable"/16 => true, "tether"/6 => true,
            "shielded"/14 => Table::new().with("angle", 120),
            "type"/2 => "magic",
        );
        if rng.one_in(3) {
            aura.set("control", rng.pick(&["stun", "root", "silence", "fear", "sleep", "charm"]));
            aura.set("diminishes", rng.one_in(2));
        } else if rng.one_in(10) {
            aura.set("march", 90);
        }
        if rng.one_in(2) {
            aura.with("every", rng.pick(&["250ms", "700ms"])).with("effects", self.effects())
        } else {
            aura
        }
    }

    fn ability(&self) -> Table {
        let rng = &self.rng;
        let effects = self.effects();
        // Friends cannot be damaged, at once or by an aura.
        let has = |word| effects.iter().any(|effect| effect.to_string().contains(word));
        let hurts = has("damage") || (has("aura") && (effects.len() > 1 || has("one_of")));
        let mut ability = table!(self;
            "cooldown"/1 => rng.pick(&[self.time(), self.time(), "0.5s * level".into()]),
            "requires"/8 => self.condition(), "tags"/3 => ["quick"], "melee"/6 => true,
            "charges"/6 => 2,
            "shared_cooldown"/8 => Table::new().with("potion", self.time()),
            "cost"/4 => Table::new().with("mana", rng.pick::<Value>(&[15.into(), Table::new().with("min", 5).with("max", 30).into()])),
            "school"/3 => "fire",
            "needs_sight"/6 => false,
            "while_moving"/6 => true,
            "projectile"/4 => 15,
            "effects"/1 => effects,
        );
        match rng.roll(0..=11) {
            0..=4 => ability.set("cast", self.time()),
            5 => ability.set("cast", "1s - 0.01s * mana"),
            6 => ability.set("next_swing", true),
            _ => {}
        }
        if rng.one_in(6) && !ability.to_string().contains("next_swing") {
            ability.set(
                "channel",
                table!(self; "duration"/1 => "1500ms", "ticks"/1 => 3, "needs_sight"/3 => false),
            );
        }
        let ability = if hurts { ability.with("target", "foe") } else { ability };
        let repeat =
            table!(self; "count"/1 => 3, "every"/1 => "700ms", "turn"/2 => 60, "advance"/2 => 4);
        let mut area = table!(self;
            "delay"/2 => self.time(), "lingers"/3 => "3s", "turn"/6 => [90, 180], "split"/6 => true, "gaze"/8 => true,
            "repeat"/6 => repeat,
        );
        if rng.one_in(6) {
            area = area.with("needs", 2).with("unmet", self.effects());
        }
        let shape = rng.roll(0..=14);
        match rng.roll(0..=5) {
            0 => area.set("follows", true),
            1 => area = area.with("at", rng.some(1..=3, || rng.point())).with("facing", 45),
            2 if shape <= 2 => area.set("chases", 3),
            _ => {}
        }
        match shape {
            6 => area.set(
                rng.pick(&["rectangle", "cross"]),
                Table::new().with("length", 20).with("width", 4),
            ),
            7 => {
                area.set("arc", Table::new().with("inner", 3).with("outer", 12).with("angle", 120))
            }
            8 => area.set("circle", 70),
            0 => return ability.with("chain", Table::new().with("targets", 3)),
            1 | 2 => area.set("circle", 5),
            3 => area.set("cone", Table::new().with("radius", 8).with("angle", 90)),
            4 => area.set("line", Table::new().with("length", 12).with("width", 3)),
            5 => area.set("ring", Table::new().with("inner", 3).with("outer", 8)),
            _ => return ability,
        }
        ability.with("area", area).with("target", rng.pick(&["foe", "foe", "ground"]))
    }

    fn behaviour(&self) -> Table {
        let rng = &self.rng;
        table!(self;
            "temper"/3 => rng.pick(&["defensive", "timid"]),
            "social"/2 => rng.roll(4..=25),
            "vision"/4 => 120,
            "ambush"/5 => true,
            "search_time"/1 => "3s",
            "unreachable"/1 => "2s",
            "wander"/3 => 5,
            "territory"/4 => 15,
            "pursuit"/4 => "3s",
            "evade"/2 => true,
            "defence"/2 => [rng.pick(&["heal", "buff", "protect", "kite", "flee"])],
        )
    }

    fn kind(&self) -> Table {
        let rng = &self.rng;
        let model = rng.pick(&["classic", "weighted", "aggro_points"]);
        let mut kind = table!(self;
            "health"/1 => rng.pick(&["60", "300", "1500", "100 + 50 * level"]),
            "equipment"/4 => [rng.pick(&ITEMS)], "talents"/6 => [rng.pick(&TALENTS)],
            "parry"/4 => "20%", "block_value"/3 => "5 * level", "offhand"/8 => "swing",
            "attack"/1 => "swing",
            "resources"/1 => Table::new().with("mana", 100),
            "abilities"/1 => self.abilities.iter().chain([&"mend".into()]).cloned().collect::<Vec<_>>(),
            "gambits"/1 => rng.some(1..=4, || self.gambit()),
            "threat"/1 => table!(self; "model"/1 => model, "capacity"/4 => 2),
            "ai"/4 => Table::new().with("reaction", "300ms").with("mistakes", "10%"),
            "respawn"/4 => "2s", "radius"/5 => 1.5, "keep_apart"/3 => true,
            "regen"/3 => "3%",
            "crit"/3 => "30%",
            "dodge"/4 => "30%",
            "rank"/4 => "boss",
            "auras"/8 => [rng.pick(&self.auras)],
            "procs"/5 => self.procs(), "health_pool"/8 => "shared", );
        if rng.one_in(3) {
            kind.set("timeline", self.timeline());
            kind.set("like", ["staged"]);
            kind.set("triggers", rng.some(1..=3, || self.trigger()));
        }
        match rng.roll(0..=9) {
            0..=2 => kind.with("role", rng.pick(&["tank", "healer", "melee", "ranged"])),
            3..=6 => kind.with("behaviour", rng.pick(&["wary", "wild"])),
            7 => kind.with("player", true),
            _ => kind,
        }
    }

    fn timeline(&self) -> Vec<Table> {
        let step = || {
            table!(self;
                "after"/1 => self.time(), "cast"/2 => self.rng.pick(&self.abilities), "effects"/1 => [self.effect(true)],
                "when"/6 => self.condition(),
            )
        };
        vec![
            step().with("label", "top"),
            step(),
            step().with("goto", "top"),
            step().with("phase", "wild"),
        ]
    }

    fn trigger(&self) -> Table {
        let rng = &self.rng;
        let trigger =
            table!(self; "phase"/4 => rng.pick(&["calm", "wild"]), "effects"/1 => self.effects());
        match rng.roll(0..=5) {
            5 => table!(self; "at_peace"/1 => true, "effects"/1 => self.effects())
                .with(rng.pick(&["after", "every"]), "1500ms"),
            4 => trigger.with("when", self.condition()),
            0 => trigger.with("health", rng.pick(&["80%", "40%"])),
            1 => trigger.with("death", rng.pick(&self.kinds)),
            2 => trigger.with("after", self.time()),
            _ => trigger.with("every", "2500ms"),
        }
    }

    fn team(&self, place: usize) -> Table {
        let rng = &self.rng;
        let member = |n| {
            let name = format!("{}-{n}", self.teams[place]);
            table!(self; "unit"/1 => rng.pick(&self.kinds), "name"/1 => name, "level"/4 => 3)
        };
        let team = table!(self;
            "faction"/1 => FACTIONS[place % 3],
            "members"/1 => (0..rng.roll(1..=3)).map(member).collect::<Vec<_>>(),
        );
        let route = Table::new().with("at", rng.some(2..=3, || rng.point())).with("every", "2s");
        let plan = table!(self; "bosses"/1 => Table::new().with(rng.pick(&self.kinds), route), "gambits"/2 => ["self: health < 70% -> move to corner"]);
        let team = if rng.one_in(4) { team.with("plan", plan) } else { team };
        if place > 1 && rng.one_in(3) { team.with("ally_of", &self.teams[0]) } else { team }
    }
}
