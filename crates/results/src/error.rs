use std::io;
use std::path::{Path, PathBuf};

/// Why a results folder could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} is not a results folder: it has no manifest.json", .0.display())]
    NotAFolder(PathBuf),
    #[error("{} has format version {found}, which is newer than this plyscale: upgrade to read it", .path.display())]
    NewerFormat { path: PathBuf, found: u32 },
    #[error("{}: {cause}", .path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("{}: {cause}", .path.display())]
    Io { path: PathBuf, cause: io::Error },
}

impl Error {
    /// For `map_err`: attaches the file to a failed read or write.
    pub fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }

    pub(crate) fn damaged(path: &Path, cause: impl ToString) -> Self {
        Self::Damaged { path: path.to_owned(), cause: cause.to_string() }
    }
}
