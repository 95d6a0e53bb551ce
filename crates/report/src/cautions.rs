//! What a reader should know before trusting the figures, each with its remedy.

use plyscale_results::stats::{Case, MIN_TIMED_SECONDS};
use plyscale_results::{Failure, Folder, NodeUse, Source};
use serde::Serialize;

use crate::text::{self, counted};
use crate::view::View;

/// A fuller transposition table loses entries, and how many depends on the variant.
const FULL_TABLE: f64 = 1.0 / 3.0;

/// An interval's high end over its low end.
const WIDE_INTERVAL: f64 = 3.0;

#[derive(Serialize)]
pub struct Caution {
    /// Results are wrong or missing, and not just in doubt.
    pub grave: bool,
    pub text: String,
}

impl Caution {
    /// Those that apply, the grave ones first.
    pub fn all(
        faults: impl IntoIterator<Item = Option<String>>,
        doubts: impl IntoIterator<Item = Option<String>>,
    ) -> Vec<Caution> {
        let faults = faults.into_iter().flatten().map(|text| Caution { grave: true, text });
        faults
            .chain(doubts.into_iter().flatten().map(|text| Caution { grave: false, text }))
            .collect()
    }
}

pub fn cautions(view: &View, failures: &[(usize, Failure)]) -> Vec<Caution> {
    Caution::all(faults(view, failures), doubts(view))
}

pub fn failed_tasks(failures: &[(usize, Failure)]) -> Option<String> {
    let (_, first) = failures.first()?;
    let (tasks, cause) = (counted(failures.len(), "task"), text::printable(&first.cause));
    let (series, workers) = (text::printable(&first.series), counted(first.workers, "worker"));
    let among = if failures.len() > 1 { "among them " } else { "" };
    Some(format!("{tasks} failed, {among}{series} on {workers}: {cause}"))
}

/// The ids of the debug builds that wrote to `folders`.
pub fn debug_builds(folders: &[Folder]) -> Vec<&String> {
    let runs = folders.iter().flat_map(|folder| folder.manifest().invocations());
    runs.filter(|run| run.build.profile == "debug").map(|run| &run.build.id).collect()
}

/// Names the series that have a case which `applies`, if there are any.
fn series_where(view: &View, applies: impl Fn(&Case) -> bool) -> Option<String> {
    let entries = view.entries.iter().filter(|entry| entry.curve.cases.iter().any(&applies));
    let names: Vec<String> = entries.map(|entry| text::printable(&entry.name)).collect();
    (!names.is_empty()).then(|| text::list(&names))
}

fn faults(view: &View, failures: &[(usize, Failure)]) -> [Option<String>; 4] {
    let total = |count: &dyn Fn(&Case) -> usize| view.study.cases().map(count).sum::<usize>();
    let missing =
        |case: &Case| case.planned().saturating_sub(case.searches.count() + case.mismatches);
    [
        series_where(view, |case| case.mismatches > 0).map(|series| {
            let rows = counted(total(&|case| case.mismatches), "row");
            format!("Wrong scores: {rows} of {series} did not match the serial search. That is a bug in the search; don't publish these results.")
        }),
        failed_tasks(failures),
        series_where(view, |case| missing(case) > 0).map(|series| {
            let (missing, planned) = (text::whole(total(&missing) as u64), counted(total(&|case| case.planned()), "planned row"));
            format!("No result for {missing} of {planned}, in {series}. Each speedup covers only the positions that both sides finished; run the experiment again to fill the gaps.")
        }),
        (view.study.stray_rows > 0).then(|| {
            format!("Left out: {} that the manifest doesn't plan, or that came twice.", counted(view.study.stray_rows, "row"))
        }),
    ]
}

fn doubts(view: &View) -> [Option<String>; 11] {
    let manifests = view.study.folders.iter().map(|folder| folder.manifest());
    let debug = debug_builds(view.study.folders);
    let measured = |case: &Case| case.series.source == Source::Measured;
    let unlike_baseline = |case: &Case| {
        let baseline = view.study.baseline(case).filter(|_| case.summary.speedup.is_some());
        baseline.is_some_and(|baseline| {
            let (ours, theirs) = (&case.searches, &baseline.searches);
            ours.builds.union(&theirs.builds).count() > 1
                || measured(case) && ours.cpus.union(&theirs.cpus).count() > 1
        })
    };
    let vague = |case: &Case| {
        let interval = case.summary.speedup.and_then(|speedup| speedup.interval);
        measured(case) && interval.is_some_and(|(low, high)| high > WIDE_INTERVAL * low)
    };
    let physical_cores = manifests
        .clone()
        .flat_map(|manifest| manifest.invocations())
        .filter_map(|run| run.machine.physical_cores)
        .min();
    // On a cluster, the manifest describes the login node.
    let shares_cores = |case: &Case| {
        measured(case)
            && case.summary.speedup.is_some()
            && case.searches.node_use.is_empty()
            && physical_cores.is_some_and(|cores| case.point.workers > cores)
    };
    let suites = text::distinct(manifests.clone().map(|manifest| manifest.suite.sha256.clone()));
    let skipped: usize = manifests.map(|manifest| manifest.suite.skipped.len()).sum();
    [
        series_where(view, |case| case.searches.oversubscribed).map(|series| {
            format!("More workers than cores in {series}: those rows give nodes and scores, but no time or speedup.")
        }),
        series_where(view, shares_cores).map(|series| {
            format!("More workers than this machine's physical cores in {series}: unless they ran elsewhere, some shared a core as hardware threads.")
        }),
        series_where(view, |case| measured(case) && debug.iter().any(|id| case.searches.builds.contains(*id)))
            .map(|_| "Times from a debug build say little: build with --release.".into()),
        series_where(view, unlike_baseline).map(|series| {
            format!("The build or processor of {series} differs from its baseline's: redo both together.")
        }),
        series_where(view, |case| case.summary.too_short).map(|series| {
            let least = text::prefixed(MIN_TIMED_SECONDS, "s", text::shortest);
            format!("Too short to time well, at under {least} a search, in {series}: search deeper.")
        }),
        series_where(view, |case| measured(case) && case.searches.node_use.contains(&NodeUse::Shared)).map(|series| {
            format!("Shared nodes ran {series}, so other jobs may have slowed the searches: use exclusive nodes for times to publish.")
        }),
        series_where(view, |case| case.searches.fullest_table > Some(FULL_TABLE)).map(|series| {
            format!("The table was over a third full in {series}, which confounds comparisons: raise the option `hash`.")
        }),
        series_where(view, |case| case.series.variant == "lazy-smp" && case.summary.speedup.is_some()).map(|series| {
            format!("Time to depth misleads for Lazy SMP ({series}), which searches wider: judge it by positions solved and by Elo.")
        }),
        series_where(view, vague).map(|series| {
            format!("Very wide intervals in {series}: add repeats or positions, and measure on an idle machine.")
        }),
        (suites.len() > 1).then(|| "The folders used different suites, so their times and node counts can't be compared.".into()),
        (skipped > 0).then(|| format!("Skipped as unreadable: {} of the suite, listed in manifest.json.", counted(skipped, "line"))),
    ]
}
