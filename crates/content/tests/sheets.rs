//! Spreadsheets as content: every way of saving one reads the same, or is refused by its cell.

use std::io::Write;

use holdthreat_content::{Encounter, Errors, changes, value_of};
use rust_xlsxwriter::{Format, Formula, Workbook, Worksheet};

const BASE: &str = r#"
    abilities.bolt = { cast = "1s", effects = [{ damage = { min = 1, max = 2 } }, { taunt = true }] }
    abilities.meteor.like = "bolt""#;

/// Loads a file that includes [`BASE`] and then the sheet `name`, and has `own` after that.
fn load(name: &str, sheet: &[u8], own: &str) -> Result<Encounter, Errors> {
    Encounter::from_assets("a.toml", |path| match path {
        "a.toml" => Ok(format!("include = ['base.toml', '{name}']\n{own}").into()),
        "base.toml" => Ok(BASE.into()),
        _ => Ok(sheet.into()),
    })
}

fn value(sheet: &str, path: &str) -> Result<String, String> {
    let encounter = load("a.csv", sheet.as_bytes(), "").map_err(|errors| errors.to_string())?;
    Ok(value_of(encounter.content(), path).unwrap_or_default())
}

fn workbook(fill: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Notes and sums").unwrap();
    let sheet = workbook.add_worksheet().set_name("Spells").unwrap();
    sheet
        .write_row(
            0,
            0,
            ["abilities", "cast", "effects.0.damage", "effects.1.heal", "interruptible"],
        )
        .unwrap();
    fill(sheet.write(2, 0, "Glühen").unwrap().write(2, 1, "1,5s").unwrap());
    workbook.save_to_buffer().unwrap()
}

#[test]
fn every_way_of_saving_reads_like_the_toml() {
    let toml = "abilities.'Glühen' = { cast = '1.5s', effects = [{ damage = 1234.5 }, { heal = '12.5%' }], interruptible = false }";
    let expected = load("a.tsv", b"abilities", toml).unwrap();
    let header = |delimiter: &str| {
        ["abilities", "cast", "effects.0.damage", "effects.1.heal", "interruptible"].join(delimiter)
    };
    let texts = [
        format!("{}\nGlühen,1.5s,1234.5,12.5%,false", header(",")),
        format!("\u{feff}{},,\r\n,,,,,,\r\n\r\nGlühen,1.5s,\"1,234.50\",12.50%,FALSE,,\r\n,,,,,,\r\n", header(",")),
        format!("{}\rGlühen;1,5s;1.234,5;12,5 %;FALSCH\r", header(";")),
        format!("sep=;\n{}\nGlühen; 1.5s ;1\u{202f}234,50;12,50\u{a0}%;FAUX\n", header(";")),
        format!("\"{}\"\n\"Glühen\",\"1,5s\",\"1234,5\",\"%12,5\",\"YANLIŞ\"\n", header("\",\"")),
        format!("# Spells, by school\n;{};# notes\n;Glühen;1.5s;1’234.5;12.5%;FALSE;\"two\nlines\"\n", header(";")),
        format!("{}\nGlühen\t1.5s\t1.2345E+03\t12.5%\tЛОЖЬ\n", header("\t")),
        "Abilities,Effects[1].Heal,CAST,interruptible,effects[0].damage\nGlühen,12.5%,1500ms,false,1234.5".into(),
    ];
    let utf16 = format!("\u{feff}{}", texts[6]).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let excel = workbook(|sheet| {
        sheet.write(2, 2, Formula::new("=2469/2").set_result("1234.5")).unwrap();
        sheet
            .write_with_format(2, 3, 0.125, &Format::new().set_num_format("0.0\\ %"))
            .unwrap()
            .write(2, 4, false)
            .unwrap();
    });
    for (name, bytes) in texts
        .map(|text| ("a.csv", text.into_bytes()))
        .into_iter()
        .chain([("a.tsv", utf16), ("A.XLSX", excel)])
    {
        let shown = String::from_utf8_lossy(&bytes);
        let read = load(name, &bytes, "").unwrap_or_else(|errors| panic!("{shown}\n{errors}"));
        assert_eq!(changes(expected.content(), read.content()), [], "{shown}");
    }
}

#[test]
fn a_number_with_three_decimals_needs_another_to_show_its_mark() {
    let damage = |delimiter: &str, cell: &str, other: &str| {
        let sheet = format!("abilities|effects.0.damage|range\nbolt|\"{cell}\"|\"{other}\"")
            .replace('|', delimiter);
        value(&sheet, "abilities.bolt.effects.0.damage")
    };
    for (delimiter, cell, other, expected) in [
        (",", "1,500", "2.5", "1500"),
        (",", "1.500", "2.5", "1.5"),
        (",", "1.500", "2,5", "1500"),
        (";", "1,500", "2,5", "1.5"),
        (";", "0,125", "", "0.125"),
        (",", "1.500.000", "", "1500000"),
        (",", "1,50,000", "", "150000"),
    ] {
        assert_eq!(damage(delimiter, cell, other).as_deref(), Ok(expected), "{cell} with {other}");
    }
    for (delimiter, cell, other) in
        [(",", "1,500", ""), (",", "1.500", "25"), (";", "1,500", ""), (";", "1.500", "2.5")]
    {
        let error = damage(delimiter, cell, other).unwrap_err();
        assert!(error.contains("row 2, column B: this could be 1500 or 1.5"), "{error}");
    }
}

#[test]
fn a_cell_changes_only_its_own_value() {
    let sheet = "abilities,about,cast,effects.0.damage.max,effects.2.heal,tags\nbolt,\"1,5\",,9,'-5 * level,\nmeteor,,2s,7,,\"[\"\"a\"\"]\"";
    for (path, expected) in [
        ("bolt.about", "1,5"),
        ("bolt.cast", "1s"),
        ("bolt.effects", "[{damage = 1 to 9}, {taunt = true}, {heal = -5 * level}]"),
        ("meteor.effects", "[{damage = 1 to 7}, {taunt = true}]"),
        ("meteor.tags", "[a]"),
    ] {
        assert_eq!(value(sheet, &format!("abilities.{path}")), Ok(expected.into()));
    }
}

#[test]
fn an_error_names_the_row_and_the_column() {
    for (sheet, cause) in [
        (
            "abilities,range,cast\n\n\"a\nb\",1,1s\n\nbolt,5,2",
            "row 5, column C: this time needs a unit",
        ),
        ("abilties,cast", "did you mean `abilities`?"),
        ("name,cast", "row 1, column A: the first header must be the name of a section"),
        ("abilities,cast,colldown", "row 1, column C: unknown key `colldown`"),
        ("abilities,cast,cast", "row 1, column C: an earlier column"),
        ("abilities,cast\nbolt,1s\nbolt,2s", "row 3, column A: `bolt` is also in row 2"),
        ("abilities,cast\n,1s", "row 2, column B: this row has no name"),
        ("abilities,,cast\nbolt,5,1s", "row 2, column B: this column has no header"),
        ("abilities,range,min_range\nbolt,1,5,", "row 2 has more cells than the header"),
        ("abilities,about\nbolt,\"open\nmeteor,x", "a quote in row 2 is never closed"),
        (
            "abilities,effects.3.heal\nbolt,5",
            "row 2, column B: this is item 3 of a list that has no item 2",
        ),
        ("abilities,effects.damage\nbolt,5", "needs a position"),
        (
            "abilities,effects.0.damage,effects.0.damage.min\nbolt,5,1",
            "row 2, column C: this row also sets",
        ),
        ("abilities,effects.0.damage\nbolt,01.05.2026", "turned it into a date"),
        ("abilities,effects.0.damage\nbolt,5/1/26", "looks like a date"),
        ("abilities,effects.0.damage\nbolt,100-140", "looks like a date"),
        ("abilities,effects.0.damage\nbolt,(5)", "looks like a date"),
        ("abilities,effects.0.damage\nbolt,1-May", "row 2, column B"),
        ("abilities,cast\n#REF!,1s", "row 2, column A: the formula in this cell has an error"),
        ("abilities;effects.0.damage\nbolt;max(level, 1,5 * level)", "write 1.5 with a point"),
        ("abilities;effects.0.damage;range\nbolt;1.250 + level;2,5", "1250 with no separator"),
        ("Spells\nabilities,cast", "row 1, column A: the first header"),
        ("abilities,effects.0.damage\nbolt,2 * migt", "row 2, column B"),
        ("", "is empty"),
    ] {
        let error = value(sheet, "").unwrap_err();
        assert!(error.contains(cause) && error.contains("a.csv"), "{sheet}: {error}");
    }
    let errors = load("a.csv", b"abilities,range,cast\nbolt,5,2", "").unwrap_err();
    assert_eq!(
        errors.iter().map(|it| (it.place(), it.column())).collect::<Vec<_>>(),
        [(Some(("a.csv", 2)), Some(3))]
    );
}

#[test]
fn a_file_that_cannot_be_trusted_is_refused() {
    let mut bomb = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    bomb.start_file(
        "xl/_rels/workbook.xml.rels",
        zip::write::SimpleFileOptions::default().compression_level(Some(1)),
    )
    .unwrap();
    (0..257).for_each(|_| bomb.write_all(&[b' '; 1 << 20]).unwrap());
    let date = workbook(|sheet| {
        _ = sheet.write_with_format(2, 2, 46143, &Format::new().set_num_format("dd. mmm"))
    });
    let error = workbook(|sheet| _ = sheet.write(2, 2, Formula::new("=1/0").set_result("#DIV/0!")));
    let sign = workbook(|sheet| {
        _ = sheet.write_with_format(2, 3, 0.5, &Format::new().set_num_format("0.0\"%\""))
    });
    let merged = workbook(|sheet| _ = sheet.merge_range(2, 2, 3, 2, "5", &Format::new()));
    for (name, bytes, cause) in [
        ("a.csv", b"abilities,cast\nGl\xfchen,1s".into(), "CSV UTF-8"),
        ("a.ods", Vec::new(), "save it as .xlsx or as CSV"),
        ("a.xlsx", b"abilities,cast".into(), "not an Excel workbook"),
        ("a.xlsx", bomb.finish().unwrap().into_inner(), "over the limit"),
        ("a.xlsx", date, "row 3, column C: the spreadsheet has turned this cell into a date"),
        ("a.xlsx", error, "a.xlsx, sheet Spells"),
        ("a.xlsx", sign, "is no percentage"),
        ("a.xlsx", merged, "row 3, column C: a merged cell"),
    ] {
        let error = load(name, &bytes, "").unwrap_err().to_string();
        assert!(error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn a_cell_that_does_nothing_is_warned_of() {
    let warnings = |sheet: &str, own| {
        let warnings = load("a.csv", sheet.as_bytes(), own).unwrap().warnings(&[], &[]);
        warnings.iter().map(ToString::to_string).collect::<String>()
    };
    let sheet = "abilities,cast,effects.0.damage\nbolt,2s,5";
    assert_eq!(warnings(sheet, "abilities.bolt = { cast = '2000ms', range = 5 }"), "");
    for (own, column) in
        [("abilities.bolt.cast = '3s'", "B"), ("abilities.bolt.effects = [{ heal = 1 }]", "C")]
    {
        assert!(
            warnings(sheet, own)
                .contains(&format!("row 2, column {column}: this cell does nothing, as a.toml"))
        );
    }
    assert!(warnings(&format!("{sheet}\nTotal,,5"), "").contains("an entry called `Total`"));
    assert!(warnings(&sheet.replace("bolt", "Bolt"), "").contains("did you mean `bolt`?"));
}

#[test]
fn a_second_sheet_neither_overrides_the_first_nor_goes_unread_in_silence() {
    let second = |first_row, cast| {
        let mut workbook = Workbook::new();
        workbook
            .add_worksheet()
            .write_row_matrix(0, 0, [["abilities", "cast"], ["bolt", "2s"]])
            .unwrap();
        let sheet = workbook.add_worksheet().write(0, 0, "Old spells").unwrap();
        sheet.write_row_matrix(first_row, 0, [["abilities", "cast"], ["bolt", cast]]).unwrap();
        load("a.xlsx", &workbook.save_to_buffer().unwrap(), "")
    };
    assert!(second(0, "2s").unwrap().warnings(&[], &[]).is_empty());
    assert!(
        second(0, "3s")
            .unwrap_err()
            .to_string()
            .contains("has another value in a.xlsx, sheet Sheet1")
    );
    assert!(
        second(1, "3s").unwrap().warnings(&[], &[])[0].message().contains("this sheet is not read")
    );
}

#[test]
fn a_sheet_can_have_as_many_cells_as_the_limit() {
    let sheet = |cells: usize| {
        format!("abilities\n{}", "#,x,x,x,x,x,x,x,x,x\n".repeat(cells / 10))
            + &"#\n".repeat(cells % 10)
    };
    let loads = |cells| load("a.csv", sheet(cells - 1).as_bytes(), "").is_ok();
    assert_eq!(
        [0, 1].map(|more| loads(holdthreat_content::limits::SHEET_CELLS + more)),
        [true, false]
    );
}

#[test]
#[ignore = "packs half a gigabyte, so `.ci/full` runs it"]
fn a_workbook_can_unpack_to_as_many_bytes_as_the_limit() {
    let parts = [
        (
            "xl/workbook.xml",
            r#"<workbook xmlns:r="r"><sheets><sheet name="A" r:id="a"/></sheets></workbook>"#,
        ),
        (
            "xl/_rels/workbook.xml.rels",
            r#"<Relationships><Relationship Id="a" Type="x/worksheet" Target="a.xml"/></Relationships>"#,
        ),
        (
            "xl/a.xml",
            r#"<worksheet><sheetData><row r="1"><c r="A1" t="str"><v>abilities</v></c></row></sheetData></worksheet>"#,
        ),
    ];
    let padded = |size: usize| {
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for (name, xml) in parts {
            zip.start_file(
                name,
                zip::write::SimpleFileOptions::default().compression_level(Some(1)),
            )
            .unwrap();
            zip.write_all(xml.as_bytes()).unwrap();
        }
        zip.write_all(&vec![b' '; size - parts.iter().map(|it| it.1.len()).sum::<usize>()])
            .unwrap();
        load("a.xlsx", &zip.finish().unwrap().into_inner(), "").map_err(|errors| errors.to_string())
    };
    padded(256 << 20).unwrap();
    assert!(padded((256 << 20) + 1).unwrap_err().contains("unpacked, it is over the limit"));
}

#[test]
fn a_no_break_space_is_called_by_its_name() {
    for text in [
        "units.a.health =\u{a0}5",
        "units.a.health = 5\u{a0}",
        "\u{a0}units.a.health = 5",
        "units.a.health = 24\u{202f}000",
    ] {
        let errors = Encounter::from_toml("a", text).unwrap_err().to_string();
        assert!(errors.contains("no-break") && !errors.contains("quotes"), "{errors}");
    }
    assert!(Encounter::from_toml("a", "encounter.about = 'a\u{a0}b' # \u{a0}").is_ok());
}
