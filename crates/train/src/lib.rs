//! Self-play and training. Each generation plays games with the previous one's network, the first
//! with `heatmap`, and then goes on training the network on the latest games.
//!
//! It depends on the search and runtime crates. The same recipe gives the same files on any number
//! of threads, however often it is interrupted.
//!
//! ```
//! use plyscale_train::{Recipe, Training};
//!
//! let folder = tempfile::tempdir()?;
//! let recipe = Recipe { games: 8, nodes: 100, epochs: 1, ..Recipe::USUAL };
//! let mut training = Training::open(folder.path(), recipe)?;
//! let generation = training.next_generation(&|_, _, _| {})?;
//! assert!(generation.positions > 0 && generation.network.exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod descent;
mod factors;
mod folder;
mod heatmap;
mod network;
mod record;
mod samples;
mod selfplay;
mod training;
mod tutor;

pub use folder::Error;
pub use training::{Generation, Progress, Recipe, Training};
