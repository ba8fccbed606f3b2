//! Reading a file that may end anywhere.

use std::ops::Range;

/// A place in a file. Numbers are little-endian, and whatever lies beyond the end is `None`.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    file: &'a [u8],
    offset: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(file: &'a [u8], offset: usize) -> Self {
        Self { file, offset }
    }

    pub fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let bytes = *self.file.get(self.offset..)?.first_chunk()?;
        self.offset += N;
        Some(bytes)
    }

    pub fn u8(&mut self) -> Option<u8> {
        self.take().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Option<u16> {
        self.take().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.take().map(u32::from_le_bytes)
    }

    /// Passes over an array, and returns where it lies.
    pub fn skip(&mut self, items: u64, item_bytes: usize) -> Option<Range<usize>> {
        let length = usize::try_from(items).ok()?.checked_mul(item_bytes)?;
        let range = self.offset..self.offset.checked_add(length)?;
        self.offset = range.end;
        (range.end <= self.file.len()).then_some(range)
    }

    pub fn align(&mut self, bytes: usize) {
        self.offset = self.offset.next_multiple_of(bytes);
    }
}
