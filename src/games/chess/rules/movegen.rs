//! Legal move generation, by sets of targets so that counting needs no list.

use arrayvec::ArrayVec;

use super::{Bitboard, Castling, Move, MoveKind, Position, Role, Square, attacks};

/// Enough for a king and fifteen queens with all the freedom they could have.
pub const MAX_MOVES: usize = 8 + 15 * 27;

pub type MoveList = ArrayVec<Move, MAX_MOVES>;

pub trait MoveSink {
    /// The moves of one piece.
    fn piece(&mut self, from: Square, targets: Bitboard, kind: MoveKind);
    /// The moves of pawns that all take the same step.
    fn pawns(&mut self, step: i8, targets: Bitboard, kind: MoveKind);
}

impl MoveSink for MoveList {
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard, kind: MoveKind) {
        for to in targets {
            self.push(Move::new(from, to, kind));
        }
    }

    #[inline(always)]
    fn pawns(&mut self, step: i8, targets: Bitboard, kind: MoveKind) {
        for to in targets {
            self.push(Move::new(to.offset(-step), to, kind));
        }
    }
}

/// Counts the moves.
impl MoveSink for usize {
    #[inline(always)]
    fn piece(&mut self, _: Square, targets: Bitboard, _: MoveKind) {
        *self += targets.len();
    }

    #[inline(always)]
    fn pawns(&mut self, _: i8, targets: Bitboard, _: MoveKind) {
        *self += targets.len();
    }
}

impl Position {
    /// Gives `sink` the legal moves that are noisy (captures and promotions), quiet, or both.
    #[inline(always)]
    pub fn generate<const NOISY: bool, const QUIET: bool>(&self, sink: &mut impl MoveSink) {
        self.generate_knowing::<NOISY, QUIET>(None, sink);
    }

    /// As [`Self::generate`], for a caller that may have [`Self::threats`] at hand.
    #[inline(always)]
    pub fn generate_knowing<const NOISY: bool, const QUIET: bool>(
        &self,
        threats: Option<Bitboard>,
        sink: &mut impl MoveSink,
    ) {
        let king = self.king(self.to_move);
        let captures = if NOISY { self.side(!self.to_move) } else { Bitboard::EMPTY };
        let wanted = if QUIET { captures | !self.occupied() } else { captures };
        if !self.checkers.has_several() {
            let remedies = self.check_remedies(king);
            self.pawn_moves::<NOISY, QUIET>(king, remedies, sink);
            self.officer_moves(king, wanted & remedies, sink);
        }
        let steps = attacks::king(king) & wanted;
        let rooks = if QUIET { self.unobstructed_castling_rooks(king) } else { Bitboard::EMPTY };
        if !QUIET && threats.is_none() {
            // A king seldom has more than one capture, so not all threats are worth finding.
            for to in steps {
                if self.is_safe_for_king(king, to) {
                    sink.piece(king, to.bit(), MoveKind::Plain);
                }
            }
        } else if (steps | rooks).any() {
            let threats = match threats {
                Some(known) => known,
                None => self.threats(),
            };
            sink.piece(king, steps & !threats, MoveKind::Plain);
            for rook in rooks {
                let target = Castling { king, rook }.king_target();
                if ((attacks::between(king, target) | target.bit()) & threats).is_empty() {
                    sink.piece(king, rook.bit(), MoveKind::Castle);
                }
            }
        }
    }

    /// Whether a move from anywhere, such as the hash table, is legal here.
    #[inline(always)]
    pub fn is_legal(&self, mv: Move) -> bool {
        let (us, from, to) = (self.to_move, mv.from(), mv.to());
        let Some(role) = self.role_at(from).filter(|_| self.side(us).contains(from)) else {
            return false;
        };
        let (king, occupied) = (self.king(us), self.occupied());
        let step = attacks::forward(us);
        let reach = match (role, mv.kind()) {
            (Role::Pawn, MoveKind::Plain) => {
                let captures = attacks::pawns(us, from.bit()) & self.side(!us);
                (from.bit().shifted(step) & !occupied | captures) & !Bitboard::END_RANKS
            }
            (Role::Pawn, MoveKind::DoublePush) => {
                let halfway = from.bit().shifted(step) & Bitboard::own_rank(us, 2) & !occupied;
                halfway.shifted(step) & !occupied
            }
            (_, MoveKind::Plain) => attacks::of(us, role, from, occupied) & !self.side(us),
            _ => return self.is_generated(mv),
        };
        if !reach.contains(to) {
            false
        } else if role == Role::King {
            self.is_safe_for_king(from, to)
        } else {
            let free =
                !self.pinned.contains(from) || attacks::line_through(king, from).contains(to);
            free && !self.checkers.has_several() && self.check_remedies(king).contains(to)
        }
    }

    #[inline(always)]
    fn is_safe_for_king(&self, from: Square, to: Square) -> bool {
        (self.attackers(to, self.occupied() ^ from.bit()) & self.side(!self.to_move)).is_empty()
    }

    #[cold]
    fn is_generated(&self, mv: Move) -> bool {
        let mut moves = MoveList::new();
        self.generate::<true, true>(&mut moves);
        moves.contains(&mv)
    }

    /// Where a piece other than the king may go, given at most one checker.
    #[inline(always)]
    fn check_remedies(&self, king: Square) -> Bitboard {
        if self.in_check() {
            self.checkers | attacks::between(king, self.checkers.first())
        } else {
            Bitboard::ALL
        }
    }

    #[inline(always)]
    fn officer_moves(&self, king: Square, targets: Bitboard, sink: &mut impl MoveSink) {
        let (free, occupied) = (self.side(self.to_move) & !self.pinned, self.occupied());
        for from in self.role(Role::Knight) & free {
            sink.piece(from, attacks::knight(from) & targets, MoveKind::Plain);
        }
        for from in self.diagonal_sliders() & free {
            sink.piece(from, attacks::bishop(from, occupied) & targets, MoveKind::Plain);
        }
        for from in self.straight_sliders() & free {
            sink.piece(from, attacks::rook(from, occupied) & targets, MoveKind::Plain);
        }
        for from in self.pinned & (self.diagonal_sliders() | self.straight_sliders()) {
            let role = self.role_at(from).unwrap_or(Role::Queen);
            let reach = attacks::of(self.to_move, role, from, occupied);
            sink.piece(from, reach & targets & attacks::line_through(king, from), MoveKind::Plain);
        }
    }

    #[inline(always)]
    fn pawn_moves<const NOISY: bool, const QUIET: bool>(
        &self,
        king: Square,
        remedies: Bitboard,
        sink: &mut impl MoveSink,
    ) {
        let us = self.to_move;
        let (pawns, empty) = (self.pieces(us, Role::Pawn), !self.occupied());
        let step = attacks::forward(us);
        let pushes = (pawns & (!self.pinned | Bitboard::file(king.file()))).shifted(step) & empty;
        if QUIET {
            let doubles = (pushes & Bitboard::own_rank(us, 2)).shifted(step) & empty;
            sink.pawns(step, pushes & remedies & !Bitboard::END_RANKS, MoveKind::Plain);
            sink.pawns(2 * step, doubles & remedies, MoveKind::DoublePush);
        }
        if !NOISY {
            return;
        }
        // A pinned pawn may still capture along the diagonal of its pin.
        let [rising, falling] = attacks::diagonals(king);
        let (east_line, west_line) = if step > 0 { (rising, falling) } else { (falling, rising) };
        let prey = self.side(!us) & remedies;
        let east =
            (pawns & !Bitboard::file(7) & (!self.pinned | east_line)).shifted(step + 1) & prey;
        let west =
            (pawns & !Bitboard::file(0) & (!self.pinned | west_line)).shifted(step - 1) & prey;
        sink.pawns(step + 1, east & !Bitboard::END_RANKS, MoveKind::Plain);
        sink.pawns(step - 1, west & !Bitboard::END_RANKS, MoveKind::Plain);
        if ((pushes | east | west) & Bitboard::END_RANKS).any() {
            for (step, targets) in [(step, pushes & remedies), (step + 1, east), (step - 1, west)] {
                for role in [Role::Queen, Role::Knight, Role::Rook, Role::Bishop] {
                    sink.pawns(step, targets & Bitboard::END_RANKS, MoveKind::Promotion(role));
                }
            }
        }
        if let Some(target) = self.en_passant {
            for from in self.en_passant_capturers(target) {
                sink.piece(from, target.bit(), MoveKind::EnPassant);
            }
        }
    }

    /// The rooks that could castle if nothing attacked the king's path. In Chess960 a rook may
    /// be all that shields its king, so it must not be pinned.
    #[inline(always)]
    fn unobstructed_castling_rooks(&self, king: Square) -> Bitboard {
        let mut rooks = Bitboard::EMPTY;
        let in_sight = attacks::along_rank(king, self.occupied());
        for rook in self.castling_rooks & in_sight & self.side(self.to_move) & !self.pinned {
            let castling = Castling { king, rook };
            let (king_target, rook_target) = (castling.king_target(), castling.rook_target());
            let path = attacks::between(king, king_target)
                | attacks::between(rook, rook_target)
                | king_target.bit()
                | rook_target.bit();
            if (path & (self.occupied() ^ king.bit() ^ rook.bit()) | self.checkers).is_empty() {
                rooks |= rook.bit();
            }
        }
        rooks
    }
}
