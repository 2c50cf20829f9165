//! Reads the cells of an Excel workbook.
//!
//! The `calamine` crate is not used, because it does not tell 10% from 0.1, and to `heal` those differ.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use roxmltree::{Document, Node};
use zip::ZipArchive;

use super::grid::{Sheet, SheetBuilder, Stored};
use crate::limits;
use crate::relative::tidy;

/// What a cell's number format makes of its number.
#[derive(Clone, Copy)]
enum Format {
    Plain,
    Percent,
    /// A percent sign is shown, but the number is not multiplied by 100.
    PercentSign,
    Date,
}

/// The workbook's zip file, and how many more bytes may be unpacked from it.
struct Package<'a>(ZipArchive<Cursor<&'a [u8]>>, usize);

impl Package<'_> {
    /// Parses one XML file of the package, and gives its root to `read`.
    fn part<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(Node) -> Result<T, String>,
    ) -> Result<T, String> {
        let (damaged, mut text) =
            (|cause: String| format!("its part `{name}` is damaged: {cause}"), String::new());
        let file = self.0.by_name(name).map_err(|it| damaged(it.to_string()))?;
        file.take(self.1 as u64 + 1)
            .read_to_string(&mut text)
            .map_err(|it| damaged(it.to_string()))?;
        let too_large =
            || format!("unpacked, it is over the limit of {} bytes", limits::SOURCE_BYTES);
        self.1 = self.1.checked_sub(text.len()).ok_or_else(too_large)?;
        read(Document::parse(&text).map_err(|it| damaged(it.to_string()))?.root_element())
    }
}

pub(super) fn read(name: &str, bytes: &[u8]) -> Result<Vec<Sheet>, String> {
    let archive = ZipArchive::new(Cursor::new(bytes));
    let archive =
        archive.map_err(|_| "it is not an Excel workbook, or is damaged or has a password")?;
    let mut package = Package(archive, limits::SOURCE_BYTES);
    // Each part by its id, with its type and its path.
    let parts: BTreeMap<_, _> = package.part("xl/_rels/workbook.xml.rels", |root| {
        let part = |it: Node| {
            let (kind, target) =
                (it.attribute("Type")?.rsplit('/').next()?, it.attribute("Target")?);
            let path = target.strip_prefix('/').map_or(format!("xl/{target}"), String::from);
            Some((it.attribute("Id")?.to_string(), (kind.to_string(), path)))
        };
        Ok(root.children().filter_map(part).collect())
    })?;
    let path_of = |kind| parts.values().find(|it| it.0 == kind).map(|it| it.1.as_str());
    let strings = path_of("sharedStrings")
        .map(|path| package.part(path, |root| Ok(named(root, "si").map(string).collect())));
    let formats = path_of("styles").map(|path| package.part(path, |root| Ok(formats(root))));
    let (strings, formats): (Vec<_>, _) =
        (strings.transpose()?.unwrap_or_default(), formats.transpose()?.unwrap_or_default());
    let tabs: Vec<_> = package.part("xl/workbook.xml", |root| {
        let tab = |it: Node| {
            let part = parts.get(it.attributes().find(|it| it.name() == "id")?.value())?;
            (part.0 == "worksheet").then_some((it.attribute("name")?.to_string(), &part.1))
        };
        Ok(named(root, "sheets").flat_map(|it| it.children()).filter_map(tab).collect())
    })?;
    let sheet = |(tab, path): (String, &String)| {
        package.part(path, |root| {
            Ok(cells(root, &strings, &formats)?.finish(format!("{name}, sheet {tab}"), false))
        })
    };
    tabs.into_iter().map(sheet).collect()
}

fn named<'a, 'i>(parent: Node<'a, 'i>, name: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    parent.children().filter(move |it| it.tag_name().name() == name)
}

/// The text of a string, which may be in several runs of formatting. Its phonetic guide is left out.
fn string(node: Node) -> String {
    [node]
        .into_iter()
        .chain(named(node, "r"))
        .flat_map(|it| named(it, "t"))
        .filter_map(|it| it.text())
        .collect()
}

/// The format of each of the workbook's cell styles.
fn formats(styles: Node) -> Vec<Format> {
    let id = |it: Node| it.attribute("numFmtId")?.parse::<u32>().ok();
    let custom = named(styles, "numFmts").flat_map(|it| it.children());
    let custom: BTreeMap<_, _> =
        custom.filter_map(|it| Some((id(it)?, format_of(it.attribute("formatCode")?)))).collect();
    let format = |id| match (custom.get(&id), id) {
        (Some(&format), _) => format,
        (_, 9 | 10 | 67 | 68) => Format::Percent,
        (_, 14..=22 | 27..=36 | 45..=47 | 50..=58 | 71..=81) => Format::Date,
        _ => Format::Plain,
    };
    named(styles, "cellXfs")
        .flat_map(|it| named(it, "xf"))
        .map(|it| format(id(it).unwrap_or(0)))
        .collect()
}

/// The format that a code such as `0.0%` or `d-mmm` gives. Its literal text and colours do not count.
fn format_of(code: &str) -> Format {
    let (mut chars, mut format) =
        (code.chars(), if code.contains('%') { Format::PercentSign } else { Format::Plain });
    while let Some(c) = chars.next() {
        match c.to_ascii_lowercase() {
            '"' => _ = chars.find(|&it| it == '"'),
            '[' => _ = chars.find(|&it| it == ']'),
            '\\' | '_' | '*' => _ = chars.next(),
            '%' => format = Format::Percent,
            'd' | 'm' | 'y' | 'h' | 's' => return Format::Date,
            _ => {}
        }
    }
    format
}

fn cells(worksheet: Node, strings: &[String], formats: &[Format]) -> Result<SheetBuilder, String> {
    let merges = named(worksheet, "mergeCells").flat_map(|it| it.children());
    let merged: std::collections::BTreeSet<_> =
        merges.filter_map(|it| it.attribute("ref")?.split(':').next()).collect();
    let (mut sheet, mut row) = (SheetBuilder::default(), 0usize);
    for line in named(worksheet, "sheetData").flat_map(|it| named(it, "row")) {
        // Rows and columns count from 1 here, and one with no number follows the one before.
        row = line.attribute("r").and_then(|it| it.parse().ok()).unwrap_or(row.saturating_add(1));
        let mut column = 0;
        for cell in named(line, "c") {
            let letters = |it: &str| {
                it.bytes()
                    .take(3)
                    .take_while(u8::is_ascii_uppercase)
                    .fold(0, |sum, it| sum * 26 + usize::from(it - b'A') + 1)
            };
            column = cell.attribute("r").map_or(column + 1, letters);
            let (text, mut stored) = value(cell, strings, formats);
            if cell.attribute("r").is_some_and(|it| merged.contains(it)) && !text.starts_with('#') {
                stored =
                    Stored::Unusable("a merged cell has a value only in its corner; unmerge it");
            }
            sheet.add(row.saturating_sub(1), column.saturating_sub(1), &text, stored)?;
        }
    }
    Ok(sheet)
}

fn value(cell: Node, strings: &[String], formats: &[Format]) -> (String, Stored) {
    let result = named(cell, "v").next().map(|it| it.text().unwrap_or_default());
    let (kind, text) = (cell.attribute("t").unwrap_or("n"), result.unwrap_or_default());
    let unusable = |why| (if text.is_empty() { "?" } else { text }.into(), Stored::Unusable(why));
    let format = cell.attribute("s").and_then(|it| formats.get(it.parse::<usize>().ok()?));
    match (kind, text.parse::<f64>(), format) {
        _ if text.is_empty()
            && (kind != "str" || result.is_none())
            && named(cell, "f").next().is_some() =>
        {
            unusable(
                "this formula has no stored result; open the file in a spreadsheet program, and save it",
            )
        }
        ("s", ..) => match text.parse().ok().and_then(|index: usize| strings.get(index)) {
            Some(text) => (text.clone(), Stored::Text),
            None => unusable("this cell is damaged"),
        },
        ("inlineStr", ..) => (named(cell, "is").map(string).collect(), Stored::Text),
        ("b", ..) => ((text == "1" || text == "true").to_string(), Stored::Text),
        ("e", ..) => (text.into(), Stored::FORMULA_ERROR),
        ("d", ..) | ("n", Ok(_), Some(Format::Date)) => {
            unusable("the spreadsheet has turned this cell into a date or a time of day")
        }
        ("n", Ok(_), Some(Format::PercentSign)) => unusable(
            "this cell shows a percent sign but is no percentage; give it the percent format",
        ),
        ("n", Ok(number), Some(Format::Percent)) => {
            (format!("{}%", tidy(number * 100.0)), Stored::Number)
        }
        ("n", Ok(number), _) => (tidy(number).to_string(), Stored::Number),
        _ => (text.into(), Stored::Text),
    }
}
