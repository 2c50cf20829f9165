//! The open-world benchmark: a map of camps and patrols, with players who roam it and fight.

use holdthreat_engine::{Content, Point, Refusal, Spawn, World};

/// Metres between camps. It is fixed, so the density is the same for any number of NPCs.
const SPACING: f32 = 70.0;
/// The offset of each NPC from the centre of its camp.
const CAMP: [(f32, f32); 5] = [(0.0, 0.0), (3.0, 0.0), (-3.0, 0.0), (0.0, 3.0), (0.0, -3.0)];
/// A player's route passes four camps of five NPCs.
pub(super) const NPCS_PER_PLAYER: usize = 20;

pub(super) fn fill(world: &mut World, npcs: usize, players: usize) -> Result<(), Refusal> {
    let content = world.content().clone();
    let camps = npcs.div_ceil(CAMP.len());
    // Camps come in squares of four, and a player's route goes around one square.
    let (squares, per_row) = (camps / 4, camps.div_ceil(4).isqrt() + 1);
    let site = |camp: usize| {
        let (square, (east, north)) = (camp / 4, [(0, 0), (1, 0), (1, 1), (0, 1)][camp % 4]);
        Point::new(
            (square % per_row * 2 + east) as f32 * SPACING,
            (square / per_row * 2 + north) as f32 * SPACING,
        )
    };
    for camp in 0..camps {
        spawn_camp(world, &content, camp, site(camp), npcs - camp * CAMP.len())?;
    }
    for player in 0..players {
        let route = [0, 1, 2, 3].map(|corner| site(player * squares / players * 4 + corner));
        let team = world.add_team(content.find("players"), &route)?;
        // Stagger the starts, so that the players do not all reach their first camp at once.
        let start =
            Point::new(route[0].x - 20.0 - (player * 7 % 30) as f32, route[0].y - SPACING / 2.0);
        world.spawn(Spawn::new(content.find("player").ok_or(Refusal::BadValue)?, team, start))?;
    }
    Ok(())
}

/// Spawns a camp of up to `most` NPCs. Of every twenty camps, three wander and three patrol.
fn spawn_camp(
    world: &mut World,
    content: &Content,
    camp: usize,
    site: Point,
    most: usize,
) -> Result<(), Refusal> {
    let camp_type = camp * 7 % 20;
    let kind =
        content.find(if camp_type < 3 { "wanderer" } else { "guard" }).ok_or(Refusal::BadValue)?;
    let patrol_route = [(0.0, 0.0), (14.0, 0.0), (14.0, 14.0), (0.0, 14.0)]
        .map(|(x, y)| Point::new(site.x + x, site.y + y));
    let team = world.add_team(
        content.find("monsters"),
        if (3..6).contains(&camp_type) { &patrol_route } else { &[] },
    )?;
    CAMP.iter().take(most).try_for_each(|(x, y)| {
        world.spawn(Spawn::new(kind, team, Point::new(site.x + x, site.y + y))).map(drop)
    })
}
