//! Chess as text and files: FEN, moves, EPD suites, PGN, Polyglot books and Syzygy tables.
//!
//! Everything here is checked by `shakmaty`; the search only ever sees boards built from a valid
//! [`Game`]. Of plyscale's crates, this one may depend on `plyscale-search` alone.
//!
//! ```
//! use plyscale_notation::Game;
//!
//! let mut game = Game::start();
//! game.play("e4")?;
//! game.play("c7c5")?;
//! assert_eq!(game.fen(), "rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2");
//! assert_eq!(game.boards().len(), 3);
//! # Ok::<(), plyscale_notation::MoveError>(())
//! ```

mod board;
mod book;
mod ending;
mod fen;
mod game;
mod moves;
mod pgn;
mod suite;
mod tablebases;

pub use book::{Book, BookError, BookMove};
pub use ending::Ending;
pub use fen::{FenError, Repair};
pub use game::Game;
pub use moves::{MoveError, read_move, uci_text};
pub use pgn::{PgnGame, pgn_date, read_pgn};
pub use suite::{Entry, LineNote, Suite, SuiteError, Verdict};
pub use tablebases::{Advice, TablebaseError, Tablebases};
