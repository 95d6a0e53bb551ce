//! One thread searches the root's first move, and then all share the rest with its score as a bound.

use plyscale::runtime::{Counter, Family, Lock, Pass, SERIAL, Variant, Worker};
use plyscale::search::{Aborted, Finding, Searched, Standing};

pub const ELDEST_FIRST: Variant = Variant {
    name: "eldest-first",
    about: "the root's first move alone, then its other moves in parallel",
    family: Family::Threads,
    needs_table: false,
    simulates: true,
    settings: &[],
    search,
};

fn search(pass: &Pass) -> Searched<Option<Finding>> {
    let mut standing = Standing::new(pass.window);
    let (root, moves) = pass.on_this_thread(|worker| {
        let mut searcher = worker.searcher();
        let root = pass.root_node(&searcher);
        let moves = searcher.moves(&root);
        searcher.search_moves(&root, moves.first().copied(), &mut standing)?;
        Ok((root, moves))
    })?;
    let Some((_eldest, younger)) = moves.split_first() else { return (SERIAL.search)(pass) };

    let standing = Lock::new(pass.allocate(1), standing);
    let (next, stopped) = (Counter::new(pass.allocate(1)), Lock::new(pass.allocate(1), false));
    let take_moves = |worker: &Worker| {
        let mut searcher = worker.searcher();
        while let Some(&candidate) = younger.get(worker.waiting(|| next.add(worker, 1)) as usize) {
            let progress = standing.with(worker, |standing| standing.progress);
            if progress.is_cutoff() {
                break;
            }
            if let Some(finding) = searcher.search_move(&root, candidate, progress)? {
                standing.with(worker, |standing| standing.record(&finding));
            }
        }
        Ok(())
    };
    pass.on_each_thread(|worker| {
        if worker.searching(|| take_moves(worker)).is_err() {
            stopped.with(worker, |stopped| *stopped = true);
        }
    });
    if stopped.into_inner() {
        return Err(Aborted);
    }
    let finding = standing.into_inner().into_finding();
    pass.on_this_thread(|worker| worker.searcher().close(&root, finding.score));
    Ok(Some(finding))
}
