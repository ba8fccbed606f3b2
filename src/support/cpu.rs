//! Getting the most from the processor: the run-time choice between portable code and code for its
//! vector instructions, and help for its caches.
#![allow(unsafe_code)]

use memmap2::MmapMut;

/// What this processor may run. A value that allows more than the portable code exists only after detection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu(InstructionSet);

/// Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum InstructionSet {
    Portable,
    /// NEON on ARM, and AVX2 with BMI2 and POPCNT on x86-64.
    Vectors,
    Avx512,
}

impl Cpu {
    pub const PORTABLE: Self = Self(InstructionSet::Portable);

    #[cfg(target_arch = "x86_64")]
    pub fn detect() -> Self {
        use std::arch::is_x86_feature_detected as has;
        let bits = has!("bmi1") && has!("bmi2") && has!("popcnt") && has!("lzcnt");
        // The first processors with AVX-512, which lack VBMI2, lower their clocks too much for it.
        let wide = has!("avx512f") && has!("avx512bw") && has!("avx512vl") && has!("avx512vbmi2");
        match bits && has!("avx2") && has!("fma") {
            true => Self(if wide { InstructionSet::Avx512 } else { InstructionSet::Vectors }),
            false => Self::PORTABLE,
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub fn detect() -> Self {
        if cfg!(target_arch = "aarch64") { Self(InstructionSet::Vectors) } else { Self::PORTABLE }
    }

    /// For tests that compare the paths.
    #[cfg(test)]
    pub fn all_available() -> impl Iterator<Item = Self> {
        let sets =
            [InstructionSet::Portable, InstructionSet::Vectors, InstructionSet::Avx512].into_iter();
        sets.filter(|&set| set <= Self::detect().0).map(Self)
    }

    #[inline(always)]
    pub fn has_avx2(self) -> bool {
        cfg!(target_arch = "x86_64") && self.0 >= InstructionSet::Vectors
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn has_avx512(self) -> bool {
        self.0 == InstructionSet::Avx512
    }

    /// Calls `work`, compiled once for each kind of processor.
    ///
    /// Only inlined code gets the fast instructions, and the loss is silent: mark the closure
    /// and its hot callees `#[inline(always)]`, and put `run` inside a recursive function.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2() {
            // SAFETY: `detect` found every feature that `with_avx2` enables.
            return unsafe { with_avx2(work) };
        }
        portable(work)
    }

    /// As [`Self::run`], and gives `work` this processor as a constant, so that each version
    /// holds only its own kernels.
    #[inline(always)]
    pub fn specialise<R>(self, work: impl FnOnce(Self) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2() {
            // SAFETY: `detect` found every feature that `with_avx2` enables.
            return unsafe {
                with_avx2(
                    #[inline(always)]
                    move || work(Self(InstructionSet::Vectors)),
                )
            };
        }
        portable(
            #[inline(always)]
            move || work(if cfg!(target_arch = "x86_64") { Self::PORTABLE } else { self }),
        )
    }

    /// As [`Self::specialise`], with a version for AVX-512 too. It pays only in the loops of a wide network.
    #[inline(always)]
    pub fn specialise_wide<R>(self, work: impl FnOnce(Self) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx512() {
            // SAFETY: `detect` found every feature that `with_avx512` enables.
            return unsafe {
                with_avx512(
                    #[inline(always)]
                    move || work(Self(InstructionSet::Avx512)),
                )
            };
        }
        self.specialise(work)
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt,lzcnt")]
#[inline(never)]
fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw,avx512vl,avx2,fma,bmi1,bmi2,popcnt,lzcnt")]
#[inline(never)]
fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[inline(never)]
fn portable<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// Zeroed memory for random access, which is faster in huge pages where the system has them.
pub fn scattered_memory(bytes: usize) -> std::io::Result<MmapMut> {
    let memory = MmapMut::map_anon(bytes)?;
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Ok(memory)
}

/// Asks for `value` to be brought into the cache ahead of its use.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch has no visible effect.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch has no visible effect.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) value, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = value;
}
