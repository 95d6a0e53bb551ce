//! Games of `selective` against itself, from random openings.

use plyscale_runtime::{Limits, Options, Process, SERIAL, Solo, Stop};
use plyscale_search::cozy_chess::Board;
use plyscale_search::{Finding, Position, Root, Score, Setup, Table};

use crate::record::Record;

const OPENING_PLIES: std::ops::Range<usize> = 6..12;
const TABLE_BYTES: usize = 512 << 10;
const LONGEST_GAME: usize = 400;
/// A game is judged once this many scores in a row agree, which spares its dull end.
const WON: (usize, i32) = (4, 1300);
const DRAWN: (usize, i32) = (16, 6);
const EARLIEST_DRAW: usize = 70;

pub(crate) struct Player {
    process: Process,
    nodes: u64,
}

impl Player {
    /// It starts no iteration after `nodes`.
    pub fn new(setup: Setup, nodes: u64) -> Player {
        let process = Process::new(setup, Table::new(TABLE_BYTES), 1, SERIAL, Options::default());
        Player { process, nodes }
    }

    pub fn play(&mut self, seed: u64) -> Record {
        self.process.clear(&Solo::new());
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut record, mut position) = (Record::default(), Position::new(Board::default()));
        for _ in 0..random.usize(OPENING_PLIES) {
            let Some(mv) = random.choice(position.legal_moves()) else { break };
            record.opening.push(mv);
            position.play(mv);
        }
        let mut boards = vec![position.board().clone()];
        while !is_drawn(&boards) && record.searches.len() < LONGEST_GAME {
            let Finding { score, line, .. } = self.search(&boards);
            let Some(&mv) = line.first().filter(|_| !is_settled(&record, score)) else {
                record.ending = score;
                break;
            };
            record.searches.push((mv, score));
            position.play(mv);
            if position.board().halfmove_clock() == 0 {
                boards.clear();
            }
            boards.push(position.board().clone());
        }
        record
    }

    fn search(&self, boards: &[Board]) -> Finding {
        let (solo, stop, mut nodes) = (Solo::new(), Stop::new(), 0);
        let limits = Limits { nodes: Some(self.nodes.saturating_mul(10)), ..Limits::default() };
        let mut report =
            self.process.search(&solo, &solo, &Root::new(boards), &limits, &stop, &mut |done| {
                nodes += done.counts.nodes;
                if nodes >= self.nodes {
                    stop.request();
                }
            });
        report.iterations.pop().expect("the first iteration always finishes").finding
    }
}

/// By the fifty-move rule or a third occurrence.
fn is_drawn(boards: &[Board]) -> bool {
    let now = &boards[boards.len() - 1];
    now.halfmove_clock() >= 100 || boards.iter().filter(|was| was.hash() == now.hash()).count() >= 3
}

fn is_settled(record: &Record, score: Score) -> bool {
    let latest = |plies| record.searches.iter().rev().take(plies).map(|(_, score)| score.0.abs());
    let plies = record.searches.len();
    score.is_decisive()
        || plies >= WON.0 && latest(WON.0).all(|score| score >= WON.1)
        || plies >= EARLIEST_DRAW && latest(DRAWN.0).all(|score| score <= DRAWN.1)
}
