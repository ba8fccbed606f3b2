//! `save` and `load`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::game::Game;
use super::session::Session;
use super::words;
use crate::engine::{GameKind, Spelling};
use crate::game::{RecordFormat, Side};
use crate::protocol::uci::Fault;
use crate::records::{self, Ending, Loaded, Scoresheet, Termination};
use crate::support::stored;
use crate::support::text::{quoted, read_file};

impl Session<'_> {
    /// `save [FILE]`
    pub fn save(&mut self, name: &str, may_replace: bool) -> Result<(), String> {
        let extension = records::file_extension(self.handler.engine.game().record_format);
        let mut path = path_of(name);
        if name.is_empty() {
            let mut names = (1..).map(|number| PathBuf::from(format!("game-{number}.{extension}")));
            path = names.find(|path| !path.exists()).unwrap_or_default();
        } else if path.extension().is_none() && !path.exists() {
            path.set_extension(extension);
        }
        let (text, shown) = (self.record_text(), quoted(&path.to_string_lossy()));
        let written = match create(&path, &text) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
            Err(_) if !path.is_file() => Err(io::Error::other("it is not a regular file")),
            Err(_) if !may_replace => {
                return Err(format!("{shown} exists already; 'save! {name}' would replace it"));
            }
            Err(_) => path.canonicalize().and_then(|path| stored::replace(&path, text.as_bytes())),
            Ok(()) => Ok(()),
        };
        written.map_err(|error| format!("cannot write {shown}: {error}"))?;
        self.say(format!("Saved as {shown}."));
        Ok(())
    }

    fn record_text(&self) -> String {
        let (game, board) = (self.handler.engine.game(), self.handler.engine.board());
        let outcome = board.outcome();
        let ending = Ending {
            winner: outcome.and_then(|outcome| outcome.winner),
            margin: outcome.and_then(|outcome| outcome.margin),
            termination: outcome.map_or(Termination::Unfinished, |_| Termination::Normal),
            description: outcome.map(|it| words::result(it, game)).unwrap_or_default(),
        };
        let name = |side: Side| if self.person == Some(!side) { "Plyward" } else { "?" };
        let sheet = Scoresheet {
            game,
            event: "Casual game",
            round: "-".into(),
            date: jiff::Timestamp::now(),
            players: Side::BOTH.map(name),
            time_controls: ["-", "-"].map(String::from),
            transcript: board.transcript(Spelling::Record),
            notes: &[],
            ending: &ending,
        };
        sheet.text()
    }

    /// `load FILE [NUMBER]`
    pub fn load(&mut self, arguments: &str) -> Result<(), String> {
        let numbered = arguments
            .rsplit_once(char::is_whitespace)
            .and_then(|(name, number)| Some((name.trim_end(), number.parse::<usize>().ok()?)));
        let (name, number) =
            numbered.filter(|_| !path_of(arguments).exists()).unwrap_or((arguments, 1));
        if name.is_empty() || number == 0 {
            return Err("'load' needs a file, and then perhaps a game's number from 1 up".into());
        }
        let path = self.find_file(name);
        let shown = quoted(&path.to_string_lossy());
        let text = stored::open_regular(&path).and_then(read_file);
        let text = text.map_err(|error| format!("cannot read {shown}: {error}"))?;
        let kind = self.game_of(&text);
        let mut entries = records::read(&text, kind);
        let earlier = entries.by_ref().take(number - 1).count();
        let Loaded { board, repairs, .. } = match entries.next() {
            Some(entry) => {
                entry.map_err(|why| format!("cannot load {shown} as {}: {why}", kind.name))?
            }
            None if earlier == 0 => return Err(format!("{shown} holds no game")),
            None => return Err(format!("{shown} has no game {number}; its last is {earlier}")),
        };
        self.report(repairs.into_iter().map(Fault::Warning).collect());
        let more = entries.next().map(|_| format!("; 'load {name} {}' is the next", number + 1));
        self.say(format!("Loaded game {number} of {shown}{}.", more.unwrap_or_default()));
        self.person = None;
        self.go_on_from(&Game::on(&*board, kind));
        Ok(())
    }

    /// As `save` may have added an extension, so may this.
    fn find_file(&self, name: &str) -> PathBuf {
        let (path, games) = (path_of(name), self.likeliest_games());
        let mut extended =
            games.map(|it| path.with_extension(records::file_extension(it.record_format)));
        let is_bare = path.extension().is_none() && !path.exists();
        extended.find(|path| is_bare && path.exists()).unwrap_or_else(|| path.clone())
    }

    fn likeliest_games(&self) -> impl Iterator<Item = GameKind> {
        std::iter::once(self.handler.engine.game()).chain(self.handler.games.iter().copied())
    }

    /// The game that a file says it is of, or else the first whose rules it begins to follow.
    fn game_of(&self, text: &str) -> GameKind {
        let beginning = text.chars().take(2000).collect::<String>().to_lowercase();
        let is_named = |game: &GameKind| {
            beginning.contains(&match game.record_format {
                RecordFormat::Pgn => format!("[variant \"{}\"", game.name),
                RecordFormat::Pdn { game_type } => format!("[gametype \"{game_type}"),
                RecordFormat::Ggf => format!("gm[{}]", game.name),
            })
        };
        let is_followed =
            |game: &GameKind| records::read(text, *game).next().is_some_and(|it| it.is_ok());
        let found = self.likeliest_games().find(is_named);
        found
            .or_else(|| self.likeliest_games().find(is_followed))
            .unwrap_or(self.handler.engine.game())
    }
}

/// A name as a shell would take it: in quotes, with escaped spaces, or from the home folder.
fn path_of(name: &str) -> PathBuf {
    let unquoted = ['"', '\''].iter().find_map(|&it| name.strip_prefix(it)?.strip_suffix(it));
    let name = unquoted.map_or_else(|| name.replace("\\ ", " "), String::from);
    match (Path::new(&name).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => name.into(),
    }
}

/// Writes a file that does not exist yet, whole or not at all.
fn create(path: &Path, text: &str) -> io::Result<()> {
    let written = File::create_new(path)?.write_all(text.as_bytes());
    written.inspect_err(|_| drop(fs::remove_file(path)))
}
