//! Making and taking back moves, alone or against the engine.

use console::style;

use super::conversation::Conversation;
use crate::analysis::Runner;
use crate::engine::GameKind;
use crate::game::Side;
use crate::search::ELO_RANGE;
use crate::session::Due;
use crate::support::text::quoted;

impl Conversation<'_> {
    /// `play [SIDE] [ELO]`, in any order, or `play off`.
    pub fn play(&mut self, arguments: &str) -> Result<(), String> {
        let game = self.session.board().game();
        if arguments.eq_ignore_ascii_case("off") {
            self.session.person = None;
            self.say("You now move for both sides.");
            return Ok(());
        }
        let (names, (mut side, mut elo)) = (game.side_names, (None, self.session.elo));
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
        if self.session.board().outcome().is_some() {
            self.begin(game);
        }
        let side = side.unwrap_or(self.session.board().side_to_move());
        self.session.take_side(side);
        self.session.elo = elo;
        let level = match self.session.opponents_options(self.engine.options).level() {
            Some(elo) => format!("level {elo}"),
            None => "full strength ('play 1000' is gentler)".into(),
        };
        let [own, other] = [side, !side].map(|side| names[side.index()]);
        self.say(format!("You play {own}. I play {other}, at {level}."));
        self.go_on();
        Ok(())
    }

    /// `new [GAME]`. A game against the engine is followed by another.
    pub fn start_anew(&mut self, name: &str) -> Result<(), String> {
        let current = self.session.board().game();
        let game = if name.is_empty() { current } else { self.engine.games.find(name)? };
        self.session.person =
            self.session.person.map(|side| if game == current { side } else { Side::First });
        self.begin(game);
        self.go_on();
        Ok(())
    }

    fn begin(&mut self, game: GameKind) {
        self.engine.forget();
        self.session.begin(&self.engine.games.start(game));
    }

    pub fn undo(&mut self) -> Result<(), String> {
        self.session.undo().then(|| self.show()).ok_or("there is no move to take back".into())
    }

    /// Makes the moves that the person has no say in, and shows the board.
    pub fn go_on(&mut self) {
        while let Some((mv, news)) = self.unasked_move()
            && self.session.play(&[&mv]).is_ok()
        {
            self.say(news);
        }
        self.show();
    }

    /// The engine's move or the person's forced pass, if one is due, and its announcement.
    fn unasked_move(&mut self) -> Option<(String, String)> {
        let order = match self.session.due(self.engine.options)? {
            Due::Pass(pass) => return Some((pass, "You have to pass.".into())),
            Due::Search(order) => order,
        };
        let board = self.session.board().clone();
        let best = self.search(&board, order).best?;
        let news = match board.forced_pass() {
            Some(_) => "I have to pass.".into(),
            None => format!(
                "I play {}",
                style(board.written(std::slice::from_ref(&best)).concat()).bold()
            ),
        };
        Some((best, news))
    }
}
