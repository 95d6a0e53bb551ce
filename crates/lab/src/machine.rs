//! Which program is running, and on what.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use plyscale_results::{Build, Family, Machine, Series};
use sha2::{Digest, Sha256};

use crate::Error;

/// The program that tasks are started from.
#[derive(Clone, Debug)]
pub struct Binary {
    pub path: PathBuf,
    pub build: Build,
    stamp: Option<Stamp>,
}

impl Binary {
    /// The running program. `build` says how it was compiled; its `id` is filled in here.
    pub fn current(build: Build) -> Result<Self, Error> {
        let path = env::current_exe()
            .map_err(|cause| Error::Failed(format!("cannot find this program: {cause}")))?;
        Ok(Self { stamp: stamp(&path), build: Build { id: build_id(&path)?, ..build }, path })
    }

    /// Fails if a rebuild has put another program at our path, whose rows would carry the wrong build.
    pub fn check_unchanged(&self) -> Result<(), Error> {
        if stamp(&self.path) == self.stamp {
            return Ok(());
        }
        Err(Error::Failed(format!(
            "{} was replaced during the run; run long experiments from a copy",
            self.path.display()
        )))
    }

    /// The build that rows of `series` would record: ours, or that of its outside engine.
    /// A game records both sides', with `+` between.
    pub(crate) fn build_of(&self, series: &Series) -> Result<String, Error> {
        let opponent = series.contest.iter().map(|contest| &contest.opponent);
        let builds = [series].into_iter().chain(opponent).map(|side| self.build_of_side(side));
        Ok(builds.collect::<Result<Vec<_>, _>>()?.join("+"))
    }

    fn build_of_side(&self, series: &Series) -> Result<String, Error> {
        let Some(engine) =
            series.options.get("engine").filter(|_| series.family == Family::Outside)
        else {
            return Ok(self.build.id.clone());
        };
        let search_path =
            if engine.contains('/') { "/".into() } else { env::var_os("PATH").unwrap_or_default() };
        match env::split_paths(&search_path).map(|dir| dir.join(engine)).find(|path| path.is_file())
        {
            Some(path) => build_id(&path),
            None => Err(Error::refused(format!(
                "series `{}`: cannot find the engine {engine}",
                series.name
            ))),
        }
    }
}

/// When a file was last written, and its size.
pub(crate) type Stamp = (SystemTime, u64);

pub(crate) fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

fn build_id(program: &Path) -> Result<String, Error> {
    let bytes = fs::read(program).map_err(plyscale_results::Error::at(program))?;
    Ok(format!("b{}", &sha256(&bytes)[..12]))
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn this_machine() -> Machine {
    let system = rustix::system::uname();
    Machine {
        host: system.nodename().to_string_lossy().into_owned(),
        os: [system.sysname(), system.release(), system.machine()]
            .map(|part| part.to_string_lossy())
            .join(" "),
        cpu: cpu_model().unwrap_or_default(),
        granted_cores: plyscale_engine::granted_cores(),
        physical_cores: Some(plyscale_engine::physical_cores()),
    }
}

#[cfg(not(target_os = "macos"))]
fn cpu_model() -> Option<String> {
    let text = fs::read_to_string("/proc/cpuinfo").ok()?;
    let field = |name: &str| {
        let mut fields = text.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim().to_owned())
    };
    // Arm processors give numbers in place of a name.
    field("model name")
        .or_else(|| Some(format!("Arm {} part {}", field("CPU implementer")?, field("CPU part")?)))
}

#[cfg(target_os = "macos")]
fn cpu_model() -> Option<String> {
    let output = std::process::Command::new("sysctl")
        .args(["-n", "machdep.cpu.brand_string"])
        .output()
        .ok()?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
