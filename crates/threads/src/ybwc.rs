//! `ybwc`, young brothers wait, and `pv-split`, its ancestor that splits only on the leftmost path.

use plyscale_runtime::{Family, Kind, Pass, Setting, Variant};
use plyscale_search::Depth;

use crate::crew::{Crew, Policy, suited_split_depth};

/// The leftmost path has few nodes, so even its shallow ones are shared.
const PV_SPLIT_DEPTH: Depth = Depth(3);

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
        Crew::new(pass, Policy { split_depth: PV_SPLIT_DEPTH, leftmost_only: true })
            .search()
            .map(Some)
    },
    ..YBWC
};

/// The policy of a variant that has the setting [`SPLIT_DEPTH`].
pub fn young_brothers_wait(pass: &Pass) -> Policy {
    let split_depth = match pass.options().number(SPLIT_DEPTH.name) {
        0 => suited_split_depth(pass),
        given => Depth(given as i32),
    };
    Policy { split_depth, leftmost_only: false }
}
