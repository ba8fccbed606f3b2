//! A file or a pasted text, from which a person picks games.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use crate::engine::Board;
use crate::records::{Loaded, Source, Stream};
use crate::support::text::quoted;

#[derive(Clone)]
pub enum Collection {
    File(PathBuf),
    /// With what to call it.
    Given(&'static str, Arc<[u8]>),
}

/// Some of a collection's games.
pub struct Listing {
    /// The number and the title of each.
    pub games: Vec<(usize, String)>,
    /// How many there are in all, unless the list was full before the end.
    pub total: Option<usize>,
}

impl Collection {
    pub fn pasted(text: &str) -> Self {
        Self::Given("the pasted text", text.as_bytes().into())
    }

    pub fn name(&self) -> String {
        match self {
            Self::File(path) => quoted(&path.to_string_lossy()),
            Self::Given(name, _) => (*name).into(),
        }
    }

    /// The game with this number from 1, and whether another follows. It is taken for the game of
    /// the first of `starts` that it fits, and has that one's settings unless it names others.
    pub fn load(&self, number: usize, starts: &[Board]) -> Result<(Loaded, bool), String> {
        let ((mut stream, model), name) = (self.open(starts)?, self.name());
        let loaded = match stream.next_game(&model, |it| it.number == number) {
            Some(loaded) => loaded
                .map_err(|why| format!("cannot load {name} as {}: {why}", model.game().name))?,
            None if stream.games_passed() == 0 => return Err(format!("{name} holds no game")),
            None => {
                return Err(format!(
                    "{name} has no game {number}; its last is {}",
                    stream.games_passed()
                ));
            }
        };
        Ok((loaded, stream.next_game(&model, |_| true).is_some()))
    }

    /// The first `most` games whose tags hold all the words of `query`.
    pub fn list(&self, query: &str, most: usize, starts: &[Board]) -> Result<Listing, String> {
        let ((mut stream, model), mut found) = (self.open(starts)?, Vec::new());
        let fault = stream.next_game(&model, |heading| {
            found.extend(
                heading.mentions(query).then(|| (heading.number, heading.title(&model.game()))),
            );
            found.len() > most
        });
        if let Some(Err(why)) = fault.filter(|_| found.len() <= most) {
            return Err(format!("in {}, {why}", self.name()));
        }
        let total = (found.len() <= most).then_some(stream.games_passed());
        found.truncate(most);
        Ok(Listing { games: found, total })
    }

    /// With the start of the game that it is of.
    fn open(&self, starts: &[Board]) -> Result<(Stream, Board), String> {
        let source = match self {
            Self::File(path) => Source::open_regular(path),
            Self::Given(_, bytes) => Source::new(io::Cursor::new(Arc::clone(bytes))),
        };
        let stream = source
            .and_then(Stream::new)
            .map_err(|why| format!("cannot read {}: {why}", self.name()))?;
        let game = stream.game(&Vec::from_iter(starts.iter().map(Board::game)));
        let model = starts.iter().find(|start| Some(start.game()) == game).unwrap_or(&starts[0]);
        Ok((stream, model.clone()))
    }
}
