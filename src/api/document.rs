//! Records.

use std::fmt;

use super::{Board, Error};
use crate::records::{self, Cursor, ROOT, ReadError};

/// A game as people keep it: tags, and a tree of moves with comments. It prints in the format that
/// its game's players use, with all that it was read with.
///
/// ```
/// use plyward::{Board, Document};
///
/// let text = "[White \"Anderssen\"]\n\n1. e4 e5 2. f4! {The King's Gambit} (2. Nf3) exf4 *";
/// let mut game = Document::read(text, &Board::new("chess")?).next().unwrap()?;
/// assert_eq!((game.tag("White"), game.tags().count()), (Some("Anderssen"), 1));
/// assert!(game.repairs().is_empty());
///
/// let gambit = game.main_line()[3];
/// assert_eq!((game.comments(gambit), game.glyphs(gambit)), (&["The King's Gambit".into()][..], &[1][..]));
/// let declined = game.play(gambit, "Bc5")?;
/// game.add_glyph(declined, 5);
/// game.set_tag("Black", "Kieseritzky")?;
/// assert!(game.to_string().contains("(2. Nf3) 2... exf4 (2... Bc5 $5)"));
/// # Ok::<(), plyward::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Document {
    inner: records::Document,
    /// Where the last move was added, since the next one usually follows it.
    cursor: Cursor,
    repairs: Vec<String>,
}

/// A position of one [`Document`], and the move that led to it. Another document's methods may panic
/// at it.
///
/// ```
/// use plyward::{Board, Document};
///
/// let mut board = Board::new("othello")?;
/// board.play("f5 d6")?;
/// let game = Document::new(&board);
/// let first = game.children(game.root())[0];
/// assert_eq!((game.move_to(first), game.move_to(game.root())), (Some("f5"), None));
/// assert_eq!(game.parent(game.last()), Some(first));
/// assert_eq!(game.board(first).legal_moves(), ["f4", "d6", "f6"]);
/// # Ok::<(), plyward::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node(usize);

impl Document {
    /// The game of `board` as its main line, with a `Result` tag if it is over.
    ///
    /// ```
    /// let mut board = plyward::Board::new("chess")?;
    /// board.play("f3 e5 g4 Qh4#")?;
    /// let mut game = plyward::Document::new(&board);
    /// assert!(game.to_string().contains("2. g4 Qh4# 0-1"));
    /// assert!(game.set_tag("Result", "a rout").is_err());
    /// # Ok::<(), plyward::Error>(())
    /// ```
    pub fn new(board: &Board) -> Self {
        let mut document = records::Document::new(&board.0);
        if let Some(outcome) = board.outcome() {
            document.set_tag("Result", records::result_tag(outcome.winner));
        }
        Self::wrap(document, Vec::new())
    }

    fn wrap(inner: records::Document, repairs: Vec<String>) -> Self {
        Self { cursor: Cursor::new(&inner), inner, repairs }
    }

    /// The games or positions of a file, in any format that `plyward analyse` reads. They have to be
    /// of the game of `board`, and take its settings unless they name others.
    pub fn read<'a>(
        text: &'a str,
        board: &Board,
    ) -> impl Iterator<Item = Result<Self, Error>> + use<'a> {
        records::read(text, &board.0).map(|loaded| match loaded {
            Ok(loaded) => Ok(Self::wrap(loaded.document, loaded.repairs)),
            Err(ReadError { line, problem }) => Err(Error::Record { line, problem }),
        })
    }

    /// What had to be mended when it was read, such as a castling right without its rook.
    pub fn repairs(&self) -> &[String] {
        &self.repairs
    }

    /// The names and values of its tags, as PGN calls them. The rules and the first position are not
    /// among them: those belong to the board at the root.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.inner.tags.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The value of a tag, whose name may be in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.inner.tag(name)
    }

    /// Adds or changes a tag. Its name is a word of letters, digits and `_`.
    pub fn set_tag(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let refusal = if !records::is_tag_name(name) {
            "is no word of letters, digits and '_'"
        } else if records::describes_start(name, self.inner.start()) {
            "follows from the first position"
        } else if name.eq_ignore_ascii_case("Result")
            && value != "*"
            && records::winner_in(value).is_none()
        {
            "takes 1-0, 0-1, 1/2-1/2 or *"
        } else {
            self.inner.set_tag(name, value);
            return Ok(());
        };
        Err(Error::Tag { name: name.into(), problem: refusal.into() })
    }

    /// The first position.
    pub fn root(&self) -> Node {
        Node(ROOT)
    }

    /// The end of the main line.
    pub fn last(&self) -> Node {
        Node(self.inner.last())
    }

    /// From the root to the last position.
    pub fn main_line(&self) -> Vec<Node> {
        self.inner.main_line().map(Node).collect()
    }

    /// The first goes on with the line, and the others begin variations.
    pub fn children(&self, node: Node) -> Vec<Node> {
        self.inner[node.0].children.iter().copied().map(Node).collect()
    }

    /// `None` at the root.
    pub fn parent(&self, node: Node) -> Option<Node> {
        (node.0 != ROOT).then(|| Node(self.inner[node.0].parent))
    }

    /// The move that led there, as UCI writes it. `None` at the root.
    pub fn move_to(&self, node: Node) -> Option<&str> {
        (node.0 != ROOT).then(|| self.inner[node.0].mv.as_str())
    }

    /// The game up to there.
    pub fn board(&self, node: Node) -> Board {
        Board(self.inner.board_at(node.0))
    }

    /// The node that a move leads to from `node`. A move that the document lacks is added, after any
    /// others.
    pub fn play(&mut self, node: Node, mv: &str) -> Result<Node, Error> {
        self.cursor.go_to(&self.inner, node.0);
        self.cursor.play(&mut self.inner, mv)?;
        Ok(Node(self.cursor.node()))
    }

    /// Those after its move, or at the root those before the game.
    pub fn comments(&self, node: Node) -> &[String] {
        &self.inner[node.0].comments
    }

    /// Adds one after any others. Where a format cannot hold a bracket in a comment, as PGN cannot
    /// hold `}`, a round one is printed.
    pub fn add_comment(&mut self, node: Node, text: &str) {
        self.inner[node.0].comments.push(text.into());
    }

    /// PGN's numeric annotation glyphs for its move: 1 is `!`, 2 is `?`, 4 is `??`.
    pub fn glyphs(&self, node: Node) -> &[u8] {
        &self.inner[node.0].glyphs
    }

    /// Adds one after any others.
    pub fn add_glyph(&mut self, node: Node, glyph: u8) {
        self.inner[node.0].glyphs.push(glyph);
    }
}

impl fmt::Display for Document {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.inner.text())
    }
}
