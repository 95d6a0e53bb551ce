//! Between the engine's configuration and the manifest's record of it.

use std::path::Path;

use plyscale_engine::{self as engine, Checked, Config, ConfigError, Kind, Registry};
use plyscale_results::{Family, Point, Profile, Series, Source};

use crate::Task;

/// The record of a search, as yet with no name, no points and no digests of its files.
pub fn series(registry: &Registry, checked: &Checked, profile: &Option<Profile>) -> Series {
    let config = &checked.config;
    let family = match checked.family {
        engine::Family::Serial => Family::Serial,
        engine::Family::Threads => Family::Threads,
        engine::Family::Ranks => Family::Ranks,
        engine::Family::Outside => Family::Outside,
    };
    let unless_outside =
        |name: String| if family == Family::Outside { String::new() } else { name };
    // Spelling out a default must not make another series.
    let matters = |key: &String| {
        let mut without = config.clone();
        without.options.remove(key);
        let is_same =
            |other: Checked| other.options == checked.options && other.pins() == checked.pins();
        !registry.check(&without).is_ok_and(is_same)
    };
    let mut chosen_options = checked.options.clone();
    chosen_options.retain(|key, _| config.options.contains_key(key) && matters(key));
    let settings = registry.settings(config).unwrap_or_default();
    let paths = settings.iter().filter(|setting| matches!(setting.kind, Kind::Path));
    let paths = paths.filter_map(|setting| checked.options.get(setting.name));
    // An engine's bare name is looked up where it runs.
    let files = paths.filter(|path| Path::new(path).is_absolute());
    Series {
        algorithm: unless_outside(config.algorithm.to_string()),
        eval: unless_outside(checked.eval.to_string()),
        variant: config.variant.clone(),
        family,
        source: if profile.is_some() { Source::Simulated } else { Source::Measured },
        profile: profile.clone(),
        exact: checked.exact,
        options: checked.options.clone(),
        chosen_options,
        files: files.map(|path| (path.clone(), String::new())).collect(),
        ..Series::default()
    }
}

/// What one task of a series in the results folder `dir` runs.
pub fn config(
    series: &Series,
    task: &Task,
    launcher: Option<Vec<String>>,
    dir: &Path,
) -> Result<Config, ConfigError> {
    let ours = series.family != Family::Outside;
    Ok(Config {
        algorithm: ours
            .then(|| Config::algorithm_named(&series.algorithm))
            .transpose()?
            .unwrap_or_default(),
        eval: ours.then(|| series.eval.parse()).transpose()?,
        variant: series.variant.clone(),
        workers: task.workers,
        options: series.chosen_options.clone(),
        simulate: series.profile.as_ref().map(|profile| profile_argument(profile, dir)),
        // A timeline shows the schedule of the first repeat.
        seed: task.repeat.max(1).into(),
        launcher,
        pin: series.source == Source::Measured,
        timeline: task.is_timeline(),
        ..Config::default()
    })
}

/// What one side of a match runs. It is pinned only on request, since games are played side by side.
pub fn player(
    side: &Series,
    point: &Point,
    launcher: Option<Vec<String>>,
    dir: &Path,
) -> Result<Config, ConfigError> {
    let task = Task { series: side.name.clone(), workers: point.workers, repeat: 1 };
    Ok(Config { pin: false, ..config(side, &task, launcher, dir)? })
}

/// What `--simulate` takes for a profile of the results folder `dir`.
pub fn profile_argument(profile: &Profile, dir: &Path) -> String {
    profile
        .file
        .as_ref()
        .map_or_else(|| profile.name.clone(), |file| dir.join(file).display().to_string())
}
