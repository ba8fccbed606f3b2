//! The daemon as a client sees it. Order and content are asserted; speed belongs in benchmarks.

mod chess;
mod client;
mod go;
mod levels;
mod lines;
mod manual;
mod model;
mod model_othello;
mod options;
mod ordering;
mod othello;
mod tablebases;
