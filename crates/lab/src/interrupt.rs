//! Ctrl-C and SIGTERM, which stop the tasks before they stop us.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static DEFERRED: AtomicBool = AtomicBool::new(false);
static REQUESTED: AtomicBool = AtomicBool::new(false);

/// While this lives, the first signal only sets [`requested`]. A second one ends the process.
pub struct Deferral;

impl Deferral {
    pub fn begin() -> Self {
        static HANDLER: Once = Once::new();
        DEFERRED.store(true, Relaxed);
        // Without a handler the signal kills us outright, which loses no row either.
        HANDLER.call_once(|| drop(ctrlc::set_handler(on_signal)));
        Self
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        DEFERRED.store(false, Relaxed);
    }
}

fn on_signal() {
    if REQUESTED.swap(true, Relaxed) || !DEFERRED.load(Relaxed) {
        std::process::exit(1);
    }
}

pub fn requested() -> bool {
    REQUESTED.load(Relaxed)
}
