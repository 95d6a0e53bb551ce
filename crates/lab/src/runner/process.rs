//! The runner's side of a task's process: start it, hear it, and end it with all that it started.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};

use super::protocol::{MARK, Message, Order, TASK_COMMAND};

/// How often the runner wakes while a search is being timed.
const POLL: Duration = Duration::from_millis(100);
/// How long a launcher gets to take its ranks down with it.
const GRACE: Duration = Duration::from_secs(2);
/// The end of a task's output is kept, since the cause of a crash comes last.
const LOG_BYTES: usize = 64 << 10;

pub enum Heard {
    Message(Message),
    Nothing,
    Exit,
}

pub struct TaskProcess {
    child: Child,
    messages: Receiver<Message>,
    log: Log,
    log_reader: JoinHandle<()>,
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl Log {
    fn push(&self, bytes: &[u8]) {
        let mut log = self.0.lock().expect("no holder panics");
        log.extend(bytes);
        let excess = log.len().saturating_sub(LOG_BYTES);
        log.drain(..excess);
    }
}

impl TaskProcess {
    pub fn start(binary: &Path, order: &Order) -> io::Result<Self> {
        let mut command = Command::new(binary);
        // In a group of its own, it is out of reach of Ctrl-C, and one signal reaches all that it starts.
        command
            .arg(TASK_COMMAND)
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn()?;
        let (stdout, mut stderr) =
            child.stdout.take().zip(child.stderr.take()).expect("both are piped");
        let (log, (sender, messages)) = (Log::default(), mpsc::channel());

        let stray = log.clone();
        thread::spawn(move || {
            for line in BufReader::new(stdout).split(b'\n').map_while(Result::ok) {
                // A variant under development may print what it likes.
                match line
                    .strip_prefix(MARK.as_bytes())
                    .and_then(|json| serde_json::from_slice(json).ok())
                {
                    Some(message) => drop(sender.send(message)),
                    None if line.is_empty() => {}
                    None => stray.push(&[&line[..], b"\n"].concat()),
                }
            }
        });
        let errors = log.clone();
        let log_reader = thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(length @ 1..) = stderr.read(&mut buffer) {
                errors.push(&buffer[..length]);
            }
        });

        let line = serde_json::to_string(order)? + "\n";
        // A process that dies at once takes no order; its exit status tells why.
        let _ = child.stdin.as_mut().expect("it is piped").write_all(line.as_bytes());
        Ok(Self { child, messages, log, log_reader })
    }

    /// Waits a short while for news.
    pub fn listen(&mut self) -> Heard {
        // Something that the task started may hold its pipe open after its death.
        let had_exited = self.has_exited();
        match self.messages.recv_timeout(POLL) {
            Ok(message) => Heard::Message(message),
            Err(RecvTimeoutError::Timeout) if !had_exited => Heard::Nothing,
            Err(_) => Heard::Exit,
        }
    }

    fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    /// Lets it exit by itself if `patient`, then ends whatever is left. Returns how it ended, and its log.
    pub fn end(mut self, patient: bool) -> (Option<ExitStatus>, Vec<u8>) {
        if patient {
            wait_until(|| self.has_exited());
        }
        let group = Pid::from_child(&self.child);
        if kill_process_group(group, Signal::TERM).is_ok()
            && !wait_until(|| self.has_exited() && test_kill_process_group(group).is_err())
        {
            let _ = kill_process_group(group, Signal::KILL);
        }
        let status = self.child.wait().ok();
        wait_until(|| self.log_reader.is_finished());
        (status, std::mem::take(&mut self.log.0.lock().expect("no holder panics")))
    }
}

/// Whether `done` came true within the grace period.
fn wait_until(mut done: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !done() {
        if start.elapsed() > GRACE {
            return false;
        }
        thread::sleep(Duration::from_micros(100) + start.elapsed() / 8);
    }
    true
}

/// One line on a death that the task did not explain.
pub fn describe_death(status: Option<ExitStatus>, log: &[u8]) -> String {
    let log = String::from_utf8_lossy(log);
    let mut from_panic = log.lines().skip_while(|line| !line.contains("panicked at"));
    if let (Some(place), Some(message)) = (from_panic.next(), from_panic.next()) {
        return format!("{place} {message}");
    }
    let how = match status {
        Some(status) if status.signal() == Some(9) => {
            "was killed (signal 9), perhaps for lack of memory".into()
        }
        Some(status) => format!("ended early ({status})"),
        None => "ended early".into(),
    };
    match log.lines().rfind(|line| !line.trim().is_empty()) {
        Some(last) => format!("the task {how}: {last}"),
        None => format!("the task {how}"),
    }
}
