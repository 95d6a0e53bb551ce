//! What the data shows, in plain sentences.

use plyscale_results::stats::{Case, Estimate, Verdict};

use crate::contrasts::{Duel, Switches, Twins, verdict_words};
use crate::text::{self, counted, percent, rounded};
use crate::view::{Entry, View};

/// How many sentences of one kind are written; the tables have the rest.
const MAX_OF_A_KIND: usize = 3;
const MAX_SERIES_PAIRED: usize = 50;

pub fn findings(view: &View) -> Vec<String> {
    let mut findings = Vec::new();
    for simulated in [false, true] {
        let of_source = view.parallel().filter(|entry| entry.is_simulated() == simulated);
        let mut peaks: Vec<_> = of_source.filter_map(|entry| Some((entry, peak(entry)?))).collect();
        peaks.sort_by(|a, b| speedup(b.1).total_cmp(&speedup(a.1)));
        if peaks.len() > MAX_OF_A_KIND {
            // The best few, and the worst.
            peaks.drain(MAX_OF_A_KIND - 1..peaks.len() - 1);
        }
        findings.extend(peaks.iter().filter_map(|(entry, case)| scaling(entry, case)));
        findings.extend(peaks.first().and_then(|(entry, case)| spread(view, entry, case)));
    }
    let some = |sentences: &mut dyn Iterator<Item = String>| {
        sentences.take(MAX_OF_A_KIND).collect::<Vec<_>>()
    };
    findings.extend(some(&mut view.duels().iter().filter_map(|duel| against(view, duel))));
    findings.extend(some(&mut view.twins().iter().map(simulator_error)));
    findings.extend(some(&mut view.parallel().filter_map(|entry| within_limit(view, entry))));
    findings.extend(some(&mut view.ablations().iter().filter_map(ablation)));
    findings.extend([pruning(view), locks(view), cache(view), scores(view)].into_iter().flatten());
    if findings.is_empty() {
        findings.extend(some(&mut view.cases().filter_map(|(entry, case)| plain(entry, case))));
    }
    findings
}

fn speedup(case: &Case) -> f64 {
    case.summary.speedup.map_or(0.0, |speedup| speedup.value)
}

fn on(case: &Case) -> String {
    format!("on {}", counted(case.point.workers, "worker"))
}

fn with_interval(estimate: Estimate) -> String {
    let [value, interval] = text::estimate(Some(estimate));
    let interval = interval.map(|ends| format!(" (95% interval {ends})"));
    format!("{}×{}", value.unwrap_or_default(), interval.unwrap_or_default())
}

fn peak<'a>(entry: &Entry<'a>) -> Option<&'a Case<'a>> {
    let parallel =
        entry.curve.cases.iter().filter(|case| case.point.workers > 1 && speedup(case) > 0.0);
    parallel.max_by(|a, b| speedup(a).total_cmp(&speedup(b)))
}

fn scaling(entry: &Entry, best: &Case) -> Option<String> {
    let summary = &best.summary;
    let mut words = format!(
        "{} reaches a speedup of {} {}, an efficiency of {}: {} against the baseline's {}, over {}.",
        entry.titled(),
        with_interval(summary.speedup?),
        on(best),
        percent(summary.efficiency?),
        text::seconds(summary.seconds?),
        text::seconds(summary.baseline_seconds?),
        counted(summary.positions, "position"),
    );
    if summary.too_short {
        words += " Those searches are too short to time well.";
    }
    let widest = entry.widest(|case| speedup(case) > 0.0)?;
    if widest.point.workers > best.point.workers {
        words += &format!(
            " More workers don't help: it is {}× {}.",
            rounded(speedup(widest)),
            on(widest)
        );
    }
    if let Some(losses) = widest.summary.losses {
        let causes = ["extra nodes", "slower nodes", "idling and waiting"].into_iter();
        let (cause, share) = causes
            .zip(&losses.shares()[1..])
            .map(|(c, s)| (c, *s))
            .max_by(|a, b| a.1.total_cmp(&b.1))?;
        if share >= 0.02 {
            words += &format!(
                " The largest loss there is {cause}, at {} of the workers' time.",
                percent(share)
            );
        }
    }
    Some(words)
}

fn spread(view: &View, entry: &Entry, case: &Case) -> Option<String> {
    let mut speedups = view.study.speedups_by_position(case);
    speedups.sort_by(|a, b| a.1.total_cmp(&b.1));
    let [worst, .., best] = speedups[..] else { return None };
    let [worst, best] = [worst, best].map(|(position, speedup)| {
        format!(
            "{}× ({})",
            rounded(speedup),
            text::printable(&view.study.positions[position as usize].id)
        )
    });
    Some(format!(
        "Position by position, {} {} ranges from {worst} to {best}.",
        entry.titled(),
        on(case)
    ))
}

fn against(view: &View, duel: &Duel) -> Option<String> {
    let (case, comparison) = duel.rounds.last()?;
    let relation = match comparison.verdict() {
        Verdict::NotDistinguishable => "not distinguishable from".into(),
        Verdict::TooLittleData => "too little tested to rank against".into(),
        verdict => format!("{} than", verdict_words(verdict)),
    };
    Some(format!(
        "{} {} is {relation} {}: {} its speed, and ahead on {} of {}.",
        duel.entry.titled(),
        on(case),
        view.rival.as_ref()?.titled(),
        with_interval(comparison.speed?),
        comparison.wins,
        counted(comparison.positions, "position"),
    ))
}

fn simulator_error(twins: &Twins) -> String {
    let errors = twins
        .errors
        .iter()
        .map(|(workers, error)| format!("{} on {workers}", text::change(error.speedup)));
    let errors = text::list(&errors.collect::<Vec<_>>());
    format!(
        "For {}, the simulated speedup differs from the measured one, by worker count: {errors}.",
        twins.measured.label
    )
}

fn within_limit(view: &View, entry: &Entry) -> Option<String> {
    let case = entry.widest(|case| {
        case.point.limits.depth.is_none()
            && case.summary.depth.or(case.summary.solved).is_some()
            && !case.searches.oversubscribed
    })?;
    let baseline =
        view.study.baseline(case).filter(|b| b.summary.positions == case.summary.positions)?;
    let depth = depths(case, baseline).map(|depths| format!("reaches a mean depth of {depths}"));
    let solved = case.summary.solved.zip(baseline.summary.solved).map(|(ours, theirs)| {
        let [ours, theirs] = [ours, theirs].map(text::tenths);
        let problems = counted(case.summary.problems, "position");
        format!("solves {ours} of {problems} against the baseline's {theirs}")
    });
    let gains = Some(text::listed(depth.into_iter().chain(solved))).filter(|g| !g.is_empty())?;
    Some(format!(
        "In {}, {} {} {gains}.",
        text::limits(case.point.limits),
        entry.titled(),
        on(case)
    ))
}

/// Both mean depths, and what they cover.
fn depths(case: &Case, baseline: &Case) -> Option<String> {
    let [ours, theirs] = [case, baseline].map(|case| case.summary.depth.map(text::tenths));
    let covered = text::depth_coverage(case).map(|covered| format!(" ({covered})"));
    Some(format!("{} against the baseline's {}{}", ours?, theirs?, covered.unwrap_or_default()))
}

fn ablation(switches: &Switches) -> Option<String> {
    let ((entry, reference), costliest) = (switches.reference, switches.changes.first()?);
    let effect = match costliest.comparison.as_ref().and_then(|comparison| comparison.nodes) {
        Some(nodes) => format!("searches the most nodes: {} as many", with_interval(nodes)),
        None => format!("reaches the least depth: {}", depths(costliest.case, reference)?),
    };
    let solved = costliest.case.summary.solved.zip(reference.summary.solved);
    let solved =
        solved.map(|(a, b)| format!(" It solves {} against {}.", text::tenths(a), text::tenths(b)));
    let changes = counted(switches.changes.len(), "change");
    Some(format!(
        "Of {changes} to {}, {} {effect}.{}",
        entry.titled(),
        costliest.change,
        solved.unwrap_or_default()
    ))
}

/// The widest gap between two serial algorithms, at the deepest iteration that both finished everywhere.
fn pruning(view: &View) -> Option<String> {
    let serial = view.serial().take(MAX_SERIES_PAIRED).filter_map(|entry| {
        let case = entry.curve.case(1)?;
        Some((entry, case, case.searches.all().positions().collect::<Vec<_>>()))
    });
    let serial: Vec<_> = serial.collect();
    let pairs = serial.iter().flat_map(|a| serial.iter().map(move |b| (a, b)));
    let gaps = pairs.filter_map(|((wide, a, ours), (narrow, b, theirs))| {
        let comparable = a.series.algorithm != b.series.algorithm
            && a.series.source == b.series.source
            && ours == theirs;
        let mean = |case: &Case, depth: &u8| {
            let sums = case
                .searches
                .iterations
                .get(depth)
                .filter(|i| i.searches == case.searches.count())?;
            Some(sums.nodes / sums.searches as f64)
        };
        let mut depths = a.searches.iterations.keys().rev().filter(|_| comparable);
        depths.find_map(|depth| Some((*depth, mean(a, depth)? / mean(b, depth)?, wide, narrow)))
    });
    let (depth, ratio, wide, narrow) =
        gaps.filter(|gap| gap.1.is_finite()).max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(format!(
        "In the iteration to depth {depth}, {} visits {}× as many nodes as {}.",
        wide.titled(),
        rounded(ratio),
        narrow.titled()
    ))
}

fn locks(view: &View) -> Option<String> {
    let shares =
        view.cases().filter_map(|(entry, case)| Some((entry, case, case.summary.lock_share?)));
    let (entry, case, share) =
        shares.filter(|found| found.2 >= 0.01).max_by(|a, b| a.2.total_cmp(&b.2))?;
    Some(format!(
        "Locks cost most in {} {}: {} of the workers' time.",
        entry.titled(),
        on(case),
        percent(share)
    ))
}

fn cache(view: &View) -> Option<String> {
    let per_node = |case: &Case| {
        Some(case.summary.cache_misses? / case.summary.nodes?).filter(|rate| rate.is_finite())
    };
    let rates = view.parallel().filter_map(|entry| {
        let case = entry.widest(|case| per_node(case).is_some())?;
        Some((entry, case, per_node(case)?, per_node(view.study.baseline(case)?)?))
    });
    let (entry, case, ours, serial) =
        rates.filter(|found| found.2 > 0.0).max_by(|a, b| a.2.total_cmp(&b.2))?;
    Some(format!(
        "{} {} has {} {} cache misses a node, against the baseline's {}.",
        entry.titled(),
        on(case),
        rounded(ours),
        case.summary.cache_source?,
        rounded(serial),
    ))
}

fn scores(view: &View) -> Option<String> {
    let confirmed: usize = view.study.cases().map(|case| case.scores_confirmed).sum();
    let all_right = view.study.cases().all(|case| case.mismatches == 0);
    (confirmed > 0 && all_right).then(|| {
        format!(
            "Every exact score that could be checked equals the serial search's: {}.",
            counted(confirmed, "row")
        )
    })
}

fn plain(entry: &Entry, case: &Case) -> Option<String> {
    let summary = &case.summary;
    let time = summary.seconds.map(|seconds| format!(" in {}", text::seconds(seconds)));
    let solved = summary
        .solved
        .map(|solved| format!(", and solves {} of {}", text::tenths(solved), summary.problems));
    Some(format!(
        "{} {} searches {} nodes{} over {}{}.",
        entry.titled(),
        on(case),
        text::count(summary.nodes?),
        time.unwrap_or_default(),
        counted(summary.positions, "position"),
        solved.unwrap_or_default(),
    ))
}
