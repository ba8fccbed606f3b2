//! From the slopes of the trunk's last rows back to the gradient of every weight.

use std::array::from_fn;

use super::floats::{add_gradient, total};
use crate::games::go::eval::inputs::{INPUTS, Inputs};
use crate::games::go::eval::network::{
    BLOCK_ROWS, HALF, MEAN, Matrix, Network, Number, OUTPUT, Plane, Row, VIEWS, WIDTH, Workings,
    gather, lanes, sum,
};
use crate::support::cpu::Cpu;

/// A network with the transposed matrices of each block.
pub struct TwoWayNetwork {
    pub forward: Network<f32>,
    transposed: Vec<Transposed>,
}

#[repr(align(64))]
struct Transposed([Matrix<f32>; OUTPUT + 1]);

impl TwoWayNetwork {
    pub fn new(rows: &[Row<f32>]) -> Self {
        let forward = Network::new(rows);
        let transpose = |matrix: &Matrix<f32>| from_fn(|row| from_fn(|column| matrix[column][row]));
        let of_blocks =
            forward.blocks.iter().map(|it| Transposed(it.matrices.each_ref().map(transpose)));
        Self { transposed: of_blocks.collect(), forward }
    }
}

/// The slopes of the loss.
pub struct Slopes {
    pub trunk: Box<Plane<f32>>,
    hidden: Box<Plane<f32>>,
    view: Box<Plane<f32>>,
    groups: Box<Plane<f32>>,
}

impl Slopes {
    pub fn new() -> Self {
        Self { trunk: Plane::new(), hidden: Plane::new(), view: Plane::new(), groups: Plane::new() }
    }

    /// Adds to the gradient of all but the heads.
    #[inline(always)]
    pub fn propagate(
        &mut self,
        cpu: Cpu,
        network: &TwoWayNetwork,
        (inputs, workings): (&Inputs, &[Workings<f32>]),
        gradient: &mut [Row<f32>],
    ) {
        let (of_inputs, rest) = gradient.split_at_mut(INPUTS);
        let blocks = rest.as_chunks_mut().0.iter_mut().zip(&network.transposed).zip(workings);
        for ((gradient, transposed), workings) in blocks.rev() {
            self.through_block(cpu, &transposed.0, (inputs, workings), gradient);
        }
        for (slopes, inputs) in self.trunk.0.iter().zip(&inputs.of_point) {
            for &input in inputs {
                of_inputs[usize::from(input)] = sum(&of_inputs[usize::from(input)], slopes);
            }
        }
    }

    #[inline(always)]
    fn through_block(
        &mut self,
        cpu: Cpu,
        transposed: &[Matrix<f32>],
        (inputs, work): (&Inputs, &Workings<f32>),
        gradient: &mut [Row<f32>; BLOCK_ROWS],
    ) {
        let (geometry, area) = (inputs.geometry, inputs.geometry.area());
        let (matrices, bias) = gradient.as_chunks_mut::<WIDTH>();
        let (trunk, hidden) = (&mut self.trunk.0[..area], &mut self.hidden.0[..area]);
        add_gradient(cpu, &mut matrices[OUTPUT], &work.hidden.0, trunk);
        hidden.fill([0.0; WIDTH]);
        f32::add_products(cpu, hidden, [trunk], &transposed[OUTPUT..]);
        for (slope, &unit) in hidden.as_flattened_mut().iter_mut().zip(work.hidden.0.as_flattened())
        {
            // A choice would become a masked store, which some processors are slow at.
            *slope *= f32::from(unit > 0.0);
        }

        let (of_bias, mut of_mean) = ([total(hidden)], [[0.0; WIDTH]]);
        bias[0] = sum(&bias[0], &of_bias[0]);
        add_gradient(cpu, &mut matrices[MEAN], &[work.mean], &of_bias);
        f32::add_products(cpu, &mut of_mean, [&of_bias], &transposed[MEAN..]);
        let share = of_mean[0].map(|slope| slope / area as f32);
        trunk.iter_mut().for_each(|row| *row = sum(row, &share));

        for view in 0..VIEWS {
            add_gradient(cpu, &mut matrices[view], &work.views[view].0, hidden);
            self.view.0[..area].fill([0.0; WIDTH]);
            f32::add_products(cpu, &mut self.view.0[..area], [hidden], &transposed[view..]);
            if view == VIEWS - 1 {
                through_groups(inputs, work, [&mut self.view, &mut self.groups], trunk);
                continue;
            }
            // A point is the neighbour of its neighbours, so their slopes come back the same way.
            for (point, row) in trunk.iter_mut().enumerate() {
                let slopes = match view {
                    0 => self.view.0[point],
                    1 => gather(&self.view.0, geometry.neighbours(point)),
                    _ => gather(&self.view.0, geometry.diagonals(point)),
                };
                *row = sum(row, &slopes);
            }
        }
    }
}

#[inline(always)]
fn through_groups(
    inputs: &Inputs,
    work: &Workings<f32>,
    [view, groups]: [&mut Plane<f32>; 2],
    trunk: &mut [Row<f32>],
) {
    let groups = &mut groups.0[..inputs.group_count];
    groups.fill([0.0; WIDTH]);
    for (slopes, &group) in view.0.iter().zip(&inputs.groups) {
        groups[usize::from(group)] = sum(&groups[usize::from(group)], slopes);
    }
    for (point, (row, &group)) in trunk.iter_mut().zip(&inputs.groups).enumerate() {
        let (own, summary) = (&work.views[0].0[point], &work.views[VIEWS - 1].0[point]);
        let slopes = &mut groups[usize::from(group)];
        // Of several points that hold the greatest value, the first takes the whole slope.
        let taken: [f32; HALF] =
            lanes(|lane| if own[lane] == summary[lane] { slopes[lane] } else { 0.0 });
        for lane in 0..HALF {
            (row[lane], slopes[lane]) = (row[lane] + taken[lane], slopes[lane] - taken[lane]);
        }
    }
    for &[group, liberty] in &inputs.liberties {
        let (row, slopes) = (&mut trunk[usize::from(liberty)], &groups[usize::from(group)]);
        (HALF..WIDTH).for_each(|lane| row[lane] += slopes[lane].quarter());
    }
}
