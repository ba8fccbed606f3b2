//! Making and taking back moves, alone or against the engine.

use console::style;

use super::conversation::Conversation;
use crate::analysis::Runner;
use crate::engine::GameKind;
use crate::game::Side;
use crate::search::ELO_RANGE;
use crate::session::{Due, Start};
use crate::support::text::quoted;

impl Conversation<'_> {
    /// `play [SIDE] [ELO] [CLOCK]`, in any order, or `play off`.
    pub fn play(&mut self, arguments: &str) -> Result<(), String> {
        let game = self.session.board().game();
        if arguments.eq_ignore_ascii_case("off") {
            self.session.leave_side();
            self.say("You now move for both sides.");
            return Ok(());
        }
        let names = game.side_names;
        let (mut side, mut elo, mut control) = (None, self.session.elo, self.session.time_control);
        for word in arguments.split_whitespace() {
            let named =
                Side::BOTH.into_iter().find(|it| names[it.index()].eq_ignore_ascii_case(word));
            match (word.to_lowercase().as_str(), word.parse()) {
                _ if named.is_some() => side = named,
                ("random", _) => side = Some(Side::BOTH[usize::from(fastrand::bool())]),
                ("untimed", _) => control = None,
                (_, Ok(number)) if ELO_RANGE.contains(&number) => elo = Some(number),
                _ if word.contains('+') => control = Some(word.parse()?),
                _ => {
                    let ([first, second], word) = (names.map(str::to_lowercase), quoted(word));
                    let (weakest, strongest) = ELO_RANGE.into_inner();
                    return Err(format!(
                        "'play' takes '{first}' or '{second}' or 'random', a level from {weakest} to \
                         {strongest}, a clock such as 5+3 or 'untimed', or else 'off', not {word}"
                    ));
                }
            }
        }
        if self.session.ending().is_some() {
            self.begin(game, Start::Usual)?;
        }
        let side = side.unwrap_or(self.session.board().side_to_move());
        (self.session.elo, self.session.time_control) = (elo, control);
        self.session.take_side(side);
        let level = match self.session.opponents_options(self.engine.options).level() {
            Some(elo) => format!("level {elo}"),
            None => "full strength ('play 1000' is gentler)".into(),
        };
        let [own, other] = [side, !side].map(|side| names[side.index()]);
        self.say(format!("You play {own}. I play {other}, at {level}."));
        self.go_on();
        Ok(())
    }

    /// `new [GAME] [random]` and `new chess960`. A game against the engine is followed by another.
    pub fn start_anew(&mut self, arguments: &str) -> Result<(), String> {
        let (current, games) = (self.session.board().game(), &self.engine.games);
        let (mut game, mut start) = (current, Start::Usual);
        for word in arguments.split_whitespace() {
            let has_variant = |game: &GameKind| {
                let name = game
                    .variant
                    .filter(|_| game.variant_start.is_some())
                    .map(|(_, names)| names[0]);
                name.is_some_and(|it| {
                    it.eq_ignore_ascii_case(word)
                        || it.trim_start_matches(char::is_alphabetic) == word
                })
            };
            match games.iter().find(has_variant) {
                Some(found) => (game, start) = (found, Start::Variant),
                None if word.eq_ignore_ascii_case("random") => start = Start::RandomOpening,
                None => game = games.find(word)?,
            }
        }
        self.session.person =
            self.session.person.map(|side| if game == current { side } else { Side::First });
        self.begin(game, start)?;
        self.go_on();
        Ok(())
    }

    fn begin(&mut self, game: GameKind, start: Start) -> Result<(), String> {
        self.engine.forget();
        start.board(self.engine.games.start(game)).map(|board| self.session.begin(&board))
    }

    pub fn undo(&mut self) -> Result<(), String> {
        self.session.undo().then(|| self.show()).ok_or("there is no move to take back".into())
    }

    pub fn resign(&mut self) -> Result<(), String> {
        self.session.resign().map(|()| self.show())
    }

    pub fn offer_draw(&mut self) -> Result<(), String> {
        match self.session.offer_draw()? {
            true => self.show(),
            false => self.say("I would like to play on."),
        }
        Ok(())
    }

    /// Makes the moves that the person has no say in, and shows the board.
    pub fn go_on(&mut self) {
        while let Some(news) = self.make_unasked_move() {
            self.say(news);
        }
        self.show();
    }

    /// The engine's move or the person's forced pass, if one is due. Returns its announcement.
    fn make_unasked_move(&mut self) -> Option<String> {
        let order = match self.session.due(self.engine.options)? {
            Due::Pass(pass) => {
                return self.session.play(&[&pass]).ok().map(|()| "You have to pass.".into());
            }
            Due::Search(order) => order,
        };
        let board = self.session.board().clone();
        let found = self.search(&board, order);
        let best = found.best?;
        self.session.play_reply(&best, found.score).ok()?;
        Some(match board.forced_pass() {
            Some(_) => "I have to pass.".into(),
            None => format!("I play {}", style(board.line_text(&[best])).bold()),
        })
    }
}
