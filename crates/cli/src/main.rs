//! The `holdthreat` binary: arguments and printing. The work is done by the library crates.

mod args;
mod authoring;
mod bench;
mod check;
mod compare;
mod export;
mod failure;
mod files;
mod http_client;
mod jwt;
mod lab;
mod output;
mod playing;
mod recordings;
mod revision;
mod run;
mod serve;
mod tables;
mod terminal;
mod test;
mod tune;
mod watch;
mod webhook;
mod weigh;
mod why;

use std::io::Write;
use std::process::ExitCode;

use args::{Cli, Command};
use clap::{CommandFactory, Parser};
use failure::Failure;
use terminal::{Escaping, Pipe};

/// A server spends its time waiting for memory, and this allocator keeps what a room uses closer together.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let out = &mut Escaping(Pipe(std::io::stdout().lock()));
    let result = match Cli::parse().command {
        Command::Run(args) => run::run(&args, out),
        Command::Batch(args) => lab::batch(&args, out),
        Command::Sweep(args) => lab::sweep(&args, out),
        Command::Tune(args) => tune::tune(&args, out),
        Command::Weigh(args) => weigh::weigh(&args, out),
        Command::Compare(args) => compare::compare(&args, out),
        Command::Export(args) => export::export(&args),
        Command::Merge(args) => lab::merge(&args, out),
        Command::Completions { shell } => completions(shell, out),
        Command::Watch(args) => watch::watch(&args, out),
        Command::Why(args) => why::why(&args, out),
        Command::Verify(args) => recordings::verify(&args, out),
        Command::Check(args) => check::check(&args, out),
        Command::List(args) => authoring::list(&args, out),
        Command::Init(args) => authoring::init(&args, out),
        Command::Test(args) => test::test(&args, out),
        Command::Bench(args) => bench::bench(&args, out),
        Command::Serve(args) => serve::serve(&args, out),
        Command::Token(args) => serve::token(&args, out),
        Command::Bots(args) => serve::bots(&args, out),
        Command::Schema => authoring::schema(out),
    };
    let flushed = out.flush();
    match result.and_then(|()| Ok(flushed?)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}

fn completions(shell: clap_complete::Shell, out: &mut impl Write) -> Result<(), Failure> {
    // Generate into a buffer, because clap_complete panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "holdthreat", &mut script);
    Ok(out.write_all(&script)?)
}
