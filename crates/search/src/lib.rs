//! The serial chess search that every parallel variant shares: board, evaluators, move ordering,
//! transposition table and the one node routine.
//!
//! It starts no thread, reads no clock, does no I/O, and depends on no other plyscale crate.
//!
//! ```
//! use plyscale_search::{Algorithm, Depth, History, Root, Searcher, Setup, Table, Window};
//!
//! let root = Root::new(&[Default::default()]);
//! let setup = Setup::new(Algorithm::Minimax);
//! let (table, history) = (Table::new(0), History::new(setup.algorithm));
//! let mut searcher = Searcher::new(&setup, &root, &table, &history);
//! let finding = searcher.search(&searcher.root_node(Depth(3), Window::FULL)).unwrap();
//! assert_eq!(finding.line.len(), 3);
//! assert_eq!(searcher.counts().leaves, 8_902);
//! ```

mod eval;
mod hooks;
mod meter;
mod moves;
mod node;
mod ordering;
mod perft;
mod position;
mod progress;
mod root;
mod score;
mod searcher;
mod setup;
mod table;
mod tablebase;

pub use cozy_chess;
pub use eval::{Anneal, Evaluation, Evaluator, Tally, nnue};
pub use hooks::{Aborted, Referee, Searched, Sharing};
pub use meter::{Access, Memory, Meter, Tracer, Visit, Work, WorkDone};
pub use moves::{Line, Move};
pub use node::{Candidate, Expected, Node, Site};
pub use ordering::{History, MoveList};
pub use perft::perft;
pub use position::Position;
pub use progress::{Finding, Progress, Standing};
pub use root::Root;
pub use score::{Bound, Depth, Ply, Score, Window};
pub use searcher::{Counts, Searcher};
pub use setup::{Algorithm, Order, Setup, Switches};
pub use table::{Entry, Table};
pub use tablebase::{Tablebase, Wdl};
