//! What the command-line tests share.

// Each test binary uses a different part of this module.
#![allow(dead_code)]

use std::env;
use std::path::PathBuf;
use std::process::Command;

/// Tests set it to `off`: they publish no times, and so need not take turns.
pub const CORE_LOCKS: &str = "PLYSCALE_CORE_LOCKS";

pub fn plyscale() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_plyscale"));
    command.env(CORE_LOCKS, "off");
    command
}

/// Runs a command that must succeed, and returns its standard output.
pub fn stdout_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Runs a command that must exit with `status`, and returns its standard error.
pub fn stderr_of_failing(command: &mut Command, status: i32) -> String {
    let output = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(status), "{command:?}: {stderr}");
    stderr
}

/// Says that a test is left out, which continuous integration does not allow.
pub fn skip(reason: &str) {
    assert!(env::var("CI").as_deref() != Ok("true"), "{reason}");
    eprintln!("skipped: {reason}");
}

/// A file of the public test data, or `None` after saying that the test is skipped.
pub fn data(relative: &str) -> Option<PathBuf> {
    let path = env::var_os("PLYSCALE_DATA").map(|folder| PathBuf::from(folder).join(relative));
    if path.is_none() {
        skip(&format!("set PLYSCALE_DATA to the folder that holds {relative}"));
    }
    path
}

/// An installed program, or `None` after saying that the test is skipped.
pub fn program(name: &str) -> Option<PathBuf> {
    let search_path = env::var_os("PATH").unwrap_or_default();
    // Debian keeps its chess engines outside root's PATH.
    let folders = env::split_paths(&search_path).chain(["/usr/games".into(), "/usr/sbin".into()]);
    let path = folders.map(|folder| folder.join(name)).find(|path| path.is_file());
    if path.is_none() {
        skip(&format!("{name} is not installed"));
    }
    path
}
