//! Games from elsewhere: a file of self-play games, or PGN with scores in its comments, plain or
//! packed as OpenBench returns it.

use std::io::{self, BufRead, Cursor, Read};

use super::games_file::{self, GamesError, GamesReader, MAX_PLIES, StoredGame, Turn};
use crate::engine::Board;
use crate::game::{GameHistory, mix};
use crate::learn::data::MoveCode;
use crate::records::{self, ReadError, ScoredGame};
use crate::support::packing::Packing;
use crate::support::text;

/// PGN is read in parts of about this size, each of which ends with a whole game.
const PART_BYTES: usize = 1 << 20;
const LONGEST_GAME_BYTES: u64 = 32 << 20;
/// A `.tar.bz2` of `.bz2` files is as deep as anyone packs.
const MOST_LAYERS: usize = 3;

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error(transparent)]
    Games(#[from] GamesError),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Record(#[from] ReadError),
    #[error("it is not a file of self-play games, nor PGN")]
    Foreign,
    #[error("{}: {cause}", text::quoted(name))]
    Member { name: String, cause: Box<Self> },
}

#[derive(Debug, Default)]
pub struct Imported {
    /// Games that had no scores, or no result on the board or by adjudication.
    pub unusable: u64,
    pub is_cut: bool,
}

impl Imported {
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let unusable = (self.unusable > 0).then(|| {
            format!("left out {} games that have no scores, no result, or a forfeit", self.unusable)
        });
        let cut = self.is_cut.then(|| "left out its last game, which is cut short".into());
        unusable.into_iter().chain(cut)
    }
}

/// Takes a game, and whether its scores are as the engine displays them.
type Keep<'a> = &'a mut dyn FnMut(StoredGame, bool) -> io::Result<()>;

/// Hands each usable game of `source` to `keep`. `start` is one of the game `G`.
pub fn import<G: MoveCode>(
    source: &mut dyn Read,
    start: &Board,
    keep: Keep,
) -> Result<Imported, ImportError> {
    let mut imported = Imported::default();
    unpack::<G>(source, MOST_LAYERS, start, keep, &mut imported)?;
    Ok(imported)
}

fn unpack<G: MoveCode>(
    source: &mut dyn Read,
    layers: usize,
    start: &Board,
    keep: Keep,
    imported: &mut Imported,
) -> Result<(), ImportError> {
    let mut beginning = Vec::new();
    source.take(512).read_to_end(&mut beginning)?;
    let whole = &mut Cursor::new(&beginning).chain(source);
    if beginning.starts_with(games_file::FORMAT.magic) {
        let mut reader = GamesReader::new(whole, G::NAME)?;
        while let Some(game) = reader.next_game()? {
            keep(game, false)?;
        }
        imported.is_cut |= reader.is_cut();
        Ok(())
    } else if let Some(packing) = Packing::of(&beginning).filter(|_| layers > 0) {
        unpack::<G>(&mut packing.unpack(whole), layers - 1, start, keep, imported)
    } else if layers > 0 && beginning.get(257..262) == Some(b"ustar") {
        for member in tar::Archive::new(whole).entries()? {
            let mut member = member?;
            let name = String::from_utf8_lossy(&member.path_bytes()).into_owned();
            unpack::<G>(&mut member, layers - 1, start, keep, imported)
                .map_err(|cause| ImportError::Member { name, cause: cause.into() })?;
        }
        Ok(())
    } else {
        read_pgn::<G>(text::without_utf16(whole)?, start, keep, imported)
    }
}

fn read_pgn<G: MoveCode>(
    mut source: impl BufRead,
    start: &Board,
    keep: Keep,
    imported: &mut Imported,
) -> Result<(), ImportError> {
    let mut lines_before = 0;
    while let part @ [_, ..] = &next_part(&mut source)?[..] {
        let text = text::decode(part);
        let games = records::read_scored::<G>(&text, start).ok_or(ImportError::Foreign)?;
        for game in games {
            let game =
                game.map_err(|error| ReadError { line: lines_before + error.line, ..error })?;
            match stored(game) {
                Some(game) => keep(game, true)?,
                None => imported.unusable += 1,
            }
        }
        lines_before += text::line_ends(&text);
    }
    Ok(())
}

/// Whole games: a part ends before a tag that follows a result.
fn next_part(source: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let (mut part, mut source) = (Vec::new(), source.take(LONGEST_GAME_BYTES));
    (&mut source).take(PART_BYTES as u64).read_to_end(&mut part)?;
    while source.read_until(b'\n', &mut part)? > 0 {
        let has_ended = ["1-0", "0-1", "1/2", "*"]
            .iter()
            .any(|it| part.trim_ascii_end().ends_with(it.as_bytes()));
        if source.fill_buf()?.starts_with(b"[") && has_ended {
            return Ok(part);
        }
    }
    match source.limit() {
        0 => Err(io::Error::other(format!("no game ends within {} MiB", LONGEST_GAME_BYTES >> 20))),
        _ => Ok(part),
    }
}

/// The moves before the first score become the opening.
fn stored<G: MoveCode>(
    ScoredGame { history, scores, outcome }: ScoredGame<G>,
) -> Option<StoredGame> {
    let book = scores.iter().position(Option::is_some).filter(|_| scores.len() <= MAX_PLIES)?;
    let mut replayed = GameHistory::new(history.start().clone());
    history.moves()[..book].iter().for_each(|&mv| replayed.play(mv));
    let mut game = StoredGame::opened_by(0, &replayed);
    for (&mv, &score) in history.moves().iter().zip(&scores).skip(book) {
        game.turns.push(Turn::new(replayed.position().move_code(mv), score));
        game.id = mix(game.id ^ replayed.position().key());
        replayed.play(mv);
    }
    Some(game.ended_by(outcome?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::chess::Position;

    #[test]
    fn both_readers_of_games_take_both_packings() {
        let pgn = "[Result \"0-1\"]\n\n1. f3 {-0.50/3 0.1s} e5 {+0.60/3 0.1s} 2. g4 {-9.00/1 0.1s} Qh4# {+M1/1 0.1s} 0-1\n";
        let packers: [Box<dyn Read>; 2] = [
            Box::new(flate2::read::GzEncoder::new(pgn.as_bytes(), Default::default())),
            Box::new(bzip2::read::BzEncoder::new(pgn.as_bytes(), Default::default())),
        ];
        let start = crate::App::new().games().find("chess").unwrap().start();
        for mut packer in packers {
            let (mut packed, mut turns) = (Vec::new(), 0);
            packer.read_to_end(&mut packed).unwrap();
            let mut count = |game: StoredGame, _| {
                turns += game.turns.len();
                Ok(())
            };
            import::<Position>(&mut &packed[..], &start, &mut count).unwrap();
            let text = records::Source::new(Cursor::new(packed)).and_then(records::Source::text);
            assert_eq!((turns, &*text.unwrap()), (4, pgn));
        }
    }
}
