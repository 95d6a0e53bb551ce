//! Other people's engines, driven over UCI.
//!
//! [`UciClient`] is the conversation with one engine; the `uci` variant is built on it.

mod backend;
mod client;
mod error;
mod process;
mod protocol;
mod tally;

pub(crate) use backend::{Outside, UCI, check, open};
pub use client::{Answer, Patience, UciClient};
pub use error::UciError;
pub(crate) use process::{POLL, Process};
pub use protocol::Info;
