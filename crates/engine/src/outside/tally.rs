//! An outside engine's reports, turned into iterations and an outcome.

use std::time::Duration;

use plyscale_notation::{Ending, Game, read_move, uci_text};
use plyscale_search::Score;

use super::{Answer, Info, UciError};
use crate::{Iteration, Outcome};

/// Turns an engine's running totals into iterations.
pub(super) struct Tally<'a> {
    on_iteration: &'a mut dyn FnMut(&Iteration),
    finished: Vec<Iteration>,
    /// An engine may report one depth several times, so it is over only when a deeper one begins.
    latest: Option<Iteration>,
    nodes: Option<u64>,
    hash_permille: Option<u32>,
}

impl<'a> Tally<'a> {
    pub fn new(on_iteration: &'a mut dyn FnMut(&Iteration)) -> Self {
        Self { on_iteration, finished: Vec::new(), latest: None, nodes: None, hash_permille: None }
    }

    pub fn hear(&mut self, info: Info, elapsed: Duration) {
        self.nodes = self.nodes.max(info.nodes);
        self.hash_permille = info.hash_permille.or(self.hash_permille);
        let Some(depth) = info.depth.map(|depth| depth.min(u8::MAX.into()) as u8) else { return };
        if self.latest.as_ref().is_some_and(|latest| depth > latest.depth) {
            self.finish_latest();
        }
        let Some(score) = info.score else { return };
        let earlier_nodes: u64 = self.finished.iter().map(|iteration| iteration.nodes).sum();
        let earlier_seconds: f64 = self.finished.iter().map(|iteration| iteration.seconds).sum();
        self.latest = Some(Iteration {
            depth,
            score,
            nodes: self.nodes.unwrap_or(0) - earlier_nodes,
            leaves: None,
            seconds: elapsed.as_secs_f64() - earlier_seconds,
            pv: info.pv,
        });
    }

    fn finish_latest(&mut self) {
        let is_new =
            |latest: &Iteration| self.finished.last().is_none_or(|last| latest.depth > last.depth);
        if let Some(iteration) = self.latest.take().filter(is_new) {
            (self.on_iteration)(&iteration);
            self.finished.push(iteration);
        }
    }

    pub fn outcome(mut self, answer: Answer, game: &Game) -> Result<Outcome, UciError> {
        let best_move = legal_answer(game, &answer.best_move)?;
        let last = self.latest.clone().or_else(|| self.finished.last().cloned());
        self.finish_latest();
        let (Iteration { score, depth, pv, .. }, nodes) = if best_move.is_some() {
            (
                last.ok_or(UciError::Unreported("score"))?,
                self.nodes.ok_or(UciError::Unreported("node count"))?,
            )
        } else {
            // With no move to search, engines say what they like; the rules give the score.
            let score = if matches!(game.ending(), Some(Ending::Checkmate { .. })) {
                Score::from_mate_in(0)
            } else {
                Score::DRAW
            };
            (Iteration { score, ..Iteration::default() }, self.nodes.unwrap_or(0))
        };
        Ok(Outcome {
            pv: if pv.first() == best_move.as_ref() {
                pv
            } else {
                Vec::from_iter(best_move.clone())
            },
            best_move,
            score,
            depth,
            nodes,
            seconds: answer.elapsed.as_secs_f64(),
            iterations: self.finished,
            table_fill: self.hash_permille.map(|permille| f64::from(permille) / 1000.0),
            cache_absent: Some("cache misses are not counted for outside engines".into()),
            ..Outcome::default()
        })
    }
}

fn legal_answer(game: &Game, answer: &str) -> Result<Option<String>, UciError> {
    match read_move(game.position(), answer) {
        Ok(legal) => Ok(Some(uci_text(legal))),
        // Engines say "no move" as 0000, (none) or a1a1, and some repeat their previous one.
        Err(_) if game.legal_moves().is_empty() => Ok(None),
        Err(_) => Err(UciError::IllegalMove { answer: answer.into(), fen: game.fen() }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mangled_reports_give_rising_depths_and_no_more_nodes_than_were_stated() {
        let keys = ["depth", "depth", "nodes", "cp", "cp", "mate", "hashfull", "multipv", "pv"];
        let values = "0 1 2 3 9 300 -1 -2147483648 18446744073709551615 1e9 é e2e4";
        let values: Vec<_> = values.split(' ').collect();
        let (mut random, mut heard) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..2_000 {
            let mut count = |_: &Iteration| heard += 1;
            let mut tally = Tally::new(&mut count);
            for millis in 0..20 {
                let pair = |_| [random.choice(keys).unwrap(), *random.choice(&values).unwrap()];
                tally.hear(Info::read((0..4).flat_map(pair)), Duration::from_millis(millis));
            }
            let nodes: u64 = tally.finished.iter().map(|iteration| iteration.nodes).sum();
            assert!(nodes <= tally.nodes.unwrap_or(0));
            assert!(tally.finished.is_sorted_by(|a, b| a.depth < b.depth));
        }
        assert!(heard > 1_000, "{heard}");
    }
}
