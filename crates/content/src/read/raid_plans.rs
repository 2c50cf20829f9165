//! Reads a team's raid plan: its groups, its tanks, where they hold each boss, and who stands where.

use holdthreat_engine::KindId;
use holdthreat_engine::defs::{
    Gambit, GambitAction, Member, RaidGroupId, RaidPlan, Role, TankPlan,
};

use super::ai::Line;
use super::compound::{Anything, ByName, list};
use super::form::{Form, Reader, Record};
use super::numbers::{Places, Time};
use super::words::{KIND, RAID_GROUP, Text};
use crate::errors::Error;
use crate::tree::Node;

/// A raid plan as the file describes it, before the names of members are looked up.
#[derive(Default)]
pub(crate) struct PlanSpec {
    groups: Vec<(RaidGroupId, Vec<Node>)>,
    bosses: Vec<(KindId, (TankPlan, Vec<Node>))>,
    gambits: Vec<Gambit>,
}

pub(crate) const PLAN: Record<PlanSpec> = Record::new("plan", "a raid plan", |keys, plan| {
    keys.set(
        "groups",
        &mut plan.groups,
        ByName(RAID_GROUP, list(Anything)),
        "Named groups, each a list of members or kinds of unit. Conditions ask for one with \
         `group(NAME)`.",
    );
    keys.set("bosses", &mut plan.bosses, ByName(KIND, TANKING), "Who tanks each boss, and where.");
    let lines = keys
        .get(
            "gambits",
            list(Line),
            "`move` gambits that every member tries before its own, such as \
         `self: has bomb -> move to corner`.",
        )
        .unwrap_or_default();
    let moves = |line: &Option<Gambit>| {
        line.as_ref().is_some_and(|it| matches!(it.action, GambitAction::Move(_)))
    };
    keys.ensure(
        lines.iter().all(moves),
        "gambits",
        "a plan's gambits can only `move`; give the others to the units",
    );
    plan.gambits = lines.into_iter().flatten().collect();
});

const TANKING: Record<(TankPlan, Vec<Node>)> =
    Record::new("tanking", "the plan for a boss", |keys, (plan, tanks)| {
        keys.set(
            "tanks",
            tanks,
            list(Anything),
            "The members who tank this boss, in the order in which they swap. The first starts.",
        );
        keys.set(
            "at",
            &mut plan.at,
            Places,
            "Where the tank holds the boss. A list is a kiting route, which is walked in a loop.",
        );
        keys.set(
            "every",
            &mut plan.every,
            Time(1000),
            "With a kiting route: how often the tank moves on to the next place.",
        );
        keys.ensure(
            !keys.has("every") || plan.at.len() > 1,
            "every",
            "`every` needs several places in `at`",
        );
    });

impl PlanSpec {
    /// Looks up the members that the plan names, and marks each with its groups.
    pub(crate) fn resolve(&self, reader: &mut Reader, members: &mut [Member]) -> RaidPlan {
        for (group, names) in &self.groups {
            for name in names {
                find_members(reader, members, name)
                    .into_iter()
                    .for_each(|index| members[index].groups.push(*group));
            }
        }
        let mut bosses = Vec::new();
        for (kind, (plan, names)) in &self.bosses {
            let mut tanks = Vec::new();
            for name in names {
                let found = find_members(reader, members, name);
                if found
                    .iter()
                    .any(|&index| reader.defs.kinds[members[index].kind].role != Some(Role::Tank))
                {
                    reader.fail::<()>(Error::at(&name.span, "this member's `role` is not `tank`"));
                }
                tanks.extend(found);
            }
            bosses.push((*kind, TankPlan { tanks, ..plan.clone() }));
        }
        RaidPlan { gambits: self.gambits.clone(), bosses }
    }
}

/// The indices of the members that `node` names: one member, or all of a kind or a counted name.
fn find_members(reader: &mut Reader, members: &[Member], node: &Node) -> Vec<usize> {
    let Some(name) = Text.read(reader, node) else { return Vec::new() };
    let kind = reader.defs.names.kinds.find(&name);
    let is_named = |member: &Member| {
        member.name == name
            || member.name.rsplit_once('#').is_some_and(|it| it.0 == name)
            || Some(member.kind) == kind
    };
    let found: Vec<_> = (0..members.len()).filter(|&index| is_named(&members[index])).collect();
    if found.is_empty() {
        let error = Error::at(&node.span, format!("this team has no member `{name}`"));
        reader
            .fail::<()>(error.suggesting(&name, members.iter().map(|member| member.name.as_str())));
    }
    found
}
