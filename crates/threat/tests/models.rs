//! Worked examples of each aggro model, timed effects, limits and invalid input.

use holdthreat_threat::*;

type Table = ThreatTable<&'static str>;

/// Archers, mages and healers stand at range, and everyone else in melee.
fn look(id: &str) -> Option<Candidate> {
    Some(Candidate::at(if ["archer", "mage", "healer"].contains(&id) { 20.0 } else { 2.0 }))
}

fn with_standing(
    id: &'static str,
    standing: Standing,
) -> impl Fn(&'static str) -> Option<Candidate> {
    move |other| look(other).map(|seen| if other == id { seen.standing(standing) } else { seen })
}

/// A table with these entries, on which the first is the current target.
fn table_with(rules: Rules, entries: &[(&'static str, f64)]) -> Table {
    let mut table = Table::with_rules(rules).unwrap();
    table.add(entries[0].0, entries[0].1).unwrap();
    table.choose(look);
    entries[1..].iter().for_each(|&(id, points)| table.add(id, points).unwrap());
    table
}

fn classic(entries: &[(&'static str, f64)]) -> Table {
    table_with(Rules::classic(), entries)
}

fn edit(mut rules: Rules, change: impl FnOnce(&mut Rules)) -> Rules {
    change(&mut rules);
    rules
}

#[track_caller]
fn assert_decision(decision: Decision<&str>, target: &str, reason: Reason) {
    assert_eq!((decision.target, decision.reason), (Some(target), reason));
}

#[track_caller]
fn assert_close(got: f64, want: f64) {
    assert!((got - want).abs() < 1e-9, "{got} is not {want}");
}

mod classic {
    use super::*;

    #[test]
    fn the_margin_is_strict_and_depends_on_where_the_challenger_stands() {
        for (id, bar) in [("archer", 13_000.0), ("rogue", 11_000.0)] {
            let mut table = classic(&[("tank", 10_000.0), (id, bar)]);
            assert_decision(table.choose(look), "tank", Reason::WithinMargin);
            table.damage(id, 1.0).unwrap();
            assert_decision(table.choose(look), id, Reason::Overtaken);
        }
    }

    #[test]
    fn exactly_the_margin_never_passes_through_rounding() {
        for tens in 1..20_000 {
            let tens = f64::from(tens);
            let mut table = classic(&[("tank", tens), ("archer", tens * 13.0 / 10.0)]);
            table.add("rogue", tens * 11.0 / 10.0).unwrap();
            assert_eq!(table.choose(look).target, Some("tank"), "at {tens}");
        }
    }

    #[test]
    fn the_highest_to_pass_its_own_margin_wins_unless_only_the_top_may_challenge() {
        let entries = [("tank", 1000.0), ("archer", 1250.0), ("rogue", 1150.0)];
        assert_decision(classic(&entries).choose(look), "rogue", Reason::Overtaken);
        let top_only = edit(Rules::classic(), |rules| rules.switch.top_only = true);
        assert_decision(table_with(top_only, &entries).choose(look), "tank", Reason::WithinMargin);
    }

    #[test]
    fn a_dead_or_removed_target_is_replaced_at_once() {
        let mut table = classic(&[("tank", 1000.0), ("mage", 10.0), ("rogue", 5.0)]);
        assert_decision(
            table.choose(|id| look(id).filter(|_| id != "tank")),
            "mage",
            Reason::TargetDied,
        );
        table.remove("tank");
        table.remove("mage");
        assert_decision(table.choose(look), "rogue", Reason::TargetDied);
        assert_eq!(table.choose(|_| None).reason, Reason::Nobody);
    }

    #[test]
    fn ninety_percent_of_the_meter_at_range_is_117_percent_of_the_tank() {
        let table = classic(&[("tank", 1000.0), ("archer", 1170.0), ("rogue", 990.0)]);
        assert_close(table.meter("archer", look).unwrap(), 0.9);
        assert_close(table.meter("rogue", look).unwrap(), 0.9);
        assert_eq!((table.meter("tank", look), table.meter("mage", look)), (Some(1.0), Some(0.0)));
    }

    #[test]
    fn healing_is_split_and_multipliers_compound() {
        let mut table = Table::classic();
        table.healing("healer", 600.0, 2).unwrap();
        table.damage(Source::new("tank").multiplier(2.5).scaled(2.0).scaled(0.5), 100.0).unwrap();
        assert_eq!((table.points("healer"), table.points("tank")), (150.0, 250.0));
    }

    #[test]
    fn an_add_inherits_healing_everything_or_nothing() {
        let mut boss = classic(&[("tank", 5000.0)]);
        boss.healing("healer", 800.0, 1).unwrap();
        let add = |what| {
            let mut add = Table::classic();
            add.inherit(boss.entries(), what);
            (add.len(), add.points("tank"), add.points("healer"))
        };
        assert_eq!(add(Inherit::Healing), (2, 0.0, 400.0));
        assert_eq!(add(Inherit::Everything), (2, 5000.0, 400.0));
        assert_eq!(add(Inherit::Nothing), (2, 0.0, 0.0));
    }

    #[test]
    fn small_hits_still_count_late_in_a_long_fight() {
        let mut table = classic(&[("tank", 1e12)]);
        table.damage("tank", 1.0).unwrap();
        assert_eq!(table.points("tank"), 1e12 + 1.0);
    }
}

mod aggro_points {
    use super::*;

    #[test]
    fn a_damage_dealer_takes_the_monster_and_one_decay_gives_it_back() {
        let (mut table, dealer) = (Table::aggro_points(), Source::new("mage").affinity(0.1));
        table.damage("tank", 800.0).unwrap();
        table.damage(dealer, 2000.0).unwrap();
        assert_eq!((table.points("tank"), table.points("mage")), (800.0, 200.0));
        assert_decision(table.choose(look), "tank", Reason::Highest);
        table.damage(dealer, 8000.0).unwrap();
        assert_decision(table.choose(look), "mage", Reason::Overtaken);
        table.tick(0.999).unwrap();
        assert_eq!(table.points("mage"), 1000.0);
        table.tick(0.001).unwrap();
        assert_eq!((table.points("tank"), table.points("mage")), (768.0, 600.0));
        assert_decision(table.choose(look), "tank", Reason::Overtaken);
    }

    #[test]
    fn no_affinity_holds_no_points_and_healing_earns_none() {
        let mut table = Table::aggro_points();
        table.damage(Source::new("ghost").affinity(0.0), 900.0).unwrap();
        table.healing("healer", 900.0, 1).unwrap();
        assert_eq!(table.highest(), 0.0);
        table.add("ghost", 50.0).unwrap();
        table.tick(1.0).unwrap();
        assert_eq!(table.points("ghost"), 0.0);
    }

    #[test]
    fn level_and_attribute_scale_the_gain() {
        let rules = edit(Rules::aggro_points(), |rules| {
            (rules.gain.per_level, rules.gain.per_attribute) = (0.1, -0.01);
        });
        let mut table = Table::with_rules(rules).unwrap();
        table.damage(Source::new("rogue").levels_above(5).attribute(50.0), 100.0).unwrap();
        table.damage(Source::new("child").levels_above(-30), 100.0).unwrap();
        assert_eq!((table.points("rogue"), table.points("child")), (75.0, 0.0));
    }

    #[test]
    fn one_long_tick_decays_as_much_as_many_short_ones() {
        let mut long = table_with(Rules::aggro_points(), &[("tank", 1000.0)]);
        let mut short = long.clone();
        long.tick(30.0).unwrap();
        (0..1000).for_each(|_| short.tick(0.03).unwrap());
        assert_close(long.points("tank"), short.points("tank"));
    }
}

mod weighted {
    use super::*;

    #[test]
    fn everything_counts_and_is_tallied() {
        let mut table = Table::weighted();
        table.damage("mage", 100.0).unwrap();
        table.damage("mage", 0.0).unwrap();
        table.healing("mage", 100.0, 3).unwrap();
        table.spending("mage", 50.0).unwrap();
        let entry = table.entry("mage").unwrap();
        assert_eq!(entry.points(), 105.0 + 5.0 + 60.0 + 20.0);
        assert_eq!(
            (entry.hits(), entry.damage(), entry.healing(), entry.spent()),
            (2, 100.0, 100.0, 50.0)
        );
        table.add("mage", -1000.0).unwrap();
        assert_eq!(table.points("mage"), 0.0);
    }

    #[test]
    fn an_entry_goes_when_it_is_both_empty_and_stale() {
        let mut table = table_with(Rules::weighted(), &[("tank", 1000.0), ("mage", 6.0)]);
        (0..1000).for_each(|_| table.tick(0.03).unwrap());
        assert_close(table.points("tank"), 910.0);
        assert_eq!((table.clock(), table.len()), (30.0, 2));
        table.tick(0.001).unwrap();
        assert_eq!((table.contains("tank"), table.contains("mage")), (true, false));
    }

    #[test]
    fn a_grace_period_pauses_decay() {
        let mut table =
            table_with(edit(Rules::weighted(), |r| r.decay.grace = 2.0), &[("tank", 100.0)]);
        table.tick(1.5).unwrap();
        assert_eq!(table.points("tank"), 100.0);
        table.tick(1.5).unwrap();
        assert_eq!(table.points("tank"), 97.0);
    }

    #[test]
    fn vulnerability_is_strict_compounds_and_never_lowers() {
        let (score, anyone) = (Score::VULNERABILITY, Candidate::default());
        assert_eq!(score.multiplier(&anyone), 1.0);
        assert_eq!(score.multiplier(&anyone.health(0.3).resource(0.2)), 1.0);
        assert_eq!(score.multiplier(&anyone.health(0.29)), 1.5);
        assert_eq!(score.multiplier(&anyone.resource(0.19)), 1.3);
        assert_close(score.multiplier(&anyone.health(0.1).resource(0.0)), 1.95);
        assert_close(score.largest_multiplier(), 1.95);
        let gentle = edit(Rules::weighted(), |rules| rules.score.low_health_factor = 0.5).score;
        assert_eq!(gentle.multiplier(&anyone.health(0.1)), 1.0);
    }

    #[test]
    fn a_switch_needs_a_lead_of_more_than_fifty() {
        let mut table = table_with(Rules::weighted(), &[("tank", 100.0), ("mage", 150.0)]);
        assert_decision(table.choose(look), "tank", Reason::WithinMargin);
        assert!(!table.leads("mage", "tank", 50.0));
        table.add("mage", 1.0).unwrap();
        assert_decision(table.choose(look), "mage", Reason::Overtaken);
        assert!(table.leads("mage", "tank", 50.0));
    }

    #[test]
    fn a_taunt_must_win_in_score() {
        let mut table = table_with(Rules::weighted(), &[("mage", 1000.0), ("tank", 50.0)]);
        table.taunt("tank");
        assert_close(table.points("tank"), 2050.0);
        table.taunt("tank");
        assert_close(table.points("tank"), 2550.0);
        assert_eq!(table.highest_except("tank"), 1000.0);
    }

    #[test]
    fn picking_gives_ties_to_the_earlier_and_varies_only_to_someone_with_threat() {
        let all = |ids: [&'static str; 2]| ids.map(|id| (id, Candidate::default()));
        let mut table = Table::weighted();
        assert_eq!(table.pick(all(["b", "a"])), Some("b"));
        table.add("a", 10.0).unwrap();
        assert_eq!(table.pick_with(all(["b", "a"]), || 0.0), Some("a"));
        table.add("b", 5.0).unwrap();
        assert_eq!(table.pick_with(all(["b", "a"]), || 0.149), Some("b"));
        assert_eq!(table.pick_with(all(["b", "a"]), || 0.15), Some("a"));
        table.taunt("a");
        assert_eq!(table.pick_with(all(["b", "a"]), || 0.0), Some("a"));
    }

    #[test]
    fn a_roll_for_variety_holds_for_three_seconds_whatever_the_margin() {
        let mut table = table_with(Rules::weighted(), &[("tank", 9000.0), ("mage", 100.0)]);
        assert_decision(table.choose_with(look, || 0.0), "mage", Reason::Variety);
        table.tick(2.9).unwrap();
        assert_decision(
            table.choose_with(look, || panic!("rolled early")),
            "mage",
            Reason::Variety,
        );
        table.tick(0.1).unwrap();
        assert_decision(table.choose_with(look, || 0.9), "tank", Reason::Overtaken);
    }
}

mod without_threat {
    use super::*;

    /// (id, distance, health, damage)
    const PARTY: [(&str, f32, f32, f64); 3] =
        [("tank", 2.0, 0.9, 100.0), ("rogue", 6.0, 0.4, 110.0), ("mage", 20.0, 0.3, 130.0)];

    fn choose(pick: Pick, mage_bonus: f64) -> Decision<&'static str> {
        let rules = edit(Rules::classic(), |rules| rules.choice = Choice::by(pick));
        let mut table = Table::with_rules(rules).unwrap();
        PARTY.iter().for_each(|&(id, .., damage)| table.damage(id, damage).unwrap());
        table.damage("mage", mage_bonus).unwrap();
        assert_eq!(table.meter_against("mage", "tank", look), None);
        table.choose(|id| PARTY.iter().find(|p| p.0 == id).map(|p| Candidate::at(p.1).health(p.2)))
    }

    #[test]
    fn each_choice_finds_its_own_best() {
        assert_decision(choose(Pick::Nearest, 0.0), "tank", Reason::Nearest);
        assert_decision(choose(Pick::MostDamage, 0.0), "mage", Reason::MostDamage);
        assert_decision(choose(Pick::Weakest, 0.0), "mage", Reason::Weakest);
        assert_decision(choose(Pick::NearAndWeak, 0.0), "rogue", Reason::NearAndWeak);
    }

    #[test]
    fn an_outlier_must_be_strictly_past_the_average() {
        // 150 is exactly 25% above the average of 100, 110 and 150.
        assert_decision(choose(Pick::NearestUnlessOutlier, 20.0), "tank", Reason::Nearest);
        assert_decision(choose(Pick::NearestUnlessOutlier, 21.0), "mage", Reason::Outlier);
    }
}

mod effects {
    use super::*;

    #[test]
    fn a_taunt_matches_the_highest_entry_not_the_target_and_never_lowers() {
        let mut table = classic(&[("a", 1000.0), ("b", 1050.0)]);
        table.damage(Source::new("c").multiplier(1.6).redirect("a", 1.0), 0.0).unwrap();
        table.taunt("c");
        assert_eq!(table.points("c"), 1050.0);
        assert_decision(table.choose(look), "c", Reason::Taunted);
        table.add("c", 500.0).unwrap();
        table.taunt("c");
        assert_eq!(table.points("c"), 1550.0);
    }

    #[test]
    fn a_taunt_does_not_match_threat_that_is_shed_or_offline() {
        let mut table = ThreatTable::classic();
        for (id, points) in [("tank", 1000.0), ("faded", 5000.0), ("hidden", 9000.0)] {
            table.add(id, points).unwrap();
        }
        table.offset("faded", -4500.0, 10.0).unwrap();
        table.taunt_among("second", 3.0, |id| id != "hidden").unwrap();
        assert_eq!(table.points("second"), 1000.0);
    }

    #[test]
    fn the_latest_taunt_wins_an_older_one_resumes_and_a_fixate_beats_both() {
        let mut table = classic(&[("mage", 10.0)]);
        table.taunt("a");
        table.fixate("healer", 0.5).unwrap();
        table.taunt_for("b", 1.0).unwrap();
        table.add("mage", 9000.0).unwrap();
        assert_decision(table.choose(look), "healer", Reason::Fixated);
        table.tick(0.5).unwrap();
        assert_decision(table.choose(look), "b", Reason::Taunted);
        table.tick(0.5).unwrap();
        assert_decision(table.choose(look), "a", Reason::Taunted);
        table.tick(2.0).unwrap();
        assert_decision(table.choose(look), "mage", Reason::Overtaken);
    }

    #[test]
    fn a_detaunt_ranks_last_and_keeps_its_amount() {
        let mut table = classic(&[("mage", 900.0), ("tank", 1.0)]);
        table.detaunt("mage", 2.0).unwrap();
        assert_decision(table.choose(look), "tank", Reason::TargetRanksLast);
        table.tick(2.0).unwrap();
        assert_decision(table.choose(look), "mage", Reason::Overtaken);
        assert_eq!(table.points("mage"), 900.0);
    }

    #[test]
    fn an_offset_that_ends_after_a_wipe_gives_nothing_back() {
        let mut table = classic(&[("healer", 5000.0), ("tank", 100.0)]);
        table.offset("healer", -5000.0, 10.0).unwrap();
        assert_eq!((table.points("healer"), table.threat("healer")), (5000.0, 0.0));
        table.tick(4.0).unwrap();
        table.wipe();
        table.damage("tank", 300.0).unwrap();
        table.tick(7.0).unwrap();
        assert_eq!((table.threat("healer"), table.choose(look).target), (0.0, Some("tank")));
    }

    #[test]
    fn an_immune_tank_is_a_last_resort_and_keeps_its_threat() {
        let immune = with_standing("tank", Standing::Suppressed);
        let mut table = classic(&[("tank", 5000.0), ("mage", 1000.0)]);
        assert_decision(table.choose(&immune), "mage", Reason::TargetSuppressed);
        assert_eq!(table.points("tank"), 5000.0);
        assert_decision(classic(&[("tank", 5000.0)]).choose(&immune), "tank", Reason::Highest);
    }

    #[test]
    fn an_offline_entry_is_never_chosen_even_if_it_taunts() {
        let mut table = classic(&[("rogue", 5000.0)]);
        table.taunt("rogue");
        assert_eq!(table.choose(with_standing("rogue", Standing::Offline)).target, None);
        assert_decision(table.choose(look), "rogue", Reason::Taunted);
    }

    #[test]
    fn a_rooted_monster_prefers_those_it_can_reach() {
        let mut table = classic(&[("mage", 5000.0), ("rogue", 1.0)]);
        assert_decision(
            table.choose(with_standing("mage", Standing::OutOfReach)),
            "rogue",
            Reason::TargetOutOfReach,
        );
    }

    #[test]
    fn a_redirect_moves_a_share_of_the_threat_and_none_of_the_tally() {
        let mut table = Table::classic();
        table.damage(Source::new("archer").redirect("tank", 0.75), 400.0).unwrap();
        assert_eq!((table.points("archer"), table.points("tank")), (100.0, 300.0));
        assert_eq!(table.entry("tank").unwrap().damage(), 0.0);
    }
}

mod limits {
    use super::*;

    #[test]
    fn a_full_table_drops_the_lowest_that_is_not_the_target() {
        let rules = edit(Rules::classic(), |rules| rules.capacity = 3);
        let mut table = table_with(rules, &[("tank", 1.0), ("a", 30.0), ("b", 20.0)]);
        assert_eq!((table.track("a"), table.track("c")), (None, Some("b")));
        assert_eq!(table.entries().map(Entry::id).collect::<Vec<_>>(), ["tank", "a", "c"]);
    }

    #[test]
    fn a_bad_number_is_an_error_and_changes_nothing() {
        let mut table = classic(&[("tank", 10.0)]);
        let before = table.clone();
        for bad in [-1.0, f64::NAN, f64::INFINITY] {
            let results = [
                table.damage("new", bad),
                table.healing("new", bad, 1),
                table.spending("new", bad),
                table.damage(Source::new("new").multiplier(bad), 1.0),
                table.damage(Source::new("new").affinity(bad), 1.0),
                table.damage(Source::new("new").redirect("tank", bad), 1.0),
                table.scale("tank", bad),
                table.tick(bad),
                table.taunt_for("new", bad),
                table.fixate("new", bad),
                table.detaunt("new", bad),
                table.offset("new", 1.0, bad),
                table.set_rules(edit(Rules::classic(), |rules| rules.decay.k = bad)),
            ];
            assert!(results.iter().all(Result::is_err), "{bad}: {results:?}");
            assert_eq!(table, before);
        }
        assert!(table.tick(-1.0).unwrap_err().to_string().starts_with("time must be"));
    }

    #[test]
    fn clear_keeps_the_clock_and_reset_restarts_it() {
        let mut table = classic(&[("tank", 10.0)]);
        table.tick(5.0).unwrap();
        table.clear();
        assert_eq!((table.len(), table.target(), table.clock()), (0, None, 5.0));
        table.reset();
        assert_eq!(table, Table::classic());
    }
}
