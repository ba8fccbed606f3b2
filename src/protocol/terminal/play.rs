//! Making and taking back moves, alone or against the engine.

use std::time::Duration;

use console::style;

use super::game::Game;
use super::paint::Easel;
use super::session::Session;
use super::words;
use crate::engine::{Board, Conclusion, GameKind, Settings};
use crate::game::{Side, Variant};
use crate::search::{ELO_RANGE, Limits};
use crate::support::text::quoted;

const THINKING_TIME: Duration = Duration::from_secs(1);
const PASS: &str = "pass";

fn must_pass(board: &dyn Board) -> bool {
    board.legal_moves(Variant::Standard) == [PASS]
}

impl Session<'_> {
    /// `play [SIDE] [ELO]`, in any order, or `play off`.
    pub fn play(&mut self, arguments: &str) -> Result<(), String> {
        let mut game = self.game();
        if arguments.eq_ignore_ascii_case("off") {
            self.person = None;
            self.say("You now move for both sides.");
            return Ok(());
        }
        let (names, (mut side, mut elo)) = (game.kind.side_names, (None, self.elo));
        let (weakest, strongest) = ELO_RANGE.into_inner();
        for word in arguments.split_whitespace() {
            let named =
                Side::BOTH.into_iter().find(|it| names[it.index()].eq_ignore_ascii_case(word));
            match (named, word.parse().ok().filter(|elo| ELO_RANGE.contains(elo))) {
                (Some(_), _) => side = named,
                (_, Some(number)) => elo = Some(number),
                _ => {
                    let ([first, second], word) = (names.map(str::to_lowercase), quoted(word));
                    return Err(format!(
                        "'play' takes '{first}' or '{second}' and a level from {weakest} to \
                         {strongest}, or 'off', not {word}"
                    ));
                }
            }
        }
        if game.board().outcome().is_some() {
            game = self.first_position(game.kind);
        }
        let side = side.unwrap_or(game.side_to_move());
        (self.person, self.elo) = (Some(side), elo);
        let level = match self.opponents_settings() {
            Settings { limits_strength: true, elo, .. } if elo < strongest => {
                format!("level {elo}")
            }
            _ => "full strength ('play 1000' is gentler)".into(),
        };
        let [own, other] = [side, !side].map(|side| names[side.index()]);
        self.say(format!("You play {own}. I play {other}, at {level}."));
        self.go_on_from(&game);
        Ok(())
    }

    /// `new [GAME]`. A game against the engine is followed by another.
    pub fn start_anew(&mut self, name: &str) -> Result<(), String> {
        let current = self.handler.engine.game();
        let kind =
            if name.is_empty() { current } else { GameKind::find(&self.handler.games, name)? };
        self.person =
            self.person.map(|side| if kind.name == current.name { side } else { Side::First });
        let game = self.first_position(kind);
        self.go_on_from(&game);
        Ok(())
    }

    fn first_position(&mut self, kind: GameKind) -> Game {
        self.handler.engine.forget();
        Game::on(&*(kind.new_board)(), kind)
    }

    /// Against the engine, it goes back to the person's last choice.
    pub fn undo(&mut self) -> Result<(), String> {
        let is_choice = |game: &Game| {
            self.person.is_none_or(|side| game.side_to_move() == side && !must_pass(&*game.board()))
        };
        let mut earlier =
            std::iter::successors(self.game().before_last_move(), Game::before_last_move);
        let game = earlier.find(is_choice).ok_or("there is no move to take back")?;
        self.set_game(&game);
        self.show();
        Ok(())
    }

    pub fn list_moves(&mut self) -> Result<(), String> {
        let moves = self.game().written_from(0);
        self.say(if moves.is_empty() { "No moves yet.".into() } else { words::paragraph(&moves) });
        Ok(())
    }

    /// Takes `game` as the current one, makes the moves that the person has no say in, and shows it.
    pub fn go_on_from(&mut self, game: &Game) {
        self.set_game(game);
        while let Some((mv, news)) = self.unasked_move()
            && let Ok(next) = self.game().after([mv])
        {
            self.set_game(&next);
            self.say(news);
        }
        self.show();
    }

    /// The engine's move or the person's forced pass, if one is due, and its announcement.
    fn unasked_move(&mut self) -> Option<(String, String)> {
        let (person, board) = (self.person?, self.handler.engine.board());
        if board.outcome().is_some() {
            return None;
        }
        if board.side_to_move() == person {
            return must_pass(board).then(|| (PASS.into(), "You have to pass.".into()));
        }
        let Conclusion::Move { best, .. } = self.choose_move() else { return None };
        if best == PASS {
            return Some((best, "I have to pass.".into()));
        }
        let written = self.game().written(std::slice::from_ref(&best)).concat();
        Some((best, format!("I play {}", style(written).bold())))
    }

    fn opponents_settings(&self) -> Settings {
        let mut settings = self.handler.engine.settings;
        settings.lines = 1;
        if let Some(elo) = self.elo {
            (settings.limits_strength, settings.elo) = (true, elo);
        }
        settings
    }

    fn choose_move(&mut self) -> Conclusion {
        let is_forced = self.handler.engine.board().legal_moves(Variant::Standard).len() == 1;
        let (depth, settings) = (is_forced.then_some(1), self.opponents_settings());
        let limits = Limits { depth, move_time: Some(THINKING_TIME), ..Limits::default() };
        self.run_job(
            |engine, control| engine.start_search_as(settings, limits.into(), control),
            false,
            |_, _| (),
        )
    }

    /// The board, and under it the last move and whose turn it is, or the result.
    pub fn show(&mut self) {
        let (game, player) = (self.game(), self.handler.engine.player());
        let (board, kind) = (player.board(), game.kind);
        let easel = Easel {
            has_colour: console::colors_enabled(),
            has_unicode: words::has_unicode(),
            white: kind.white(),
            viewer: self.person,
        };
        let before = game.before_last_move().and_then(|game| game.board().picture());
        let painted = board.picture().map(|picture| easel.paint(&picture, before.as_ref()));
        let mut news = Vec::new();
        news.extend(
            game.plies()
                .checked_sub(1)
                .map(|last| format!("After {}:", game.written_from(last).concat())),
        );
        if let Some(outcome) = board.outcome() {
            news.push(style(words::result(outcome, kind) + ".").bold().to_string());
            news.extend(self.person.map(|person| {
                let verdict = if outcome.winner == Some(person) { "You win! " } else { "" };
                format!("{verdict}'new' starts another game.")
            }));
        } else {
            let side = kind.side_names[board.side_to_move().index()];
            news.push(format!(
                "{side} to move{}.",
                if must_pass(board) { ", and has to 'pass'" } else { "" }
            ));
            news.extend(player.look_up().map(|value| format!("Tablebases: {value}.")));
        }
        let text =
            format!("\n{}\n\n{}", painted.unwrap_or_else(|| board.diagram()), news.join(" "));
        self.say(text);
    }
}
