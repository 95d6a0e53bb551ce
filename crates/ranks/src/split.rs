//! `mpi-split`, which splits the communicator down the tree, and `mpi-root`, which never does.

use plyscale_runtime::{Communicator, Family, Pass, Variant, Worker};
use plyscale_search::{
    Bound, Candidate, Finding, Line, Node, Score, Searched, Searcher, Standing, Window,
};

use crate::allocation::Allocation;
use crate::word::Word;

pub const MPI_SPLIT: Variant = Variant {
    name: "mpi-split",
    about: "ranks split into a group per move until each has moves of its own",
    family: Family::Ranks,
    needs_table: false,
    simulates: true,
    settings: &[Allocation::SETTING],
    search: |pass| search(pass, true),
};

pub const MPI_ROOT: Variant = Variant {
    name: "mpi-root",
    about: "the root's moves are dealt to ranks",
    search: |pass| search(pass, false),
    ..MPI_SPLIT
};

/// A node's score, which every rank of its group learns, and its line, which only one of them has.
type Held = (Score, Option<Line>);

struct Rank<'a> {
    worker: &'a Worker<'a>,
    searcher: Searcher<'a>,
    allocation: Allocation,
    splits: bool,
}

fn search(pass: &Pass, splits: bool) -> Searched<Option<Finding>> {
    pass.on_this_thread(|worker| {
        let allocation = Allocation::of(pass.options());
        let mut rank = Rank { worker, searcher: worker.searcher(), allocation, splits };
        let mut root = pass.root_node(&rank.searcher);
        if pass.world.size() == 1 {
            return worker.searching(|| rank.searcher.search(&root)).map(Some);
        }
        root.window = Window::FULL;
        let (score, line) = rank.hold(&root, pass.world)?;
        Ok(line.map(|line| Finding { score, bound: Bound::Exact, line }))
    })
}

impl Rank<'_> {
    /// Searches a node with the other ranks of `group`, who all see the same moves in the same order.
    fn hold(&mut self, node: &Node, group: &dyn Communicator) -> Searched<Held> {
        let (rank, ranks, worker) = (group.rank(), group.size(), self.worker);
        if ranks == 1 {
            return self.search_alone(node);
        }
        let moves = self.searcher.moves_in_stateless_order(node);
        let own = if moves.is_empty() && rank == 0 {
            self.search_alone(node).map(|(score, line)| (Word::offer(score, 0), line))
        } else if moves.is_empty() || ranks <= moves.len() || !self.splits {
            let is_mine =
                |c: &Candidate| self.allocation.taker(c.index.into(), moves.len(), ranks) == rank;
            self.search_share(node, moves.iter().copied().filter(is_mine).collect())
        } else {
            let index = self.allocation.taker(rank, ranks, moves.len());
            let part = worker.waiting(|| group.split(index));
            let child = self.searcher.child(node, moves[index].mv);
            self.hold(&child, &*part).map(|(score, below)| {
                let line = below.map(|below| [moves[index].mv].into_iter().chain(below).collect());
                (Word::offer(-score, index), line)
            })
        };

        let (word, line) = own.unwrap_or((Word::STOPPED, None));
        let best = Word(worker.waiting(|| group.max(word.0)));
        let score = best.score()?;
        if rank == 0 && !moves.is_empty() {
            self.searcher.close(node, score);
        }
        Ok((score, line.filter(|_| word == best)))
    }

    fn search_alone(&mut self, node: &Node) -> Searched<Held> {
        let finding = self.worker.searching(|| self.searcher.search(node))?;
        Ok((finding.score, Some(finding.line)))
    }

    /// Searches this rank's moves, pruning only among them.
    fn search_share(
        &mut self,
        node: &Node,
        share: Vec<Candidate>,
    ) -> Searched<(Word, Option<Line>)> {
        let mut standing = Standing::new(Window::FULL);
        let unreduced =
            share.iter().map(|&candidate| Candidate { index: candidate.index.min(1), ..candidate });
        self.worker.searching(|| self.searcher.search_moves(node, unreduced, &mut standing))?;
        let best = share.iter().find(|candidate| Some(candidate.mv) == standing.progress.best_move);
        Ok(best.map_or((Word::NOTHING, None), |best| {
            (Word::offer(standing.progress.score, best.index.into()), Some(standing.line))
        }))
    }
}
