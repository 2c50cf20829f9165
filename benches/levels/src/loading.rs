//! Measures the time and memory of loading content, beside those for a tenth of it.

use std::fmt::Write;

use holdthreat::Encounter;

use crate::medians;

/// Content with `count` abilities, auras, kinds, teams and placed units, and a tank for every ten kinds.
fn content(count: usize) -> String {
    let mut toml = String::from(
        "encounter.start = 'idle'\ntemplates.base = { health = 100, resources = { mana = 100 } }\n",
    );
    for id in 0..count {
        let (other, role) = (
            id * 7 % count,
            if id % 10 == 0 { "role = 'tank'" } else { "behaviour = 'defensive'" },
        );
        _ = writeln!(
            toml,
            "abilities.a{id} = {{ cast = '1s', cost = {{ mana = 5 }}, effects = [{{ damage = {id} }}, {{ aura = 'b{id}' }}] }}"
        );
        _ = writeln!(
            toml,
            "auras.b{id} = {{ duration = '9s', every = '3s', effects = [{{ damage = 4 }}] }}"
        );
        _ = writeln!(
            toml,
            "units.k{id} = {{ like = 'base', {role}, abilities = ['a{id}', 'a{other}'] }}"
        );
        _ = writeln!(
            toml,
            "teams.t{id} = {{ at = [{}, {}], members = 'k{id}' }}",
            id % 300 * 50,
            id / 300 * 50
        );
    }
    toml
}

pub fn run() {
    let load = |toml: &str| {
        Encounter::from_toml("big.toml", toml).unwrap_or_else(|errors| panic!("{errors}"))
    };
    let peak = |toml: &str| allocation_counter::measure(|| drop(load(toml))).bytes_max as f64;
    for count in [200, 2000, 10_000] {
        let (small, large) = (content(count), content(10 * count));
        let [quick, slow] = medians([&mut || drop(load(&small)), &mut || drop(load(&large))]);
        let (time, memory) = (slow / quick, peak(&large) / peak(&small));
        println!(
            "{} of each take {slow:.2} s and {:.0} MB: {time:.1} and {memory:.1} times a tenth",
            10 * count,
            peak(&large) / 1e6
        );
    }
    let (encounter, mut cells) = (load(&content(1500)), Vec::new());
    let cell = |health| encounter.with(&[], &[&format!("units.k700.health={health}")]).unwrap();
    let kept = allocation_counter::measure(|| cells.extend((1..=20).map(cell))).bytes_current;
    println!("a sweep's cell on 1,500 of each keeps {} kB", kept / 20_000);
}
