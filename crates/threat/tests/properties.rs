//! Property tests: invariants that hold after any sequence of operations, under any rules.

use holdthreat_threat::*;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const IDS: usize = 6;

#[derive(Clone, Debug)]
enum Op {
    Damage(Source<usize>, f64),
    Healing(Source<usize>, f64, usize),
    Spending(Source<usize>, f64),
    Add(usize, f64),
    Scale(usize, f64),
    Offset(usize, f64, u32),
    Taunt(usize),
    Fixate(usize, u32),
    Detaunt(usize, u32),
    Tick(u32),
    Remove(usize),
    Wipe,
    Clear,
    SetAttacker(usize, Option<Attacker>),
}

#[derive(Clone, Copy, Debug)]
struct Attacker {
    distance: f32,
    health: f32,
    standing: Standing,
}

impl Attacker {
    fn candidate(self) -> Candidate {
        let candidate = Candidate::at(self.distance).standing(self.standing);
        candidate.health(self.health).resource(self.health)
    }
}

fn rules() -> impl Strategy<Value = Rules> {
    use Pick::*;
    let choices =
        [Highest, Highest, Nearest, MostDamage, Weakest, NearAndWeak, NearestUnlessOutlier];
    (
        select(vec![Gain::CLASSIC, Gain::AFFINITY, Gain::WEIGHTED]),
        select(vec![Decay::NONE, Decay::PROPORTIONAL, Decay::FLAT]),
        select(vec![Score::RAW, Score::VULNERABILITY]),
        prop_oneof![select(choices.map(Choice::by).to_vec()), Just(Choice::VARIED)],
        select(vec![Switch::MARGINS, Switch::ANY_LEAD, Switch::FLAT_LEAD]),
        (any::<bool>(), select(vec![0.0, 1.5]), select(vec![4, 128])),
    )
        .prop_map(|(gain, decay, score, choice, switch, (top_only, grace, capacity))| {
            let mut r = Rules::classic();
            (r.gain, r.decay, r.score, r.choice, r.switch) = (gain, decay, score, choice, switch);
            (r.switch.top_only, r.decay.grace, r.capacity) = (top_only, grace, capacity);
            r
        })
}

fn op() -> impl Strategy<Value = Op> {
    use Standing::*;
    let id = || 0..IDS;
    let millis = || 0..5000u32;
    let extreme = || select(vec![0.0, -1.0, f64::MAX, f64::NAN, f64::INFINITY, f64::MIN_POSITIVE]);
    let amount = move || prop_oneof![30 => 0.0..3000.0, 1 => extreme()];
    let source = move || {
        (
            id(),
            prop_oneof![30 => 0.0..3.0, 1 => extreme()],
            0.0..=1.0,
            proptest::option::weighted(0.2, id()),
        )
            .prop_map(|(id, multiplier, affinity, to)| {
                let source = Source::new(id).multiplier(multiplier).affinity(affinity);
                to.map_or(source, |to| source.redirect(to, 0.5))
            })
    };
    let standing = prop_oneof![Just(Online), select(vec![Offline, Suppressed, Last, OutOfReach])];
    let seen = (0.0..8.0f32, 0.0..1.0f32, standing)
        .prop_map(|(distance, health, standing)| Attacker { distance, health, standing });
    prop_oneof![
        12 => (source(), amount()).prop_map(|(s, a)| Op::Damage(s, a)),
        3 => (source(), amount(), 0..4usize).prop_map(|(s, a, n)| Op::Healing(s, a, n)),
        2 => (source(), amount()).prop_map(|(s, a)| Op::Spending(s, a)),
        2 => (id(), amount()).prop_map(|(id, a)| Op::Add(id, 1000.0 - a)),
        2 => (id(), amount()).prop_map(|(id, a)| Op::Scale(id, a / 2000.0)),
        2 => (id(), amount(), millis()).prop_map(|(id, a, t)| Op::Offset(id, 1500.0 - a, t)),
        4 => id().prop_map(Op::Taunt),
        1 => (id(), millis()).prop_map(|(id, t)| Op::Fixate(id, t)),
        1 => (id(), millis()).prop_map(|(id, t)| Op::Detaunt(id, t)),
        12 => prop_oneof![9 => millis(), 1 => Just(40_000)].prop_map(Op::Tick),
        1 => id().prop_map(Op::Remove),
        1 => select(vec![Op::Wipe, Op::Clear]),
        4 => (id(), proptest::option::weighted(0.9, seen))
            .prop_map(|(id, s)| Op::SetAttacker(id, s)),
    ]
}

/// A table, with an independent model of its clock and timed effects to check it against.
struct Fight {
    table: ThreatTable<usize>,
    seen: [Option<Attacker>; IDS],
    now: u32,
    taunts: Vec<(usize, u32)>,
    fixates: Vec<(usize, u32)>,
    detaunts: Vec<(usize, u32)>,
}

impl Fight {
    fn new(rules: Rules) -> Self {
        let seen = [Some(Attacker { distance: 2.0, health: 1.0, standing: Standing::Online }); IDS];
        let table = ThreatTable::with_rules(rules).unwrap();
        Self { table, seen, now: 0, taunts: vec![], fixates: vec![], detaunts: vec![] }
    }

    fn apply(&mut self, op: &Op) {
        let (table, now) = (&mut self.table, self.now);
        let before = table.clone();
        let seconds = |millis: u32| f64::from(millis) / 1000.0;
        let mut result = Ok(());
        match *op {
            Op::Damage(source, amount) => result = table.damage(source, amount),
            Op::Healing(source, amount, enemies) => result = table.healing(source, amount, enemies),
            Op::Spending(source, amount) => result = table.spending(source, amount),
            Op::Add(id, points) => result = table.add(id, points),
            Op::Scale(id, factor) => result = table.scale(id, factor),
            Op::Offset(id, points, t) => result = table.offset(id, points, seconds(t)),
            Op::Taunt(id) => {
                table.taunt(id);
                self.taunts.push((id, now + 3000));
            }
            Op::Fixate(id, t) => {
                table.fixate(id, seconds(t)).unwrap();
                self.fixates.push((id, now + t));
            }
            Op::Detaunt(id, t) => {
                table.detaunt(id, seconds(t)).unwrap();
                self.detaunts.push((id, now + t));
            }
            Op::Tick(t) => {
                table.tick(seconds(t)).unwrap();
                self.now += t;
            }
            Op::Remove(id) => drop(table.remove(id)),
            Op::Wipe => table.wipe(),
            Op::Clear => table.clear(),
            Op::SetAttacker(id, seen) => self.seen[id] = seen,
        }
        assert!(result.is_ok() || *table == before, "a refused {op:?} changed the table");
        for list in [&mut self.taunts, &mut self.fixates, &mut self.detaunts] {
            list.retain(|&(id, until)| until > self.now && table.contains(id));
        }
    }

    fn look(&self) -> impl Fn(usize) -> Option<Candidate> + use<> {
        let seen = self.seen;
        move |id| seen[id].map(Attacker::candidate)
    }

    fn standing(&self, id: usize) -> Standing {
        let detaunted = self.detaunts.iter().any(|&(other, _)| other == id);
        let standing = self.seen[id].map_or(Standing::Offline, |seen| seen.standing);
        if detaunted { standing.min(Standing::Last) } else { standing }
    }

    fn latest(&self, list: &[(usize, u32)]) -> Option<usize> {
        list.iter().rev().map(|&(id, _)| id).find(|&id| self.standing(id) != Standing::Offline)
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn threat_stays_finite_and_not_negative(
        rules in rules(),
        ops in prop::collection::vec(op(), 0..60),
    ) {
        let mut fight = Fight::new(rules);
        for op in &ops {
            fight.apply(op);
            prop_assert!(fight.table.len() <= rules.capacity as usize);
            for id in 0..IDS {
                let score = fight.table.score(id, Candidate::default().health(0.0).resource(0.0));
                for value in [fight.table.points(id), fight.table.threat(id), score] {
                    let is_valid = value.is_finite() && value.is_sign_positive();
                    prop_assert!(is_valid, "{value} after {op:?}");
                }
            }
        }
    }

    #[test]
    fn the_latest_fixate_or_else_taunt_is_the_target(
        mut rules in rules(),
        ops in prop::collection::vec((op(), 0.0..1.0), 0..60),
    ) {
        // Leave room for everyone, as `Fight` cannot detect an entry that is evicted and recreated.
        rules.capacity = 128;
        let mut fight = Fight::new(rules);
        for (op, roll) in &ops {
            fight.apply(op);
            let decision = fight.table.choose_with(fight.look(), || *roll);
            match fight.latest(&fight.fixates).or(fight.latest(&fight.taunts)) {
                Some(forced) => prop_assert_eq!(decision.target, Some(forced)),
                None => {
                    prop_assert!(![Reason::Taunted, Reason::Fixated].contains(&decision.reason));
                }
            }
        }
    }

    #[test]
    fn nobody_outscores_a_fresh_taunt(
        rules in rules(),
        ops in prop::collection::vec(op(), 0..60),
        taunter in 0..IDS,
    ) {
        let mut fight = Fight::new(rules);
        ops.iter().for_each(|op| fight.apply(op));
        let before = fight.table.points(taunter);
        fight.table.taunt(taunter);
        let own = fight.table.points(taunter);
        prop_assert!(own >= before);
        for other in fight.table.entries().filter(|entry| entry.id() != taunter) {
            // Threat that is shed for a time does not count.
            let counted = other.points().min(fight.table.threat(other.id()));
            let best_score = counted * rules.score.largest_multiplier();
            prop_assert!(own >= best_score.min(MAX_POINTS));
        }
    }

    #[test]
    fn a_switch_inside_the_margin_has_a_true_reason(
        mut rules in rules(),
        ops in prop::collection::vec((op(), 0.0..1.0), 0..60),
    ) {
        rules.capacity = 128;
        let mut fight = Fight::new(rules);
        for (op, roll) in &ops {
            fight.apply(op);
            let (old, look) = (fight.table.target(), fight.look());
            let decision = fight.table.choose_with(&look, || *roll);
            let (Some(old), Some(new)) = (old, decision.target) else { continue };
            prop_assert_eq!(decision.switched, old != new);
            let outranked = fight.standing(old) < fight.standing(new);
            let justified = old == new || match decision.reason {
                Reason::Overtaken => {
                    let in_melee = fight.seen[new].unwrap().distance <= 3.0;
                    let Switch { melee_margin, ranged_margin, .. } = rules.switch;
                    let margin = if in_melee { melee_margin } else { ranged_margin };
                    let score = |id| fight.table.score(id, look(id).unwrap());
                    score(new) > score(old) * margin + rules.switch.lead
                }
                Reason::Taunted => fight.latest(&fight.taunts) == Some(new),
                Reason::Fixated => fight.latest(&fight.fixates) == Some(new),
                Reason::Variety => rules.choice.variety > 0.0 && fight.table.threat(new) > 0.0,
                Reason::TargetDied => look(old).is_none(),
                Reason::TargetOffline | Reason::TargetSuppressed => outranked,
                Reason::TargetRanksLast | Reason::TargetOutOfReach => outranked,
                Reason::Highest | Reason::WithinMargin | Reason::Nobody => false,
                _ => rules.choice.pick != Pick::Highest,
            };
            prop_assert!(justified, "{old} to {new}: {decision:?}");
        }
    }

    #[test]
    fn a_pick_is_a_pick_with_a_losing_roll(
        rules in rules(),
        ops in prop::collection::vec(op(), 0..40),
    ) {
        let mut fight = Fight::new(rules);
        for op in &ops {
            fight.apply(op);
            let living = || (0..IDS).filter_map(|id| Some((id, fight.look()(id)?)));
            prop_assert_eq!(fight.table.pick(living()), fight.table.pick_with(living(), || 1.0));
        }
    }

    #[test]
    fn queries_choices_and_removals_create_nothing(
        rules in rules(),
        ops in prop::collection::vec(op(), 0..20),
        id in 0..IDS,
    ) {
        let mut fight = Fight::new(rules);
        ops.iter().for_each(|op| fight.apply(op));
        let look = fight.look();
        let table = &mut fight.table;
        table.remove(id);
        let entries: Vec<_> = table.entries().collect();
        prop_assert_eq!((table.points(id), table.score(id, Candidate::default())), (0.0, 0.0));
        prop_assert!(table.pick([(id, Candidate::default())]) == Some(id));
        prop_assert!(table.meter(id, &look).is_none_or(|meter| meter == 0.0));
        prop_assert!(table.choose(&look).target != Some(id));
        table.scale(id, 2.0).unwrap();
        prop_assert!(table.remove(id).is_none());
        prop_assert_eq!(table.entries().collect::<Vec<_>>(), entries);
    }
}
