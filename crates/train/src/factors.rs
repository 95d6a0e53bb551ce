//! Weights for a man on a square, learned as a sum: one part for the man anywhere, one for it on that
//! rank, one for it on that file, and one for that square alone. A square seldom seen then starts
//! from what its neighbours know.

/// Rows of `width` weights, for `men` kinds of man.
#[derive(Clone, Copy)]
pub(crate) struct Factors {
    pub men: usize,
    pub width: usize,
}

const PARTS_PER_MAN: usize = 64 + 8 + 8 + 1;

impl Factors {
    pub const fn parts(self) -> usize {
        self.men * PARTS_PER_MAN * self.width
    }

    /// As many of the parts, the first, are for single squares.
    pub const fn weights(self) -> usize {
        self.men * 64 * self.width
    }

    #[inline(always)]
    fn rows_of(self, input: usize) -> [usize; 4] {
        let (man, square) = (input / 64, input % 64);
        let shared = self.men * 64 + man * (PARTS_PER_MAN - 64);
        [input, shared + square / 8, shared + 8 + square % 8, shared + 16]
            .map(|row| row * self.width)
    }

    /// Appends the weights that `parts` add up to.
    #[inline(always)]
    pub fn compose(self, parts: &[f32], weights: &mut Vec<f32>) {
        for input in 0..self.men * 64 {
            let [a, b, c, d] = self.rows_of(input).map(|row| &parts[row..][..self.width]);
            weights.extend((0..self.width).map(|at| a[at] + b[at] + c[at] + d[at]));
        }
    }

    /// Adds the gradient of each weight to those of its parts.
    #[inline(always)]
    pub fn spread(self, of_weights: &[f32], of_parts: &mut [f32]) {
        for (input, gradient) in of_weights[..self.weights()].chunks_exact(self.width).enumerate() {
            for row in self.rows_of(input) {
                add(&mut of_parts[row..], gradient);
            }
        }
    }
}

#[inline(always)]
pub(crate) fn add(sums: &mut [f32], values: &[f32]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value;
    }
}
