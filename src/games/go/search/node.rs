//! One node of the search, whose depth is a budget that unlikely moves use up sooner.

use super::blend::Blend;
use super::entry::{Choice, Entry};
use super::parameters::*;
use super::{GoSearcher, Shared};
use crate::game::{Game, Score};
use crate::games::go::rules::{Go, Move};
use crate::search::{Bound, MAX_PLY, Stopped, Window};

#[derive(Clone, Copy)]
pub struct Node {
    pub budget: i32,
    pub ply: usize,
    /// That of the likeliest move here, once it is known.
    pub least_surprise: i32,
}

impl Node {
    /// How much less likely a move is than the likeliest.
    fn gap(self, choice: Choice) -> i32 {
        choice.surprise() - self.least_surprise
    }

    pub fn has_room_for(self, choice: Choice) -> bool {
        100 * self.gap(choice) <= breadth() * self.budget
    }

    /// The best of many noisy evaluations is too high, so a move has to beat a likelier one by this.
    fn doubt_of(self, choice: Choice) -> i32 {
        (doubt() * self.gap(choice) / 8).min(greatest_doubt())
    }

    fn child(self, reduction: i32) -> Self {
        let cost = move_cost() + openness_cost() * self.least_surprise / 100 + reduction;
        Self { budget: self.budget - cost, ply: self.ply + 1, least_surprise: 0 }
    }
}

impl GoSearcher {
    /// The value of a move. Unless it is the `first`, it is reduced until it beats alpha.
    pub(super) fn try_move(
        &mut self,
        shared: &mut Shared,
        (position, node): (&Go, Node),
        choice: Choice,
        window: Window,
        is_first: bool,
    ) -> Result<Score, Stopped> {
        shared.watch.enter(node.ply + 1)?;
        let next = position.play(choice.mv());
        let doubt = if next.is_over() { 0 } else { node.doubt_of(choice) };
        let mut ask = |reduction, Window { alpha, beta }| {
            let window = -Window { alpha: alpha + doubt, beta: beta + doubt };
            Ok(-self.search(shared, &next, node.child(reduction), window)? - doubt)
        };
        if !is_first {
            let (reduction, probe) =
                (gap_cost() * node.gap(choice) / 100, Window::above(window.alpha));
            let mut score = ask(reduction, probe)?;
            if score > window.alpha && reduction > 0 {
                score = ask(0, probe)?;
            }
            if window.bound_of(score) != Bound::Exact {
                return Ok(score);
            }
        }
        ask(0, window)
    }

    /// The fail-soft value of any position but the root.
    fn search(
        &mut self,
        shared: &mut Shared,
        position: &Go,
        node: Node,
        window: Window,
    ) -> Result<Score, Stopped> {
        self.pv.clear(node.ply);
        if position.is_over() {
            return Ok(Score(position.count()));
        }
        // After a pass, the side to move may end the game as it stands.
        let standing =
            if position.passes == 1 { Score(position.count()) } else { Window::FULL.alpha };
        if standing >= window.beta {
            return Ok(standing);
        }
        let window = Window { alpha: window.alpha.max(standing), ..window };
        let score = self.play_on(shared, position, node, window)?;
        if position.passes == 1 && standing >= score {
            self.pv.clear(node.ply + 1);
            self.pv.extend(node.ply, Move::PASS);
        }
        Ok(score.max(standing))
    }

    fn play_on(
        &mut self,
        shared: &mut Shared,
        position: &Go,
        node: Node,
        window: Window,
    ) -> Result<Score, Stopped> {
        let key = position.key();
        let mut entry = Entry::load(shared.table, key).unwrap_or_else(|| {
            let entry = Entry::new(self.judge.judge(position, &self.weights));
            entry.store(shared.table, key);
            shared.watch.poll_soon();
            entry
        });
        let eval = entry.eval() + self.flaws.map_or(0, |flaws| flaws.error(key) as i32);
        if node.budget <= 0 || node.ply >= MAX_PLY {
            return Ok(eval);
        }
        if let Some(score) = entry.settles(node.budget, window).filter(|_| window.is_null()) {
            return Ok(score);
        }
        let (node, blend) = (
            Node { least_surprise: entry.least_surprise(), ..node },
            Blend::new(eval, node.budget),
        );
        self.path.push(key);
        let found = self.search_moves(shared, (position, node), &entry, blend.window_for(window));
        self.path.pop();
        let (score, best) = found?.map_or((eval, None), |(score, best)| (blend.of(score), best));
        entry.note_search(node.budget, score, window.bound_of(score), best);
        entry.store(shared.table, key);
        Ok(score)
    }

    /// The best score, and its move if that beat alpha. `None` if no move was searched.
    fn search_moves(
        &mut self,
        shared: &mut Shared,
        (position, node): (&Go, Node),
        entry: &Entry,
        mut window: Window,
    ) -> Result<Option<(Score, Option<Move>)>, Stopped> {
        let (mut best, mut best_move) = (None, None);
        for choice in entry.choices() {
            let (mv, is_first) = (choice.mv(), best.is_none());
            if !is_first && !node.has_room_for(choice) {
                break;
            } else if self.overlooks(mv) || !position.is_allowed(mv, &self.path) {
                continue;
            }
            let score = self.try_move(shared, (position, node), choice, window, is_first)?;
            best = best.max(Some(score));
            if score > window.alpha {
                (window.alpha, best_move) = (score, Some(mv));
                self.pv.extend(node.ply, mv);
            }
            if score >= window.beta {
                break;
            }
        }
        Ok(best.map(|score| (score, best_move)))
    }
}
