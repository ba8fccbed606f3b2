//! What `--game` and `--option` mean to a subcommand. An option is used, or else refused.

use std::str::FromStr;

use super::progress::note;
use crate::engine::{Board, Engine, GameKind, Games, Identity};
use crate::records::Stream;

pub struct Setup {
    pub identity: Identity,
    pub games: Games,
    /// The game's start, under the settings that have been taken.
    pub start: Board,
    /// Whether the user chose the game.
    pub is_game_named: bool,
    /// Names and values that nothing has taken yet.
    untaken: Vec<(String, String)>,
    for_engine: Vec<(String, String)>,
}

impl Setup {
    pub fn new(
        identity: Identity,
        games: Games,
        default: GameKind,
        named: Option<GameKind>,
        options: Vec<(String, String)>,
    ) -> Self {
        let (start, is_game_named) = (named.unwrap_or(default).start(), named.is_some());
        Self { identity, games, start, is_game_named, untaken: options, for_engine: Vec::new() }
    }

    pub fn game(&self) -> GameKind {
        self.start.game()
    }

    /// Takes the game that a file shows, unless the user has chosen one.
    pub fn tell_game_from(&mut self, file: &Stream) {
        let games = Vec::from_iter(self.games.likeliest(self.game()).iter().map(Board::game));
        if let Some(game) = file.game(&games).filter(|_| !self.is_game_named) {
            self.start = self.games.start(game);
        }
    }

    /// Takes the first game that `fits`, unless the user has chosen one.
    pub fn tell_game_by(&mut self, fits: impl Fn(&GameKind) -> bool) {
        if let Some(game) = self.games.iter().filter(|_| !self.is_game_named).find(fits) {
            self.start = self.games.start(game);
        }
    }

    /// The last value that is given for an option.
    fn take(&mut self, name: &str) -> Result<Option<String>, String> {
        let given =
            self.untaken.extract_if(.., |option| option.0.eq_ignore_ascii_case(name)).last();
        given.map(|(_, value)| Ok(self.games.read_option(self.game(), name, &value)?.1)).transpose()
    }

    pub fn take_all(&mut self) -> Vec<(String, String)> {
        std::mem::take(&mut self.untaken)
    }

    pub fn take_game(&mut self) -> Result<(), String> {
        let Some(name) = self.take("Game")? else { return Ok(()) };
        if self.is_game_named && self.game().name != name {
            return Err("--game and --option Game name different games".into());
        }
        (self.start, self.is_game_named) = (self.games.find(&name)?.start(), true);
        Ok(())
    }

    pub fn take_settings(&mut self) -> Result<(), String> {
        self.take_settings_of(self.game())
    }

    /// Takes the settings and the tablebases of any game that a file may turn out to be of.
    pub fn take_for_files(&mut self) -> Result<(), String> {
        let games = self.games.iter().filter(|&game| !self.is_game_named || game == self.game());
        for game in Vec::from_iter(games) {
            self.take_settings_of(game)?;
            self.take_for_engine(game.tablebase_option.as_slice())?;
        }
        Ok(())
    }

    fn take_settings_of(&mut self, game: GameKind) -> Result<(), String> {
        for (name, ..) in game.start().settings() {
            if let Some(value) = self.take(name)? {
                self.games
                    .configure(name, &value, &mut self.start)
                    .map_err(|why| format!("{name}: {why}"))?;
            }
        }
        Ok(())
    }

    /// Takes an option that says the same as the flag of this name.
    pub fn take_as<T: FromStr>(
        &mut self,
        option: &str,
        name: &str,
        flag: &mut Option<T>,
    ) -> Result<(), String> {
        let Some(value) = self.take(option)?.filter(|value| !value.is_empty()) else {
            return Ok(());
        };
        match std::mem::replace(flag, value.parse().ok()) {
            Some(_) => {
                Err(format!("--{name} and --option {option} say the same; give one of them"))
            }
            None => Ok(()),
        }
    }

    /// Takes these and the search's parameters for [`Self::engine`].
    pub fn take_for_engine(&mut self, names: &[&'static str]) -> Result<(), String> {
        for name in names.iter().copied().chain(self.game().tunables.iter().map(|it| it.name)) {
            let value = self.take(name)?;
            self.for_engine.extend(value.map(|value| (name.into(), value)));
        }
        Ok(())
    }

    /// Takes the option for the game's tablebases, if it has any, as the flag `--tablebases`.
    pub fn take_tablebases<T: FromStr>(&mut self, flag: &mut Option<T>) -> Result<(), String> {
        let option = self.game().tablebase_option;
        option.map_or(Ok(()), |option| self.take_as(option, "tablebases", flag))
    }

    pub fn refuse_untaken(&self, subcommand: &str) -> Result<(), String> {
        let Some((name, value)) = self.untaken.first() else { return Ok(()) };
        let (option, _) = self.games.read_option(self.game(), name, value)?;
        let game = self.is_game_named.then(|| format!(" in {}", self.game().name));
        let (name, game) = (option.name, game.unwrap_or_default());
        Err(format!("{subcommand} has no use for the option {name}{game}"))
    }

    pub fn engine(&self) -> anyhow::Result<Engine> {
        Ok(self.engine_with(&self.for_engine)?.0)
    }

    /// The engine and its board, once `options` have been set in their order.
    pub fn engine_with(&self, options: &[(String, String)]) -> anyhow::Result<(Engine, Board)> {
        let (mut engine, mut board) =
            (Engine::new(self.games.clone(), self.game())?, self.start.clone());
        engine.identity = self.identity;
        for (name, value) in options {
            let mut warnings = Vec::new();
            let done = engine.set_option((name, value), &mut board, &mut warnings);
            warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
            done.map_err(anyhow::Error::msg)?;
        }
        Ok((engine, board))
    }
}
