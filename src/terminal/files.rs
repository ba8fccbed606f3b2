//! `save` and `load`.

use std::io;
use std::path::PathBuf;

use super::conversation::Conversation;
use crate::engine::GameKind;
use crate::protocol::uci::Fault;
use crate::records::{self, Loaded};
use crate::support::stored;
use crate::support::text::{quoted, read_file};

impl Conversation<'_> {
    /// `save [FILE]`
    pub fn save(&mut self, name: &str, may_replace: bool) -> Result<(), String> {
        let (record, mut path) = (self.session.record(self.engine.identity.name), path_of(name));
        let extension = record.format().extension();
        if name.is_empty() {
            let mut names = (1..).map(|number| PathBuf::from(format!("game-{number}.{extension}")));
            path = names.find(|path| !path.exists()).unwrap_or_default();
        } else if path.extension().is_none() && !path.exists() {
            path.set_extension(extension);
        }
        let (text, shown) = (record.text(), quoted(&path.to_string_lossy()));
        let written = match stored::create(&path, text.as_bytes()) {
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
        let games = self.likeliest_games();
        let kind = records::game_of(&text, &games).unwrap_or(games[0]);
        let mut entries = records::read(&text, &kind.start());
        let earlier = entries.by_ref().take(number - 1).count();
        let Loaded { document, repairs, .. } = match entries.next() {
            Some(entry) => {
                entry.map_err(|why| format!("cannot load {shown} as {}: {why}", kind.name))?
            }
            None if earlier == 0 => return Err(format!("{shown} holds no game")),
            None => return Err(format!("{shown} has no game {number}; its last is {earlier}")),
        };
        self.report(repairs.into_iter().map(Fault::Warning));
        let more = entries.next().map(|_| format!("; 'load {name} {}' is the next", number + 1));
        self.say(format!("Loaded game {number} of {shown}{}.", more.unwrap_or_default()));
        self.session.open(document);
        self.show();
        Ok(())
    }

    /// As `save` may have added an extension, so may this.
    fn find_file(&self, name: &str) -> PathBuf {
        let (path, games) = (path_of(name), self.likeliest_games());
        let mut extended = games.iter().map(|it| path.with_extension(it.record_format.extension()));
        let is_bare = path.extension().is_none() && !path.exists();
        extended.find(|path| is_bare && path.exists()).unwrap_or_else(|| path.clone())
    }

    fn likeliest_games(&self) -> Vec<GameKind> {
        std::iter::once(self.session.board().game()).chain(self.engine.games.iter()).collect()
    }
}

/// A name as a shell would take it: in quotes, with escaped spaces, or from the home folder.
fn path_of(name: &str) -> PathBuf {
    let unquoted = ['"', '\''].iter().find_map(|&it| name.strip_prefix(it)?.strip_suffix(it));
    let name = unquoted.map_or_else(|| name.replace("\\ ", " "), String::from);
    shellexpand::tilde(&name).into_owned().into()
}
