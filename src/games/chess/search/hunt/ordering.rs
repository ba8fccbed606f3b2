//! Which attacks and defences are likely to work.
//!
//! An attack's promise is the logarithm of its odds, in 64ths. The numbers here and in the prover
//! were tuned by SPSA, for the most composed mates found in 30,000 nodes.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;

use crate::game::Game;
use crate::games::chess::rules::{Bitboard, MAX_MOVES, Move, Position, Role, Square, attacks};
use crate::games::chess::search::history::{HistoryEntry, PieceTo};

/// The attacker's and the defender's last moves.
#[derive(Clone, Copy)]
pub struct LastMoves {
    pub attack: PieceTo,
    pub defence: PieceTo,
}

#[derive(Clone, Copy)]
pub struct Attack {
    pub mv: Move,
    pub promise: i32,
    pub is_check: bool,
    /// Whether it leaves the king no flight, as far as that shows without making it.
    pub may_mate: bool,
}

/// How often moves have mated, or held.
#[derive(Zeroable)]
pub struct Record {
    by_arrival: [HistoryEntry; PieceTo::COUNT],
    /// By an earlier arrival and this one.
    continuation: [[HistoryEntry; PieceTo::COUNT]; PieceTo::COUNT + 1],
}

/// The defender's king, and what hems it in.
pub struct Net {
    king: Square,
    ring: Bitboard,
    /// The squares that the attacker covers, looking through the king.
    covered: Bitboard,
    pub flights: Bitboard,
}

impl Net {
    /// For the side to move's attack.
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let (us, king) = (position.side_to_move(), position.king(!position.side_to_move()));
        let (ring, covered) = (attacks::king(king), position.attacks_of(us));
        Self { king, ring, covered, flights: ring & !position.side(!us) & !covered }
    }

    /// Whether `mv` opens a line to the king.
    #[inline(always)]
    fn discovers(&self, position: &Position, mv: Move) -> bool {
        let line = attacks::line_through(self.king, mv.from());
        if line.is_empty() || line.contains(mv.to()) {
            return false;
        }
        let occupied = position.occupied() ^ mv.from().bit();
        let sliders = attacks::bishop(self.king, occupied) & position.diagonal_sliders()
            | attacks::rook(self.king, occupied) & position.straight_sliders();
        (sliders & position.side(position.side_to_move()) & occupied).any()
    }
}

impl Record {
    /// The most promising first. `killer` mated after another defence.
    #[inline(always)]
    pub fn attacks(
        &self,
        position: &Position,
        net: &Net,
        (last, killer): (LastMoves, Option<Move>),
        only_checks: bool,
    ) -> ArrayVec<Attack, MAX_MOVES> {
        let (us, checking) = (position.side_to_move(), position.checking_squares());
        let (threats, mut list) = (position.threats(), ArrayVec::<Attack, MAX_MOVES>::new());
        for mv in position.legal_moves() {
            let (from, to, role) = (mv.from(), mv.to(), position.mover(mv).role);
            let discovers = net.discovers(position, mv);
            let is_forcing =
                discovers || checking[role.index()].contains(to) || mv.promotion().is_some();
            if only_checks && !is_forcing {
                continue;
            }
            let occupied = position.occupied() ^ from.bit() ^ net.king.bit();
            let before = attacks::of(us, role, from, occupied);
            let after = attacks::of(us, mv.promotion().unwrap_or(role), to, occupied);
            let is_check = discovers || after.contains(net.king);
            let hangs =
                threats.contains(to) && !discovers && !position.static_exchange_reaches(mv, 0);
            let count = |squares: Bitboard| squares.len() as i32;
            let by_kind = match (is_check, hangs) {
                (true, false) => 185 - 55 * count(net.flights & !after),
                (true, true) => -300 - 55 * count(net.flights & !after),
                (false, false) => 60 * count(net.flights & after),
                (false, true) => -380 + 60 * count(net.flights & after),
            };
            let by_pressure = 50 * (count(after & net.ring) - count(before & net.ring))
                + 30 * (from.distance(net.king) as i32 - to.distance(net.king) as i32);
            let by_gain = position.victim(mv).map_or(0, |victim| 30 + victim.worth() / 5)
                + mv.promotion().map_or(0, |role| if role == Role::Queen { 130 } else { -130 })
                + i32::from(role == Role::Pawn) * 9 * (i32::from(to.seen_by(us).rank()) - 3)
                + i32::from(role == Role::King) * 20
                + i32::from((threats & !net.covered).contains(from)) * 20;
            let by_sequence = i32::from(last.attack.is_on(from)) * 105
                + i32::from(last.defence.is_on(to)) * 50
                + i32::from(Some(mv) == killer) * 80;
            let arrival = PieceTo::of(position, mv).index();
            let by_record = self.by_arrival[arrival].get() / 192
                + (self.continuation[last.attack.index()][arrival].get()
                    + self.continuation[last.defence.index()][arrival].get())
                    / 128;
            let promise = by_kind + by_pressure + by_gain + by_sequence + by_record;
            let may_mate = discovers || is_check && (net.flights & !after).is_empty();
            list.push(Attack { mv, promise, is_check, may_mate });
        }
        list.sort_unstable_by_key(|attack| (-attack.promise, attack.mv.bits()));
        list
    }

    /// The stiffest first, beginning with one that `held` before.
    #[inline(always)]
    pub fn defences(
        &self,
        position: &Position,
        last: LastMoves,
        held: Option<Move>,
    ) -> ArrayVec<(i32, Move), MAX_MOVES> {
        let (checking, threats) = (position.checking_squares(), position.threats());
        let mut list = ArrayVec::<_, MAX_MOVES>::new();
        for mv in position.legal_moves() {
            let (role, arrival) = (position.mover(mv).role, PieceTo::of(position, mv).index());
            let hangs = threats.contains(mv.to()) && !position.static_exchange_reaches(mv, 0);
            let record = self.by_arrival[arrival].get()
                + self.continuation[last.attack.index()][arrival].get();
            let stiffness = 9 * position.immediate_gain(mv)
                + record / 16
                + i32::from(checking[role.index()].contains(mv.to())) * 320
                + i32::from(role == Role::King) * 80
                - i32::from(hangs) * 470;
            list.push((if Some(mv) == held { i32::MAX } else { stiffness }, mv));
        }
        list.sort_unstable_by_key(|&(stiffness, mv)| (-stiffness, mv.bits()));
        list
    }

    #[inline(always)]
    pub fn reward(&mut self, arrival: PieceTo, earlier: &[PieceTo], bonus: i32) {
        self.by_arrival[arrival.index()].add(bonus);
        for earlier in earlier {
            self.continuation[earlier.index()][arrival.index()].add(bonus);
        }
    }
}
