//! `search`, `check` and `tree`, through the binary.

mod check;
#[cfg(target_os = "linux")]
mod idling;
#[cfg(all(target_os = "linux", feature = "mpi"))]
mod pinning;
mod search;
#[path = "../support/mod.rs"]
mod support;
mod tree;

use std::process::Command;

/// The binary with these arguments, split as a shell would.
fn command(line: &str) -> Command {
    let mut command = support::plyscale();
    command.args(shlex::split(line).unwrap());
    command
}

/// Asserts exit status 2, and one line that mentions `cause`.
fn assert_refused(line: &str, cause: &str) {
    let stderr = support::stderr_of_failing(&mut command(line), 2);
    assert!(stderr.lines().count() == 1 && stderr.contains(cause), "{line}: {stderr}");
}
