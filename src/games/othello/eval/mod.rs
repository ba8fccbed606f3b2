//! Judging Othello positions: the final lead to expect, from patterns of discs.

mod lanes;
pub mod patterns;
pub mod spread;
pub mod weights;

use std::sync::{Arc, LazyLock};

use bytemuck::{cast_slice, cast_slice_mut};
use memmap2::MmapMut;

use self::patterns::{Patterns, TABLE_LENGTH, weight_numbers};
use self::spread::Spread;
use self::weights::{PHASES, StoredWeights, anchors, phase};
use super::discs::Discs;
use super::position::{DISC, Othello};
use crate::game::{Evaluation, Game, Score, Weights, WeightsFile};
use crate::support::cpu::{Cpu, scattered_memory};

const EMBEDDED: &[u8] = include_bytes!("../../../../weights/othello.weights");
/// Keeps a real wipe-out ahead of any guess.
const LIMIT: i32 = 63 * DISC;

/// What each entry is worth in one phase.
type Table = [i16; TABLE_LENGTH];

#[derive(Clone)]
pub struct OthelloWeights {
    /// A table for each phase.
    tables: Arc<MmapMut>,
    pub spread: Option<Spread>,
}

impl OthelloWeights {
    pub fn new(stored: &StoredWeights) -> Self {
        // A power of two fills whole huge pages.
        let bytes = size_of::<[Table; PHASES]>().next_power_of_two();
        let mut memory = scattered_memory(bytes).expect("there is memory for the tables");
        let numbers = weight_numbers();
        for (phase, table) in (0..PHASES).zip(cast_slice_mut::<_, Table>(&mut memory)) {
            let [earlier, later] = anchors(phase);
            for (entry, &number) in table.iter_mut().zip(&numbers) {
                let row = &stored.values[number as usize];
                *entry = row[earlier].midpoint(row[later]);
            }
        }
        Self { tables: Arc::new(memory), spread: stored.spread }
    }

    #[inline(always)]
    pub(super) fn evaluate(&self, discs: Discs, patterns: &Patterns, cpu: Cpu) -> Score {
        let moves = [discs.moves(cpu), discs.passed().moves(cpu)];
        if moves[0] | moves[1] == 0 {
            return Score(DISC * discs.final_lead());
        }
        let table = &cast_slice::<_, Table>(&self.tables)[phase(discs.empties().count_ones())];
        let mut sum = 0;
        for &entry in &patterns.entries(discs, moves) {
            sum += i32::from(table[entry as usize % TABLE_LENGTH]);
        }
        Score(sum.clamp(-LIMIT, LIMIT))
    }
}

impl Default for OthelloWeights {
    fn default() -> Self {
        static WEIGHTS: LazyLock<OthelloWeights> = LazyLock::new(|| {
            OthelloWeights::from_file(EMBEDDED).expect("the embedded weights are whole")
        });
        WEIGHTS.clone()
    }
}

impl Weights for OthelloWeights {
    type Cache = ();

    const BUILT_IN: Option<&'static [u8]> = Some(EMBEDDED);

    fn from_file(bytes: &[u8]) -> Result<Self, String> {
        let file = WeightsFile::parse(bytes, Othello::NAME)?;
        Ok(Self::new(&StoredWeights::from_body(file.body)?))
    }

    fn named(name: &str) -> Option<Self> {
        StoredWeights::named(name).map(|stored| Self::new(&stored))
    }
}

impl Evaluation for Othello {
    type Weights = OthelloWeights;

    #[inline(always)]
    fn static_eval_with(&self, weights: &OthelloWeights, _: &mut ()) -> Score {
        weights.evaluate(self.discs, &Patterns::of(self.discs, self.cpu), self.cpu)
    }

    fn plain_lead(&self) -> i32 {
        self.discs.lead()
    }
}
