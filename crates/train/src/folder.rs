//! A training folder: each generation's games and network, and how far training has got.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use plyscale_search::nnue::Network;
use serde::{Deserialize, Serialize};

use crate::record::Record;

const LOCK: &str = "training.lock";
const CHECKPOINT: &str = "checkpoint";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
    /// The folder can't be used as it is.
    #[error("{}: {}", .0.display(), .1)]
    Unfit(PathBuf, String),
}

fn at(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::Io(path.to_owned(), cause)
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    /// The generation under way, from 1, and its epochs that are done.
    pub generation: usize,
    pub epochs: usize,
    pub parameters: Vec<f32>,
}

pub(crate) struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Folder, Error> {
        let unfit = |cause: &str| Error::Unfit(path.to_owned(), cause.to_owned());
        fs::create_dir_all(path).map_err(at(path))?;
        if !path.join(LOCK).exists() && fs::read_dir(path).map_err(at(path))?.next().is_some() {
            return Err(unfit("it holds other files; choose a new or empty folder"));
        }
        let lock = File::create(path.join(LOCK)).map_err(at(path))?;
        match lock.try_lock() {
            Ok(()) => Ok(Folder { path: path.to_owned(), _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(unfit("another training is using it")),
            Err(TryLockError::Error(cause)) => Err(at(path)(cause)),
        }
    }

    pub fn games_path(&self, generation: usize) -> PathBuf {
        self.path.join(format!("generation-{generation:02}.games"))
    }

    /// The whole games in a generation's file. If it `is_unfinished`, what a kill left of a last one is cut off.
    pub fn games(&self, generation: usize, is_unfinished: bool) -> Result<Vec<Record>, Error> {
        let path = self.games_path(generation);
        let bytes = fs::read(&path).map_err(at(&path))?;
        let (mut games, mut rest) = (Vec::new(), &bytes[..]);
        while !rest.is_empty() {
            match postcard::take_from_bytes(rest) {
                Ok((game, after)) => {
                    games.push(game);
                    rest = after;
                }
                Err(postcard::Error::DeserializeUnexpectedEnd) if is_unfinished => {
                    let whole = (bytes.len() - rest.len()) as u64;
                    let file = File::options().write(true).open(&path);
                    file.and_then(|file| file.set_len(whole)).map_err(at(&path))?;
                    break;
                }
                Err(_) => return Err(self.damaged_game(generation, games.len() + 1)),
            }
        }
        Ok(games)
    }

    pub fn damaged_game(&self, generation: usize, number: usize) -> Error {
        Error::Unfit(self.games_path(generation), format!("game {number} is damaged"))
    }

    pub fn add_games(&self, generation: usize, games: &[Record]) -> Result<(), Error> {
        let path = self.games_path(generation);
        let bytes: Vec<u8> = games.iter().flat_map(encode).collect();
        let file = File::options().append(true).create(true).open(&path);
        file.and_then(|mut file| file.write_all(&bytes)).map_err(at(&path))
    }

    /// `None` before the first. It must hold this many parameters.
    pub fn checkpoint(&self, parameters: usize) -> Result<Option<Checkpoint>, Error> {
        let path = self.path.join(CHECKPOINT);
        if !path.exists() {
            return Ok(None);
        }
        match postcard::from_bytes::<Checkpoint>(&fs::read(&path).map_err(at(&path))?) {
            Ok(read) if read.parameters.len() == parameters && read.generation > 0 => {
                Ok(Some(read))
            }
            _ => Err(Error::Unfit(
                path,
                "it is damaged; remove it to train again on the same games".into(),
            )),
        }
    }

    pub fn save_checkpoint(&self, checkpoint: &Checkpoint) -> Result<(), Error> {
        self.replace(CHECKPOINT, &encode(checkpoint)).map(drop)
    }

    pub fn save_network(&self, generation: usize, network: &Network) -> Result<PathBuf, Error> {
        self.replace(&format!("generation-{generation:02}.nnue"), &network.to_bytes())
    }

    /// A kill leaves the old file or the new one.
    pub fn replace(&self, name: &str, bytes: &[u8]) -> Result<PathBuf, Error> {
        let (draft, path) = (self.path.join(".draft"), self.path.join(name));
        fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, &path)).map_err(at(&path))?;
        Ok(path)
    }
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data can be encoded")
}
