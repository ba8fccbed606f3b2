//! An array of values, as a table stores it.
//!
//! A symbol stands for one value, or for a pair of other symbols. Symbols are written in a
//! canonical Huffman code, in blocks of equal size, and a sparse index leads to about the right one.

use std::ops::Range;
use std::sync::OnceLock;

use super::bytes::Cursor;

const IS_CONSTANT: u8 = 128;
/// In place of the second half of a pair, this marks a symbol that stands for one value.
const NO_SYMBOL: usize = 0xfff;

pub struct Values {
    /// The lower bits belong to the table.
    pub flags: u8,
    pub storage: Storage,
}

pub enum Storage {
    Constant(u8),
    Blocks(Box<Blocks>),
}

/// The codes of one length.
struct CodeRange {
    bits: u32,
    /// The lowest code, in the top bits.
    lowest: u64,
    first_symbol: u16,
}

/// The ranges are parts of the file.
#[derive(Default)]
pub struct Blocks {
    block_bytes: usize,
    block_count: u64,
    /// Values for each entry of the sparse index.
    span: u64,
    index_entries: u64,
    length_entries: u64,
    /// The shortest first.
    codes: Vec<CodeRange>,
    symbols: Range<usize>,
    sparse_index: Range<usize>,
    lengths: Range<usize>,
    blocks: Range<usize>,
    /// How many values each symbol stands for. Most tables are never probed, so this waits.
    expansions: OnceLock<Option<Vec<u16>>>,
}

impl Values {
    pub fn read_header(cursor: &mut Cursor, count: u64) -> Option<Self> {
        let flags = cursor.u8()?;
        let storage = match flags & IS_CONSTANT {
            0 => Storage::Blocks(Box::new(Blocks::read_header(cursor, count)?)),
            _ => Storage::Constant(cursor.u8()?),
        };
        Some(Self { flags, storage })
    }

    pub fn get(&self, file: &[u8], number: u64) -> Option<usize> {
        match &self.storage {
            Storage::Constant(value) => Some((*value).into()),
            Storage::Blocks(blocks) => blocks.get(file, number),
        }
    }
}

impl Blocks {
    /// After the headers, a file holds each of these parts for all of its arrays in turn.
    pub const PARTS: [fn(&mut Self, &mut Cursor) -> Option<()>; 3] = [
        |this, cursor| cursor.skip(this.index_entries, 6).map(|part| this.sparse_index = part),
        |this, cursor| cursor.skip(this.length_entries, 2).map(|part| this.lengths = part),
        |this, cursor| {
            cursor.align(64);
            cursor.skip(this.block_count, this.block_bytes).map(|part| this.blocks = part)
        },
    ];

    fn read_header(cursor: &mut Cursor, count: u64) -> Option<Self> {
        let mut power_of_two = || cursor.u8().filter(|&bits| bits < 32).map(|bits| 1_u32 << bits);
        let (block_bytes, span) = (power_of_two()? as usize, u64::from(power_of_two()?));
        let (padding, block_count) = (u64::from(cursor.u8()?), u64::from(cursor.u32()?));
        let codes = read_codes(cursor)?;
        let symbol_count = cursor.u16()?;
        let symbols = cursor.skip(symbol_count.into(), 3)?;
        cursor.skip((symbol_count % 2).into(), 1)?;
        Some(Self {
            block_bytes,
            block_count,
            span,
            index_entries: count.div_ceil(span),
            length_entries: block_count + padding,
            codes,
            symbols,
            ..Self::default()
        })
    }

    fn get(&self, file: &[u8], number: u64) -> Option<usize> {
        let symbols = &file[self.symbols.clone()];
        let expansions = self.expansions.get_or_init(|| expansions(symbols)).as_ref()?;
        let expansion = |symbol: usize| expansions.get(symbol).copied().map(i64::from);
        let (block, mut offset) = self.locate(file, number)?;
        let block = file[self.blocks.clone()].chunks(self.block_bytes).nth(block)?;

        let mut bit = 0;
        let mut symbol = loop {
            let ahead = bits_from(block, bit)?;
            let code = self.codes.iter().find(|code| ahead >= code.lowest)?;
            let rank = (ahead - code.lowest) >> (64 - code.bits);
            let symbol = usize::from(code.first_symbol).checked_add(rank as usize)?;
            if offset < expansion(symbol)? {
                break symbol;
            }
            offset -= expansion(symbol)?;
            bit += code.bits as usize;
        };
        loop {
            match halves(symbols, symbol)? {
                (value, NO_SYMBOL) => return Some(value),
                (left, _) if offset < expansion(left)? => symbol = left,
                (left, right) => (symbol, offset) = (right, offset - expansion(left)?),
            }
        }
    }

    /// The block that holds a value, and how many come before it there.
    fn locate(&self, file: &[u8], number: u64) -> Option<(usize, i64)> {
        let length = |block: usize| {
            let stored = Cursor::new(&file[self.lengths.clone()], block.checked_mul(2)?).u16()?;
            Some(i64::from(stored) + 1)
        };
        // An entry locates the value in the middle of its span.
        let entry = 6 * (number / self.span) as usize;
        let mut entry = Cursor::new(&file[self.sparse_index.clone()], entry);
        let mut block = entry.u32()? as usize;
        let past_middle = (number % self.span) as i64 - (self.span / 2) as i64;
        let mut offset = i64::from(entry.u16()?) + past_middle;
        while offset < 0 {
            block = block.checked_sub(1)?;
            offset += length(block)?;
        }
        while offset >= length(block)? {
            offset -= length(block)?;
            block += 1;
        }
        Some((block, offset))
    }
}

fn read_codes(cursor: &mut Cursor) -> Option<Vec<CodeRange>> {
    let [longest, shortest] = cursor.take()?.map(u32::from);
    if shortest == 0 || longest > 56 {
        return None;
    }
    let read = |bits| Some(CodeRange { bits, lowest: 0, first_symbol: cursor.u16()? });
    let mut codes: Vec<_> = (shortest..=longest).map(read).collect::<Option<_>>()?;
    // Longer codes are lower, and each length begins where the next longer one ends.
    for longer in (1..codes.len()).rev() {
        let count = codes[longer - 1].first_symbol.checked_sub(codes[longer].first_symbol)?;
        let width = u64::from(count).checked_mul(1 << (64 - codes[longer].bits))?;
        codes[longer - 1].lowest = codes[longer].lowest.checked_add(width)?;
    }
    Some(codes)
}

/// At least 56 bits of a block, in the top of the result. Zeros follow its end.
fn bits_from(block: &[u8], bit: usize) -> Option<u64> {
    let rest = block.get(bit / 8..)?;
    let bytes = rest.first_chunk().copied();
    let bytes = bytes.unwrap_or_else(|| std::array::from_fn(|nth| *rest.get(nth).unwrap_or(&0)));
    Some(u64::from_be_bytes(bytes) << (bit % 8))
}

/// Two numbers of 12 bits.
fn halves(symbols: &[u8], symbol: usize) -> Option<(usize, usize)> {
    let [low, middle, high] = Cursor::new(symbols, 3 * symbol).take()?.map(usize::from);
    Some((low | (middle & 0xf) << 8, middle >> 4 | high << 4))
}

/// `None` if a symbol contains itself.
fn expansions(symbols: &[u8]) -> Option<Vec<u16>> {
    fn expand(symbols: &[u8], symbol: usize, known: &mut [u16], depth: u32) -> Option<u16> {
        // A symbol stands for at most 256 values, so none nests deeper.
        if *known.get(symbol)? == 0 && depth <= 256 {
            known[symbol] =
                match halves(symbols, symbol)? {
                    (_, NO_SYMBOL) => 1,
                    (left, right) => expand(symbols, left, known, depth + 1)?
                        .checked_add(expand(symbols, right, known, depth + 1)?)?,
                };
        }
        Some(known[symbol]).filter(|&count| count > 0)
    }
    let mut known = vec![0; symbols.len() / 3];
    (0..known.len()).try_for_each(|symbol| expand(symbols, symbol, &mut known, 0).map(drop))?;
    Some(known)
}
