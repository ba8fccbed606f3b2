//! What the results say, in figures, words and plots.

pub mod chart;
pub mod crosstable;
pub mod pentanomial;
mod ratings;
pub mod report;
pub mod sprt;
pub mod standing;
