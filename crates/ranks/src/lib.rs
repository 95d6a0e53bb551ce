//! The variants in which ranks share nothing but messages.
//!
//! Each is written against the communicator of `plyscale-runtime`, so the same code runs on MPI and
//! in the simulator. This crate may also depend on `plyscale-search` and `plyscale-threads`.
//!
//! ```
//! assert_eq!(plyscale_ranks::MPI_SPLIT.name, "mpi-split");
//! ```

mod allocation;
mod split;
mod steal;
mod word;

pub use split::{MPI_ROOT, MPI_SPLIT};
pub use steal::MPI_STEAL;
