//! Which tree to search and how to value its leaves.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Evaluator, Tablebase};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Algorithm {
    /// Every move to a fixed depth.
    Minimax,
    /// Fail-soft alpha-beta that carries nothing from node to node.
    Alphabeta,
    /// Null windows, a transposition table and learned move ordering.
    #[default]
    Pvs,
    /// `pvs` with quiescence, extensions, reductions and pruning.
    Selective,
}

impl Algorithm {
    /// In the order of their discriminants.
    pub const ALL: [Algorithm; 4] = [Self::Minimax, Self::Alphabeta, Self::Pvs, Self::Selective];

    pub const fn name(self) -> &'static str {
        ["minimax", "alphabeta", "pvs", "selective"][self as usize]
    }

    /// Whether its root score always equals that of minimax.
    pub const fn is_exact(self) -> bool {
        !matches!(self, Self::Selective)
    }

    /// Whether one move's result can spare the search of others.
    pub const fn prunes(self) -> bool {
        !matches!(self, Self::Minimax)
    }

    pub const fn has_table(self) -> bool {
        matches!(self, Self::Pvs | Self::Selective)
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The order in which `alphabeta` tries moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// Likely best first.
    #[default]
    Best,
    Reversed,
    /// Shuffled, with the position as the seed.
    Random,
}

macro_rules! switches {
    ($($name:ident = $default:literal, from $first:ident: $about:literal;)*) => {
        /// Techniques that can be turned off one at a time.
        #[derive(Clone, Copy, Debug)]
        pub struct Switches {
            $(#[doc = $about] pub $name: bool,)*
        }

        impl Switches {
            /// Each switch's name, default, the simplest algorithm that has it, and what it does.
            pub const ALL: &[(&str, bool, Algorithm, &str)] =
                &[$((stringify!($name), $default, Algorithm::$first, $about)),*];

            /// The defaults, except where `setting` has a value for a switch's name.
            pub fn new(setting: impl Fn(&str) -> Option<bool>) -> Switches {
                Switches { $($name: setting(stringify!($name)).unwrap_or($default)),* }
            }
        }
    };
}

switches! {
    table_move = true, from Pvs: "try the table's move first";
    see = true, from Pvs: "put off captures that lose material by static exchange evaluation";
    killers = true, from Pvs: "try early the quiet moves that cut off at the same ply";
    countermove = true, from Pvs: "try early the quiet move that last refuted the previous move";
    history = true, from Pvs: "order quiet moves by how often they cut off";
    check_bonus = false, from Pvs: "order quiet checks and castling earlier";
    aspiration = true, from Pvs: "start each iteration with a window around an earlier score";
    quiescence = true, from Selective: "search captures past the horizon";
    check_extension = true, from Selective: "search a ply deeper when in check";
    mate_distance = true, from Selective: "skip lines too long to beat a known mate";
    repetition = true, from Selective: "score a repeat of the root or the search path as a draw";
    null_move = true, from Selective: "cut off if even passing is good enough";
    late_move_reductions = true, from Selective: "search late quiet moves less deeply at first";
    reverse_futility = true, from Selective: "cut off near the horizon when far above beta";
    razoring = true, from Selective: "try only captures near the horizon when far below alpha";
    futility = true, from Selective: "skip quiet moves near the horizon when well below alpha";
    late_move_pruning = true, from Selective: "skip the last quiet moves near the horizon";
    exchange_pruning = true, from Selective: "skip moves near the horizon that give away material";
    internal_reduction = true, from Selective: "search a ply less deeply where the table has no move";
    singular_extension = true, from Selective: "search a ply deeper a move far better than the rest";
    continuation = true, from Selective: "keep a history for each of the two moves before";
    correction = true, from Selective: "correct the evaluation by its past errors with the same pawns";
}

/// All that fixes the tree, apart from its root and depth.
#[derive(Clone)]
pub struct Setup {
    pub algorithm: Algorithm,
    /// `None` is `heatmap`.
    pub evaluator: Option<Arc<dyn Evaluator>>,
    pub order: Order,
    pub switches: Switches,
    pub tablebase: Option<Arc<dyn Tablebase>>,
}

impl Setup {
    pub fn new(algorithm: Algorithm) -> Setup {
        let switches = Switches::new(|_| None);
        Setup { algorithm, evaluator: None, order: Order::Best, switches, tablebase: None }
    }
}
