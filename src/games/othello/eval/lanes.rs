//! Sums of rows of 16-bit numbers. Left to itself, the compiler splits them up badly.
#![allow(unsafe_code)]

use crate::support::cpu::Cpu;

pub const LANES: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub struct Lanes(pub [i16; LANES]);

impl Lanes {
    pub const ZERO: Self = Self([0; LANES]);

    #[inline(always)]
    pub fn minus(self, other: &Self, cpu: Cpu) -> Self {
        match cpu.has_avx2() {
            // SAFETY: `cpu` says so only after detecting AVX2.
            #[cfg(target_arch = "x86_64")]
            true => unsafe { self.minus_with_avx2(other) },
            _ => Self(std::array::from_fn(|lane| self.0[lane].wrapping_sub(other.0[lane]))),
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[inline]
    #[target_feature(enable = "avx2")]
    fn minus_with_avx2(self, other: &Self) -> Self {
        use std::arch::x86_64::{__m256i, _mm256_sub_epi16 as minus};

        use bytemuck::cast;
        let (a, b): ([__m256i; 3], [__m256i; 3]) = (cast(self.0), cast(other.0));
        Self(cast([minus(a[0], b[0]), minus(a[1], b[1]), minus(a[2], b[2])]))
    }
}
