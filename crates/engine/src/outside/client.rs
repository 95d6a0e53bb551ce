//! The client's side of UCI: one conversation with one engine.

use std::process::Command;
use std::time::{Duration, Instant};

use plyscale_notation::Game;

use super::process::{POLL, Process};
use super::protocol::{Declared, is_same_option};
use super::{Info, UciError};
use crate::nearest;

/// How long an engine may keep us waiting before it counts as hung.
#[derive(Clone, Copy, Debug)]
pub struct Patience {
    /// For `uci`, `isready` and `stop`, and past the time that a search was given.
    pub timeout: Duration,
    /// Between two lines of a search that has no time limit.
    pub silence: Duration,
}

/// The end of a search.
#[derive(Clone, Debug)]
pub struct Answer {
    /// As the engine wrote it, legal or not.
    pub best_move: String,
    /// From `go` to `bestmove`, by our clock.
    pub elapsed: Duration,
}

/// A running UCI engine. Dropping it ends the process; after a failed search, do just that.
pub struct UciClient {
    process: Process,
    pub patience: Patience,
    options: Vec<Declared>,
}

impl UciClient {
    /// Starts the program and learns its options.
    pub fn start(program: Command, patience: Patience) -> Result<Self, UciError> {
        let process = Process::spawn(program)?;
        let mut client = Self { process, patience, options: Vec::new() };
        let lines = client.ask("uci", "uciok")?;
        client.options = lines.iter().filter_map(|line| Declared::read(line)).collect();
        Ok(client)
    }

    pub fn has_option(&self, name: &str) -> bool {
        self.declared(name).is_some()
    }

    /// Sets an option that the engine declared, to a value that it declared acceptable.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), UciError> {
        let Some(option) = self.declared(name) else {
            let names = || self.options.iter().map(|option| option.name.as_str());
            let advice = match nearest(name, names()) {
                Some(near) => format!("did you mean {near:?}?"),
                None => format!("it has {:?}", names().collect::<Vec<_>>()),
            };
            return Err(UciError::NoSuchOption { name: name.into(), advice });
        };
        self.process.send(&option.command(value)?);
        Ok(())
    }

    /// Makes the engine forget earlier searches, and waits until it has.
    pub fn new_game(&mut self) -> Result<(), UciError> {
        self.process.send("ucinewgame");
        self.ask("isready", "readyok").map(drop)
    }

    /// Sends `go` with `arguments` and waits for the move. An engine that takes longer than `time`
    /// has hung. `on_info` hears each report, with the time since `go`.
    pub fn search(
        &mut self,
        game: &Game,
        arguments: &str,
        time: Option<Duration>,
        should_stop: impl Fn() -> bool,
        mut on_info: impl FnMut(Info, Duration) -> Result<(), UciError>,
    ) -> Result<Answer, UciError> {
        self.process.send(&position_command(game));
        // Reading the position is not part of the search.
        self.ask("isready", "readyok")?;
        let started = Instant::now();
        self.process.send(format!("go {arguments}").trim_end());
        let mut deadline = time.map(|time| (started, time));
        let (mut last_heard, mut is_stopping) = (started, false);
        loop {
            if !is_stopping && should_stop() {
                self.process.send("stop");
                (is_stopping, deadline) = (true, Some((Instant::now(), self.patience.timeout)));
            }
            let (since, allowed) = deadline.unwrap_or((last_heard, self.patience.silence));
            if since.elapsed() > allowed {
                return Err(self
                    .process
                    .hung(allowed, if deadline.is_some() { "timeout" } else { "silence" }));
            }
            let Some(line) = self.process.receive(POLL)? else { continue };
            last_heard = Instant::now();
            let elapsed = last_heard - started;
            let mut words = line.split_whitespace();
            match words.next() {
                Some("info") => on_info(Info::read(words), elapsed)?,
                Some("bestmove") => {
                    let best_move = words.next().unwrap_or("0000").into();
                    return Ok(Answer { best_move, elapsed });
                }
                _ => {}
            }
        }
    }

    fn declared(&self, name: &str) -> Option<&Declared> {
        self.options.iter().find(|option| is_same_option(&option.name, name))
    }

    /// Sends a command and returns the lines that come before `reply`.
    fn ask(&mut self, command: &str, reply: &str) -> Result<Vec<String>, UciError> {
        const KEPT_LINES: usize = 1_000;
        self.process.send(command);
        let (started, mut lines) = (Instant::now(), Vec::new());
        while let Some(left) = self.patience.timeout.checked_sub(started.elapsed()) {
            match self.process.receive(left)? {
                Some(line) if line.trim() == reply => return Ok(lines),
                line if lines.len() < KEPT_LINES => lines.extend(line),
                _ => {}
            }
        }
        Err(self.process.hung(self.patience.timeout, "timeout"))
    }
}

fn position_command(game: &Game) -> String {
    let moves = game.uci_moves().join(" ");
    let keyword = if moves.is_empty() { "" } else { " moves " };
    format!("position fen {}{keyword}{moves}", game.start_fen())
}
