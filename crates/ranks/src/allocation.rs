//! How moves are dealt to ranks, and ranks to moves.

use plyscale_runtime::{Kind, Options, Setting, block};

#[derive(Clone, Copy)]
pub enum Allocation {
    RoundRobin,
    Contiguous,
}

impl Allocation {
    pub const SETTING: Setting = Setting {
        name: "allocation",
        about: "deal moves and ranks in turn, or in consecutive blocks",
        kind: Kind::Choice(&["round-robin", "contiguous"]),
    };

    pub fn of(options: &Options) -> Allocation {
        match options.choice(Self::SETTING.name) {
            "contiguous" => Allocation::Contiguous,
            _ => Allocation::RoundRobin,
        }
    }

    /// Which of `takers` gets item `index` of `items`.
    pub fn taker(self, index: usize, items: usize, takers: usize) -> usize {
        match self {
            Allocation::RoundRobin => index % takers,
            Allocation::Contiguous => (0..takers)
                .find(|&taker| block(taker, takers, items).contains(&index))
                .expect("the blocks cover all items"),
        }
    }
}
