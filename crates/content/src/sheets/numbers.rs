//! Reads numbers as spreadsheets show them in any locale, such as `1.234,5`, `1 234.5` and `12,5 %`.

use crate::language;

/// The character between a number's whole part and its fraction.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum DecimalMark {
    Point,
    Comma,
}

/// The characters that divide thousands in some locale, and are a decimal mark in none.
const SPACES: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// A cell that looks like a number.
pub(super) struct Shown<'a> {
    /// Its value if the decimal mark is a point, and if it is a comma.
    readings: [Option<f64>; 2],
    pub(super) unit: &'a str,
}

impl<'a> Shown<'a> {
    /// `None` if the text is something other than digits and separators, with a sign and a unit or without.
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        // Turkish puts the percent sign first.
        let digits = text
            .strip_prefix('%')
            .unwrap_or_else(|| text.trim_end_matches(|c: char| c.is_alphabetic() || c == '%'));
        let unit = if text.starts_with('%') { "%" } else { &text[digits.len()..] };
        let digits = digits.trim().replace('−', "-");
        let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((&digits, "0"));
        let (sign, mantissa) = mantissa.split_at(usize::from(mantissa.starts_with(['+', '-'])));
        let is_part = |c: char| c.is_ascii_digit() || ".,".contains(c) || SPACES.contains(&c);
        let is_number = mantissa.chars().all(is_part)
            && mantissa.contains(|c: char| c.is_ascii_digit())
            && exponent.parse::<i32>().is_ok();
        let read = |(mark, other)| {
            let (whole, fraction) =
                mantissa.trim_start().split_once(mark).unwrap_or((mantissa.trim_start(), ""));
            format!("{sign}0{}.{fraction}e{exponent}", ungrouped(whole, other)?).parse().ok()
        };
        let is_unit = ["", "%", "m"].contains(&unit) || language::time_unit(unit).is_some();
        (is_number && is_unit).then(|| Self { readings: [('.', ','), (',', '.')].map(read), unit })
    }

    /// The decimal mark that this number proves, if it can be read with only one.
    pub(super) fn proves(&self) -> Option<DecimalMark> {
        match self.readings {
            [Some(_), None] => Some(DecimalMark::Point),
            [None, Some(_)] => Some(DecimalMark::Comma),
            _ => None,
        }
    }

    /// The number. `mark` is the sheet's decimal mark if that is known, which only one such as `1,500` needs.
    pub(super) fn value(&self, mark: Option<DecimalMark>) -> Result<f64, String> {
        match (self.readings, mark) {
            ([Some(a), Some(b)], None) if a != b => {
                let (small, large, unit) =
                    (a.abs().min(b.abs()).copysign(a), a.abs().max(b.abs()).copysign(a), self.unit);
                Err(format!(
                    "this could be {large} or {small}; write it as {large}{unit} or as {small:.4}{unit}, or use .xlsx"
                ))
            }
            ([Some(value), None] | [None, Some(value)], _)
            | ([_, Some(value)], Some(DecimalMark::Comma))
            | ([Some(value), _], _) => Ok(value),
            ([None, None], _) => {
                Err("this is no number; the spreadsheet may have turned it into a date".into())
            }
        }
    }
}

/// The digits of a whole number whose thousands may be divided by `separator` or by spaces. The groups
/// before the last may have two digits, as in India.
fn ungrouped(whole: &str, separator: char) -> Option<String> {
    let groups: Vec<_> = whole.split(|c| c == separator || SPACES.contains(&c)).collect();
    let is_grouped = match &groups[..] {
        [first, middle @ .., last] => {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && middle.iter().all(|it| (2..=3).contains(&it.len()))
                && last.len() == 3
        }
        _ => true,
    };
    Some(groups.concat())
        .filter(|digits| is_grouped && digits.bytes().all(|it| it.is_ascii_digit()))
}
