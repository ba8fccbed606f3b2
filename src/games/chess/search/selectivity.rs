//! The rules for searching less, and why each is safe enough. None of them searches itself.

use super::entry::Entry;
use super::node::{Node, NodeType};
use super::parameters as tuned;
use crate::game::{Game, Score};
use crate::games::chess::rules::{Move, Position, Role};
use crate::search::{Window, is_proven};

/// Reductions are counted in fractions of a ply.
pub const PLY: i32 = 1024;

/// What is known about a node before any move is tried.
pub struct Outlook {
    pub known: Option<Entry>,
    /// Legal, unlike the move in `known`.
    pub hash_move: Option<Move>,
    pub raw_eval: i32,
    /// `None` in check.
    pub eval: Option<Score>,
    /// The size of the correction in `eval`.
    pub doubt: i32,
    /// How much the last move cost its player by the evaluations before and after it.
    pub swing: Option<i32>,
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
    let is_opponent_worsening = outlook.swing.is_some_and(|swing| swing > tuned::tempo());
    let margin = tuned::reverse_futility_margin() * node.depth
        + tuned::reverse_futility_growth() * node.depth * node.depth / 16
        + tuned::reverse_futility_doubt() * outlook.doubt / 64
        - tuned::reverse_futility_improving() * i32::from(outlook.improving)
        - tuned::reverse_futility_worsening() * i32::from(is_opponent_worsening);
    node.depth <= tuned::reverse_futility_depth()
        && estimate - margin.max(tuned::reverse_futility_floor()) >= window.beta
}

/// A score above beta, less `sixty_fourths` of its surplus.
#[inline(always)]
pub fn drawn_to_beta(score: Score, window: Window, sixty_fourths: i32) -> Score {
    if score <= window.beta || is_proven(score) || is_proven(window.beta) {
        return score;
    }
    score - (score.0 - window.beta.0) * sixty_fourths / 64
}

/// ProbCut by the table: a search that was nearly as deep beat beta by a wide margin.
#[inline(always)]
pub fn hash_probcut(node: Node, window: Window, outlook: &Outlook) -> Option<Score> {
    let (entry, raised) = (outlook.known?, window.beta + tuned::hash_probcut_margin());
    let is_trusted =
        entry.is_at_least_score() && entry.depth >= node.depth + 1 - tuned::probcut_reduction();
    (is_trusted && entry.score >= raised && !is_proven(entry.score)).then_some(raised)
}

/// Hindsight: plies to add once the evaluation after a reduced move is known. One that turns out
/// well was reduced too much, and one that turns out badly too little.
#[inline(always)]
pub fn hindsight(node: Node, reduction: i32, outlook: &Outlook) -> i32 {
    match outlook.swing.filter(|_| reduction > 0 && node.excluded.is_none()) {
        Some(swing) if swing < 0 && reduction >= tuned::hindsight_extension_plies() => 1,
        Some(swing) if swing > tuned::hindsight_reduction_margin() && node.depth >= 2 => -1,
        _ => 0,
    }
}

/// Too shallow a node for a singular search: a hash move that cuts off although the evaluation
/// falls short is probably the only one that does.
#[inline(always)]
pub fn looks_singular(entry: &Entry, node: Node, window: Window, outlook: &Outlook) -> bool {
    node.expected == NodeType::Cut
        && entry.score >= window.beta
        && outlook.eval.is_some_and(|eval| eval + tuned::shallow_extension_margin() <= window.alpha)
}

/// Razoring: this far behind, only winning material can help, and quiescence finds that.
#[inline(always)]
pub fn razoring_applies(estimate: Score, node: Node, window: Window) -> bool {
    node.depth <= tuned::razoring_depth()
        && !seeks_quicker_mate(window)
        && estimate + tuned::razoring_margin() * node.depth <= window.alpha
}

/// The side to move has a proven win, so it can only do better by a quicker mate, which may start
/// with a quiet move or a sacrifice whatever the evaluation says.
#[inline(always)]
pub fn seeks_quicker_mate(window: Window) -> bool {
    window.alpha > Score::DRAW && is_proven(window.alpha)
}

/// A check leaves few replies, so it costs little to follow one ply further. One that gives up
/// material seldom deserves that, unless it leaves a mated side hardly a choice.
#[inline(always)]
pub fn earns_check_extension(
    position: &Position,
    mv: Move,
    child: &Position,
    window: Window,
) -> bool {
    child.in_check()
        && (position.static_exchange_reaches(mv, 0)
            || seeks_quicker_mate(window) && child.count_moves() <= 2)
}

/// Internal iterative reduction: without a hash move the ordering is poor. If the node matters,
/// the next iteration returns to it with one.
#[inline(always)]
pub fn internal_iterative_reduction_applies(node: Node, outlook: &Outlook) -> bool {
    outlook.hash_move.is_none()
        && node.depth >= tuned::internal_reduction_depth()
        && node.expected != NodeType::All
}

/// Plies to add when a reduced move is searched again: one that beats the best so far by much
/// deserves a deeper look than usual, and one that barely does a shallower one.
#[inline(always)]
pub fn research_depth_change(score: Score, best_so_far: Score, depth: i32) -> i32 {
    i32::from(
        score
            > best_so_far
                + tuned::deeper_research_margin()
                + tuned::deeper_research_slope() * depth,
    ) - i32::from(score < best_so_far + tuned::shallower_research_margin())
}

/// A root move that has beaten its window will be played whatever its exact score is, so that
/// score is found more cheaply. A mate has to be found again at the depth that saw it.
pub fn depth_after_fail_highs(depth: u32, fail_highs: u32, window: Window) -> i32 {
    let saved =
        if is_proven(window.beta) { 0 } else { fail_highs.min(tuned::fail_high_plies() as u32) };
    depth.saturating_sub(saved).max(1) as i32
}
