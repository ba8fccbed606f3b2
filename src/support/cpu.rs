//! Getting the most from the processor: the run-time choice between portable code and code for
//! AVX2, BMI2 and POPCNT, and help for its caches.
#![allow(unsafe_code)]

use memmap2::MmapMut;

/// What this processor may run. A value that allows AVX2 exists only after detection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu {
    avx2: bool,
}

impl Cpu {
    pub const PORTABLE: Self = Self { avx2: false };

    #[cfg(target_arch = "x86_64")]
    pub fn detect() -> Self {
        use std::arch::is_x86_feature_detected as has;
        let bits = has!("bmi1") && has!("bmi2") && has!("popcnt") && has!("lzcnt");
        Self { avx2: bits && has!("avx2") && has!("fma") }
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub fn detect() -> Self {
        Self::PORTABLE
    }

    #[inline(always)]
    pub fn has_avx2(self) -> bool {
        self.avx2
    }

    /// Calls `work`, compiled once for each kind of processor.
    ///
    /// Only inlined code gets the fast instructions, and the loss is silent: mark the closure
    /// and its hot callees `#[inline(always)]`, and put `run` inside a recursive function.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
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
        if self.avx2 {
            // SAFETY: `detect` found every feature that `with_avx2` enables.
            return unsafe {
                with_avx2(
                    #[inline(always)]
                    move || work(Self { avx2: true }),
                )
            };
        }
        portable(
            #[inline(always)]
            move || work(Self::PORTABLE),
        )
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt,lzcnt")]
#[inline(never)]
fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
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
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}
