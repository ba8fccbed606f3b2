//! A copy of the game, to try moves on and to go back to.

use crate::engine::{Board, GameKind, Spelling, Transcript};
use crate::game::Side;

#[derive(Clone)]
pub struct Game {
    pub kind: GameKind,
    transcript: Transcript,
}

impl Game {
    pub fn on(board: &dyn Board, kind: GameKind) -> Self {
        Self { kind, transcript: board.transcript(Spelling::Protocol(None)) }
    }

    pub fn plies(&self) -> usize {
        self.transcript.moves.len()
    }

    pub fn side_to_move(&self) -> Side {
        self.transcript.turn(self.plies()).1
    }

    pub fn put_on(&self, board: &mut dyn Board) {
        self.transcript.replay(board).expect("a game reads its own notation");
    }

    pub fn board(&self) -> Box<dyn Board> {
        let mut board = (self.kind.new_board)();
        self.put_on(&mut *board);
        board
    }

    pub fn after(&self, words: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, String> {
        let transcript = self.kind.respell(&self.transcript, words, Spelling::Protocol(None));
        Ok(Self { kind: self.kind, transcript: transcript.map_err(|why| why.0)? })
    }

    pub fn before_last_move(&self) -> Option<Self> {
        let mut earlier = self.clone();
        earlier.transcript.moves.pop().map(|_| earlier)
    }

    /// The moves from ply `first` on in the game's own notation, with the numbers that it uses.
    pub fn written_from(&self, first: usize) -> Vec<String> {
        self.numbered(&self.board().transcript(Spelling::Record), first)
    }

    /// A line of the search, written likewise.
    pub fn written(&self, line: &[String]) -> Vec<String> {
        let longer = self.kind.respell(&self.transcript, line, Spelling::Record);
        longer.map_or_else(|_| line.to_vec(), |longer| self.numbered(&longer, self.plies()))
    }

    fn numbered(&self, transcript: &Transcript, first: usize) -> Vec<String> {
        let write = |(ply, mv): (usize, &String)| match transcript.turn(ply) {
            (number, Side::First) if self.kind.numbers_moves => format!("{number}. {mv}"),
            (number, _) if self.kind.numbers_moves && ply == first => format!("{number}... {mv}"),
            _ => mv.clone(),
        };
        transcript.moves.iter().enumerate().skip(first).map(write).collect()
    }
}
