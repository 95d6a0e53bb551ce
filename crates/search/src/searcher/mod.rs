//! One worker's search: its state, and what variants may ask of it.

mod accounting;
mod depth;
mod draws;
mod frontier;
mod memory;
mod quiescence;
mod routine;
mod rules;
mod selective;

pub use accounting::Counts;
pub(crate) use rules::Rules;
use rules::{Of, by_rules};

use crate::hooks::Alone;
use crate::ordering::{Arrival, NO_ARRIVAL, Picker};
use crate::{
    Algorithm, Candidate, Depth, Evaluation, Expected, Finding, History, Line, Meter, Move, Node,
    Ply, Progress, Referee, Root, Score, Searched, Setup, Sharing, Site, Standing, Table, Tracer,
    Window, WorkDone,
};

/// Searches nodes under one root. It is cheap to make, and stands on one path at a time: a node
/// given to it must come from its own [`root_node`](Self::root_node), [`child`](Self::child) or
/// [`enter`](Self::enter), or from a [`Sharing`] hook that it called.
pub struct Searcher<'a> {
    pub(crate) setup: &'a Setup,
    root: &'a Root,
    table: &'a Table,
    pub(crate) history: &'a History,
    sharing: &'a dyn Sharing,
    referee: &'a dyn Referee,
    meter: Option<&'a dyn Meter>,
    /// `None` is `heatmap`.
    evaluation: Option<Box<dyn Evaluation + 'a>>,
    /// The best move of the previous iteration.
    root_hint: Option<Move>,
    share_depth: Depth,
    /// Whether the last ply can be scored without making its moves.
    scores_frontier: bool,
    /// The move made at each ply, where `None` is a pass.
    path: [Option<Move>; Ply::LIMIT],
    /// The repetition key at each ply, and the man that moved. Only `selective` keeps them.
    keys: [u64; Ply::LIMIT],
    arrivals: [Arrival; Ply::LIMIT],
    /// The ply whose null-move cutoff is being verified.
    no_pass_at: Option<Ply>,
    counts: Counts,
    /// The counts that the referee already knows.
    refereed: Counts,
    /// The node counts at which to poll next, and at which to include the referee.
    next_poll: u64,
    next_check: u64,
    /// Work that the meter has not yet been told of.
    unreported: WorkDone,
    trace: Option<&'a dyn Tracer>,
}

impl<'a> Searcher<'a> {
    pub fn new(setup: &'a Setup, root: &'a Root, table: &'a Table, history: &'a History) -> Self {
        Searcher {
            setup,
            root,
            table,
            history,
            sharing: &Alone,
            referee: &Alone,
            meter: None,
            evaluation: setup.evaluator.as_ref().map(|evaluator| evaluator.start()),
            root_hint: None,
            share_depth: Depth::NEVER,
            scores_frontier: setup.evaluator.is_none() && setup.order == crate::Order::Best,
            path: [None; _],
            keys: [root.position.repetition_key(); _],
            arrivals: [NO_ARRIVAL; _],
            no_pass_at: None,
            counts: Counts::default(),
            refereed: Counts::default(),
            next_poll: 0,
            next_check: 0,
            unreported: WorkDone::default(),
            trace: None,
        }
    }

    pub fn set_sharing(&mut self, sharing: &'a dyn Sharing) {
        self.sharing = sharing;
        self.share_depth = sharing.min_depth();
    }

    pub fn set_referee(&mut self, referee: &'a dyn Referee) {
        self.referee = referee;
    }

    pub fn set_meter(&mut self, meter: Option<&'a dyn Meter>) {
        self.meter = meter;
    }

    /// Has every finished node reported. It takes effect only together with a meter.
    pub fn set_trace(&mut self, trace: &'a dyn Tracer) {
        self.trace = Some(trace);
    }

    /// Has the algorithms that learn try this move first at the root.
    pub fn set_root_hint(&mut self, mv: Option<Move>) {
        self.root_hint = mv;
    }

    pub fn root_node(&self, depth: Depth, window: Window) -> Node {
        let position = self.root.position.clone();
        let evaluations = [position.heatmap(); _];
        let (ply, expected) = (Ply::ROOT, Expected::Principal);
        Node { position, depth, ply, window, expected, evaluations, singular: None }
    }

    /// The node after `mv`, with the mirror image of its parent's window.
    pub fn child(&mut self, node: &Node, mv: Move) -> Node {
        self.keys[node.ply.0] = node.position.repetition_key();
        let mut child = node.below();
        by_rules!(self.make(&mut child, Some(mv)));
        child
    }

    /// Names a node on this searcher's path for other workers.
    pub fn site(&self, node: &Node) -> Site {
        let Node { depth, window, expected, evaluations, ply, .. } = *node;
        let path = self.path[..ply.0].iter().copied().collect();
        Site { path, depth, window, expected, evaluations }
    }

    /// Walks from the root to a node that another worker has opened.
    pub fn enter(&mut self, site: &Site) -> Node {
        let mut node = self.root_node(site.depth, site.window);
        for &step in &site.path {
            node = node.below();
            by_rules!(self.make(&mut node, step));
            self.keys[node.ply.0] = node.position.repetition_key();
        }
        let Site { depth, window, expected, evaluations, .. } = *site;
        Node { depth, window, expected, evaluations, ..node }
    }

    /// Searches a node as the algorithm does.
    pub fn search(&mut self, node: &Node) -> Searched<Finding> {
        let mut line = Line::new();
        let score = by_rules!(self.visit(&mut node.clone(), &mut line))?;
        Ok(Finding { score, bound: node.window.bound(score), line })
    }

    /// Searches one move of a node, as the node routine would with this `progress`. The line found
    /// starts with the move. `None` means that `selective` skipped it.
    pub fn search_move(
        &mut self,
        node: &Node,
        candidate: Candidate,
        progress: Progress,
    ) -> Searched<Option<Finding>> {
        let mut line = Line::new();
        let score = by_rules!(self.try_move(node, candidate, progress, &mut line))?;
        line.insert(0, candidate.mv);
        Ok(score.map(|score| Finding { score, bound: progress.window.bound(score), line }))
    }

    /// Searches some of a node's moves in turn, until one causes a cutoff.
    pub fn search_moves(
        &mut self,
        node: &Node,
        moves: impl IntoIterator<Item = Candidate>,
        standing: &mut Standing,
    ) -> Searched<()> {
        for candidate in moves {
            if standing.progress.is_cutoff() {
                break;
            }
            if let Some(finding) = self.search_move(node, candidate, standing.progress)? {
                standing.record(&finding);
            }
        }
        Ok(())
    }

    /// A node's moves in the algorithm's own order, for a variant that will search them itself and
    /// then call [`close`](Self::close). Empty if the node is scored without children.
    pub fn moves(&mut self, node: &Node) -> Vec<Candidate> {
        by_rules!(self.list_moves(node))
    }

    /// As [`moves`](Self::moves), in the order of `alphabeta`, which is the same for every worker.
    pub fn moves_in_stateless_order(&mut self, node: &Node) -> Vec<Candidate> {
        let moves = self.list_moves::<Of<{ Algorithm::Alphabeta as usize }, true>>(node);
        self.report_work();
        moves
    }

    fn list_moves<R: Rules>(&mut self, node: &Node) -> Vec<Candidate> {
        if node.depth <= Depth::HORIZON || self.is_drawn_for_any_algorithm(node) {
            return Vec::new();
        }
        let moves = Picker::new(self.hint_for::<R>(node), false).drain::<R>(self, node);
        self.number(node, moves, 0).collect()
    }

    /// Gives places from `first` on to those moves that may be searched.
    fn number<M: IntoIterator<Item = Move>>(
        &self,
        node: &Node,
        moves: M,
        first: u16,
    ) -> impl Iterator<Item = Candidate> + use<'a, M> {
        let (root, at_root) = (self.root, node.ply == Ply::ROOT);
        let allowed = moves.into_iter().filter(move |&mv| !at_root || root.allows(mv));
        allowed.zip(first..).map(|(mv, index)| Candidate { mv, index })
    }

    /// Counts a node whose moves a variant searched itself. One worker calls it for each such node.
    pub fn close(&mut self, node: &Node, score: Score) {
        self.counts.nodes += 1;
        self.record_visit(node, None, score);
    }

    #[inline(always)]
    pub(crate) fn move_into(&self, node: &Node) -> Option<Move> {
        *self.path.get(node.ply.0.wrapping_sub(1))?
    }
}
