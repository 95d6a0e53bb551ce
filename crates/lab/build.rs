//! Embeds every file under `experiments/` as a table of relative paths and contents.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let root = env::current_dir()?.join("experiments");
    let mut files = Vec::new();
    if root.exists() {
        println!("cargo::rerun-if-changed=experiments");
        collect(&root, &mut files)?;
    }
    files.sort();
    let entry = |file: &PathBuf| {
        format!("({:?}, include_bytes!({file:?})),", file.strip_prefix(&root).unwrap_or(file))
    };
    let table = format!("&[{}]", files.iter().map(entry).collect::<String>());
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("shipped.rs"), table)
}

fn collect(dir: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(dir)? {
        let path = entry?.path();
        if path.is_dir() { collect(&path, files)? } else { files.push(path) }
    }
    Ok(())
}
