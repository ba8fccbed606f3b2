//! Chess as text: which notation serves where.

use super::rules::{Castling, Move, MoveKind, Piece, Position, Role, SIDE_NAMES, Square, WHITE};
use super::{fen, san};
use crate::game::{
    Game, Notation, NotationError, Picture, Side, Surface, Token, illegal_move, illegal_move_in,
};
use crate::support::text::quoted;

impl Notation for Position {
    const SIDE_NAMES: [&'static str; 2] = SIDE_NAMES;

    fn parse_position(text: &str) -> Result<Self, NotationError> {
        Self::parse_and_repair(text, &mut Vec::new())
    }

    fn parse_and_repair(text: &str, warnings: &mut Vec<String>) -> Result<Self, NotationError> {
        fen::parse(text, warnings).and_then(|setup| setup.validate(warnings)).map_err(NotationError)
    }

    fn position_text(&self) -> String {
        fen::write(&self.setup())
    }

    fn move_text(&self, mv: Move) -> String {
        if mv == Move::NULL {
            return "0000".into();
        }
        let castling = Castling::of(mv);
        // From other squares the king's own step could be an ordinary move too.
        let by_king_step = mv.kind() == MoveKind::Castle
            && !self.writes_chess960_castling
            && castling.is_standard();
        let (from, to) = (mv.from(), if by_king_step { castling.king_target() } else { mv.to() });
        let squares = [from.file_letter(), from.rank_digit(), to.file_letter(), to.rank_digit()];
        let promotion = mv.promotion().map(|role| role.letter().to_ascii_lowercase());
        squares.into_iter().chain(promotion).collect()
    }

    fn picture(&self) -> Option<Picture> {
        let token = |piece: Piece| {
            let symbol = ['♟', '♞', '♝', '♜', '♛', '♚'][piece.role.index()];
            let shape = ["pawn", "knight", "bishop", "rook", "queen", "king"][piece.role.index()];
            Token { side: piece.side, letter: piece.letter(), symbol, shape }
        };
        let mut picture = Picture::new("a b c d e f g h", "8 7 6 5 4 3 2 1");
        (picture.surface, picture.nearest) = (Surface::Chequered, Some(WHITE));
        for (index, cell) in (0..).zip(&mut picture.cells) {
            let square = Square::at(index % 8, 7 - index / 8);
            cell.token = self.piece_at(square).map(token);
            cell.is_in_danger = self.in_check() && square == self.king(self.side_to_move());
        }
        Some(picture)
    }

    fn parse_move(&self, text: &str) -> Result<Move, NotationError> {
        // `B2b4` is a bishop's move before it is a pawn's.
        if let Some(mv) = coordinate_move(self, text).filter(|_| !text.starts_with('B')) {
            return Ok(mv);
        }
        let mut meanings = san::candidates(self, text);
        if meanings.is_empty() {
            let squares: String = text.chars().filter(char::is_ascii_alphanumeric).collect();
            meanings.extend(coordinate_move(self, &squares));
        }
        match meanings[..] {
            [] if squares_of(text).is_some() => Err(illegal_move_in(Self::move_text, self, text)),
            [] => Err(illegal_move(self, text)),
            [mv] => Ok(mv),
            ref several => {
                let names: Vec<_> = several.iter().map(|&mv| san::write(self, mv)).collect();
                Err(NotationError(format!("{} could be {}", quoted(text), names.join(" or "))))
            }
        }
    }

    fn parse_moves(&self, word: &str) -> Result<Vec<Move>, NotationError> {
        match word {
            "e.p." => Ok(Vec::new()),
            "0000" | "--" | "Z0" if !self.in_check() => Ok(vec![Move::NULL]),
            _ => Ok(vec![self.parse_move(word.strip_suffix("e.p.").unwrap_or(word))?]),
        }
    }

    /// Without the counters.
    fn book_text(&self) -> String {
        Vec::from_iter(self.position_text().split(' ').take(4)).join(" ")
    }

    fn meanings(&self, text: &str) -> Vec<Move> {
        san::candidates(self, text)
    }

    fn record_move_text(&self, mv: Move) -> String {
        if mv == Move::NULL { "--".into() } else { san::write(self, mv) }
    }

    fn move_number(&self) -> u32 {
        self.setup().move_number
    }
}

/// A side may castle wherever its king and a rook stand at home.
pub fn compose(cells: &str, to_move: Side) -> String {
    let ranks = Vec::from_iter(cells.as_bytes().chunks(8).map(String::from_utf8_lossy)).join("/");
    let ranks =
        (1..=8).rev().fold(ranks, |text, run| text.replace(&"-".repeat(run), &run.to_string()));
    let holds = |cell: usize, letter: u8| cells.as_bytes()[cell] == letter;
    let homes =
        [('K', 60, 63, b"KR"), ('Q', 60, 56, b"KR"), ('k', 4, 7, b"kr"), ('q', 4, 0, b"kr")];
    let rights = homes
        .iter()
        .filter(|&&(_, king, rook, letters)| holds(king, letters[0]) && holds(rook, letters[1]));
    let rights = String::from_iter(rights.map(|home| home.0));
    format!(
        "{ranks} {} {} - 0 1",
        ["w", "b"][to_move.index()],
        if rights.is_empty() { "-" } else { &rights }
    )
}

fn squares_of(coordinates: &str) -> Option<(Square, Square)> {
    Square::from_name(coordinates.get(..2)?).zip(Square::from_name(coordinates.get(2..4)?))
}

/// Reads `e2e4` or `e7e8q`. Castling may be the king's step or the king taking its rook.
fn coordinate_move(position: &Position, text: &str) -> Option<Move> {
    let text = text.to_ascii_lowercase();
    let (from, to) = squares_of(&text)?;
    let promotion = match text.as_bytes()[4..] {
        [] => None,
        [letter] => Some(Role::from_letter(letter.into())?),
        _ => return None,
    };
    let plain = Move::new(from, to, MoveKind::Plain);
    if promotion.is_none() && position.is_legal(plain) {
        return Some(plain);
    }
    position.legal_moves().into_iter().find(|&mv| {
        let by_king_step = mv.kind() == MoveKind::Castle && Castling::of(mv).king_target() == to;
        mv.from() == from && mv.promotion() == promotion && (mv.to() == to || by_king_step)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn busy() -> Position {
        let fen = "r2k4/1P6/8/3pP3/1Q4Q1/8/1N3NQ1/R3K3 w Q d6";
        Position::parse_position(fen).unwrap()
    }

    #[test]
    fn san_says_no_more_than_it_must() {
        let position = busy();
        for (coordinates, san) in [
            ("e1c1", "O-O-O"),
            ("e5d6", "exd6"),
            ("b7a8q", "bxa8=Q+"),
            ("b2d3", "Nbd3"),
            ("g2g3", "Q2g3"),
            ("g4e4", "Qg4e4"),
            ("a1a8", "Rxa8+"),
        ] {
            assert_eq!(position.record_move_text(position.parse_move(coordinates).unwrap()), san);
        }
    }

    #[test]
    fn other_spellings_mean_the_same_move() {
        let position = busy();
        for (text, coordinates) in [
            ("e1a1", "e1c1"),
            ("0-0-0", "e1c1"),
            ("E5E6", "e5e6"),
            ("e6!?", "e5e6"),
            ("b8N", "b7b8n"),
            ("e5-e6", "e5e6"),
            ("E1–C1", "e1c1"),
            ("ooo", "e1c1"),
            ("f2-d3", "f2d3"),
            ("Nf2-d3", "f2d3"),
            ("NBD3", "b2d3"),
            ("nfd3", "f2d3"),
            ("♘fd3", "f2d3"),
            ("EXD6", "e5d6"),
            ("ed6", "e5d6"),
            ("b7xa8(Q)+", "b7a8q"),
            ("B8/R", "b7b8r"),
        ] {
            let mv = position.parse_move(text).unwrap();
            assert_eq!(position.move_text(mv), coordinates);
        }
    }

    #[test]
    fn an_ambiguous_move_is_refused_with_its_candidates() {
        assert_eq!(busy().parse_move("Nd3").unwrap_err().0, "'Nd3' could be Nbd3 or Nfd3");
        assert!(busy().parse_move("b7b8").unwrap_err().0.contains("b8=Q+ or b8=N"));
        assert!(busy().parse_move("d6").is_err());
    }

    #[test]
    fn the_letter_b_is_a_bishop_or_a_file_as_far_as_its_case_can_tell() {
        let meaning = |fen, text| {
            let position = Position::parse_position(fen).unwrap();
            position.parse_move(text).map_or_else(|why| why.0, |mv| position.record_move_text(mv))
        };
        let both = "k7/8/8/8/8/2n5/1P6/4B2K w";
        assert_eq!(meaning(both, "bxc3"), "bxc3");
        assert_eq!(meaning(both, "Bxc3"), "Bxc3");
        assert_eq!(meaning(both, "BXC3"), "'BXC3' could be bxc3 or Bxc3");
        assert_eq!(meaning(both, "bd2"), "Bd2");
        assert_eq!(meaning("k7/8/8/8/8/8/1P6/4B2K w", "bb4"), "Bb4");
        assert!(meaning(both, "b1c3").contains("not a legal move"));
        assert!(meaning("k7/8/8/8/8/2n5/1P6/7K w", "Bxc3").contains("not a legal move"));
        assert_eq!(meaning("k7/8/3B4/8/8/8/1P1B4/7K w", "B2b4"), "B2b4");
        assert_eq!(meaning("k7/8/3B4/8/8/8/1P1B4/7K w", "B2-B4"), "b4");
    }
}
