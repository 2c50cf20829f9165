//! Defines the `ThreatTable` node: aggro alone, for a game that has its own combat.

use std::collections::BTreeMap;
use std::fmt::Display;

use godot::prelude::*;
use holdthreat::threat::{self, Candidate, Source};
use holdthreat_bindings::table;

use crate::convert::{Fighters, Scale, dictionary};

/// One monster's threat (aggro) table, for a game that has its own combat. It needs no `CombatWorld`.
///
/// Add it as a child of the monster, tell it of each hit with `add_damage`, and attack `get_target()`. Attackers are
/// nodes. It measures their distance from its parent, and forgets those that are freed.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub(crate) struct ThreatTable {
    /// The aggro model. Setting it empties the table.
    #[export(enum = (classic, aggro_points, weighted))]
    #[var(set = set_model)]
    #[init(val = "classic".into())]
    model: GString,
    /// In a 2D game, the pixels in a metre. It is harder to pull aggro from afar than in melee.
    #[export]
    #[init(val = 32.0)]
    pixels_per_metre: f32,
    #[init(val = threat::ThreatTable::classic())]
    table: threat::ThreatTable<InstanceId>,
    /// What the game has said of attackers, apart from their distance.
    states: BTreeMap<InstanceId, (f32, threat::Standing)>,
    base: Base<Node>,
}

fn node(id: InstanceId) -> Option<Gd<Node>> {
    Gd::<Node>::try_from_instance_id(id).ok().filter(|node| node.is_inside_tree())
}

fn report(result: Result<(), impl Display>) {
    result.unwrap_or_else(|cause| godot_error!("ThreatTable: {cause}"));
}

#[godot_api]
impl INode for ThreatTable {
    fn physics_process(&mut self, delta: f64) {
        report(self.table.tick(delta));
        let gone: Vec<_> =
            self.table.entries().map(|it| it.id()).filter(|&id| node(id).is_none()).collect();
        gone.into_iter().for_each(|id| _ = self.table.remove(id));
        self.states.retain(|&id, _| node(id).is_some());
        let candidates = self.candidates();
        let decision = self.table.choose(|id| candidates.get(&id).copied());
        if decision.switched {
            let arguments =
                [decision.target.and_then(node).to_variant(), decision.reason.name().to_variant()];
            self.base_mut().emit_signal("target_changed", &arguments);
        }
    }
}

#[godot_api]
impl ThreatTable {
    /// The monster has a new target, which is null if nobody is left. `reason` is a word such as `overtaken`.
    #[signal]
    fn target_changed(target: Option<Gd<Node>>, reason: GString);

    /// Sets the aggro model: `classic`, `aggro_points` or `weighted`.
    #[func]
    fn set_model(&mut self, model: GString) {
        report(
            table::of_model(&model.to_string())
                .map(|table| (self.table, self.model) = (table, model)),
        );
    }

    /// Changes one of the model's rules, by its path: `set_rule("switch.melee_margin", 1.2)`.
    #[func]
    fn set_rule(&mut self, rule: String, value: Variant) {
        report(table::set_rule(
            &mut self.table,
            &rule,
            Fighters::default().to_json(Scale::default(), &value),
        ));
    }

    /// Records that `attacker` hit the monster. `multiplier` is its threat multiplier, such as 2.5 for a tank.
    #[func]
    fn add_damage(
        &mut self,
        attacker: Gd<Node>,
        amount: f64,
        #[opt(default = 1.0)] multiplier: f64,
    ) {
        report(
            self.table.damage(Source::new(attacker.instance_id()).multiplier(multiplier), amount),
        );
    }

    /// Records that `healer` healed one of the monster's opponents, without overhealing. Call it on the table of each
    /// monster in the fight, and pass their number as `enemies`.
    #[func]
    fn add_healing(&mut self, healer: Gd<Node>, amount: f64, #[opt(default = 1)] enemies: u32) {
        report(self.table.healing(healer.instance_id(), amount, enemies as usize));
    }

    /// Adds threat with no multipliers. A negative amount removes threat, down to 0.
    #[func]
    fn add_threat(&mut self, attacker: Gd<Node>, points: f64) {
        report(self.table.add(attacker.instance_id(), points));
    }

    /// Multiplies an attacker's threat.
    #[func]
    fn scale_threat(&mut self, attacker: Gd<Node>, factor: f64) {
        report(self.table.scale(attacker.instance_id(), factor));
    }

    /// Raises the taunter's threat to the top, and forces the monster to target it for a time.
    #[func]
    fn taunt(&mut self, attacker: Gd<Node>, #[opt(default = 3.0)] seconds: f64) {
        report(self.table.taunt_for(attacker.instance_id(), seconds));
    }

    /// Forces the monster to target `attacker` for a time, overriding any taunt. No threat changes.
    #[func]
    fn fixate(&mut self, attacker: Gd<Node>, seconds: f64) {
        report(self.table.fixate(attacker.instance_id(), seconds));
    }

    /// Makes an attacker rank last as a target for a time. It keeps its threat.
    #[func]
    fn detaunt(&mut self, attacker: Gd<Node>, seconds: f64) {
        report(self.table.detaunt(attacker.instance_id(), seconds));
    }

    /// Gives an attacker's `health` as a fraction, and its `standing`: `online`, `out_of_reach`, `last`, `suppressed`,
    /// or `offline` for one that cannot be attacked.
    #[func]
    fn set_attacker_state(&mut self, attacker: Gd<Node>, health: f32, standing: String) {
        report(
            table::standing(&standing)
                .map(|it| _ = self.states.insert(attacker.instance_id(), (health, it))),
        );
    }

    /// Removes an attacker, as when it dies.
    #[func]
    fn remove_attacker(&mut self, attacker: Gd<Node>) {
        self.table.remove(attacker.instance_id());
    }

    /// Removes every attacker.
    #[func]
    fn clear(&mut self) {
        self.table.clear();
    }

    /// The attacker that the monster should attack, or null. It is chosen in each physics frame.
    #[func]
    fn get_target(&self) -> Option<Gd<Node>> {
        self.table.target().and_then(node)
    }

    /// Each `attacker` with its `threat`, highest first. `meter` is that as a fraction of what would pull aggro.
    #[func]
    fn get_entries(&self) -> Array<VarDictionary> {
        let candidates = self.candidates();
        let mut ids: Vec<_> = candidates.keys().copied().collect();
        ids.sort_by(|&one, &other| self.table.threat(other).total_cmp(&self.table.threat(one)));
        let entry = |id| {
            let meter = self.table.meter(id, |id| candidates.get(&id).copied());
            dictionary([
                ("attacker", node(id).to_variant()),
                ("threat", self.table.threat(id).to_variant()),
                ("meter", meter.unwrap_or(0.0).to_variant()),
            ])
        };
        ids.into_iter().map(entry).collect()
    }
}

impl ThreatTable {
    fn candidates(&self) -> BTreeMap<InstanceId, Candidate> {
        let monster = self.base().get_parent().and_then(|parent| self.metres(parent));
        let candidate = |id| {
            let distance =
                self.metres(node(id)?).zip(monster).map_or(0.0, |(a, b)| a.distance_to(b));
            let (health, standing) =
                self.states.get(&id).copied().unwrap_or((1.0, Default::default()));
            Some((id, Candidate::at(distance).health(health).standing(standing)))
        };
        self.table.entries().filter_map(|entry| candidate(entry.id())).collect()
    }

    /// Where a node is in metres, if it is anywhere.
    fn metres(&self, node: Gd<Node>) -> Option<Vector3> {
        match node.try_cast::<Node3D>() {
            Ok(body) => Some(body.get_global_position()),
            Err(node) => {
                let at =
                    node.try_cast::<Node2D>().ok()?.get_global_position() / self.pixels_per_metre;
                Some(Vector3::new(at.x, 0.0, at.y))
            }
        }
    }
}
