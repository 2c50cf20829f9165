//! What the commands that play many fights share: threads, Ctrl-C and the progress bar.

use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use holdthreat_lab::{Batch, Fight, FightCsv, Results};
use indicatif::{ProgressBar, ProgressStyle};

use crate::args::{FightArgs, Locale};
use crate::failure::Failure;
use crate::files;

/// The default for `--fights`.
pub(crate) const FIGHTS: u64 = 1000;

/// Set by the first Ctrl-C.
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub(crate) fn use_threads(play: &FightArgs) -> Result<(), Failure> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(play.threads.map_or(0, usize::from));
    pool.build_global()
        .map_err(|error| Failure::Refused(format!("cannot start the threads: {error}")))
}

/// Sets up the threads and Ctrl-C. The first Ctrl-C stops the fights, and a second ends the process. If no
/// handler can be set, the first ends the process.
pub(crate) fn prepare(play: &FightArgs) -> Result<(), Failure> {
    ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Relaxed) {
            std::process::exit(Failure::INTERRUPTED.into());
        }
    })
    .ok();
    use_threads(play)
}

/// Runs `job` under a progress bar, which is drawn only on a terminal. `job` must call its argument before each
/// of its `seeds`, and stop when that returns false.
pub(crate) fn with_progress<T>(
    seeds: Option<u64>,
    job: impl FnOnce(&(dyn Fn() -> bool + Sync)) -> T,
) -> T {
    let template = if seeds.is_some() {
        "{wide_bar} {human_pos} of {human_len} seeds, {eta} left"
    } else {
        "{spinner} {human_pos} seeds, in {elapsed}"
    };
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(seeds.unwrap_or(u64::MAX)).with_style(style);
    let result = job(&|| {
        bar.inc(1);
        !INTERRUPTED.load(Relaxed)
    });
    bar.finish_and_clear();
    result
}

/// Plays a batch, and writes a row for each fight to the file `csv`, if there is one.
pub(crate) fn play(batch: &Batch, csv: Option<&Path>, locale: &Locale) -> Result<Results, Failure> {
    let run = |each: &mut dyn FnMut(&Fight)| {
        with_progress(Some(batch.seeds()), |proceed| batch.run_with(proceed, each))
    };
    let Some(path) = csv else { return Ok(run(&mut |_| ())?) };
    files::write_atomically(path, |file: &mut dyn Write| {
        let (mut csv, mut written) =
            (FightCsv::new(&batch.empty_results(), file, locale.decimals())?, Ok(()));
        let results = run(&mut |fight| {
            if written.is_ok() {
                written = csv.write(fight);
            }
        })?;
        Ok(written.and_then(|()| csv.finish()).map(|()| results)?)
    })
}

/// The end of a command that has printed its results: a failure if it was `interrupted`.
pub(crate) fn finish(interrupted: bool) -> Result<(), Failure> {
    if interrupted {
        Err(Failure::Interrupted("these are the fights that had finished"))
    } else {
        Ok(())
    }
}
