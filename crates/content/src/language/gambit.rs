//! Parses one gambit (a line of AI): `who: condition, preference -> action`.

use holdthreat_engine::Word;
use holdthreat_engine::defs::{
    Definitions, Expr, Fact, Gambit, GambitAction, GambitTarget, Operator, Preference, Subject,
};

use super::expression::{Parser, as_share, binary};
use super::tokens::Tokens;
use crate::errors::Error;
use crate::limits;
use crate::source::Span;

/// Parses the gambit `text`. `span` is where it was written, for error messages.
pub(crate) fn gambit(text: &str, span: &Span, defs: &Definitions) -> Result<Gambit, Vec<Error>> {
    let mut tokens = Tokens::new(text, span, &defs.names).map_err(|error| vec![error])?;
    let result = line(&mut tokens, defs).map_err(|error| match error.help() {
        Some(_) => error,
        None => error.with_help(
            "a gambit reads `who: condition -> ability`, such as `ally: health < 50% -> heal`",
        ),
    });
    tokens.finish(result).map(|gambit| Gambit { text: text.trim().into(), ..gambit })
}

fn line(tokens: &mut Tokens, defs: &Definitions) -> Result<Gambit, Error> {
    let (word, span) = tokens.name("who the line is about")?;
    let known = GambitTarget::ALL.iter().map(|who| who.name());
    let who = GambitTarget::named(word).unwrap_or_else(|| {
        tokens.unknown("kind of candidate called", word, &span, known, GambitTarget::Me)
    });
    let (mut parser, mut condition, mut preferred) = (Parser::default(), Vec::new(), None);
    if !tokens.next_is("->") {
        tokens.expect(":")?;
    }
    while !tokens.next_is("->") {
        let place = tokens.next_span();
        match preference(tokens, &mut parser)? {
            Some(_) if preferred.is_some() => {
                return Err(Error::at(&place, "a line can prefer by one thing only"));
            }
            Some(preference) => preferred = Some(preference),
            None => condition.extend(parser.clauses(tokens)?),
        }
        if !tokens.eat(",") {
            break;
        }
    }
    tokens.expect("->")?;
    let preference = preferred.unwrap_or(Preference::Usual);
    let action = action(tokens, defs, who, matches!(preference, Preference::Triage))?;
    let rolls = condition.iter().any(|clause| clause.expr.has_chance())
        || matches!(preference, Preference::Random)
        || matches!(&preference, Preference::Highest(value) if value.has_chance());
    Ok(Gambit { text: String::new(), who, condition, preference, action, rolls })
}

/// Parses a preference such as `nearest` or `lowest health`. `None` if a condition comes next.
fn preference(tokens: &mut Tokens, parser: &mut Parser) -> Result<Option<Preference>, Error> {
    let least = |value| Preference::Highest(binary(Operator::Subtract, Expr::Number(0.0), value));
    let distance = Expr::Fact(Subject::It, Fact::Distance);
    // Health and resources are compared as fractions, because units have different maximums.
    let mut measure = |tokens: &mut Tokens| {
        parser.expression(tokens).map(|parsed| match parsed.expr {
            pool @ Expr::Fact(_, Fact::Health | Fact::Resource(_)) => as_share(pool),
            other => other,
        })
    };
    Ok(Some(match () {
        () if tokens.eat("best") => tokens.expect("triage").map(|()| Preference::Triage)?,
        () if tokens.eat("random") => Preference::Random,
        () if tokens.eat("nearest") => least(distance),
        () if tokens.eat("farthest") => Preference::Highest(distance),
        () if tokens.eat("lowest") => least(measure(tokens)?),
        () if tokens.eat("highest") => Preference::Highest(measure(tokens)?),
        () => return Ok(None),
    }))
}

/// Parses what follows `->`: `wait`, `attack`, or abilities separated by `|`.
fn action(
    tokens: &mut Tokens,
    defs: &Definitions,
    who: GambitTarget,
    triage: bool,
) -> Result<GambitAction, Error> {
    let (names, place) = (&defs.names.abilities, tokens.next_span());
    // An ability that is named `wait` or `attack` takes priority over the keyword.
    let mut keyword = |word| !triage && names.find(word).is_none() && tokens.eat(word);
    if keyword("wait") {
        return Ok(GambitAction::Wait);
    } else if keyword("attack") {
        let error = || Error::at(&place, "only a `foe` or the `target` can be attacked");
        return if matches!(who, GambitTarget::Foe | GambitTarget::Target) {
            Ok(GambitAction::Attack)
        } else {
            Err(error())
        };
    }
    let mut abilities = Vec::new();
    while abilities.is_empty() || tokens.eat("|") {
        let (place, errors_before) = (tokens.next_span(), tokens.errors.len());
        let id = tokens.id("ability", names)?;
        if abilities.len() == limits::CHOICES {
            return Err(Error::at(
                &place,
                format!("a line can name at most {} abilities", limits::CHOICES),
            ));
        }
        // An unknown name gives a placeholder id, which must not be looked up.
        let ability =
            Some(id).filter(|_| tokens.errors.len() == errors_before).map(|id| &defs.abilities[id]);
        if triage
            && ability.is_some_and(|ability| {
                ability.profile.heal.is_none() && !defs.effects[ability.effects].is_empty()
            })
        {
            tokens.errors.push(Error::at(
                &place,
                "triage can choose only between abilities with a `heal` effect",
            ));
        }
        abilities.push(id);
    }
    Ok(GambitAction::Cast(abilities))
}
