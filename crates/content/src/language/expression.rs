//! Parses formulas and conditions, by precedence climbing.

use holdthreat_engine::Word;
use holdthreat_engine::defs::{Clause, Expr, Fact, Group, Names, Operator, Side, StatId, Subject};

use super::facts::{self, argument};
use super::tokens::{Token, Tokens};
use crate::errors::Error;
use crate::limits;
use crate::source::Span;

/// The operators, from lowest precedence to highest. `not` binds between `and` and the comparisons.
const PRECEDENCE: [&[Operator]; 5] = {
    use Operator::*;
    [
        &[Or],
        &[And],
        &[Less, AtMost, More, AtLeast, Equal, Unequal],
        &[Add, Subtract],
        &[Multiply, Divide],
    ]
};
/// The index of the comparisons in [`PRECEDENCE`].
const COMPARISON: usize = 2;

/// A parsed expression, and whether it is a bare percentage such as `50%`.
pub(crate) struct Parsed {
    pub(crate) expr: Expr,
    pub(crate) percentage: bool,
}

impl From<Expr> for Parsed {
    fn from(expr: Expr) -> Self {
        Self { expr, percentage: false }
    }
}

/// Parses all of `text` as one expression. `span` is where it was written, for error messages.
pub(crate) fn expression(text: &str, span: &Span, names: &Names) -> Result<Parsed, Vec<Error>> {
    let mut tokens = Tokens::new(text, span, names).map_err(|error| vec![error])?;
    let result = Parser::default().expression(&mut tokens);
    tokens.finish(result)
}

/// The parser's state within one formula or gambit.
#[derive(Default)]
pub(super) struct Parser {
    depth: usize,
    /// Whether this is the filter of a `foes(..)` or an `allies(..)`, which cannot be nested.
    inside_count: bool,
    /// How many `chance` terms there have been. Each is numbered, so that it rolls independently.
    chances: u32,
}

impl Parser {
    pub(super) fn expression(&mut self, tokens: &mut Tokens) -> Result<Parsed, Error> {
        self.nested(tokens, 0)
    }

    /// Parses a condition into the clauses that `and` joins, so that an explanation can name the
    /// one that failed. A condition with a top-level `or` is a single clause.
    pub(super) fn clauses(&mut self, tokens: &mut Tokens) -> Result<Vec<Clause>, Error> {
        let (start, mut clauses) = (tokens.offset(), Vec::new());
        while clauses.is_empty() || tokens.eat("and") {
            let from = tokens.offset();
            let expr = self.nested(tokens, COMPARISON)?.expr;
            clauses.push(Clause { text: tokens.text_since(from).into(), expr });
        }
        if tokens.eat("or") {
            let all = clauses
                .drain(..)
                .map(|clause| clause.expr)
                .reduce(|a, b| binary(Operator::And, a, b));
            let expr = binary(Operator::Or, all.unwrap_or_default(), self.expression(tokens)?.expr);
            clauses.push(Clause { text: tokens.text_since(start).into(), expr });
        }
        Ok(clauses)
    }

    /// Parses at a precedence `level`, one nesting deeper. The limit keeps the stack from
    /// overflowing.
    fn nested(&mut self, tokens: &mut Tokens, level: usize) -> Result<Parsed, Error> {
        if self.depth > limits::NESTING {
            return Err(Error::at(
                &tokens.next_span(),
                format!("this is nested deeper than the limit of {}", limits::NESTING),
            ));
        }
        self.depth += 1;
        let parsed = self.level(tokens, level);
        self.depth -= 1;
        parsed
    }

    fn level(&mut self, tokens: &mut Tokens, level: usize) -> Result<Parsed, Error> {
        let Some(operators) = PRECEDENCE.get(level) else { return self.operand(tokens) };
        if level == COMPARISON && tokens.eat("not") {
            return Ok(Expr::Not(Box::new(self.nested(tokens, level)?.expr)).into());
        }
        let (mut left, mut first) = (self.level(tokens, level + 1)?, true);
        while let Some(&operator) =
            operators.iter().find(|operator| tokens.next_is(operator.name()))
        {
            if level == COMPARISON && !std::mem::take(&mut first) {
                return Err(Error::at(&tokens.next_span(), "comparisons cannot be chained")
                    .with_help("join two with `and`"));
            }
            tokens.skip();
            let (place, right) = (tokens.next_span(), self.level(tokens, level + 1)?);
            // `health < 0.3` compares points, and is almost surely a mistake for `health < 30%`.
            if let (Expr::Fact(_, Fact::Health | Fact::Resource(_)), &Expr::Number(value), false) =
                (&left.expr, &right.expr, right.percentage)
                && level == COMPARISON
                && value > 0.0
                && value < 1.0
            {
                let error = Error::at(&place, "this is less than one point");
                tokens.errors.push(error.with_help(format!(
                    "for a share of the most, write {}%",
                    (value * 1e4).round() / 100.0
                )));
            }
            // Compared with a percentage, health and the like mean a fraction of their maximum.
            let side = |side: Expr, percentage: bool| {
                if percentage && level == COMPARISON { as_share(side) } else { side }
            };
            left = binary(
                operator,
                side(left.expr, right.percentage),
                side(right.expr, left.percentage),
            )
            .into();
        }
        Ok(left)
    }

    fn operand(&mut self, tokens: &mut Tokens) -> Result<Parsed, Error> {
        if let Token::Number(value, percentage) = tokens.peek() {
            tokens.skip();
            return Ok(Parsed { expr: Expr::Number(value), percentage });
        } else if tokens.eat("-") {
            let Parsed { expr, percentage } = self.nested(tokens, PRECEDENCE.len())?;
            return Ok(Parsed {
                expr: binary(Operator::Subtract, Expr::Number(0.0), expr),
                percentage,
            });
        } else if tokens.eat("(") {
            let inner = self.expression(tokens)?;
            return tokens.expect(")").map(|()| inner);
        }
        let Token::Word(word) = tokens.peek() else {
            return facts::fact(tokens, None).map(Parsed::from);
        };
        let names = tokens.names;
        let called = tokens.peek_at(1) == Token::Symbol("(");
        let named = matches!(tokens.peek_at(1), Token::Quoted(_))
            || matches!(tokens.peek_at(1), Token::Word(next) if !["and", "or"].contains(&next));
        let mut keyword = |expr: Expr| {
            tokens.skip();
            expr
        };
        // Words that are not reserved mean the content's own value, if it has one of that name.
        let is_free = facts::content_value(names, word).is_none();
        Ok(Parsed::from(match (word, Subject::named(word).filter(|_| is_free)) {
            ("hits", _) if is_free => keyword(Expr::Hits),
            ("spent", _) if is_free => keyword(Expr::Spent),
            ("distance", _) if called => distance_between(tokens)?,
            ("always", _) => keyword(Expr::Number(1.0)),
            ("time", _) => keyword(Expr::Time),
            ("amount", _) => keyword(Expr::Amount),
            ("stacks", _) if !called && !named => keyword(Expr::Stacks),
            ("chance", _) => self.chance(tokens)?,
            ("min" | "max", _) => {
                self.min_or_max(tokens, if word == "min" { Operator::Min } else { Operator::Max })?
            }
            ("alive" | "dead", _) if called => {
                alive_or_dead(tokens, if word == "alive" { Expr::Alive } else { Expr::Dead })?
            }
            (_, Some(subject)) => {
                tokens.skip();
                if tokens.eat(".") || named {
                    self.fact_or_count(tokens, Some(subject))?
                } else {
                    Expr::Fact(subject, Fact::Alive)
                }
            }
            _ => self.fact_or_count(tokens, None)?,
        }))
    }

    /// Parses a fact, or a count of nearby units such as `foes(8)`.
    fn fact_or_count(
        &mut self,
        tokens: &mut Tokens,
        subject: Option<Subject>,
    ) -> Result<Expr, Error> {
        let Some(&side) = Side::ALL.iter().find(|side| tokens.next_is(side.name())) else {
            return facts::fact(tokens, subject);
        };
        if self.inside_count {
            return Err(Error::at(&tokens.next_span(), "a count cannot be inside another"));
        }
        tokens.skip();
        tokens.expect("(")?;
        let Token::Number(radius @ ..=1000.0, false) = tokens.peek() else {
            return Err(tokens.expected("a radius of up to 1000"));
        };
        tokens.skip();
        self.inside_count = true;
        let filter = tokens.eat(",").then(|| self.expression(tokens)).transpose()?;
        self.inside_count = false;
        tokens.expect(")")?;
        Ok(Expr::Count(
            subject.unwrap_or(Subject::It),
            side,
            radius as f32,
            filter.map(|filter| Box::new(filter.expr)),
        ))
    }

    fn chance(&mut self, tokens: &mut Tokens) -> Result<Expr, Error> {
        tokens.skip();
        self.chances += 1;
        argument(tokens, |tokens| {
            let Token::Number(chance @ ..=1.0, _) = tokens.peek() else {
                return Err(tokens.expected("a chance such as 25%"));
            };
            tokens.skip();
            Ok(Expr::Chance(chance, self.chances))
        })
    }

    fn min_or_max(&mut self, tokens: &mut Tokens, operator: Operator) -> Result<Expr, Error> {
        tokens.skip();
        tokens.expect("(")?;
        let mut expr = self.expression(tokens)?.expr;
        while tokens.eat(",") {
            expr = binary(operator, expr, self.expression(tokens)?.expr);
        }
        tokens.expect(")").map(|()| expr)
    }
}

/// Parses `distance(A, B)`, where `A` is a subject such as `target`, and `B` is another or a place.
fn distance_between(tokens: &mut Tokens) -> Result<Expr, Error> {
    let subject = |tokens: &mut Tokens| {
        let (word, span) = tokens.name("a unit, such as `target`")?;
        let known = Subject::ALL.iter().map(|subject| subject.name());
        Ok(Subject::named(word)
            .unwrap_or_else(|| tokens.unknown("unit called", word, &span, known, Subject::It)))
    };
    tokens.skip();
    argument(tokens, |tokens| {
        let first = subject(tokens)?;
        tokens.expect(",")?;
        let is_unit = matches!(tokens.peek(), Token::Word(word) if Subject::named(word).is_some());
        let places = &tokens.names.places;
        Ok(match is_unit || places.is_empty() {
            true => Expr::Between(first, subject(tokens)?),
            false => Expr::FromPlace(first, tokens.id("place", places)?),
        })
    })
}

/// Parses `alive(X)` or `dead(X)`, where `X` is a kind of unit or a team.
fn alive_or_dead(tokens: &mut Tokens, make: fn(Group) -> Expr) -> Result<Expr, Error> {
    let names = tokens.names;
    tokens.skip();
    let (name, span) = argument(tokens, |tokens| tokens.name("a unit or a team"))?;
    let group = names.kinds.find(name).map(Group::Kind).or(names.teams.find(name).map(Group::Team));
    let known = names.kinds.iter().chain(names.teams.iter()).map(String::as_str);
    Ok(group
        .map_or_else(|| tokens.unknown("unit or team", name, &span, known, Expr::default()), make))
}

/// Converts health, a resource, threat or incoming damage from points to a fraction. Any other
/// expression is returned unchanged.
pub(super) fn as_share(expr: Expr) -> Expr {
    match expr {
        Expr::Fact(subject, Fact::Health) => Expr::Fact(subject, Fact::HealthShare),
        Expr::Fact(subject, Fact::Resource(id)) => Expr::Fact(subject, Fact::ResourceShare(id)),
        Expr::Fact(subject, Fact::Threat) => Expr::Fact(subject, Fact::ThreatShare),
        Expr::Fact(subject, Fact::MissingHealth | Fact::Incoming) => {
            binary(Operator::Divide, expr, Expr::Fact(subject, Fact::Stat(StatId::MAX_HEALTH)))
        }
        other => other,
    }
}

pub(super) fn binary(operator: Operator, left: Expr, right: Expr) -> Expr {
    Expr::Binary(operator, Box::new([left, right]))
}
