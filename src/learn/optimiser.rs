//! Adam with decoupled weight decay (Loshchilov and Hutter, 2019).

use rayon::prelude::*;

use crate::support::cpu::Cpu;

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
/// As many parameters as a thread takes at a time.
const PART: usize = 1 << 14;

#[derive(Clone, Debug, PartialEq)]
pub struct Adam {
    pub parameters: Vec<f32>,
    /// Running means of the gradient and of its square.
    pub means: Vec<f32>,
    pub squares: Vec<f32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// Counted from 1.
    pub number: usize,
    pub rate: f32,
    pub weight_decay: f32,
    pub epsilon: f32,
}

impl Adam {
    pub fn new(parameters: Vec<f32>) -> Self {
        let zeros = vec![0.0; parameters.len()];
        Self { parameters, means: zeros.clone(), squares: zeros }
    }

    /// Steps by the sum of `gradients`, and leaves them all zeros.
    pub fn step(&mut self, gradients: Vec<&mut [f32]>, step: Step) {
        let mut parts: Vec<_> = self.parameters.chunks(PART).map(|_| Vec::new()).collect();
        for gradient in gradients {
            parts.iter_mut().zip(gradient.chunks_mut(PART)).for_each(|(all, one)| all.push(one));
        }
        let [parameters, means, squares] =
            [&mut self.parameters, &mut self.means, &mut self.squares]
                .map(|values| values.par_chunks_mut(PART));
        let (all, cpu) = ((parameters, means, squares, parts).into_par_iter(), Cpu::detect());
        all.for_each(|(parameters, means, squares, mut gradients)| {
            cpu.run(
                #[inline(always)]
                || step_part([parameters, means, squares], &mut gradients, step),
            );
        });
    }
}

#[inline(always)]
fn step_part(
    [parameters, means, squares]: [&mut [f32]; 3],
    gradients: &mut [&mut [f32]],
    Step { number, rate, weight_decay, epsilon }: Step,
) {
    let Some((gradient, others)) = gradients.split_first_mut() else { return };
    for other in others {
        for (sum, term) in gradient.iter_mut().zip(other.iter_mut()) {
            *sum += std::mem::take(term);
        }
    }
    let warmth = |decay: f32| 1.0 - decay.powf(number as f32);
    let step = rate * warmth(SQUARE_DECAY).sqrt() / warmth(MEAN_DECAY);
    let moments = means.iter_mut().zip(squares);
    for ((parameter, slope), (mean, square)) in
        parameters.iter_mut().zip(gradient.iter_mut()).zip(moments)
    {
        // Inputs that are never on would otherwise decay into slow subnormal numbers.
        let slope = std::mem::take(slope) + 1e-15;
        *mean = MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * slope;
        *square = SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * slope * slope;
        *parameter -= step * *mean / (square.sqrt() + epsilon) + rate * weight_decay * *parameter;
    }
}
