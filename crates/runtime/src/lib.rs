//! What a parallel variant stands on: a [`Team`] of threads, a [`Communicator`] between ranks, and
//! the iterative deepening that calls a [`Variant`] once for each [`Pass`] over the root.
//!
//! Both traits have a real implementation here, on rayon and on MPI (the `mpi` feature), and a
//! simulated one in `plyscale-sim`. This crate depends only on `plyscale-search`.
//!
//! ```
//! use plyscale_runtime::{Limits, Options, Process, SERIAL, Solo, Stop};
//! use plyscale_search::{Algorithm, Root, Setup, Table};
//!
//! let process = Process::new(Setup::new(Algorithm::Minimax), Table::new(0), 1, SERIAL, Options::default());
//! let limits = Limits { depth: Some(3), ..Limits::default() };
//! let root = Root::new(&[Default::default()]);
//! let report = process.search(&Solo::new(), &Solo::new(), &root, &limits, &Stop::new(), &mut |_| {});
//! assert_eq!(report.iterations[2].counts.leaves, 8_902);
//! ```

mod communicator;
mod counters;
mod dealing;
mod deepening;
mod ledger;
mod limits;
#[cfg(feature = "mpi")]
mod mpi_world;
mod pass;
mod placement;
mod process;
mod rayon_team;
mod shared;
mod solo;
mod team;
mod variant;
mod worker;

pub use communicator::Communicator;
pub use counters::{CacheCounts, CacheSource, Counters};
pub use dealing::block;
pub use deepening::{Finished, Report};
pub use ledger::{Activity, Ledger, Span};
pub use limits::{Limits, Stop};
#[cfg(feature = "mpi")]
pub use mpi_world::MpiWorld;
pub use pass::Pass;
pub use placement::{Cores, Placement, granted_cores, physical_cores, pin_this_thread};
pub use process::{Process, Recording};
pub use rayon_team::{RayonTeam, is_pool_thread};
pub use shared::{Address, Counter, Lock};
pub use solo::Solo;
pub use team::{Member, Team};
pub use variant::{Family, Kind, Options, SERIAL, Setting, Variant};
pub use worker::Worker;
