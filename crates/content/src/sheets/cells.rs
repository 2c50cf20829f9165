//! Turns the text of one cell into a value of the type that its key takes.

use super::numbers::{DecimalMark, Shown};
use crate::key_types::KeyType;
use crate::source::Span;
use crate::tree::{Node, Value};

/// How spreadsheet programs write true and false in the languages that they are most used in.
const FLAGS: [(&str, &str); 17] = [
    ("true", "false"),
    ("wahr", "falsch"),
    ("vrai", "faux"),
    ("verdadero", "falso"),
    ("verdadeiro", "falso"),
    ("vero", "falso"),
    ("waar", "onwaar"),
    ("prawda", "fałsz"),
    ("pravda", "nepravda"),
    ("sant", "falskt"),
    ("sand", "falsk"),
    ("sann", "usann"),
    ("tosi", "epätosi"),
    ("igaz", "hamis"),
    ("doğru", "yanliş"),
    ("истина", "ложь"),
    ("істина", "хибність"),
];

/// Puts an apostrophe before text that a spreadsheet would run as a formula (CSV injection).
pub fn escape_formula(text: &str) -> String {
    if is_formula(text) { format!("'{text}") } else { text.into() }
}

fn is_formula(text: &str) -> bool {
    let starts_like_one =
        text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
            || text.starts_with(['\t', '\r']);
    starts_like_one && !text.parse::<f64>().is_ok_and(f64::is_finite)
}

/// The cell without the apostrophe that [`escape_formula`] adds.
fn unescaped(cell: &Span) -> Span {
    let is_escaped = cell.text().strip_prefix('\'').is_some_and(is_formula);
    cell.part(usize::from(is_escaped)..cell.range.len())
}

/// The cell as text. One in double quotes is a TOML string.
pub(super) fn text(cell: &Span) -> String {
    let cell = unescaped(cell);
    let quoted = cell.text().starts_with('"').then(|| Node::parse_or_text(&cell));
    quoted.as_ref().and_then(Node::text).unwrap_or(cell.text()).into()
}

/// The cell as a value for a key of this type. `mark` is the sheet's decimal mark, if that is known.
pub(super) fn value(
    cell: &Span,
    key_type: &KeyType,
    mark: Option<DecimalMark>,
) -> Result<Node, String> {
    let span = unescaped(cell);
    let (written, lower) = (span.text(), span.text().to_lowercase());
    let flag = FLAGS.iter().find_map(|it| [it.1, it.0].iter().position(|word| *word == lower));
    let value = match (Shown::parse(written).filter(|_| key_type.takes_number()), flag) {
        (Some(number), _) if number.unit.is_empty() => Value::Number(number.value(mark)?),
        (Some(number), _) => Value::Text(format!("{}{}", number.value(mark)?, number.unit)),
        (_, Some(flag)) if key_type.takes_flag() => Value::Flag(flag == 1),
        _ if key_type.takes_number() && looks_like_arithmetic(written) => {
            return Err("this looks like a date, a range or an accountant's negative number; a range has columns \
                        for `.min` and `.max`, and a formula has spaces around its signs".into());
        }
        _ if key_type.takes_formula()
            && !written.starts_with('"')
            && has_local_number(written, mark) =>
        {
            return Err("in a formula or a table, write 1.5 with a point, 1250 with no separator, and a space after each comma".into());
        }
        _ if written.starts_with(['[', '{'])
            && (key_type.takes_list() || key_type.takes_table()) =>
        {
            let node = Node::parse_or_text(&span);
            let help =
                "this is not a valid list or table; write it as in TOML, such as [\"a\", \"b\"]";
            return if node.text().is_some() { Err(help.into()) } else { Ok(node) };
        }
        _ => Value::Text(text(cell)),
    };
    Ok(Node { value, span })
}

/// Whether text such as `5/1/2026`, `100-140` or `(5)` would pass for a formula, and most likely is none.
fn looks_like_arithmetic(text: &str) -> bool {
    let is_bracketed =
        text.strip_prefix('(').and_then(|it| it.strip_suffix(')')).and_then(Shown::parse).is_some();
    let parts: Vec<_> = text.split(['-', '/']).collect();
    is_bracketed
        || (parts.len() > 1
            && parts.iter().all(|it| it.trim() == *it && Shown::parse(it).is_some()))
}

/// Whether a formula has a number that may be written for a locale: `1,5`, or `1.250` where the decimal mark is a comma.
fn has_local_number(formula: &str, mark: Option<DecimalMark>) -> bool {
    formula.split(|c: char| !c.is_ascii_digit() && !".,".contains(c)).any(|number| {
        let is_ambiguous = || Shown::parse(number).is_some_and(|it| it.value(None).is_err());
        number.trim_matches(',').contains(',')
            || (mark == Some(DecimalMark::Comma) && is_ambiguous())
    })
}
