//! Writes recordings to disk on a separate thread, so that a slow disk delays no room.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// The number of bytes that a room buffers before it sends them to the writer thread.
const CHUNK: usize = 16 << 10;
/// Fewer bytes are sent too once they have waited this long, so that a crash loses little of a quiet fight.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// The most chunks that can wait for the writer thread, from all rooms together.
const QUEUE: usize = 4096;

/// The path of a recording, and the first error in writing it. After an error, its remaining chunks
/// are discarded.
struct Target {
    path: PathBuf,
    fault: OnceLock<io::ErrorKind>,
}

/// A handle to the writer thread, which ends once every handle and `RecordingFile` is dropped.
#[derive(Clone)]
pub(crate) struct RecordingWriter {
    folder: PathBuf,
    queue: SyncSender<(Arc<Target>, Vec<u8>)>,
}

impl RecordingWriter {
    /// Creates the folder, checks that it is writable, and starts the writer thread.
    pub(crate) fn start(folder: PathBuf) -> io::Result<(Self, JoinHandle<()>)> {
        std::fs::create_dir_all(&folder)?;
        let probe = folder.join(format!(".probe-{}", std::process::id()));
        File::create(&probe).and_then(|_| std::fs::remove_file(&probe))?;
        let (queue, chunks) = sync_channel::<(Arc<Target>, Vec<u8>)>(QUEUE);
        let thread = std::thread::Builder::new().name("recordings".into()).spawn(move || {
            for (target, chunk) in chunks.iter().filter(|(target, _)| target.fault.get().is_none())
            {
                let file = File::options().create(true).append(true).open(&target.path);
                if let Err(error) = file.and_then(|mut file| file.write_all(&chunk)) {
                    tracing::error!(file = ?target.path, %error, "cannot write a recording");
                    target.fault.get_or_init(|| error.kind());
                }
            }
        })?;
        Ok((Self { folder, queue }, thread))
    }

    pub(super) fn recording_file(&self, name: &str) -> RecordingFile {
        let target = Target { path: self.folder.join(name), fault: OnceLock::new() };
        RecordingFile {
            target: target.into(),
            queue: self.queue.clone(),
            chunk: Vec::new(),
            due: Instant::now(),
        }
    }
}

/// The `Write` end of one recording. It never blocks: a write fails if the queue is full.
pub(super) struct RecordingFile {
    target: Arc<Target>,
    queue: SyncSender<(Arc<Target>, Vec<u8>)>,
    chunk: Vec<u8>,
    /// When the chunk must be sent, however small it is.
    due: Instant,
}

impl Write for RecordingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.chunk.extend_from_slice(bytes);
        let is_due = bytes.ends_with(b"\n") && Instant::now() >= self.due;
        if self.chunk.len() >= CHUNK || is_due { self.flush() } else { Ok(()) }
            .map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Some(&fault) = self.target.fault.get() {
            return Err(fault.into());
        }
        let chunk = std::mem::take(&mut self.chunk);
        self.due = Instant::now() + LONGEST_WAIT;
        self.queue
            .try_send((self.target.clone(), chunk))
            .map_err(|_| io::Error::other("the disk cannot keep up"))
    }
}

/// Sends the buffered bytes, so that even a room that panics leaves a recording to debug it with.
impl Drop for RecordingFile {
    fn drop(&mut self) {
        if !self.chunk.is_empty() {
            self.flush().ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recording_is_cut_short_once_the_queue_is_full() {
        let (queue, _stalled_disk) = sync_channel(QUEUE);
        let mut recording_file =
            RecordingWriter { folder: PathBuf::new(), queue }.recording_file("fight");
        assert_eq!(
            (0..=QUEUE).take_while(|_| recording_file.write_all(&[0; CHUNK]).is_ok()).count(),
            QUEUE
        );
    }
}
