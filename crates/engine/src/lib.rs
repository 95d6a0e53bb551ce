//! The registry of variants, and one way to run any of them: on threads, on MPI ranks, in the
//! simulator, or as an outside UCI engine.
//!
//! It may depend on the search, runtime, variant, simulator and notation crates.
//!
//! ```
//! use plyscale_engine::{Config, Game, Limits, Registry};
//!
//! let config = Config { variant: "loop".into(), workers: 2, ..Config::default() };
//! let limits = Limits { depth: Some(4), ..Limits::default() };
//! let outcome = plyscale_engine::search(&Registry::standard(), &config, &Game::start(), &limits)?;
//! assert_eq!(outcome.pv.len(), 4);
//! # Ok::<(), plyscale_engine::Error>(())
//! ```

mod calibrate;
mod check;
mod clock;
mod config;
mod error;
mod evaluators;
mod knowledge;
mod launch;
mod local;
mod outcome;
mod outside;
mod player;
mod registry;
mod session;
mod settings;
mod simulated;

pub use calibrate::calibrate;
pub use check::{Checker, Fault, Schedule};
pub use clock::{Budget, Clock, has_seen_past_mate};
pub use config::{Checked, Config, MOST_WORKERS};
pub use error::{ConfigError, Error, nearest};
pub use evaluators::Eval;
pub use launch::{RANK_COMMAND, mpi_library, serve_rank};
pub use outcome::{Account, Iteration, Outcome, Source, Span, TreeNode};
pub use player::{Allowance, NoReply, PLAYER_COMMAND, Player, Reply, Thought, serve_player};
pub use plyscale_notation::Game;
pub use plyscale_runtime::{
    Activity, CacheCounts, CacheSource, Family, Kind, Limits, Setting, Stop, Variant,
    granted_cores, physical_cores,
};
pub use plyscale_search::{Algorithm, Depth, Score};
pub use registry::Registry;
pub use session::{Session, search};
