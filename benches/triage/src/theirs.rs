//! The big-brain side of the benchmark: each healer has a thinker, with a scorer and an action for
//! each heal. A scorer finds the best patient for its heal itself, because a scorer for each pair
//! of heal and patient would need five times as many entities.

use bevy::prelude::*;
use big_brain::prelude::*;

use crate::party::{self, Choice, Party, Vitals};

/// The best patient for each heal. The heal's scorer writes it, and its action reads it.
#[derive(Component, Default)]
struct Patients([Option<usize>; 2]);

#[derive(Component, Clone, Debug, ScorerBuilder)]
struct Need(usize);

/// The action that casts the heal with this index, or idles with `None`. It runs until the thinker
/// picks another action.
#[derive(Component, Clone, Debug, ActionBuilder)]
struct Cast(Option<usize>);

pub fn app() -> App {
    let mut app = App::new();
    app.add_plugins(BigBrainPlugin::new(PreUpdate)).add_systems(
        PreUpdate,
        (score.in_set(BigBrainSet::Scorers), cast.in_set(BigBrainSet::Actions)),
    );
    let thinker = || {
        Thinker::build().picker(Highest).when(Need(0), Cast(Some(0))).when(Need(1), Cast(Some(1)))
    };
    party::spawn_parties(app.world_mut(), || {
        (Patients::default(), thinker().otherwise(Cast(None)))
    });
    app
}

fn score(
    mut scorers: Query<(&Actor, &Need, &mut Score)>,
    mut healers: Query<(&Party, &mut Patients)>,
    vitals: Query<&Vitals>,
) {
    let (triage, heals) = party::settings();
    for (Actor(healer), &Need(heal), mut score) in &mut scorers {
        let Ok((party, mut patients)) = healers.get_mut(*healer) else { continue };
        let best = triage.choose(party.patients(&vitals), &heals[heal..=heal], 1.0);
        patients.0[heal] = best.map(|best| best.patient);
        // Triage scores go up to `tank_weight`, but big-brain needs scores from 0 to 1.
        score.set(best.map_or(0.0, |best| best.score / triage.tank_weight) as f32);
    }
}

fn cast(
    mut actions: Query<(&Actor, &Cast, &mut ActionState)>,
    mut healers: Query<(&Patients, &mut Choice)>,
) {
    for (Actor(healer), Cast(heal), mut state) in &mut actions {
        match (&*state, healers.get_mut(*healer)) {
            (ActionState::Cancelled, _) => *state = ActionState::Failure,
            (ActionState::Requested, _) => *state = ActionState::Executing,
            (ActionState::Executing, Ok((patients, mut choice))) => {
                // An action keeps running after its score drops, so it may no longer have a
                // patient.
                choice.0 = heal.and_then(|heal| Some((patients.0[heal]?, heal)))
            }
            _ => {}
        }
    }
}
