//! Turning games into positions with the chance of winning that each should be given.
//!
//! The target is the λ-return of temporal-difference learning (Sutton, 1988): a position's own search
//! score blended with those that followed, each counting less than the one before. It knows what the
//! game showed, and is far less noisy than the result alone.

use plyscale_search::cozy_chess::Color;
use plyscale_search::nnue::{CENTIPAWNS_PER_LOGIT, Men};
use plyscale_search::{Position, Score};

use crate::record::Record;

/// One game in this many is kept out of training.
const HELD_OUT: usize = 32;

#[derive(Clone, Copy)]
pub(crate) struct Blend {
    /// How much each later ply counts against the one before.
    lambda: f32,
    /// The share of the target that is the position's own score.
    own_share: f32,
}

impl Blend {
    pub const STEADY: Blend = Blend { lambda: 0.93, own_share: 0.3 };
    /// Nearer the result: noisier, which a model with few weights can afford, and less biased.
    pub const FARSIGHTED: Blend = Blend { lambda: 0.97, own_share: 0.0 };
}

#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub men: Men,
    pub mover: Color,
    /// The mover's expected points.
    pub target: f32,
}

impl Sample {
    pub fn of(position: &Position, target: f32) -> Sample {
        Sample { men: Men::of(position.board()), mover: position.board().side_to_move(), target }
    }
}

#[derive(Default)]
pub(crate) struct Samples {
    /// Those that `training` comes from.
    pub games: Vec<Record>,
    pub training: Vec<Sample>,
    pub held_out: Vec<Sample>,
}

pub(crate) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

impl Samples {
    /// Fails with the number of a game that holds an illegal move.
    pub fn add(&mut self, games: Vec<Record>, blend: Blend) -> Result<(), usize> {
        for (number, game) in (1..).zip(games) {
            let is_held_out = number % HELD_OUT == 0;
            if !add_game(
                &game,
                blend,
                if is_held_out { &mut self.held_out } else { &mut self.training },
            ) {
                return Err(number);
            }
            self.games.extend((!is_held_out).then_some(game));
        }
        Ok(())
    }
}

fn add_game(game: &Record, blend: Blend, samples: &mut Vec<Sample>) -> bool {
    let mut searches = game.searches.iter().zip(targets(game, blend));
    game.replay(|position| {
        let (&(mv, _), target) = searches.next().expect("each position has its search");
        // The search settles checks and captures itself, and asks only about what they lead to.
        if !position.in_check() && position.is_quiet(mv) {
            samples.push(Sample::of(position, target));
        }
    })
}

fn targets(game: &Record, Blend { lambda, own_share }: Blend) -> Vec<f32> {
    let points = |score: Score| sigmoid(score.0 as f32 / CENTIPAWNS_PER_LOGIT as f32);
    let mut future = points(game.ending);
    let backwards = game.searches.iter().rev().map(|&(_, score)| {
        future = (1.0 - lambda) * points(score) + lambda * (1.0 - future);
        own_share * points(score) + (1.0 - own_share) * future
    });
    let mut targets: Vec<_> = backwards.collect();
    targets.reverse();
    targets
}

#[cfg(test)]
mod tests {
    use plyscale_search::Move;

    use super::*;

    #[test]
    fn a_loss_raises_the_winners_targets_and_most_near_the_end() {
        let searches = vec![(Move::from_bits(1), Score::DRAW); 4];
        let ending = Score::from_mate_in(0);
        let targets = targets(&Record { opening: Vec::new(), searches, ending }, Blend::STEADY);
        assert!(targets[3] > targets[1] && targets[1] > 0.5, "{targets:?}");
        assert!(targets[2] < targets[0] && targets[0] < 0.5, "{targets:?}");
    }
}
