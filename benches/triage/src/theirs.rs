//! A thinker with a scorer and an action for each heal. A scorer finds its best patient itself, as
//! one for each pair would be five times the entities.

use bevy::prelude::*;
use big_brain::prelude::*;

use crate::party::{self, Choice, Party, Vitals};

/// The best patient for each heal, from its scorer to its action.
#[derive(Component, Default)]
struct Patients([Option<usize>; 2]);

#[derive(Component, Clone, Debug, ScorerBuilder)]
struct Need(usize);

/// Casts a heal, or with none rests. It runs until another is picked.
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
    party::muster(app.world_mut(), || (Patients::default(), thinker().otherwise(Cast(None))));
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
        // A score can reach the tank's weight, and big-brain's stop at 1.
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
                // A running action outlasts its score, so it may have lost its patient.
                choice.0 = heal.and_then(|heal| Some((patients.0[heal]?, heal)))
            }
            _ => {}
        }
    }
}
