//! The holdthreat side of the benchmark: one system that calls `Triage::choose` for each healer.

use bevy::prelude::*;

use crate::party::{self, Choice, Party, Vitals};

pub fn app() -> App {
    let mut app = App::new();
    party::spawn_parties(app.add_systems(PreUpdate, choose).world_mut(), || ());
    app
}

fn choose(mut healers: Query<(&Party, &mut Choice)>, vitals: Query<&Vitals>) {
    let (triage, heals) = party::settings();
    for (party, mut choice) in &mut healers {
        choice.0 = triage
            .choose(party.patients(&vitals), &heals, 1.0)
            .map(|best| (best.patient, best.heal));
    }
}
