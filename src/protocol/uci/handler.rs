//! What each command does, once its turn has come.

use std::sync::Arc;

use super::command::{Change, Fault, Query, Question};
use super::go::Go;
use super::reply::{Style, write_fault};
use super::{Dialect, options};
use crate::engine::{Board, Engine, GameKind, Order};
use crate::game::{Side, bare_move};
use crate::protocol::output::Output;
use crate::search::{Control, Limits};

pub struct Handler {
    pub engine: Engine,
    pub style: Style,
    pub output: Output,
    pub games: Vec<GameKind>,
    pub is_dialect_fixed: bool,
    /// False from a refused `position` to the next good one, so that no other is searched.
    pub has_position: bool,
    tablebase_folders: String,
    /// What the latest change had to repair or leave out.
    pub warnings: Vec<String>,
}

impl Handler {
    pub fn new(
        engine: Engine,
        games: Vec<GameKind>,
        dialect: Option<Dialect>,
        output: Output,
    ) -> Self {
        let style = Style { dialect: dialect.unwrap_or(Dialect::Uci), shows_win_draw_loss: false };
        Self {
            engine,
            style,
            output,
            games,
            is_dialect_fixed: dialect.is_some(),
            has_position: true,
            tablebase_folders: String::new(),
            warnings: Vec::new(),
        }
    }

    pub fn report(&mut self, faults: &[Fault]) {
        faults.iter().for_each(|fault| write_fault(&mut self.output, fault));
    }

    fn error(&mut self, message: String) {
        self.report(&[Fault::Error(message)]);
    }

    pub fn change(&mut self, change: Change) {
        let faults = self.apply(change);
        self.report(&faults);
    }

    /// Makes a change, and returns what there is to say about it.
    pub fn apply(&mut self, change: Change) -> Vec<Fault> {
        let mut done = Ok(());
        match change {
            Change::NewGame => self.engine.forget(),
            Change::RefusedPosition => self.has_position = false,
            Change::SetOption { name, value } => done = options::set(self, &name, &value),
            Change::Position { text, moves } => done = self.set_position(text.as_deref(), &moves),
        }
        self.warnings.drain(..).map(Fault::Warning).chain(done.err().map(Fault::Error)).collect()
    }

    pub fn use_tablebases(&mut self, folders: &str) {
        if std::mem::replace(&mut self.tablebase_folders, folders.into()) != folders {
            for &game in self.games.iter().filter(|game| game.has_tablebases) {
                self.warnings.extend(self.engine.use_tablebases(game, folders));
            }
        }
    }

    fn set_position(&mut self, text: Option<&str>, moves: &str) -> Result<(), String> {
        self.has_position = false;
        let repairs = self.engine.board_mut().set_up(text);
        self.warnings.extend(repairs.map_err(|why| format!("position refused: {why}"))?);
        let moves = moves.split_whitespace().filter(|word| bare_move(word).is_some());
        for (number, word) in (1..).zip(moves) {
            let played = self.engine.board_mut().play_word(word);
            played
                .map_err(|why| format!("position refused at move {number} of the list: {why}"))?;
        }
        self.has_position = true;
        Ok(())
    }

    /// Clients resend options at any time, so the game in play keeps its position.
    pub fn select_game(&mut self, name: &str) -> Result<(), String> {
        let game = GameKind::find(&self.games, name)?;
        if game.name == self.engine.game().name {
            return Ok(());
        }
        self.engine.select_game(game);
        self.set_position(None, "")
    }

    pub fn answer(&mut self, question: Question) {
        let variant = self.engine.settings.variant;
        let answer = match question {
            Question::Handshake(dialect) => return self.greet(dialect),
            Question::Help => include_str!("help.txt").into(),
            // A runner waits for a response, whatever went wrong before.
            Question::Query(query) => {
                format!("response {}", self.board().map_or("none", |board| respond(board, query)))
            }
            _ if self.board().is_none() => return,
            Question::Diagram => {
                let board = self.engine.board();
                let known = self.engine.player().look_up().map(|it| format!("\nTablebases: {it}"));
                let known = known.unwrap_or_default();
                format!("{}\nFen: {}{known}", board.diagram(), board.position_text())
            }
            Question::LegalMoves => {
                [vec!["legal".into()], self.engine.board().legal_moves(variant)].concat().join(" ")
            }
            Question::Evaluation => format!("eval {}", self.engine.player().evaluate().0),
        };
        answer.lines().for_each(|line| self.output.line(line));
    }

    fn greet(&mut self, dialect: Dialect) {
        if self.is_dialect_fixed && dialect != self.style.dialect {
            let (asked, fixed) = (dialect.name(), self.style.dialect.name());
            return self
                .error(format!("'{asked}' is refused: --protocol fixed the dialect as '{fixed}'"));
        }
        self.style.dialect = dialect;
        self.output.line(concat!("id name Plyward ", env!("CARGO_PKG_VERSION")));
        self.output.line("id author The Plyward authors");
        for line in options::declarations(&self.games, self.engine.game()) {
            self.output.line(line);
        }
        self.output.line(format_args!("{}ok", dialect.name()));
    }

    /// The position, or else an error that says why there is none.
    fn board(&mut self) -> Option<&dyn Board> {
        if !self.has_position {
            self.error("there is no position, since the last 'position' was refused".into());
        }
        self.has_position.then(|| self.engine.board())
    }

    pub fn limits(&self, go: &Go) -> Limits {
        go.limits(self.engine.board().side_to_move(), self.engine.game().white())
    }

    /// Returns whether there was a position to search.
    pub fn start_search(&mut self, go: Go, control: Arc<Control>) -> bool {
        if self.board().is_none() {
            return false;
        }
        // The null move stands for an empty list.
        for text in go.search_moves.iter().flatten().filter(|&text| text != "0000") {
            if let Err(why) = self.engine.player().check_move(text) {
                self.error(format!("left out of 'searchmoves': {why}"));
            }
        }
        self.engine
            .start_search(Order { limits: self.limits(&go), only_moves: go.search_moves }, control);
        true
    }

    /// Returns whether there was a position to count from.
    pub fn start_perft(&mut self, depth: u32, control: Arc<Control>) -> bool {
        let has_position = self.board().is_some();
        if has_position {
            self.engine.start_perft(depth, control);
        }
        has_position
    }
}

pub fn respond(board: &dyn Board, query: Query) -> &'static str {
    let truth = |holds| if holds { "true" } else { "false" };
    match query {
        Query::FirstPlayersTurn => truth(board.side_to_move() == Side::First),
        Query::GameOver => truth(board.outcome().is_some()),
        Query::Result => match board.outcome().map(|outcome| outcome.winner) {
            None => "none",
            Some(None) => "draw",
            Some(Some(Side::First)) => "p1win",
            Some(Some(Side::Second)) => "p2win",
        },
    }
}
