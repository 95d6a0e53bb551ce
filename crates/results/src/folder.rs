//! A results folder, and where each thing lies in it.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::{draft_of, files_in, publish, read_json};
use crate::{
    Error, FORMAT_VERSION, Failure, Manifest, Row, RowWriter, Timeline, file_stem, row_file,
    write_atomically,
};

const MANIFEST: &str = "manifest.json";
const RUNS: &str = "runs.csv";
const INBOX: &str = "inbox";
const FAILURES: &str = "failures";
const TIMELINES: &str = "timelines";
const COUNTERS_NOTE: &str = "counters.txt";

/// An open results folder. Any number may read one. Keeping to one writer is the caller's job,
/// except that inbox files, failures and timelines may be written from many machines at once.
#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
    manifest: Manifest,
}

impl Folder {
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Stamp {
            format_version: u32,
        }
        let path = path.as_ref().to_owned();
        let file = path.join(MANIFEST);
        if !file.exists() {
            return Err(Error::NotAFolder(path));
        }
        match read_json::<Stamp>(&file)?.format_version {
            found if found > FORMAT_VERSION => Err(Error::NewerFormat { path, found }),
            _ => Ok(Self { manifest: read_json(&file)?, path }),
        }
    }

    /// Makes the folder if need be, and saves `manifest` in place of any it had.
    pub fn create(path: impl AsRef<Path>, mut manifest: Manifest) -> Result<Self, Error> {
        manifest.format_version = FORMAT_VERSION;
        let text =
            serde_json::to_string_pretty(&manifest).expect("a manifest has only text keys") + "\n";
        write_atomically(&path.as_ref().join(MANIFEST), text.as_bytes())?;
        Ok(Self { path: path.as_ref().to_owned(), manifest })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Streams every row once: those of `runs.csv`, then those that cluster jobs have left in the inbox.
    pub fn for_each_row(&self, mut each: impl FnMut(Row)) -> Result<(), Error> {
        self.merge(&self.inbox()?, &mut |row| {
            each(row);
            Ok(())
        })
    }

    fn inbox(&self) -> Result<Vec<PathBuf>, Error> {
        files_in(&self.path.join(INBOX), &["csv", "part"])
    }

    /// A requeued job may search a position twice. The first finished row counts, or else one failed row.
    fn merge(
        &self,
        inbox: &[PathBuf],
        each: &mut dyn FnMut(Row) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let runs = self.path.join(RUNS);
        if inbox.is_empty() {
            return row_file::read(&runs, each);
        }
        let read_inbox = |each: &mut dyn FnMut(Row) -> Result<(), Error>| {
            // A task may finish, and rename its file, while we read.
            let current = |path: &PathBuf| {
                if path.exists() { path.clone() } else { path.with_extension("csv") }
            };
            inbox.iter().try_for_each(|path| row_file::read(&current(path), each))
        };
        let key = |row: &Row| (row.series.clone(), row.workers, row.position.clone(), row.repeat);
        let mut finished_in_inbox = HashMap::new();
        read_inbox(&mut |row| {
            *finished_in_inbox.entry(key(&row)).or_insert(false) |= row.status.is_finished();
            Ok(())
        })?;
        row_file::read(&runs, &mut |row| {
            if row.status.is_finished() {
                finished_in_inbox.remove(&key(&row));
            } else if finished_in_inbox.contains_key(&key(&row)) {
                return Ok(());
            }
            each(row)
        })?;
        read_inbox(&mut |row| {
            if finished_in_inbox.get(&key(&row)) != Some(&row.status.is_finished()) {
                return Ok(());
            }
            finished_in_inbox.remove(&key(&row));
            each(row)
        })
    }

    /// Opens `runs.csv` for more rows, first taking in the inbox and mending what a crash left.
    pub fn append(&self) -> Result<RowWriter, Error> {
        if !self.is_tidy()? {
            self.rewrite(Some, Vec::new)?;
        }
        RowWriter::open(self.path.join(RUNS))
    }

    /// Whether the inbox is empty, and `runs.csv` is absent or holds whole lines under this release's columns.
    pub fn is_tidy(&self) -> Result<bool, Error> {
        let (path, header) = (self.path.join(RUNS), row_file::header());
        let ends = || -> io::Result<bool> {
            let (mut file, mut first, mut last) = (File::open(&path)?, vec![0; header.len()], [0]);
            file.read_exact(&mut first)?;
            file.seek(SeekFrom::End(-1))?;
            file.read_exact(&mut last)?;
            Ok(first == header && last == *b"\n")
        };
        Ok(self.inbox()?.is_empty() && (!path.exists() || ends().unwrap_or(false)))
    }

    /// Replaces `runs.csv`, all at once, with the rows that `edit` returns and then those from `last`,
    /// and empties the inbox. No job may be writing to the folder.
    pub fn rewrite(
        &self,
        mut edit: impl FnMut(Row) -> Option<Row>,
        last: impl FnOnce() -> Vec<Row>,
    ) -> Result<(), Error> {
        let (path, inbox) = (self.path.join(RUNS), self.inbox()?);
        let draft = draft_of(&path)?;
        let mut out = BufWriter::new(draft.as_file());
        out.write_all(&row_file::header()).map_err(Error::at(&path))?;
        let mut write =
            |row: Row| out.write_all(&row_file::encode(&row, false)).map_err(Error::at(&path));
        self.merge(&inbox, &mut |row| edit(row).map_or(Ok(()), &mut write))?;
        last().into_iter().try_for_each(write)?;
        out.flush().map_err(Error::at(&path))?;
        drop(out);
        publish(draft, &path)?;
        inbox.iter().try_for_each(|path| remove(path))
    }

    /// A new file of rows for one attempt at one task, which needs no lock. End it with [`RowWriter::finish`].
    pub fn inbox_writer(
        &self,
        series: &str,
        workers: usize,
        repeat: u32,
    ) -> Result<RowWriter, Error> {
        let name = format!(
            "{}.{:012x}.part",
            Self::task_stem(series, workers, repeat),
            fastrand::u64(..1 << 48)
        );
        let inbox = self.path.join(INBOX);
        fs::create_dir_all(&inbox).map_err(Error::at(&inbox))?;
        RowWriter::open(inbox.join(name))
    }

    /// What the files of one task are named after.
    pub fn task_stem(series: &str, workers: usize, repeat: u32) -> String {
        format!("{}.w{workers}.r{repeat}", file_stem(series))
    }

    /// The tasks that failed and have not succeeded since.
    pub fn failures(&self) -> Result<Vec<Failure>, Error> {
        files_in(&self.path.join(FAILURES), &["json"])?.iter().map(|path| read_json(path)).collect()
    }

    fn failure_path(&self, series: &str, workers: usize, repeat: u32) -> PathBuf {
        self.path.join(FAILURES).join(Self::task_stem(series, workers, repeat) + ".json")
    }

    pub fn save_failure(&self, failure: &Failure) -> Result<(), Error> {
        write_json(&self.failure_path(&failure.series, failure.workers, failure.repeat), failure)
    }

    pub fn clear_failure(&self, series: &str, workers: usize, repeat: u32) -> Result<(), Error> {
        remove(&self.failure_path(series, workers, repeat))
    }

    /// Reads the timelines one at a time.
    pub fn timelines(
        &self,
    ) -> Result<impl Iterator<Item = Result<Timeline, Error>> + use<>, Error> {
        Ok(files_in(&self.path.join(TIMELINES), &["json"])?
            .into_iter()
            .map(|path| read_json(&path)))
    }

    pub fn timeline_path(&self, series: &str, workers: usize, position: &str) -> PathBuf {
        self.path.join(TIMELINES).join(format!(
            "{}.w{workers}.{}.json",
            file_stem(series),
            file_stem(position)
        ))
    }

    pub fn save_timeline(&self, timeline: &Timeline) -> Result<(), Error> {
        write_json(
            &self.timeline_path(&timeline.series, timeline.workers, &timeline.position),
            timeline,
        )
    }

    /// One line on why measured rows have no hardware counters, and what to do about it.
    pub fn counters_absent(&self) -> Option<String> {
        fs::read_to_string(self.path.join(COUNTERS_NOTE)).ok().map(|line| line.trim().to_owned())
    }

    pub fn save_counters_absent(&self, line: &str) -> Result<(), Error> {
        write_atomically(&self.path.join(COUNTERS_NOTE), format!("{line}\n").as_bytes())
    }
}

fn write_json(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    write_atomically(
        path,
        (serde_json::to_string(value).expect("it has only text keys") + "\n").as_bytes(),
    )
}

fn remove(path: &Path) -> Result<(), Error> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(Error::at(path)(error)),
        _ => Ok(()),
    }
}
