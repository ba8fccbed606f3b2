//! A game as people keep it: its tags, and a tree of moves with their comments.

use std::fmt;
use std::time::Duration;

use crate::engine::{Board, Spelling};
use crate::game::{NotationError, Score};

pub type NodeId = usize;
/// The first position.
pub const ROOT: NodeId = 0;
/// The glyph of a move that alone will do. Those below it are the other judgements of a move.
pub const ONLY_MOVE: u8 = 7;

#[derive(Clone, Debug)]
pub struct Document {
    /// By their names in PGN. The rules and the first position are no tags: `start` has them.
    pub tags: Vec<(String, String)>,
    /// How the file that it came from named its rules, such as `Standard` or `fischerandom`.
    pub(super) rules_name: Option<String>,
    start: Board,
    nodes: Vec<Node>,
}

/// A position, and the move that led to it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Node {
    /// As the protocols spell it; empty at the root.
    pub mv: String,
    pub parent: NodeId,
    pub ply: usize,
    /// The first goes on with this line, and the others begin variations.
    pub children: Vec<NodeId>,
    /// Those that stand before the first move of a variation.
    pub introduction: Vec<String>,
    pub comments: Vec<String>,
    /// PGN's numeric annotation glyphs: 1 is `!`, 2 is `?`.
    pub glyphs: Vec<u8>,
    pub note: Option<MoveNote>,
    /// The properties of SGF that mean nothing to us, as its file had them.
    pub markup: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Move(NodeId),
    /// With its first move.
    BeginVariation(NodeId),
    EndVariation,
}

/// What an engine said of its move, and how long it took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MoveNote {
    pub score: Option<Score>,
    pub depth: u32,
    pub time: Duration,
}

impl fmt::Display for MoveNote {
    /// `+0.35/12 0.081s`, the form that other runners write and their tools read.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(score) = self.score {
            write!(out, "{score}/{} ", self.depth)?;
        }
        write!(out, "{:.3}s", self.time.as_secs_f64())
    }
}

impl Document {
    /// The game of `board`, as its main line.
    pub fn new(board: &Board) -> Self {
        let mut start = board.clone();
        start.truncate(0);
        let (tags, nodes) = (Vec::new(), vec![Node::default()]);
        let mut document = Self { tags, rules_name: None, start, nodes };
        for (parent, mv) in board.moves_from(0, Spelling::Protocol).into_iter().enumerate() {
            document.add(parent, mv);
        }
        document
    }

    pub fn start(&self) -> &Board {
        &self.start
    }

    /// Its name may be in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1.as_str())
    }

    /// Another `Result` ends the `RE` that it was read from, which GGF and SGF would write in its place.
    pub fn set_tag(&mut self, name: &str, value: impl Into<String>) {
        let value = value.into();
        if name.eq_ignore_ascii_case("Result") && self.tag(name).is_some_and(|old| old != value) {
            self.tags.retain(|(name, _)| !name.eq_ignore_ascii_case("RE"));
        }
        match self.tags.iter_mut().find(|tag| tag.0.eq_ignore_ascii_case(name)) {
            Some(tag) => tag.1 = value,
            None => self.tags.push((name.into(), value)),
        }
    }

    /// Drops the tags that say how the game ended, once its main line is another.
    pub fn forget_ending(&mut self) {
        let is_stale =
            |name: &str| super::ENDING_TAGS.iter().any(|it| it.eq_ignore_ascii_case(name));
        self.tags.retain(|(name, _)| !is_stale(name));
    }

    /// From the root to the last position.
    pub fn main_line(&self) -> impl Iterator<Item = NodeId> {
        self.line_from(ROOT)
    }

    /// From `node` to the end of its line.
    pub fn line_from(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self[node].children.first().copied())
    }

    /// Whether a node can be reached from the root, for a number that came from outside.
    pub fn contains(&self, node: NodeId) -> bool {
        let way_up = std::iter::successors(Some(node), |&it| Some(self[it].parent));
        node < self.nodes.len()
            && way_up
                .take_while(|&it| it != ROOT)
                .all(|it| self[self[it].parent].children.contains(&it))
    }

    pub fn last(&self) -> NodeId {
        self.main_line().last().unwrap_or(ROOT)
    }

    /// Every move in the order of PGN: a move, the variations that stand for it, and what follows it.
    pub fn walk(&self) -> impl Iterator<Item = Step> {
        // Variations may nest too deeply for recursion. `Err` is a position to go on from.
        let mut stack = vec![Err(ROOT)];
        std::iter::from_fn(move || {
            loop {
                let node = match stack.pop()? {
                    Ok(step) => return Some(step),
                    Err(node) => node,
                };
                let Some((&main, others)) = self[node].children.split_first() else { continue };
                stack.push(Err(main));
                for &other in others.iter().rev() {
                    stack.extend([
                        Ok(Step::EndVariation),
                        Err(other),
                        Ok(Step::BeginVariation(other)),
                    ]);
                }
                return Some(Step::Move(main));
            }
        })
    }

    /// The game up to `node`.
    pub fn board_at(&self, node: NodeId) -> Board {
        let mut cursor = Cursor::new(self);
        cursor.go_to(self, node);
        cursor.board
    }

    /// Takes a move out of the game, with all that follows it.
    pub fn remove(&mut self, node: NodeId) {
        let parent = self[node].parent;
        self[parent].children.retain(|&child| child != node);
    }

    /// Makes the line through `node` the main one.
    pub fn promote(&mut self, mut node: NodeId) {
        while node != ROOT {
            let parent = self[node].parent;
            self[parent].children.sort_by_key(|&child| child != node);
            node = parent;
        }
    }

    /// The same document under the settings of `board`, unless its start or a move changes by that.
    pub fn with_settings_of(&self, board: &Board) -> Option<Self> {
        let document = Self { start: Self::new(board).start, ..self.clone() };
        let identity = |it: &Self| (it.start.game(), it.start.position_text());
        if identity(&document) != identity(self) {
            return None;
        }
        let (mut cursor, mut unchecked) = (Cursor::new(&document), vec![ROOT]);
        while let Some(node) = unchecked.pop() {
            cursor.try_to_go_to(&document, node).ok()?;
            unchecked.extend(&document[node].children);
        }
        Some(document)
    }

    fn add(&mut self, parent: NodeId, mv: String) -> NodeId {
        let node = self.nodes.len();
        self.nodes.push(Node { mv, parent, ply: self[parent].ply + 1, ..Node::default() });
        self[parent].children.push(node);
        node
    }
}

impl std::ops::Index<NodeId> for Document {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node]
    }
}

impl std::ops::IndexMut<NodeId> for Document {
    fn index_mut(&mut self, node: NodeId) -> &mut Node {
        &mut self.nodes[node]
    }
}

/// A place in a document, with the game that leads to it.
#[derive(Clone, Debug)]
pub struct Cursor {
    path: Vec<NodeId>,
    board: Board,
}

impl Cursor {
    /// At the root.
    pub fn new(document: &Document) -> Self {
        Self { path: vec![ROOT], board: document.start.clone() }
    }

    /// At the end of the main line.
    pub fn at_end(document: &Document) -> Self {
        let mut cursor = Self::new(document);
        cursor.go_to(document, document.last());
        cursor
    }

    pub fn node(&self) -> NodeId {
        self.path[self.path.len() - 1]
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The nodes from the root to the place.
    pub fn path(&self) -> &[NodeId] {
        &self.path
    }

    /// Takes back and plays only the moves in which the two lines differ.
    pub fn go_to(&mut self, document: &Document, node: NodeId) {
        self.try_to_go_to(document, node).expect("a game reads its own moves");
    }

    fn try_to_go_to(&mut self, document: &Document, mut node: NodeId) -> Result<(), NotationError> {
        let mut ahead = Vec::new();
        while self.path.get(document[node].ply) != Some(&node) {
            ahead.push(node);
            node = document[node].parent;
        }
        self.path.truncate(document[node].ply + 1);
        self.board.truncate(document[node].ply);
        for node in ahead.into_iter().rev() {
            self.board.play_word(&document[node].mv)?;
            self.path.push(node);
        }
        Ok(())
    }

    /// Plays one word of a move list. A move that the document lacks is added after the others.
    pub fn play(&mut self, document: &mut Document, word: &str) -> Result<(), NotationError> {
        self.advance(document, word, true)
    }

    /// As [`Self::play`], but each move is added, as a variation may begin with the move that was played.
    pub fn add(&mut self, document: &mut Document, word: &str) -> Result<(), NotationError> {
        self.advance(document, word, false)
    }

    /// Of the moves that an ambiguous word may mean, the one after which the most of the `later` words
    /// can be played, if that is only one.
    pub(super) fn likeliest_meaning(&mut self, word: &str, later: &[&str]) -> Option<String> {
        let (plies, mut rated) = (self.board.plies(), Vec::new());
        for meaning in self.board.meanings(word) {
            let line = [meaning.as_str()].into_iter().chain(later.iter().copied());
            let playable = line.take_while(|word| self.board.play_word(word).is_ok()).count();
            self.board.truncate(plies);
            rated.push((playable, meaning));
        }
        rated.sort();
        let ((most, meaning), (next, _)) = rated.pop().zip(rated.pop())?;
        (most > next).then_some(meaning)
    }

    fn advance(
        &mut self,
        document: &mut Document,
        word: &str,
        follows: bool,
    ) -> Result<(), NotationError> {
        let plies = self.board.plies();
        self.board.play_word(word)?;
        for mv in self.board.moves_from(plies, Spelling::Protocol) {
            let mut known = document[self.node()].children.iter().copied().take_while(|_| follows);
            let known = known.find(|&child| document[child].mv == mv);
            self.path.push(known.unwrap_or_else(|| document.add(self.node(), mv)));
        }
        Ok(())
    }
}
