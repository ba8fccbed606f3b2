//! The best line found from each ply of the current path.

use super::MAX_PLY;

pub struct PvTable<M>(Vec<Vec<M>>);

impl<M: Copy> PvTable<M> {
    pub fn new() -> Self {
        Self(vec![Vec::new(); MAX_PLY + 2])
    }

    pub fn at(&self, ply: usize) -> &[M] {
        &self.0[ply]
    }

    #[inline(always)]
    pub fn clear(&mut self, ply: usize) {
        self.0[ply].clear();
    }

    pub fn set(&mut self, ply: usize, line: Vec<M>) {
        self.0[ply] = line;
    }

    /// Makes the line at `ply` the move `best` followed by the line one ply deeper.
    pub fn extend(&mut self, ply: usize, best: M) {
        let (upper, lower) = self.0.split_at_mut(ply + 1);
        upper[ply].clear();
        upper[ply].push(best);
        upper[ply].extend_from_slice(&lower[0]);
    }
}
