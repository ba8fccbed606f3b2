//! One side's hidden layer along a run of similar boards.
//!
//! Each board's sums are made from those of the one before, as in the search. Gradients go back
//! the same way: an input's row is due the slopes of all boards from when it came on until it went
//! off, which is the difference of a running total at those two moments.

use crate::game::Side;
use crate::games::chess::inputs::Scene;
use crate::games::chess::network::{BLOCK, Network};

pub type Lanes = [f32; BLOCK];

/// Rows of weights, and the gradient by each. Without a gradient, nothing is learned.
pub struct Rows<'a> {
    pub weights: &'a [Lanes],
    pub gradient: Option<&'a mut [Lanes]>,
}

pub struct Perspective {
    side: Side,
    /// What `sums` are for.
    shown: Option<Scene>,
    sums: Vec<Lanes>,
    /// The running total of the slopes by `sums`.
    slopes: Vec<Lanes>,
    has_slopes: bool,
}

impl Perspective {
    #[inline(always)]
    pub fn new(side: Side, blocks: usize) -> Self {
        let zeros = vec![[0.0; BLOCK]; blocks];
        Self { side, shown: None, sums: zeros.clone(), slopes: zeros, has_slopes: false }
    }

    #[inline(always)]
    pub fn show(&mut self, scene: &Scene, rows: &mut Rows) {
        let (view, occupied) = (scene.view(self.side), scene.board.occupied());
        let is_near = |before: &Scene| {
            before.view(self.side) == view
                && 2 * (scene.differences(before) & occupied).len() < occupied.len()
        };
        let before = self.shown.filter(is_near).unwrap_or_else(
            #[inline(always)]
            || {
                self.finish(rows);
                let blocks = self.sums.len();
                self.sums.copy_from_slice(&rows.weights[Network::BIAS_ROW * blocks..][..blocks]);
                Scene::default()
            },
        );
        let changed = scene.differences(&before);
        for square in changed & before.board.occupied() {
            self.switch(view.row(before.input(square)), -1.0, rows);
        }
        for square in changed & occupied {
            self.switch(view.row(scene.input(square)), 1.0, rows);
        }
        self.shown = Some(*scene);
    }

    /// Turns an input on with a `sign` of 1, or off with -1.
    #[inline(always)]
    fn switch(&mut self, input: usize, sign: f32, rows: &mut Rows) {
        let start = input * self.sums.len();
        add_scaled(&mut self.sums, &rows.weights[start..], sign);
        if self.has_slopes
            && let Some(gradient) = &mut rows.gradient
        {
            add_scaled(&mut gradient[start..], &self.slopes, -sign);
        }
    }

    /// This side's share of the prediction, through the output weights in `row`.
    #[inline(always)]
    pub fn output(&self, row: usize, rows: &Rows) -> f32 {
        let mut products: Lanes = [0.0; BLOCK];
        for (sums, weights) in self.sums.iter().zip(&rows.weights[row * self.sums.len()..]) {
            for lane in 0..BLOCK {
                let unit = clipped(sums[lane]);
                products[lane] += unit * unit * weights[lane];
            }
        }
        // By halves, since the compiler may not reorder a sum of floats to vectorise it.
        for half in [16, 8, 4, 2, 1] {
            for lane in 0..half {
                products[lane] += products[lane + half];
            }
        }
        products[0]
    }

    /// Takes in the slope of the loss by the last [`Self::output`].
    #[inline(always)]
    pub fn learn(&mut self, row: usize, slope: f32, rows: &mut Rows) {
        let Some(gradient) = &mut rows.gradient else { return };
        let start = row * self.sums.len();
        let outputs = rows.weights[start..].iter().zip(&mut gradient[start..]);
        for ((&sums, slopes), (&weights, gradient)) in
            self.sums.iter().zip(&mut self.slopes).zip(outputs)
        {
            let (mut by_weight, mut by_sum) = (*gradient, *slopes);
            for lane in 0..BLOCK {
                let unit = clipped(sums[lane]);
                by_weight[lane] += slope * unit * unit;
                by_sum[lane] += 2.0 * slope * if unit < 1.0 { unit } else { 0.0 } * weights[lane];
            }
            (*gradient, *slopes) = (by_weight, by_sum);
        }
        self.has_slopes = true;
    }

    /// Gives the inputs that are still on their slopes. The gradient is whole only after this.
    #[inline(always)]
    pub fn finish(&mut self, rows: &mut Rows) {
        if let Some(scene) = self.shown.take()
            && std::mem::take(&mut self.has_slopes)
            && let Some(gradient) = &mut rows.gradient
        {
            let (view, blocks) = (scene.view(self.side), self.sums.len());
            add_scaled(&mut gradient[Network::BIAS_ROW * blocks..], &self.slopes, 1.0);
            for square in scene.board.occupied() {
                let row = view.row(scene.input(square));
                add_scaled(&mut gradient[row * blocks..], &self.slopes, 1.0);
            }
            self.slopes.fill([0.0; BLOCK]);
        }
    }
}

/// Unlike `clamp`, this need not pass on a NaN, and so is two instructions.
#[inline(always)]
fn clipped(sum: f32) -> f32 {
    let positive = if sum > 0.0 { sum } else { 0.0 };
    if positive < 1.0 { positive } else { 1.0 }
}

/// As far as the shorter row goes.
#[inline(always)]
fn add_scaled(sums: &mut [Lanes], terms: &[Lanes], factor: f32) {
    for (sums, &terms) in sums.iter_mut().zip(terms) {
        let mut block = *sums;
        for lane in 0..BLOCK {
            block[lane] += factor * terms[lane];
        }
        *sums = block;
    }
}
