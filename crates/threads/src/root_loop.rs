//! `loop`: a parallel loop over the root's moves, as one would write it in OpenMP.

use plyscale_runtime::{
    Counter, Family, Kind, Lock, Pass, SERIAL, Setting, Variant, Worker, block,
};
use plyscale_search::{
    Aborted, Access, Candidate, Finding, Memory, Meter, Node, Searched, Standing, WorkDone,
};

pub const LOOP: Variant = Variant {
    name: "loop",
    about: "a parallel loop over the root's moves, OpenMP style",
    family: Family::Threads,
    needs_table: false,
    simulates: true,
    settings: &[
        Setting {
            name: "schedule",
            about: "take the next move when free, or deal equal blocks beforehand",
            kind: Kind::Choice(&["dynamic", "static"]),
        },
        Setting {
            name: "sync",
            about: "a lock per node, one lock for all best-score updates, or no shared bound",
            kind: Kind::Choice(&["fine", "coarse", "reduce"]),
        },
    ],
    search,
};

struct Loop<'a> {
    pass: &'a Pass<'a>,
    root: Node,
    moves: Vec<Candidate>,
    next: Counter,
    standing: Lock<Searched<Standing>>,
}

fn search(pass: &Pass) -> Searched<Option<Finding>> {
    let (root, moves) = pass.on_this_thread(|worker| {
        let mut searcher = worker.searcher();
        let root = pass.root_node(&searcher);
        let moves = searcher.moves(&root);
        (root, moves)
    });
    if moves.is_empty() {
        return (SERIAL.search)(pass);
    }
    let standing = Lock::new(pass.allocate(1), Ok(Standing::new(root.window)));
    let shared = Loop { pass, root, moves, next: Counter::new(pass.allocate(1)), standing };
    pass.on_each_thread(|worker| {
        if worker.searching(|| shared.take_part(worker)).is_err() {
            shared.standing.with(worker, |standing| *standing = Err(Aborted));
        }
    });
    let finding = shared.standing.into_inner()?.into_finding();
    pass.on_this_thread(|worker| worker.searcher().close(&shared.root, finding.score));
    Ok(Some(finding))
}

impl Loop<'_> {
    fn take_part(&self, worker: &Worker) -> Searched<()> {
        let options = self.pass.options();
        let mut dealt = block(worker.index(), self.pass.threads(), self.moves.len());
        let is_static = options.choice("schedule") == "static";
        let own_moves = std::iter::from_fn(|| {
            // With many threads, most do nothing but queue for the counter.
            let draw = || worker.waiting(|| self.next.add(worker, 1) as usize);
            let index = if is_static { dealt.next()? } else { draw() };
            self.moves.get(index).copied()
        });

        let global_lock = GlobalLock { worker, lock: &self.standing };
        let mut searcher = worker.searcher();
        match options.choice("sync") {
            "reduce" => {
                let mut own = Standing::new(self.root.window);
                searcher.search_moves(&self.root, own_moves, &mut own)?;
                return self.with_standing(worker, |standing| standing.merge(own));
            }
            "coarse" => searcher.set_meter(Some(&global_lock)),
            _ => {}
        }
        for candidate in own_moves {
            let progress = self.with_standing(worker, |standing| standing.progress)?;
            if progress.is_cutoff() {
                break;
            }
            if let Some(finding) = searcher.search_move(&self.root, candidate, progress)? {
                self.with_standing(worker, |standing| standing.record(&finding))?;
            }
        }
        Ok(())
    }

    fn with_standing<T>(
        &self,
        worker: &Worker,
        section: impl FnOnce(&mut Standing) -> T,
    ) -> Searched<T> {
        self.standing.with(worker, |standing| standing.as_mut().map(section).map_err(|_| Aborted))
    }
}

/// Takes the root's lock whenever any node improves its best score, as one unnamed critical section
/// in a recursive search does. With a lock per node, only the root's is ever shared.
struct GlobalLock<'a> {
    worker: &'a Worker<'a>,
    lock: &'a Lock<Searched<Standing>>,
}

impl Meter for GlobalLock<'_> {
    fn work(&self, done: &WorkDone) {
        self.worker.meter().inspect(|meter| meter.work(done));
    }

    fn touch(&self, start: Memory, bytes: usize, access: Access) {
        self.worker.meter().inspect(|meter| meter.touch(start, bytes, access));
    }

    fn best_updated(&self, times: u32) {
        (0..times).for_each(|_| self.lock.with(self.worker, |_| ()));
    }
}
