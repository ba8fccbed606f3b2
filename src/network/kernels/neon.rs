//! The vectors of 64-bit ARM processors.

use std::arch::aarch64::*;

use bytemuck::{Pod, Zeroable};

use super::HIDDEN_ONE;
use super::vector::Vector;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Neon(int16x8_t);

impl Vector for Neon {
    type Totals = [int32x4_t; 2];

    #[inline(always)]
    unsafe fn add(self, row: Self) -> Self {
        // SAFETY: the caller vouches for the instructions.
        Self(unsafe { vaddq_s16(self.0, row.0) })
    }

    #[inline(always)]
    unsafe fn subtract(self, row: Self) -> Self {
        // SAFETY: the caller vouches for the instructions.
        Self(unsafe { vsubq_s16(self.0, row.0) })
    }

    #[inline(always)]
    unsafe fn weigh(self, weights: Self, [low, high]: Self::Totals) -> Self::Totals {
        // SAFETY: the caller vouches for the instructions.
        unsafe {
            let unit = vminq_s16(vmaxq_s16(self.0, vdupq_n_s16(0)), vdupq_n_s16(HIDDEN_ONE));
            let weighted = vmulq_s16(unit, weights.0);
            let low = vmlal_s16(low, vget_low_s16(weighted), vget_low_s16(unit));
            [low, vmlal_high_s16(high, weighted, unit)]
        }
    }

    #[inline(always)]
    unsafe fn total([low, high]: Self::Totals) -> i64 {
        // SAFETY: the caller vouches for the instructions.
        unsafe { vaddlvq_s32(low) + vaddlvq_s32(high) }
    }
}
