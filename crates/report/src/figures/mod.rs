//! The figures of a report. Each kind is one function, which draws only what the data supports.

mod ablation;
mod against_workers;
mod by_depth;
mod by_position;
mod common;
mod contrasts;
mod load;
mod scaling;
mod solved;
mod stacks;
mod timeline;

pub use common::resampled;
pub use timeline::timelines;

use crate::plot::Figure;
use crate::view::View;

type Maker = fn(&View) -> Vec<Figure>;

/// In the order of the page. The names are those of the files, and of `figures.toml`'s tables.
pub const KINDS: &[(&str, Maker)] = &[
    ("speedup", scaling::speedup),
    ("against", contrasts::against),
    ("losses", stacks::losses),
    ("efficiency", scaling::efficiency),
    ("time", scaling::time),
    ("speedup-by-position", by_position::sweep),
    ("position-spread", by_position::spread),
    ("node-ratio", scaling::node_ratio),
    ("nodes", scaling::nodes),
    ("nodes-per-second", scaling::nodes_per_second),
    ("serial-fraction", scaling::serial_fraction),
    ("waiting", scaling::waiting),
    ("lock-waiting", scaling::lock_waiting),
    ("load", load::load),
    ("cache-misses", scaling::cache_misses),
    ("cache-misses-per-node", scaling::cache_misses_per_node),
    ("cache-miss-kinds", stacks::miss_kinds),
    ("simulator-error", contrasts::simulator_error),
    ("ablation", ablation::ablations),
    ("depth", scaling::depth),
    ("solved", solved::solved),
    ("solved-by-time", solved::solved_by_time),
    ("nodes-by-depth", by_depth::nodes),
    ("time-by-depth", by_depth::time),
];

/// Draws one kind under `name`.
pub fn make(maker: Maker, name: &str, view: &View) -> Vec<Figure> {
    let mut figures = maker(view);
    for figure in &mut figures {
        figure.panels.retain(|panel| panel.has_data());
    }
    Figure::numbered(name, figures.into_iter().filter(|figure| !figure.panels.is_empty())).collect()
}
