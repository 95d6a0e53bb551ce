//! The hidden units of one position, worked out from those of another by the men that differ.
//!
//! These are plain loops, which the compiler turns into each kind of vector code.

use cozy_chess::Color;

use super::{Men, Network, UNIT_ONE, Units};
use crate::Score;

#[derive(Clone, Copy)]
pub(super) struct Accumulator {
    views: [Units; Color::NUM],
    men: Men,
}

impl Accumulator {
    pub fn empty(network: &Network) -> Accumulator {
        Accumulator { views: [network.biases; _], men: Men::default() }
    }

    /// Makes `levels[to]` the accumulator of `men`, starting from `levels[from]`.
    #[inline(always)]
    pub fn update(levels: &mut [Accumulator], from: usize, to: usize, men: Men, network: &Network) {
        levels[to].views[0] = levels[from].view_of(men, Color::White, network);
        levels[to].views[1] = levels[from].view_of(men, Color::Black, network);
        levels[to].men = men;
    }

    #[inline(always)]
    fn view_of(&self, men: Men, view: Color, network: &Network) -> Units {
        let orientation = men.orientation(view);
        // A king that changes wings mirrors every input of its view.
        let (before, mut units) = if orientation == self.men.orientation(view) {
            (self.men, self.views[view as usize])
        } else {
            (Men::default(), network.biases)
        };
        for square in before.missing_from(men) {
            let weights = &network.inputs[before.input(square, view, orientation)];
            for (unit, weight) in units.0.iter_mut().zip(&weights.0) {
                *unit = unit.wrapping_sub(*weight);
            }
        }
        for square in men.missing_from(before) {
            let weights = &network.inputs[men.input(square, view, orientation)];
            for (unit, weight) in units.0.iter_mut().zip(&weights.0) {
                *unit = unit.wrapping_add(*weight);
            }
        }
        units
    }

    #[inline(always)]
    pub fn score(&self, mover: Color, network: &Network) -> Score {
        let output = &network.outputs[self.men.output()];
        let mut sum = 0i32;
        for view in Color::ALL {
            let weights = &output.weights[usize::from(view != mover)];
            for (&unit, weight) in self.views[view as usize].0.iter().zip(&weights.0) {
                let clipped = unit.clamp(0, UNIT_ONE);
                // The first product fits 16 bits, so the second is one multiply-and-add instruction.
                sum =
                    sum.wrapping_add(i32::from(clipped.wrapping_mul(*weight)) * i32::from(clipped));
            }
        }
        output.score(sum)
    }
}
