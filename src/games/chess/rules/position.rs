//! A legal position, and making a move in it.

use super::{Bitboard, Castling, Move, MoveKind, Piece, Role, Square, WHITE, attacks, zobrist};
use crate::game::{Game, Side};

/// Made only by validating a [`super::Setup`] or by playing a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    by_role: [Bitboard; 6],
    by_side: [Bitboard; 2],
    roles: [Option<Role>; 64],
    pub(super) key: u64,
    pub(super) checkers: Bitboard,
    /// The pieces of the side to move that shield their king from a slider.
    pub(super) pinned: Bitboard,
    pub(super) castling_rooks: Bitboard,
    /// Set only when the capture is legal, so that equal positions have equal keys.
    pub(super) en_passant: Option<Square>,
    pub(super) to_move: Side,
    pub(super) halfmove_clock: u16,
    pub(super) move_number: u32,
    /// Whether all castling is written as the king taking its rook.
    pub writes_chess960_castling: bool,
}

impl Position {
    pub(super) const EMPTY: Self = Self {
        by_role: [Bitboard::EMPTY; 6],
        by_side: [Bitboard::EMPTY; 2],
        roles: [None; 64],
        key: 0,
        checkers: Bitboard::EMPTY,
        pinned: Bitboard::EMPTY,
        castling_rooks: Bitboard::EMPTY,
        en_passant: None,
        to_move: WHITE,
        halfmove_clock: 0,
        move_number: 1,
        writes_chess960_castling: false,
    };

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.by_side[0] | self.by_side[1]
    }

    #[inline(always)]
    pub fn side(&self, side: Side) -> Bitboard {
        self.by_side[side.index()]
    }

    #[inline(always)]
    pub fn role(&self, role: Role) -> Bitboard {
        self.by_role[role.index()]
    }

    #[inline(always)]
    pub fn pieces(&self, side: Side, role: Role) -> Bitboard {
        self.side(side) & self.role(role)
    }

    #[inline(always)]
    pub fn diagonal_sliders(&self) -> Bitboard {
        self.role(Role::Bishop) | self.role(Role::Queen)
    }

    #[inline(always)]
    pub fn straight_sliders(&self) -> Bitboard {
        self.role(Role::Rook) | self.role(Role::Queen)
    }

    #[inline(always)]
    pub fn king(&self, side: Side) -> Square {
        self.pieces(side, Role::King).first()
    }

    #[inline(always)]
    pub fn role_at(&self, square: Square) -> Option<Role> {
        self.roles[square.index()]
    }

    #[inline(always)]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let side = if self.side(WHITE).contains(square) { WHITE } else { !WHITE };
        Some(Piece { side, role: self.role_at(square)? })
    }

    /// The customary worth of all the pieces of `side`.
    #[inline(always)]
    pub fn material(&self, side: Side) -> i32 {
        let mut sum = 0;
        for role in Role::ALL {
            sum += self.pieces(side, role).len() as i32 * role.worth();
        }
        sum
    }

    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    #[cold]
    pub fn is_checkmate(&self) -> bool {
        self.in_check() && self.count_moves() == 0
    }

    pub fn has_castling_rights(&self) -> bool {
        self.castling_rooks.any()
    }

    /// Whether it was said to be, or has a right that standard chess does not.
    pub(super) fn is_chess960(&self) -> bool {
        let is_standard = |rook: Square| {
            let king = self.piece_at(rook).map_or(rook, |piece| self.king(piece.side));
            Castling { king, rook }.is_standard()
        };
        self.writes_chess960_castling || !self.castling_rooks.into_iter().all(is_standard)
    }

    pub(super) fn with_chess960_castling(&self, writes_chess960_castling: bool) -> Self {
        Self { writes_chess960_castling, ..*self }
    }

    /// The piece that makes a legal move.
    #[inline(always)]
    pub fn mover(&self, mv: Move) -> Piece {
        Piece { side: self.to_move, role: self.role_at(mv.from()).unwrap_or(Role::King) }
    }

    /// What a legal move captures.
    #[inline(always)]
    pub fn victim(&self, mv: Move) -> Option<Role> {
        if mv.is(MoveKind::Plain) {
            return self.role_at(mv.to());
        }
        match mv.kind() {
            MoveKind::Castle => None,
            MoveKind::EnPassant => Some(Role::Pawn),
            _ => self.role_at(mv.to()),
        }
    }

    /// Whether a legal move changes the material.
    #[inline(always)]
    pub fn is_noisy(&self, mv: Move) -> bool {
        self.victim(mv).is_some() || (!mv.is(MoveKind::Plain) && mv.promotion().is_some())
    }

    /// The key after an ordinary move, sooner than making it. For special moves, and those that
    /// change a right, it is wrong.
    #[inline(always)]
    pub fn likely_key_after(&self, mv: Move) -> u64 {
        let (mover, to) = (self.mover(mv), mv.to());
        let victim = self
            .role_at(to)
            .map_or(0, |role| zobrist::piece(Piece { side: !mover.side, role }, to));
        let moved = zobrist::piece(mover, mv.from()) ^ zobrist::piece(mover, to);
        self.key ^ zobrist::BLACK_TO_MOVE ^ moved ^ victim
    }

    /// The pieces of both sides that attack `square`, if only `occupied` blocked sliders.
    #[inline(always)]
    pub fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::pawns(WHITE, square.bit()) & self.pieces(!WHITE, Role::Pawn)
            | attacks::pawns(!WHITE, square.bit()) & self.pieces(WHITE, Role::Pawn)
            | attacks::knight(square) & self.role(Role::Knight)
            | attacks::king(square) & self.role(Role::King)
            | attacks::bishop(square, occupied) & self.diagonal_sliders()
            | attacks::rook(square, occupied) & self.straight_sliders()
    }

    /// The squares that the opponent attacks, looking through our king.
    #[inline(always)]
    pub fn threats(&self) -> Bitboard {
        self.attacks_of(!self.to_move)
    }

    /// The squares that a side attacks, looking through the other's king.
    #[inline(always)]
    pub fn attacks_of(&self, them: Side) -> Bitboard {
        let occupied = self.occupied() ^ self.pieces(!them, Role::King);
        let mut threats = attacks::pawns(them, self.pieces(them, Role::Pawn));
        for square in self.pieces(them, Role::Knight) {
            threats |= attacks::knight(square);
        }
        for square in self.diagonal_sliders() & self.side(them) {
            threats |= attacks::bishop(square, occupied);
        }
        for square in self.straight_sliders() & self.side(them) {
            threats |= attacks::rook(square, occupied);
        }
        threats | attacks::king(self.king(them))
    }

    /// For each role, the squares that a cheaper piece of the opponent attacks.
    #[inline(always)]
    pub fn threats_by_cheaper(&self) -> [Bitboard; 6] {
        let (them, occupied) = (!self.to_move, self.occupied());
        let pawns = attacks::pawns(them, self.pieces(them, Role::Pawn));
        let mut minors = pawns;
        for square in self.pieces(them, Role::Knight) {
            minors |= attacks::knight(square);
        }
        for square in self.pieces(them, Role::Bishop) {
            minors |= attacks::bishop(square, occupied);
        }
        let mut rooks = minors;
        for square in self.pieces(them, Role::Rook) {
            rooks |= attacks::rook(square, occupied);
        }
        [Bitboard::EMPTY, pawns, pawns, minors, rooks, Bitboard::EMPTY]
    }

    /// For each role, the squares from which it would check the opponent's king.
    #[inline(always)]
    pub fn checking_squares(&self) -> [Bitboard; 6] {
        let (them, occupied) = (!self.to_move, self.occupied());
        let king = self.king(them);
        let (diagonal, straight) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
        let (pawn, knight) = (attacks::pawns(them, king.bit()), attacks::knight(king));
        [pawn, knight, diagonal, straight, diagonal | straight, Bitboard::EMPTY]
    }

    /// Whether no sequence of moves can mate: a lone minor piece, or bishops on one colour.
    #[inline(always)]
    pub(super) fn has_insufficient_material(&self) -> bool {
        if (self.role(Role::Pawn) | self.straight_sliders()).any() {
            return false;
        }
        let (knights, bishops) = (self.role(Role::Knight), self.role(Role::Bishop));
        let dark = bishops & Bitboard::DARK_SQUARES;
        !(knights | bishops).has_several()
            || (knights.is_empty() && (dark.is_empty() || dark == bishops))
    }

    /// The position if the side to move, which is not in check, could pass.
    #[inline(always)]
    pub fn passed(&self) -> Self {
        let mut next = *self;
        next.halfmove_clock = next.halfmove_clock.saturating_add(1);
        next.end_turn();
        next
    }

    #[inline(always)]
    pub(super) fn make(&mut self, mv: Move) {
        let (us, from, to) = (self.to_move, mv.from(), mv.to());
        let mover = self.mover(mv);
        self.halfmove_clock =
            if mover.role == Role::Pawn { 0 } else { self.halfmove_clock.saturating_add(1) };
        self.remove(mover, from);
        self.revoke_castling(mover, from.bit() | to.bit());
        if mv.is(MoveKind::Plain) {
            self.capture_at(to);
            self.put(mover, to);
        } else {
            self.finish_special_move(mover, mv);
        }
        self.end_turn();
        if mv.is(MoveKind::DoublePush) {
            self.allow_en_passant(from.offset(attacks::forward(us)));
        }
    }

    #[inline(always)]
    fn finish_special_move(&mut self, mover: Piece, mv: Move) {
        let (us, from, to) = (mover.side, mv.from(), mv.to());
        match mv.kind() {
            MoveKind::Castle => {
                let (castling, rook) = (Castling::of(mv), Piece { side: us, role: Role::Rook });
                self.remove(rook, to);
                self.put(rook, castling.rook_target());
                self.put(mover, castling.king_target());
            }
            MoveKind::EnPassant => {
                self.capture_at(from.with_file(to.file()));
                self.put(mover, to);
            }
            MoveKind::Promotion(role) => {
                self.capture_at(to);
                self.put(Piece { side: us, role }, to);
            }
            MoveKind::Plain | MoveKind::DoublePush => self.put(mover, to),
        }
    }

    #[inline(always)]
    pub(super) fn put(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, square);
        self.roles[square.index()] = Some(piece.role);
    }

    #[inline(always)]
    fn remove(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, square);
        self.roles[square.index()] = None;
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Piece, square: Square) {
        self.by_role[piece.role.index()] ^= square.bit();
        self.by_side[piece.side.index()] ^= square.bit();
        self.key ^= zobrist::piece(piece, square);
    }

    #[inline(always)]
    fn capture_at(&mut self, square: Square) {
        if let Some(role) = self.role_at(square) {
            self.remove(Piece { side: !self.to_move, role }, square);
            self.halfmove_clock = 0;
        }
    }

    #[inline(always)]
    fn revoke_castling(&mut self, mover: Piece, touched: Bitboard) {
        let home = Bitboard::own_rank(mover.side, 0);
        let spoiled = if mover.role == Role::King { touched | home } else { touched };
        let lost = self.castling_rooks & spoiled;
        self.castling_rooks ^= lost;
        self.key ^= zobrist::castling(lost);
    }

    #[inline(always)]
    fn end_turn(&mut self) {
        if let Some(target) = self.en_passant.take() {
            self.key ^= zobrist::en_passant(target);
        }
        self.move_number = self.move_number.saturating_add(self.to_move.index() as u32);
        self.to_move = !self.to_move;
        self.key ^= zobrist::BLACK_TO_MOVE;
        self.find_checks_and_pins();
    }

    #[inline(always)]
    pub(super) fn allow_en_passant(&mut self, target: Square) {
        if self.en_passant_capturers(target).any() {
            self.en_passant = Some(target);
            self.key ^= zobrist::en_passant(target);
        }
    }

    /// The pawns that may legally take on `target`. Two pawns leave their squares at once, which
    /// the ordinary pins do not cover.
    #[inline(always)]
    pub(super) fn en_passant_capturers(&self, target: Square) -> Bitboard {
        let us = self.to_move;
        let victim = target.offset(-attacks::forward(us)).bit();
        let mut capturers = Bitboard::EMPTY;
        for from in attacks::pawns(!us, target.bit()) & self.pieces(us, Role::Pawn) {
            let occupied = self.occupied() ^ from.bit() ^ victim ^ target.bit();
            if (self.attackers(self.king(us), occupied) & self.side(!us) & !victim).is_empty() {
                capturers |= from.bit();
            }
        }
        capturers
    }

    #[inline(always)]
    pub(super) fn find_checks_and_pins(&mut self) {
        let (us, king) = (self.to_move, self.king(self.to_move));
        let leapers = attacks::knight(king) & self.role(Role::Knight)
            | attacks::pawns(us, king.bit()) & self.role(Role::Pawn);
        let ([rising, falling], [rank, file]) =
            (attacks::diagonals(king), attacks::straights(king));
        let aligned =
            (rising | falling) & self.diagonal_sliders() | (rank | file) & self.straight_sliders();
        let (mut checkers, mut pinned) = (leapers & self.side(!us), Bitboard::EMPTY);
        for slider in aligned & self.side(!us) {
            let shield = attacks::between(king, slider) & self.occupied();
            checkers |= if shield.is_empty() { slider.bit() } else { Bitboard::EMPTY };
            pinned |= if shield.has_several() { Bitboard::EMPTY } else { shield };
        }
        (self.checkers, self.pinned) = (checkers, pinned & self.side(us));
    }
}
