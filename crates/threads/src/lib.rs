//! The variants in which threads share one process's memory.
//!
//! Each is written against `plyscale-runtime` alone, so the same code runs on a rayon pool and in
//! the simulator. This crate may depend on `plyscale-search` and `plyscale-runtime`.
//!
//! ```
//! assert_eq!(plyscale_threads::LOOP.name, "loop");
//! ```

mod fork_join;
mod root_loop;

pub use fork_join::FORK_JOIN;
pub use root_loop::LOOP;
