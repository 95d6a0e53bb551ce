//! What makes a series a match, and the words that describe its games.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::row::words;
use crate::stats::elo::Sprt;
use crate::{Family, Manifest, Point, Series, Source};

/// Whom a series plays, and by what rules. Its positions are then games: each opening twice in a
/// row, with either colour.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Contest {
    /// It has one point.
    pub opponent: Series,
    /// Whether a game ends once both sides agree on its outcome.
    pub adjudicate: bool,
    /// How far a side may overstep its time before it forfeits.
    pub margin_ms: u64,
    /// The test that ends the match early.
    pub sprt: Option<Sprt>,
}

/// A clock. It prints as PGN writes it, in seconds: `2+0.02`, or `40/60` for a period of 40 moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct TimeControl {
    /// After so many moves, the base is added again.
    pub moves: Option<u32>,
    pub base_micros: u64,
    pub increment_micros: u64,
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.moves.map_or(Ok(()), |moves| write!(f, "{moves}/"))?;
        write!(f, "{}", self.base_micros as f64 / 1e6)?;
        match self.increment_micros {
            0 => Ok(()),
            micros => write!(f, "+{}", micros as f64 / 1e6),
        }
    }
}

words! {
    Colour {
        White = "white",
        Black = "black",
    }
}

words! {
    /// How a game went for the series, as against its opponent.
    GameResult {
        Loss = "loss",
        Draw = "draw",
        Win = "win",
    }
}

words! {
    /// What ended a game. The last three are faults of the side that lost.
    Termination {
        Rules = "rules",
        Adjudication = "adjudication",
        Crash = "crash",
        IllegalMove = "illegal-move",
        TimeForfeit = "time-forfeit",
    }
}

impl Manifest {
    /// A folder holds either matches or searches.
    pub fn holds_matches(&self) -> bool {
        self.series.iter().any(|series| series.contest.is_some())
    }
}

impl Series {
    /// The series at `point`, and then its opponent if it has one.
    pub fn sides<'a>(&'a self, point: &'a Point) -> impl Iterator<Item = (&'a Self, &'a Point)> {
        let opponents = self.contest.iter().map(|contest| &contest.opponent);
        let theirs = opponents.filter_map(|opponent| Some((opponent, opponent.points.first()?)));
        [(self, point)].into_iter().chain(theirs)
    }

    /// The side with the most real workers. `None` if everything is simulated.
    pub fn widest_side<'a>(&'a self, point: &'a Point) -> Option<(&'a Self, &'a Point)> {
        let measured = self.sides(point).filter(|(side, _)| side.source == Source::Measured);
        measured.max_by_key(|(_, point)| point.workers)
    }

    /// The cores that one search or one game keeps busy. Sides take turns, but ranks may spin
    /// while they wait for theirs.
    pub fn cores(&self, point: &Point) -> usize {
        let each = || {
            self.sides(point).map(
                |(side, point)| if side.source == Source::Measured { point.workers } else { 1 },
            )
        };
        if self.starts_ranks(point) { each().sum() } else { each().max().unwrap_or(1) }
    }

    /// How many of its games can be played on `cores` with none in another's way; at least one.
    pub fn games_at_once(&self, point: &Point, cores: usize) -> usize {
        // Pinned workers would all choose the same cores.
        let pins = self.sides(point).any(|(side, _)| {
            side.source == Source::Measured && side.chosen_options.contains_key("placement")
        });
        if pins || self.starts_ranks(point) { 1 } else { (cores / self.cores(point)).max(1) }
    }

    pub fn starts_ranks(&self, point: &Point) -> bool {
        self.sides(point)
            .any(|(side, _)| side.family == Family::Ranks && side.source == Source::Measured)
    }

    /// What a side's label leaves unsaid, such as `4 workers, 2 ms, simulated on bridges2`.
    pub fn conditions(&self, point: &Point) -> String {
        let words = [
            (point.workers > 1).then(|| format!("{} workers", point.workers)),
            Some(point.limits.to_string()).filter(|words| !words.is_empty()),
            self.profile.as_ref().map(|profile| format!("simulated on {}", profile.name)),
        ];
        words.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// A game is simulated if either side is.
    pub fn source_of_games(&self) -> Source {
        self.contest.iter().map(|contest| contest.opponent.source).fold(self.source, Source::max)
    }
}
