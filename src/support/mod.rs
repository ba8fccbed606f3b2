//! What any program needs and no library gave.

pub mod cpu;
pub mod interrupt;
pub mod memory;
pub mod packing;
pub mod paged;
pub mod plot;
pub mod script;
pub mod stored;
pub mod text;
