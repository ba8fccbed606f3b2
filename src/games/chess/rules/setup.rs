//! An unchecked position, and the checks that make it a legal one.

use super::{BLACK, Bitboard, Piece, Position, Role, SIDE_NAMES, Square, WHITE, attacks, zobrist};
use crate::game::Side;

#[derive(Clone, Debug)]
pub struct Setup {
    pub board: [Option<Piece>; 64],
    pub to_move: Side,
    /// At most one on each side of each king, all on their back rank with their king.
    pub castling_rooks: Bitboard,
    pub en_passant: Option<Square>,
    pub halfmove_clock: u16,
    pub move_number: u32,
}

impl Setup {
    pub fn start() -> Self {
        use Role::{Bishop, King, Knight, Pawn, Queen, Rook};
        let mut board = [None; 64];
        for (file, piece) in (0..).zip([Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook]) {
            for side in [WHITE, BLACK] {
                for (rank, role) in [(0, piece), (1, Pawn)] {
                    board[Square::at(file, rank).seen_by(side).index()] =
                        Some(Piece { side, role });
                }
            }
        }
        let castling_rooks = Bitboard::END_RANKS & (Bitboard::file(0) | Bitboard::file(7));
        let (halfmove_clock, move_number) = (0, 1);
        Self {
            board,
            to_move: WHITE,
            castling_rooks,
            en_passant: None,
            halfmove_clock,
            move_number,
        }
    }

    /// Refuses what cannot be searched, and drops an impossible en-passant square with a warning.
    pub fn validate(&self, warnings: &mut Vec<String>) -> Result<Position, String> {
        let mut position = Position::EMPTY;
        for square in Bitboard::ALL {
            if let Some(piece) = self.board[square.index()] {
                position.put(piece, square);
            }
        }
        check_material(&position)?;
        let (us, them) = (self.to_move, !self.to_move);
        let checkers = position.attackers(position.king(them), position.occupied());
        if (checkers & position.side(us)).any() {
            let (us, them) = (SIDE_NAMES[us.index()], SIDE_NAMES[them.index()]);
            return Err(format!(
                "{them} is in check but {us} is to move; the side to move may be wrong"
            ));
        }
        position.to_move = us;
        position.castling_rooks = self.castling_rooks;
        position.halfmove_clock = self.halfmove_clock;
        position.move_number = self.move_number.max(1);
        position.key ^= zobrist::castling(self.castling_rooks);
        position.key ^= if us == BLACK { zobrist::BLACK_TO_MOVE } else { 0 };
        position.find_checks_and_pins();
        match self.en_passant {
            Some(target) if was_just_passed(&position, target) => position.allow_en_passant(target),
            Some(target) => warnings.push(format!(
                "dropped the en-passant square {target}: no pawn has just passed it"
            )),
            None => {}
        }
        Ok(position)
    }
}

impl Position {
    pub fn setup(&self) -> Setup {
        Setup {
            board: std::array::from_fn(|index| self.piece_at(Square::new(index as u8))),
            to_move: self.to_move,
            castling_rooks: self.castling_rooks,
            en_passant: self.en_passant,
            halfmove_clock: self.halfmove_clock,
            move_number: self.move_number,
        }
    }
}

fn check_material(position: &Position) -> Result<(), String> {
    for (side, name) in Side::BOTH.into_iter().zip(SIDE_NAMES) {
        match (position.pieces(side, Role::King).len(), position.side(side).len()) {
            (0, _) => return Err(format!("{name}'s king is missing")),
            (kings @ 2.., _) => return Err(format!("{name} has {kings} kings")),
            (_, pieces @ 17..) => {
                return Err(format!("{name} has {pieces} pieces; the most is 16"));
            }
            _ => {}
        }
    }
    match (position.role(Role::Pawn) & Bitboard::END_RANKS).into_iter().next() {
        Some(square) => Err(format!("the pawn on {square} is on an end rank")),
        None => Ok(()),
    }
}

fn was_just_passed(position: &Position, target: Square) -> bool {
    let (us, step) = (position.to_move, attacks::forward(position.to_move));
    Bitboard::own_rank(us, 5).contains(target)
        && position.pieces(!us, Role::Pawn).contains(target.offset(-step))
        && (position.occupied() & (target.bit() | target.offset(step).bit())).is_empty()
}
