//! `plyscale uci`: any algorithm, evaluator and variant as an engine for chess programs.
//!
//! One thread listens, and answers at once what must not wait for a search. It passes everything
//! else, in order, to the main thread, which owns the session.

mod options;
mod request;
mod server;
mod think;
mod turn;

use std::fmt::Display;
use std::io::{self, BufRead, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread;

use plyscale_engine::Registry;
use request::Request;
use server::Server;
use turn::Turn;

use crate::searching::EngineFlags;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  printf 'position startpos moves e2e4\\ngo movetime 500\\n' | plyscale uci --variant loop --workers 2"
)]
pub struct Args {
    #[command(flatten)]
    engine: EngineFlags,
}

/// Work for the main thread.
enum Job {
    Request(Request),
    Think(Arc<Turn>),
}

pub fn run(args: Args, registry: &Registry) -> anyhow::Result<()> {
    let mut server = Server::open(registry, super::playing_config(&args.engine)?)?;
    let (jobs, queue) = mpsc::channel();
    thread::spawn(move || listen(&jobs));
    queue.into_iter().try_for_each(|job| server.serve(job))
}

fn listen(jobs: &Sender<Job>) {
    let mut turns: Vec<Arc<Turn>> = Vec::new();
    for line in io::stdin().lock().split(b'\n').map_while(Result::ok) {
        turns.retain(|turn| !turn.is_answered());
        // If either of these fails, the main thread is already ending the process.
        let pass_on = |job| drop(jobs.send(job));
        match Request::read(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}')) {
            Request::IsReady if !turns.is_empty() => drop(say("readyok")),
            Request::Stop => turns.iter().for_each(|turn| turn.stop()),
            Request::PonderHit => turns.iter().for_each(|turn| turn.ponder_hit()),
            Request::Quit => return turns.iter().for_each(|turn| turn.stop()),
            Request::Go(go) => {
                let turn = Arc::new(Turn::new(go));
                turns.push(Arc::clone(&turn));
                pass_on(Job::Think(turn));
            }
            request => pass_on(Job::Request(request)),
        }
    }
    // A script that pipes in `go depth 9` wants its answer, so the end of input is not `quit`.
    turns.iter().filter(|turn| turn.needs_stopping()).for_each(|turn| turn.stop());
}

/// Writes a whole line at once, since two threads share the output.
fn say(line: impl Display) -> io::Result<()> {
    io::stdout().write_all(format!("{line}\n").as_bytes())
}

/// Tells the client's user, the only way that UCI has.
fn remark(text: impl Display) -> io::Result<()> {
    say(format!("info string {}", text.to_string().replace(char::is_control, " ")))
}
