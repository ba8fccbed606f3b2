//! What the results say, in figures, words and plots.

pub mod chart;
pub mod pentanomial;
pub mod report;
pub mod sprt;
pub mod standing;
