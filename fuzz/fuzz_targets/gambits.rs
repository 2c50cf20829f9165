//! Fuzzes the gambit compiler, and runs what it accepts. The input's first byte picks a fight, and
//! the rest is lines of gambits.
#![no_main]

use holdthreat::{Command, UnitView, compile_gambits};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [pick, text @ ..] = input else { return };
    let fight = holdthreat_fuzz::fight(*pick);
    match compile_gambits(fight.content(), String::from_utf8_lossy(text).lines()) {
        Ok(gambits) => {
            let mut world = fight.clone();
            world.explain(true);
            for unit in fight.units().map(UnitView::id) {
                world.command(unit, Command::SetGambits(unit, gambits.clone())).ok();
            }
            holdthreat_fuzz::play(&mut world, 30);
        }
        Err(errors) => drop(errors.to_string()),
    }
});
