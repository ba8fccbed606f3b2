//! One file: its layout, checked against its length, and the value that it stores for a position.

use std::ops::{Deref, Range};

use arrayvec::ArrayVec;

use super::Wdl;
use super::bytes::Cursor;
use super::compressed::{Blocks, Storage, Values};
use super::index::{Numbering, Squares, folded_file, pawn_precedence};
use super::material::Material;
use crate::game::{Game, Side};
use crate::games::chess::rules::{BLACK, Piece, Position, Role, Square, WHITE};

const CHECKSUM_BYTES: usize = 16;

// The flags of an array of distances.
const BLACK_TO_MOVE: u8 = 1;
const HAS_DICTIONARIES: u8 = 2;
const WINS_IN_PLIES: u8 = 4;
const LOSSES_IN_PLIES: u8 = 8;
const WIDE_DICTIONARIES: u8 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Metric {
    /// Win, draw or loss.
    Wdl,
    /// The distance to a move that zeroes the 50-move count.
    Dtz,
}

impl Metric {
    pub fn magic(self) -> [u8; 4] {
        match self {
            Self::Wdl => [0x71, 0xe8, 0x23, 0x5d],
            Self::Dtz => [0xd7, 0x66, 0x0c, 0xa5],
        }
    }
}

pub type Content = Box<dyn Deref<Target = [u8]> + Send + Sync>;

pub struct Table {
    content: Content,
    /// With the colours that the file gives the pieces.
    material: Material,
    /// For each file of the leading pawn, one for each side to move that is stored.
    sections: Vec<Section>,
    sides: usize,
}

struct Section {
    numbering: Numbering,
    values: Values,
    /// The distances that the values stand for, in wins, losses, cursed wins and blessed losses.
    dictionaries: [Range<usize>; 4],
}

impl Table {
    /// The error completes a sentence that begins with the file's name.
    pub fn new(content: Content, named: Material, metric: Metric) -> Result<Self, &'static str> {
        let file: &[u8] = &content;
        if file.len() % 64 != CHECKSUM_BYTES {
            return Err("is incomplete");
        }
        // Some downloaders make a file at its full length and then fill it in.
        if file.ends_with(&[0; CHECKSUM_BYTES]) || file.starts_with(&[0; 4]) {
            return Err("is incomplete: parts of it are still zeros");
        }
        if !file.starts_with(&metric.magic()) {
            return Err("is not a Syzygy table");
        }
        let sides = if metric == Metric::Wdl && !named.is_symmetric() { 2 } else { 1 };
        let mut cursor = Cursor::new(&file[..file.len() - CHECKSUM_BYTES], 5);
        let numberings = read_numberings(&mut cursor, named, sides).ok_or("is damaged")?;
        let material = Material::of_pieces(&numberings[0].pieces);
        let holds_it = |it: &Numbering| Material::of_pieces(&it.pieces) == material;
        if material.either_way() != named.either_way() || !numberings.iter().all(holds_it) {
            return Err("holds other pieces than its name says");
        }
        let sections = read_sections(&mut cursor, numberings, metric);
        Ok(Self { sections: sections.ok_or("is incomplete or damaged")?, material, sides, content })
    }

    /// Whatever compressed best, where a capture is the best move.
    pub fn wdl(&self, position: &Position) -> Option<Wdl> {
        let (section, swaps_colours) = self.section(position)?;
        Wdl::ALL.get(self.value(section, position, swaps_colours)?).copied()
    }

    /// Distances are stored for one side to move only.
    pub fn stores_dtz_of(&self, position: &Position) -> Option<bool> {
        let (section, swaps_colours) = self.section(position)?;
        let black_to_move = (position.side_to_move() == BLACK) != swaps_colours;
        let is_for_black = section.values.flags & BLACK_TO_MOVE != 0;
        Some(self.material.is_symmetric() || black_to_move == is_for_black)
    }

    /// The plies that pass before the zeroing move, in a position that is not drawn.
    pub fn quiet_plies(&self, position: &Position, wdl: Wdl) -> Option<i32> {
        let (section, swaps_colours) = self.section(position)?;
        let (flags, mut distance) =
            (section.values.flags, self.value(section, position, swaps_colours)?);
        let (dictionary, in_plies) = match wdl {
            Wdl::Win => (0, flags & WINS_IN_PLIES != 0),
            Wdl::Loss => (1, flags & LOSSES_IN_PLIES != 0),
            Wdl::CursedWin => (2, false),
            Wdl::BlessedLoss | Wdl::Draw => (3, false),
        };
        if flags & HAS_DICTIONARIES != 0 {
            let dictionary = &self.content[section.dictionaries[dictionary].clone()];
            distance = match flags & WIDE_DICTIONARIES {
                0 => (*dictionary.get(distance)?).into(),
                _ => Cursor::new(dictionary, 2 * distance).u16()?.into(),
            };
        }
        Some(distance as i32 * if in_plies { 1 } else { 2 })
    }

    /// The section for a position, and whether the table has its colours the other way round.
    fn section(&self, position: &Position) -> Option<(&Section, bool)> {
        let black_to_move = position.side_to_move() == BLACK;
        let swaps_colours = Material::on_board(position) != self.material
            || (self.material.is_symmetric() && black_to_move);
        let leader = self.sections[0].numbering.pieces[0];
        let file = match leader.role {
            Role::Pawn => {
                let pawns = squares_of(leader, position, swaps_colours);
                folded_file(pawns.max_by_key(|&square| pawn_precedence(square))?)
            }
            _ => 0,
        };
        let side = usize::from(black_to_move != swaps_colours) % self.sides;
        Some((self.sections.get(usize::from(file) * self.sides + side)?, swaps_colours))
    }

    fn value(&self, section: &Section, position: &Position, swaps_colours: bool) -> Option<usize> {
        let (pieces, mut squares) = (&section.numbering.pieces, Squares::new());
        for (nth, &piece) in pieces.iter().enumerate() {
            let twins_before = pieces[..nth].iter().filter(|&&other| other == piece).count();
            squares.push(squares_of(piece, position, swaps_colours).nth(twins_before)?);
        }
        section.values.get(&self.content, section.numbering.number(squares)?)
    }
}

/// Where a piece of the table stands, as the table sees the board.
fn squares_of(piece: Piece, position: &Position, swaps: bool) -> impl Iterator<Item = Square> {
    let (side, viewer) = if swaps { (!piece.side, BLACK) } else { (piece.side, WHITE) };
    position.pieces(side, piece.role).into_iter().map(move |square| square.seen_by(viewer))
}

/// Each byte serves White to move with its lower half, and Black with its upper.
fn read_numberings(cursor: &mut Cursor, named: Material, sides: usize) -> Option<Vec<Numbering>> {
    let pawns = named.counts(Role::Pawn);
    let mut numberings = Vec::new();
    for file in 0..if pawns == [0, 0] { 1 } else { 4 } {
        let places = [cursor.u8()?, if pawns.contains(&0) { 0xff } else { cursor.u8()? }];
        let codes: Vec<_> = (0..named.pieces()).map(|_| cursor.u8()).collect::<Option<_>>()?;
        for side in 0..sides {
            let half = |byte: u8| byte >> (4 * side) & 0xf;
            let pieces: Option<ArrayVec<_, _>> = codes.iter().map(|&it| piece(half(it))).collect();
            numberings.push(Numbering::new(pieces?, places.map(half), file)?);
        }
    }
    cursor.align(2);
    Some(numberings)
}

fn piece(code: u8) -> Option<Piece> {
    let role = *Role::ALL.get(usize::from(code % 8).checked_sub(1)?)?;
    Some(Piece { side: Side::BOTH[usize::from(code / 8)], role })
}

fn read_sections(
    cursor: &mut Cursor,
    numberings: Vec<Numbering>,
    metric: Metric,
) -> Option<Vec<Section>> {
    let read_header = |numbering: Numbering| {
        let values = Values::read_header(cursor, numbering.size)?;
        Some(Section { numbering, values, dictionaries: Default::default() })
    };
    let mut sections: Vec<_> = numberings.into_iter().map(read_header).collect::<Option<_>>()?;
    for Section { values, dictionaries, .. } in &mut sections {
        if metric == Metric::Dtz && values.flags & HAS_DICTIONARIES != 0 {
            let width = if values.flags & WIDE_DICTIONARIES == 0 { 1 } else { 2 };
            cursor.align(width);
            for dictionary in dictionaries {
                let entries = if width == 1 { cursor.u8()?.into() } else { cursor.u16()? };
                *dictionary = cursor.skip(entries.into(), width)?;
            }
        }
    }
    cursor.align(2);
    for locate_part in Blocks::PARTS {
        for section in &mut sections {
            if let Storage::Blocks(blocks) = &mut section.values.storage {
                locate_part(blocks, cursor)?;
            }
        }
    }
    Some(sections)
}
