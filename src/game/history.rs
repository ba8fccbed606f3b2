//! A game so far: where it started and what was played.

use super::{Game, Notation, NotationError, Outcome, bare_move, repetitions};

/// In plies. The rules of chess allow 17,697.
pub const LONGEST_GAME: usize = 50_000;

impl NotationError {
    pub fn game_too_long() -> Self {
        Self(format!("the game is longer than {LONGEST_GAME} plies"))
    }
}

#[derive(Clone, Debug)]
pub struct GameHistory<G: Game> {
    start: G,
    moves: Vec<G::Move>,
    earlier_keys: Vec<u64>,
    position: G,
}

impl<G: Game> GameHistory<G> {
    pub fn new(start: G) -> Self {
        Self { position: start.clone(), start, moves: Vec::new(), earlier_keys: Vec::new() }
    }

    pub fn start(&self) -> &G {
        &self.start
    }

    pub fn moves(&self) -> &[G::Move] {
        &self.moves
    }

    pub fn position(&self) -> &G {
        &self.position
    }

    /// The keys of the earlier positions that could still be repeated, oldest first.
    pub fn repeatable_keys(&self) -> &[u64] {
        let first = self.earlier_keys.len().saturating_sub(self.position.reversible_plies());
        &self.earlier_keys[first..]
    }

    /// Plays a legal move.
    pub fn play(&mut self, mv: G::Move) {
        self.earlier_keys.push(self.position.key());
        self.moves.push(mv);
        self.position = self.position.play(mv);
    }

    /// Plays random moves until the game has this many plies, or ends.
    pub fn play_at_random(&mut self, plies: usize, random: &mut fastrand::Rng) {
        while self.moves.len() < plies && self.outcome().is_none() {
            let moves = self.position.legal_moves();
            // A `usize` would draw differently on 32-bit machines.
            self.play(moves[random.u32(..moves.len() as u32) as usize]);
        }
    }

    /// Refuses `plies` more if they would make the game too long.
    pub fn check_room(&self, plies: usize) -> Result<(), NotationError> {
        let fits = self.moves.len() + plies <= LONGEST_GAME;
        fits.then_some(()).ok_or_else(NotationError::game_too_long)
    }

    /// The result, once the game is over. Having no move outranks the drawing rules.
    pub fn outcome(&self) -> Option<Outcome> {
        outcome(&self.position, &self.earlier_keys)
    }

    /// The part of a line from here that is played before the game ends; at least its first move.
    pub fn playable_part<'a>(&self, line: &'a [G::Move]) -> &'a [G::Move] {
        self.last_move_in(line).map_or(line, |last| &line[..=last])
    }

    pub fn ends_within(&self, line: &[G::Move]) -> bool {
        self.last_move_in(line).is_some()
    }

    fn last_move_in(&self, line: &[G::Move]) -> Option<usize> {
        let mut keys = self.repeatable_keys().to_vec();
        let mut position = self.position.clone();
        line.iter().position(|&mv| {
            keys.push(position.key());
            position = position.play(mv);
            outcome(&position, &keys).is_some()
        })
    }
}

impl<G: Notation> GameHistory<G> {
    /// Plays one word of a move list. A refused word changes nothing.
    pub fn play_word(&mut self, word: &str) -> Result<(), NotationError> {
        let is_result = !self.moves.is_empty() && matches!(word, "1-0" | "0-1" | "1/2-1/2" | "*");
        let Some(word) = bare_move(word).filter(|_| !is_result) else { return Ok(()) };
        if word == "0000"
            && let Some(passed) = self.position.after_null_move()
        {
            // No repetition reaches across a null move, so the history may start again.
            *self = Self::new(passed);
            return Ok(());
        }
        let moves = self.position.parse_moves(word)?;
        self.check_room(moves.len())?;
        moves.into_iter().for_each(|mv| self.play(mv));
        Ok(())
    }
}

/// The result of a game that has come to `position`, if it is over.
pub fn outcome<G: Game>(position: &G, earlier_keys: &[u64]) -> Option<Outcome> {
    if position.count_moves() == 0 {
        Some(position.final_outcome())
    } else if let Some(rule) = position.draw_rule() {
        Some(Outcome::draw(rule))
    } else {
        (repetitions(position, earlier_keys) >= 2).then_some(Outcome::REPETITION)
    }
}
