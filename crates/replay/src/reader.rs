//! Parses a recording frame by frame, without simulating it.

use std::io::{self, BufRead, Read};

use holdthreat_content::Errors;
use holdthreat_engine::{Millis, SaveError};
use serde::Deserialize;

use crate::scene::{FORMAT, Frame, Header, LONGEST_GAP};

/// The most bytes in one line of a recording, which bounds the memory that a line can take.
const LINE_BYTES: u64 = 1 << 30;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Why a recording cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Unreadable {
    /// Reading the file failed.
    #[error("{0}")]
    Io(#[from] io::Error),
    /// The file does not start with a recording's header.
    #[error("it is not a holdthreat recording")]
    NotARecording,
    /// The file ends before its first complete frame.
    #[error("it is cut short before its first step")]
    Empty,
    /// The recording has this format version, which is newer than this build can read.
    #[error(
        "it is of format {0}, and this build reads up to format {FORMAT}; use a later holdthreat"
    )]
    Newer(u64),
    /// A line is invalid: (its number, counted from 1, and what is wrong with it).
    #[error("line {0} is damaged: {1}")]
    Damaged(u64, String),
    /// The content that is embedded in the recording does not compile.
    #[error("the content in it does not load:\n{0}")]
    Content(#[from] Errors),
    /// The save that the recording starts from does not load.
    #[error("its start does not load: {0}")]
    Start(#[from] SaveError),
}

/// Reads a recording one frame at a time, and checks that the frames are in order.
#[derive(Debug)]
pub struct Reader<R> {
    lines: Lines<R>,
    header: Header,
    reached: Option<Millis>,
    whole: bool,
}

#[derive(Debug)]
struct Lines<R> {
    from: R,
    text: Vec<u8>,
    number: u64,
}

impl<R: BufRead> Lines<R> {
    /// Reads the next line that is not blank into `text`. Returns false at the end of the file.
    fn advance(&mut self) -> Result<bool, Unreadable> {
        loop {
            self.text.clear();
            self.number += 1;
            match self.from.by_ref().take(LINE_BYTES + 1).read_until(b'\n', &mut self.text)? as u64
            {
                0 => return Ok(false),
                read if read > LINE_BYTES => {
                    return Err(self.damaged(format!("it is over the limit of {LINE_BYTES} bytes")));
                }
                _ if self.text.trim_ascii().is_empty() => {}
                _ => return Ok(true),
            }
        }
    }

    fn damaged(&self, how: impl ToString) -> Unreadable {
        // The JSON parser is given one line at a time, so its own line number is always 1.
        let how = how.to_string().replace(" at line 1 column", " at column");
        Unreadable::Damaged(
            self.number,
            how.chars().filter(|c| !c.is_control()).take(200).collect(),
        )
    }
}

impl<R: BufRead> Reader<R> {
    /// Starts reading a recording, and parses its header.
    pub fn new(mut from: R) -> Result<Self, Unreadable> {
        #[derive(Deserialize)]
        struct Version {
            holdthreat_recording: u64,
        }
        if !is_recording(from.fill_buf()?) {
            return Err(Unreadable::NotARecording);
        }
        let mut lines = Lines { from, text: Vec::new(), number: 0 };
        lines.advance()?;
        let text = lines.text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&lines.text);
        let version: Version =
            serde_json::from_slice(text).map_err(|error| match error.is_eof() {
                true => Unreadable::Empty,
                false => lines.damaged(error),
            })?;
        if version.holdthreat_recording > FORMAT.into() {
            return Err(Unreadable::Newer(version.holdthreat_recording));
        }
        let header: Header = serde_json::from_slice(text).map_err(|error| lines.damaged(error))?;
        if !(1..=LONGEST_GAP).contains(&header.stage.step_ms) {
            return Err(lines.damaged("no step is that long"));
        }
        Ok(Self { lines, header, reached: None, whole: false })
    }

    /// The recording's header, which is its first line.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Returns the next frame, or `None` at the end of the file. A final line that is truncated
    /// counts as the end, and not as an error.
    pub fn next_frame(&mut self) -> Result<Option<Frame>, Unreadable> {
        match self.read_frame()? {
            None if self.reached.is_none() => Err(Unreadable::Empty),
            frame => Ok(frame),
        }
    }

    fn read_frame(&mut self) -> Result<Option<Frame>, Unreadable> {
        if !self.lines.advance()? {
            return Ok(None);
        } else if self.whole {
            return Err(self.lines.damaged("it comes after the last step"));
        }
        let frame: Frame = match serde_json::from_slice(&self.lines.text) {
            Ok(frame) => frame,
            Err(error) => {
                // Truncation can only affect the final line. A bad line anywhere else is damage.
                let (was_cut, damaged) = (
                    error.is_eof() || !self.lines.text.ends_with(b"\n"),
                    self.lines.damaged(error),
                );
                return if was_cut && !self.lines.advance()? { Ok(None) } else { Err(damaged) };
            }
        };
        let valid_times = self.reached.map_or(0..=0, |then| then + 1..=then + LONGEST_GAP);
        if !valid_times.contains(&frame.ms) || frame.ms % self.header.stage.step_ms != 0 {
            return Err(self.lines.damaged(format!("a step at {} ms cannot come here", frame.ms)));
        }
        (self.reached, self.whole) = (Some(frame.ms), frame.last);
        Ok(Some(frame))
    }

    /// The time of the last frame that was read, or `None` before the first.
    pub fn reached(&self) -> Option<Millis> {
        self.reached
    }

    /// Whether the frame marked `last` has been read, which shows that the file is not truncated.
    pub fn is_whole(&self) -> bool {
        self.whole
    }
}

/// Whether a file that starts with these bytes is a recording rather than content.
pub fn is_recording(start: &[u8]) -> bool {
    let start = start.strip_prefix(BYTE_ORDER_MARK).unwrap_or(start).trim_ascii_start();
    start
        .strip_prefix(b"{")
        .is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\"holdthreat_recording\""))
}
