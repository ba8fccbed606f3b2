//! A game in progress.

use std::fmt;

use super::Error;
use crate::app::App;
use crate::engine::{self, GameKind, Spelling};
use crate::game::{GameHistory, Notation, Outcome, Side};
use crate::games::Profile;
use crate::network::Evaluate;
use crate::search::Negamax;

/// A game of any kind, from its first position to the present one, with moves as text. It prints as a
/// diagram.
///
/// ```
/// use plyward::{Board, Side};
///
/// let mut board = Board::new("chess")?;
/// board.set_up("7k/8/6K1/8/8/8/8/R7 w")?;
/// assert!(board.legal_moves().contains(&"a1a8".into()));
/// board.play("Ra8#")?;
/// assert_eq!((board.game(), board.side_to_move()), ("chess", Side::Second));
/// assert_eq!(board.outcome().unwrap().reason, "checkmate");
/// assert_eq!(board.moves(), ["a1a8"]);
/// assert!(board.undo());
/// assert_eq!(board.position(), "7k/8/6K1/8/8/8/8/R7 w - - 0 1");
///
/// board.configure("UCI_Chess960", "true")?;
/// board.set_up("4k3/8/8/8/8/8/8/4K2R w K")?;
/// board.play("O-O")?;
/// assert_eq!(board.moves(), ["e1h1"]);
/// # Ok::<(), plyward::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Board(pub(super) engine::Board);

impl Board {
    /// The start of a game that is built in, named as for `--game`.
    pub fn new(game: &str) -> Result<Self, Error> {
        let unknown = |problem| Error::UnknownGame { name: game.into(), problem };
        App::new().games().find(game).map(|game| Self(game.start())).map_err(unknown)
    }

    /// A game of your own, which begins at `position`. The rules have to be able to handle it.
    ///
    /// ```
    /// # include!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/api/nim.txt"));
    /// # include!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/api/nim_notation.txt"));
    /// # impl plyward::Evaluate for Nim {}
    /// # fn main() {
    /// assert_eq!(plyward::Board::at(Nim::start()).position(), "10 Left");
    /// # }
    /// ```
    pub fn at<G: Evaluate + Notation>(position: G) -> Self {
        let game = GameKind::new(const { &Profile::<Negamax<G>>::PLAIN });
        Self(engine::Board::new(game, Box::new(GameHistory::new(position))))
    }

    /// The name of its game.
    pub fn game(&self) -> &'static str {
        self.0.game().name
    }

    /// Changes one of the game's own settings. The moves stay, unless it changes the first position.
    pub fn configure(&mut self, setting: &str, value: &str) -> Result<(), Error> {
        Ok(self.0.configure(setting, value)?)
    }

    /// Starts again from a position, written as after UCI's `position fen`, and returns what had to be
    /// mended in it. A refusal changes nothing.
    pub fn set_up(&mut self, position: &str) -> Result<Vec<String>, Error> {
        let mut repairs = Vec::new();
        self.0.set_up(Some(position), &mut repairs)?;
        Ok(repairs)
    }

    /// Plays a move, or several with spaces between them, in any notation that the game reads. A
    /// refusal changes nothing.
    pub fn play(&mut self, moves: &str) -> Result<(), Error> {
        let plies = self.0.plies();
        let played = moves.split_whitespace().try_for_each(|word| self.0.play_word(word));
        Ok(played.inspect_err(|_| self.0.truncate(plies))?)
    }

    /// Takes back the last move, and returns whether there was one.
    pub fn undo(&mut self) -> bool {
        self.0.plies().checked_sub(1).map(|plies| self.0.truncate(plies)).is_some()
    }

    /// Those that have been played, as UCI writes them.
    pub fn moves(&self) -> Vec<String> {
        self.0.moves_from(0, Spelling::Protocol)
    }

    /// As UCI writes them.
    pub fn legal_moves(&self) -> Vec<String> {
        self.0.legal_moves(Spelling::Protocol)
    }

    /// The present position, as [`Self::set_up`] takes it.
    pub fn position(&self) -> String {
        self.0.position_text()
    }

    /// Whose turn it is.
    pub fn side_to_move(&self) -> Side {
        self.0.side_to_move()
    }

    /// The result, once the game is over. Repetition and the other drawing rules count.
    pub fn outcome(&self) -> Option<Outcome> {
        self.0.outcome()
    }
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.diagram())
    }
}
