//! What an experiment leaves on disk, and the statistics drawn from it.
//!
//! A results folder outlives the program that filled it: every later release opens it. This crate
//! therefore depends on no other plyscale crate, and names algorithms and variants by plain text.
//!
//! ```
//! use plyscale_results::{Folder, Manifest, Row};
//!
//! let scratch = tempfile::tempdir()?;
//! let folder = Folder::create(scratch.path(), Manifest::default())?;
//! folder.append()?.write(&Row { nodes: Some(421), ..Row::default() })?;
//!
//! let mut nodes = 0;
//! Folder::open(scratch.path())?.for_each_row(|row| nodes += row.nodes.unwrap_or(0))?;
//! assert_eq!(nodes, 421);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cell;
mod contest;
mod error;
mod failure;
mod files;
mod folder;
mod manifest;
mod row;
mod row_file;
pub mod stats;
mod timeline;

pub use cell::as_text;
pub use contest::{Colour, Contest, GameResult, Termination, TimeControl};
pub use error::Error;
pub use failure::Failure;
pub use files::{file_stem, write_atomically};
pub use folder::Folder;
pub use manifest::{
    Build, FORMAT_VERSION, Family, Invocation, Limits, Machine, Manifest, Point, Position, Profile,
    Series, SuiteRecord,
};
pub use row::{CacheSource, MAX_WORKER_ENTRIES, NodeUse, Row, Source, Status};
pub use row_file::RowWriter;
pub use timeline::{Activity, Span, Timeline};
