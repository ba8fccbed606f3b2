//! What a match keeps on disk.

pub mod folder;
pub mod journal;
