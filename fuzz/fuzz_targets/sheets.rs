//! Fuzzes the spreadsheet readers.
#![no_main]

use std::io::{Cursor, Write};

use holdthreat::Encounter;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const BASE: &str =
    "abilities = { bolt.effects = [{ damage = { min = 1, max = 2 } }], meteor.like = 'bolt' }";
const PARTS: [(&str, &str); 2] = [
    ("xl/workbook.xml", "<workbook><sheets><sheet name='a' id='1'/></sheets></workbook>"),
    (
        "xl/_rels/workbook.xml.rels",
        "<all><it Id='1' Type='worksheet' Target='a'/><it Id='2' Type='styles' Target='a'/><it Id='3' Type='sharedStrings' Target='a'/></all>",
    ),
];

/// A workbook whose sheet, styles and strings are all in `xml`.
fn workbook(xml: &[u8]) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in PARTS.map(|it| (it.0, it.1.as_bytes())).into_iter().chain([("xl/a", xml)])
    {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

// An input that starts with `<` is the XML of a workbook, and any other is a CSV file.
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let read = |path: &str| match path {
        "a.toml" => Ok(format!(
            "include = ['b.toml', 'a.{}']",
            if input.starts_with(b"<") { "xlsx" } else { "csv" }
        )
        .into()),
        "b.toml" => Ok(BASE.into()),
        "a.csv" => Ok(input.into()),
        _ => workbook(input).map_err(|error| error.to_string()),
    };
    match Encounter::from_assets("a.toml", read) {
        Ok(encounter) => encounter.warnings(&[], &[]).iter().for_each(|it| drop(it.to_string())),
        Err(errors) => drop(errors.to_string()),
    }
});
