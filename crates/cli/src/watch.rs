//! The `watch` command: serves the viewer, and opens it in a browser.

use std::io::Write;

use holdthreat_server::Viewer;

use crate::args::Watch;
use crate::failure::Failure;
use crate::{output, recordings};

pub(crate) fn watch(args: &Watch, out: &mut impl Write) -> Result<(), Failure> {
    let (source, path) = (&args.source, &args.source.encounter);
    let viewer = if recordings::names_recording(source, args.seed)? {
        Viewer::of_recording(path).map_err(|error| Failure::reading(path, error))?
    } else {
        Viewer::of_encounter(path, &source.variants, &source.settings, args.seed.unwrap_or(1))?
    };
    if let Some(notice) = viewer.notice() {
        output::warn(format_args!("{notice}"));
    }
    let served = viewer.serve(args.port, |address| {
        let url = format!("http://{address}/{}", query(args));
        writeln!(out, "Watching {} at {url}\nCtrl-C stops it.", path.display())
            .and_then(|()| out.flush())
            .ok();
        if !args.no_open && open::that_detached(&url).is_err() {
            output::warn(format_args!("no browser could be started; open that address in one"));
        }
    });
    served.map_err(|error| Failure::Refused(format!("cannot serve on port {}: {error}", args.port)))
}

/// The URL's query string, which tells the page the time and unit to start on.
fn query(args: &Watch) -> String {
    let escaped = |name: &String| {
        name.bytes()
            .map(|byte| {
                if byte.is_ascii_alphanumeric() {
                    char::from(byte).into()
                } else {
                    format!("%{byte:02X}")
                }
            })
            .collect::<String>()
    };
    let parts = [
        args.at.map(|at| format!("t={}", at as f64 / 1000.0)),
        args.unit.as_ref().map(|unit| format!("unit={}", escaped(unit))),
    ];
    parts
        .into_iter()
        .flatten()
        .zip(['?', '&'])
        .map(|(part, sign)| format!("{sign}{part}"))
        .collect()
}
