//! Takes recordings to the disk on a thread of their own, so that a slow disk delays no room.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;

/// A room hands over this many bytes at a time, and so many of those can wait.
const CHUNK: usize = 16 << 10;
const QUEUE: usize = 4096;

/// A file to be, and what went wrong with it, if anything has.
struct Target {
    path: PathBuf,
    fault: OnceLock<io::ErrorKind>,
}

/// The way to the writing thread, which ends when the last of these is dropped.
#[derive(Clone)]
pub(crate) struct RecordingWriter {
    folder: PathBuf,
    queue: SyncSender<(Arc<Target>, Vec<u8>)>,
}

impl RecordingWriter {
    /// Makes the folder, and checks that files can be made in it.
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
        RecordingFile { target: target.into(), queue: self.queue.clone(), chunk: Vec::new() }
    }
}

/// One recording on its way. Writing never waits: with the queue full it fails.
pub(super) struct RecordingFile {
    target: Arc<Target>,
    queue: SyncSender<(Arc<Target>, Vec<u8>)>,
    chunk: Vec<u8>,
}

impl Write for RecordingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.chunk.extend_from_slice(bytes);
        if self.chunk.len() >= CHUNK { self.flush() } else { Ok(()) }.map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Some(&fault) = self.target.fault.get() {
            return Err(fault.into());
        }
        let chunk = std::mem::take(&mut self.chunk);
        self.queue
            .try_send((self.target.clone(), chunk))
            .map_err(|_| io::Error::other("the disk cannot keep up"))
    }
}

/// A room that fails leaves the recording of how it did.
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
