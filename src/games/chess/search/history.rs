//! How well moves have done elsewhere in the tree.

use bytemuck::Zeroable;

use super::parameters;
use crate::game::Side;
use crate::games::chess::rules::{Bitboard, Move, Piece, Position, Role, Square};

/// A running average that stays within [`Self::LIMIT`].
#[derive(Clone, Copy, Zeroable)]
pub struct HistoryEntry(i16);

impl HistoryEntry {
    pub const LIMIT: i32 = 16_384;

    #[inline(always)]
    pub fn get(self) -> i32 {
        self.0.into()
    }

    /// The nearer the tally is to its limit, the less of `bonus` it takes.
    #[inline(always)]
    pub fn add(&mut self, bonus: i32) {
        self.0 += (bonus - self.get() * bonus.abs() / Self::LIMIT) as i16;
    }
}

/// A piece and the square that it went to, or no move at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceTo(u16);

impl PieceTo {
    pub const COUNT: usize = Piece::COUNT * 64;
    pub const NONE: Self = Self(Self::COUNT as u16);

    #[inline(always)]
    pub fn new(piece: Piece, to: Square) -> Self {
        Self((piece.index() * 64 + to.index()) as u16)
    }

    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        Self::new(position.mover(mv), mv.to())
    }

    #[inline(always)]
    pub fn is_on(self, square: Square) -> bool {
        self != Self::NONE && self.index() % 64 == square.index()
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The moves that led to a node, the last one first.
#[derive(Clone, Copy)]
pub struct Recent([PieceTo; 6]);

impl Recent {
    pub const NONE: Self = Self([PieceTo::NONE; 6]);

    #[inline(always)]
    pub fn ago(&self, plies: usize) -> PieceTo {
        self.0[plies - 1]
    }

    #[inline(always)]
    pub fn followed_by(&self, last: PieceTo) -> Self {
        let [a, b, c, d, e, _] = self.0;
        Self([last, a, b, c, d, e])
    }
}

/// What a quiet move's history depends on, beside the move.
#[derive(Clone, Copy)]
pub struct Context {
    pub side: Side,
    /// The squares that the opponent attacks.
    pub threats: Bitboard,
    pub recent: Recent,
}

#[derive(Zeroable)]
pub struct History {
    /// By side, route, and whether origin and target are attacked.
    quiet: [[[HistoryEntry; 4]; 4096]; 2],
    /// By arrival and victim.
    noisy: [[HistoryEntry; 6]; PieceTo::COUNT],
    /// By an earlier arrival and this one.
    continuation: [[HistoryEntry; PieceTo::COUNT]; PieceTo::COUNT + 1],
}

impl History {
    #[inline(always)]
    pub fn bonus(depth: i32) -> i32 {
        (parameters::history_bonus_slope() * (2 * depth - 1) / 2)
            .min(parameters::history_bonus_limit())
    }

    #[inline(always)]
    pub fn of(&self, position: &Position, context: &Context, mv: Move) -> i32 {
        if position.is_noisy(mv) {
            self.noisy(position, mv)
        } else {
            self.quiet(position, context, mv)
        }
    }

    #[inline(always)]
    pub fn quiet(&self, position: &Position, context: &Context, mv: Move) -> i32 {
        let arrival = PieceTo::of(position, mv).index();
        let after = |plies| self.continuation[context.recent.ago(plies).index()][arrival].get();
        let distant =
            after(4) * parameters::continuation_four() + after(6) * parameters::continuation_six();
        self.quiet[context.side.index()][mv.route()][exposure(context, mv)].get()
            + after(1)
            + after(2)
            + (distant >> 6)
    }

    #[inline(always)]
    pub fn reward_quiet(&mut self, context: &Context, mv: Move, arrival: PieceTo, bonus: i32) {
        self.reward_route(context, mv, bonus);
        self.reward_continuation(&context.recent, arrival, bonus);
    }

    #[inline(always)]
    pub fn reward_route(&mut self, context: &Context, mv: Move, bonus: i32) {
        self.quiet[context.side.index()][mv.route()][exposure(context, mv)].add(bonus);
    }

    #[inline(always)]
    pub fn reward_continuation(&mut self, recent: &Recent, arrival: PieceTo, bonus: i32) {
        let distant = bonus * parameters::distant_continuation_bonus() / 64;
        for (plies, bonus) in [(1, bonus), (2, bonus), (4, distant), (6, distant)] {
            self.continuation[recent.ago(plies).index()][arrival.index()].add(bonus);
        }
    }

    #[inline(always)]
    pub fn noisy(&self, position: &Position, mv: Move) -> i32 {
        self.noisy[PieceTo::of(position, mv).index()][victim_index(position, mv)].get()
    }

    #[inline(always)]
    pub fn reward_noisy(&mut self, position: &Position, mv: Move, bonus: i32) {
        self.noisy[PieceTo::of(position, mv).index()][victim_index(position, mv)].add(bonus);
    }
}

#[inline(always)]
fn exposure(context: &Context, mv: Move) -> usize {
    2 * usize::from(context.threats.contains(mv.from()))
        + usize::from(context.threats.contains(mv.to()))
}

/// No king is ever captured, so its index stands for a promotion that captures nothing.
#[inline(always)]
fn victim_index(position: &Position, mv: Move) -> usize {
    position.victim(mv).unwrap_or(Role::King).index()
}
