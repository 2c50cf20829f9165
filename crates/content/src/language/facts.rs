//! Parses facts: the terms that ask about a unit, such as `health`, `is boss` or `has poison`.

use holdthreat_engine::defs::{
    AuraFilter, Control, Expr, Fact, Names, Quarter, Rank, Role, Subject,
};
use holdthreat_engine::{Millis, Word};

use super::tokens::{Token, Tokens};
use crate::errors::Error;

/// The facts that are a single word, with no argument.
const SIMPLE_FACTS: [(&str, Fact); 12] = [
    ("alive", Fact::Alive),
    ("attackers", Fact::Attackers),
    ("distance", Fact::Distance),
    ("health", Fact::Health),
    ("in_combat", Fact::InCombat),
    ("incoming", Fact::Incoming),
    ("interruptible", Fact::Interruptible),
    ("level", Fact::Level),
    ("loose", Fact::Loose),
    ("missing_health", Fact::MissingHealth),
    ("moving", Fact::Moving),
    ("threat", Fact::Threat),
];

const CONTROL_STATES: [(&str, Control); 7] = [
    ("stunned", Control::Stun),
    ("rooted", Control::Root),
    ("silenced", Control::Silence),
    ("slowed", Control::Slow),
    ("feared", Control::Fear),
    ("asleep", Control::Sleep),
    ("charmed", Control::Charm),
];

/// The reserved words of the language, which cannot name a resource, an attribute or a variable.
pub(crate) const RESERVED: [&str; 39] = [
    "alive",
    "allies",
    "always",
    "amount",
    "and",
    "attackers",
    "casting",
    "chance",
    "cooldown",
    "dead",
    "distance",
    "foes",
    "has",
    "health",
    "in_combat",
    "incoming",
    "interruptible",
    "is",
    "it",
    "level",
    "loose",
    "max",
    "min",
    "missing_health",
    "moving",
    "not",
    "or",
    "owner",
    "pet",
    "phase",
    "remaining",
    "self",
    "stacks",
    "tank",
    "target",
    "threat",
    "time",
    "victim",
    "best",
];

/// The words of the language that content may also use as names. Its own meaning then wins.
const UNRESERVED: [&str; 11] = [
    "behind",
    "expected_damage",
    "facing",
    "flank",
    "group",
    "hits",
    "in_front",
    "needs_defence",
    "partner",
    "spent",
    "threat_rank",
];

/// Parses a fact about `subject`. With no subject, `cooldown` and `phase` are about the asking
/// unit, and all others are about `it`.
pub(super) fn fact(tokens: &mut Tokens, subject: Option<Subject>) -> Result<Expr, Error> {
    let names = tokens.names;
    let (word, span) = tokens.name("a number, a name or `(`")?;
    let about = |fact| Expr::Fact(subject.unwrap_or(Subject::It), fact);
    let is_free = content_value(names, word).is_none();
    let own = |fact| Expr::Fact(subject.unwrap_or(Subject::Me), fact);
    Ok(match word {
        "is" => {
            let negated = tokens.eat("not");
            let (fact, holds) = argument(tokens, is_operand)?;
            negate(about(fact), negated == holds)
        }
        "dead" => negate(about(Fact::Alive), true),
        "has" => about(Fact::Has(argument(tokens, aura_filter)?)),
        "stacks" => {
            about(Fact::Stacks(argument(tokens, |tokens| tokens.id("aura", &names.auras))?))
        }
        "remaining" => {
            about(Fact::Remaining(argument(tokens, |tokens| tokens.id("aura", &names.auras))?))
        }
        "cooldown" => {
            own(Fact::Cooldown(argument(tokens, |tokens| tokens.id("ability", &names.abilities))?))
        }
        "phase" => {
            let negated = !tokens.eat("==") && tokens.eat("!=");
            negate(
                own(Fact::Phase(argument(tokens, |tokens| tokens.id("phase", &names.phases))?)),
                negated,
            )
        }
        "casting" => {
            let named =
                tokens.next_is("(") || matches!(tokens.peek(), Token::Word(_) | Token::Quoted(_));
            let named = named && !tokens.next_is("and") && !tokens.next_is("or");
            let ability =
                named.then(|| argument(tokens, |tokens| tokens.id("ability", &names.abilities)));
            about(Fact::Casting(ability.transpose()?))
        }
        "group" if is_free => {
            about(Fact::InGroup(argument(tokens, |tokens| tokens.id("group", &names.raid_groups))?))
        }
        "expected_damage" if is_free => about(Fact::ExpectedDamage(argument(tokens, time)?)),
        // Only a number can follow this word in brackets, so it is told apart from a content's value.
        "needs_defence" if tokens.next_is("(") => {
            about(Fact::NeedsDefence(argument(tokens, time)?))
        }
        _ => about(simple_fact(names, word).unwrap_or_else(|| {
            let known = [&*names.resources, &*names.stats, &*names.variables]
                .into_iter()
                .flatten()
                .map(String::as_str);
            tokens.unknown(
                "value called",
                word,
                &span,
                RESERVED.into_iter().chain(UNRESERVED).chain(known),
                Fact::Alive,
            )
        })),
    })
}

/// Looks up a one-word fact: a built-in one, or a value that the content declares.
fn simple_fact(names: &Names, word: &str) -> Option<Fact> {
    let fixed = SIMPLE_FACTS.iter().find(|known| known.0 == word).map(|known| known.1);
    fixed
        .or(content_value(names, word))
        .or(position_fact(word))
        .or((word == "threat_rank").then_some(Fact::ThreatRank))
}

/// Looks up a value that the content declares: a resource or its maximum, a statistic or a variable.
pub(super) fn content_value(names: &Names, word: &str) -> Option<Fact> {
    let most = || names.resources.find(word.strip_prefix("max_")?).map(Fact::MaxResource);
    (names.resources.find(word).map(Fact::Resource))
        .or(names.stats.find(word).filter(|&id| !names.is_maximum(id)).map(Fact::Stat))
        .or(names.variables.find(word).map(Fact::Variable))
        .or_else(most)
}

/// Looks up `behind`, `flank`, `in_front` or `facing`.
fn position_fact(word: &str) -> Option<Fact> {
    Quarter::named(word).map(Fact::Side).or((word == "facing").then_some(Fact::Facing))
}

/// Parses a time, such as `4s`.
fn time(tokens: &mut Tokens) -> Result<Millis, Error> {
    let Token::Number(seconds @ ..=86_400.0, false) = tokens.peek() else {
        return Err(tokens.expected("a time such as 4s"));
    };
    tokens.skip();
    Ok((seconds * 1000.0).round() as Millis)
}

/// Parses a keyword's argument, whose brackets are optional: `has(poison)` or `has poison`.
pub(super) fn argument<'a, T>(
    tokens: &mut Tokens<'a>,
    parse: impl FnOnce(&mut Tokens<'a>) -> Result<T, Error>,
) -> Result<T, Error> {
    let bracketed = tokens.eat("(");
    let value = parse(tokens)?;
    if bracketed { tokens.expect(")").map(|()| value) } else { Ok(value) }
}

/// Parses the word after `is`. Returns a fact and the value that it must have: `dead` is
/// `(Alive, false)`.
fn is_operand(tokens: &mut Tokens) -> Result<(Fact, bool), Error> {
    let (names, (word, span)) = (tokens.names, tokens.name("a role, a rank, a state or a unit")?);
    let found = match word {
        "dead" => return Ok((Fact::Alive, false)),
        "alive" => Some(Fact::Alive),
        _ => None,
    };
    let found = found
        .or(Role::named(word).map(Fact::Role))
        .or(names.kinds.find(word).map(Fact::Kind))
        .or(Rank::named(word).map(Fact::Rank))
        .or(Subject::named(word).map(Fact::Is))
        .or(CONTROL_STATES
            .iter()
            .find(|state| state.0 == word)
            .map(|state| Fact::Controlled(state.1)))
        .or(position_fact(word))
        .or((word == "hero").then_some(Fact::Hero));
    let known = (Role::ALL
        .iter()
        .map(|role| role.name())
        .chain(Rank::ALL.iter().map(|rank| rank.name())))
    .chain(CONTROL_STATES.map(|state| state.0))
    .chain(["alive", "dead", "self", "target", "hero", "behind", "flank", "in_front", "facing"])
    .chain(names.kinds.iter().map(String::as_str));
    Ok((
        found.unwrap_or_else(|| {
            tokens.unknown("role, rank, state or unit", word, &span, known, Fact::Alive)
        }),
        true,
    ))
}

fn aura_filter(tokens: &mut Tokens) -> Result<AuraFilter, Error> {
    let names = tokens.names;
    if tokens.eat("my") {
        return tokens.id("aura", &names.auras).map(AuraFilter::Own);
    }
    let (word, span) = tokens.name("an aura or a type of aura")?;
    let found = names
        .aura_types
        .find(word)
        .map(AuraFilter::Type)
        .or(names.auras.find(word).map(AuraFilter::Aura));
    let known = names.auras.iter().chain(names.aura_types.iter()).map(String::as_str);
    Ok(found.unwrap_or_else(|| {
        tokens.unknown("aura", word, &span, known, AuraFilter::Aura(Default::default()))
    }))
}

fn negate(expr: Expr, negated: bool) -> Expr {
    if negated { Expr::Not(Box::new(expr)) } else { expr }
}
