//! Opening books and endgame tables, which a search uses only when asked to.
//!
//! Both work by narrowing the root's moves, so they suit every algorithm and variant.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, Weak};

use plyscale_notation::{Book, Game, Tablebases};
use plyscale_runtime::{Kind, Limits, Setting, Stop};
use plyscale_search::{Ply, Score, Tablebase, Wdl};

use crate::session::Backend;
use crate::{Checked, ConfigError, Error, Iteration, Outcome};

const BOOK: &str = "book";
const SYZYGY: &str = "syzygy";

pub(crate) const SETTINGS: [Setting; 2] = [
    Setting { name: BOOK, about: "a Polyglot opening book", kind: Kind::Path },
    Setting { name: SYZYGY, about: "a folder of Syzygy endgame tables", kind: Kind::Path },
];

/// Only that the files are there: a plan checks thousands of configurations.
pub(crate) fn check(checked: &Checked) -> Result<(), ConfigError> {
    if let Some(book) = checked.options.get(BOOK).filter(|book| !Path::new(book).is_file()) {
        return Err(ConfigError::new(BOOK, format!("there is no book file {book}")));
    }
    let mut folders = checked.options.get(SYZYGY).into_iter().flat_map(std::env::split_paths);
    match folders.find(|folder| !folder.is_dir() && !folder.as_os_str().is_empty()) {
        Some(folder) => {
            Err(ConfigError::new(SYZYGY, format!("there is no Syzygy folder {}", folder.display())))
        }
        None => Ok(()),
    }
}

/// The tables for `selective` to probe inside its tree.
pub(crate) fn tablebase(checked: &Checked) -> Result<Option<Arc<dyn Tablebase>>, Error> {
    Ok(open_tables(checked)?.map(|tables| tables as Arc<dyn Tablebase>))
}

/// Puts the book and the tables in front of a backend.
pub(crate) fn wrap(
    checked: &Checked,
    backend: Box<dyn Backend>,
) -> Result<Box<dyn Backend>, Error> {
    let book = checked.options.get(BOOK).map(Book::open).transpose();
    let book = book.map_err(|cause| ConfigError::new(BOOK, cause.to_string()))?;
    Ok(match (book, open_tables(checked)?) {
        (None, None) => backend,
        (book, tables) => Box::new(Advised { backend, book, tables, seed: checked.config.seed }),
    })
}

/// The root and the tree share one set of tables, so that the root learns of damage met in the tree.
fn open_tables(checked: &Checked) -> Result<Option<Arc<Tablebases>>, ConfigError> {
    static OPEN: Mutex<BTreeMap<String, Weak<Tablebases>>> = Mutex::new(BTreeMap::new());
    let Some(folders) = checked.options.get(SYZYGY) else { return Ok(None) };
    let mut open = OPEN.lock().unwrap();
    let tables = match open.get(folders).and_then(Weak::upgrade) {
        Some(tables) => tables,
        None => Arc::new(Tablebases::open(folders).map_err(bad_tables)?),
    };
    open.insert(folders.clone(), Arc::downgrade(&tables));
    Ok(Some(tables))
}

fn bad_tables(cause: impl ToString) -> ConfigError {
    ConfigError::new(SYZYGY, cause.to_string())
}

struct Advised {
    backend: Box<dyn Backend>,
    book: Option<Book>,
    tables: Option<Arc<Tablebases>>,
    seed: u64,
}

impl Backend for Advised {
    fn clear(&mut self) -> Result<(), Error> {
        self.backend.clear()
    }

    fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &Stop,
        on_iteration: &mut dyn FnMut(&Iteration),
    ) -> Result<Outcome, Error> {
        let mut limits = limits.clone();
        // Neither knows the shortest mate, so a search for one is left all its moves.
        let candidates = match &limits.root_moves[..] {
            _ if limits.mate.is_some() => Vec::new(),
            [] => game.legal_moves(),
            chosen => chosen.to_vec(),
        };
        let book_move = self
            .book
            .as_ref()
            .and_then(|book| book.choose(game.position(), &candidates, self.seed));
        if let Some(book_move) = book_move {
            // One ply costs nothing, and makes the score and the counts real.
            (limits.root_moves, limits.depth) = (vec![book_move], Some(1));
            let outcome = self.backend.search(game, &limits, stop, on_iteration)?;
            return Ok(Outcome { from_book: true, ..outcome });
        }
        let Some(tables) = &self.tables else {
            return self.backend.search(game, &limits, stop, on_iteration);
        };

        let mut known = None;
        if let Some(advice) = tables.advise(game, &candidates).map_err(bad_tables)? {
            (limits.root_moves, known) = (advice.moves, Some(advice.outcome));
        }
        let corrected = |iteration: &Iteration| Iteration {
            score: correct(iteration.score, known),
            ..iteration.clone()
        };
        let outcome = self
            .backend
            .search(game, &limits, stop, &mut |iteration| on_iteration(&corrected(iteration)))?;
        tables.check().map_err(bad_tables)?;
        let iterations = outcome.iterations.iter().map(corrected).collect();
        Ok(Outcome { score: correct(outcome.score, known), iterations, ..outcome })
    }
}

/// What the tables know replaces what the search guessed, but not a mate that it found.
fn correct(score: Score, known: Option<Wdl>) -> Score {
    match known.filter(|_| score.mate_in().is_none()) {
        Some(Wdl::Win) => Score::tablebase_win_at(Ply::ROOT),
        Some(Wdl::Loss) => -Score::tablebase_win_at(Ply::ROOT),
        Some(Wdl::Draw) => Score::DRAW,
        None => score,
    }
}
