//! Adam with decoupled weight decay (Loshchilov and Hutter, 2019).

use crate::cpu::Cpu;

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;

#[derive(Clone, Debug, PartialEq)]
pub struct Adam {
    pub parameters: Vec<f32>,
    /// Running means of the gradient and of its square.
    pub means: Vec<f32>,
    pub squares: Vec<f32>,
}

impl Adam {
    pub fn new(parameters: Vec<f32>) -> Self {
        let zeros = vec![0.0; parameters.len()];
        Self { parameters, means: zeros.clone(), squares: zeros }
    }

    /// `number` counts the steps from 1.
    pub fn step(
        &mut self,
        gradient: &[f32],
        number: usize,
        rate: f32,
        weight_decay: f32,
        damping: f32,
    ) {
        let warmth = |decay: f32| 1.0 - decay.powf(number as f32);
        let step = rate * warmth(SQUARE_DECAY).sqrt() / warmth(MEAN_DECAY);
        let moments = self.means.iter_mut().zip(&mut self.squares);
        let items = self.parameters.iter_mut().zip(gradient).zip(moments);
        Cpu::detect().run(
            #[inline(always)]
            move || {
                for ((parameter, &slope), (mean, square)) in items {
                    // Inputs that are never on would otherwise decay into slow subnormal numbers.
                    let slope = slope + 1e-15;
                    *mean = MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * slope;
                    *square = SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * slope * slope;
                    *parameter -=
                        step * *mean / (square.sqrt() + damping) + rate * weight_decay * *parameter;
                }
            },
        );
    }
}
