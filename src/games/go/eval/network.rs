//! A small residual network over the points of a board, for the engine's integers and the trainer's
//! floats alike.
//!
//! Each point has a row of numbers. A block lets it look at four views: its own row, the sum of its
//! neighbours', the sum of its diagonals', and a summary of its chain or region. No view has a
//! direction, so the network is the same under all symmetries, at half the cost of a convolution.

use std::array::from_fn;

use super::inputs::{INPUTS, Inputs};
use crate::games::go::rules::MOST_POINTS;
use crate::support::cpu::Cpu;

pub const WIDTH: usize = 32;
/// The summary of a group has the greatest of its points' numbers before this place in a row, and
/// from there on a quarter of the sum over its liberties.
pub const HALF: usize = WIDTH / 2;
pub const VIEWS: usize = 4;
/// The matrices that follow those of the views: for the mean of the board, and back to the trunk.
pub const MEAN: usize = VIEWS;
pub const OUTPUT: usize = VIEWS + 1;
/// A block's matrices and its bias.
pub const BLOCK_ROWS: usize = (OUTPUT + 1) * WIDTH + 1;
/// For a point's ownership, for a move on it, and for a pass.
pub const HEADS: usize = 3;

pub type Row<T> = [T; WIDTH];
/// A row for each input.
pub type Matrix<T> = [Row<T>; WIDTH];

pub trait Number: Copy + Default + Send + Sync + 'static {
    const LEAST: Self;

    fn plus(self, other: Self) -> Self;

    fn greater(self, other: Self) -> Self;

    fn quarter(self) -> Self;

    fn mean(rows: &[Row<Self>]) -> Row<Self>;

    /// The product of activations and weights.
    fn dot(row: &Row<Self>, weights: &Row<Self>) -> f32;

    /// A weight as an activation.
    fn as_activation(self) -> Self {
        self
    }

    /// As [`Self::add_products`] wants it.
    fn arranged(matrix: &Matrix<Self>) -> Matrix<Self> {
        *matrix
    }

    /// Adds to each row of `sums` the same row of each of `inputs` times its matrix.
    fn add_products<const N: usize>(
        cpu: Cpu,
        sums: &mut [Row<Self>],
        inputs: [&[Row<Self>]; N],
        matrices: &[Matrix<Self>],
    );
}

/// As `array::from_fn`, which is not sure to be inlined and so to become vector instructions.
#[inline(always)]
pub fn lanes<T: Copy + Default, const N: usize>(of_lane: impl Fn(usize) -> T) -> [T; N] {
    let (mut all, mut lane) = ([T::default(); N], 0);
    while lane < N {
        all[lane] = of_lane(lane);
        lane += 1;
    }
    all
}

#[inline(always)]
pub fn sum<T: Number, const N: usize>(a: &[T; N], b: &[T; N]) -> [T; N] {
    lanes(|lane| a[lane].plus(b[lane]))
}

/// The sum of four rows.
#[inline(always)]
pub fn gather<T: Number>(rows: &[Row<T>], [a, b, c, d]: [usize; 4]) -> Row<T> {
    sum(&sum(&rows[a], &rows[b]), &sum(&rows[c], &rows[d]))
}

/// A row for each point, and one of zeros for what lies off the board.
#[derive(Clone)]
#[repr(align(64))]
pub struct Plane<T>(pub [Row<T>; MOST_POINTS + 1]);

impl<T: Number> Plane<T> {
    pub fn new() -> Box<Self> {
        Box::new(Self([Row::default(); _]))
    }
}

#[repr(align(64))]
pub struct Block<T> {
    pub matrices: [Matrix<T>; OUTPUT + 1],
    bias: Row<T>,
}

/// What a block works out on its way.
pub struct Workings<T> {
    pub views: [Box<Plane<T>>; VIEWS],
    pub mean: Row<T>,
    pub hidden: Box<Plane<T>>,
}

impl<T: Number> Workings<T> {
    pub fn new() -> Self {
        Self { views: from_fn(|_| Plane::new()), mean: Row::default(), hidden: Plane::new() }
    }
}

pub struct Network<T> {
    embeddings: Vec<Row<T>>,
    pub blocks: Vec<Block<T>>,
    pub heads: [Row<T>; HEADS],
}

/// How many rows of weights a network with so many blocks has.
pub const fn row_count(blocks: usize) -> usize {
    INPUTS + blocks * BLOCK_ROWS + HEADS
}

impl<T: Number> Network<T> {
    /// From the rows of the inputs, then those of each block, and then the heads.
    pub fn new(rows: &[Row<T>]) -> Self {
        let (embeddings, rest) = rows.split_at(INPUTS);
        let (blocks, heads) = rest.as_chunks::<BLOCK_ROWS>();
        let block = |rows: &[Row<T>; BLOCK_ROWS]| {
            let (matrices, bias) = rows.as_chunks();
            let matrices = from_fn(|index| T::arranged(&matrices[index]));
            Block { matrices, bias: bias[0].map(T::as_activation) }
        };
        Self {
            embeddings: embeddings.iter().map(|row| row.map(T::as_activation)).collect(),
            blocks: blocks.iter().map(block).collect(),
            heads: from_fn(|index| heads[index]),
        }
    }

    /// Leaves a row for each point in `trunk`. The blocks take turns at the `workings`.
    #[inline(always)]
    pub fn forward(
        &self,
        cpu: Cpu,
        inputs: &Inputs,
        trunk: &mut Plane<T>,
        workings: &mut [Workings<T>],
    ) {
        for (row, &[a, b, c, d]) in trunk.0.iter_mut().zip(&inputs.of_point) {
            *row = gather(&self.embeddings, [a.into(), b.into(), c.into(), d.into()]);
        }
        for (index, block) in self.blocks.iter().enumerate() {
            block.forward(cpu, inputs, trunk, &mut workings[index % workings.len()]);
        }
    }
}

impl<T: Number> Block<T> {
    #[inline(always)]
    fn forward(&self, cpu: Cpu, inputs: &Inputs, trunk: &mut Plane<T>, work: &mut Workings<T>) {
        let (geometry, area) = (inputs.geometry, inputs.geometry.area());
        let [own, neighbours, diagonals, groups] = &mut work.views;
        let summaries = summarise_groups(inputs, trunk, &mut work.hidden);
        for point in 0..area {
            own.0[point] = trunk.0[point];
            neighbours.0[point] = gather(&trunk.0, geometry.neighbours(point));
            diagonals.0[point] = gather(&trunk.0, geometry.diagonals(point));
            groups.0[point] = summaries[usize::from(inputs.groups[point])];
        }
        work.mean = T::mean(&trunk.0[..area]);
        let mut bias = [self.bias];
        T::add_products(cpu, &mut bias, [&[work.mean]], &self.matrices[MEAN..]);

        let hidden = &mut work.hidden.0[..area];
        hidden.fill(bias[0]);
        T::add_products(
            cpu,
            hidden,
            [&own.0, &neighbours.0, &diagonals.0, &groups.0],
            &self.matrices,
        );
        hidden.as_flattened_mut().iter_mut().for_each(|unit| *unit = unit.greater(T::default()));
        T::add_products(cpu, &mut trunk.0[..area], [hidden], &self.matrices[OUTPUT..]);
    }
}

/// Lets news of a weakness or an eye cross a whole chain in one block.
#[inline(always)]
fn summarise_groups<'a, T: Number>(
    inputs: &Inputs,
    trunk: &Plane<T>,
    room: &'a mut Plane<T>,
) -> &'a [Row<T>] {
    let summaries = &mut room.0[..inputs.group_count];
    summaries.fill(lanes(|lane| if lane < HALF { T::LEAST } else { T::default() }));
    for (row, &group) in trunk.0.iter().zip(&inputs.groups) {
        let most = &mut summaries[usize::from(group)].as_chunks_mut::<HALF>().0[0];
        *most = lanes(|lane| most[lane].greater(row[lane]));
    }
    for &[group, liberty] in &inputs.liberties {
        let (total, row) = (
            &mut summaries[usize::from(group)].as_chunks_mut::<HALF>().0[1],
            &trunk.0[usize::from(liberty)],
        );
        *total = lanes(|lane| total[lane].plus(row[HALF + lane].quarter()));
    }
    summaries
}
