//! Real MPI ranks: the session starts copies of this program through a launcher, and talks to rank 0
//! in lines of JSON over the launcher's standard input and output.

mod parent;
#[cfg(feature = "mpi")]
mod rank;

pub(crate) use parent::Launched;
use plyscale_notation::Game;
use plyscale_runtime::Limits;
#[cfg(feature = "mpi")]
pub use rank::serve_rank;
use serde::{Deserialize, Serialize};

use crate::{Config, Iteration, Outcome};

/// A rank is started with this argument and the number of ranks, and must call [`serve_rank`].
pub const RANK_COMMAND: &str = "mpi-rank";

/// Starts each reply, since launchers print lines of their own.
const REPLY_MARK: &str = "plyscale-reply:";

#[derive(Serialize, Deserialize)]
enum Request {
    Open(Config),
    Clear,
    Search(Box<Game>, Limits),
    Stop,
    TimeMessages,
    Quit,
}

#[derive(Serialize, Deserialize)]
enum Reply {
    Opened {
        granted_cores: usize,
    },
    Cleared,
    Iteration(Iteration),
    Outcome(Box<Outcome>),
    /// Nanoseconds for a message between ranks 0 and 1, and for an empty poll.
    MessageTimes([f64; 2]),
    Failed(String),
}

/// The name and version of the MPI library, in a build that has one.
pub fn mpi_library() -> Option<String> {
    #[cfg(feature = "mpi")]
    return plyscale_runtime::MpiWorld::library_version();
    #[cfg(not(feature = "mpi"))]
    None
}

/// Serves as one of `_ranks` ranks, which a build without MPI can't.
#[cfg(not(feature = "mpi"))]
pub fn serve_rank(_registry: &crate::Registry, _ranks: usize) -> Result<(), crate::Error> {
    Err(crate::Error::failed("this build has no MPI"))
}
