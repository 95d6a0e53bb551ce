//! Turning games into positions with the chance of winning that each should be given.
//!
//! The target is the λ-return of temporal-difference learning (Sutton, 1988): a position's own search
//! score blended with those that followed, each counting less than the one before. It knows what the
//! game showed, and is far less noisy than the result alone.

use plyscale_search::cozy_chess::{Board, Color};
use plyscale_search::nnue::{CENTIPAWNS_PER_LOGIT, Men};
use plyscale_search::{Move, Position, Score};

use crate::record::Record;

/// How much each later ply counts against the one before.
const LAMBDA: f32 = 0.93;
/// The share of the target that is the position's own score.
const OWN_SHARE: f32 = 0.3;
/// One game in this many is kept out of training.
const HELD_OUT: usize = 32;

#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub men: Men,
    pub mover: Color,
    /// The mover's expected points.
    pub target: f32,
}

#[derive(Default)]
pub(crate) struct Samples {
    pub training: Vec<Sample>,
    pub held_out: Vec<Sample>,
}

pub(crate) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

impl Samples {
    /// Fails with the number of a game that holds an illegal move.
    pub fn add(&mut self, games: &[Record]) -> Result<(), usize> {
        for (number, game) in (1..).zip(games) {
            let set = if number % HELD_OUT == 0 { &mut self.held_out } else { &mut self.training };
            add_game(game, set).ok_or(number)?;
        }
        Ok(())
    }
}

fn add_game(game: &Record, samples: &mut Vec<Sample>) -> Option<()> {
    let mut position = Position::new(Board::default());
    let play = |position: &mut Position, mv: Move| {
        position.board().is_legal(mv.into()).then(|| position.play(mv))
    };
    for &mv in &game.opening {
        play(&mut position, mv)?;
    }
    for (&(mv, _), target) in game.searches.iter().zip(targets(game)) {
        // The search settles checks and captures itself, and asks only about what they lead to.
        if !position.in_check() && position.is_quiet(mv) {
            let board = position.board();
            samples.push(Sample { men: Men::of(board), mover: board.side_to_move(), target });
        }
        play(&mut position, mv)?;
    }
    Some(())
}

fn targets(game: &Record) -> Vec<f32> {
    let points = |score: Score| sigmoid(score.0 as f32 / CENTIPAWNS_PER_LOGIT as f32);
    let mut future = points(game.ending);
    let backwards = game.searches.iter().rev().map(|&(_, score)| {
        future = (1.0 - LAMBDA) * points(score) + LAMBDA * (1.0 - future);
        OWN_SHARE * points(score) + (1.0 - OWN_SHARE) * future
    });
    let mut targets: Vec<_> = backwards.collect();
    targets.reverse();
    targets
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loss_raises_the_winners_targets_and_most_near_the_end() {
        let searches = vec![(Move::from_bits(1), Score::DRAW); 4];
        let ending = Score::from_mate_in(0);
        let targets = targets(&Record { opening: Vec::new(), searches, ending });
        assert!(targets[3] > targets[1] && targets[1] > 0.5, "{targets:?}");
        assert!(targets[2] < targets[0] && targets[0] < 0.5, "{targets:?}");
    }
}
