//! Plyward is a game engine daemon. Its interface is the `plyward` binary, described in
//! `protocol.md` and `plyward --help`; this library exports only that program's entry point.

// A module imports only from those above it.
mod support;

mod game;

mod network;

mod search;

mod tree;

mod games;

mod engine;

mod records;

mod protocol;

mod arena;

mod learn;

mod catalog;

mod cli;

#[doc(hidden)]
pub mod internals;

pub use cli::run;
