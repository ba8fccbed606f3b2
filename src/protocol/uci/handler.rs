//! What each command does, once its turn has come.

use std::sync::Arc;

use super::Dialect;
use super::command::{Change, Fault, Question};
use super::go::Go;
use super::reply::{Style, declaration, write_fault};
use crate::engine::{Board, Engine, Order, Spelling};
use crate::game::bare_move;
use crate::protocol::output::Output;
use crate::search::{Control, Limits};

pub struct Handler<'a> {
    pub engine: &'a mut Engine,
    pub board: &'a mut Board,
    pub output: &'a mut Output,
    pub dialect: Dialect,
    pub is_dialect_fixed: bool,
    /// False from a refused `position` to the next good one, so that no other is searched.
    pub has_position: bool,
}

impl Handler<'_> {
    pub fn style(&self) -> Style {
        Style {
            dialect: self.dialect,
            shows_win_draw_loss: self.engine.options.shows_win_draw_loss,
        }
    }

    fn error(&mut self, message: String) {
        write_fault(self.output, &Fault::Error(message));
    }

    pub fn change(&mut self, change: Change) {
        let (game, mut warnings, mut done) = (self.board.game(), Vec::new(), Ok(()));
        match change {
            Change::NewGame => self.engine.forget(),
            Change::RefusedPosition => self.has_position = false,
            Change::SetOption { name, value } => {
                done = self.engine.set_option((&name, &value), self.board, &mut warnings);
                self.has_position |= self.board.game() != game;
            }
            Change::Position { text, moves } => {
                let board =
                    self.engine.games.start(game).at(text.as_deref(), &moves, &mut warnings);
                done = board.map(|board| *self.board = board);
                self.has_position = done.is_ok();
            }
        }
        Fault::list(warnings, done).for_each(|fault| write_fault(self.output, &fault));
    }

    pub fn answer(&mut self, question: Question) {
        let answer = match question {
            Question::Handshake(dialect) => return self.greet(dialect),
            Question::Help => include_str!("help.txt").into(),
            // A runner waits for a response, whatever went wrong before.
            Question::Query(_) if !self.check_position() => "response none".into(),
            Question::Query(query) => format!("response {}", query.response(self.board)),
            _ if !self.check_position() => return,
            Question::Diagram => {
                let known = self.engine.of(self.board.game()).look_up(self.board);
                let known = known.map(|it| format!("\nTablebases: {it}")).unwrap_or_default();
                format!("{}\nFen: {}{known}", self.board.diagram(), self.board.position_text())
            }
            Question::LegalMoves => {
                [vec!["legal".into()], self.board.legal_moves(Spelling::Protocol)]
                    .concat()
                    .join(" ")
            }
            Question::Evaluation => {
                format!("eval {}", self.engine.of(self.board.game()).evaluate(self.board).0)
            }
        };
        answer.lines().for_each(|line| self.output.line(line));
    }

    fn greet(&mut self, dialect: Dialect) {
        if self.is_dialect_fixed && dialect != self.dialect {
            let (asked, fixed) = (dialect.name(), self.dialect.name());
            return self
                .error(format!("'{asked}' is refused: --protocol fixed the dialect as '{fixed}'"));
        }
        self.dialect = dialect;
        let identity = self.engine.identity;
        self.output.line(format_args!("id name {} {}", identity.name, identity.version));
        self.output.line(format_args!("id author {}", identity.author));
        for option in self.engine.games.options(self.board.game()) {
            self.output.line(declaration(&option));
        }
        self.output.line(format_args!("{}ok", dialect.name()));
    }

    /// Whether there is a position. If not, an error says why.
    fn check_position(&mut self) -> bool {
        if !self.has_position {
            self.error("there is no position, since the last 'position' was refused".into());
        }
        self.has_position
    }

    pub fn limits(&self, go: &Go) -> Limits {
        go.limits(self.board.side_to_move(), self.board.game().white)
    }

    /// Returns whether there was a position to search.
    pub fn start_search(&mut self, go: Go, control: Arc<Control>) -> bool {
        if !self.check_position() {
            return false;
        }
        // UCI's null move stands for an empty list.
        let named = go.search_moves.iter().flatten().filter(|&text| text != "0000");
        for why in named.filter_map(|text| self.board.read_move(bare_move(text)?).err()) {
            write_fault(self.output, &Fault::Error(format!("left out of 'searchmoves': {why}")));
        }
        let (limits, options) = (self.limits(&go), self.engine.options);
        self.engine.start_search(
            self.board,
            Order { limits, options, only_moves: go.search_moves },
            control,
        );
        true
    }

    /// Returns whether there was a position to count from.
    pub fn start_perft(&mut self, depth: u32, control: Arc<Control>) -> bool {
        if self.check_position() {
            self.engine.start_perft(self.board, depth, control);
        }
        self.has_position
    }
}
