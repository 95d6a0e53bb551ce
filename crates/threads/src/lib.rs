//! The variants in which threads share one process's memory.
//!
//! Each is written against `plyscale-runtime` alone, so the same code runs on a rayon pool and in
//! the simulator. This crate may depend on `plyscale-search` and `plyscale-runtime`.
//!
//! ```
//! assert_eq!(plyscale_threads::LOOP.name, "loop");
//! ```

mod abdada;
pub mod crew;
mod fork_join;
mod lazy_smp;
mod race;
mod root_loop;
mod ybwc;

pub use abdada::ABDADA;
pub use fork_join::FORK_JOIN;
pub use lazy_smp::LAZY_SMP;
pub use root_loop::LOOP;
pub use ybwc::{PV_SPLIT, SPLIT_DEPTH, YBWC, young_brothers_wait};
