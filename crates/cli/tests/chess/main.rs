#[path = "../support/mod.rs"]
mod support;

mod client;
mod endgames;
mod knowledge;
mod matches;
mod outside;
mod perft;
mod play;
mod suite;
mod tablebases;
mod uci;

use std::path::PathBuf;

use tempfile::TempDir;

/// A file with these contents, which lasts as long as the folder that comes with it.
fn scratch_file(name: &str, contents: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, contents).unwrap();
    (folder, path)
}
