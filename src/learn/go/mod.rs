//! Go's network in floating point, for training. A position teaches it three things: the score,
//! the move that the search chose, and who owned each point at the end.

mod backward;
mod floats;
#[cfg(test)]
mod tests;

use fastrand::Rng;

use self::backward::{Slopes, TwoWayNetwork};
use self::floats::add_scaled;
use super::data::MoveCode;
use super::data::samples::Targets;
use super::opening::Openings;
use super::{Cadence, Model, Recipe, Size, Start};
use crate::game::Side;
use crate::games::go::Go;
use crate::games::go::eval::inputs::{FIRST_COMMON_INPUT, INPUTS, Inputs};
use crate::games::go::eval::network::{
    BLOCK_ROWS, HEADS, Number, OUTPUT, Plane, Row, WIDTH, Workings, row_count,
};
use crate::games::go::eval::weights;
use crate::games::go::rules::{Board, Move, POINT, Point, Points};
use crate::support::cpu::Cpu;

const BLOCKS: usize = 8;
const SCORE_PER_LOG_ODDS: f32 = 15.0 * POINT as f32;
/// How much the error of the score and that of each point's owner weigh beside that of the move.
const SCORE_WEIGHT: f32 = 20.0;
const OWNER_WEIGHT: f32 = 0.05;

/// The parameters are the rows of a file of weights.
pub struct GoModel {
    cpu: Cpu,
}

/// A position without its chains, and what came of it.
pub struct Example {
    size: u8,
    stones: [Points; 2],
    to_move: Side,
    komi: i32,
    ko: Option<Point>,
    /// The move that was played, and the areas of the side to move and its opponent at the end.
    sequel: Option<(Move, [Points; 2])>,
}

impl MoveCode for Go {
    fn move_code(&self, mv: Move) -> u16 {
        mv.0
    }

    fn move_from_code(&self, code: u16) -> Option<Move> {
        let is_move = usize::from(code) < self.board.geometry.area() || Move(code) == Move::PASS;
        Some(Move(code)).filter(|&mv| is_move && self.objection(mv).is_none())
    }
}

impl Model for GoModel {
    type Game = Go;
    type Input = Example;
    type Derived = TwoWayNetwork;

    const RECIPE: Recipe = Recipe {
        nodes: 80,
        keeps_interior: false,
        openings: Openings::Random(4),
        targets: Targets { result_weight: 0.05, lookahead: 0.85 },
        held_scale: None,
        rate: 0.002,
        weight_decay: 0.03,
        reuse: 3.0,
        usual_games: 30_000,
        cadence: Cadence {
            growth: 0.06,
            window: 0.3,
            trial_factor: 1,
            trial_openings: Openings::Random(6),
        },
    };
    const MARGIN_SCALE: Option<f32> = Some(SCORE_PER_LOG_ODDS);
    const LEARNS_FROM_SEQUEL: bool = true;
    const ADAM_EPSILON: f32 = 1e-2;

    fn start(body: Option<&[u8]>, size: Size, random: &mut Rng) -> Result<Start<Self>, String> {
        if size.hidden.or(size.king_buckets).is_some() {
            let flag = if size.hidden.is_some() { "--hidden" } else { "--king-buckets" };
            return Err(format!("{flag} is not for Go, whose network has one width"));
        }
        let (model, stored) =
            (Self { cpu: Cpu::detect() }, body.map(weights::from_body).transpose()?);
        let Some(stored) = stored.map(Vec::into_flattened) else {
            return Ok(Start { model, parameters: random_parameters(random), origin: 0 });
        };
        let parameters = stored.iter().map(|&value| f32::from(value) / weights::ONE).collect();
        Ok(Start { model, parameters, origin: Start::<Self>::origin_of(&stored) })
    }

    fn encode(position: &Go) -> Example {
        let &Go { to_move, komi, ko, .. } = position;
        let (size, stones) = (position.size() as u8, position.board.stones());
        Example { size, stones, to_move, komi, ko, sequel: None }
    }

    fn add_sequel(example: &mut Example, played: Move, end: &Go) {
        let stones =
            [example.to_move, !example.to_move].map(|side| end.board.stones()[side.index()]);
        example.sequel = end.is_over().then(|| (played, end.board.geometry.frame.areas(stones)));
    }

    fn batch(&self) -> usize {
        96
    }

    fn derive(&self, parameters: &[f32]) -> TwoWayNetwork {
        TwoWayNetwork::new(parameters.as_chunks().0)
    }

    fn derive_again(&self, parameters: &[f32], derived: &mut TwoWayNetwork) {
        *derived = self.derive(parameters);
    }

    fn backpropagate<'a>(
        &self,
        _: &[f32],
        network: &TwoWayNetwork,
        examples: impl Iterator<Item = &'a Example>,
        gradient: &mut [f32],
        mut slope: impl FnMut(usize, f32) -> f32,
    ) {
        let (mut pass, gradient) = (Pass::new(network), gradient.as_chunks_mut().0);
        for (place, example) in examples.enumerate() {
            self.cpu.specialise(
                #[inline(always)]
                |cpu| {
                    let slope = slope(place, pass.forward(cpu, example));
                    if !gradient.is_empty() {
                        pass.backward(cpu, example, slope, gradient);
                    }
                },
            );
        }
    }

    fn export(&self, parameters: &[f32]) -> Vec<u8> {
        let stored = |row: &Row<f32>| row.map(|weight| (weight * weights::ONE).round() as i16);
        weights::to_body(&Vec::from_iter(parameters.as_chunks().0.iter().map(stored)))
    }
}

/// Each block starts by adding nothing, so a deep network learns as readily as a shallow one.
fn random_parameters(random: &mut Rng) -> Vec<f32> {
    let spread = |row: usize| match row {
        ..FIRST_COMMON_INPUT => 0.0,
        FIRST_COMMON_INPUT..INPUTS => 0.5,
        _ if row >= row_count(BLOCKS) - HEADS => 0.1,
        _ if (row - INPUTS) % BLOCK_ROWS >= OUTPUT * WIDTH => 0.0,
        _ => 0.1,
    };
    (0..row_count(BLOCKS) * WIDTH)
        .map(|it| spread(it / WIDTH) * (2.0 * random.f32() - 1.0))
        .collect()
}

/// One position on its way through the network and back.
struct Pass<'a> {
    network: &'a TwoWayNetwork,
    inputs: Inputs,
    trunk: Box<Plane<f32>>,
    workings: Vec<Workings<f32>>,
    ownership: Vec<f32>,
    slopes: Slopes,
}

impl<'a> Pass<'a> {
    fn new(network: &'a TwoWayNetwork) -> Self {
        let workings = network.forward.blocks.iter().map(|_| Workings::new()).collect();
        let (inputs, trunk, slopes) = (Inputs::new(), Plane::new(), Slopes::new());
        Self { network, inputs, trunk, workings, ownership: Vec::new(), slopes }
    }

    /// The log-odds that stand for the score.
    #[inline(always)]
    fn forward(&mut self, cpu: Cpu, example: &Example) -> f32 {
        let (&Example { size, stones, to_move, komi, ko, .. }, network) =
            (example, &self.network.forward);
        let position = Go { komi, ko, ..Go::new(Board::with_stones(size.into(), stones), to_move) };
        self.inputs.describe(&position);
        network.forward(cpu, &self.inputs, &mut self.trunk, &mut self.workings);
        self.ownership.clear();
        for row in &self.trunk.0[..self.inputs.geometry.area()] {
            self.ownership.push(libm::tanhf(f32::dot(row, &network.heads[0])));
        }
        let lead = POINT as f32 * self.ownership.iter().sum::<f32>();
        (lead + position.own_komi() as f32) / SCORE_PER_LOG_ODDS
    }

    #[inline(always)]
    fn backward(
        &mut self,
        cpu: Cpu,
        example: &Example,
        score_slope: f32,
        gradient: &mut [Row<f32>],
    ) {
        let (area, heads) = (self.inputs.geometry.area(), &self.network.forward.heads);
        let of_moves = self.move_slopes(example.sequel.map(|(played, _)| played));
        let of_heads = gradient.last_chunk_mut::<HEADS>().expect("it ends with the heads");
        for (point, &owner) in self.ownership.iter().enumerate() {
            let truth = example.sequel.map_or(owner, |(_, [own, other])| {
                f32::from(own.contains(point)) - f32::from(other.contains(point))
            });
            let by_score = SCORE_WEIGHT * score_slope * POINT as f32 / SCORE_PER_LOG_ODDS;
            let of_owner = by_score * (1.0 - owner * owner) + OWNER_WEIGHT * (owner - truth);
            let mut of_row = [0.0; WIDTH];
            for (head, slope) in
                [of_owner, of_moves[point], of_moves[area] / area as f32].into_iter().enumerate()
            {
                of_row = add_scaled(cpu, &of_row, slope, &heads[head]);
                of_heads[head] = add_scaled(cpu, &of_heads[head], slope, &self.trunk.0[point]);
            }
            self.slopes.trunk.0[point] = of_row;
        }
        self.slopes.propagate(cpu, self.network, (&self.inputs, &self.workings), gradient);
    }

    /// Those of the cross-entropy, by the logit of each point and then of the pass.
    #[inline(always)]
    fn move_slopes(&self, played: Option<Move>) -> Vec<f32> {
        let (area, candidates) = (self.inputs.geometry.area(), self.inputs.candidates);
        let Some(played) = played.filter(|mv| mv.point().is_none_or(|it| candidates.contains(it)))
        else {
            return vec![0.0; area + 1];
        };
        let ([_, play, pass], rows) = (&self.network.forward.heads, &self.trunk.0[..area]);
        let mut values = vec![f32::NEG_INFINITY; area + 1];
        candidates.iter().for_each(|point| values[point] = f32::dot(&rows[point], play));
        values[area] = f32::dot(&f32::mean(rows), pass);
        let top = values.iter().copied().fold(f32::MIN, f32::max);
        // Smaller chances would end as subnormal numbers, which are slow.
        values
            .iter_mut()
            .for_each(|it| *it = if *it > top - 20.0 { (*it - top).exp() } else { 0.0 });
        let total: f32 = values.iter().sum();
        values.iter_mut().for_each(|value| *value /= total);
        values[played.point().unwrap_or(area)] -= 1.0;
        values
    }
}
