//! The session's end of a launched MPI job.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use plyscale_notation::Game;
use plyscale_runtime::{Limits, Stop};

use super::{RANK_COMMAND, REPLY_MARK, Reply, Request};
use crate::session::Backend;
use crate::{Checked, ConfigError, Error, Iteration, Outcome};

const LAUNCHER_VARIABLE: &str = "PLYSCALE_LAUNCHER";
/// Ranks count and pin their cores themselves, so Open MPI 4 and 5 are told to do neither, unless
/// the user has set these.
const LAUNCHER_DEFAULTS: [(&str, &str); 4] = [
    ("OMPI_MCA_hwloc_base_binding_policy", "none"),
    ("OMPI_MCA_rmaps_base_oversubscribe", "1"),
    ("PRTE_MCA_hwloc_default_binding_policy", "none"),
    ("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"),
];
const COMPLAINT_LINES: usize = 4;

pub(crate) struct Launched {
    launcher: Child,
    requests: Requests,
    replies: Lines<BufReader<ChildStdout>>,
    /// Collects the first lines of the job's standard error.
    complaints: Option<JoinHandle<Vec<String>>>,
    granted_cores: usize,
}

/// Shared with whichever thread asks for a stop. `None` once closed.
#[derive(Clone)]
struct Requests(Arc<Mutex<Option<ChildStdin>>>);

impl Requests {
    fn send(&self, request: &Request) {
        let line = serde_json::to_string(request).expect("a request is plain data") + "\n";
        // A job that has ended is noticed, with its cause, by the wait for its reply.
        let _ = self.0.lock().unwrap().as_mut().map(|input| input.write_all(line.as_bytes()));
    }
}

impl Launched {
    pub fn open(checked: &Checked) -> Result<Launched, Error> {
        let (words, ranks) = (launcher_words(checked)?, checked.ranks.to_string());
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).args(["-n", &ranks]);
        command.arg(std::env::current_exe().map_err(Error::failed)?).args([RANK_COMMAND, &ranks]);
        command.envs(
            LAUNCHER_DEFAULTS.into_iter().filter(|(name, _)| std::env::var_os(name).is_none()),
        );
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut launcher = command.spawn().map_err(|error| {
            let program = &words[0];
            Error::Failed(format!("cannot start the launcher `{program}`: {error}; load your MPI module or set {LAUNCHER_VARIABLE}"))
        })?;

        let errors = BufReader::new(launcher.stderr.take().expect("it is piped"));
        let complaints = thread::spawn(move || {
            let lines = errors.split(b'\n').map_while(Result::ok);
            let lines = lines.map(|line| String::from_utf8_lossy(&line).trim().to_owned());
            let mut telling = lines.filter(|line| line.contains(char::is_alphabetic));
            let first = telling.by_ref().take(COMPLAINT_LINES).collect();
            telling.for_each(drop);
            first
        });
        let mut job = Launched {
            requests: Requests(Arc::new(Mutex::new(launcher.stdin.take()))),
            replies: BufReader::new(launcher.stdout.take().expect("it is piped")).lines(),
            launcher,
            complaints: Some(complaints),
            granted_cores: 0,
        };
        job.requests.send(&Request::Open(checked.config.clone()));
        let Reply::Opened { granted_cores } = job.reply()? else { return Err(out_of_turn()) };
        job.granted_cores = granted_cores;
        Ok(job)
    }

    /// Nanoseconds for a message between two ranks, and for an empty poll.
    pub fn time_messages(&mut self) -> Result<[f64; 2], Error> {
        self.requests.send(&Request::TimeMessages);
        let Reply::MessageTimes(nanos) = self.reply()? else { return Err(out_of_turn()) };
        Ok(nanos)
    }

    fn reply(&mut self) -> Result<Reply, Error> {
        while let Some(Ok(line)) = self.replies.next() {
            let Some((_, json)) = line.split_once(REPLY_MARK) else { continue };
            return match serde_json::from_str(json).map_err(Error::failed)? {
                Reply::Failed(cause) => Err(Error::Failed(cause)),
                reply => Ok(reply),
            };
        }
        self.requests.0.lock().unwrap().take();
        let status = self.launcher.wait().map_err(Error::failed)?;
        let said = self.complaints.take().and_then(|lines| lines.join().ok()).unwrap_or_default();
        Err(Error::Failed(format!("the MPI job ended early ({status}): {}", said.join(" "))))
    }
}

fn launcher_words(checked: &Checked) -> Result<Vec<String>, ConfigError> {
    let words = match (&checked.config.launcher, std::env::var(LAUNCHER_VARIABLE)) {
        (Some(words), _) => Some(words.clone()),
        (None, Ok(text)) => shlex::split(&text),
        (None, Err(_)) => Some(vec!["mpirun".to_owned()]),
    };
    let words = words.filter(|words| !words.is_empty());
    words.ok_or_else(|| {
        ConfigError::new("launcher", "the launcher is empty or has an unclosed quote")
    })
}

fn out_of_turn() -> Error {
    Error::failed("rank 0 answered out of turn")
}

impl Backend for Launched {
    fn clear(&mut self) -> Result<(), Error> {
        self.requests.send(&Request::Clear);
        matches!(self.reply()?, Reply::Cleared).then_some(()).ok_or_else(out_of_turn)
    }

    fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &Stop,
        on_iteration: &mut dyn FnMut(&Iteration),
    ) -> Result<Outcome, Error> {
        let requests = self.requests.clone();
        requests.send(&Request::Search(game.clone().into(), limits.clone()));
        stop.forwarded(
            move || requests.send(&Request::Stop),
            || loop {
                match self.reply()? {
                    Reply::Iteration(iteration) => on_iteration(&iteration),
                    Reply::Outcome(outcome) => return Ok(*outcome),
                    _ => return Err(out_of_turn()),
                }
            },
        )
    }

    fn granted_cores(&self) -> Option<usize> {
        Some(self.granted_cores)
    }
}

impl Drop for Launched {
    fn drop(&mut self) {
        self.requests.send(&Request::Quit);
        self.replies.by_ref().map_while(Result::ok).for_each(drop);
        // There is no one left to tell if this fails.
        let _ = self.launcher.wait();
    }
}
