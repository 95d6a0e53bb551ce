use std::fs::{self, File, TryLockError};
use std::path::Path;

use plyscale_results::Error as StorageError;

use crate::Error;

/// The right to write to a results folder, which ends with the process however that ends.
///
/// Some cluster file systems lock within one machine or not at all, so cluster jobs do not rely on it.
#[derive(Debug)]
pub struct Lock {
    _file: File,
}

impl Lock {
    /// Makes the folder if need be. Refuses one that another process is writing, or that holds other things.
    pub fn acquire(dir: &Path) -> Result<Self, Error> {
        check_ours(dir)?;
        let path = dir.join(".lock");
        let open = || File::options().create(true).truncate(false).write(true).open(&path);
        let file = fs::create_dir_all(dir).and_then(|()| open()).map_err(StorageError::at(dir))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            let cause = format!(
                "another plyscale is writing to {}; wait for it, or choose another --out",
                dir.display()
            );
            return Err(Error::Refused(cause));
        }
        Ok(Self { _file: file })
    }
}

pub(super) fn check_ours(dir: &Path) -> Result<(), Error> {
    let visible = |entry: fs::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let occupied =
        dir.is_file() || fs::read_dir(dir).is_ok_and(|entries| entries.flatten().any(visible));
    if occupied && !dir.join("manifest.json").exists() {
        let cause = format!(
            "{} is neither empty nor a results folder; choose another --out",
            dir.display()
        );
        return Err(Error::Refused(cause));
    }
    Ok(())
}
