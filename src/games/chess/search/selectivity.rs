//! The rules for searching less, and why each is safe enough. None of them searches itself.

use super::entry::Entry;
use super::node::{Node, NodeType};
use super::parameters as tuned;
use crate::game::{Game, Score};
use crate::games::chess::rules::{Bitboard, Move, Position, Role};
use crate::search::Window;

/// Reductions are counted in fractions of a ply.
const PLY: i32 = 1024;

/// What is known about a node before any move is tried.
pub struct Outlook {
    pub known: Option<Entry>,
    /// Legal, unlike the move in `known`.
    pub hash_move: Option<Move>,
    pub raw_eval: i32,
    /// `None` in check.
    pub eval: Option<Score>,
    pub improving: bool,
    pub was_pv: bool,
}

/// No line from here can mate sooner than next move, or be mated sooner than now.
#[inline(always)]
pub fn within_mate_distance(window: Window, ply: usize) -> Window {
    Window {
        alpha: window.alpha.max(Score::loss_in(ply)),
        beta: window.beta.min(Score::win_in(ply + 1)),
    }
}

/// Pv nodes search anyway, to keep their line whole. Near the 50-move limit an entry may
/// come from a path with more time left.
#[inline(always)]
pub fn hash_cutoff_applies(entry: &Entry, position: &Position, node: Node, window: Window) -> bool {
    !node.is_pv()
        && node.excluded.is_none()
        && entry.depth >= node.depth
        && entry.bound.is_some_and(|bound| window.is_settled_by(entry.score, bound))
        && position.reversible_plies() < 90
        && !is_late_mate(entry, position, node.ply)
}

/// Whether the 50-move rule may come before an entry's mate, which was found with more time left.
#[inline(always)]
pub fn is_late_mate(entry: &Entry, position: &Position, ply: usize) -> bool {
    let plies = entry.score.seen_from_node(ply).mate_plies();
    plies.is_some_and(|plies| plies.unsigned_abs() as usize + position.reversible_plies() > 100)
}

/// With only pawns, having to move is often a burden, which pruning would not see.
#[inline(always)]
pub fn has_non_pawn_material(position: &Position) -> bool {
    let pawns_and_kings = position.role(Role::Pawn) | position.role(Role::King);
    (position.side(position.side_to_move()) & !pawns_and_kings).any()
}

/// Reverse futility: a lead this large will hardly be lost in the few plies that remain.
#[inline(always)]
pub fn reverse_futility_prunes(
    estimate: Score,
    node: Node,
    window: Window,
    outlook: &Outlook,
) -> bool {
    let plies = node.depth - i32::from(outlook.improving);
    let margin = (tuned::reverse_futility_margin() * plies).max(tuned::reverse_futility_floor());
    node.depth <= tuned::reverse_futility_depth() && estimate - margin >= window.beta
}

/// Razoring: this far behind, only winning material can help, and quiescence finds that.
#[inline(always)]
pub fn razoring_applies(estimate: Score, node: Node, window: Window) -> bool {
    node.depth <= 4
        && !is_mate_hunt(window)
        && estimate + tuned::razoring_margin() * node.depth <= window.alpha
}

/// The side to move is sure of a winning lead, so it can only do better by a mate, which may
/// start with a quiet move or a sacrifice whatever the evaluation says.
#[inline(always)]
pub fn is_mate_hunt(window: Window) -> bool {
    window.alpha.0 >= tuned::winning_lead()
}

/// A check leaves few replies, so it costs little to follow one ply further. One that gives up
/// material seldom deserves that, unless it leaves a hunted side hardly a choice.
#[inline(always)]
pub fn earns_check_extension(
    position: &Position,
    mv: Move,
    child: &Position,
    window: Window,
) -> bool {
    child.in_check()
        && (position.static_exchange_reaches(mv, 0)
            || is_mate_hunt(window) && child.count_moves() <= 2)
}

/// Internal iterative reduction: without a hash move the ordering is poor. If the node matters,
/// the next iteration returns to it with one.
#[inline(always)]
pub fn internal_iterative_reduction_applies(node: Node, outlook: &Outlook) -> bool {
    outlook.hash_move.is_none()
        && node.depth >= tuned::unexplored_depth()
        && node.expected != NodeType::All
}

/// Plies to add when a reduced move is searched again: one that beats the best so far by much
/// deserves a deeper look than usual, and one that barely does a shallower one.
#[inline(always)]
pub fn research_depth_change(score: Score, best_so_far: Score, depth: i32) -> i32 {
    i32::from(score > best_so_far + tuned::deeper_research_margin() + 2 * depth)
        - i32::from(score < best_so_far + tuned::shallower_research_margin())
}

/// A root move that has beaten its window will be played whatever its exact score is, so that
/// score is found more cheaply. A mate has to be found again at the depth that saw it.
pub fn depth_after_fail_highs(depth: u32, fail_highs: u32, window: Window) -> i32 {
    let saved = if is_mate_hunt(Window::above(window.beta)) { 0 } else { fail_highs.min(3) };
    depth.saturating_sub(saved).max(1) as i32
}

/// Whether the quiet moves from `rank` on may be left out. Good moves are nearly always ordered
/// early (late move pruning), and a quiet one seldom makes up a deficit (futility).
#[inline(always)]
pub fn late_move_or_futility_prunes(
    node: Node,
    rank: usize,
    base_reduction: i32,
    window: Window,
    outlook: &Outlook,
) -> bool {
    let share =
        if outlook.improving { tuned::late_move_improving() } else { tuned::late_move_worsening() };
    if rank as i32 >= (tuned::late_move_base() + node.depth * node.depth) * share / 16 {
        return true;
    }
    let depth = (node.depth - base_reduction / PLY).max(0);
    let hope = tuned::futility_base() + tuned::futility_margin() * depth;
    depth <= 7
        && !is_mate_hunt(window)
        && outlook.eval.is_some_and(|eval| eval + hope <= window.alpha)
}

/// A move that is about to be searched or pruned.
pub struct Candidate {
    pub mv: Move,
    /// How many moves came before it.
    pub rank: usize,
    pub is_noisy: bool,
    pub history: i32,
    /// The reduction that its rank alone suggests.
    pub base_reduction: i32,
}

impl Candidate {
    /// Whether the move has failed too often elsewhere, or gives up more material than the
    /// remaining depth could justify.
    #[inline(always)]
    pub fn history_or_exchange_prunes(
        &self,
        position: &Position,
        threats: Bitboard,
        node: Node,
    ) -> bool {
        let affordable = if self.is_noisy {
            tuned::noisy_exchange_margin() * node.depth
        } else if node.depth <= 4 && self.history < -tuned::history_pruning_margin() * node.depth {
            return true;
        } else if !threats.contains(self.mv.to()) && !threats.contains(self.mv.from()) {
            // Nothing can take it, not even through the square that it leaves.
            return false;
        } else {
            tuned::quiet_exchange_margin() * self.likely_depth(node).pow(2)
        };
        !position.static_exchange_reaches(self.mv, -affordable)
    }

    /// Late move reduction, in plies. A move that does well despite it is searched again.
    #[inline(always)]
    pub fn reduction(
        &self,
        position: &Position,
        child: &Position,
        node: Node,
        outlook: &Outlook,
        refutations: u32,
    ) -> i32 {
        if self.rank == 0 || node.depth < 3 {
            return 0;
        }
        let noisy_hash_move = outlook.hash_move.is_some_and(|mv| position.is_noisy(mv));
        let reduction = self.base_reduction - self.history * PLY / tuned::reduction_history()
            + i32::from(node.expected == NodeType::Cut) * tuned::reduction_cut_node()
            + i32::from(!outlook.improving) * tuned::reduction_worsening()
            + i32::from(noisy_hash_move) * tuned::reduction_noisy_hash_move()
            + i32::from(refutations > 2) * tuned::reduction_refuted()
            - i32::from(self.is_noisy) * tuned::reduction_noisy()
            - i32::from(outlook.was_pv) * tuned::reduction_principal()
            - i32::from(child.in_check()) * tuned::reduction_check();
        reduction / PLY
    }

    /// About the depth that the move would get after its reduction.
    #[inline(always)]
    fn likely_depth(&self, node: Node) -> i32 {
        let reduction = self.base_reduction - self.history * PLY / tuned::reduction_history();
        (node.depth - reduction / PLY).max(0)
    }
}

/// The reduction by depth and rank, which grows with the logarithm of each.
pub struct Reductions([[i16; 64]; 64]);

impl Reductions {
    pub fn new() -> Self {
        // An integer logarithm would be too coarse, and the platform's could differ in its last
        // bit; rounding to 1/64 makes the table the same everywhere.
        let logs: [i32; 64] = std::array::from_fn(|n| ((n.max(1) as f64).ln() * 64.0) as i32);
        let reduction = |depth: usize, rank: usize| {
            let growth = tuned::reduction_growth() * logs[depth] * logs[(rank + 1).min(63)];
            (tuned::reduction_base() + growth / (64 * 64)) as i16
        };
        Self(std::array::from_fn(|depth| std::array::from_fn(|rank| reduction(depth, rank))))
    }

    #[inline(always)]
    pub fn of(&self, depth: i32, rank: usize) -> i32 {
        self.0[(depth as usize).min(63)][rank.min(63)].into()
    }

    /// In plies. The root is a principal node, and its first few moves are not reduced.
    pub fn at_root(&self, depth: i32, rank: usize, earns_check_extension: bool) -> i32 {
        let relief = tuned::reduction_principal()
            + i32::from(earns_check_extension) * tuned::reduction_noisy();
        if rank < 2 { 0 } else { ((self.of(depth, rank) - relief) / PLY).min(depth - 2) }
    }
}
