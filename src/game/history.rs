//! A game so far: where it started and what was played.

use super::{Game, Notation, NotationError, Outcome, bare_move};
use crate::support::text::quoted;

/// In plies. The rules of chess allow 17,697.
pub const LONGEST_GAME: usize = 50_000;

#[derive(Clone, Debug)]
pub struct GameHistory<G: Game> {
    /// From the start to the present, and the key of each.
    positions: Vec<G>,
    keys: Vec<u64>,
    moves: Vec<G::Move>,
    /// The plies that a null move led to. No draw by repetition reaches across one.
    after_null_moves: Vec<usize>,
}

impl<G: Game> GameHistory<G> {
    pub fn new(start: G) -> Self {
        let keys = vec![start.key()];
        Self { positions: vec![start], keys, moves: Vec::new(), after_null_moves: Vec::new() }
    }

    /// The one before each move, and the present one.
    pub fn positions(&self) -> &[G] {
        &self.positions
    }

    pub fn start(&self) -> &G {
        &self.positions[0]
    }

    pub fn position(&self) -> &G {
        &self.positions[self.moves.len()]
    }

    pub fn moves(&self) -> &[G::Move] {
        &self.moves
    }

    /// The ply from which on all moves were legal ones.
    pub fn first_regular_ply(&self) -> usize {
        self.after_null_moves.last().copied().unwrap_or(0)
    }

    /// The keys of the positions that still matter, from the oldest to the present one.
    pub fn path(&self) -> &[u64] {
        let first = match G::LEGALITY_DEPENDS_ON_PATH {
            true => 0,
            false => self
                .moves
                .len()
                .saturating_sub(self.position().reversible_plies())
                .max(self.first_regular_ply()),
        };
        &self.keys[first..]
    }

    /// The path without the present position.
    pub fn repeatable_keys(&self) -> &[u64] {
        self.path().split_last().map_or(&[], |(_, earlier)| earlier)
    }

    pub fn legal_moves(&self) -> Vec<G::Move> {
        allowed_moves(self.position(), self.path())
    }

    /// Plays a legal move, or a null move.
    pub fn play(&mut self, mv: G::Move) {
        let passed = self.position().after_null_move(mv);
        self.after_null_moves.extend(passed.is_some().then_some(self.positions.len()));
        let next = passed.unwrap_or_else(|| self.position().play(mv));
        self.keys.push(next.key());
        self.positions.push(next);
        self.moves.push(mv);
    }

    /// Takes back all but the first `plies` moves.
    pub fn truncate(&mut self, plies: usize) {
        self.moves.truncate(plies);
        self.positions.truncate(self.moves.len() + 1);
        self.keys.truncate(self.moves.len() + 1);
        while self.after_null_moves.pop_if(|ply| *ply > plies).is_some() {}
    }

    /// Plays random moves until the game has this many plies, or ends.
    pub fn play_at_random(&mut self, plies: usize, random: &mut fastrand::Rng) {
        while self.moves.len() < plies && self.outcome().is_none() {
            let moves = self.legal_moves();
            // A `usize` would draw differently on 32-bit machines.
            self.play(moves[random.u32(..moves.len() as u32) as usize]);
        }
    }

    /// The result, once the game is over. Having no move outranks the drawing rules.
    pub fn outcome(&self) -> Option<Outcome> {
        outcome(self.position(), self.repeatable_keys())
    }

    /// The part of a line from here that is played before the game ends; at least its first move.
    pub fn playable_part<'a>(&self, line: &'a [G::Move]) -> &'a [G::Move] {
        self.last_move_in(line).map_or(line, |last| &line[..=last])
    }

    pub fn ends_within(&self, line: &[G::Move]) -> bool {
        self.last_move_in(line).is_some()
    }

    fn last_move_in(&self, line: &[G::Move]) -> Option<usize> {
        let (mut keys, mut position) = (self.repeatable_keys().to_vec(), self.position().clone());
        line.iter().position(|&mv| {
            keys.push(position.key());
            position = position.play(mv);
            outcome(&position, &keys).is_some()
        })
    }
}

impl<G: Notation> GameHistory<G> {
    /// Reads one move that may be played now.
    pub fn parse_move(&self, text: &str) -> Result<G::Move, NotationError> {
        self.position().parse_move(text).and_then(|mv| self.check(mv))
    }

    /// Plays one word of a move list. A refused word changes nothing.
    pub fn play_word(&mut self, word: &str) -> Result<(), NotationError> {
        let plies = self.moves.len();
        let is_result = plies > 0
            && (matches!(word, "1-0" | "0-1" | "1/2-1/2" | "*") || self.is_final_count(word))
            && self.position().parse_move(word).is_err();
        let Some(word) = bare_move(word).filter(|_| !is_result) else { return Ok(()) };
        let moves = self.position().parse_moves(word)?;
        let played = moves.into_iter().try_for_each(|mv| self.check(mv).map(|mv| self.play(mv)));
        played.inspect_err(|_| self.truncate(plies))
    }

    /// Whether `word` is such as `32-32`, after a game that is won by a margin.
    fn is_final_count(&self, word: &str) -> bool {
        let is_number = |text: &str| text.parse::<u16>().is_ok();
        word.split_once(['-', '–', ':'])
            .is_some_and(|(own, other)| is_number(own) && is_number(other))
            && self.position().count_moves() == 0
            && self.position().final_outcome().margin.is_some()
    }

    /// Refuses what the position alone cannot.
    fn check(&self, mv: G::Move) -> Result<G::Move, NotationError> {
        if self.moves.len() >= LONGEST_GAME {
            Err(NotationError::game_too_long())
        } else if G::LEGALITY_DEPENDS_ON_PATH && !self.position().is_allowed(mv, self.path()) {
            let text = quoted(&self.position().move_text(mv));
            Err(format!("{text} is not legal after the earlier positions of this game").into())
        } else {
            Ok(mv)
        }
    }
}

/// The legal moves at the end of `path`, whose last key is that of `position`.
pub fn allowed_moves<G: Game>(position: &G, path: &[u64]) -> Vec<G::Move> {
    let mut moves = position.legal_moves().to_vec();
    if G::LEGALITY_DEPENDS_ON_PATH {
        moves.retain(|&mv| position.is_allowed(mv, path));
    }
    moves
}

/// How often `position` stood among the `earlier` keys, whose last is that of its parent.
#[inline(always)]
pub fn repetitions<G: Game>(position: &G, earlier: &[u64]) -> usize {
    let key = position.key();
    let recent = earlier.iter().rev().take(position.reversible_plies());
    recent.skip(1).step_by(2).filter(|&&other| other == key).count()
}

/// The result of a game that has come to `position`, if it is over.
pub fn outcome<G: Game>(position: &G, earlier_keys: &[u64]) -> Option<Outcome> {
    if position.count_moves() == 0 {
        Some(position.final_outcome())
    } else if let Some(rule) = position.draw_rule() {
        Some(Outcome::draw(rule))
    } else {
        (repetitions(position, earlier_keys) >= 2).then_some(Outcome::draw("threefold repetition"))
    }
}
