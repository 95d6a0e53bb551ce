//! The part of a plan that a results folder still lacks, and the making ready of that folder.

mod ledger;
mod likeness;
mod lock;
mod merge;
mod set_aside;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

pub use ledger::Ledger;
pub use lock::Lock;
use plyscale_results::{
    Error as StorageError, Folder, Invocation, Manifest, Row, Series, write_atomically,
};

use crate::{Assignment, Binary, Error, Plan, Task, this_machine};

pub(crate) const FROZEN_SUITE: &str = "suite.epd";

/// A plan set against a folder. Making one changes nothing on disk; [`Work::begin`] does.
#[derive(Debug)]
pub struct Work {
    pub plan: Plan,
    /// The folder's manifest once the plan has joined it.
    pub manifest: Manifest,
    /// Every task that this command asks for, in order, finished or not.
    pub tasks: Vec<Task>,
    /// What is left of them.
    pub missing: Vec<Assignment>,
    /// The series whose rows will be set aside.
    pub redo: Vec<String>,
    pub ledger: Ledger,
    dir: PathBuf,
    existing: Option<Folder>,
}

impl Work {
    /// With `redo`, the work is those series and their baselines, afresh, and nothing else.
    /// Take the [`Lock`] first, unless this is a dry run.
    pub fn new(plan: Plan, dir: &Path, redo: &[String]) -> Result<Self, Error> {
        lock::check_ours(dir)?;
        let existing = match Folder::open(dir) {
            Err(StorageError::NotAFolder(_)) if redo.is_empty() => None,
            folder => Some(folder.map_err(Error::refused)?),
        };
        Self::against(plan, dir, existing, redo)
    }

    /// As if the folder were empty, for replacing a draft that holds no rows.
    pub fn afresh(plan: Plan, dir: &Path) -> Result<Self, Error> {
        Self::against(plan, dir, None, &[])
    }

    fn against(
        plan: Plan,
        dir: &Path,
        existing: Option<Folder>,
        redo: &[String],
    ) -> Result<Self, Error> {
        let redo =
            merge::series_to_redo(&plan.manifest, existing.as_ref().map(Folder::manifest), redo)?;
        let manifest = match &existing {
            Some(folder) => merge::extended(folder, &plan, &redo)?,
            None => plan.manifest.clone(),
        };
        let ledger =
            Ledger::read_for(&manifest, existing.as_ref(), &redo).map_err(Error::refused)?;
        let asked = if redo.is_empty() {
            plan.manifest.series.clone()
        } else {
            manifest.series.iter().filter(|series| redo.contains(&series.name)).cloned().collect()
        };
        let asked = Manifest { series: asked, ..manifest.clone() };
        let tasks = Task::all_of(&asked.series, plan.manifest.seed);
        let missing = ledger.missing(&asked, tasks.iter().cloned());
        Ok(Self { plan, manifest, tasks, missing, redo, ledger, dir: dir.to_owned(), existing })
    }

    /// Refuses work whose rows would be unlike those they join. `cpu` is `None` on a login node.
    pub fn check_like(&self, binary: &Binary, cpu: Option<&str>) -> Result<(), Error> {
        self.ledger.check_like(&self.manifest, &self.missing, binary, cpu)
    }

    /// Whether anything that is left runs on the real clock.
    pub fn measures(&self) -> bool {
        self.missing.iter().any(|assignment| {
            let (series, point) = assignment.task.locate(&self.manifest);
            series.widest_side(point).is_some()
        })
    }

    /// The planned series whose rows another binary made.
    pub fn series_of_other_builds(&self, binary: &Binary) -> Vec<&Series> {
        let differs = |series: &&Series| {
            binary.build_of(series).is_ok_and(|build| {
                self.ledger.makers(&series.name).any(|maker| maker.build != build)
            })
        };
        self.plan.manifest.series.iter().filter(differs).collect()
    }

    /// Freezes the experiment in the folder, and sets aside the rows that the work replaces.
    /// Returns the folder, and where redone rows went. No cluster job may be writing to it.
    pub fn begin(&self, _lock: &Lock, binary: &Binary) -> Result<(Folder, Option<PathBuf>), Error> {
        let aside =
            self.existing.as_ref().map(|folder| self.make_way(folder)).transpose()?.flatten();
        let mut manifest = self.manifest.clone();
        let experiment = self.experiment_file();
        let invocation = Invocation {
            started: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            command: env::args_os().map(|word| word.to_string_lossy().into_owned()).collect(),
            experiment: experiment.clone(),
            build: binary.build.clone(),
            machine: this_machine(),
        };
        let adds_work = !self.missing.is_empty();
        match &self.existing {
            None => manifest.first = invocation,
            Some(_) if adds_work => manifest.history.push(invocation),
            Some(_) => {}
        }
        // The manifest comes first: it marks the folder as ours, so that a run cut short here can resume.
        let folder = Folder::create(&self.dir, manifest)?;
        let text = adds_work.then_some((&experiment, self.plan.experiment_text.as_bytes()));
        for (relative, bytes) in
            self.plan.files.iter().map(|(path, bytes)| (path, bytes.as_slice())).chain(text)
        {
            let path = self.dir.join(relative);
            if fs::read(&path).ok().as_deref() != Some(bytes) {
                write_atomically(&path, bytes)?;
            }
        }
        Ok((folder, aside))
    }

    fn make_way(&self, folder: &Folder) -> Result<Option<PathBuf>, Error> {
        let retried =
            self.missing.iter().filter(|assignment| self.ledger.has_failed_row(&assignment.task));
        let ids = |assignment: &Assignment| -> HashSet<_> {
            assignment.positions.iter().map(|&index| &self.manifest.positions[index].id).collect()
        };
        let retried: HashMap<_, _> =
            retried.map(|assignment| (&assignment.task, ids(assignment))).collect();
        if retried.is_empty() && self.redo.is_empty() {
            return Ok(None);
        }
        let is_retried = |row: &Row| {
            retried.get(&Task::from(row)).is_some_and(|ids| ids.contains(&row.position))
        };
        let unwanted = |row: &Row| {
            self.redo.contains(&row.series) || (!row.status.is_finished() && is_retried(row))
        };
        let aside = set_aside::set_aside(folder, unwanted, &self.redo)?;
        Ok((!self.redo.is_empty()).then_some(aside))
    }

    /// `experiment.toml`, or the next free `experiment-N.toml` if that holds another text.
    fn experiment_file(&self) -> String {
        let mut names = ["experiment.toml".to_owned()]
            .into_iter()
            .chain((2..).map(|n| format!("experiment-{n}.toml")));
        let fits = |name: &String| {
            fs::read(self.dir.join(name))
                .ok()
                .is_none_or(|held| held == self.plan.experiment_text.as_bytes())
        };
        names.find(|name| self.existing.is_none() || fits(name)).expect("numbers do not run out")
    }
}
