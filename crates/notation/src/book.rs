//! Opening books in the Polyglot format: 16-byte big-endian records, sorted by position key.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use shakmaty::uci::UciMove;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{Chess, EnPassantMode, Position, Role, Square};

use crate::uci_text;

const RECORD_BYTES: usize = 16;

type Record = [u8; RECORD_BYTES];

/// A Polyglot opening book, held in memory.
pub struct Book {
    bytes: Vec<u8>,
}

/// A legal move from a book, in UCI text, and how strongly the book recommends it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BookMove {
    pub uci: String,
    pub weight: u16,
}

/// Why a book was refused.
#[derive(Debug, thiserror::Error)]
pub enum BookError {
    #[error("cannot read the book {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("the book {} is larger than the limit of {} MiB", .0.display(), Book::MAX_BYTES >> 20)]
    TooLarge(PathBuf),
    #[error("{} is damaged or is not a Polyglot book: {cause}", path.display())]
    Damaged { path: PathBuf, cause: &'static str },
}

impl Book {
    pub const MAX_BYTES: u64 = 1 << 30;

    pub fn open(path: impl AsRef<Path>) -> Result<Self, BookError> {
        let path = path.as_ref();
        let unreadable = |cause| BookError::Unreadable { path: path.into(), cause };
        let damaged = |cause| Err(BookError::Damaged { path: path.into(), cause });
        let file = File::open(path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        if size > Self::MAX_BYTES {
            return Err(BookError::TooLarge(path.into()));
        }
        let mut book = Self { bytes: Vec::with_capacity(size as usize) };
        file.take(size).read_to_end(&mut book.bytes).map_err(unreadable)?;
        if book.bytes.is_empty() {
            damaged("it is empty")
        } else if !book.bytes.len().is_multiple_of(RECORD_BYTES) {
            damaged("it ends in the middle of a record")
        } else if !book.records().is_sorted_by_key(key_of) {
            damaged("its records are out of order")
        } else {
            Ok(book)
        }
    }

    /// The book's moves in a position, strongest first. A weight of 0 means "never play this".
    pub fn moves(&self, position: &Chess) -> Vec<BookMove> {
        let key = polyglot_key(position);
        let records = self.records();
        let first = records.partition_point(|record| key_of(record) < key);
        let mut moves: Vec<BookMove> = records[first..]
            .iter()
            .take_while(|record| key_of(record) == key)
            .filter_map(|record| decode(record, position))
            .filter(|found| found.weight > 0)
            .collect();
        moves.sort_by_key(|found| std::cmp::Reverse(found.weight));
        moves
    }

    /// One of the book's moves that is among `candidates`. Seed 0 takes the strongest; any other
    /// draws by weight, always alike for one seed and position.
    pub fn choose(&self, position: &Chess, candidates: &[String], seed: u64) -> Option<String> {
        let mut moves = self.moves(position);
        moves.retain(|found| candidates.contains(&found.uci));
        let total: u64 = moves.iter().map(|found| u64::from(found.weight)).sum();
        let mut ticket = match seed {
            0 => 0,
            _ => fastrand::Rng::with_seed(seed ^ polyglot_key(position)).u64(..total.max(1)),
        };
        let holds_ticket = |found: &BookMove| {
            let left = ticket.checked_sub(found.weight.into());
            left.map(|left| ticket = left).is_none()
        };
        moves.into_iter().find(holds_ticket).map(|found| found.uci)
    }

    fn records(&self) -> &[Record] {
        self.bytes.as_chunks().0
    }
}

fn polyglot_key(position: &Chess) -> u64 {
    position.zobrist_hash::<Zobrist64>(EnPassantMode::PseudoLegal).0
}

fn key_of(record: &Record) -> u64 {
    (u128::from_be_bytes(*record) >> 64) as u64
}

/// `None` for an illegal move, which belongs to another position with the same key.
fn decode(record: &Record, position: &Chess) -> Option<BookMove> {
    let packed = u32::from(u16::from_be_bytes([record[8], record[9]]));
    let promotions =
        [None, Some(Role::Knight), Some(Role::Bishop), Some(Role::Rook), Some(Role::Queen)];
    let written = UciMove::Normal {
        from: Square::new(packed >> 6 & 63),
        to: Square::new(packed & 63),
        promotion: *promotions.get(packed as usize >> 12)?,
    };
    // Books castle as "king takes rook"; going through a legal move makes that e1g1.
    let uci = uci_text(written.to_move(position).ok()?);
    Some(BookMove { uci, weight: u16::from_be_bytes([record[10], record[11]]) })
}
