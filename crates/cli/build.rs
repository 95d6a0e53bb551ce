//! Records how the binary was built, for the manifest of every experiment it runs.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    let cargo = |name: &str| env::var(name).unwrap_or_default();
    let flags = format!(
        "opt-level={} {}",
        cargo("OPT_LEVEL"),
        cargo("CARGO_ENCODED_RUSTFLAGS").replace('\x1f', " ")
    );
    let (commit, dirty) = revision().unzip();
    for (name, value) in [
        ("COMPILER", output_of(&cargo("RUSTC"), &["--version"]).unwrap_or_default()),
        ("TARGET", cargo("TARGET")),
        ("PROFILE", cargo("PROFILE")),
        ("FLAGS", flags.trim().to_owned()),
        ("COMMIT", commit.unwrap_or_default()),
        ("DIRTY", dirty.map(|dirty| dirty.to_string()).unwrap_or_default()),
    ] {
        println!("cargo::rustc-env=PLYSCALE_{name}={value}");
    }
    println!("cargo::rerun-if-changed=build.rs");
}

/// The commit, and whether what goes into the binary differs from it. `None` outside a checkout.
fn revision() -> Option<(String, bool)> {
    let git =
        |arguments: &[&str]| output_of("git", &[&["--no-optional-locks"], arguments].concat());
    // A packaged copy may lie inside some other project's repository.
    git(&["ls-files", "--error-unmatch", "Cargo.toml"])?;
    let crates = Path::new("..")
        .read_dir()
        .ok()?
        .flatten()
        .flat_map(|entry| ["src", "Cargo.toml"].map(|part| entry.path().join(part)));
    let shared =
        ["Cargo.toml", "Cargo.lock", "experiments"].map(|name| Path::new("../..").join(name));
    let sources: Vec<_> = crates.chain(shared).map(|path| path.display().to_string()).collect();
    let moves_of_head = ["HEAD", "logs/HEAD"]
        .into_iter()
        .filter_map(|file| git(&["rev-parse", "--git-path", file]));
    for path in sources.iter().cloned().chain(moves_of_head).filter(|path| Path::new(path).exists())
    {
        println!("cargo::rerun-if-changed={path}");
    }
    let status: Vec<_> = ["status", "--porcelain", "--"]
        .into_iter()
        .chain(sources.iter().map(String::as_str))
        .collect();
    Some((git(&["rev-parse", "HEAD"])?, !git(&status)?.is_empty()))
}

fn output_of(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
