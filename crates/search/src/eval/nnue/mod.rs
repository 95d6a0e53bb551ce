//! The `nnue` evaluator: a small quantised network whose first layer is updated as men move.
//!
//! Each side has a view of the board: 768 inputs, one for each man on each square, summed into
//! [`HIDDEN`] units. The units of both views, the mover's first, are clipped to 0..1, squared, and
//! weighed by one of [`OUTPUTS`] output layers, chosen by the number of men.

mod accumulator;
mod men;
mod network;
mod vectors;

use std::sync::Arc;

pub use men::{INPUTS, Men, OUTPUTS};
pub use network::{CENTIPAWNS_PER_LOGIT, HIDDEN, Network, OUTPUT_ONE, Output, UNIT_ONE, Units};
pub use vectors::Vectors;

use super::{Evaluation, Evaluator};
use crate::{Position, Score, Work, WorkDone};
use accumulator::Accumulator;

/// Few searches go deeper.
const USUAL_LEVELS: usize = 40;

#[derive(Clone)]
pub struct Nnue {
    pub network: Arc<Network>,
    pub vectors: Vectors,
}

impl Nnue {
    pub fn new(network: Arc<Network>) -> Nnue {
        Nnue { network, vectors: Vectors::widest() }
    }
}

impl Evaluator for Nnue {
    fn start(&self) -> Box<dyn Evaluation + '_> {
        let accumulators = Vec::with_capacity(USUAL_LEVELS);
        Box::new(Levels { network: &self.network, vectors: self.vectors, accumulators })
    }

    fn effort(&self) -> u64 {
        1
    }
}

struct Levels<'a> {
    network: &'a Network,
    vectors: Vectors,
    accumulators: Vec<Accumulator>,
}

impl Evaluation for Levels<'_> {
    fn evaluate(&mut self, position: &Position, level: usize, work: &mut WorkDone) -> Score {
        let Levels { network, vectors, accumulators } = self;
        if accumulators.len() <= level {
            accumulators.resize(level + 1, Accumulator::empty(network));
        }
        work.add(Work::Network, 1);
        vectors.run(
            #[inline(always)]
            || {
                let board = position.board();
                Accumulator::update(
                    accumulators,
                    level.saturating_sub(1),
                    level,
                    Men::of(board),
                    network,
                );
                accumulators[level].score(board.side_to_move(), network)
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use cozy_chess::{Board, Color};

    use super::*;

    fn noise(random: &mut fastrand::Rng) -> Network {
        let mut units = |most: i16| Units(std::array::from_fn(|_| random.i16(-most..=most)));
        Network {
            inputs: std::array::from_fn(|_| units(60)),
            biases: units(200),
            outputs: std::array::from_fn(|_| Output { weights: [units(127), units(127)], bias: 9 }),
        }
    }

    /// The network's definition, with no accumulator, vectors or narrow arithmetic.
    fn from_scratch(network: &Network, board: &Board) -> Score {
        let (men, mover) = (Men::of(board), board.side_to_move());
        let output = &network.outputs[men.output()];
        let mut sum = 0i64;
        for (view, weights) in [mover, !mover].into_iter().zip(&output.weights) {
            for unit in 0..HIDDEN {
                let inputs = men.inputs(view).map(|input| i64::from(network.inputs[input].0[unit]));
                let level = inputs.sum::<i64>() + i64::from(network.biases.0[unit]);
                sum += level.clamp(0, UNIT_ONE.into()).pow(2) * i64::from(weights.0[unit]);
            }
        }
        output.score(sum as i32)
    }

    #[test]
    fn every_kind_of_vector_code_updates_to_the_score_from_scratch() {
        let mut random = fastrand::Rng::with_seed(2);
        let network = Arc::new(noise(&mut random));
        let start: Board =
            "r3k2r/1P1p1p2/2n3q1/4P3/2p5/2N2B2/1P1P2p1/R3K2R w KQkq - 0 1".parse().unwrap();
        for vectors in Vectors::available() {
            let nnue = Nnue { network: network.clone(), vectors };
            let mut evaluation = nnue.start();
            for _ in 0..60 {
                let mut position = Position::new(start.clone());
                for ply in 0..40 {
                    let Some(mv) = random.choice(position.legal_moves()) else { break };
                    position.play(mv);
                    // A misleading level must cost only time.
                    let level = if random.u8(..4) == 0 { random.usize(..40) } else { ply };
                    let score = evaluation.evaluate(&position, level, &mut WorkDone::default());
                    assert_eq!(score, from_scratch(&network, position.board()), "{vectors:?}");
                }
            }
        }
    }

    #[test]
    fn a_view_is_the_same_for_either_colour_and_either_wing() {
        let view = |fen: &str, color| {
            let mut inputs: Vec<_> = Men::of(&fen.parse().unwrap()).inputs(color).collect();
            inputs.sort();
            inputs
        };
        let white = view("6k1/5pp1/8/8/3N4/8/5P2/6K1 w - - 0 1", Color::White);
        assert_eq!(white, view("6k1/5p2/8/3n4/8/8/5PP1/6K1 b - - 0 1", Color::Black));
        assert_eq!(white, view("1k6/1pp5/8/8/4N3/8/2P5/1K6 w - - 0 1", Color::White));
        assert_ne!(white, view("6k1/5pp1/8/8/3N4/8/5P2/6K1 w - - 0 1", Color::Black));
    }

    #[test]
    fn a_file_is_read_back_whole_or_refused() {
        let mut random = fastrand::Rng::with_seed(3);
        let network = noise(&mut random);
        let bytes = network.to_bytes();
        assert!(*Network::from_bytes(&bytes).unwrap() == network);
        for _ in 0..50 {
            let (mut damaged, at) = (bytes.clone(), random.usize(..bytes.len()));
            damaged[at] ^= random.u8(1..);
            assert!(Network::from_bytes(&damaged).is_err());
            assert!(Network::from_bytes(&bytes[..at]).is_err());
        }
        for length in 0..32 {
            assert!(Network::from_bytes(&bytes[..length]).is_err());
        }
    }

    #[test]
    fn a_mangled_file_with_a_true_checksum_is_refused_or_scores_short_of_a_win() {
        let mut random = fastrand::Rng::with_seed(4);
        let (bytes, mut read) = (noise(&mut random).to_bytes(), 0);
        let position = Position::new(Board::default());
        for _ in 0..60 {
            let mut mangled = bytes[..bytes.len() - size_of::<u32>()].to_vec();
            let at = random.usize(..mangled.len());
            match random.u8(..4) {
                0 => mangled.truncate(at),
                1 => mangled.insert(at, 0),
                2 => mangled[at..].fill(random.choice([0x7f, 0x80, 0xff]).unwrap()),
                _ => random.fill(&mut mangled[at..]),
            }
            mangled.extend(crc32fast::hash(&mangled).to_le_bytes());
            let Ok(network) = Network::from_bytes(&mangled) else { continue };
            assert!(network.to_bytes() == mangled);
            let score = |vectors| {
                let nnue = Nnue { network: network.clone(), vectors };
                nnue.start().evaluate(&position, 0, &mut WorkDone::default())
            };
            let widest = score(Vectors::widest());
            assert!(
                !widest.is_decisive() && Vectors::available().all(|kind| score(kind) == widest)
            );
            read += 1;
        }
        assert!((15..45).contains(&read), "{read}");
    }
}
