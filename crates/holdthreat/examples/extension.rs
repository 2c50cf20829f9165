//! Shows how a game adds its own effect (`steal_gold`) and variables (`night` and `purse`), which
//! content then uses in abilities and gambits.

use std::error::Error;

use holdthreat::{Change, Encounter, EventKind, HostEffectId, World};

const CONTENT: &str = r#"
[rules]
host_effects = ["steal_gold"]

[variables]
night = 0
purse = 0

[factions]
town = { enemies = ["thieves"] }
thieves = {}

[units.merchant]
health = 100
player = true

[units.thief]
health = 100
gambits = ["foe: self.night and purse > 0, highest purse -> pickpocket"]

[abilities.pickpocket]
target = "foe"
range = "melee"
cooldown = "3s"
effects = [{ host = "steal_gold", amount = "min(target.purse, 40)" }]

[teams]
market = { faction = "town", members = [{ unit = "merchant", at = [2, 0] }] }
gang = { faction = "thieves", members = [{ unit = "thief", at = [0, 0] }] }
"#;

fn main() -> Result<(), Box<dyn Error>> {
    let encounter = Encounter::from_toml("market.toml", CONTENT)?;
    let content = encounter.content();
    let steal_gold: HostEffectId = content.find("steal_gold").ok_or("no such effect")?;
    let (night, purse) =
        content.find("night").zip(content.find("purse")).ok_or("no such variable")?;

    let mut world = World::new(content, 1);
    let merchant = world.find("merchant").ok_or("no merchant")?;
    // The game owns the gold. The engine only sees the copy in the `purse` variable.
    let mut gold = 100.0;
    while world.now() < 20_000 {
        world.set_variable(night, f64::from(world.now() >= 10_000))?;
        world.change(merchant, Change::Variable(purse, Some(gold)))?;
        for event in world.step() {
            if let EventKind::HostEffect { effect, amount, .. } = event.kind
                && effect == steal_gold
            {
                println!("at {} ms the thief takes {amount} gold", event.at);
                assert!(event.at >= 10_000, "it waits for the night");
                gold -= amount;
            }
        }
    }
    assert_eq!(gold, 0.0);
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
