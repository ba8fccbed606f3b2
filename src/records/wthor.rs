//! WTHOR, the French federation's binary archive of Othello games. It is read as PGN, one game a line.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::path::Path;

use crate::support::stored::read_start;
use crate::support::text::{decode, printable};

const HEADER_BYTES: usize = 16;
const GAME_BYTES: usize = 68;
const DISCS: u8 = 64;

/// It has no magic, but begins with a date in four bytes that no text does.
pub fn is_format_of(start: &[u8]) -> bool {
    matches!(start, [19..=21, 0..=99, 0..=12, 0..=31, ..])
}

pub struct AsPgn<R> {
    bytes: R,
    games_left: u32,
    year: u16,
    players: Names,
    tournaments: Names,
    line: VecDeque<u8>,
}

impl<R: Read> AsPgn<R> {
    /// The names are in two files of their own, which `folder` may have.
    pub fn new(mut bytes: R, folder: Option<&Path>) -> io::Result<Self> {
        let mut header = [0; HEADER_BYTES];
        bytes.read_exact(&mut header).map_err(cut_short)?;
        let [_, _, _, _, games @ .., _, _, year_low, year_high, size, kind, _, _] = header;
        if !matches!(size, 0 | 8) || kind != 0 {
            return Err(io::Error::other("this WTHOR file does not hold games on an 8x8 board"));
        }
        Ok(Self {
            bytes,
            games_left: u32::from_le_bytes(games),
            year: u16::from_le_bytes([year_low, year_high]),
            players: Names::read(folder, "WTHOR.JOU", 20, "Player"),
            tournaments: Names::read(folder, "WTHOR.TRN", 26, "Tournament"),
            line: VecDeque::new(),
        })
    }

    fn game(&self, game: [u8; GAME_BYTES]) -> String {
        let number = |at: usize| usize::from(u16::from_le_bytes([game[at], game[at + 1]]));
        let tags = [
            ("Event", self.tournaments.of(number(0))),
            ("Date", self.year.to_string()),
            ("Black", self.players.of(number(2))),
            ("White", self.players.of(number(4))),
            ("Result", format!("{}-{}", game[6], DISCS.saturating_sub(game[6]))),
            ("Variant", "Othello".into()),
        ];
        let tags = tags.map(|(name, value)| format!("[{name} \"{value}\"] ")).concat();
        let moves = &game[8..];
        let played = moves.iter().rposition(|&code| code != 0).map_or(0, |last| last + 1);
        let square = |&code: &u8| match (code / 10, code % 10) {
            (row @ 1..=8, column @ 1..=8) => format!("{}{row} ", char::from(b'a' + column - 1)),
            _ => format!("{code} "),
        };
        tags + &String::from_iter(moves[..played].iter().map(square)) + "*\n"
    }
}

impl<R: Read> Read for AsPgn<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.is_empty() && self.games_left > 0 {
            let mut game = [0; GAME_BYTES];
            self.bytes.read_exact(&mut game).map_err(cut_short)?;
            (self.line, self.games_left) =
                (self.game(game).into_bytes().into(), self.games_left - 1);
        } else if self.line.is_empty() && self.bytes.read(&mut [0; GAME_BYTES])? == GAME_BYTES {
            return Err(io::Error::other("this WTHOR file holds more than its header counts"));
        }
        self.line.read(buffer)
    }
}

fn cut_short(error: io::Error) -> io::Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => io::Error::other("this WTHOR file is cut short"),
        _ => error,
    }
}

struct Names {
    /// Each padded with zeros to the same width.
    list: Vec<u8>,
    width: usize,
    /// Stands with the number for a name that is not known.
    kind: &'static str,
}

impl Names {
    fn read(folder: Option<&Path>, file: &str, width: usize, kind: &'static str) -> Self {
        let most = (HEADER_BYTES + (width << u16::BITS)) as u64;
        let read = |name: String| read_start(&folder?.join(name), most).ok();
        let list = [file.into(), file.to_lowercase()].into_iter().find_map(read);
        Self { list: list.unwrap_or_default(), width, kind }
    }

    /// As the value of a tag.
    fn of(&self, number: usize) -> String {
        let start = HEADER_BYTES + number * self.width;
        let padded = self.list.get(start..start + self.width);
        match padded.and_then(|padded| padded.split(|&byte| byte == 0).next()) {
            Some(name) => printable(&decode(name)).trim().replace('\\', r"\\").replace('"', "\\\""),
            None => format!("{} {number}", self.kind),
        }
    }
}
