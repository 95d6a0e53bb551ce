//! Where each match of a folder stands.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use super::elo::{Elo, Sprt, SprtState, Tally};
use crate::{Error, Folder, GameResult, Manifest, NodeUse, Row, Series, Termination};

/// Games that one side lost other than over the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Faults {
    pub crashes: u64,
    pub illegal_moves: u64,
    pub time_forfeits: u64,
}

/// What one side did over a match.
#[derive(Clone, Debug, Default)]
pub struct Conduct {
    pub faults: Faults,
    moves: u64,
    seconds: f64,
    /// With the moves of the games that gave a count.
    nodes: (u64, u64),
}

/// One series at one worker count, against its opponent.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    /// Losses, draws and wins.
    pub games: [u64; 3],
    /// The openings played with both colours, by half points made.
    pub pairs: [u64; 5],
    pub adjudicated: u64,
    /// The series', then its opponent's.
    pub conduct: [Conduct; 2],
    /// It takes the pairs in their planned order, and none once it has decided, so that neither
    /// quick games nor those still under way can sway it.
    pub sprt: Option<SprtState>,
    /// Those of the rows.
    pub builds: BTreeSet<String>,
    pub cpus: BTreeSet<String>,
    pub oversubscribed: bool,
    pub shared_nodes: bool,
    tested: [u64; 5],
    places: HashMap<String, usize>,
    results: Vec<Option<GameResult>>,
}

impl Conduct {
    pub fn seconds_per_move(&self) -> Option<f64> {
        (self.moves > 0).then(|| self.seconds / self.moves as f64)
    }

    pub fn nodes_per_move(&self) -> Option<f64> {
        (self.nodes.1 > 0).then(|| self.nodes.0 as f64 / self.nodes.1 as f64)
    }

    fn add(&mut self, moves: Option<u32>, seconds: Option<f64>, nodes: Option<u64>) {
        let moves = u64::from(moves.unwrap_or(0));
        self.moves += moves;
        self.seconds += seconds.unwrap_or(0.0);
        if let Some(nodes) = nodes {
            self.nodes = (self.nodes.0 + nodes, self.nodes.1 + moves);
        }
    }
}

impl Standing {
    fn new(series: &Series, test: Option<Sprt>) -> Self {
        Self {
            sprt: test.map(|test| test.after(&Tally([0; 5]))),
            places: series.positions.iter().cloned().zip(0..).collect(),
            results: vec![None; series.positions.len()],
            ..Self::default()
        }
    }

    pub fn played(&self) -> u64 {
        self.games.iter().sum()
    }

    pub fn planned(&self) -> u64 {
        self.results.len() as u64
    }

    /// The share of the points, over all games.
    pub fn score(&self) -> Option<f64> {
        Tally(self.games).score()
    }

    /// Over whole pairs.
    pub fn elo(&self) -> Elo {
        Tally(self.pairs).elo()
    }

    pub fn is_decided(&self) -> bool {
        self.sprt.is_some_and(|state| state.accepted.is_some())
    }

    /// Passes over a game that is not planned, or that came before.
    pub fn add(&mut self, row: &Row) {
        let Some((&place, result)) = self.places.get(&row.position).zip(row.result) else { return };
        if self.results[place].is_some() {
            return;
        }
        self.results[place] = Some(result);
        self.games[result as usize] += 1;
        if let Some(points) = self.half_points(place / 2) {
            self.pairs[points] += 1;
        }
        self.builds.insert(row.build.clone());
        self.cpus.insert(row.cpu.clone());
        self.oversubscribed |= row.oversubscribed;
        self.shared_nodes |= row.node_use == Some(NodeUse::Shared);
        self.conduct[0].add(row.moves_made, row.seconds, row.nodes);
        self.conduct[1].add(row.opponent_moves_made, row.opponent_seconds, row.opponent_nodes);
        let losers = &mut self.conduct[usize::from(result == GameResult::Win)].faults;
        match row.termination {
            Some(Termination::Crash) => losers.crashes += 1,
            Some(Termination::IllegalMove) => losers.illegal_moves += 1,
            Some(Termination::TimeForfeit) => losers.time_forfeits += 1,
            Some(Termination::Adjudication) => self.adjudicated += 1,
            Some(Termination::Rules) | None => {}
        }
        while let Some(state) = self.sprt.filter(|state| state.accepted.is_none())
            && let Some(points) = self.half_points(state.samples as usize)
        {
            self.tested[points] += 1;
            self.sprt = Some(state.test.after(&Tally(self.tested)));
        }
    }

    fn half_points(&self, pair: usize) -> Option<usize> {
        let both = self.results.get(2 * pair..2 * pair + 2)?;
        Some(both[0]? as usize + both[1]? as usize)
    }
}

/// The standing of every match in a manifest.
#[derive(Debug, Default)]
pub struct Standings(HashMap<(String, usize), Standing>);

impl Standings {
    /// Before any game.
    pub fn new(manifest: &Manifest) -> Self {
        let mut all = HashMap::new();
        for series in &manifest.series {
            let Some(contest) = &series.contest else { continue };
            for point in &series.points {
                all.insert(
                    (series.name.clone(), point.workers),
                    Standing::new(series, contest.sprt),
                );
            }
        }
        Self(all)
    }

    pub fn read(folder: &Folder) -> Result<Self, Error> {
        let mut standings = Self::new(folder.manifest());
        folder.for_each_row(|row| standings.add(&row))?;
        Ok(standings)
    }

    pub fn add(&mut self, row: &Row) {
        if row.result.is_some()
            && let Some(standing) = self.0.get_mut(&(row.series.clone(), row.workers))
        {
            standing.add(row);
        }
    }

    pub fn of(&self, series: &str, workers: usize) -> Option<&Standing> {
        self.0.get(&(series.to_owned(), workers))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::elo::Hypothesis;

    #[test]
    fn a_verdict_waits_for_earlier_pairs_and_is_not_undone_by_later_ones() {
        let series =
            Series { positions: (0..200).map(|n| n.to_string()).collect(), ..Series::default() };
        let test = Sprt { elo0: 0.0, elo1: 100.0, alpha: 0.05, beta: 0.05 };
        let mut standing = Standing::new(&series, Some(test));
        let game = |n: u32, result| Row {
            position: n.to_string(),
            result: Some(result),
            ..Row::default()
        };
        (1..40).for_each(|n| standing.add(&game(n, GameResult::Win)));
        assert!(!standing.is_decided() && standing.pairs == [0, 0, 0, 0, 19]);
        (0..40).for_each(|n| standing.add(&game(n, GameResult::Draw)));
        (40..200).for_each(|n| standing.add(&game(n, GameResult::Loss)));
        assert_eq!(standing.sprt.unwrap().accepted, Some(Hypothesis::H1));
        assert_eq!((standing.games, standing.pairs), ([160, 1, 39], [80, 0, 0, 1, 19]));
    }
}
