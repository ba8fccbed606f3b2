//! `save`, `load` and `games`.

use std::io;
use std::path::PathBuf;

use super::conversation::Conversation;
use super::words;
use crate::engine::Board;
use crate::protocol::uci::Fault;
use crate::records::Loaded;
use crate::session::{Collection, Listing};
use crate::support::stored;
use crate::support::text::quoted;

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

    /// `load FILE [NUMBER]`, or `load NUMBER` for another game of the same file.
    pub fn load(&mut self, arguments: &str) -> Result<(), String> {
        let (name, number) = arguments.rsplit_once(char::is_whitespace).unwrap_or(("", arguments));
        let numbered = number.parse::<usize>().ok().filter(|_| !self.find_file(arguments).exists());
        let (name, number) = numbered.map_or((arguments, 1), |number| (name.trim_end(), number));
        let named = (!name.is_empty()).then(|| Collection::File(self.find_file(name)));
        let collection = named.or(self.collection.clone().filter(|_| numbered.is_some()));
        let refusal = "'load' needs a file, and then perhaps a game's number from 1 up";
        self.load_from(collection.filter(|_| number > 0).ok_or(refusal)?, number)
    }

    pub fn load_pasted(&mut self, text: &str) -> Result<(), String> {
        self.load_from(Collection::pasted(text), 1)
    }

    fn load_from(&mut self, collection: Collection, number: usize) -> Result<(), String> {
        let (Loaded { document, repairs, .. }, has_more) =
            collection.load(number, &self.likeliest_games())?;
        self.report(repairs.into_iter().map(Fault::Warning));
        let mut news =
            vec![format!("Loaded game {number} of {}:", collection.name()), document.title() + "."];
        news.extend(
            has_more.then(|| format!("'load {}' is the next, and 'games' lists them.", number + 1)),
        );
        self.say(words::paragraph(&news));
        self.collection = Some(collection);
        self.session.open(document);
        self.show();
        Ok(())
    }

    /// `games [FILE] [WORD ...]`: those whose tags hold all the words.
    pub fn list_games(&mut self, arguments: &str) -> Result<(), String> {
        const MOST_LISTED: usize = 40;
        let ends = arguments.match_indices(' ').map(|(end, _)| end).chain([arguments.len()]);
        let mut splits =
            ends.rev().map(|end| (self.find_file(&arguments[..end]), &arguments[end..]));
        let named = splits
            .find(|(path, _)| path.is_file())
            .map(|(path, query)| (Collection::File(path), query));
        let (collection, query) =
            named.or(self.collection.clone().map(|it| (it, arguments))).ok_or_else(|| {
                format!(
                    "'games' needs a file, and then perhaps words to look for; there is none in {}",
                    quoted(arguments)
                )
            })?;
        let Listing { games, total } =
            collection.list(query, MOST_LISTED, &self.likeliest_games())?;
        let (name, query) = (collection.name(), quoted(query.trim()));
        let last = match (total, games.len()) {
            (None, _) => "There are more; add words to look for. 'load N' opens one.".into(),
            (Some(total), 0) => {
                format!("None of the {total} games of {name} has {query} in its tags.")
            }
            (Some(total), found) => format!("{found} of {total} in {name}; 'load N' opens one."),
        };
        let row = |(number, title)| {
            console::truncate_str(&format!("{number:>5}  {title}"), words::columns(), "...")
                .into_owned()
        };
        self.say(Vec::from_iter(games.into_iter().map(row).chain([last])).join("\n"));
        self.collection = Some(collection);
        Ok(())
    }

    /// As `save` may have added an extension, so may this.
    fn find_file(&self, name: &str) -> PathBuf {
        let (path, games) = (path_of(name), self.likeliest_games());
        let mut extended =
            games.iter().map(|it| path.with_extension(it.game().record_format.extension()));
        let is_bare = path.extension().is_none() && !path.exists();
        extended.find(|path| is_bare && path.exists()).unwrap_or_else(|| path.clone())
    }

    fn likeliest_games(&self) -> Vec<Board> {
        self.engine.games.likeliest(self.session.board().game())
    }
}

/// A name as a shell would take it: in quotes, with escaped spaces, or from the home folder.
fn path_of(name: &str) -> PathBuf {
    let unquoted = ['"', '\''].iter().find_map(|&it| name.strip_prefix(it)?.strip_suffix(it));
    let name = unquoted.map_or_else(|| name.replace("\\ ", " "), String::from);
    shellexpand::tilde(&name).into_owned().into()
}
