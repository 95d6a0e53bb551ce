//! A test's end of a conversation with an engine.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use crate::support::plyscale;

/// Only a hung engine takes this long, however busy the machine.
const HUNG: Duration = Duration::from_secs(60);

pub struct Client {
    child: Child,
    lines: Receiver<String>,
}

impl Client {
    pub fn uci(flags: &[&str]) -> Self {
        Self::of(plyscale().arg("uci").args(flags))
    }

    pub fn of(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    /// Sends commands, and returns all that is said up to a line that starts with `reply`.
    pub fn ask(&mut self, commands: &str, reply: &str) -> String {
        writeln!(self.child.stdin.as_ref().unwrap(), "{commands}").unwrap();
        let mut heard = String::new();
        loop {
            let line = self
                .lines
                .recv_timeout(HUNG)
                .unwrap_or_else(|cause| panic!("{commands}: {cause}\n{heard}"));
            heard += &format!("{line}\n");
            if line.starts_with(reply) {
                return heard;
            }
        }
    }

    pub fn best_move(&mut self, commands: &str) -> String {
        let heard = self.ask(commands, "bestmove");
        heard.lines().last().unwrap().split(' ').nth(1).unwrap().into()
    }

    /// Sends commands and ends the input. Returns what is said until the process exits cleanly.
    pub fn finish(mut self, commands: &str) -> String {
        self.child.stdin.take().unwrap().write_all(commands.as_bytes()).unwrap();
        let heard: String = std::iter::from_fn(|| self.lines.recv_timeout(HUNG).ok())
            .map(|line| line + "\n")
            .collect();
        assert_eq!(self.lines.try_recv(), Err(mpsc::TryRecvError::Disconnected), "{heard}");
        assert!(self.child.wait().unwrap().success(), "{heard}");
        heard
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
