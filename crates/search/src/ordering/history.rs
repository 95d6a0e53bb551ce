//! What a worker has learned about quiet moves: killers, countermoves and history scores.

use std::mem::offset_of;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI16, AtomicU16};

use cozy_chess::{Color, Piece, Square};

use super::sequels::{Arrival, Row, Sequels, arrival};
use crate::{Algorithm, Depth, Memory, Move, Ply, Position};

/// Scores stay within this of zero.
const CEILING: i32 = 8192;

type ByMove<T> = [[[T; Square::NUM]; Piece::NUM]; Color::NUM];

/// One worker's ordering knowledge. Its cells are atomic only so that it can outlive a thread.
#[repr(C, align(128))]
pub struct History {
    scores: ByMove<AtomicI16>,
    countermoves: ByMove<AtomicU16>,
    killers: [[AtomicU16; 2]; Ply::LIMIT],
    /// Empty for the exact algorithms.
    pub(crate) sequels: Sequels,
}

impl History {
    pub fn new(algorithm: Algorithm) -> History {
        History {
            scores: [const { [const { [const { AtomicI16::new(0) }; _] }; _] }; _],
            countermoves: [const { [const { [const { AtomicU16::new(0) }; _] }; _] }; _],
            killers: [const { [const { AtomicU16::new(0) }; _] }; _],
            sequels: if algorithm.is_exact() { Sequels::default() } else { Sequels::new() },
        }
    }

    /// The scores of `color`'s moves, and with `earlier` also their scores after those two moves.
    #[inline(always)]
    pub(crate) fn merits(&self, color: Color, earlier: Option<[Arrival; 2]>) -> Merits<'_> {
        let own = self.scores[color as usize].as_flattened().try_into().expect("a row of arrivals");
        Merits { own, color, sequels: earlier.map(|moves| (moves, self.sequels.after(moves))) }
    }

    #[inline(always)]
    pub(crate) fn killers(&self, ply: Ply) -> [Option<Move>; 2] {
        self.killers[ply.0].each_ref().map(|killer| Move::unpack(killer.load(Relaxed)))
    }

    #[inline(always)]
    fn set_killers(&self, ply: Ply, killers: [Option<Move>; 2]) {
        for (cell, killer) in self.killers[ply.0].iter().zip(killers) {
            cell.store(Move::pack(killer), Relaxed);
        }
    }

    /// The move that last refuted `previous`, which led to `position`.
    #[inline(always)]
    pub(crate) fn countermove(&self, position: &Position, previous: Move) -> Option<Move> {
        Move::unpack(self.countermove_cell(position, previous).load(Relaxed))
    }

    #[inline(always)]
    fn countermove_cell(&self, position: &Position, previous: Move) -> &AtomicU16 {
        let (color, to) = (position.board().side_to_move(), previous.to());
        &self.countermoves[color as usize][position.piece_at(to) as usize][to as usize]
    }

    /// Remembers a quiet move that caused a cutoff.
    #[inline(always)]
    pub(crate) fn remember(&self, position: &Position, ply: Ply, previous: Option<Move>, mv: Move) {
        let [latest, _] = self.killers(ply);
        if latest != Some(mv) {
            self.set_killers(ply, [Some(mv), latest]);
        }
        if let Some(previous) = previous {
            self.countermove_cell(position, previous).store(mv.bits(), Relaxed);
        }
    }
}

/// The history scores that apply in one node.
#[derive(Clone, Copy)]
pub(crate) struct Merits<'a> {
    own: &'a Row,
    color: Color,
    sequels: Option<([Arrival; 2], [&'a Row; 2])>,
}

impl Merits<'_> {
    /// The size of one man's scores in a row.
    pub const BYTES: usize = size_of::<[AtomicI16; Square::NUM]>();

    #[inline(always)]
    pub fn of(self, piece: Piece, to: Square) -> i32 {
        let score = |row: &Row| i32::from(row[usize::from(arrival(piece, to))].load(Relaxed));
        score(self.own) + self.sequels.map_or(0, |(_, [last, own])| score(last) + score(own))
    }

    /// Moves a quiet move's scores towards the ceiling if it cut off and the floor if it failed to.
    #[inline(always)]
    pub fn grade(self, position: &Position, mv: Move, depth: Depth, cut_off: bool) {
        let place = usize::from(arrival(position.piece_at(mv.from()), mv.to()));
        let target = if cut_off { CEILING } else { -CEILING };
        let pull = |row: &Row, step: i32| {
            let old = i32::from(row[place].load(Relaxed));
            row[place]
                .store((old + (target - old) * step.min(CEILING / 6) / CEILING) as i16, Relaxed);
        };
        pull(self.own, 16 * depth.0 * depth.0);
        if let Some((_, rows)) = self.sequels {
            // These are seen far more seldom, so each sight counts for more.
            rows.into_iter().for_each(|row| pull(row, 128 * depth.0));
        }
    }

    /// Where one man's scores lie.
    #[inline(always)]
    pub fn addresses(self, piece: Piece) -> impl Iterator<Item = Memory> {
        let row = self.color as usize * Piece::NUM + piece as usize;
        let sequels =
            self.sequels.map(|(moves, _)| Sequels::addresses(moves, piece, size_of::<History>()));
        let own = Memory::History(offset_of!(History, scores) + row * Self::BYTES);
        [own].into_iter().chain(sequels.into_iter().flatten())
    }
}
