//! The standard output, made safe for a terminal and for a pipe.

use std::io::{self, ErrorKind, Write};

use holdthreat_content::is_unprintable;

/// A writer that drops what it is given once its reader, such as `head`, has left. The command then
/// still runs to its end, and exits with the code of its result.
pub(crate) struct Pipe<W>(pub(crate) W);

fn unless_closed(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

impl<W: Write> Write for Pipe<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // With `write_all`, a line leaves in one piece, as a script that waits for an address expects.
        unless_closed(self.0.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush())
    }
}

/// A writer of [`escaped`] text. Each write must hold whole characters.
pub(crate) struct Escaping<W>(pub(crate) W);

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_all(escaped(&String::from_utf8_lossy(bytes)).as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// `text` with each control and direction character, other than a line break or a tab, written as `\u202e`.
/// A terminal then shows it, and JSON means the same as before.
pub(crate) fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match is_unprintable(c) && !matches!(c, '\n' | '\t') {
            true => safe += &format!("\\u{:04x}", u32::from(c)),
            false => safe.push(c),
        }
    }
    safe
}
