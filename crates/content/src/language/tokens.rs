//! The lexer: splits a formula or gambit into tokens, and gives the parser a cursor over them.

use std::ops::Range;

use holdthreat_engine::defs::{Id, NameList, Names};

use crate::errors::Error;
use crate::limits;
use crate::source::Span;

/// Each accepted spelling of a symbol, with its standard form. Longer spellings come first, so that
/// `<=` is not read as `<`.
const SYMBOLS: [(&str, &str); 23] = [
    ("->", "->"),
    ("→", "->"),
    ("<=", "<="),
    ("≤", "<="),
    (">=", ">="),
    ("≥", ">="),
    ("==", "=="),
    ("!=", "!="),
    ("≠", "!="),
    ("=", "=="),
    ("<", "<"),
    (">", ">"),
    ("+", "+"),
    ("-", "-"),
    ("*", "*"),
    ("×", "*"),
    ("/", "/"),
    ("(", "("),
    (")", ")"),
    (",", ","),
    (":", ":"),
    (".", "."),
    ("|", "|"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// A number, and whether it was written as a percentage. Times are converted to seconds, and
    /// percentages to fractions.
    Number(f64, bool),
    Word(&'a str),
    /// A name in quotes, which is never a keyword.
    Quoted(&'a str),
    Symbol(&'static str),
    End,
}

/// The milliseconds in a unit of time.
pub(crate) fn time_unit(unit: &str) -> Option<f64> {
    match unit.to_ascii_lowercase().as_str() {
        "ms" => Some(1.0),
        "s" | "sec" => Some(1000.0),
        "min" => Some(60_000.0),
        "h" => Some(3_600_000.0),
        _ => None,
    }
}

/// Quotes a name, if it needs quotes to be read back as one name in a gambit.
pub(crate) fn quoted(name: &str) -> String {
    let plain = name.chars().all(is_word_char) && !name.starts_with(|c: char| c.is_ascii_digit());
    let quote = if plain {
        ""
    } else if name.contains('\'') {
        "\""
    } else {
        "'"
    };
    format!("{quote}{name}{quote}")
}

fn is_word_char(c: char) -> bool {
    c == '_' || !(c.is_whitespace() || c.is_ascii_punctuation() || "→≤≥≠×".contains(c))
}

/// A cursor over the tokens of one formula or gambit.
pub(super) struct Tokens<'a> {
    text: &'a str,
    span: &'a Span,
    pub(super) names: &'a Names,
    tokens: Vec<(Token<'a>, Range<usize>)>,
    next: usize,
    /// Errors that do not stop the parse, such as unknown names.
    pub(super) errors: Vec<Error>,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str, span: &'a Span, names: &'a Names) -> Result<Self, Error> {
        if text.chars().count() > limits::TEXT {
            return Err(Error::at(
                span,
                format!("this is over the limit of {} characters", limits::TEXT),
            ));
        }
        let mut this = Self { text, span, names, tokens: Vec::new(), next: 0, errors: Vec::new() };
        let mut start = 0;
        while let Some(gap) = text[start..].find(|c: char| !c.is_whitespace()) {
            start += gap;
            let (token, length) = this.scan(start)?;
            this.tokens.push((token, start..start + length));
            start += length;
        }
        this.tokens.push((Token::End, text.len()..text.len()));
        Ok(this)
    }

    /// Reads the token at byte `start`, and returns it with its length in bytes.
    fn scan(&self, start: usize) -> Result<(Token<'a>, usize), Error> {
        let rest = &self.text[start..];
        let run = |text: &str, of: fn(char) -> bool| text.find(|c| !of(c)).unwrap_or(text.len());
        let error = |length, message: &str| {
            Error::at(&self.span.inside(self.text, start..start + length), message)
        };
        if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
            let digits = run(rest, |c| c.is_ascii_digit() || c == '.');
            let value: f64 =
                rest[..digits].parse().map_err(|_| error(digits, "this is not a number"))?;
            let after = rest[digits..].trim_start();
            let unit =
                if after.starts_with('%') { "%" } else { &after[..run(after, is_word_char)] };
            let length = rest.len() - after.len() + unit.len();
            return match (unit, time_unit(unit)) {
                _ if value > 1e15 => Err(error(digits, "this number is too large")),
                ("%", _) => Ok((Token::Number(value / 100.0, true), length)),
                ("m", _) => Ok((Token::Number(value, false), length)),
                (_, Some(millis)) => Ok((Token::Number(value * millis / 1000.0, false), length)),
                // A word after a space, as in `5 and`, is the next token and not a unit.
                _ if length > digits + unit.len() || unit.is_empty() => {
                    Ok((Token::Number(value, false), digits))
                }
                _ => {
                    Err(error(length, "unknown unit")
                        .with_help("expected one of: %, s, ms, min, m"))
                }
            };
        }
        if let Some(inner) = rest.strip_prefix(['\'', '"']) {
            let (name, _) = inner
                .split_once(&rest[..1])
                .ok_or_else(|| error(1, "this quote is never closed"))?;
            return Ok((Token::Quoted(name), name.len() + 2));
        }
        if let Some(&(spelling, symbol)) = SYMBOLS.iter().find(|symbol| rest.starts_with(symbol.0))
        {
            return Ok((Token::Symbol(symbol), spelling.len()));
        }
        // A hyphen is a minus, unless it is part of a name that exists.
        let joined = rest[..run(rest, |c| is_word_char(c) || c == '-')].trim_end_matches('-');
        let length = if joined.contains('-') && self.is_name(joined) {
            joined.len()
        } else {
            run(rest, is_word_char)
        };
        match length {
            0 => Err(error(1, "this character means nothing here")
                .with_help("conditions join with `and`, `or` and `not`")),
            _ => Ok((Token::Word(&rest[..length]), length)),
        }
    }

    fn is_name(&self, word: &str) -> bool {
        self.names.lists().iter().any(|list| list.iter().any(|name| name == word))
    }

    pub(super) fn peek(&self) -> Token<'a> {
        self.peek_at(0)
    }

    pub(super) fn peek_at(&self, ahead: usize) -> Token<'a> {
        self.tokens.get(self.next + ahead).map_or(Token::End, |token| token.0)
    }

    /// Where in the line the next token starts.
    pub(super) fn offset(&self) -> usize {
        self.tokens[self.next].1.start
    }

    /// The text from `offset` up to the next token.
    pub(super) fn text_since(&self, offset: usize) -> &'a str {
        self.text[offset..self.offset()].trim_end()
    }

    pub(super) fn skip(&mut self) {
        self.next = (self.next + 1).min(self.tokens.len() - 1);
    }

    /// Whether this symbol or keyword is next.
    pub(super) fn next_is(&self, spelling: &str) -> bool {
        matches!(self.peek(), Token::Symbol(next) | Token::Word(next) if next == spelling)
    }

    /// Consumes this symbol or keyword if it is next, and returns whether it was.
    pub(super) fn eat(&mut self, spelling: &str) -> bool {
        let seen = self.next_is(spelling);
        if seen {
            self.skip();
        }
        seen
    }

    pub(super) fn expect(&mut self, spelling: &str) -> Result<(), Error> {
        if self.eat(spelling) { Ok(()) } else { Err(self.expected(&format!("`{spelling}`"))) }
    }

    /// Consumes the next token, which must be a name. `what` describes it for the error message.
    pub(super) fn name(&mut self, what: &str) -> Result<(&'a str, Span), Error> {
        let (Token::Word(name) | Token::Quoted(name)) = self.peek() else {
            return Err(self.expected(what));
        };
        let span = self.next_span();
        self.skip();
        Ok((name, span))
    }

    /// Consumes a name and returns its id in `list`. An unknown name is reported and gives the
    /// default id, so that parsing can continue.
    pub(super) fn id<I: Id + Default>(
        &mut self,
        noun: &str,
        list: &NameList<I>,
    ) -> Result<I, Error> {
        let (name, span) = self.name(&format!("the name of the {noun}"))?;
        Ok(list.find(name).unwrap_or_else(|| {
            self.unknown(noun, name, &span, list.iter().map(String::as_str), I::default())
        }))
    }

    /// Reports an unknown name, and returns `placeholder` so that parsing can continue.
    pub(super) fn unknown<'k, T>(
        &mut self,
        noun: &str,
        name: &str,
        span: &Span,
        known: impl IntoIterator<Item = &'k str>,
        placeholder: T,
    ) -> T {
        self.errors
            .push(Error::at(span, format!("there is no {noun} `{name}`")).suggesting(name, known));
        placeholder
    }

    pub(super) fn next_span(&self) -> Span {
        self.span.inside(self.text, self.tokens[self.next].1.clone())
    }

    pub(super) fn expected(&self, what: &str) -> Error {
        let found = match self.peek() {
            Token::End => "the line ends".into(),
            _ => format!("found `{}`", &self.text[self.tokens[self.next].1.clone()]),
        };
        Error::at(&self.next_span(), format!("expected {what}, but {found}"))
    }

    /// Ends the parse. Returns `result`'s value only if there were no errors and no tokens are
    /// left.
    pub(super) fn finish<T>(mut self, result: Result<T, Error>) -> Result<T, Vec<Error>> {
        match result.and_then(|value| {
            if self.peek() == Token::End { Ok(value) } else { Err(self.expected("the end")) }
        }) {
            Ok(value) if self.errors.is_empty() => return Ok(value),
            Ok(_) => {}
            Err(error) => self.errors.push(error),
        }
        Err(self.errors)
    }
}
