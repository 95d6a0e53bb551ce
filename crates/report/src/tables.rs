//! The tables of a report.

use plyscale_results::stats::{Case, Comparison};
use plyscale_results::{Failure, Status};

use crate::contrasts::verdict_words;
use crate::figures::resampled;
use crate::table::Table;
use crate::text;
use crate::view::{Entry, View};

/// A series with more worker counts than this is thinned out in the terminal.
const MAX_TERMINAL_COUNTS: usize = 10;

fn workers(count: usize) -> Option<String> {
    Some(text::whole(count as u64))
}

fn ratio_cells(comparison: Option<&Comparison>) -> [Option<String>; 3] {
    let speed = comparison.and_then(|comparison| comparison.speed);
    let verdict =
        speed.and(comparison).map(|comparison| verdict_words(comparison.verdict()).into());
    let [speed, interval] = text::estimate(speed);
    [speed, interval, verdict]
}

/// Whatever a reader should know before trusting a line.
fn remarks(case: &Case) -> Option<String> {
    let (found, planned) = (case.summary.positions, case.series.positions.len());
    let remarks = [
        (case.mismatches > 0).then(|| format!("{} WRONG", text::counted(case.mismatches, "score"))),
        (case.failures > 0).then(|| format!("{} failed", case.failures)),
        (found == 0).then(|| "no result".into()),
        (found > 0 && found < planned).then(|| format!("{found} of {planned} positions")),
        text::depth_coverage(case),
        case.searches.oversubscribed.then(|| "oversubscribed".into()),
        case.summary.too_short.then(|| "too short to time".into()),
    ];
    Some(remarks.into_iter().flatten().collect::<Vec<_>>().join(", ")).filter(|all| !all.is_empty())
}

/// With `brief`, a long sweep shows only powers of two, its best, its last and what went wrong.
pub fn summary(view: &View, brief: bool) -> Table {
    let speedup = |case: &Case| case.summary.speedup.map_or(0.0, |speedup| speedup.value);
    let cases = view.entries.iter().flat_map(|entry| {
        let cases = &entry.curve.cases;
        let best = cases.iter().map(speedup).fold(f64::MIN_POSITIVE, f64::max);
        let shown = cases.iter().enumerate().filter(move |(index, case)| {
            let notable = speedup(case) == best || case.mismatches + case.failures > 0;
            let landmark = case.point.workers.is_power_of_two() || index + 1 == cases.len();
            !brief || cases.len() <= MAX_TERMINAL_COUNTS || notable || landmark
        });
        shown.map(move |(_, case)| (entry, case))
    });
    let rows = cases.map(|(entry, case): (&Entry, &Case)| {
        let summary = &case.summary;
        let own_baseline = case.point.baseline == case.series.name && case.point.workers == 1;
        let compared = |cell: Option<String>| cell.filter(|_| !own_baseline);
        let [speedup, interval] = text::estimate(summary.speedup).map(compared);
        let misses = summary.cache_misses.zip(summary.cache_source).filter(|_| !brief);
        [
            Some(entry.label.clone()),
            Some(entry.source().into()),
            workers(case.point.workers),
            summary.seconds.map(text::seconds),
            speedup,
            interval,
            compared(summary.efficiency.map(text::percent)),
            summary.nodes.map(text::count),
            compared(summary.node_ratio.map(text::rounded)),
            summary.depth.filter(|_| case.has_budget()).map(text::tenths),
            summary.solved.map(|solved| format!("{}/{}", text::tenths(solved), summary.problems)),
            summary.points.map(text::tenths),
            misses.map(|(misses, source)| format!("{} {source}", text::count(misses))),
            remarks(case),
        ]
    });
    let names = [
        "series",
        "source",
        ">workers",
        ">time",
        ">speedup",
        ">95% interval",
        ">efficiency",
        ">nodes",
        ">node ratio",
        ">depth",
        ">solved",
        ">points",
        ">cache misses",
        "remarks",
    ];
    let intervals = resampled(view.cases().filter_map(|(_, case)| case.summary.speedup));
    Table::new("Summary", names, rows).noted(format!(
        "Totals for one repeat; summary.csv has every row and more columns. {intervals}"
    ))
}

pub fn losses(view: &View) -> Table {
    let rows =
        view.cases().filter(|(entry, _)| !entry.curve.is_serial()).filter_map(|(entry, case)| {
            let (losses, speedup) = (case.summary.losses?, case.summary.speedup?.value);
            let [speedup, extra, waiting, slower] =
                [speedup, losses.extra_nodes, losses.waiting, losses.slower_nodes]
                    .map(|f| Some(text::rounded(f)));
            let [serial, locks] = [case.summary.serial_fraction, case.summary.lock_share]
                .map(|s| s.map(text::percent));
            Some([
                Some(entry.titled()),
                workers(case.point.workers),
                speedup,
                extra,
                waiting,
                slower,
                locks,
                serial,
            ])
        });
    let names = [
        "series",
        ">workers",
        ">= speedup",
        ">× extra nodes",
        ">× idle or waiting",
        ">× slower nodes",
        ">time on locks",
        ">serial fraction",
    ];
    Table::new("Losses", names, rows)
        .noted("The four factors multiply to the number of workers. A factor below 1 is a gain.")
}

pub fn against(view: &View) -> Table {
    let duels = view.duels();
    let rounds =
        duels.iter().flat_map(|duel| duel.rounds.iter().map(move |round| (duel.entry, round)));
    let rows = rounds.clone().map(|(entry, (case, comparison))| {
        let [speed, interval, verdict] = ratio_cells(Some(comparison));
        let wins = format!("{} of {}", comparison.wins, comparison.positions);
        [Some(entry.titled()), workers(case.point.workers), speed, interval, Some(wins), verdict]
    });
    let title = format!("Against {}", view.rival.as_ref().map_or_else(String::new, Entry::titled));
    Table::new(
        &title,
        ["series", ">workers", ">speed", ">95% interval", ">positions won", "verdict"],
        rows,
    )
    .noted(resampled(rounds.filter_map(|(_, round)| round.1.speed)))
}

pub fn simulator_error(view: &View) -> Table {
    let twins = view.twins();
    let rows = twins.iter().flat_map(|twins| {
        twins.errors.iter().map(|(count, error)| {
            let [real, model] =
                [error.measured_speedup, error.simulated_speedup].map(|s| Some(text::rounded(s)));
            let [speedup, nodes, time] =
                [error.speedup, error.node_ratio, error.seconds].map(|e| Some(text::change(e)));
            let labels =
                text::distinct([&twins.simulated.label, &twins.measured.label].map(String::clone));
            [
                Some(labels.join(" against ")),
                workers(*count),
                real,
                model,
                speedup,
                nodes,
                time,
                workers(error.positions),
            ]
        })
    });
    let names = [
        "series",
        ">workers",
        ">measured speedup",
        ">simulated speedup",
        ">error",
        ">in node ratio",
        ">in time",
        ">positions",
    ];
    Table::new("The simulator's error", names, rows).noted(
        "Simulated over measured, less 1. It holds the measurement's own noise, and any difference \
         between the machine that was measured and the one that the profile describes.",
    )
}

pub fn ablations(view: &View) -> Vec<Table> {
    let tables = view.ablations().into_iter().map(|switches| {
        let (entry, reference) = switches.reference;
        let changed =
            switches.changes.iter().map(|s| (s.change.as_str(), s.case, s.comparison.as_ref()));
        let rows = [("unchanged", reference, None)].into_iter().chain(changed).map(
            |(change, case, comparison)| {
                let [speed, interval, verdict] = ratio_cells(comparison);
                let summary = &case.summary;
                let ratio =
                    comparison.and_then(|c| c.nodes).map(|nodes| text::rounded(nodes.value));
                let depth = summary.depth.filter(|_| case.point.limits.depth.is_none());
                let [depth, solved] = [depth, summary.solved].map(|mean| mean.map(text::tenths));
                let (nodes, time) =
                    (summary.nodes.map(text::count), summary.seconds.map(text::seconds));
                [Some(change.into()), nodes, ratio, time, speed, interval, depth, solved, verdict]
            },
        );
        let names = [
            "change",
            ">nodes",
            ">node ratio",
            ">time",
            ">speed",
            ">95% interval",
            ">depth",
            ">solved",
            "verdict",
        ];
        let covered = text::depth_coverage(reference).map(|some| format!("Mean {some}."));
        Table::new(&format!("Switches of {}", entry.titled()), names, rows)
            .noted(covered.unwrap_or_default())
    });
    tables.collect()
}

/// Wrong scores first. `failures` holds each folder's failed tasks.
pub fn incidents(view: &View, failures: &[(usize, Failure)]) -> Table {
    let some = |words: &str| (!words.is_empty()).then(|| words.to_owned());
    let recorded = |folder: usize, series: &str, workers: usize, repeat: u32| {
        failures.iter().any(|(f, task)| {
            (*f, &*task.series, task.workers, task.repeat) == (folder, series, workers, repeat)
        })
    };
    let mut incidents: Vec<_> = view.study.incidents.iter().collect();
    incidents.sort_by_key(|incident| incident.row.status);
    let rows = incidents.into_iter().filter_map(|incident| {
        let (entry, row) = (&view.entries[incident.curve], &incident.row);
        let as_task =
            recorded(entry.curve.folder, &entry.curve.series.name, row.workers, row.repeat);
        let what = if row.status == Status::Mismatch {
            "wrong score".into()
        } else {
            row.status.to_string()
        };
        (row.status == Status::Mismatch || !as_task).then(|| {
            let repeat = Some(row.repeat.to_string());
            [
                Some(what),
                some(&entry.name),
                workers(row.workers),
                repeat,
                some(&row.position),
                some(&row.error),
                some(&row.host),
                None,
            ]
        })
    });
    let tasks = failures.iter().map(|(_, task)| {
        let repeat =
            Some(if task.repeat == 0 { "timeline".into() } else { task.repeat.to_string() });
        let (position, log) = (task.position.clone(), task.log.clone());
        [
            some("failed task"),
            some(&task.series),
            workers(task.workers),
            repeat,
            position,
            some(&task.cause),
            some(&task.host),
            log,
        ]
    });
    let names = ["what", "series", ">workers", ">repeat", "position", "cause", "host", "log"];
    Table::new("What went wrong", names, rows.chain(tasks))
        .noted("A search that failed or gave a wrong score is in no figure.")
}
