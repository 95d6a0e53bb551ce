//! Reading a move however it was written: SAN, long algebraic or UCI.

use shakmaty::san::San;
use shakmaty::uci::UciMove;
use shakmaty::{
    Bitboard, CastlingMode, CastlingSide, Chess, File, Move, Piece, Position, Rank, Role, Square,
};

/// Why some text is not a legal move, in words a player can act on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveError {
    #[error("{0:?} is not a move: write one like e4, Nf3, O-O, e8=Q or g1f3")]
    Unreadable(String),
    #[error("{text} is ambiguous: it could be {}", .candidates.join(" or "))]
    Ambiguous { text: String, candidates: Vec<String> },
    #[error("{text} is illegal: {reason}")]
    Illegal { text: String, reason: String },
}

/// A move as UCI writes it, with castling as the king's own step (`e1g1`).
pub fn uci_text(chosen: Move) -> String {
    chosen.to_uci(CastlingMode::Standard).to_string()
}

/// The legal move that `text` names. Marks for captures, checks and opinions (`x+#!?`) are ignored.
pub fn read_move(position: &Chess, text: &str) -> Result<Move, MoveError> {
    let bare: Vec<u8> = text
        .trim_end_matches(['+', '#', '!', '?', ' '])
        .trim_end_matches("e.p.")
        .bytes()
        .filter(|byte| !b"x:-=+#!? ".contains(byte))
        .collect();
    let illegal = |reason| MoveError::Illegal { text: text.into(), reason };

    if let Some(side) = castling_side(&bare) {
        let castles = position.castling_moves(side);
        return castles.first().copied().ok_or_else(|| illegal(why_no_castling(position, side)));
    }
    if let Some(found) = UciMove::from_ascii(&bare).ok().and_then(|m| m.to_move(position).ok()) {
        return Ok(found);
    }
    let pattern =
        Pattern::read(&bare, position).ok_or_else(|| MoveError::Unreadable(text.into()))?;
    let mut candidates = position.san_candidates(pattern.role, pattern.to);
    candidates.retain(|candidate| pattern.allows(*candidate));
    match candidates[..] {
        [found] => Ok(found),
        [] => Err(illegal(pattern.why_illegal(position))),
        _ => Err(MoveError::Ambiguous {
            text: text.into(),
            candidates: candidates
                .iter()
                .map(|m| San::from_move(position, *m).to_string())
                .collect(),
        }),
    }
}

fn castling_side(bare: &[u8]) -> Option<CastlingSide> {
    match bare.len() {
        _ if !bare.iter().all(|byte| b"Oo0".contains(byte)) => None,
        2 => Some(CastlingSide::KingSide),
        3 => Some(CastlingSide::QueenSide),
        _ => None,
    }
}

fn why_no_castling(position: &Chess, side: CastlingSide) -> String {
    let (us, castles) = (position.turn(), position.castles());
    if !castles.has(us, side) {
        "the king or that rook has already moved"
    } else if (castles.path(us, side) & position.board().occupied()).any() {
        "there are pieces between the king and the rook"
    } else {
        "the king may not castle out of, through or into check"
    }
    .into()
}

/// What the text says about a move.
struct Pattern {
    role: Role,
    origins: Bitboard,
    to: Square,
    promotion: Option<Role>,
}

impl Pattern {
    fn read(bare: &[u8], position: &Chess) -> Option<Self> {
        let (promotion, rest) = match bare.split_last()? {
            (&last, rest) if last.is_ascii_alphabetic() => {
                (Some(Role::from_char(last.into())?), rest)
            }
            _ => (None, bare),
        };
        let (rest, to) = rest.split_last_chunk::<2>()?;
        let to = Square::from_ascii(to).ok()?;
        // A small b is a file, never a bishop.
        let (role, origin) = match rest.split_first() {
            Some((&first, origin)) if b"PNBRQKnrqk".contains(&first) => {
                (Role::from_char(first.into()), origin)
            }
            _ => (None, rest),
        };
        let origins: Bitboard = match *origin {
            [] if role.is_none() => to.file().into(),
            [] => Bitboard::FULL,
            [rank @ b'1'..=b'8'] => Rank::from_char(rank.into())?.into(),
            [file] => File::from_char(file.into())?.into(),
            _ => Square::from_ascii(origin).ok()?.into(),
        };
        let on_origin = origins.single_square().and_then(|from| position.board().role_at(from));
        Some(Self { role: role.or(on_origin).unwrap_or(Role::Pawn), origins, to, promotion })
    }

    fn allows(&self, candidate: Move) -> bool {
        candidate.from().is_some_and(|from| self.origins.contains(from))
            && self.promotion.is_none_or(|role| candidate.promotion() == Some(role))
    }

    fn why_illegal(&self, position: &Chess) -> String {
        let (board, us, to) = (position.board(), position.turn(), self.to);
        let name =
            ["pawn", "knight", "bishop", "rook", "queen", "king"][usize::from(self.role) - 1];
        let movers = board.by_piece(Piece { color: us, role: self.role }) & self.origins;
        if movers.is_empty() {
            return match self.origins.single_square() {
                Some(from) => format!("there is no {us} piece to move on {from}"),
                None => format!("there is no {us} {name} to make it"),
            };
        }
        if position.us().contains(to) {
            format!("a {us} piece already stands on {to}")
        } else if !movers.into_iter().any(|from| self.reaches(position, from)) {
            format!("no {us} {name} can reach {to}")
        } else if self.promotion.is_some() && !position.is_check() {
            "only a pawn on the last rank promotes, to a queen, rook, bishop or knight".into()
        } else {
            format!("it would leave the {us} king in check")
        }
    }

    /// Whether the piece on `from` could make the move if its king did not matter.
    fn reaches(&self, position: &Chess, from: Square) -> bool {
        let (board, us) = (position.board(), position.turn());
        let attacks = board.attacks_from(from).contains(self.to);
        if self.role != Role::Pawn {
            return attacks;
        }
        let step = |squares: Bitboard| squares.shift(us.fold_wb(8, -8)) & !board.occupied();
        let one_step = step(from.into());
        let pushes = one_step | step(one_step & us.relative_rank(Rank::Third));
        let is_target =
            position.them().contains(self.to) || position.maybe_ep_square() == Some(self.to);
        pushes.contains(self.to) || attacks && is_target
    }
}
