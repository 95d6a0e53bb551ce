//! The quantised weights, and their file: a signature, the weights in the order of the fields as
//! little-endian 16-bit numbers, and a CRC-32 of all before it.

use std::sync::{Arc, LazyLock};

use super::{INPUTS, OUTPUTS};
use crate::Score;

pub const HIDDEN: usize = 128;
/// The whole numbers that stand for 1 in the hidden units and in the output layers.
pub const UNIT_ONE: i16 = 255;
pub const OUTPUT_ONE: i16 = 128;
/// The network gives the logarithm of the odds of winning, with a draw as half a win.
pub const CENTIPAWNS_PER_LOGIT: i32 = 250;
/// Well short of a proven win.
const GREATEST_SCORE: i32 = 10_000;

const SIGNATURE: &[u8] = b"plyscale nnue 1\n";
const WEIGHTS: usize = (INPUTS + 1) * HIDDEN + OUTPUTS * (2 * HIDDEN + 1);

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(64))]
pub struct Units(pub [i16; HIDDEN]);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Output {
    /// For the mover's view and then the opponent's. Each is less than [`OUTPUT_ONE`] in size.
    pub weights: [Units; 2],
    pub bias: i16,
}

impl Output {
    #[inline(always)]
    pub(super) fn score(&self, weighted_squares: i32) -> Score {
        let squared_one = i64::from(UNIT_ONE).pow(2);
        let logit = i64::from(weighted_squares) + i64::from(self.bias) * squared_one;
        let score = logit * i64::from(CENTIPAWNS_PER_LOGIT) / (squared_one * i64::from(OUTPUT_ONE));
        Score((score as i32).clamp(-GREATEST_SCORE, GREATEST_SCORE))
    }
}

#[derive(Clone, PartialEq, Eq)]
pub struct Network {
    pub inputs: [Units; INPUTS],
    pub biases: Units,
    pub outputs: [Output; OUTPUTS],
}

impl Network {
    pub const FILE_BYTES: usize = SIGNATURE.len() + 2 * WEIGHTS + size_of::<u32>();

    /// The network that ships with plyscale.
    pub fn built_in() -> Arc<Network> {
        static BUILT_IN: LazyLock<Arc<Network>> = LazyLock::new(|| {
            Network::from_bytes(include_bytes!("../../../weights/built-in.nnue"))
                .expect("it is whole")
        });
        BUILT_IN.clone()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let hidden = self.inputs.iter().chain([&self.biases]).flat_map(|units| units.0);
        let outputs = self.outputs.iter().flat_map(|output| {
            output.weights.iter().flat_map(|units| units.0).chain([output.bias])
        });
        let mut bytes = SIGNATURE.to_vec();
        bytes.extend(hidden.chain(outputs).flat_map(i16::to_le_bytes));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The error says what is wrong with the file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Arc<Network>, &'static str> {
        if !bytes.starts_with(SIGNATURE) {
            return Err("it is not a network written by `plyscale train`");
        }
        let (body, checksum) = bytes.split_at(bytes.len() - size_of::<u32>());
        if bytes.len() != Self::FILE_BYTES || crc32fast::hash(body).to_le_bytes() != checksum {
            return Err("the network is damaged or cut short");
        }
        let mut weights =
            body[SIGNATURE.len()..].as_chunks().0.iter().copied().map(i16::from_le_bytes);
        fn units(weights: &mut impl Iterator<Item = i16>) -> Units {
            Units(std::array::from_fn(|_| weights.next().expect("the length was checked")))
        }
        Ok(Arc::new(Network {
            inputs: std::array::from_fn(|_| units(&mut weights)),
            biases: units(&mut weights),
            outputs: std::array::from_fn(|_| Output {
                weights: [units(&mut weights), units(&mut weights)],
                bias: weights.next().expect("the length was checked"),
            }),
        }))
    }
}
