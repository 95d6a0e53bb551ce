//! How a plan extends the folder that is already there.

use std::collections::BTreeSet;

use plyscale_results::{Folder, Manifest, Series};

use super::likeness::remedy;
use crate::error::suggest;
use crate::plan::finish_manifest;
use crate::plan::roster::{absorb, unlikeness};
use crate::{Error, Plan};

/// The names of the series that `--redo` means, and of their baselines.
pub fn series_to_redo(
    plan: &Manifest,
    old: Option<&Manifest>,
    words: &[String],
) -> Result<Vec<String>, Error> {
    let unplanned = old
        .iter()
        .flat_map(|old| &old.series)
        .filter(|series| plan.series_named(&series.name).is_none());
    let known: Vec<&Series> = plan.series.iter().chain(unplanned).collect();
    let mut names = BTreeSet::new();
    for word in words {
        let mut meant: Vec<_> = known.iter().filter(|series| series.name == *word).collect();
        if meant.is_empty() {
            meant = known
                .iter()
                .filter(|series| series.label == *word || series.variant == *word)
                .collect();
        }
        if meant.is_empty() {
            let valid: Vec<_> = known.iter().map(|series| series.name.as_str()).collect();
            return Err(Error::refused(format!(
                "--redo: there is no series `{word}`; {}",
                suggest(word, &valid)
            )));
        }
        for series in meant {
            names.insert(series.name.clone());
            let baselines = series.points.iter().map(|point| point.baseline.clone());
            names.extend(baselines.filter(|name| !name.is_empty()));
        }
    }
    Ok(names.into_iter().collect())
}

/// The folder's manifest with the plan's series added.
pub fn extended(folder: &Folder, plan: &Plan, redo: &[String]) -> Result<Manifest, Error> {
    let (old, new, dir) = (folder.manifest(), &plan.manifest, folder.path().display());
    if old.holds_matches() != new.holds_matches() {
        return Err(Error::refused(format!(
            "{dir} cannot hold both matches and searches; choose another --out"
        )));
    }
    if old.suite.sha256 != new.suite.sha256 {
        let which = if old.suite.name == new.suite.name {
            "another version of the suite"
        } else {
            "another suite,"
        };
        return Err(Error::refused(format!(
            "{dir} holds results for {which} {}; choose another --out",
            old.suite.name
        )));
    }
    let mut all = old.series.clone();
    for series in new.series.iter().filter(|series| redo.is_empty() || redo.contains(&series.name))
    {
        let Some(index) = all.iter().position(|held| held.name == series.name) else {
            all.push(series.clone());
            continue;
        };
        match unlikeness(&all[index], series) {
            None => absorb(&mut all[index], series, &plan.suite),
            Some(_) if redo.contains(&series.name) => {
                check_no_other_user(old, &series.name, redo)?;
                all[index] = series.clone();
            }
            Some(what) => {
                let cause = format!(
                    "{dir} holds series `{}` with another {what}; {}",
                    series.name,
                    remedy(&series.name)
                );
                return Err(Error::Refused(cause));
            }
        }
        if redo.contains(&series.name) {
            // Another build may have other defaults.
            all[index].options = series.options.clone();
        }
    }
    let mut manifest = Manifest {
        description: if new.description.is_empty() {
            old.description.clone()
        } else {
            new.description.clone()
        },
        timeline: new.timeline.clone().or(old.timeline.clone()),
        oversubscribe: old.oversubscribe || new.oversubscribe,
        task_timeout_seconds: new.task_timeout_seconds,
        warmup_seconds: new.warmup_seconds,
        launcher: new.launcher.clone(),
        series: all,
        ..old.clone()
    };
    finish_manifest(&mut manifest, &plan.suite);
    Ok(manifest)
}

/// A baseline that becomes another search would falsify every series left with it.
fn check_no_other_user(old: &Manifest, baseline: &str, redo: &[String]) -> Result<(), Error> {
    let uses = |series: &&Series| series.points.iter().any(|point| point.baseline == baseline);
    match old.series.iter().filter(uses).find(|series| !redo.contains(&series.name)) {
        Some(user) => Err(Error::refused(format!(
            "series `{baseline}` has changed, and is also the baseline of `{}`; {} as well",
            user.name,
            remedy(&user.name)
        ))),
        None => Ok(()),
    }
}
