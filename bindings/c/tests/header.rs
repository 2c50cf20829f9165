//! Checks that the header matches the sources, and that the C# wrapper imports every function in
//! it. Set `UPDATE_DOCS=1` to regenerate the header.

use std::fs;

#[test]
fn the_header_is_up_to_date_and_the_wrapper_covers_it() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src("src/lib.rs")
        .generate()
        .unwrap()
        .write(&mut header);
    // Drop the `# Safety` headings, which are only for rustdoc, and keep the text under them.
    let header = String::from_utf8(header).unwrap().replace("//\n// # Safety\n", "");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write("include/holdthreat.h", &header).unwrap();
    }
    assert!(
        fs::read_to_string("include/holdthreat.h").unwrap() == header,
        "it is stale: set UPDATE_DOCS=1"
    );

    let wrapper = fs::read_to_string("../csharp/Holdthreat/Native.cs").unwrap();
    let code = header.lines().filter(|line| !line.trim_start().starts_with("//"));
    let functions: Vec<_> =
        code.filter_map(|line| line[line.find("ht_")?..].split_inclusive('(').next()).collect();
    let missing: Vec<_> = functions.iter().filter(|name| !wrapper.contains(*name)).collect();
    assert!(functions.len() > 50 && missing.is_empty(), "C# lacks {missing:?}");
}
