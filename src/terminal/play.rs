//! Making and taking back moves, alone or against the engine.

use console::style;

use super::conversation::Conversation;
use super::paint::Easel;
use super::words;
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
        (self.session.person, self.session.elo) = (Some(side), elo);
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

    pub fn list_moves(&mut self) -> Result<(), String> {
        let moves = self.session.board().written_from(0);
        self.say(if moves.is_empty() { "No moves yet.".into() } else { words::paragraph(&moves) });
        Ok(())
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

    /// The board, and under it the last move and whose turn it is, or the result.
    pub fn show(&mut self) {
        let (board, person) = (self.session.board(), self.session.person);
        let (game, last) = (board.game(), board.plies().checked_sub(1));
        let easel = Easel {
            has_colour: console::colors_enabled(),
            has_unicode: words::has_unicode(),
            white: game.white,
            viewer: person,
        };
        let before = last.and_then(|last| board.picture(last));
        let painted = board.picture(board.plies()).map(|now| easel.paint(&now, before.as_ref()));
        let mut news = Vec::from_iter(
            last.map(|last| format!("After {}:", board.written_from(last).concat())),
        );
        if let Some(outcome) = board.outcome() {
            news.push(style(words::result(outcome, game) + ".").bold().to_string());
            news.extend(person.map(|person| {
                let verdict = if outcome.winner == Some(person) { "You win! " } else { "" };
                format!("{verdict}'new' starts another game.")
            }));
        } else {
            let duty = board.forced_pass().map(|pass| format!(", and has to '{pass}'"));
            news.push(format!("{} to move{}.", board.name_of_mover(), duty.unwrap_or_default()));
            // It would spoil a game against the engine.
            let known = self.engine.of(game).look_up(board).filter(|_| person.is_none());
            news.extend(known.map(|it| format!("Tablebases: {it}.")));
        }
        let text =
            format!("\n{}\n\n{}", painted.unwrap_or_else(|| board.diagram()), news.join(" "));
        self.say(text);
    }
}
