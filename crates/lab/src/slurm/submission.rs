//! The record of one `submit`: the folder `slurm/N/` within the results folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

use plyscale_results::{Error as StorageError, write_atomically};
use serde::{Deserialize, Serialize};

use super::{Batch, Request, Schedule, listing, scripts};
use crate::{Binary, Error, Work};

const ALL: &str = "slurm";
const RECORD: &str = "submission.json";
/// Written by the sending script, a line for each job as soon as it has an id.
const SENT: &str = "sent.txt";
pub(super) const SENDING_SCRIPT: &str = "submit.sh";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Submission {
    /// Where it was written, which is where its jobs write even if the folder is copied.
    pub origin: PathBuf,
    pub site: String,
    pub max_su: Option<f64>,
    /// The frozen program that its jobs run.
    pub binary: PathBuf,
    pub(super) mpi_library: Option<String>,
    pub(super) launcher: Vec<String>,
    pub batches: Vec<Batch>,
    /// Where it was read from.
    #[serde(skip)]
    pub dir: PathBuf,
    /// Job ids by batch label.
    #[serde(skip)]
    pub ids: BTreeMap<String, u64>,
    /// Where `sbatch` named one.
    #[serde(skip)]
    pub(super) cluster: Option<String>,
}

impl Submission {
    /// Refuses a results folder whose path SLURM could not write logs under.
    pub fn check_path(results: &Path) -> Result<(), Error> {
        let path = results
            .canonicalize()
            .or_else(|_| std::path::absolute(results))
            .map_err(StorageError::at(results))?;
        if path.to_str().is_none_or(|text| text.contains(|c: char| c == '\\' || c.is_control())) {
            let cause = "SLURM cannot name a log under a path with a backslash, a line break or bytes that aren't text";
            return Err(Error::refused(format!("{path:?}: {cause}; choose another --out")));
        }
        Ok(())
    }

    /// Makes `dir`, with the record and the scripts, copies the binary, and sends nothing.
    /// Unless the results folder holds the plan (`frozen`), the scripts refuse to be sent.
    pub fn write(
        dir: PathBuf,
        work: &Work,
        request: &Request,
        schedule: &Schedule,
        binary: &Binary,
        frozen: bool,
    ) -> Result<Self, Error> {
        // Of two submits on login nodes that share no locks, only one can make the folder.
        let made = fs::create_dir_all(dir.with_file_name("")).and_then(|()| fs::create_dir(&dir));
        made.and_then(|()| fs::create_dir(dir.join("logs"))).map_err(StorageError::at(&dir))?;
        let origin = dir.canonicalize().map_err(StorageError::at(&dir))?;
        let submission = Self {
            binary: origin.with_file_name(frozen_name(binary)),
            origin,
            dir,
            site: request.site.name.clone(),
            max_su: request.max_su,
            mpi_library: binary.build.mpi.clone(),
            launcher: work
                .manifest
                .launcher
                .clone()
                .unwrap_or_else(|| request.site.launcher.clone()),
            batches: schedule.batches.clone(),
            ids: BTreeMap::new(),
            cluster: None,
        };
        let dir = &submission.dir;
        let record =
            serde_json::to_vec(&submission).map_err(|cause| Error::Failed(cause.to_string()))?;
        write_atomically(&dir.join(RECORD), &record)?;
        freeze(binary, &submission.binary)?;
        for (name, text) in scripts::render(&submission, request, frozen)? {
            write_atomically(&dir.join(name), text.as_bytes())?;
        }
        Ok(submission)
    }

    pub fn sending_script(&self) -> PathBuf {
        self.dir.join(SENDING_SCRIPT)
    }

    /// Runs the sending script. Whether or not that fails, [`Self::ids`] then holds what was sent.
    pub fn send(&mut self) -> Result<(), Error> {
        let script = self.sending_script();
        let status = Command::new("bash").arg("--").arg(&script).stdin(Stdio::null()).status();
        self.read_ids();
        match status.map_err(StorageError::at(&script))?.success() {
            true => Ok(()),
            false => Err(Error::Failed("sbatch failed".into())),
        }
    }

    pub(super) fn read(dir: &Path) -> Result<Self, Error> {
        let path = dir.join(RECORD);
        let bytes = fs::read(&path).map_err(StorageError::at(&path))?;
        let record = serde_json::from_slice(&bytes)
            .map_err(|cause| Error::refused(format!("{}: {cause}", path.display())))?;
        let mut submission = Self { dir: dir.to_owned(), ..record };
        submission.read_ids();
        Ok(submission)
    }

    /// Oldest first, and the folder for the next. One that was cut short before its record has sent nothing.
    pub(super) fn read_all(results: &Path) -> Result<(Vec<Self>, PathBuf), Error> {
        let entries = fs::read_dir(results.join(ALL)).into_iter().flatten().flatten();
        let numbered: BTreeMap<u32, _> = entries
            .filter_map(|entry| Some((entry.file_name().to_str()?.parse().ok()?, entry.path())))
            .collect();
        let next = numbered.last_key_value().map_or(1, |(&last, _)| u64::from(last) + 1);
        let all =
            numbered.values().filter(|dir| dir.join(RECORD).exists()).map(|dir| Self::read(dir));
        Ok((all.collect::<Result<_, _>>()?, results.join(ALL).join(next.to_string())))
    }

    fn read_ids(&mut self) {
        let text = fs::read_to_string(self.dir.join(SENT)).unwrap_or_default();
        for (label, id, cluster) in text.lines().filter_map(listing::sent_entry) {
            self.ids.insert(label.to_owned(), id);
            self.cluster = cluster.map(str::to_owned);
        }
    }

    /// Whether this is the folder that its jobs write to, rather than a copy.
    pub(super) fn is_original(&self) -> bool {
        self.origin
            .canonicalize()
            .is_ok_and(|origin| self.dir.canonicalize().is_ok_and(|dir| dir == origin))
    }

    /// Whether its frozen program is a copy of `binary`.
    pub fn runs(&self, binary: &Binary) -> bool {
        self.binary.ends_with(frozen_name(binary))
    }

    /// Removes one that was never sent, and its program unless that is `current` or one of the `others` runs it.
    pub(super) fn discard(&self, others: &[Self], current: &Binary) -> Result<(), Error> {
        let name = self.binary.file_name().filter(|_| !self.runs(current));
        if let Some(name) =
            name.filter(|_| others.iter().all(|other| other.binary.file_name() != name))
        {
            // It only takes room if it stays.
            let _ = fs::remove_file(self.dir.with_file_name(name));
        }
        Ok(fs::remove_dir_all(&self.dir).map_err(StorageError::at(&self.dir))?)
    }
}

fn frozen_name(binary: &Binary) -> String {
    format!("plyscale-{}", binary.build.id)
}

fn freeze(binary: &Binary, copy: &Path) -> Result<(), Error> {
    if copy.exists() {
        return Ok(());
    }
    let draft = copy.with_extension("part");
    let copied: io::Result<_> =
        fs::copy(&binary.path, &draft).and_then(|_| fs::File::open(&draft)?.sync_data());
    copied.map_err(StorageError::at(&draft))?;
    binary.check_unchanged()?;
    Ok(fs::rename(&draft, copy).map_err(StorageError::at(copy))?)
}
