//! What a match keeps on disk.

pub mod archive;
pub mod folder;
pub mod journal;
pub mod log;
