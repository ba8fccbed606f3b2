//! The memory of the hash table, shared by all threads without locks. Each searcher lays out
//! its own entries in the buckets.
#![allow(unsafe_code)]

use std::io;
use std::sync::atomic::AtomicU64;

use memmap2::MmapRaw;

use crate::support::cpu::scattered_memory;

/// Half a cache line. An unused bucket is all zeros.
pub type Bucket = [AtomicU64; 4];

pub struct Table {
    memory: MmapRaw,
    generation: u8,
    /// Whether a clear has work to do: entries to erase, or pages still to take.
    needs_clearing: bool,
}

impl Table {
    /// An empty table. Its pages are taken from the system as they are first used or cleared.
    pub fn new(mebibytes: usize) -> io::Result<Self> {
        Self::of_bytes(mebibytes.max(1).checked_mul(1 << 20).ok_or(io::ErrorKind::OutOfMemory)?)
    }

    /// As [`Self::new`], for searches so short that a mebibyte would only crowd the caches.
    pub fn of_bytes(bytes: usize) -> io::Result<Self> {
        let memory = scattered_memory(bytes)?;
        Ok(Self { memory: memory.into(), generation: 0, needs_clearing: true })
    }

    pub fn mebibytes(&self) -> usize {
        self.memory.len() >> 20
    }

    pub fn clear(&mut self) {
        if self.needs_clearing {
            self.write_zeros();
        }
    }

    /// Clears the table and takes all its pages now, so that no search pays for them.
    pub fn write_zeros(&mut self) {
        // SAFETY: the mapping is writable for its length, and `&mut self` excludes all readers.
        unsafe { self.memory.as_mut_ptr().write_bytes(0, self.memory.len()) };
        (self.generation, self.needs_clearing) = (0, false);
    }

    pub(super) fn begin_search(&mut self) {
        (self.generation, self.needs_clearing) = (self.generation.wrapping_add(1), true);
    }

    /// Counts searches, so that entries of earlier ones can be replaced first.
    #[inline(always)]
    pub fn generation(&self) -> u8 {
        self.generation
    }

    /// The bucket that the high bits of `key` select.
    #[inline(always)]
    pub fn bucket(&self, key: u64) -> &Bucket {
        let buckets = self.buckets();
        &buckets[((u128::from(key) * buckets.len() as u128) >> 64) as usize]
    }

    /// The two buckets of the cache line that the high bits of `key` select.
    #[inline(always)]
    pub fn cache_line(&self, key: u64) -> &[Bucket; 2] {
        let lines = self.buckets().as_chunks().0;
        &lines[((u128::from(key) * lines.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub(super) fn buckets(&self) -> &[Bucket] {
        let count = self.memory.len() / size_of::<Bucket>();
        // SAFETY: the mapping is page-aligned, writable, private and lives as long as `self`;
        // any bits are a valid atomic, and shared access goes only through these atomics.
        unsafe { std::slice::from_raw_parts(self.memory.as_mut_ptr().cast(), count) }
    }
}
