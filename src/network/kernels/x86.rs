//! The vectors of AVX2 and AVX-512.

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable, cast};

use super::HIDDEN_ONE;
use super::vector::Vector;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Avx2(__m256i);

impl Vector for Avx2 {
    type Totals = __m256i;

    #[inline(always)]
    unsafe fn add(self, row: Self) -> Self {
        // SAFETY: the caller vouches for the instructions.
        Self(unsafe { _mm256_add_epi16(self.0, row.0) })
    }

    #[inline(always)]
    unsafe fn subtract(self, row: Self) -> Self {
        // SAFETY: the caller vouches for the instructions.
        Self(unsafe { _mm256_sub_epi16(self.0, row.0) })
    }

    #[inline(always)]
    unsafe fn weigh(self, weights: Self, totals: __m256i) -> __m256i {
        // SAFETY: the caller vouches for the instructions.
        unsafe {
            let (zero, one) = (_mm256_set1_epi16(0), _mm256_set1_epi16(HIDDEN_ONE));
            let unit = _mm256_min_epi16(_mm256_max_epi16(self.0, zero), one);
            _mm256_add_epi32(totals, _mm256_madd_epi16(_mm256_mullo_epi16(unit, weights.0), unit))
        }
    }

    #[inline(always)]
    unsafe fn total(totals: __m256i) -> i64 {
        // SAFETY: the caller vouches for the instructions.
        unsafe {
            let low = _mm256_cvtepi32_epi64(_mm256_castsi256_si128(totals));
            let high = _mm256_cvtepi32_epi64(_mm256_extracti128_si256::<1>(totals));
            let [a, b, c, d]: [i64; 4] = cast(_mm256_add_epi64(low, high));
            a + b + c + d
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Avx512(__m512i);

impl Vector for Avx512 {
    type Totals = __m512i;

    #[inline(always)]
    unsafe fn add(self, row: Self) -> Self {
        // SAFETY: the caller vouches for the instructions.
        Self(unsafe { _mm512_add_epi16(self.0, row.0) })
    }

    #[inline(always)]
    unsafe fn subtract(self, row: Self) -> Self {
        // SAFETY: the caller vouches for the instructions.
        Self(unsafe { _mm512_sub_epi16(self.0, row.0) })
    }

    #[inline(always)]
    unsafe fn weigh(self, weights: Self, totals: __m512i) -> __m512i {
        // SAFETY: the caller vouches for the instructions.
        unsafe {
            let (zero, one) = (_mm512_set1_epi16(0), _mm512_set1_epi16(HIDDEN_ONE));
            let unit = _mm512_min_epi16(_mm512_max_epi16(self.0, zero), one);
            _mm512_add_epi32(totals, _mm512_madd_epi16(_mm512_mullo_epi16(unit, weights.0), unit))
        }
    }

    #[inline(always)]
    unsafe fn total(totals: __m512i) -> i64 {
        // SAFETY: the caller vouches for the instructions.
        unsafe {
            let high = _mm512_extracti64x4_epi64::<1>(totals);
            Avx2::total(_mm256_add_epi32(_mm512_castsi512_si256(totals), high))
        }
    }
}
