//! Runs the real search code as many virtual workers on one thread.
//!
//! Each worker is a coroutine with a clock of its own, and the one whose clock is earliest runs
//! next. Work, messages, locks and cache misses advance a clock by the costs in a [`Profile`]. This
//! crate may depend on `plyscale-search` and `plyscale-runtime`.
//!
//! ```
//! use plyscale_runtime::Placement;
//! use plyscale_sim::{Profile, Simulation};
//!
//! let profile = Profile::load("bridges2").unwrap();
//! let simulation =
//!     Simulation { profile: &profile, ranks: 8, threads: 1, placement: Placement::Compact, seed: 0, models_caches: false };
//! let (sums, _) = simulation.run(&|_team, world| {
//!     let mut words = [world.rank() as u64];
//!     world.sum(&mut words);
//!     words[0]
//! });
//! assert_eq!(sums, [28; 8]);
//! ```

mod cache;
mod costs;
mod machine;
mod memory;
mod network;
mod profile;
mod scheduler;
mod team;

pub use machine::Simulation;
pub use profile::{Latencies, Network, Profile, Topology};
