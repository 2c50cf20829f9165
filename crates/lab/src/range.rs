//! Parses the values given to `--vary`: numbers with units, ranges and lists.

/// Splits text such as `1.5s` or `20%` into its number and its unit, which may be empty.
pub(crate) fn parse_quantity(text: &str) -> Option<(f64, &str)> {
    let text = text.trim();
    let digits = text.trim_end_matches(|c: char| c.is_alphabetic() || c == '%');
    let number = digits
        .trim_end()
        .replace('_', "")
        .parse()
        .ok()
        .filter(|number: &f64| number.abs() <= 1e15)?;
    Some((number, &text[digits.len()..]))
}

/// Formats a number and unit as a setting's value, rounding away floating-point error.
pub(crate) fn format_quantity(number: f64, unit: &str) -> String {
    format!("{}{unit}", (number * 1e9).round() / 1e9 + 0.0)
}

/// Parses several numbers and returns their common unit. A number may omit the unit.
pub(crate) fn parse_same_unit<const N: usize>(
    texts: [&str; N],
) -> Result<([f64; N], &str), String> {
    let (mut numbers, mut common) = ([0.0; N], "");
    for (number, text) in numbers.iter_mut().zip(texts) {
        let (value, unit) = parse_quantity(text).ok_or(format!("`{text}` is no number"))?;
        if !unit.is_empty() && !common.is_empty() && unit != common {
            return Err(format!("a range has one unit, and this has both `{common}` and `{unit}`"));
        }
        (*number, common) = (value, if unit.is_empty() { common } else { unit });
    }
    Ok((numbers, common))
}

/// Expands `FROM..TO:STEP` or `a,b,c` into its values. More than `most` values is an error.
pub(crate) fn values(text: &str, most: usize) -> Result<Vec<String>, String> {
    let too_many = || format!("`{text}` has more than {most} values");
    let Some((from, rest)) =
        text.split_once("..").filter(|(from, _)| parse_quantity(from).is_some())
    else {
        let values = split_list(text);
        return match values.iter().any(String::is_empty) {
            true => Err(format!("`{text}` has an empty value")),
            false => Some(values).filter(|values| values.len() <= most).ok_or_else(too_many),
        };
    };
    let (to, step) =
        rest.split_once(':').ok_or(format!("`{text}` needs a step, as in 10..50:5"))?;
    let ([from, to, step], unit) = parse_same_unit([from, to, step])?;
    if step == 0.0 {
        return Err(format!("`{text}` has a step of 0"));
    }
    let (steps, step) = (((to - from) / step).abs() + 1e-9, step.copysign(to - from));
    if steps >= most as f64 {
        return Err(too_many());
    }
    Ok((0..=steps as usize)
        .map(|index| format_quantity(from + step * index as f64, unit))
        .collect())
}

/// Splits at the commas that are outside brackets and quotes.
fn split_list(text: &str) -> Vec<String> {
    let (mut depth, mut quote) = (0, None);
    let is_separator = |c: char| {
        match (c, quote) {
            (_, Some(open)) => quote = quote.filter(|_| c != open),
            ('"' | '\'', _) => quote = Some(c),
            ('[' | '{' | '(', _) => depth += 1,
            (']' | '}' | ')', _) => depth -= 1,
            _ => {}
        }
        c == ',' && depth == 0 && quote.is_none()
    };
    text.split(is_separator).map(|value| value.trim().into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_and_lists_give_their_values() {
        for (text, want) in [
            ("20_000..30000:5000", "20000 25000 30000"),
            ("0.1..0.3:0.1", "0.1 0.2 0.3"),
            ("1..2s:0.4", "1s 1.4s 1.8s"),
            ("50%..-50%:50%", "50% 0% -50%"),
            ("novice, expert", "novice expert"),
            ("[1,2],'a,b',min(1,2)", "[1,2] 'a,b' min(1,2)"),
            ("1..5:1", "1 2 3 4 5"),
        ] {
            assert_eq!(values(text, 5).unwrap().join(" "), want);
        }
        for (text, cause) in [
            ("1..6:1", "more than 5"),
            ("1..2", "needs a step"),
            ("1..2:0", "step of 0"),
            ("1s..2min:1", "one unit"),
            ("1..x:1", "no number"),
            ("a,,b", "empty"),
        ] {
            assert!(values(text, 5).unwrap_err().contains(cause), "{text}");
        }
    }
}
