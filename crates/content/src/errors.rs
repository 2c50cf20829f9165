//! Content errors: collecting them, suggesting fixes, and rendering them with the source text.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::limits;
use crate::source::{Span, column_letters};

/// One error in some content, with its place in the source and a suggested fix where known.
#[derive(Clone, Debug)]
pub struct Error {
    message: String,
    span: Option<Span>,
    help: Option<String>,
}

impl Error {
    pub(crate) fn at(span: &Span, message: impl Into<String>) -> Self {
        let cell = span
            .sheet_column()
            .map(|it| format!("row {}, column {}: ", span.line(), column_letters(it)));
        Self { span: Some(span.clone()), ..Self::new(cell.unwrap_or_default() + &message.into()) }
    }

    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), span: None, help: None }
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Adds "did you mean" help with the name in `known` that is closest to `given`. If none is
    /// close, the help lists them all, unless there are too many.
    pub(crate) fn suggesting<'a>(
        self,
        given: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        /// Among more names than this, only those that start or end most like `given` are compared with it.
        const MOST_COMPARED: usize = 2000;
        let mut known: Vec<&str> = known.into_iter().collect();
        if known.len() > MOST_COMPARED {
            let same = |pair: &(u8, u8)| pair.0 == pair.1;
            let shared = |name: &&str| {
                let from_the_end = name.bytes().rev().zip(given.bytes().rev());
                name.bytes().zip(given.bytes()).take_while(same).count()
                    + from_the_end.take_while(same).count()
            };
            known.sort_by_cached_key(|name| std::cmp::Reverse(shared(name)));
            known.truncate(MOST_COMPARED);
        }
        let normalise = |name: &str| {
            name.chars()
                .take(limits::NAME)
                .collect::<String>()
                .to_lowercase()
                .replace(['-', ' '], "_")
        };
        let given = normalise(given);
        let similarity = |name: &str| {
            let name = normalise(name);
            let part = given.len().min(name.len()) >= 3
                && (name.contains(&given) || given.contains(&name));
            strsim::normalized_damerau_levenshtein(&given, &name).max(if part { 0.6 } else { 0.0 })
        };
        // Reversed, because `max_by` returns the last of equals and the first name should win.
        let best = known
            .iter()
            .rev()
            .map(|name| (similarity(name), name))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        match best {
            Some((similarity, name)) if similarity >= 0.5 => {
                self.with_help(format!("did you mean `{name}`?"))
            }
            Some(_) if known.len() <= 40 => {
                self.with_help(format!("expected one of: {}", known.join(", ")))
            }
            _ => self,
        }
    }

    /// Whether the help is a "did you mean" suggestion.
    pub(crate) fn has_guess(&self) -> bool {
        self.help.as_ref().is_some_and(|help| help.ends_with('?'))
    }

    /// The description of what is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// A suggested fix, if there is one.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The file's name and the line number, counting from 1.
    pub fn place(&self) -> Option<(&str, usize)> {
        self.span.as_ref().map(|span| (span.source.name.as_str(), span.line()))
    }

    /// The column of the text that is wrong, in characters from 1, or in a spreadsheet in cells.
    pub fn column(&self) -> Option<usize> {
        let (span, at) = self.span.as_ref().map(|span| (span, span.range.start))?;
        let characters = || span.source.text[..at].chars().rev().take_while(|&c| c != '\n').count();
        Some(1 + span.sheet_column().unwrap_or_else(characters))
    }

    /// The text that is wrong.
    pub fn text(&self) -> Option<&str> {
        self.span.as_ref().map(Span::text)
    }

    fn position(&self) -> Option<(&str, usize)> {
        self.span.as_ref().map(|span| (span.source.name.as_str(), span.range.start))
    }

    fn render(&self, level: Level, renderer: &Renderer) -> String {
        let snippet = self.span.as_ref().map(|span| {
            // A table is shown by its first line, not by its whole body.
            let end = span.range.start + span.text().find('\n').unwrap_or(span.range.len());
            let underline = AnnotationKind::Primary.span(span.range.start..end);
            Snippet::source(&span.source.text).path(&span.source.name).annotation(underline)
        });
        let help = self.help.as_ref().map(|help| Level::HELP.message(printable(help)));
        renderer.render(&[Group::with_title(level.primary_title(printable(&self.message)))
            .elements(snippet)
            .elements(help)])
    }
}

/// Something in valid content that does nothing, or is most likely a mistake. It has a message and a
/// place as an [`Error`] does, and `Display` shows it with the source text underlined.
#[derive(Clone, Debug)]
pub struct Warning(Error);

impl Warning {
    /// The description of what is likely wrong.
    pub fn message(&self) -> &str {
        self.0.message()
    }

    /// A suggested fix, if there is one.
    pub fn help(&self) -> Option<&str> {
        self.0.help()
    }

    /// The file's name and the line number, counting from 1.
    pub fn place(&self) -> Option<(&str, usize)> {
        self.0.place()
    }

    /// The column of the text that is meant, as for an [error](Error::column).
    pub fn column(&self) -> Option<usize> {
        self.0.column()
    }

    /// The text that is meant.
    pub fn text(&self) -> Option<&str> {
        self.0.text()
    }

    /// The same message and place, for code that reports both alike.
    #[doc(hidden)]
    pub fn as_error(&self) -> &Error {
        &self.0
    }

    /// The text that `Display` gives, with colours for a terminal.
    pub fn styled(&self) -> String {
        self.0.render(Level::WARNING, &Renderer::styled())
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.render(Level::WARNING, &Renderer::plain()))
    }
}

/// Replaces control and direction characters, so that text from a file cannot command a terminal.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if is_unprintable(c) { char::REPLACEMENT_CHARACTER } else { c }).collect()
}

/// Whether a character is a control character, or changes the direction of the text around it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether two names differ only in case, or by one letter. Names in a series, such as `level2`, are no typos.
pub(crate) fn is_typo(a: &str, b: &str) -> bool {
    // An accent can be stored apart from its letter, and the name then looks the same.
    let is_accent = |c| ('\u{300}'..='\u{36f}').contains(&c);
    let [a, b] = [a, b].map(|name| name.trim().to_lowercase().replace(is_accent, ""));
    let is_series = [&a, &b].iter().any(|name| name.ends_with(|c: char| c.is_ascii_digit()));
    let is_near = a.len().abs_diff(b.len()) <= 1 && a.len() <= limits::NAME;
    a == b || (!is_series && is_near && strsim::osa_distance(&a, &b) == 1)
}

/// All the errors in some content. `Display` shows each with the source text underlined.
#[derive(Clone, Default)]
pub struct Errors(Vec<Error>);

impl Errors {
    /// The errors, sorted by file and line.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Error> {
        self.0.iter()
    }

    /// The text that `Display` gives, with colours for a terminal.
    pub fn styled(&self) -> String {
        self.render(&Renderer::styled())
    }

    /// Adds an error in sorted order, up to the limit. Duplicates are dropped, because a mistake in
    /// a template is found again for each unit that uses it.
    pub(crate) fn push(&mut self, error: Error) {
        if !self.is_full()
            && !self
                .0
                .iter()
                .any(|known| known.position() == error.position() && known.message == error.message)
        {
            let place = self.0.partition_point(|known| known.position() <= error.position());
            self.0.insert(place, error);
        }
    }

    /// Adds more errors.
    pub fn extend(&mut self, others: Self) {
        others.0.into_iter().for_each(|error| self.push(error));
    }

    pub(crate) fn into_warnings(self) -> Vec<Warning> {
        self.0.into_iter().map(Warning).collect()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.0.len() >= limits::ERRORS
    }

    /// Returns `Ok(value)` if there are no errors, and otherwise the errors.
    pub(crate) fn or<T>(self, value: T) -> Result<T, Self> {
        if self.0.is_empty() { Ok(value) } else { Err(self) }
    }

    /// Returns `result`'s value if neither it nor `self` has errors, and otherwise the errors of
    /// both.
    pub(crate) fn combine<T>(mut self, result: Result<T, Self>) -> Result<T, Self> {
        match result {
            Ok(value) => self.or(value),
            Err(more) => {
                self.extend(more);
                Err(self)
            }
        }
    }

    fn render(&self, renderer: &Renderer) -> String {
        let mut parts: Vec<_> =
            self.0.iter().map(|error| error.render(Level::ERROR, renderer)).collect();
        match self.0.len() {
            _ if self.is_full() => parts.push(format!("stopped after {} errors", limits::ERRORS)),
            count @ 2.. => parts.push(format!("{count} errors")),
            _ => {}
        }
        parts.join("\n\n")
    }
}

impl From<Error> for Errors {
    fn from(error: Error) -> Self {
        Self(vec![error])
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

impl std::error::Error for Errors {}

/// Prints the same text as `Display`, because `unwrap` and `main` show errors through `Debug`.
impl fmt::Debug for Errors {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}
