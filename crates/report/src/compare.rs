//! What changed between two folders, and whether it exceeds the noise.

use std::collections::BTreeSet;
use std::path::Path;

use plyscale_results::stats::{Case, Comparison, Curve, Scope, Study, Verdict};
use plyscale_results::{Folder, Manifest};

use crate::figures::resampled;
use crate::table::Table;
use crate::view::View;
use crate::{Error, cautions, text};

/// The text of a comparison.
#[derive(Debug)]
pub struct Changes {
    /// For standard output.
    pub table: String,
    pub warnings: Vec<String>,
}

/// Sets each series of `before` beside its counterpart in `after`.
pub fn compare(before: &Path, after: &Path) -> Result<Changes, Error> {
    let folders = [Folder::open(before)?, Folder::open(after)?];
    if let Some(folder) = folders.iter().find(|folder| folder.manifest().holds_matches()) {
        return Err(Error::Input(format!(
            "{} holds matches, and only searches are compared: `plyscale report` shows two folders of matches side by side",
            folder.path().display()
        )));
    }
    let study = Study::read(&folders)?;
    let (pairs, alone) = pair_up(&study);

    let (mut lines, mut unpaired) = (Vec::new(), Vec::new());
    for (was, now) in &pairs {
        let counts: BTreeSet<usize> =
            was.cases.iter().chain(&now.cases).map(|case| case.point.workers).collect();
        for workers in counts {
            match was
                .case(workers)
                .zip(now.case(workers))
                .and_then(|(was, now)| Line::new(was, now))
            {
                Some(line) => lines.push(line),
                None => {
                    unpaired.push(format!("{} on {workers}", text::printable(&now.series.name)))
                }
            }
        }
    }
    if lines.is_empty() {
        let folders = format!("{} and {}", before.display(), after.display());
        return Err(Error::Input(format!(
            "{folders} have no series, worker count, limit and position in common"
        )));
    }

    let mut parts = vec![
        differences(folders[0].manifest(), folders[1].manifest()),
        table(&lines).for_terminal(usize::MAX),
    ];
    let mut notes = vec![
        conclusion(&lines),
        resampled(lines.iter().filter_map(|line| line.comparison.as_ref()?.speed)),
    ];
    notes.extend(depth_notes(&lines));
    notes.extend(pairs.iter().filter_map(|(was, now)| changed_settings(was, now)));
    for (index, folder) in folders.iter().enumerate() {
        let names = alone
            .iter()
            .filter(|curve| curve.folder == index)
            .map(|curve| text::printable(&curve.series.name));
        let names: Vec<String> = names.collect();
        notes.extend(
            (!names.is_empty())
                .then(|| format!("Only in {}: {}.", folder.path().display(), text::list(&names))),
        );
    }
    notes.extend(
        (!unpaired.is_empty())
            .then(|| format!("Not searched alike in both: {}.", text::list(&unpaired))),
    );
    parts.push(text::distinct(notes).join("\n"));
    let cautions = cautions::cautions(&View::new(&study), &crate::failures(&folders)?);
    Ok(Changes {
        table: text::distinct(parts).join("\n\n"),
        warnings: cautions.into_iter().map(|c| c.text).collect(),
    })
}

type Pair<'a> = (&'a Curve<'a>, &'a Curve<'a>);

/// Pairs each series of the first folder with the one of the second that searches the same way, or
/// else has its name. Also returns those left over.
fn pair_up<'a>(study: &'a Study<'a>) -> (Vec<Pair<'a>>, Vec<&'a Curve<'a>>) {
    let (old, mut new): (Vec<&Curve>, Vec<&Curve>) =
        study.curves.iter().partition(|curve| curve.folder == 0);
    let (mut pairs, mut alone) = (Vec::new(), Vec::new());
    // Those that agree in both ways go first, or an earlier series could take another's counterpart.
    let twin = |was: &Curve, now: &Curve| was.series.name == now.series.name && alike(was, now);
    let namesake = |was: &Curve, now: &Curve| was.series.name == now.series.name;
    let mut counterparts = vec![None; old.len()];
    for fits in [twin, alike, namesake] {
        for (was, found) in old.iter().zip(&mut counterparts).filter(|(_, found)| found.is_none()) {
            let fitting = |now: &&Curve| was.series.source == now.series.source && fits(was, now);
            *found = new.iter().position(fitting).map(|index| new.remove(index));
        }
    }
    for (was, now) in old.into_iter().zip(counterparts) {
        match now {
            Some(now) => pairs.push((was, now)),
            None => alone.push(was),
        }
    }
    alone.extend(new);
    (pairs, alone)
}

fn alike(was: &Curve, now: &Curve) -> bool {
    was.first_limits() == now.first_limits() && was.searches_like(now)
}

/// What the mean depths cover, by series if that differs.
fn depth_notes(lines: &[Line]) -> impl Iterator<Item = String> {
    let covered = |line: &Line| text::depth_coverage(line.now);
    let is_uniform = lines.iter().all(|line| covered(line) == covered(&lines[0]));
    lines.iter().filter_map(move |line| {
        let series = format!(", in {}", text::printable(&line.now.series.name));
        Some(format!("Mean {}{}.", covered(line)?, if is_uniform { "" } else { &series }))
    })
}

/// A sentence on what the later of a pair does differently.
fn changed_settings(was: &Curve, now: &Curve) -> Option<String> {
    let (old, new) = (was.series, now.series);
    let options = new.options.iter().filter(|&(key, value)| old.options.get(key) != Some(value));
    let options = options.filter(|_| !was.searches_like(now)).map(|(k, v)| format!("{k}={v}"));
    let ways = [old, new].map(|series| [&series.algorithm, &series.eval, &series.variant]);
    let ways = ways[0].into_iter().zip(ways[1]).filter(|(a, b)| a != b).map(|way| way.1.clone());
    let profile = new.profile.iter().filter(|_| old.profile != new.profile);
    let profile = profile.map(|profile| format!("another profile, {}", profile.name));
    let changed = text::listed(options.chain(ways).chain(profile));
    (!changed.is_empty()).then(|| text::printable(&format!("{} now has {changed}.", new.name)))
}

struct Line<'a> {
    was: &'a Case<'a>,
    now: &'a Case<'a>,
    /// Absent when the limit is time or nodes: then depth and positions solved show the change.
    comparison: Option<Comparison>,
}

impl<'a> Line<'a> {
    fn new(was: &'a Case<'a>, now: &'a Case<'a>) -> Option<Self> {
        let line = Line { was, now, comparison: now.against(was, Scope::Noise) };
        let alike = was.point.limits == now.point.limits
            && now.searches.count() > 0
            && line.same_positions();
        (line.comparison.is_some() || alike).then_some(line)
    }

    fn same_positions(&self) -> bool {
        self.was.searches.all().positions().eq(self.now.searches.all().positions())
    }

    /// A figure of each side's own, if both cover the same positions.
    fn both(&self, figure: impl Fn(&Case) -> Option<String>) -> Option<String> {
        let comparable =
            self.same_positions() && self.was.summary.positions == self.now.summary.positions;
        Some(format!("{} → {}", figure(self.was)?, figure(self.now)?)).filter(|_| comparable)
    }
}

fn table(lines: &[Line]) -> Table {
    let rows = lines.iter().map(|line| {
        let comparison = line.comparison.as_ref();
        let speed = comparison.and_then(|comparison| comparison.speed);
        let longer = |speed: f64| text::change(1.0 / speed - 1.0);
        let open_ended = |figure: Option<String>| figure.filter(|_| comparison.is_none());
        [
            Some(line.now.series.name.clone()),
            Some(line.now.series.source.to_string()),
            Some(text::whole(line.now.point.workers as u64)),
            Some(comparison.map_or(line.now.summary.positions, |c| c.positions).to_string()),
            comparison.and_then(|c| {
                Some(format!(
                    "{} → {}",
                    text::seconds(c.reference_seconds?),
                    text::seconds(c.seconds?)
                ))
            }),
            speed.map(|speed| longer(speed.value)),
            speed
                .and_then(|speed| speed.interval)
                .map(|(low, high)| format!("{} to {}", longer(high), longer(low))),
            comparison
                .and_then(|c| c.nodes)
                .map(|n| if n.value == 1.0 { "same".into() } else { text::change(n.value - 1.0) }),
            line.both(|case| Some(text::rounded(case.summary.speedup?.value)))
                .filter(|_| line.now.point.workers > 1),
            open_ended(line.both(|case| case.summary.nodes_per_second.map(text::count))),
            open_ended(line.both(|case| case.summary.depth.map(text::tenths))),
            line.both(|case| case.summary.solved.map(text::tenths)),
            speed.and(comparison).map(|comparison| match comparison.verdict() {
                Verdict::NotDistinguishable => "within the noise".into(),
                verdict => crate::contrasts::verdict_words(verdict).into(),
            }),
        ]
    });
    let names = [
        "series",
        "source",
        ">workers",
        ">positions",
        ">time",
        ">change",
        ">95% interval",
        ">nodes",
        ">speedup",
        ">nodes/s",
        ">depth",
        ">solved",
        "verdict",
    ];
    Table::new("", names, rows)
}

fn conclusion(lines: &[Line]) -> String {
    let verdicts =
        lines.iter().filter_map(|line| line.comparison.as_ref()).map(Comparison::verdict);
    let [faster, slower, same] = [Verdict::Faster, Verdict::Slower, Verdict::NotDistinguishable]
        .map(|wanted| verdicts.clone().filter(|&verdict| verdict == wanted).count());
    match faster + slower + same {
        0 => "No time could be tested against the noise: that takes a fixed depth, and repeats or more positions.".into(),
        _ => format!(
            "{faster} faster, {slower} slower, {same} within the noise. One line in twenty exceeds it by chance, \
             and drift between the two runs counts as change."
        ),
    }
}

/// A line for each part of the set-up that isn't the same.
fn differences(before: &Manifest, after: &Manifest) -> String {
    let facts = |manifest: &Manifest| {
        let run = manifest.invocations().last().unwrap_or(&manifest.first);
        let (build, suite) = (&run.build, &manifest.suite);
        let dirty = if build.dirty == Some(true) { " with changes" } else { "" };
        [
            ("suite", format!("{} ({:.12})", suite.name, suite.sha256)),
            ("version", build.version.clone()),
            (
                "commit",
                build
                    .commit
                    .as_ref()
                    .map_or("unknown".into(), |commit| format!("{commit:.12}{dirty}")),
            ),
            ("binary", build.id.clone()),
            (
                "compiler",
                format!("{} {} {}", build.compiler, build.profile, build.flags).trim().into(),
            ),
            ("MPI", build.mpi.clone().unwrap_or("none".into())),
            ("processor", run.machine.cpu.clone()),
            ("host", run.machine.host.clone()),
        ]
    };
    let changed = facts(before).into_iter().zip(facts(after)).filter(|(was, now)| was != now);
    changed
        .map(|(was, now)| text::printable(&format!("{}: {} → {}", was.0, was.1, now.1)))
        .collect::<Vec<_>>()
        .join("\n")
}
