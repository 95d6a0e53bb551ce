//! The openings of a match: read from EPD or PGN, frozen as PGN, and dealt out as games.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use plyscale_notation::{Entry, Game, LineNote, Suite, read_pgn};
use plyscale_results::{Colour, Folder};

use crate::Error;
use crate::machine::sha256;

pub const BUILT_IN: &str = "builtin:openings";
pub const FROZEN: &str = "openings.pgn";
const MOST: usize = 50_000;
/// A longer opening is probably a whole game.
const LONG_PLIES: usize = 40;

/// Distinct positions in which play can go on, each with the moves that led to it.
#[derive(Default)]
pub struct Openings {
    games: Vec<Game>,
    pub warnings: Vec<String>,
    pub skipped: Vec<String>,
}

impl Openings {
    /// A file named `.pgn` is PGN, of which the first `plies` of each game count. Any other is EPD.
    pub fn read(source: &Path, plies: usize, skip_bad: bool) -> Result<Self, String> {
        let file = source.display().to_string();
        if file == BUILT_IN {
            return Self::of_pgn(&file, include_bytes!("openings.pgn"), plies);
        }
        let bytes = Suite::source_bytes(source).map_err(|cause| cause.to_string())?;
        if source.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pgn")) {
            return Self::of_pgn(&file, &bytes, plies);
        }
        let suite =
            Suite::from_bytes(&file, &bytes, skip_bad).map_err(|cause| cause.to_string())?;
        let games = suite.entries.into_iter().map(|entry| (entry.line, entry.game));
        let skipped = suite.skipped.iter().map(ToString::to_string).collect();
        Ok(Self { skipped, ..Self::checked(&file, games, &suite.warnings)? })
    }

    fn of_pgn(file: &str, bytes: &[u8], plies: usize) -> Result<Self, String> {
        let (games, warnings) = read_pgn(file, bytes, plies).map_err(|note| note.to_string())?;
        Self::checked(file, games.into_iter().map(|read| (read.line, read.game)), &warnings)
    }

    fn checked(
        file: &str,
        games: impl Iterator<Item = (usize, Game)>,
        notes: &[LineNote],
    ) -> Result<Self, String> {
        let mut warnings: Vec<_> = notes.iter().map(ToString::to_string).collect();
        let (mut kept, mut seen, mut repeated) = (Vec::new(), HashSet::new(), Vec::new());
        for (line, game) in games {
            if let Some(ending) = game.ending() {
                return Err(format!(
                    "{file}:{line}: the game is already over ({ending}); remove it, or cut games short with opening_plies"
                ));
            }
            if kept.len() == MOST {
                warnings.push(format!("{file}: only the first {MOST} openings are used"));
                break;
            }
            // The same games again would narrow the interval without adding to what is known.
            if seen.insert(game.position().clone()) { kept.push(game) } else { repeated.push(line) }
        }
        if kept.is_empty() {
            return Err(format!("{file} holds no openings"));
        }
        warnings.extend(repeated.first().map(|line| {
            format!("{file}:{line}: left out, as is any later opening that repeats a position ({} in all)", repeated.len())
        }));
        if kept.iter().any(|game| game.uci_moves().len() > LONG_PLIES) {
            warnings.push(format!("{file}: some openings are over {LONG_PLIES} plies long; opening_plies cuts them short"));
        }
        Ok(Self { games: kept, warnings, skipped: Vec::new() })
    }

    /// The same for any two files that mean the same.
    pub fn frozen_text(&self) -> String {
        self.games.iter().map(Game::bare_pgn).collect()
    }

    /// Two games for each opening, such as `12w` and `12b`. Openings are shuffled, since books are
    /// often sorted.
    pub fn dealt(self, seed: u64) -> Vec<Entry> {
        let mut numbered: Vec<_> = (1_usize..).zip(self.games).collect();
        fastrand::Rng::with_seed(seed).shuffle(&mut numbered);
        let pair = |(number, game): (usize, Game)| {
            ['w', 'b'].map(|colour| Entry {
                id: format!("{number}{colour}"),
                game: game.clone(),
                ..Entry::default()
            })
        };
        numbered.into_iter().flat_map(pair).collect()
    }
}

/// The colour of the series in the game with this id.
pub fn colour_in(id: &str) -> Colour {
    if id.ends_with('w') { Colour::White } else { Colour::Black }
}

/// One entry for each of the manifest's positions.
pub fn of_folder(folder: &Folder) -> Result<Vec<Entry>, Error> {
    let (path, manifest) = (folder.path().join(FROZEN), folder.manifest());
    let openings = Openings::read(&path, usize::MAX, false).map_err(Error::Refused)?;
    let is_intact = sha256(openings.frozen_text().as_bytes()) == manifest.suite.sha256;
    let mut all: HashMap<_, _> =
        openings.dealt(0).into_iter().map(|entry| (entry.id.clone(), entry)).collect();
    let entries: Option<_> = manifest.positions.iter().map(|game| all.remove(&game.id)).collect();
    entries.filter(|_| is_intact).ok_or_else(|| {
        Error::refused(format!("{} has changed since the experiment was frozen", path.display()))
    })
}
