//! A game's own doings and its level's answers are on the record.

use holdthreat_content::Encounter;
use holdthreat_engine::*;
use holdthreat_replay::{Recorder, verify};

/// Nobody sees across the line x = 3.
struct Curtain;

impl Space for Curtain {
    fn sees(&self, from: Point, to: Point) -> bool {
        (from.x < 3.0) == (to.x < 3.0)
    }

    fn reaches(&self, _: Point, to: Point) -> bool {
        to.y < 30.0
    }
}

/// Four seconds of a game that uses every kind of input.
fn recording() -> String {
    let encounter = Encounter::from_toml("fight", include_str!("fixtures/content-1.toml")).unwrap();
    let content = encounter.content();
    let mut world = World::with(content, Setup::new(5).hosted());
    world.explain(true);
    let [mage, ogre] = ["mage", "ogre"].map(|name| world.find(name).unwrap());
    let (night, sentry) = (content.find("night").unwrap(), content.find("sentry").unwrap());
    world.change(mage, Change::Played(true)).unwrap();
    let mut recorder = Recorder::start(&mut world, "a game", Vec::new()).unwrap();

    let team = recorder.on(&mut world).add_team(content.find("monsters"), &[]).unwrap();
    let spawn = Spawn::new(sentry, team, Point::new(8.0, -8.0)).facing(Heading::from_degrees(33.0));
    let hidden = recorder.on(&mut world).within(&Curtain).spawn(spawn).unwrap();
    recorder.on(&mut world).set_variable(night, 0.5).unwrap();
    recorder.on(&mut world).change(hidden, Change::Variable(night, Some(2.0))).unwrap();
    recorder.on(&mut world).realign(Politics::AllyWithUnit(team, ogre)).unwrap();
    let ignite = Intent::new(content.find("ignite").unwrap());
    let answers = [hidden, ogre].map(|foe| {
        recorder.on(&mut world).within(&Curtain).command(mage, Command::Cast(ignite.on(foe)))
    });
    assert_eq!(answers, [Err(Refusal::NoLineOfSight), Ok(())]);
    let nowhere = Change::Position(Point::new(f32::NAN, 0.0));
    assert_eq!(recorder.on(&mut world).change(mage, nowhere), Err(Refusal::BadValue));

    while world.now() < 4000 {
        recorder.on(&mut world).within(&Curtain).step().unwrap();
        for walk in world.walks().filter(|_| world.now() % 600 == 0).collect::<Vec<_>>() {
            recorder
                .on(&mut world)
                .within(&Curtain)
                .change(walk.unit, Change::Position(walk.to))
                .unwrap();
        }
    }
    String::from_utf8(recorder.finish().unwrap()).unwrap()
}

#[test]
fn a_games_recording_verifies_without_the_game() {
    let result = verify(recording().as_bytes()).unwrap();
    assert!(result.difference.is_none() && result.steps > 100, "{result:?}");
}

#[test]
fn without_the_levels_answers_it_does_not() {
    let deaf = recording().replace("\"level\":[\"", "\"level\":[\"0");
    assert!(verify(deaf.as_bytes()).unwrap().difference.is_some());
}
