//! Plain minimax on shakmaty. It shares nothing with the search but the value of a leaf, which it
//! takes from scratch.

use std::collections::{BTreeMap, BTreeSet};

use plyscale_engine::{Eval, Game};
use plyscale_notation::uci_text;
use plyscale_search::nnue::{Network, Nnue};
use plyscale_search::{Anneal, Evaluator, WorkDone};
use shakmaty::fen::Epd;
use shakmaty::{Chess, EnPassantMode, Position};

pub const ANNEAL: Anneal = Anneal { playouts: 2, length: 3, temperature: 40 };
const MATE: i32 = 31_000;

pub struct Reference {
    eval: Eval,
    before_root: Vec<Chess>,
    pub nodes: u64,
    pub leaves: u64,
    /// The rules and the kinds of move that it met.
    pub met: BTreeSet<&'static str>,
    pub score: i32,
    /// What each root move is worth.
    pub moves: BTreeMap<String, i32>,
}

impl Reference {
    pub fn search(game: &Game, depth: u8, eval: Eval) -> Reference {
        let (mut earlier, mut before_root) = (game.clone(), Vec::new());
        while earlier.undo().is_some() {
            before_root.push(earlier.position().clone());
        }
        let (met, moves) = Default::default();
        let mut reference =
            Reference { eval, before_root, nodes: 0, leaves: 0, met, score: 0, moves };
        reference.score = reference.value(game.position(), depth, 0);
        reference
    }

    fn value(&mut self, position: &Chess, depth: u8, ply: i32) -> i32 {
        self.nodes += 1;
        if depth == 0 {
            self.leaves += 1;
            return self.evaluate(position);
        }
        if let Some((rule, score)) = self.ending(position, ply) {
            self.met.insert(rule);
            self.leaves += 1;
            return score;
        }
        let mut best = i32::MIN;
        for mv in position.legal_moves() {
            self.met.extend(mv.is_castle().then_some("castling"));
            self.met.extend(mv.is_en_passant().then_some("en passant"));
            self.met.extend(mv.is_promotion().then_some("promotion"));
            let mut after = position.clone();
            after.play_unchecked(mv);
            let score = -self.value(&after, depth - 1, ply + 1);
            if ply == 0 {
                self.moves.insert(uci_text(mv), score);
            }
            best = best.max(score);
        }
        best
    }

    fn ending(&self, position: &Chess, ply: i32) -> Option<(&'static str, i32)> {
        let board = position.board();
        let others = board.occupied() & !board.kings();
        if position.is_checkmate() {
            let rule =
                if position.halfmoves() >= 100 { "mate at the fiftieth move" } else { "mate" };
            Some((rule, ply - MATE))
        } else if position.is_stalemate() {
            Some(("stalemate", 0))
        } else if ply == 0 {
            None
        } else if position.halfmoves() >= 100 {
            Some(("fifty moves", 0))
        } else if others.count() <= 1 && others.is_subset(board.knights() | board.bishops()) {
            Some(("material", 0))
        } else {
            // Equality of positions is that of the repetition rule.
            self.before_root.contains(position).then_some(("repetition", 0))
        }
    }

    fn evaluate(&self, position: &Chess) -> i32 {
        let fen = format!("{} 0 1", Epd::from_position(position, EnPassantMode::Always));
        let leaf = plyscale_search::Position::new(fen.parse().unwrap());
        let afresh = |evaluator: &dyn Evaluator| {
            evaluator.start().evaluate(&leaf, 0, &mut WorkDone::default()).0
        };
        match self.eval {
            Eval::Heatmap => leaf.heatmap().0,
            Eval::Anneal => afresh(&ANNEAL),
            Eval::Nnue => afresh(&Nnue::new(Network::built_in())),
        }
    }
}
