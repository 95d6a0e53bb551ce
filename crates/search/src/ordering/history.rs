//! What a worker has learned about quiet moves: killers, countermoves and history scores.

use std::mem::offset_of;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI16, AtomicU16};

use cozy_chess::{Color, Piece, Square};

use crate::{Depth, Memory, Move, Ply, Position};

/// Scores stay within this of zero.
const CEILING: i32 = 8192;

type ByMove<T> = [[[T; Square::NUM]; Piece::NUM]; Color::NUM];

/// One worker's ordering knowledge. Its cells are atomic only so that it can outlive a thread.
#[repr(C, align(128))]
pub struct History {
    scores: ByMove<AtomicI16>,
    countermoves: ByMove<AtomicU16>,
    killers: [[AtomicU16; 2]; Ply::LIMIT],
}

impl History {
    pub fn new() -> History {
        History {
            scores: [const { [const { [const { AtomicI16::new(0) }; _] }; _] }; _],
            countermoves: [const { [const { [const { AtomicU16::new(0) }; _] }; _] }; _],
            killers: [const { [const { AtomicU16::new(0) }; _] }; _],
        }
    }

    /// Where the scores of one side's piece lie, and their size.
    pub(crate) fn scores_at(color: Color, piece: Piece) -> (Memory, usize) {
        let row = size_of::<[AtomicI16; Square::NUM]>();
        let offset =
            offset_of!(History, scores) + (color as usize * Piece::NUM + piece as usize) * row;
        (Memory::History(offset), row)
    }

    #[inline(always)]
    pub(crate) fn score(&self, color: Color, piece: Piece, to: Square) -> i32 {
        self.scores[color as usize][piece as usize][to as usize].load(Relaxed).into()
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

    /// Moves a quiet move's score towards the ceiling if it cut off and the floor if it failed to.
    #[inline(always)]
    pub(crate) fn grade(&self, position: &Position, mv: Move, depth: Depth, cut_off: bool) {
        let (color, piece) = (position.board().side_to_move(), position.piece_at(mv.from()));
        let cell = &self.scores[color as usize][piece as usize][mv.to() as usize];
        let (old, step) =
            (i32::from(cell.load(Relaxed)), (16 * depth.0 * depth.0).min(CEILING / 6));
        let target = if cut_off { CEILING } else { -CEILING };
        cell.store((old + (target - old) * step / CEILING) as i16, Relaxed);
    }
}

impl Default for History {
    fn default() -> Self {
        Self::new()
    }
}
