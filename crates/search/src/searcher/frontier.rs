//! The last ply of an exact search under `heatmap`, where nearly all nodes are.
//!
//! A move's score follows from the move alone, so leaves are scored without making their moves.
//! Ordering them by heatmap gain would mean scoring them all, so they are taken as generated.

use arrayvec::ArrayVec;
use cozy_chess::{BitBoard, PieceMoves};

use super::draws::mate_or_stalemate;
use super::{Rules, Searcher};
use crate::eval::Tally;
use crate::position::any_move;
use crate::{Line, Move, Node, Score, Window, Work};

/// The leaves of one node as they are scored, in the heatmap's fine units.
struct Scan<'s, 'a> {
    searcher: &'s Searcher<'a>,
    node: &'s Node,
    /// The value that causes a cutoff.
    enough: i32,
    best: i32,
    best_move: Option<Move>,
    leaves: usize,
    noisy_leaves: usize,
    improvements: u32,
}

impl Scan<'_, '_> {
    /// Takes in one leaf, and says whether it causes a cutoff.
    #[inline(always)]
    fn leaf<R: Rules, const LINE: bool>(&mut self, mv: Move, value: i32) -> bool {
        self.leaves += 1;
        if R::METERED {
            self.improvements += u32::from(value > self.best);
            if self.searcher.trace.is_some() {
                self.trace::<R>(mv, value);
            }
        }
        if LINE && value > self.best {
            self.best_move = Some(mv);
        }
        self.best = self.best.max(value);
        R::PRUNES && value >= self.enough
    }

    #[cold]
    fn trace<R: Rules>(&self, mv: Move, value: i32) {
        let Window { alpha, beta } = self.node.window;
        let window = Window { alpha: alpha.max(Tally::round(self.best)), beta };
        let parent =
            Node { window: if R::PRUNES { -window } else { Window::FULL }, ..self.node.clone() };
        self.searcher.record_visit(&parent, Some(mv), -Tally::round(value));
    }

    #[inline(always)]
    fn noisy<R: Rules, const LINE: bool>(&mut self, set: &PieceMoves, targets: BitBoard) -> bool {
        let position = &self.node.position;
        any_move(set, targets, |mv| {
            self.noisy_leaves += 1;
            self.leaf::<R, LINE>(mv, position.tally_after(set.piece, mv).fine())
        })
    }

    #[inline(always)]
    fn quiet<R: Rules, const LINE: bool>(&mut self, set: &PieceMoves, standing: i32) -> bool {
        let position = &self.node.position;
        let squares = position.tally().fine_squares(position.board().side_to_move());
        let worth = &squares[set.piece as usize];
        let lifted = standing - i32::from(worth[set.from as usize]);
        set.to.into_iter().any(|to| {
            self.leaf::<R, LINE>(
                Move::new(set.from, to, None),
                lifted + i32::from(worth[to as usize]),
            )
        })
    }
}

impl Searcher<'_> {
    #[inline(always)]
    pub(super) fn score_frontier<R: Rules>(&mut self, node: &Node, line: &mut Line) -> Score {
        if self.is_drawn(node, false) {
            self.leaf(Score::DRAW)
        } else if node.is_principal() {
            self.scan::<R, true>(node, line)
        } else {
            self.scan::<R, false>(node, line)
        }
    }

    #[inline(never)]
    fn scan<R: Rules, const LINE: bool>(&mut self, node: &Node, line: &mut Line) -> Score {
        let (position, board) = (&node.position, node.position.board());
        let standing = position.tally().fine();
        let mut scan = Scan {
            searcher: self,
            node,
            enough: Tally::least_fine(node.window.beta),
            best: i32::MIN,
            best_move: None,
            leaves: 0,
            noisy_leaves: 0,
            improvements: 0,
        };
        // A side that is behind most likely needs a capture, so its quiet moves wait.
        let captures_first = R::PRUNES && standing < scan.enough;
        let mut waiting = ArrayVec::<PieceMoves, 18>::new();
        let mut sets = 0;
        let cut_off = board.generate_moves(
            #[inline(always)]
            |set| {
                sets += 1;
                // Castling lands on a rook of the mover's own.
                let special = position.noisy_targets(set.piece) | board.occupied();
                let quiet = PieceMoves { to: set.to - special, ..set };
                if captures_first {
                    waiting.push(quiet);
                }
                scan.noisy::<R, LINE>(&set, special)
                    || !captures_first && scan.quiet::<R, LINE>(&quiet, standing)
            },
        );
        if !cut_off {
            waiting.iter().any(|set| scan.quiet::<R, LINE>(set, standing));
        }

        let Scan { best, best_move, leaves, noisy_leaves, improvements, .. } = scan;
        self.charge::<R>(Work::Generate, 1);
        self.charge::<R>(Work::PieceMoves, sets);
        self.charge::<R>(Work::NoisyLeaf, noisy_leaves);
        self.charge::<R>(Work::QuietLeaf, leaves - noisy_leaves);
        if leaves == 0 {
            return self.leaf(mate_or_stalemate(node));
        }
        self.best_updated::<R>(improvements);
        self.counts.nodes += leaves as u64;
        self.counts.leaves += leaves as u64;
        line.extend(best_move);
        Tally::round(best)
    }
}
