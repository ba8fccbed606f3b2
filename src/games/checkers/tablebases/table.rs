//! A table as it is stored: blocks that are packed one by one, so that a probe unpacks only its own.
//! `docs/formats.md` gives the layout.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use flate2::write::DeflateEncoder;
use flate2::{Compression, Decompress, FlushDecompress, Status};
use nom::Parser;
use nom::number::complete::{le_u64, u8 as byte};
use rayon::prelude::*;

use super::index::{Army, MOST_PIECES, Material};
use super::value::Value;
use crate::game::Game;
use crate::games::Census;
use crate::games::checkers::Checkers;
use crate::support::stored::{Format, FormatError, HEADER_BYTES};

pub const FORMAT: Format = Format { magic: b"PLYWBASE", version: 1, description: "a tablebase" };
pub const EXTENSION: &str = "plytb";
pub const BLOCK: usize = 4096;
/// The length, the material and the census.
const PREAMBLE_BYTES: usize = 8 + 4 + 25;
const CHECKSUM_BYTES: usize = 4;

pub type Bytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

#[derive(Clone)]
pub struct Table {
    pub material: Material,
    pub census: Census,
    file: Bytes,
    /// Where in the file the ends of its blocks are listed. The blocks follow.
    directory: usize,
}

impl Table {
    /// The tables of a file, which may be several files joined.
    pub fn read_all(file: Bytes) -> Result<Vec<Self>, FormatError> {
        let (mut tables, mut start, bytes) = (Vec::new(), 0, (*file).as_ref());
        while tables.is_empty() || start < bytes.len() {
            let rest = &bytes[start..];
            FORMAT.check_header(rest, Checkers::NAME)?;
            let length = rest[HEADER_BYTES..].first_chunk().map(|it| u64::from_le_bytes(*it));
            let sealed = length.and_then(|length| rest.get(..length.try_into().ok()?));
            let sealed =
                sealed.filter(|it| it.len() > HEADER_BYTES).ok_or(FormatError::Checksum)?;
            let (_, body) = FORMAT.unseal(sealed, Checkers::NAME)?;
            let (material, census) =
                preamble(body).ok_or(FormatError::Foreign(FORMAT.description))?;
            let directory = start + HEADER_BYTES + PREAMBLE_BYTES;
            tables.push(Self { material, census, file: Arc::clone(&file), directory });
            start += sealed.len();
        }
        Ok(tables)
    }

    pub fn blocks(&self) -> usize {
        self.material.places().div_ceil(BLOCK)
    }

    pub fn unpack(&self, block: usize, values: &mut [u8; BLOCK]) -> Option<()> {
        let (ends, blocks) =
            (*self.file).as_ref()[self.directory..].split_at_checked(4 * self.blocks())?;
        let end = |block: usize| u32::from_le_bytes(ends.as_chunks().0[block]) as usize;
        let packed = blocks.get(block.checked_sub(1).map_or(0, end)..end(block))?;
        let status = Decompress::new(false).decompress(packed, values, FlushDecompress::Finish);
        (status.ok()? == Status::StreamEnd).then_some(())
    }

    pub fn unpack_all(&self, places: &[AtomicU8]) -> Option<()> {
        places.par_chunks(BLOCK).enumerate().try_for_each(|(block, places)| {
            let mut values = [0; BLOCK];
            self.unpack(block, &mut values)?;
            places.iter().zip(values).for_each(|(place, value)| place.store(value, Relaxed));
            Some(())
        })
    }
}

fn preamble(body: &[u8]) -> Option<(Material, Census)> {
    let count = || nom::combinator::verify(byte::<_, ()>, |&count| count < MOST_PIECES);
    let army = || (count(), count()).map(|(men, kings)| Army { men, kings });
    let census = (le_u64, le_u64, le_u64, byte).map(|(wins, losses, draws, longest_dtz)| Census {
        wins,
        losses,
        draws,
        longest_dtz,
    });
    let (_, (_, own, enemy, census)) = (le_u64, army(), army(), census).parse(body).ok()?;
    let material = Material([own, enemy]);
    let is_known = own.pieces() > 0 && enemy.pieces() > 0 && material.pieces() <= MOST_PIECES;
    is_known.then_some((material, census))
}

/// The file of a solved table, and its census.
pub fn pack(material: Material, places: &[AtomicU8]) -> (Vec<u8>, Census) {
    let new_packer = || DeflateEncoder::new(Vec::new(), Compression::default());
    let (blocks, censuses): (Vec<_>, Vec<_>) =
        places.par_chunks(BLOCK).map_init(new_packer, pack_block).unzip();
    let census: Census = censuses.into_iter().sum();
    let (mut ends, mut end) = (Vec::new(), 0);
    for block in &blocks {
        end += block.len();
        ends.extend((end as u32).to_le_bytes());
    }
    let length = HEADER_BYTES + PREAMBLE_BYTES + ends.len() + end + CHECKSUM_BYTES;
    let mut body = (length as u64).to_le_bytes().to_vec();
    body.extend(material.0.map(|army| [army.men, army.kings]).as_flattened());
    body.extend([census.wins, census.losses, census.draws].map(u64::to_le_bytes).as_flattened());
    body.push(census.longest_dtz);
    body.extend(ends);
    blocks.into_iter().for_each(|block| body.extend(block));
    (FORMAT.seal(Checkers::NAME, &body), census)
}

fn pack_block(packer: &mut DeflateEncoder<Vec<u8>>, places: &[AtomicU8]) -> (Vec<u8>, Census) {
    let (mut values, mut counts, mut last) = ([0; BLOCK], [0; 256], Value::DRAW.0);
    for (stored, place) in values.iter_mut().zip(places) {
        let value = place.load(Relaxed);
        counts[usize::from(value)] += 1;
        // Nobody asks for what is no position, and a repeated value packs best.
        last = if value == Value::NO_POSITION.0 { last } else { value };
        *stored = last;
    }
    let present = (0..Value::NO_POSITION.0).map(Value).zip(counts).filter(|&(_, count)| count > 0);
    let census = present.map(|(value, count)| Census::of(value.result(), value.dtz(), count)).sum();
    let packed = packer.write_all(&values).and_then(|()| packer.reset(Vec::new()));
    (packed.expect("a vector takes all that is written"), census)
}
