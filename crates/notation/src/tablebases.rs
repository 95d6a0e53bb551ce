//! Syzygy endgame tables: choosing moves at the root, and probing inside the search.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use shakmaty::{Chess, Position};
use shakmaty_syzygy::{AmbiguousWdl, Material, ProbeError, Syzygy, SyzygyError, Tablebase, Wdl};

use crate::board::to_position;
use crate::{Game, uci_text};

/// The Syzygy tables in some folders. Files are opened when they are first needed.
pub struct Tablebases {
    tables: Tablebase<Chess>,
    /// By file name, so that an error can say where the file is.
    paths: HashMap<String, PathBuf>,
    /// A probe inside the search can't fail, so the first fault waits here.
    fault: OnceLock<TablebaseError>,
}

/// Why tables were refused.
#[derive(Clone, Debug, thiserror::Error)]
pub enum TablebaseError {
    #[error("cannot read the Syzygy tables in {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: String },
    #[error("{} holds no Syzygy tables (.rtbw files)", .0.display())]
    Empty(PathBuf),
    #[error("the Syzygy table {} is damaged ({cause}); download it again", path.display())]
    Damaged { path: PathBuf, cause: String },
}

/// What perfect play achieves from a position, and the moves that do it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    pub outcome: plyscale_search::Wdl,
    /// In UCI text. For a win they force a capture, pawn move or mate soonest; for a loss, latest.
    pub moves: Vec<String>,
}

impl Tablebases {
    /// Finds the tables in one folder, or in several separated as in `PATH`, and checks the size
    /// and the header of each.
    pub fn open(folders: impl AsRef<OsStr>) -> Result<Self, TablebaseError> {
        let mut this =
            Self { tables: Tablebase::new(), paths: HashMap::new(), fault: OnceLock::new() };
        for folder in
            std::env::split_paths(&folders).filter(|folder| !folder.as_os_str().is_empty())
        {
            let unreadable = |cause: io::Error| TablebaseError::Unreadable {
                path: folder.clone(),
                cause: cause.to_string(),
            };
            for entry in fs::read_dir(&folder).map_err(unreadable)? {
                let path = entry.map_err(unreadable)?.path();
                this.add(&path)
                    .map_err(|cause| TablebaseError::Damaged { path, cause: cause.to_string() })?;
            }
        }
        if !this.paths.keys().any(|name| name.ends_with(Chess::TBW.ext)) {
            return Err(TablebaseError::Empty(folders.as_ref().into()));
        }
        Ok(this)
    }

    fn add(&mut self, path: &Path) -> io::Result<()> {
        match self.tables.add_file(path) {
            // Not named like a table.
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => return Ok(()),
            added => added?,
        }
        let kind =
            if path.extension() == Some(Chess::TBW.ext.as_ref()) { Chess::TBW } else { Chess::TBZ };
        let mut header = [0; 4];
        File::open(path)?.read_exact(&mut header)?;
        if header != kind.magic {
            return Err(io::Error::other("wrong header"));
        }
        self.paths
            .insert(path.file_name().unwrap_or_default().to_string_lossy().into(), path.into());
        Ok(())
    }

    /// The best of `candidates` (UCI text), minding the fifty-move clock and repetitions.
    /// `None` if the tables don't hold the position, as with castling rights.
    pub fn advise(
        &self,
        game: &Game,
        candidates: &[String],
    ) -> Result<Option<Advice>, TablebaseError> {
        let position = game.position();
        if position.castles().any()
            || position.board().occupied().count() > self.tables.max_pieces()
        {
            return Ok(None);
        }
        let mut ranked = Vec::new();
        for candidate in
            position.legal_moves().into_iter().filter(|m| candidates.contains(&uci_text(*m)))
        {
            let mut after = position.clone();
            after.play_unchecked(candidate);
            let Some((wdl, plies)) = self.after_our_move(game, &after)? else { return Ok(None) };
            ranked.push(((wdl, -wdl.signum() * plies), uci_text(candidate)));
        }
        let Some(best) = ranked.iter().map(|(rank, _)| *rank).max() else { return Ok(None) };
        let moves =
            ranked.into_iter().filter(|(rank, _)| *rank == best).map(|(_, uci)| uci).collect();
        Ok(Some(Advice { outcome: under_fifty_move_rule(best.0.after_zeroing()), moves }))
    }

    /// The first damaged table that a search ran into.
    pub fn check(&self) -> Result<(), TablebaseError> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }

    /// Our result once we have moved to `after`, and the plies from before that move to a zeroing one.
    fn after_our_move(
        &self,
        game: &Game,
        after: &Chess,
    ) -> Result<Option<(AmbiguousWdl, i32)>, TablebaseError> {
        if after.is_checkmate() {
            return Ok(Some((AmbiguousWdl::Win, 0)));
        }
        if game.occurrences(after) >= 2 {
            return Ok(Some((AmbiguousWdl::Draw, 0)));
        }
        if after.halfmoves() > 0
            && let Some(dtz) = self.found(self.tables.probe_dtz(after))?
        {
            let theirs = AmbiguousWdl::from_dtz_and_halfmoves(dtz, after.halfmoves());
            return Ok(Some((-theirs, 1 + dtz.ignore_rounding().0.abs())));
        }
        // Without the distance tables, the search must find its own way among the winning moves.
        let theirs = self.found(self.tables.probe_wdl_after_zeroing(after))?;
        Ok(theirs.map(|wdl| ((-wdl).into(), 1)))
    }

    /// Tells a position that no table holds from a table that is damaged.
    fn found<T>(&self, probe: Result<T, SyzygyError>) -> Result<Option<T>, TablebaseError> {
        let Err(SyzygyError::ProbeFailed { metric, material, error }) = probe else {
            return Ok(probe.ok());
        };
        let extension =
            if metric == shakmaty_syzygy::Metric::Wdl { Chess::TBW.ext } else { Chess::TBZ.ext };
        let cause = match *error {
            ProbeError::Read { error } => error.to_string(),
            _ => "its contents make no sense".into(),
        };
        Err(TablebaseError::Damaged { path: self.path_of(&material, extension), cause })
    }

    fn path_of(&self, material: &Material, extension: &str) -> PathBuf {
        let name = format!("{material}.{extension}");
        self.paths.get(&name).cloned().unwrap_or(name.into())
    }
}

impl plyscale_search::Tablebase for Tablebases {
    fn max_pieces(&self) -> u32 {
        self.tables.max_pieces() as u32
    }

    fn probe(&self, board: &cozy_chess::Board) -> Option<plyscale_search::Wdl> {
        let probe = self.found(self.tables.probe_wdl_after_zeroing(&to_position(board)?));
        probe.map_err(|fault| self.fault.set(fault)).ok()?.map(under_fifty_move_rule)
    }
}

fn under_fifty_move_rule(wdl: Wdl) -> plyscale_search::Wdl {
    match wdl {
        Wdl::Win => plyscale_search::Wdl::Win,
        Wdl::Loss => plyscale_search::Wdl::Loss,
        Wdl::CursedWin | Wdl::Draw | Wdl::BlessedLoss => plyscale_search::Wdl::Draw,
    }
}
