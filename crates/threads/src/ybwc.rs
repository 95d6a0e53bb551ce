//! `ybwc`, young brothers wait, and `pv-split`, its ancestor that splits only on the leftmost path.

use plyscale_runtime::{Family, Kind, Pass, Setting, Variant};
use plyscale_search::{Algorithm, Depth};

use crate::crew::{Crew, FEW_WORKERS, Policy};

pub const SPLIT_DEPTH: Setting = Setting {
    name: "split_depth",
    about: "the least depth left at a split point; 0 suits it to the algorithm and workers",
    kind: Kind::Number { default: 0, min: 0, max: 100 },
};

pub const YBWC: Variant = Variant {
    name: "ybwc",
    about: "young brothers wait: any node's later moves are shared once its first is searched",
    family: Family::Threads,
    needs_table: false,
    simulates: true,
    settings: &[SPLIT_DEPTH],
    search: |pass| Crew::new(pass, young_brothers_wait(pass)).search().map(Some),
};

pub const PV_SPLIT: Variant = Variant {
    name: "pv-split",
    about: "moves are shared only along the leftmost path",
    settings: &[],
    search: |pass| {
        Crew::new(pass, Policy { split_depth: Depth(3), leftmost_only: true }).search().map(Some)
    },
    ..YBWC
};

/// The policy of a variant that has the setting [`SPLIT_DEPTH`].
pub fn young_brothers_wait(pass: &Pass) -> Policy {
    let split_depth = match (pass.options().number(SPLIT_DEPTH.name), pass.algorithm()) {
        (0, Algorithm::Minimax) => 3,
        (0, _) if pass.threads() * pass.world.size() > FEW_WORKERS => 4,
        (0, Algorithm::Selective) => (pass.depth.0 - 2).clamp(4, 7),
        // Ranks share table entries from this depth on, and would repeat too much without these.
        (0, _) if pass.world.size() > 1 => (pass.depth.0 - 2).clamp(4, 5),
        (0, _) => (pass.depth.0 - 2).clamp(4, 6),
        (given, _) => given as i32,
    };
    Policy { split_depth: Depth(split_depth), leftmost_only: false }
}
