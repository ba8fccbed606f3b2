//! The network's numbers in a file of weights. `docs/formats.md` gives the layout.

use nom::Parser;
use nom::combinator::{all_consuming, verify};
use nom::multi::count;
use nom::number::complete::{le_i16, le_u16};

use super::integers::WEIGHT_BITS;
use super::network::{BLOCK_ROWS, Row, WIDTH, row_count};

/// The stored value of a weight of 1.
pub const ONE: f32 = (1 << WEIGHT_BITS) as f32;
const MOST_BLOCKS: u16 = 64;

pub fn to_body(rows: &[Row<i16>]) -> Vec<u8> {
    let shape = [WIDTH, (rows.len() - row_count(0)) / BLOCK_ROWS].map(|it| it as i16);
    shape.iter().chain(rows.as_flattened()).flat_map(|number| number.to_le_bytes()).collect()
}

pub fn from_body(body: &[u8]) -> Result<Vec<Row<i16>>, String> {
    let width = verify(le_u16::<_, ()>, |&width| usize::from(width) == WIDTH);
    let shape = (width, verify(le_u16, |blocks| (1..=MOST_BLOCKS).contains(blocks)));
    let values = shape.flat_map(|(_, blocks)| count(le_i16, WIDTH * row_count(blocks.into())));
    let parsed = all_consuming(values).parse(body);
    Ok(parsed
        .map_err(|_| "its shape or its size is not that of a network for Go")?
        .1
        .as_chunks()
        .0
        .to_vec())
}
