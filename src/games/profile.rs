//! All that the commands need of a game, beyond its traits.

use super::{Lore, TablebaseMaker};
use crate::game::{Game, Notation, Side};
use crate::search::{Bench, MaybeTablebases, OpenTablebases, Searcher, SkillLevel, Tunable};

pub struct Profile<S: Searcher> {
    pub facts: Facts,
    /// For a searcher that can play with flaws. Without any, the generic amateur stands in.
    pub levels: &'static [SkillLevel],
    pub open_tablebases: Option<OpenTablebases<S::Game>>,
    /// Those that are used while no folder gives any.
    pub built_in_tablebases: fn() -> MaybeTablebases<S::Game>,
    /// A start for self-play, in a game that has more to teach than its usual one leads to.
    pub varied_start: Option<fn(&mut fastrand::Rng) -> S::Game>,
}

impl<S: Searcher> Profile<S> {
    pub const PLAIN: Self = Self {
        facts: Facts {
            name: S::Game::NAME,
            aliases: &[],
            side_names: S::Game::SIDE_NAMES,
            white: S::Game::WHITE,
            can_be_solved: S::Game::CAN_BE_SOLVED,
            numbers_moves: false,
            has_halfmove_clock: false,
            scores_in_hundredths: true,
            margin_unit: "points",
            record_format: RecordFormat::Pgn,
            record_names: &[S::Game::NAME],
            variant: None,
            variant_start: None,
            book: &[],
            editor: None,
            bench: Bench { depth: 9, positions: "" },
            tunables: &[],
            tablebase_option: None,
            tablebase_maker: None,
            lore: Lore::PLAIN,
        },
        levels: &[],
        open_tablebases: None,
        built_in_tablebases: || None,
        varied_start: None,
    };
}

/// The part that holds none of the game's types.
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub side_names: [&'static str; 2],
    pub white: Side,
    pub can_be_solved: bool,
    /// Whether people number the moves of a line.
    pub numbers_moves: bool,
    /// Whether an irreversible move restarts the count for adjudicating a draw, as in fastchess.
    pub has_halfmove_clock: bool,
    /// Whether people read a score of 100 as 1.00.
    pub scores_in_hundredths: bool,
    /// What a match calls the units that a game is won by.
    pub margin_unit: &'static str,
    pub record_format: RecordFormat,
    /// What the tag that names a record's game may say. The first is written, unless it is empty.
    pub record_names: &'static [&'static str],
    /// A switch among the game's settings, and what that tag may say while it is on.
    pub variant: Option<(&'static str, &'static [&'static str])>,
    /// The text of a random start of that variant.
    pub variant_start: Option<fn(&mut fastrand::Rng) -> String>,
    /// The file of the built-in opening book, or nothing.
    pub book: &'static [u8],
    pub editor: Option<Editor>,
    pub bench: Bench,
    pub tunables: &'static [&'static Tunable],
    /// The option that names the folders of its tablebases.
    pub tablebase_option: Option<&'static str>,
    pub tablebase_maker: Option<TablebaseMaker>,
    pub lore: Lore,
}

/// What it takes to set a position up piece by piece.
#[derive(Clone, Copy, Debug)]
pub struct Editor {
    /// A position that has every kind of piece.
    pub sample: &'static str,
    /// A position's text, from a letter or `-` for each cell of its picture, and the side to move.
    pub compose: fn(&str, Side) -> String,
}

/// The file format in which a game's players keep their games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordFormat {
    Pgn,
    Pdn,
    Ggf,
    Sgf,
}

impl RecordFormat {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Pgn => "pgn",
            Self::Pdn => "pdn",
            Self::Ggf => "ggf",
            Self::Sgf => "sgf",
        }
    }
}
