//! A search for a forced mate that leaves out no move, for `go mate` in a game whose searcher prunes.

use super::{MAX_PLY, Stopped, Watch};
use crate::game::{Game, GameHistory, outcome};

/// Works in instalments, between the iterations of the ordinary search.
pub struct MateSearch<G: Game> {
    /// The keys of the game and of the current line, down to the parent of the node.
    path: Vec<u64>,
    root_length: usize,
    /// The defence that last held at each ply.
    killers: Vec<Option<G::Move>>,
    /// There is no mate in this many moves or fewer.
    refuted: u32,
    nodes_left: u64,
}

impl<G: Game> MateSearch<G> {
    pub fn new(history: &GameHistory<G>) -> Self {
        assert!(!G::LEGALITY_DEPENDS_ON_PATH, "it would play forbidden moves");
        let path = history.repeatable_keys().to_vec();
        let killers = vec![None; MAX_PLY + 1];
        Self { root_length: path.len(), path, killers, refuted: 0, nodes_left: 0 }
    }

    /// The quickest mate in at most `most_moves` that begins with one of `candidates`, against the
    /// longest defence, if `nodes` are enough to find it.
    pub fn run(
        &mut self,
        root: &G,
        candidates: &[G::Move],
        most_moves: u32,
        nodes: u64,
        watch: &mut Watch,
    ) -> Option<(u32, Vec<G::Move>)> {
        self.nodes_left = nodes;
        while self.refuted < most_moves.min(MAX_PLY as u32 / 2) {
            self.path.truncate(self.root_length);
            let moves = self.refuted + 1;
            if let Some(first) = self.attack(root, candidates, moves, watch).ok()? {
                let mut line = vec![first];
                self.nodes_left = u64::MAX;
                // The mate is proven, so a stop only shortens its line.
                let _ = self.extend(root, moves, &mut line, watch);
                return Some((moves, line));
            }
            self.refuted = moves;
        }
        None
    }

    fn ply(&self) -> usize {
        self.path.len() - self.root_length
    }

    fn play(&mut self, position: &G, mv: G::Move, watch: &mut Watch) -> Result<G, Stopped> {
        self.nodes_left = self.nodes_left.checked_sub(1).ok_or(Stopped)?;
        watch.enter(self.ply())?;
        Ok(position.play(mv))
    }

    /// One of `candidates` that mates in at most `moves`.
    fn attack(
        &mut self,
        position: &G,
        candidates: &[G::Move],
        moves: u32,
        watch: &mut Watch,
    ) -> Result<Option<G::Move>, Stopped> {
        let mut candidates = candidates.to_vec();
        if moves > 1 {
            candidates.sort_by_cached_key(|&mv| position.play(mv).count_moves());
        }
        self.path.push(position.key());
        let mut found = None;
        for mv in candidates {
            let child = self.play(position, mv, watch)?;
            if self.is_lost(&child, moves - 1, watch)? {
                found = Some(mv);
                break;
            }
        }
        self.path.pop();
        Ok(found)
    }

    /// A mate in at most `moves` for the side to move, unless the game is over.
    fn mate(
        &mut self,
        position: &G,
        moves: u32,
        watch: &mut Watch,
    ) -> Result<Option<G::Move>, Stopped> {
        if outcome(position, &self.path).is_some() {
            return Ok(None);
        }
        self.attack(position, &position.legal_moves(), moves, watch)
    }

    /// Whether the side to move is mated within `moves` of the opponent.
    fn is_lost(&mut self, position: &G, moves: u32, watch: &mut Watch) -> Result<bool, Stopped> {
        if let Some(outcome) = outcome(position, &self.path) {
            return Ok(outcome.score(position.side_to_move(), 0).is_loss());
        } else if moves == 0 {
            return Ok(false);
        }
        let (mut defences, ply) = (position.legal_moves(), self.ply());
        if let Some(index) = defences.iter().position(|&mv| Some(mv) == self.killers[ply]) {
            defences.swap(0, index);
        }
        self.path.push(position.key());
        let mut is_lost = true;
        for &mv in defences.iter() {
            let child = self.play(position, mv, watch)?;
            if self.mate(&child, moves, watch)?.is_none() {
                (self.killers[ply], is_lost) = (Some(mv), false);
                break;
            }
        }
        self.path.pop();
        Ok(is_lost)
    }

    /// Follows the last move of `line`, which mates from `position` in exactly `moves`, to the end.
    fn extend(
        &mut self,
        position: &G,
        moves: u32,
        line: &mut Vec<G::Move>,
        watch: &mut Watch,
    ) -> Result<(), Stopped> {
        let defender = position.play(line[line.len() - 1]);
        self.path.extend([position.key(), defender.key()]);
        for &defence in defender.legal_moves().iter() {
            let attacker = defender.play(defence);
            let holds_longest = moves <= 2 || self.mate(&attacker, moves - 2, watch)?.is_none();
            if holds_longest && let Some(mv) = self.mate(&attacker, moves - 1, watch)? {
                line.extend([defence, mv]);
                return self.extend(&attacker, moves - 1, line, watch);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Notation, Score};
    use crate::games::chess::{ChessWeights, Position};
    use crate::search::{Control, FullWidth, Limits, Table, ThreadPool};

    #[test]
    fn it_finds_exactly_the_mates_that_minimax_does() {
        let start = Position::parse_position("k7/2K4p/8/8/8/8/1R4n1/2R5 w").unwrap();
        let (mut random, mut table) = (fastrand::Rng::with_seed(1), Table::new(1).unwrap());
        let mut minimax = ThreadPool::<FullWidth<Position>>::new(ChessWeights::default());
        let (control, mut counts) = (Control::default(), [0; 4]);
        for _ in 0..60 {
            let mut history = GameHistory::new(start);
            history.play_at_random(2 * random.usize(..8), &mut random);
            let Some(report) = minimax.best_move(&history, Limits::depth(5), &mut table) else {
                continue;
            };
            let expected = Some(report.lines[0].score).filter(|score| score.is_win());
            let (root, watch) = (*history.position(), &mut Watch::new(&control, None, None));
            let found =
                MateSearch::new(&history).run(&root, &root.legal_moves(), 3, u64::MAX, watch);
            assert_eq!(found.as_ref().map(|(_, line)| Score::win_in(line.len())), expected);
            let (moves, line) = found.unwrap_or_default();
            line.iter().for_each(|&mv| history.play(mv));
            assert!(moves == 0 || history.position().is_checkmate());
            counts[moves as usize] += 1;
        }
        assert!(counts.iter().all(|&count| count > 0), "{counts:?}");
    }
}
