//! A child process that is spoken to in lines, and trusted with neither our time nor our memory.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::UciError;

/// How often a wait for a line looks for a request to stop.
pub(crate) const POLL: Duration = Duration::from_millis(4);
const MAX_LINE_BYTES: usize = 64 << 10;
/// Lines that one command may bring at once, and on top of that in each second.
const LINE_ALLOWANCE: f64 = 20_000.0;
const QUEUED_LINES: usize = 256;
const QUOTED_CHARACTERS: usize = 200;
/// How long an engine gets to exit by itself.
const EXIT_GRACE: Duration = Duration::from_millis(500);

pub(crate) struct Process {
    child: Child,
    input: ChildStdin,
    output: Receiver<String>,
    last_complaint: Arc<Mutex<String>>,
    /// The last command, when it was sent, and how many lines have come since.
    command: String,
    sent: Instant,
    lines_since: f64,
}

impl Process {
    pub fn spawn(mut command: Command) -> Result<Self, UciError> {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(UciError::Start)?;
        let (Some(input), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three streams are piped")
        };
        let (sender, output) = mpsc::sync_channel(QUEUED_LINES);
        thread::spawn(move || bounded_lines(stdout).try_for_each(|line| sender.send(line)));
        let last_complaint = Arc::new(Mutex::new(String::new()));
        let complaint = Arc::clone(&last_complaint);
        thread::spawn(move || {
            // A Rust panic gives its cause, and then a note that would hide it.
            let tells = |line: &String| !line.trim().is_empty() && !line.contains("RUST_BACKTRACE");
            for line in bounded_lines(stderr).filter(tells) {
                *complaint.lock().unwrap() = line.trim().chars().take(QUOTED_CHARACTERS).collect();
            }
        });
        Ok(Self {
            child,
            input,
            output,
            last_complaint,
            command: String::new(),
            sent: Instant::now(),
            lines_since: 0.0,
        })
    }

    /// Sends a command. If the process has ended, the next [`Process::receive`] says how.
    pub fn send(&mut self, command: &str) {
        self.send_as(command, command);
    }

    /// Sends a command that errors will call `name`.
    pub fn send_as(&mut self, name: &str, command: &str) {
        (self.command, self.sent, self.lines_since) = (name.into(), Instant::now(), 0.0);
        let _ = self.input.write_all(format!("{command}\n").as_bytes());
    }

    /// The next line, or `None` if none comes within `patience`.
    pub fn receive(&mut self, patience: Duration) -> Result<Option<String>, UciError> {
        let line = match self.output.recv_timeout(patience) {
            Ok(line) => line,
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Err(RecvTimeoutError::Disconnected) => return Err(self.ended()),
        };
        self.lines_since += 1.0;
        let allowed = LINE_ALLOWANCE * (1.0 + self.sent.elapsed().as_secs_f64());
        if line.len() >= MAX_LINE_BYTES || self.lines_since > allowed {
            return Err(UciError::Flooded { command: self.command.clone() });
        }
        Ok(Some(line))
    }

    /// The error for a wait that ran out; `option` is the setting that would lengthen it.
    pub fn hung(&self, waited: Duration, option: &'static str) -> UciError {
        UciError::Hung { command: self.command.clone(), waited, option }
    }

    fn ended(&mut self) -> UciError {
        // Its last words come through another pipe, whose reader lets go of them at its end.
        let complaint = Arc::downgrade(&self.last_complaint);
        within_grace(|| (complaint.strong_count() == 1).then_some(()));
        let how = self
            .exit_status()
            .map_or("closed its output".into(), |status| format!("ended ({status})"));
        let last_words = self.last_complaint.lock().unwrap().clone();
        UciError::Ended { command: self.command.clone(), how, last_words }
    }

    fn exit_status(&mut self) -> Option<ExitStatus> {
        within_grace(|| self.child.try_wait().ok().flatten())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit");
        if self.exit_status().is_none() {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}

fn within_grace<T>(mut poll: impl FnMut() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    loop {
        match poll() {
            None if started.elapsed() < EXIT_GRACE => thread::sleep(Duration::from_millis(1)),
            result => return result,
        }
    }
}

/// The lines of a stream, a longer one than [`MAX_LINE_BYTES`] coming in pieces of that size.
fn bounded_lines(stream: impl Read) -> impl Iterator<Item = String> {
    let mut reader = BufReader::new(stream);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        reader.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line).ok()?;
        (!line.is_empty()).then(|| String::from_utf8_lossy(&line).into_owned())
    })
}
