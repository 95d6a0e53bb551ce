//! The game so far, kept ready for the `--pgn` file however the sitting ends.

use std::fs::File;
use std::io::{self, Write};
use std::process;
use std::sync::{Arc, Mutex};

/// The default keeps nothing.
#[derive(Clone, Default)]
pub struct Keepsake(Arc<Mutex<Option<(File, String)>>>);

impl Keepsake {
    /// From now on Ctrl-C, SIGTERM and a closed terminal write the game before they end the process.
    pub fn in_file(file: File) -> anyhow::Result<Self> {
        let keepsake = Self(Arc::new(Mutex::new(Some((file, String::new())))));
        let theirs = keepsake.clone();
        ctrlc::set_handler(move || {
            let _ = match theirs.write() {
                Ok(()) => writeln!(io::stderr(), "\ninterrupted; the game was saved"),
                Err(cause) => writeln!(io::stderr(), "\nerror: the game was not saved: {cause}"),
            };
            process::exit(1)
        })?;
        Ok(keepsake)
    }

    pub fn update(&self, latest: String) {
        if let Some((_, pgn)) = &mut *self.0.lock().unwrap() {
            *pgn = latest;
        }
    }

    /// Writes the game, unless that has been done.
    pub fn write(&self) -> io::Result<()> {
        let mut kept = self.0.lock().unwrap();
        kept.take().map_or(Ok(()), |(mut file, pgn)| file.write_all(pgn.as_bytes()))
    }
}
