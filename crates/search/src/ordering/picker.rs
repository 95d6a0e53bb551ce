//! Hands out a node's moves in stages, so that a cutoff spares the work of the later ones.

use arrayvec::ArrayVec;
use cozy_chess::{BitBoard, Piece, PieceMoves};

use super::{MOST_MOVES, MoveList, loses_material, victim_value};
use crate::position::any_move;
use crate::searcher::Rules;
use crate::{Access, Move, Node, Order, Position, Searcher, Work};

/// What a quiet check or castling gains in the order under `check_bonus`.
const CHECK_BONUS: i32 = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    Generate,
    Noisy,
    Remembered,
    Quiet,
    /// Whatever is left in the list, last first.
    Rest,
    Done,
}

/// A move under its rank, so that the greater is the one to try first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ranked(i32);

impl Ranked {
    #[inline(always)]
    fn new(mv: Move, rank: i32) -> Ranked {
        Ranked(rank << 16 | i32::from(mv.bits()))
    }

    #[inline(always)]
    fn mv(self) -> Move {
        Move::from_bits(self.0 as u16)
    }
}

/// The order is the table's move; promotions and captures that lose nothing; killers and the
/// countermove; quiet moves by history and heatmap gain; and losing captures. An algorithm with no
/// table has only captures and promotions, then quiet moves by heatmap gain.
pub(crate) struct Picker {
    stage: Stage,
    table_move: Option<Move>,
    /// Quiescence wants nothing after the sound captures and promotions.
    noisy_only: bool,
    /// Whether quiet moves other than direct checks would only be skipped.
    pub checks_only: bool,
    /// The moves not yet listed: one set for each piece, and two for taking en passant.
    sets: ArrayVec<PieceMoves, 18>,
    /// Moves handed out from this stage.
    taken: usize,
    list: ArrayVec<Ranked, MOST_MOVES>,
    losing: ArrayVec<Move, 32>,
}

impl Picker {
    #[inline(always)]
    pub fn new(table_move: Option<Move>, noisy_only: bool) -> Picker {
        Picker {
            stage: if table_move.is_some() { Stage::TableMove } else { Stage::Generate },
            table_move,
            noisy_only,
            checks_only: false,
            sets: ArrayVec::new(),
            taken: 0,
            list: ArrayVec::new(),
            losing: ArrayVec::new(),
        }
    }

    /// Whether the moves from here on are ones that nothing speaks for.
    #[inline(always)]
    pub fn is_past_promising(&self) -> bool {
        matches!(self.stage, Stage::Quiet | Stage::Rest | Stage::Done)
    }

    #[inline(always)]
    pub fn next<R: Rules>(&mut self, searcher: &mut Searcher, node: &Node) -> Option<Move> {
        let position = &node.position;
        loop {
            match self.stage {
                Stage::TableMove => {
                    self.stage = Stage::Generate;
                    // Only two positions with one 64-bit key could make it illegal.
                    self.table_move =
                        self.table_move.filter(|&mv| position.board().is_legal(mv.into()));
                    if self.table_move.is_some() {
                        return self.table_move;
                    }
                }
                Stage::Generate => self.generate::<R>(searcher, node),
                Stage::Noisy => match self.take_best() {
                    Some(mv) if self.put_off::<R>(searcher, position, mv) => {}
                    Some(mv) => return Some(mv),
                    None if self.noisy_only => self.stage = Stage::Done,
                    None => self.stage = Stage::Remembered,
                },
                Stage::Remembered => {
                    if R::REMEMBERS
                        && let Some(mv) = self.next_remembered(searcher, node)
                    {
                        return Some(mv);
                    }
                    self.list_quiets::<R>(searcher, node);
                }
                Stage::Quiet => {
                    // Few cutoffs come later than this, and then one sort beats picking one by one.
                    if self.taken < 2
                        && let Some(mv) = self.take_best()
                    {
                        self.taken += 1;
                        return Some(mv);
                    }
                    if node.depth.0 > 2 || R::SELECTIVE {
                        searcher.charge::<R>(Work::Order, self.list.len());
                        self.list.sort_unstable();
                    }
                    self.stage = Stage::Rest;
                }
                Stage::Rest => {
                    return self.list.pop().map(Ranked::mv).or_else(|| self.losing.pop_at(0));
                }
                Stage::Done => return None,
            }
        }
    }

    /// All the moves not yet handed out.
    pub fn drain<R: Rules>(&mut self, searcher: &mut Searcher, node: &Node) -> MoveList {
        std::iter::from_fn(|| self.next::<R>(searcher, node)).collect()
    }

    /// Drops the quiet moves not yet handed out.
    #[inline(always)]
    pub fn skip_quiets(&mut self) {
        if self.is_past_promising() {
            self.list.clear();
        }
    }

    fn generate<R: Rules>(&mut self, searcher: &mut Searcher, node: &Node) {
        let position = &node.position;
        let board = position.board();
        let mut movers = BitBoard::FULL;
        if self.noisy_only {
            // The king's moves cost the most to generate.
            let king = board.king(board.side_to_move());
            if cozy_chess::get_king_moves(king).is_disjoint(position.noisy_targets(Piece::King)) {
                movers ^= king.bitboard();
            }
        }
        // Whether a piece has a capture is too hard to predict to be worth a branch for each.
        let (noisy, mut with_noisy) =
            ([Piece::King, Piece::Pawn].map(|piece| position.noisy_targets(piece)), 0u32);
        board.generate_moves_for(
            movers,
            #[inline(always)]
            |set| {
                with_noisy |=
                    u32::from(!set.to.is_disjoint(noisy[usize::from(set.piece == Piece::Pawn)]))
                        << self.sets.len();
                self.sets.push(set);
                false
            },
        );
        for index in BitBoard(with_noisy.into()) {
            let set = &mut self.sets[index as usize];
            let targets = noisy[usize::from(set.piece == Piece::Pawn)];
            any_move(set, targets, |mv| {
                if Some(mv) != self.table_move {
                    self.list
                        .push(Ranked::new(mv, victim_value(position, mv) * 8 - set.piece as i32));
                }
                false
            });
            set.to -= targets;
        }
        searcher.charge::<R>(Work::Generate, 1);
        searcher.charge::<R>(Work::PieceMoves, self.sets.len());
        searcher.charge::<R>(Work::Order, self.list.len());
        self.stage = Stage::Noisy;
        if let Some(mv) = self.table_move {
            self.withdraw(mv);
        }
        if !R::REMEMBERS && searcher.setup.order != Order::Best {
            self.disorder::<R>(searcher, node);
        }
    }

    /// Lists all moves at once, against their ranks.
    #[cold]
    fn disorder<R: Rules>(&mut self, searcher: &mut Searcher, node: &Node) {
        self.list.iter_mut().for_each(|noisy| noisy.0 += 1 << 29);
        self.list_quiets::<R>(searcher, node);
        self.list.sort_unstable_by(|a, b| b.cmp(a));
        if searcher.setup.order == Order::Random {
            fastrand::Rng::with_seed(node.position.board().hash()).shuffle(&mut self.list);
        }
        self.stage = Stage::Rest;
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<Move> {
        let mut best = self.list.pop()?;
        for other in &mut self.list {
            (best, *other) = (best.max(*other), best.min(*other));
        }
        Some(best.mv())
    }

    /// Sets a capture aside if it loses material.
    #[inline(always)]
    fn put_off<R: Rules>(
        &mut self,
        searcher: &mut Searcher,
        position: &Position,
        mv: Move,
    ) -> bool {
        if !R::REMEMBERS || !searcher.setup.switches.see {
            return false;
        }
        searcher.charge::<R>(Work::Exchange, 1);
        loses_material(position, mv) && self.losing.try_push(mv).is_ok()
    }

    #[inline(always)]
    fn next_remembered(&mut self, searcher: &Searcher, node: &Node) -> Option<Move> {
        let switches = &searcher.setup.switches;
        while self.taken < 3 {
            let remembered = match self.taken {
                0 | 1 if switches.killers => searcher.history.killers(node.ply)[self.taken],
                2 if switches.countermove => searcher
                    .move_into(node)
                    .and_then(|previous| searcher.history.countermove(&node.position, previous)),
                _ => None,
            };
            self.taken += 1;
            if remembered.is_some_and(|mv| self.withdraw(mv)) {
                return remembered;
            }
        }
        None
    }

    /// Takes a move out of the quiet ones still to come, and says whether it was among them.
    #[inline(always)]
    fn withdraw(&mut self, mv: Move) -> bool {
        let set = self.sets.iter_mut().find(|set| set.from == mv.from() && set.to.has(mv.to()));
        set.map(|set| set.to ^= mv.to().bitboard()).is_some()
    }

    fn list_quiets<R: Rules>(&mut self, searcher: &mut Searcher, node: &Node) {
        let (position, merits) = (&node.position, searcher.merits::<R>(node));
        let squares = position.tally().fine_squares(position.board().side_to_move());
        let switches = searcher.setup.switches;
        for set in &self.sets {
            let worth = &squares[set.piece as usize];
            let favoured = if R::REMEMBERS && (switches.check_bonus || self.checks_only) {
                checks_and_castling(position, set.piece)
            } else {
                BitBoard::EMPTY
            };
            for to in if R::SELECTIVE && self.checks_only { set.to & favoured } else { set.to } {
                let mut rank = i32::from(worth[to as usize] - worth[set.from as usize]) >> 2;
                if R::REMEMBERS {
                    rank += i32::from(switches.history) * merits.of(set.piece, to);
                    rank += i32::from(favoured.has(to)) * CHECK_BONUS;
                }
                self.list.push(Ranked::new(Move::new(set.from, to, None), rank));
            }
            if R::REMEMBERS {
                searcher.touch_merits::<R>(merits, set.piece, Access::Read);
            }
        }
        searcher.charge::<R>(Work::Order, self.list.len());
        self.taken = 0;
        self.stage = if R::PRUNES { Stage::Quiet } else { Stage::Rest };
    }
}

/// The squares from which `piece` would check directly, or for the king, its castling moves.
fn checks_and_castling(position: &Position, piece: Piece) -> BitBoard {
    let board = position.board();
    let (us, occupied) = (board.side_to_move(), board.occupied());
    let king = board.king(!us);
    let diagonal = || cozy_chess::get_bishop_moves(king, occupied);
    let straight = || cozy_chess::get_rook_moves(king, occupied);
    match piece {
        Piece::Pawn => cozy_chess::get_pawn_attacks(king, !us),
        Piece::Knight => cozy_chess::get_knight_moves(king),
        Piece::Bishop => diagonal(),
        Piece::Rook => straight(),
        Piece::Queen => diagonal() | straight(),
        Piece::King => board.colors(us),
    }
}
