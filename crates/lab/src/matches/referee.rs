//! One game between two players. shakmaty judges every move and every ending.

use std::path::Path;
use std::time::Duration;

use plyscale_engine::{self as engine, Allowance, Config, Game, NoReply, Player, Reply, Thought};
use plyscale_notation::{Ending, Entry};
use plyscale_results::{Colour, Contest, GameResult, Limits, Row, Termination};
use shakmaty::uci::UciMove;
use shakmaty::{ByColor, Color, Position};

use super::adjudication::adjudicate;
use super::openings::colour_in;
use super::timekeeper::Timekeeper;
use crate::Error;

/// How long past its forfeit a player is waited for, which saves starting it again.
const GRACE_SECONDS: f64 = 1.0;
const QUOTED_CHARACTERS: usize = 20;

/// A side, whose process lasts from game to game unless it fails.
pub struct Seat {
    name: String,
    config: Config,
    limits: Limits,
    player: Option<Player>,
}

impl Seat {
    pub fn new(name: &str, config: Config, limits: Limits) -> Self {
        Self { name: name.into(), config, limits, player: None }
    }

    /// A player that has died since its last game is replaced. One that can't start ends the match.
    fn prepare(&mut self, referee: &Referee) -> Result<(), Error> {
        if self.player.as_mut().is_none_or(|player| player.new_game(referee.should_stop).is_err()) {
            self.player = None;
            let started = Player::start(&self.config, referee.program);
            self.player =
                Some(started.map_err(|cause| Error::Failed(format!("{}: {cause}", self.name)))?);
        }
        Ok(())
    }
}

pub struct Referee<'a> {
    pub contest: &'a Contest,
    /// What plyscale's own players are started from.
    pub program: &'a Path,
    pub should_stop: &'a dyn Fn() -> bool,
}

struct Verdict {
    winner: Option<Color>,
    termination: Termination,
    reason: String,
}

/// A game under way.
struct Board {
    game: Game,
    time: ByColor<Timekeeper>,
    thoughts: Vec<(Color, Thought)>,
}

impl Referee<'_> {
    /// `seats` are the series and its opponent. The row is `blank` with the game filled in.
    pub fn play(&self, seats: &mut [Seat; 2], opening: &Entry, blank: &Row) -> Result<Row, Error> {
        let colour = colour_in(&opening.id);
        let ours = Color::from_white(colour == Colour::White);
        let seat_of = |side: Color| usize::from(side != ours);
        seats.iter_mut().try_for_each(|seat| seat.prepare(self))?;
        let time = ByColor::new_with(|side| {
            Timekeeper::new(seats[seat_of(side)].limits, self.contest.margin_ms)
        });
        let mut board = Board { game: opening.game.clone(), time, thoughts: Vec::new() };
        let Verdict { winner, termination, reason } = loop {
            let seat = &mut seats[seat_of(board.game.position().turn())];
            if let Some(verdict) = self.take_turn(seat, &mut board)?.or_else(|| self.ending(&board))
            {
                break verdict;
            }
        };
        let [(moves_made, seconds, nodes), theirs] = [ours, !ours].map(|side| board.totals(side));
        let notes: Vec<_> = board.thoughts.iter().map(|(_, thought)| note(thought)).collect();
        Ok(Row {
            position: opening.id.clone(),
            colour: Some(colour),
            result: Some(match winner {
                None => GameResult::Draw,
                Some(winner) if winner == ours => GameResult::Win,
                Some(_) => GameResult::Loss,
            }),
            termination: Some(termination),
            reason,
            moves_made: Some(moves_made),
            seconds: Some(seconds),
            nodes,
            opponent_moves_made: Some(theirs.0),
            opponent_seconds: Some(theirs.1),
            opponent_nodes: theirs.2,
            moves: board.game.uci_moves()[opening.game.uci_moves().len()..].join(" "),
            move_notes: notes.join(";"),
            ..blank.clone()
        })
    }

    /// Plays one move, or else gives the verdict against the mover.
    fn take_turn(&self, seat: &mut Seat, board: &mut Board) -> Result<Option<Verdict>, Error> {
        let mover = board.game.position().turn();
        let fault = |termination, what: String| {
            let reason = format!("{} {what}", mover.fold_wb("White", "Black"));
            Ok(Some(Verdict { winner: Some(!mover), termination, reason }))
        };
        let Limits { depth, nodes, movetime_ms, .. } = seat.limits;
        let movetime = movetime_ms.map(Duration::from_millis);
        // Against a side without a clock, the mover is shown its own twice.
        let clocks = board.time[mover].clock().map(|own| {
            [Color::White, Color::Black].map(|side| board.time[side].clock().unwrap_or(own))
        });
        let limits = engine::Limits { depth, nodes, movetime, ..engine::Limits::default() };
        // Virtual time says nothing of how long to wait.
        let deadline = board.time[mover].deadline().filter(|_| seat.config.simulate.is_none());
        let patience =
            deadline.map(|seconds| Duration::from_secs_f64(seconds.max(0.0) + GRACE_SECONDS));
        let player = seat.player.as_mut().expect("the seat was prepared");
        let reply =
            player.play(&board.game, &Allowance { limits, clocks }, patience, self.should_stop);
        if reply.is_err() {
            seat.player = None;
        }
        let Reply { played, thought } = match reply {
            _ if (self.should_stop)() => return Err(Error::Interrupted),
            Ok(reply) => reply,
            Err(NoReply::Unfit(cause)) => {
                return Err(Error::Failed(format!("{} {cause}", seat.name)));
            }
            Err(NoReply::Silent { command, .. })
                if patience.is_some() && command.starts_with("go") =>
            {
                return fault(Termination::TimeForfeit, "lost on time, without an answer".into());
            }
            Err(cause) => return fault(Termination::Crash, cause.to_string()),
        };
        if let Err(late) = board.time[mover].charge(thought.seconds) {
            return fault(
                Termination::TimeForfeit,
                format!("lost on time, by {:.1} ms", late * 1e3),
            );
        }
        // People may write moves loosely; engines may not.
        if played.parse::<UciMove>().is_err() || board.game.play(&played).is_err() {
            let played: String = played.chars().take(QUOTED_CHARACTERS).collect();
            return fault(Termination::IllegalMove, format!("made the illegal move {played}"));
        }
        board.thoughts.push((mover, thought));
        Ok(None)
    }

    fn ending(&self, board: &Board) -> Option<Verdict> {
        if let Some(ending) = board.game.ending() {
            let winner =
                if let Ending::Checkmate { winner } = ending { Some(winner) } else { None };
            return Some(Verdict {
                winner,
                termination: Termination::Rules,
                reason: ending.to_string(),
            });
        }
        let for_white =
            |(side, thought): &(Color, Thought)| Some(thought.score?.0 * side.fold_wb(1, -1));
        let scores = self.contest.adjudicate.then(|| board.thoughts.iter().map(for_white));
        let winner = adjudicate(&scores?.collect::<Vec<_>>())?.winner();
        let outcome = winner.map_or("Draw", |winner| winner.fold_wb("White wins", "Black wins"));
        let reason = format!("{outcome} by adjudication");
        Some(Verdict { winner, termination: Termination::Adjudication, reason })
    }
}

impl Board {
    /// A side's moves, seconds and nodes.
    fn totals(&self, side: Color) -> (u32, f64, Option<u64>) {
        let own =
            || self.thoughts.iter().filter(|(mover, _)| *mover == side).map(|(_, thought)| thought);
        let nodes = own().filter_map(|thought| thought.nodes).reduce(u64::saturating_add);
        (own().count() as u32, own().fold(0.0, |sum, thought| sum + thought.seconds), nodes)
    }
}

/// As match tools write it in PGN: `+0.31/12 0.042s`, for the mover.
fn note(thought: &Thought) -> String {
    let opinion = thought.score.zip(thought.depth).map(|(score, depth)| match score.mate_in() {
        Some(moves) => format!("{}M{}/{depth} ", if moves > 0 { '+' } else { '-' }, moves.abs()),
        None => format!("{:+.2}/{depth} ", f64::from(score.0) / 100.0),
    });
    format!("{}{:.4}s", opinion.unwrap_or_default(), thought.seconds)
}
