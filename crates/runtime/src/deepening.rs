//! Iterative deepening, the same for every variant. All ranks run it in step.

use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use plyscale_search::{Bound, Counts, Depth, Finding, Move, Ply, Root, Score, Window};
use serde::{Deserialize, Serialize};

use crate::limits::Watch;
use crate::{Address, Communicator, Counter, Ledger, Limits, Pass, Process, Stop, Team};

/// Shallower scores swing too much to guess the next one.
const ASPIRATION_DEPTH: Depth = Depth(5);
const ASPIRATION_MARGIN: i32 = 20;
const WIDEST_ASPIRATION_MARGIN: i32 = 600;

/// One finished iteration. Its counts and time are for it alone, over all workers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finished {
    pub depth: Depth,
    pub finding: Finding,
    pub counts: Counts,
    pub time: Duration,
}

/// One rank's account of a search.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    /// Never empty, and apart from times the same on all ranks.
    pub iterations: Vec<Finished>,
    pub time: Duration,
    /// One for each of this rank's threads. They include an iteration that was cut short.
    pub ledgers: Vec<Ledger>,
    pub table_fill: Option<f64>,
}

struct Deepening<'a> {
    process: &'a Process,
    team: &'a dyn Team,
    world: &'a dyn Communicator,
    root: &'a Root,
    limits: &'a Limits,
    stop: &'a Stop,
    began: Duration,
    /// What all ranks agreed on after the latest pass.
    counts: Counts,
    wants_to_end: bool,
}

impl Process {
    /// Searches deeper and deeper until a limit or a stop.
    pub fn search(
        &self,
        team: &dyn Team,
        world: &dyn Communicator,
        root: &Root,
        limits: &Limits,
        stop: &Stop,
        on_iteration: &mut dyn FnMut(&Finished),
    ) -> Report {
        self.table.begin_search();
        if world.size() > 1 {
            // The clock starts when every rank is ready.
            world.max(0);
        }
        let (began, counts) = (team.now(), Counts::default());
        let mut deepening = Deepening {
            process: self,
            team,
            world,
            root,
            limits,
            stop,
            began,
            counts,
            wants_to_end: false,
        };
        let iterations = deepening.run(on_iteration);
        Report {
            iterations,
            time: team.now() - began,
            ledgers: self.seats.iter().map(|seat| std::mem::take(&mut *seat.ledger())).collect(),
            table_fill: self.setup.algorithm.has_table().then(|| self.table.fill()),
        }
    }
}

impl Deepening<'_> {
    fn run(&mut self, on_iteration: &mut dyn FnMut(&Finished)) -> Vec<Finished> {
        let last = self.limits.depth.map_or(Depth::MAX, |depth| Depth(depth.max(1).into()));
        let mut iterations: Vec<Finished> = Vec::new();
        for depth in (1..=last.min(Depth::MAX).0).map(Depth) {
            let (counts_before, time_before) = (self.counts, self.elapsed());
            // Without quiescence, scores and best moves alternate with the parity of the depth.
            let back = if self.process.setup.algorithm.is_exact() { 1 } else { 0 };
            let previous = iterations.iter().rev().nth(back).map(|finished| &finished.finding);
            let Some(finding) = self.iterate(depth, previous) else { break };
            let mates = finding.score.mate_in().zip(self.limits.mate);
            let is_enough =
                mates.is_some_and(|(found, wanted)| (1..=wanted.into()).contains(&found));
            let is_game_over = finding.line.is_empty() && self.limits.depth.is_none();

            let (counts, time) = (self.counts - counts_before, self.elapsed() - time_before);
            iterations.push(Finished { depth, finding, counts, time });
            on_iteration(&iterations[iterations.len() - 1]);
            if is_enough || is_game_over || self.wants_to_end {
                break;
            }
        }
        iterations
    }

    /// One iteration: a single pass, or with aspiration windows as many as it takes to bracket the score.
    fn iterate(&mut self, depth: Depth, previous: Option<&Finding>) -> Option<Finding> {
        let setup = &self.process.setup;
        let aspires =
            setup.algorithm.has_table() && setup.switches.aspiration && depth >= ASPIRATION_DEPTH;
        let mut hint = previous.and_then(|finding| finding.line.first().copied());
        let mut margin = ASPIRATION_MARGIN;
        let mut window = match previous {
            Some(finding) if aspires => around(finding.score, margin),
            _ => Window::FULL,
        };
        loop {
            let finding = self.pass(depth, window, hint)?;
            margin *= 2;
            match finding.bound {
                Bound::Exact => return Some(finding),
                Bound::Upper => window.alpha = around(finding.score, margin).alpha,
                Bound::Lower => {
                    window.beta = around(finding.score, margin).beta;
                    hint = finding.line.first().copied();
                }
            }
        }
    }

    /// Has the variant search the root once. `None` if any rank was cut short.
    fn pass(&mut self, depth: Depth, window: Window, root_hint: Option<Move>) -> Option<Finding> {
        let Deepening { process, team, world, root, limits, began, .. } = *self;
        // The first iteration always finishes, so that there is a move to return.
        let (limited, never) = (depth > Depth(1), Stop::new());
        let nodes_left = limits.nodes.map(|limit| limit.saturating_sub(self.counts.nodes));
        let watch = Watch {
            stop: if limited { self.stop } else { &never },
            deadline: limits.movetime.filter(|_| limited),
            node_budget: nodes_left.filter(|_| limited).map(|left| left / world.size() as u64),
            nodes_used: Counter::new(Address(0)),
        };
        let allocated_lines = AtomicUsize::new(1);
        let pass = Pass {
            depth,
            window,
            world,
            team,
            process,
            root,
            root_hint,
            watch,
            began,
            allocated_lines,
        };
        let result = (process.variant.search)(&pass);

        let counts =
            process.seats.iter().fold(Counts::default(), |sum, seat| sum + seat.ledger().counts);
        let out_of_time =
            [limits.soft_time, limits.movetime].into_iter().flatten().any(|t| self.elapsed() >= t);
        let wants_to_end = out_of_time || self.stop.is_requested();
        let mut words =
            vec![counts.nodes, counts.leaves, wants_to_end.into(), result.is_err().into()];
        words.extend(encode(result.ok().flatten()));
        if world.size() > 1 {
            world.sum(&mut words);
        }
        self.counts = Counts { nodes: words[0], leaves: words[1] };
        self.wants_to_end = words[2] > 0;
        (words[3] == 0).then(|| decode(&words[4..]))
    }

    fn elapsed(&self) -> Duration {
        self.team.now() - self.began
    }
}

fn around(score: Score, margin: i32) -> Window {
    if score.is_decisive() || margin > WIDEST_ASPIRATION_MARGIN {
        return Window::FULL;
    }
    Window { alpha: score - margin, beta: score + margin }
}

const MOVES_PER_WORD: usize = 4;
const FINDING_WORDS: usize = 3 + Ply::LIMIT / MOVES_PER_WORD;

/// Ranks without the finding give zeros, so that the sum of all is the finding.
fn encode(finding: Option<Finding>) -> [u64; FINDING_WORDS] {
    let mut words = [0; FINDING_WORDS];
    if let Some(Finding { score, bound, line }) = finding {
        words[..3].copy_from_slice(&[1, u64::from(score.0 as u32), bound as u64]);
        for (ply, mv) in line.iter().enumerate() {
            words[3 + ply / MOVES_PER_WORD] |= u64::from(mv.bits()) << (ply % MOVES_PER_WORD * 16);
        }
    }
    words
}

fn decode(words: &[u64]) -> Finding {
    assert_eq!(words[0], 1, "exactly one rank must return the finding");
    let bits =
        words[3..].iter().flat_map(|word| [0, 16, 32, 48].map(|shift| (word >> shift) as u16));
    Finding {
        score: Score(words[1] as i32),
        bound: Bound::ALL[words[2] as usize],
        line: bits.take_while(|&bits| bits != 0).map(Move::from_bits).collect(),
    }
}
