//! A player's own process: a line of JSON in, a line of JSON out. Both ends are the same program.

use std::io::{self, Write};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{process, thread};

use serde::{Deserialize, Serialize};

use super::{Allowance, Reply, Thought};
use crate::{
    Budget, Config, ConfigError, Error, Game, Iteration, Limits, Registry, Session, Source, Stop,
};

/// The hidden subcommand that must call [`serve_player`].
pub const PLAYER_COMMAND: &str = "match-player";

/// What a move on a real clock loses outside the search. The pipe to the referee is not charged.
const OVERHEAD: Duration = Duration::from_millis(2);
/// How long an idle session gets to close, once the referee has gone.
const EXIT_GRACE: Duration = Duration::from_millis(400);

#[derive(Serialize, Deserialize)]
pub(super) enum Order {
    Open(Config),
    NewGame,
    Go(Box<Game>, Allowance),
}

impl Order {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Open(_) => "start",
            Self::NewGame => "new game",
            Self::Go(..) => "go",
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum Report {
    Ready,
    Move(Reply),
    Refused { key: String, message: String },
    Failed(String),
}

/// Plays for the [`Player`](super::Player) that started this process, until its input ends.
pub fn serve_player(registry: &Registry) -> io::Result<()> {
    let (sender, orders) = mpsc::channel();
    thread::spawn(move || {
        let lines = io::stdin().lines();
        let mut heard = lines.map_while(|line| serde_json::from_str(&line.ok()?).ok());
        let _ = heard.try_for_each(move |order: Order| sender.send(order).ok());
        // The input closes even if the referee is killed, and a search must not outlive it.
        thread::sleep(EXIT_GRACE);
        process::exit(1)
    });
    let mut open: Option<(Session, Duration)> = None;
    for order in orders {
        let report = match (order, &mut open) {
            (Order::Open(config), _) => Session::open(registry, &config).map(|session| {
                let overhead = if config.simulate.is_some() { Duration::ZERO } else { OVERHEAD };
                open = Some((session, overhead));
                Report::Ready
            }),
            (Order::NewGame, Some((session, _))) => session.clear().map(|()| Report::Ready),
            (Order::Go(game, allowance), Some((session, overhead))) => {
                think(session, &game, allowance, *overhead).map(Report::Move)
            }
            (_, None) => Err(Error::failed("no session is open")),
        };
        let report = report.unwrap_or_else(|error| match error {
            Error::Config(ConfigError { key, message }) => Report::Refused { key, message },
            Error::Failed(cause) => Report::Failed(cause),
        });
        // The leading newline ends anything that a variant has printed without one.
        io::stdout().write_all(format!("\n{}\n", serde_json::to_string(&report)?).as_bytes())?;
    }
    Ok(())
}

fn think(
    session: &mut Session,
    game: &Game,
    allowance: Allowance,
    overhead: Duration,
) -> Result<Reply, Error> {
    let started = Instant::now();
    let clock = allowance.clock_of_mover(game);
    // A fixed time is used in full, as an outside engine uses it.
    let overhead = clock.map_or(Duration::ZERO, |_| overhead);
    let budget = Budget::new(clock, allowance.limits.movetime, overhead);
    let limits = Limits {
        movetime: budget.map(|budget| budget.hard),
        soft_time: budget.and_then(|budget| budget.soft),
        ..allowance.limits
    };
    let (is_forced, stop, mut times) = (game.legal_moves().len() == 1, Stop::new(), Vec::new());
    let outcome = session.search(game, &limits, &stop, &mut |iteration: &Iteration| {
        times.push(iteration.seconds);
        if budget.is_some_and(|budget| budget.is_better_saved(iteration, &times, is_forced)) {
            stop.request();
        }
    })?;
    let seconds = match outcome.source {
        Source::Simulated => outcome.seconds,
        Source::Measured => started.elapsed().as_secs_f64(),
    };
    let thought = if outcome.from_book {
        Thought { seconds, ..Thought::default() }
    } else {
        let (score, depth) = (Some(outcome.score), Some(outcome.depth.into()));
        Thought { score, depth, nodes: Some(outcome.nodes), seconds }
    };
    Ok(Reply { played: outcome.best_move.unwrap_or_else(|| "0000".into()), thought })
}
