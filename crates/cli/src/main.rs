//! The `holdthreat` binary: arguments and printing. The work is done by the library crates.

mod args;
mod authoring;
mod bench;
mod check;
mod failure;
mod files;
mod lab;
mod output;
mod recordings;
mod run;
mod serve;
mod tables;
mod test;
mod watch;
mod why;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use args::{Cli, Job};
use clap::{CommandFactory, Parser};
use failure::Failure;

fn main() -> ExitCode {
    let out = &mut anstream::stdout().lock();
    let result = match Cli::parse().job {
        Job::Run(args) => run::run(&args, out),
        Job::Batch(args) => lab::batch(&args, out),
        Job::Sweep(args) => lab::sweep(&args, out),
        Job::Tune(args) => lab::tune(&args, out),
        Job::Merge(args) => lab::merge(&args, out),
        Job::Completions { shell } => completions(shell, out),
        Job::Watch(args) => watch::watch(&args, out),
        Job::Why(args) => why::why(&args, out),
        Job::Verify(args) => recordings::verify(&args, out),
        Job::Check(args) => check::check(&args, out),
        Job::List(args) => authoring::list(&args, out),
        Job::Init(args) => authoring::init(&args, out),
        Job::Test(args) => test::test(&args, out),
        Job::Bench(args) => bench::bench(&args, out),
        Job::Serve(args) => serve::serve(&args, out),
        Job::Token(args) => serve::token(&args, out),
        Job::Bots(args) => serve::bots(&args, out),
        Job::Schema => authoring::schema(out),
    };
    let flushed = out.flush();
    match result.and_then(|()| Ok(flushed?)) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has seen all that it wants, as `head` does.
        Err(Failure::Output(error)) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}

fn completions(shell: clap_complete::Shell, out: &mut impl Write) -> Result<(), Failure> {
    // It would panic on a pipe that has closed.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "holdthreat", &mut script);
    Ok(out.write_all(&script)?)
}
