//! Commands and changes to names, and back.

use holdthreat_content::compile_gambits;
use holdthreat_engine::{
    self as engine, Change, Command, Content, Heading, Intent, Refusal, UnitId, World,
};

use crate::scene::{Action, Name, Order, Spot, UnitChange};
use crate::unit_names::UnitNames;

impl Action {
    /// A command by name, unless it is one that this format cannot hold.
    pub(crate) fn of(command: &Command, content: &Content, unit_names: &UnitNames) -> Option<Self> {
        let name = |id| unit_names.name(id).clone();

        Some(match *command {
            Command::Cast(Intent { ability, target, point, .. }) => Self::Cast {
                ability: content.name(ability).into(),
                target: target.map(name),
                point: point.map(Spot::from),
            },
            Command::Cancel => Self::Cancel,
            Command::Move(point) => Self::Move { to: point.into() },
            Command::Stop => Self::Stop,
            Command::Target(target) => Self::Target { target: target.map(name) },
            Command::AutoAttack(on) => Self::AutoAttack { on },
            Command::Order(companion, order) => Self::Order {
                companion: name(companion),
                order: match order {
                    engine::Order::Follow => Order::Follow,
                    engine::Order::Hold => Order::Hold,
                    engine::Order::Passive => Order::Passive,
                    engine::Order::Focus(foe) => Order::Focus(name(foe)),
                    engine::Order::Pull(foe) => Order::Pull(name(foe)),
                    _ => return None,
                },
            },
            Command::SetGambits(companion, ref gambits) => Self::Gambits {
                companion: name(companion),
                lines: gambits.lines().map(String::from).collect(),
            },
            _ => return None,
        })
    }

    /// The command that it stands for, when `actor` gives it. `find` looks up other units.
    pub fn command(
        &self,
        world: &World,
        actor: UnitId,
        find: impl Fn(&str) -> Option<UnitId>,
    ) -> Result<Command, Refusal> {
        let level = world.unit(actor).ok_or(Refusal::UnknownUnit)?.position().z;
        let unit = |name: &Name| find(name).ok_or(Refusal::UnknownUnit);
        let place = |spot: Spot| spot.point(level);
        Ok(match self {
            Self::Cast { ability, target, point } => {
                let mut intent =
                    Intent::new(world.content().find(ability).ok_or(Refusal::NotInLoadout)?);
                (intent.target, intent.point) =
                    (target.as_ref().map(unit).transpose()?, point.map(place));
                Command::Cast(intent)
            }
            Self::Cancel => Command::Cancel,
            Self::Move { to } => Command::Move(place(*to)),
            Self::Stop => Command::Stop,
            Self::Target { target } => Command::Target(target.as_ref().map(unit).transpose()?),
            Self::AutoAttack { on } => Command::AutoAttack(*on),
            Self::Order { companion, order } => Command::Order(
                unit(companion)?,
                match order {
                    Order::Follow => engine::Order::Follow,
                    Order::Hold => engine::Order::Hold,
                    Order::Passive => engine::Order::Passive,
                    Order::Focus(foe) => engine::Order::Focus(unit(foe)?),
                    Order::Pull(foe) => engine::Order::Pull(unit(foe)?),
                },
            ),
            Self::Gambits { companion, lines } => {
                let gambits = compile_gambits(world.content(), lines.iter().map(String::as_str));
                Command::SetGambits(unit(companion)?, gambits.map_err(|_| Refusal::BadValue)?)
            }
        })
    }
}

impl UnitChange {
    /// A change by name, unless it is one that this format cannot hold.
    pub(crate) fn of(change: &Change, content: &Content, unit_names: &UnitNames) -> Option<Self> {
        let name = |id| unit_names.name(id).clone();
        Some(match *change {
            Change::Teleport(point) => Self::Teleport(point.into()),
            Change::Position(point) => Self::Position(point.into()),
            Change::Facing(facing) => Self::Facing(facing.vector().0, facing.vector().1),
            Change::Variable(id, value) => Self::Variable(content.name(id).into(), value),
            Change::Health(health) => Self::Health(health),
            Change::Resource(id, amount) => Self::Resource(content.name(id).into(), amount),
            Change::Damage(amount, source) => Self::Damage(amount, source.map(name)),
            Change::Heal(amount, source) => Self::Heal(amount, source.map(name)),
            Change::Aura(id, source) => Self::Aura(content.name(id).into(), source.map(name)),
            Change::RemoveAura(id) => Self::RemoveAura(content.name(id).into()),
            Change::Threat(attacker, points) => Self::Threat(name(attacker), points),
            Change::Played(played) => Self::Played(played),
            Change::Revive => Self::Revive,
            Change::Despawn => Self::Despawn,
            _ => return None,
        })
    }

    /// The change that it stands for, if all its names are known.
    pub(crate) fn change(&self, content: &Content, unit_names: &UnitNames) -> Option<Change> {
        let source = |name: &Option<Name>| {
            name.as_ref().map_or(Some(None), |name| unit_names.id(name).map(Some))
        };
        Some(match self {
            Self::Teleport(spot) => Change::Teleport(spot.point(0.0)),
            Self::Position(spot) => Change::Position(spot.point(0.0)),
            Self::Facing(east, north) => Change::Facing(Heading::of(*east, *north)?),
            Self::Variable(name, value) => Change::Variable(content.find(name)?, *value),
            Self::Health(health) => Change::Health(*health),
            Self::Resource(name, amount) => Change::Resource(content.find(name)?, *amount),
            Self::Damage(amount, from) => Change::Damage(*amount, source(from)?),
            Self::Heal(amount, from) => Change::Heal(*amount, source(from)?),
            Self::Aura(name, from) => Change::Aura(content.find(name)?, source(from)?),
            Self::RemoveAura(name) => Change::RemoveAura(content.find(name)?),
            Self::Threat(attacker, points) => Change::Threat(unit_names.id(attacker)?, *points),
            Self::Played(played) => Change::Played(*played),
            Self::Revive => Change::Revive,
            Self::Despawn => Change::Despawn,
        })
    }
}
