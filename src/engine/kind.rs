//! A game as a value.

use super::opening;
use super::player::{Player, PlayerOf};
use super::{Board, Spelling, Transcript};
use crate::game::{Game, GameHistory, Notation, NotationError, RecordFormat, Side};
use crate::search::{Searcher, Tunable};
use crate::support::text::{quoted, suggestion};

/// One of the games, for code that does not know which.
#[derive(Clone, Copy, Debug)]
pub struct GameKind {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub side_names: [&'static str; 2],
    pub record_format: RecordFormat,
    pub can_be_solved: bool,
    pub numbers_moves: bool,
    pub scores_in_hundredths: bool,
    /// The rules alone, at the start position.
    pub new_board: fn() -> Box<dyn Board>,
    pub random_opening: opening::Maker,
    pub(super) new_player: fn() -> Box<dyn Player>,
    pub tunables: &'static [&'static Tunable],
    pub has_tablebases: bool,
}

impl GameKind {
    pub fn of<S: Searcher>() -> Self {
        Self {
            name: S::Game::NAME,
            aliases: S::Game::ALIASES,
            side_names: S::Game::SIDE_NAMES,
            record_format: S::Game::RECORD_FORMAT,
            can_be_solved: S::Game::CAN_BE_SOLVED,
            numbers_moves: S::Game::NUMBERS_MOVES,
            scores_in_hundredths: S::Game::SCORES_IN_HUNDREDTHS,
            new_board: || Box::new(GameHistory::new(S::Game::start())),
            random_opening: opening::make::<S>,
            new_player: || Box::new(PlayerOf::<S>::new()),
            tunables: S::TUNABLES,
            has_tablebases: S::OPEN_TABLEBASES.is_some(),
        }
    }

    /// The side whose clock is `wtime`: White, or the first player in a game without one.
    pub fn white(&self) -> Side {
        if self.side_names[1] == "White" { Side::Second } else { Side::First }
    }

    /// The game of `transcript` and then the `words` of a move list, all in one spelling.
    pub fn respell(
        &self,
        transcript: &Transcript,
        words: impl IntoIterator<Item: AsRef<str>>,
        spelling: Spelling,
    ) -> Result<Transcript, NotationError> {
        let mut board = (self.new_board)();
        transcript.replay(&mut *board)?;
        words.into_iter().try_for_each(|word| board.play_word(word.as_ref()))?;
        Ok(board.transcript(spelling))
    }

    /// The game of this name or alias, in any letter case.
    pub fn find(games: &[Self], name: &str) -> Result<Self, String> {
        let is_meant = |known: &&str| known.eq_ignore_ascii_case(name);
        let found =
            games.iter().find(|game| is_meant(&game.name) || game.aliases.iter().any(is_meant));
        found.copied().ok_or_else(|| {
            let names: Vec<_> = games.iter().map(|game| game.name).collect();
            let (shown, hint) = (quoted(name), suggestion(name, names.clone()));
            format!("{shown} is not one of the games ({}){hint}", names.join(", "))
        })
    }
}
