//! Measuring how well Othello's shallow searches foretell deep ones.

use std::io;

use nalgebra::{SMatrix, SVector};

use super::data::games_file::StoredGame;
use crate::game::{Evaluation, Game, GameHistory};
use crate::games::othello::spread::{Spread, TERMS, terms};
use crate::games::othello::{Othello, OthelloSearcher, OthelloWeights};
use crate::learn::data::MoveCode;
use crate::search::{Control, Limits, Report, Request, Table, ThreadPool};

const DEEPEST: u32 = 10;
const MOST_EMPTIES_SOLVED: u32 = 20;

/// The position of the `index`th game to measure. They cover the stages of a game evenly.
pub fn sample(game: &StoredGame, index: usize) -> Option<Othello> {
    let codes = game.opening.iter().copied().chain(game.turns.iter().map(|it| it.move_code));
    let play = |position: Othello, code| Some(position.play(position.move_from_code(code)?));
    let start = game.start.is_none().then(Othello::start)?;
    let position = codes.take(10 + index % 40).try_fold(start, play);
    position.filter(|position| position.count_moves() > 0)
}

/// A least-squares fit of the differences between scores, as its normal equations.
pub struct SpreadFit {
    weights: OthelloWeights,
    table: Table,
    products: SMatrix<f64, TERMS, TERMS>,
    targets: SVector<f64, TERMS>,
}

impl SpreadFit {
    pub fn new(mut weights: OthelloWeights) -> io::Result<Self> {
        weights.spread = None;
        Ok(Self {
            weights,
            table: Table::new(8)?,
            products: SMatrix::zeros(),
            targets: SVector::zeros(),
        })
    }

    /// Searches a position at every depth, and compares the scores that ProbCut would.
    pub fn measure(&mut self, position: Othello) {
        let (history, empties) =
            (GameHistory::new(position), position.discs.empties().count_ones());
        let mut pool = ThreadPool::<OthelloSearcher>::new(self.weights.clone());
        let mut scores = vec![(0, position.static_eval(&self.weights).0)];
        let mut keep =
            |report: &Report<_>| scores.push((report.iteration.depth, report.lines[0].score.0));
        self.table.clear();
        let request = Request::best_move(&history, Limits::depth(DEEPEST.min(empties - 1)));
        pool.search(&request, &mut self.table, &Control::default(), &mut keep);
        if empties <= MOST_EMPTIES_SOLVED {
            pool.best_move(&history, Limits::default(), &mut self.table).inspect(keep);
        }
        for &(deep, truth) in &scores[1..] {
            let is_compared = |depth| {
                depth == 0 || (2 * depth <= deep + 1 && depth < deep && depth % 2 == deep % 2)
            };
            for &(shallow, guess) in scores.iter().filter(|(depth, _)| is_compared(*depth)) {
                self.add(terms(empties, shallow, deep), f64::from(truth - guess));
            }
        }
    }

    fn add(&mut self, terms: [f32; TERMS], difference: f64) {
        // The mean of this is the standard deviation of a normal distribution.
        let spread = difference.abs() * std::f64::consts::FRAC_PI_2.sqrt();
        let terms = SVector::from(terms.map(f64::from));
        self.products += terms * terms.transpose();
        self.targets += terms * spread;
    }

    /// `None` if the positions were too few to tell the terms apart.
    pub fn solve(&self) -> Option<Spread> {
        let factors = self.products.cholesky().filter(|it| it.l().diagonal().min() > 1e-3)?;
        Some(Spread(factors.solve(&self.targets).cast().into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_finds_the_spread_that_made_the_differences() {
        let truth = Spread([300.0, -100.0, 400.0, 150.0, -50.0, 80.0]);
        let mut fit = SpreadFit::new(OthelloWeights::default()).unwrap();
        assert_eq!(fit.solve(), None);
        for (empties, shallow) in (12..50).flat_map(|empties| (0..5).map(move |it| (empties, it))) {
            for deep in [5, 9, empties] {
                let mean = f64::from(truth.between(empties, shallow, deep))
                    / std::f64::consts::FRAC_PI_2.sqrt();
                fit.add(terms(empties, shallow, deep), -mean);
            }
        }
        let found = fit.solve().unwrap();
        assert!(found.0.iter().zip(truth.0).all(|(a, b)| (a - b).abs() < 0.5), "{found:?}");
    }
}
