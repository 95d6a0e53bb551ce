//! The set-up of each folder, as a reader would need it to repeat the experiment.

use plyscale_results::stats::Case;
use plyscale_results::{Build, Invocation, Manifest, NodeUse, Source};
use serde::Serialize;

use crate::text;
use crate::view::View;

#[derive(Serialize)]
pub struct Setup {
    name: String,
    facts: Vec<(&'static str, String)>,
}

pub fn setup(view: &View, folder: usize, name: &str) -> Setup {
    let manifest = view.study.folders[folder].manifest();
    let curves = view.study.curves.iter().filter(|curve| curve.folder == folder);
    let cases = curves.flat_map(|curve| &curve.cases);
    let measured = cases.clone().filter(|case| case.series.source == Source::Measured);

    let suite = &manifest.suite;
    let positions = text::counted(manifest.positions.len(), "position");
    let facts = vec![
        ("Suite", format!("{}, {positions}", suite.name)),
        ("Suite's SHA-256", suite.sha256.clone()),
        ("Limits", text::listed(cases.clone().map(|case| text::limits(case.point.limits)))),
        ("Repeats", text::listed(cases.clone().map(|case| case.series.repeats.to_string()))),
        (
            "Table size (MiB)",
            text::listed(cases.clone().filter_map(|case| case.series.options.get("hash").cloned())),
        ),
        ("Measured on", text::listed(measured.clone().flat_map(|case| case.searches.cpus.clone()))),
        ("Hosts", text::listed(measured.clone().flat_map(|case| case.searches.hosts.clone()))),
        ("Nodes", text::listed(measured.flat_map(node_use))),
        (
            "Simulated as",
            text::listed(cases.filter_map(|case| Some(case.series.profile.as_ref()?.name.clone()))),
        ),
        ("Hardware counters", view.study.folders[folder].counters_absent().unwrap_or_default()),
    ];
    Setup::new(manifest, name, facts)
}

impl Setup {
    /// `facts`, and then those of the commands that wrote the folder.
    pub fn new(manifest: &Manifest, name: &str, mut facts: Vec<(&'static str, String)>) -> Self {
        let of_runs =
            |fact: fn(&Invocation) -> String| text::listed(manifest.invocations().map(fact));
        facts.extend([
            ("Started", of_runs(|run| run.started.clone())),
            (
                "Started from",
                of_runs(|run| {
                    let cores =
                        format!("{} granted", text::counted(run.machine.granted_cores, "core"));
                    text::distinct([run.machine.host.clone(), run.machine.os.clone(), cores])
                        .join(", ")
                }),
            ),
            ("Command", of_runs(command)),
            ("Build", of_runs(|run| build(&run.build))),
            (
                "Compiler",
                of_runs(|run| {
                    text::distinct(
                        [&run.build.compiler, &run.build.target, &run.build.flags]
                            .map(String::clone),
                    )
                    .join(", ")
                }),
            ),
            ("MPI", of_runs(|run| run.build.mpi.clone().unwrap_or_default())),
            ("Seed", manifest.seed.to_string()),
        ]);
        let known = facts.into_iter().filter(|fact| !fact.1.is_empty());
        Setup {
            name: text::printable(name),
            facts: known.map(|(what, fact)| (what, text::printable(&fact))).collect(),
        }
    }
}

fn command(run: &Invocation) -> String {
    let words = run.command.iter().map(String::as_str);
    shlex::try_join(words).unwrap_or_default()
}

fn node_use(case: &Case) -> Vec<String> {
    let words = case.searches.node_use.iter().map(|node_use| match node_use {
        NodeUse::Exclusive => "exclusive to the job",
        NodeUse::Shared => "shared with other jobs",
    });
    let local = case.searches.node_use.is_empty() && case.searches.count() > 0;
    let local =
        local.then_some("not reserved: run outside a cluster job, perhaps beside other work");
    words.chain(local).map(String::from).collect()
}

fn build(build: &Build) -> String {
    let commit = build.commit.as_ref().map(|commit| match build.dirty {
        Some(true) => format!("commit {commit} with uncommitted changes"),
        _ => format!("commit {commit}"),
    });
    let parts = [
        Some(format!("plyscale {}", build.version)),
        commit,
        Some(build.profile.clone()),
        Some(build.id.clone()),
    ];
    text::distinct(parts.into_iter().flatten()).join(", ")
}
