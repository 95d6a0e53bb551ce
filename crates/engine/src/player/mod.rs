//! One side of a game, in a process of its own, so that its crash is only a lost game.

mod child;

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use child::{Order, Report};
pub use child::{PLAYER_COMMAND, serve_player};
use serde::{Deserialize, Serialize};
use shakmaty::Position;

use crate::outside::{Outside, POLL, Process, UCI, UciError};
use crate::{Clock, Config, ConfigError, Error, Game, Limits, Registry, Score};

/// For starting ranks or clearing a table, which on a cluster can be slow.
const PREPARATION: Duration = Duration::from_secs(300);

/// Without a limit of real time, a search that takes longer has hung.
const LONGEST_MOVE: Duration = Duration::from_secs(3600);

/// What a player may spend on one move.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Allowance {
    pub limits: Limits,
    /// White's, then Black's.
    pub clocks: Option<[Clock; 2]>,
}

impl Allowance {
    pub(crate) fn clock_of_mover(&self, game: &Game) -> Option<Clock> {
        self.clocks
            .map(|[white, black]| if game.position().turn().is_white() { white } else { black })
    }
}

/// A player's move, which nobody has checked yet.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reply {
    pub played: String,
    pub thought: Thought,
}

/// What a player said of its search, and how long that took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Thought {
    pub score: Option<Score>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// Virtual, if the player is simulated.
    pub seconds: f64,
}

/// Why a player did not answer. Each message continues its name. Such a player must be dropped.
#[derive(Debug, thiserror::Error)]
pub enum NoReply {
    #[error("{0}")]
    Crashed(String),
    #[error("did not answer `{command}` within {:.1} s", .waited.as_secs_f64())]
    Silent { command: String, waited: Duration },
    /// It can't play on these terms, in this game or any other.
    #[error("{0}")]
    Unfit(String),
    #[error("was stopped")]
    Stopped,
}

impl From<UciError> for NoReply {
    fn from(cause: UciError) -> Self {
        match cause {
            UciError::Hung { command, waited, .. } => Self::Silent { command, waited },
            UciError::IgnoresNodeLimit { .. } => Self::Unfit(cause.to_string()),
            _ => Self::Crashed(cause.to_string()),
        }
    }
}

/// A running player. Dropping it ends its process.
pub struct Player(Kind);

enum Kind {
    /// A copy of this program, which holds a [`Session`](crate::Session).
    Own(Process),
    Outside(Outside),
}

impl Player {
    /// Starts an outside engine, or else `this_program`, which must answer [`PLAYER_COMMAND`].
    pub fn start(config: &Config, this_program: &Path) -> Result<Self, Error> {
        if config.variant == UCI.name {
            let checked = &Registry::standard().check(config)?;
            return Ok(Self(Kind::Outside(Outside::start(checked, tethered)?)));
        }
        let mut command = sheltered(this_program);
        command.arg(PLAYER_COMMAND);
        let failed = |cause: NoReply| Error::Failed(format!("the player {cause}"));
        let mut process = Process::spawn(command).map_err(|cause| failed(cause.into()))?;
        let order = Order::Open(config.clone());
        match ask(&mut process, &order, PREPARATION, &|| false).map_err(failed)? {
            Report::Refused { key, message } => Err(ConfigError { key, message }.into()),
            _ => Ok(Self(Kind::Own(process))),
        }
    }

    /// Makes it forget earlier games.
    pub fn new_game(&mut self, should_stop: &dyn Fn() -> bool) -> Result<(), NoReply> {
        match &mut self.0 {
            Kind::Own(process) => ask(process, &Order::NewGame, PREPARATION, should_stop).map(drop),
            Kind::Outside(outside) => Ok(outside.client.new_game()?),
        }
    }

    /// Asks for a move, and waits for it no longer than `patience` in real time. A move that comes
    /// after `should_stop` has turned true may have been cut short.
    pub fn play(
        &mut self,
        game: &Game,
        allowance: &Allowance,
        patience: Option<Duration>,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Reply, NoReply> {
        match &mut self.0 {
            Kind::Outside(outside) => Ok(outside.play(game, allowance, patience, should_stop)?),
            Kind::Own(process) => {
                let order = Order::Go(Box::new(game.clone()), allowance.clone());
                match ask(process, &order, patience.unwrap_or(LONGEST_MOVE), should_stop)? {
                    Report::Move(reply) => Ok(reply),
                    Report::Refused { message, .. } => {
                        Err(NoReply::Unfit(format!("cannot play: {message}")))
                    }
                    _ => Err(NoReply::Crashed("answered out of turn".into())),
                }
            }
        }
    }
}

/// In a process group of its own, a player is out of reach of Ctrl-C, which would look like a crash.
fn sheltered(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.process_group(0).env("RUST_BACKTRACE", "0");
    command
}

/// Some engines run on when their input closes, so on Linux they end with the thread that started them.
fn tethered(program: &Path) -> Command {
    #[cfg_attr(not(target_os = "linux"), expect(unused_mut))]
    let mut command = sheltered(program);
    #[cfg(target_os = "linux")]
    // SAFETY: between fork and exec the closure makes one system call, and neither allocates nor locks.
    unsafe {
        use rustix::process::{Signal, set_parent_process_death_signal};
        command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::KILL))?));
    }
    command
}

fn ask(
    process: &mut Process,
    order: &Order,
    patience: Duration,
    should_stop: &dyn Fn() -> bool,
) -> Result<Report, NoReply> {
    process.send_as(order.name(), &serde_json::to_string(order).expect("an order is JSON"));
    let sent = Instant::now();
    while !should_stop() {
        // A variant under development may print what it likes.
        match process.receive(POLL)?.and_then(|line| serde_json::from_str(&line).ok()) {
            Some(Report::Failed(cause)) => {
                return Err(NoReply::Crashed(format!("failed: {cause}")));
            }
            Some(report) => return Ok(report),
            None if sent.elapsed() > patience => {
                return Err(NoReply::Silent { command: order.name().into(), waited: patience });
            }
            None => {}
        }
    }
    Err(NoReply::Stopped)
}
