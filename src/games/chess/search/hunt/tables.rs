//! What the mate hunt remembers of positions.

use bytemuck::Zeroable;

use crate::games::chess::rules::Move;

const PROOF_BUCKETS: usize = 1 << 15;
const FAILURES: usize = 1 << 16;

/// The attacker mates within `plies`.
#[derive(Clone, Copy, Zeroable)]
pub struct Proof {
    tag: u32,
    mv: u16,
    pub plies: u8,
}

/// No mate within `plies` was found with this budget.
#[derive(Clone, Copy, Zeroable)]
pub struct Failure {
    tag: u16,
    mv: u16,
    budget: i16,
    plies: u8,
}

#[derive(Zeroable)]
pub struct Tables {
    /// The longest proof, which was the dearest to find, and the latest.
    proofs: [[Proof; 2]; PROOF_BUCKETS],
    failures: [Failure; FAILURES],
}

impl Proof {
    /// The mating move, or the longest defence.
    pub fn mv(self) -> Option<Move> {
        Move::from_bits(self.mv)
    }
}

impl Failure {
    /// Further ahead, one limit is as good as another.
    const MOST_PLIES: u8 = 40;

    /// The defence that held.
    #[inline(always)]
    pub fn mv(self) -> Option<Move> {
        Move::from_bits(self.mv)
    }

    /// Whether a search with these means would fail too.
    #[inline(always)]
    pub fn covers(self, budget: i32, plies: u8) -> bool {
        i32::from(self.budget) >= budget && self.plies >= plies.min(Self::MOST_PLIES)
    }
}

impl Tables {
    #[inline(always)]
    pub fn proof(&self, key: u64) -> Option<Proof> {
        let bucket = self.proofs[key as usize % PROOF_BUCKETS];
        bucket.into_iter().find(|proof| proof.tag == (key >> 32) as u32 && proof.plies > 0)
    }

    #[inline(always)]
    pub fn failure(&self, key: u64) -> Option<Failure> {
        Some(self.failures[key as usize % FAILURES]).filter(|it| it.tag == (key >> 48) as u16)
    }

    #[inline(always)]
    pub fn add_proof(&mut self, key: u64, mv: Move, plies: u8) {
        let proof = Proof { tag: (key >> 32) as u32, mv: mv.bits(), plies };
        let [longest, latest] = &mut self.proofs[key as usize % PROOF_BUCKETS];
        let is_new = longest.tag != proof.tag;
        *(if is_new && plies < longest.plies { latest } else { longest }) = proof;
    }

    #[inline(always)]
    pub fn add_failure(&mut self, key: u64, defence: Option<Move>, budget: i32, plies: u8) {
        let (tag, mv) = ((key >> 48) as u16, defence.map_or(0, Move::bits));
        let budget = budget.min(i16::MAX.into()) as i16;
        self.failures[key as usize % FAILURES] = Failure { tag, mv, budget, plies };
    }

    pub fn forget_proofs(&mut self) {
        bytemuck::write_zeroes(&mut self.proofs);
    }
}
