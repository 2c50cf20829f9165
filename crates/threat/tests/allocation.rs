//! Checks that a table allocates nothing once it has grown to the size of a fight.

use holdthreat_threat::*;

#[test]
fn a_second_fight_allocates_nothing() {
    let mut table = ThreatTable::weighted();
    let mut fight = || {
        for round in 0..1000u32 {
            let id = round % 200;
            table.damage(id, 50.0).unwrap();
            table.healing(id / 2, 20.0, 2).unwrap();
            table.taunt(id % 3);
            table.offset(id, -5.0, 1.0).unwrap();
            table.tick(0.03).unwrap();
            assert!(table.choose_with(|_| Some(Candidate::at(5.0)), || 0.1).target.is_some());
        }
        table.reset();
    };
    assert!(allocation_counter::measure(&mut fight).count_total > 0);
    assert_eq!(allocation_counter::measure(&mut fight).count_total, 0);
}
