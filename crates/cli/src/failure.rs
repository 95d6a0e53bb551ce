//! How an error becomes one line and an exit status.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

/// The user's input or usage is at fault, not the run.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct BadInput(String);

/// Marks an error as the input's fault, so that the process exits with status 2.
pub fn bad_input(cause: impl Display) -> anyhow::Error {
    BadInput(format!("{cause:#}")).into()
}

/// A worker that panicked would leave the others waiting for it for ever, so the process ends. A
/// simulation has no other threads, and `check` catches its panics to report their seed.
pub fn exit_on_panic() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        if plyscale_runtime::is_pool_thread() {
            std::process::exit(1);
        }
    }));
}

pub fn exit_status(outcome: anyhow::Result<()>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // The reader of our output, such as `head`, has all it wants.
    if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {error:#}");
    ExitCode::from(if error.is::<BadInput>() { 2 } else { 1 })
}
