//! The KPK bitbase, made by retrograde analysis when it is first needed.
//!
//! Each entry is the set of all the squares on which the defending king loses, so the whole ending
//! is solved in well under a millisecond, which a game on its last moments can afford.

use std::sync::LazyLock;

use super::neighbours;
use crate::game::{Game, Side};
use crate::games::chess::rules::{Bitboard, Position, Role, Square, WHITE, attacks};

/// The losing squares for Black's king, by the square of White's pawn and then of White's king.
struct Bitbase {
    white_to_move: [[Bitboard; 64]; 64],
    black_to_move: [[Bitboard; 64]; 64],
}

static BITBASE: LazyLock<Box<Bitbase>> = LazyLock::new(|| {
    let empty = [[Bitboard::EMPTY; 64]; 64];
    let mut bitbase = Box::new(Bitbase { white_to_move: empty, black_to_move: empty });
    // A pawn only advances, so each of its squares depends on those before it alone.
    (8..56).rev().map(Square::new).for_each(|pawn| while bitbase.find_more_wins(pawn) {});
    bitbase
});

/// Whether `strong` wins with the only pawn on the board.
pub fn is_won(position: &Position, strong: Side) -> bool {
    let wins = match position.side_to_move() == strong {
        true => &BITBASE.white_to_move,
        false => &BITBASE.black_to_move,
    };
    let [pawn, king, defender] =
        [position.role(Role::Pawn).first(), position.king(strong), position.king(!strong)]
            .map(|square| square.seen_by(strong));
    wins[pawn.index()][king.index()].contains(defender)
}

impl Bitbase {
    fn find_more_wins(&mut self, pawn: Square) -> bool {
        let mut has_grown = false;
        for king in !pawn.bit() {
            let apart = !(attacks::king(king) | king.bit());
            let mut wins = self.wins_by_pawn_move(pawn, king);
            for step in attacks::king(king) & !pawn.bit() {
                wins |= self.black_to_move[pawn.index()][step.index()];
            }
            wins &= apart & !pawn.bit();
            let known = &mut self.white_to_move[pawn.index()][king.index()];
            has_grown |= std::mem::replace(known, wins) != wins;

            // Taking the pawn is one of the escapes, and having no move is stalemate.
            let targets = apart & !attacks::pawns(WHITE, pawn.bit());
            self.black_to_move[pawn.index()][king.index()] =
                apart & !pawn.bit() & neighbours(targets) & !neighbours(targets & !wins);
        }
        has_grown
    }

    fn wins_by_pawn_move(&self, pawn: Square, king: Square) -> Bitboard {
        let ahead = pawn.offset(8);
        if ahead == king {
            return Bitboard::EMPTY;
        }
        let after = |square: Square| self.black_to_move[square.index()][king.index()];
        match pawn.rank() {
            // Where a queen would stalemate, a rook or a king's move wins.
            6 if king.distance(ahead) == 1 => !ahead.bit(),
            6 => !(ahead.bit() | attacks::king(ahead)),
            1 => after(ahead) | after(ahead.offset(8)) & !ahead.bit(),
            _ => after(ahead),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The counts are those of the Syzygy table.
    #[test]
    fn the_wins_are_as_many_as_the_tablebases_have() {
        let (mut with_the_move, mut without) = (0, 0);
        for pawn in !Bitboard::END_RANKS {
            for king in Bitboard::ALL {
                let unchecked = !attacks::pawns(WHITE, pawn.bit());
                with_the_move +=
                    (BITBASE.white_to_move[pawn.index()][king.index()] & unchecked).len();
                without += BITBASE.black_to_move[pawn.index()][king.index()].len();
            }
        }
        assert_eq!((with_the_move, without), (124_960, 97_604));
    }
}
