//! Variants that are wrong on purpose, each in one way.

use plyscale_engine::{Depth, Family, Registry, Variant};
use plyscale_runtime::{Lock, Pass, SERIAL};
use plyscale_search::{Finding, Searched, Standing};

const THREADS: Variant = Variant { family: Family::Threads, ..SERIAL };

/// Reads and writes the best result under separate holds of the lock, and so can lose an update.
const RACY: Variant = Variant { name: "racy", search: race, ..THREADS };

fn race(pass: &Pass) -> Searched<Option<Finding>> {
    let shared = Lock::new(pass.allocate(1), Standing::new(pass.window));
    pass.on_each_thread(|worker| {
        let mut searcher = worker.searcher();
        let root = pass.root_node(&searcher);
        let moves = searcher.moves_in_stateless_order(&root);
        for candidate in moves.into_iter().skip(worker.index()).step_by(pass.threads()) {
            let mut standing = shared.with(worker, |standing| standing.clone());
            if searcher.search_moves(&root, [candidate], &mut standing).is_ok() {
                shared.with(worker, |shared| *shared = standing);
            }
        }
    });
    Ok(Some(shared.into_inner().into_finding()))
}

/// Has the right score, and the move that looks worst.
const MISLEADING: Variant = Variant {
    name: "misleading",
    search: |pass| {
        let last = pass.on_this_thread(|worker| {
            let mut searcher = worker.searcher();
            searcher.moves(&pass.root_node(&searcher)).pop()
        });
        let line = last.map(|candidate| candidate.mv).into_iter().collect();
        Ok((SERIAL.search)(pass)?.map(|finding| Finding { line, ..finding }))
    },
    ..THREADS
};

const PANICKING: Variant = Variant {
    name: "panicking",
    search: |pass| {
        pass.on_each_thread(|worker| assert!(worker.index() == 0, "a helper's fault"));
        (SERIAL.search)(pass)
    },
    ..THREADS
};

/// Its helpers wait for a call that never comes.
const FORGETFUL: Variant = Variant {
    name: "forgetful",
    search: |pass| {
        pass.lead_and_help(
            |_| (),
            |worker| loop {
                worker.park()
            },
        );
        (SERIAL.search)(pass)
    },
    ..THREADS
};

/// In the third iteration rank 1 meets its `end`, while the others wait for it.
fn lose_a_rank(pass: &Pass, end: fn()) -> Searched<Option<Finding>> {
    if pass.world.rank() == 1 && pass.depth == Depth(3) {
        end();
    }
    if pass.world.rank() == 0 { (SERIAL.search)(pass) } else { Ok(None) }
}

const RANK_PANICS: Variant = Variant {
    name: "rank-panics",
    family: Family::Ranks,
    search: |pass| lose_a_rank(pass, || panic!("a rank's fault")),
    ..SERIAL
};

const RANK_IS_KILLED: Variant = Variant {
    name: "rank-is-killed",
    search: |pass| {
        lose_a_rank(pass, || {
            let kill = format!("kill -KILL {}", std::process::id());
            std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
        })
    },
    ..RANK_PANICS
};

pub fn registry() -> Registry {
    let faulty = [RACY, MISLEADING, PANICKING, FORGETFUL, RANK_PANICS, RANK_IS_KILLED];
    faulty.into_iter().fold(Registry::standard(), Registry::with)
}
