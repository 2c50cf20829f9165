//! Warns of content that is valid but silently does nothing, or not what its writer must have meant.

use std::collections::BTreeSet;

use holdthreat_engine::defs::{
    Ability, Amount, Definitions, Effect, EffectKind, EffectsId, Expr, GambitTarget, Id, Kind,
    ProcTrigger, Recipient, Side, TargetType,
};

use super::form::Reader;
use crate::errors::{Error, Errors};
use crate::source::Span;
use crate::tree::Node;

/// The warnings for a file that has been read without error.
pub(super) fn check(reader: &Reader, tree: &Node) -> Errors {
    let mut lints = Lints {
        defs: &reader.defs,
        spans: &reader.effect_spans,
        tree,
        found: reader.warnings.clone(),
    };
    lints.damage_to_friends();
    lints.amount_outside_procs();
    lints.unknown_phases();
    lints.teams();
    lints.found
}

struct Lints<'a> {
    defs: &'a Definitions,
    spans: &'a [(EffectsId, Vec<Span>)],
    tree: &'a Node,
    found: Errors,
}

impl<'a> Lints<'a> {
    fn warn(&mut self, span: &Span, message: impl Into<String>, help: impl Into<String>) {
        self.found.push(Error::at(span, message).with_help(help));
    }

    /// The effects of a list, each with its place.
    fn effects(&self, list: EffectsId) -> impl Iterator<Item = (&'a Effect, &'a Span)> + use<'a> {
        let place = self.spans.binary_search_by_key(&list.index(), |known| known.0.index());
        self.defs.effects[list].iter().zip(place.map_or(&[][..], |place| &self.spans[place].1))
    }

    /// Like [`effects`](Self::effects), with those that its `one_of` effects choose among.
    fn with_choices(&self, list: EffectsId) -> Vec<(&'a Effect, &'a Span)> {
        let (mut all, mut next): (Vec<_>, _) = (self.effects(list).collect(), 0);
        while let Some(&(effect, _)) = all.get(next) {
            if let EffectKind::OneOf(choices) = &effect.action {
                all.extend(choices.iter().flat_map(|choice| self.effects(choice.1)));
            }
            next += 1;
        }
        all
    }

    /// The lists of every proc, each with what triggers it.
    fn procs(&self) -> impl Iterator<Item = (ProcTrigger, EffectsId)> + use<'a> {
        let of_auras = self.defs.auras.iter().flat_map(|aura| &aura.procs);
        let of_units = self.defs.kinds.iter().flat_map(|kind| &kind.basics.procs);
        let of_items =
            self.defs.equipment.iter().chain(self.defs.talents.iter()).flat_map(|item| &item.procs);
        of_auras.chain(of_units).chain(of_items).map(|proc| (proc.on, proc.effects))
    }

    fn damage_to_friends(&mut self) {
        let defs = self.defs;
        let hits_friends = |ability: &&Ability| match ability.area.as_ref().map(|area| area.hits) {
            Some(Some(side)) => side == Side::Allies,
            Some(None) => !ability.profile.harmful,
            // Damage that is aimed at a living friend is an error.
            None => ability.profile.aim == TargetType::DeadAlly,
        };
        let after_heals =
            self.procs().filter(|it| matches!(it.0, ProcTrigger::Heal | ProcTrigger::Healed));
        let on_friends = defs.abilities.iter().filter(hits_friends).map(|ability| ability.effects);
        let on_friends = on_friends.chain(after_heals.map(|proc| proc.1));
        let mut futile: Vec<_> = on_friends.flat_map(|list| self.with_choices(list)).collect();
        futile.retain(|(effect, _)| effect.on.is_none() && effect.selector.is_none());

        let names_a_friend =
            |(effect, _): &(&Effect, _)| match effect.selector.as_ref().map(|it| it.who) {
                Some(who) => {
                    !matches!(who, GambitTarget::Me | GambitTarget::Target | GambitTarget::Foe)
                }
                None => matches!(effect.on, Some(Recipient::Pet | Recipient::Owner)),
            };
        futile
            .extend(defs.effects.ids().flat_map(|list| self.effects(list)).filter(names_a_friend));
        for (effect, span) in futile {
            let damages = match effect.action {
                EffectKind::Damage(..) => true,
                EffectKind::Aura(id, _) => {
                    let mut ticks = defs.effects[defs.auras[id].effects].iter();
                    ticks.any(|it| {
                        matches!(it.action, EffectKind::Damage(..))
                            && it.on.is_none()
                            && it.selector.is_none()
                    })
                }
                _ => false,
            };
            if damages {
                let help =
                    "friends cannot damage each other: aim it at foes, or use `on = \"self\"`";
                self.warn(
                    span,
                    "this damage can only reach friends, so it does nothing to them",
                    help,
                );
            }
        }
    }

    fn amount_outside_procs(&mut self) {
        const MESSAGE: &str = "`amount` is always 0 outside a proc";
        const HELP: &str = "it is the damage or healing that set off a proc, in its effects and the auras that it applies";
        let (defs, reads_it) =
            (self.defs, |expr: &Expr| expr.contains(&|part| *part == Expr::Amount));
        let rolls_it = |amount: &Amount| reads_it(&amount.min) || amount.max.iter().any(reads_it);
        // The procs of a template are not in the definitions, so procs are told by their place.
        let mut in_procs = Vec::new();
        collect_under(self.tree, "procs", &mut in_procs);
        let of_procs = self.procs().flat_map(|proc| self.with_choices(proc.1));
        let applied: BTreeSet<_> =
            of_procs
                .filter_map(|(effect, _)| {
                    if let EffectKind::Aura(id, _) = effect.action { Some(id) } else { None }
                })
                .collect();
        let lists = applied
            .iter()
            .map(|&id| &defs.auras[id])
            .flat_map(|it| [it.effects, it.on_expiry, it.on_dispel]);
        in_procs.extend(lists.flat_map(|list| self.with_choices(list)).map(|it| it.1));
        for (effect, span) in
            defs.effects.ids().flat_map(|list| self.effects(list)).collect::<Vec<_>>()
        {
            if effect.formulas().any(reads_it) && !in_procs.iter().any(|it| it.is_same(span)) {
                self.warn(span, MESSAGE, HELP);
            }
        }
        let (names, mut keys) = (&defs.names, Vec::new());
        let costs = defs
            .abilities
            .ids()
            .filter(|&id| defs.abilities[id].cost.iter().any(|it| reads_it(&it.1)));
        keys.extend(costs.map(|id| ["abilities", &names.abilities[id], "cost"]));
        let shields = defs
            .auras
            .ids()
            .filter(|id| defs.auras[*id].absorb.iter().any(rolls_it) && !applied.contains(id));
        keys.extend(shields.map(|id| ["auras", &names.auras[id], "absorb"]));
        for id in defs.kinds.ids() {
            let Kind { loadout, triggers, timeline, .. } = &defs.kinds[id];
            let lists = [
                ("gambits", loadout.gambits.asks(|part| *part == Expr::Amount)),
                ("triggers", triggers.iter().flat_map(|it| &it.when).any(reads_it)),
                ("timeline", timeline.iter().flat_map(|it| &it.when).any(reads_it)),
            ];
            keys.extend(
                lists.into_iter().filter(|it| it.1).map(|it| ["units", &names.kinds[id], it.0]),
            );
        }
        for path in keys {
            if let Some(node) = path.iter().try_fold(self.tree, |node, key| node.get(key)) {
                self.warn(&node.span, MESSAGE, HELP);
            }
        }
    }

    fn unknown_phases(&mut self) {
        let defs = self.defs;
        if defs.names.phases.is_empty() {
            return;
        }
        for id in defs.kinds.ids() {
            let (kind, name) = (&defs.kinds[id], &defs.names.kinds[id]);
            for (effect, span) in self.effects_of(kind) {
                if let EffectKind::Phase(phase) = effect.action
                    && !kind.phases.contains(&phase)
                {
                    let phase = &defs.names.phases[phase];
                    let help = "a `phase` effect changes the phase of its caster: add it to that unit's `phases`";
                    self.warn(span, format!("`{name}` has no phase `{phase}`"), help);
                }
            }
        }
    }

    /// Every effect that a unit of this kind can be the caster of.
    fn effects_of(&self, kind: &Kind) -> Vec<(&'a Effect, &'a Span)> {
        let (defs, loadout) = (self.defs, &kind.loadout);
        let of_aura =
            |id| [defs.auras[id].effects, defs.auras[id].on_expiry, defs.auras[id].on_dispel];
        let abilities = loadout.abilities.iter().chain(&loadout.attack);
        let mut lists: Vec<_> = abilities.map(|&id| defs.abilities[id].effects).collect();
        lists.extend(loadout.procs.iter().map(|proc| proc.effects));
        lists.extend(loadout.auras.iter().flat_map(|&id| of_aura(id)));
        lists.extend(
            kind.triggers
                .iter()
                .map(|it| it.effects)
                .chain(kind.timeline.iter().map(|it| it.effects)),
        );
        let (mut seen, mut all) = (BTreeSet::new(), Vec::new());
        while let Some(list) = lists.pop() {
            let effects =
                if seen.insert(list.index()) { self.with_choices(list) } else { Vec::new() };
            for (effect, _) in &effects {
                match effect.action {
                    EffectKind::Cast(id) | EffectKind::StartCast(id) => {
                        lists.push(defs.abilities[id].effects)
                    }
                    EffectKind::Aura(id, _) => lists.extend(of_aura(id)),
                    _ => {}
                }
            }
            all.extend(effects);
        }
        all
    }

    fn teams(&mut self) {
        let (defs, tree) = (self.defs, self.tree);
        let entries = tree.get("teams").map_or(&[][..], Node::entries);
        let is_hero = |kind: &Kind| kind.player || kind.role.is_some();
        let names_party = tree.get("encounter").is_some_and(|it| it.get("party").is_some());
        for (index, entry) in entries.iter().enumerate() {
            let Some(team) = defs.names.teams.find(&entry.key).map(|id| &defs.teams[id]) else {
                continue;
            };
            let has_heroes = team.members.iter().any(|member| is_hero(&defs.kinds[member.kind]));
            if team.members.is_empty() {
                let help = "give it `members`, unless your game spawns them";
                self.warn(&entry.span, format!("the team `{}` has no members", entry.key), help);
            } else if team.route.is_some()
                && !has_heroes
                && team.members.iter().all(|it| defs.kinds[it.kind].behaviour.is_none())
                && defs.names.teams.find(&entry.key) != Some(defs.encounter.party)
            {
                let message = format!("the team `{}` has a route, but does not patrol", entry.key);
                self.warn(&entry.span, message, "only units with a `behaviour` patrol");
            } else if index == 0 && !names_party && !has_heroes {
                let message = format!(
                    "`{}` has no heroes, but is taken as the party for being the first team",
                    entry.key
                );
                self.warn(
                    &entry.span,
                    message,
                    "wins are counted for the party: name it with `encounter.party`",
                );
            }
        }
    }
}

/// Adds the place of every table that lies anywhere under a key called `key`.
fn collect_under<'a>(node: &'a Node, key: &str, spans: &mut Vec<&'a Span>) {
    let mut pending = vec![(node, false)];
    while let Some((node, is_under)) = pending.pop() {
        for item in node.items() {
            spans.extend(is_under.then_some(&item.span));
            pending.extend(item.entries().iter().map(|it| (&it.node, is_under || it.key == key)));
        }
    }
}
