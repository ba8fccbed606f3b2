//! The file that self-play appends its games to. `docs/formats.md` gives the layout.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use bytemuck::{Pod, Zeroable, cast_slice};
use nom::combinator::{all_consuming, cond};
use nom::multi::{length_count, length_data, many0};
use nom::number::complete::{le_i16, le_u16, le_u32, le_u64, u8 as byte};
use nom::{IResult, Parser};

use crate::game::{GameHistory, Outcome, Score, Side, setting};
use crate::learn::data::MoveCode;
use crate::search::Bound;
use crate::support::stored::{self, Format, FormatError, HEADER_BYTES};

pub const FORMAT: Format =
    Format { magic: b"PLYWGAME", version: 2, description: "a file of self-play games" };
const FRAME_BYTES: usize = 12;
/// Added to the winner's code of a game whose first position follows. Version 1 has none.
const HAS_START: u8 = 0x80;
/// Stands for the score of a move that has none. Version 1 has none.
const NO_SCORE: i16 = i16::MIN;
/// Keeps a game's length within its field.
pub const MAX_PLIES: usize = 10_000;

#[derive(Debug, thiserror::Error)]
pub enum GamesError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error("the game at byte {0} is damaged; the games before it are whole")]
    Damaged(u64),
    #[error("the game at byte {0} has an illegal move or first position")]
    IllegalMove(u64),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StoredGame {
    /// The seed of the game's opening.
    pub id: u64,
    pub winner: Option<Side>,
    /// The winner's lead, in games that have one.
    pub margin: i16,
    /// The first position and then a line `Name=value` for each setting that is not at its default,
    /// unless that is the game's usual start.
    pub start: Option<String>,
    /// Move codes from the first position, played without a search.
    pub opening: Vec<u16>,
    pub turns: Vec<Turn>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Turn {
    pub move_code: u16,
    /// For the side that moves.
    pub score: Option<i16>,
    /// The search's tree, depth first, if it was kept.
    pub interior: Vec<InteriorNode>,
}

impl Turn {
    pub fn new(move_code: u16, score: Option<Score>) -> Self {
        Self { move_code, score: score.map(stored_score), interior: Vec::new() }
    }

    fn parse(bytes: &[u8]) -> IResult<&[u8], Self> {
        let nodes = length_data(le_u16.map(|count| usize::from(count) * size_of::<InteriorNode>()));
        let (rest, (move_code, score, nodes)) = (le_u16, le_i16, nodes).parse(bytes)?;
        let (score, interior) = ((score != NO_SCORE).then_some(score), cast_slice(nodes).to_vec());
        Ok((rest, Self { move_code, score, interior }))
    }
}

/// A position inside a search, as the file has it, since most are read only to be passed over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct InteriorNode([u8; 5]);

impl InteriorNode {
    pub const MAX_PLY: u8 = 63;

    pub fn new(ply: u8, move_code: u16, score: Score, bound: Option<Bound>) -> Self {
        let ([a, b], [c, d]) = (move_code.to_le_bytes(), stored_score(score).to_le_bytes());
        Self([a, b, c, d, ply << 2 | bound.map_or(0, |bound| bound as u8)])
    }

    pub fn move_code(self) -> u16 {
        u16::from_le_bytes([self.0[0], self.0[1]])
    }

    /// For the side to move after that move.
    pub fn score(self) -> i16 {
        i16::from_le_bytes([self.0[2], self.0[3]])
    }

    /// Its parent is the latest node with a ply of one less; the root has 0.
    pub fn ply(self) -> u8 {
        self.0[4] >> 2
    }

    /// `None` if the node only leads to others.
    pub fn bound(self) -> Option<Bound> {
        Bound::from_bits(self.0[4].into())
    }
}

/// Only a forced win takes the greatest value.
fn stored_score(score: Score) -> i16 {
    let limit = i32::from(i16::MAX) - i32::from(!score.is_mate());
    score.0.clamp(-limit, limit) as i16
}

impl StoredGame {
    /// A game that has `history` for its opening, and no turns or result yet.
    pub fn opened_by<G: MoveCode>(id: u64, history: &GameHistory<G>) -> Self {
        let mut position = history.start().clone();
        let add = |text, (name, value)| format!("{text}\n{name}={value}");
        let start = setting::changed(&position).into_iter().fold(position.position_text(), add);
        let start = Some(start).filter(|it| *it != G::start().position_text());
        let code_and_play = |&mv| {
            let code = position.move_code(mv);
            position = position.play(mv);
            code
        };
        let opening = history.moves().iter().map(code_and_play).collect();
        Self { id, winner: None, margin: 0, start, opening, turns: Vec::new() }
    }

    pub fn ended_by(self, outcome: Outcome) -> Self {
        let margin = stored_score(Score(outcome.margin.unwrap_or(0)));
        Self { winner: outcome.winner, margin, ..self }
    }

    /// The position of the first turn, unless the start or a move of the opening is illegal.
    pub fn after_opening<G: MoveCode>(&self) -> Option<G> {
        let play = |position: G, &code| Some(position.play(position.move_from_code(code)?));
        self.opening.iter().try_fold(self.first_position()?, play)
    }

    fn first_position<G: MoveCode>(&self) -> Option<G> {
        let Some(start) = &self.start else { return Some(G::start()) };
        let mut lines = start.lines();
        let position = G::parse_position(lines.next()?).ok()?;
        lines.try_fold(position, |position, line| {
            line.split_once('=')
                .and_then(|(name, value)| setting::apply(&position, name, value).ok())
        })
    }

    /// Those that were played, and those inside the searches.
    pub fn positions(&self) -> usize {
        let interior = self.turns.iter().flat_map(|turn| &turn.interior);
        self.turns.len() + interior.filter(|node| node.bound().is_some()).count()
    }

    pub fn to_frame(&self) -> Vec<u8> {
        let mut body = self.id.to_le_bytes().to_vec();
        let winner = self.winner.map_or(0, |side| 1 + side.index() as u8);
        body.push(winner + if self.start.is_some() { HAS_START } else { 0 });
        body.extend(self.margin.to_le_bytes());
        if let Some(start) = &self.start {
            body.extend((start.len() as u32).to_le_bytes());
            body.extend(start.as_bytes());
        }
        body.extend((self.opening.len() as u16).to_le_bytes());
        body.extend(self.opening.iter().flat_map(|code| code.to_le_bytes()));
        for turn in &self.turns {
            body.extend(turn.move_code.to_le_bytes());
            body.extend(turn.score.unwrap_or(NO_SCORE).to_le_bytes());
            body.extend((turn.interior.len() as u16).to_le_bytes());
            body.extend(cast_slice::<_, u8>(&turn.interior));
        }
        frame(&body)
    }

    fn parse(body: &[u8]) -> IResult<&[u8], Self> {
        let winners = [None, Some(Side::First), Some(Side::Second)];
        let winner = |code| winners.get(usize::from(code & !HAS_START)).copied();
        let winner = byte.map_opt(|code| Some((winner(code)?, code & HAS_START != 0)));
        let (body, (id, (winner, has_start), margin)) = (le_u64, winner, le_i16).parse(body)?;
        let start = cond(has_start, length_data(le_u32).map_res(str::from_utf8).map(String::from));
        all_consuming((start, length_count(le_u16, le_u16), many0(Turn::parse)))
            .map(|(start, opening, turns)| Self { id, winner, margin, start, opening, turns })
            .parse(body)
    }
}

/// A game's body with its length and checksum before it.
pub fn frame(body: &[u8]) -> Vec<u8> {
    let length = body.len() as u32;
    let checksum = crc32fast::hash(body).to_le_bytes();
    [&length.to_le_bytes()[..], &(!length).to_le_bytes(), &checksum, body].concat()
}

pub struct GamesReader<R> {
    source: BufReader<R>,
    /// Where the last whole game ends.
    offset: u64,
    last_checksum: u32,
    is_cut: bool,
}

impl<R: Read> GamesReader<R> {
    pub fn new(source: R, game: &'static str) -> Result<Self, GamesError> {
        let mut reader = Self::at(source, 0);
        FORMAT.check_header(&reader.read_up_to(HEADER_BYTES)?, game)?;
        reader.offset = HEADER_BYTES as u64;
        Ok(reader)
    }

    /// Reads on from a game that begins at `offset` of its file.
    pub fn at(source: R, offset: u64) -> Self {
        Self { source: BufReader::new(source), offset, last_checksum: 0, is_cut: false }
    }

    /// The next whole game. A last game that was cut short is left out.
    pub fn next_game(&mut self) -> Result<Option<StoredGame>, GamesError> {
        let damaged = GamesError::Damaged(self.offset);
        let frame = self.read_up_to(FRAME_BYTES)?;
        self.is_cut = !frame.is_empty();
        let numbers = (le_u32::<_, ()>, le_u32, le_u32).parse(&frame[..]);
        let Ok((_, (length, inverted, checksum))) = numbers else { return Ok(None) };
        // The length stands twice, so that a damaged one is not taken for a cut.
        if length != !inverted {
            return Err(damaged);
        }
        let body = self.read_up_to(length as usize)?;
        if body.len() < length as usize {
            return Ok(None);
        }
        let is_intact = crc32fast::hash(&body) == checksum;
        let (_, game) = StoredGame::parse(&body).ok().filter(|_| is_intact).ok_or(damaged)?;
        self.offset += (FRAME_BYTES + body.len()) as u64;
        self.last_checksum = checksum;
        Ok(Some(game))
    }

    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// That of the last whole game.
    pub fn last_checksum(&self) -> u32 {
        self.last_checksum
    }

    /// Whether the file, read to its end, stopped in the middle of a game.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    fn read_up_to(&mut self, count: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(count.min(1 << 20));
        self.source.by_ref().take(count as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

pub struct GamesWriter(File);

impl GamesWriter {
    /// Opens a file for more games, and returns the ids of those that it has. The remains of a
    /// game that a kill cut short are dropped.
    pub fn open(path: &Path, game: &'static str) -> Result<(Self, HashSet<u64>), GamesError> {
        if path.exists() {
            stored::open_regular(path)?;
        }
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        stored::check_alone(&file, "another self-play run is writing to it")?;
        let mut ids = HashSet::new();
        let (header, mut beginning) = (FORMAT.header(game), Vec::new());
        (&file).take(HEADER_BYTES as u64).read_to_end(&mut beginning)?;
        // A full disk may have cut even the header short.
        if let Some(missing @ [_, ..]) = header.strip_prefix(&beginning[..]) {
            file.write_all(missing)?;
        } else {
            file.rewind()?;
            let mut reader = GamesReader::new(&file, game)?;
            while let Some(game) = reader.next_game()? {
                ids.insert(game.id);
            }
            file.set_len(reader.offset())?;
            // Each version only adds to the one before, so an older file needs just the new header.
            file.rewind()?;
            file.write_all(&header)?;
            file.seek(SeekFrom::End(0))?;
        }
        Ok((Self(file), ids))
    }

    pub fn append(&mut self, game: &StoredGame) -> io::Result<()> {
        self.append_frames(&game.to_frame())
    }

    pub fn append_frames(&mut self, frames: &[u8]) -> io::Result<()> {
        self.0.write_all(frames)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game(id: u64) -> StoredGame {
        let interior = vec![
            InteriorNode::new(1, 3, Score(20), None),
            InteriorNode::new(2, 4, Score(-9), Some(Bound::Lower)),
        ];
        let first = Turn { interior, ..Turn::new(7, Some(Score(-35))) };
        let turns = vec![first, Turn::new(8, None), Turn::new(9, Some(Score::win_in(3)))];
        let start = (id > 1).then(|| "a position".into());
        StoredGame { id, winner: Some(Side::Second), margin: 0, start, opening: vec![1, 2], turns }
    }

    fn two_games() -> Vec<u8> {
        [FORMAT.header("chess"), game(1).to_frame(), game(2).to_frame()].concat()
    }

    fn read_all(bytes: &[u8]) -> Result<Vec<StoredGame>, GamesError> {
        let mut reader = GamesReader::new(bytes, "chess")?;
        std::iter::from_fn(|| reader.next_game().transpose()).collect()
    }

    #[test]
    fn a_kill_at_any_byte_loses_only_the_game_being_written() {
        let (folder, bytes) = (tempfile::tempdir().unwrap(), two_games());
        let path = folder.path().join("games");
        for cut in bytes.len() - game(2).to_frame().len()..bytes.len() {
            std::fs::write(&path, &bytes[..cut]).unwrap();
            let (mut writer, ids) = GamesWriter::open(&path, "chess").unwrap();
            assert_eq!(ids, HashSet::from([1]));
            writer.append(&game(3)).unwrap();
            drop(writer);
            assert_eq!(read_all(&std::fs::read(&path).unwrap()).unwrap(), [game(1), game(3)]);
        }
    }

    #[test]
    fn every_flipped_bit_is_noticed() {
        for bit in 0..two_games().len() * 8 {
            let mut bytes = two_games();
            bytes[bit / 8] ^= 1 << (bit % 8);
            assert!(read_all(&bytes).is_err(), "bit {bit}");
        }
    }

    #[test]
    fn a_foreign_file_is_refused_and_left_as_it_is() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games");
        for (bytes, cause) in
            [(b"my notes".to_vec(), "not a file"), (FORMAT.header("othello"), "'othello'")]
        {
            std::fs::write(&path, &bytes).unwrap();
            let error = GamesWriter::open(&path, "chess").err().unwrap().to_string();
            assert!(error.contains(cause), "{error}");
            assert_eq!(std::fs::read(&path).unwrap(), bytes);
        }
    }
}
