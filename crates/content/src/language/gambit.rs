//! Parses one gambit (a line of AI): `who: condition, preference -> action`.

use holdthreat_engine::Word;
use holdthreat_engine::defs::{
    Clause, Definitions, Destination, Expr, Fact, Gambit, GambitAction, GambitTarget, Id, Names,
    Operator, Preference, Quarter, Selector, Subject,
};
use holdthreat_engine::limits::AREA_TARGETS;

use super::expression::{Parser, as_share, binary};
use super::tokens::{Token, Tokens};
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

/// Parses the first half of a gambit alone, with which an effect chooses its recipients.
pub(crate) fn selector(text: &str, span: &Span, names: &Names) -> Result<Selector, Vec<Error>> {
    let mut tokens = Tokens::new(text, span, names).map_err(|error| vec![error])?;
    let result = candidates(&mut tokens).and_then(|(who, condition, preference)| {
        let most = match preference {
            Preference::Triage => {
                return Err(Error::at(span, "only a gambit can choose by triage"));
            }
            Preference::Usual => AREA_TARGETS,
            _ => 1,
        };
        Ok(Selector { who, condition, preference, most, pairs: false })
    });
    tokens.finish(result)
}

/// Parses `who: condition, preference`.
fn candidates(tokens: &mut Tokens) -> Result<(GambitTarget, Vec<Clause>, Preference), Error> {
    let (word, span) = tokens.name("who the line is about")?;
    let known = GambitTarget::ALL.iter().map(|who| who.name());
    let who = GambitTarget::named(word).unwrap_or_else(|| {
        tokens.unknown("kind of candidate called", word, &span, known, GambitTarget::Me)
    });
    let (mut parser, mut condition, mut preferred) = (Parser::default(), Vec::new(), None);
    let is_over = |tokens: &Tokens| tokens.next_is("->") || tokens.peek() == Token::End;
    if !is_over(tokens) {
        tokens.expect(":")?;
    }
    while !is_over(tokens) {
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
    Ok((who, condition, preferred.unwrap_or(Preference::Usual)))
}

fn line(tokens: &mut Tokens, defs: &Definitions) -> Result<Gambit, Error> {
    let (who, condition, preference) = candidates(tokens)?;
    tokens.expect("->")?;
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

/// Parses what follows `->`: `wait`, `attack`, a `move`, or abilities separated by `|`.
fn action(
    tokens: &mut Tokens,
    defs: &Definitions,
    who: GambitTarget,
    triage: bool,
) -> Result<GambitAction, Error> {
    let (names, place) = (&defs.names.abilities, tokens.next_span());
    if !triage && tokens.next_is("move") && matches!(tokens.peek_at(1), Token::Word(_)) {
        tokens.skip();
        return destination(tokens, defs, who).map(GambitAction::Move);
    }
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

/// Parses what follows `move`: `to PLACE`, `near METRES`, `away METRES` or a side such as `behind`.
fn destination(
    tokens: &mut Tokens,
    defs: &Definitions,
    who: GambitTarget,
) -> Result<Destination, Error> {
    if tokens.eat("to") {
        let id = tokens.id("place", &defs.names.places)?;
        return Ok(Destination::Place(defs.places.get(id.index()).copied().unwrap_or_default()));
    }
    let (word, span) = tokens.name("where to move")?;
    let mut metres = || match tokens.peek() {
        Token::Number(metres @ ..=1000.0, false) => {
            tokens.skip();
            Ok(metres as f32)
        }
        _ => Err(tokens.expected("a distance of up to 1000")),
    };
    let destination = match word {
        "near" => Destination::Near(metres()?),
        "away" => Destination::Away(metres()?),
        _ => Quarter::named(word).map(Destination::Side).ok_or_else(|| {
            Error::at(&span, format!("a unit cannot move `{word}`")).with_help("write `move to PLACE`, `move near 3`, `move away 10`, `move behind`, `move flank` or `move in_front`")
        })?,
    };
    match who {
        GambitTarget::Me => Err(Error::at(&span, "this needs someone else to move by")
            .with_help("start the line with `target`, `foe`, `ally` or `tank`")),
        _ => Ok(destination),
    }
}
