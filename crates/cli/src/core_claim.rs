//! Taking turns with the other plyscales of this machine, so that none times a core that another is using.
//!
//! The locks are advisory ones on `/sys/devices/system/cpu/cpuN`. Any user can open those folders and
//! none can replace them, nothing is created, and a lock ends with its process.

use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::{env, io};

use plyscale_runtime::Cores;

/// Names another folder of `cpuN` entries, or is `off`.
const VARIABLE: &str = "PLYSCALE_CORE_LOCKS";
const DEFAULT_FOLDER: &str =
    if cfg!(target_os = "linux") { "/sys/devices/system/cpu" } else { "/" };

/// What a command does with its cores.
#[derive(Clone, Copy)]
pub enum CoreUse {
    /// It reads the real clock, and so must have them to itself.
    Timing,
    /// It keeps them busy, which disturbs only a command that is timing.
    Loading,
}

/// The granted cores, for as long as this lives.
pub struct CoreClaim {
    _locks: Vec<File>,
}

impl CoreClaim {
    /// Waits until the cores are free for this use. Where they can't be locked, it warns and goes on.
    pub fn take(purpose: CoreUse) -> Self {
        let mut has_waited = false;
        let mut lock = |path: &PathBuf| {
            let file = File::open(path)?;
            let attempt = match purpose {
                CoreUse::Timing => file.try_lock(),
                CoreUse::Loading => file.try_lock_shared(),
            };
            if !matches!(attempt, Err(TryLockError::WouldBlock)) {
                return Ok(attempt.map(|()| file)?);
            }
            if !std::mem::replace(&mut has_waited, true) {
                eprintln!(
                    "waiting for another plyscale on these cores to end, since sharing them would spoil measured times"
                );
            }
            match purpose {
                CoreUse::Timing => file.lock(),
                CoreUse::Loading => file.lock_shared(),
            }
            .map(|()| file)
        };
        let warn = |path: &PathBuf, cause: io::Error| {
            eprintln!(
                "warning: cannot lock {} ({cause}), so nothing keeps another run off these cores; {VARIABLE}=off accepts that",
                path.display()
            )
        };
        let paths = paths_to_lock();
        let locks = paths.iter().map_while(|path| lock(path).map_err(|e| warn(path, e)).ok());
        Self { _locks: locks.collect() }
    }
}

/// In rising order, so that no two processes wait for each other.
fn paths_to_lock() -> Vec<PathBuf> {
    let folder = PathBuf::from(env::var_os(VARIABLE).unwrap_or(DEFAULT_FOLDER.into()));
    let mut ids = Cores::granted().ids;
    ids.sort_unstable();
    if folder.as_os_str() == "off" {
        Vec::new()
    } else if ids.is_empty() {
        // With no affinity mask, every process has the whole machine.
        vec![folder]
    } else {
        ids.iter().map(|id| folder.join(format!("cpu{id}"))).collect()
    }
}
