//! The `anneal` evaluator: short random playouts past the horizon.

use fastrand::Rng;

use super::{Evaluation, Evaluator};
use crate::{Move, Position, Score, Work, WorkDone};

/// Moves proposed at each ply of a playout after the first draw.
const PROPOSALS: u32 = 12;

/// Scores a position by the mean `heatmap` value at the end of its playouts.
///
/// Each ply draws a move and then proposes others. A proposal that the heatmap likes better is
/// accepted; a worse one has its chance halved for every `temperature` centipawns it loses. The
/// temperature halves with each ply. The position's hash is the seed, so a score repeats.
#[derive(Clone, Copy, Debug)]
pub struct Anneal {
    pub playouts: u32,
    /// Plies in a playout.
    pub length: u32,
    /// Centipawns, at the first ply.
    pub temperature: u32,
}

impl Anneal {
    fn playout(&self, start: &Position, random: &mut Rng, work: &mut WorkDone) -> Score {
        let mut position = start.clone();
        for ply in 0..self.length {
            let temperature = self.temperature.checked_shr(ply).unwrap_or(0);
            let Some(mv) = choose(&position, temperature, random, work) else { break };
            position.play(mv);
            work.add(Work::MakeMove, 1);
        }
        let same_mover = position.board().side_to_move() == start.board().side_to_move();
        if same_mover { position.heatmap() } else { -position.heatmap() }
    }
}

fn choose(
    position: &Position,
    temperature: u32,
    random: &mut Rng,
    work: &mut WorkDone,
) -> Option<Move> {
    let moves = position.legal_moves();
    work.add(Work::Generate, 1);
    work.add(Work::Propose, PROPOSALS);
    if moves.is_empty() {
        return None;
    }
    let draw = |random: &mut Rng| {
        let mv = moves[random.u32(..moves.len() as u32) as usize];
        (mv, position.tally_after(position.piece_at(mv.from()), mv).score())
    };
    let (mut chosen, mut value) = draw(random);
    for _ in 0..PROPOSALS {
        let (proposal, proposed_value) = draw(random);
        // Whole numbers only, so that every platform makes the same choice.
        let tolerated_loss = temperature * random.u32(..).leading_zeros();
        if proposed_value + tolerated_loss as i32 >= value {
            (chosen, value) = (proposal, proposed_value);
        }
    }
    Some(chosen)
}

impl Evaluation for Anneal {
    fn evaluate(&mut self, position: &Position, _level: usize, work: &mut WorkDone) -> Score {
        let mut random = Rng::with_seed(position.board().hash());
        let total: i32 =
            (0..self.playouts).map(|_| self.playout(position, &mut random, work).0).sum();
        Score(total / self.playouts as i32)
    }
}

impl Evaluator for Anneal {
    fn start(&self) -> Box<dyn Evaluation> {
        Box::new(*self)
    }

    fn effort(&self) -> u64 {
        u64::from(self.playouts * self.length) * 4
    }
}
