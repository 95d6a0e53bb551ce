use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use plyscale_engine::Registry;

use super::engine_error;
use crate::bad_input;
use crate::core_claim::{CoreClaim, CoreUse};

/// Measure this machine and write a profile for --simulate
///
/// It takes about ten seconds, and the machine should be otherwise idle.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plyscale calibrate --out laptop.toml\n  plyscale search --variant ybwc --workers 2 --depth 8 --simulate laptop.toml"
)]
pub struct Calibrate {
    /// A new file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Calibrate {
    pub fn run(self, registry: &Registry) -> anyhow::Result<()> {
        if let Some(path) = self.out.as_ref().filter(|path| path.exists()) {
            return Err(bad_input(format!(
                "{}: it exists; remove it or choose another name",
                path.display()
            )));
        }
        if cfg!(debug_assertions) {
            eprintln!(
                "warning: this is a debug build, so its costs are not those of a release build"
            );
        }
        let _cores = CoreClaim::take(CoreUse::Timing);
        let (profile, error) = plyscale_engine::calibrate(registry).map_err(engine_error)?;
        eprintln!(
            "the work costs give the times of the searches they were fitted to within {:.1}% on average",
            error * 100.0
        );
        match &self.out {
            Some(path) => File::create_new(path)
                .map_err(|cause| bad_input(format!("{}: {cause}", path.display())))?
                .write_all(profile.as_bytes())?,
            None => io::stdout().write_all(profile.as_bytes())?,
        }
        Ok(())
    }
}
